//! Reading a packed light's slots, as shaders do.

use super::body::Body;
use super::code::scalar_type;
use super::expressions::Scope;
use super::held::Held;
use super::load::leaf;
use super::module::{Module, Private};
use super::names::{self, Companion};
use super::text::{array, jsdoc, object, quoted};
use super::types;
use crate::emit::host::braces::listing::Statement;
use crate::model::{Assembly, Packing, StoredKind};
use crate::plan::RecordPlan;

pub(super) fn declare(module: &Module<'_>, packing: &Packing, plan: &RecordPlan<'_>) {
    declare_types(module, packing);
    let (mut body, name) = (Body::new(module), packing.name());
    let (read, decoded) = (module.private(Private::ReadSlots, name), Companion::Decoded.of(name));
    let bytes = body.parameter("bytes", "Bytes");
    let (address, _) = body.address_to_read(&bytes, plan.layout.size, &name.value);
    body.effect(format!("return {read}({});", address.arguments()));
    let note = format!("The slots of one packed `{name}`, as a shader decodes them.");
    body.export(&jsdoc("", &note), &Companion::Decode.of(name), &decoded);

    let mut body = Body::new(module);
    let address = body.address_parameters(plan);
    body.return_slots(
        packing,
        &Held::Stored { address, record: packing.record.clone(), bytes: None },
    );
    body.keep("", &read, &decoded);
}

fn declare_types(module: &Module<'_>, packing: &Packing) {
    let name = packing.name();
    let options = packing.forms.iter().map(|form| {
        let members = form.whole_slots().into_iter().map(|slot| {
            types::member(
                &jsdoc(&slot.doc, ""),
                &slot.name.value,
                &types::exact(module, &slot.named_type()),
            )
        });
        let (note, kind) = match packing.light() {
            Some(_) => (
                format!(", where its kind is `{}`", form.name),
                format!("kind: {}; ", quoted(&form.name)),
            ),
            None => Default::default(),
        };
        let (doc, slots) = (
            jsdoc(&form.doc, &format!("The slots of `{name}`{note}.")),
            names::slots(packing, form),
        );
        module.export(types::interface(&doc, &slots, members));
        format!("{{ {kind}slots: {slots} }}")
    });
    let options: Vec<String> = options.collect();
    let doc = jsdoc("", &format!("What a packed `{name}` holds. It can be packed again."));
    module.export(types::union(&doc, &Companion::Decoded.of(name), &options));
}

impl Body<'_> {
    /// An object with the slots of a packed `light` of this kind.
    pub(super) fn decoded_slots(&mut self, light: &Held, form: &StoredKind) -> String {
        let slots = form.whole_slots();
        let slots = slots.iter().map(|slot| {
            let value = slot.assemble(|assembly| match assembly {
                Assembly::Part(part) => leaf(
                    &self.number(&Scope::about(light.clone()), &part.decoded),
                    &part.host_type(),
                    &names::label(&form.name, &part.name),
                ),
                Assembly::Entries(_, entries) => array(entries),
                Assembly::Fields(record, values) => {
                    object(record.fields.iter().map(|field| field.name.value.as_str()).zip(values))
                }
            });
            (slot.name.value.as_str(), value)
        });
        object(slots.collect::<Vec<_>>())
    }

    fn return_slots(&mut self, packing: &Packing, light: &Held) {
        let of_form = |body: &mut Self, form: &StoredKind| {
            let kind = packing.light().map(|_| ("kind", quoted(&form.name)));
            let slots = ("slots", body.decoded_slots(light, form));
            body.effect(format!("return {};", object(kind.into_iter().chain([slots]))));
        };
        let Some(tag) = packing.stored_tag() else {
            return packing.forms.iter().take(1).for_each(|form| of_form(self, form));
        };
        let tag = self.single(&Scope::about(light.clone()), tag);
        let is_number = scalar_type(tag.scalar) == "number";
        let code = self
            .define("code", &if is_number { tag.text } else { format!("Number({})", tag.text) });
        let cases: Vec<(String, Vec<Statement>)> = packing
            .forms
            .iter()
            .map(|form| {
                (form.code.unwrap_or(0).to_string(), self.block(|body| of_form(body, form)))
            })
            .collect();
        let label = quoted(format!("the tag of {}", packing.name()));
        self.switch(
            &code,
            cases,
            format!("throw expected({label}, \"the code of a kind\", {code});"),
        );
    }
}
