//! Turns GLSL's declarations into blocks, structs and constants.

use super::declarations::Declaration;
use super::scope::{Qualifiers, Scope};
use super::{extras, resources};
use crate::diagnostic::Diagnostic;
use crate::foreign::constant::{Dialect, evaluate};
use crate::foreign::preprocessor::{Expansion, Version};
use crate::foreign::shader::{Block, Shader, Sort};
use crate::foreign::tokens::{Result, Token};
use crate::foreign::types::{ShaderMember, Struct};
use crate::keyword::{Access, RuleName, Space};
use crate::layout::fit::Holding;

pub(super) struct Reader<'a> {
    scope: Scope<'a>,
    shader: Shader,
    loose: Vec<ShaderMember>,
    loose_extras: Vec<String>,
    uniform: Defaults,
    buffer: Defaults,
    /// The index and the name of each block that has only Vulkan's default. OpenGL has none.
    without_rule: Vec<(usize, &'a Token)>,
}

/// What `layout(...) uniform;` or `layout(...) buffer;` has set.
#[derive(Clone, Copy)]
struct Defaults {
    qualifiers: Qualifiers,
    has_rule: bool,
}

impl Defaults {
    fn with(self, declaration: &Declaration<'_>) -> Self {
        let rule =
            if declaration.is_std430_by_nature() { RuleName::Std430 } else { self.qualifiers.rule };
        Self {
            qualifiers: Qualifiers { rule, ..self.qualifiers }.with(declaration),
            has_rule: self.has_rule || declaration.has_own_rule(),
        }
    }
}

fn placed_by_driver(block: &Token) -> Diagnostic {
    let name = block.text();
    Diagnostic::warning(format!("each driver chooses its own offsets for the shader's `{name}`"))
        .at(block.span())
        .help("give it `layout(std140)`, or `std430` for a storage block, as lightgen has assumed")
}

impl<'a> Reader<'a> {
    pub fn read(
        declarations: &'a [Declaration<'a>],
        macros: &[Expansion],
        version: Version,
    ) -> Result<Shader> {
        let mut reader = Self {
            scope: Scope::default(),
            shader: Shader { is_es: version.is_es, ..Shader::default() },
            loose: Vec::new(),
            loose_extras: Vec::new(),
            uniform: Defaults { qualifiers: Qualifiers::new(RuleName::Std140), has_rule: false },
            buffer: Defaults { qualifiers: Qualifiers::new(RuleName::Std430), has_rule: false },
            without_rule: Vec::new(),
        };
        declarations.iter().try_for_each(|declaration| reader.declare(declaration))?;
        for (name, expansion) in macros {
            let tokens = expansion.as_ref().map_err(Diagnostic::clone);
            let value = tokens.and_then(|own| evaluate(own, name, Dialect::Glsl, &reader.scope));
            reader.shader.add_constant(Sort::Macro, name, &value);
        }
        reader.finish(version)
    }

    fn finish(self, version: Version) -> Result<Shader> {
        let Self { mut shader, loose, loose_extras, without_rule, .. } = self;
        // Vulkan has no loose uniforms, and wants a binding, which came with GLSL 4.20.
        let is_opengl = !version.suits_vulkan() || !loose.is_empty();
        let may_omit_bindings = !version.is_at_least(420, 0);
        for (index, name) in without_rule {
            let block = &mut shader.blocks[index];
            if is_opengl || (may_omit_bindings && block.slot.is_none()) {
                block.hazards.push(placed_by_driver(name));
            }
        }
        if let Some(span) = loose.first().and_then(|member| member.span.clone()) {
            let body = Struct::new(None, Some(span.clone()), loose, 0)
                .map_err(|cause| Diagnostic::error(cause).at(&span))?;
            shader.blocks.push(Block {
                body,
                instance: None,
                space: Space::Loose,
                rule: Some(RuleName::Scalar),
                slot: None,
                access: Access::Read,
                hazards: Vec::new(),
                form: Default::default(),
                holding: Holding::Members,
                extras: loose_extras,
            });
        }
        Ok(shader)
    }

    fn declare(&mut self, declaration: &'a Declaration<'a>) -> Result<()> {
        let (is_uniform, is_buffer, is_struct) =
            (declaration.is("uniform"), declaration.is("buffer"), declaration.is("struct"));
        if let Some(name) = declaration.ty.filter(|_| is_struct) {
            self.structure(declaration, name);
        }
        self.scope.references.extend(
            declaration
                .ty
                .filter(|_| declaration.layout(&["buffer_reference"]).is_some())
                .map(Token::text),
        );
        if declaration.is("const") {
            for variable in &declaration.variables {
                let value = self.scope.add_constant(declaration, variable);
                self.shader.add_constant(Sort::Constant, variable.name, &value);
            }
            return Ok(());
        }
        match (declaration.ty, &declaration.members) {
            (Some(name), Some(_)) if (is_uniform || is_buffer) && !is_struct => {
                self.block(declaration, name)?
            }
            (None, None) if is_uniform => self.uniform = self.uniform.with(declaration),
            (None, None) if is_buffer => self.buffer = self.buffer.with(declaration),
            (None, None) => self.scope.set_work_group(declaration),
            _ if is_uniform && !self.scope.is_handle(declaration) => {
                let qualifiers = Qualifiers { is_loose: true, ..Qualifiers::new(RuleName::Scalar) };
                for variable in &declaration.variables {
                    self.loose.push(self.scope.member(declaration, variable, qualifiers)?);
                }
                self.loose_extras.extend(extras::of_member(declaration, &self.scope));
            }
            _ if is_uniform => {
                self.shader.handles.extend(resources::handles(declaration, &self.scope))
            }
            _ if declaration.is("in") || declaration.is("attribute") => {
                self.shader.inputs.extend(resources::inputs(declaration, &self.scope))
            }
            _ => {}
        }
        self.scope.add_variables(declaration);
        Ok(())
    }

    /// One that cannot be laid out is an error only once a block holds it.
    fn structure(&mut self, declaration: &'a Declaration<'a>, name: &'a Token) {
        let is_handle = declaration.members.iter().flatten().all(|own| self.scope.is_handle(own));
        self.scope.handles.extend(is_handle.then(|| name.text()));
        self.scope.structs.insert(name.text(), declaration);
        let forms = [RuleName::Std430, RuleName::Std140, RuleName::Scalar].map(|rule| {
            self.scope.named_struct(name, declaration, Qualifiers::new(rule)).map(|own| (rule, own))
        });
        match forms {
            [.., Err(error)] => self.shader.add_unread(Sort::Struct, name, error.message()),
            forms => self.shader.structs.push(forms.into_iter().flatten().collect()),
        }
    }

    fn block(&mut self, declaration: &'a Declaration<'a>, name: &'a Token) -> Result<()> {
        let (space, inherited) = match declaration.is("buffer") {
            true => (Space::Storage, self.buffer),
            false if declaration.layout(&["push_constant"]).is_some() => {
                (Space::Push, self.uniform)
            }
            false => (Space::Uniform, self.uniform),
        };
        let Defaults { qualifiers, has_rule } = inherited.with(declaration);
        let (set, binding) =
            (self.scope.setting(declaration, "set")?, self.scope.setting(declaration, "binding")?);
        let is_read_only = declaration.is("readonly")
            || declaration.layout(&["shaderRecordEXT", "shaderRecordNV"]).is_some()
            || declaration.members.iter().flatten().all(|member| member.is("readonly"));
        let is_the_drivers = declaration.layout(&["shared", "packed"]).is_some();
        if !has_rule && !is_the_drivers {
            self.without_rule.push((self.shader.blocks.len(), name));
        }
        let body = self.scope.body(declaration, name, qualifiers)?;
        let members = body.nested_members().into_iter();
        let mut hazards: Vec<_> = members.filter_map(|member| member.hazard.clone()).collect();
        hazards.extend(is_the_drivers.then(|| placed_by_driver(name)));
        for member in body.members.iter().filter(|_| declaration.variables.is_empty()) {
            self.scope.add_variable(member.name.as_deref().unwrap_or_default(), member.ty.clone());
        }
        self.shader.blocks.push(Block {
            body,
            instance: declaration.variables.first().map(|variable| variable.name.text().into()),
            space,
            rule: Some(qualifiers.rule),
            slot: binding.map(|binding| (set.unwrap_or(0), binding)),
            access: if is_read_only || space != Space::Storage {
                Access::Read
            } else {
                Access::ReadWrite
            },
            hazards,
            holding: Holding::Members,
            form: resources::form(declaration, &self.scope),
            extras: extras::of_block(declaration, &self.scope, is_read_only),
        });
        Ok(())
    }
}
