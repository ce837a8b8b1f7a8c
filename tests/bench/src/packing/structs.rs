//! Arrays of plain structs. Each library packs from the types that its users would have.

use std::hint::black_box;

use crevice::std430::{AsStd430, Std430, Writer};
use encase::internal::WriteInto;
use encase::{ShaderSize, ShaderType, StorageBuffer};
use glam::{Vec2, Vec3, Vec4};
use lightgen_derive::Pack;
use mint::{Vector2, Vector3, Vector4};

use super::{floats, put, race};

mod generated {
    lightgen_derive::include_schema!("entries.toml");
}

#[derive(Pack, ShaderType)]
#[lightgen(schema = "entries.toml")]
struct Dense {
    position: Vec4,
    color: Vec4,
    direction: Vec4,
    cone: Vec4,
}

#[derive(Pack)]
#[lightgen(schema = "entries.toml")]
struct DenseList<'a> {
    entries: &'a [Dense],
}

#[derive(AsStd430)]
struct MintDense {
    position: Vector4<f32>,
    color: Vector4<f32>,
    direction: Vector4<f32>,
    cone: Vector4<f32>,
}

#[derive(Pack, ShaderType)]
#[lightgen(schema = "entries.toml")]
struct Padded {
    position: Vec3,
    direction: Vec3,
    range: f32,
    color: Vec3,
    cone: Vec2,
    tint: Vec3,
    kind: u32,
}

#[derive(Pack)]
#[lightgen(schema = "entries.toml")]
struct PaddedList<'a> {
    entries: &'a [Padded],
}

#[derive(AsStd430)]
struct MintPadded {
    position: Vector3<f32>,
    direction: Vector3<f32>,
    range: f32,
    color: Vector3<f32>,
    cone: Vector2<f32>,
    tint: Vector3<f32>,
    kind: u32,
}

fn crevice_loop<T: AsStd430>(entries: &[T], out: &mut [u8]) {
    for (entry, out) in entries.iter().zip(out.chunks_exact_mut(size_of::<T::Output>())) {
        out.copy_from_slice(entry.as_std430().as_bytes());
    }
}

fn crevice_writer<T: AsStd430>(entries: &[T], out: &mut [u8]) {
    Writer::new(out).write(entries).unwrap();
}

fn encase<T: ShaderSize + WriteInto>(entries: &[T], out: &mut [u8]) {
    StorageBuffer::new(out).write(entries).unwrap();
}

/// The same entry as another struct with these fields.
macro_rules! converted {
    ($entries:expr, $ty:ident: $($field:ident)+) => {
        $entries.iter().map(|entry| $ty { $($field: entry.$field.into()),+ }).collect::<Vec<_>>()
    };
}

pub fn dense(count: usize) {
    let random = &mut fastrand::Rng::with_seed(0);
    let plain: Vec<_> = (0..count)
        .map(|_| generated::Dense {
            position: floats(random),
            color: floats(random),
            direction: floats(random),
            cone: floats(random),
        })
        .collect();
    let own = converted!(plain, Dense: position color direction cone);
    let mint = converted!(plain, MintDense: position color direction cone);
    let by_hand = |out: &mut [u8]| {
        for (entry, out) in black_box(&plain).iter().zip(out.chunks_exact_mut(64)) {
            put(out, 0, entry.position);
            put(out, 16, entry.color);
            put(out, 32, entry.direction);
            put(out, 48, entry.cone);
        }
    };
    race(
        "dense",
        count,
        64 * count,
        &[
            &|out| _ = generated::DenseList {}.pack_into(black_box(&plain), out).unwrap(),
            &|out| _ = DenseList { entries: black_box(&own) }.pack_into(out).unwrap(),
            &by_hand,
            &|out| crevice_loop(black_box(&mint), out),
            &|out| crevice_writer(black_box(&mint), out),
            &|out| encase(black_box(&own), out),
        ],
    );
}

pub fn padded(count: usize) {
    let random = &mut fastrand::Rng::with_seed(0);
    let plain = (0..count).map(|_| generated::Padded {
        position: floats(random),
        direction: floats(random),
        range: random.f32(),
        color: floats(random),
        cone: floats(random),
        tint: floats(random),
        kind: random.u32(..),
    });
    let plain: Vec<_> = plain.collect();
    let own = converted!(plain, Padded: position direction range color cone tint kind);
    let mint = converted!(plain, MintPadded: position direction range color cone tint kind);
    let by_hand = |out: &mut [u8]| {
        for (entry, out) in black_box(&plain).iter().zip(out.chunks_exact_mut(80)) {
            put(out, 0, entry.position);
            put(out, 12, [0.0]);
            put(out, 16, entry.direction);
            put(out, 28, [entry.range]);
            put(out, 32, entry.color);
            put(out, 44, [0.0]);
            put(out, 48, entry.cone);
            put(out, 56, [0.0; 2]);
            put(out, 64, entry.tint);
            out[76..].copy_from_slice(&entry.kind.to_le_bytes());
        }
    };
    race(
        "padded",
        count,
        80 * count,
        &[
            &|out| _ = generated::PaddedList {}.pack_into(black_box(&plain), out).unwrap(),
            &|out| _ = PaddedList { entries: black_box(&own) }.pack_into(out).unwrap(),
            &by_hand,
            &|out| crevice_loop(black_box(&mint), out),
            &|out| crevice_writer(black_box(&mint), out),
            &|out| encase(black_box(&own), out),
        ],
    );
}
