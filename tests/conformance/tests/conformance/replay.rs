//! Packs a shipped schema's scenes again from C++, which must give the Rust's bytes.

use std::collections::BTreeMap;

use lightgen::{Builder, Target};
use lightgen_conformance::{Dialect, SANITIZERS, hex_bytes, numbers};
use serde_json::Value;

/// How a packer takes one of its inputs, whose key this is in the values.
#[derive(Clone, Copy)]
pub enum Input {
    Lights(&'static str),
    Indices(&'static str),
    /// An optional struct of this type.
    Optional(&'static str, &'static str),
}

/// The scenes are collected first, since building a program takes a second.
#[derive(Default)]
pub struct Replay {
    /// For each header, the blocks that pack with it and the bytes that they must print.
    programs: BTreeMap<String, (String, Vec<Vec<u8>>)>,
}

/// The statements that give `owner` those of the `values` that are numbers.
fn assignments(owner: &str, values: &Value) -> String {
    let fields = values.as_object().unwrap().iter().filter(|(key, value)| {
        let first = value.as_array().map_or(Some(*value), |parts| parts.first());
        *key != "kind" && first.is_some_and(|first| !first.is_object() && !first.is_null())
    });
    fields
        .map(|(key, value)| format!("prelude::assign({owner}.{key}, {});\n", listed(value)))
        .collect()
}

fn listed(value: &Value) -> String {
    let numbers = numbers(value)
        .into_iter()
        .map(|number| format!("prelude::bits<double>({}ull),", number.to_bits()));
    format!("{{{}}}", numbers.collect::<String>())
}

impl Replay {
    pub fn expect(
        &mut self,
        schema: &Builder,
        buffer: &str,
        inputs: &[Input],
        values: &Value,
        bytes: &[u8],
    ) {
        let output = schema.clone().target(Target::Cpp).generate().unwrap();
        let header = output.files().next().unwrap();
        let namespace = header.path().strip_suffix(".hpp").unwrap();
        let (mut block, mut arguments, mut held) = (String::new(), String::new(), values.clone());
        for input in inputs {
            let (Input::Lights(key) | Input::Indices(key) | Input::Optional(key, _)) = *input;
            let given = held.as_object_mut().unwrap().remove(key).unwrap();
            let entries = crate::scenes::entries(&given);
            block += &match input {
                Input::Lights(_) => {
                    let lights = entries.iter().enumerate().map(|(index, light)| {
                        let (kind, fields) =
                            (light["kind"].as_str().unwrap(), assignments("light", light));
                        format!("{{\nLight{kind} light;\n{fields}{key}[{index}] = light;\n}}\n")
                    });
                    format!(
                        "std::array<Light, {}> {key};\n{}",
                        entries.len(),
                        lights.collect::<String>()
                    )
                }
                Input::Indices(_) => {
                    format!(
                        "std::array<std::uint32_t, {}> {key}{{}};\nprelude::assign({key}, {});\n",
                        entries.len(),
                        listed(&given)
                    )
                }
                Input::Optional(_, ty) if given.is_null() => {
                    format!("std::optional<{ty}> {key};\n")
                }
                Input::Optional(_, ty) => format!("{ty} {key};\n{}", assignments(key, &given)),
            };
            arguments += &format!("{key}, ");
        }
        let (blocks, expected) = self.programs.entry(header.text().unwrap().into()).or_default();
        *blocks += &format!(
            "[] {{\nusing namespace {namespace};\n{buffer} value;\n{}{block}const prelude::Bytes out({}, 0xAA);\n\
             prelude::check(bool(value.pack_into({arguments}out.data(), out.size())), \"it packs\");\n\
             prelude::show_bytes(out.data(), out.size());\n}}();\n",
            assignments("value", &held),
            bytes.len()
        );
        expected.push(bytes.to_vec());
    }

    /// The header with the most scenes is built in every dialect, and each other in one.
    pub fn verify(self) {
        let Some(dialects) = Dialect::find() else { return };
        let most = self.programs.values().map(|(_, expected)| expected.len()).max().unwrap();
        for (index, (header, (blocks, expected))) in self.programs.iter().enumerate() {
            let source = format!("#include \"prelude.hpp\"\n{header}int main() {{\n{blocks}}}\n");
            for dialect in
                if expected.len() == most { &dialects[..] } else { &dialects[index % 4..][..1] }
            {
                let printed =
                    dialect.build(&[&source], &SANITIZERS).and_then(|program| program.run(&[]));
                let printed = printed.unwrap_or_else(|log| panic!("{log}"));
                assert_eq!(
                    printed.lines().map(hex_bytes).collect::<Vec<_>>(),
                    *expected,
                    "{dialect:?}"
                );
            }
        }
    }
}
