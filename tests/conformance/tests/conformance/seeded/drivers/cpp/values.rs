//! A case's JSON as C++ statements, which go through the public items of the generated header.

use std::cell::Cell;
use std::collections::HashSet;

use serde_json::Value as Json;

use crate::seeded::model::{Field, Record, Role, Scalar, Source, Type};
use crate::seeded::oracle::{Lane, float_bits, lanes};
use crate::seeded::text::joined;

pub struct Header {
    namespace: String,
    /// Every word of its code.
    words: HashSet<String>,
    variables: Cell<usize>,
}

pub fn scalar_type(scalar: Scalar) -> &'static str {
    match scalar {
        Scalar::Bool => "bool",
        Scalar::F16 | Scalar::F32 => "float",
        Scalar::F64 => "double",
        Scalar::I32 => "std::int32_t",
        Scalar::U32 => "std::uint32_t",
        Scalar::I64 => "std::int64_t",
        Scalar::U64 => "std::uint64_t",
        Scalar::I8 => "std::int8_t",
        Scalar::U8 => "std::uint8_t",
        Scalar::I16 => "std::int16_t",
        Scalar::U16 => "std::uint16_t",
    }
}

/// The lanes of a scalar, a vector or a matrix, in braces.
pub fn lane_list(value: &Json, ty: &Type) -> String {
    fn each(value: &Json, scalar: Scalar) -> Vec<String> {
        let ty = scalar_type(scalar);
        match (value, scalar) {
            (Json::Array(parts), _) => parts.iter().flat_map(|part| each(part, scalar)).collect(),
            (_, Scalar::F64) => {
                vec![format!("prelude::bits<{ty}>({}ull)", float_bits(value, true))]
            }
            (_, Scalar::F32 | Scalar::F16) => {
                vec![format!("prelude::bits<{ty}>({}u)", float_bits(value, false))]
            }
            (_, Scalar::Bool) => vec![value.to_string()],
            _ => vec![format!(
                "static_cast<{ty}>({}ull)",
                value.as_u64().unwrap_or_else(|| value.as_i64().unwrap() as u64)
            )],
        }
    }
    format!("{{{}}}", joined(each(value, ty.lanes().0)))
}

impl Header {
    /// The last of the `texts` is the schema's own header, and the others are those that it links.
    pub fn new(texts: &[&str]) -> Self {
        let parts = texts.iter().map(|text| {
            let own = text.rsplit("} // namespace lightgen_").next().unwrap();
            let (namespace, code) =
                own.split_once("\nnamespace ").unwrap().1.split_once(" {").unwrap();
            (namespace, code.split("inline constexpr char").next().unwrap())
        });
        let (namespace, _) = parts.clone().next_back().unwrap();
        let lines = parts
            .flat_map(|(_, code)| code.lines())
            .filter(|line| !line.trim_start().starts_with("//"));
        let bare = lines.flat_map(|line| line.split('"').step_by(2));
        let words = bare.flat_map(|code| code.split(|c: char| !c.is_alphanumeric() && c != '_'));
        Self {
            namespace: namespace.into(),
            words: words.map(String::from).collect(),
            variables: Cell::new(0),
        }
    }

    /// As the schema spells it, unless the header has it in the manual's escaped form.
    pub fn name(&self, name: &str) -> String {
        let rest = name.trim_start_matches('_');
        let is_compilers =
            name.starts_with("__") || (name != rest && rest.starts_with(char::is_uppercase));
        match format!("{name}_") {
            _ if is_compilers => {
                format!("{}{rest}_", if rest.starts_with(char::is_numeric) { "_" } else { "" })
            }
            escaped if self.words.contains(&escaped) => escaped,
            _ => name.into(),
        }
    }

    pub fn item(&self, name: &str) -> String {
        format!("::{}::{}", self.namespace, self.name(name))
    }

    pub fn variable(&self) -> String {
        format!("v{}", self.variables.replace(self.variables.get() + 1))
    }

    /// The statements that give `place` this value.
    pub fn assign(&self, place: &str, value: &Json, ty: &Type) -> String {
        match (value, ty) {
            (_, Type::Enum(item)) => {
                let [Lane::Integer(code)] = lanes(value, ty)[..] else {
                    unreachable!("an enum is one integer")
                };
                format!("{place} = static_cast<{}>({code}u);\n", self.item(&item.name))
            }
            (_, Type::Struct(record)) => {
                format!("{place} = {{}};\n{}", self.record(place, value, record))
            }
            (_, Type::Packed(packing)) => {
                let (light, ty) = (self.variable(), self.item(packing.source.name()));
                let (authored, packed) =
                    (self.authored(&light, value, &packing.source), self.item(&packing.name));
                format!("{ty} {light};\n{authored}{place} = *{packed}::from_light({light});\n")
            }
            (Json::Array(entries), Type::Array(entry, _)) => {
                let entries = entries.iter().enumerate();
                entries
                    .map(|(index, own)| self.assign(&format!("{place}[{index}]"), own, entry))
                    .collect()
            }
            _ => format!(
                "prelude::set<{}>({place}, {});\n",
                scalar_type(ty.lanes().0),
                lane_list(value, ty)
            ),
        }
    }

    /// Without those fields that a buffer's packer takes as arguments.
    pub fn record(&self, place: &str, values: &Json, record: &Record) -> String {
        self.fields(place, values, record.fields.iter().filter(|field| !record.is_argument(field)))
    }

    /// A light, or the struct from which a packing is made.
    pub fn authored(&self, place: &str, values: &Json, source: &Source) -> String {
        match source {
            Source::Struct(record) => self.record(place, values, record),
            Source::Light(light) => {
                let (kind, own) = (values["kind"].as_str().unwrap(), self.variable());
                let ty =
                    self.item(&format!("{}{}{}", light.name, kind[..1].to_uppercase(), &kind[1..]));
                format!("auto& {own} = {place}.emplace<{ty}>();\nstatic_cast<void>({own});\n")
                    + &self.fields(&own, values, source.fields(Some(kind)))
            }
        }
    }

    fn fields<'a>(
        &self,
        owner: &str,
        values: &Json,
        fields: impl IntoIterator<Item = &'a Field>,
    ) -> String {
        let statements = fields.into_iter().filter_map(|field| {
            let given = values.get(&field.name).filter(|given| !given.is_null())?;
            let place = format!("{owner}.{}", self.name(&field.name));
            Some(match field.role {
                Role::List { .. } => {
                    let (entries, length) = (self.variable(), given.as_array().unwrap().len());
                    format!(
                        "std::array<std::decay_t<decltype({place}[0])>, {length}> {entries}{{}};\n{}\
                         if (prelude::is_refused({owner}.set_{}({entries}))) return;\n",
                        self.assign(&entries, given, &field.ty),
                        field.name
                    )
                }
                Role::Optional => format!("{place}.emplace();\n{}", self.assign(&format!("(*{place})"), given, &field.ty)),
                _ => self.assign(&place, given, &field.ty),
            })
        });
        statements.collect()
    }
}
