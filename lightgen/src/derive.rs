//! What the macros call. It is hidden, and may change in any release.
#![allow(missing_docs)]

use std::cell::{OnceCell, RefCell};
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::{env, fs};

use proc_macro2::{Span, TokenStream};

use crate::build_script::IMPORT_PATH;
use crate::builder::Builder;
use crate::compile::Prepared;
use crate::diagnostic::{Diagnostic, Diagnostics, Error};
use crate::emit::host::rust;
use crate::emit::{ShaderText, shader_texts};
use crate::syntax;
pub use crate::user_type::*;

pub struct Expansion {
    /// Whatever the `mistakes`, it has every item, so that none causes a second error.
    pub code: Option<TokenStream>,
    pub mistakes: Vec<(Span, String)>,
    pub inputs: Vec<PathBuf>,
}

/// A schema that an earlier derive has compiled.
struct Compiled {
    /// The builder, as text.
    request: String,
    /// With their contents, since an editor keeps a macro loaded while they change.
    inputs: Vec<(PathBuf, Option<Vec<u8>>)>,
    prepared: Prepared,
    shaders: OnceCell<Vec<ShaderText>>,
}

thread_local! {
    static COMPILED: RefCell<Vec<Rc<Compiled>>> = RefCell::default();
}

/// A builder of the schema that a macro names, which may be in a folder that the build script knows.
pub fn builder(crate_root: &Path, schema: &str) -> Result<Builder, Error> {
    let folders: Vec<PathBuf> =
        env::var_os(IMPORT_PATH).iter().flat_map(env::split_paths).collect();
    let builder = Builder::new().schema(syntax::find(crate_root, schema, &folders)?);
    Ok(folders.iter().fold(builder, Builder::import_dir))
}

/// Binds the `user`'s type to an item of the builder's schema.
pub fn expand(builder: &Builder, user: &UserType) -> Result<Expansion, Error> {
    let (compiled, mut diagnostics) = (compile(builder)?, Diagnostics::default());
    let job = compiled.prepared.job();
    if user.module.is_none() && compiled.shaders.get().is_none() {
        let shaders = shader_texts(&job, &mut diagnostics);
        diagnostics.check()?;
        compiled.shaders.get_or_init(|| shaders);
    }
    let (shaders, mut mistakes) =
        (compiled.shaders.get().map_or(&[][..], Vec::as_slice), Vec::new());
    let code = rust::derive::expand(&job, user, shaders, &mut mistakes, &mut diagnostics);
    diagnostics.check()?;
    Ok(Expansion {
        code,
        mistakes,
        inputs: compiled.inputs.iter().map(|(path, _)| path.clone()).collect(),
    })
}

fn compile(builder: &Builder) -> Result<Rc<Compiled>, Error> {
    let request = format!("{builder:?}");
    let known = COMPILED.with_borrow(|all| all.iter().find(|own| own.request == request).cloned());
    let is_current =
        |own: &Rc<Compiled>| own.inputs.iter().all(|(path, bytes)| fs::read(path).ok() == *bytes);
    if let Some(compiled) = known.filter(is_current) {
        return Ok(compiled);
    }
    let path = builder.schemas.first().ok_or_else(|| Diagnostic::error("no schema was given"))?;
    let mut compiler = builder.compiler()?;
    let prepared = compiler.prepare(path, &[])?;
    let inputs = compiler.inputs.iter().map(|path| (path.clone(), fs::read(path).ok())).collect();
    compiler.finish()?;
    let compiled = Rc::new(Compiled { request, inputs, prepared, shaders: OnceCell::new() });
    COMPILED.with_borrow_mut(|all| {
        all.retain(|own| own.request != compiled.request);
        all.push(Rc::clone(&compiled));
    });
    Ok(compiled)
}
