//! Typed trees as a shader's expressions.

use super::statements::Lowering;
use crate::emit::shader::code::{Callee, Expr, Type};
use crate::emit::shader::fields::converted;
use crate::emit::shader::language::Operation;
use crate::emit::shader::operation;
use crate::layout::fit::{Form, Part};
use crate::model::{
    Call, Field, FunctionOrigin, Input, Node, Record, Spelling, Step, StructExpr, StructNode,
    StructType, Term, Typed,
};

impl Lowering<'_, '_> {
    pub(super) fn term(&mut self, term: &Term) -> Expr {
        match term {
            Term::Number(typed) => self.number(typed),
            Term::Struct(value) => self.struct_expr(value),
        }
    }

    pub fn number(&mut self, typed: &Typed) -> Expr {
        match &typed.node {
            Node::Constant(Spelling::Named(constant)) => {
                Expr::Name(self.item(&constant.header.name.value))
            }
            Node::Constant(Spelling::Decimal) => Expr::Number(typed.value.clone()),
            Node::Constant(Spelling::Hexadecimal) => Expr::Bits(typed.value.clone()),
            Node::Input(input) => self.input(input, typed),
            Node::Local(number) => self.local(*number),
            Node::Apply(op, arguments) => {
                let operands = arguments.iter().map(|argument| self.number(argument)).collect();
                let operation = Operation { arguments, operands, result: typed.ty() };
                let lowered = operation::lower(op, &operation, self.declarer.language, self);
                self.note_intrinsics(&lowered);
                lowered
            }
            Node::Call(call) => self.call(call),
            Node::Slot(base, slot) => match &base.ty {
                StructType::Packed(packing) => Expr::Call(
                    self.global(self.declarer.packing_function(packing, &slot.name.value)),
                    vec![self.struct_expr(base)],
                ),
                _ => {
                    let whole = self
                        .struct_expr(base)
                        .member(self.declarer.vocabulary.member(&slot.name.value));
                    self.declarer.part_of_slot(whole, slot, &mut self.used)
                }
            },
        }
    }

    fn local(&self, number: usize) -> Expr {
        self.arguments.get(&number).cloned().unwrap_or_else(|| Expr::name(self.locals.name(number)))
    }

    /// Notes those that one operation became. Its operands' are already noted.
    fn note_intrinsics(&mut self, lowered: &Expr) {
        let inner =
            if let Expr::Construct(_, arguments) = lowered { arguments.first() } else { None };
        for expr in [lowered].into_iter().chain(inner) {
            if let Expr::Intrinsic(intrinsic, _) = expr {
                self.global((self.declarer.language.intrinsic)(*intrinsic).into());
            }
        }
    }

    fn call(&mut self, Call { function, arguments }: &Call) -> Expr {
        let callee = match function.origin != FunctionOrigin::Schema {
            true => self.declarer.library_function(function),
            false => Callee::Declared(self.declarer.vocabulary.global(&function.header.name.value)),
        };
        self.global(match &callee {
            Callee::Declared(name) => name.clone(),
            Callee::Intrinsic(intrinsic) => (self.declarer.language.intrinsic)(*intrinsic).into(),
        });
        callee.call(arguments.iter().map(|argument| self.term(argument)).collect())
    }

    /// A field, through its getter if it has one, and in the type that expressions give it.
    fn input(&mut self, input: &Input, typed: &Typed) -> Expr {
        let (base, record) = match (&input.base, self.source) {
            (Some(base), _) => (self.struct_expr(base), base.ty.record().as_ref()),
            (None, Some((source, record))) => (Expr::name(source), record),
            (None, None) => return self.declarer.unreachable("a function reads a light's field"),
        };
        let Some((Step::Field(field), entries)) = input.steps.split_first() else { return base };
        if entries.iter().any(|step| matches!(step, Step::Field(_))) {
            let wanted = Type::Numeric(typed.scalar(), typed.value.shape);
            return self.declarer.follow(
                (base, self.declarer.type_of(record)),
                &input.steps,
                &wanted,
                &mut self.used,
            );
        }
        let entries = entries.iter().filter_map(|step| {
            if let Step::Entry(index) = step { Some(*index as u64) } else { None }
        });
        let Some(access) = self.declarer.access(&self.declarer.type_of(record), field) else {
            return base.member(self.declarer.vocabulary.member(&field.name.value));
        };
        let entries: Vec<u64> = entries.collect();
        let indices = entries.iter().copied().map(Expr::Integer);
        let held = match (access.getter, access.wrapped) {
            // A getter would be passed a copy of the whole struct, only to do the same.
            (_, Some(inner)) => indices.fold(base.member(access.member), Expr::index).member(inner),
            (None, None) => indices.fold(base.member(access.member), Expr::index),
            (Some(getter), None) => {
                let call = Expr::Call(
                    self.global(getter.clone()),
                    [base].into_iter().chain(indices).collect(),
                );
                // The local must hide no global, since the decoder may call getters too.
                let wish = self.declarer.parameter(&field.name.value, &[]);
                let declare = |number| self.locals.declare(number, &wish);
                match input.base {
                    Some(_) => call,
                    None => {
                        self.getter_calls.read((getter, entries), call, &access.returns, declare)
                    }
                }
            }
        };
        converted(held, &access.returns, &Type::Numeric(typed.scalar(), typed.value.shape))
    }

    fn struct_expr(&mut self, value: &StructExpr) -> Expr {
        match &value.node {
            StructNode::Local(number) => self.local(*number),
            StructNode::Call(call) => self.call(call),
            // Only a light's fields hold one, and those are never in a shader.
            StructNode::Input(_) => self.declarer.unreachable("a shader reads a struct of a light"),
            StructNode::Zeroed => self.zeroed(value.ty.record()),
            StructNode::Construct(values) => self.construct(value.ty.record(), values),
        }
    }

    /// A value for `field`, which is about to be encoded, and so need not be rounded first.
    pub(super) fn unrounded(&mut self, field: &Field, value: &Typed) -> Expr {
        self.number(field.coding.as_ref().map_or(value, |coding| coding.unrounded(value)))
    }

    fn construct(&mut self, record: &Record, values: &[Typed]) -> Expr {
        let ty = Type::Named(self.item(&record.name().value));
        let Some(body) = self.declarer.known.bodies.get(&record.name().value).cloned() else {
            return Expr::Construct(ty, values.iter().map(|value| self.number(value)).collect());
        };
        let arguments = body.members.iter().map(|member| {
            let (
                Part::Field(own) | Part::Piece(own, _),
                &Form::Numeric(scalar, _) | &Form::RowMajor { scalar, .. },
            ) = (&member.part, &member.form)
            else {
                return self.declarer.zero(&member.form);
            };
            let Some((field, value)) = record
                .fields
                .iter()
                .zip(values)
                .find(|(field, _)| field.name.value == own.name.value)
            else {
                return self.declarer.unreachable("a struct lacks the value of a field");
            };
            let value = self.unrounded(field, value);
            let held = Type::Numeric(scalar, field.stored_lanes().1);
            let stored = self.declarer.encoded(field, value, &held, &mut self.used);
            self.declarer.share_of(member, stored)
        });
        Expr::Construct(ty, arguments.collect())
    }
}
