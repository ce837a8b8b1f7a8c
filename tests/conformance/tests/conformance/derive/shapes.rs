//! Enums, flags, nested structs, arrays, and lists inside structs.

use glam::Vec4;
use lightgen_derive::Pack;
use serde_json::json;

use super::{assert_same_bytes, grown};

#[derive(Pack)]
#[lightgen(schema = "../../lightgen/tests/schemas/valid/values.toml")]
enum Kind {
    Sun,
    Point,
    Spot,
}

#[derive(Pack)]
#[lightgen(schema = "../../lightgen/tests/schemas/valid/values.toml", default(inner))]
#[repr(C, packed)]
struct Cone {
    outer: f32,
}

#[derive(Pack)]
#[lightgen(schema = "../../lightgen/tests/schemas/valid/values.toml", default)]
struct Settings<V: Clone + Into<[f32; 4]>> {
    fallback: Kind,
    traits: u32,
    cone: Cone,
    tints: [V; 2],
}

#[derive(Pack)]
#[lightgen(schema = "../../lightgen/tests/schemas/valid/values.toml", item = "Settings", default)]
struct Untouched {}

#[test]
fn types_nest() {
    const SCHEMA: &str = "lightgen/tests/schemas/valid/values.toml";
    assert_same_bytes(SCHEMA, "Settings", |_| Untouched {}.pack().into());
    assert_same_bytes(SCHEMA, "Settings", |m| {
        let (fallback, name) = m
            .random
            .choice([(Kind::Sun, "Sun"), (Kind::Point, "Point"), (Kind::Spot, "Spot")])
            .unwrap();
        let (cone, json) = m.nested(|m| Cone { outer: m.float("outer") });
        let settings = Settings {
            fallback: m.note("fallback", fallback, name),
            traits: m.word("traits"),
            cone: m.note("cone", cone, json),
            tints: m.columns::<4, 2>("tints").map(Vec4::from),
        };
        settings.pack().into()
    });
}

#[derive(Pack)]
#[lightgen(schema = "../../lightgen/tests/schemas/valid/lists.toml")]
struct Cluster {
    indices: Vec<u32>,
}

#[derive(Pack)]
#[lightgen(schema = "../../lightgen/tests/schemas/valid/lists.toml")]
struct Clusters {
    cursor: u32,
    suns: [glam::Vec3; 3],
    clusters: Vec<Cluster>,
}

#[test]
fn lists_overflow_as_the_schema_says() {
    assert_same_bytes("lightgen/tests/schemas/valid/lists.toml", "Clusters", |m| {
        let clusters = m.list("clusters", 5, |m| {
            let indices: Vec<u32> = (7..m.random.u32(7..=10)).collect();
            Cluster { indices: m.note("indices", indices.clone(), json!(indices)) }
        });
        grown!(Clusters {
            cursor: m.word("cursor"),
            suns: m.columns::<3, 3>("suns").map(Into::into),
            clusters
        })
    });
    let (crowded, mut out) = (Cluster { indices: vec![0; 4] }, [7; 256]);
    assert!(crowded.pack().is_err());
    assert!(
        Clusters { cursor: 0, suns: Default::default(), clusters: vec![crowded] }
            .pack_into(&mut out)
            .is_err()
    );
    assert_eq!(out, [7; 256]);
}

#[derive(Pack)]
#[lightgen(schema = "schemas/large.toml", default(spares))]
struct Stage<'a> {
    #[lightgen(with = Self::doubled)]
    gain: f32,
    #[lightgen(with = AsRef::as_ref)]
    key: Box<Beam>,
    visible: Vec<&'a Beam>,
}

impl Stage<'_> {
    fn doubled(gain: &f32) -> f32 {
        2.0 * gain
    }
}

#[derive(Pack)]
#[lightgen(schema = "schemas/large.toml", default(inner))]
struct Beam {
    outer: f32,
}

#[test]
fn references_fit_and_a_large_array_has_its_defaults() {
    let beam = Beam { outer: 5.0 };
    let bytes = grown!(Stage { gain: 3.0, key: Box::new(Beam { ..beam }), visible: vec![&beam] });
    let floats: Vec<f32> = bytes.as_chunks().0.iter().copied().map(f32::from_le_bytes).collect();
    assert!(floats == [&[6.0, 1.0, 5.0][..], &[1.0, 2.0].repeat(8200), &[1.0, 5.0]].concat());
}
