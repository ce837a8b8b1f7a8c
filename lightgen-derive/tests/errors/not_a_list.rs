use lightgen_derive::Pack;

#[derive(Pack)]
#[lightgen(schema = "ohao.toml", item = "LightBuffer", default)]
struct Lights {
    lights: u32,
}

fn main() {
    let _ = |lights: Lights| lights.pack_into(&mut vec![0; lights.packed_size()]);
}
