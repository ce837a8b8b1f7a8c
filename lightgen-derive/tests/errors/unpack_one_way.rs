use lightgen_derive::Pack;

#[derive(Pack)]
#[lightgen(schema = "cast.toml", unpack)]
struct Gain {
    #[lightgen(with = |level| f32::from(*level))]
    level: u8,
}

fn main() {}
