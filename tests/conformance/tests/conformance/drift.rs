//! `check` and `import`, on glslc's SPIR-V and on the corpus.

use std::fmt::Write;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use lightgen::commands::Checked;
use lightgen::{Builder, commands};
use lightgen_conformance::{Generated, installed, run, workspace};
use serde_json::Value;
use tempfile::TempDir;

use crate::{corpus, reflection};

/// The shader as GLSL, as SPIR-V, and as SPIR-V with no names.
fn forms(name: &str, capacity: u32, folder: &Path) -> [PathBuf; 3] {
    let source = workspace().join("lightgen/tests/shaders").join(name);
    let [plain, optimised] = ["-O0", "-O"].map(|level| {
        let module = folder.join(format!("{name}{level}.spv"));
        let options = ["--target-env=vulkan1.2", level, &format!("-DMAX_LIGHTS={capacity}"), "-o"];
        run(Command::new("glslc").args(options).arg(&module).arg(&source)).unwrap();
        module
    });
    [source, plain, optimised]
}

fn ohao(shader: &Path) -> Builder {
    Builder::new().schema(workspace().join("schema/ohao.toml")).check(shader)
}

fn outcome(builder: Builder) -> (bool, String) {
    let Checked { diagnostics, has_drift, is_incomplete, .. } =
        commands::check(&builder, commands::Style::Summary).unwrap();
    assert!(!is_incomplete, "{diagnostics:?}");
    (has_drift, format!("{diagnostics:?}"))
}

#[test]
fn ohaos_shaders_pass_and_its_drift_is_found() {
    let (Some(()), folder) = (installed("glslc"), TempDir::new().unwrap()) else { return };
    for shader in
        ["forward.vert", "forward.frag"].into_iter().flat_map(|name| forms(name, 8, folder.path()))
    {
        let (has_drift, report) = outcome(ohao(&shader).match_block("push", "ForwardPush"));
        assert!(!has_drift, "{report}");
        let (has_drift, report) = outcome(ohao(&shader).match_block("push", "ObjectPushConstants"));
        assert!(
            has_drift
                && report.contains("`ObjectPushConstants` at byte 64")
                && report.contains(" reads the schema's viewProj[0].xyz"),
            "{report}"
        );
    }
    for shader in
        ["trace.rgen", "sky.rmiss"].into_iter().flat_map(|name| forms(name, 8, folder.path()))
    {
        assert_eq!(outcome(ohao(&shader)), (false, "[]".into()));
    }
    for shader in forms("forward.frag", 16, folder.path()) {
        let (has_drift, report) = outcome(
            ohao(&shader).shader_define("MAX_LIGHTS", 16).match_block("push", "ForwardPush"),
        );
        assert!(has_drift && report.contains("has 16 entries in the shader, but 8"), "{report}");
    }
}

#[test]
fn truncated_spirv_is_refused_and_corrupt_spirv_does_not_panic() {
    let (Some(()), folder) = (installed("glslc"), TempDir::new().unwrap()) else { return };
    let [_, path, _] = forms("forward.frag", 8, folder.path());
    let (module, mut random) = (fs::read(&path).unwrap(), fastrand::Rng::with_seed(0));
    let import = |bytes: &[u8]| {
        fs::write(&path, bytes).unwrap();
        commands::import(&Builder::new(), &path).map(drop)
    };
    for length in (4..module.len()).step_by(2) {
        assert!(
            import(&module[..length]).unwrap_err().to_string().contains("truncated"),
            "{length}"
        );
    }
    let refused = (0..2000).filter(|_| {
        let mut corrupt = module.clone();
        (0..3).for_each(|_| corrupt[random.usize(..module.len())] = random.u8(..));
        import(&corrupt).is_err()
    });
    assert!(refused.count() > 500);
}

#[test]
fn specialisation_constants_are_worked_out_as_in_their_source() {
    let (Some(()), folder) = (installed("glslc"), TempDir::new().unwrap()) else { return };
    for shader in &forms("specialised.comp", 8, folder.path())[..2] {
        let schema = commands::import(&Builder::new(), shader).unwrap().content;
        assert!(schema.contains("SOFT = true") && schema.contains("array<vec4f, 6>"), "{schema}");
    }
}

fn glsl_member(field: &Value) -> String {
    let (mut ty, mut lengths) = (field["type"].as_str().unwrap(), String::new());
    while let Some(inner) = ty.strip_prefix("array<").and_then(|rest| rest.strip_suffix('>')) {
        let (element, length) = inner
            .rsplit_once(", ")
            .filter(|(_, length)| length.parse::<u32>().is_ok())
            .unwrap_or((inner, ""));
        write!(lengths, "[{length}]").unwrap();
        ty = element;
    }
    let (shape, scalar) = ty.trim_end_matches('>').split_once('<').unwrap_or(("", ty));
    let names = [
        ("f32", "float", ""),
        ("i32", "int", "i"),
        ("u32", "uint", "u"),
        ("f16", "float16_t", "f16"),
        ("f64", "double", "d"),
        ("u64", "uint64_t", "u64"),
        ("i64", "int64_t", "i64"),
        ("bool", "bool", "b"),
    ];
    let ty =
        names.iter().find(|(own, ..)| *own == scalar).map_or(ty.into(), |(_, name, prefix)| {
            if shape.is_empty() { name.to_string() } else { format!("{prefix}{shape}") }
        });
    let offset = if field["explicit_offset"] == true {
        format!("layout(offset = {}) ", field["offset"])
    } else {
        String::new()
    };
    format!("{offset}{ty} {}{lengths};\n", field["name"].as_str().unwrap())
}

/// A block of the corpus, in the language that it came from.
fn write_shader(record: &Value, folder: &Path) -> PathBuf {
    let (root, rule, space) = [&record["root"], &record["rule"], &record["space"]]
        .map(|value| value.as_str().unwrap())
        .into();
    let members = |fields: &Value, member: fn(&Value) -> String| {
        fields.as_array().unwrap().iter().map(member).collect::<String>()
    };
    let (structs, mut text) = (record["structs"].as_object().unwrap(), String::new());
    if rule == "wgsl" {
        text += "enable f16;\n";
        for (name, fields) in structs {
            let member = |field: &Value| {
                format!(
                    "{}: {},\n",
                    field["name"].as_str().unwrap(),
                    field["type"].as_str().unwrap()
                )
            };
            writeln!(text, "struct {name} {{\n{}}}", members(fields, member)).unwrap();
        }
        let space = if space == "storage" { "storage, read_write" } else { space };
        writeln!(text, "@group(0) @binding(0) var<{space}> the_block: {root};").unwrap();
    } else {
        let mut waiting: Vec<_> = structs.iter().filter(|(name, _)| *name != root).collect();
        let holds = |fields: &Value, name: &str| {
            fields.as_array().unwrap().iter().any(|field| {
                field["type"].as_str().unwrap().split(['<', ',', '>']).any(|part| part == name)
            })
        };
        while let Some(next) = waiting
            .iter()
            .position(|(_, fields)| waiting.iter().all(|(other, _)| !holds(fields, other)))
        {
            let (name, fields) = waiting.remove(next);
            writeln!(text, "struct {name} {{\n{}}};", members(fields, glsl_member)).unwrap();
        }
        let (place, storage) = (
            if space == "push" { "push_constant" } else { "binding = 0" },
            if space == "storage" { "buffer" } else { "uniform" },
        );
        writeln!(
            text,
            "layout({rule}, {place}) {storage} {root} {{\n{}}};",
            members(&structs[root], glsl_member)
        )
        .unwrap();
    }
    let path = folder.join(if rule == "wgsl" { "block.wgsl" } else { "block.glsl" });
    fs::write(&path, text).unwrap();
    path
}

/// For each struct: two members swapped, a type changed and an array resized, where it has such.
fn mutants(record: &Value) -> Vec<Value> {
    let mut mutants = Vec::new();
    for (name, fields) in record["structs"].as_object().unwrap() {
        let fields = fields.as_array().unwrap();
        let text = |index: &usize, key: &str| fields[*index][key].as_str().unwrap();
        let data = || {
            (0..fields.len()).filter(|index| {
                !["pad", "unused", "reserved", "dummy"]
                    .iter()
                    .any(|word| text(index, "name").to_lowercase().contains(word))
            })
        };
        let mut mutate = |change: &dyn Fn(&mut Vec<Value>)| {
            let mut mutant = record.clone();
            change(mutant["structs"][name].as_array_mut().unwrap());
            mutants.push(mutant);
        };
        let is_movable = |index: &usize| {
            fields[*index]["explicit_offset"] != true
                && (text(index, "type").contains(',') || !text(index, "type").starts_with("array"))
        };
        if let [a, b, ..] = data().filter(is_movable).collect::<Vec<_>>()[..] {
            mutate(&|fields| fields.swap(a, b));
        }
        for (old, new) in [("u32", "i32"), ("f32", "u32"), (", ", ", 1")] {
            let found = data().find(|index| {
                text(index, "type").contains(old)
                    && (old != "f32" || !text(index, "type").contains("mat"))
            });
            found.inspect(|index| {
                mutate(&|fields| {
                    fields[*index]["type"] = text(index, "type").replacen(old, new, 1).into()
                })
            });
        }
    }
    mutants
}

#[test]
fn every_block_of_the_corpus_imports_passes_and_fails_once_changed() {
    let (Some(blocks), folder) = (corpus::blocks(), TempDir::new().unwrap()) else { return };
    let (schema, mut caught) = (folder.path().join("imported.toml"), 0);
    for block in &blocks {
        let shader = write_shader(&block.record, folder.path());
        fs::write(&schema, commands::import(&Builder::new(), &shader).unwrap().content).unwrap();
        let generated = Generated::from_file(&schema, &[])
            .unwrap_or_else(|error| panic!("{}: {error}", block.id));
        assert_eq!(
            reflection::of_layout(&generated.layout()["buffers"][&block.root]),
            block.offsets,
            "{}",
            block.id
        );
        let check = |shader: &Path| outcome(Builder::new().schema(&schema).check(shader));
        for passing in [&shader, generated.folder()] {
            let (has_drift, report) = check(passing);
            assert!(!has_drift, "{}: {report}", block.id);
        }
        for mutant in mutants(&block.record) {
            assert!(check(&write_shader(&mutant, folder.path())).0, "{mutant}");
            caught += 1;
        }
    }
    println!("{caught} changes to {} blocks were all caught", blocks.len());
    assert!(caught > 2 * blocks.len());
}
