//! Each shipped packing, with `write` turned on: a shader's encoders must give the host's bytes.

use std::fs;

use heck::ToSnakeCase;

use lightgen_conformance::{Generated, Interpreter, workspace};
use serde_json::{Value, json};

use super::assert_gives;
use crate::agreement::TARGETS;

/// The schema with a buffer `Entries` of this packing in place of its own buffers.
fn with_encoders(schema: &toml::Table, packing: &str) -> Generated {
    let mut schema = schema.clone();
    schema["packing"][packing].as_table_mut().unwrap().insert("write".into(), true.into());
    let buffer = format!(
        "[Entries]\nspace = 'uniform'\nfields = [{{ name = 'count', type = 'u32', count_of = 'all' }}, 'all: array<{packing}, 1>']"
    );
    schema["buffer"] = buffer.parse::<toml::Table>().unwrap().into();
    Generated::from_text(&schema.to_string(), &TARGETS).unwrap_or_else(|error| panic!("{error}"))
}

/// Another value of the same type.
fn redrawn(value: &Value, random: &mut fastrand::Rng) -> Value {
    match value {
        Value::Array(parts) => parts.iter().map(|part| redrawn(part, random)).collect(),
        Value::Object(slots) => {
            slots.iter().map(|(name, own)| (name.clone(), redrawn(own, random))).collect()
        }
        Value::Bool(_) => random.bool().into(),
        _ if value.is_i64() => random.u8(..).into(),
        _ => (f64::from(random.u16(1..)) / 65536.0).into(),
    }
}

/// As an argument of this type, which is as GLSL spells it.
fn literal(value: &Value, ty: &str) -> String {
    let lanes = value.to_string().replace(['[', ']'], "");
    match ty {
        "uint" => lanes + "u",
        "mat4" => format!("mat4x4({lanes})"),
        _ if value.is_array() => format!("{ty}({lanes})"),
        _ => lanes,
    }
}

/// The types and names in the declaration that starts with `opening`.
fn members<'a>(glsl: &'a str, opening: &str) -> Vec<(&'a str, &'a str)> {
    let (_, rest) = glsl.split_once(opening).unwrap_or_else(|| panic!("no `{opening}` in\n{glsl}"));
    let declared = rest.split(if opening.ends_with('(') { ")" } else { "};" }).next().unwrap();
    let lines = declared.lines().filter_map(|line| line.split("//").next());
    lines
        .flat_map(|line| line.split([',', ';']))
        .filter_map(|member| member.trim().split_once(' '))
        .collect()
}

/// Each word of the struct that `made` gives, with the one that the host packed there.
fn words(generated: &Generated, packing: &str, made: &str, bytes: &[u8]) -> Vec<(String, u32)> {
    let (glsl, layout) =
        (fs::read_to_string(generated.common("glsl")).unwrap(), generated.layout());
    let (declared, mut cases) = (members(&glsl, &format!("struct {packing} {{")), Vec::new());
    let list = &layout["buffers"]["Entries"]["fields"][1];
    let start = list["offset"].as_u64().unwrap();
    for field in list["fields"].as_array().unwrap() {
        let (ty, name) = declared.iter().find(|(_, name)| field["name"] == *name).unwrap();
        for lane in 0..field["size"].as_u64().unwrap() / 4 {
            let value = match *ty {
                "mat4" => format!("{made}.{name}[{}][{}]", lane / 4, lane % 4),
                _ if ty.contains("vec") => format!("{made}.{name}[{lane}]"),
                _ => format!("{made}.{name}"),
            };
            let at = (start + field["offset"].as_u64().unwrap() + 4 * lane) as usize;
            let word = u32::from_le_bytes(bytes[at..at + 4].try_into().unwrap());
            cases.push(match &ty[..1] {
                "u" => (value, word),
                "i" => (format!("choose(0u, 1u, {value} == {})", word.cast_signed()), 1),
                _ => (format!("bits_of({value})"), word),
            });
        }
    }
    cases
}

fn check_kind(
    generated: &Generated,
    packing: &str,
    kind: Option<&str>,
    random: &mut fastrand::Rng,
) {
    let plain = kind.map_or(json!({}), |kind| json!({ "kind": kind }));
    let host = Interpreter::new(generated.folder().join("case.toml").to_str().unwrap(), "Entries");
    let pack = |entry: &Value| host.pack(&json!({ "all": [entry] }));
    let mut entry = host.unpack(&pack(&plain))["all"][0].take();
    entry["slots"] = redrawn(&entry["slots"], random);
    let (bytes, glsl) = (pack(&entry), fs::read_to_string(generated.common("glsl")).unwrap());
    // A parameter's name is the slot's in snake case.
    let slot = |name: &str| {
        let mut slots = entry["slots"].as_object().unwrap().iter();
        slots.find(|(own, _)| own.to_snake_case() == name.to_snake_case()).unwrap().1
    };
    let arguments = |opening: String| {
        let each = members(&glsl, &opening).into_iter().map(|(ty, name)| literal(slot(name), ty));
        each.collect::<Vec<_>>().join(", ")
    };
    let makers = match kind {
        Some(kind) => {
            let made = format!(
                "{packing}_from_{kind}({packing}{kind}({}))",
                arguments(format!("struct {packing}{kind} {{"))
            );
            vec![format!("{packing}_from_{kind}({packing}_{kind}({made}))"), made]
        }
        None => vec![format!("{packing}_pack({})", arguments(format!("{packing}_pack(")))],
    };
    let cases = makers.iter().flat_map(|made| words(generated, packing, made, &bytes));
    assert_gives(generated, &cases.collect::<Vec<_>>());
}

#[test]
fn shaders_encode_what_the_host_does_and_encode_it_again_unchanged() {
    let (mut random, mut checked) = (fastrand::Rng::with_seed(0), 0);
    for file in workspace()
        .join("schema")
        .read_dir()
        .unwrap()
        .filter(|own| own.as_ref().unwrap().path().is_file())
    {
        let schema: toml::Table =
            fs::read_to_string(file.unwrap().path()).unwrap().parse().unwrap();
        for (packing, table) in schema["packing"].as_table().unwrap() {
            let generated = with_encoders(&schema, packing);
            let kinds: Vec<Option<&str>> = match table.get("kinds").and_then(toml::Value::as_table)
            {
                Some(kinds) => kinds
                    .iter()
                    .filter(|(_, own)| own.get("as").is_none())
                    .map(|(name, _)| Some(&name[..]))
                    .collect(),
                None => vec![None],
            };
            kinds.iter().for_each(|kind| check_kind(&generated, packing, *kind, &mut random));
            checked += kinds.len();
        }
    }
    assert!(checked > 20, "{checked}");
}
