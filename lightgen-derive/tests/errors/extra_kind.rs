use lightgen_derive::Pack;

#[derive(Pack)]
#[lightgen(schema = "ohao.toml", default, without(EmissiveProxy, FallbackSun, AreaRect))]
enum Light {
    Sphere,
    Directional,
    Spot,
    Tube { length: f32 },
}

fn main() {
    let _ = |light: Light| light.pack_gpu_light();
}
