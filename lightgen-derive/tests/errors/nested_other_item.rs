use lightgen_derive::Pack;

#[derive(Pack)]
#[lightgen(schema = "ohao.toml", item = "LightData", default)]
struct Entry {
    position: [f32; 4],
}

#[derive(Pack)]
#[lightgen(schema = "ohao.toml", item = "LightBuffer", default)]
struct Lights {
    lights: Vec<Entry>,
}

fn main() {
    let _ = |lights: Lights| lights.pack_into(&mut vec![0; lights.packed_size()]);
}
