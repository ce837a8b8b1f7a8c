//! How long the command takes, and how that grows with its input.

use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};

use crate::process::{Cost, binary, cost, median, workspace};

/// Spaces separate the arguments.
fn lightgen(folder: &Path, arguments: &str) -> Cost {
    cost(
        Command::new(binary()).args(arguments.split(' ')).current_dir(folder).stderr(Stdio::null()),
    )
}

pub fn shipped() {
    let rounds = (0..101).map(|_| {
        let out = tempfile::tempdir().unwrap();
        let generate = format!("generate schema --out {}", out.path().display());
        ["--version", &generate, &generate]
            .map(|arguments| lightgen(workspace(), arguments).seconds)
    });
    let rounds: Vec<_> = rounds.collect();
    let [version, fresh, again] =
        [0, 1, 2].map(|index| median(rounds.iter().map(|round| round[index])));
    println!("| Command | Time | Ratio |\n|-|-|-|");
    for (name, seconds) in
        [("`--version`", version), ("Into an empty folder", fresh), ("Again", again)]
    {
        println!("| {name} | {:.1} ms | {:.1} |", 1e3 * seconds, seconds / version);
    }
}

const BUFFER: &str =
    "[buffer.Scene]\nspace = 'uniform'\nfields = ['view: mat4x4f', 'eye: vec3f', 'time: f32']\n";

/// Writes an input of `count` parts to a folder, and gives the arguments that read it.
type Input = fn(&Path, usize) -> &'static str;

fn items(folder: &Path, count: usize) -> &'static str {
    let parts = (0..count).map(|n| {
        format!(
            "const.N{n} = 4
            light.Lamp{n}.fields = ['color: vec3f', 'position: vec3f']
            light.Lamp{n}.kinds = {{ Bulb = {{}}, Tube.fields = ['length: f32'] }}
            packing.Entry{n} = {{ from = 'Lamp{n}', slots = {{ color.format = 'unorm8', position = 'position' }}, kinds = {{ Bulb.code = 0, Tube = {{ code = 1, slots.length = 'length' }} }} }}
            function.fade{n} = {{ params = ['d: f32'], returns = 'f32', body = '1 / (1 + d * d)' }}
            falloff.shade{n} = {{ of = 'Entry{n}', shape = 'point', distance = 'fade{n}(d)' }}
            struct.Fog{n}.fields = ['tint: vec3f', 'density: f32']
            buffer.Scene{n} = {{ space = 'storage', fields = ['fog: Fog{n}', 'lamps: array<Entry{n}, N{n}>'] }}\n"
        )
    });
    fs::write(folder.join("scene.toml"), parts.collect::<String>()).unwrap();
    "generate scene.toml --out out"
}

fn fields(folder: &Path, count: usize) -> &'static str {
    let fields: String = (0..count).map(|n| format!("'field{n}: vec3f',\n")).collect();
    fs::write(
        folder.join("scene.toml"),
        format!("[buffer.Scene]\nspace = 'storage'\nfields = [{fields}]"),
    )
    .unwrap();
    "generate scene.toml --out out"
}

fn shaders(folder: &Path, count: usize) -> &'static str {
    fs::write(folder.join("scene.toml"), BUFFER).unwrap();
    for n in 0..count {
        let shader = "#version 450\nlayout(binding = 0) uniform Scene { mat4 view; vec3 eye; float time; };\nvoid main() {}";
        fs::write(folder.join(format!("pass{n}.frag")), shader).unwrap();
    }
    "check scene.toml ."
}

/// Each has a header's block, a variant, and blocks and a struct of its own under names that all use.
fn engine(folder: &Path, count: usize) -> &'static str {
    let header =
        "#define SLOTS 8\nlayout(binding = 0) uniform Scene { mat4 view; vec4 tints[SLOTS]; };";
    fs::write(folder.join("scene.h"), header).unwrap();
    for n in 0..count {
        let shader = format!(
            "#version 450\n#include \"scene.h\"\nconst int PASS = {n};\nstruct Entry {{ vec4 value{n}; }};
            layout(push_constant) uniform Args {{ vec2 size; float gain{n}; }} args;
            #ifdef LISTED\nlayout(binding = 1) buffer List{n} {{ Entry entries[]; }} list;\n#endif"
        );
        fs::write(folder.join(format!("pass{n}.frag")), shader).unwrap();
    }
    "import . --out scene.toml"
}

fn imported_engine(folder: &Path, count: usize) -> &'static str {
    lightgen(folder, engine(folder, count));
    "check scene.toml"
}

fn lights(folder: &Path, count: usize) -> &'static str {
    fs::copy(workspace().join("schema/gltf.toml"), folder.join("scene.toml")).unwrap();
    let lights: Vec<_> =
        (0..count).map(|n| format!(r#"{{ "kind": "Spot", "position": [{n}, 4, 0] }}"#)).collect();
    fs::write(folder.join("scene.json"), format!(r#"{{ "lights": [{}] }}"#, lights.join(",")))
        .unwrap();
    "pack scene.toml LightStorage scene.json --out lights.bin"
}

pub fn scaling() {
    let inputs: [(&str, Input, usize); 6] = [
        ("`generate`, lights with their buffers and falloffs", items, 40),
        ("`generate`, fields of one buffer", fields, 900),
        ("`check`, shaders", shaders, 500),
        ("`import`, shaders with shared and own blocks", engine, 150),
        ("`check` of those, with the imported table", imported_engine, 150),
        ("`pack`, lights", lights, 5000),
    ];
    println!("| Input | From | Time at ten times | Memory at ten times |\n|-|-|-|-|");
    for (name, write, count) in inputs {
        let rounds = (0..5).map(|_| {
            [count, 10 * count].map(|count| {
                let folder = tempfile::tempdir().unwrap();
                lightgen(folder.path(), write(folder.path(), count))
            })
        });
        let rounds: Vec<_> = rounds.collect();
        let ratio = |part: fn(&Cost) -> f64| {
            median(rounds.iter().map(|[small, large]| part(large) / part(small)))
        };
        println!(
            "| {name} | {count} | {:.1} | {:.1} |",
            ratio(|cost| cost.seconds),
            ratio(|cost| cost.peak_bytes)
        );
    }
}
