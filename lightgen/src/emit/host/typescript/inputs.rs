//! Reads what a caller gave, and throws where it is not of its type.
//!
//! The common checks are written in line, since a call for each costs a packer a tenth of its speed.
//! They compare with `null` itself, since `?.` on each vector costs V8 a fifth.

use std::fmt::Display;

use super::body::Body;
use super::code::Code;
use super::module::{Module, Private};
use super::text::{array, quoted};
use super::{defaults, names, types};
use crate::emit::host::braces::listing::Statement;
use crate::emit::host::braces::text::{joined, plus};
use crate::model::{Field, Record, Role, Shape, StoredKind, Type};
use crate::scalar::Scalar;

/// A variable that holds what a caller gave.
#[derive(Clone)]
pub(super) struct Given {
    pub variable: String,
    /// What messages call it.
    pub label: String,
    /// A default has taken the place of `undefined`.
    is_defined: bool,
    checks_null: bool,
    /// The object that has the defaults of its vectors.
    vector_defaults: Option<String>,
}

impl Given {
    pub fn new(variable: String, label: impl ToString) -> Self {
        Self {
            variable,
            label: label.to_string(),
            is_defined: false,
            checks_null: true,
            vector_defaults: None,
        }
    }

    pub fn called(&self, label: impl ToString) -> Self {
        Self { label: label.to_string(), ..self.clone() }
    }

    /// The same struct, read as quickly as can be. A `null` in it throws a `TypeError`, which the
    /// caller must explain.
    pub fn in_long_list(&self, module: &Module<'_>, record: &Record) -> Self {
        let vector_defaults = defaults::of_vectors(module, record);
        Self { checks_null: false, vector_defaults, ..self.called(record.name()) }
    }

    /// The condition that it has no properties at all, or else this `fault`.
    pub fn is_nothing_or(&self, fault: &str) -> String {
        let variable = &self.variable;
        match self.is_defined {
            _ if !self.checks_null => fault.into(),
            true => format!("{variable} === null || {fault}"),
            false => format!("{variable} === undefined || {variable} === null || {fault}"),
        }
    }

    fn has_no_length(&self, length: impl Display) -> String {
        self.is_nothing_or(&format!("{}.length !== {length}", self.variable))
    }

    /// The statement that says what it should have been.
    pub fn refusal(&self, wanted: &str) -> String {
        format!("throw expected({}, {}, {});", quoted(&self.label), quoted(wanted), self.variable)
    }
}

impl Body<'_> {
    /// A field of `owner`, or its default. An option may still be absent.
    pub(super) fn field_of(&mut self, owner: &Given, field: &Field) -> Given {
        let default = match owner.vector_defaults.as_ref().filter(|_| defaults::is_vector(field)) {
            Some(object) => Some(format!("{object}.{}", field.name)),
            None => (field.role != Role::Optional).then(|| defaults::of_field(self.module, field)),
        };
        let ty = types::given_field(self.module, field, false);
        self.property(owner, &field.name.value, &ty, default)
    }

    pub(super) fn property(
        &mut self,
        owner: &Given,
        key: &str,
        ty: &str,
        default: Option<String>,
    ) -> Given {
        let (object, is_defined) = (owner.variable.clone(), default.is_some());
        let variable = self.name_once(format!("{object}.{key}"), |body| {
            let default = default.map(|default| format!(" = {default}")).unwrap_or_default();
            let name = body.local(key);
            body.push(if names::is_inherited(key) {
                let line =
                    format!("const [{name}{default}] = [own<{ty}>({object}, {})];", quoted(key));
                Statement::Define { name: name.clone(), line }
            } else {
                let renamed = if name == key { name.clone() } else { format!("{key}: {name}") };
                Statement::Destructure { name: name.clone(), pattern: renamed + &default, object }
            });
            name
        });
        Given {
            variable,
            label: format!("{}.{key}", owner.label),
            is_defined,
            vector_defaults: None,
            ..*owner
        }
    }

    /// One entry of an array whose length has been checked.
    pub(super) fn entry_of(&mut self, array: &Given, index: &str) -> Given {
        let text = format!("{}[{index}]!", array.variable);
        let variable = self.name_once(text.clone(), |body| body.define("entry", &text));
        Given::new(variable, format!("an entry of {}", array.label))
    }

    pub(super) fn require_length(&mut self, array: &Given, length: u64) {
        let refusal = array.refusal(&format!("a list of {length}"));
        self.guard_once(array.has_no_length(length), refusal);
    }

    /// A plain object passes on its constructor, which costs less than asking what else it is.
    pub(super) fn require_record(&mut self, given @ Given { variable, label, .. }: &Given) {
        let check = format!("requireRecord({variable}, {});", quoted(label));
        self.guard_once(given.is_nothing_or(&format!("{variable}.constructor !== Object")), check);
    }

    /// One that has other keys is something else, and would be read as zeros.
    pub(super) fn require_keys(
        &mut self,
        Given { variable, label, .. }: &Given,
        keys: impl Iterator<Item = impl Display>,
    ) {
        self.effect(format!(
            "requireKeys({variable}, {}, {});",
            array(keys.map(quoted)),
            quoted(label)
        ));
    }

    pub(super) fn require_slots(&mut self, given: &Given, form: &StoredKind) {
        self.require_keys(given, form.whole_slots().iter().map(|slot| &slot.name));
    }

    /// The lanes of a value whose type is neither a struct nor an array.
    pub(super) fn lanes_of(&mut self, given: &Given, ty: &Type) -> Vec<Code> {
        self.once(format!("lanes of {}", given.variable), |body| {
            let (Given { variable, label, .. }, (scalar, shape)) = (given, ty.lanes());
            match (ty, shape) {
                (Type::Enum(item), _) => {
                    let (name, label) = (&item.header.name, quoted(label));
                    let code = match item.is_flags {
                        true => format!("flagBits({}, {variable}, {label})", names::ty(name)),
                        false => format!(
                            "{}({variable}, {label})",
                            body.module.private(Private::CodeOf, name)
                        ),
                    };
                    vec![Code::atom(body.define(&format!("{variable}Code"), &code), scalar)]
                }
                (_, Shape::Matrix { columns, rows }) => {
                    body.matrix_lanes(given, scalar, columns, rows)
                }
                _ => body.vector_lanes(given, scalar, shape),
            }
        })
    }

    /// Those of a scalar or a vector.
    fn vector_lanes(&mut self, given: &Given, scalar: Scalar, shape: Shape) -> Vec<Code> {
        let (variable, count) = (&given.variable, shape.lanes());
        if self.notes.is_cold && count > 1 && scalar.is_float() {
            self.effect(format!("requireNumbers({variable}, {count}, {});", quoted(&given.label)));
            let lane = |index| Code {
                wish: Some(names::lane(variable, index, count)),
                ..unrounded(format!("{variable}[{index}]!"), scalar)
            };
            return (0..count).map(lane).collect();
        }
        let texts: Vec<String> = match shape {
            Shape::Scalar => vec![variable.clone()],
            _ => (0..count).map(|index| format!("{variable}[{index}]")).collect(),
        };
        let length = (count > 1).then(|| given.has_no_length(count));
        let faults = length.into_iter().chain(texts.iter().filter_map(|text| fault(text, scalar)));
        let faults = joined(faults, " || ");
        if !faults.is_empty() {
            self.guard(faults, given.refusal(&wanted(scalar, count)));
        }
        let lane = |(index, text): (usize, String)| {
            let wish = names::lane(variable, index, count);
            let code = match scalar {
                Scalar::I64 | Scalar::U64 => {
                    let (is_signed, label) = (scalar == Scalar::I64, quoted(&given.label));
                    let whole = format!("wideInteger({text}, {is_signed}, {label})");
                    Code::atom(self.define(&wish, &whole), scalar)
                }
                _ => unrounded(text, scalar),
            };
            Code { wish: Some(wish), ..code }
        };
        texts.into_iter().enumerate().map(lane).collect()
    }

    fn matrix_lanes(&mut self, given: &Given, scalar: Scalar, columns: u8, rows: u8) -> Vec<Code> {
        let Given { variable, label, .. } = given;
        let flat = format!("matrix({variable}, {columns}, {rows}, {})", quoted(label));
        let flat = self.define(&format!("{variable}Lanes"), &flat);
        let step =
            (columns == 3 && rows == 3).then(|| self.define("step", &format!("{flat}.length / 3")));
        let lane = |index: u8| {
            let position = match (&step, index / rows, u64::from(index % rows)) {
                (Some(step), 1, row) => plus(step, row),
                (Some(step), 2, row) => plus(&format!("2 * {step}"), row),
                _ => index.to_string(),
            };
            let wish = Some(format!("{variable}{index}"));
            Code { wish, ..unrounded(format!("{flat}[{position}]!"), scalar) }
        };
        (0..columns * rows).map(lane).collect()
    }
}

/// A caller's float may have more digits than its type.
fn unrounded(text: String, scalar: Scalar) -> Code {
    let code = Code::atom(text, scalar);
    if scalar.is_float() { code.raw() } else { code }
}

/// The condition under which `text` is no such scalar. A helper checks the 64-bit integers.
fn fault(text: &str, scalar: Scalar) -> Option<String> {
    let is_no_number = format!("typeof {text} !== \"number\"");
    Some(match scalar {
        Scalar::Bool => format!("typeof {text} !== \"boolean\""),
        Scalar::F16 | Scalar::F32 | Scalar::F64 => is_no_number,
        Scalar::I32 => format!("{is_no_number} || ({text} | 0) !== {text}"),
        Scalar::U32 => format!("{is_no_number} || {text} >>> 0 !== {text}"),
        Scalar::U8 => format!("{is_no_number} || ({text} & 0xff) !== {text}"),
        Scalar::U16 => format!("{is_no_number} || ({text} & 0xffff) !== {text}"),
        Scalar::I8 => format!("{is_no_number} || ({text} << 24) >> 24 !== {text}"),
        Scalar::I16 => format!("{is_no_number} || ({text} << 16) >> 16 !== {text}"),
        Scalar::I64 | Scalar::U64 => return None,
    })
}

fn wanted(scalar: Scalar, count: usize) -> String {
    match (scalar, count) {
        (Scalar::Bool, 1) => "true or false".into(),
        (Scalar::Bool, _) => format!("{count} booleans"),
        (_, 1) if scalar.is_float() => "a number".into(),
        _ if scalar.is_float() => format!("{count} numbers"),
        (_, 1) => format!("a whole number in the range of {scalar}"),
        _ => format!("{count} whole numbers in the range of {scalar}"),
    }
}
