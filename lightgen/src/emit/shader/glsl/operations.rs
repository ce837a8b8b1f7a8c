//! Operations in GLSL, with helpers where it leaves undefined what a schema defines.

use crate::emit::shader::code::{Expr, Function, Intrinsic, Parameter, Statement, Type};
use crate::emit::shader::language::{Comparison, Helpers, Irregular, Operation};
use crate::keyword::Keyword;
use crate::model::{BinaryOp, Lane, Shape, UnaryOp};
use crate::scalar::Scalar;

/// GLSL ES has only the first three, which are those of 16 bits.
pub(super) const UNPACKERS: [(&str, &str); 5] = [
    ("unpack2x16float", "unpackHalf2x16"),
    ("unpack2x16snorm", "unpackSnorm2x16"),
    ("unpack2x16unorm", "unpackUnorm2x16"),
    ("unpack4x8snorm", "unpackSnorm4x8"),
    ("unpack4x8unorm", "unpackUnorm4x8"),
];

pub(super) fn intrinsic(intrinsic: Intrinsic) -> &'static str {
    match intrinsic {
        Intrinsic::Abs => "abs",
        Intrinsic::Acos => "acos",
        Intrinsic::All => "all",
        Intrinsic::Any => "any",
        Intrinsic::Asin => "asin",
        Intrinsic::Atan => "atan",
        Intrinsic::Atan2 => "atan",
        Intrinsic::Bitcast { from: Scalar::I32, .. } => "intBitsToFloat",
        Intrinsic::Bitcast { from: Scalar::U32, .. } => "uintBitsToFloat",
        Intrinsic::Bitcast { to: Scalar::I32, .. } => "floatBitsToInt",
        Intrinsic::Bitcast { .. } => "floatBitsToUint",
        Intrinsic::Ceil => "ceil",
        Intrinsic::Clamp => "clamp",
        Intrinsic::Cos => "cos",
        Intrinsic::Cross => "cross",
        Intrinsic::Degrees => "degrees",
        Intrinsic::Distance => "distance",
        Intrinsic::Dot => "dot",
        Intrinsic::Exp => "exp",
        Intrinsic::Exp2 => "exp2",
        Intrinsic::Floor => "floor",
        Intrinsic::Fract => "fract",
        Intrinsic::InverseSqrt => "inversesqrt",
        Intrinsic::Length => "length",
        Intrinsic::Log => "log",
        Intrinsic::Log2 => "log2",
        Intrinsic::Max => "max",
        Intrinsic::Min => "min",
        Intrinsic::Mix => "mix",
        Intrinsic::Normalize => "normalize",
        Intrinsic::Pow => "pow",
        Intrinsic::Radians => "radians",
        Intrinsic::Reflect => "reflect",
        Intrinsic::Round => "roundEven",
        Intrinsic::Sign => "sign",
        Intrinsic::Sin => "sin",
        Intrinsic::Smoothstep => "smoothstep",
        Intrinsic::Sqrt => "sqrt",
        Intrinsic::Step => "step",
        Intrinsic::Tan => "tan",
        Intrinsic::Transpose => "transpose",
        Intrinsic::Trunc => "trunc",
        Intrinsic::Own(name) => name,
    }
}

pub(super) fn irregular(
    irregular: Irregular,
    operation: &Operation<'_>,
    helpers: &mut dyn Helpers,
) -> Expr {
    let own = |name| Expr::Intrinsic(Intrinsic::Own(name), operation.all_spread());
    let [zero, one] = [0, 1].map(|number| operation.number(Lane::Int(number)));
    let [a, b, c] = PARAMETERS.map(Expr::name);
    match irregular {
        Irregular::NotEach => own("not"),
        Irregular::AndEach => {
            lanewise("both", "", Expr::binary(BinaryOp::And, a, b), operation, helpers)
        }
        Irregular::OrEach => {
            lanewise("either", "", Expr::binary(BinaryOp::Or, a, b), operation, helpers)
        }
        Irregular::CompareEach(comparison) => own(match comparison {
            Comparison::Equal => "equal",
            Comparison::NotEqual => "notEqual",
            Comparison::Less => "lessThan",
            Comparison::LessOrEqual => "lessThanEqual",
            Comparison::Greater => "greaterThan",
            Comparison::GreaterOrEqual => "greaterThanEqual",
        }),
        Irregular::Divide => quotient(operation, helpers),
        Irregular::Remainder => remainder(operation, helpers),
        Irregular::Saturate => Expr::intrinsic(Intrinsic::Clamp, [operation.operand(0), zero, one]),
        Irregular::Select if operation.shape_of(2) == Shape::Scalar => {
            Expr::conditional(operation.operand(2), operation.spread(1), operation.spread(0))
        }
        Irregular::Select if operation.scalar().is_float() => own("mix"),
        Irregular::Select => lanewise("select", "", Expr::conditional(c, b, a), operation, helpers),
        Irregular::Smoothstep if has_rising_edges(operation) => {
            Expr::Intrinsic(Intrinsic::Smoothstep, operation.all_spread())
        }
        Irregular::Smoothstep => {
            let [distance, width] =
                [c, b].map(|end| Expr::binary(BinaryOp::Subtract, end, a.clone()));
            let fraction = Expr::binary(BinaryOp::Divide, distance, width);
            let formula = Expr::intrinsic(Intrinsic::Smoothstep, [zero, one, fraction]);
            let doc = "Defined for falling edges too, as in WGSL.";
            lanewise("smoothstep", doc, formula, operation, helpers)
        }
    }
}

fn has_rising_edges(operation: &Operation<'_>) -> bool {
    let [low, high, ..] = operation.arguments else { return false };
    low.is_constant()
        && high.is_constant()
        && low.value.lanes.iter().all(|low| high.value.lanes.iter().all(|high| low < high))
}

/// GLSL leaves `%` undefined for a negative operand, and both operators for 0 and for overflow.
fn is_safe_divisor(op: BinaryOp, operation: &Operation<'_>) -> bool {
    let divisor = operation.arguments.get(1).filter(|divisor| divisor.is_constant());
    divisor.is_some_and(|divisor| !divisor.value.lanes.contains(&Lane::Int(-1)))
        && (op == BinaryOp::Divide || operation.scalar() == Scalar::U32)
}

const ALWAYS_DEFINED: &str = "Defined for every operand, as in WGSL.";

/// The names of a helper's parameters.
const PARAMETERS: [&str; 3] = ["a", "b", "c"];

fn divisor_is(number: i128, operation: &Operation<'_>) -> Expr {
    let [_, divisor, _] = PARAMETERS.map(Expr::name);
    Expr::binary(BinaryOp::Equal, divisor, operation.number(Lane::Int(number)))
}

fn quotient(operation: &Operation<'_>, helpers: &mut dyn Helpers) -> Expr {
    if operation.scalar().is_float() || is_safe_divisor(BinaryOp::Divide, operation) {
        return Expr::binary(BinaryOp::Divide, operation.operand(0), operation.operand(1));
    }
    let [a, b, _] = PARAMETERS.map(Expr::name);
    let mut formula = Expr::binary(BinaryOp::Divide, a.clone(), b);
    if operation.scalar() != Scalar::U32 {
        let negated = Expr::unary(UnaryOp::Negate, a.clone());
        formula = Expr::conditional(divisor_is(-1, operation), negated, formula);
    }
    let formula = Expr::conditional(divisor_is(0, operation), a, formula);
    lanewise("quotient", ALWAYS_DEFINED, formula, operation, helpers)
}

fn remainder(operation: &Operation<'_>, helpers: &mut dyn Helpers) -> Expr {
    let [a, b, _] = PARAMETERS.map(Expr::name);
    let (quotient, zero) =
        (Expr::binary(BinaryOp::Divide, a.clone(), b.clone()), operation.number(Lane::Int(0)));
    let left_by = |quotient| {
        let taken = Expr::binary(BinaryOp::Multiply, b.clone(), quotient);
        Expr::binary(BinaryOp::Subtract, a.clone(), taken)
    };
    let (doc, formula) = match operation.scalar() {
        scalar if scalar.is_float() => {
            let whole = Expr::intrinsic(Intrinsic::Trunc, [quotient]);
            ("Truncates, which mod does not.", left_by(whole))
        }
        _ if is_safe_divisor(BinaryOp::Remainder, operation) => {
            return Expr::binary(BinaryOp::Remainder, operation.operand(0), operation.operand(1));
        }
        Scalar::U32 => {
            let plain = Expr::binary(BinaryOp::Remainder, a.clone(), b.clone());
            (ALWAYS_DEFINED, Expr::conditional(divisor_is(0, operation), zero, plain))
        }
        _ => {
            let is_undefined =
                Expr::binary(BinaryOp::Or, divisor_is(0, operation), divisor_is(-1, operation));
            (ALWAYS_DEFINED, Expr::conditional(is_undefined, zero, left_by(quotient)))
        }
    };
    lanewise("remainder", doc, formula, operation, helpers)
}

/// Calls a helper that applies `formula`, in `a`, `b` and `c`, to each lane.
fn lanewise(
    name: &str,
    doc: &str,
    formula: Expr,
    operation: &Operation<'_>,
    helpers: &mut dyn Helpers,
) -> Expr {
    let (scalar, shape) = operation.result;
    let parameters = || PARAMETERS.into_iter().zip(operation.arguments);
    let function = |shape: Shape, value| Function {
        name: format!(
            "{name}_{}",
            shape.spell(operation.scalar().word()).replace('<', "_").replace('>', "")
        ),
        doc: doc.lines().map(str::to_owned).collect(),
        parameters: parameters()
            .map(|(name, argument)| {
                Parameter::Value(name.into(), Type::Numeric(argument.scalar(), shape))
            })
            .collect(),
        returns: Type::Numeric(scalar, shape),
        body: vec![Statement::Return(value)],
    };
    let mut helper = helpers.helper(function(Shape::Scalar, formula));
    if let Shape::Vector(count) = shape {
        let lanes = (0..count).map(|lane| {
            let arguments = parameters().map(|(name, _)| Expr::name(name).lane(lane));
            Expr::Call(helper.clone(), arguments.collect())
        });
        helper = helpers.helper(function(
            shape,
            Expr::Construct(Type::Numeric(scalar, shape), lanes.collect()),
        ));
    }
    Expr::Call(helper, operation.all_spread())
}
