//! Random values, as the JSON that `lightgen pack` reads.

use serde_json::{Map, Value as Json, json};

use super::Dice;
use crate::seeded::model::{Field, Packing, Record, Role, Scalar, Source, Type};

/// Where a format, an `f16` or a conversion changes its behaviour.
const EDGE_FLOATS: &[f64] = &[
    0.0,
    -0.0,
    1.0,
    -1.0,
    0.1,
    0.5,
    -0.5,
    1.5,
    2.5,
    2049.0,
    65504.0,
    65520.0,
    -7e4,
    6.1e-5,
    6e-8,
    2.9e-8,
    1e-40,
    16777217.0,
    2147483520.0,
    2147483648.0,
    -2147483904.0,
    3e9,
    4294967040.0,
    4294967296.0,
    3.4e38,
    -3.4e38,
];
const EDGE_INTEGERS: &[i128] = &[
    0,
    1,
    2,
    15,
    16,
    31,
    32,
    33,
    40,
    255,
    256,
    2049,
    65535,
    65536,
    16777217,
    0x7F80_0001,
    0x7FFF_FFFF,
    0x8000_0000,
    0xFFFF_FF80,
    0xFFFF_FFFF,
    (1 << 53) + 1,
    (1 << 63) - 1,
    (1 << 64) - 1,
    -1,
    -2,
    -129,
    -16777217,
    -(1 << 31),
    -(1 << 63),
];

/// From here on a number rounds to an infinite `f16`, which a schema and `pack` refuse.
const F16_OVERFLOW: f64 = 65520.0;

/// Where a value is written.
#[derive(Clone, Copy, PartialEq)]
pub enum Place {
    Json,
    /// A default, which TOML must be able to hold.
    Default,
    /// An expression, which shaders must be able to hold.
    Expression,
}

impl Dice {
    pub fn lane(&mut self, scalar: Scalar, place: Place) -> Json {
        let range = match scalar {
            Scalar::Bool => return self.0.bool().into(),
            Scalar::F32 | Scalar::F64 => return self.float(place),
            Scalar::F16 => {
                let fits = |value: &Json| value.as_f64().is_none_or(|x| x.abs() < F16_OVERFLOW);
                return std::iter::repeat_with(|| self.float(place)).find(fits).unwrap();
            }
            Scalar::I8 => -128..=127,
            Scalar::U8 => 0..=255,
            Scalar::I16 => -32768..=32767,
            Scalar::U16 => 0..=65535,
            Scalar::I32 => i32::MIN.into()..=i32::MAX.into(),
            Scalar::U32 => 0..=u32::MAX.into(),
            Scalar::I64 => i64::MIN.into()..=i64::MAX.into(),
            Scalar::U64 if place == Place::Json => 0..=u64::MAX.into(),
            Scalar::U64 => 0..=i128::from(i64::MAX),
        };
        let edges: Vec<_> = EDGE_INTEGERS.iter().filter(|edge| range.contains(edge)).collect();
        match self.one_in(3) {
            true => json!(self.pick(&edges)),
            false => json!(self.0.i128((-2047).max(*range.start())..2048.min(range.end() + 1))),
        }
    }

    fn float(&mut self, place: Place) -> Json {
        match (self.0.u8(..16), place) {
            (0, Place::Json) => self.pick(&["inf", "-inf", "nan", "-nan", "nan:0x400001"]).into(),
            (0, Place::Default) => self.pick(&["inf", "-inf", "nan"]).into(),
            (0..5, _) => self.pick(EDGE_FLOATS).into(),
            (5..10, _) => (f64::from(self.0.i16(-2047..2048)) / 4.0).into(),
            _ => f64::from(self.0.f32() * 2.4 - 1.2).into(),
        }
    }

    fn lanes(&mut self, scalar: Scalar, dimensions: &[usize], place: Place) -> Json {
        match dimensions {
            [] => self.lane(scalar, place),
            [count, rest @ ..] => (0..*count).map(|_| self.lanes(scalar, rest, place)).collect(),
        }
    }

    pub fn value(&mut self, ty: &Type, place: Place) -> Json {
        match ty {
            Type::Numeric(scalar, shape) => self.lanes(*scalar, &shape.dimensions(), place),
            Type::Atomic(scalar) => self.lane(*scalar, place),
            Type::Enum(item) if item.is_flags => {
                let least = usize::from(place != Place::Json);
                let count = self.0.usize(least..=item.members.len());
                item.members[..count].iter().map(|(name, _)| name.clone()).collect()
            }
            Type::Enum(item) => self.pick(&item.members).0.into(),
            Type::Struct(record) => self.record(record, place),
            Type::Packed(packing) => self.stored_light(packing, place),
            Type::Array(element, length) => {
                (0..length.fixed().unwrap()).map(|_| self.value(element, place)).collect()
            }
        }
    }

    /// Some fields are left to their defaults.
    pub fn record(&mut self, record: &Record, place: Place) -> Json {
        let mut given = Map::new();
        for field in &record.fields {
            let owner = record.scene_owner(field);
            let value = match field.role {
                _ if owner.name != field.name => given.get(&owner.name).cloned(),
                Role::CountOf(_) => None,
                _ if self.one_in(6) => None,
                _ if place != Place::Json && !field.can_have_default() => None,
                Role::Value => Some(self.value(&field.ty, place)),
                _ if place != Place::Json => None,
                Role::Optional => Some(self.option(record, field)),
                Role::List { truncates, .. } => Some(self.list(record, field, truncates)),
            };
            given.extend(value.map(|value| (field.name.clone(), value)));
        }
        given.into()
    }

    fn option(&mut self, record: &Record, field: &Field) -> Json {
        match record.filler(field).map(|packing| &packing.source) {
            Some(source @ Source::Light(_)) => {
                (0..self.0.usize(..3)).map(|_| self.authored(source)).collect()
            }
            _ if self.one_in(3) => Json::Null,
            Some(source) => self.authored(source),
            None => self.value(&field.ty, Place::Json),
        }
    }

    fn list(&mut self, record: &Record, field: &Field, truncates: bool) -> Json {
        let Type::Array(element, length) = &field.ty else { unreachable!("a list is an array") };
        let excess = if truncates || self.one_in(12) { 2 } else { 0 };
        let entries = 0..self.0.usize(..=length.fixed().unwrap_or(3) + excess);
        let entries = entries.map(|_| match record.filler(field) {
            Some(packing) => self.authored(&packing.source),
            None => self.value(element, Place::Json),
        });
        entries.collect()
    }

    /// A light of any kind, or a struct.
    fn authored(&mut self, source: &Source) -> Json {
        let kind = match source {
            Source::Light(light) => Some(self.pick(&light.kinds).0),
            Source::Struct(_) => None,
        };
        self.of_kind(source, kind, Place::Json)
    }

    /// One that the packing does not skip.
    pub fn stored_light(&mut self, packing: &Packing, place: Place) -> Json {
        let kind = self.0.choice(&packing.kinds).map(|kind| kind.name.clone());
        self.of_kind(&packing.source, kind, place)
    }

    fn of_kind(&mut self, source: &Source, kind: Option<String>, place: Place) -> Json {
        let mut given = Map::new();
        for field in source.fields(kind.as_deref()) {
            if !self.one_in(6) {
                given.insert(field.name.clone(), self.value(&field.ty, place));
            }
        }
        given.extend(kind.map(|kind| ("kind".into(), kind.into())));
        given.into()
    }
}

impl Field {
    /// A default cannot be written as a light.
    pub fn can_have_default(&self) -> bool {
        matches!(self.role, Role::Value | Role::Optional)
            && !matches!(self.ty.innermost(), Type::Packed(_))
    }
}
