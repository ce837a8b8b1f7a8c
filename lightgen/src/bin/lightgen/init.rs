//! `lightgen init`.

use std::path::Path;

use lightgen::commands;

use crate::Failure;

/// The language that packs the bytes.
#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Host {
    Rust,
    Typescript,
    Cpp,
}

impl Host {
    fn targets(self) -> &'static str {
        match self {
            Self::Rust => {
                r#"["rust", "wgsl", "glsl"] # Or "typescript", "cpp", "glsl-es", "hlsl" and "spirv"."#
            }
            Self::Typescript => r#"["typescript", "wgsl", "glsl-es"] # For WebGPU and WebGL 2."#,
            Self::Cpp => {
                r#"["cpp", "glsl"] # For Vulkan. There are also "hlsl", "wgsl" and "glsl-es"."#
            }
        }
    }

    /// `word` is the schema's path as a shell takes it.
    fn next_steps(self, path: &str, word: &str) -> String {
        match self {
            Self::Rust => format!(
                "  See where each field lies:
      lightgen layout {word}
  Generate the Rust, WGSL and GLSL:
      lightgen generate {word} --out generated
  Or generate them on every build, from build.rs:
      lightgen::Builder::new().schema({path:?}).build()
"
            ),
            Self::Cpp => format!(
                "  See where each field lies:
      lightgen layout {word}
  Generate the C++ and the GLSL:
      lightgen generate {word} --out generated
  Or generate them on every build. Save what `lightgen cmake` prints as Lightgen.cmake, and add:
      include(Lightgen.cmake)
      lightgen_generate(lights SCHEMA {word})
      target_link_libraries(your_engine PRIVATE lights)
"
            ),
            Self::Typescript => format!(
                "  See where each field lies:
      npx lightgen layout {word}
  Generate the TypeScript and the shaders; add --watch beside a dev server:
      npx lightgen generate {word} --out generated
  Pack some lights:
      import {{ packScene }} from \"./generated/lights.ts\";
      const bytes = packScene({{ lights: [{{ kind: \"Point\", position: [0, 2, 0] }}] }});
"
            ),
        }
    }
}

/// Writes the starter schema, and says what to do next.
pub fn run(folder: &Path, host: Host) -> Result<String, Failure> {
    let path = folder.join("lights.toml");
    let name = path.display().to_string();
    if commands::is_taken(&path) {
        let message = format!("`{name}` is already there; move it, or name another folder");
        return Err(Failure::Other(message));
    }
    let schema = include_str!("starter.toml").replace(Host::Rust.targets(), host.targets());
    commands::save(&path, schema.as_bytes(), &[])?;
    let is_one_word = name.chars().all(|c| c.is_alphanumeric() || "./-_".contains(c));
    let word = if is_one_word { name.clone() } else { format!("\"{name}\"") };
    Ok(format!("Wrote {name}. Next:\n\n{}", host.next_steps(&name, &word)))
}
