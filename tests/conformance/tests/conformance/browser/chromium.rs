//! Chromium's WebGL 2 and WebGPU, through `tests/browser`.

use std::path::{Path, PathBuf};
use std::process::Command;

use lightgen_conformance::{available, node_package, run, workspace};
use serde_json::{Value, json};

/// The declarations of one schema for one of the browser's APIs.
pub enum Shader {
    WebGl { text: String },
    WebGpu { text: String, buffer_size: u64 },
}

pub struct Chromium(PathBuf);

impl Chromium {
    pub fn find() -> Option<Self> {
        node_package("playwright-core")?;
        let folders = std::env::var_os("PATH").unwrap_or_default();
        let mut programs = std::env::split_paths(&folders).map(|folder| folder.join("chromium"));
        let program = programs.find(|program| program.is_file());
        available("chromium", program.map(Self).ok_or("it is not on the PATH".into()))
    }

    fn run(&self, program: &str, request: &Value) -> Value {
        let input = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&input, request.to_string()).unwrap();
        let mut command = Command::new("node");
        command.arg(workspace().join("tests/browser").join(program)).arg(&self.0);
        let printed = run(command.stdin(input.reopen().unwrap()));
        printed.unwrap_or_else(|log| panic!("{log}")).parse().unwrap()
    }

    /// What the `run` of the TypeScript module `script` gives in this page.
    pub fn visit(&self, url: &str, script: &Path, hides_webgpu: bool) -> Value {
        self.run("visit.mjs", &json!({ "url": url, "script": script, "hidesWebGpu": hides_webgpu }))
    }

    /// Why it refuses each shader, if it does.
    pub fn refusals<'a>(&self, shaders: impl Iterator<Item = &'a Shader>) -> Vec<Option<String>> {
        let (mut webgl, mut webgpu, mut places) = (Vec::new(), Vec::new(), Vec::new());
        for shader in shaders {
            let (api, list, request) = match shader {
                Shader::WebGl { text } => ("webgl", &mut webgl, fragment_shader(text).into()),
                Shader::WebGpu { text, buffer_size } => {
                    ("webgpu", &mut webgpu, pipeline(text, *buffer_size))
                }
            };
            places.push((api, list.len()));
            list.push(request);
        }
        let answers = self.run("compile.mjs", &json!({ "webgl": webgl, "webgpu": webgpu }));
        let reasons = places.into_iter().map(|(api, index)| answers[api][index].as_str().unwrap());
        reasons.map(|reason| (!reason.is_empty()).then(|| reason.into())).collect()
    }
}

/// A driver drops the loose uniforms that nothing reads, so this reads each that is no struct.
fn fragment_shader(declarations: &str) -> String {
    let reads = declarations.lines().filter_map(|line| {
        let (declarator, _) = line.strip_prefix("uniform highp ")?.split_once(';')?;
        let name = declarator.split([' ', '[']).nth(1)?;
        let index = if declarator.contains('[') { "[int(gl_FragCoord.x)]" } else { "" };
        Some(format!("pixel.x += float({name}{index});\n"))
    });
    let reads: String = reads.collect();
    format!(
        "#version 300 es\n{declarations}out highp vec4 pixel;\n\
         void main() {{\npixel = vec4(0);\n{reads}}}\n"
    )
}

/// A compute shader that uses the block, if there is one, since limits apply only to what is used.
fn pipeline(declarations: &str, size: u64) -> Value {
    let mut lines = declarations.lines();
    let variable = lines.find(|line| line.starts_with("@group(") || line.starts_with("var<"));
    let between = |start, end| Some(variable?.split_once(start)?.1.split_once(end)?.0);
    let number = |attribute| between(attribute, ")")?.parse::<u32>().ok();
    let body = between("> ", ":").map(|name| format!("_ = &{name};")).unwrap_or_default();
    let buffer = number("@group(").zip(number("@binding("));
    json!({
        "code": format!("{declarations}@compute @workgroup_size(1) fn main() {{ {body} }}"),
        "buffer": buffer.map(|(group, binding)| json!({ "group": group, "binding": binding, "size": size })),
    })
}
