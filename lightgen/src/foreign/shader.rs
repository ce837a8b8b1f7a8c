//! What a shader binds and declares, whatever its language.

use std::rc::Rc;

use super::constant::{Evaluated, Number, Provenance};
use super::resources::{Handle, Input};
use super::tokens::Token;
use super::types::Struct;
use crate::diagnostic::Diagnostic;
use crate::foreign::tokens::Result;
use crate::keyword::HlslApi;
use crate::keyword::{Access, RuleName, Space, keywords};
use crate::layout::fit::Holding;
use crate::model::BlockForm;
use crate::source::Span;

#[derive(Default)]
pub(crate) struct Shader {
    /// Loose uniforms are one block, whose members all start at 0.
    pub blocks: Vec<Block>,
    /// Every named struct, as each rule of its language would lay it out.
    pub structs: Vec<Vec<(RuleName, Rc<Struct>)>>,
    /// The structs that carry a stage's inputs or outputs. They are in `structs` too.
    pub stage_structs: Vec<Rc<Struct>>,
    pub handles: Vec<Handle>,
    /// Those of the vertex stage.
    pub inputs: Vec<Input>,
    pub constants: Vec<Constant>,
    pub unread: Vec<Unread>,
    pub doubts: Vec<Doubt>,
    pub is_es: bool,
    /// Slang does, where other compilers use a `uint`.
    pub stores_bool_as_int: bool,
    /// It was read as HLSL or Slang for this API.
    pub hlsl_api: Option<HlslApi>,
}

#[derive(Clone)]
pub(crate) struct Block {
    /// It has the block's name.
    pub body: Rc<Struct>,
    pub instance: Option<String>,
    pub space: Space,
    /// SPIR-V states only offsets.
    pub rule: Option<RuleName>,
    /// Its set and its binding.
    pub slot: Option<(u64, u64)>,
    pub access: Access,
    /// Reasons why drivers may not all agree on its offsets.
    pub hazards: Vec<Diagnostic>,
    pub form: BlockForm,
    /// A structured buffer holds entries, and one that is read by the byte holds words. The only
    /// member of either is an array with no length, which has the variable's name.
    pub holding: Holding,
    /// What it is declared with that no schema can state, such as "`mediump`".
    pub extras: Vec<String>,
}

#[derive(Clone)]
pub(crate) struct Constant {
    pub name: String,
    pub span: Option<Span>,
    pub value: Number,
    pub provenance: Provenance,
}

keywords! {
    pub(crate) enum Sort: "declaration" {
        Struct = "struct",
        Constant = "constant",
        Macro = "macro",
        Resource = "resource",
    }
}

/// A struct that has no layout here, a constant or a macro that has no number, or a resource of no known type.
pub(crate) struct Unread {
    pub sort: Sort,
    pub name: String,
    pub span: Option<Span>,
    pub cause: String,
}

/// A macro that lightgen had to guess, and on which some declarations depend.
pub(crate) struct Doubt {
    pub warning: Diagnostic,
    /// The structs and constants that depend on it; `None` if a block may.
    pub names: Option<Vec<String>>,
}

impl Shader {
    /// Whether its bindings are Direct3D's registers, of which each class has its own numbers.
    pub fn has_registers(&self) -> bool {
        self.hlsl_api == Some(HlslApi::Direct3d)
    }

    pub(super) fn add_unread(&mut self, sort: Sort, name: &Token, cause: &str) {
        let (name, span) = (name.text().into(), Some(name.span().clone()));
        self.unread.push(Unread { sort, name, span, cause: cause.into() });
    }

    pub(super) fn add_constant(&mut self, sort: Sort, name: &Token, evaluated: &Result<Evaluated>) {
        let constant = evaluated.as_ref().map_err(|error| error.message().to_owned()).and_then(
            |Evaluated { value, provenance }| {
                Ok(Constant {
                    name: name.text().into(),
                    span: Some(name.span().clone()),
                    value: value.number()?.clone(),
                    provenance: *provenance,
                })
            },
        );
        match constant {
            Ok(constant) => self.constants.push(constant),
            Err(cause) => self.add_unread(sort, name, &cause),
        }
    }
}
