//! Putting vectors and matrices together, and taking them apart.

use super::value::common_element;
use super::{Element, Folded, Lane, Value};
use crate::keyword::Scalar;
use crate::model::Shape;

/// `vec3f(...)` and its like. A lone argument of the same shape is converted.
pub(super) fn typed(scalar: Scalar, shape: Shape, arguments: Vec<Value>) -> Folded {
    let element = Element::Concrete(scalar);
    match &arguments[..] {
        [only] if only.shape == shape && !element.is_float() => only.clone().cast(element),
        [only] if only.shape == shape => only.clone().coerce(element),
        _ => assemble(element, shape, arguments),
    }
}

/// `vec3(...)` and its like, which take their type from the arguments.
pub(super) fn infer(shape: Shape, arguments: Vec<Value>) -> Folded {
    let element = match (common_element(&arguments)?, shape) {
        (element, Shape::Matrix { .. }) if !element.is_float() => Element::AbstractFloat,
        (element, _) => element,
    };
    assemble(element, shape, arguments)
}

fn assemble(element: Element, shape: Shape, arguments: Vec<Value>) -> Folded {
    let mut lanes = Vec::new();
    for argument in arguments {
        let part_shape = argument.shape;
        lanes.extend(argument.store(element, part_shape)?.lanes);
    }
    let lanes = match (&lanes[..], shape) {
        ([], _) => vec![element.hold(Lane::Int(0))?; shape.lanes()],
        (&[lane], Shape::Vector(_)) => vec![lane; shape.lanes()],
        _ if lanes.len() == shape.lanes() => lanes,
        _ => {
            return Err(format!(
                "this needs {} components, but has {}",
                shape.lanes(),
                lanes.len()
            ));
        }
    };
    Ok(Value::new(element, shape, lanes))
}

pub(super) fn swizzle(base: &Value, letters: &str) -> Folded {
    let pick = |alphabet: &str| -> Option<Vec<Lane>> {
        letters.chars().map(|letter| base.lanes.get(alphabet.find(letter)?).copied()).collect()
    };
    let lanes =
        pick("xyzw").or_else(|| pick("rgba")).filter(|_| matches!(base.shape, Shape::Vector(_)));
    match lanes {
        Some(lanes) if lanes.len() == 1 => Ok(Value::new(base.element, Shape::Scalar, lanes)),
        Some(lanes) if lanes.len() <= 4 => {
            Ok(Value::new(base.element, Shape::Vector(lanes.len() as u8), lanes))
        }
        _ => Err(format!("{} has no member `{letters}`", base.describe())),
    }
}

pub(super) fn index(base: &Value, index: &Value) -> Folded {
    let part = match base.shape {
        Shape::Scalar => return Err(format!("{} cannot be indexed", base.describe())),
        Shape::Vector(_) => Shape::Scalar,
        Shape::Matrix { rows, .. } => Shape::Vector(rows),
    };
    let mut parts = base.lanes.chunks(part.lanes());
    let count = parts.len();
    let position = index.as_integer().and_then(|index| usize::try_from(index).ok());
    match position.and_then(|position| parts.nth(position)) {
        Some(lanes) => Ok(Value::new(base.element, part, lanes.to_vec())),
        None => Err(format!("an index into {} is an integer below {count}", base.describe())),
    }
}
