//! JSON that keeps its keys in order, refuses repeated ones, and prints a vector on one line.

use std::collections::BTreeSet;
use std::fmt;
use std::path::Path;

use serde::de::{self, Deserialize, Deserializer, MapAccess, SeqAccess, Visitor};

use crate::diagnostic::Diagnostic;

pub(super) enum Json {
    Null,
    Bool(bool),
    Integer(i128),
    Float(f64),
    Text(String),
    List(Vec<Json>),
    Object(Vec<(String, Json)>),
}

impl Json {
    pub fn read(path: &Path) -> Result<Self, Diagnostic> {
        let text =
            std::fs::read_to_string(path).map_err(|cause| Diagnostic::io("read", path, &cause))?;
        serde_json::from_str(text.trim_start_matches('\u{feff}')).map_err(|cause| {
            let error = Diagnostic::error(format!("{}: invalid JSON: {cause}", path.display()));
            let help =
                "JSON has no comments or trailing commas, and \"inf\" and \"nan\" go in quotes";
            if cause.is_syntax() { error.help(help) } else { error }
        })
    }

    /// What a message calls it.
    pub fn describe(&self) -> String {
        match self {
            Self::Text(_) => format!("the string {self}"),
            Self::List(entries) => format!("a list of {}", entries.len()),
            Self::Object(_) => "an object".into(),
            _ => self.to_string(),
        }
    }

    fn print(&self, f: &mut fmt::Formatter<'_>, indent: usize) -> fmt::Result {
        let (brackets, entries): (_, Vec<_>) = match self {
            Self::Null => return f.write_str("null"),
            Self::Bool(value) => return write!(f, "{value}"),
            Self::Integer(value) => return write!(f, "{value}"),
            Self::Float(value) => return write!(f, "{value:?}"),
            Self::Text(text) => return write!(f, "{}", serde_json::Value::from(text.as_str())),
            Self::List(entries) => {
                (['[', ']'], entries.iter().map(|entry| (None, entry)).collect())
            }
            Self::Object(entries) => {
                (['{', '}'], entries.iter().map(|(key, value)| (Some(key), value)).collect())
            }
        };
        let is_one_line = entries
            .iter()
            .all(|(key, value)| key.is_none() && !matches!(value, Self::List(_) | Self::Object(_)));
        write!(f, "{}", brackets[0])?;
        for (index, (key, value)) in entries.iter().enumerate() {
            match (is_one_line, index) {
                (true, 0) => {}
                (true, _) => f.write_str(", ")?,
                (false, _) => write!(f, "{}\n{:indent$}  ", if index == 0 { "" } else { "," }, "")?,
            }
            // Keys are the schema's names, which need no escapes.
            key.iter().try_for_each(|key| write!(f, "\"{key}\": "))?;
            value.print(f, indent + 2)?;
        }
        if !is_one_line {
            write!(f, "\n{:indent$}", "")?;
        }
        write!(f, "{}", brackets[1])
    }
}

impl fmt::Display for Json {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.print(f, 0)
    }
}

impl<'de> Deserialize<'de> for Json {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(JsonVisitor)
    }
}

struct JsonVisitor;

impl<'de> Visitor<'de> for JsonVisitor {
    type Value = Json;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a JSON value")
    }

    fn visit_unit<E>(self) -> Result<Json, E> {
        Ok(Json::Null)
    }

    fn visit_bool<E>(self, value: bool) -> Result<Json, E> {
        Ok(Json::Bool(value))
    }

    fn visit_i64<E>(self, value: i64) -> Result<Json, E> {
        Ok(Json::Integer(value.into()))
    }

    fn visit_u64<E>(self, value: u64) -> Result<Json, E> {
        Ok(Json::Integer(value.into()))
    }

    fn visit_f64<E>(self, value: f64) -> Result<Json, E> {
        Ok(Json::Float(value))
    }

    fn visit_str<E>(self, text: &str) -> Result<Json, E> {
        Ok(Json::Text(text.into()))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Json, A::Error> {
        std::iter::from_fn(|| list.next_element().transpose())
            .collect::<Result<_, _>>()
            .map(Json::List)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut object: A) -> Result<Json, A::Error> {
        let (mut entries, mut keys) = (Vec::new(), BTreeSet::new());
        while let Some(key) = object.next_key::<String>()? {
            if !keys.insert(key.clone()) {
                return Err(de::Error::custom(format!("the key {key:?} is given twice")));
            }
            entries.push((key, object.next_value()?));
        }
        Ok(Json::Object(entries))
    }
}
