//! Generated helpers for expressions. Each follows `model/expr` operation for operation.

use proc_macro2::{Ident, TokenStream};
use quote::quote;

use super::print::impossible;
use super::{names, values};
use crate::keyword::Keyword;
use crate::model::Builtin;
use crate::naming::snake;
use crate::scalar::Scalar;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Maths {
    /// `None` where one generic function serves all types.
    Builtin(Builtin, Option<Scalar>),
    Divide(Scalar),
    Remainder(Scalar),
    MatrixTimesVector(Scalar),
    VectorTimesMatrix(Scalar),
    MatrixTimesMatrix(Scalar),
    RoundToF16,
    Swizzle,
    Zip,
    ZipThree,
}

impl Maths {
    pub fn builtin(builtin: Builtin, scalar: Scalar) -> Self {
        let is_generic = matches!(
            builtin,
            Builtin::All | Builtin::Any | Builtin::Clamp | Builtin::Max | Builtin::Min
        );
        Self::Builtin(builtin, (!is_generic).then_some(scalar))
    }

    fn parts(self) -> (&'static str, Option<Scalar>) {
        match self {
            Self::Builtin(builtin, scalar) => (builtin.word(), scalar),
            Self::Divide(scalar) => ("divide", Some(scalar)),
            Self::Remainder(scalar) => ("remainder", Some(scalar)),
            Self::MatrixTimesVector(scalar) => ("matrix_times_vector", Some(scalar)),
            Self::VectorTimesMatrix(scalar) => ("vector_times_matrix", Some(scalar)),
            Self::MatrixTimesMatrix(scalar) => ("matrix_times_matrix", Some(scalar)),
            Self::RoundToF16 => ("round_to_f16", None),
            Self::Swizzle => ("swizzle", None),
            Self::Zip => ("zip", None),
            Self::ZipThree => ("zip_three", None),
        }
    }

    pub fn name(self) -> Ident {
        match self.parts() {
            (name, None | Some(Scalar::F32)) => names::ident(&snake(name)),
            (name, Some(scalar)) => names::ident(&format!("{}_{scalar}", snake(name))),
        }
    }

    /// `need` notes that it calls another helper, and gives that one's name.
    pub fn definition(self, need: &dyn Fn(Self) -> Ident) -> TokenStream {
        let scalar = self.parts().1.unwrap_or(Scalar::F32);
        let (name, t) = (self.name(), values::scalar(scalar));
        let rest = match self {
            Self::Builtin(builtin, _) => {
                builtin_definition(builtin, scalar, &|other| need(Self::builtin(other, scalar)))
            }
            Self::Divide(_) => quote! { (a: #t, b: #t) -> #t { a.checked_div(b).unwrap_or(a) } },
            Self::Remainder(_) => quote! { (a: #t, b: #t) -> #t { a.checked_rem(b).unwrap_or(0) } },
            Self::MatrixTimesVector(_) => {
                let dot = need(Self::builtin(Builtin::Dot, scalar));
                quote! {
                    <const C: usize, const R: usize>(m: [[#t; R]; C], v: [#t; C]) -> [#t; R] {
                        ::core::array::from_fn(|row| #dot(m.map(|column| column[row]), v))
                    }
                }
            }
            Self::VectorTimesMatrix(_) => {
                let dot = need(Self::builtin(Builtin::Dot, scalar));
                quote! { <const C: usize, const R: usize>(v: [#t; R], m: [[#t; R]; C]) -> [#t; C] { m.map(|column| #dot(v, column)) } }
            }
            Self::MatrixTimesMatrix(_) => {
                let times = need(Self::MatrixTimesVector(scalar));
                quote! {
                    <const C: usize, const K: usize, const R: usize>(a: [[#t; R]; K], b: [[#t; K]; C]) -> [[#t; R]; C] {
                        b.map(|column| #times(a, column))
                    }
                }
            }
            Self::RoundToF16 => quote! {
                (x: f32) -> f32 { let mut bytes = [0; 2]; super::store_f16(&x, &mut bytes); super::load_f16(&bytes) }
            },
            Self::Swizzle => quote! {
                <T: Copy, const N: usize, const M: usize>(v: [T; N], lanes: [usize; M]) -> [T; M] { lanes.map(|lane| v[lane]) }
            },
            Self::Zip => quote! {
                <A: Copy, B: Copy, T, const N: usize>(a: [A; N], b: [B; N], f: impl Fn(A, B) -> T) -> [T; N] {
                    ::core::array::from_fn(|lane| f(a[lane], b[lane]))
                }
            },
            Self::ZipThree => quote! {
                <A: Copy, B: Copy, C: Copy, T, const N: usize>(a: [A; N], b: [B; N], c: [C; N], f: impl Fn(A, B, C) -> T) -> [T; N] {
                    ::core::array::from_fn(|lane| f(a[lane], b[lane], c[lane]))
                }
            },
        };
        quote!(#[inline] pub fn #name #rest)
    }
}

/// All of a function after its name.
fn builtin_definition(
    builtin: Builtin,
    scalar: Scalar,
    need: &dyn Fn(Builtin) -> Ident,
) -> TokenStream {
    let t = values::scalar(scalar);
    let zero = if scalar.is_float() { quote!(0.0) } else { quote!(0) };
    // A NaN loses. `b` is often a constant, and then its test for one compiles to nothing.
    let extreme = |holds: TokenStream| quote! { <T: PartialOrd>(a: T, b: T) -> T { if a #holds b || b.partial_cmp(&b).is_none() { a } else { b } } };
    match builtin {
        Builtin::All => quote! { <const N: usize>(v: [bool; N]) -> bool { !v.contains(&false) } },
        Builtin::Any => quote! { <const N: usize>(v: [bool; N]) -> bool { v.contains(&true) } },
        Builtin::Min => extreme(quote!(<=)),
        Builtin::Max => extreme(quote!(>=)),
        Builtin::Clamp => {
            let (min, max) = (need(Builtin::Min), need(Builtin::Max));
            quote! { <T: PartialOrd>(x: T, low: T, high: T) -> T { #min(#max(x, low), high) } }
        }
        Builtin::Degrees => {
            quote! { (x: #t) -> #t { x * (180.0 / ::core::f64::consts::PI) as #t } }
        }
        Builtin::Radians => {
            quote! { (x: #t) -> #t { x * (::core::f64::consts::PI / 180.0) as #t } }
        }
        Builtin::Fract => quote! { (x: #t) -> #t { x - x.floor() } },
        Builtin::InverseSqrt => quote! { (x: #t) -> #t { 1.0 / x.sqrt() } },
        Builtin::Mix => {
            quote! { (a: #t, b: #t, weight: #t) -> #t { a * (1.0 - weight) + b * weight } }
        }
        Builtin::Sign if matches!(scalar, Scalar::U32 | Scalar::U64) => {
            quote! { (x: #t) -> #t { x.min(1) } }
        }
        Builtin::Sign => quote! { (x: #t) -> #t { #t::from(x > #zero) - #t::from(x < #zero) } },
        Builtin::Step => quote! { (edge: #t, x: #t) -> #t { #t::from(edge <= x) } },
        Builtin::Smoothstep => {
            let clamp = need(Builtin::Clamp);
            quote! { (low: #t, high: #t, x: #t) -> #t { let t = #clamp((x - low) / (high - low), 0.0, 1.0); t * t * (3.0 - 2.0 * t) } }
        }
        Builtin::Cross => quote! {
            (a: [#t; 3], b: [#t; 3]) -> [#t; 3] { [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]] }
        },
        Builtin::Distance => {
            let length = need(Builtin::Length);
            quote! { <const N: usize>(a: [#t; N], b: [#t; N]) -> #t { #length::<N>(::core::array::from_fn(|lane| a[lane] - b[lane])) } }
        }
        Builtin::Reflect => {
            let dot = need(Builtin::Dot);
            quote! {
                <const N: usize>(incident: [#t; N], normal: [#t; N]) -> [#t; N] {
                    let twice = 2.0 * #dot(normal, incident);
                    ::core::array::from_fn(|lane| incident[lane] - twice * normal[lane])
                }
            }
        }
        Builtin::Transpose => quote! {
            <const C: usize, const R: usize>(m: [[#t; R]; C]) -> [[#t; C]; R] {
                ::core::array::from_fn(|row| m.map(|column| column[row]))
            }
        },
        Builtin::Length => {
            let dot = need(Builtin::Dot);
            quote! { <const N: usize>(v: [#t; N]) -> #t { #dot(v, v).sqrt() } }
        }
        Builtin::Normalize => {
            let dot = need(Builtin::Dot);
            quote! { <const N: usize>(v: [#t; N]) -> [#t; N] { let scale = 1.0 / #dot(v, v).sqrt(); v.map(|x| x * scale) } }
        }
        Builtin::NormalizeOrZero => {
            let (dot, normalize) = (need(Builtin::Dot), need(Builtin::Normalize));
            quote! {
                <const N: usize>(v: [#t; N]) -> [#t; N] {
                    let squared = #dot(v, v);
                    if squared > 0.0 && squared <= #t::MAX { #normalize(v) } else { [0.0; N] }
                }
            }
        }
        Builtin::Dot => {
            quote! { <const N: usize>(a: [#t; N], b: [#t; N]) -> #t { (1..N).fold(a[0] * b[0], |sum, lane| sum + a[lane] * b[lane]) } }
        }
        // The printer writes the remaining functions in line.
        _ => impossible(),
    }
}
