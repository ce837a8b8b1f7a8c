//! A shader's constants, as a schema's.

use std::collections::HashMap;

use super::comments::doc;
use super::losses::Losses;
use super::names::Names;
use crate::foreign::{Constant, Kind, Lane, Number};
use crate::model::Shape;
use crate::scalar::Scalar;

/// The lines of `[const]`.
#[derive(Default)]
pub(super) struct Constants {
    pub lines: Vec<String>,
    by_name: HashMap<String, usize>,
}

impl Constants {
    pub fn of(constants: &[Constant], names: &mut Names, losses: &mut Losses) -> Self {
        let (mut all, mut specialised) = (Self::default(), Vec::new());
        for Constant { name, span, value, provenance } in constants {
            let spelling = spell(value).and_then(|spelling| {
                let cause = "its name is taken, or is none that a schema allows";
                names.take_constant(name).then_some(spelling).ok_or(cause)
            });
            match spelling {
                Ok((ty, value)) => {
                    let keys = [
                        ty.map(|ty| format!("type = \"{ty}\"")),
                        Some(format!("value = {value}")),
                        doc(span.as_ref(), false),
                    ];
                    let keys: Vec<String> = keys.into_iter().flatten().collect();
                    let value =
                        if keys.len() > 1 { format!("{{ {} }}", keys.join(", ")) } else { value };
                    all.by_name.insert(name.clone(), all.lines.len());
                    all.lines.push(format!("{name} = {value}\n"));
                    specialised.extend(provenance.is_specialised.then_some(name));
                }
                Err(cause) => losses.left_out(&format!("constant `{name}`"), span.as_ref(), cause),
            }
        }
        losses
            .note_each("constants that a pipeline may set have their defaults", specialised.iter());
        all
    }

    pub fn line(&self, name: &str) -> Option<&str> {
        self.by_name.get(name).map(|index| self.lines[*index].as_str())
    }
}

/// Its type, if that must be stated, and its value.
pub(super) fn spell(number: &Number) -> Result<(Option<String>, String), &'static str> {
    let scalar = match number.kind {
        _ if matches!(number.shape, Shape::Matrix { .. }) => return Err("it is a matrix"),
        Kind::Bool => Scalar::Bool,
        Kind::INT | Kind::AbstractInt => Scalar::I32,
        Kind::UINT => Scalar::U32,
        Kind::FLOAT | Kind::AbstractFloat | Kind::Float { bits: 16 } => Scalar::F32,
        _ => return Err("a schema's constants have 32 bits"),
    };
    // An integer by itself needs no type, and so may be as large as a `u32`.
    let is_signed_vector = scalar == Scalar::I32 && number.shape != Shape::Scalar;
    let greatest = if is_signed_vector { i32::MAX.into() } else { u32::MAX.into() };
    let lane = |lane: &Lane| match *lane {
        _ if scalar == Scalar::Bool => Some(lane.is_true().to_string()),
        Lane::Int(value) => {
            (i32::MIN.into()..=greatest).contains(&value).then(|| value.to_string())
        }
        Lane::Float(value) => (value as f32).is_finite().then(|| format!("{:?}", value as f32)),
    };
    let lanes: Option<Vec<String>> = number.lanes.iter().map(lane).collect();
    let lanes = lanes.ok_or("it is no finite number of 32 bits")?;
    let ty = number.shape.spell(&scalar.to_string());
    Ok(match (&lanes[..], scalar) {
        ([only], Scalar::U32) => (Some(ty), only.clone()),
        ([only], _) => (None, only.clone()),
        _ => (Some(ty), format!("[{}]", lanes.join(", "))),
    })
}
