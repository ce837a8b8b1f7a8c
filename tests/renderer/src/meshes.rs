//! A cube, a ball and a texture.

use std::f32::consts::{PI, TAU};

use glam::{Vec2, Vec3};

use crate::scene::Corner;

/// The texels along each side of the texture.
pub const TILE_SIDE: u16 = 32;

/// Two triangles for each cell of a grid, whose corners `at` gives from their texture coordinates.
fn sheet([across, down]: [u8; 2], at: impl Fn(Vec2) -> (Vec3, Vec3)) -> Vec<Corner> {
    let cells = (0..across).flat_map(|x| (0..down).map(move |y| (x, y)));
    let corners = cells.flat_map(|(x, y)| {
        [(x, y), (x + 1, y), (x + 1, y + 1), (x, y), (x + 1, y + 1), (x, y + 1)]
    });
    let corners = corners.map(|(x, y)| {
        let uv = Vec2::new(f32::from(x) / f32::from(across), f32::from(y) / f32::from(down));
        let (position, normal) = at(uv);
        Corner { position: position.into(), normal: normal.into(), uv: uv.into() }
    });
    corners.collect()
}

/// From -1 to 1 along each axis.
pub fn cube() -> Vec<Corner> {
    let faces = Vec3::AXES.into_iter().flat_map(|axis| [axis, -axis]).flat_map(|normal| {
        let (right, up) = normal.any_orthonormal_pair();
        sheet([1, 1], move |uv| {
            (normal + right * (2.0 * uv.x - 1.0) + up * (2.0 * uv.y - 1.0), normal)
        })
    });
    faces.collect()
}

/// Its radius is 1.
pub fn ball() -> Vec<Corner> {
    sheet([20, 10], |uv| {
        let (around, down) = (Vec2::from_angle(TAU * uv.x), Vec2::from_angle(PI * uv.y));
        let point = Vec3::new(around.x * down.y, down.x, around.y * down.y);
        (point, point)
    })
}

/// The RGBA of one pale tile with soft, dark joints.
pub fn tile_texel(x: u16, y: u16) -> [u8; 4] {
    let inside = |texel: u16| (f32::from(texel.min(TILE_SIDE - 1 - texel)) / 2.0).min(1.0);
    let grey = (130.0 + 125.0 * inside(x) * inside(y)) as u8;
    [grey, grey, grey, u8::MAX]
}
