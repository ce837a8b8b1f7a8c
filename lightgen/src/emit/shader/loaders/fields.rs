//! The functions that shaders call: for each field its getter and its setter, the length of a
//! runtime array, and the address of each atomic.

use std::collections::BTreeSet;

use super::address::Address;
use super::lanes::held_lanes;
use super::loader::{Loader, UINT};
use super::structs::keeps_words_whole;
use crate::emit::shader::code::{Expr, Function, Parameter, Statement, Type};
use crate::emit::shader::declarations::FieldAccess;
use crate::emit::shader::words::{number, with};
use crate::emit::text::{doc_lines, meaning};
use crate::layout::{FieldLayout, Stored};
use crate::model::BinaryOp;
use crate::scalar::Scalar;

impl Loader<'_, '_> {
    /// Gives the setters and the length, and adds the rest to the block.
    pub(super) fn declare(mut self, is_written: bool) -> (Vec<Function>, Option<Function>) {
        let fields = &self.layout.record.fields;
        if let Some(placed) = fields.iter().find(|placed| !keeps_words_whole(placed, 0)) {
            self.refuse(
                &format!(
                    "a struct of small integers in `{}` starts within a word",
                    placed.field.name
                ),
                "give that struct's first field `align = 4`",
            );
        }
        // The fields come first, so that no helper takes one's name.
        let getters: Vec<_> =
            fields.iter().map(|own| self.function_name(&own.field.name.value)).collect();
        for (placed, name) in fields.iter().zip(getters) {
            self.add_getter(placed, name);
        }
        let length = self.layout.record.runtime_array().map(|array| self.length(array));
        for placed in fields.iter().filter(|_| is_written) {
            self.add_setter(placed);
            self.add_atomics(placed, (&placed.field.name.value, Address::START), &[]);
        }
        (self.setters, length)
    }

    /// The type in which a shader gets one entry of the field, and gives one.
    fn entry_type(&self, placed: &FieldLayout) -> Type {
        match self.declarer.value_type(placed.field.ty.innermost()) {
            Type::Numeric(Scalar::Bool, shape) if placed.field.coding.is_none() => {
                Type::Numeric(Scalar::U32, shape)
            }
            Type::Numeric(scalar, shape) => Type::Numeric(scalar.widened(), shape),
            other => other,
        }
    }

    /// The names of its indices, and the address of the entry that those give.
    fn indexed(&self, placed: &FieldLayout) -> (Vec<String>, Address) {
        let names = self.declarer.indices(placed.field.ty.array_depth());
        let indices: Vec<_> = names.iter().map(Expr::name).collect();
        (names, Address::START.plus(placed.offset).entry(&placed.ty, &indices))
    }

    fn add_getter(&mut self, placed: &FieldLayout, name: String) {
        let field = &placed.field;
        // The decoder is named first, so that no parameter hides it.
        let decoder = field.coding.as_ref().map(|own| self.declarer.library_function(&own.decoder));
        let ((indices, at), returns) = (self.indexed(placed), self.entry_type(placed));
        let (stored, stored_type) = match (placed.ty.record(), held_lanes(placed)) {
            (Some(inner), _) => (self.load_struct(&returns, inner, &at), returns.clone()),
            (None, held) => (self.load_entry(placed, &at, held), Type::Numeric(held.0, held.1)),
        };
        let value = match decoder {
            Some(decoder) => decoder.call(vec![stored.clone()]),
            None if field.is_float_bits() => self.load_entry(placed, &at, field.stored_lanes()),
            None => stored.clone(),
        };
        let mut doc = doc_lines(&field.doc);
        let facts = [format!("At {}", placed.offset)]
            .into_iter()
            .chain(meaning(field).into_iter().filter(|_| !field.dense));
        doc.push(facts.collect::<Vec<_>>().join(": ") + ".");
        self.add(Function {
            name: name.clone(),
            doc,
            parameters: indices.iter().cloned().map(Parameter::Index).collect(),
            returns: returns.clone(),
            body: vec![Statement::Return(value)],
        });
        let access = FieldAccess {
            member: name.clone(),
            getter: Some(name),
            wrapped: None,
            returns,
            stored,
            parameters: indices,
            stored_type,
        };
        self.declared.accesses.insert(field.name.value.clone(), access);
    }

    fn add_setter(&mut self, placed: &FieldLayout) {
        let (field, ty) = (&placed.field, self.entry_type(placed));
        let name = self.function_name(&format!("set_{}", field.name));
        field.coding.iter().for_each(|own| _ = self.declarer.library_function(&own.encoder));
        let (indices, at) = self.indexed(placed);
        let value = self.declarer.variable("value", &mut indices.clone());
        let body = match (placed.ty.record(), held_lanes(placed)) {
            (Some(inner), _) => vec![self.store_struct((Expr::name(&value), &ty), inner, &at)],
            (None, _) if field.coding.is_none() && !field.is_float_bits() => {
                self.store_entry(placed, &at, Expr::name(&value))
            }
            (None, (scalar, shape)) => {
                let held = Type::Numeric(scalar, shape);
                let stored =
                    self.declarer.encoded(field, Expr::name(&value), &held, &mut BTreeSet::new());
                self.store_entry(placed, &at, stored)
            }
        };
        let parameters =
            indices.into_iter().map(Parameter::Index).chain([Parameter::Value(value, ty)]);
        self.add(Function {
            name,
            doc: Vec::new(),
            parameters: parameters.collect(),
            returns: Type::Nothing,
            body,
        });
    }

    fn length(&mut self, array: &FieldLayout) -> Function {
        let name = self.function_name(&format!("{}_length", array.field.name));
        let size = self.declarer.variable("size", &mut Vec::new());
        let room = with(Expr::name(&size), BinaryOp::Subtract, array.offset);
        let stride = array.ty.stride().unwrap_or(1);
        Function {
            name,
            doc: vec![format!("How many entries of {} the buffer has room for.", array.field.name)],
            parameters: Vec::new(),
            returns: UINT,
            body: vec![
                Statement::Var(size.clone(), UINT, number(0)),
                Statement::Do(Expr::BlockMethod("GetDimensions", vec![Expr::name(size)])),
                Statement::Return(with(room, BinaryOp::Divide, stride)),
            ],
        }
    }

    /// `path` names the field, and `outer` has the indices of the arrays around it.
    fn add_atomics(
        &mut self,
        placed: &FieldLayout,
        (path, start): (&str, Address),
        outer: &[String],
    ) {
        let own = self.declarer.loop_indices(&placed.field, outer);
        let at = start
            .plus(placed.offset)
            .entry(&placed.ty, &own.iter().map(Expr::name).collect::<Vec<_>>());
        let indices = [outer, &own].concat();
        match &placed.ty.innermost().stored {
            Stored::Struct(inner) if inner.record.nesting.has_atomic => {
                for member in &inner.fields {
                    self.add_atomics(
                        member,
                        (&format!("{path}_{}", member.field.name), at.clone()),
                        &indices,
                    );
                }
            }
            Stored::Atomic(_) => {
                let name = self.function_name(&format!("{path}_address"));
                self.add(Function {
                    name,
                    doc: vec!["For InterlockedAdd and its like.".into()],
                    parameters: indices.into_iter().map(Parameter::Index).collect(),
                    returns: UINT,
                    body: vec![Statement::Return(at.expr())],
                });
            }
            _ => {}
        }
    }
}
