//! A renderer with no hand-written offset or light struct.

mod gpu;
mod lights;
mod stage;

pub use gpu::Renderer;
pub use lights::{DEFAULT_SCENE, load_lights};
pub use stage::stage_for;

/// What `build.rs` generates from `scene.toml`.
pub mod scene {
    include!(concat!(env!("OUT_DIR"), "/scene.rs"));
}

/// Any failure, with a message.
pub type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;
