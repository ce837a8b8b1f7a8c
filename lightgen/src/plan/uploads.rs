//! The GL calls that upload a `loose` buffer, and when each is needed.

use std::ops::Range;

use super::records::{Content, FieldPlan, RecordPlan};
use crate::keyword::Space;
use crate::layout::uniforms::{self, Uniform};
use crate::model::Shape;
use crate::naming::glsl::uniform_part;
use crate::scalar::Scalar;

pub(crate) struct Uploads {
    /// The bytes of each count. A program remembers the values that it was last given.
    pub counts: Vec<Range<u64>>,
    pub calls: Vec<Upload>,
}

/// One `glUniform` call.
pub(crate) struct Upload {
    /// The name by which GL knows the uniform.
    pub name: String,
    pub scalar: Scalar,
    pub shape: Shape,
    pub entries: u64,
    pub bytes: Range<u64>,
    pub due: Due,
}

/// When a call must be made. Each index is one of `Uploads::counts`.
#[derive(Clone, Copy)]
pub(crate) enum Due {
    Always,
    CountChanged(usize),
    /// It sets a counted list or option, which shaders do not read while it is empty.
    CountIsNotZero(usize),
}

impl RecordPlan<'_> {
    /// `None` unless it is a loose buffer.
    pub fn uploads(&self) -> Option<Uploads> {
        self.buffer.filter(|layout| layout.buffer.space == Space::Loose)?;
        let counts = self.fields.iter().filter_map(|plan| match &plan.content {
            Content::Count { counted, .. } => Some((plan.as_ref(), counted.as_ref())),
            _ => None,
        });
        let counts: Vec<(&FieldPlan<'_>, &FieldPlan<'_>)> = counts.collect();
        let mut calls = Vec::new();
        for (plan, declared) in self.fields.iter().zip(self.layout.declared()) {
            let is_this = |other: &FieldPlan<'_>| std::ptr::eq(other, plan.as_ref());
            let own = counts.iter().position(|(count, _)| is_this(count)).map(Due::CountChanged);
            let guard = counts.iter().position(|(_, counted)| is_this(counted));
            let due = own.or(guard.map(Due::CountIsNotZero)).unwrap_or(Due::Always);
            // The layout has refused any member that cannot be loose uniforms.
            let uniforms = declared.members.iter().flat_map(uniforms::of_member).flatten();
            calls.extend(uniforms.map(|uniform| Upload {
                name: uniform_name(&uniform),
                scalar: uniform.scalar,
                shape: uniform.shape,
                entries: uniform.entries,
                bytes: uniform.bytes,
                due,
            }));
        }
        Some(Uploads {
            counts: counts.iter().map(|(count, _)| count.bytes.clone()).collect(),
            calls,
        })
    }
}

fn uniform_name(uniform: &Uniform<'_>) -> String {
    let parts = uniform.path.iter().enumerate().map(|(depth, (field, index))| {
        uniform_part(&field.name.value, depth == 0)
            + &index.map(|index| format!("[{index}]")).unwrap_or_default()
    });
    parts.collect::<Vec<_>>().join(".")
}

impl Upload {
    /// The value of `GL_FLOAT_VEC3` or its like, from the OpenGL ES 3.0 headers.
    pub fn gl_type(&self) -> u64 {
        let (single, first_vector) = match self.scalar {
            Scalar::I32 => (0x1404, 0x8B53),
            Scalar::U32 => (0x1405, 0x8DC6),
            Scalar::Bool => (0x8B56, 0x8B57),
            _ => (0x1406, 0x8B50),
        };
        match self.shape {
            Shape::Scalar => single,
            Shape::Vector(lanes) => first_vector + u64::from(lanes - 2),
            Shape::Matrix { columns, rows } if columns == rows => 0x8B5A + u64::from(columns - 2),
            // 2x3, 2x4, 3x2, 3x4, 4x2, 4x3.
            Shape::Matrix { columns, rows } => {
                0x8B65 + u64::from(2 * (columns - 2) + rows - 2 - u8::from(rows > columns))
            }
        }
    }
}
