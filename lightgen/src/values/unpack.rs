//! From a buffer's bytes to JSON. The entries of a list are decoded only as they are needed.

use std::rc::Rc;

use super::json::{self, Json};
use super::site::{FieldSite, Site};
use super::{leaves, packed};
use crate::model::{Field, Packing, Record, Schema, Type};
use crate::plan::{Content, Count, Filled, List, LiveEntries, RecordPlan, Shown};

/// Bytes that are no value of their type become [`Json::Invalid`].
pub(super) fn buffer<'a>(
    schema: &'a Schema,
    plan: &'a RecordPlan<'a>,
    bytes: &'a [u8],
) -> Json<'a> {
    let (needed, name) = (plan.layout.data_size, plan.name());
    let Some(rest) = (bytes.len() as u64).checked_sub(needed) else {
        return Json::Invalid(format!("it has {} bytes, and `{name}` needs {needed}", bytes.len()));
    };
    Unpacker { schema, bytes, rest }.record(&plan.layout.record, Site::of_buffer(plan))
}

#[derive(Clone, Copy)]
struct Unpacker<'a> {
    schema: &'a Schema,
    bytes: &'a [u8],
    /// How many bytes there are for a runtime array.
    rest: u64,
}

impl<'a> Unpacker<'a> {
    fn record(self, declared: &'a Record, record: Site<'a>) -> Json<'a> {
        let entries = declared.fields.iter().zip(record.fields()).map(
            |(field, FieldSite { content, site })| {
                let json = match content {
                    Some(Content::List(list)) => self.list(list, record, site),
                    Some(Content::Optional(option)) => self.option(
                        field,
                        option.count.as_ref().map(|count| self.count(count, record)),
                        site,
                    ),
                    None | Some(Content::Value(_) | Content::Count { .. }) => {
                        self.value(&field.ty, site)
                    }
                };
                (field.name.value.clone(), json)
            },
        );
        Json::Object(entries.collect())
    }

    fn count(self, count: &'a Count<'a>, record: Site<'a>) -> f64 {
        record.part(&count.part).load_lanes(self.bytes).first().map_or(0.0, |lane| lane.as_float())
    }

    /// Only a count can say that an option is absent. Without one its defaults are a value too.
    fn option(self, field: &'a Field, count: Option<f64>, site: Site<'a>) -> Json<'a> {
        let holds_defaults =
            || site.holds(&Filled::of(field.default.as_ref(), &field.ty), self.bytes);
        match (count, &field.packing) {
            (Some(0.0), _) => Json::Null,
            (None, Some(packing)) if holds_defaults() => self
                .exact_light(packing, &field.ty, site)
                .unwrap_or_else(|| packed::as_stored(self.record(&packing.record, site))),
            _ => self.entry(field, &field.ty, site),
        }
    }

    fn list(self, list: &'a List<'a>, record: Site<'a>, site: Site<'a>) -> Json<'a> {
        let room = list.growth.map(|growth| self.rest / growth.stride);
        let most = room.into_iter().chain(list.capacity).min().unwrap_or(0);
        let used = || site.used_entries(self.bytes).max(list.shows_one_at_least().into()).min(most);
        let live = match &list.live_entries {
            LiveEntries::Counted(count) => match self.count(count, record) {
                count if count as u64 as f64 == count && count as u64 <= most => count as u64,
                count if count > 0.0 && list.is_appended() => most,
                count => {
                    return Json::Invalid(format!(
                        "its count is {count}, but there is room for {most} entries"
                    ));
                }
            },
            LiveEntries::All | LiveEntries::BeforeZeroedTail => match list.shown() {
                Shown::All => most,
                Shown::AllUnlessSingle if most > 1 => most,
                Shown::AllUnlessSingle | Shown::Used => used(),
            },
        };
        lazy_list(live, move |index| self.entry(list.field, list.entry_type, site.entry(index)))
    }

    /// One entry of a list, or the value of an option.
    fn entry(self, field: &Field, ty: &'a Type, site: Site<'a>) -> Json<'a> {
        match &field.packing {
            Some(packing) => {
                packed::write(packing, &site.load(ty, self.bytes)).unwrap_or_else(Json::Invalid)
            }
            None => self.value(ty, site),
        }
    }

    fn value(self, ty: &'a Type, site: Site<'a>) -> Json<'a> {
        match ty {
            Type::Struct(record) => {
                let packing =
                    self.schema.packing_of(record).filter(|packing| packing.light().is_some());
                let light = packing.and_then(|packing| self.exact_light(packing, ty, site));
                light.unwrap_or_else(|| self.record(record, site))
            }
            Type::Array(element, _) => {
                lazy_list(ty.length(), move |index| self.value(element, site.entry(index)))
            }
            _ => leaves::write(&site.load_lanes(self.bytes), ty).unwrap_or_else(Json::Invalid),
        }
    }

    /// A packed struct's slots, unless it is no light, or holds something outside of them.
    fn exact_light(self, packing: &Packing, ty: &Type, site: Site<'a>) -> Option<Json<'a>> {
        let light = packed::write(packing, &site.load(ty, self.bytes)).ok()?;
        site.holds(&Filled::of(Some(&packed::read_back(&light, packing)?), ty), self.bytes)
            .then_some(light)
    }
}

fn lazy_list<'a>(length: u64, entry: impl Fn(u64) -> Json<'a> + 'a) -> Json<'a> {
    Json::List(json::List::Lazy(length as usize, Rc::new(move |index| entry(index as u64))))
}
