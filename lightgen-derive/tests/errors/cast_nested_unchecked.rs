use lightgen_derive::Pack;

#[derive(Pack)]
#[lightgen(schema = "cast.toml")]
struct Pair {
    near: f32,
    far: f32,
}

#[derive(Pack)]
#[lightgen(schema = "cast.toml", repr_c)]
#[repr(C)]
struct Lens {
    range: Pair,
}

fn main() {}
