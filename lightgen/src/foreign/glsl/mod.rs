//! GLSL 3.30 to 4.60 and GLSL ES, for any stage, or a header.
//!
//! naga's front end refuses most real shaders and misplaces some members, so this reads the
//! declarations itself. Defaults are Vulkan's.

mod declarations;
mod macros;
mod preprocess;
mod scope;

use std::path::PathBuf;

use declarations::Declaration;
use preprocess::Preprocessor;
use scope::{Manner, Scope};

use super::number::named_type;
use super::tokens::{Stream, Token};
use super::{Block, Constant, Member, Number, Preprocessing, Result, Shader, Struct};
use crate::diagnostic::Diagnostic;
use crate::keyword::{Access, Rule, Space};
use crate::source::Span;

/// `sources` are read as one, in order.
pub(super) fn read(
    sources: &[(Span, PathBuf)],
    options: &Preprocessing,
    included: &mut Vec<PathBuf>,
) -> Result<Shader> {
    let mut preprocessor = Preprocessor::new(options, included)?;
    sources.iter().try_for_each(|(source, path)| preprocessor.file(source, path))?;
    let tokens = std::mem::take(&mut preprocessor.tokens);
    let declarations = declarations::parse(Stream(&tokens), 0)?;
    let mut reader = Reader {
        scope: Scope::default(),
        shader: Shader { is_es: preprocessor.is_es, ..Shader::default() },
        loose: Vec::new(),
        uniform: Defaults { manner: Manner::new(Rule::Std140), has_rule: false },
        buffer: Defaults { manner: Manner::new(Rule::Std430), has_rule: false },
        without_rule: Vec::new(),
    };
    declarations.iter().try_for_each(|declaration| reader.declare(declaration))?;

    let Reader { scope, mut shader, loose, without_rule, .. } = reader;
    // Vulkan has no loose uniforms, and wants a binding, which came with GLSL 4.20.
    let is_opengl = preprocessor.predates_vulkan() || !loose.is_empty();
    let may_omit_bindings = !preprocessor.is_es && preprocessor.version < 420;
    for (index, name) in without_rule {
        let block = &mut shader.blocks[index];
        if is_opengl || (may_omit_bindings && block.slot.is_none()) {
            block.hazards.push(placed_by_driver(name));
        }
    }
    shader.constants.extend(preprocessor.constants(&|name| scope.constants.get(name).cloned()));
    if let Some(span) = loose.first().and_then(|member| member.span.clone()) {
        let body = Struct::new(None, Some(span.clone()), loose, 0)
            .map_err(|cause| Diagnostic::error(cause).at(&span))?;
        shader.blocks.push(Block {
            body,
            instance: None,
            space: Space::Loose,
            rule: Some(Rule::Scalar),
            slot: None,
            access: Access::Read,
            hazards: Vec::new(),
        });
    }
    Ok(shader)
}

struct Reader<'a> {
    scope: Scope<'a>,
    shader: Shader,
    loose: Vec<Member>,
    uniform: Defaults,
    buffer: Defaults,
    /// The index and the name of each block that has only Vulkan's default. OpenGL has none.
    without_rule: Vec<(usize, &'a Token)>,
}

/// What `layout(...) uniform;` or `layout(...) buffer;` has set.
#[derive(Clone, Copy)]
struct Defaults {
    manner: Manner,
    has_rule: bool,
}

impl Defaults {
    fn with(self, declaration: &Declaration<'_>) -> Self {
        let has_rule =
            self.has_rule || declaration.layout(&["std140", "std430", "scalar"]).is_some();
        Self { manner: self.manner.with(declaration), has_rule }
    }
}

fn placed_by_driver(block: &Token) -> Diagnostic {
    Diagnostic::warning(format!("each driver chooses its own offsets for `{}`", block.text()))
        .at(block.span())
        .help("give it `layout(std140)`, or `std430` for a storage block, as lightgen has assumed")
}

impl<'a> Reader<'a> {
    fn declare(&mut self, declaration: &'a Declaration<'a>) -> Result<()> {
        let (is_uniform, is_buffer, is_struct) =
            (declaration.is("uniform"), declaration.is("buffer"), declaration.is("struct"));
        if let Some(name) = declaration.ty.filter(|_| is_struct) {
            let is_handle =
                declaration.members.iter().flatten().all(|own| self.scope.is_handle(own));
            self.scope.handles.extend(is_handle.then(|| name.text()));
            self.scope.structs.insert(name.text(), declaration);
            // One that cannot be laid out is an error only once a block holds it.
            let placed = |rule| {
                Some((rule, self.scope.named_struct(name, declaration, Manner::new(rule)).ok()?))
            };
            self.shader.structs.push(
                [Rule::Std430, Rule::Std140, Rule::Scalar].into_iter().filter_map(placed).collect(),
            );
        }
        self.scope.references.extend(
            declaration
                .ty
                .filter(|_| declaration.layout(&["buffer_reference"]).is_some())
                .map(Token::text),
        );
        match declaration.ty {
            Some(name)
                if (is_uniform || is_buffer) && !is_struct && declaration.members.is_some() =>
            {
                self.block(declaration, name)?
            }
            Some(ty) if declaration.is("const") => self.constants(declaration, ty),
            Some(_) if is_uniform && !self.scope.is_handle(declaration) => {
                for variable in &declaration.variables {
                    self.loose.push(self.scope.member(
                        declaration,
                        variable,
                        Manner { is_loose: true, ..Manner::new(Rule::Scalar) },
                    )?);
                }
            }
            None if is_uniform => self.uniform = self.uniform.with(declaration),
            None if is_buffer => self.buffer = self.buffer.with(declaration),
            _ => {}
        }
        Ok(())
    }

    fn constants(&mut self, declaration: &'a Declaration<'a>, ty: &Token) {
        let scalar = named_type(ty.text()).map(|(scalar, _)| scalar);
        for variable in declaration.variables.iter().filter(|variable| variable.lengths.is_empty())
        {
            if let Ok(value) = self.scope.value(variable.value, variable.name) {
                let (name, value) = (variable.name, scalar.into_iter().fold(value, Number::cast));
                self.scope.constants.insert(name.text(), value.clone());
                self.shader.constants.push(Constant {
                    name: name.text().into(),
                    span: Some(name.span().clone()),
                    value,
                });
            }
        }
    }

    fn block(&mut self, declaration: &'a Declaration<'a>, name: &'a Token) -> Result<()> {
        let (space, inherited) = match declaration.is("buffer") {
            true => (Space::Storage, self.buffer),
            false if declaration.layout(&["push_constant"]).is_some() => {
                let manner = Manner { rule: Rule::Std430, ..self.uniform.manner };
                (Space::Push, Defaults { manner, has_rule: true })
            }
            false => (Space::Uniform, self.uniform),
        };
        let Defaults { manner, has_rule } = inherited.with(declaration);
        let (set, binding) =
            (self.scope.setting(declaration, "set")?, self.scope.setting(declaration, "binding")?);
        let is_read_only = declaration.is("readonly")
            || declaration.members.iter().flatten().all(|member| member.is("readonly"));
        let is_the_drivers = declaration.layout(&["shared", "packed"]).is_some();
        if !has_rule && !is_the_drivers {
            self.without_rule.push((self.shader.blocks.len(), name));
        }
        self.shader.blocks.push(Block {
            body: self.scope.body(declaration, name, manner)?,
            instance: declaration.variables.first().map(|variable| variable.name.text().into()),
            space,
            rule: Some(manner.rule),
            slot: binding.map(|binding| (set.unwrap_or(0), binding)),
            access: if is_read_only || space != Space::Storage {
                Access::Read
            } else {
                Access::ReadWrite
            },
            hazards: Vec::from_iter(is_the_drivers.then(|| placed_by_driver(name))),
        });
        Ok(())
    }
}
