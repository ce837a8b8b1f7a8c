//! How a light, or a struct, is stored in another struct.

mod argument_order;
mod design;
mod encoders;
mod inexact;
mod kinds;
mod parameters;
mod pieces;
mod place;
mod recipes;
mod run;
mod sharing;
mod slot;
mod stated_parts;
mod stated_slots;
mod unstored;
mod values;
mod wholes;
mod writers;

use std::rc::Rc;

pub(super) use inexact::warn_of_inexact_constants;
pub(super) use unstored::warn_of_unstored_fields;
pub(crate) use wholes::{Assembly, WholeSlot};
pub(crate) use writers::Writer;

use super::definitions::{
    Field, Header, Kind, Light, Packing, Recipe, Record, Role, Slot, Source, Step, StoredKind,
    Type, Usage,
};
use super::fault::{Resolved, fault};
use super::fields::check_packable;
use super::fields::check_writable;
use super::scope::{Definition, Scope};
use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::source::Name;
use crate::syntax::{self, ItemKind};

impl Recipe {
    pub fn usage(&self) -> Usage {
        Usage::of_inlined(&self.encoder)
    }
}

impl Source {
    /// The fields of the struct, or of this kind of the light.
    pub fn fields<'a>(&'a self, kind: Option<&'a Kind>) -> &'a [Rc<Field>] {
        match (kind, self) {
            (Some(kind), _) => &kind.fields,
            (None, Self::Struct(record)) => &record.fields,
            (None, Self::Light(_)) => &[],
        }
    }

    pub fn name(&self) -> &Name {
        match self {
            Self::Light(light) => &light.header.name,
            Self::Struct(record) => record.name(),
        }
    }
}

impl Packing {
    pub fn name(&self) -> &Name {
        &self.header.name
    }

    pub fn light(&self) -> Option<&Rc<Light>> {
        match &self.source {
            Source::Light(light) => Some(light),
            Source::Struct(_) => None,
        }
    }

    pub fn skips_kinds(&self) -> bool {
        self.light().is_some_and(|light| light.kinds.len() > self.recipes.len())
    }

    /// Whether every kind has this slot, which then has a getter that their decoders call.
    pub fn is_common(&self, slot: &Slot) -> bool {
        self.common.iter().any(|common| std::ptr::eq(common.as_ref(), slot))
    }

    /// The common slots, as the schema names them.
    pub fn whole_common(&self) -> Vec<WholeSlot<'_>> {
        WholeSlot::among(&self.common)
    }

    /// A kind's slots as its encoder takes them, the common ones first.
    pub fn in_argument_order<'a>(&self, form: &'a StoredKind) -> Vec<WholeSlot<'a>> {
        let mut slots = form.whole_slots();
        let position =
            |slot: &Slot| form.argument_order.iter().position(|name| *name == slot.name.value);
        slots.sort_by_cached_key(|slot| (!self.is_common(slot), position(slot)));
        slots
    }

    /// The structs that its slots hold, which shaders need in order to decode those.
    pub fn held_structs(&self) -> impl Iterator<Item = &Rc<Record>> {
        let parts =
            self.forms.iter().flat_map(|form| &form.slots).filter_map(|slot| slot.part_of.as_ref());
        let types = parts.flat_map(|part| {
            let fields = part.steps.iter().filter_map(|step| match step {
                Step::Field(field) => Some(&field.ty),
                Step::Entry(_) => None,
            });
            fields.chain([&part.whole])
        });
        types.filter_map(|ty| match ty.innermost() {
            Type::Struct(record) => Some(record),
            _ => None,
        })
    }

    /// The kinds that get a decoder. No shader language has a struct without members.
    pub fn decodable(&self) -> impl Iterator<Item = &Rc<StoredKind>> {
        self.forms.iter().filter(|form| self.light().is_some() && !form.slots.is_empty())
    }

    pub(super) fn form_named(&self, name: &Name) -> Result<&Rc<StoredKind>, Diagnostic> {
        self.forms.iter().find(|form| form.name.value == name.value).ok_or_else(|| {
            let error =
                Diagnostic::error(format!("packing `{}` stores no kind `{name}`", self.name()))
                    .at(&name.span);
            let kind = self.light().and_then(|light| light.kind(&name.value));
            match kind.and_then(|kind| self.recipe(Some(kind))) {
                Some(recipe) => error.help(format!(
                    "it is stored as `{}`, and a shader cannot tell them apart",
                    recipe.form.name
                )),
                None => error
                    .suggest(&name.value, self.forms.iter().map(|form| form.name.value.as_str())),
            }
        })
    }

    /// `None` if the kind is skipped.
    pub fn recipe(&self, kind: Option<&Kind>) -> Option<&Recipe> {
        let name = |kind: &Kind| kind.name.value.clone();
        self.recipes.iter().find(|recipe| recipe.kind.as_deref().map(name) == kind.map(name))
    }
}

pub(super) fn packing(
    mut header: Header,
    written: &syntax::Packing,
    scope: Scope<'_>,
    diagnostics: &mut Diagnostics,
) -> Resolved<Packing> {
    let (record, source) =
        (target(&header.name, written, scope)?, source(&written.from, &header.name, scope)?);
    if let (Some(_), Some(size)) = (&record, &written.size) {
        let message =
            "a packing's `size` pins a struct that lightgen designs, and this one is declared";
        return fault(message, &size.span, format!("move the key to `[struct.{}]`", header.name));
    }
    unstored::check_omitted(&written.omit, &source, diagnostics);
    let entries =
        kinds::entries(&header.name, written, record.is_none(), &source, scope, diagnostics)?;
    let slots = recipes::build(&header, record.as_ref(), written, &entries, scope, diagnostics)?;
    written
        .write
        .iter()
        .try_for_each(|key| check_writable(&header.name, slots.record.nesting, key))?;
    header.uses.extend(slots.common_encoder.iter().flat_map(|function| function.usage.uses()));
    header
        .uses
        .extend(slots.recipes.iter().flat_map(|recipe| recipe.usage().uses().collect::<Vec<_>>()));
    Ok(Packing {
        header,
        record: slots.record,
        is_designed: record.is_none(),
        is_written: written.write.is_some(),
        source,
        tag: slots.tag,
        common: slots.common,
        forms: slots.forms,
        recipes: slots.recipes,
        common_encoder: slots.common_encoder,
        omitted: written.omit.iter().map(|name| name.value.clone()).collect(),
    })
}

/// `None` if lightgen is to design the struct.
fn target(
    name: &Name,
    written: &syntax::Packing,
    scope: Scope<'_>,
) -> Resolved<Option<Rc<Record>>> {
    let declared = scope.declarations.get(name.value.as_str()).map(|declaration| declaration.item);
    let record = match declared.filter(|item| !matches!(item.kind, ItemKind::Packing(_))) {
        Some(item) => match scope.find(&name.value, &name.span)? {
            Some(Definition::Struct(record)) => record,
            _ => {
                let error = Diagnostic::error(format!(
                    "a packing has the name of its struct, but `{name}` is no struct"
                ));
                return Err(error
                    .at(&name.span)
                    .label(&item.name.span, "declared here")
                    .help("rename the packing")
                    .into());
            }
        },
        None => {
            let slots = written
                .kinds
                .iter()
                .flat_map(|kind| &kind.values.slots)
                .chain(&written.common.slots);
            let Some(at) = slots.chain(&written.tag).find_map(|slot| slot.at.as_ref()) else {
                return Ok(None);
            };
            return Err(Diagnostic::error(format!("there is no struct `{name}` to pack into"))
                .at(&name.span)
                .label(&at.span, "this is a place in it")
                .suggest_nearest(
                    &name.value,
                    scope.names(|kind| matches!(kind, ItemKind::Struct(_))),
                )
                .help(format!(
                    "declare `[struct.{name}]`, or give no place at all and lightgen designs it"
                ))
                .into());
        }
    };
    let is_plain = |field: &Field| {
        field.role == Role::Value
            && matches!(field.ty.innermost(), Type::Numeric(..) | Type::Enum(_))
    };
    record.fields.iter().try_for_each(|field| check_packable(field))?;
    match record.fields.iter().find(|field| !is_plain(field)) {
        None => Ok(Some(Rc::clone(record))),
        Some(field) => fault(
            format!("struct `{name}` has a packing, so it cannot hold `{}`", field.name),
            &field.name.span,
            "slots go in scalars, vectors, matrices, enums and plain arrays of them",
        ),
    }
}

fn source(from: &Name, packing: &Name, scope: Scope<'_>) -> Resolved<Source> {
    let found =
        if from.value == packing.value { None } else { scope.find(&from.value, &from.span)? };
    match found {
        Some(Definition::Light(light)) => Ok(Source::Light(Rc::clone(light))),
        Some(Definition::Struct(record)) => {
            record.fields.iter().try_for_each(|field| check_packable(field))?;
            Ok(Source::Struct(Rc::clone(record)))
        }
        _ => {
            let choices =
                scope.names(|kind| matches!(kind, ItemKind::Light(_) | ItemKind::Struct(_)));
            let error = Diagnostic::error(format!("`{from}` is not a light or another struct"))
                .at(&from.span);
            Err(error.suggest(&from.value, choices.filter(|name| *name != packing.value)).into())
        }
    }
}
