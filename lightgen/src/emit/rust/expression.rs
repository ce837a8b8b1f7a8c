//! Typed expressions as Rust, with the interpreter's arithmetic exactly.
//!
//! Vectors are plain arrays, so an operation on them is its scalar form inside `map` or `zip`.

use std::cell::Cell;

use proc_macro2::{Delimiter, Group, Ident, TokenStream};
use quote::{ToTokens, quote};

use super::print::{literal, number};
use super::support::{Maths, Support};
use super::{names, values};
use crate::emit::naming::{Namespace, letters, snake};
use crate::keyword::{Keyword, Scalar};
use crate::model::{BinaryOp, Builtin, Input, Node, Op, Shape, Step, Type, Typed, UnaryOp};
use crate::source::Name;

pub(super) struct Printer<'a> {
    /// The variable that holds the light or the struct.
    source: Ident,
    reads_source: Cell<bool>,
    locals: Vec<Ident>,
    /// Closures' parameters, which hide no local.
    lanes: [Ident; 3],
    support: &'a Support,
}

/// Keeps an operand whole. prettyplease adds parentheses only where they are needed.
pub(super) fn grouped(expr: TokenStream) -> TokenStream {
    Group::new(Delimiter::None, expr).into_token_stream()
}

impl<'a> Printer<'a> {
    pub fn new(source: &str, locals: &[(Name, Typed)], support: &'a Support) -> Self {
        let mut scope = Namespace::new("Rust");
        [source, "packed"].into_iter().for_each(|name| scope.reserve(name));
        let locals = locals
            .iter()
            .map(|(name, _)| names::ident(&scope.fresh(&snake(&name.value))))
            .collect();
        let lanes = ["x", "y", "z"].map(|name| names::ident(&scope.fresh(name)));
        Self {
            source: names::ident(source),
            reads_source: Cell::new(false),
            locals,
            lanes,
            support,
        }
    }

    pub fn locals(&self) -> &[Ident] {
        &self.locals
    }

    /// The pattern for the source, once everything that may read it is printed.
    pub fn binding(&self) -> TokenStream {
        if self.reads_source.get() { self.source.to_token_stream() } else { quote!(_) }
    }

    pub fn expr(&self, typed: &Typed) -> TokenStream {
        grouped(match &typed.node {
            Node::Constant(Some(constant)) => {
                names::constant(&constant.header.name.value).into_token_stream()
            }
            Node::Constant(None) => values::numeric(&typed.value),
            Node::Input(input) => self.input(input),
            Node::Local(index) => self.locals.get(*index).to_token_stream(),
            Node::Apply(op, arguments) => self.apply(op, arguments, typed),
        })
    }

    fn input(&self, input: &Input) -> TokenStream {
        self.reads_source.set(true);
        let path =
            input.steps.iter().fold(self.source.to_token_stream(), |outer, step| match step {
                Step::Field(field) => {
                    let name = names::field(field);
                    quote!(#outer.#name)
                }
                Step::Entry(index) => {
                    let index = number(*index as u64);
                    quote!(#outer[#index])
                }
            });
        match &input.ty {
            Type::Enum(item) if item.is_flags => quote!(#path.0),
            Type::Enum(_) => quote!(#path as u32),
            _ => path,
        }
    }

    fn apply(&self, op: &Op, arguments: &[Typed], result: &Typed) -> TokenStream {
        let operands: Vec<(TokenStream, Shape)> =
            arguments.iter().map(|argument| (self.expr(argument), argument.value.shape)).collect();
        let Some(((first, shape), scalar)) =
            operands.first().zip(arguments.first().map(Typed::scalar))
        else {
            return quote!();
        };
        let is_matrix = |(_, shape): &(_, Shape)| matches!(shape, Shape::Matrix { .. });
        match op {
            Op::Binary(BinaryOp::Multiply)
                if operands.iter().any(is_matrix)
                    && operands.iter().all(|(_, shape)| *shape != Shape::Scalar) =>
            {
                self.product(&operands, scalar)
            }
            Op::Unary(op) => self.lanewise(&operands, &|lanes| unary(*op, scalar, lanes)),
            Op::Binary(op) => self.lanewise(&operands, &|lanes| self.binary(*op, scalar, lanes)),
            Op::Builtin(Builtin::Select) => self.select(arguments, operands),
            Op::Builtin(builtin) => self.builtin(*builtin, scalar, &operands),
            Op::Construct(..) if operands.len() == 1 && *shape == result.value.shape => {
                self.lanewise(&operands, &|lanes| convert(scalar, result.scalar(), lanes))
            }
            Op::Construct(..) => self.construct(result.value.shape, &operands),
            Op::Index(index) => {
                let index = number(*index as u64);
                quote!(#first[#index])
            }
            Op::Swizzle(lanes) => {
                match &lanes.iter().copied().map(number).collect::<Vec<_>>()[..] {
                    [lane] => quote!(#first[#lane]),
                    lanes => {
                        self.support.maths(Maths::Swizzle, &[first.clone(), quote!([#(#lanes),*])])
                    }
                }
            }
        }
    }

    /// Applies `scalar_form` in every lane. A scalar operand is the same in all.
    pub fn lanewise(
        &self,
        operands: &[(TokenStream, Shape)],
        scalar_form: &dyn Fn(&[TokenStream]) -> TokenStream,
    ) -> TokenStream {
        let (mut arrays, mut parameters, mut inner) = (Vec::new(), Vec::new(), Vec::new());
        for (operand, shape) in operands {
            let Some((part, name)) = shape.part().zip(self.lanes.get(arrays.len())) else {
                inner.push((operand.clone(), Shape::Scalar));
                continue;
            };
            arrays.push(operand.clone());
            parameters.push(name);
            inner.push((name.to_token_stream(), part));
        }
        if arrays.is_empty() {
            return scalar_form(&inner.into_iter().map(|(operand, _)| operand).collect::<Vec<_>>());
        }
        let body = self.lanewise(&inner, scalar_form);
        let closure = quote!(|#(#parameters),*| #body);
        match &arrays[..] {
            [only] => quote!(#only.map(#closure)),
            [_, _] => self.support.maths(Maths::Zip, &[arrays, vec![closure]].concat()),
            _ => self.support.maths(Maths::ZipThree, &[arrays, vec![closure]].concat()),
        }
    }

    fn binary(&self, op: BinaryOp, scalar: Scalar, lanes: &[TokenStream]) -> TokenStream {
        let (symbol, wrapping) = match op {
            BinaryOp::Or => ("||", ""),
            BinaryOp::And => ("&&", ""),
            BinaryOp::Equal => ("==", ""),
            BinaryOp::NotEqual => ("!=", ""),
            BinaryOp::Less => ("<", ""),
            BinaryOp::LessOrEqual => ("<=", ""),
            BinaryOp::Greater => (">", ""),
            BinaryOp::GreaterOrEqual => (">=", ""),
            BinaryOp::BitOr => ("|", ""),
            BinaryOp::BitXor => ("^", ""),
            BinaryOp::BitAnd => ("&", ""),
            BinaryOp::ShiftLeft => ("<<", "wrapping_shl"),
            BinaryOp::ShiftRight => (">>", "wrapping_shr"),
            BinaryOp::Add => ("+", "wrapping_add"),
            BinaryOp::Subtract => ("-", "wrapping_sub"),
            BinaryOp::Multiply => ("*", "wrapping_mul"),
            BinaryOp::Divide if !scalar.is_float() => {
                return self.support.maths(Maths::Divide(scalar), lanes);
            }
            BinaryOp::Remainder if !scalar.is_float() => {
                return self.support.maths(Maths::Remainder(scalar), lanes);
            }
            BinaryOp::Divide => ("/", ""),
            BinaryOp::Remainder => ("%", ""),
        };
        if !scalar.is_float() && !wrapping.is_empty() {
            return method(scalar, wrapping, lanes);
        }
        let (symbol, left, right) = (literal(symbol), lanes.first(), lanes.get(1));
        quote!(#left #symbol #right)
    }

    fn product(&self, operands: &[(TokenStream, Shape)], scalar: Scalar) -> TokenStream {
        let helper = match operands {
            [(_, Shape::Vector(_)), _] => Maths::VectorTimesMatrix(scalar),
            [_, (_, Shape::Vector(_))] => Maths::MatrixTimesVector(scalar),
            _ => Maths::MatrixTimesMatrix(scalar),
        };
        self.support
            .maths(helper, &operands.iter().map(|(operand, _)| operand.clone()).collect::<Vec<_>>())
    }

    fn select(&self, arguments: &[Typed], mut operands: Vec<(TokenStream, Shape)>) -> TokenStream {
        // Between two bare numbers nothing else would tell Rust the type.
        if let ([no, yes, _], [(first, _), ..]) = (arguments, &mut operands[..])
            && no.is_constant()
            && yes.is_constant()
        {
            let ty = values::ty(&Type::Numeric(no.scalar(), no.value.shape));
            *first = quote!(::core::convert::identity::<#ty>(#first));
        }
        let choose = |lanes: &[TokenStream]| {
            let [no, yes, condition] = [0, 1, 2].map(|index| lanes.get(index));
            quote!(if #condition { #yes } else { #no })
        };
        match &operands[..] {
            [(no, a), (yes, b), (condition, Shape::Scalar)] if a == b => {
                choose(&[no.clone(), yes.clone(), condition.clone()])
            }
            _ => self.lanewise(&operands, &choose),
        }
    }

    fn builtin(
        &self,
        builtin: Builtin,
        scalar: Scalar,
        operands: &[(TokenStream, Shape)],
    ) -> TokenStream {
        use Builtin::*;
        let helper = |builtin, arguments: &[TokenStream]| {
            self.support.maths(Maths::builtin(builtin, scalar), arguments)
        };
        let each = |form: &dyn Fn(&[TokenStream]) -> TokenStream| self.lanewise(operands, form);
        let standard = match builtin {
            Abs if matches!(scalar, Scalar::U32 | Scalar::U64) => {
                return each(&|lanes| quote!(#(#lanes)*));
            }
            Abs if !scalar.is_float() => "wrapping_abs",
            Log => "ln",
            Pow => "powf",
            Round => "round_ties_even",
            Abs | Acos | Asin | Atan | Atan2 | Ceil | Cos | Exp | Exp2 | Floor | Log2 | Sin
            | Sqrt | Tan | Trunc => builtin.word(),
            Saturate => {
                return each(&|lanes| {
                    helper(Clamp, &[lanes, &[quote!(0.0), quote!(1.0)]].concat())
                });
            }
            Clamp | Degrees | Fract | InverseSqrt | Max | Min | Mix | Radians | Select | Sign
            | Smoothstep | Step => {
                return each(&|lanes| helper(builtin, lanes));
            }
            All | Any | Cross | Distance | Dot | Length | Normalize | NormalizeOrZero => {
                let is_scalar = operands.iter().all(|(_, shape)| *shape == Shape::Scalar);
                let vectors = operands.iter().map(|(operand, _)| {
                    if is_scalar { quote!([#operand]) } else { operand.clone() }
                });
                let lane = (is_scalar && matches!(builtin, Normalize | NormalizeOrZero))
                    .then(|| quote!([0]));
                let call = helper(builtin, &vectors.collect::<Vec<_>>());
                return quote!(#call #lane);
            }
        };
        each(&|lanes| method(scalar, standard, lanes))
    }

    fn construct(&self, shape: Shape, operands: &[(TokenStream, Shape)]) -> TokenStream {
        let whole = operands.iter().map(|(operand, _)| operand);
        if let ([(only, Shape::Scalar)], Shape::Vector(count)) = (operands, shape) {
            let count = number(count);
            return quote!([#only; #count]);
        }
        if operands.iter().all(|(_, part)| Some(*part) == shape.part()) {
            return quote!([#(#whole),*]);
        }
        // Takes the operands apart and puts their lanes together again, evaluating each once.
        let (mut patterns, mut lanes) = (Vec::new(), Vec::new());
        for (_, part) in operands {
            let names = (lanes.len()..lanes.len() + part.lanes())
                .map(|index| names::ident(&letters(index)));
            let names: Vec<Ident> = names.collect();
            patterns.push(if *part == Shape::Scalar {
                quote!(#(#names)*)
            } else {
                quote!([#(#names),*])
            });
            lanes.extend(names.iter().map(ToTokens::to_token_stream));
        }
        let value = values::nested(lanes, shape);
        quote!({ let (#(#patterns,)*) = (#(#whole,)*); #value })
    }
}

/// `f32::cos(x)`, which needs neither parentheses nor a typed receiver.
fn method(scalar: Scalar, name: &str, arguments: &[TokenStream]) -> TokenStream {
    let (ty, name) = (values::scalar(scalar), names::ident(name));
    quote!(#ty::#name(#(#arguments),*))
}

fn unary(op: UnaryOp, scalar: Scalar, lanes: &[TokenStream]) -> TokenStream {
    match op {
        UnaryOp::Negate if scalar.is_float() => quote!(-#(#lanes)*),
        UnaryOp::Negate => method(scalar, "wrapping_neg", lanes),
        UnaryOp::Not | UnaryOp::Complement => quote!(!#(#lanes)*),
    }
}

fn convert(from: Scalar, to: Scalar, lanes: &[TokenStream]) -> TokenStream {
    let (ty, zero) =
        (values::scalar(to), values::initial(None, &Type::Numeric(from, Shape::Scalar)));
    match (from, to) {
        (_, Scalar::Bool) => quote!(#(#lanes)* != #zero),
        (Scalar::Bool, _) => quote!(#ty::from(#(#lanes)*)),
        _ => quote!(#(#lanes)* as #ty),
    }
}
