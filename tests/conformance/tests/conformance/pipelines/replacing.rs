//! A shader whose declarations are imported and generated again reflects as it did before.

use std::fs;
use std::path::Path;
use std::process::Command;

use lightgen::{Target, commands};
use lightgen_conformance::{Generated, installed, run};
use serde_json::Value as Json;

const BLOCKS: &str = "
layout(buffer_reference) buffer Node;
struct Span { Node ends[2]; float reach; };
layout(buffer_reference, buffer_reference_align = 8) restrict readonly buffer Node { Node next; Span span; float weights[]; };
layout(binding = 0) buffer Bin { uint stock; } bins[];
layout(binding = 1) coherent volatile buffer Score { uint hits; };
layout(binding = 2) writeonly buffer Trace { vec4 steps[]; };
layout(binding = 3) uniform Probe { vec4 sh; } probes[3];
layout(push_constant) uniform Start { Node root; uint which; };
";

const USES_BLOCKS: &str = "
void main() { hits = bins[which].stock; steps[0] = probes[1].sh * root.next.span.ends[1].weights[2]; }";

const RESOURCES: &str = "
layout(binding = 0) uniform Eye { mat4 clip; };
layout(binding = 2) uniform sampler2DArrayShadow shadows[2];
layout(binding = 3) uniform itextureCube cells;
layout(binding = 4) uniform sampler nearest;
layout(binding = 5, rg16_snorm) uniform readonly image3D flow;
layout(location = 0) in vec3 position;
layout(location = 1) in vec4 turn;
layout(location = 6) in ivec2 tile;
";

const USES_RESOURCES: &str = "void main() { gl_Position = clip * turn * position.x + tile.x; }";

/// With each type in place of its id, and each list in order of name.
fn normal(node: &Json, types: &Json, depth: u8) -> Json {
    let inner = |node| normal(node, types, depth);
    match node {
        Json::String(id) if types.get(id).is_some() => match depth.checked_sub(1) {
            Some(depth) => normal(&types[id], types, depth),
            None => Json::Null,
        },
        // A block with no instance is called by its id.
        Json::String(name) if name.starts_with('_') => Json::Null,
        Json::Array(all) => {
            let mut all: Vec<Json> = all.iter().map(inner).collect();
            all.sort_by_key(|own| own["name"].to_string());
            all.into()
        }
        Json::Object(all) => {
            all.iter().filter(|own| own.0 != "types").map(|(key, own)| (key, inner(own))).collect()
        }
        other => other.clone(),
    }
}

fn reflection(source: &Path, text: &str) -> Json {
    let module = source.with_extension("spv");
    fs::write(source, format!("#version 460\n{text}")).unwrap();
    run(Command::new("glslc").arg(source).arg("-o").arg(&module))
        .unwrap_or_else(|log| panic!("{log}"));
    let all: Json =
        run(Command::new("spirv-cross").arg(module).arg("--reflect")).unwrap().parse().unwrap();
    normal(&all, &all["types"], 4)
}

/// `items` are those whose files replace the `declarations`.
fn assert_replaced(stage: &str, (declarations, main): (&str, &str), items: &[&str]) {
    let Some(()) = ["glslc", "spirv-cross"].into_iter().try_for_each(installed) else { return };
    let folder = tempfile::tempdir().unwrap();
    let source = folder.path().join(format!("own.{stage}"));
    let extensions =
        ["buffer_reference", "nonuniform_qualifier", "shader_explicit_arithmetic_types"];
    let extensions =
        extensions.map(|name| format!("#extension GL_EXT_{name} : require\n")).concat();
    let before = reflection(&source, &[&extensions, declarations, main].concat());
    for shader in [source.clone(), source.with_extension("spv")] {
        let imported = commands::import(&lightgen::Builder::new(), &shader).unwrap();
        assert!(imported.warnings.is_empty(), "{:?}", imported.warnings);
        let generated = Generated::from_text(&imported.content, &[Target::Glsl]).unwrap();
        let includes: String =
            items.iter().map(|item| format!("#include \"case/{item}.glsl\"\n")).collect();
        let after =
            reflection(&generated.folder().join(format!("new.{stage}")), &(includes + main));
        assert_eq!(after, before, "{}", imported.content);
        generated.builder().check(&shader).generate().unwrap_or_else(|error| panic!("{error}"));
    }
}

#[test]
fn blocks_keep_their_forms() {
    assert_replaced("comp", (BLOCKS, USES_BLOCKS), &["Bin", "Score", "Trace", "Probe", "Start"]);
}

#[test]
fn resources_and_inputs_keep_their_places() {
    assert_replaced("vert", (RESOURCES, USES_RESOURCES), &["Set0", "Vertex", "VertexInput"]);
}

#[test]
fn small_integers_keep_their_types() {
    let block = "struct Mark { u8vec3 rgb; int16_t depth; };
        layout(binding = 0) buffer Mesh { int8_t bias; Mark marks[2]; uint16_t corners[]; };";
    assert_replaced("comp", (block, "void main() { bias = int8_t(corners[1]); }"), &["Mesh"]);
}
