use lightgen_derive::Pack;

#[derive(Pack)]
#[lightgen(schema = "ohao.toml", item = "ForwardPush")]
struct Push {
    model: [[f32; 4]; 4],
    view_proj: [[f32; 4]; 4],
    base_color: [f32; 3],
    metallic: f32,
    roughness: f32,
    ao: f32,
    albedo_tex_idx: u32,
    normal_tex_idx: u32,
}

fn main() {
    let _ = (Push::SIZE, Push::pack, |push: Push| push.pack().len());
}
