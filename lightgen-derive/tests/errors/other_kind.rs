use lightgen_derive::Pack;

#[derive(Pack)]
#[lightgen(schema = "ohao.toml", item = "Light.Sphere", default)]
struct Ball {
    radius: f32,
}

#[derive(Pack)]
#[lightgen(schema = "ohao.toml", without(Sphere, Directional, EmissiveProxy, FallbackSun, AreaRect))]
enum Light {
    Spot(Ball),
}

fn main() {
    let _ = |light: Light| light.pack_gpu_light();
}
