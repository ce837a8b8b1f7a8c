//! A slot as the schema writes it: its type, its place, and whether its values fit.

use std::rc::Rc;

use super::values::key_of;
use crate::diagnostic::Diagnostic;
use crate::model::definitions::{
    Encoding, Input, Membership, Node, Piece, Place, Record, Slot, Step, Storage, Type, Typed,
};
use crate::model::expr::{Element, Lane};
use crate::model::fault::{Resolved, fault, located};
use crate::model::scope::Scope;
use crate::model::shape::Shape;
use crate::scalar::Scalar;
use crate::source::{Span, Spanned};
use crate::syntax::{self, Expr, ExprKind, Format};

/// One declaration of a slot, which all the kinds that fill it share.
pub(super) struct Wanted<'a> {
    pub declared: &'a syntax::Slot,
    pub part_of: Option<Membership>,
    /// The value that each of those kinds gives the slot.
    pub values: Vec<Typed>,
    /// The stored kinds that have it, by position.
    pub kinds: Vec<usize>,
}

/// A lane that is named whole need not be filled.
pub(super) fn most_spare(at: &[Expr]) -> u32 {
    if at.last().is_some_and(is_range) { 0 } else { u32::BITS - 1 }
}

/// The bits of an integer or a `bool` that has no format and no place of its own.
pub(super) fn usual_width(scalar: Scalar) -> u32 {
    if scalar == Scalar::Bool { 1 } else { u32::BITS }
}

impl Wanted<'_> {
    pub fn key(&self) -> (*const syntax::Slot, usize) {
        key_of(self.declared, self.part_of.as_ref())
    }

    /// A part has the format of the field that it comes from, or else the slot's if that takes it.
    fn format(&self) -> Option<Spanned<Format>> {
        let stated = self.declared.format.clone();
        let Some(part) = &self.part_of else { return stated };
        let field = part.steps.iter().rev().find_map(|step| match step {
            Step::Field(field) => Some(field),
            Step::Entry(_) => None,
        });
        let own = field.and_then(|field| {
            Some(field.ty_span.with(field.format.filter(|_| !field.is_float_bits())?))
        });
        own.or(stated.filter(|format| format.value.takes_floats() == part.ty.lanes().0.is_float()))
    }

    /// The type of its values, unless they are all bare numbers.
    fn scalar(&self) -> Option<Scalar> {
        self.values.iter().find_map(|value| match value.value.element {
            Element::Concrete(scalar) => Some(scalar),
            _ => None,
        })
    }

    /// `width` is the bits for each integer if no format is written.
    pub fn encoding(&self, width: impl FnOnce(Scalar, Shape) -> u32) -> Resolved<Encoding> {
        let written = self.format();
        let written = written.as_ref();
        let lanes = || self.values.iter().flat_map(|value| &value.value.lanes);
        let scalar = match self.scalar() {
            Some(scalar) if scalar.is_float() => Scalar::F32,
            Some(scalar) => scalar,
            None if lanes().any(|lane| matches!(lane, Lane::Float(_))) => Scalar::F32,
            None if written.is_some_and(|format| format.value.takes_floats()) => Scalar::F32,
            None if lanes().any(|lane| lane.as_float() < 0.0) => Scalar::I32,
            None => Scalar::U32,
        };
        let shape = self.values.first().map_or(Shape::Scalar, |value| value.value.shape);
        let usual = || {
            if scalar.is_float() {
                Format::F32
            } else {
                Format::Bits(width(scalar, shape).clamp(1, u32::BITS))
            }
        };
        let span = written.map_or(&self.declared.value.span, |format| &format.span);
        located(
            Encoding::new(written.map_or_else(usual, |format| format.value), (scalar, shape)),
            span,
        )
    }

    /// The slot where its `at` puts it.
    pub fn place(&self, record: &Record, scope: Scope<'_>) -> Resolved<Rc<Slot>> {
        let (declared, name) = (self.declared, &self.declared.name);
        let Some(at) = &declared.at else {
            let help = format!(
                "say where it goes, with `at = \"field.xyz\"`; or remove `[struct.{}]` and every place, and lightgen designs it",
                record.name()
            );
            return fault(format!("slot `{name}` has no place"), &name.span, help);
        };
        match &at.value[..] {
            [only] if declared.format.is_none() && !is_range(only) => {
                self.by_value(Place::resolve(only, record, scope)?)
            }
            _ => self.in_bits(&at.span.with(&at.value), record, scope),
        }
    }

    fn by_value(&self, place: Place) -> Resolved<Rc<Slot>> {
        let lane = place.holder.0;
        if let Some(format) = &place.field.coding {
            located(
                Encoding::new(format.encoding.format(), (lane.on_host(), place.shape)),
                &place.span,
            )?;
        }
        // Whole numbers and truth values are decoded as what they were.
        let scalar = match self.scalar() {
            _ if matches!(place.shape, Shape::Matrix { .. }) => lane,
            Some(Scalar::Bool) => Scalar::Bool,
            Some(scalar @ (Scalar::I32 | Scalar::U32)) if lane.is_float() => scalar,
            _ => lane,
        };
        Slot::by_value(self.declared, place, scalar)
    }

    pub fn in_bits(
        &self,
        at: &Spanned<&[Expr]>,
        record: &Record,
        scope: Scope<'_>,
    ) -> Resolved<Rc<Slot>> {
        let pieces: Resolved<Vec<_>> =
            at.value.iter().map(|at| Piece::resolve(at, record, scope)).collect();
        let mut pieces = pieces?.concat();
        let given =
            pieces.iter().fold(0_u32, |sum, piece| sum.saturating_add(piece.bits.len() as u32));
        let encoding = self.encoding(|_, shape| given / shape.lanes() as u32)?;
        let (format, needed) = (encoding.format(), encoding.bits());
        if let Some(piece) = pieces
            .iter()
            .find(|piece| format == Format::FloatBits && piece.lane.holder.0 != Scalar::F32)
        {
            let message = format!(
                "`float_bits` needs an `f32` lane, but this place is `{}`",
                piece.lane.holder.0
            );
            return fault(message, &at.span, "remove `format`");
        }
        let Some((last, spare)) = pieces
            .last_mut()
            .zip(given.checked_sub(needed).filter(|spare| *spare <= most_spare(at.value)))
        else {
            let (name, (scalar, shape)) = (&self.declared.name, encoding.ty());
            let message = format!(
                "slot `{name}` is a `{}` in the format `{format}`, which takes {needed} bits",
                Type::Numeric(scalar, shape)
            );
            return Err(Diagnostic::error(message)
                .label(&at.span, format!("this has {given}"))
                .help("give it another place, or another `format`")
                .into());
        };
        last.bits.end -= spare;
        if (1..pieces.len())
            .any(|index| pieces[..index].iter().any(|earlier| earlier.overlaps(&pieces[index])))
        {
            return fault(
                "this names a bit twice",
                &at.span,
                "each bit of the value needs its own",
            );
        }
        Slot::in_bits(self.declared, self.part_of.clone(), pieces, encoding)
    }
}

fn is_range(at: &Expr) -> bool {
    matches!(at.kind, ExprKind::Bits(_))
}

/// `value` in the type of `slot`.
pub(super) fn stored(value: Typed, span: &Span, slot: &Slot) -> Resolved<Typed> {
    let (scalar, shape) = slot.ty();
    let fits = match value.value.element {
        Element::AbstractInt => scalar != Scalar::Bool,
        element if element.is_float() => scalar.is_float(),
        element => element == Element::Concrete(scalar),
    };
    let (found, ty) = (value.value.describe(), Type::Numeric(scalar, shape));
    let help = if value.value.shape != shape {
        "make the value and the place the same size".into()
    } else if !fits {
        let keeps_bits =
            value.value.element.is_float() && matches!(slot.storage, Storage::Value(..));
        format!(
            "convert it with `{ty}(...)`{}",
            if keeps_bits { ", or give the slot a `format`" } else { "" }
        )
    } else {
        let value = located(value.convert(scalar), span)?;
        match &slot.storage {
            Storage::Bits(encoding) => {
                return located(encoding.check(&value), span).map(|()| value);
            }
            Storage::Value(place, _) if suits_enum(&value, place) => return Ok(value),
            Storage::Value(..) => "use one of its members, or a field of that type".into(),
        }
    };
    let held = match &slot.storage {
        Storage::Bits(_) => format!("another kind makes it `{ty}`"),
        Storage::Value(place, decoded) => match place.field.ty.innermost() {
            item @ Type::Enum(_) => format!("this is `{item}`"),
            _ if *decoded == place.holder.0 => {
                format!("this is `{}`", Type::Numeric(*decoded, shape))
            }
            _ => format!(
                "this is `{}`, and the slot is `{ty}`",
                Type::Numeric(place.holder.0, shape)
            ),
        },
    };
    Err(Diagnostic::error(format!("slot `{}` does not fit its place", slot.name))
        .label(span, format!("this is {found}"))
        .label(&slot.span, held)
        .help(help)
        .into())
}

/// Checks that `tag` holds each of the `codes`, and has it decoded as a `u32`.
pub(super) fn tag<'a>(
    declared: &syntax::Slot,
    tag: Rc<Slot>,
    codes: impl Iterator<Item = &'a Spanned<u32>>,
) -> Resolved<Rc<Slot>> {
    if tag.ty().1 != Shape::Scalar {
        return fault(
            "the tag takes one lane",
            &tag.span,
            "name a scalar field, one component or a range of bits, such as `position.w`",
        );
    }
    for code in codes {
        let value = Typed::unsigned(code.value);
        let (fits, held) = match &tag.storage {
            Storage::Bits(encoding) => {
                (encoding.check(&value).is_ok(), encoding.format().to_string())
            }
            Storage::Value(place, _) => {
                // The greatest code below which the lane holds every whole number.
                let greatest = match place.holder.0 {
                    _ if place.field.coding.is_some() => 0,
                    Scalar::Bool => 1,
                    Scalar::F16 => 1 << 11,
                    Scalar::F32 => 1 << 24,
                    Scalar::I32 => i32::MAX.unsigned_abs(),
                    _ => u32::MAX,
                };
                let format =
                    place.field.coding.as_ref().map(|format| format.encoding.format().to_string());
                (
                    code.value <= greatest && suits_enum(&value, place),
                    format.unwrap_or(place.field.ty.innermost().to_string()),
                )
            }
        };
        if !fits {
            let error = Diagnostic::error(format!(
                "code {} does not fit the tag, which is `{held}`",
                code.value
            ));
            let is_in_format =
                matches!(&tag.storage, Storage::Value(place, _) if place.field.coding.is_some());
            let help = is_in_format.then_some("a field with a format holds no code; give the tag a range of bits in a plain `u32`");
            return Err(help
                .into_iter()
                .fold(error.at(&code.span).label(&tag.span, "the tag"), Diagnostic::help)
                .into());
        }
    }
    match &tag.storage {
        Storage::Value(place, _) => Slot::by_value(declared, place.clone(), Scalar::U32),
        Storage::Bits(_) => Ok(tag),
    }
}

/// An enum field takes only values that are sure to be among its codes.
fn suits_enum(value: &Typed, place: &Place) -> bool {
    match (place.field.ty.innermost(), &value.node) {
        (Type::Enum(item), _) if item.is_flags => true,
        (Type::Enum(item), Node::Input(Input { ty: Type::Enum(other), .. })) => {
            Rc::ptr_eq(item, other)
        }
        (Type::Enum(item), _) => {
            value.is_constant()
                && item
                    .members
                    .iter()
                    .any(|member| value.value.as_integer() == Some(member.code.into()))
        }
        _ => true,
    }
}
