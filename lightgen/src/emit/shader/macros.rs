//! The macros of GLSL and HLSL: include guards, and the defaults for where a block is bound.

use std::collections::{BTreeSet, HashMap};
use std::fmt::Write;

use crate::emit::job::Job;
use crate::keyword::{Keyword, Space};
use crate::layout::BufferLayout;
use crate::model::Buffer;
use crate::naming::glsl::VOCABULARY;
use crate::naming::{Namespace, shouty};
use crate::source::fnv1a;
use crate::targets::Target;

/// Those of one schema, but for its items' guards.
pub(super) struct Macros {
    pub file_guard: String,
    /// The macros of each block, in the order of the buffers.
    pub blocks: Vec<BlockMacros>,
}

pub(super) struct BlockMacros {
    pub guard: String,
    pub settings: Vec<Setting>,
}

/// A part of a block's place, which a shader may override.
pub(super) struct Setting {
    pub qualifier: &'static str,
    default: String,
    /// The macro that a shader may define.
    public: String,
    /// Where buffers whose names differ only in case share `public`, the macro that keeps this
    /// one's default from becoming the other's.
    private: Option<String>,
}

/// A qualifier's name, and its default.
pub(super) type Place = Vec<(&'static str, String)>;

impl Macros {
    pub fn new(
        (stem, target): (&str, Target),
        buffers: &[&BufferLayout],
        place: fn(&Buffer) -> Place,
    ) -> Self {
        let (file_guard, settings) = (file_guard(stem, target), |buffer| settings(buffer, place));
        let (mut scope, mut users) =
            (Namespace::new(target.capabilities().language), HashMap::<String, usize>::new());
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

fn file_guard(stem: &str, target: Target) -> String {
    format!("LIGHTGEN_{}_{}", escape(stem), shouty(target.word()))
}

/// The condition lets the two files be joined in one string, or included from different folders.
pub(super) fn include(folder: &str, stem: &str, target: Target) -> String {
    let (guard, extension) = (file_guard(stem, target), target.capabilities().extension);
    format!("#ifndef {guard}\n#include \"{folder}{stem}.{extension}\"\n#endif\n")
}

/// The includes of the schemas that this one links itself.
pub(super) fn linked_includes(folder: &str, job: &Job<'_>, target: Target) -> String {
    let direct = job.layout.links.iter().filter(|link| link.is_direct());
    direct.map(|link| include(folder, &link.stem, target)).collect()
}

/// A push block and a reference have none.
pub(super) fn set_and_binding(buffer: &Buffer) -> Place {
    if buffer.space == Space::Push || buffer.form.is_reference {
        return Vec::new();
    }
    vec![("set", buffer.group.to_string()), ("binding", buffer.binding.to_string())]
}

fn settings(buffer: &Buffer, place: fn(&Buffer) -> Place) -> Vec<Setting> {
    let prefix = format!("LIGHTGEN_{}", escape(&shouty(&buffer.name().value)));
    let settings = place(buffer).into_iter().map(|(qualifier, default)| {
        let public = format!("{prefix}_{}", qualifier.to_ascii_uppercase());
        Setting { qualifier, default, public, private: None }
    });
    settings.collect()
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

    /// The macro that has its value.
    pub fn name(&self) -> &str {
        self.private.as_ref().unwrap_or(&self.public)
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
