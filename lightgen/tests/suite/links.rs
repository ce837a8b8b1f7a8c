//! What linking refuses, and what it must not change. `tests/conformance` compiles what it accepts.

use serde_json::Value;

use crate::scratch::Scratch;

const LINK: &str = "import = [{ path = 'view.toml', link = true }]\n";

const VIEW: &str = "
const.COUNT = 2
enum.Mode.values = { A = 0, B = 1 }
struct.Camera.fields = ['gains: array<f32, COUNT>', { name = 'axis', type = 'vec3f', format = 'oct16', default = [0, 0, 1] }]
buffer.View = { space = 'storage', fields = ['camera: Camera'] }
function.twice = { params = ['x: f32'], returns = 'f32', body = 'x * 2' }
light.Lamp.kinds.Bulb.fields = ['power: f32']
packing.Cell = { from = 'Lamp', kinds.Bulb.slots.power = { format = 'unorm8' } }
";

fn linking(text: &str) -> Scratch {
    let scratch = Scratch::with_schema(text);
    scratch.write("view.toml", VIEW);
    scratch
}

fn stamp(view: &str, options: &str) -> String {
    let scratch = Scratch::with_schema(view);
    scratch.ok(&format!("generate scene.toml --out out{options}"));
    scratch.read("out/scene.wgsl").lines().find(|line| line.contains("_VERSION")).unwrap().into()
}

#[test]
fn a_fingerprint_changes_with_the_meaning_alone() {
    let usual = stamp(VIEW, "");
    // Published crates hold fingerprints, so no release may change one.
    assert_eq!(usual, "const LIGHTGEN_scene_2A9468F9_VERSION = true;");
    let reordered = VIEW.lines().rev().collect::<Vec<_>>().join(" # A comment.\r\n");
    let respelt = VIEW
        .replace("'camera: Camera'", "{ name = 'camera', type = 'Camera', doc = 'The eye.' }")
        .replace("x * 2", "(x*2.0)");
    assert_eq!(
        [stamp(&reordered, ""), stamp(&respelt, ""), stamp(VIEW, " --define COUNT=1+1")],
        [usual.as_str(); 3]
    );
    let edits = [
        ("COUNT = 2", "COUNT = 3"),
        ("B = 1", "B = 2"),
        ("gains", "levels"),
        ("oct16", "snorm8"),
        ("[0, 0, 1]", "[0, 1, 0]"),
        ("'storage'", "'storage', binding = 1"),
        ("x * 2", "x + 2"),
        ("unorm8", "unorm7"),
        ("{ format = 'unorm8' }", "{ format = 'unorm8', value = 'power / 2' }"),
    ];
    for (old, new) in edits {
        assert_ne!(stamp(&VIEW.replace(old, new), ""), usual, "{new}");
    }
}

#[test]
fn a_linked_struct_keeps_its_own_layout() {
    let buffer = "buffer.Shadow = { space = 'uniform', fields = ['camera: Camera', 'bias: f32'], targets = ['rust', 'glsl'] }";
    let offset_of_bias = |text: String| {
        let layout: Value = linking(&text).ok("layout scene.toml --json").parse().unwrap();
        layout["buffers"]["Shadow"]["fields"][1]["offset"].clone()
    };
    // Under std430, two floats and a word take 12 bytes, and under std140 48.
    assert_eq!(offset_of_bias(format!("{LINK}{buffer}")), 16);
    linking(&format!("import = ['view.toml']\n{buffer}"))
        .refuses("layout scene.toml", "would have two layouts");
}

#[test]
fn what_cannot_be_linked_is_refused_with_its_cause() {
    let user = "buffer.Shadow = { space = 'storage', fields = ['camera: Camera'] }\n";
    let both =
        "import = [{ path = 'view.toml', link = true }, { path = 'other.toml', link = true }]\n";
    let cases = [
        (
            format!(
                "{LINK}struct.Eye.fields = ['a: f32']\npacking.Camera = {{ from = 'Eye', slots.a.at = 'gains[0]' }}"
            ),
            "",
            "generates `Camera` without this packing",
        ),
        (
            format!("{LINK}{user}const.Camera_axis = 1"),
            "",
            "`view` and `scene` both declare `Camera_axis` in WGSL",
        ),
        (format!("{LINK}{user}const.view = 1"), "", "both declare `view`"),
        (
            format!("{both}{user}"),
            "import = ['view.toml']\nstruct.Pair.fields = ['a: Camera']",
            "each generate their own `Camera`",
        ),
        (
            format!("{both}{user}"),
            "struct.Ray.fields = [{ name = 'a', type = 'vec3f', format = 'oct16' }]",
            "have one of them link the other",
        ),
        (
            format!("{LINK}targets = ['cpp']\ncpp.types.vec3f = 'V'\n{user}"),
            "",
            "give both the same `[cpp] types`",
        ),
        (format!("{LINK}{}", user.replace("storage", "uniform")), "", "cannot express"),
        (
            format!("import = [{{ path = 'view.toml', rust = 'a::b' }}]\n{user}"),
            "",
            "this import has no `link`",
        ),
        (
            format!("import = [{{ path = 'view.toml', link = true, rust = 'a/b' }}]\n{user}"),
            "",
            "not the path of a Rust module",
        ),
        (
            "import = [{ path = 'std:color', link = true }]\nconst.A = 1".into(),
            "",
            "no output to link",
        ),
        (
            "import = [{ path = 'core/scene.toml', link = true }]\nconst.A = 1".into(),
            "",
            "are both called `scene`",
        ),
        (
            "targets = ['wesl']\nbuffer.import = { space = 'storage', fields = ['a: f32'] }".into(),
            "",
            "a module called `import`",
        ),
    ];
    for (text, other, message) in cases {
        let scratch = linking(&text);
        scratch.write("other.toml", other);
        scratch.write("core/scene.toml", VIEW);
        scratch.refuses("generate scene.toml --out out", message);
    }
}

#[test]
fn what_a_link_lacks_is_a_warning() {
    let text = format!(
        "{LINK}targets = ['wgsl', 'wesl']\nbuffer.Half = {{ space = 'storage', fields = ['a: f16'] }}"
    );
    let run = linking(&text).run("generate scene.toml --out out");
    for message in ["`view` has no target `wesl`", "start the shader with `enable f16;`"] {
        assert!(run.status == 0 && run.stderr.contains(message), "{}", run.stderr);
    }
}

#[test]
fn an_import_is_found_beside_its_importer_or_else_in_one_folder() {
    let scratch = Scratch::with_schema(&format!("{LINK}const.MORE = 'COUNT + 1'"));
    scratch.write("a/view.toml", VIEW);
    scratch.write("b/view.toml", VIEW);
    scratch.refuses("generate scene.toml --out out", "cannot read `view.toml`");
    scratch.refuses(
        "generate scene.toml --out out --import-dir a --import-dir b",
        "could be `a/view.toml` or `b/view.toml`",
    );
    scratch.ok("generate scene.toml --out out --import-dir a --import-dir ./a");
    assert!(scratch.read("out/scene.wgsl").contains("MORE = 3"));
    scratch.write("view.toml", "const.COUNT = 7");
    scratch.ok("generate scene.toml --out out --import-dir a");
    assert!(scratch.read("out/scene.wgsl").contains("MORE = 8"));
}

#[test]
fn linked_output_passes_the_check_and_loses_its_stale_modules() {
    let buffer = "buffer.Shadow = { space = 'storage', fields = ['camera: Camera'] }";
    let scratch = linking(&format!("{LINK}{buffer}"));
    let generate = "generate scene.toml view.toml --out out --target wgsl,wesl,glsl";
    scratch.ok(generate);
    scratch.ok("check scene.toml out");
    scratch.write("scene.toml", format!("{LINK}{}", buffer.replace("Shadow", "Shade")));
    scratch.ok(generate);
    assert!(scratch.has("out/scene/Shade.wesl") && !scratch.has("out/scene/Shadow.wesl"));
}
