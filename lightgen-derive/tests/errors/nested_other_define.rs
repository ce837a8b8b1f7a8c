use lightgen_derive::Pack;

#[derive(Pack)]
#[lightgen(schema = "defined.toml", default)]
struct Lamp {}

#[derive(Pack)]
#[lightgen(schema = "defined.toml", define(R = 20))]
struct Scene {
    lamp: Lamp,
}

fn main() {}
