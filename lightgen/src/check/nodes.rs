//! A shader's block and a schema's buffer in one form, with structs dissolved into their members.
//! How either side groups its members then makes no difference.

use std::ops::Range;

use heck::ToSnakeCase;

use crate::foreign::{LaneType, Member, Ty};
use crate::keyword::Scalar;
use crate::layout::{FieldLayout, Matrix, Stored, TypeLayout};
use crate::source::Span;

#[derive(Clone)]
pub(super) struct Node {
    /// From the block, or from an array's entry. It is empty where names were stripped.
    pub path: Vec<String>,
    pub span: Option<Span>,
    pub offset: u64,
    /// As a schema spells it.
    pub type_name: String,
    pub form: Form,
}

#[derive(Clone)]
pub(super) enum Form {
    /// With another type in which a shader may declare each lane.
    Lanes {
        lane: LaneType,
        stand_in: LaneType,
        count: u8,
    },
    Matrix(Matrix),
    /// A dense one may also be declared as vectors.
    Array {
        entry: Vec<Node>,
        length: Option<u64>,
        stride: u64,
        is_dense: bool,
    },
}

/// Names are compared without case or underscores.
pub(super) fn plain(name: &str) -> String {
    name.chars().filter(|c| *c != '_').flat_map(char::to_lowercase).collect()
}

impl Node {
    pub fn name(&self) -> String {
        if self.path.is_empty() {
            format!("the member at {}", self.offset)
        } else {
            self.path.join(".")
        }
    }

    /// A runtime array takes all the rest.
    pub fn bytes(&self) -> Range<u64> {
        let size = match &self.form {
            Form::Lanes { lane, count, .. } => lane.size() * u64::from(*count),
            Form::Matrix(matrix) => Ty::Matrix(*matrix).size(),
            Form::Array { length: None, .. } => u32::MAX.into(),
            Form::Array { entry, length: Some(length), stride, .. } => {
                (length - 1) * stride + entry.iter().map(|node| node.bytes().end).max().unwrap_or(0)
            }
        };
        self.offset..self.offset + size
    }

    /// Its last name, in words.
    pub fn words(&self) -> Vec<String> {
        self.path
            .last()
            .map(|name| name.to_snake_case().split('_').map(String::from).collect())
            .unwrap_or_default()
    }

    /// Its path without what lightgen adds to a member that it reshapes.
    pub fn key(&self) -> Vec<String> {
        let mut words = self.words();
        match words.iter().map(String::as_str).collect::<Vec<_>>()[..] {
            [.., "col" | "row", "a" | "b" | "c" | "d"] => words.truncate(words.len() - 2),
            [_, .., "transposed" | "flat"] => _ = words.pop(),
            _ => {}
        }
        let outer = self.path.iter().rev().skip(1).rev().map(|name| plain(name));
        outer.chain([words.concat()]).filter(|name| !name.is_empty()).collect()
    }
}

pub(super) fn overlaps(a: &Range<u64>, b: &Range<u64>) -> bool {
    a.start < b.end && b.start < a.end
}

fn lanes(lane: LaneType, stand_in: Option<Scalar>, count: u8) -> Form {
    let stand_in = stand_in.or((lane == LaneType::Known(Scalar::Bool)).then_some(Scalar::U32));
    Form::Lanes { lane, stand_in: stand_in.map_or(lane, LaneType::Known), count }
}

pub(super) fn of_shader(members: &[Member]) -> Vec<Node> {
    let nodes = members.iter().flat_map(|member| {
        within(
            member.name.as_deref(),
            member.span.as_ref(),
            member.offset,
            of_shader_type(&member.ty),
        )
    });
    nodes.collect()
}

fn of_shader_type(ty: &Ty) -> Vec<Node> {
    let form = match ty {
        Ty::Struct(inner) => return of_shader(&inner.members),
        &Ty::Lanes(lane, count) => lanes(lane, None, count),
        &Ty::Atomic(scalar) => lanes(LaneType::Known(scalar), None, 1),
        &Ty::Matrix(matrix) => Form::Matrix(matrix),
        Ty::Array { element, length, stride, .. } => Form::Array {
            entry: of_shader_type(element),
            length: *length,
            stride: *stride,
            is_dense: false,
        },
    };
    vec![Node { path: Vec::new(), span: None, offset: 0, type_name: ty.to_string(), form }]
}

/// In order of offset.
pub(super) fn of_schema(fields: &[FieldLayout]) -> Vec<Node> {
    let nodes = fields.iter().flat_map(|placed| {
        let name = &placed.field.name;
        within(
            Some(&name.value),
            Some(&name.span),
            placed.offset,
            of_schema_type(&placed.ty, &placed.field.ty, placed),
        )
    });
    let mut nodes: Vec<Node> = nodes.collect();
    nodes.sort_by_key(|node| node.offset);
    nodes
}

fn of_schema_type(
    ty: &TypeLayout,
    written: &crate::model::Type,
    placed: &FieldLayout,
) -> Vec<Node> {
    let stand_in = placed.field.is_float_bits().then_some(Scalar::F32);
    let form = match (&ty.stored, written) {
        (Stored::Struct(inner), _) => return of_schema(&inner.fields),
        (Stored::Array { element, length, stride }, crate::model::Type::Array(inner, _)) => {
            Form::Array {
                entry: of_schema_type(element, inner, placed),
                length: length.as_ref().map(|length| length.value),
                stride: *stride,
                is_dense: placed.field.dense,
            }
        }
        (&Stored::Matrix(matrix), _) => Form::Matrix(matrix),
        _ => {
            let (scalar, shape) = placed.field.stored_lanes();
            lanes(LaneType::Known(scalar), stand_in, shape.lanes() as u8)
        }
    };
    let type_name = match &ty.coding {
        Some(format) => crate::model::Type::Numeric(Scalar::U32, format.words).to_string(),
        None => written.to_string(),
    };
    vec![Node { path: Vec::new(), span: None, offset: 0, type_name, form }]
}

/// The nodes of a member's type, as its struct sees them.
fn within(name: Option<&str>, span: Option<&Span>, offset: u64, mut nodes: Vec<Node>) -> Vec<Node> {
    for node in &mut nodes {
        node.path.splice(..0, name.map(String::from));
        node.offset += offset;
        node.span = node.span.take().or(span.cloned());
        if let Form::Array { entry, .. } = &mut node.form {
            *entry = within(None, span, 0, std::mem::take(entry));
        }
    }
    nodes
}

/// What a shader finds in `bytes`, such as `viewProj[0].xyz`.
pub(super) fn contents(nodes: &[Node], bytes: &Range<u64>, prefix: &str) -> Vec<String> {
    const MOST_NAMED: usize = 4;
    let described = nodes.iter().filter(|node| overlaps(&node.bytes(), bytes)).flat_map(|node| {
        let name = [prefix]
            .into_iter()
            .filter(|prefix| !prefix.is_empty())
            .chain(node.path.iter().map(String::as_str))
            .collect::<Vec<_>>()
            .join(".");
        let own = node.bytes();
        let vector = |name: String, start: u64, size: u64, count: u8| {
            let letters: String = (0..count.into())
                .zip("xyzw".chars())
                .filter(|(lane, _)| {
                    overlaps(&(start + lane * size..start + (lane + 1) * size), bytes)
                })
                .map(|(_, letter)| letter)
                .collect();
            (!letters.is_empty()).then(|| {
                if letters.len() == usize::from(count) {
                    name.clone()
                } else {
                    format!("{name}.{letters}")
                }
            })
        };
        match &node.form {
            _ if bytes.start <= own.start && own.end <= bytes.end => vec![name],
            &Form::Lanes { lane, count, .. } => {
                Vec::from_iter(vector(name, node.offset, lane.size(), count))
            }
            Form::Matrix(matrix) => {
                let name = if matrix.row_major { format!("transpose({name})") } else { name };
                (0..matrix.vectors.into())
                    .filter_map(|index: u64| {
                        vector(
                            format!("{name}[{index}]"),
                            node.offset + index * matrix.stride,
                            matrix.scalar.size(),
                            matrix.lanes,
                        )
                    })
                    .collect()
            }
            Form::Array { entry, length, stride, .. } => {
                let indices = (bytes.start.saturating_sub(node.offset) / stride
                    ..length.unwrap_or(u64::MAX))
                    .take(MOST_NAMED + 1);
                let inside =
                    |start: u64| bytes.start.saturating_sub(start)..bytes.end.saturating_sub(start);
                indices
                    .flat_map(|index| {
                        contents(
                            entry,
                            &inside(node.offset + index * stride),
                            &format!("{name}[{index}]"),
                        )
                    })
                    .collect()
            }
        }
    });
    let mut names: Vec<String> = described.take(MOST_NAMED + 1).collect();
    if let Some(last) = names.get_mut(MOST_NAMED) {
        *last = "more".into();
    }
    names
}
