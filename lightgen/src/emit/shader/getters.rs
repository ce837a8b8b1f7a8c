//! Functions that read a field which a shader does not hold as its own type.

use std::rc::Rc;

use super::code::{Expr, Function, Intrinsic, Parameter, Statement, Type};
use super::declarations::{DeclaredRecord, FieldAccess, Member};
use super::declarer::{Declarer, Owner};
use crate::emit::text::doc_lines;
use crate::layout::fit::{Body, Form, Part};
use crate::model::{self, Field, Shape};
use crate::scalar::Scalar;
use crate::syntax::BinaryOp;

impl Declarer<'_> {
    /// Notes how to read `field`, with a getter unless `holders`, its members, are simply the field.
    pub(super) fn add_access(
        &mut self,
        field: &Field,
        holders: &[usize],
        owner: Owner,
        declared: &mut DeclaredRecord,
    ) {
        let members: Vec<&Member> =
            holders.iter().filter_map(|index| declared.main.members.get(*index)).collect();
        let Some(&first) = members.first() else {
            self.unreachable("a field has no member");
            return;
        };
        let wrapper = declared.helpers.iter().find(|helper| {
            !matches!(field.ty.innermost(), model::Type::Struct(_))
                && matches!(&first.ty, Type::Named(name) if *name == helper.name)
        });
        let parts = match wrapper {
            Some(wrapper) => wrapper.members.iter().filter(|member| !member.is_padding).collect(),
            None => members,
        };
        // The decoder is named first, so that no parameter hides it.
        let decoder = field.coding.as_ref().map(|coding| self.library_function(&coding.decoder));
        let indices = self.indices(field.ty.array_depth());
        let subscripts = subscripts(field, &indices, first.lengths.len());
        let receiver = (!owner.is_block()).then(|| self.parameter(&declared.main.name, &indices));
        let reads = parts.iter().map(|part| {
            let outer = if wrapper.is_some() { first } else { part }.name.clone();
            let outer = match &receiver {
                Some(receiver) => Expr::name(receiver).member(outer),
                None => Expr::BlockMember(outer),
            };
            let entry = subscripts.iter().cloned().fold(outer, Expr::index);
            if wrapper.is_some() { entry.member(&part.name) } else { entry }
        });
        let Some((stored, held)) = stored_value(field, reads.collect(), &parts) else {
            self.unreachable("a field's members give no value");
            return;
        };
        let (stored_type, parameters) =
            (held.clone(), receiver.iter().chain(&indices).cloned().collect());
        let (value, returns) = match (decoder, field.ty.innermost().lanes(), held) {
            (Some(decoder), (scalar, shape), _) => {
                (decoder.call(vec![stored.clone()]), Type::Numeric(scalar.on_host(), shape))
            }
            (_, (scalar, _), Type::Numeric(_, shape)) if field.is_float_bits() => (
                Expr::intrinsic(
                    Intrinsic::Bitcast { from: Scalar::F32, to: scalar, shape },
                    [stored.clone()],
                ),
                Type::Numeric(scalar, shape),
            ),
            (.., held) => (stored.clone(), held),
        };
        let is_path = matches!(value, Expr::Part(..) | Expr::BlockMember(_))
            && !field.dense
            && first.lengths.len() == indices.len();
        let is_plain = is_path && wrapper.is_none();
        let wrapped = parts.first().filter(|_| is_path && !is_plain).map(|part| part.name.clone());
        let (member, parent) = (first.name.clone(), declared.main.name.clone());
        let getter = (!is_plain && !matches!(returns, Type::Atomic(_)))
            .then(|| self.function_name(&parent, &field.name.value));
        if let Some(name) = &getter {
            let receiver = receiver.map(|receiver| Parameter::Value(receiver, Type::Named(parent)));
            let parameters =
                receiver.into_iter().chain(indices.into_iter().map(Parameter::Index)).collect();
            declared.functions.push(Function {
                name: name.clone(),
                doc: Vec::new(),
                parameters,
                returns: returns.clone(),
                body: vec![Statement::Return(value)],
            });
            if let Some(first) =
                holders.first().and_then(|index| declared.main.members.get_mut(*index))
            {
                first.notes.push(format!("read with {name}"));
            }
        }
        declared.accesses.insert(
            field.name.value.clone(),
            FieldAccess { member, getter, wrapped, returns, stored, parameters, stored_type },
        );
    }

    /// A value of this form with every lane zero.
    pub(super) fn zero(&mut self, form: &Form) -> Expr {
        match form {
            &Form::Numeric(scalar, shape) => Expr::zero(scalar, shape),
            _ => self.unreachable("only a scalar, a vector or a matrix can be zeroed"),
        }
    }

    /// Adds the function that gathers a flattened field of a block into its struct, laid out as `body`.
    pub(super) fn add_gatherer(
        &mut self,
        field: &Field,
        body: &Body,
        declared: &mut DeclaredRecord,
    ) {
        let model::Type::Struct(record) = field.ty.innermost() else { return };
        let arguments = body.members.iter().map(|member| {
            let stored = |field: &Rc<Field>| {
                let is_simple = matches!(field.ty, model::Type::Numeric(..) | model::Type::Enum(_));
                Some(declared.accesses.get(&field.name.value).filter(|_| is_simple)?.stored.clone())
            };
            match &member.part {
                Part::Field(field) | Part::Piece(field, _) => {
                    Some(self.share_of(member, stored(field)?))
                }
                Part::Word(..) => None,
                Part::Padding => Some(self.zero(&member.form)),
            }
        });
        let Some(arguments) = arguments.collect::<Option<Vec<_>>>() else { return };
        let returns = Type::Named(self.vocabulary.global(&record.name().value));
        let parameters =
            self.indices(field.ty.array_depth()).into_iter().map(Parameter::Index).collect();
        let name = self.function_name(&declared.main.name, &field.name.value);
        let doc = doc_lines(&field.doc);
        declared.functions.push(Function {
            name,
            doc,
            parameters,
            body: vec![Statement::Return(Expr::Construct(returns.clone(), arguments))],
            returns,
        });
    }
}

/// One entry of the field and its type, from `reads` of the `parts` that hold it.
fn stored_value(field: &Field, mut reads: Vec<Expr>, parts: &[&Member]) -> Option<(Expr, Type)> {
    let (held, is_row_major) = parts.first().map(|part| (part.ty.clone(), part.row_major))?;
    let (&model::Type::Numeric(scalar, shape @ Shape::Matrix { columns, rows }), false) =
        (field.ty.innermost(), is_row_major)
    else {
        let held = match held {
            Type::Numeric(scalar, _) if reads.len() > 1 => {
                let vector = Type::Numeric(scalar, Shape::of_lanes(reads.len()));
                return Some((Expr::Construct(vector.clone(), reads), vector));
            }
            Type::Numeric(scalar, _) if field.dense => Type::Numeric(scalar, Shape::Scalar),
            other => other,
        };
        return Some((reads.pop()?, held));
    };
    let lying =
        if field.row_major { Shape::Matrix { columns: rows, rows: columns } } else { shape };
    let matrix = if reads.len() == 1 {
        reads.pop()?
    } else {
        Expr::Construct(Type::Numeric(scalar, lying), reads)
    };
    let value = if field.row_major { matrix.transposed() } else { matrix };
    Some((value, Type::Numeric(scalar, shape)))
}

/// How `indices` reach one entry of a field that is declared with `levels` of array.
fn subscripts(field: &Field, indices: &[String], levels: usize) -> Vec<Expr> {
    let with = |left, op, number| Expr::binary(op, left, Expr::Integer(number));
    match indices {
        [index] if field.dense => {
            [BinaryOp::Divide, BinaryOp::Remainder].map(|op| with(Expr::name(index), op, 4)).into()
        }
        [first, rest @ ..] if levels < indices.len() => {
            vec![flat_index(Expr::name(first), rest.iter().map(Expr::name), &field.ty)]
        }
        _ => indices.iter().map(Expr::name).collect(),
    }
}

/// The position of an entry in an array of arrays that is held as one long array.
pub(super) fn flat_index(
    first: Expr,
    rest: impl Iterator<Item = Expr>,
    ty: &crate::model::Type,
) -> Expr {
    // The lengths are numbers, since ES would not multiply an `int` by a `uint` constant.
    rest.zip(ty.lengths().skip(1)).fold(first, |outer, (index, length)| {
        let start = Expr::binary(BinaryOp::Multiply, outer, Expr::Integer(length));
        Expr::binary(BinaryOp::Add, start, index)
    })
}
