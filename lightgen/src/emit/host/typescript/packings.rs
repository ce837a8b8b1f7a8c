//! From a light, a struct or some slots to the bytes of a packed struct.

use super::body::Body;
use super::expressions::Scope;
use super::held::Held;
use super::inputs::Given;
use super::lights::kind_error;
use super::memory::Address;
use super::module::{Module, Private};
use super::names::{self, Companion};
use super::text::{array, jsdoc, quoted};
use super::types;
use crate::emit::host::braces::listing::take_shared;
use crate::emit::host::braces::text::joined;
use crate::model::{Field, Light, Packing, Recipe, StoredKind, Type};
use crate::plan::{AS_STORED, RecordPlan};

pub(super) fn declare(module: &Module<'_>, packing: &Packing, plan: &RecordPlan<'_>) {
    encode(module, packing, plan);
    packing.light().iter().for_each(|light| is_stored_as(module, packing, light));
    store(module, packing, plan);
    write(module, packing, plan);
    write_slots(module, packing, plan);
}

fn encode(module: &Module<'_>, packing: &Packing, plan: &RecordPlan<'_>) {
    let (mut body, name) = (Body::new(module), packing.name());
    let given = body.parameter("given", &types::authored(packing));
    let (mut note, mut returns) =
        (format!("The bytes of one `{name}`"), "Uint8Array<ArrayBuffer>".to_owned());
    if packing.skips_kinds() {
        body.guard(
            format!("!{}({given})", Companion::IsStoredAs.of(name)),
            "return undefined;".into(),
        );
        (note, returns) = (note + ", unless the light's kind is skipped", returns + " | undefined");
    }
    let out = body.define("out", &format!("new Uint8Array({})", plan.layout.size));
    body.effect(format!("{}({given}, memoryOf({out}), 0);", module.private(Private::Write, name)));
    body.effect(format!("return {out};"));
    body.export(&jsdoc(&packing.header.doc, &(note + ".")), &Companion::Encode.of(name), &returns);
}

/// An unknown kind passes, so that storing it is an error.
fn is_stored_as(module: &Module<'_>, packing: &Packing, light: &Light) {
    let mut body = Body::new(module);
    let given = body.parameter("light", &types::authored(packing));
    let skipped = light.kinds.iter().filter(|kind| packing.recipe(Some(kind)).is_none());
    let tests =
        joined(skipped.map(|kind| format!("{given}?.kind !== {}", quoted(&kind.name))), " && ");
    body.effect(format!("return {};", if tests.is_empty() { "true" } else { &tests }));
    let note = format!("Whether `{}` stores lights of this one's kind.", packing.name());
    body.export(&jsdoc("", &note), &Companion::IsStoredAs.of(packing.name()), "boolean");
}

/// Outside a buffer's lists and options, a packed struct may also be given by its fields or bytes.
fn store(module: &Module<'_>, packing: &Packing, plan: &RecordPlan<'_>) {
    let (mut body, name, fields) = (Body::new(module), packing.name(), &packing.record.fields);
    let value =
        body.parameter("value", &types::given(module, &Type::Struct(packing.record.clone())));
    let (to, label) = (body.address_parameters(plan).arguments(), quoted(name));
    let copy = format!("return copyPacked({value}, {to}, {}, {label});", plan.layout.size);
    body.guard(format!("isBytes({value})"), copy);
    let keys = body.define("keys", &array(fields.iter().map(|field| quoted(&field.name))));
    let is_enum_kind =
        |field: &Field| field.name.value == "kind" && matches!(field.ty, Type::Enum(_));
    let is_authored = match packing.light() {
        Some(_) => {
            format!("isLight({value}, {keys}, {})", fields.iter().any(|own| is_enum_kind(own)))
        }
        None => format!("hasSlots({value})"),
    };
    let [write, by_fields] =
        [Private::Write, Private::StoreFields].map(|role| module.private(role, name));
    let cast = |ty: String| format!("{value} as unknown as {ty}");
    body.guard(is_authored, format!("return {write}({}, {to});", cast(types::authored(packing))));
    body.effect(format!("requireKeys({value}, {keys}, {label});"));
    body.effect(format!("{by_fields}({}, {to});", cast(names::ty(name))));
    body.keep("", &module.private(Private::Store, name), "void");
}

fn write(module: &Module<'_>, packing: &Packing, plan: &RecordPlan<'_>) {
    let mut body = Body::new(module);
    let given = Given::new(body.parameter("given", &types::authored(packing)), "");
    let address = body.address_parameters(plan);
    body.write_packed(packing, plan, &given, &address, "return;");
    body.keep("", &module.private(Private::Write, packing.name()), "void");
}

fn write_slots(module: &Module<'_>, packing: &Packing, plan: &RecordPlan<'_>) {
    let (mut body, name) = (Body::new(module), packing.name());
    body.notes.is_cold = true;
    let light = Given::new(body.parameter("light", &Companion::Decoded.of(name)), name);
    let address = body.address_parameters(plan);
    body.require_keys(&light, packing.light().map(|_| "kind").into_iter().chain(["slots"]));
    let by_form = |body: &mut Body<'_>, form: &StoredKind| {
        let given = body.property(&light, "slots", "", None);
        body.require_slots(&given, form);
        let (slots, mut scope) = (Held::Given(given.clone()), Scope::default());
        form.slots.iter().for_each(|slot| _ = body.given_slot(&given, slot));
        for (number, slot) in form.slots.iter().enumerate() {
            scope.locals.insert(number, Held::Lanes(body.slot(&slots, slot)));
        }
        let Ok(encoder) = packing.slot_encoder(form, form.slots.iter().map(AsRef::as_ref)) else {
            return module.impossible("some slots cannot be encoded");
        };
        let packed = body.inline_body(&mut scope, &encoder, None);
        body.store_filled(packed, plan, &address);
    };
    if packing.light().is_none() {
        packing.forms.iter().for_each(|form| by_form(&mut body, form));
    } else {
        let cases = packing
            .forms
            .iter()
            .map(|form| (quoted(&form.name), body.block(|body| by_form(body, form))));
        let (cases, refusal) =
            (cases.collect(), kind_error(&light, packing.forms.iter().map(|form| &form.name)));
        body.switch_and_break(&format!("{}.kind", light.variable), cases, refusal);
    }
    body.keep("", &module.private(Private::WriteSlots, name), "void");
}

impl Body<'_> {
    /// Packs what is `given`. `leave` is the statement that skips the rest once slots are written.
    pub(super) fn write_packed(
        &mut self,
        packing: &Packing,
        plan: &RecordPlan<'_>,
        given: &Given,
        address: &Address,
        leave: &str,
    ) {
        let (module, name, source) = (self.module, packing.name(), packing.source.name());
        let (variable, given) = (&given.variable, given.called(source));
        let kinds =
            || packing.recipes.iter().filter_map(|recipe| Some((recipe.kind.as_ref()?, recipe)));
        let refusal = kind_error(&given, kinds().map(|(kind, _)| &kind.name));
        let ty = if packing.light().is_some() {
            self.guard(
                given.is_nothing_or(&format!("typeof {variable}.kind !== \"string\"")),
                refusal.clone(),
            );
            joined(kinds().map(|(kind, _)| names::kind(source, &kind.name)), " | ")
        } else {
            self.require_record(&given);
            names::ty(source)
        };
        let mut fields =
            packing.recipes.iter().flat_map(|own| packing.source.fields(own.kind.as_deref()));
        let has_slots = match fields.any(|field| field.name.value == "slots") {
            true => format!("hasSlots({variable})"),
            false => format!("\"slots\" in {variable} && {variable}.slots !== undefined"),
        };
        // Taken for a struct, one that is given as stored would silently pack the defaults.
        if packing.light().is_none() {
            self.guard(
                format!("{} in {variable}", quoted(AS_STORED)),
                given.refusal("its own fields"),
            );
        }
        let (slots, decoded) =
            (module.private(Private::WriteSlots, name), Companion::Decoded.of(name));
        self.nested(format!("if ({has_slots}) {{"), |body| {
            body.effect(format!("{slots}({variable} as {decoded}, {});", address.arguments()));
            body.effect(leave.into());
        });
        let light = Given::new(self.define("light", &format!("{variable} as {ty}")), source);
        let by_recipe = |body: &mut Self, recipe: &Recipe| {
            let used = recipe.usage().source_fields;
            let fields = packing.source.fields(recipe.kind.as_deref()).iter();
            // Taken in one statement, they read better than one by one.
            for field in fields.filter(|field| used.contains(&field.name.value)) {
                body.field_of(&light, field);
            }
            let packed = body.call(&Scope::about(Held::Given(light.clone())), &recipe.encoder);
            body.store_filled(packed, plan, address);
        };
        if packing.light().is_none() {
            packing.recipes.iter().for_each(|recipe| by_recipe(self, recipe));
        } else {
            let mut branches: Vec<_> =
                kinds().map(|(_, recipe)| self.block(|body| by_recipe(body, recipe))).collect();
            if branches.len() > 1 {
                take_shared(&mut branches).into_iter().for_each(|statement| self.push(statement));
            }
            let cases = kinds().map(|(kind, _)| quoted(&kind.name)).zip(branches);
            self.switch_and_break(&format!("{}.kind", light.variable), cases.collect(), refusal);
        }
    }
}
