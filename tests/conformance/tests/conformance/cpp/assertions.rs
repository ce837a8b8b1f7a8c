//! `LIGHTGEN_ASSERT_...`, on structs that an engine already has.

use lightgen_conformance::{Dialect, include};

use super::{generate, shipped};

const GLM: &str = "#include <glm/glm.hpp>\n#include <glm/gtc/quaternion.hpp>\n";

/// The messages of the assertions that fail, which both compilers must agree on.
fn failures(source: &str) -> Option<Vec<String>> {
    let [gcc, clang, ..] = Dialect::find()?;
    let [gcc, clang] = [gcc, clang].map(|dialect| {
        let log = dialect.check(source).err().unwrap_or_default();
        let errors = log.lines().filter_map(|line| line.split_once(" error: "));
        let messages = errors.map(|(_, error)| match error.strip_suffix('"') {
            Some(quoted) => quoted.rsplit('"').next().unwrap().to_owned(),
            None => error.strip_prefix("static assertion failed: ").unwrap_or(error).to_owned(),
        });
        messages.collect::<Vec<_>>()
    });
    assert_eq!(gcc, clang);
    Some(gcc)
}

#[test]
fn the_forward_block_refuses_what_drifted_from_it() {
    let right = "glm::mat4 model; glm::vec3 baseColor; float metallic; float roughness; float ao; \
                 float albedoTexIdx; std::uint32_t normalTexIdx;";
    let structs = [
        ("Right", right.to_owned()),
        ("Swapped", right.replace("float roughness; float ao;", "float ao; float roughness;")),
        ("Integer", right.replace("float metallic", "int metallic")),
        ("Longer", format!("{right} float more;")),
        ("Doubles", right.replace("glm::mat4", "glm::dmat2x4")),
    ];
    let asserted = structs.map(|(name, members)| {
        format!("struct {name} {{ {members} }};\nLIGHTGEN_ASSERT_ohao_ForwardPush({name});\n")
    });
    let Some(found) = failures(&[GLM, &shipped("ohao"), &asserted.concat()].concat()) else {
        return;
    };
    assert_eq!(
        found,
        [
            "Swapped: ForwardPush.roughness must be at byte 80",
            "Swapped: ForwardPush.ao must be at byte 84",
            "Integer: ForwardPush.metallic must be made of f32",
            "Longer: ForwardPush takes 96 bytes",
            "Doubles: ForwardPush.model must be made of f32",
        ]
    );
}

#[test]
fn the_engines_own_block_of_240_bytes_is_refused_by_name() {
    let Some(dialects) = Dialect::find() else { return };
    let source = format!(
        "{GLM}{}struct Host {{ glm::mat4 model, viewProj, prevMVP; glm::vec4 materialParams, albedoColor, emissiveParams; }};
        LIGHTGEN_ASSERT_ohao_ForwardPush(Host);",
        shipped("ohao")
    );
    for dialect in &dialects[..2] {
        let log = dialect.check(&source).unwrap_err();
        let first = log.lines().find(|line| line.contains(" error: ")).unwrap();
        assert!(first.contains("baseColor"), "{log}");
    }
}

#[test]
fn members_may_have_other_names_types_and_structs() {
    let generated = generate(
        "enum.Mode.values = { Off = 0 }
        struct.Inner.fields = ['a: f32', 'b: u32']
        [buffer.Outer]
        space = 'storage'
        fields = ['turn: vec4f', 'm: mat2x2f', 'tint: vec2f', 'mode: Mode', 'on: bool', 'id: u64', 'all: array<Inner, 2>', 'rest: array<f32>']",
    );
    let source = format!(
        "{GLM}{}
        struct Good {{ float a; unsigned b; }};
        struct Bad {{ unsigned a; unsigned b; }};
        struct Tint {{ float r, g; }};
        struct Matrix {{ float m[2][2]; }};
        enum class Mode {{ Off }};
        template <class T> struct Own {{ glm::quat turn; Matrix m; Tint tint; Mode mode; int on; unsigned long long id; std::array<T, 2> all; }};
        LIGHTGEN_ASSERT_case_Outer(Own<Good>);
        using Other = Own<Bad>;
        LIGHTGEN_ASSERT_case_Outer(Other);
        struct Renamed {{ float first; unsigned second; }};
        LIGHTGEN_ASSERT_case_Inner_AS(Renamed, first, second);
        LIGHTGEN_ASSERT_case_Inner_AS(Bad, a, b);",
        include(&generated.common("hpp"))
    );
    let Some(found) = failures(&source) else { return };
    assert_eq!(found.len(), 2, "{found:?}");
    assert!(
        found[0].contains("Other::all")
            && found.iter().all(|own| own.ends_with(": Inner.a must be made of f32")),
        "{found:?}"
    );
}

#[test]
fn padded_entries_must_be_as_far_apart() {
    let generated = generate(
        "struct.S = { layout = 'std140', fields = ['m: mat3x3f', 'all: array<f32, 2>', 'c: vec4f'] }",
    );
    let source = format!(
        "{GLM}{}
        struct Color {{ Color(float, float, float, float); float r, g, b, a; }};
        struct Good {{ glm::mat3x4 m; glm::vec4 all[2]; Color c; }};
        LIGHTGEN_ASSERT_case_S(Good);
        struct Bad {{ glm::mat4x3 m; float all[8]; Color c; }};
        LIGHTGEN_ASSERT_case_S(Bad);",
        include(&generated.common("hpp"))
    );
    let Some(found) = failures(&source) else { return };
    assert_eq!(
        found,
        ["m", "all"].map(|field| format!("Bad: S.{field} must have its entries 16 bytes apart"))
    );
}
