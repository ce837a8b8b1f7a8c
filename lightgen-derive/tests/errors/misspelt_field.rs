use lightgen_derive::Pack;

#[derive(Pack)]
#[lightgen(schema = "ohao.toml", item = "ForwardPush", default(model, albedo_tex_idx, normal_tex_idx, ao, roughness))]
struct Push {
    base_colour: [f32; 3],
    metallic: f32,
}

fn main() {
    let _ = (Push::SIZE, Push::pack, |push: Push| push.pack().len());
}
