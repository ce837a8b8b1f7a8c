//! What a target cannot express, and the way out.

use std::rc::Rc;

use super::demand::Demand;
use crate::diagnostic::Diagnostic;
use crate::keyword::Space;
use crate::model::{Buffer, Field, Record};
use crate::scalar::Scalar;
use crate::source::Span;

const ROOMIER: &str =
    "reorder or pad the fields, or use `layout = \"std430\"` (`\"std140\"` for a uniform)";

pub(super) enum Cause {
    Space(Space),
    Scalar(Scalar),
    /// The key that it cannot honour.
    BlockForm(&'static str),
    ArrayInPush,
    ReadOnlyAtomic,
    Misaligned {
        offset: u64,
        align: u64,
    },
    Overrun {
        offset: u64,
        native: u64,
    },
    HeaderOverrun {
        size: u64,
        native: u64,
    },
    Stride {
        stride: u64,
        native: u64,
    },
    UniformStride(u64),
    UniformOffset(u64),
    /// Blocks with different rules share the struct, and no one declaration suits them all.
    Conflict,
    TooMuchPadding,
    /// Only loaders can read it.
    Undeclarable,
    /// It holds a struct whose own misfit is already recorded.
    Reported,
}

pub(crate) struct Misfit {
    subject: String,
    span: Span,
    reason: String,
    way_out: &'static str,
    /// The buffers that need the subject.
    pub buffers: Vec<String>,
}

impl Misfit {
    pub(super) fn new(
        record: &Record,
        field: Option<Rc<Field>>,
        cause: Cause,
        demand: &Demand,
    ) -> Option<Self> {
        let (subject, span) = match field {
            Some(field) => (format!("`{}.{}`", record.name(), field.name), field.ty_span.clone()),
            None => (format!("`{}`", record.name()), record.name().span.clone()),
        };
        let (reason, way_out) = match cause.explain()? {
            (reason, ROOMIER) if demand.buffers.is_empty() => {
                (reason, "give the struct `layout = \"std140\"`, which suits every target")
            }
            other => other,
        };
        Some(Self {
            subject,
            span,
            reason,
            way_out,
            buffers: demand.buffers.iter().cloned().collect(),
        })
    }

    pub(super) fn of_buffer(buffer: &Buffer, cause: Cause) -> Option<Self> {
        let demand = Demand { buffers: [buffer.name().value.clone()].into(), ..Demand::default() };
        Self::new(&buffer.record, None, cause, &demand)
    }

    /// `opt_out` says how to stop asking this of the target.
    pub fn into_error(self, target: &str, opt_out: &str) -> Diagnostic {
        Diagnostic::error(format!("{target} cannot express {}: {}", self.subject, self.reason))
            .at(&self.span)
            .help(self.way_out)
            .help(format!("or {opt_out}"))
    }
}

impl Cause {
    fn explain(self) -> Option<(String, &'static str)> {
        const STD140: &str = "use `layout = \"std140\"`, on the struct too if it names a layout";
        Some(match self {
            Self::Reported => return None,
            Self::Space(Space::Loose) => {
                ("it has no loose uniforms".into(), "use `space = \"uniform\"`")
            }
            Self::Space(space) => {
                (format!("it has no {space} buffers"), "use `space = \"uniform\"`")
            }
            Self::Scalar(scalar) => (
                format!("it has no {}-bit types such as `{scalar}`", scalar.size() * 8),
                "use a 32-bit type; `vec2u` holds the halves of a 64-bit value",
            ),
            Self::BlockForm("array") => (
                "it has no `array` of blocks outside a group".into(),
                "remove the key, and give a group's entry a `count`",
            ),
            Self::BlockForm(key) => (format!("it has no `{key}` blocks"), "remove the key"),
            Self::ArrayInPush => (
                "it allows no arrays in push constants".into(),
                "use a vector or separate fields, or `space = \"uniform\"`",
            ),
            Self::ReadOnlyAtomic => (
                "it allows atomics only where a shader can write".into(),
                "use `space = \"storage\"` with `access = \"read_write\"`, or a plain integer",
            ),
            Self::Misaligned { offset, align } => (
                format!("it is misaligned at offset {offset}, which is not a multiple of {align}"),
                ROOMIER,
            ),
            Self::Overrun { offset, native } => (
                format!(
                    "it is misaligned at offset {offset}, as the member before reaches {native} there"
                ),
                ROOMIER,
            ),
            Self::HeaderOverrun { size, native } => (
                format!("its fixed part is {size} bytes, which alignment rounds up to {native}"),
                ROOMIER,
            ),
            Self::Stride { stride, native } => (
                format!("its entries are misaligned at a stride of {stride}, and need {native}"),
                ROOMIER,
            ),
            Self::UniformStride(stride) => {
                (format!("its stride is {stride}, and a uniform needs a multiple of 16"), STD140)
            }
            Self::UniformOffset(offset) => (
                format!(
                    "it is misaligned at offset {offset}: in a uniform, a struct or an array starts and ends at a multiple of 16"
                ),
                STD140,
            ),
            Self::Conflict => (
                "blocks with different layouts share this struct, and no padding suits them all"
                    .into(),
                "give the structs inside it the same `layout` as itself",
            ),
            Self::Undeclarable => (
                "no declaration of it suits every compiler".into(),
                "put it in a buffer of the schema, which gets loaders",
            ),
            Self::TooMuchPadding => (
                format!("it would take over {MOST_PADDING_MEMBERS} padding members"),
                "declare the gap as a field, such as an `array<vec4u, N>`",
            ),
        })
    }
}

/// WGSL guarantees only 1,023 members in a struct.
pub(super) const MOST_PADDING_MEMBERS: u64 = 1000;
