//! How both dialects of GLSL spell types and declarations.

use super::operations;
use crate::emit::shader::code::{Function, Intrinsic, Parameter, Type};
use crate::emit::shader::declarations::{Constant, Member};
use crate::emit::shader::print::Syntax;
use crate::model::Shape;
use crate::scalar::Scalar;

pub(super) struct Glsl {
    pub is_es: bool,
}

impl Glsl {
    fn qualified(&self, scalar: Scalar, shape: Shape) -> String {
        let precision = if self.is_es && scalar != Scalar::Bool { "highp " } else { "" };
        format!("{precision}{}", self.numeric(scalar, shape))
    }
}

impl Syntax for Glsl {
    const STRUCT_END: &'static str = ";";
    const ENCLOSES_CONDITIONS: bool = true;
    const HAS_UNTYPED_INTEGERS: bool = false;
    const CONDITIONAL_FUNCTION: Option<&'static str> = None;
    const HAS_CASTS: bool = false;
    const FLOAT_SUFFIX: &'static str = "";

    fn numeric(&self, scalar: Scalar, shape: Shape) -> String {
        let (name, prefix) = scalar.glsl_names();
        match shape {
            Shape::Scalar => name.into(),
            Shape::Vector(lanes) => format!("{prefix}vec{lanes}"),
            Shape::Matrix { columns, rows } if columns == rows => format!("{prefix}mat{columns}"),
            Shape::Matrix { columns, rows } => format!("{prefix}mat{columns}x{rows}"),
        }
    }

    fn constant(&self, Constant { name, value, .. }: &Constant, text: &str) -> String {
        format!("const {} {name} = {text};", self.qualified(value.scalar(), value.shape))
    }

    fn ty(&self, ty: &Type) -> String {
        match ty {
            &Type::Numeric(scalar, shape) => self.qualified(scalar, shape),
            &Type::Atomic(scalar) => self.qualified(scalar, Shape::Scalar),
            Type::Named(name) => name.clone(),
            #[cfg(feature = "hlsl")]
            Type::Nothing => "void".into(),
            Type::Array(entry, lengths) => {
                lengths.iter().fold(self.ty(entry), |text, length| format!("{text}[{length}]"))
            }
        }
    }

    fn member(&self, member: &Member) -> String {
        format!("{} {}{};", self.ty(&member.ty), member.name, member.subscripts())
    }

    fn signature(&self, function: &Function) -> String {
        // ES converts nothing implicitly, and loop counters there are `int` by habit.
        let index_type =
            self.qualified(if self.is_es { Scalar::I32 } else { Scalar::U32 }, Shape::Scalar);
        let parameters = function.parameters.iter().map(|parameter| match parameter {
            Parameter::Value(name, ty) => format!("{} {name}", self.ty(ty)),
            Parameter::Index(name) => format!("{index_type} {name}"),
        });
        format!(
            "{} {}({})",
            self.ty(&function.returns),
            function.name,
            parameters.collect::<Vec<_>>().join(", ")
        )
    }

    fn local(&self, name: &str, ty: &Type) -> String {
        format!("{} {name}", self.ty(ty))
    }

    fn variable(&self, name: &str, ty: &Type) -> String {
        self.local(name, ty)
    }

    fn repetition(&self, index: &str, count: u64) -> String {
        let ty = self.qualified(Scalar::I32, Shape::Scalar);
        format!("for ({ty} {index} = 0; {index} < {count}; {index}++)")
    }

    fn array_constructor(&self, ty: &Type, lengths: &[u64]) -> String {
        // A constructor takes no precision.
        let element = Self { is_es: false }.ty(ty);
        lengths.iter().fold(element, |text, length| format!("{text}[{length}]"))
    }

    fn intrinsic(&self, intrinsic: Intrinsic) -> String {
        operations::intrinsic(intrinsic).into()
    }
}
