//! The functions that make a struct from its fields, or replace one, however a shader holds them.

use super::code::{Expr, Function, Parameter, Statement, Type};
use super::declarations::FieldAccess;
use super::declarer::Declarer;
use super::getters::flat_index;
use crate::model::{self, Field, Record};
use std::collections::BTreeSet;

impl Declarer<'_> {
    pub(super) fn encoder_name(&self, record: &Record, what: &str) -> String {
        self.vocabulary.global(&format!("{}_{what}", record.name()))
    }

    pub(super) fn setter_name(&self, record: &Record, field: &Field) -> String {
        self.encoder_name(record, &format!("with_{}", field.name))
    }

    /// A name that is neither a global's nor among the `taken`, which it joins.
    pub(super) fn variable(&self, wish: &str, taken: &mut Vec<String>) -> String {
        let name = self.parameter(wish, taken);
        taken.push(name.clone());
        name
    }

    pub(super) fn pack(&mut self, record: &Record, name: String) -> Function {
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
    pub(super) fn setter(&mut self, record: &Record, field: &Field) -> Function {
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
        let names = self.loop_indices(field, taken);
        let inner = fill(
            self,
            &names.iter().map(Expr::name).collect::<Vec<_>>(),
            &[taken, &names].concat(),
        );
        Statement::in_loops(names, field.ty.lengths(), inner)
    }

    /// One for each level of the field's array, and none of the `taken`.
    pub(super) fn loop_indices(&self, field: &Field, taken: &[String]) -> Vec<String> {
        let depth = field.ty.array_depth();
        let all = self.indices(taken.len() + depth).into_iter();
        all.filter(|name| !taken.contains(name)).take(depth).collect()
    }

    fn entry_of_parameter(&self, array: Expr, ty: &model::Type, indices: &[Expr]) -> Expr {
        match indices {
            [first, rest @ ..] if !self.language.capabilities.has_nested_arrays => {
                array.index(flat_index(first.clone(), rest.iter().cloned(), ty))
            }
            _ => indices.iter().cloned().fold(array, Expr::index),
        }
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
