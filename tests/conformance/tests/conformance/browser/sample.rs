//! The generated TypeScript in Chromium: the sample in `tests/web`, and loose uniforms.

use std::fs;
use std::process::Command;

use lightgen::{Builder, Target};
use lightgen_conformance::{Generated, Node, node_package, numbers, run, workspace};
use serde_json::{Value, json};

use super::chromium::Chromium;

const SIZE: [usize; 2] = [480, 300];
const SECONDS: u32 = 1;

#[test]
fn both_of_the_samples_pictures_are_the_cpus() {
    let Some(((chromium, node), esbuild)) =
        Chromium::find().zip(Node::find()).zip(node_package("esbuild"))
    else {
        return;
    };
    let (tests, site) = (workspace().join("tests"), tempfile::tempdir().unwrap());
    let builder = Builder::new().schema(tests.join("web/scene.toml"));
    builder.generate().unwrap().write_to(tests.join("generated")).unwrap();
    let mut bundle = Command::new(esbuild.join("bin/esbuild"));
    let script = run(bundle.arg(tests.join("web/main.ts")).arg("--bundle")).unwrap();
    fs::write(site.path().join("main.js"), script).unwrap();
    fs::copy(tests.join("web/index.html"), site.path().join("index.html")).unwrap();

    let url = format!("file://{}/index.html?seconds={SECONDS}", site.path().display());
    let [webgpu, webgl] = [("WebGPU", false), ("WebGL 2", true)].map(|(api, hides_webgpu)| {
        let drawn = chromium.visit(&url, &tests.join("browser/capture.ts"), hides_webgpu);
        assert_eq!(drawn["caption"], api);
        let page = format!("<img alt='{api}' src={}>", drawn["png"]);
        fs::write(format!("{}/{api}.html", env!("CARGO_TARGET_TMPDIR")), page).unwrap();
        numbers(&drawn["pixels"])
    });
    let arguments = json!([SIZE[0], SIZE[1], SECONDS]);
    let expected = node.call(&tests.join("browser/expected.ts"), "picture", arguments).unwrap();
    let expected = expected.as_array().unwrap();
    assert_eq!([webgpu.len(), webgl.len()], [4 * expected.len(); 2]);

    let (mut lit, mut on_edges, mut worst) = (0, 0, [0.0_f64; 3]);
    for ((cpu, webgpu), webgl) in expected.iter().zip(webgpu.chunks(4)).zip(webgl.chunks(4)) {
        if cpu.is_null() {
            on_edges += 1;
            continue;
        }
        for ((cpu, webgpu), webgl) in numbers(cpu).into_iter().zip(webgpu).zip(webgl) {
            let differences = [webgpu - cpu, webgl - cpu, webgpu - webgl];
            worst = std::array::from_fn(|pair| worst[pair].max(differences[pair].abs()));
            lit += usize::from(cpu > 64.0);
        }
    }
    println!("{on_edges} pixels are on edges; elsewhere the greatest differences are {worst:?}");
    assert!(worst.iter().all(|difference| *difference <= 2.0), "{worst:?}");
    assert!(on_edges < expected.len() / 200 && lit > expected.len() / 2, "{on_edges} {lit}");
}

#[test]
fn webgl_holds_the_loose_uniforms_that_were_uploaded() {
    let Some(chromium) = Chromium::find() else { return };
    let matrices = (2..=4).flat_map(|columns| (2..=4).map(move |rows| (columns, rows)));
    let matrices =
        matrices.map(|(columns, rows)| (format!("mat{columns}x{rows}f"), columns * rows));
    let vectors = ["f32", "i32", "u32", "bool"].into_iter().flat_map(|scalar| {
        let vectors = (2..=4).map(move |lanes| (format!("vec{lanes}<{scalar}>"), lanes));
        vectors.chain([(scalar.to_owned(), 1)])
    });
    let (mut fields, mut values, mut reads) = (Vec::new(), json!({}), String::new());
    for (index, (ty, lanes)) in matrices.chain(vectors).enumerate() {
        let lane = |lane| {
            if ty.contains("bool") { json!(lane % 2 == 0) } else { json!(20 * index + lane) }
        };
        values[format!("u{index}")] =
            if lanes == 1 { lane(0) } else { (0..lanes).map(lane).collect() };
        reads += &format!("pixel.x += float(u{index});");
        fields.push(format!("u{index}: {ty}"));
    }
    let schema = format!("buffer.Loose = {{ space = 'loose', fields = {fields:?} }}");
    let generated = Generated::from_text(&schema, &[Target::TypeScript, Target::GlslEs]).unwrap();
    let script = generated.folder().join("upload.ts");
    let text = format!(
        r##"import * as schema from "./case.ts";
        import {{ link }} from {:?};
        export function run() {{
          const [gl, values] = [document.createElement("canvas").getContext("webgl2"), {values}];
          const main = "out highp vec4 pixel; void main() {{ pixel = vec4(0); {reads} }}";
          const fragment = "#version 300 es\n" + schema.GLSL_ES + schema.LOOSE_GLSL_ES + main;
          const program = link(gl, "#version 300 es\nvoid main() {{ gl_Position = vec4(0); }}", fragment);
          gl.useProgram(program);
          schema.createLooseUploader(gl, program)(schema.packLoose(values));
          const held = (name) => gl.getUniform(program, gl.getUniformLocation(program, name));
          const plain = (value) => (typeof value === "object" ? [...value] : value);
          return Object.fromEntries(Object.keys(values).map((name) => [name, plain(held(name))]));
        }}"##,
        workspace().join("tests/web/webgl.ts")
    );
    fs::write(&script, text).unwrap();
    let held: Value = chromium.visit("about:blank", &script, false);
    assert_eq!(held, values);
}
