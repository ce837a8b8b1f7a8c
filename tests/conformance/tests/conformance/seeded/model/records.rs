//! Structs, buffers and their fields.

use std::collections::BTreeSet;
use std::rc::Rc;

use serde_json::Value as Json;

use super::{Format, Packing, Type};

/// Keys that change where or how bytes lie, but never what is read, as `key = value`.
pub type Keys = Vec<String>;

#[derive(Clone)]
pub struct Field {
    pub name: String,
    pub ty: Type,
    pub role: Role,
    pub default: Option<Json>,
    pub format: Option<Format>,
    pub is_flattened: bool,
    pub keys: Keys,
}

#[derive(Clone)]
pub enum Role {
    Value,
    Optional,
    List { truncates: bool, when_empty: Option<Json> },
    CountOf(String),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Space {
    Uniform,
    Storage { is_written: bool },
    Push,
    Loose,
}

/// A struct, or with a `space` a buffer.
pub struct Record {
    pub name: String,
    pub space: Option<Space>,
    pub rule: Option<&'static str>,
    pub fields: Vec<Field>,
    /// A function that returns one field of the struct, and that field's name.
    pub accessor: Option<(String, String)>,
    pub keys: Keys,
}

impl Field {
    pub fn plain(name: String, ty: Type) -> Self {
        let (default, format, keys) = (None, None, Keys::new());
        Self { name, ty, role: Role::Value, default, format, is_flattened: false, keys }
    }

    pub fn is_list(&self) -> bool {
        matches!(self.role, Role::List { .. })
    }

    /// The type of a list's entries, or else its own.
    pub fn entry(&self) -> &Type {
        match (&self.role, &self.ty) {
            (Role::List { .. }, Type::Array(element, _)) => element,
            _ => &self.ty,
        }
    }
}

impl Record {
    pub fn field(&self, name: &str) -> &Field {
        self.fields.iter().find(|field| field.name == name).unwrap()
    }

    pub fn is_counted(&self, field: &Field) -> bool {
        let counts = |other: &Field| matches!(&other.role, Role::CountOf(of) if *of == field.name);
        self.fields.iter().any(counts)
    }

    /// Whether an atomic counts this list.
    pub fn is_appended(&self, field: &Field) -> bool {
        let counts = |other: &&Field| matches!(&other.role, Role::CountOf(of) if *of == field.name);
        self.fields.iter().filter(counts).any(|count| matches!(count.ty, Type::Atomic(_)))
    }

    pub fn is_written(&self) -> bool {
        self.keys.iter().any(|key| key == "write = true")
    }

    /// The packing through which a buffer fills this list or option from what authors set.
    pub fn filler<'a>(&self, field: &'a Field) -> Option<&'a Rc<Packing>> {
        match (field.entry(), &field.role, self.space) {
            (Type::Packed(packing), Role::List { .. } | Role::Optional, Some(_)) => Some(packing),
            _ => None,
        }
    }

    /// Whether a host's packer takes the field beside the struct.
    pub fn is_argument(&self, field: &Field) -> bool {
        self.space.is_some() && (field.is_list() || self.filler(field).is_some())
    }

    /// Whether a field of it has this struct's type, at any depth.
    pub fn holds(&self, name: &str) -> bool {
        self.fields.iter().any(|field| match field.ty.innermost() {
            Type::Struct(record) => record.name == name || record.holds(name),
            Type::Packed(packing) => packing.name == name,
            _ => false,
        })
    }

    /// The first of the fields that share a scene with this one, which may be itself. Fields share
    /// one where each stores the same light through another packing.
    pub fn scene_owner<'a>(&'a self, field: &'a Field) -> &'a Field {
        let light = |field| Some(&self.filler(field)?.light()?.name);
        let group = self.fields.iter().filter(|other| light(other).is_some());
        let group: Vec<_> = group.filter(|other| light(other) == light(field)).collect();
        let packings: BTreeSet<_> =
            group.iter().map(|field| &self.filler(field).unwrap().name).collect();
        group.first().copied().filter(|_| packings.len() == group.len()).unwrap_or(field)
    }
}
