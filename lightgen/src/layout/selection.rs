//! Which items a target gets.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use super::{BufferLayout, Layout, RecordLayout};
use crate::model::{Buffer, Constant, Enum, Header};

pub(crate) struct Selection<'a> {
    pub constants: Vec<&'a Constant>,
    pub enums: Vec<&'a Enum>,
    pub structs: Vec<&'a Rc<RecordLayout>>,
    pub buffers: Vec<&'a BufferLayout>,
}

impl Layout {
    /// The wanted buffers, the schema's other items, and the imported items that those use.
    /// A struct that serves only unwanted buffers is left out with them.
    pub fn select(&self, wanted: impl Fn(&Buffer) -> bool) -> Selection<'_> {
        let schema = &self.schema;
        let named_values = || {
            let constants = schema.constants.iter().map(|constant| &constant.header);
            constants.chain(schema.enums.iter().map(|item| &item.header))
        };
        let structs = || schema.structs.iter().map(|record| &record.header);
        let headers =
            named_values().chain(structs()).map(|header| (header.name.value.as_str(), header));
        let headers: BTreeMap<_, _> = headers.collect();

        let own_buffers = || self.buffers.iter().filter(|layout| !header(layout).is_imported);
        let in_a_buffer = reach(own_buffers().map(header), &headers);
        let buffers: Vec<_> = own_buffers().filter(|layout| wanted(&layout.buffer)).collect();
        let free_structs =
            structs().filter(|header| !in_a_buffer.contains(header.name.value.as_str()));
        let own_items = named_values().chain(free_structs).filter(|header| !header.is_imported);
        let used = reach(own_items.chain(buffers.iter().copied().map(header)), &headers);

        let is_used = |header: &Header| used.contains(header.name.value.as_str());
        Selection {
            constants: schema
                .constants
                .iter()
                .map(Rc::as_ref)
                .filter(|item| is_used(&item.header))
                .collect(),
            enums: schema
                .enums
                .iter()
                .map(Rc::as_ref)
                .filter(|item| is_used(&item.header))
                .collect(),
            structs: self.structs.iter().filter(|layout| is_used(&layout.record.header)).collect(),
            buffers,
        }
    }
}

impl Selection<'_> {
    pub fn headers(&self) -> impl Iterator<Item = &Header> {
        let constants = self.constants.iter().map(|constant| &constant.header);
        let enums = self.enums.iter().map(|item| &item.header);
        let structs = self.structs.iter().map(|layout| &layout.record.header);
        constants.chain(enums).chain(structs).chain(self.buffers.iter().copied().map(header))
    }
}

fn header(layout: &BufferLayout) -> &Header {
    &layout.buffer.record.header
}

/// The names of `roots` and of everything that they use.
fn reach<'a>(
    roots: impl Iterator<Item = &'a Header>,
    headers: &BTreeMap<&str, &'a Header>,
) -> BTreeSet<&'a str> {
    let mut waiting: Vec<&Header> = roots.collect();
    let mut reached = BTreeSet::new();
    while let Some(header) = waiting.pop() {
        if reached.insert(header.name.value.as_str()) {
            waiting.extend(header.uses.iter().filter_map(|name| headers.get(name.as_str())));
        }
    }
    reached
}
