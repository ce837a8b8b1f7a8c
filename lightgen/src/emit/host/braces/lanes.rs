//! Operations on vectors and matrices, as operations on their lanes.
//!
//! Each follows `model/expr` step for step, so a host that rounds every step gets its results.

use std::f64::consts::PI;

use crate::model::BinaryOp::{self, Add, Divide, Multiply, Subtract};
use crate::model::{Builtin, Element, Lane, Op, Shape, Value};
use crate::scalar::Scalar;

/// A language's arithmetic on single numbers.
pub(crate) trait Arithmetic {
    type Number: Clone;

    fn literal(&mut self, lane: Lane, scalar: Scalar) -> Self::Number;

    /// An operator, a conversion, or a built-in that this file does not spell out.
    fn apply(&mut self, op: &Op, operands: &[Self::Number]) -> Self::Number;

    /// The same number, computed only once however often it is used. `wish` may name it.
    fn share(&mut self, number: Self::Number, wish: &str) -> Self::Number;
}

/// A value's lanes, column by column.
pub(crate) struct Operand<N> {
    pub lanes: Vec<N>,
    pub scalar: Scalar,
    pub shape: Shape,
}

/// The lanes of `op`'s result, which has this scalar and shape.
pub(crate) fn lower<A: Arithmetic>(
    arithmetic: &mut A,
    op: &Op,
    operands: Vec<Operand<A::Number>>,
    (result, shape): (Scalar, Shape),
) -> Vec<A::Number> {
    let scalar = operands.first().map_or(result, |operand| operand.scalar);
    let shapes: Vec<Shape> = operands.iter().map(|operand| operand.shape).collect();
    let operands: Vec<Vec<A::Number>> = operands.into_iter().map(|own| own.lanes).collect();
    let mut lowering = Lowering { arithmetic, scalar };
    match (op, &operands[..], &shapes[..]) {
        (Op::Swizzle(picks), [base], _) => {
            picks.iter().filter_map(|pick| base.get(usize::from(*pick)).cloned()).collect()
        }
        (Op::Index(index), [base], _) => {
            base.chunks(shape.lanes()).nth(*index).unwrap_or_default().to_vec()
        }
        (Op::Construct(..), ..) => {
            let convert = Op::Construct(Some(result), Shape::Scalar);
            let lanes = lowering.each(&convert, &[operands.concat()]);
            lowering.widened(lanes, shape.lanes())
        }
        (Op::Binary(Multiply), [left, right], [own, other]) => match inner_length(*own, *other) {
            Some(inner) => lowering.product(left, right, inner),
            None => lowering.each(op, &operands),
        },
        (Op::Builtin(Builtin::Transpose), [matrix], [Shape::Matrix { rows, .. }]) => {
            let row = |first| matrix.iter().skip(first).step_by(usize::from(*rows)).cloned();
            (0..usize::from(*rows)).flat_map(row).collect()
        }
        (Op::Builtin(builtin), ..) => lowering.builtin(*builtin, &operands),
        _ => lowering.each(op, &operands),
    }
}

/// What an operation on single numbers gives, if all are known. One that gives a NaN is left to run,
/// since its bits may matter.
pub(crate) fn fold(
    op: &Op,
    operands: impl Iterator<Item = (Scalar, Option<Lane>)>,
) -> Option<(Lane, Scalar)> {
    let values =
        operands.map(|(scalar, lane)| Some(Value::single(Element::Concrete(scalar), lane?)));
    let result = op.at_run_time(values.collect::<Option<Vec<_>>>()?.into_iter())?;
    Some((*result.lanes.first().filter(|lane| !lane.as_float().is_nan())?, result.scalar()))
}

/// The number of terms in each lane of a matrix product. `None` if it is a product lane by lane.
fn inner_length(left: Shape, right: Shape) -> Option<usize> {
    match (left, right) {
        (Shape::Matrix { columns, .. }, Shape::Vector(_) | Shape::Matrix { .. }) => {
            Some(columns.into())
        }
        (Shape::Vector(lanes), Shape::Matrix { .. }) => Some(lanes.into()),
        _ => None,
    }
}

struct Lowering<'a, A> {
    arithmetic: &'a mut A,
    /// The type that the operation works in.
    scalar: Scalar,
}

impl<A: Arithmetic> Lowering<'_, A> {
    fn float(&mut self, value: f64) -> Vec<A::Number> {
        vec![self.arithmetic.literal(Lane::Float(value), self.scalar)]
    }

    fn shared(&mut self, lanes: &[A::Number], wish: &str) -> Vec<A::Number> {
        lanes.iter().map(|lane| self.arithmetic.share(lane.clone(), wish)).collect()
    }

    /// Repeats a scalar in every lane.
    fn widened(&mut self, lanes: Vec<A::Number>, count: usize) -> Vec<A::Number> {
        match &lanes[..] {
            [only] if count > 1 => vec![self.arithmetic.share(only.clone(), "factor"); count],
            _ => lanes,
        }
    }

    fn each(&mut self, op: &Op, operands: &[Vec<A::Number>]) -> Vec<A::Number> {
        let count = operands.iter().map(Vec::len).max().unwrap_or(0);
        let operands: Vec<_> =
            operands.iter().map(|lanes| self.widened(lanes.clone(), count)).collect();
        let lane = |index: usize| {
            let own: Vec<_> = operands.iter().filter_map(|all| all.get(index).cloned()).collect();
            self.arithmetic.apply(op, &own)
        };
        (0..count).map(lane).collect()
    }

    fn binary(&mut self, op: BinaryOp, a: &[A::Number], b: &[A::Number]) -> Vec<A::Number> {
        self.each(&Op::Binary(op), &[a.to_vec(), b.to_vec()])
    }

    /// A comparison's result as 0 or 1.
    fn indicator(&mut self, op: BinaryOp, a: &[A::Number], b: &[A::Number]) -> Vec<A::Number> {
        let test = self.binary(op, a, b);
        self.each(&Op::Construct(Some(self.scalar), Shape::Scalar), &[test])
    }

    /// Joins the lanes from left to right.
    fn reduce(&mut self, op: BinaryOp, lanes: Vec<A::Number>) -> Vec<A::Number> {
        let join = |total, lane| self.arithmetic.apply(&Op::Binary(op), &[total, lane]);
        lanes.into_iter().reduce(join).into_iter().collect()
    }

    fn dot(&mut self, a: &[A::Number], b: &[A::Number]) -> Vec<A::Number> {
        let terms = self.binary(Multiply, a, b);
        self.reduce(Add, terms)
    }

    /// A vector on the left is one row, and a vector on the right is one column.
    fn product(&mut self, left: &[A::Number], right: &[A::Number], inner: usize) -> Vec<A::Number> {
        let (left, right) = (self.shared(left, "left"), self.shared(right, "right"));
        let (rows, mut lanes) = (left.len() / inner, Vec::new());
        for column in right.chunks(inner) {
            for row in 0..rows {
                let row: Vec<_> = left.iter().skip(row).step_by(rows).cloned().collect();
                lanes.extend(self.dot(&row, column));
            }
        }
        lanes
    }

    fn call(&mut self, builtin: Builtin, operands: &[&[A::Number]]) -> Vec<A::Number> {
        let operands: Vec<_> = operands.iter().map(|lanes| lanes.to_vec()).collect();
        self.builtin(builtin, &operands)
    }

    fn builtin(&mut self, builtin: Builtin, operands: &[Vec<A::Number>]) -> Vec<A::Number> {
        match (builtin, operands) {
            (Builtin::All, [v]) => self.reduce(BinaryOp::And, v.clone()),
            (Builtin::Any, [v]) => self.reduce(BinaryOp::Or, v.clone()),
            (Builtin::Clamp, [x, low, high]) => {
                let raised = self.call(Builtin::Max, &[x, low]);
                self.call(Builtin::Min, &[&raised, high])
            }
            (Builtin::Cross, [a, b]) => self.cross(a, b),
            (Builtin::Degrees | Builtin::Radians, [x]) => {
                let is_degrees = builtin == Builtin::Degrees;
                let factor = self.float(if is_degrees { 180.0 / PI } else { PI / 180.0 });
                self.binary(Multiply, x, &factor)
            }
            (Builtin::Distance, [a, b]) => {
                let difference = self.binary(Subtract, a, b);
                self.call(Builtin::Length, &[&difference])
            }
            (Builtin::Dot, [a, b]) => self.dot(a, b),
            (Builtin::Fract, [x]) => {
                let x = self.shared(x, "x");
                let whole = self.call(Builtin::Floor, &[&x]);
                self.binary(Subtract, &x, &whole)
            }
            (Builtin::InverseSqrt, [x]) => {
                let (one, root) = (self.float(1.0), self.call(Builtin::Sqrt, &[x]));
                self.binary(Divide, &one, &root)
            }
            (Builtin::Length, [v]) => {
                let v = self.shared(v, "component");
                let squared = self.dot(&v, &v);
                self.call(Builtin::Sqrt, &[&squared])
            }
            (Builtin::Mix, [a, b, weight]) => {
                let (one, weight) = (self.float(1.0), self.shared(weight, "weight"));
                let rest = self.binary(Subtract, &one, &weight);
                let (a, b) = (self.binary(Multiply, a, &rest), self.binary(Multiply, b, &weight));
                self.binary(Add, &a, &b)
            }
            (Builtin::Normalize, [v]) => self.normalize(v).0,
            (Builtin::NormalizeOrZero, [v]) => self.normalize_or_zero(v),
            (Builtin::Reflect, [incident, normal]) => {
                let (incident, normal) =
                    (self.shared(incident, "incident"), self.shared(normal, "normal"));
                let (two, along) = (self.float(2.0), self.dot(&normal, &incident));
                let twice = self.binary(Multiply, &two, &along);
                let change = self.binary(Multiply, &twice, &normal);
                self.binary(Subtract, &incident, &change)
            }
            (Builtin::Saturate, [x]) => {
                let (zero, one) = (self.float(0.0), self.float(1.0));
                self.call(Builtin::Clamp, &[x, &zero, &one])
            }
            (Builtin::Sign, [x]) => {
                let (zero, x) = (self.float(0.0), self.shared(x, "x"));
                let above = self.indicator(BinaryOp::Greater, &x, &zero);
                let below = self.indicator(BinaryOp::Less, &x, &zero);
                self.binary(Subtract, &above, &below)
            }
            (Builtin::Smoothstep, [low, high, x]) => self.smoothstep(low, high, x),
            (Builtin::Step, [edge, x]) => self.indicator(BinaryOp::LessOrEqual, edge, x),
            _ => self.each(&Op::Builtin(builtin), operands),
        }
    }

    fn cross(&mut self, a: &[A::Number], b: &[A::Number]) -> Vec<A::Number> {
        let (a, b) = (self.shared(a, "left"), self.shared(b, "right"));
        let turned = |lanes: &[A::Number], by: usize| -> Vec<_> {
            lanes.iter().cycle().skip(by).take(lanes.len()).cloned().collect()
        };
        let first = self.binary(Multiply, &turned(&a, 1), &turned(&b, 2));
        let second = self.binary(Multiply, &turned(&a, 2), &turned(&b, 1));
        self.binary(Subtract, &first, &second)
    }

    /// The unit vector, and the squared length of `v`.
    fn normalize(&mut self, v: &[A::Number]) -> (Vec<A::Number>, Vec<A::Number>) {
        let v = self.shared(v, "component");
        let squared = self.dot(&v, &v);
        let squared = self.shared(&squared, "squaredLength");
        let scale = self.call(Builtin::InverseSqrt, &[&squared]);
        let scale = self.shared(&scale, "inverseLength");
        (self.binary(Multiply, &v, &scale), squared)
    }

    fn normalize_or_zero(&mut self, v: &[A::Number]) -> Vec<A::Number> {
        let (unit, squared) = self.normalize(v);
        let (zero, infinity) = (self.float(0.0), self.float(f64::INFINITY));
        let is_positive = self.binary(BinaryOp::Greater, &squared, &zero);
        let is_finite = self.binary(BinaryOp::Less, &squared, &infinity);
        let test = self.binary(BinaryOp::And, &is_positive, &is_finite);
        let test = self.shared(&test, "hasLength");
        self.call(Builtin::Select, &[&zero, &unit, &test])
    }

    fn smoothstep(
        &mut self,
        low: &[A::Number],
        high: &[A::Number],
        x: &[A::Number],
    ) -> Vec<A::Number> {
        let low = self.shared(low, "low");
        let (above, width) = (self.binary(Subtract, x, &low), self.binary(Subtract, high, &low));
        let share = self.binary(Divide, &above, &width);
        let t = self.call(Builtin::Saturate, &[&share]);
        let (t, two, three) = (self.shared(&t, "ramp"), self.float(2.0), self.float(3.0));
        let (twice, squared) = (self.binary(Multiply, &two, &t), self.binary(Multiply, &t, &t));
        let ease = self.binary(Subtract, &three, &twice);
        self.binary(Multiply, &squared, &ease)
    }
}
