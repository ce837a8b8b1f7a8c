//! Warns of the whole numbers that change when a slot stores them by value in a float lane.

use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::model::definitions::{
    HostValue, Input, Node, Place, Recipe, Schema, Slot, Spelling, Storage, Term, Type, Typed,
};
use crate::model::expr::{Builtin, Element, Lane, Op};
use crate::scalar::Scalar;
use crate::syntax::Format;

const GREATEST_HALF: u128 = 65_504;
const HALF_MANTISSA_DIGITS: u32 = 11;

/// A number that may reach a slot, and what a message calls it.
type Candidate = (i128, String);

pub(in crate::model) fn warn_of_inexact_constants(schema: &Schema, diagnostics: &mut Diagnostics) {
    for recipe in schema.packings.iter().flat_map(|packing| &packing.recipes) {
        for (slot, value) in &recipe.values {
            if let Storage::Value(place, _) = &slot.storage
                && place.holder.0.is_float()
                && let Some(candidate) = (Search { schema, recipe, place }).in_value(value)
            {
                diagnostics.push(warning(slot, candidate));
            }
        }
    }
}

fn warning(slot: &Slot, (number, origin): Candidate) -> Diagnostic {
    let message = format!("slot `{}` is in a float lane, which cannot hold {number}", slot.name);
    Diagnostic::warning(message)
        .label(&slot.span, format!("{origin} would be rounded here"))
        .help("use an integer lane, or keep the bits in an `f32` with `format = \"float_bits\"`")
}

/// Looks for a number that `place` cannot hold.
struct Search<'a> {
    schema: &'a Schema,
    recipe: &'a Recipe,
    place: &'a Place,
}

impl Search<'_> {
    fn in_value(&self, value: &Typed) -> Option<Candidate> {
        let (mut waiting, mut lets) = (vec![value], self.recipe.locals.iter().collect::<Vec<_>>());
        while let Some(value) = waiting.pop() {
            let found = match &value.node {
                Node::Constant(spelling) => {
                    self.among(&value.value.lanes).map(|number| match spelling {
                        Spelling::Named(constant) => {
                            (number, format!("`{}`", constant.header.name))
                        }
                        Spelling::Decimal | Spelling::Hexadecimal => {
                            (number, "that constant".into())
                        }
                    })
                }
                Node::Input(input) => self.in_field(input),
                Node::Apply(Op::Builtin(Builtin::Select) | Op::Construct(..), operands) => {
                    waiting.extend(operands.iter().filter(|part| part.scalar() == value.scalar()));
                    None
                }
                // Each `let` is searched once, however often it is used.
                Node::Local(number) => {
                    let position = lets.iter().position(|(local, _)| local.number == *number);
                    if let Some((_, Term::Number(value))) = position.map(|at| lets.remove(at)) {
                        waiting.push(value);
                    }
                    None
                }
                _ => None,
            };
            if found.is_some() {
                return found;
            }
        }
        None
    }

    fn in_field(&self, input: &Input) -> Option<Candidate> {
        if let Type::Enum(item) = &input.ty {
            let codes = item.members.iter().map(|member| i128::from(member.code));
            let all_flags = item.is_flags.then(|| codes.clone().sum());
            let number = codes.chain(all_flags).find(|code| !self.holds(*code))?;
            return Some((number, format!("that value of `{}`", item.header.name)));
        }
        let default = HostValue::follow(None, &input.steps);
        if let Some(number) = self.among(&HostValue::lanes(default, &input.ty)) {
            return Some((number, "the field's default".into()));
        }
        // The host may give the field any constant that is declared with its type.
        let element = Element::Concrete(input.ty.lanes().0);
        self.schema.constants.iter().filter(|constant| constant.value.element == element).find_map(
            |constant| {
                Some((self.among(&constant.value.lanes)?, format!("`{}`", constant.header.name)))
            },
        )
    }

    fn among(&self, lanes: &[Lane]) -> Option<i128> {
        lanes.iter().find_map(|lane| match *lane {
            Lane::Int(number) if !self.holds(number) => Some(number),
            _ => None,
        })
    }

    fn holds(&self, number: i128) -> bool {
        let magnitude = number.unsigned_abs();
        let digits =
            magnitude.checked_ilog2().map_or(0, |top| top + 1 - magnitude.trailing_zeros());
        match (self.place.field.format, self.place.holder.0) {
            (Some(Format::Unorm(_)), _) => (0..=1).contains(&number),
            (Some(Format::Snorm(_)), _) => magnitude <= 1,
            (Some(Format::F16), _) | (None, Scalar::F16) => {
                digits <= HALF_MANTISSA_DIGITS && magnitude <= GREATEST_HALF
            }
            (_, Scalar::F64) => digits <= f64::MANTISSA_DIGITS,
            _ => digits <= f32::MANTISSA_DIGITS,
        }
    }
}
