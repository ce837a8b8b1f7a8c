//! The generated C++ as an engine meets it.

mod assertions;
mod cmake;

use lightgen::Target;
use lightgen_conformance::{Dialect, Generated, SANITIZERS, include, workspace};

fn shipped(stem: &str) -> String {
    include(&workspace().join(format!("generated/{stem}.hpp")))
}

fn generate(schema: &str) -> Generated {
    Generated::from_text(schema, &[Target::Cpp]).unwrap_or_else(|error| panic!("{error}"))
}

fn run(dialect: Dialect, sources: &[&str], flags: &[&str]) -> String {
    let printed = dialect.build(sources, flags).and_then(|program| program.run(&[]));
    printed.unwrap_or_else(|log| panic!("{log}"))
}

#[test]
fn two_headers_go_in_one_file_and_one_header_in_two() {
    let Some([first, second, ..]) = Dialect::find() else { return };
    let headers = [shipped("ohao"), shipped("gltf"), shipped("ohao")].concat();
    let other = format!("{}const char* text() {{ return gltf::WGSL; }}", shipped("gltf"));
    let main = format!(
        "{headers}const char* text();
        int main() {{ return text() == &gltf::WGSL[0] && ohao::validate({{}}) && gltf::validate({{}}) ? 0 : 1; }}"
    );
    for dialect in [first, second] {
        run(dialect, &[&main, &other], &[]);
    }
}

#[test]
fn names_survive_the_usual_macros() {
    let Some(dialects) = Dialect::find() else { return };
    let generated = generate(
        "const = { M_PI = 3.0, INFINITY = 1, ERROR = 2 }
        enum.Status.values = { None = 0, Always = 1, OPAQUE = 2, Success = 3 }
        struct.Bool.fields = ['near: f32', 'far: f32', 'min: vec2f', 'max: vec2f', 'linux: Status', 'errno: i32']
        function.max = { params = ['near: Bool', 'small: f32'], returns = 'i32', body = 'i32(min(near.far, small))' }",
    );
    // As windows.h defines them.
    let windows = "#define near\n#define far\n#define small char\n#define ERROR 0\n#define OPAQUE 2\n\
                   #define min(a, b) a\n#define max(a, b) a\n";
    let source = format!(
        "#include <array>\n#include <cerrno>\n#include <cmath>\n#include <limits>\n#include <X11/Xlib.h>\n{windows}{}
        static_assert(case_::ERROR_ == 2 && static_cast<int>(case_::Status_::OPAQUE_) == 2);
        int use(case_::Bool_ value) {{ return case_::max_(value, value.near_); }}",
        include(&generated.common("hpp"))
    );
    for dialect in dialects {
        dialect.check(&source).unwrap_or_else(|log| panic!("{log}"));
    }
}

#[test]
fn packers_take_any_range_and_say_why_they_fail() {
    let Some([.., gcc, clang]) = Dialect::find() else { return };
    let source = std::fs::read_to_string(workspace().join("tests/cpp/uses.cpp")).unwrap();
    let generated = Generated::from_file(&workspace().join("tests/cpp/uses.toml"), &[]).unwrap();
    let folder = format!("-I{}", generated.folder().display());
    for dialect in [gcc, clang] {
        assert_eq!(run(dialect, &[&source], &[&SANITIZERS[..], &[&folder]].concat()), "ok\n");
    }
}

#[test]
fn schemas_share_a_namespace_and_types_keep_their_order_in_memory() {
    let Some([dialect, ..]) = Dialect::find() else { return };
    let folder = tempfile::tempdir().unwrap();
    let headers = ["First", "Second"].map(|name| {
        let schema = format!(
            "cpp = {{ namespace = 'gpu', includes = ['<glm/gtc/quaternion.hpp>'], types.vec4f = 'glm::quat' }}
            const.{name}Kind = 1
            enum.{name}Mode.values.{name}Kind = 0
            struct.{name}.fields = [{{ name = 'turn', type = 'vec4f', default = [1, 2, 3, 4] }}]"
        );
        let file = folder.path().join(format!("{name}.toml"));
        std::fs::write(&file, schema).unwrap();
        Generated::from_file(&file, &[Target::Cpp]).unwrap()
    });
    let main = "#include \"prelude.hpp\"\nint main() { prelude::show_bytes(gpu::Second{}.pack().data(), gpu::First::SIZE); }";
    let source = headers.iter().map(|own| include(&own.common("hpp"))).collect::<String>() + main;
    assert_eq!(run(dialect, &[&source], &[]), "0000803f000000400000404000008040\n");
}

#[test]
fn a_wrong_engine_type_is_named() {
    let Some([dialect, ..]) = Dialect::find() else { return };
    for ty in ["glm::dvec3", "glm::ivec3", "glm::vec2"] {
        let generated = generate(&format!(
            "cpp = {{ includes = ['<glm/vec2.hpp>', '<glm/vec3.hpp>'], types.vec3f = '{ty}' }}\nconst.A = 1"
        ));
        let log = dialect.check(&include(&generated.common("hpp"))).unwrap_err();
        assert!(log.contains(&format!("{ty} is not the 3 f32s of a vec3f")), "{log}");
    }
}
