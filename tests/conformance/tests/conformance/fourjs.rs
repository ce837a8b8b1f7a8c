//! The shipped fourJS schema, whose uniforms are loose.

use lightgen::Builder;
use lightgen_conformance::{Gles, Interpreter, Probe, hex_bytes, workspace};
use serde_json::{Value, json};

use crate::decoding::{list_probes, slot_probes};
use crate::replay::{Input, Replay};
use crate::scenes::*;

mod generated {
    include!("../../../../generated/fourjs.rs");
}
use generated::*;

json_structs!(LightDirectional: [color intensity direction]);
json_structs!(LightHemisphere: [color intensity up ground_color]);
json_structs!(LightPoint: [color intensity position range]);
json_structs!(LightSpot: [color intensity position direction range inner_cone_angle outer_cone_angle]);
json_structs!(Shadow: [matrix map_size bias normal_bias]);
json_structs!(SceneLights: [ambient_light]);
json_light!(Light: Directional(LightDirectional) Hemisphere(LightHemisphere) Point(LightPoint) Spot(LightSpot));

fn interpreter() -> Interpreter {
    Interpreter::new("schema/fourjs.toml", "SceneLights")
}

/// The buffer's values as `lightgen pack` and the TypeScript take them.
fn whole(mut values: Value, scene: &[Value], shadow: Option<Value>) -> Value {
    for field in ["directional", "hemisphere", "punctual"] {
        values[field] = scene.into();
    }
    values["shadow"] = shadow.into();
    values
}

/// The bytes from the generated Rust, which the interpreter must agree with.
fn pack(
    values: Value,
    scene: &[Value],
    shadow: Option<Value>,
) -> ([u8; SceneLights::SIZE], SceneLightsReport) {
    let settings = shadow.as_ref().map(Shadow::from_json);
    let packed =
        SceneLights::from_json(&values).pack(lights::<Light>(scene), settings.as_ref()).unwrap();
    interpreter().assert_packs(&whole(values, scene, shadow), &packed.0);
    packed
}

/// The uniform that each of the engine's fields is uploaded to.
const UPLOADS: [(&str, &str); 16] = [
    ("ambientColor", "ambientLight"),
    ("direction", "lightDirection"),
    ("directionalColor", "lightColor"),
    ("hasHemisphereLight", "useHemisphere"),
    ("hemisphereSky", "hemisphereSky"),
    ("hemisphereGround", "hemisphereGround"),
    ("hemisphereUp", "hemisphereUp"),
    ("punctualCount", "punctualCount"),
    ("punctualPositions", "punctualPosition"),
    ("punctualColors", "punctualColor"),
    ("punctualDirections", "punctualDirection"),
    ("punctualParams", "punctualParams"),
    ("hasShadow", "useShadow"),
    ("shadowMatrix", "shadowMatrix"),
    ("shadowBias", "shadowBias"),
    ("shadowNormalBias", "shadowNormalBias"),
];

#[test]
fn every_uniform_matches_the_engines_bytes() {
    let keys = [
        "color",
        "intensity",
        "position",
        "direction",
        "range",
        "innerConeAngle",
        "outerConeAngle",
        "up",
        "groundColor",
    ];
    let (typescript, mut cpp) = (Shipped::new("fourjs"), Replay::default());
    let schema = Builder::new().schema(workspace().join("schema/fourjs.toml"));
    for case in golden_cases(include_str!("../../golden/fourjs.json")) {
        let (name, input, output) = (&case["name"], &case["input"], &case["output"]);
        let visible = || entries(&input["lights"]).iter().filter(|light| light["visible"] != false);
        let scene: Vec<Value> =
            visible().map(|light| renamed(light["type"].as_str().unwrap(), light, &keys)).collect();
        let caster = visible()
            .find(|light| light["type"] == "directional")
            .filter(|light| light["castShadow"] == true);
        let shadow = caster.map(|light| {
            let mut shadow = light.get("shadow").cloned().unwrap_or(json!({}));
            shadow["matrix"] = columns(&light["shadowMatrix"]);
            shadow
        });
        let ambient =
            input.get("ambientLight").map_or(json!({}), |color| json!({ "ambientLight": color }));
        let values = whole(ambient.clone(), &scene, shadow.clone());
        let (bytes, report) = pack(ambient, &scene, shadow);
        let inputs = [Input::Lights("punctual"), Input::Optional("shadow", "Shadow")];
        cpp.expect(&schema, "SceneLights", &inputs, &values, &bytes);
        let integer = |field: &str| {
            u32::from_le_bytes(hex_bytes(output[field].as_str().unwrap()).try_into().unwrap())
        };
        let texel_size = Some(integer("shadowMapSize"))
            .filter(|size| *size > 0)
            .map_or(0.0, |size| 1.0 / f64::from(size));
        for bytes in typescript.beside(&bytes, "packSceneLights", &values) {
            let data = |name| {
                let uniform =
                    SceneLights::UNIFORMS.into_iter().find(|uniform| uniform.name == name).unwrap();
                &bytes[uniform.offset..][..uniform.size]
            };
            for (field, uniform) in UPLOADS {
                let is_cosine =
                    |offset| field == "punctualParams" && [4, 8].contains(&(offset % 16));
                assert_golden(data(uniform), &output[field], is_cosine, name);
            }
            assert_eq!(data("shadowTexelSize"), (texel_size as f32).to_le_bytes(), "{name}");
        }
        assert_eq!(report.directional.stored, integer("hasDirectionalLight") as usize, "{name}");
        assert_eq!(report.punctual.dropped > 0, case["overflowWarning"] == true, "{name}");
    }
    cpp.verify();
}

#[test]
fn the_interpreter_agrees_on_random_scenes() {
    for (scene, mut random) in random_scenes::<Light>(40, 24) {
        pack(
            SceneLights::random(&mut random),
            &scene,
            random.bool().then(|| Shadow::random(&mut random)),
        );
    }
}

#[test]
fn a_real_program_gets_only_the_calls_that_it_needs() {
    let (scene, _) = random_scenes::<Light>(25, 24).last().unwrap();
    let (lit, _) =
        pack(json!({ "ambientLight": [0.25, 0.5, 0.75] }), &scene, Some(json!({ "mapSize": 512 })));
    let lamps: Vec<Value> =
        scene.iter().filter(|light| light["kind"] == "Point").take(2).cloned().collect();
    let [(dark, _), (two_lamps, _)] = [&[][..], &lamps].map(|scene| pack(json!({}), scene, None));

    let values = interpreter().unpack(&lit);
    let counts = |lamps: u32, others: u32| {
        [("punctualCount", lamps), ("useHemisphere", others), ("useShadow", others)]
            .map(|(name, count)| Probe::integer(name, count))
    };
    let probes = [
        counts(8, 1).into(),
        Probe::vector("ambientLight", &[0.25, 0.5, 0.75]),
        vec![Probe::float("shadowTexelSize", 1.0 / 512.0)],
        list_probes(
            "PunctualLight",
            |index| format!("SceneLights_punctual({index})"),
            &values["punctual"],
            2,
            Probe::float,
        ),
        slot_probes(
            "DirectionalLight",
            "SceneLights_directional()",
            &values["directional"],
            Probe::float,
        ),
        slot_probes(
            "HemisphereLight",
            "SceneLights_hemisphere()",
            &values["hemisphere"],
            Probe::float,
        ),
        slot_probes("ShadowUniforms", "SceneLights_shadow()", &values["shadow"], Probe::float),
    ]
    .concat();

    let gles = Gles::find();
    let program =
        gles.as_ref().map(|gles| gles.link(&[GLSL_ES, SceneLights::GLSL_ES].concat(), &probes));
    let mut held = SceneLightsProgram::default();
    let mut upload = |bytes, expected: &[Probe]| {
        let calls: Vec<_> = held.calls(bytes).collect();
        if let Some(program) = &program {
            calls.iter().for_each(|(uniform, data)| {
                program.set_uniform(uniform.name, uniform.gl_type, uniform.entries, data)
            });
            program.assert_reads(expected);
        }
        let names: Vec<&str> = calls.iter().map(|(uniform, _)| uniform.name).collect();
        assert_eq!(names[..3], ["ambientLight", "lightDirection", "lightColor"]);
        names[3..].join(" ")
    };
    let arrays = "punctualPosition punctualColor punctualDirection punctualParams";
    assert_eq!(upload(&dark, &counts(0, 0)), "");
    assert_eq!(upload(&two_lamps, &counts(2, 0)), format!("punctualCount {arrays}"));
    assert_eq!(upload(&two_lamps, &counts(2, 0)), arrays);
    assert_eq!(upload(&dark, &counts(0, 0)), "punctualCount");
    assert_eq!(upload(&lit, &probes).split(' ').count(), SceneLights::UNIFORMS.len() - 3);
    assert_eq!(upload(&dark, &counts(0, 0)), "useHemisphere punctualCount useShadow");
    assert_eq!(upload(&dark, &counts(0, 0)), "");
}
