//! From a buffer's bytes to JSON.

use std::fmt;

use super::json::Json;
use super::site::Site;
use super::{leaves, packed};
use crate::layout::BufferLayout;
use crate::model::{Field, Initial, Record, Role, Schema, Type};

/// Why some bytes are no value of their type.
pub(super) struct Fault {
    /// Such as `.lights[2]`.
    path: String,
    cause: String,
}

type Result<T> = std::result::Result<T, Fault>;

impl Fault {
    fn inside(self, step: fmt::Arguments<'_>) -> Self {
        Self { path: format!("{step}{}", self.path), ..self }
    }
}

impl From<String> for Fault {
    fn from(cause: String) -> Self {
        Self { path: String::new(), cause }
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.path.strip_prefix('.') {
            Some(path) => write!(f, "`{path}`: {}", self.cause),
            None => f.write_str(&self.cause),
        }
    }
}

pub(super) fn buffer(schema: &Schema, layout: &BufferLayout, bytes: &[u8]) -> Result<Json> {
    let needed = layout.record.data_size;
    let Some(rest) = (bytes.len() as u64).checked_sub(needed) else {
        return Err(format!(
            "it has {} bytes, and `{}` needs {needed}",
            bytes.len(),
            layout.buffer.name()
        )
        .into());
    };
    let room = layout.record.runtime_array().and_then(|array| {
        Some((rest / array.ty.stride()?).min(layout.capacity(&array.field).unwrap_or(u64::MAX)))
    });
    let sites = Site::of_fields(&layout.record, 0);
    Unpacker { schema, bytes, room: room.unwrap_or(0) }.record(&layout.buffer.record, &sites)
}

struct Unpacker<'a> {
    schema: &'a Schema,
    bytes: &'a [u8],
    /// The entries of the runtime array that the bytes hold.
    room: u64,
}

impl Unpacker<'_> {
    fn record(&self, record: &Record, sites: &[Site<'_>]) -> Result<Json> {
        let fields = || record.fields.iter().zip(sites.iter().copied());
        let entries = fields().map(|(field, site)| {
            let count = || {
                let (_, site) = fields().find(|(other, _)| other.counts(field))?;
                Some(site.load_lanes(self.bytes).first()?.as_float())
            };
            let json = match field.role {
                Role::List(_) => self.list(field, count(), site),
                Role::Optional
                    if count()
                        .map_or_else(|| self.holds_defaults(field, site), |count| count == 0.0) =>
                {
                    Ok(Json::Null)
                }
                _ => self.entry(field, &field.ty, site),
            };
            Ok((
                field.name.value.clone(),
                json.map_err(|fault| fault.inside(format_args!(".{}", field.name)))?,
            ))
        });
        entries.collect::<Result<_>>().map(Json::Object)
    }

    /// With no count, that is all that tells an absent light, whose tag may be no code.
    fn holds_defaults(&self, field: &Field, site: Site<'_>) -> bool {
        let bytes_of = |value: Option<&Initial>| {
            let mut bytes = Vec::new();
            site.store(value, &field.ty, &mut bytes);
            bytes
        };
        field.feed.is_some()
            && bytes_of(field.default.as_ref()) == bytes_of(Some(&site.load(&field.ty, self.bytes)))
    }

    fn list(&self, field: &Field, count: Option<f64>, site: Site<'_>) -> Result<Json> {
        let Type::Array(element, length) = &field.ty else { return Ok(Json::Null) };
        let most = length.as_ref().map_or(self.room, |length| length.value);
        let live = match count {
            Some(count) if count as u64 as f64 == count && count as u64 <= most => count as u64,
            Some(count) => {
                return Err(
                    format!("its count is {count}, but there is room for {most} entries").into()
                );
            }
            // A runtime array's length is its size, except that an empty one has room for an entry.
            None if length.is_none() && most > 1 => most,
            None => {
                let last = (0..most).rfind(|index| !site.entry(*index).is_zero(self.bytes));
                last.map_or(most.min(field.when_empty.is_some().into()), |index| index + 1)
            }
        };
        entries(live, |index| self.entry(field, element, site.entry(index)))
    }

    /// One entry of a list, or the whole of any other field.
    fn entry(&self, field: &Field, ty: &Type, site: Site<'_>) -> Result<Json> {
        match &field.feed {
            Some(packing) => Ok(packed::write(packing, &site.load(ty, self.bytes))?),
            None => self.value(ty, site),
        }
    }

    fn value(&self, ty: &Type, site: Site<'_>) -> Result<Json> {
        match ty {
            Type::Struct(record) => {
                let packing =
                    self.schema.packing_of(record).filter(|packing| packing.light().is_some());
                let light = packing
                    .and_then(|packing| packed::write(packing, &site.load(ty, self.bytes)).ok());
                light.map_or_else(|| self.record(record, &site.fields()), Ok)
            }
            Type::Array(element, _) => {
                entries(ty.length(), |index| self.value(element, site.entry(index)))
            }
            _ => Ok(leaves::write(&site.load_lanes(self.bytes), ty)?),
        }
    }
}

fn entries(count: u64, entry: impl Fn(u64) -> Result<Json>) -> Result<Json> {
    let entries = (0..count)
        .map(|index| entry(index).map_err(|fault| fault.inside(format_args!("[{index}]"))));
    entries.collect::<Result<_>>().map(Json::List)
}
