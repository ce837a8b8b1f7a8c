//! The macros of Vulkan GLSL: include guards, and the defaults for a block's set and binding.

use std::collections::{BTreeSet, HashMap};
use std::fmt::Write;

use crate::keyword::Space;
use crate::layout::BufferLayout;
use crate::model::Buffer;
use crate::naming::glsl::VOCABULARY;
use crate::naming::{Namespace, shouty};
use crate::source::fnv1a;

/// Those of one schema, but for its items' guards.
pub(super) struct Macros {
    pub file_guard: String,
    /// The macros of each block, in the order of the buffers.
    pub blocks: Vec<BlockMacros>,
}

pub(super) struct BlockMacros {
    pub guard: String,
    /// A push block has none.
    pub settings: Vec<Setting>,
}

/// A layout qualifier whose value a shader may override.
pub(super) struct Setting {
    pub qualifier: &'static str,
    default: u32,
    /// The macro that a shader may define.
    public: String,
    /// Where buffers whose names differ only in case share `public`, the macro that keeps this
    /// one's default from becoming the other's.
    private: Option<String>,
}

impl Macros {
    pub fn new(stem: &str, buffers: &[&BufferLayout]) -> Self {
        let file_guard = file_guard(stem);
        let (mut scope, mut users) = (Namespace::new("GLSL"), HashMap::<String, usize>::new());
        for setting in buffers.iter().flat_map(|layout| settings(&layout.buffer)) {
            scope.reserve(&setting.public);
            *users.entry(setting.public).or_default() += 1;
        }
        let blocks = buffers.iter().map(|layout| {
            let name = escape(&VOCABULARY.global(&layout.buffer.name().value));
            let guard = scope.fresh(&format!("{file_guard}_{name}"));
            let mut settings = settings(&layout.buffer);
            for setting in settings.iter_mut().filter(|setting| users[&setting.public] > 1) {
                setting.private = Some(scope.fresh(&format!("{guard}_{}", setting.qualifier)));
            }
            BlockMacros { guard, settings }
        });
        Self { blocks: blocks.collect(), file_guard }
    }

    pub fn names(&self) -> BTreeSet<String> {
        let settings = self.blocks.iter().flat_map(|block| &block.settings);
        let values = settings.flat_map(|setting| setting.private.iter().chain([&setting.public]));
        let guards = self.blocks.iter().map(|block| &block.guard).chain([&self.file_guard]);
        values.chain(guards).cloned().collect()
    }
}

pub(super) fn file_guard(stem: &str) -> String {
    format!("LIGHTGEN_{}_GLSL", escape(stem))
}

fn settings(buffer: &Buffer) -> Vec<Setting> {
    if buffer.space == Space::Push || buffer.form.is_reference {
        return Vec::new();
    }
    let prefix = format!("LIGHTGEN_{}", escape(&shouty(&buffer.name().value)));
    let setting = |qualifier: &'static str, default| {
        let public = format!("{prefix}_{}", qualifier.to_ascii_uppercase());
        Setting { qualifier, default, public, private: None }
    };
    vec![setting("set", buffer.group), setting("binding", buffer.binding)]
}

impl Setting {
    pub fn definition(&self) -> String {
        let Self { public, default, .. } = self;
        match &self.private {
            None => format!("#ifndef {public}\n#define {public} {default}\n#endif\n"),
            Some(own) => format!(
                "#ifdef {public}\n#define {own} {public}\n#else\n#define {own} {default}\n#endif\n"
            ),
        }
    }

    /// For example `set = LIGHTGEN_SCENE_SET`.
    pub fn assignment(&self) -> String {
        format!("{} = {}", self.qualifier, self.private.as_ref().unwrap_or(&self.public))
    }
}

pub(super) fn guarded(guard: &str, text: &str) -> String {
    format!("#ifndef {guard}\n#define {guard}\n{text}#endif\n")
}

/// Two schemas that import one item both declare it. The guard holds a hash of the declaration,
/// so equal ones merge, and ones that differ fail to compile instead of hiding each other.
pub(super) fn guarded_item(name: &str, text: &str) -> String {
    guarded(&format!("LIGHTGEN_{}_{:08X}", name.trim_matches('_'), fnv1a(text)), text)
}

/// Any text as part of a macro's name, which may not hold two underscores in a row.
fn escape(text: &str) -> String {
    let mut escaped = String::new();
    for (index, character) in text.char_indices() {
        let is_inner_underscore =
            character == '_' && index > 0 && index + 1 < text.len() && !escaped.ends_with('_');
        if character.is_ascii_alphanumeric() || is_inner_underscore {
            escaped.push(character);
        } else {
            _ = write!(escaped, "x{:X}", u32::from(character));
        }
    }
    escaped
}
