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
use scope::{Manner, Scope, is_opaque};

use super::tokens::{Stream, Token};
use super::{Block, Constant, Member, Preprocessing, Result, Shader, Struct};
use crate::diagnostic::Diagnostic;
use crate::keyword::{Access, Rule, Space};
use crate::model::numeric_type;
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
        uniform: Manner { rule: Rule::Std140, row_major: false },
        buffer: Manner { rule: Rule::Std430, row_major: false },
        has_default_rule: !preprocessor.is_opengl,
    };
    declarations.iter().try_for_each(|declaration| reader.declare(declaration))?;

    let Reader { scope, mut shader, loose, .. } = reader;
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
    /// What `layout(...) uniform;` and `layout(...) buffer;` have set.
    uniform: Manner,
    buffer: Manner,
    /// In OpenGL, the driver lays out a block that has none.
    has_default_rule: bool,
}

impl<'a> Reader<'a> {
    fn declare(&mut self, declaration: &'a Declaration<'a>) -> Result<()> {
        let (is_uniform, is_buffer, is_struct) =
            (declaration.is("uniform"), declaration.is("buffer"), declaration.is("struct"));
        if let Some(name) = declaration.ty.filter(|_| is_struct) {
            self.scope.structs.insert(name.text(), declaration);
            // One that cannot be laid out is an error only once a block holds it.
            let placed = |rule| {
                Some((
                    rule,
                    self.scope
                        .named_struct(name, declaration, Manner { rule, row_major: false })
                        .ok()?,
                ))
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
            Some(ty)
                if is_uniform
                    && (self.scope.structs.contains_key(ty.text()) || !is_opaque(ty.text())) =>
            {
                for variable in &declaration.variables {
                    self.loose.push(self.scope.member(
                        declaration,
                        variable,
                        Manner { rule: Rule::Scalar, row_major: false },
                    )?);
                }
            }
            None if is_uniform => {
                self.uniform = self.uniform.with(declaration);
                self.has_default_rule |= declaration.layout(&["std140"]).is_some();
            }
            None if is_buffer => self.buffer = self.buffer.with(declaration),
            _ => {}
        }
        Ok(())
    }

    fn constants(&mut self, declaration: &'a Declaration<'a>, ty: &Token) {
        let scalar = numeric_type(ty.text().trim_end_matches("32_t")).map(|(scalar, _)| scalar);
        for variable in declaration.variables.iter().filter(|variable| variable.lengths.is_empty())
        {
            if let Ok(value) = self.scope.value(variable.value, variable.name) {
                let (name, value) =
                    (variable.name, value.clone().cast(scalar.unwrap_or(value.scalar)));
                self.scope.constants.insert(name.text(), value.clone());
                self.shader.constants.push(Constant {
                    name: name.text().into(),
                    span: Some(name.span().clone()),
                    value,
                });
            }
        }
    }

    fn block(&mut self, declaration: &'a Declaration<'a>, name: &Token) -> Result<()> {
        let (space, inherited) = match declaration.is("buffer") {
            true => (Space::Storage, self.buffer),
            false if declaration.layout(&["push_constant"]).is_some() => {
                (Space::Push, Manner { rule: Rule::Std430, ..self.uniform })
            }
            false => (Space::Uniform, self.uniform),
        };
        let manner = inherited.with(declaration);
        let (set, binding) =
            (self.scope.setting(declaration, "set")?, self.scope.setting(declaration, "binding")?);
        let is_read_only = declaration.is("readonly")
            || declaration.members.iter().flatten().all(|member| member.is("readonly"));
        let is_the_drivers = declaration.layout(&["shared", "packed"]).is_some()
            || !(self.has_default_rule || declaration.layout(&["std140"]).is_some());
        let hazard = Diagnostic::warning(format!(
            "each driver chooses its own offsets for `{}`",
            name.text()
        ))
        .at(name.span())
        .help("give it `layout(std140)`, which lightgen has assumed");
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
            hazards: is_the_drivers.then_some(hazard).into_iter().collect(),
        });
        Ok(())
    }
}
