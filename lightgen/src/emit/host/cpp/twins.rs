//! Twins: structs whose memory is the packed bytes, for casting.

use std::rc::Rc;

use super::body::{Class, Receiver};
use super::code::stored_type;
use super::links::has_twins;
use super::memory::{Address, Site};
use super::module::{Module, Part as Section};
use super::names::{self, Companion};
use super::text::comment;
use crate::emit::host::braces::spelling::raised;
use crate::layout::fit::{Body as Members, Fitted, Form, Part};
use crate::layout_rule::LayoutRule;
use crate::model::Shape;
use crate::naming::Namespace;
use crate::plan::{Content, RecordPlan};

/// `fitted` and `plans` are of one selection, and so in one order.
pub(super) fn declare(module: &Module<'_>, fitted: &Fitted<'_>, plans: &[Rc<RecordPlan<'_>>]) {
    let structs = fitted.structs.iter().map(|(_, members)| members.as_ref());
    let all = structs.chain(fitted.blocks.iter().map(|block| &block.body));
    for (plan, members) in plans.iter().zip(all).filter(|(_, own)| !own.members.is_empty()) {
        if module.linked.owner(plan.name()).is_some_and(|link| has_twins(&link.layout.schema)) {
            continue;
        }
        let part = if plan.layout.runtime_array().is_some() { "The fixed part of " } else { "" };
        let note = format!("{part}`{}` as it lies in memory.", names::item(plan.name()));
        structure(module, Companion::Raw.of(plan.name()), &note, members, Some(plan));
    }
}

fn structure(
    module: &Module<'_>,
    name: String,
    note: &str,
    members: &Members,
    plan: Option<&RecordPlan<'_>>,
) {
    let mut scope = Namespace::new("C++");
    let given = members.members.iter().map(|member| match &member.part {
        Part::Field(field) => Some(names::field(field)),
        Part::Padding | Part::Piece(..) | Part::Word(..) => None,
    });
    let given: Vec<_> =
        given.inspect(|own| own.iter().for_each(|own| scope.reserve(own))).collect();
    let spellings: Vec<String> =
        given.into_iter().map(|own| own.unwrap_or_else(|| scope.padding())).collect();
    let mut class =
        Class::new(module, name.clone(), spellings.iter().cloned().chain(names::own_members()));
    let mut checks = format!("static_assert(sizeof({name}) == {});\n", members.size(LayoutRule::C));
    for (member, spelling) in members.members.iter().zip(&spellings) {
        let (doc, wish) = match &member.part {
            Part::Field(field) => {
                let format =
                    field.format.map(|format| format!(", as `{format}`")).unwrap_or_default();
                let order = if field.row_major { ", row by row" } else { "" };
                (
                    comment(
                        &field.doc,
                        &format!("`{}` at byte {}{format}{order}.", field.ty, member.offset),
                    ),
                    raised(&field.name),
                )
            }
            Part::Padding | Part::Piece(..) | Part::Word(..) => Default::default(),
        };
        let (ty, lengths) = declarator(&class, &member.form, &format!("{name}{wish}"));
        class.line(&doc, &format!("{ty} {spelling}{lengths}{{}};"));
        checks += &format!("static_assert(offsetof({name}, {spelling}) == {});\n", member.offset);
    }
    if let Some(plan) = plan {
        class.gap();
        conversion(&mut class, plan);
    }
    class.finish(&comment("", note), "");
    module.add(Section::Types, &checks);
}

/// The type of a member, and the lengths that follow its name. A helper struct is named `wish`.
fn declarator(owner: &Class<'_>, form: &Form, wish: &str) -> (String, String) {
    match form {
        Form::Struct(name, _) => {
            (owner.body().global(&names::item(format!("{name}Raw"))), String::new())
        }
        Form::Copy(members) | Form::Wrapper(members) => {
            let (name, is_new) =
                owner.module.name(format!("{wish} {:?}", Rc::as_ptr(members)), wish);
            if is_new {
                structure(
                    owner.module,
                    name.clone(),
                    "A struct with the padding that follows it in one field.",
                    members,
                    None,
                );
            }
            (owner.body().global(&name), String::new())
        }
        Form::Array(entry, length) => {
            let (ty, inner) = declarator(owner, entry, wish);
            (ty, length.iter().map(|length| format!("[{}]", length.value)).chain([inner]).collect())
        }
        &Form::Numeric(scalar, shape) if shape != Shape::Scalar => {
            (stored_type(scalar).into(), format!("[{}]", shape.lanes()))
        }
        &Form::Numeric(scalar, _) | &Form::Atomic(scalar) | &Form::RowMajor { scalar, .. } => {
            (stored_type(scalar).into(), String::new())
        }
    }
}

fn conversion(class: &mut Class<'_>, plan: &RecordPlan<'_>) {
    let mut body = class.body();
    let (plain, twin) = (body.item(plan.name()), body.global(&class.name));
    let value = body.parameter("value", &format!("const {plain}&"));
    let raw = body.define(&twin, "raw", "{}");
    let out = Address::of(format!("reinterpret_cast<unsigned char*>(&{raw})"));
    body.effect(format!("{value}.store({});", out.text()));
    for own in plan.arguments() {
        if let Content::Optional(option) = &own.content {
            let absent = format!("{}()", body.field_type(own.field));
            body.store_option(&absent, own.field, &Site::of_storage(&out, &option.storage));
        }
    }
    body.effect(format!("return {raw};"));
    let note = if plan.inputs.is_empty() { "" } else { "Its lists start empty." };
    class.noted_method(body, note, Receiver::None, &twin, "from_source");
}
