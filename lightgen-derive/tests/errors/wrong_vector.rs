use lightgen_derive::Pack;

#[derive(Pack)]
#[lightgen(schema = "ohao.toml", item = "ForwardPush", default)]
struct Push {
    base_color: [f32; 4],
}

fn main() {
    let _ = (Push::SIZE, Push::pack, |push: Push| push.pack().len());
}
