//! The shipped falloffs, everywhere, and against each engine's own formulas in double precision.

use fastrand::Rng;
use lightgen_conformance::{Trial, workspace};
use serde_json::{Value, json};

use crate::scenes::Json;

type Vector = [f64; 3];

fn dot(a: Vector, b: Vector) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

fn scaled(v: Vector, scale: f64) -> Vector {
    v.map(|lane| lane * scale)
}

fn unit(v: Vector) -> Vector {
    scaled(v, 1.0 / dot(v, v).sqrt())
}

fn saturate(x: f64) -> f64 {
    x.clamp(0.0, 1.0)
}

/// One light and one point, in no engine's terms.
struct Scene {
    position: Vector,
    axis: Vector,
    color: Vector,
    ground: Vector,
    intensity: f64,
    range: f64,
    inner: f64,
    outer: f64,
    exponent: f64,
    /// A unit vector from the point toward the light.
    toward: Vector,
    d: f64,
    normal: Vector,
}

impl Scene {
    fn random(random: &mut Rng) -> Self {
        let mut vector = || [(); 3].map(|()| 2.0 * random.f64() - 1.0);
        let (position, axis, aside, normal) =
            (scaled(vector(), 5.0), unit(vector()), vector(), unit(vector()));
        let (color, ground) = (vector().map(f64::abs), vector().map(f64::abs));
        let (range, outer) = (1.0 + 30.0 * random.f64(), 0.1 + 1.3 * random.f64());
        Self {
            toward: unit([0, 1, 2].map(|lane| aside[lane] * outer - axis[lane])),
            d: 0.1 + 1.1 * range * random.f64(),
            intensity: 100.0 * random.f64(),
            inner: 0.9 * outer * random.f64(),
            exponent: 4.0 * random.f64(),
            position,
            axis,
            color,
            ground,
            range,
            outer,
            normal,
        }
    }

    fn c(&self) -> f64 {
        -dot(self.toward, self.axis)
    }

    fn ramp(&self, epsilon: f64) -> f64 {
        saturate((self.c() - self.outer.cos()) / (self.inner.cos() - self.outer.cos()).max(epsilon))
    }

    fn window(&self) -> f64 {
        saturate(1.0 - (self.d / self.range).powi(4))
    }

    /// The light in an engine's terms: the `keys` of all that any engine takes.
    fn light(&self, engine: &str, kind: &str, keys: &str) -> Value {
        let angle = |radians: f64| if engine == "ohao" { radians.to_degrees() } else { radians };
        let all = json!({
            "position": self.position, "direction": self.axis, "up": self.axis, "color": self.color,
            "diffuse": self.color, "groundColor": self.ground, "intensity": self.intensity, "range": self.range,
            "innerConeAngle": angle(self.inner), "outerConeAngle": angle(self.outer), "angle": 2.0 * self.outer,
            "exponent": self.exponent, "radius": self.exponent / 16.0, "edge1": self.position, "edge2": self.normal,
        });
        keys.split(' ').map(|key| (key, all[key].clone())).chain([("kind", kind.into())]).collect()
    }

    fn irradiance(&self, kind: &str, model: &Model) -> Vector {
        let (attenuation, toward) = match kind {
            "Directional" => (1.0, scaled(self.axis, -1.0)),
            "Hemisphere" | "Hemispheric" => {
                let sky = 0.5 * dot(self.normal, self.axis) + 0.5;
                return [0, 1, 2].map(|lane| {
                    self.intensity * (self.ground[lane] * (1.0 - sky) + self.color[lane] * sky)
                });
            }
            "Spot" => ((model.distance)(self) * (model.cone)(self), self.toward),
            _ => ((model.distance)(self), self.toward),
        };
        scaled(self.color, self.intensity * attenuation * dot(self.normal, toward).max(0.0))
    }
}

struct Model {
    falloff: &'static str,
    distance: fn(&Scene) -> f64,
    cone: fn(&Scene) -> f64,
}

const POINTS: usize = 10_000;

fn trial(engine: &str, packing: &str, bodies: &[String]) -> Trial {
    Trial::new(
        &format!("import = [{:?}]", workspace().join(format!("schema/{engine}.toml"))),
        Some(packing),
        bodies,
    )
}

fn padded(v: Vector, w: f64) -> [f64; 4] {
    [v[0], v[1], v[2], w]
}

/// Runs one function on random scenes. Its first three lanes must be what `expected` gives.
fn assert_matches(
    trial: &Trial,
    index: usize,
    name: &str,
    point: impl Fn(&Scene, usize) -> (Value, Vector),
) {
    let mut random = Rng::with_seed(index as u64);
    let (points, expected): (Vec<_>, Vec<_>) =
        (0..POINTS).map(|number| point(&Scene::random(&mut random), number)).unzip();
    let outcome = trial.run(index, &points);
    let share = outcome.assert_agreement(name, &points, 0.0);
    println!("{name}: {:.2}% of the points are beyond 1e-5", 100.0 * share);
    assert!(share < 0.05 && expected.iter().filter(|color| color[0] > 0.0).count() > POINTS / 5);
    for (number, color) in expected.iter().enumerate() {
        for ((value, expected), (least, greatest)) in
            outcome.at(number).iter().zip(color).zip(&outcome.envelope[12 * number..])
        {
            let slack = 1e-4 * expected + 4.0 * f64::from(greatest - least) + 1e-20;
            assert!(
                (f64::from(*value) - expected).abs() <= slack,
                "{name}: {value}, not {expected}, at {}",
                points[number]
            );
        }
    }
}

/// `kinds` gives each kind with its fields.
fn assert_falloffs(engine: &str, packing: &str, kinds: &[(&str, String)], models: &[Model]) {
    let bodies = models.iter().map(|Model { falloff, .. }| {
        format!(
            "let s = {falloff}_sample(light, a.xyz);\n\
             mat3x4f(vec4f({falloff}_irradiance(light, a.xyz, b.xyz), s.attenuation), vec4f(s.color, s.distance), vec4f(s.direction, 0))"
        )
    });
    let trial = trial(engine, packing, &bodies.collect::<Vec<_>>());
    for (index, model) in models.iter().enumerate() {
        let point = |scene: &Scene, (kind, keys): &(&str, String)| {
            let position =
                [0, 1, 2].map(|lane| scene.position[lane] - scene.toward[lane] * scene.d);
            json!({ "light": scene.light(engine, kind, keys), "a": padded(position, 0.0), "b": padded(scene.normal, 0.0) })
        };
        assert_matches(&trial, index, &format!("{engine} {}", model.falloff), |scene, number| {
            let kind = &kinds[number % kinds.len()];
            (point(scene, kind), scene.irradiance(kind.0, model))
        });

        let usual = || Scene { range: 8.0, ..Scene::random(&mut Rng::with_seed(0)) };
        // glTF forbids equal angles, and these are equal once they are cosines.
        let edges = [
            Scene { d: 0.0, ..usual() },
            Scene { d: 8.0, ..usual() },
            Scene { d: 9.0, ..usual() },
            Scene { inner: 0.0, outer: 1e-9, ..usual() },
            Scene { axis: [0.0; 3], ..usual() },
        ];
        let points: Vec<Value> = edges
            .iter()
            .flat_map(|scene| kinds.iter().map(move |kind| point(scene, kind)))
            .collect();
        for (lanes, point) in trial.run(index, &points).everywhere().zip(points.iter().cycle()) {
            assert!(
                lanes.iter().all(|lane| lane.is_finite())
                    && lanes[..8].iter().all(|lane| *lane >= 0.0),
                "{lanes:?} at {point}"
            );
            if lanes[7] == 0.0 {
                assert_eq!(Vector::from_json(&json!(lanes[8..11])), [0.0; 3]);
            }
        }
    }
}

fn punctual_kinds(point: &'static str) -> Vec<(&'static str, String)> {
    let keys = "color intensity position range";
    vec![(point, keys.into()), ("Spot", format!("{keys} direction innerConeAngle outerConeAngle"))]
}

fn sun() -> (&'static str, String) {
    ("Directional", "color intensity direction".into())
}

#[test]
fn gltf() {
    let model = Model {
        falloff: "punctual",
        distance: |s| s.window() / (s.d * s.d),
        cone: |s| s.ramp(1e-3).powi(2),
    };
    assert_falloffs(
        "gltf",
        "PunctualLight",
        &[punctual_kinds("Point"), vec![sun()]].concat(),
        &[model],
    );
}

#[test]
fn ohao_raster() {
    let forward =
        |s: &Scene| saturate(1.0 - s.d / s.range).powi(2) / (1.0 + (s.d / s.range).powi(2));
    let deferred = |s: &Scene| s.window().powi(2) / (s.d * s.d).max(0.01);
    let models = [
        Model { falloff: "forward", distance: forward, cone: |s| s.ramp(0.0) },
        Model { falloff: "deferred", distance: deferred, cone: |s| s.ramp(0.0) },
    ];
    assert_falloffs(
        "ohao",
        "LightData",
        &[punctual_kinds("Sphere"), vec![sun()]].concat(),
        &models,
    );
}

#[test]
fn ohao_traced() {
    let body = "mat3x4f(vec4f(traced_light(light, a.xyz, a.w, b.x), 0), vec4f(), vec4f())";
    assert_matches(&trial("ohao", "GPULight", &[body.into()]), 0, "ohao traced", |s, number| {
        let kind = ["Sphere", "Directional", "Spot", "AreaRect"][number % 4];
        let edges = if kind == "AreaRect" { " edge1 edge2" } else { "" };
        let light = s.light(
            "ohao",
            kind,
            &format!("color intensity direction radius innerConeAngle outerConeAngle{edges}"),
        );
        // As the engine has it, with a spot's inner angle for its radius.
        let radius =
            light[if kind == "Spot" { "innerConeAngle" } else { "radius" }].as_f64().unwrap();
        let radius = if kind == "Spot" { radius.max(0.03) } else { radius };
        let sphere = 4.0 * (314_159.0 / 1e5) * radius.max(0.01).powi(2);
        let (facing, squared) = (s.normal[0].max(0.0), s.d * s.d);
        let weight = match kind {
            "Sphere" => sphere * facing / squared,
            "Spot" => {
                sphere
                    * saturate((s.c() - s.outer.cos()) / (s.inner.cos() - s.outer.cos() + 0.001))
                        .powi(2)
                    / squared
            }
            "AreaRect" => {
                (dot(s.position, s.position) - dot(s.position, s.normal).powi(2)).sqrt() * facing
                    / squared
            }
            _ => 1.0,
        };
        let point =
            json!({ "light": light, "a": padded(s.toward, s.d), "b": padded(s.normal, 0.0) });
        (point, scaled(s.color, s.intensity / sphere.max(0.01) * weight))
    });
}

#[test]
fn babylon_lite() {
    let kinds = [
        ("Point", "position range"),
        ("Directional", "direction"),
        ("Spot", "position range direction angle exponent"),
        ("Hemispheric", "direction groundColor"),
    ];
    let standard = |s: &Scene| {
        if s.c().max(0.0) >= s.outer.cos() { s.c().max(0.0).powf(s.exponent) } else { 0.0 }
    };
    let physical =
        |s: &Scene| (6.643_856_189_77 / (1.0 - s.outer.cos()).max(1e-4) * (s.c() - 1.0)).exp2();
    let models = [
        Model { falloff: "standard", distance: |s| (1.0 - s.d / s.range).max(0.0), cone: standard },
        Model { falloff: "physical", distance: |s| 1.0 / (s.d * s.d).max(1e-7), cone: physical },
    ];
    assert_falloffs(
        "babylon_lite",
        "LightEntry",
        &kinds.map(|(kind, keys)| (kind, format!("diffuse intensity {keys}"))),
        &models,
    );
}

#[test]
fn fourjs() {
    let model = |falloff| {
        [Model { falloff, distance: |s| s.window() / (s.d * s.d), cone: |s| s.ramp(1e-6) }]
    };
    assert_falloffs("fourjs", "PunctualLight", &punctual_kinds("Point"), &model("punctual"));
    assert_falloffs("fourjs", "DirectionalLight", &[sun()], &model("directional"));
    assert_falloffs(
        "fourjs",
        "HemisphereLight",
        &[("Hemisphere", "color intensity up groundColor".into())],
        &model("hemisphere"),
    );
}
