//! Scalars, vectors and matrices, from a block's words and back.

use super::address::Address;
use super::loader::Loader;
use crate::emit::shader::code::{Expr, Intrinsic, Statement, Type};
use crate::emit::shader::words::{widened, with};
use crate::layout::{FieldLayout, Matrix, Stored, WORD};
use crate::model::{BinaryOp, Shape, format_function};
use crate::scalar::Scalar;

fn bitcast(value: Expr, (from, to): (Scalar, Scalar), count: usize) -> Expr {
    let cast = Intrinsic::Bitcast { from, to, shape: Shape::of_lanes(count) };
    match [from, to].map(|own| matches!(own, Scalar::F32 | Scalar::I32)) {
        [false, false] => value,
        _ => Expr::intrinsic(cast, [value]),
    }
}

fn converted(value: Expr, to: Scalar) -> Expr {
    Expr::Construct(Type::Numeric(to, Shape::Scalar), vec![value])
}

/// The lanes of one entry of a field that is no struct, as a struct's member holds them.
pub(super) fn held_lanes(placed: &FieldLayout) -> (Scalar, Shape) {
    match placed.field.stored_lanes() {
        (_, shape) if placed.field.is_float_bits() => (Scalar::F32, shape),
        (Scalar::Bool, shape) => (Scalar::U32, shape),
        other => other,
    }
}

impl Loader<'_, '_> {
    /// One entry of a field that is no struct, with these lanes.
    pub(super) fn load_entry(
        &mut self,
        placed: &FieldLayout,
        at: &Address,
        (scalar, shape): (Scalar, Shape),
    ) -> Expr {
        let Stored::Matrix(Matrix { vectors, lanes, stride, row_major, .. }) =
            placed.ty.innermost().stored
        else {
            return self.load_lanes(at, scalar, shape.lanes());
        };
        let each = (0..vectors.into())
            .map(|index: u64| self.load_lanes(&at.plus(index * stride), scalar, lanes.into()));
        let lying = Type::Numeric(scalar, Shape::Matrix { columns: vectors, rows: lanes });
        let matrix = Expr::Construct(lying, each.collect());
        if row_major { matrix.transposed() } else { matrix }
    }

    pub(super) fn store_entry(
        &mut self,
        placed: &FieldLayout,
        at: &Address,
        value: Expr,
    ) -> Vec<Statement> {
        let (scalar, shape) = held_lanes(placed);
        let Stored::Matrix(Matrix { vectors, lanes, stride, row_major, .. }) =
            placed.ty.innermost().stored
        else {
            return self.store_lanes(at, (scalar, shape.lanes()), value);
        };
        let lying = if row_major { value.transposed() } else { value };
        let each = (0..vectors.into()).flat_map(|index: u64| {
            let vector = lying.clone().column(index, self.declarer.language.capabilities);
            self.store_lanes(&at.plus(index * stride), (scalar, lanes.into()), vector)
        });
        each.collect()
    }

    fn load_lanes(&mut self, at: &Address, scalar: Scalar, count: usize) -> Expr {
        if scalar.size() == WORD {
            return bitcast(self.words(at, count), (Scalar::U32, scalar), count);
        }
        let lanes = (0..count as u64).map(|lane| {
            let at = at.plus(lane * scalar.size());
            if scalar.is_narrow() {
                let bits = self.bits(&at);
                return match scalar {
                    Scalar::F16 => self.format_call("unpack2x16float", bits).lane(0),
                    _ => widened(bits, scalar),
                };
            }
            let [low, high] = [0, WORD].map(|further| self.words(&at.plus(further), 1));
            if scalar == Scalar::F64 {
                return Expr::intrinsic(Intrinsic::Own("asdouble"), [low, high]);
            }
            let high = with(converted(high, Scalar::U64), BinaryOp::ShiftLeft, 32);
            converted(Expr::binary(BinaryOp::BitOr, high, converted(low, Scalar::U64)), scalar)
        });
        Expr::of_lanes(scalar.widened(), lanes.collect())
    }

    fn store_lanes(
        &mut self,
        at: &Address,
        (scalar, count): (Scalar, usize),
        value: Expr,
    ) -> Vec<Statement> {
        if scalar.size() == WORD {
            return vec![Self::store_words(
                at,
                count,
                bitcast(value, (scalar, Scalar::U32), count),
            )];
        }
        let lanes = (0..count as u8).map(|lane| {
            let at = at.plus(u64::from(lane) * scalar.size());
            let value = if count == 1 { value.clone() } else { value.clone().lane(lane) };
            match scalar {
                Scalar::F16 => {
                    let bits = self.format_call("encode_f16", value);
                    self.store_bits(&at, scalar.size(), bits)
                }
                Scalar::F64 => {
                    let words =
                        Expr::intrinsic(Intrinsic::Own("lightgen_words_of_double"), [value]);
                    Self::store_words(&at, 2, words)
                }
                Scalar::I64 | Scalar::U64 => {
                    let halves = [0, 32].map(|shift| {
                        converted(with(value.clone(), BinaryOp::ShiftRight, shift), Scalar::U32)
                    });
                    Self::store_words(&at, 2, Expr::of_lanes(Scalar::U32, halves.into()))
                }
                _ => self.store_bits(&at, scalar.size(), converted(value, Scalar::U32)),
            }
        });
        lanes.collect()
    }

    fn format_call(&mut self, name: &str, argument: Expr) -> Expr {
        match format_function(name) {
            Some(function) => self.declarer.library_function(&function).call(vec![argument]),
            None => self.declarer.unreachable("a format's function is missing"),
        }
    }
}
