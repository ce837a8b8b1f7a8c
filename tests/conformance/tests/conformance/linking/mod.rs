//! Schemas that link one another, in each language's real compiler.

mod crates;
mod hosts;
mod shaders;

use std::fs;
use std::path::PathBuf;

use lightgen::{Builder, Target};
use tempfile::TempDir;

const TARGETS: [Target; 7] = [
    Target::Rust,
    Target::TypeScript,
    Target::Cpp,
    Target::Wgsl,
    Target::Wesl,
    Target::Glsl,
    Target::GlslEs,
];

/// A second schema that links `view`, and needs a helper that `bounce` needs too.
const FOG: &str = "
import = [{ path = 'view.toml', link = true, rust = 'crate::view', typescript = '../core/view.js', cpp = 'core/view.hpp', wesl = 'package::core::view' }]
struct.Fog = { layout = 'std140', fields = ['eye: Camera', { name = 'tint', type = 'vec3f', format = 'rgb9e5' }] }
";

const BOUNCE: &str = "
import = [{ path = 'view.toml', link = true, rust = 'crate::view', typescript = '../core/view.js', cpp = 'core/view.hpp', wesl = 'package::core::view' }]
struct.Bounce = { layout = 'std140', fields = [{ name = 'tint', type = 'vec3f', format = 'rgb9e5' }] }
";

/// It links nothing, so it has an error type of its own.
const SKY: &str = "
enum.Weather.values = { Clear = 1, Rain = 2 }
struct.Sky = { layout = 'std140', fields = ['weather: Weather'] }
";

/// It reaches `view` only through the others.
const FRAME: &str = "
import = [{ path = 'fog.toml', link = true }, { path = 'bounce.toml', link = true }, { path = 'sky.toml', link = true }]
buffer.Frame = { space = 'uniform', fields = ['camera: Camera', 'fog: Fog', 'bounce: Bounce', 'sky: Sky'] }
";

/// The manual's `view.toml` and `shading.toml`.
fn manuals() -> [String; 2] {
    let blocks = crate::manual::blocks("docs/linking.md", "toml");
    [blocks[0].clone(), blocks[1].clone()]
}

/// `view` is in the folder `core`, and the others are in `game`, each beside its output.
struct Engine(TempDir);

impl Engine {
    /// `cascades` is what `view` alone is generated with. The others have the schema's own 4.
    fn new(cascades: u32) -> Self {
        let (engine, [view, _]) = (Self(TempDir::new().unwrap()), manuals());
        let files = [
            ("core/view", view.as_str()),
            ("game/fog", FOG),
            ("game/bounce", BOUNCE),
            ("game/sky", SKY),
            ("game/frame", FRAME),
        ];
        for (name, text) in files {
            let file = engine.path(&format!("{name}.toml"));
            fs::create_dir_all(file.parent().unwrap()).unwrap();
            fs::write(file, text).unwrap();
        }
        let builder = |folder| {
            TARGETS.into_iter().fold(Builder::new().schema(engine.path(folder)), Builder::target)
        };
        let core = builder("core").define("CASCADES", cascades).generate();
        core.unwrap().write_to(engine.path("core")).unwrap();
        let game = builder("game").import_dir(engine.path("core")).generate();
        game.unwrap_or_else(|error| panic!("{error}")).write_to(engine.path("game")).unwrap();
        engine
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }
}

/// A `Frame` of defaults, but for 7 in the first lane of each camera, and rain. Under std140 a
/// `Camera` takes 80 bytes, a `Fog` 96, and the two others 16 each.
fn frame_bytes() -> Vec<u8> {
    let mut bytes = vec![0; 208];
    for offset in [0, 80] {
        bytes[offset..][..4].copy_from_slice(&7.0_f32.to_le_bytes());
    }
    bytes[192] = 2;
    bytes
}
