//! No input may cause a panic, take long, or generate code that a real compiler refuses.
//!
//! Compilers are too slow for every input. `tests/fuzz/run` gives them those that reached new code.

#![no_main]

use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::{env, fs};

use lightgen::{Builder, Error, commands};

static TARGET: LazyLock<String> =
    LazyLock::new(|| env::var("LIGHTGEN_FUZZ").expect("tests/fuzz/run sets it"));

/// The folder in which to keep each schema that generates.
static KEPT: LazyLock<Option<PathBuf>> =
    LazyLock::new(|| env::var_os("LIGHTGEN_SCHEMAS").map(PathBuf::from));

/// Its input is a function's body.
const FUNCTION: &str = "targets = ['rust', 'wgsl', 'glsl', 'glsl-es']
const = { N = 3, HALF = 0.5 }
enum.Kind.values = { A = 0, B = 5 }
[function.f]
params = ['x: f32', 'i: i32', 'u: u32', 'b: bool', 'v: vec3f', 'm: mat3x3f']
returns = 'f32'
body = '''";

libfuzzer_sys::fuzz_target!(|input: &[u8]| match TARGET.as_str() {
    "schema" => schema(input),
    "expression" => schema(&[FUNCTION.as_bytes(), input, b"\n'''"].concat()),
    "hlsl" => engine(input, &["a.hlsl", "a.slang"]),
    "engine" => engine(input, &["a.wesl", "a.wgsl", "a.frag"]),
    _ => shader(input),
});

fn save(name: &str, bytes: &[u8]) -> PathBuf {
    let path = Path::new("scratch").join(name);
    fs::write(&path, bytes).unwrap();
    path
}

/// Messages are rendered too, since they quote the input.
fn accept<T>(result: Result<T, Error>) -> Option<T> {
    result
        .inspect_err(|error| assert!(!error.to_string().contains("a bug in lightgen"), "{error}"))
        .ok()
}

fn schema(text: &[u8]) {
    let builder = Builder::new().schema(save("scene.toml", text));
    if let Some(output) = accept(builder.generate()) {
        output.warnings().iter().for_each(|warning| drop(warning.to_string()));
        accept(commands::layout_report(&builder, false));
        accept(commands::placed_schema(&builder));
        keep(text);
    }
}

fn keep(schema: &[u8]) {
    if let Some(folder) = &*KEPT {
        let count = fs::read_dir(folder).unwrap().count();
        fs::write(folder.join(format!("{count}.toml")), schema).unwrap();
    }
}

/// The first byte chooses the language.
fn shader(input: &[u8]) {
    let Some((language, bytes)) = input.split_first() else { return };
    let path = save(["a.frag", "a.wgsl", "a.spv"][usize::from(language % 3)], bytes);
    if let Some(imported) = accept(commands::import(&Builder::new(), &path)) {
        schema(imported.content.as_bytes());
        let builder = Builder::new().schema(save("scene.toml", imported.content.as_bytes()));
        let found = accept(commands::check(&builder.check(&path), commands::Style::Json));
        found
            .iter()
            .flat_map(|found| &found.diagnostics)
            .for_each(|message| drop(message.to_string()));
    }
}

/// The first byte chooses among the `names`, and a form feed starts a second file, `b`.
fn engine(input: &[u8], names: &[&str]) {
    let Some((language, bytes)) = input.split_first() else { return };
    let name = names[usize::from(*language) % names.len()];
    let mut parts = bytes.splitn(2, |byte| *byte == b'\x0C');
    let files = [name.to_owned(), name.replace("a.", "b.")]
        .map(|own| save(&own, parts.next().unwrap_or_default()));
    let builder = files.iter().fold(Builder::new(), Builder::check);
    if let Some(imported) =
        accept(commands::import_engine(&builder, &Default::default(), Path::new("scratch")))
    {
        imported.warnings.iter().for_each(|warning| drop(warning.to_string()));
        let builder = Builder::new().schema(save("scene.toml", imported.content.as_bytes()));
        let found = commands::check(&builder, commands::Style::Sarif).unwrap();
        assert!(!found.has_drift, "{:?}", found.diagnostics);
    }
}
