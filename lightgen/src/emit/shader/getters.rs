//! Functions that read a field which a shader does not hold as its own type.

use super::members::{Names, Owner};
use super::{Decode, Family, Getter, Member, Type};
use crate::emit::naming::{letters, snake};
use crate::keyword::Scalar;
use crate::model::{self, Field, Shape};

impl Names<'_> {
    /// Adds a getter unless `holders`, the members that hold `field`, are simply the field.
    pub(super) fn add_getter(
        &mut self,
        field: &Field,
        holders: &[usize],
        owner: Owner,
        family: &mut Family,
    ) {
        let members: Vec<&Member> =
            holders.iter().filter_map(|index| family.main.members.get(*index)).collect();
        let Some(&first) = members.first() else { return };
        let wrapper = family.helpers.iter().find(|helper| {
            !matches!(field.ty.innermost(), model::Type::Struct(_))
                && matches!(&first.ty, Type::Named(name) if *name == helper.name)
        });
        let parts = match wrapper {
            Some(wrapper) => {
                wrapper.members.iter().filter(|member| !member.name.starts_with("pad_")).collect()
            }
            None => members,
        };
        let decode = match field {
            Field { float_bits: true, .. } => Decode::FloatBits,
            Field { row_major: true, .. } if !first.row_major => Decode::Transpose,
            _ => Decode::None,
        };
        let is_flat = first.lengths.len() < field.ty.array_depth();
        let returns = match (field.ty.innermost(), parts.first().map(|part| &part.ty)) {
            _ if decode == Decode::None && wrapper.is_none() && parts.len() == 1 && !is_flat => {
                return;
            }
            (_, None | Some(Type::Atomic(_))) => return,
            // A shader reads these in the type that holds them.
            (
                model::Type::Numeric(Scalar::Bool, _)
                | model::Type::Struct(_)
                | model::Type::Atomic(_),
                Some(held),
            ) => held.clone(),
            (&model::Type::Numeric(scalar, shape), _) => Type::Numeric(scalar, shape),
            _ => Type::Numeric(Scalar::U32, Shape::Scalar),
        };

        let indices: Vec<String> = (8..)
            .map(letters)
            .filter(|name| self.is_free(name))
            .take(field.ty.array_depth())
            .collect();
        let subscripts = match is_flat {
            true => format!("[{}]", flat_index(&field.ty, &indices)),
            false => indices.iter().flat_map(|index| ["[", index, "]"]).collect(),
        };
        let paths = parts.iter().map(|part| match wrapper {
            Some(_) => format!("{}{subscripts}.{}", first.name, part.name),
            None => format!("{}{subscripts}", part.name),
        });
        let (paths, parent) = (paths.collect(), &family.main.name);
        let subject =
            (owner != Owner::Block).then(|| (self.parameter(parent, &indices), parent.clone()));
        let name = self.globals.fresh(&self.vocabulary.global(&format!("{parent}_{}", field.name)));
        if let Some(first) = holders.first().and_then(|index| family.main.members.get_mut(*index)) {
            first.notes.push(format!("read with {name}"));
        }
        family.getters.push(Getter { name, subject, indices, returns, paths, decode });
    }

    fn is_free(&self, name: &str) -> bool {
        !self.globals.has(name) && name == self.vocabulary.global(name)
    }

    /// A name for a parameter of the struct type `ty`.
    fn parameter(&self, ty: &str, taken: &[String]) -> String {
        let mut wishes =
            [snake(ty)].into_iter().chain((0..).map(|index| format!("value_{}", letters(index))));
        wishes.find(|name| self.is_free(name) && !taken.contains(name)).unwrap_or_default()
    }
}

/// `(i * 3 + j) * 2 + k`.
fn flat_index(mut ty: &model::Type, indices: &[String]) -> String {
    let mut flat = String::new();
    for (depth, index) in indices.iter().enumerate() {
        let model::Type::Array(element, length) = ty else { break };
        // A number, since ES would not multiply an `int` by a `uint` constant.
        let length = length.as_ref().map_or(0, |length| length.value);
        flat = match depth {
            0 => index.clone(),
            1 => format!("{flat} * {length} + {index}"),
            _ => format!("({flat}) * {length} + {index}"),
        };
        ty = element;
    }
    flat
}
