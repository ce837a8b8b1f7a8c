//! The plain uniforms of a `loose` buffer: one for each call that the host makes.

use std::ops::Range;

use super::placed::{FieldLayout, RecordLayout, Stored, TypeLayout};
use crate::diagnostic::Diagnostic;
use crate::model::{Field, Shape};
use crate::scalar::Scalar;

/// Far more than any WebGL 2 device has locations for.
const MOST_UNIFORMS: usize = 4096;

pub(crate) struct Uniform<'a> {
    /// The way to it through structs and arrays of them, each field with its index if it has one.
    pub path: Vec<(&'a Field, Option<u64>)>,
    pub scalar: Scalar,
    pub shape: Shape,
    /// 1 unless it is an array.
    pub entries: u64,
    pub bytes: Range<u64>,
}

/// The uniforms that one member of a loose buffer is made of.
pub(crate) fn of_member(placed: &FieldLayout) -> Result<Vec<Uniform<'_>>, Diagnostic> {
    let mut uniforms = Vec::new();
    collect(placed, 0, &[], &mut uniforms)?;
    Ok(uniforms)
}

fn collect<'a>(
    placed: &'a FieldLayout,
    base: u64,
    outer: &[(&'a Field, Option<u64>)],
    uniforms: &mut Vec<Uniform<'a>>,
) -> Result<(), Diagnostic> {
    let (field, offset) = (placed.field.as_ref(), base + placed.offset);
    let refuse = |reason: &str, help: &str| {
        Err(Diagnostic::error(format!("`{}` cannot be a loose uniform: {reason}", field.name))
            .at(&field.ty_span)
            .help(help))
    };
    if field.ty.array_depth() > 1 {
        return refuse("GLSL ES has no arrays of arrays", "use one long array");
    }
    if field.row_major {
        return refuse("it is `row_major`", "remove that key, or use a uniform block");
    }
    if uniforms.len() >= MOST_UNIFORMS {
        return refuse(
            &format!("it would take over {MOST_UNIFORMS} calls"),
            "use `flatten = true` on the array, or a uniform block",
        );
    }
    let (length, stride) = (field.ty.lengths().next(), placed.ty.stride().unwrap_or(0));
    let path = |index| [outer, &[(field, index)]].concat();
    if let Some(record) = placed.ty.record() {
        return (0..length.unwrap_or(1)).try_for_each(|index| {
            collect_fields(record, offset + index * stride, &path(length.map(|_| index)), uniforms)
        });
    }
    let (scalar, shape) = field.stored_lanes();
    if scalar.size() != 4 {
        return refuse(&format!("there is no GL call for `{scalar}`"), "use a 32-bit type");
    }
    if !is_tight(&placed.ty) {
        return refuse(
            "its struct's `layout` puts padding inside it",
            "remove that `layout`, or use `flatten = true`",
        );
    }
    let (shape, entries) = match length {
        Some(length) if field.dense => (Shape::Vector(4), length.div_ceil(4)),
        length => (shape, length.unwrap_or(1)),
    };
    let scalar = if field.is_float_bits() { Scalar::F32 } else { scalar };
    uniforms.push(Uniform {
        path: path(None),
        scalar,
        shape,
        entries,
        bytes: offset..offset + entries * 4 * shape.lanes() as u64,
    });
    Ok(())
}

fn collect_fields<'a>(
    record: &'a RecordLayout,
    base: u64,
    path: &[(&'a Field, Option<u64>)],
    uniforms: &mut Vec<Uniform<'a>>,
) -> Result<(), Diagnostic> {
    record.fields.iter().try_for_each(|placed| collect(placed, base, path, uniforms))
}

fn is_tight(ty: &TypeLayout) -> bool {
    match &ty.stored {
        Stored::Array { element, stride, .. } => *stride == element.size() && is_tight(element),
        Stored::Matrix(matrix) => matrix.stride == matrix.vector_size(),
        _ => true,
    }
}
