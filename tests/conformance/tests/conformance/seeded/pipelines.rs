//! Random groups, vertices and pipelines, which every real compiler must accept.

use std::fs;
use std::path::Path;

use fastrand::Rng;
use lightgen::{Builder, Output, Target};
use lightgen_conformance::{Batch, Wesl, installed, naga_module, run, seeds};

use super::draw::{Dice, Names};
use super::text::joined;

pub const USUAL_SEEDS: std::ops::Range<u64> = 0..48;

const STAGES: [&str; 14] = [
    "fragment",
    "compute",
    "vertex",
    "tessellation_control",
    "tessellation_evaluation",
    "geometry",
    "task",
    "mesh",
    "ray_generation",
    "any_hit",
    "closest_hit",
    "miss",
    "intersection",
    "callable",
];

const SEPARATE: [&str; 13] = [
    "'sampler'",
    "'sampler', filterable = false",
    "'sampler_comparison'",
    "'texture_2d<f32>', filterable = false",
    "'texture_1d<u32>'",
    "'texture_cube_array<i32>'",
    "'texture_multisampled_2d<f32>'",
    "'texture_depth_2d_array'",
    "'texture_depth_multisampled_2d'",
    "'texture_storage_3d<rgba8snorm, write>'",
    "'texture_storage_2d<bgra8unorm, write>'",
    "'texture_storage_2d_array<r32sint, read_write>'",
    "'texture_storage_1d<rg32float, read>'",
];

const COMBINED: [&str; 5] = [
    "'sampler2D'",
    "'usampler3D'",
    "'isampler2DArray'",
    "'samplerCubeShadow'",
    "'sampler2D', count = 2",
];

const ATTRIBUTES: [&str; 12] = [
    "'u8'",
    "'vec3<i16>'",
    "'f32'",
    "'vec3i'",
    "'mat3x2f'",
    "'vec3h'",
    "'f32', format = 'snorm8'",
    "'vec2u', format = 'bits8'",
    "'vec3f', format = 'oct16'",
    "'vec4f', format = 'unorm12'",
    "'vec2f', format = 'f16', align = 8",
    "'MODE'",
];

/// The schema that holds the parts, and one that has a pipeline of them.
pub fn draw(seed: u64, mut names: Names) -> [String; 2] {
    let dice = &mut Dice(Rng::with_seed(seed));
    let is_webgl = dice.one_in(3);
    let targets = format!(
        "targets = ['rust', 'typescript', 'cpp', 'glsl', {}]\n",
        if is_webgl { "'glsl-es'" } else { "'wgsl', 'wesl', 'hlsl'" }
    );
    let [mode, counter, uniform, storage, push] =
        ["Enum", "Struct", "Buffer", "Buffer", "Buffer"].map(|role| names.next(role));
    let mut parts = format!(
        "{targets}rust.wgpu = false\nrust.repr_c = {}\nenum.{mode}.values = {{ A = 1 }}\n\
         buffer.{uniform} = {{ space = 'uniform', instance = {}, fields = ['{}: mat2x2f', {{ name = '{}', type = 'vec3f', format = 'rgb9e5' }}] }}\n",
        dice.0.bool(),
        dice.0.bool(),
        names.next("field"),
        names.next("field")
    );
    let mut types: Vec<String> =
        vec![format!("'{uniform}'"), format!("'{uniform}', dynamic = true")];
    if is_webgl {
        types.extend(COMBINED.map(String::from));
    } else {
        parts += &format!(
            "struct.{counter}.fields = ['hits: atomic<i32>']\nbuffer.{push} = {{ space = 'push', fields = ['a: vec4f'] }}\n\
             buffer.{storage} = {{ space = 'storage', memory = ['restrict', 'writeonly'], fields = ['total: atomic<u32>', 'each: array<{counter}>'] }}\n"
        );
        types.extend(
            ["read", "read", "read_write", "read_write"]
                .map(|access| format!("'{storage}', access = '{access}'")),
        );
        types.extend(SEPARATE.map(String::from));
    }
    parts += &vulkan_blocks(dice, &mut names);
    let groups: Vec<String> = (0..dice.0.u8(1..=3)).map(|_| names.next("Group")).collect();
    for (index, name) in groups.iter().enumerate() {
        let entries = (0..dice.0.u32(1..=5)).map(|position| {
            let stages = format!(
                ", visibility = ['{}', '{}']",
                dice.pick(&STAGES[..2]),
                dice.pick(&STAGES[3..])
            );
            let keys = [
                format!(", binding = {}", 10 * position + 5),
                stages,
                ", doc = 'A */ note \\'".into(),
            ];
            let keys: String = keys.into_iter().filter(|_| dice.one_in(3)).collect();
            format!("{{ name = '{}', type = {}{keys} }}", names.next("entry"), dice.pick(&types))
        });
        parts += &format!(
            "group.{name} = {{ index = {}, entries = [{}] }}\n",
            2 * index,
            joined(entries)
        );
    }
    let vertices: Vec<String> = (0..dice.0.u8(..=2)).map(|_| names.next("Vertex")).collect();
    for (slot, name) in vertices.iter().enumerate() {
        let fields = (0..dice.0.u8(1..=2)).map(|_| {
            format!(
                "{{ name = '{}', type = {} }}",
                names.next("input"),
                dice.pick(&ATTRIBUTES).replace("MODE", &mode)
            )
        });
        parts += &format!(
            "vertex.{name} = {{ step = '{}', first_location = {}, fields = [{}] }}\n",
            ["vertex", "instance"][slot],
            8 * slot,
            joined(fields)
        );
    }
    let push = if is_webgl || dice.0.bool() { String::new() } else { format!(", push = '{push}'") };
    let pipeline = format!(
        "pipeline.{} = {{ groups = {groups:?}, vertex = {vertices:?}{push} }}\n",
        names.next("Pipeline")
    );
    let importer = format!(
        "{targets}import = [{{ path = 'parts.toml', link = {} }}]\n{pipeline}",
        dice.one_in(3)
    );
    [parts, importer]
}

/// A reference that leads to itself, and an array of blocks that hold it.
fn vulkan_blocks(dice: &mut Dice, names: &mut Names) -> String {
    let [node, many, next] = ["Buffer", "Buffer", "field"].map(|role| names.next(role));
    let mut keys = || {
        let memory = ["coherent", "volatile", "restrict"].into_iter().filter(|_| dice.0.bool());
        let memory: Vec<_> = memory.collect();
        let ty = dice.pick(&["u64", "array<u64, 2>", "array<u64>"]);
        format!(
            "space = 'storage', targets = ['glsl', 'rust'], memory = {memory:?}, fields = [{{ name = '{next}', type = '{ty}', points_to = '{node}' }}]"
        )
    };
    let (of_node, of_many) = (keys(), keys());
    format!(
        "buffer.{node} = {{ reference = true, reference_align = {}, {of_node} }}\nbuffer.{many} = {{ array = {}, {of_many} }}\n",
        dice.pick(&[8, 16]),
        dice.pick(&["true", "3"])
    )
}

/// lightgen may refuse awkward names, but then it must take the same schemas with others.
fn generate(seed: u64, folder: &Path) -> Output {
    let attempt = |names| {
        fs::create_dir_all(folder).unwrap();
        for (name, text) in ["parts.toml", "scene.toml"].into_iter().zip(draw(seed, names)) {
            fs::write(folder.join(name), text).unwrap();
        }
        Builder::new().schema(folder).generate().inspect_err(|error| {
            assert!(!error.to_string().contains("a bug in lightgen"), "{error}")
        })
    };
    let awkward =
        (0..seed % 3 * 2).find_map(|round| attempt(Names::awkward(seed * 8 + round)).ok());
    awkward.unwrap_or_else(|| {
        attempt(Names::plain()).unwrap_or_else(|error| panic!("seed {seed}: {error}"))
    })
}

#[test]
fn every_compiler_accepts_them() {
    let (Some(wesl), Some(())) = (Wesl::find(), installed("glslc")) else { return };
    let root = Path::new(env!("CARGO_TARGET_TMPDIR")).join("pipelines");
    let (mut batch, mut vertex_shaders) = (Batch::new(&root), Vec::new());
    for seed in seeds(USUAL_SEEDS) {
        let folder = root.join(format!("seed{seed}"));
        let output = generate(seed, &folder);
        output.write_to(&folder).unwrap();
        let [parts, scene] = ["parts", "scene"].map(|stem| folder.join(stem).display().to_string());
        batch.add("rs", format!("pub mod parts {{ include!(\"{parts}.rs\"); }} pub mod scene {{ include!(\"{scene}.rs\"); }}"));
        batch.add(
            "ts",
            format!(
                "export * as parts from \"{parts}.js\"; export * as scene from \"{scene}.js\";"
            ),
        );
        let headers = output
            .files()
            .filter(|file| file.target() == Target::Cpp)
            .map(|file| file.text().unwrap());
        let headers = headers.collect::<String>().replace("#include \"parts.hpp\"", "");
        batch.add("hpp", headers.replace("parts", &format!("parts{seed}")));
        let modules = || {
            output
                .files()
                .filter(|file| file.target() == Target::Wesl)
                .map(|file| (file.path(), file.text().unwrap()))
        };
        let arrays = output
            .files()
            .filter(|file| file.text().is_some_and(|text| text.contains("];\n\n#endif")));
        for file in
            arrays.filter(|file| file.target() == Target::Glsl && file.path().starts_with("parts/"))
        {
            batch.add("glsl", format!("#include \"seed{seed}/{}\"\n", file.path()));
        }
        for file in output.files().filter(|file| file.path().starts_with("scene/")) {
            let (text, extension) = (file.text().unwrap(), file.path().split_once('.').unwrap().1);
            if !text.contains("// The pipeline ") {
                continue;
            }
            match file.target() {
                Target::Wesl => {
                    _ = batch.add(
                        "wgsl",
                        wesl.link(modules(), file.path())
                            .unwrap_or_else(|error| panic!("seed {seed}: {error}")),
                    )
                }
                Target::Glsl => {
                    let (include, shader) = (
                        format!("#include \"seed{seed}/{}\"\n", file.path()),
                        root.join(format!("seed{seed}.vert")),
                    );
                    fs::write(&shader, format!("#version 450\n{include}void main() {{}}\n"))
                        .unwrap();
                    vertex_shaders.push(shader);
                    batch.add(extension, include);
                }
                Target::Hlsl => {
                    _ = batch.add(extension, format!("#include \"seed{seed}/{}\"\n", file.path()))
                }
                _ => _ = batch.add(extension, text.into()),
            }
            if file.target() == Target::Wgsl {
                naga_module(text);
            }
        }
    }
    assert_eq!(batch.refusals().unwrap_or_default(), "");
    run(std::process::Command::new("glslc").current_dir(root).arg("-c").args(vertex_shaders))
        .unwrap_or_else(|log| panic!("{log}"));
}
