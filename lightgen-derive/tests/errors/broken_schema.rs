use lightgen_derive::Pack;

#[derive(Pack)]
#[lightgen(schema = "broken.toml", item = "Sphere")]
struct Push {
    center: [f32; 3],
}

fn main() {
    let _ = (Push::SIZE, Push::pack, |push: Push| push.pack().len());
}
