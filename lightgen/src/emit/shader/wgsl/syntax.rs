//! How WGSL spells types, declarations and blocks.

use crate::emit::shader::code::{Function, Intrinsic, Parameter, Type};
use crate::emit::shader::declarations::{Block, Constant, Member, Shader};
use crate::emit::shader::print::{Printer, Syntax, paragraphs};
use crate::keyword::{Keyword, Space};
use crate::model::{Element, Shape};
use crate::scalar::Scalar;

pub(super) fn halves_directive(has_halves: bool) -> String {
    if has_halves { "enable f16;\n".into() } else { String::new() }
}

pub(super) fn items_text(shader: &Shader<'_>) -> String {
    paragraphs(shader.items.iter().map(|item| Printer(&Wgsl).item(item)))
}

pub(super) fn block_text(block: &Block<'_>, instance: &str) -> String {
    let buffer = &block.layout.buffer;
    let slot = format!("@group({}) @binding({})", buffer.group, buffer.binding);
    let variable = match buffer.space {
        // Fitting has refused loose uniforms.
        Space::Uniform | Space::Loose | Space::Vertex => format!("{slot} var<uniform>"),
        Space::Storage => format!("{slot} var<storage, {}>", buffer.access),
        Space::Push => "var<immediate>".into(),
    };
    let main = &block.declared.main;
    let declaration =
        format!("{}\n{variable} {instance}: {};\n", Printer(&Wgsl).structure(main), main.name);
    Printer(&Wgsl).record(&block.declared, declaration, instance)
}

pub(super) struct Wgsl;

impl Syntax for Wgsl {
    const STRUCT_END: &'static str = "";
    const ENCLOSES_CONDITIONS: bool = false;
    const HAS_UNTYPED_INTEGERS: bool = true;
    const CONDITIONAL_FUNCTION: Option<&'static str> = Some("select");
    const HAS_CASTS: bool = false;
    const FLOAT_SUFFIX: &'static str = "";

    fn numeric(&self, scalar: Scalar, shape: Shape) -> String {
        shape.spell(scalar.word())
    }

    fn constant(&self, Constant { name, value, .. }: &Constant, text: &str) -> String {
        match (value.element, value.shape) {
            // An untyped integer goes with both `i32` and `u32`; a constructor shows its own type.
            (Element::AbstractInt, _) | (_, Shape::Vector(_) | Shape::Matrix { .. }) => {
                format!("const {name} = {text};")
            }
            _ => format!("const {name}: {} = {text};", value.scalar()),
        }
    }

    fn ty(&self, ty: &Type) -> String {
        match ty {
            &Type::Numeric(scalar, shape) => self.numeric(scalar, shape),
            Type::Atomic(scalar) => format!("atomic<{scalar}>"),
            Type::Named(name) => name.clone(),
            #[cfg(feature = "hlsl")]
            Type::Nothing => "void".into(),
            Type::Array(entry, lengths) => lengths
                .iter()
                .rev()
                .fold(self.ty(entry), |entry, length| format!("array<{entry}, {length}>")),
        }
    }

    fn member(&self, member: &Member) -> String {
        let element = self.ty(&member.ty);
        let ty = member.lengths.iter().rev().fold(element, |element, length| match length.text() {
            None => format!("array<{element}>"),
            Some(length) => format!("array<{element}, {length}>"),
        });
        format!("{}: {ty},", member.name)
    }

    fn signature(&self, function: &Function) -> String {
        let parameters = function.parameters.iter().map(|parameter| match parameter {
            Parameter::Value(name, ty) => format!("{name}: {}", self.ty(ty)),
            Parameter::Index(name) => format!("{name}: u32"),
        });
        format!(
            "fn {}({}) -> {}",
            function.name,
            parameters.collect::<Vec<_>>().join(", "),
            self.ty(&function.returns)
        )
    }

    fn local(&self, name: &str, _: &Type) -> String {
        format!("let {name}")
    }

    fn variable(&self, name: &str, _: &Type) -> String {
        format!("var {name}")
    }

    fn repetition(&self, index: &str, count: u64) -> String {
        format!("for (var {index} = 0u; {index} < {count}u; {index}++)")
    }

    fn array_constructor(&self, _: &Type, _: &[u64]) -> String {
        "array".into()
    }

    fn intrinsic(&self, intrinsic: Intrinsic) -> String {
        let name = intrinsic.usual_name();
        match intrinsic {
            Intrinsic::Bitcast { to, shape, .. } => format!("{name}<{}>", self.numeric(to, shape)),
            _ => name.into(),
        }
    }
}
