//! Declares what `write = true` gives a shader, and builds a packing's encoders.

use std::collections::BTreeSet;

use super::code::{Expr, Function, Parameter, Statement, Type};
use super::declarations::{Content, Item};
use super::declarer::Declarer;
use super::lowering::Lowering;
use crate::model::{Packing, Record, StructType, Writer};

impl Declarer<'_> {
    /// As with decoders, a clash of these names is an error.
    pub(super) fn claim_encoder_names(&mut self, record: &Record, packing: Option<&Packing>) {
        if record.is_written {
            let packer = self.globals.claim(
                self.encoder_name(record, "pack"),
                record.name(),
                self.diagnostics,
            );
            self.known.on_demand.insert(packer_key(record), packer);
            for field in &record.fields {
                self.globals.claim(self.setter_name(record, field), &field.name, self.diagnostics);
            }
        }
        for writer in packing
            .iter()
            .filter(|packing| packing.is_written)
            .flat_map(|packing| packing.writers())
        {
            let owner =
                writer.form.map(|form| &form.name).or(writer.slots.first().map(|slot| &slot.name));
            self.globals.claim(
                self.vocabulary.global(&writer.name),
                owner.unwrap_or(record.name()),
                self.diagnostics,
            );
        }
    }

    pub(super) fn add_encoders(&mut self, record: &Record, packing: Option<&Packing>) {
        if record.is_written {
            self.add(|declarer| declarer.pack(record, declarer.encoder_name(record, "pack")));
            record
                .fields
                .iter()
                .for_each(|field| self.add(|declarer| declarer.setter(record, field)));
        }
        if let Some(packing) = packing.filter(|packing| packing.is_written) {
            packing
                .writers()
                .for_each(|writer| self.add(|declarer| declarer.writer(packing, &writer)));
        }
    }

    /// The function that makes `record` from its fields. A decoder needs one for a struct in a slot.
    pub(super) fn packer(&mut self, record: &Record) -> String {
        self.once(&packer_key(record), &format!("make_{}", record.name()), |declarer, name| {
            declarer.add(|declarer| declarer.pack(record, name.clone()));
        })
    }

    /// It is built twice, so that none of its variables hides a helper that building it declared.
    fn add(&mut self, build: impl Fn(&mut Self) -> Function) {
        build(self);
        let function = build(self);
        self.items.push(Item { name: function.name.clone(), content: Content::Function(function) });
    }

    fn writer(&mut self, packing: &Packing, writer: &Writer<'_>) -> Function {
        let (returns, mut taken) = (self.type_of(&packing.record), Vec::new());
        let (mut parameters, mut arguments) = (Vec::new(), Vec::new());
        let mut parameter = |declarer: &Self, wish: &str, ty| {
            let name = declarer.variable(wish, &mut taken);
            parameters.push(Parameter::Value(name.clone(), ty));
            Expr::name(name)
        };
        let (slots, doc) = match (writer.form, packing.light()) {
            (Some(form), Some(_)) => {
                let ty = Type::Named(self.kind_struct(packing, form));
                let slots = (!form.slots.is_empty()).then(|| parameter(self, "slots", ty));
                (slots, format!("A {} of the kind {}.", packing.name(), form.name))
            }
            (Some(_), None) => (None, format!("A {} with these slots.", packing.name())),
            (None, light) => {
                arguments.push(parameter(
                    self,
                    if light.is_some() { "light" } else { "given" },
                    returns.clone(),
                ));
                (None, format!("The same {}, with one slot replaced.", packing.name()))
            }
        };
        let mut used = BTreeSet::new();
        for slot in &writer.slots {
            let whole = match &slots {
                Some(slots) => slots.clone().member(self.vocabulary.member(&slot.name.value)),
                None => parameter(self, &slot.name.value, self.value_type(&slot.decoded_type())),
            };
            arguments.extend(
                slot.parts.iter().map(|part| self.part_of_slot(whole.clone(), part, &mut used)),
            );
        }
        taken.extend(used);
        let body = match writer.function(StructType::Struct(packing.record.clone())) {
            Ok(function) => Lowering::in_place(self, &function, arguments, &taken),
            Err(problem) => vec![Statement::Return(self.unreachable(&problem))],
        };
        Function {
            name: self.vocabulary.global(&writer.name),
            doc: vec![doc],
            parameters,
            returns,
            body,
        }
    }
}

fn packer_key(record: &Record) -> String {
    format!("the packer of {}", record.name())
}
