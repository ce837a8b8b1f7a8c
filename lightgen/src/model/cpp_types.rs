//! The engine's own types, which `[cpp] types` names for vectors and matrices.

use super::shape::{Shape, numeric_type};
use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::scalar::Scalar;
use crate::source::Spanned;

#[derive(PartialEq)]
pub(crate) struct EngineType {
    pub scalar: Scalar,
    pub shape: Shape,
    pub name: String,
}

pub(super) fn resolve(
    written: &[(Spanned<String>, String)],
    diagnostics: &mut Diagnostics,
) -> Vec<EngineType> {
    let mut types: Vec<EngineType> = Vec::new();
    for (key, name) in written {
        let error =
            |message: String, help: &str| Diagnostic::error(message).at(&key.span).help(help);
        let shown = key.value.escape_debug();
        match lanes_named(&key.value) {
            None => diagnostics.push(error(
                format!("`{shown}` is not a vector or a matrix of numbers"),
                "write a key such as `vec3f`, `ivec2`, `mat4x4f` or `\"vec2<f64>\"`",
            )),
            Some((Scalar::F16, _)) => diagnostics.push(error(
                format!("a host holds `{shown}` as `f32`s"),
                "give a type for the same shape of `f32`",
            )),
            Some(lanes) if types.iter().any(|own| (own.scalar, own.shape) == lanes) => {
                diagnostics.push(error(
                    format!("`{shown}` has a type already"),
                    "remove one of its two names",
                ));
            }
            Some((scalar, shape)) => types.push(EngineType { scalar, shape, name: name.clone() }),
        }
    }
    types
}

fn lanes_named(name: &str) -> Option<(Scalar, Shape)> {
    let generic = name.strip_suffix('>').and_then(|rest| rest.split_once('<'));
    let (scalar, shape) = match generic {
        Some((shape, scalar)) => {
            let (scalar, Shape::Scalar) = numeric_type(scalar.trim())? else { return None };
            (scalar, Shape::from_name(shape.trim()).filter(|shape| shape.allows(scalar))?)
        }
        None => numeric_type(name)?,
    };
    (shape != Shape::Scalar).then_some((scalar, shape))
}
