//! Operations on single numbers, with the interpreter's results and no undefined behaviour.

use super::body::Body;
use super::code::{Code, scalar_type};
use super::names;
use crate::emit::host::braces::lanes::{Arithmetic, fold};
use crate::emit::host::braces::text::joined;
use crate::emit::precedence::Rank;
use crate::keyword::Keyword;
use crate::model::{BinaryOp, Builtin, Lane, Op, UnaryOp};
use crate::scalar::Scalar;

/// A longer operand gets a variable, which keeps lines readable.
const LONGEST_OPERAND: usize = 80;

impl Arithmetic for Body<'_> {
    type Number = Code;

    fn literal(&mut self, lane: Lane, scalar: Scalar) -> Code {
        Code::literal(lane, scalar)
    }

    fn apply(&mut self, op: &Op, operands: &[Code]) -> Code {
        if let Some((lane, scalar)) =
            fold(op, operands.iter().map(|code| (code.scalar, code.known)))
        {
            return Code::literal(lane, scalar);
        }
        let operands = operands.iter().map(|operand| match operand.text.len() > LONGEST_OPERAND {
            true => self.share(operand.clone(), "term"),
            false => operand.clone(),
        });
        match (op, &operands.collect::<Vec<_>>()[..]) {
            (Op::Unary(op), [x]) => unary(*op, &x.finished()),
            (Op::Binary(op), [a, b]) => binary(*op, a, b),
            (Op::Builtin(Builtin::Select), [no, yes, test]) => select(test, yes, no),
            (Op::Builtin(builtin), all @ [first, ..]) => function(*builtin, all, first.scalar),
            (Op::Construct(Some(scalar), _), [x]) => convert(x, *scalar),
            (Op::Bitcast(scalar), [x]) if x.scalar.is_float() != scalar.is_float() => {
                call(&format!("detail::pun<{}>", scalar_type(*scalar)), &[x], *scalar)
            }
            (Op::Bitcast(scalar), [x]) => convert(x, *scalar),
            _ => self.module.impossible("an operation has the wrong operands"),
        }
    }

    fn share(&mut self, number: Code, wish: &str) -> Code {
        if number.is_cheap() {
            return number;
        }
        let key = format!("{} {}", number.scalar, number.text);
        self.once(key, |body| vec![body.bind("const ", &names::local(wish), &number)])
            .pop()
            .unwrap_or_default()
    }
}

fn call(name: &str, arguments: &[&Code], scalar: Scalar) -> Code {
    let arguments = joined(arguments.iter().map(|argument| argument.finished().text), ", ");
    Code::atom(format!("{name}({arguments})"), scalar)
}

fn is_signed(scalar: Scalar) -> bool {
    matches!(scalar, Scalar::I32 | Scalar::I64)
}

fn unary(op: UnaryOp, x: &Code) -> Code {
    let symbol = match op {
        UnaryOp::Negate if !x.scalar.is_float() => {
            return call("detail::wrapping_neg", &[x], x.scalar);
        }
        UnaryOp::Negate => '-',
        UnaryOp::Not => '!',
        UnaryOp::Complement => '~',
    };
    Code::new(format!("{symbol}{}", x.beside(x.rank == Rank::Atom)), Rank::Prefix, x.scalar)
}

fn binary(op: BinaryOp, a: &Code, b: &Code) -> Code {
    use BinaryOp::*;
    let scalar = a.scalar;
    let helper = |name: &str| call(&format!("detail::{name}"), &[a, b], scalar);
    let is_known_in =
        |range: std::ops::Range<i128>| matches!(b.known, Some(Lane::Int(n)) if range.contains(&n));
    let is_short_shift = is_known_in(0..i128::from(8 * scalar.size()));
    match op {
        Equal | NotEqual | Less | LessOrEqual | Greater | GreaterOrEqual => {
            Code::binary(a, op, b, Scalar::Bool)
        }
        BitAnd if scalar == Scalar::Bool => Code::binary(a, And, b, scalar),
        BitOr if scalar == Scalar::Bool => Code::binary(a, Or, b, scalar),
        Remainder if scalar.is_float() => call("maths::fmod", &[a, b], scalar),
        Multiply if scalar.is_float() => {
            Code { is_product: true, ..Code::binary(a, op, b, scalar) }
        }
        Divide if scalar.is_float() => Code::binary(a, op, b, scalar),
        Add if is_signed(scalar) => helper("wrapping_add"),
        Subtract if is_signed(scalar) => helper("wrapping_sub"),
        Multiply if is_signed(scalar) => helper("wrapping_mul"),
        Divide if !is_known_in(1..i128::MAX) => helper("quotient"),
        Remainder if !is_known_in(1..i128::MAX) => helper("modulo"),
        ShiftLeft if is_signed(scalar) || !is_short_shift => helper("shift_left"),
        ShiftRight if !is_short_shift => helper("shift_right"),
        _ => Code::binary(&a.finished(), op, &b.finished(), scalar),
    }
}

fn select(test: &Code, yes: &Code, no: &Code) -> Code {
    if let Some(Lane::Bool(holds)) = test.known {
        return if holds { yes } else { no }.clone();
    }
    let bare = |code: &Code| code.beside(code.rank != Rank::Loose);
    let text = format!("{} ? {} : {}", bare(test), bare(yes), bare(no));
    Code { is_product: yes.is_product || no.is_product, ..Code::new(text, Rank::Loose, yes.scalar) }
}

fn function(builtin: Builtin, operands: &[Code], scalar: Scalar) -> Code {
    let name = match builtin {
        Builtin::Min => "detail::least".into(),
        Builtin::Max => "detail::greatest".into(),
        Builtin::Abs if !scalar.is_float() => "detail::wrapping_abs".into(),
        Builtin::Abs => "maths::fabs".into(),
        Builtin::Round => "maths::nearbyint".into(),
        _ => format!("maths::{}", builtin.word()),
    };
    call(&name, &operands.iter().collect::<Vec<_>>(), scalar)
}

pub(super) fn convert(x: &Code, to: Scalar) -> Code {
    let (to, ty) = (to.on_host(), scalar_type(to));
    match to {
        _ if x.scalar == to => x.clone(),
        Scalar::Bool => {
            Code::binary(x, BinaryOp::NotEqual, &Code::literal(Lane::Int(0), x.scalar), to)
        }
        _ if x.scalar.is_float() && !to.is_float() => {
            call(&format!("detail::saturated<{ty}>"), &[x], to)
        }
        _ => call(&format!("static_cast<{ty}>"), &[x], to),
    }
}
