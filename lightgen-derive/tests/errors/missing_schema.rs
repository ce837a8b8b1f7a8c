use lightgen_derive::Pack;

#[derive(Pack)]
#[lightgen(schema = "nowhere.toml", item = "ForwardPush")]
struct Push {
    metallic: f32,
}

fn main() {
    let _ = (Push::SIZE, Push::pack, |push: Push| push.pack().len());
}
