//! Gives each slot one place and one type, whichever kind fills it.

use std::rc::Rc;

use super::kinds::Plan;
use super::values::{self, Checked};
use super::{Place, Recipe, Slot, StoredKind};
use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::keyword::Scalar;
use crate::model::scope::{Fault, Resolved, Scope, fault, report, report_all};
use crate::model::{Element, Input, Lane, Node, Record, Shape, Type, Typed, Value};
use crate::source::Span;
use crate::syntax;

pub(super) struct Slots {
    pub tag: Option<Rc<Slot>>,
    pub common: Vec<Rc<Slot>>,
    pub forms: Vec<Rc<StoredKind>>,
    pub recipes: Vec<Recipe>,
}

pub(super) fn build(
    record: &Record,
    written: &syntax::Packing,
    plans: &[Plan<'_>],
    scope: Scope<'_>,
    diagnostics: &mut Diagnostics,
) -> Resolved<Slots> {
    let errors_before = diagnostics.error_count();
    let checked: Vec<_> =
        plans.iter().map(|plan| values::check(written, plan, scope, diagnostics)).collect();
    let checked = report_all(checked, diagnostics)?;
    warn_of_unused_lets(written, &checked, diagnostics);

    // A slot is known by its declaration, which all the kinds that fill it share.
    let mut slots: Vec<(&syntax::Slot, Option<Rc<Slot>>)> = Vec::new();
    let all_values = || checked.iter().flat_map(|kind| &kind.slots);
    for (declared, ..) in all_values() {
        if !slots.iter().any(|(known, _)| std::ptr::eq(*known, *declared)) {
            let values = all_values().filter(|(other, ..)| std::ptr::eq(*other, *declared));
            let typed = values
                .map(|(_, value, _)| value.value.element)
                .find(|element| matches!(element, Element::Concrete(_)));
            slots.push((declared, report(slot(declared, typed, record, scope), diagnostics)));
        }
    }
    let slot_of = |declared: &syntax::Slot| {
        slots.iter().find(|(known, _)| std::ptr::eq(*known, declared))?.1.clone()
    };
    let tag = written
        .tag
        .as_ref()
        .and_then(|declared| report(tag(declared, plans, record, scope), diagnostics));

    let mut filled = Vec::new();
    for kind in &checked {
        let values = kind.slots.iter().filter_map(|(declared, value, span)| {
            let slot = slot_of(declared)?;
            let value = report(stored(value.clone(), span, &slot), diagnostics)?;
            Some((slot, value))
        });
        let mut values: Vec<_> = values.collect();
        values.sort_by_key(|(slot, _)| slot.place.key());
        filled.push(values.into_iter().unzip::<_, _, Vec<_>, Vec<_>>());
    }
    let mut forms = Vec::new();
    for (plan, (slots, _)) in plans.iter().zip(&filled).filter(|(plan, _)| plan.alias.is_none()) {
        let all: Vec<&Slot> = tag.iter().chain(slots).map(Rc::as_ref).collect();
        check_overlaps(&all, written, plan, diagnostics);
        if diagnostics.error_count() == errors_before {
            report(check_unused_enums(record, &all, plan), diagnostics);
        }
        let doc = plan.base.map(|table| table.doc.clone()).unwrap_or_default();
        let code = plan.code.as_ref().map(|code| code.value);
        forms.push(Rc::new(StoredKind {
            name: plan.name.clone(),
            doc,
            code,
            shape: plan.base.and_then(|table| Some(table.shape.as_ref()?.value)),
            slots: slots.clone(),
        }));
    }
    if diagnostics.error_count() > errors_before {
        return Err(Fault::Reported);
    }
    forms.sort_by_key(|form| form.code);
    let recipes =
        plans.iter().zip(&checked).zip(filled).filter_map(|((plan, kind), (_, values))| {
            let base = plan.base.map_or(plan.name, |table| &table.name);
            let form = Rc::clone(forms.iter().find(|form| form.name.value == base.value)?);
            let code = tag.clone().zip(form.code.map(code_value));
            let writes = code.into_iter().chain(form.slots.iter().cloned().zip(values));
            let writes = writes.filter_map(|(slot, value)| Some((slot.encode(value).ok()?, slot)));
            let writes = writes.map(|(value, slot)| (slot, value)).collect();
            Some(Recipe { kind: plan.kind.cloned(), form, locals: kind.locals.clone(), writes })
        });
    let recipes = recipes.collect();
    let mut common: Vec<_> = written.common.slots.iter().filter_map(slot_of).collect();
    common.sort_by_key(|slot| slot.place.key());
    Ok(Slots { tag, common, recipes, forms })
}

/// `typed` is the type of its values, unless they are all bare numbers, which take their place's.
fn slot(
    declared: &syntax::Slot,
    typed: Option<Element>,
    record: &Record,
    scope: Scope<'_>,
) -> Resolved<Rc<Slot>> {
    let name = &declared.name;
    let Some(at) = &declared.at else {
        let help = format!(
            "say where it goes: `slots.{name} = {{ at = \"field.xyz\", value = \"...\" }}`"
        );
        return fault(format!("slot `{name}` has no place"), &name.span, help);
    };
    let place = Place::resolve(at, record, scope)?;
    let lane = place.holder.0;
    let is_word = |scalar| matches!(scalar, Scalar::I32 | Scalar::U32);
    let scalar = match (typed, &declared.format) {
        (_, Some(format)) if lane != Scalar::F32 => {
            let message = format!("`float_bits` needs an `f32` lane, but this place is `{lane}`");
            return fault(message, &format.span, "remove `format`");
        }
        (Some(Element::Concrete(scalar)), Some(_)) if is_word(scalar) => scalar,
        (_, Some(_)) => Scalar::U32,
        // Whole numbers and truth values are stored by value, and decoded as what they were.
        _ if matches!(place.shape, Shape::Matrix { .. }) => lane,
        (Some(Element::Concrete(scalar)), None)
            if scalar == Scalar::Bool || (is_word(scalar) && lane.is_float()) =>
        {
            scalar
        }
        _ => lane,
    };
    Slot::new(declared, place, scalar)
}

fn tag(
    declared: &syntax::Slot,
    plans: &[Plan<'_>],
    record: &Record,
    scope: Scope<'_>,
) -> Resolved<Rc<Slot>> {
    let tag = slot(declared, Some(Element::Concrete(Scalar::U32)), record, scope)?;
    let Slot { place, float_bits, .. } = tag.as_ref();
    if place.shape != Shape::Scalar {
        return fault(
            "the tag takes one lane",
            &place.span,
            "name a scalar field or one component, such as `position.w`",
        );
    }
    // The greatest code below which the lane holds every whole number.
    let greatest = match place.holder.0 {
        Scalar::Bool => 1,
        Scalar::F16 => 1 << 11,
        Scalar::F32 if !float_bits => 1 << 24,
        Scalar::I32 => i32::MAX.unsigned_abs(),
        _ => u32::MAX,
    };
    for code in plans.iter().filter_map(|plan| plan.code.as_ref()) {
        if code.value > greatest || !suits_enum(&code_value(code.value), place) {
            let message = format!(
                "code {} does not fit the tag, which is `{}`",
                code.value,
                place.field.ty.innermost()
            );
            return Err(Diagnostic::error(message)
                .at(&code.span)
                .label(&place.span, "the tag")
                .into());
        }
    }
    Slot::new(declared, place.clone(), Scalar::U32)
}

fn code_value(code: u32) -> Typed {
    Typed::constant(Value::single(Element::Concrete(Scalar::U32), Lane::Int(code.into())))
}

/// `value` in the type of `slot`.
fn stored(value: Typed, span: &Span, slot: &Slot) -> Resolved<Typed> {
    let (scalar, shape) = (slot.scalar, slot.place.shape);
    let fits = match value.value.element {
        Element::AbstractInt => scalar != Scalar::Bool,
        element @ (Element::AbstractFloat | Element::Concrete(_)) if element.is_float() => {
            scalar.is_float()
        }
        element => element == Element::Concrete(scalar),
    };
    let (place, found) = (&slot.place, value.value.describe());
    let help = if value.value.shape != shape {
        "make the value and the place the same size".into()
    } else if !fits {
        format!("convert it with `{}(...)`", Type::Numeric(scalar, shape))
    } else {
        let value =
            value.convert(scalar.on_host()).map_err(|cause| Diagnostic::error(cause).at(span))?;
        if suits_enum(&value, place) {
            return Ok(value);
        }
        "use one of its members, or a field of that type".into()
    };
    let held = match place.field.ty.innermost() {
        ty @ Type::Enum(_) => ty.to_string(),
        _ => Type::Numeric(place.holder.0, shape).to_string(),
    };
    let decoded = match scalar == place.holder.0 {
        true => String::new(),
        false => format!(", and the slot is `{}`", Type::Numeric(scalar, shape)),
    };
    Err(Diagnostic::error(format!("slot `{}` does not fit its place", slot.name))
        .label(span, format!("this is {found}"))
        .label(&place.span, format!("this is `{held}`{decoded}"))
        .help(help)
        .into())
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

fn check_overlaps(
    slots: &[&Slot],
    written: &syntax::Packing,
    plan: &Plan<'_>,
    diagnostics: &mut Diagnostics,
) {
    let is_declared_by =
        |slot: &Slot, declared: &syntax::Slot| declared.name.span.range == slot.name.span.range;
    let is_tag = |slot: &Slot| written.tag.iter().any(|tag| is_declared_by(slot, tag));
    let is_common = |slot: &Slot| {
        is_tag(slot) || written.common.slots.iter().any(|declared| is_declared_by(slot, declared))
    };
    let describe =
        |slot: &Slot| if is_tag(slot) { "the tag".into() } else { format!("slot `{}`", slot.name) };
    for (index, slot) in slots.iter().enumerate() {
        if let Some(other) = slots[..index].iter().find(|other| other.place.overlaps(&slot.place)) {
            let owner = if is_common(slot) && is_common(other) {
                String::new()
            } else {
                format!(" in {}", plan.owner())
            };
            diagnostics.push(
                Diagnostic::error(format!(
                    "{} overlaps {}{owner}",
                    describe(slot),
                    describe(other)
                ))
                .at(&slot.place.span)
                .label(&other.place.span, "shares a lane with this")
                .help("move one of them; only different kinds may share a lane"),
            );
        }
    }
}

/// Unused lanes are zero, which not every enum can be.
fn check_unused_enums(record: &Record, slots: &[&Slot], plan: &Plan<'_>) -> Resolved<()> {
    for (position, field) in record.fields.iter().enumerate() {
        let filled = slots.iter().filter(|slot| slot.place.position == position).count() as u64;
        if let Type::Enum(item) = field.ty.innermost()
            && !item.is_flags
            && item.members.iter().all(|member| member.code != 0)
            && filled < field.ty.lengths().fold(1, u64::saturating_mul)
        {
            let message = format!(
                "{} leaves `{}` zero, which is no value of `{}`",
                plan.owner(),
                field.name,
                item.header.name
            );
            return fault(message, &plan.name.span, "give it a slot there");
        }
    }
    Ok(())
}

fn warn_of_unused_lets(
    written: &syntax::Packing,
    checked: &[Checked<'_>],
    diagnostics: &mut Diagnostics,
) {
    let layers = [&written.common].into_iter().chain(written.kinds.iter().map(|kind| &kind.values));
    for (name, _) in layers.flat_map(|values| &values.lets) {
        if !checked.iter().any(|kind| kind.used_lets.contains(&name.span.range.start)) {
            diagnostics.push(Diagnostic::warning(format!("no slot uses `{name}`")).at(&name.span));
        }
    }
}
