//! Schemas as people really save them, and ones that are far too large or damaged.

use std::fs;

use lightgen::Builder;

use crate::scratch::Scratch;

fn generate(text: &str) -> Result<Vec<Vec<u8>>, lightgen::Error> {
    let scratch = Scratch::with_schema(text);
    let output = Builder::new().schema(scratch.path("scene.toml")).generate()?;
    Ok(output.files().map(|file| file.bytes().to_vec()).collect())
}

#[test]
fn a_bom_and_windows_line_endings_change_nothing() {
    let clean = include_str!("../schemas/valid/names.toml");
    assert!(
        generate(&format!("\u{feff}{}", clean.replace('\n', "\r\n"))).unwrap()
            == generate(clean).unwrap()
    );
}

#[test]
fn the_order_of_tables_and_keys_changes_nothing() {
    let lines = [
        "const.Z = 2",
        "const.A = 'Z * 2'",
        "enum.K.values.Y = 0",
        "enum.K.values.X = 1",
        "struct.Outer.fields = ['inner: Inner']",
        "struct.Inner.fields = ['k: K']",
        "buffer.B.space = 'storage'",
        "buffer.B.fields = ['x: array<Outer, A>']",
        "buffer.C.space = 'push'",
        "buffer.C.fields = ['x: Inner']",
    ];
    let reversed: Vec<&str> = lines.into_iter().rev().collect();
    assert!(generate(&lines.join("\n")).unwrap() == generate(&reversed.join("\n")).unwrap());
}

#[test]
fn another_encoding_is_named_as_the_cause() {
    let scratch = Scratch::with_schema("");
    let utf16: Vec<u8> = "\u{feff}const.A = 1".encode_utf16().flat_map(u16::to_le_bytes).collect();
    scratch.write("scene.toml", utf16);
    scratch.refuses("layout scene.toml", "not UTF-8");
}

#[test]
fn limits_give_errors_instead_of_overflows() {
    let chain = |fields: &dyn Fn(usize) -> String| {
        let links =
            (1..40).map(|index| format!("struct.S{index}.fields = [{}]\n", fields(index - 1)));
        format!("struct.S0.fields = ['x: f32']\n{}", links.collect::<String>())
    };
    let cases = [
        (format!("const.A = '{}1'", "(".repeat(50_000)), "levels deep"),
        (format!("const.A = '{}1'", "-".repeat(50_000)), "levels deep"),
        (format!("const.A = '{}1'", "1+".repeat(50_000)), "levels deep"),
        (format!("const.A = 'A{}'", ".x".repeat(50_000)), "levels deep"),
        (format!("struct.S.fields = ['x: {}']", "array<".repeat(50_000)), "levels deep"),
        (chain(&|inner| format!("'a: S{inner}'")), "nests more than 32"),
        (chain(&|inner| format!("'a: S{inner}', 'b: S{inner}'")), "over 65536 fields"),
        (
            "struct.S.fields = [{ name = 'x', type = 'f32', offset = 1000000 }]".into(),
            "padding members",
        ),
        (
            "struct.S.fields = [{ name = 'x', type = 'f32', align = 0x8000_0000 }]".into(),
            "the limit is 1 GiB",
        ),
        ("const.A = '0xFFFFFFFFFFFFFFFF * 0xFFFFFFFFFFFFFFFF'".into(), "overflows"),
        ("#".repeat(5 << 20), "over 4 MiB"),
    ];
    for (schema, message) in cases {
        let error = generate(&schema).unwrap_err().to_string();
        assert!(error.contains(message), "{error}");
    }
}

#[test]
fn a_long_chain_of_constants_resolves() {
    let links: String =
        (1..2000).map(|index| format!("C{} = 'C{index} + 1'\n", index - 1)).collect();
    let files = generate(&format!("targets = ['glsl-es']\n[const]\n{links}C1999 = 0")).unwrap();
    assert!(String::from_utf8_lossy(&files[0]).contains(" C0 = 1999;"));
}

#[test]
fn output_does_not_grow_with_an_arrays_length() {
    let size = |length: u32| {
        let schema =
            format!("[buffer.B]\nspace = 'storage'\nfields = ['a: array<mat3, {length}>']");
        generate(&schema).unwrap().concat().len()
    };
    assert!(size(10_000_000) < size(10_000) + 200);
}

/// Swaps one word of each sample for another of its words, and cuts it short.
#[test]
fn damaged_schemas_never_panic_or_generate_invalid_code() {
    for entry in fs::read_dir("tests/schemas/valid").unwrap() {
        let text = fs::read_to_string(entry.unwrap().path()).unwrap();
        let words: Vec<&str> =
            text.split_inclusive(|c: char| !c.is_alphanumeric() && c != '_').collect();
        for index in (0..words.len()).step_by(2) {
            let other = words[index * 7919 % words.len()];
            let (before, after) = (words[..index].concat(), words[index + 1..].concat());
            let end = words[index].trim_start_matches(|c: char| c.is_alphanumeric() || c == '_');
            let word = other.trim_end_matches(|c: char| !c.is_alphanumeric());
            for damaged in [format!("{before}{word}{end}{after}"), before] {
                let message =
                    generate(&damaged).err().map(|error| error.to_string()).unwrap_or_default();
                assert!(!message.contains("a bug in lightgen"), "{message}\n{damaged}");
            }
        }
    }
}
