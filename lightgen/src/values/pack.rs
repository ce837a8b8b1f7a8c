//! From JSON to a buffer's bytes. They start as zeros, so the plan's gaps need no writing.

use std::collections::BTreeMap;

use super::json::Json;
use super::located::LocatedJson;
use super::site::{FieldSite, Site};
use super::{leaves, packed};
use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::keyword::Overflow;
use crate::layout::BufferLayout;
use crate::model::{Field, HostValue, Lane, Packing, Record, Schema, Type};
use crate::plan::{Content, Filled, Inputs, List, Planner};

type Result<T> = std::result::Result<T, Diagnostic>;

/// One mistake may be repeated in every entry of a long list.
const MOST_ERRORS: usize = 20;

/// `out` is empty, and may have room reserved.
pub(super) fn buffer(
    schema: &Schema,
    layout: &BufferLayout,
    values: &LocatedJson<'_>,
    out: Vec<u8>,
    diagnostics: &mut Diagnostics,
) -> Vec<u8> {
    let plan = Planner::new(Inputs::Authored).buffer(layout);
    let mut packer = Packer { schema, out, diagnostics };
    let lengths = packer.record(Some(values), None, &layout.buffer.record, Site::of_buffer(&plan));
    let entries =
        plan.growing_list().and_then(|(list, _)| lengths.get(list.field.name.value.as_str()));
    packer.out.resize(plan.size_for(entries.copied().unwrap_or(0)) as usize, 0);
    packer.out
}

struct Packer<'a> {
    schema: &'a Schema,
    out: Vec<u8>,
    diagnostics: &'a mut Diagnostics,
}

impl Packer<'_> {
    /// Reports a fault, so that the others can be found too.
    fn keep<T>(&mut self, result: Result<T>) -> Option<T> {
        if self.diagnostics.error_count() < MOST_ERRORS {
            self.diagnostics.ok(result)
        } else {
            result.ok()
        }
    }

    /// Returns how many entries each of its lists and options holds.
    fn record<'r>(
        &mut self,
        given: Option<&LocatedJson<'_>>,
        default: Option<&HostValue>,
        record: &'r Record,
        site: Site<'_>,
    ) -> BTreeMap<&'r str, u64> {
        let names = record.fields.iter().map(|field| field.name.value.as_str());
        self.keep(given.map_or(Ok(()), |node| {
            node.check_keys(names, format_args!("`{}` has no field", record.name()))
        }));
        let sites = site.fields();
        let fields = || {
            let given = |field: &Field| given.and_then(|json| json.get(&field.name.value));
            record.fields.iter().zip(&sites).map(move |(field, own)| (field, *own, given(field)))
        };

        let mut lengths = BTreeMap::new();
        for (field, FieldSite { content, site }, given) in fields() {
            let length = match content {
                Some(Content::Count { .. }) => continue,
                Some(Content::List(list)) if given.is_some() || !list.is_plain_array => {
                    self.list(given.as_ref(), list, site).map(Some)
                }
                Some(Content::Optional(_)) => self
                    .option(given.filter(|node| !matches!(node.json, Json::Null)), field, site)
                    .map(Some),
                None | Some(Content::Value(_) | Content::List(_)) => self
                    .value(given.as_ref(), HostValue::field(default, field), &field.ty, site)
                    .map(|()| None),
            };
            lengths.extend(
                self.keep(length).flatten().map(|length| (field.name.value.as_str(), length)),
            );
        }
        for (field, FieldSite { content, site }, given) in fields() {
            if let Some(Content::Count { counted, .. }) = content
                && let list = counted.field.name.value.as_str()
                && let Some(&length) = lengths.get(list)
            {
                self.keep(given.map_or(Ok(()), |node| check_count(&node, field, list, length)));
                site.store_lanes(vec![Lane::Int(length.into())], &mut self.out);
            }
        }
        lengths
    }

    fn value(
        &mut self,
        given: Option<&LocatedJson<'_>>,
        default: Option<&HostValue>,
        ty: &Type,
        site: Site<'_>,
    ) -> Result<()> {
        let default = default.filter(|_| given.is_none());
        match ty {
            Type::Struct(record) => match given
                .zip(self.schema.packing_of(record))
                .filter(|(node, _)| is_light(node, record))
            {
                Some((node, packing)) => {
                    let skipped =
                        || node.error(format_args!("packing `{}` skips this kind", packing.name()));
                    let packed = packed::read(node, packing)?.ok_or_else(skipped)?;
                    site.store(&Filled::of(Some(&packed), ty), &mut self.out);
                }
                None => _ = self.record(given, default, record, site),
            },
            Type::Array(element, _) => {
                let length = ty.length();
                let mut entries = given.map(|node| node.exactly(length, "entries")).transpose()?;
                for index in 0..length as usize {
                    self.value(
                        entries.as_mut().and_then(Iterator::next).as_ref(),
                        HostValue::entry(default, index),
                        element,
                        site.entry(index as u64),
                    )?;
                }
            }
            _ => {
                let lanes = given.map_or_else(
                    || Ok(HostValue::lanes(default, ty)),
                    |node| leaves::read(node, ty),
                )?;
                site.store_lanes(lanes, &mut self.out);
            }
        }
        Ok(())
    }

    fn option(
        &mut self,
        given: Option<LocatedJson<'_>>,
        field: &Field,
        site: Site<'_>,
    ) -> Result<u64> {
        let (Some(node), Some(packing)) = (&given, &field.packing) else {
            self.value(given.as_ref(), field.default.as_ref(), &field.ty, site)?;
            return Ok(given.is_some().into());
        };
        let scene = node.entries().map_or_else(|_| vec![node.clone()], Iterator::collect);
        let lights = scene.iter().filter_map(|node| self.keep(packed::read(node, packing))?);
        let first = lights.reduce(|first, _| first);
        site.store(
            &Filled::of(first.as_ref().or(field.default.as_ref()), &field.ty),
            &mut self.out,
        );
        Ok(first.is_some().into())
    }

    fn list(
        &mut self,
        given: Option<&LocatedJson<'_>>,
        list: &List<'_>,
        site: Site<'_>,
    ) -> Result<u64> {
        let nodes = given.map(LocatedJson::entries).transpose()?;
        let length = nodes.as_ref().map_or(0, ExactSizeIterator::len) as u64;
        let nodes = nodes.into_iter().flatten();
        if let Some(packing) = list.packing {
            let offered = self.lights(nodes, list, packing, site)?;
            return self.admit(given, offered, list);
        }
        let stored = self.admit(given, length, list)?;
        for (index, node) in (0..stored).zip(nodes) {
            let result = self.value(Some(&node), None, list.entry_type, site.entry(index));
            self.keep(result);
        }
        Ok(stored)
    }

    /// Stores the lights that fit, and returns how many there were to store.
    fn lights<'n>(
        &mut self,
        scene: impl Iterator<Item = LocatedJson<'n>>,
        list: &List<'_>,
        packing: &Packing,
        site: Site<'_>,
    ) -> Result<u64> {
        let (ty, capacity, mut offered) = (list.entry_type, list.capacity, 0);
        for node in scene {
            match self.keep(packed::read(&node, packing)) {
                Some(None) => continue,
                Some(Some(light)) if capacity.is_none_or(|capacity| offered < capacity) => {
                    site.entry(offered).store(&Filled::of(Some(&light), ty), &mut self.out);
                }
                // A faulty light is counted too, or a right count would be a second error.
                _ => {}
            }
            offered += 1;
        }
        if let Some(fallback) = list.fallback.filter(|_| offered == 0)
            && let Some(recipe) = packing.recipe(fallback.kind.as_deref())
        {
            let light = packing.pack(recipe, &fallback.fields).map_err(Diagnostic::error)?;
            site.entry(0).store(&Filled::of(Some(&light), ty), &mut self.out);
            return Ok(1);
        }
        Ok(offered)
    }

    /// How many of the `offered` entries a list stores.
    fn admit(
        &mut self,
        given: Option<&LocatedJson<'_>>,
        offered: u64,
        list: &List<'_>,
    ) -> Result<u64> {
        let Some((node, capacity)) =
            given.zip(list.capacity.filter(|capacity| *capacity < offered))
        else {
            return Ok(offered);
        };
        let problem = format!("it takes {capacity} entries, and was given {offered}");
        if list.overflow == Overflow::Error {
            return Err(node
                .error(problem)
                .help("remove some, or give the list `overflow = \"truncate\"`"));
        }
        self.diagnostics.push(Diagnostic::warning(
            node.locate(format_args!("{problem}: {} dropped", offered - capacity)),
        ));
        Ok(capacity)
    }
}

/// Outside a buffer's lists and options, a packed struct may also be given field by field.
fn is_light(node: &LocatedJson<'_>, record: &Record) -> bool {
    if packed::slots_of(node).is_some() {
        return true;
    }
    let names = record.fields.iter().map(|field| field.name.value.as_str());
    let kind = node.get("kind");
    let is_enum = |field: &Field| field.name.value == "kind" && matches!(field.ty, Type::Enum(_));
    let names_a_kind = kind.as_ref().is_some_and(|kind| matches!(kind.json, Json::Text(_)))
        && !record.fields.iter().any(|field| is_enum(field));
    names_a_kind || (kind.or(node.get("slots")).is_some() && node.check_keys(names, "").is_err())
}

/// `unpack` prints counts, so they may be given, but never decide anything.
fn check_count(node: &LocatedJson<'_>, field: &Field, list: &str, length: u64) -> Result<()> {
    if leaves::read(node, &field.ty)?.iter().all(|lane| lane.as_float() == length as f64) {
        return Ok(());
    }
    let cause = if matches!(field.ty, Type::Atomic(_)) {
        "; it had no room for the others that shaders appended"
    } else {
        ""
    };
    let error =
        node.error(format_args!("this is {}, but `{list}` holds {length}{cause}", node.json));
    Err(error.help("leave the count out; lightgen writes it"))
}
