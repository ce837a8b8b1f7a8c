use lightgen_derive::Pack;

#[derive(Pack)]
#[lightgen(schema = "cast.toml", unpack)]
enum Lamp {
    Bulb,
}

fn main() {}
