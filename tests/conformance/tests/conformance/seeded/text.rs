//! The generator's schemas as TOML.

use std::fmt::{self, Display, Formatter};

use serde_json::Value as Json;

use super::model::{
    Enum, Field, Form, Format, Formula, Length, Light, Packing, Record, Rewriter, Role, Scalar,
    Shape, Slot, Space, Storage, Type,
};

pub fn joined<T: Display>(parts: impl IntoIterator<Item = T>) -> String {
    parts.into_iter().map(|part| part.to_string()).collect::<Vec<_>>().join(", ")
}

impl Display for Scalar {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str(&format!("{self:?}").to_lowercase())
    }
}

impl Display for Format {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::F16 => f.write_str("f16"),
            Self::Unorm(width) => write!(f, "unorm{width}"),
            Self::Snorm(width) => write!(f, "snorm{width}"),
            Self::Oct16 => f.write_str("oct16"),
            Self::Rgb9e5 => f.write_str("rgb9e5"),
            Self::Rg11b10 => f.write_str("rg11b10"),
            Self::Bits(width) => write!(f, "bits{width}"),
            Self::F32 => f.write_str("f32"),
            Self::FloatBits => f.write_str("float_bits"),
        }
    }
}

impl Display for Type {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Numeric(scalar, Shape::Scalar) => write!(f, "{scalar}"),
            Self::Numeric(scalar, Shape::Vector(lanes)) => write!(f, "vec{lanes}<{scalar}>"),
            Self::Numeric(scalar, Shape::Matrix { columns, rows }) => {
                write!(f, "mat{columns}x{rows}<{scalar}>")
            }
            Self::Atomic(scalar) => write!(f, "atomic<{scalar}>"),
            Self::Enum(item) => f.write_str(&item.name),
            Self::Struct(record) => f.write_str(&record.name),
            Self::Packed(packing) => f.write_str(&packing.name),
            Self::Array(element, Length::Literal(length)) => {
                write!(f, "array<{element}, {length}>")
            }
            Self::Array(element, Length::Constant(name, _)) => {
                write!(f, "array<{element}, {name}>")
            }
            Self::Array(element, Length::Runtime) => write!(f, "array<{element}>"),
        }
    }
}

/// A value that `lightgen pack` would read, as a default.
fn initial(value: &Json, ty: &Type) -> String {
    match (value, ty) {
        (Json::Array(flags), Type::Enum(_)) => {
            let names: Vec<_> = flags.iter().filter_map(Json::as_str).collect();
            format!("\"{}\"", names.join(" | "))
        }
        (Json::Array(entries), Type::Array(element, _)) => {
            format!("[{}]", joined(entries.iter().map(|entry| initial(entry, element))))
        }
        (Json::Array(parts), _) => {
            format!("[{}]", joined(parts.iter().map(|part| initial(part, ty))))
        }
        (_, Type::Struct(record)) => table(value, &record.fields.iter().collect::<Vec<_>>()),
        (Json::String(word), Type::Numeric(..)) => word.clone(),
        _ => value.to_string(),
    }
}

/// A key that is no field is the `kind` of a light.
fn table(value: &Json, fields: &[&Field]) -> String {
    let entries = value.as_object().unwrap().iter().map(|(name, value)| {
        let field = fields.iter().find(|field| field.name == *name);
        format!("{name} = {}", field.map_or(value.to_string(), |field| initial(value, &field.ty)))
    });
    format!("{{ {} }}", joined(entries))
}

/// A value as an expression of exactly this type.
pub fn expression(value: &Json, ty: &Type) -> String {
    match (value, ty) {
        (Json::String(member), Type::Enum(item)) => format!("{}.{member}", item.name),
        (Json::Array(flags), Type::Enum(_)) => {
            flags.iter().map(|flag| expression(flag, ty)).collect::<Vec<_>>().join(" | ")
        }
        _ => format!("{ty}({})", value.to_string().replace(['[', ']', '"'], "")),
    }
}

impl Display for Field {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let (name, ty, mut keys) = (&self.name, &self.ty, self.keys.clone());
        keys.extend(self.default.iter().map(|value| format!("default = {}", initial(value, ty))));
        keys.extend(self.format.map(|format| format!("format = \"{format}\"")));
        keys.extend(self.is_flattened.then(|| "flatten = true".into()));
        match (&self.role, ty.innermost()) {
            (Role::CountOf(list), _) => keys.push(format!("count_of = \"{list}\"")),
            (Role::List { when_empty: Some(light), .. }, Type::Packed(packing)) => {
                let fields = packing.source.fields(light["kind"].as_str());
                keys.push(format!("when_empty = {}", table(light, &fields)));
            }
            _ => {}
        }
        let ty = match self.role {
            Role::Optional => format!("option<{ty}>"),
            _ => ty.to_string(),
        };
        match keys[..] {
            [] => write!(f, "\"{name}: {ty}\""),
            _ => write!(f, "{{ name = \"{name}\", type = \"{ty}\", {} }}", joined(keys)),
        }
    }
}

fn list(fields: &[Field]) -> String {
    format!("[\n{}]", fields.iter().map(|field| format!("  {field},\n")).collect::<String>())
}

impl Display for Enum {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let (table, key) = if self.is_flags { ("flags", "bits") } else { ("enum", "values") };
        let members = self.members.iter().map(|(name, code)| {
            format!("{name} = {}", if self.is_flags { code.ilog2() } else { *code })
        });
        writeln!(f, "[{table}.{}]\n{key} = {{ {} }}", self.name, joined(members))
    }
}

impl Display for Record {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let space = match self.space {
            None => None,
            Some(Space::Uniform) => Some("uniform"),
            Some(Space::Storage { .. }) => Some("storage"),
            Some(Space::Push) => Some("push"),
            Some(Space::Loose) => Some("loose"),
        };
        match space {
            Some(space) => writeln!(f, "[buffer.{}]\nspace = \"{space}\"", self.name)?,
            None => writeln!(f, "[struct.{}]", self.name)?,
        }
        self.rule.iter().try_for_each(|rule| writeln!(f, "layout = \"{rule}\""))?;
        self.keys.iter().try_for_each(|key| writeln!(f, "{key}"))?;
        writeln!(f, "fields = {}", list(&self.fields))
    }
}

impl Display for Light {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        writeln!(f, "[light.{}]\nfields = {}", self.name, list(&self.common))?;
        // The generator never draws this number.
        let is_number =
            |field: &&Field| matches!(field.ty, Type::Numeric(Scalar::I32, Shape::Scalar));
        let conditions = self.common.iter().filter(is_number);
        let conditions = conditions.map(|field| format!("\"{} != 1 << 20\"", field.name));
        writeln!(f, "require = [{}]", joined(conditions))?;
        self.kinds
            .iter()
            .try_for_each(|(name, fields)| writeln!(f, "kinds.{name}.fields = {}", list(fields)))
    }
}

impl Formula {
    fn text(&self, ty: &Type) -> String {
        match self {
            Self::Field(name) | Self::Let(name, _) => name.clone(),
            Self::Doubled(field) => format!("{field} * 2"),
            Self::Constant(value) => expression(value, ty),
        }
    }
}

/// The keys `let` and `slots`.
fn write_slots(f: &mut Formatter<'_>, slots: &[Slot]) -> fmt::Result {
    let lets = slots.iter().filter_map(|slot| match &slot.formula {
        Formula::Let(name, field) => Some(format!("\"{name} = {field}\"")),
        _ => None,
    });
    writeln!(f, "let = [{}]", joined(lets))?;
    slots.iter().try_for_each(|slot| {
        let value = slot.formula.text(&slot.ty);
        let mut keys = Vec::from_iter((value != slot.name).then(|| format!("value = \"{value}\"")));
        keys.extend(slot.place.iter().map(|place| format!("at = {place}")));
        if let Storage::Format(format) = slot.storage {
            keys.push(format!("format = \"{format}\""));
        }
        writeln!(f, "slots.{} = {{ {} }}", slot.name, joined(keys))
    })
}

impl Display for Packing {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        self.record.iter().try_for_each(|record| writeln!(f, "{record}"))?;
        writeln!(f, "[packing.{}]\nfrom = \"{}\"", self.name, self.source.name())?;
        writeln!(f, "write = {}", self.is_written)?;
        self.tag.iter().try_for_each(|tag| writeln!(f, "tag = {tag}"))?;
        self.omitted.iter().try_for_each(|field| writeln!(f, "omit = [\"{field}\"]"))?;
        if let Some(light) = self.light() {
            let skipped = light.kinds.iter().filter(|(name, _)| self.kind(name).is_none());
            writeln!(f, "skip = [{}]", joined(skipped.map(|(name, _)| format!("\"{name}\""))))?;
        }
        write_slots(f, &self.common)?;
        for kind in &self.kinds {
            writeln!(f, "\n[packing.{}.kinds.{}]", self.name, kind.name)?;
            match &kind.form {
                Form::As(base) => writeln!(f, "as = \"{base}\"")?,
                Form::Own { code, slots } => {
                    code.iter().try_for_each(|code| writeln!(f, "code = {code}"))?;
                    write_slots(f, slots)?;
                }
            }
            for (name, formula) in &kind.overrides {
                let base = if let Form::As(base) = &kind.form { base } else { &kind.name };
                let own = self.forms().filter(|form| form.0 == base).flat_map(|form| form.2);
                let slot = own.chain(&self.common).find(|slot| slot.name == *name).unwrap();
                writeln!(f, "slots.{name} = \"{}\"", formula.text(&slot.ty))?;
            }
        }
        Ok(())
    }
}

impl Record {
    /// The function that returns one of its fields. Its one parameter has the field's name.
    pub fn accessor_text(&self) -> Option<String> {
        let (function, field) = self.accessor.as_ref()?;
        let (scalar, shape) = self.field(field).ty.lanes();
        let returns =
            Type::Numeric(if scalar == Scalar::F16 { Scalar::F32 } else { scalar }, shape);
        Some(format!(
            "[function.{function}]\nparams = [\"{field}: {}\"]\nreturns = \"{returns}\"\nbody = \"{field}.{field}\"\n",
            self.name
        ))
    }
}

impl Packing {
    /// Its dispatcher, its falloff and what they call, given three names for parameters.
    pub fn functions_text(&self, parameters: &[String; 3]) -> String {
        let dispatcher =
            self.dispatcher.iter().map(|name| self.dispatch_text(name, &parameters[0]));
        let falloff = self.falloff.iter().map(|name| self.falloff_text(name, parameters));
        dispatcher.chain(falloff).collect()
    }

    /// Where a kind has no slot to give, the dispatcher gives its position among the kinds.
    fn dispatch_text(&self, dispatcher: &str, light: &str) -> String {
        let packing = &self.name;
        let heading = |name: &str, returns: &str| {
            format!(
                "[function.{name}]\nparams = [\"{light}: {packing}\"]\nreturns = \"{returns}\"\n"
            )
        };
        let mut text = heading(self.rewriter.as_ref().map_or(dispatcher, |own| &own.reader), "f32");
        for (position, (kind, _, slots)) in self.forms().enumerate() {
            let body =
                self.dispatched(slots).map_or(position.to_string(), |slot| slot.name.clone());
            text += &format!("kinds.{kind} = \"{body}\"\n");
        }
        let Some(Rewriter { name, reader, replaces }) = &self.rewriter else { return text };
        text += &heading(name, packing);
        for (kind, _, slots) in self.forms() {
            let replaced = self.dispatched(slots).filter(|_| *replaces);
            let named = replaced.map(|slot| format!(", {} = 1", slot.name)).unwrap_or_default();
            text += &format!("kinds.{kind} = \"{packing}_from_{kind}({light}{named})\"\n");
        }
        text + &heading(dispatcher, "f32") + &format!("body = \"{reader}({name}({light}))\"\n")
    }

    fn falloff_text(&self, name: &str, [light, position, normal]: &[String; 3]) -> String {
        let packing = &self.name;
        let mut text = format!("[falloff.{name}]\nof = \"{packing}\"\n");
        for (index, (kind, ..)) in self.forms().enumerate() {
            let panel = self.panel.iter().filter(|_| index == 0);
            let function = panel.map(|panel| format!("function = '{panel}'"));
            let keys = joined(function.chain([self.falloff_inputs(index).0]));
            text += &format!("kinds.{kind} = {{ {keys} }}\n");
        }
        if let Some(panel) = &self.panel {
            text += &format!(
                "[function.{panel}]\nparams = ['{light}: {packing}', '{position}: vec3f', '{normal}: vec3f']\n\
                returns = 'vec3f'\nbody = 'transpose(mat3x3f({normal}, {position}, {normal})) * reflect({position}, {normal})'\n"
            );
        }
        text
    }
}
