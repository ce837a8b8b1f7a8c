//! A schema that a macro names.

use std::path::{MAIN_SEPARATOR, PathBuf};

use lightgen::{Builder, File, Target};
use proc_macro2::TokenStream;
use quote::quote;
use syn::LitStr;

fn crate_root() -> PathBuf {
    std::env::var_os("CARGO_MANIFEST_DIR").map(PathBuf::from).unwrap_or_default()
}

pub fn builder(path: &LitStr) -> syn::Result<Builder> {
    lightgen::derive::builder(&crate_root(), &path.value()).map_err(|error| fault(path, &error))
}

/// The schema's faults, with their files, lines and columns, as one error on its path.
pub fn fault(path: &LitStr, error: &lightgen::Error) -> syn::Error {
    let (message, root) = (error.to_string(), crate_root());
    let message = if root.is_absolute() {
        message.replace(&format!("{}{MAIN_SEPARATOR}", root.display()), "")
    } else {
        message
    };
    syn::Error::new(path.span(), message.trim_start_matches("error: "))
}

/// Including a file is the one stable way to have the compiler watch it.
pub fn watch(inputs: &[PathBuf]) -> TokenStream {
    let inputs = inputs.iter().filter(|input| input.is_file()).map(|input| input.to_string_lossy());
    quote!(#(const _: &[u8] = ::core::include_bytes!(#inputs);)*)
}

pub fn module(path: &LitStr) -> syn::Result<TokenStream> {
    let output = builder(path)?.generate().map_err(|error| fault(path, &error))?;
    let code: String = output
        .files()
        .filter(|file| file.target() == Target::Rust)
        .filter_map(File::text)
        .collect();
    if code.is_empty() {
        return Err(syn::Error::new(path.span(), "this schema's `targets` leaves out `rust`"));
    }
    let (watch, code) = (watch(output.inputs()), code.parse::<TokenStream>()?);
    Ok(quote!(#watch #code))
}
