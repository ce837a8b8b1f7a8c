//! What no schema can ask for yet, and so only a test inside the library can reach.

use std::path::Path;
use std::process::Command;
use std::rc::Rc;

use crate::compile::Compiler;
use crate::diagnostic::Diagnostics;
use crate::emit::{self, Job};
use crate::output::Origin;
use crate::targets::Target;

/// Its packed struct holds a field in each way that a shader can.
const RESHAPED: &str = "
light.Lamp.fields = ['color: vec3u', 'on: bool']
light.Lamp.kinds.Bulb.fields = ['bits: u32']
light.Lamp.kinds.Tube.fields = ['axis: vec2f']
[struct.Packed]
layout = 'std140'
fields = [
  'words: array<u32, 2>', 'grid: array<array<vec4f, 2>, 2>', 'turn: mat2x2f', 'on: bool',
  { name = 'tint', type = 'vec4u', format = 'bits8' },
  { name = 'index', type = 'vec2u', format = 'float_bits' },
]
[packing.Packed]
from = 'Lamp'
tag = 'words[1][30..32]'
slots = { color = { at = 'tint.zyx' }, on = { at = 'on' }, lit = { value = 'on', at = 'words[1][0..1]' } }
kinds.Bulb = { code = 1, slots.bits = { at = 'index.y' } }
kinds.Tube = { code = 2, slots = { axis = { at = 'turn[1]' }, copy = { value = 'axis', at = 'grid[1][0].zw' } } }
";

/// The common file of `target`, with each kind's encoder declared as if it were the schema's own.
fn with_encoders(schema: &Path, target: Target) -> String {
    let mut layout = Compiler::new(&[], &[]).unwrap().lay_out(schema).unwrap();
    let recipes = layout.schema.packings.iter().flat_map(|packing| &packing.recipes);
    let encoders: Vec<_> = recipes.map(|recipe| Rc::clone(&recipe.encoder.function)).collect();
    layout.schema.functions.extend(encoders);
    let (origin, mut diagnostics) = (Origin::new(schema).unwrap(), Diagnostics::default());
    let files =
        emit::emit(&Job { layout: &layout, origin: &origin, targets: &[target] }, &mut diagnostics);
    diagnostics.check().unwrap_or_else(|error| panic!("{error}"));
    files[0].text().unwrap().into()
}

#[test]
fn every_shader_language_prints_a_packings_functions() {
    let folder = tempfile::tempdir().unwrap();
    let reshaped = folder.path().join("reshaped.toml");
    std::fs::write(&reshaped, RESHAPED).unwrap();
    // Generating WGSL has naga validate it.
    let ohao = with_encoders(Path::new("../schema/ohao.toml"), Target::Wgsl);
    assert!(ohao.contains("packed.positionAndType.w = 2.0;"), "{ohao}");
    let wgsl = with_encoders(&reshaped, Target::Wgsl);
    assert!(
        wgsl.contains("packed.words[1].value = packed.words[1].value | (2u << 30u);"),
        "{wgsl}"
    );

    for (target, version) in [(Target::Glsl, "450"), (Target::GlslEs, "300 es")] {
        let (text, file) = (with_encoders(&reshaped, target), folder.path().join("a.frag"));
        assert!(text.contains("Packed Packed_of_Tube("), "{text}");
        std::fs::write(&file, format!("#version {version}\n{text}void main() {{}}\n")).unwrap();
        match Command::new("glslangValidator").arg(&file).output() {
            Ok(run) => {
                assert!(run.status.success(), "{}\n{text}", String::from_utf8_lossy(&run.stdout))
            }
            Err(cause) if std::env::var_os("LIGHTGEN_REQUIRE_TOOLS").is_some() => {
                panic!("glslang: {cause}")
            }
            Err(_) => eprintln!("skipped: glslangValidator is not installed"),
        }
    }
}
