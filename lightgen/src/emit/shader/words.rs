//! The getters of small integers, in a language that holds them in words.

use super::code::{Expr, Function, Parameter, Statement, Type};
use super::declarations::{DeclaredRecord, FieldAccess};
use super::declarer::{Declarer, Owner};
use crate::emit::text::doc_lines;
use crate::layout::WORD;
use crate::layout::fit::Words;
use crate::model::{BinaryOp, Lane, Shape};
use crate::scalar::Scalar;

pub(super) fn number(value: u64) -> Expr {
    Expr::number(Scalar::U32, Lane::Int(value.into()))
}

pub(super) fn with(left: Expr, op: BinaryOp, value: u64) -> Expr {
    match (op, value) {
        (BinaryOp::Add | BinaryOp::Subtract | BinaryOp::ShiftLeft | BinaryOp::ShiftRight, 0)
        | (BinaryOp::Multiply, 1) => left,
        _ => Expr::binary(op, left, number(value)),
    }
}

/// The `scalar` that starts at the lowest of these `bits`, as 32 bits.
pub(super) fn widened(bits: Expr, scalar: Scalar) -> Expr {
    let width = 8 * scalar.size();
    if scalar.widened() == Scalar::U32 {
        return with(bits, BinaryOp::BitAnd, (1 << width) - 1);
    }
    let signed = Type::Numeric(Scalar::I32, Shape::Scalar);
    let top = Expr::Construct(signed, vec![with(bits, BinaryOp::ShiftLeft, 32 - width)]);
    with(top, BinaryOp::ShiftRight, 32 - width)
}

impl Declarer<'_> {
    /// The members that hold the `words` start at this `position`.
    pub(super) fn add_word_getters(
        &mut self,
        words: &Words,
        position: usize,
        owner: Owner,
        declared: &mut DeclaredRecord,
    ) {
        let parent = declared.main.name.clone();
        for (field, offset, strides) in &words.fields {
            let (scalar, shape) = field.ty.innermost().lanes();
            let name = self.function_name(&parent, &field.name.value);
            let mut taken = self.indices(strides.len());
            let (indices, byte) = (taken.clone(), self.variable("byte", &mut taken));
            let receiver = (!owner.is_block()).then(|| self.parameter(&parent, &taken));
            let members = declared.main.members.get_mut(position..).unwrap_or_default();
            let Some(first) = members.first().cloned() else { return };
            let read = |member: &str| match &receiver {
                Some(receiver) => Expr::name(receiver).member(member),
                None => Expr::BlockMember(member.into()),
            };
            let entry =
                |word: Expr| match first.ty {
                    Type::Numeric(_, Shape::Scalar) => read(&first.name).index(word),
                    _ => read(&first.name)
                        .index(with(word.clone(), BinaryOp::Divide, 4))
                        .index(with(word, BinaryOp::Remainder, 4)),
                };
            let lanes = (0..shape.lanes() as u64).map(|lane| lane * scalar.size()).map(|further| {
                let at = offset + further;
                let fixed = |word| with(word, BinaryOp::ShiftRight, at % WORD * 8);
                let bits = match members.get((at / WORD) as usize) {
                    Some(own) if first.lengths.is_empty() => fixed(read(&own.name)),
                    _ if indices.is_empty() => fixed(entry(number(at / WORD))),
                    _ => {
                        let at = with(Expr::name(&byte), BinaryOp::Add, further);
                        let shift = with(
                            with(at.clone(), BinaryOp::Remainder, WORD),
                            BinaryOp::Multiply,
                            8,
                        );
                        Expr::binary(
                            BinaryOp::ShiftRight,
                            entry(with(at, BinaryOp::Divide, WORD)),
                            shift,
                        )
                    }
                };
                widened(bits, scalar)
            });
            let value = Expr::of_lanes(scalar.widened(), lanes.collect());
            let returns = Type::Numeric(scalar.widened(), shape);
            let unsigned = Type::Numeric(Scalar::U32, Shape::Scalar);
            let steps = indices.iter().zip(strides).map(|(index, stride)| {
                with(
                    Expr::Construct(unsigned.clone(), vec![Expr::name(index)]),
                    BinaryOp::Multiply,
                    *stride,
                )
            });
            let start = steps.reduce(|sum, step| Expr::binary(BinaryOp::Add, sum, step));
            let start =
                start.map(|sum| Statement::Let(byte, unsigned, with(sum, BinaryOp::Add, *offset)));
            let holder = if first.lengths.is_empty() { (offset / WORD) as usize } else { 0 };
            if let Some(holder) = members.get_mut(holder) {
                holder.notes.push(format!("{}, read with {name}", field.ty));
            }
            let access = FieldAccess {
                member: first.name.clone(),
                getter: Some(name.clone()),
                wrapped: None,
                returns: returns.clone(),
                stored: read(&first.name),
                parameters: receiver.iter().cloned().collect(),
                stored_type: first.ty,
            };
            declared.accesses.insert(field.name.value.clone(), access);
            let receiver = receiver.map(|own| Parameter::Value(own, Type::Named(parent.clone())));
            declared.functions.push(Function {
                name,
                doc: doc_lines(&field.doc),
                parameters: receiver
                    .into_iter()
                    .chain(indices.into_iter().map(Parameter::Index))
                    .collect(),
                returns,
                body: start.into_iter().chain([Statement::Return(value)]).collect(),
            });
        }
    }
}
