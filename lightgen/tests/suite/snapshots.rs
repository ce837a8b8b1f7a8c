//! The text of generated code and of messages. `cargo insta review` shows what changed.

use std::fs;
use std::path::{Path, PathBuf};

use lightgen::{Builder, Target};

fn schemas(folder: &str) -> Vec<(String, PathBuf)> {
    let paths = fs::read_dir(Path::new("tests/schemas").join(folder))
        .unwrap()
        .map(|entry| entry.unwrap().path());
    let named: Vec<_> =
        paths.map(|path| (path.file_stem().unwrap().to_str().unwrap().to_owned(), path)).collect();
    assert!(!named.is_empty());
    named
}

#[test]
fn shaders() {
    for (name, path) in schemas("valid") {
        let output = Builder::new().schema(path).generate().unwrap();
        assert!(output.warnings().is_empty(), "{:?}", output.warnings());
        let shaders = output.files().filter(|file| {
            ![Target::Rust, Target::TypeScript, Target::Cpp].contains(&file.target())
        });
        let texts =
            shaders.filter_map(|file| Some(format!("==> {}\n{}", file.path(), file.text()?)));
        insta::assert_snapshot!(format!("shaders_{name}"), texts.collect::<Vec<_>>().join("\n"));
    }
}

#[test]
fn rust() {
    for (name, path) in schemas("valid") {
        let output = Builder::new().schema(path).target(Target::Rust).generate().unwrap();
        // The helpers are the same in every module, and `generated/` shows them.
        let (items, _) =
            output.files().next().unwrap().text().unwrap().split_once("    mod support {").unwrap();
        insta::assert_snapshot!(format!("rust_{name}"), items);
    }
}

/// Those whose features the shipped schemas lack. `generated/` shows the rest.
#[test]
fn typescript() {
    for name in ["formats", "lists", "values"] {
        let path = format!("tests/schemas/valid/{name}.toml");
        let output = Builder::new().schema(path).target(Target::TypeScript).generate().unwrap();
        let text = output.files().next().unwrap().text().unwrap();
        let (items, _helpers) = text.split_once("/** A buffer, or any view of one. */").unwrap();
        insta::assert_snapshot!(format!("typescript_{name}"), items);
    }
}

#[test]
fn cpp() {
    for name in ["lists", "values"] {
        let path = format!("tests/schemas/valid/{name}.toml");
        let output = Builder::new().schema(path).target(Target::Cpp).generate().unwrap();
        let text = output.files().next().unwrap().text().unwrap();
        let (_helpers, items) = text.split_once("} // namespace detail").unwrap();
        insta::assert_snapshot!(format!("cpp_{name}"), items);
    }
}

#[test]
fn errors() {
    for (name, path) in schemas("invalid") {
        let error = Builder::new().schema(path).generate().unwrap_err();
        insta::assert_snapshot!(format!("error_{name}"), error.to_string());
    }
}

#[test]
fn the_committed_output_is_fresh() {
    let output = Builder::new().schema("../schema").generate().unwrap();
    // OHAO is a Vulkan engine, and its two push blocks are larger than WebGPU guarantees.
    let warnings: Vec<String> = output.warnings().iter().map(ToString::to_string).collect();
    let is_of_push = |warning: &String| warning.contains("limits.push_size");
    assert!(warnings.len() == 2 && warnings.iter().all(is_of_push), "{warnings:?}");
    let stale: Vec<PathBuf> =
        output.changes("../generated").unwrap().iter().map(|change| change.path().into()).collect();
    assert!(
        stale.is_empty(),
        "stale: {stale:?}; run `cargo run -- generate schema --out generated`"
    );
    // `changes` leaves alone the files of a schema or a target that is gone.
    assert_eq!(count_files(Path::new("../generated")), output.files().count());
}

fn count_files(path: &Path) -> usize {
    fs::read_dir(path)
        .map_or(1, |entries| entries.map(|entry| count_files(&entry.unwrap().path())).sum())
}
