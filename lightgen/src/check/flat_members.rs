//! A shader's block and a schema's buffer in one form, with structs dissolved into their members.
//! How either side groups its members then makes no difference.

use std::ops::Range;

use crate::foreign::{LaneType, ShaderMember, Ty};
use crate::layout::{FieldLayout, Matrix, Stored, TypeLayout};
use crate::scalar::Scalar;
use crate::source::Span;

#[derive(Clone)]
pub(super) struct FlatMember {
    /// From the block, or from an array's entry. It is empty where names were stripped.
    pub path: Vec<String>,
    pub span: Option<Span>,
    pub offset: u64,
    /// The member's type, as a schema spells it.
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
        entry: Vec<FlatMember>,
        length: Option<u64>,
        stride: u64,
        is_dense: bool,
    },
}

impl Form {
    /// Whether both are scalars or vectors, and this may stand for the schema's `other`.
    pub fn has_lanes_of(&self, other: &Self) -> bool {
        let (Self::Lanes { lane: own, .. }, Self::Lanes { lane, stand_in, .. }) = (self, other)
        else {
            return false;
        };
        [lane, stand_in].contains(&own)
    }
}

impl FlatMember {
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
}

pub(super) fn overlaps(a: &Range<u64>, b: &Range<u64>) -> bool {
    a.start < b.end && b.start < a.end
}

fn lanes(lane: LaneType, stand_in: Option<Scalar>, count: u8) -> Form {
    let stand_in = stand_in.or((lane == LaneType::Known(Scalar::Bool)).then_some(Scalar::U32));
    Form::Lanes { lane, stand_in: stand_in.map_or(lane, LaneType::Known), count }
}

/// Lets an `int` stand for each of the schema's `bool`s, in place of a `uint`.
pub(super) fn allow_int_for_bool(nodes: &mut [FlatMember]) {
    for node in nodes {
        match &mut node.form {
            Form::Lanes { lane: LaneType::Known(Scalar::Bool), stand_in, .. } => {
                *stand_in = LaneType::Known(Scalar::I32)
            }
            Form::Array { entry, .. } => allow_int_for_bool(entry),
            _ => {}
        }
    }
}

pub(super) fn of_shader(members: &[ShaderMember]) -> Vec<FlatMember> {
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

fn of_shader_type(ty: &Ty) -> Vec<FlatMember> {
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
    vec![FlatMember { path: Vec::new(), span: None, offset: 0, type_name: ty.to_string(), form }]
}

/// Gives the schema's fields as flat members, in order of offset.
pub(super) fn of_schema(fields: &[FieldLayout]) -> Vec<FlatMember> {
    let nodes = fields.iter().flat_map(|placed| {
        let name = &placed.field.name;
        within(
            Some(&name.value),
            Some(&name.span),
            placed.offset,
            of_schema_type(&placed.ty, &placed.field.ty, placed),
        )
    });
    let mut nodes: Vec<FlatMember> = nodes.collect();
    nodes.sort_by_key(|node| node.offset);
    nodes
}

fn of_schema_type(
    ty: &TypeLayout,
    written: &crate::model::Type,
    placed: &FieldLayout,
) -> Vec<FlatMember> {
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
            lanes(LaneType::of(scalar), stand_in, shape.lanes() as u8)
        }
    };
    let type_name = match &ty.coding {
        Some(format) => crate::model::Type::Numeric(Scalar::U32, format.words).to_string(),
        None => written.to_string(),
    };
    vec![FlatMember { path: Vec::new(), span: None, offset: 0, type_name, form }]
}

/// The nodes of a member's type, as its struct sees them.
fn within(
    name: Option<&str>,
    span: Option<&Span>,
    offset: u64,
    mut nodes: Vec<FlatMember>,
) -> Vec<FlatMember> {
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
