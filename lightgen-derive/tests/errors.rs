//! Each mistake gives one error, in the right place. `TRYBUILD=overwrite` rewrites what is expected.

use std::fs;
use std::path::Path;

#[test]
fn one_mistake_gives_one_error() {
    // trybuild compiles each case in a crate of its own making, where the schemas' paths start.
    let root =
        Path::new(env!("CARGO_TARGET_TMPDIR")).with_file_name("tests/trybuild/lightgen-derive");
    fs::create_dir_all(&root).unwrap();
    fs::copy("../schema/ohao.toml", root.join("ohao.toml")).unwrap();
    fs::copy("tests/schemas/cast.toml", root.join("cast.toml")).unwrap();
    fs::write(root.join("broken.toml"), "[struct.Sphere]\nfields = [\"center: vec5f\"]\n").unwrap();
    let defined = "const.R = 1.0
        struct.Lamp.fields = [{ name = 'range', type = 'f32', default = 'R' }]
        struct.Scene.fields = ['lamp: Lamp']";
    fs::write(root.join("defined.toml"), defined).unwrap();
    let into = "struct.Ray.fields = ['x: f32']\npacking.Into = { from = 'Ray', slots.x = 'x' }";
    fs::write(root.join("into.toml"), into).unwrap();
    trybuild::TestCases::new().compile_fail("tests/errors/*.rs");

    for entry in fs::read_dir("tests/errors").unwrap() {
        let path = entry.unwrap().path().with_extension("stderr");
        let errors = fs::read_to_string(&path)
            .unwrap()
            .lines()
            .filter(|line| line.starts_with("error"))
            .count();
        assert_eq!(errors, 1, "{}", path.display());
    }
}
