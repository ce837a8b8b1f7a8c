//! Bounds that keep any input quick to compile. docs/schema.md lists them.

/// Bytes in a schema file.
pub(crate) const FILE_SIZE: u64 = 1 << 20;
/// Constants, types, buffers and functions in a schema file.
pub(crate) const ITEM_COUNT: usize = 20_000;

/// Bytes in a hand-written shader.
pub(crate) const SHADER_SIZE: u64 = 64 << 20;
/// Tokens in a GLSL shader, counting each include and each expansion of a macro.
pub(crate) const SHADER_TOKENS: usize = 1_000_000;
/// Levels in a declaration of hand-written WGSL, counting those of the declarations that it uses.
#[cfg(all(feature = "check", feature = "naga"))]
pub(crate) const WGSL_DEPTH: usize = 2_000;
/// Files in a chain of imports.
pub(crate) const IMPORT_DEPTH: usize = 64;
/// Levels in an expression, or in a type as it is written.
pub(crate) const EXPRESSION_DEPTH: usize = 64;
/// Operations in an expression that each take the result of the one before.
pub(crate) const EXPRESSION_HEIGHT: usize = 256;
/// Tables and arrays inside one another in a schema's TOML.
pub(crate) const TOML_DEPTH: usize = 128;
/// Structs and arrays inside one another.
pub(crate) const TYPE_DEPTH: usize = 32;
/// Fields in a struct or buffer, counting those of nested structs.
pub(crate) const FIELD_COUNT: usize = 65_536;
/// Bytes in a type.
pub(crate) const TYPE_SIZE: u64 = 1 << 30;
/// Fields of one struct or buffer itself. SPIR-V allows 16,383 members, padding included.
pub(crate) const OWN_FIELD_COUNT: usize = 10_000;
/// Characters in a name. It must leave room for a file's extension and for generated suffixes.
pub(crate) const NAME_LENGTH: usize = 200;
/// Operations in a function, with every call in it inlined, as a driver will.
pub(crate) const INLINED_SIZE: usize = 100_000;
/// Levels in a function, with every call in it inlined.
pub(crate) const INLINED_DEPTH: usize = 200;
/// Operations that a schema's constant values may run in its functions, in all.
pub(crate) const FOLDED_OPERATIONS: usize = 10_000_000;
/// Parameters of a function. WGSL and SPIR-V allow no more.
pub(crate) const PARAMETER_COUNT: usize = 255;
/// Slots of a packing whose struct lightgen designs, and values in one slot.
pub(crate) const DESIGNED_SLOTS: usize = 256;

/// Scalars, vectors and matrices in a struct that shaders or functions encode.
pub(crate) const WRITTEN_VALUES: u64 = 1024;
/// Errors that one run prints.
pub(crate) const ERRORS_SHOWN: usize = 50;

/// The greatest index of a group, binding, or first location of a vertex.
pub(crate) const HIGHEST_PLACE: u64 = u16::MAX as u64;
