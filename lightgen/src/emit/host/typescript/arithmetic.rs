//! Operations on single numbers, with the interpreter's results.
//!
//! JavaScript computes in `f64`. For an operator or a square root, rounding that to an `f32` gives
//! exactly what the `f32` operation would.

use super::body::Body;
use super::code::{Code, scalar_type};
use crate::emit::host::braces::lanes::{Arithmetic, fold};
use crate::emit::host::braces::text::joined;
use crate::emit::precedence::Rank;
use crate::keyword::Keyword;
use crate::model::{BinaryOp, Builtin, Lane, Op, Shape, UnaryOp};
use crate::scalar::Scalar;

/// A longer operand gets a variable, which keeps lines readable.
const LONGEST_OPERAND: usize = 72;

impl Arithmetic for Body<'_> {
    type Number = Code;

    fn literal(&mut self, lane: Lane, scalar: Scalar) -> Code {
        Code::literal(lane, scalar)
    }

    fn apply(&mut self, op: &Op, operands: &[Code]) -> Code {
        if let Some(folded) = folded(op, operands) {
            return folded;
        }
        let operands = operands.iter().map(|operand| match operand.text.len() > LONGEST_OPERAND {
            true => self.share(operand.clone(), "term"),
            false => operand.clone(),
        });
        match (op, &operands.collect::<Vec<_>>()[..]) {
            (Op::Unary(op), [x]) => unary(*op, x),
            (Op::Binary(op), [a, b]) => self.binary(*op, a, b),
            (Op::Builtin(Builtin::Select), [no, yes, test]) => select(test, yes, no),
            (Op::Builtin(builtin @ (Builtin::Min | Builtin::Max)), [a, b]) => {
                self.extreme(*builtin, a, b)
            }
            (Op::Builtin(Builtin::Abs), [x]) if x.is_wide() => {
                let x = self.share(x.clone(), "x");
                select(&self.binary(BinaryOp::Less, &x, &zero(&x)), &unary(UnaryOp::Negate, &x), &x)
            }
            (Op::Builtin(builtin), all @ [first, ..]) => function(*builtin, all, first.scalar),
            (Op::Construct(Some(Scalar::Bool), _), [x]) if x.scalar != Scalar::Bool => {
                self.equality(BinaryOp::NotEqual, x, &zero(x))
            }
            (Op::Construct(Some(scalar), _), [x]) => convert(x, *scalar),
            (Op::Bitcast(scalar), [x]) => bitcast(x, *scalar),
            _ => self.module.impossible("an operation has the wrong operands"),
        }
    }

    fn share(&mut self, number: Code, wish: &str) -> Code {
        if number.is_cheap() {
            return number;
        }
        let wish = number.wish.as_deref().unwrap_or(wish);
        let key = format!("{} {}", number.scalar, number.finished().text);
        let shared = self.once(key, |body| vec![body.bind("const", wish, &number)]).pop();
        Code { same_bits: number.same_bits, ..shared.unwrap_or_default() }
    }
}

impl Body<'_> {
    pub(super) fn binary(&mut self, op: BinaryOp, a: &Code, b: &Code) -> Code {
        use BinaryOp::*;
        let (scalar, symbol) = (a.scalar, op.symbol());
        let plain = |op, symbol, ty| Code::binary(&a.finished(), (op, symbol), &b.finished(), ty);
        match op {
            Equal | NotEqual => self.equality(op, a, b),
            Less | LessOrEqual | Greater | GreaterOrEqual => plain(op, symbol, Scalar::Bool),
            // `tsc` takes what follows a `true ||` for unreachable, and then forgets its checks.
            And | Or | BitAnd | BitOr
                if scalar == Scalar::Bool && a.known.or(b.known).is_some() =>
            {
                let (known, other) = if a.known.is_some() { (a, b) } else { (b, a) };
                let decides = known.known == Some(Lane::Bool(matches!(op, Or | BitOr)));
                if decides { known } else { other }.clone()
            }
            And | BitAnd if scalar == Scalar::Bool => plain(And, "&&", scalar),
            And | Or | BitOr if scalar == Scalar::Bool => plain(Or, "||", scalar),
            _ if scalar.is_float() => plain(op, symbol, scalar).raw(),
            Divide | Remainder => self.division(op, a, b),
            Multiply if !a.is_wide() => call("Math.imul", &[a.clone(), b.clone()], scalar).raw(),
            ShiftLeft | ShiftRight if a.is_wide() => {
                let count = self.apply(&Op::Binary(BitAnd), &[b.clone(), unsigned(63)]);
                let count = self.apply(&conversion(Scalar::U64), &[count]);
                Code::binary(&a.finished(), (op, symbol), &count, scalar).raw()
            }
            _ if a.is_wide() || matches!(op, Add | Subtract) => plain(op, symbol, scalar).raw(),
            _ => on_bits(op, a, b),
        }
    }

    fn equality(&mut self, op: BinaryOp, a: &Code, b: &Code) -> Code {
        // `tsc` refuses a comparison with NaN.
        if [a, b].iter().any(|code| code.known.is_some_and(|lane| lane.as_float().is_nan())) {
            return Code::literal(Lane::Bool(op == BinaryOp::NotEqual), Scalar::Bool);
        }
        let (mut a, b) = (a.finished(), b.finished());
        let mut is_narrow = |code: &Code| {
            let is_reference = !code.text.contains('(');
            (is_reference && !self.notes.compared.insert(code.text.clone())) || code.is_narrow
        };
        if a.scalar == Scalar::Bool || (a.text != b.text && is_narrow(&a) & is_narrow(&b)) {
            let text = format!("{} as {}", a.beside(a.rank == Rank::Atom), scalar_type(a.scalar));
            a = Code::new(text, Rank::Loose, a.scalar);
        }
        let symbol = if op == BinaryOp::Equal { "===" } else { "!==" };
        Code::binary(&a, (op, symbol), &b, Scalar::Bool)
    }

    /// As in WGSL, an integer over 0 is itself, with no remainder.
    fn division(&mut self, op: BinaryOp, a: &Code, b: &Code) -> Code {
        let divide = |a: &Code, b: &Code| Code::binary(a, (op, op.symbol()), b, a.scalar).raw();
        if b.known.is_some_and(|lane| lane != Lane::Int(0)) {
            return divide(&a.finished(), b).finished();
        }
        let (a, b) = (self.share(a.clone(), "dividend"), self.share(b.clone(), "divisor"));
        let by_zero = if op == BinaryOp::Divide { a.clone() } else { zero(&a) };
        select(&self.equality(BinaryOp::Equal, &b, &zero(&b)), &by_zero, &divide(&a, &b).finished())
    }

    fn extreme(&mut self, builtin: Builtin, a: &Code, b: &Code) -> Code {
        let (keeps, of_integers, of_floats) = match builtin {
            Builtin::Min => (BinaryOp::LessOrEqual, "Math.min", "least"),
            _ => (BinaryOp::GreaterOrEqual, "Math.max", "greatest"),
        };
        let operands = [a.finished(), b.finished()];
        if matches!(a.scalar, Scalar::I32 | Scalar::U32) {
            return call(of_integers, &operands, a.scalar);
        }
        // Where `b` cannot be a NaN, one comparison does.
        if a.scalar.is_float() && b.known.is_none_or(|lane| lane.as_float().is_nan()) {
            return call(of_floats, &operands, a.scalar);
        }
        let (a, b) = (self.share(a.clone(), "operand"), self.share(b.clone(), "bound"));
        select(&self.binary(keeps, &a, &b), &a, &b.finished())
    }
}

pub(super) fn conversion(scalar: Scalar) -> Op {
    Op::Construct(Some(scalar.on_host()), Shape::Scalar)
}

fn unsigned(value: u32) -> Code {
    Code::literal(Lane::Int(value.into()), Scalar::U32)
}

fn zero(like: &Code) -> Code {
    Code::literal(Lane::Int(0), like.scalar)
}

fn folded(op: &Op, operands: &[Code]) -> Option<Code> {
    let (lane, scalar) = fold(op, operands.iter().map(|code| (code.scalar, code.known)))?;
    let code = Code::literal(lane, scalar);
    Some(if matches!(op, Op::Binary(BinaryOp::BitOr)) { code.in_hexadecimal() } else { code })
}

fn call(name: &str, arguments: &[Code], scalar: Scalar) -> Code {
    let arguments = joined(arguments.iter().map(|argument| &argument.text), ", ");
    Code::atom(format!("{name}({arguments})"), scalar)
}

fn unary(op: UnaryOp, x: &Code) -> Code {
    let symbol = match op {
        UnaryOp::Negate => '-',
        UnaryOp::Not => '!',
        UnaryOp::Complement => '~',
    };
    let x = x.finished();
    let code =
        Code::new(format!("{symbol}{}", x.beside(x.rank == Rank::Atom)), Rank::Prefix, x.scalar);
    if x.scalar.is_float() { code } else { code.raw() }
}

/// JavaScript wraps the operands of these itself, and gives an `i32`, except from `>>>`.
fn on_bits(op: BinaryOp, a: &Code, b: &Code) -> Code {
    let is_logical_shift = op == BinaryOp::ShiftRight && a.scalar == Scalar::U32;
    let code =
        Code::binary(a, (op, if is_logical_shift { ">>>" } else { op.symbol() }), b, a.scalar);
    let clears_sign =
        op == BinaryOp::BitAnd && b.known.is_some_and(|mask| mask < Lane::Int(1 << 31));
    if a.scalar == Scalar::I32 || is_logical_shift || clears_sign { code } else { code.raw() }
}

pub(super) fn select(test: &Code, yes: &Code, no: &Code) -> Code {
    if let Some(Lane::Bool(holds)) = test.known {
        return if holds { yes } else { no }.clone();
    }
    let bare = |code: &Code| code.beside(code.rank != Rank::Loose);
    let has_bits = |code: &Code| code.scalar == Scalar::F32 && code.same_bits.is_some();
    let bits = |code: &Code| Code { same_bits: None, ..bitcast(code, Scalar::U32) };
    let same_bits =
        (has_bits(yes) || has_bits(no)).then(|| Box::new(select(test, &bits(yes), &bits(no))));
    let text = format!("{} ? {} : {}", bare(test), bare(yes), bare(no));
    Code {
        is_raw: yes.is_raw || no.is_raw,
        is_narrow: true,
        same_bits,
        ..Code::new(text, Rank::Loose, yes.scalar)
    }
}

fn function(builtin: Builtin, operands: &[Code], scalar: Scalar) -> Code {
    let mut operands: Vec<Code> = operands.iter().map(Code::finished).collect();
    let name = match builtin {
        Builtin::Pow => "power".into(),
        Builtin::Round => "roundToEven".into(),
        Builtin::Exp2 => {
            operands.insert(0, unsigned(2));
            "Math.pow".into()
        }
        _ => format!("Math.{}", builtin.word()),
    };
    let is_exact = scalar.is_float()
        && matches!(
            builtin,
            Builtin::Abs | Builtin::Ceil | Builtin::Floor | Builtin::Round | Builtin::Trunc
        );
    let code = call(&name, &operands, scalar);
    if is_exact { code } else { code.raw() }
}

/// `to` is no `bool`, unless `x` is one.
pub(super) fn convert(x: &Code, to: Scalar) -> Code {
    use Scalar::*;
    let exact = x.finished();
    let retyped = |code: &Code| Code {
        is_narrow: code.is_narrow,
        wish: code.wish.clone(),
        ..Code::new(code.text.clone(), code.rank, to)
    };
    let limits = |low: i128, high: i128| {
        let limit = |value| Code::literal(Lane::Int(value), to);
        [exact.clone(), limit(low), limit(high)]
    };
    let clamped = |[x, low, high]: [Code; 3]| {
        call("Math.min", &[call("Math.max", &[x, low], to), high], to).raw().finished()
    };
    match (x.scalar, to) {
        _ if x.scalar == to => x.clone(),
        (Bool, _) => select(x, &Code::literal(Lane::Int(1), to), &Code::literal(Lane::Int(0), to)),
        (I32 | U32, I32 | U32) | (I64 | U64, I64 | U64) => retyped(x).raw(),
        (I32 | U32, I64 | U64) => call("BigInt", &[exact], to).raw(),
        (I64 | U64, I32 | U32) => {
            Code::atom(format!("Number(BigInt.asUintN(32, {}))", x.text), to).raw()
        }
        (I64 | U64, F64) => call("Number", &[exact], to),
        (I64 | U64, _) => call("floatOfWide", &[exact], to),
        (_, I32) => clamped(limits(i32::MIN.into(), i32::MAX.into())),
        (_, U32) => clamped(limits(0, u32::MAX.into())),
        (_, I64) => call("saturated", &limits(i64::MIN.into(), i64::MAX.into()), to),
        (_, U64) => call("saturated", &limits(0, u64::MAX.into()), to),
        _ => retyped(&exact).raw(),
    }
}

fn bitcast(x: &Code, to: Scalar) -> Code {
    if let Some(same) = &x.same_bits {
        return convert(same, to);
    }
    let code = match (x.scalar.is_float(), to.is_float()) {
        (true, false) => convert(&call("bitsOfFloat", std::slice::from_ref(x), Scalar::U32), to),
        (false, true) => call("floatOfBits", std::slice::from_ref(x), to),
        _ => return convert(x, to),
    };
    Code { same_bits: Some(Box::new(x.clone())), ..code }
}
