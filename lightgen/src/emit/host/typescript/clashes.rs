//! Takes the name of every export, and refuses two items that need the same one.

use std::rc::Rc;

use super::names::{self, Companion};
use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::emit::host::braces::facts::{self, Fact};
use crate::emit::job::ShaderText;
use crate::layout::Selection;
use crate::model::{Packing, Role, Source, Type};
use crate::naming::Namespace;
use crate::plan::RecordPlan;
use crate::source::Name;

const LANGUAGE: &str = "TypeScript";

struct Claims<'a> {
    /// Types and values share it, since an item that is both has one name.
    names: Namespace,
    /// The statements that export a reserved name as itself.
    aliases: Vec<String>,
    diagnostics: &'a mut Diagnostics,
}

/// The names in use, and the aliases to export.
pub(super) fn check(
    selection: &Selection<'_>,
    plans: &[Rc<RecordPlan<'_>>],
    shaders: &[ShaderText],
    diagnostics: &mut Diagnostics,
) -> (Namespace, Vec<String>) {
    let mut claims = Claims { names: Namespace::new(LANGUAGE), aliases: Vec::new(), diagnostics };
    let constants = selection.constants.iter().map(|item| &item.header);
    for header in constants.chain(selection.functions.iter().map(|item| &item.header)) {
        claims.item(header.name.value.clone(), &header.name, "");
    }
    for name in selection.enums.iter().map(|item| &item.header.name) {
        claims.item(names::raised(name), name, "");
    }
    for name in selection.sample.iter().map(|record| record.name()) {
        claims.item(names::raised(name), name, "type ");
    }
    for light in &selection.lights {
        let name = &light.header.name;
        claims.item(names::raised(name), name, "type ");
        claims.companions(&[Companion::Validate], name);
        light.kinds.iter().for_each(|kind| claims.take(names::kind(name, &kind.name), &kind.name));
    }
    for plan in plans {
        claims.record(plan, shaders);
        claims.members(plan, selection.packing_of(plan.layout));
    }
    selection.packings.iter().for_each(|packing| claims.packing(packing));
    (claims.names, claims.aliases)
}

impl Claims<'_> {
    fn take(&mut self, spelling: String, owner: &Name) {
        self.names.claim(spelling, owner, self.diagnostics);
    }

    /// `sort` is the keyword with which something that is only a type must be exported.
    fn item(&mut self, name: String, owner: &Name, sort: &str) {
        let declared = names::declared(&name);
        if names::needs_alias(&name) {
            self.aliases.push(format!("export {sort}{{ {declared} as {name} }};\n"));
        }
        self.take(declared, owner);
    }

    fn companions(&mut self, companions: &[Companion], owner: &Name) {
        companions.iter().for_each(|companion| self.take(companion.of(owner), owner));
    }

    fn record(&mut self, plan: &RecordPlan<'_>, shaders: &[ShaderText]) {
        use Companion::*;
        let name = plan.name();
        self.item(names::raised(name), name, "");
        self.companions(&[Unpacked, Pack, PackInto, Unpack], name);
        self.companions(plan.buffer.map_or(&[], |_| &[Report]), name);
        self.companions(plan.held_bytes.as_ref().map_or(&[], |_| &[Update]), name);
        self.companions(plan.uploads().map_or(&[], |_| &[Uploader]), name);
        for list in plan.lists().filter(|_| plan.buffer.is_some()) {
            self.take(names::update_entry(name, list.field), &list.field.name);
            self.take(names::entries_of(name, list.field), &list.field.name);
        }
        for shader in shaders.iter().filter(|_| plan.buffer.is_some()) {
            self.take(names::shader_text(Some(name), shader.target), name);
        }
    }

    /// The keys of its constants and of its report.
    fn members<'p>(&mut self, plan: &RecordPlan<'p>, packing: Option<&'p Packing>) {
        let mut keys = Namespace::new(LANGUAGE);
        for Fact { name, owner, .. } in facts::of_record(plan, packing) {
            // A field's other constants are apart if its offset is.
            if let Some(owner) = owner.filter(|_| !name.ends_with("_STRIDE")) {
                keys.claim(name, owner, self.diagnostics);
            }
        }
        let mut unpacked = Namespace::new(LANGUAGE);
        let dropped = plan
            .lists()
            .filter(|list| list.is_appended())
            .map(|list| (names::dropped(list.field), list.field));
        for (key, field) in
            plan.fields.iter().map(|own| (own.field.name.value.clone(), own.field)).chain(dropped)
        {
            unpacked.claim(key, &field.name, self.diagnostics);
        }
        let mut report = Namespace::new(LANGUAGE);
        for field in plan.arguments().map(|plan| plan.field) {
            report.claim(names::in_report(field), &field.name, self.diagnostics);
        }
    }

    fn packing(&mut self, packing: &Packing) {
        use Companion::*;
        let name = packing.name();
        self.companions(&[Decoded, Encode, Decode], name);
        let Source::Struct(source) = &packing.source else {
            self.companions(&[IsStoredAs], name);
            for form in &packing.forms {
                self.take(names::kind(name, &form.name), &form.name);
            }
            return;
        };
        self.companions(&[Slots], name);
        let look_alike = source.fields.iter().find(|field| {
            let is_object =
                matches!(field.ty, Type::Struct(_)) && !matches!(field.role, Role::List(_));
            field.name.value == "slots" && is_object
        });
        if let Some(field) = look_alike {
            let message =
                format!("TypeScript could not tell this field from the slots of packing `{name}`");
            self.diagnostics
                .push(Diagnostic::error(message).at(&field.name.span).help("rename it"));
        }
    }
}
