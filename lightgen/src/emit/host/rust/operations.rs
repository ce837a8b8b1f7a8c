//! Operators, built-ins and constructors as Rust, with the interpreter's arithmetic exactly.
//!
//! Vectors are plain arrays, so an operation on them is its scalar form inside `map` or `zip`.

use proc_macro2::Ident;
use quote::{ToTokens, quote};

use super::code::Code;
use super::maths::Maths;
use super::print::{impossible, number};
use super::support::{Helper, Support};
use super::{names, values};
use crate::emit::precedence::Rank;
use crate::keyword::Keyword;
use crate::model::{BinaryOp, Builtin, Field, Op, Shape, Type, Typed, UnaryOp};
use crate::naming::Locals;
use crate::scalar::Scalar;
use crate::source::letters;

type Operand = (Code, Shape);

pub(super) struct Operations<'a> {
    /// Closures' parameters must hide none of these.
    pub locals: &'a Locals,
    pub support: &'a Support,
}

impl Operations<'_> {
    /// `operands` are the printed `arguments`.
    pub fn apply(
        &self,
        op: &Op,
        arguments: &[Typed],
        operands: Vec<Operand>,
        result: &Typed,
    ) -> Code {
        let Some(((first, shape), scalar)) =
            operands.first().zip(arguments.first().map(Typed::scalar))
        else {
            return Code::atom(quote!());
        };
        let is_matrix = |(_, shape): &Operand| matches!(shape, Shape::Matrix { .. });
        let index = |index: u64| {
            let (base, index) = (first.as_operand(), number(index));
            Code::atom(quote!(#base[#index]))
        };
        match op {
            Op::Binary(BinaryOp::Multiply)
                if operands.iter().any(is_matrix)
                    && operands.iter().all(|(_, shape)| *shape != Shape::Scalar) =>
            {
                self.product(&operands, scalar)
            }
            Op::Unary(op) => self.each(first, *shape, &|lane| unary(*op, scalar, lane)),
            // An operator reads better than a method, but takes only a count that is in range.
            Op::Binary(op @ (BinaryOp::ShiftLeft | BinaryOp::ShiftRight))
                if arguments.last().is_some_and(|count| {
                    count.is_constant() && count.wrapped_shift_count(scalar).is_none()
                }) =>
            {
                self.lanewise(&operands, &|lanes| Code::binary(*op, &lanes[0], &lanes[1]))
            }
            Op::Binary(op) => self.lanewise(&operands, &|lanes| self.binary(*op, scalar, lanes)),
            Op::Builtin(Builtin::Select) => self.select(arguments, operands),
            Op::Builtin(builtin) => self.builtin(*builtin, scalar, &operands),
            Op::Construct(..) if operands.len() == 1 && *shape == result.value.shape => {
                self.each(first, *shape, &|lane| convert(scalar, result.scalar(), lane))
            }
            Op::Construct(..) => construct(result.value.shape, &operands),
            Op::Bitcast(to) => self.each(first, *shape, &|lane| bitcast(scalar, *to, lane)),
            Op::Index(position) => index(*position as u64),
            Op::Swizzle(lanes) => match lanes[..] {
                [lane] => index(lane.into()),
                _ => {
                    let lanes = lanes.iter().copied().map(number);
                    self.helper(Maths::Swizzle, &[first.clone(), Code::atom(quote!([#(#lanes),*]))])
                }
            },
        }
    }

    /// `value`, the host's copy of one entry of `field`, as it is after packing and unpacking.
    pub fn as_stored(&self, value: Code, field: &Field) -> Code {
        match (&field.coding, field.ty.innermost()) {
            (Some(coding), _) => {
                let [encoder, decoder] = [&coding.encoder, &coding.decoder]
                    .map(|function| self.support.function(function));
                Code::atom(quote!(self::#decoder(self::#encoder(#value))))
            }
            (None, &Type::Numeric(Scalar::F16, shape)) => {
                self.support.need(Helper::Half);
                self.each(&value, shape, &|lane| {
                    self.helper(Maths::RoundToF16, std::slice::from_ref(lane))
                })
            }
            _ => value,
        }
    }

    fn helper(&self, helper: Maths, arguments: &[Code]) -> Code {
        let path = self.support.maths(helper);
        Code::atom(quote!(#path(#(#arguments),*)))
    }

    fn each(&self, operand: &Code, shape: Shape, scalar_form: &dyn Fn(&Code) -> Code) -> Code {
        self.lanewise(&[(operand.clone(), shape)], &|lanes| {
            scalar_form(lanes.first().unwrap_or(operand))
        })
    }

    /// Applies `scalar_form` in every lane. A scalar operand is the same in all.
    fn lanewise(&self, operands: &[Operand], scalar_form: &dyn Fn(&[Code]) -> Code) -> Code {
        if operands.iter().all(|(_, shape)| *shape == Shape::Scalar) {
            return scalar_form(&codes(operands));
        }
        let (mut arrays, mut parameters, mut inner) = (Vec::new(), Vec::new(), Vec::new());
        for (operand, shape) in operands {
            let Some((part, wish)) = shape.part().zip(["x", "y", "z"].get(arrays.len())) else {
                inner.push((operand.clone(), Shape::Scalar));
                continue;
            };
            arrays.push(operand.clone());
            let name = names::ident(&self.locals.spare(wish));
            inner.push((Code::atom(&name), part));
            parameters.push(name);
        }

        let body = self.lanewise(&inner, scalar_form);
        let closure = Code::new(quote!(|#(#parameters),*| #body), Rank::Loose);
        match &arrays[..] {
            [only] => {
                let only = only.as_operand();
                Code::atom(quote!(#only.map(#closure)))
            }
            [_, _] => self.helper(Maths::Zip, &[arrays, vec![closure]].concat()),
            _ => self.helper(Maths::ZipThree, &[arrays, vec![closure]].concat()),
        }
    }

    fn binary(&self, op: BinaryOp, scalar: Scalar, lanes: &[Code]) -> Code {
        let [left, right] = lanes else { return Code::atom(impossible()) };
        let wrapping = match op {
            _ if scalar.is_float() => return Code::binary(op, left, right),
            BinaryOp::Divide => return self.helper(Maths::Divide(scalar), lanes),
            BinaryOp::Remainder => return self.helper(Maths::Remainder(scalar), lanes),
            BinaryOp::ShiftLeft => "wrapping_shl",
            BinaryOp::ShiftRight => "wrapping_shr",
            BinaryOp::Add => "wrapping_add",
            BinaryOp::Subtract => "wrapping_sub",
            BinaryOp::Multiply => "wrapping_mul",
            _ => return Code::binary(op, left, right),
        };
        method(scalar, wrapping, lanes)
    }

    fn product(&self, operands: &[Operand], scalar: Scalar) -> Code {
        let helper = match operands {
            [(_, Shape::Vector(_)), _] => Maths::VectorTimesMatrix(scalar),
            [_, (_, Shape::Vector(_))] => Maths::MatrixTimesVector(scalar),
            _ => Maths::MatrixTimesMatrix(scalar),
        };
        self.helper(helper, &codes(operands))
    }

    fn select(&self, arguments: &[Typed], mut operands: Vec<Operand>) -> Code {
        // Between two bare numbers nothing else would tell Rust the type.
        if let ([no, yes, _], [(first, _), ..]) = (arguments, &mut operands[..])
            && no.is_constant()
            && yes.is_constant()
        {
            let ty = values::ty(&Type::Numeric(no.scalar(), no.value.shape));
            *first = Code::atom(quote!(::core::convert::identity::<#ty>(#first)));
        }
        let choose = |lanes: &[Code]| {
            let [no, yes, condition] = [0, 1, 2].map(|index| lanes.get(index));
            Code::new(quote!(if #condition { #yes } else { #no }), Rank::Loose)
        };
        match &operands[..] {
            [(_, no), (_, yes), (_, Shape::Scalar)] if no == yes => choose(&codes(&operands)),
            _ => self.lanewise(&operands, &choose),
        }
    }

    fn builtin(&self, builtin: Builtin, scalar: Scalar, operands: &[Operand]) -> Code {
        use Builtin::*;
        let helper =
            |builtin, arguments: &[Code]| self.helper(Maths::builtin(builtin, scalar), arguments);
        let each = |form: &dyn Fn(&[Code]) -> Code| self.lanewise(operands, form);
        let standard = match builtin {
            Abs if !scalar.is_float() => "wrapping_abs",
            Log => "ln",
            Pow => "powf",
            Round => "round_ties_even",
            Abs | Acos | Asin | Atan | Atan2 | Ceil | Cos | Exp | Exp2 | Floor | Log2 | Sin
            | Sqrt | Tan | Trunc => builtin.word(),
            Saturate => {
                let bounds = [quote!(0.0), quote!(1.0)].map(Code::atom);
                return each(&|lanes| helper(Clamp, &[lanes, &bounds].concat()));
            }
            Clamp | Degrees | Fract | InverseSqrt | Max | Min | Mix | Radians | Select | Sign
            | Smoothstep | Step => {
                return each(&|lanes| helper(builtin, lanes));
            }
            All | Any | Cross | Distance | Dot | Length | Normalize | NormalizeOrZero | Reflect
            | Transpose => {
                let vectors = operands.iter().map(|(operand, shape)| match shape {
                    Shape::Scalar => Code::atom(quote!([#operand])),
                    _ => operand.clone(),
                });
                return helper(builtin, &vectors.collect::<Vec<_>>());
            }
        };
        each(&|lanes| method(scalar, standard, lanes))
    }
}

fn codes(operands: &[Operand]) -> Vec<Code> {
    operands.iter().map(|(code, _)| code.clone()).collect()
}

fn construct(shape: Shape, operands: &[Operand]) -> Code {
    let given = codes(operands);
    if let ([(only, Shape::Scalar)], Shape::Vector(count)) = (operands, shape) {
        let count = number(count);
        return Code::atom(quote!([#only; #count]));
    }
    if operands.iter().all(|(_, part)| Some(*part) == shape.part()) {
        return Code::atom(quote!([#(#given),*]));
    }
    if operands.iter().all(|(_, part)| *part == Shape::Scalar) {
        return Code::atom(values::nested(
            given.iter().map(ToTokens::to_token_stream).collect(),
            shape,
        ));
    }
    // Takes the operands apart and puts their lanes together again, evaluating each once.
    let (mut patterns, mut lanes) = (Vec::new(), Vec::new());
    for (_, part) in operands {
        let names =
            (lanes.len()..lanes.len() + part.lanes()).map(|index| names::ident(&letters(index)));
        let names: Vec<Ident> = names.collect();
        patterns.push(if *part == Shape::Scalar {
            quote!(#(#names)*)
        } else {
            quote!([#(#names),*])
        });
        lanes.extend(names.iter().map(ToTokens::to_token_stream));
    }
    let value = values::nested(lanes, shape);
    Code::new(quote!({ let (#(#patterns,)*) = (#(#given,)*); #value }), Rank::Loose)
}

/// `f32::cos(x)`, which needs neither parentheses nor a typed receiver.
fn method(scalar: Scalar, name: &str, arguments: &[Code]) -> Code {
    let (ty, name) = (values::scalar(scalar), names::ident(name));
    Code::atom(quote!(#ty::#name(#(#arguments),*)))
}

fn unary(op: UnaryOp, scalar: Scalar, lane: &Code) -> Code {
    let operand = lane.as_operand();
    match op {
        UnaryOp::Negate if scalar.is_float() => Code::new(quote!(-#operand), Rank::Prefix),
        UnaryOp::Negate => method(scalar, "wrapping_neg", std::slice::from_ref(lane)),
        UnaryOp::Not | UnaryOp::Complement => Code::new(quote!(!#operand), Rank::Prefix),
    }
}

fn convert(from: Scalar, to: Scalar, lane: &Code) -> Code {
    let (ty, operand) = (values::scalar(to), lane.as_operand());
    match (from, to) {
        (_, Scalar::Bool) => {
            let zero = values::value(None, &Type::Numeric(from, Shape::Scalar));
            Code::binary(BinaryOp::NotEqual, lane, &Code::atom(zero))
        }
        (Scalar::Bool, _) => Code::atom(quote!(#ty::from(#lane))),
        _ => Code::new(quote!(#operand as #ty), Rank::Loose),
    }
}

fn bitcast(from: Scalar, to: Scalar, lane: &Code) -> Code {
    let call = |scalar, name, argument| method(scalar, name, &[argument]);
    let bits = match from {
        Scalar::F32 => call(from, "to_bits", lane.clone()),
        Scalar::I32 => call(from, "cast_unsigned", lane.clone()),
        _ => lane.clone(),
    };
    match to {
        Scalar::F32 => call(to, "from_bits", bits),
        Scalar::I32 => call(Scalar::U32, "cast_signed", bits),
        _ => bits,
    }
}
