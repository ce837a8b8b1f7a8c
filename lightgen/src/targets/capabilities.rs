//! What a target's table holds. Code outside a target's own folder asks this, never which it is.

use super::names::Target;
use crate::keyword::Space;
use crate::layout_rule::LayoutRule;
use crate::scalar::Scalar;

pub(crate) struct Capabilities {
    /// What docs call its language.
    pub language: &'static str,
    pub side: Side,
    /// The API whose devices read it.
    pub api: Option<Api>,
    /// The target that it is compiled from, and whose limits it therefore has.
    pub made_from: Option<Target>,
    /// The Cargo feature that it needs, if this build lacks it.
    pub missing_feature: Option<&'static str>,
    pub extension: &'static str,
    pub files: Files,
    /// The spaces that it can declare a buffer in.
    pub spaces: &'static [SpaceCapabilities],
    pub missing_scalars: &'static [Scalar],
    /// Without them, it holds integers of 8 and 16 bits in words, with getters.
    pub has_small_integers: bool,
    /// The type that a `bool` has in a buffer.
    pub stored_bool: Scalar,
    /// Whether a `float_bits` field is declared as floats, and not as its own integers.
    pub declares_float_bits_as_floats: bool,
    /// Whether `atomic<T>` is a type of its own, which only a writable buffer may hold.
    pub has_atomic_types: bool,
    pub matrices: Matrices,
    pub padding: Padding,
    /// Without them, an array of arrays becomes one long array and a getter.
    pub has_nested_arrays: bool,
    /// A constructor with no arguments gives a struct of zeros.
    pub has_zero_values: bool,
    /// With them, two schemas may declare the same item and still be used in one shader.
    pub has_include_guards: bool,
    /// A texture and its sampler can be bound apart, and a texture can be written.
    pub has_separate_textures: bool,
    /// A texture and its sampler can be one resource.
    pub has_combined_samplers: bool,
    /// A vertex arrives as a struct, and not as globals.
    pub has_input_structs: bool,
    /// A block may have no instance, and its members are then globals.
    pub has_nameless_blocks: bool,
    /// Those that it honours among the keys of a block's form. A host has no need to tell.
    pub block_forms: &'static [&'static str],
    /// Its compilers differ, so a block must reach its offsets under every rule of its space. One
    /// that cannot, or that holds an `f16`, is read word by word, by functions.
    pub has_loaders: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Side {
    Host,
    /// It gets no light, and no struct that only lights and packings start from.
    Shader,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Api {
    WebGpu,
    WebGl,
    Vulkan,
}

/// The files that one schema gives.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Files {
    OneText,
    OneBinary,
    /// A common file, and one for each buffer, which users put after the common one.
    Concatenated,
    /// A common file, and one for each buffer, which includes the common one.
    Included,
    /// A common module, and one for each buffer, which imports what it needs.
    Imported,
}

/// How a target declares a buffer in one space.
pub(crate) struct SpaceCapabilities {
    pub space: Space,
    /// The rules that it can lay a block out by. Without loaders, the block names one of them.
    pub rules: &'static [LayoutRule],
    /// Those among them that not every device has.
    pub rules_by_extension: &'static [LayoutRule],
    /// False where a shader sees the members one by one, at no offset.
    pub is_in_memory: bool,
    pub has_arrays: bool,
    /// If set, a multiple of this must separate the entries of an array and the columns of a
    /// matrix, and a struct or an array starts and ends at one.
    pub aggregate_align: Option<u64>,
    pub block_end: BlockEnd,
    /// If set, a buffer is an array and nothing else, and an entry has at most this many bytes.
    pub largest_entry: Option<u64>,
}

/// How the declaration of a block ends.
#[derive(Clone, Copy)]
pub(crate) enum BlockEnd {
    /// Nothing follows the last member.
    Open,
    /// Padding fills it to the buffer's size.
    Padded,
    /// The same, but a runtime array is left out.
    PaddedFixedPart,
    /// Every member states its offset, so there is no padding anywhere in it.
    StatedOffsets,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Matrices {
    /// It holds a row-major matrix as the transpose.
    ByColumns,
    /// The same in a struct, but a block's own member may be row-major.
    ByColumnsOrRows,
    /// Any member states its order, but an array cannot. An index gives a row, and not a column.
    Qualified,
    /// It has no matrix type, and holds an array of vectors.
    AsArrays,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Padding {
    /// Scalar members fill only the gaps that the target's own rule would not leave.
    WhereNeeded,
    /// Arrays fill every gap, so that the struct can be cast to bytes.
    Everywhere,
}

impl Capabilities {
    pub fn space(&self, space: Space) -> Option<&SpaceCapabilities> {
        self.spaces.iter().find(|own| own.space == space)
    }

    /// Those of all its spaces. One may come several times.
    pub fn rules(&self) -> impl Iterator<Item = LayoutRule> {
        self.spaces.iter().flat_map(|space| space.rules).copied()
    }

    /// `None` if it has a choice of rules.
    pub fn only_rule(&self) -> Option<LayoutRule> {
        self.rules().next().filter(|first| self.rules().all(|rule| rule == *first))
    }

    /// The rules under which it is expected to read a struct that was laid out by `rule`.
    pub fn rules_for(&self, rule: LayoutRule) -> Vec<LayoutRule> {
        if self.has_loaders {
            let is_uniform = matches!(rule, LayoutRule::Std140 | LayoutRule::Cbuffer);
            let space = self.space(if is_uniform { Space::Uniform } else { Space::Storage });
            return space.map(|space| space.rules.to_vec()).unwrap_or_default();
        }
        let tightest = || self.rules().max_by_key(|own| own.tightness());
        self.rules().find(|own| *own == rule).or_else(tightest).into_iter().collect()
    }

    /// Whether a block in `space` needs an extension to have this rule.
    pub fn needs_extension(&self, space: Space, rule: LayoutRule) -> bool {
        self.space(space).is_some_and(|space| space.rules_by_extension.contains(&rule))
    }
}
