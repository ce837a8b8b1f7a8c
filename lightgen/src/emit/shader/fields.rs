//! Reads and writes the fields of a struct's value, however a shader holds them.
//!
//! Where a function takes `used`, it adds to that the globals which its result names.

use std::collections::{BTreeSet, HashMap};

use super::code::{Access, Expr, Intrinsic, Statement, Type};
use super::declarations::{ArrayLength, FieldAccess, Struct};
use super::declarer::Declarer;
use crate::layout::fit::{FittedMember, Form, Part};
use crate::model::{self, Field, Record, Shape, Slot, Step};
use crate::scalar::Scalar;

impl FieldAccess {
    /// What holds one entry, given the struct and then its indices.
    pub fn stored_at(&self, arguments: &[Expr]) -> Expr {
        substituted(&self.stored, &self.parameters, arguments)
    }

    /// The value of that entry, of the type `returns`.
    pub fn read(&self, arguments: Vec<Expr>, used: &mut BTreeSet<String>) -> Expr {
        used.extend(self.getter.clone());
        match &self.getter {
            Some(getter) => Expr::Call(getter.clone(), arguments),
            None => self.stored_at(&arguments),
        }
    }
}

impl Declarer<'_> {
    /// The type in which an encoder takes such a value, and a decoder gives it.
    pub fn value_type(&self, ty: &model::Type) -> Type {
        match ty {
            model::Type::Struct(record) => self.type_of(record),
            model::Type::Array(..) => {
                let lengths = match self.language.capabilities.has_nested_arrays {
                    true => ty.lengths().collect(),
                    false => vec![ty.lengths().product()],
                };
                Type::Array(Box::new(self.value_type(ty.innermost())), lengths)
            }
            _ => Type::Numeric(ty.lanes().0, ty.lanes().1),
        }
    }

    /// This part of a slot, given the value of the `whole`.
    pub fn part_of_slot(&mut self, whole: Expr, slot: &Slot, used: &mut BTreeSet<String>) -> Expr {
        let Some(part) = &slot.part_of else { return whole };
        let (start, wanted) =
            (self.value_type(part.whole.innermost()), Type::Numeric(slot.ty().0, slot.ty().1));
        self.follow((whole, start), &part.steps, &wanted, used)
    }

    /// What the `steps` lead to, as the type that is `wanted`. They start from a value of the type
    /// `ty`, or an array of those.
    pub fn follow(
        &mut self,
        (mut value, mut ty): (Expr, Type),
        steps: &[Step],
        wanted: &Type,
        used: &mut BTreeSet<String>,
    ) -> Expr {
        for run in steps.chunk_by(|_, next| matches!(next, Step::Entry(_))) {
            let indices = run.iter().filter_map(|step| match step {
                Step::Entry(index) => Some(Expr::Integer(*index as u64)),
                Step::Field(_) => None,
            });
            let Some(Step::Field(field)) = run.first() else {
                value = indices.fold(value, Expr::index);
                continue;
            };
            let Some(access) = self.access(&ty, field) else {
                return self.unreachable("a field is in no declared struct");
            };
            (value, ty) =
                (access.read([value].into_iter().chain(indices).collect(), used), access.returns);
        }
        converted(value, &ty, wanted)
    }

    /// One entry of `field` as it is stored, in the type `held`.
    pub fn encoded(
        &mut self,
        field: &Field,
        value: Expr,
        held: &Type,
        used: &mut BTreeSet<String>,
    ) -> Expr {
        let (scalar, shape) = field.ty.innermost().lanes();
        match &field.coding {
            Some(coding) => {
                let call = self.library_function(&coding.encoder).call(vec![value]);
                if let Expr::Call(name, _) = &call {
                    used.insert(name.clone());
                }
                call
            }
            None if field.is_float_bits() => Expr::intrinsic(
                Intrinsic::Bitcast { from: scalar, to: Scalar::F32, shape },
                [value],
            ),
            None => converted(value, &Type::Numeric(scalar.on_host(), shape), held),
        }
    }

    /// What one `member` of a struct holds of its field, given all that is `stored` of that.
    pub fn share_of(&self, member: &FittedMember, stored: Expr) -> Expr {
        match (&member.part, &member.form) {
            (Part::Piece(_, lane), Form::Numeric(_, Shape::Scalar)) => stored.lane(*lane),
            (Part::Piece(field, index), _) => {
                let lying = if field.row_major { stored.transposed() } else { stored };
                lying.column((*index).into(), self.language.capabilities)
            }
            (Part::Field(field), Form::Numeric(..)) if field.row_major => stored.transposed(),
            _ => stored,
        }
    }

    /// `target` is a place, or a matrix or a vector that is put together from places.
    pub fn assign(&mut self, target: Expr, value: Expr) -> Vec<Statement> {
        match target {
            Expr::Intrinsic(Intrinsic::Transpose, inner) => {
                let rows = Expr::intrinsic(Intrinsic::Transpose, [value]);
                inner.into_iter().flat_map(|inner| self.assign(inner, rows.clone())).collect()
            }
            Expr::Construct(ty, pieces) => {
                let language = self.language.capabilities;
                let piece = |index| match ty {
                    Type::Numeric(_, Shape::Vector(_)) => value.clone().lane(index),
                    _ => value.clone().column(index.into(), language),
                };
                (0..)
                    .zip(pieces)
                    .flat_map(|(index, target)| self.assign(target, piece(index)))
                    .collect()
            }
            other => match other.into_place() {
                Some(place) => vec![Statement::Assign(place, value)],
                None => {
                    vec![Statement::Return(self.unreachable("this cannot be assigned"))]
                }
            },
        }
    }

    pub fn zeroed(&mut self, record: &Record) -> Expr {
        if self.language.capabilities.has_zero_values {
            return Expr::Construct(self.type_of(record), Vec::new());
        }
        let zero = zero(&self.type_of(record), &[], &self.known.declared);
        zero.unwrap_or_else(|| self.unreachable("this struct cannot be zeroed"))
    }
}

/// WGSL holds a `bool` as a `u32`, and expressions have no `f16`.
pub(super) fn converted(value: Expr, from: &Type, to: &Type) -> Expr {
    if from == to { value } else { Expr::Construct(to.clone(), vec![value]) }
}

/// Of an array with these `lengths`. `structs` holds every struct that it may name.
fn zero(ty: &Type, lengths: &[u64], structs: &HashMap<String, Struct>) -> Option<Expr> {
    if let [outer, inner @ ..] = lengths {
        let entries = vec![zero(ty, inner, structs)?; usize::try_from(*outer).ok()?];
        return Some(Expr::Array(ty.clone(), lengths.to_vec(), entries));
    }
    match ty {
        &Type::Numeric(scalar, shape) => Some(Expr::zero(scalar, shape)),
        Type::Atomic(_) | Type::Array(..) => None,
        #[cfg(feature = "hlsl")]
        Type::Nothing => None,
        Type::Named(name) => {
            let members = structs.get(name)?.members.iter().map(|member| {
                let lengths = member.lengths.iter().map(|length| match length {
                    ArrayLength::Runtime => None,
                    ArrayLength::Number(length) | ArrayLength::Constant(_, length) => Some(*length),
                    ArrayLength::Product(lengths) => Some(lengths.iter().product()),
                });
                zero(&member.ty, &lengths.collect::<Option<Vec<_>>>()?, structs)
            });
            Some(Expr::Construct(ty.clone(), members.collect::<Option<_>>()?))
        }
    }
}

/// What a getter reads, with `arguments` in the place of its `parameters`.
fn substituted(read: &Expr, parameters: &[String], arguments: &[Expr]) -> Expr {
    let inner = |expr: &Expr| substituted(expr, parameters, arguments);
    match read {
        Expr::Name(name) => {
            let argument =
                parameters.iter().zip(arguments).find(|(parameter, _)| *parameter == name);
            argument.map_or(read, |(_, argument)| argument).clone()
        }
        Expr::Part(base, access) => inner(base).part(match access.as_ref() {
            Access::Index(index) => Access::Index(inner(index)),
            other => other.clone(),
        }),
        Expr::Binary(op, left, right) => Expr::binary(*op, inner(left), inner(right)),
        Expr::Construct(ty, parts) => {
            Expr::Construct(ty.clone(), parts.iter().map(inner).collect())
        }
        Expr::Intrinsic(intrinsic, parts) => Expr::intrinsic(*intrinsic, parts.iter().map(inner)),
        other => other.clone(),
    }
}
