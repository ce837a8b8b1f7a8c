//! How HLSL spells types and declarations.

use super::operations;
use crate::emit::shader::code::{Function, Intrinsic, Parameter, Type};
use crate::emit::shader::declarations::{Constant, Member};
use crate::emit::shader::print::Syntax;
use crate::model::Shape;
use crate::scalar::Scalar;

pub(super) struct Hlsl;

impl Syntax for Hlsl {
    const STRUCT_END: &'static str = ";";
    const ENCLOSES_CONDITIONS: bool = true;
    const HAS_UNTYPED_INTEGERS: bool = false;
    const CONDITIONAL_FUNCTION: Option<&'static str> = None;
    const HAS_CASTS: bool = true;
    const FLOAT_SUFFIX: &'static str = "f";

    fn numeric(&self, scalar: Scalar, shape: Shape) -> String {
        shape.in_hlsl(scalar.widened().on_host().glsl_names().0)
    }

    fn constant(&self, Constant { name, value, .. }: &Constant, text: &str) -> String {
        format!("static const {} {name} = {text};", self.numeric(value.scalar(), value.shape))
    }

    /// An array's lengths follow its name, and not its type.
    fn ty(&self, ty: &Type) -> String {
        match ty {
            &Type::Numeric(scalar, shape) => self.numeric(scalar, shape),
            &Type::Atomic(scalar) => self.numeric(scalar, Shape::Scalar),
            Type::Named(name) => name.clone(),
            Type::Array(entry, _) => self.ty(entry),
            Type::Nothing => "void".into(),
        }
    }

    fn member(&self, member: &Member) -> String {
        let order = match member.ty {
            Type::Numeric(_, Shape::Matrix { .. }) if member.row_major => "row_major ",
            Type::Numeric(_, Shape::Matrix { .. }) if member.offset.is_some() => "column_major ",
            _ => "",
        };
        format!("{order}{} {}{};", self.ty(&member.ty), member.name, member.subscripts())
    }

    fn signature(&self, function: &Function) -> String {
        let Function { name, returns, .. } = function;
        let parameters = function.parameters.iter().map(|parameter| match parameter {
            Parameter::Value(name, ty) => self.local(name, ty),
            Parameter::Index(name) => format!("uint {name}"),
        });
        let head = format!("{name}({})", parameters.collect::<Vec<_>>().join(", "));
        if !matches!(returns, Type::Array(..)) {
            return format!("{} {head}", self.ty(returns));
        }
        // Only a name can stand for an array there. No other has two underscores in a row.
        let alias = format!("{name}__result");
        format!("typedef {};\n{alias} {head}", self.local(&alias, returns))
    }

    fn local(&self, name: &str, ty: &Type) -> String {
        let lengths = if let Type::Array(_, lengths) = ty { &lengths[..] } else { &[] };
        let start = format!("{} {name}", self.ty(ty));
        lengths.iter().fold(start, |text, length| format!("{text}[{length}]"))
    }

    fn variable(&self, name: &str, ty: &Type) -> String {
        self.local(name, ty)
    }

    /// `rewrite` declares the index.
    fn repetition(&self, index: &str, count: u64) -> String {
        format!("for ({index} = 0u; {index} < {count}u; {index}++)")
    }

    /// `rewrite` leaves no such expression.
    fn array_constructor(&self, ty: &Type, _: &[u64]) -> String {
        self.ty(ty)
    }

    fn intrinsic(&self, intrinsic: Intrinsic) -> String {
        operations::intrinsic(intrinsic).into()
    }
}
