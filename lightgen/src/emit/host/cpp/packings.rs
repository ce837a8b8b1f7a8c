//! A packed struct's encoder, and the getters and decoders that read it as shaders do.

use super::body::{Body, Class, Receiver};
use super::expressions::{Form, Scope};
use super::module::Part;
use super::names;
use super::text::{braced, comment};
use super::values::initialised;
use crate::emit::host::braces::text::joined;
use crate::model::{Assembly, Light, Packing, Slot, Source, StoredKind, WholeSlot};

pub(super) fn declare(class: &mut Class<'_>, packing: &Packing) {
    match &packing.source {
        Source::Light(light) => from_light(class, packing, light),
        Source::Struct(_) => from_source(class, packing),
    }
    if let Some(tag) = &packing.tag {
        getter(class, &WholeSlot::of(tag), &comment("", "The code of its kind."), "kind_code");
    }
    for slot in &packing.whole_common() {
        getter(class, slot, &comment(&slot.doc, ""), &names::method("get", &slot.name, ""));
    }
    packing.decodable().for_each(|form| decoder(class, packing, form));
}

fn from_source(class: &mut Class<'_>, packing: &Packing) {
    let mut body = class.body();
    if !class.module.linked.has(packing.source.name()) {
        class.module.add(Part::Types, &format!("struct {};\n", names::item(packing.source.name())));
    }
    let source = body.parameter("source", &format!("const {}&", body.item(packing.source.name())));
    packing
        .recipes
        .iter()
        .for_each(|recipe| body.inline(&Scope::about(&source, Form::Plain), &recipe.encoder));
    let (doc, ty) = (
        comment(&packing.header.doc, "Lanes that it does not use are zero."),
        body.item(packing.name()),
    );
    class.method(body, &doc, Receiver::None, &ty, "from_source");
}

fn from_light(class: &mut Class<'_>, packing: &Packing, light: &Light) {
    let mut body = class.body();
    let parameter = format!("const {}&", body.item(&light.header.name));
    let (given, ty) = (body.parameter("light", &parameter), body.item(packing.name()));
    let returns = format!("std::optional<{ty}>");
    let result = body.define(&returns, "result", "{}");
    body.with_packed(packing, &given, |body, packed| body.effect(format!("{result} = {packed};")));
    body.effect(format!("return {result};"));
    let doc = comment(
        &packing.header.doc,
        "Packs a light, unless its kind is skipped. Lanes that it does not use are zero.",
    );
    class.method(body, &doc, Receiver::None, &returns, "from_light");

    // Each kind's lanes then go straight to a buffer, and not through an optional in memory.
    let mut body = class.body();
    body.notes.is_always_in_line = true;
    let (given, receiver) =
        (body.parameter("given", &parameter), body.generic_parameter("receive", "Receive", None));
    for (kind, recipe) in packing.recipes.iter().filter_map(|own| Some((own.kind.as_ref()?, own))) {
        body.if_kind(light, kind, &given, |body, scope| {
            body.inline(&Scope { receiver: Some(receiver.clone()), ..scope }, &recipe.encoder);
        });
    }
    let note = format!("The same, but it calls `{receiver}` with the packed light.");
    class.noted_method(body, &note, Receiver::None, "void", "encode");

    let mut body = class.body();
    let given = body.parameter("light", &parameter);
    let skipped = light.kinds.iter().filter(|kind| packing.recipe(Some(kind)).is_none());
    let tests = skipped.map(|kind| {
        format!(
            "!std::holds_alternative<{}>({given})",
            body.global(&names::kind(&light.header.name, &kind.name))
        )
    });
    let tests = joined(tests, " && ");
    body.effect(format!("return {};", if tests.is_empty() { "true" } else { &tests }));
    class.noted_method(
        body,
        "Whether it stores lights of this one's kind.",
        Receiver::None,
        "bool",
        "stores",
    );
}

fn getter(class: &mut Class<'_>, slot: &WholeSlot<'_>, doc: &str, name: &str) {
    let mut body = class.body();
    let (value, ty) = (body.decoded(slot), body.ty(&slot.decoded_type()));
    body.effect(format!("return {value};"));
    class.method(body, doc, Receiver::Const, &ty, name);
}

fn decoder(class: &mut Class<'_>, packing: &Packing, form: &StoredKind) {
    declare_slots(class, packing, form);
    let mut body = class.body();
    let ty = body.global(&names::slots(packing, form));
    let (note, returns) = match packing.tag {
        Some(_) => {
            body.guard(
                format!("kind_code() != {}", names::code(form)),
                "return std::nullopt;".into(),
            );
            (format!("Its slots, if its kind is `{}`.", form.name), format!("std::optional<{ty}>"))
        }
        None => ("Its slots.".into(), ty.clone()),
    };
    let slots = form.whole_slots();
    let slots = slots.iter().map(|slot| match packing.is_common(slot) {
        true => format!("{}()", names::method("get", &slot.name, "")),
        false => body.decoded(slot),
    });
    let slots = braced(slots.collect::<Vec<_>>());
    body.effect(format!("return {ty}{slots};"));
    class.noted_method(
        body,
        &note,
        Receiver::Const,
        &returns,
        &names::method("as", &form.name, ""),
    );
}

fn declare_slots(packed: &Class<'_>, packing: &Packing, form: &StoredKind) {
    let slots = form.whole_slots();
    let members = || slots.iter().map(|slot| names::member(&slot.name));
    let mut class = Class::new(packed.module, names::slots(packing, form), members());
    for (slot, name) in slots.iter().zip(members()) {
        let (body, ty) = (class.body(), slot.decoded_type());
        class.line(
            &comment(&slot.doc, ""),
            &format!("{} {name}{};", body.ty(&ty), initialised(&body.initialiser(None, &ty))),
        );
    }
    class.finish(
        &comment(
            &form.doc,
            &format!("The slots of `{}`, where its kind is `{}`.", packed.name, form.name),
        ),
        "",
    );
}

impl Body<'_> {
    /// The initialiser of a slot's value, in a member function of its packed struct.
    fn decoded(&mut self, slot: &WholeSlot<'_>) -> String {
        let scope = Scope::about("", Form::Packed);
        slot.assemble(|assembly| match assembly {
            Assembly::Part(Slot { part_of: Some(part), decoded, .. }) => {
                let lanes = self.number(&scope, decoded);
                self.assembled(&lanes, &part.ty)
            }
            Assembly::Part(part) => self.computed(&scope, &part.decoded),
            Assembly::Entries(_, entries) => braced([braced(entries)]),
            Assembly::Fields(_, values) => braced(values),
        })
    }

    /// A block that `fill` writes for the packed form of what is `given`, unless its kind is skipped.
    pub(super) fn with_packed(
        &mut self,
        packing: &Packing,
        given: &str,
        fill: impl FnOnce(&mut Self, &str),
    ) {
        let ty = self.item(packing.name());
        if packing.light().is_none() {
            return fill(self, &format!("{ty}::from_source({given})"));
        }
        let mut packed = String::new();
        let statements = self.block(|body| {
            packed = body.local("packed");
            fill(body, &packed);
        });
        self.compound(
            vec![(
                format!("{ty}::encode({given}, [&](const {ty}& {packed}) LIGHTGEN_IN_LINE {{"),
                statements,
            )],
            "});",
        );
    }
}
