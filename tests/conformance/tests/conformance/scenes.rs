//! Lights as JSON, in the form that `lightgen pack` reads, and the same lights as generated Rust.

use fastrand::Rng;
use lightgen::{Builder, Target};
use lightgen_conformance::{Node, workspace};
use serde_json::{Value, json};

pub trait Json: Sized {
    fn from_json(json: &Value) -> Self;
    fn random(random: &mut Rng) -> Value;
}

impl Json for f64 {
    fn from_json(json: &Value) -> Self {
        json.as_f64().unwrap_or_else(|| json.as_str().unwrap().parse().unwrap())
    }

    fn random(random: &mut Rng) -> Value {
        match random.u8(..16) {
            0 => json!(random.choice([0.0, -0.0, 1.0, -1.0, 0.5, 2.5, 1e-9, 1e9]).unwrap()),
            1..5 => json!(random.f64() * 100.0 - 50.0),
            _ => json!(random.f64()),
        }
    }
}

impl Json for f32 {
    fn from_json(json: &Value) -> Self {
        f64::from_json(json) as Self
    }

    fn random(random: &mut Rng) -> Value {
        f64::random(random)
    }
}

macro_rules! integers {
    ($($ty:ident)*) => {$(
        impl Json for $ty {
            fn from_json(json: &Value) -> Self {
                json.as_i64().unwrap().try_into().unwrap()
            }

            fn random(random: &mut Rng) -> Value {
                let (small, any) = (random.$ty(0..40), random.$ty(..));
                json!(random.choice([small, small, small, any, 0, !0, Self::MIN, Self::MAX]).unwrap())
            }
        }
    )*};
}
integers!(i32 u32);

impl Json for bool {
    fn from_json(json: &Value) -> Self {
        json.as_bool().unwrap()
    }

    fn random(random: &mut Rng) -> Value {
        random.bool().into()
    }
}

impl<T: Json, const N: usize> Json for [T; N] {
    fn from_json(json: &Value) -> Self {
        std::array::from_fn(|index| T::from_json(&json[index]))
    }

    fn random(random: &mut Rng) -> Value {
        (0..N).map(|_| T::random(random)).collect()
    }
}

/// A random value for a field, or one time in five none, which leaves it its default.
pub fn random_like<T: Json>(_: &T, random: &mut Rng) -> Option<Value> {
    (random.u8(..5) > 0).then(|| T::random(random))
}

/// Implements `Json` for generated structs, whose schema spells their fields in camel case.
macro_rules! json_structs {
    ($($ty:ident)|+: $fields:tt) => { $(crate::scenes::json_structs!(@one $ty $fields);)+ };
    (@one $ty:ident [$($field:ident)*]) => {
        impl crate::scenes::Json for $ty {
            fn from_json(json: &serde_json::Value) -> Self {
                let mut value = Self::default();
                $(if let Some(given) = json.get(heck::AsLowerCamelCase(stringify!($field)).to_string()) {
                    value.$field = crate::scenes::Json::from_json(given);
                })*
                value
            }

            fn random(random: &mut fastrand::Rng) -> serde_json::Value {
                let fields = [$((stringify!($field), crate::scenes::random_like(&Self::default().$field, random))),*];
                let key = |name| heck::AsLowerCamelCase(name).to_string();
                fields.into_iter().filter_map(|(name, value)| Some((key(name), value?))).collect()
            }
        }
    };
}
pub(crate) use json_structs;

/// Implements `Json` for a generated light. Random ones meet its conditions.
macro_rules! json_light {
    ($light:ident: $($kind:ident($fields:ident))+) => {
        impl crate::scenes::Json for $light {
            fn from_json(json: &serde_json::Value) -> Self {
                match json["kind"].as_str().unwrap() {
                    $(stringify!($kind) => <$fields as crate::scenes::Json>::from_json(json).into(),)+
                    other => panic!("no kind {other}"),
                }
            }

            fn random(random: &mut fastrand::Rng) -> serde_json::Value {
                let kinds = [$((stringify!($kind), <$fields as crate::scenes::Json>::random as fn(&mut _) -> _)),+];
                let (kind, fields) = random.choice(kinds).unwrap();
                let mut lights = std::iter::repeat_with(|| crate::scenes::with_kind(kind, &fields(random)));
                lights.find(|light| Self::from_json(light).validate().is_ok()).unwrap()
            }
        }
    };
}
pub(crate) use json_light;

pub fn with_kind(kind: &str, fields: &Value) -> Value {
    let mut light = fields.clone();
    light["kind"] = kind.into();
    light
}

pub fn entries(list: &Value) -> &[Value] {
    list.as_array().map_or(&[], Vec::as_slice)
}

pub fn lights<L: Json>(scene: &[Value]) -> impl Iterator<Item = L> {
    scene.iter().map(L::from_json)
}

/// Seeded scenes, from empty to `most` lights.
pub fn random_scenes<L: Json>(count: u64, most: usize) -> impl Iterator<Item = (Vec<Value>, Rng)> {
    (0..count).map(move |seed| {
        let mut random = Rng::with_seed(seed);
        ((0..seed as usize % (most + 1)).map(|_| L::random(&mut random)).collect(), random)
    })
}

/// An engine's light under the schema's names. Keys that the schema has no use for are left out.
pub fn renamed(kind: &str, input: &Value, keys: &[&str]) -> Value {
    let names = keys.iter().map(|key| key.split_once('=').unwrap_or((key, key)));
    let fields = names.filter_map(|(ours, theirs)| Some((ours, input.get(theirs)?.clone())));
    with_kind(&heck::AsUpperCamelCase(kind).to_string(), &fields.collect())
}

/// A matrix of 16 numbers, as a list of columns.
pub fn columns(flat: &Value) -> Value {
    entries(flat).chunks(4).collect()
}

/// A shipped schema's TypeScript.
pub struct Shipped {
    node: Option<Node>,
    file: tempfile::NamedTempFile,
}

impl Shipped {
    pub fn new(stem: &str) -> Self {
        Self::with(Builder::new().schema(workspace().join(format!("schema/{stem}.toml"))))
    }

    pub fn with(builder: Builder) -> Self {
        let output = builder.target(Target::TypeScript).generate().unwrap();
        let file = tempfile::NamedTempFile::with_suffix(".ts").unwrap();
        std::fs::write(&file, output.files().next().unwrap().bytes()).unwrap();
        Self { node: Node::find(), file }
    }

    /// The Rust's bytes, and then those that this `packer` gives for the same values.
    pub fn beside(&self, rust: &[u8], packer: &str, values: &Value) -> Vec<Vec<u8>> {
        let own = self.node.iter().map(|node| node.pack(self.file.path(), packer, values));
        [rust.to_vec()].into_iter().chain(own).collect()
    }
}

pub fn golden_cases(text: &str) -> Vec<Value> {
    let cases = entries(&serde_json::from_str::<Value>(text).unwrap()["cases"]).to_vec();
    assert!(cases.len() >= 10);
    cases
}

/// Bytes must be the engine's, except that a word at an offset which `is_cosine` may be 1 ulp off.
pub fn assert_golden(bytes: &[u8], hex: &Value, is_cosine: impl Fn(usize) -> bool, name: &Value) {
    let expected = lightgen_conformance::hex_bytes(hex.as_str().unwrap());
    assert_eq!(bytes.len(), expected.len(), "{name}");
    for (index, (ours, theirs)) in
        bytes.as_chunks().0.iter().zip(expected.as_chunks().0).enumerate()
    {
        let [ours, theirs] = [*ours, *theirs].map(u32::from_le_bytes);
        assert!(
            ours.abs_diff(theirs) <= is_cosine(4 * index).into(),
            "{name}: {ours:#x}, not {theirs:#x}, at {}",
            4 * index
        );
    }
}
