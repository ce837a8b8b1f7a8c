//! A damaged schema is refused with a message, or else gives code that real compilers accept.
//!
//! With `LIGHTGEN_SCHEMAS` set, the schemas are those in that folder, such as a fuzzer's.

use std::fs;
use std::path::{Path, PathBuf};

use lightgen::Builder;
use lightgen_conformance::{Batch, workspace};
use tempfile::TempDir;

fn batch(name: &str) -> Batch {
    Batch::new(&Path::new(env!("CARGO_TARGET_TMPDIR")).join("damaged").join(name))
}

fn contents(folder: PathBuf) -> impl Iterator<Item = Vec<u8>> {
    let mut files: Vec<_> =
        fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    files.sort();
    files.into_iter().map(|file| fs::read(file).unwrap())
}

/// Copies in which one word is swapped for another of its words, and copies that are cut short.
fn damage(text: &str) -> Vec<String> {
    let words: Vec<&str> =
        text.split_inclusive(|c: char| !c.is_alphanumeric() && c != '_').collect();
    let copies = (0..words.len()).step_by(5).flat_map(|index| {
        let other = words[index * 7919 % words.len()];
        let (before, after) = (words[..index].concat(), words[index + 1..].concat());
        let end = words[index].trim_start_matches(|c: char| c.is_alphanumeric() || c == '_');
        let word = other.trim_end_matches(|c: char| !c.is_alphanumeric());
        [format!("{before}{word}{end}{after}"), before]
    });
    copies.collect()
}

fn schemas() -> Vec<Vec<u8>> {
    if let Some(folder) = std::env::var_os("LIGHTGEN_SCHEMAS") {
        return contents(folder.into()).collect();
    }
    let samples = contents(workspace().join("lightgen/tests/schemas/valid"));
    samples
        .flat_map(|sample| damage(str::from_utf8(&sample).unwrap()))
        .map(String::into_bytes)
        .collect()
}

fn check_half(name: &str, is_second: bool) {
    let (mut batch, folder, schemas) = (batch(name), TempDir::new().unwrap(), schemas());
    let (first, second) = schemas.split_at(schemas.len() / 2);
    for schema in if is_second { second } else { first } {
        let file = folder.path().join("scene.toml");
        fs::write(&file, schema).unwrap();
        match Builder::new().schema(file).generate() {
            Ok(output) => batch.add_output(schema, &output),
            Err(error) => {
                let text = String::from_utf8_lossy(schema);
                assert!(!error.to_string().contains("a bug in lightgen"), "{error}\n{text}");
            }
        }
    }
    for extension in ["rs", "ts", "hpp", "wgsl", "comp"] {
        println!("{} files of {extension}", batch.files(extension).len());
        assert!(!batch.files(extension).is_empty());
    }
    batch.refusals().inspect(|refusals| assert!(refusals.is_empty(), "{refusals}"));
}

#[test]
fn the_first_half_never_panic_or_generate_invalid_code() {
    check_half("first", false);
}

#[test]
fn the_second_half_never_panic_or_generate_invalid_code() {
    check_half("second", true);
}

#[test]
fn invalid_code_in_any_language_is_noticed() {
    let mut batch = batch("invalid");
    for (extension, source) in [
        ("rs", "pub const A: u32 = NAME;\n"),
        ("ts", "export const A: number = NAME;\n"),
        ("hpp", "inline int A = NAME;\n"),
        ("wgsl", "const A: u32 = NAME;\n"),
        ("glsl", "const uint A = NAME;\n"),
        ("es.glsl", "const highp uint A = NAME;\n"),
    ] {
        batch.add(extension, source.replace("NAME", "A_MISSING_NAME"));
        batch.add(
            extension,
            source
                .replace("NAME", if ["rs", "ts", "hpp"].contains(&extension) { "1" } else { "1u" }),
        );
    }
    let Some(refusals) = batch.refusals() else { return };
    assert_eq!(
        refusals
            .lines()
            .filter(|line| line.contains("A_MISSING_NAME") && !line.contains('='))
            .count(),
        6,
        "{refusals}"
    );
}
