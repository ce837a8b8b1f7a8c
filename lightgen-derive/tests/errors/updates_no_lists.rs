use lightgen_derive::Pack;

#[derive(Pack)]
#[lightgen(schema = "cast.toml", updates)]
struct Pair {
    near: f32,
    far: f32,
}

fn main() {}
