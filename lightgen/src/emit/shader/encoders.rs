//! What `write = true` gives a shader: functions that make a struct, or replace a part of one.

use std::collections::BTreeSet;

use super::code::{Expr, Function, Parameter, Statement, Type};
use super::declarations::{Content, FieldAccess, Item};
use super::declarer::Declarer;
use super::lowering::Lowering;
use crate::model::{self, BinaryOp, Field, Packing, Record, StructType, Writer};

impl Declarer<'_> {
    /// As with decoders, a clash of these names is an error.
    pub(super) fn claim_encoder_names(&mut self, record: &Record, packing: Option<&Packing>) {
        if record.is_written {
            let packer = self.globals.claim(
                self.encoder_name(record, "pack"),
                record.name(),
                self.diagnostics,
            );
            self.on_demand.insert(packer_key(record), packer);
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

    fn encoder_name(&self, record: &Record, what: &str) -> String {
        self.vocabulary.global(&format!("{}_{what}", record.name()))
    }

    fn setter_name(&self, record: &Record, field: &Field) -> String {
        self.encoder_name(record, &format!("with_{}", field.name))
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

    /// A name that is neither a global's nor among the `taken`, which it joins.
    fn variable(&self, wish: &str, taken: &mut Vec<String>) -> String {
        let name = self.parameter(wish, taken);
        taken.push(name.clone());
        name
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

    fn pack(&mut self, record: &Record, name: String) -> Function {
        let (returns, mut taken) = (self.type_of(record), Vec::new());
        let values: Vec<String> = record
            .fields
            .iter()
            .map(|field| self.variable(&field.name.value, &mut taken))
            .collect();
        let packed = self.variable("result", &mut taken);
        let mut body = vec![Statement::Var(packed.clone(), returns.clone(), self.zeroed(record))];
        for (field, value) in record.fields.iter().zip(&values) {
            body.extend(self.for_each_entry(field, &taken, |declarer, indices, taken| {
                let entry = declarer.entry_of_parameter(Expr::name(value), &field.ty, indices);
                declarer.store((Expr::name(&packed), &returns), field, indices, entry, taken)
            }));
        }
        body.push(Statement::Return(Expr::name(packed)));
        let parameters = values
            .into_iter()
            .zip(&record.fields)
            .map(|(name, field)| Parameter::Value(name, self.field_type(&field.ty)));
        Function {
            name,
            doc: vec![format!("A {} with these fields.", record.name())],
            parameters: parameters.collect(),
            returns,
            body,
        }
    }

    /// An `f16` is given as an `f32`, as on the host.
    fn field_type(&self, ty: &model::Type) -> Type {
        fn on_host(ty: Type) -> Type {
            match ty {
                Type::Numeric(scalar, shape) => Type::Numeric(scalar.on_host(), shape),
                Type::Array(entry, lengths) => Type::Array(Box::new(on_host(*entry)), lengths),
                other => other,
            }
        }
        on_host(self.value_type(ty))
    }

    /// Like its getter, it takes an index for each level of array.
    fn setter(&mut self, record: &Record, field: &Field) -> Function {
        let (returns, mut taken) = (self.type_of(record), self.indices(field.ty.array_depth()));
        let indices: Vec<Expr> = taken.iter().map(Expr::name).collect();
        let mut parameters: Vec<_> = taken.iter().cloned().map(Parameter::Index).collect();
        let [given, value, packed] = [record.name().value.as_str(), "value", "result"]
            .map(|wish| self.variable(wish, &mut taken));
        let mut body = vec![Statement::Var(packed.clone(), returns.clone(), Expr::name(&given))];
        body.extend(self.store(
            (Expr::name(&packed), &returns),
            field,
            &indices,
            Expr::name(&value),
            &taken,
        ));
        body.push(Statement::Return(Expr::name(packed)));
        parameters.insert(0, Parameter::Value(given, returns.clone()));
        parameters.push(Parameter::Value(value, self.field_type(field.ty.innermost())));
        Function {
            name: self.setter_name(record, field),
            doc: Vec::new(),
            parameters,
            returns,
            body,
        }
    }

    /// A loop for each level of the field's array, around what `fill` gives for their indices.
    fn for_each_entry(
        &mut self,
        field: &Field,
        taken: &[String],
        fill: impl FnOnce(&mut Self, &[Expr], &[String]) -> Vec<Statement>,
    ) -> Vec<Statement> {
        let depth = field.ty.array_depth();
        let free =
            self.indices(taken.len() + depth).into_iter().filter(|name| !taken.contains(name));
        let names: Vec<String> = free.take(depth).collect();
        let inner = fill(
            self,
            &names.iter().map(Expr::name).collect::<Vec<_>>(),
            &[taken, &names].concat(),
        );
        let levels: Vec<_> = names.into_iter().zip(field.ty.lengths()).collect();
        levels
            .into_iter()
            .rfold(inner, |inner, (index, length)| vec![Statement::Repeat(index, length, inner)])
    }

    fn entry_of_parameter(&self, array: Expr, ty: &model::Type, indices: &[Expr]) -> Expr {
        if self.language.capabilities.has_nested_arrays {
            return indices.iter().cloned().fold(array, Expr::index);
        }
        let position =
            indices.iter().cloned().zip(ty.lengths()).reduce(|(outer, _), (index, length)| {
                (
                    Expr::binary(
                        BinaryOp::Add,
                        Expr::binary(BinaryOp::Multiply, outer, Expr::Integer(length)),
                        index,
                    ),
                    length,
                )
            });
        position.into_iter().fold(array, |array, (position, _)| array.index(position))
    }

    /// How to reach a field of `owner`, and what holds one of its entries.
    fn locate(
        &self,
        (owner, ty): (Expr, &Type),
        field: &Field,
        indices: &[Expr],
    ) -> Option<(FieldAccess, Expr)> {
        let access = self.access(ty, field)?;
        let stored = access.stored_at(&[&[owner], indices].concat());
        Some((access, stored))
    }

    fn store(
        &mut self,
        owner: (Expr, &Type),
        field: &Field,
        indices: &[Expr],
        value: Expr,
        taken: &[String],
    ) -> Vec<Statement> {
        let Some((FieldAccess { stored_type, .. }, stored)) = self.locate(owner, field, indices)
        else {
            return vec![Statement::Return(self.unreachable("a field is in no declared struct"))];
        };
        if let model::Type::Struct(record) = field.ty.innermost() {
            return self.copy(
                record,
                (value, &self.type_of(record)),
                (stored, &stored_type),
                taken,
            );
        }
        let encoded = self.encoded(field, value, &stored_type, &mut BTreeSet::new());
        self.assign(stored, encoded)
    }

    /// Either side may be a padded copy of `record`, which is another type.
    fn copy(
        &mut self,
        record: &Record,
        from: (Expr, &Type),
        to: (Expr, &Type),
        taken: &[String],
    ) -> Vec<Statement> {
        if from.1 == to.1 {
            return self.assign(to.0, from.0);
        }
        let fields = record.fields.iter().flat_map(|field| {
            self.for_each_entry(field, taken, |declarer, indices, taken| {
                let sides = declarer.locate(from.clone(), field, indices).zip(declarer.locate(
                    to.clone(),
                    field,
                    indices,
                ));
                match (sides, field.ty.innermost()) {
                    (Some(((source, value), (target, place))), model::Type::Struct(inner)) => {
                        declarer.copy(
                            inner,
                            (value, &source.stored_type),
                            (place, &target.stored_type),
                            taken,
                        )
                    }
                    (Some(((_, value), (_, place))), _) => declarer.assign(place, value),
                    (None, _) => vec![Statement::Return(
                        declarer.unreachable("a field is in no declared struct"),
                    )],
                }
            })
        });
        fields.collect()
    }
}

fn packer_key(record: &Record) -> String {
    format!("the packer of {}", record.name())
}
