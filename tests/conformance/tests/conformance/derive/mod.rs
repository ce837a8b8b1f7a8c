//! Users' own types, against the interpreter, which other tests hold to the generated Rust.

mod shapes;
mod shared;
mod shipped;

use fastrand::Rng;
use serde_json::{Value, json};

/// Makes random values, and notes each as JSON under the schema's name.
struct Maker {
    random: Rng,
    json: Value,
}

impl Maker {
    fn new(seed: u64) -> Self {
        Self { random: Rng::with_seed(seed), json: json!({}) }
    }

    fn note<T>(&mut self, key: &str, value: T, json: impl Into<Value>) -> T {
        self.json[key] = json.into();
        value
    }

    /// From 0 to 1, and exact as an `f32`.
    fn unit(&mut self) -> f64 {
        f64::from(self.random.u16(1..)) / 65536.0
    }

    fn double(&mut self, key: &str) -> f64 {
        let value = self.unit();
        self.note(key, value, value)
    }

    fn float(&mut self, key: &str) -> f32 {
        self.double(key) as f32
    }

    fn word(&mut self, key: &str) -> u32 {
        let value = self.random.u32(..);
        self.note(key, value, value)
    }

    fn doubles(&mut self, key: &str) -> glam::DVec3 {
        let lanes = [(); 3].map(|()| self.unit());
        self.note(key, lanes.into(), lanes)
    }

    fn vector<T: From<[f32; N]>, const N: usize>(&mut self, key: &str) -> T {
        let lanes = [(); N].map(|()| self.unit() as f32);
        self.note(key, lanes.into(), lanes)
    }

    fn columns<const R: usize, const C: usize>(&mut self, key: &str) -> [[f32; R]; C] {
        let columns = [(); C].map(|()| [(); R].map(|()| self.unit() as f32));
        self.note(key, columns, columns)
    }

    fn nested<T>(&mut self, make: impl FnOnce(&mut Self) -> T) -> (T, Value) {
        let mut inner = Self::new(self.random.u64(..));
        (make(&mut inner), inner.json)
    }

    /// An entry that notes nothing is one that only the host has.
    fn list<T>(&mut self, key: &str, most: usize, make: impl Fn(&mut Self) -> T) -> Vec<T> {
        let (entries, mut json): (Vec<T>, Vec<Value>) =
            (0..self.random.usize(..=most)).map(|_| self.nested(&make)).unzip();
        json.retain(|entry| *entry != json!({}));
        self.note(key, entries, json)
    }

    fn kind<'a>(&mut self, kinds: &[&'a str]) -> &'a str {
        let kind = *self.random.choice(kinds).unwrap();
        self.note("kind", kind, kind)
    }
}

/// `pack` gives the derived type's bytes for the values that it makes.
fn assert_same_bytes(schema: &str, buffer: &'static str, pack: impl Fn(&mut Maker) -> Vec<u8>) {
    let interpreter = lightgen_conformance::Interpreter::new(schema, buffer);
    for seed in 0..30 {
        let mut maker = Maker::new(seed);
        let bytes = pack(&mut maker);
        assert!(bytes == interpreter.pack(&maker.json), "{buffer}: {}", maker.json);
    }
}

/// Packs a value that has a runtime array, over old bytes.
macro_rules! grown {
    ($value:expr) => {{
        let value = $value;
        let mut out = vec![0xAB; value.packed_size()];
        let size = value.pack_into(&mut out).unwrap().size;
        out[..size].to_vec()
    }};
}
use grown;
