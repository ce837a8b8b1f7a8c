//! The names that a declaration can see, and the types that it spells with them.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use super::bindings::{Group, Vertex};
use super::definitions::{Buffer, Constant, Enum, Falloff, Function, Light, Packing, Record};
use super::fault::{Fault, Resolved, fault};
use super::folding::Folding;
use crate::source::{Name, Span};
use crate::syntax::{Item, ItemKind, library_key, packing_key};

#[derive(Clone)]
pub(super) enum Definition {
    Constant(Rc<Constant>),
    Enum(Rc<Enum>),
    Struct(Rc<Record>),
    Light(Rc<Light>),
    Packing(Rc<Packing>),
    Function(Rc<Function>),
    Falloff(Rc<Falloff>),
    Buffer(Rc<Buffer>),
    Group(Rc<Group>),
    Vertex(Rc<Vertex>),
}

pub(super) struct Declaration<'a> {
    pub item: &'a Item,
    pub file: usize,
    /// Filled in dependency order; stays empty for a pipeline or a faulty item.
    pub definition: Option<Definition>,
}

/// The keys of the items that a call of `name` may mean, best first.
pub(super) fn callee_keys<'a>(
    declarations: &BTreeMap<&'a str, Declaration<'a>>,
    name: &str,
    is_library: bool,
) -> Vec<&'a str> {
    let key_of = |name: &str, is_right: fn(&ItemKind) -> bool| {
        declarations
            .get_key_value(name)
            .filter(|(_, entry)| is_right(&entry.item.kind))
            .map(|(key, _)| *key)
    };
    let own = key_of(name, |kind| matches!(kind, ItemKind::Function(_) | ItemKind::Struct(_)));
    let stem = name.strip_suffix("_sample").or(name.strip_suffix("_irradiance"));
    let falloff = stem.and_then(|stem| key_of(stem, |kind| matches!(kind, ItemKind::Falloff(_))));
    let written =
        packings_of_writer(name).filter_map(|packing| key_of(&packing_key(packing), |_| true));
    own.into_iter()
        .chain(falloff)
        .chain(written)
        .filter(|_| !is_library)
        .chain(key_of(&library_key(name), |_| true))
        .collect()
}

#[derive(Clone, Copy)]
pub(super) struct Scope<'a> {
    pub declarations: &'a BTreeMap<&'a str, Declaration<'a>>,
    pub visible_files: &'a BTreeSet<usize>,
    /// The declaration is a built-in library's, and so sees none of the schema's items.
    pub is_library: bool,
    /// The declaration's expressions never run in a shader.
    pub is_host_only: bool,
    pub folding: &'a Folding,
}

impl<'a> Scope<'a> {
    /// What `name` stands for, if it is declared at all.
    pub fn find(&self, name: &str, span: &Span) -> Resolved<Option<&'a Definition>> {
        match self.declarations.get(name).map(|entry| &entry.item.kind) {
            Some(ItemKind::Function(_)) if !self.is_library => {
                fault(format!("`{name}` is a function"), span, "call it, with `( )`")
            }
            Some(ItemKind::Falloff(_)) if !self.is_library => fault(
                format!("`{name}` is a falloff"),
                span,
                format!("call `{name}_sample` or `{name}_irradiance`"),
            ),
            _ => self.definition(name, span),
        }
    }

    /// The item that a group or a pipeline names, if it is of the kind that is wanted.
    pub fn item(
        &self,
        name: &Name,
        is_wanted: fn(&ItemKind) -> bool,
    ) -> Resolved<Option<&'a Definition>> {
        match self.declarations.get(name.value.as_str()) {
            Some(entry) if is_wanted(&entry.item.kind) => self
                .visible(entry, &name.span)?
                .definition
                .as_ref()
                .map(Some)
                .ok_or(Fault::Reported),
            _ => Ok(None),
        }
    }

    fn visible(
        &self,
        declaration: &'a Declaration<'a>,
        span: &Span,
    ) -> Resolved<&'a Declaration<'a>> {
        if self.visible_files.contains(&declaration.file) {
            return Ok(declaration);
        }
        let name = &declaration.item.name;
        let message = format!("`{name}` is declared in a file that this one does not import");
        fault(
            message,
            span,
            format!("import `{}`, or move the declaration", name.span.source.label),
        )
    }

    fn definition(&self, name: &str, span: &Span) -> Resolved<Option<&'a Definition>> {
        let declaration = self.declarations.get(name);
        let Some(declaration) = declaration
            .filter(|entry| !self.is_library || self.visible_files.contains(&entry.file))
        else {
            return Ok(None);
        };
        let shared_fields = "declare the shared fields as a struct, and use that";
        let refusal = match self.visible(declaration, span)?.item.kind {
            ItemKind::Buffer(..) => {
                Some(("a buffer, which only groups and pipelines can name", shared_fields))
            }
            ItemKind::Vertex(_) => Some((
                "a vertex, which only pipelines can name",
                "declare a struct with the fields that you need",
            )),
            ItemKind::Group(_) | ItemKind::Pipeline(_) => {
                Some(("neither a type nor a value", "name a struct or a constant"))
            }
            _ => None,
        };
        if let Some((what, help)) = refusal {
            return fault(format!("`{name}` is {what}"), span, help);
        }
        declaration.definition.as_ref().map(Some).ok_or(Fault::Reported)
    }

    /// The function or the struct that a call names.
    pub fn callable(&self, name: &Name) -> Resolved<Option<Definition>> {
        let keys = callee_keys(self.declarations, &name.value, self.is_library);
        let visible =
            keys.iter().find(|key| self.visible_files.contains(&self.declarations[*key].file));
        let Some(key) = visible.or(keys.first().filter(|key| **key != library_key(&name.value)))
        else {
            return Ok(None);
        };
        Ok(match self.definition(key, &name.span)? {
            Some(Definition::Falloff(falloff)) => {
                let mut functions = [&falloff.sample, &falloff.irradiance].into_iter();
                functions
                    .find(|function| function.header.name.value == name.value)
                    .cloned()
                    .map(Definition::Function)
            }
            other => other.cloned(),
        })
    }

    pub fn packing_of(&self, record: &Record) -> Resolved<Option<Rc<Packing>>> {
        let declaration = self.declarations.get(packing_key(&record.name().value).as_str());
        match declaration.filter(|declaration| self.visible_files.contains(&declaration.file)) {
            None => Ok(None),
            Some(Declaration { definition: Some(Definition::Packing(packing)), .. }) => {
                Ok(Some(Rc::clone(packing)))
            }
            Some(_) => Err(Fault::Reported),
        }
    }

    pub fn names(&self, wanted: fn(&ItemKind) -> bool) -> impl Iterator<Item = &'a str> {
        // A packing is also filed under the name of the struct that it designs.
        let declarations = self.declarations.iter().filter(|(key, entry)| **key == entry.item.key);
        declarations
            .filter(move |(_, entry)| wanted(&entry.item.kind))
            .map(|(_, entry)| entry.item.name.value.as_str())
    }
}

/// The names of the packings that might have a writer called `name`.
pub(super) fn packings_of_writer(name: &str) -> impl Iterator<Item = &str> {
    let ends = name.match_indices("_from_").chain(name.match_indices("_with_"));
    ends.map(|(end, _)| &name[..end]).chain(name.strip_suffix("_pack"))
}
