//! One operation of the model's tree as a shader's expression.

use super::code::{Access, Expr, Function, Intrinsic, Parameter, Statement, Type};
use super::conversions;
use super::language::{Comparison, Helpers, Irregular, Language, Operation};
use crate::model::{BinaryOp, Builtin, Element, Lane, Op, Shape, Typed, UnaryOp, Value};
use crate::scalar::Scalar;

pub(super) fn lower(
    op: &Op,
    operation: &Operation<'_>,
    language: &Language,
    helpers: &mut dyn Helpers,
) -> Expr {
    let (first, (scalar, shape)) = (|| operation.operand(0), operation.result);
    match *op {
        Op::Unary(UnaryOp::Negate) if scalar == Scalar::U32 => {
            Expr::binary(BinaryOp::Subtract, operation.number(Lane::Int(0)), first())
        }
        Op::Unary(UnaryOp::Not) if shape != Shape::Scalar => {
            (language.irregular)(Irregular::NotEach, operation, helpers)
        }
        Op::Unary(op) => Expr::unary(op, first()),
        Op::Binary(op) => binary(op, operation, language, helpers),
        Op::Builtin(builtin) => self::builtin(builtin, operation, language, helpers),
        Op::Construct(..)
            if operation.scalar() == Scalar::F32 && matches!(scalar, Scalar::I32 | Scalar::U32) =>
        {
            conversions::saturating(first(), operation.result, helpers)
        }
        Op::Construct(..) => {
            Expr::Construct(Type::Numeric(scalar, shape), operation.operands.clone())
        }
        Op::Bitcast(Scalar::F32)
            if shape == Shape::Scalar && operation.arguments.iter().all(Typed::is_constant) =>
        {
            Expr::Call(helpers.unique_helper(float_of_bits(operation.scalar())), vec![first()])
        }
        Op::Bitcast(to) => {
            Expr::intrinsic(Intrinsic::Bitcast { from: operation.scalar(), to, shape }, [first()])
        }
        Op::Swizzle(ref lanes) => first().part(Access::Swizzle(lanes.clone())),
        Op::Index(column) if matches!(operation.shape_of(0), Shape::Matrix { .. }) => {
            first().column(column as u64, language.capabilities)
        }
        Op::Index(index) => first().index(Expr::Integer(index as u64)),
    }
}

fn binary(
    op: BinaryOp,
    operation: &Operation<'_>,
    language: &Language,
    helpers: &mut dyn Helpers,
) -> Expr {
    use BinaryOp::*;
    let (is_vector, is_logic) =
        (operation.result.1 != Shape::Scalar, operation.scalar() == Scalar::Bool);
    let spread = |op| Expr::binary(op, operation.spread(0), operation.spread(1));
    let shapes = [0, 1].map(|index| operation.shape_of(index));
    let has_matrix = shapes.iter().any(|shape| matches!(shape, Shape::Matrix { .. }));
    let irregular = match op {
        Multiply if has_matrix && !shapes.contains(&Shape::Scalar) => Irregular::MatrixProduct,
        Add | Subtract | Multiply => {
            return Expr::binary(op, operation.operand(0), operation.operand(1));
        }
        ShiftLeft | ShiftRight => {
            return Expr::binary(op, operation.spread(0), shift_count(operation));
        }
        Divide => Irregular::Divide,
        Remainder => Irregular::Remainder,
        And | BitAnd if is_logic && is_vector => Irregular::AndEach,
        Or | BitOr if is_logic && is_vector => Irregular::OrEach,
        BitAnd if is_logic => return spread(And),
        BitOr if is_logic => return spread(Or),
        And | Or | BitAnd | BitOr | BitXor => return spread(op),
        _ if !is_vector => return spread(op),
        Equal => Irregular::CompareEach(Comparison::Equal),
        NotEqual => Irregular::CompareEach(Comparison::NotEqual),
        Less => Irregular::CompareEach(Comparison::Less),
        LessOrEqual => Irregular::CompareEach(Comparison::LessOrEqual),
        Greater => Irregular::CompareEach(Comparison::Greater),
        GreaterOrEqual => Irregular::CompareEach(Comparison::GreaterOrEqual),
    };
    (language.irregular)(irregular, operation, helpers)
}

/// The count modulo 32. GLSL and SPIR-V leave a greater one undefined, and WGSL refuses it if it
/// is a constant.
fn shift_count(operation: &Operation<'_>) -> Expr {
    let (given, shape) = (operation.operand(1), operation.shape_of(1));
    let masked = match operation.arguments.get(1).filter(|count| count.is_constant()) {
        Some(count) => count.wrapped_shift_count(operation.scalar()).map_or(given, Expr::Number),
        None => {
            let lanes = vec![Lane::Int(31); shape.lanes()];
            let mask = Value::new(Element::Concrete(Scalar::U32), shape, lanes);
            Expr::binary(BinaryOp::BitAnd, given, Expr::Number(mask))
        }
    };
    match (shape, operation.result.1) {
        (Shape::Scalar, wide @ Shape::Vector(_)) => {
            Expr::Construct(Type::Numeric(Scalar::U32, wide), vec![masked])
        }
        _ => masked,
    }
}

fn builtin(
    builtin: Builtin,
    operation: &Operation<'_>,
    language: &Language,
    helpers: &mut dyn Helpers,
) -> Expr {
    let (scalar, shape) = operation.result;
    let intrinsic = match builtin {
        Builtin::Saturate => return (language.irregular)(Irregular::Saturate, operation, helpers),
        Builtin::Select => return (language.irregular)(Irregular::Select, operation, helpers),
        Builtin::Smoothstep => {
            return (language.irregular)(Irregular::Smoothstep, operation, helpers);
        }
        Builtin::NormalizeOrZero => {
            let helper = helpers.helper(normalize_or_zero(shape));
            return Expr::Call(helper, operation.operands.clone());
        }
        Builtin::Sign if scalar == Scalar::U32 => {
            let one = operation.number(Lane::Int(1));
            let ones = match shape {
                Shape::Scalar => one,
                _ => Expr::Construct(Type::Numeric(scalar, shape), vec![one]),
            };
            return Expr::intrinsic(Intrinsic::Min, [operation.operand(0), ones]);
        }
        Builtin::Sign => return (language.irregular)(Irregular::Sign, operation, helpers),
        Builtin::Round => return (language.irregular)(Irregular::Round, operation, helpers),
        // The weight may stay a scalar.
        Builtin::Mix => {
            let arguments = [operation.spread(0), operation.spread(1), operation.operand(2)];
            return Expr::intrinsic(Intrinsic::Mix, arguments);
        }
        Builtin::Abs => Intrinsic::Abs,
        Builtin::Acos => Intrinsic::Acos,
        Builtin::All => Intrinsic::All,
        Builtin::Any => Intrinsic::Any,
        Builtin::Asin => Intrinsic::Asin,
        Builtin::Atan => Intrinsic::Atan,
        Builtin::Atan2 => Intrinsic::Atan2,
        Builtin::Ceil => Intrinsic::Ceil,
        Builtin::Clamp => Intrinsic::Clamp,
        Builtin::Cos => Intrinsic::Cos,
        Builtin::Cross => Intrinsic::Cross,
        Builtin::Degrees => Intrinsic::Degrees,
        Builtin::Distance => Intrinsic::Distance,
        Builtin::Dot => Intrinsic::Dot,
        Builtin::Exp => Intrinsic::Exp,
        Builtin::Exp2 => Intrinsic::Exp2,
        Builtin::Floor => Intrinsic::Floor,
        Builtin::Fract => Intrinsic::Fract,
        Builtin::InverseSqrt => Intrinsic::InverseSqrt,
        Builtin::Length => Intrinsic::Length,
        Builtin::Log => Intrinsic::Log,
        Builtin::Log2 => Intrinsic::Log2,
        Builtin::Max => Intrinsic::Max,
        Builtin::Min => Intrinsic::Min,
        Builtin::Normalize => Intrinsic::Normalize,
        Builtin::Pow => Intrinsic::Pow,
        Builtin::Radians => Intrinsic::Radians,
        Builtin::Reflect => Intrinsic::Reflect,
        Builtin::Transpose => Intrinsic::Transpose,
        Builtin::Sin => Intrinsic::Sin,
        Builtin::Sqrt => Intrinsic::Sqrt,
        Builtin::Step => Intrinsic::Step,
        Builtin::Tan => Intrinsic::Tan,
        Builtin::Trunc => Intrinsic::Trunc,
    };
    Expr::Intrinsic(intrinsic, operation.all_spread())
}

/// As a constant, a NaN would be an error and a denormal might become zero.
fn float_of_bits(from: Scalar) -> Function {
    let cast = Intrinsic::Bitcast { from, to: Scalar::F32, shape: Shape::Scalar };
    Function {
        name: format!("float_of_{from}"),
        doc: Vec::new(),
        parameters: vec![Parameter::Value("bits".into(), Type::Numeric(from, Shape::Scalar))],
        returns: Type::Numeric(Scalar::F32, Shape::Scalar),
        body: vec![Statement::Return(Expr::intrinsic(cast, [Expr::name("bits")]))],
    }
}

fn normalize_or_zero(shape: Shape) -> Function {
    let (ty, vector) = (Type::Numeric(Scalar::F32, shape), Expr::name("v"));
    let compare = |op, bound: f32| {
        let bound = Expr::number(Scalar::F32, Lane::Float(bound.into()));
        Expr::binary(op, Expr::name("squared"), bound)
    };
    let is_usable = Expr::binary(
        BinaryOp::And,
        compare(BinaryOp::Greater, 0.0),
        compare(BinaryOp::LessOrEqual, f32::MAX),
    );
    let squared = Expr::intrinsic(Intrinsic::Dot, [vector.clone(), vector.clone()]);
    let unit = Expr::intrinsic(Intrinsic::Normalize, [vector]);
    let suffix =
        if shape == Shape::Vector(3) { String::new() } else { format!("_{}", shape.spell("f32")) };
    Function {
        name: format!("normalize_or_zero{suffix}"),
        doc: Vec::new(),
        parameters: vec![Parameter::Value("v".into(), ty.clone())],
        body: vec![
            Statement::Let("squared".into(), Type::Numeric(Scalar::F32, Shape::Scalar), squared),
            Statement::If(is_usable, vec![Statement::Return(unit)], Vec::new()),
            Statement::Return(Expr::zero(Scalar::F32, shape)),
        ],
        returns: ty,
    }
}
