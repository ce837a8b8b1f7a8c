//! Macros that compile a [lightgen] schema without a build script, and bind your own types to it.
//!
//! A schema's path starts at the folder of the crate's `Cargo.toml`. Editing the schema, or a file
//! that it imports, recompiles the crate. A macro cannot show warnings; `lightgen generate` does.

mod attributes;
mod pack;
mod schema;
mod user_type;

use proc_macro::TokenStream;

/// Expands to the Rust that `lightgen generate` writes for a schema, shader text included.
///
/// ```
/// mod ohao {
///     lightgen_derive::include_schema!("../schema/ohao.toml");
/// }
///
/// let push = ohao::ForwardPush { metallic: 1.0, ..Default::default() };
/// assert_eq!(push.pack()[76..80], 1.0_f32.to_le_bytes());
/// ```
#[proc_macro]
pub fn include_schema(input: TokenStream) -> TokenStream {
    let expansion = syn::parse(input).and_then(|path| schema::module(&path));
    expansion.unwrap_or_else(syn::Error::into_compile_error).into()
}

/// Binds a struct to a schema's struct, buffer or kind of light, or an enum to a light or an enum.
/// It compiles only while the two agree.
///
/// ```
/// #[derive(lightgen_derive::Pack)]
/// #[lightgen(schema = "../schema/ohao.toml", item = "ForwardPush", default)]
/// struct Material {
///     #[lightgen(rename = "baseColor")]
///     tint: [f32; 3],
///     #[lightgen(skip)]
///     name: String,
/// }
///
/// let bytes = Material { tint: [1.0, 0.0, 0.0], name: "Brick".into() }.pack();
/// assert_eq!(bytes[Material::BASE_COLOR_OFFSET..][..4], 1.0_f32.to_le_bytes());
/// ```
///
/// | `#[lightgen(...)]` | On | Meaning |
/// |-|-|-|
/// | `schema = "path"`, `item = "Name"` | the type | What it is bound to. A kind is `"Light.Spot"`. |
/// | `define(NAME = value)` | the type | Replaces a constant's value. |
/// | `module = path` | the type | The schema's generated module, whose types, error and traits it then shares. |
/// | `unpack` | the type | Adds `unpack`. |
/// | `updates` | a buffer | Adds `update_fields` and `update_<list>`. |
/// | `repr_c` | the type | Asserts that its memory is already the packed bytes. |
/// | `default(a, b)`, `default` | the type, a variant | These fields, or any, are left out and take the schema's defaults. |
/// | `without(A, B)` | an enum | It has no variant for these kinds. |
/// | `rename = "name"` | a field, a variant | Its name in the schema. Repeat it for a field that fills several. |
/// | `skip` | a field, a variant | Only the host needs it. |
/// | `with = function` | a field | Converts a reference to it first. A closure works too. |
/// | `unpack_with = function` | a field | Makes it from the unpacked value. |
/// | `columns`, `rows` | a matrix | It converts `Into` an array of columns, or of rows. |
#[proc_macro_derive(Pack, attributes(lightgen))]
pub fn derive_pack(input: TokenStream) -> TokenStream {
    syn::parse(input)
        .map_or_else(syn::Error::into_compile_error, |input| pack::expand(&input))
        .into()
}
