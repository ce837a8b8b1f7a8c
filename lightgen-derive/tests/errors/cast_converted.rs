use lightgen_derive::Pack;

#[derive(Pack)]
#[lightgen(schema = "cast.toml", repr_c)]
#[repr(C)]
struct Pair {
    near: f32,
    #[lightgen(with = |far: &f32| far.recip())]
    far: f32,
}

fn main() {}
