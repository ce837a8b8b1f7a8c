//! What can be asked of a struct, a buffer and their fields.

use std::rc::Rc;

use super::definitions::{Buffer, Field, Packing, Record, Role, Schema, Type};
use super::shape::Shape;
use crate::scalar::Scalar;
use crate::source::{Name, Span};
use crate::syntax::Format;
use crate::targets::Target;

impl Schema {
    pub fn packing_of(&self, record: &Record) -> Option<&Packing> {
        self.packings
            .iter()
            .map(Rc::as_ref)
            .find(|packing| std::ptr::eq(packing.record.as_ref(), record))
    }
}

impl Record {
    pub fn name(&self) -> &Name {
        &self.header.name
    }

    pub fn members(&self) -> impl Iterator<Item = &Rc<Field>> {
        self.fields.iter().flat_map(Field::members)
    }
}

impl Buffer {
    /// Its members, if GLSL declares it with no instance.
    pub(super) fn globals(&self) -> Option<Vec<Name>> {
        self.form
            .is_nameless
            .then(|| self.record.members().map(|field| field.name.clone()).collect())
    }

    pub fn name(&self) -> &Name {
        self.record.name()
    }

    pub fn is_for(&self, target: Target) -> bool {
        self.targets.as_ref().is_none_or(|targets| targets.contains(&target))
    }
}

impl Field {
    pub(super) fn plain(name: &Name, ty: Type, ty_span: &Span) -> Self {
        Self {
            name: name.clone(),
            doc: String::new(),
            ty,
            ty_span: ty_span.clone(),
            role: Role::Value,
            default: None,
            offset: None,
            align: None,
            size: None,
            row_major: false,
            format: None,
            coding: None,
            dense: false,
            hoisted: Vec::new(),
            packing: None,
            when_empty: None,
            points_to: None,
        }
    }

    /// What it is in memory and in shaders: itself, or the members that it is flattened to.
    pub fn members(self: &Rc<Self>) -> &[Rc<Self>] {
        if self.hoisted.is_empty() { std::slice::from_ref(self) } else { &self.hoisted }
    }

    /// The numbers that it, or each of its entries, is in memory.
    pub fn stored_lanes(&self) -> (Scalar, Shape) {
        self.coding
            .as_ref()
            .map_or(self.ty.innermost().lanes(), |coding| (Scalar::U32, coding.words))
    }

    /// Whether shaders declare its integers as floats.
    pub fn is_float_bits(&self) -> bool {
        self.format == Some(Format::FloatBits)
    }

    pub fn counts(&self, list: &Self) -> bool {
        matches!(&self.role, Role::Count { list: name } if *name == list.name.value)
    }
}
