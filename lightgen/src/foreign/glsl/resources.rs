//! GLSL's textures, samplers and vertex inputs, and the forms of its blocks.

use super::declarations::{Declaration, Variable};
use super::scope::Scope;
use crate::foreign::resources::{Handle, HandleType, Input};
use crate::foreign::tokens::Token;
use crate::keyword::{Keyword, Memory};
use crate::model::{BlockForm, Count, TexelAccess, numeric_type};

/// A number that only a group or a vertex needs is no reason to refuse the file.
fn setting(scope: &Scope<'_>, declaration: &Declaration<'_>, name: &str) -> Option<u64> {
    scope.setting(declaration, name).ok().flatten()
}

fn count(scope: &Scope<'_>, variable: &Variable<'_>) -> Option<Count> {
    let mut lengths = variable.lengths.iter().map(|tokens| scope.count(tokens, variable.name).ok());
    let total = lengths.try_fold(1_u64, |total, length| total.checked_mul(length?.0));
    (!variable.lengths.is_empty()).then(|| Count::of(total))
}

pub(super) fn handles(declaration: &Declaration<'_>, scope: &Scope<'_>) -> Vec<Handle> {
    let set = setting(scope, declaration, "set").unwrap_or(0);
    let words = declaration.layout.iter().map(|(word, _)| word.text().to_ascii_lowercase());
    let is_format = |word: &String| word.starts_with('r') && word.contains(char::is_numeric);
    let format = words.rev().find(is_format).map(|word| word.replace('_', ""));
    let access = TexelAccess::of(!declaration.is("writeonly"), !declaration.is("readonly"));
    let handles = declaration.variables.iter().map(|variable| Handle {
        name: Some(variable.name.text().into()),
        span: Some(variable.name.span().clone()),
        slot: setting(scope, declaration, "binding").map(|binding| (set, binding)),
        count: count(scope, variable),
        ty: HandleType::Glsl {
            name: declaration.ty.map_or("", Token::text).replace("StructureNV", "StructureEXT"),
            format: format.clone(),
            access: Some(access),
        },
    });
    handles.collect()
}

pub(super) fn inputs(declaration: &Declaration<'_>, scope: &Scope<'_>) -> Vec<Input> {
    let inputs = declaration.variables.iter().map(|variable| Input {
        name: Some(variable.name.text().into()),
        span: Some(variable.name.span().clone()),
        owner: None,
        location: setting(scope, declaration, "location"),
        ty: declaration
            .ty
            .and_then(|name| numeric_type(name.text()))
            .filter(|_| variable.lengths.is_empty()),
    });
    inputs.collect()
}

/// Whether a shader that nothing gives a stage places vertices, and takes no primitive to do so.
pub(super) fn looks_like_vertex_stage(tokens: &[Token]) -> bool {
    let has = |words: &[&str]| tokens.iter().any(|token| words.contains(&token.text()));
    has(&["gl_Position"]) && !has(&["gl_in", "gl_out", "gl_TessCoord", "EmitVertex"])
}

pub(super) fn form(block: &Declaration<'_>, scope: &Scope<'_>) -> BlockForm {
    let is_reference = block.layout(&["buffer_reference"]).is_some();
    BlockForm {
        is_nameless: block.variables.is_empty() && !is_reference,
        memory: Memory::ALL.iter().copied().filter(|own| block.is(own.word())).collect(),
        array: block.variables.first().and_then(|variable| count(scope, variable)),
        is_reference,
        reference_align: setting(scope, block, "buffer_reference_align").filter(|_| is_reference),
    }
}
