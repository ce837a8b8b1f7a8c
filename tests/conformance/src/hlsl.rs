//! The compilers of HLSL: slangc and glslc, and dxc where it is on the PATH.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;
use tempfile::TempDir;

use crate::tools::{available, installed, run, workspace};

/// A way from HLSL to SPIR-V.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Route {
    /// slangc.
    Slang,
    /// glslc, which has no 64-bit integers in HLSL.
    Glslang,
    /// dxc.
    Dxc,
}

/// The compilers that are installed.
pub struct Hlsl {
    folder: TempDir,
    slangc: PathBuf,
    has_dxc: bool,
    is_row_major: bool,
}

/// A compute shader whose `body` writes `results`, at this binding. `run.x` counts the runs.
pub fn hlsl_shader(declarations: &str, binding: u32, entry_points: &[(&str, &str)]) -> String {
    let functions = entry_points.iter().map(|(name, body)| {
        format!("[numthreads(1, 1, 1)] void {name}(uint3 run : SV_GroupID) {{\n{body}}}\n")
    });
    format!(
        "{declarations}[[vk::binding({binding})]] RWStructuredBuffer<uint> results : register(u7, space9);\n{}",
        functions.collect::<String>()
    )
}

impl Hlsl {
    /// slangc is the one that `tests/install` fetched, or else the one on the PATH.
    pub fn find() -> Option<Self> {
        ["glslc", "spirv-val"].into_iter().try_for_each(installed)?;
        let fetched = workspace().join("tests/slang/slangtorch/bin/slangc");
        let slangc = if fetched.exists() { fetched } else { "slangc".into() };
        let is_found = slangc.exists() || Command::new(&slangc).arg("-v").output().is_ok();
        available("slangc", is_found.then_some(()).ok_or("it is not on the PATH".into()))?;
        let has_dxc = Command::new("dxc").arg("--help").output().is_ok();
        Some(Self { folder: TempDir::new().unwrap(), slangc, has_dxc, is_row_major: false })
    }

    /// The same, with this default order of matrices where a compiler has the choice.
    pub fn with_order(self, is_row_major: bool) -> Self {
        Self { is_row_major, ..self }
    }

    /// Those that can compile this text.
    pub fn routes(&self, source: &str) -> Vec<Route> {
        let is_wide = source.contains("int64_t") || source.contains("lightgen_words_of_double");
        let routes = [(Route::Slang, true), (Route::Glslang, !is_wide), (Route::Dxc, self.has_dxc)];
        routes.into_iter().filter_map(|(route, is_able)| is_able.then_some(route)).collect()
    }

    /// The `command` reads `shader.hlsl`.
    fn compile(&self, command: &mut Command, source: &str) -> Result<String, String> {
        fs::write(self.folder.path().join("shader.hlsl"), source).unwrap();
        run(command.current_dir(self.folder.path()))
    }

    fn slangc(&self) -> Command {
        let mut command = Command::new(&self.slangc);
        let order = if self.is_row_major { "row" } else { "column" };
        command.arg(format!("-matrix-layout-{order}-major"));
        command
    }

    fn dxc(&self, (entry, stage): (&str, &str)) -> Command {
        let mut command = Command::new("dxc");
        let profile = if stage == "vertex" { "vs_6_5" } else { "cs_6_5" };
        command.args([
            "shader.hlsl",
            "-T",
            profile,
            "-E",
            entry,
            if self.is_row_major { "-Zpr" } else { "-Zpc" },
        ]);
        command
    }

    /// Valid SPIR-V for the `entries`, which are of one `stage`: `compute` or `vertex`. Only Slang
    /// takes more than one.
    pub fn spirv(
        &self,
        route: Route,
        source: &str,
        (entries, stage): (&[&str], &str),
    ) -> Result<Vec<u32>, String> {
        let mut command;
        match route {
            Route::Slang => {
                command = self.slangc();
                command.args([
                    "-target",
                    "spirv",
                    "-profile",
                    "spirv_1_3",
                    "-O0",
                    "-fvk-use-entrypoint-name",
                    "-o",
                    "shader.spv",
                    "shader.hlsl",
                ]);
                command.args(entries.iter().flat_map(|entry| ["-entry", entry, "-stage", stage]));
            }
            Route::Glslang => {
                command = Command::new("glslc");
                command.args([
                    format!("-fshader-stage={stage}"),
                    format!("-fentry-point={}", entries[0]),
                ]);
                command.args(["--target-env=vulkan1.1", "-o", "shader.spv", "shader.hlsl"]);
            }
            Route::Dxc => {
                command = self.dxc((entries[0], stage));
                command.args([
                    "-spirv",
                    "-D__spirv__",
                    "-fspv-target-env=vulkan1.1",
                    "-Fo",
                    "shader.spv",
                ]);
            }
        }
        self.compile(&mut command, source)?;
        validated(&self.folder.path().join("shader.spv"))
    }

    /// The parameters that Slang reflects for Direct3D. dxc must compile the `entries` for it too.
    pub fn reflect_direct3d(
        &self,
        source: &str,
        (entries, stage): (&[&str], &str),
    ) -> Result<Vec<Value>, String> {
        for entry in entries.iter().filter(|_| self.has_dxc) {
            self.compile(&mut self.dxc((entry, stage)), source)?;
        }
        let mut command = self.slangc();
        command.args([
            "shader.hlsl",
            "-target",
            "hlsl",
            "-no-codegen",
            "-reflection-json",
            "reflection.json",
        ]);
        self.compile(
            command.args(entries.iter().flat_map(|entry| ["-entry", entry, "-stage", stage])),
            source,
        )?;
        let text = fs::read_to_string(self.folder.path().join("reflection.json")).unwrap();
        Ok(serde_json::from_str::<Value>(&text).unwrap()["parameters"].as_array().unwrap().clone())
    }

    /// The members that dxc lists for Direct3D, each with its offset in its own struct.
    pub fn offsets_in_dxil(&self, source: &str) -> Vec<(String, u64)> {
        let listing = self
            .compile(&mut self.dxc(("main", "compute")), source)
            .unwrap_or_else(|log| panic!("{log}"));
        let (mut open, mut found) = (vec![Vec::new()], Vec::new());
        for line in listing.lines().take_while(|line| line.starts_with(';')) {
            open.extend(line.ends_with('{').then(Vec::new));
            let Some((code, offset)) = line.split_once("; Offset:") else { continue };
            let offset: u64 = offset.split_whitespace().next().unwrap().parse().unwrap();
            if code.contains('}') {
                found.extend(
                    open.pop()
                        .unwrap()
                        .into_iter()
                        .map(|(name, own): (String, u64)| (name, own - offset)),
                );
            }
            let name = code
                .trim_end()
                .trim_end_matches(';')
                .rsplit(' ')
                .next()
                .unwrap()
                .split('[')
                .next()
                .unwrap();
            open.last_mut().unwrap().push((name.into(), offset));
        }
        found
    }

    /// Fails the test unless every compiler accepts these declarations for Vulkan.
    pub fn assert_accepts(&self, declarations: &str) {
        let source = format!("{declarations}[numthreads(1, 1, 1)] void main() {{}}\n");
        for route in self.routes(&source) {
            self.spirv(route, &source, (&["main"], "compute"))
                .unwrap_or_else(|log| panic!("{route:?}: {log}"));
        }
    }
}

/// Debian's spirv-val is older than Slang's number among the languages, so it is shown HLSL's.
fn validated(file: &Path) -> Result<Vec<u32>, String> {
    const OP_SOURCE: u32 = 3;
    const HLSL: u32 = 5;
    let bytes = fs::read(file).unwrap();
    let module: Vec<u32> = bytes.as_chunks().0.iter().copied().map(u32::from_le_bytes).collect();
    let (mut shown, mut at) = (module.clone(), 5);
    while let Some(head) = module.get(at) {
        if head & 0xFFFF == OP_SOURCE {
            shown[at + 1] = HLSL;
        }
        at += (head >> 16) as usize;
    }
    fs::write(file, shown.into_iter().flat_map(u32::to_le_bytes).collect::<Vec<_>>()).unwrap();
    run(Command::new("spirv-val").args(["--target-env", "vulkan1.1"]).arg(file)).map(|_| module)
}
