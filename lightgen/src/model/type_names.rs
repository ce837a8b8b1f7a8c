//! Resolves the types that a declaration spells, and the numbers in them.

use std::ops::RangeInclusive;
use std::rc::Rc;

use super::definitions::{Constant, Length, Type};
use super::expr::Checker;
use super::fault::{Resolved, fault};
use super::scope::{Definition, Scope};
use super::shape::{Shape, any_numeric_type, numeric_type};
use crate::diagnostic::Diagnostic;
use crate::limits;
use crate::scalar::Scalar;
use crate::source::Spanned;
use crate::syntax::{Expr, ExprKind, ItemKind, TypeExpr};

const COMMON_TYPES: &str = "f32 i32 u32 bool f16 f64 i64 u64 i8 u8 i16 u16 \
    vec2f vec3f vec4f vec2i vec3i vec4i \
    vec2u vec3u vec4u mat2x2f mat3x3f mat4x4f float int uint vec2 vec3 vec4 mat3 mat4 array atomic option";

impl Scope<'_> {
    /// A constant expression that must be a whole number within `range`.
    pub fn integer(
        &self,
        expr: &Expr,
        what: &str,
        range: RangeInclusive<u64>,
    ) -> Resolved<Spanned<u64>> {
        let value = Checker::new(*self).value(expr)?;
        let Some(integer) = value.as_integer() else {
            let message = format!("{what} must be an integer, but this is {}", value.describe());
            return fault(message, &expr.span, "write a whole number, or convert with `u32(...)`");
        };
        match u64::try_from(integer).ok().filter(|integer| range.contains(integer)) {
            Some(integer) => Ok(expr.span.with(integer)),
            None => {
                let message = format!("{what} must be from {} to {}", range.start(), range.end());
                Err(Diagnostic::error(message)
                    .label(&expr.span, format!("this is {integer}"))
                    .into())
            }
        }
    }

    /// The value of an optional key that counts bytes.
    pub fn bytes(&self, expr: Option<&Expr>, what: &str) -> Resolved<Option<Spanned<u64>>> {
        expr.map(|expr| self.integer(expr, what, 0..=u32::MAX.into())).transpose()
    }

    /// The constant that `expr` names, if that is all it does.
    pub fn named_constant(&self, expr: &Expr) -> Option<Rc<Constant>> {
        let ExprKind::Name(name) = &expr.kind else { return None };
        match self.find(name, &expr.span) {
            Ok(Some(Definition::Constant(constant))) => Some(Rc::clone(constant)),
            _ => None,
        }
    }

    pub fn ty(&self, ty: &TypeExpr) -> Resolved<Type> {
        let (name, span) = (ty.name.value.as_str(), &ty.span);
        match (name, ty.element.as_deref(), &ty.length) {
            ("array", Some(element), length) => self.array(element, length.as_ref()),
            _ if self.find(name, span).is_ok_and(|own| own.is_none())
                && let Some((sort, help)) = unsupported(name) =>
            {
                fault(format!("`{name}` is {sort}, which no buffer can hold"), span, help)
            }
            ("option", ..) => fault(
                "`option` must be a field's whole type, around one other",
                span,
                "write `option<T>`, with no array outside it",
            ),
            ("array", None, _) => {
                fault("`array` needs an element type", span, "write `array<T, N>` or `array<T>`")
            }
            ("atomic", element, length) => match element.map(|ty| self.ty(ty)).transpose()? {
                Some(Type::Numeric(scalar @ (Scalar::U32 | Scalar::I32), Shape::Scalar))
                    if length.is_none() =>
                {
                    Ok(Type::Atomic(scalar))
                }
                _ => fault("invalid atomic type", span, "write `atomic<u32>` or `atomic<i32>`"),
            },
            (_, None, _) => self.named_type(ty),
            (_, Some(element), length) => {
                let Some(shape) = Shape::from_name(name) else {
                    let message = format!("`{}` takes nothing in `< >`", self.named_type(ty)?);
                    return Err(Diagnostic::error(message).at(span).into());
                };
                match self.ty(element)? {
                    Type::Numeric(scalar, Shape::Scalar)
                        if shape.allows(scalar) && length.is_none() =>
                    {
                        Ok(Type::Numeric(scalar, shape))
                    }
                    _ => {
                        let help = "a vector takes one scalar type, and a matrix one float type";
                        fault(format!("invalid `{name}` type"), span, help)
                    }
                }
            }
        }
    }

    fn named_type(&self, ty: &TypeExpr) -> Resolved<Type> {
        let (name, span) = (ty.name.value.as_str(), &ty.name.span);
        if let Some((scalar, shape)) = numeric_type(name) {
            return Ok(Type::Numeric(scalar, shape));
        }
        match self.find(name, span)? {
            Some(Definition::Enum(item)) => Ok(Type::Enum(Rc::clone(item))),
            Some(Definition::Struct(item)) => Ok(Type::Struct(Rc::clone(item))),
            Some(Definition::Light(_) | Definition::Packing(_)) => {
                let help = format!("use a struct that has a packing with `from = \"{name}\"`");
                fault(format!("`{name}` is a light, which exists only on the host"), span, help)
            }
            Some(_) => Err(Diagnostic::error(format!("`{name}` is a constant, not a type"))
                .at(span)
                .into()),
            None => {
                if let Some((scalar, shape)) = any_numeric_type(name) {
                    return Ok(Type::Numeric(scalar, shape));
                }
                let declared = self.names(|kind| {
                    matches!(kind, ItemKind::Struct(_) | ItemKind::Enum(_) | ItemKind::Flags(_))
                });
                let choices = declared.chain(COMMON_TYPES.split_whitespace());
                let error = Diagnostic::error(format!("unknown type `{name}`"));
                let error = error.label(span, "not a built-in type, a struct, an enum or flags");
                if is_spelt_as_in_hlsl(name) {
                    let help = "types are spelt as in WGSL or GLSL, such as `vec3f` and `mat4x4f`";
                    return Err(error.help(help).into());
                }
                Err(error.suggest(name, choices).into())
            }
        }
    }

    fn array(&self, element: &TypeExpr, length: Option<&Expr>) -> Resolved<Type> {
        let element_type = self.ty(element)?;
        if element_type.is_runtime_array() {
            let message = "an array's element needs a fixed size";
            return fault(message, &element.span, "give this array a length: `array<T, N>`");
        }
        let length = length.map(|expr| -> Resolved<_> {
            let value = self.integer(expr, "an array's length", 1..=limits::TYPE_SIZE)?.value;
            Ok(Length { value, constant: self.named_constant(expr) })
        });
        Ok(Type::Array(Box::new(element_type), length.transpose()?))
    }
}

fn is_spelt_as_in_hlsl(name: &str) -> bool {
    let scalars = ["float", "half", "double", "int", "uint", "bool"];
    let mut shapes = scalars.iter().filter_map(|scalar| name.strip_prefix(scalar));
    shapes.any(|shape| matches!(shape.as_bytes(), [b'2'..=b'4'] | [_, b'x', _]))
}

/// What a shader language means by a type that no field can have, and what to write instead.
fn unsupported(name: &str) -> Option<(&'static str, &'static str)> {
    const BIND: &str = "bind it as an entry of a `[group.X]`, and keep only its index here";
    let lower = name.to_lowercase();
    let stems = ["", "i", "u", "rw"].map(|prefix| lower.strip_prefix(prefix).unwrap_or_default());
    let has_shape = |word: &str| {
        let mut shapes = stems.iter().filter_map(|stem| stem.strip_prefix(word));
        shapes
            .any(|rest| ["_", "1d", "2d", "3d", "cube"].iter().any(|start| rest.starts_with(start)))
    };
    Some(match lower.as_str() {
        _ if has_shape("texture") || has_shape("image") => ("a texture", BIND),
        own if has_shape("sampler") || ["sampler", "samplerstate"].contains(&own) => {
            ("a sampler", BIND)
        }
        "acceleration_structure" | "accelerationstructureext" | "binding_array" => {
            ("a resource", BIND)
        }
        "ptr" => ("a pointer", "store an index, or a `u64` with `points_to`"),
        "string" | "str" => ("text", "store an index, or an enum"),
        _ => return None,
    })
}
