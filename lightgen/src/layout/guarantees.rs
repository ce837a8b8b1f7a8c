//! What every device of each graphics API allows, and warnings for declarations that need more.
//!
//! The figures are the least that the specifications allow: WebGPU's default limits and WGSL's
//! "Limits", WebGL's and GLSL ES 3.00's minimums, and Vulkan 1.0's "Required Limits".

use std::collections::HashMap;

use super::fit::{Block, Body, Fitted, Form};
use super::needs::{self, Need};
use super::placed::BufferLayout;
use super::selection::Selection;
use super::uniforms;
use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::keyword::Space;
use crate::model::{Shape, StatedLimits};
use crate::source::Name;
use crate::syntax::Limit;
use crate::targets::{Api, Target};

impl Api {
    const ALL: [Self; 3] = [Self::WebGpu, Self::WebGl, Self::Vulkan];

    fn name(self) -> &'static str {
        match self {
            Self::WebGpu => "WebGPU",
            Self::WebGl => "WebGL 2",
            Self::Vulkan => "Vulkan",
        }
    }

    /// `None` where the API has no such limit, or none that a schema can reach.
    fn guarantee(self, limit: Limit) -> Option<u64> {
        let [web_gpu, web_gl, vulkan] = match limit {
            Limit::PushSize => [Some(64), None, Some(128)],
            Limit::UniformSize => [Some(64 << 10), Some(16 << 10), Some(16 << 10)],
            Limit::StorageSize => [Some(128 << 20), None, Some(128 << 20)],
            Limit::LooseVectors => [None, Some(224), None],
            Limit::Groups => [Some(4), None, Some(4)],
            Limit::Bindings => [Some(1000), None, None],
            Limit::StructLevels => [None, Some(4), None],
            Limit::TypeLevels => [Some(15), None, None],
            Limit::Members => [Some(1023), None, None],
            Limit::UniformBuffers => [Some(12), Some(12), Some(12)],
            Limit::StorageBuffers => [Some(8), None, Some(4)],
            Limit::Textures => [Some(16), Some(16), Some(16)],
            Limit::StorageTextures => [Some(4), None, Some(4)],
            Limit::Samplers => [Some(16), None, Some(16)],
            Limit::DynamicUniforms => [Some(8), None, Some(8)],
            Limit::DynamicStorage => [Some(4), None, Some(4)],
            Limit::VertexBuffers => [Some(8), None, Some(16)],
            Limit::Locations => [Some(16), Some(16), Some(16)],
            Limit::VertexStride => [Some(2048), Some(255), Some(2048)],
        };
        match self {
            Self::WebGpu => web_gpu,
            Self::WebGl => web_gl,
            Self::Vulkan => vulkan,
        }
    }
}

impl Limit {
    /// What a message counts, and how to need fewer.
    fn unit_and_remedy(self) -> (&'static str, &'static str) {
        let shrink = "shorten an array, or move fields to another buffer";
        match self {
            Self::PushSize => ("bytes of push constants", "move fields to a uniform buffer"),
            Self::UniformSize => ("bytes of uniforms", shrink),
            Self::StorageSize => ("bytes of storage", shrink),
            Self::LooseVectors => ("uniform vectors", "shorten an array, or use a uniform block"),
            Self::Groups => ("groups", "choose a lower `group`"),
            Self::Bindings => ("binding numbers", "choose a lower `binding`"),
            Self::StructLevels => ("levels of structs and blocks", "nest fewer structs"),
            Self::TypeLevels => ("levels of types", "nest fewer structs and arrays"),
            Self::Members => ("members, padding included", "gather fields in structs or arrays"),
            Self::UniformBuffers => {
                ("uniform buffers in one stage", "bind fewer, or narrow their `visibility`")
            }
            Self::StorageBuffers => {
                ("storage buffers in one stage", "bind fewer, or narrow their `visibility`")
            }
            Self::Textures => {
                ("sampled textures in one stage", "bind fewer, or narrow their `visibility`")
            }
            Self::StorageTextures => {
                ("storage textures in one stage", "bind fewer, or narrow their `visibility`")
            }
            Self::Samplers => ("samplers in one stage", "bind fewer, or narrow their `visibility`"),
            Self::DynamicUniforms => ("dynamic uniform buffers", "make fewer `dynamic`"),
            Self::DynamicStorage => ("dynamic storage buffers", "make fewer `dynamic`"),
            Self::VertexBuffers => ("vertex buffers", "join buffers of one `step`"),
            Self::Locations => ("vertex locations", "pack fields into fewer vectors"),
            Self::VertexStride => ("bytes for each vertex", "use smaller formats, or two buffers"),
        }
    }
}

impl Space {
    pub(super) fn size_limit(self) -> Option<Limit> {
        match self {
            Self::Push => Some(Limit::PushSize),
            Self::Uniform => Some(Limit::UniformSize),
            Self::Storage => Some(Limit::StorageSize),
            Self::Loose | Self::Vertex => None,
        }
    }

    /// Vulkan's guarantee, where most devices allow more. It is checked whatever the targets are,
    /// and a buffer's `max_size` replaces it.
    pub(crate) fn portable_size(self) -> Option<u64> {
        Api::Vulkan.guarantee(self.size_limit().filter(|_| self != Self::Storage)?)
    }
}

/// Warns of each of `target`'s declarations that some device may refuse.
pub(crate) fn check(
    (selection, fitted): (&Selection<'_>, &Fitted<'_>),
    target: Target,
    stated: &StatedLimits,
    diagnostics: &mut Diagnostics,
) {
    let Some(api) = target.capabilities().api else { return };
    let mut checker = Checker { api, stated, levels: HashMap::new(), diagnostics };
    for (layout, body) in &fitted.structs {
        let name = layout.record.name();
        let levels = checker.check_shape("struct", name, body);
        checker.levels.insert(&name.value, levels);
    }
    fitted.blocks.iter().for_each(|block| checker.check_block(block));
    for Need { noun, name, limit, amount } in needs::of(selection) {
        checker.require(noun, name, limit, amount);
    }
}

/// How deeply a type nests.
#[derive(Clone, Copy, Default)]
struct Levels {
    /// The levels of nested structs, as WebGL counts them.
    structs: u64,
    /// As WGSL counts: a vector, an array or a struct is one level, and a matrix is two.
    types: u64,
}

struct Checker<'a> {
    api: Api,
    stated: &'a StatedLimits,
    /// How deeply each struct so far nests, by its name.
    levels: HashMap<&'a str, Levels>,
    diagnostics: &'a mut Diagnostics,
}

impl Checker<'_> {
    fn check_block(&mut self, Block { layout, native, body, .. }: &Block<'_>) {
        let (buffer, name) = (&layout.buffer, layout.buffer.name());
        let Some(size_limit) = buffer.space.size_limit() else {
            return self.require("buffer", name, Limit::LooseVectors, loose_vectors(layout));
        };
        if self.api.guarantee(size_limit) != buffer.space.portable_size() {
            // WebGPU measures the declaration of push constants, but the binding of anything else.
            let is_push = buffer.space == Space::Push;
            let size = if is_push { body.size(*native) } else { layout.record.size };
            self.require("buffer", name, size_limit, size);
        }
        self.require("buffer", name, Limit::Groups, u64::from(buffer.group) + 1);
        self.require("buffer", name, Limit::Bindings, u64::from(buffer.binding) + 1);
        self.check_shape("buffer", name, body);
    }

    fn check_shape(&mut self, noun: &str, name: &Name, body: &Body) -> Levels {
        let levels = self.body_levels(body);
        self.require(noun, name, Limit::StructLevels, levels.structs);
        self.require(noun, name, Limit::TypeLevels, levels.types);
        self.require(noun, name, Limit::Members, body.members.len() as u64);
        levels
    }

    fn body_levels(&self, body: &Body) -> Levels {
        let members = body.members.iter().map(|member| self.form_levels(&member.form));
        members.fold(Levels::default(), |deepest, member| Levels {
            structs: deepest.structs.max(member.structs + 1),
            types: deepest.types.max(member.types + 1),
        })
    }

    fn form_levels(&self, form: &Form) -> Levels {
        let numeric = |types| Levels { structs: 0, types };
        match form {
            Form::Numeric(_, Shape::Scalar) | Form::Atomic(_) => numeric(0),
            Form::Numeric(_, Shape::Vector(_)) => numeric(1),
            Form::Numeric(_, Shape::Matrix { .. }) | Form::RowMajor { .. } => numeric(2),
            Form::Array(element, _) => {
                let element = self.form_levels(element);
                Levels { types: element.types + 1, ..element }
            }
            Form::Struct(name, _) => self.levels.get(name.as_str()).copied().unwrap_or_default(),
            Form::Copy(body) | Form::Wrapper(body) => self.body_levels(body),
        }
    }

    fn require(&mut self, noun: &str, name: &Name, limit: Limit, needed: u64) {
        let Some(guaranteed) = self.api.guarantee(limit) else { return };
        let stated = self.stated.get(limit);
        let allowed = stated.unwrap_or(guaranteed);
        if needed <= allowed {
            return;
        }
        // Targets that share a figure give the same words, which are then shown once.
        let apis = Api::ALL.into_iter().filter(|api| api.guarantee(limit) == Some(guaranteed));
        let authority = match (stated, &apis.map(Api::name).collect::<Vec<_>>()[..]) {
            (Some(_), _) => format!("`limits.{limit}` allows"),
            (None, [api]) => format!("{api} guarantees"),
            (None, apis) => format!("{} guarantee", apis.join(" and ")),
        };
        let (unit, remedy) = limit.unit_and_remedy();
        let message =
            format!("{noun} `{name}` needs {needed} {unit}, and {authority} only {allowed}");
        let help = format!(
            "{remedy}; if your devices allow more, start the schema with `limits.{limit} = {needed}`"
        );
        self.diagnostics.push(Diagnostic::warning(message).at(&name.span).help(help));
    }
}

/// Browsers may give every entry a vector of its own, even a scalar, and a matrix a square of them.
fn loose_vectors(layout: &BufferLayout) -> u64 {
    let members = layout.record.fields.iter().flat_map(uniforms::of_member);
    let vectors = members.flatten().map(|uniform| match uniform.shape {
        Shape::Matrix { columns, rows } => uniform.entries * u64::from(columns.max(rows)),
        _ => uniform.entries,
    });
    vectors.sum()
}
