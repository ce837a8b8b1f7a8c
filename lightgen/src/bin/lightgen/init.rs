//! `lightgen init`.

use std::path::Path;

use crate::staged::Staged;

/// Writes the starter schema, and says what to do next.
pub fn run(folder: &Path) -> Result<String, String> {
    let path = folder.join("lights.toml");
    let name = path.display().to_string();
    if path.symlink_metadata().is_ok() {
        return Err(format!("`{name}` is already there; move it, or name another folder"));
    }
    Staged::new(&path, include_bytes!("starter.toml"), [])?.commit()?;
    let is_one_word = name.chars().all(|c| c.is_alphanumeric() || "./-_".contains(c));
    let word = if is_one_word { name.clone() } else { format!("\"{name}\"") };
    Ok(format!(
        "\
Wrote {name}. Next:

  See where each field lies:
      lightgen layout {word}
  Generate the Rust, WGSL and GLSL:
      lightgen generate {word} --out generated
  Or generate them on every build, from build.rs:
      lightgen::Builder::new().schema({name:?}).build()
"
    ))
}
