//! Groups, vertices and pipelines, through the command. `tests/conformance` runs them.

use crate::scratch::Scratch;

const SCHEMA: &str = "
buffer.Hits = { space = 'storage', fields = ['count: atomic<u32>'] }
group.Pass = { index = 1, entries = ['before: Hits', { name = 'after', type = 'Hits', binding = 4 }, 'image: texture_2d<f32>'] }
vertex.Point.fields = [{ name = 'a', type = 'f32', format = 'unorm8' }, { name = 'b', type = 'vec2f', format = 'snorm8' }, 'turn: mat2x2f', 'c: f16']
pipeline.Draw = { groups = ['Pass'], vertex = ['Point'] }
";

#[test]
fn the_layout_shows_places_and_formats() {
    insta::assert_snapshot!(Scratch::with_schema(SCHEMA).ok("layout scene.toml"));
}

#[test]
fn their_files_are_rewritten_and_removed_but_a_users_copy_is_kept() {
    let (scratch, generate) =
        (Scratch::with_schema(SCHEMA), "generate scene.toml --out out --target wgsl,wesl,glsl");
    scratch.ok(generate);
    scratch.write("scene.toml", SCHEMA.replace("binding = 4", "binding = 6"));
    scratch.ok(generate);
    assert!(scratch.read("out/scene/Draw.wgsl").contains("@group(1) @binding(7) var image"));
    let copy = scratch.read("out/scene/Draw.wgsl") + "fn mine() {}\n";
    scratch.write("out/scene/Draw.wgsl", &copy);
    scratch.write("scene.toml", SCHEMA.replace("pipeline.Draw", "pipeline.Paint"));
    scratch.ok(generate);
    assert!(!scratch.has("out/scene/Draw.glsl") && scratch.read("out/scene/Draw.wgsl") == copy);
}

#[test]
fn check_knows_where_groups_bind_a_buffer() {
    let scratch = Scratch::with_schema(SCHEMA);
    let check = |binding: u32| {
        scratch.write("a.comp", format!("#version 450\nlayout(std430, set = 1, binding = {binding}) buffer Hits {{ uint count; }};"));
        scratch.run("check scene.toml a.comp").stderr
    };
    assert_eq!(check(4), "");
    assert!(check(3).contains("at set and binding 1.3, but the schema's `Hits` is at 1.0 or 1.4"));
}

#[test]
fn a_pipeline_past_a_guaranteed_limit_warns() {
    let textures = |group: &str| {
        (0..9)
            .map(|index| format!("'{group}{index}: texture_2d<f32>'"))
            .collect::<Vec<_>>()
            .join(", ")
    };
    let schema = format!(
        "group.A.entries = [{}]\ngroup.B = {{ index = 1, entries = [{}] }}\npipeline.Both.groups = ['A', 'B']
        vertex.Late = {{ first_location = 15, fields = ['turn: mat2x2f'] }}",
        textures("a"),
        textures("b")
    );
    let warnings =
        |text: &str| Scratch::with_schema(text).run("generate scene.toml --out out").stderr;
    for message in [
        "pipeline `Both` needs 18 sampled textures in one stage",
        "vertex `Late` needs 17 vertex locations",
    ] {
        assert!(warnings(&schema).contains(message), "{}", warnings(&schema));
    }
    let apart = schema
        .replace("A.entries", "A.visibility = ['vertex']\ngroup.A.entries")
        .replace("index = 1", "index = 1, visibility = ['fragment']");
    assert_eq!(warnings(&format!("limits.locations = 32\n{apart}")), "");
}

#[test]
fn an_item_keeps_a_small_integers_name_and_a_plain_word_is_no_small_integer() {
    let own = "struct.u8.fields = ['a: vec4f']\nbuffer.B = { space = 'storage', fields = ['x: u8', 'y: u16'] }";
    let scratch = Scratch::with_schema(own);
    assert!(scratch.ok("layout scene.toml").contains("16     2  y"));
    let check = |member: &str| {
        scratch.write("a.comp", format!("buffer B {{ layout(offset = 16) {member}; }};"));
        scratch.run("check scene.toml a.comp").status
    };
    assert_eq!(["uint16_t y", "uint y_words", "uint y", "int16_t y"].map(check), [0, 0, 1, 1]);
}

#[test]
fn the_files_of_every_form_of_block_are_rewritten_and_removed() {
    let schema = "targets = ['glsl']
buffer.Node = { space = 'storage', reference = true, fields = ['a: f32'] }
buffer.Many = { space = 'storage', array = true, memory = ['coherent'], fields = ['a: f32'] }
buffer.Bare = { space = 'storage', instance = false, fields = ['a: f32'] }";
    let scratch = Scratch::with_schema(schema);
    let files = ["Node", "Many", "Bare"].map(|name| format!("out/scene/{name}.glsl"));
    for (text, has_files) in [
        (schema, true),
        (&schema.replace("f32", "u32"), true),
        ("targets = ['glsl']\nconst.A = 1", false),
    ] {
        scratch.write("scene.toml", text);
        scratch.ok("generate scene.toml --out out");
        assert!(files.iter().all(|file| scratch.has(file) == has_files), "{text}");
    }
}

#[test]
fn check_compares_the_second_block_of_a_buffer() {
    let scratch = Scratch::with_schema(SCHEMA);
    scratch.ok("generate scene.toml --out out --target glsl");
    scratch
        .write("a.comp", "layout(set = 1, binding = 4) buffer HitsAfter { float count; } after;");
    assert!(scratch.ok("check scene.toml out/scene/Draw.glsl").contains("compared 2 blocks"));
    assert_eq!(scratch.run("check scene.toml a.comp").status, 1);
}

#[test]
fn a_reference_comes_with_the_imported_or_linked_item_that_points_to_it() {
    let library = "targets = ['glsl']\nbuffer.Node = { space = 'storage', reference = true, fields = ['x: f32'] }
buffer.Start = { space = 'push', fields = [{ name = 'root', type = 'u64', points_to = 'Node' }] }";
    for is_linked in [false, true] {
        let scratch = Scratch::with_schema(&format!(
            "targets = ['glsl']\nimport = [{{ path = 'parts.toml', link = {is_linked} }}]\npipeline.Walk.push = 'Start'"
        ));
        scratch.write("parts.toml", library);
        scratch.ok("generate scene.toml parts.toml --out out");
        assert_eq!(scratch.read("out/scene/Walk.glsl").contains("buffer Node {"), !is_linked);
    }
}

#[test]
fn the_members_of_a_block_with_no_instance_share_no_name() {
    let bare = "buffer.Bare = { space = 'uniform', instance = false, fields = ['color: vec4f'] }\n";
    for rest in [
        "group.G.entries = ['bare: Bare', 'color: sampler']",
        "group.G.entries = ['bare: Bare']\nvertex.V.fields = ['color: f32']\npipeline.P = { groups = ['G'], vertex = ['V'] }",
    ] {
        let scratch = Scratch::with_schema(&[bare, rest].concat());
        assert!(
            scratch.run("layout scene.toml").stderr.contains("has two things called `color`"),
            "{rest}"
        );
    }
    Scratch::with_schema(&[bare, "group.G.entries = ['color: Bare']"].concat())
        .ok("layout scene.toml");
}

#[test]
fn a_buffer_with_no_place_of_its_own_takes_its_entrys() {
    let scratch = Scratch::with_schema(
        "const.FIRST = 3
        buffer.Free = { space = 'uniform', fields = ['a: f32'] }
        buffer.Fixed = { space = 'uniform', binding = 7, fields = ['a: f32'] }
        [group.Pass]
        index = 2
        entries = [{ name = 'one', type = 'Fixed', binding = 'FIRST' }, 'two: sampler', 'three: Free']",
    );
    scratch.ok("generate scene.toml --out out --target wgsl");
    assert!(scratch.read("out/scene/Pass.wgsl").contains("@group(2) @binding(5) var<uniform>"));
    assert!(scratch.read("out/scene/Free.wgsl").contains("@group(2) @binding(5) var<uniform>"));
    assert!(scratch.read("out/scene/Fixed.wgsl").contains("@group(0) @binding(7) var<uniform>"));
}
