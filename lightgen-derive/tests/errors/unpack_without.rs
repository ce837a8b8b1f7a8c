use lightgen_derive::Pack;

#[derive(Pack)]
#[lightgen(schema = "cast.toml", unpack, without(On))]
enum Mode {
    Off,
}

fn main() {}
