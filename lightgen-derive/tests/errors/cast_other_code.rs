use lightgen_derive::Pack;

#[derive(Pack)]
#[lightgen(schema = "cast.toml", repr_c)]
#[repr(u32)]
enum Mode {
    Off,
    On,
}

fn main() {}
