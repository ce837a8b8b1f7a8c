//! The output of many schemas, through each language's real compiler, which starts only once.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::tools::{installed, run};
use crate::{Dialect, Hlsl, Program, Route, Tint, Tsc};

/// Source files, none of them twice.
pub struct Batch {
    folder: PathBuf,
    seen: HashSet<String>,
    files: Vec<PathBuf>,
}

impl Batch {
    /// It saves its files in `folder`, where they stay for whoever reads a refusal.
    pub fn new(folder: &Path) -> Self {
        _ = fs::remove_dir_all(folder);
        fs::create_dir_all(folder).unwrap();
        Self { folder: folder.into(), seen: HashSet::new(), files: Vec::new() }
    }

    /// Adds each host's file, each common shader file, and each block after its common file. `schema` is
    /// saved beside them.
    pub fn add_output(&mut self, schema: &[u8], output: &lightgen::Output) {
        for extension in ["rs", "ts", "hpp", "wgsl", "glsl", "es.glsl", "hlsli"] {
            let files =
                output.files().filter(|file| file.path().split_once('.').unwrap().1 == extension);
            let (common, blocks): (Vec<_>, Vec<_>) =
                files.partition(|file| !file.path().contains('/'));
            let Some(common) = common.first().map(|file| file.bytes()) else { continue };
            let joined = blocks.iter().map(|block| [common, block.bytes()].concat());
            for source in joined.chain(blocks.is_empty().then(|| common.to_vec())) {
                if let Some(file) = self.add(extension, String::from_utf8(source).unwrap()) {
                    fs::write(file.with_extension("toml"), schema).unwrap();
                }
            }
        }
    }

    /// Adds text of the language that has this extension. Returns its file, if it is new.
    pub fn add(&mut self, extension: &str, source: String) -> Option<&Path> {
        let (extension, whole) = match extension {
            "glsl" => ("comp", format!("#version 450\n{source}void main() {{}}\n")),
            "es.glsl" => ("frag", format!("#version 300 es\n{source}void main() {{}}\n")),
            "hlsli" => ("hlsl", format!("{source}[numthreads(1, 1, 1)] void main() {{}}\n")),
            other => (other, source),
        };
        let file = self.folder.join(format!("{}.{extension}", self.files.len()));
        self.seen.insert(whole.clone()).then_some(())?;
        fs::write(&file, whole).unwrap();
        self.files.push(file);
        self.files.last().map(PathBuf::as_path)
    }

    /// Those that were saved with this extension: `rs`, `ts`, `hpp`, `wgsl`, `hlsl`, `comp`, or `frag` for GLSL ES.
    pub fn files(&self, extension: &str) -> Vec<&PathBuf> {
        self.files.iter().filter(|file| file.extension().unwrap() == extension).collect()
    }

    /// The headers may share a namespace and macros, so each is given its own.
    fn refusals_of_cpp(&self, dialect: Dialect) -> Option<String> {
        let headers = self.files("hpp").into_iter().enumerate().map(|(index, file)| {
            let text =
                fs::read_to_string(file).unwrap().replace("_scene_", &format!("_scene{index}_"));
            format!(
                "#line 1 {file:?}\n{}",
                text.replace("namespace scene", &format!("namespace scene{index}"))
                    .replace("::scene::", &format!("::scene{index}::"))
            )
        });
        dialect.check(&headers.collect::<String>()).err()
    }

    /// glslc takes them all at once, but for those with 64-bit integers, which go to slangc.
    fn refusals_of_hlsl(&self) -> Option<String> {
        let hlsl = Hlsl::find()?;
        let read = |file: &PathBuf| fs::read_to_string(file).unwrap();
        let (usual, wide): (Vec<_>, Vec<_>) = self
            .files("hlsl")
            .into_iter()
            .partition(|file| hlsl.routes(&read(file)).contains(&Route::Glslang));
        let mut glslc = Command::new("glslc");
        glslc
            .current_dir(&self.folder)
            .args(["-c", "-x", "hlsl", "-fshader-stage=compute"])
            .args(&usual);
        let of_wide = |file| hlsl.spirv(Route::Slang, &read(file), (&["main"], "compute")).err();
        usual
            .first()
            .and_then(|_| run(&mut glslc).err())
            .or_else(|| wide.into_iter().find_map(of_wide))
    }

    /// What the compilers print about the files that they refuse. `None` if one is missing.
    pub fn refusals(&self) -> Option<String> {
        ["glslc", "glslangValidator"].into_iter().try_for_each(installed)?;
        let (tint, tsc, [gcc, ..]) = (Tint::find()?, Tsc::find()?, Dialect::find()?);
        let shaders = |program: &str, arguments: &[&str], extension: &str| {
            let files = Some(self.files(extension)).filter(|files| !files.is_empty())?;
            run(Command::new(program).current_dir(&self.folder).args(arguments).args(files)).err()
        };
        let modules = self.files("rs").into_iter().enumerate();
        let modules: String = modules
            .map(|(index, file)| format!("pub mod m{index} {{ include!({file:?}); }}\n"))
            .collect();
        let logs = [
            Program::new(&modules).check("rustc", &["--edition=2024"]).err(),
            Some(self.files("ts"))
                .filter(|files| !files.is_empty())
                .and_then(|files| tsc.check(&files).err()),
            self.refusals_of_cpp(gcc),
            shaders("glslc", &["-c", "--target-env=vulkan1.1"], "comp"),
            shaders("glslangValidator", &[], "frag"),
            self.refusals_of_hlsl(),
        ];
        let files = self.files("wgsl");
        let sources: Vec<String> =
            files.iter().map(|file| fs::read_to_string(file).unwrap()).collect();
        let errors =
            files.iter().zip(tint.errors(&sources)).filter(|(_, errors)| !errors.is_empty());
        let errors = errors.map(|(file, errors)| format!("{}:{errors}\n", file.display()));
        Some(logs.into_iter().flatten().chain(errors).collect())
    }
}
