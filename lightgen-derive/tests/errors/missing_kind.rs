use lightgen_derive::Pack;

#[derive(Pack)]
#[lightgen(schema = "ohao.toml", default, without(EmissiveProxy, FallbackSun))]
enum Light {
    Sphere,
    Directional,
    Spot { range: f32 },
}

fn main() {
    let _ = |light: Light| light.pack_gpu_light();
}
