//! Blocks from public shaders, with the offsets that glslang or wgsl_reflect gave them.

use std::fmt::Write;

use lightgen::Target;
use lightgen_conformance::{Generated, Glslang, Program, Tint, naga_module, reference_file};
use serde_json::Value;

use crate::reflection::{self, Offsets, assert_agree};

pub struct Block {
    pub id: String,
    pub root: String,
    pub schema: String,
    pub offsets: Offsets,
    pub record: Value,
}

pub fn blocks() -> Option<Vec<Block>> {
    blocks_of("layouts.jsonl")
}

pub fn blocks_of(file: &str) -> Option<Vec<Block>> {
    let blocks: Vec<Block> = reference_file(file)?.lines().map(Block::parse).collect();
    assert!(!blocks.is_empty());
    Some(blocks)
}

impl Block {
    pub fn parse(line: &str) -> Self {
        let record: Value = serde_json::from_str(line).unwrap();
        let (root, structs) = (record["root"].as_str().unwrap(), &record["structs"]);
        let mut schema = String::new();
        for (name, fields) in structs.as_object().unwrap() {
            match name == root {
                true => writeln!(
                    schema,
                    "[buffer.{name}]\nspace = {}\nlayout = {}",
                    record["space"], record["rule"]
                ),
                false => writeln!(schema, "[struct.{name}]"),
            }
            .unwrap();
            let fields: String = fields.as_array().unwrap().iter().map(field).collect();
            writeln!(schema, "fields = [\n{fields}]").unwrap();
        }
        let offsets = reflection::of_json(&structs[root], "stride", &|field| {
            let ty = field["type"].as_str().unwrap().trim_start_matches("array<");
            &structs[ty.split([',', '>']).next().unwrap()]
        });
        Self { id: record["id"].to_string(), root: root.into(), schema, offsets, record }
    }

    fn generate(&self, targets: &[Target]) -> Generated {
        Generated::from_text(&self.schema, targets)
            .unwrap_or_else(|error| panic!("{}: {error}", self.id))
    }

    /// The reasons for which WGSL may refuse a block, judged from the record alone.
    fn may_be_refused(&self, message: &str) -> bool {
        let has = |text: &str| self.schema.contains(text);
        (message.contains("64-bit") && has("64"))
            || (message.contains("misaligned") && self.record["rule"] == "scalar")
            || (message.contains("arrays in push constants")
                && self.record["space"] == "push"
                && has("array<"))
    }
}

fn field(field: &Value) -> String {
    let mut keys = vec!["name", "type", "align", "row_major"];
    keys.extend((field["explicit_offset"] == true).then_some("offset"));
    let pairs = keys.into_iter().filter_map(|key| Some(format!("{key} = {}", field.get(key)?)));
    format!("  {{ {} }},\n", pairs.collect::<Vec<_>>().join(", "))
}

#[test]
fn every_block_gets_its_recorded_layout_and_rust_that_compiles() {
    let Some(blocks) = blocks() else { return };
    let mut program = String::from("#![no_std]\n#![forbid(unsafe_code)]\n");
    for (index, block) in blocks.iter().enumerate() {
        let generated = block.generate(&[Target::Rust]);
        let layout = &generated.layout()["buffers"][&block.root];
        assert_eq!(reflection::of_layout(layout), block.offsets, "{}", block.id);
        assert_eq!(layout["data_size"], block.record["size"], "{}", block.id);
        let rust = std::fs::read_to_string(generated.common("rs")).unwrap();
        writeln!(program, "mod block_{index} {{\n{rust}}}").unwrap();
    }
    Program::new(&program)
        .check("rustc", &["--edition=2021"])
        .unwrap_or_else(|log| panic!("{log}"));
}

#[test]
fn glslang_reflects_the_recorded_layouts() {
    let (Some(blocks), Some(glslang)) = (blocks(), Glslang::find()) else { return };
    for block in blocks {
        let generated = block.generate(&[Target::Glsl]);
        let reflected = glslang.reflect_source(&generated.glsl_include(&block.root));
        let reflected = reflected.unwrap_or_else(|log| panic!("{}: {log}", block.id));
        assert_agree(
            &block.offsets,
            &reflection::of_spirv_cross(&reflected, &block.root),
            &block.id,
        );
    }
}

#[test]
fn wgsl_and_spirv_have_the_recorded_layouts_or_are_refused_for_a_known_reason() {
    let Some(blocks) = blocks() else { return };
    let glslang = Glslang::find();
    let mut modules = Vec::new();
    for block in &blocks {
        let generated = match Generated::from_text(&block.schema, &[Target::Wgsl, Target::Spirv]) {
            Ok(generated) => generated,
            Err(error) => {
                assert!(block.may_be_refused(&error.to_string()), "{}: {error}", block.id);
                continue;
            }
        };
        let source = generated.joined(&block.root, "wgsl");
        assert_agree(&block.offsets, &reflection::of_naga(&naga_module(&source)), &block.id);
        modules.push(source);
        if let Some(glslang) = &glslang {
            let reflected = glslang.reflect_module(&generated.common("spv"));
            let reflected = reflected.unwrap_or_else(|log| panic!("{}: {log}", block.id));
            assert_agree(
                &block.offsets,
                &reflection::of_spirv_cross(&reflected, &block.root),
                &block.id,
            );
        }
    }
    println!("WGSL expresses {} of {} blocks", modules.len(), blocks.len());
    assert!(modules.len() * 100 >= blocks.len() * 88);
    if let Some(tint) = Tint::find() {
        tint.assert_accepts(&modules);
    }
}
