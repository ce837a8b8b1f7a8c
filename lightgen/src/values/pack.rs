//! From JSON to a buffer's bytes.

use std::collections::BTreeMap;

use super::json::Json;
use super::leaves;
use super::node::Node;
use super::packed;
use super::site::Site;
use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::keyword::Overflow;
use crate::layout::BufferLayout;
use crate::model::{Field, Initial, Lane, Packing, Record, Role, Schema, Type};

type Result<T> = std::result::Result<T, Diagnostic>;

/// One mistake may be repeated in every entry of a long list.
const MOST_ERRORS: usize = 20;

pub(super) fn buffer(
    schema: &Schema,
    layout: &BufferLayout,
    values: &Node<'_>,
    diagnostics: &mut Diagnostics,
) -> Vec<u8> {
    let mut packer = Packer { schema, layout, out: Vec::new(), diagnostics };
    let sites = Site::of_fields(&layout.record, 0);
    let lengths = packer.record(Some(values), None, &layout.buffer.record, &sites);
    let entries = layout
        .record
        .runtime_array()
        .and_then(|array| lengths.get(array.field.name.value.as_str()));
    packer.out.resize(layout.size_for(entries.copied().unwrap_or(0)) as usize, 0);
    packer.out
}

struct Packer<'a> {
    schema: &'a Schema,
    layout: &'a BufferLayout,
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
        given: Option<&Node<'_>>,
        default: Option<&Initial>,
        record: &'r Record,
        sites: &[Site<'_>],
    ) -> BTreeMap<&'r str, u64> {
        let names = record.fields.iter().map(|field| field.name.value.as_str());
        self.keep(given.map_or(Ok(()), |node| {
            node.check_keys(names, format_args!("`{}` has no field", record.name()))
        }));
        let fields = || {
            record.fields.iter().zip(sites).map(|(field, site)| {
                (field, *site, given.and_then(|node| node.get(&field.name.value)))
            })
        };

        let mut lengths = BTreeMap::new();
        for (field, site, given) in fields() {
            let length = match field.role {
                Role::Value => self
                    .value(given.as_ref(), Initial::field(default, field), &field.ty, site)
                    .map(|()| None),
                Role::List(overflow) => self.list(given.as_ref(), field, overflow, site).map(Some),
                Role::Optional => self
                    .option(given.filter(|node| !matches!(node.json, Json::Null)), field, site)
                    .map(Some),
                Role::Count { .. } => continue,
            };
            lengths.extend(
                self.keep(length).flatten().map(|length| (field.name.value.as_str(), length)),
            );
        }
        for (field, site, given) in fields() {
            if let Role::Count { list } = &field.role
                && let Some(&length) = lengths.get(list.as_str())
            {
                self.keep(given.map_or(Ok(()), |node| check_count(&node, field, list, length)));
                site.store_lanes(vec![Lane::Int(length.into())], &mut self.out);
            }
        }
        lengths
    }

    fn value(
        &mut self,
        given: Option<&Node<'_>>,
        default: Option<&Initial>,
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
                    site.store(
                        Some(&packed::read(node, packing)?.ok_or_else(skipped)?),
                        ty,
                        &mut self.out,
                    );
                }
                None => _ = self.record(given, default, record, &site.fields()),
            },
            Type::Array(element, _) => {
                let length = ty.length();
                let entries = given
                    .map(|node| node.exactly(length, "entries"))
                    .transpose()?
                    .unwrap_or_default();
                for index in 0..length as usize {
                    self.value(
                        entries.get(index),
                        Initial::entry(default, index),
                        element,
                        site.entry(index as u64),
                    )?;
                }
            }
            _ => {
                let lanes = given.map_or_else(
                    || Ok(Initial::lanes(default, ty)),
                    |node| leaves::read(node, ty),
                )?;
                site.store_lanes(lanes, &mut self.out);
            }
        }
        Ok(())
    }

    fn option(&mut self, given: Option<Node<'_>>, field: &Field, site: Site<'_>) -> Result<u64> {
        let (Some(node), Some(packing)) = (&given, &field.feed) else {
            self.value(given.as_ref(), field.default.as_ref(), &field.ty, site)?;
            return Ok(given.is_some().into());
        };
        let scene = node.entries().map_or_else(|_| vec![node.clone()], Iterator::collect);
        let entries = self.lights(scene, packing);
        site.store(entries.first().or(field.default.as_ref()), &field.ty, &mut self.out);
        Ok((!entries.is_empty()).into())
    }

    fn lights(&mut self, scene: Vec<Node<'_>>, packing: &Packing) -> Vec<Initial> {
        scene.iter().filter_map(|node| self.keep(packed::read(node, packing))?).collect()
    }

    fn list(
        &mut self,
        given: Option<&Node<'_>>,
        field: &Field,
        overflow: Overflow,
        site: Site<'_>,
    ) -> Result<u64> {
        let nodes: Vec<_> = given.map(Node::entries).transpose()?.into_iter().flatten().collect();
        let Some(packing) = &field.feed else {
            let (Type::Array(element, _), stored) =
                (&field.ty, self.admit(given, nodes.len(), field, overflow)?)
            else {
                return Ok(0);
            };
            for (index, node) in (0..stored).zip(&nodes) {
                let result = self.value(Some(node), None, element, site.entry(index));
                self.keep(result);
            }
            return Ok(stored);
        };
        let mut entries = self.lights(nodes, packing);
        entries.truncate(self.admit(given, entries.len(), field, overflow)? as usize);
        if let Some(fallback) = field.when_empty.as_ref().filter(|_| entries.is_empty())
            && let Some(recipe) = packing.recipe(fallback.kind.as_deref())
        {
            entries.push(packing.pack(recipe, &fallback.fields).map_err(Diagnostic::error)?);
        }
        (0..).zip(&entries).for_each(|(index, entry)| {
            site.entry(index).store(Some(entry), field.ty.innermost(), &mut self.out)
        });
        Ok(entries.len() as u64)
    }

    /// How many of the `offered` entries a list stores.
    fn admit(
        &mut self,
        given: Option<&Node<'_>>,
        offered: usize,
        field: &Field,
        overflow: Overflow,
    ) -> Result<u64> {
        let offered = offered as u64;
        let Some((node, capacity)) =
            given.zip(self.layout.capacity(field).filter(|capacity| *capacity < offered))
        else {
            return Ok(offered);
        };
        let problem = format!("it takes {capacity} entries, and was given {offered}");
        if overflow == Overflow::Error {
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
fn is_light(node: &Node<'_>, record: &Record) -> bool {
    let names = record.fields.iter().map(|field| field.name.value.as_str());
    let kind = node.get("kind");
    let is_enum = |field: &Field| field.name.value == "kind" && matches!(field.ty, Type::Enum(_));
    let names_a_kind = kind.as_ref().is_some_and(|kind| matches!(kind.json, Json::Text(_)))
        && !record.fields.iter().any(|field| is_enum(field));
    names_a_kind || (kind.or(node.get("slots")).is_some() && node.check_keys(names, "").is_err())
}

/// `unpack` prints counts, so they may be given, but never decide anything.
fn check_count(node: &Node<'_>, field: &Field, list: &str, length: u64) -> Result<()> {
    if leaves::read(node, &field.ty)?.iter().all(|lane| lane.as_float() == length as f64) {
        return Ok(());
    }
    let error = node.error(format_args!("this is {}, but `{list}` holds {length}", node.json));
    Err(error.help("leave the count out; lightgen writes it"))
}
