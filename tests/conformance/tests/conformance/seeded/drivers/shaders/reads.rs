//! The expressions with which a shader reaches a value: by name, or through a getter where it has one.

use serde_json::Value as Json;

use super::declarations::{Declarations, Declared};
use super::language::Language;
use crate::seeded::drivers::Call;
use crate::seeded::function::SCALARS;
use crate::seeded::model::{Field, Packing, Record, Scalar, Shape, Slot, Type};
use crate::seeded::oracle::{Lane, Reading, Step, float_bits, lanes};
use crate::seeded::text::joined;

pub struct Reads<'a> {
    pub declarations: Declarations<'a>,
    pub language: Language,
    /// A function that takes a struct with one is in no shader.
    pub has_wide_scalars: bool,
}

/// How far a path has led.
struct Cursor<'a> {
    /// `None` at the block itself.
    value: Option<String>,
    /// As the shader spells it.
    ty: &'a str,
}

impl<'a> Reads<'a> {
    /// `None` where the path calls a function that shaders lack, or with a padded copy of its struct.
    pub fn reading(&self, buffer: &'a Record, reading: &Reading) -> Option<String> {
        self.follow(buffer, reading, false)
    }

    /// The same after the value has gone through the encoders, if the path meets any.
    pub fn rewritten(&self, buffer: &'a Record, reading: &Reading) -> Option<String> {
        let expression = self.follow(buffer, reading, true).filter(|_| !self.has_wide_scalars)?;
        (Some(&expression) != self.reading(buffer, reading).as_ref()).then_some(expression)
    }

    fn follow(&self, buffer: &'a Record, reading: &Reading, rewrites: bool) -> Option<String> {
        let declarations = &self.declarations;
        let mut cursor =
            Cursor { value: None, ty: declarations.record(&buffer.name).unwrap_or(&buffer.name) };
        let (mut steps, mut own_type) = (reading.path.iter().peekable(), None);
        while let Some(step) = steps.next() {
            if let Step::Field(field) = step {
                let entry = |step: &&Step| matches!(step, Step::Entry(_));
                let indices = std::iter::from_fn(|| match steps.next_if(entry)? {
                    Step::Entry(index) => Some(*index),
                    _ => None,
                });
                cursor = self.field(cursor, field, &indices.collect::<Vec<_>>());
                own_type = declarations.record(&field.ty.innermost().to_string());
                if let Type::Struct(record) = field.ty.innermost()
                    && rewrites
                    && record.is_written()
                    && own_type == Some(cursor.ty)
                {
                    cursor.value =
                        cursor.value.map(|value| self.repacked(record, value, cursor.ty));
                }
                continue;
            }
            if let Step::Entry(index) = step {
                cursor.value = cursor.value.map(|array| format!("{array}[{index}]"));
                continue;
            }
            let is_missing =
                matches!(step, Step::Call(name) if declarations.function(name).is_none());
            let is_host_only = self.has_wide_scalars && is_missing;
            let subject = cursor.value.filter(|_| own_type == Some(cursor.ty) && !is_host_only)?;
            let subject = match step {
                Step::Slot { packing, kind, .. } if rewrites && packing.is_written => {
                    self.encoded_again(packing, kind.as_deref(), subject, cursor.ty)
                }
                _ => subject,
            };
            cursor = self.through_function(step, &subject, cursor.ty);
        }
        match reading.ty {
            Type::Atomic(_) if self.language == Language::Wgsl => {
                Some(format!("atomicLoad(&{})", cursor.value?))
            }
            _ => cursor.value,
        }
    }

    fn field(
        &self,
        Cursor { value, ty }: Cursor<'a>,
        field: &Field,
        indices: &[usize],
    ) -> Cursor<'a> {
        let declarations = &self.declarations;
        if field.is_flattened && declarations.function(&format!("{ty}_{}", field.name)).is_none() {
            return Cursor { value, ty };
        }
        let (value, ty) = declarations.entry((value, ty), &field.name, indices);
        let is_wrapped = matches!(field.ty.innermost(), Type::Atomic(_)) && ty.ends_with("Entry");
        Cursor { value: Some(value + if is_wrapped { ".value" } else { "" }), ty }
    }

    fn function(&self, name: &str) -> Declared<'a> {
        self.declarations
            .function(name)
            .unwrap_or_else(|| panic!("there is no function for `{name}`"))
    }

    /// A struct that `pack` makes from the fields of `value`, or else `value` after one setter.
    fn repacked(&self, record: &Record, value: String, ty: &'a str) -> String {
        let read = |field: &Field, indices: &[usize]| {
            let read = self.field(Cursor { value: Some(value.clone()), ty }, field, indices);
            let (scalar, shape) = field.ty.innermost().lanes();
            let is_converted = scalar == Scalar::Bool || scalar == Scalar::F16;
            let conversion = is_converted.then(|| self.language.type_name(scalar, shape));
            format!("{}({})", conversion.unwrap_or_default(), read.value.unwrap())
        };
        let encoder = |what: &str| self.function(&format!("{}_{what}", record.name)).name;
        if record.fields.iter().all(|field| field.ty.is_leaf()) {
            let fields = joined(record.fields.iter().map(|field| read(field, &[])));
            return format!("{}({fields})", encoder("pack"));
        }
        let Some(field) = record.fields.iter().rfind(|field| field.ty.innermost().is_leaf()) else {
            return value;
        };
        let indices = vec![0; field.ty.to_string().matches("array<").count()];
        let arguments = indices.iter().map(usize::to_string).chain([read(field, &indices)]);
        format!("{}({value}, {})", encoder(&format!("with_{}", field.name)), joined(arguments))
    }

    /// A packed struct that the encoders make from the slots of `value`.
    fn encoded_again(
        &self,
        packing: &Packing,
        kind: Option<&str>,
        value: String,
        ty: &str,
    ) -> String {
        let function = |what: &str| self.function(&format!("{ty}_{what}")).name;
        let slot = |slot: &Slot| format!("{}({value})", function(&slot.name));
        match (kind, packing.common.last()) {
            (Some(kind), _) => {
                format!("{}({}({value}))", function(&format!("from_{kind}")), function(kind))
            }
            _ if packing.light().is_none() => {
                format!("{}({})", function("pack"), joined(packing.common.iter().map(slot)))
            }
            (None, Some(last)) => {
                format!("{}({value}, {})", function(&format!("with_{}", last.name)), slot(last))
            }
            (None, None) => value,
        }
    }

    fn through_function(&self, step: &Step, subject: &str, ty: &str) -> Cursor<'a> {
        let decoder = |what: &str| self.function(&format!("{ty}_{what}"));
        let call = |function: Declared<'a>| (format!("{}({subject})", function.name), function.ty);
        let (value, ty) = match step {
            Step::Tag(_) => call(decoder("kind")),
            Step::Slot { kind: None, name, .. } => call(decoder(name)),
            Step::Slot { kind: Some(kind), name, .. } => {
                let (slots, ty) = call(decoder(kind));
                let member = self.declarations.member(Some(ty), name);
                (format!("{slots}.{}", member.name), member.ty)
            }
            Step::Call(function) => call(self.function(function)),
            Step::Attenuation(falloff) => {
                let origin = self.language.type_name(Scalar::F32, Shape::Vector(3));
                let sample = self.function(&format!("{falloff}_sample")).name;
                (format!("{sample}({subject}, {origin}(0.0, 0.0, 0.0)).attenuation"), "")
            }
            _ => unreachable!("only hosts take this step"),
        };
        Cursor { value: Some(value), ty }
    }

    pub fn call(&self, &Call { function, arguments, constant }: &Call<'_>) -> String {
        if let Some(constant) = constant {
            return self.declarations.constant(constant).into();
        }
        let arguments = arguments.iter().zip(SCALARS).map(|(value, (_, scalar))| {
            let parts = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
            let lanes =
                parts.iter().map(|lane| self.language.unfoldable(word(lane, scalar), scalar));
            format!("{}({})", self.language.type_name(scalar, function.shape), joined(lanes))
        });
        format!("{}({})", self.function(&function.name).name, joined(arguments))
    }
}

fn word(value: &Json, scalar: Scalar) -> u32 {
    match lanes(value, &Type::Numeric(scalar, Shape::Scalar))[0] {
        Lane::Integer(number) => number as u32,
        Lane::Float(_) => float_bits(value, false) as u32,
    }
}
