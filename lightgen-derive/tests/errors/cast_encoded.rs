use lightgen_derive::Pack;

#[derive(Pack)]
#[lightgen(schema = "cast.toml", repr_c)]
#[repr(C)]
struct Gain {
    level: f32,
}

fn main() {}
