//! A clustered renderer with no hand-written offset, binding, location or bit position.

mod gpu;
mod lights;
mod meshes;
mod stage;
mod uploads;

pub use gpu::Renderer;
pub use lights::{default_lights, load_lights};
pub use meshes::{TILE_SIDE, tile_texel};
pub use stage::Stage;
pub use uploads::Uploads;

/// What `build.rs` generates from `scene.toml`.
pub mod scene {
    include!(concat!(env!("OUT_DIR"), "/scene.rs"));
}

/// Any failure, with a message.
pub type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;
