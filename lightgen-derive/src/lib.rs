//! Macros that compile a [lightgen] schema without a build script.

use std::path::PathBuf;

use proc_macro::TokenStream;
use quote::quote;
use syn::LitStr;

/// Expands to the Rust that `lightgen generate` writes for a schema, shader text included.
///
/// The path starts at the folder of the crate's `Cargo.toml`. Editing the schema, or a file that it
/// imports, recompiles the crate. A macro cannot show warnings; `lightgen generate` does.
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
    let expansion = syn::parse(input).and_then(|path| expand(&path));
    expansion.unwrap_or_else(syn::Error::into_compile_error).into()
}

fn expand(path: &LitStr) -> syn::Result<proc_macro2::TokenStream> {
    let fail = |message: &str| syn::Error::new(path.span(), message);
    let root = std::env::var_os("CARGO_MANIFEST_DIR").map(PathBuf::from).unwrap_or_default();
    let output = lightgen::Builder::new()
        .schema(root.join(path.value()))
        .generate()
        .map_err(|error| fail(error.to_string().trim_start_matches("error: ")))?;

    let rust = output.files().filter(|file| file.target() == lightgen::Target::Rust);
    let code: String = rust.filter_map(lightgen::File::text).collect();
    if code.is_empty() {
        return Err(fail("this schema's `targets` leaves out `rust`"));
    }
    let code: proc_macro2::TokenStream = code.parse()?;
    // Including a file is the one stable way to have the compiler watch it.
    let inputs = output.inputs().iter().filter(|input| input.is_file());
    let inputs = inputs.map(|input| input.to_string_lossy());
    Ok(quote! {
        #(const _: &[u8] = ::core::include_bytes!(#inputs);)*
        #code
    })
}
