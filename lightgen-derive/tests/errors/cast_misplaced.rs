use lightgen_derive::Pack;

#[derive(Pack)]
#[lightgen(schema = "cast.toml", repr_c)]
#[repr(C)]
struct Spaced {
    near: f32,
    far: f32,
    #[lightgen(skip)]
    padding: u32,
}

fn main() {}
