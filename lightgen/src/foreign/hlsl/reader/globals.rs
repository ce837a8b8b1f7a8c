//! What a shader binds: its `cbuffer`s, its other buffers, and its textures and samplers.

use std::rc::Rc;

use super::Reader;
use crate::diagnostic::Diagnostic;
use crate::foreign::hlsl::placement::Placement;
use crate::foreign::hlsl::syntax::{Global, Program, Variable};
use crate::foreign::hlsl::types::{Element, Type};
use crate::foreign::preprocessor::HlslCompiler;
use crate::foreign::resources::{Handle, HandleType};
use crate::foreign::shader::{Block, Doubt};
use crate::foreign::tokens::{Result, Token};
use crate::foreign::types::{LaneType, Struct, Ty};
use crate::keyword::HlslApi;
use crate::keyword::{Access, Memory, Space};
use crate::layout::fit::Holding;
use crate::model::{BlockForm, Count};
use crate::naming::camel;
use crate::scalar::Scalar;

/// What is known of a block before it is laid out.
struct Outline<'a> {
    variable: &'a Variable<'a>,
    space: Space,
    access: Access,
    holding: Holding,
    is_nameless: bool,
    count: Option<Count>,
    /// What Slang's own argument says.
    stated: Option<Placement>,
}

impl<'a> Outline<'a> {
    fn of_members(variable: &'a Variable<'a>, is_nameless: bool) -> Self {
        let has = |names: &[&str]| names.iter().any(|name| variable.head.attribute(name).is_some());
        let space = match () {
            _ if has(&["vk::push_constant", "push_constant"]) => Space::Push,
            _ if variable.head.is("tbuffer")
                || has(&[
                    "vk::shader_record_ext",
                    "vk::shader_record_nv",
                    "vk::shader_record",
                    "shader_record",
                ]) =>
            {
                Space::Storage
            }
            _ => Space::Uniform,
        };
        Self {
            variable,
            space,
            access: Access::Read,
            holding: Holding::Members,
            is_nameless,
            count: None,
            stated: None,
        }
    }
}

impl<'a> Reader<'a> {
    pub(super) fn globals(&mut self, program: &'a Program<'a>) -> Result<()> {
        let mut data = Vec::new();
        for global in &program.globals {
            match global {
                Global::Variable(variable) => data.extend(self.variable(variable)?),
                Global::Block(block, members) => {
                    let members = self.data_among(members.iter())?;
                    self.nameless_block(
                        Outline::of_members(block, true),
                        block.name.text(),
                        &members,
                    )?;
                }
            }
        }
        // Compilers gather the other globals in a block, and an entry point's uniforms in another.
        let mut others = vec![("Globals".to_owned(), Space::Uniform, data)];
        let HlslCompiler { is_slang, api } = self.scope.compiler;
        let space = if is_slang && api != HlslApi::Direct3d { Space::Push } else { Space::Uniform };
        for function in &program.functions {
            let uniforms =
                self.data_among(function.parameters.iter().filter(|own| own.head.is("uniform")))?;
            others.push((camel(function.result.name.text()) + "Parameters", space, uniforms));
        }
        for (name, space, members) in others {
            let Some(first) = members.first() else { continue };
            let before = self.shader.blocks.len();
            self.nameless_block(
                Outline { space, ..Outline::of_members(first, true) },
                &name,
                &members,
            )?;
            self.shader.blocks[before..].iter_mut().for_each(|block| block.slot = None);
        }
        Ok(())
    }

    /// Adds the resources among them, and gives the others.
    fn data_among(
        &mut self,
        variables: impl Iterator<Item = &'a Variable<'a>>,
    ) -> Result<Vec<&'a Variable<'a>>> {
        let mut data = Vec::new();
        for variable in variables {
            match self.scope.type_of(variable)?.element {
                Element::Resource(..) => _ = self.variable(variable)?,
                _ => data.push(variable),
            }
        }
        Ok(data)
    }

    fn nameless_block(
        &mut self,
        outline: Outline<'a>,
        name: &str,
        members: &[&'a Variable<'a>],
    ) -> Result<()> {
        let owner = outline.variable.name;
        self.add_block(outline, |reader, placement| {
            reader.scope.body((name, owner), None, members.iter().copied(), placement)
        })
    }

    /// Gives it back if it is plain data.
    fn variable(&mut self, variable: &'a Variable<'a>) -> Result<Option<&'a Variable<'a>>> {
        let (name, outline) = (variable.name, Outline::of_members(variable, false));
        let ty = match self.scope.type_of(variable) {
            Ok(ty) => ty,
            Err(error) if outline.space == Space::Push => return Err(error),
            // It may well be a kind of resource, which holds nothing to compare.
            Err(error) => {
                let warning = Diagnostic::warning(format!(
                    "the shader's `{}` was not read: {}",
                    name.text(),
                    error.message()
                ));
                self.shader.doubts.push(Doubt { warning: warning.at(name.span()), names: None });
                return Ok(None);
            }
        };
        let (kind, arguments, prefix) = match ty.element {
            Element::Resource(kind, ref arguments, prefix) => (kind.text(), arguments, prefix),
            Element::Struct(_) if outline.space != Space::Uniform => {
                return self
                    .add_block(outline, |reader, placement| reader.holder(&ty, variable, placement))
                    .map(|()| None);
            }
            _ => return Ok(Some(variable)),
        };
        let mut lengths =
            ty.lengths.iter().map(|(tokens, prefix)| self.scope.count(tokens, prefix, name).ok());
        let total = lengths.try_fold(1_u64, |total, length| total.checked_mul(length?));
        let count = (!ty.lengths.is_empty()).then(|| Count::of(total));
        let stated = arguments.get(1).and_then(|own| Placement::named(own.first()?.text()));
        let outline =
            Outline { count, stated: stated.filter(|_| !self.shader.has_registers()), ..outline };
        let inner = arguments.first().map(|own| self.scope.resolve(own, prefix, name));
        let is_written = ["RW", "RasterizerOrdered", "Append", "Consume"]
            .iter()
            .any(|own| kind.starts_with(own));
        let array = |holding| Outline {
            space: Space::Storage,
            access: if is_written { Access::ReadWrite } else { Access::Read },
            holding,
            is_nameless: true,
            ..outline
        };
        match (kind, inner) {
            ("ConstantBuffer" | "ParameterBlock", Some(inner)) => {
                self.add_block(outline, |reader, placement| {
                    reader.holder(&inner.clone()?, variable, placement)
                })?;
            }
            ("TextureBuffer", Some(inner)) => {
                let outline = Outline { space: Space::Storage, ..outline };
                self.add_block(outline, |reader, placement| {
                    reader.holder(&inner.clone()?, variable, placement)
                })?;
            }
            (_, Some(inner)) if kind.ends_with("StructuredBuffer") => {
                self.add_block(array(Holding::Entries), |reader, placement| {
                    let entry = reader.scope.laid_out(
                        &inner.clone()?,
                        (name, variable.head.is_row_major),
                        placement,
                    )?;
                    bare_array(
                        entry.ok_or_else(|| name.error("its entries are empty"))?,
                        name,
                        placement,
                    )
                })?;
            }
            _ if kind.ends_with("ByteAddressBuffer") => {
                let word = || Ty::Lanes(LaneType::Known(Scalar::U32), 1);
                self.add_block(array(Holding::Words), |_, placement| {
                    bare_array(word(), name, placement)
                })?;
            }
            (_, inner) => {
                let texel = inner
                    .and_then(|own| own.ok()?.numeric())
                    .map_or(Scalar::F32, |(scalar, _)| scalar);
                let format = variable
                    .head
                    .attribute("vk::image_format")
                    .or(variable.head.attribute("format"));
                self.shader.handles.push(Handle {
                    name: Some(name.text().into()),
                    span: Some(name.span().clone()),
                    slot: self.slot(variable),
                    count,
                    ty: HandleType::of_hlsl(
                        kind,
                        texel,
                        format.map(|own| own.peek().trim_matches('"')),
                    ),
                });
            }
        }
        Ok(None)
    }

    /// The members of a `ConstantBuffer` of this type. Slang's may hold a lone number.
    fn holder(
        &self,
        inner: &Type<'a>,
        variable: &Variable<'_>,
        placement: Placement,
    ) -> Result<Rc<Struct>> {
        let name = variable.name;
        match self.scope.laid_out(inner, (name, variable.head.is_row_major), placement)? {
            Some(Ty::Struct(body)) => Ok(body),
            other => Struct::around(other, name.text(), Some(name.span()))
                .map_err(|cause| name.error(cause)),
        }
    }

    fn add_block(
        &mut self,
        outline: Outline<'a>,
        lay_out: impl Fn(&Self, Placement) -> Result<Rc<Struct>>,
    ) -> Result<()> {
        let Outline { variable, space, access, holding, is_nameless, count, stated } = outline;
        // A `tbuffer` is packed as a `cbuffer` is.
        let placement = |compiler: HlslCompiler| match (compiler.api, holding) {
            (HlslApi::Direct3d, Holding::Members) => Placement::of(Space::Uniform, compiler),
            _ => stated.unwrap_or(Placement::of(space, compiler)),
        };
        let (compiler, head) = (self.scope.compiler, &variable.head);
        let own = placement(compiler);
        let body = lay_out(self, own)?;
        if body.members.is_empty() {
            return Ok(());
        }
        let differs =
            |other| lay_out(self, other).is_ok_and(|other| other.outline() != body.outline());
        let mut hazards: Vec<_> =
            body.nested_members().into_iter().filter_map(|member| member.hazard.clone()).collect();
        let suggests_vulkan =
            compiler.is_slang || head.attributes.iter().any(|(name, _)| name.starts_with("vk"));
        if self.is_api_assumed
            && suggests_vulkan
            && differs(placement(HlslCompiler { api: HlslApi::Vulkan, ..compiler }))
        {
            let message = format!(
                "the shader's `{}` is read as for Direct3D, and has other offsets on Vulkan",
                variable.name.text()
            );
            hazards.push(
                Diagnostic::warning(message)
                    .at(variable.name.span())
                    .help("say which with `--hlsl-api direct3d` or `--hlsl-api vulkan`"),
            );
        }
        let is_coherent = head.is("globallycoherent") && access == Access::ReadWrite;
        self.shader.blocks.push(Block {
            instance: (!is_nameless || holding != Holding::Members)
                .then(|| variable.name.text().into()),
            space,
            rule: (!own.is_relaxed || !differs(Placement { is_relaxed: false, ..own }))
                .then_some(own.rule),
            slot: self.slot(variable).filter(|_| space != Space::Push),
            access,
            hazards,
            form: BlockForm {
                is_nameless: is_nameless && count.is_none(),
                memory: is_coherent.then_some(Memory::Coherent).into_iter().collect(),
                array: count,
                ..BlockForm::default()
            },
            holding,
            extras: Vec::new(),
            body,
        });
        Ok(())
    }

    /// Its set and its binding, which are its space and its register unless Vulkan has its own.
    fn slot(&self, variable: &'a Variable<'a>) -> Option<(u64, u64)> {
        let Variable { head, name, .. } = variable;
        let in_vulkan = head.attribute("vk::binding").and_then(|arguments| {
            let mut numbers =
                arguments.parts().map(|own| self.scope.count(own, &head.prefix, name).ok());
            let binding = numbers.next()??;
            Some((numbers.next().unwrap_or(Some(0))?, binding))
        });
        let in_direct3d = variable.annotation("register").and_then(|arguments| {
            let number = |prefixes: &[&str]| {
                let words = arguments.0.iter().map(|own| own.text().to_ascii_lowercase());
                words.into_iter().find_map(|word| {
                    prefixes.iter().find_map(|own| word.strip_prefix(own)?.parse().ok())
                })
            };
            Some((number(&["space"]).unwrap_or(0), number(&["b", "t", "u", "s"])?))
        });
        match self.shader.has_registers() && !self.is_api_assumed {
            true => in_direct3d,
            false => in_vulkan.or(in_direct3d),
        }
    }
}

fn bare_array(entry: Ty, name: &Token, placement: Placement) -> Result<Rc<Struct>> {
    let stride =
        crate::layout_rule::LayoutRule::from(placement.rule).stride(placement.extent(&entry));
    Ty::array(entry, None, None, stride)
        .and_then(|array| Struct::around(Some(array), name.text(), Some(name.span())))
        .map_err(|cause| name.error(cause))
}
