//! Lights, and the packings that store them.

use std::rc::Rc;

use serde_json::Value as Json;

use super::{Field, Format, Record, Scalar, Shape, Type};

pub struct Light {
    pub name: String,
    pub common: Vec<Field>,
    /// Each kind's name and own fields.
    pub kinds: Vec<(String, Vec<Field>)>,
}

#[derive(Clone)]
pub enum Source {
    Light(Rc<Light>),
    Struct(Rc<Record>),
}

pub struct Packing {
    pub name: String,
    pub source: Source,
    /// `None` where lightgen designs the struct.
    pub record: Option<Record>,
    /// The value of the key `tag`, which a designed struct does without.
    pub tag: Option<String>,
    pub common: Vec<Slot>,
    /// A field that has no slot.
    pub omitted: Option<String>,
    /// Those that are not skipped.
    pub kinds: Vec<PackedKind>,
    /// A function with a body for each kind.
    pub dispatcher: Option<String>,
    /// Where there is one, the dispatcher reads the light that this gives.
    pub rewriter: Option<Rewriter>,
    pub falloff: Option<String>,
    /// The function that the falloff names for its first kind.
    pub panel: Option<String>,
    /// Shaders get its encoders.
    pub is_written: bool,
}

/// A function that encodes a light anew, and may replace the slot that the dispatcher returns.
pub struct Rewriter {
    pub name: String,
    /// The function that reads the result, which the dispatcher calls.
    pub reader: String,
    /// It sets that slot to 1.
    pub replaces: bool,
}

pub struct PackedKind {
    pub name: String,
    pub form: Form,
    /// Other values for slots, by the slot's name.
    pub overrides: Vec<(String, Formula)>,
}

pub enum Form {
    /// It has a code only where there are several.
    Own {
        code: Option<u32>,
        slots: Vec<Slot>,
    },
    As(String),
}

pub struct Slot {
    pub name: String,
    /// As it is decoded.
    pub ty: Type,
    pub formula: Formula,
    pub storage: Storage,
    /// The value of the key `at`.
    pub place: Option<String>,
}

#[derive(Clone, Copy)]
pub enum Storage {
    /// By value, in lanes of this type.
    Lanes(Scalar),
    /// In the slot's own `format`.
    Format(Format),
    /// By value, in a field that has this format.
    FormattedField(Format),
    /// Whole, in a designed struct.
    Unformatted,
}

#[derive(Clone)]
pub enum Formula {
    Field(String),
    /// A field that is reached through a `let` of the first name.
    Let(String, String),
    Doubled(String),
    Constant(Json),
}

impl Source {
    /// The fields of a struct, or those of one kind of a light.
    pub fn fields(&self, kind: Option<&str>) -> Vec<&Field> {
        match self {
            Self::Struct(record) => record.fields.iter().collect(),
            Self::Light(light) => {
                let own = light.kinds.iter().filter(|(name, _)| Some(name.as_str()) == kind);
                light.common.iter().chain(own.flat_map(|(_, fields)| fields)).collect()
            }
        }
    }

    pub fn name(&self) -> &str {
        match self {
            Self::Light(light) => &light.name,
            Self::Struct(record) => &record.name,
        }
    }
}

impl Packing {
    pub fn light(&self) -> Option<&Rc<Light>> {
        if let Source::Light(light) = &self.source { Some(light) } else { None }
    }

    /// `None` if the kind is skipped.
    pub fn kind(&self, name: &str) -> Option<&PackedKind> {
        self.kinds.iter().find(|kind| kind.name == name)
    }

    /// The kinds that are not stored as another, each with its code and its own slots.
    pub fn forms(&self) -> impl Iterator<Item = (&str, Option<u32>, &[Slot])> {
        self.kinds.iter().filter_map(|kind| match &kind.form {
            Form::Own { code, slots } => Some((kind.name.as_str(), *code, &slots[..])),
            Form::As(_) => None,
        })
    }

    /// What its falloff says of the form at this position, and the attenuation that follows.
    pub fn falloff_inputs(&self, position: usize) -> (String, usize) {
        const COLOR: &str = "color = 'vec3f(1)'";
        const POSITION: &str = "position = 'vec3f(1, 2, 3)'";
        const DIRECTION: &str = "direction = 'vec3f(0, 0, 1)'";
        match (position + self.common.len() + self.kinds.len()) % 5 {
            0 => (format!("shape = 'point', {COLOR}, {POSITION}, distance = '2'"), 2),
            1 => (format!("shape = 'directional', {COLOR}, {DIRECTION}"), 1),
            2 => (
                format!(
                    "shape = 'spot', {COLOR}, {POSITION}, {DIRECTION}, distance = '3', cone = '2'"
                ),
                6,
            ),
            3 => ("shape = 'none'".into(), 0),
            _ => (format!("shape = 'hemisphere', {COLOR}, {DIRECTION}, ground = 'vec3f(0)'"), 1),
        }
    }

    /// What the dispatcher returns for a kind with these slots of its own: the first that is an `f32`.
    pub fn dispatched<'a>(&'a self, own: &'a [Slot]) -> Option<&'a Slot> {
        let is_float = |slot: &&Slot| matches!(slot.ty, Type::Numeric(Scalar::F32, Shape::Scalar));
        own.iter().chain(&self.common).find(is_float)
    }
}

impl Storage {
    pub fn format(self) -> Option<Format> {
        match self {
            Self::Format(format) | Self::FormattedField(format) => Some(format),
            Self::Lanes(_) | Self::Unformatted => None,
        }
    }
}
