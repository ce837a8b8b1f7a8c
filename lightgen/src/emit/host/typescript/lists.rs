//! The private functions that store a list, or an option that a packing fills.

use super::body::Body;
use super::inputs::Given;
use super::loops::{Admission, Tally};
use super::memory::{Address, Site};
use super::module::{Module, Private};
use super::text::{object, quoted};
use super::{defaults, literals, names, types};
use crate::emit::host::braces::sites::{Address as _, Addressing, Padding};
use crate::emit::host::braces::text::plus;
use crate::keyword::Overflow;
use crate::layout::WORD;
use crate::model::{Field, Packing};
use crate::plan::{
    AS_STORED, Codec, CodecKind, Column, Content, FieldPlan, Growth, List, Optional, RecordPlan,
};

/// A list with room for more entries stores each in line, since a call would take a third longer.
const LONGEST_CALLING_LIST: u64 = 64;
/// Larger entries are stored by a call, which keeps the module small.
const MOST_FIELDS_IN_LINE: usize = 32;

pub(super) fn declare(module: &Module<'_>, plan: &RecordPlan<'_>) {
    for own in &plan.fields {
        let mut body = Body::new(module);
        let (field, name) = (own.field, &own.field.name);
        let ty = types::given_field(module, field, types::is_counted(own));
        let label = names::label(plan.name(), name);
        match (&own.content, &field.packing) {
            (Content::List(list), _) => {
                let entries = Given::new(body.parameter("entries", &ty), label);
                body.store_list(plan, list, &entries);
            }
            (Content::Optional(option), Some(packing)) => {
                let given =
                    Given::new(body.parameter("given", &format!("{ty} | undefined")), label);
                let address = body.address_parameters(plan);
                body.store_option(field, option, packing, &given, &address);
            }
            _ => continue,
        }
        body.keep("", &module.filler(plan.name(), name), "ListReport");
    }
}

/// What to bind for this many `entries` of a buffer's runtime array.
pub(super) fn size_for(plan: &RecordPlan<'_>, growth: Growth, entries: &str) -> String {
    let mut end = plus(&format!("{entries} * {}", growth.stride), growth.offset);
    if growth.needs_rounding {
        end = format!("Math.ceil(({end}) / {WORD}) * {WORD}");
    }
    format!("Math.max({end}, {})", plan.layout.size)
}

/// How many entries of a runtime array there is room for in this many `bytes`.
fn room(list: &List<'_>, growth: Growth, bytes: &str) -> String {
    let bytes =
        if growth.needs_rounding { format!("{bytes} - ({bytes} % {WORD})") } else { bytes.into() };
    let bytes = if growth.offset == 0 { bytes } else { format!("{bytes} - {}", growth.offset) };
    let bytes = if bytes.contains(' ') { format!("({bytes})") } else { bytes };
    let room = format!("Math.floor({bytes} / {})", growth.stride);
    within_capacity(list, room)
}

/// The list's capacity, unless no array is longer.
pub(super) fn limit(list: &List<'_>) -> Option<u64> {
    list.capacity.filter(|capacity| *capacity < u32::MAX.into())
}

pub(super) fn within_capacity(list: &List<'_>, entries: String) -> String {
    limit(list).map_or(entries.clone(), |capacity| format!("Math.min({entries}, {capacity})"))
}

/// The struct of a list whose loop holds the code that stores an entry.
fn stored_in_line<'p>(module: &Module<'_>, list: &'p List<'p>) -> Option<&'p RecordPlan<'p>> {
    let [Column { member: None, codec: Codec { kind: CodecKind::Struct(plan), .. }, .. }] =
        &list.columns[..]
    else {
        return None;
    };
    let has_one_form = list.packing.is_some() || module.packing_of(&plan.layout.record).is_none();
    let is_long = list.capacity.is_none_or(|capacity| capacity > LONGEST_CALLING_LIST);
    (has_one_form && is_long && plan.fields.len() <= MOST_FIELDS_IN_LINE).then_some(plan)
}

impl Body<'_> {
    /// Calls the function that stores this field, and gives the variable that holds its report.
    pub(super) fn fill_list(
        &mut self,
        plan: &RecordPlan<'_>,
        own: &FieldPlan<'_>,
        given: &Given,
        address: &Address,
    ) -> String {
        let function = self.module.filler(plan.name(), &own.field.name);
        // Only a buffer's packer has a runtime array, and it calls its destination `out`.
        let growth = own.list().and_then(|list| Some((list, list.growth?)));
        let room =
            growth.map(|(list, growth)| format!(", {}", room(list, growth, "out.byteLength")));
        let call = format!(
            "{function}({}, {}{})",
            given.variable,
            address.arguments(),
            room.unwrap_or_default()
        );
        // Every caller reads the report, so the call is never dropped.
        let report = self.define(&format!("{}Report", given.variable), &call);
        if !own.is_argument && own.list().is_some_and(|list| list.overflow == Overflow::Truncate) {
            self.effect(format!("{}.dropped += {report}.dropped;", address.views.memory));
        }
        report
    }

    fn store_list(&mut self, plan: &RecordPlan<'_>, list: &List<'_>, entries: &Given) {
        let address = self.address_parameters(plan);
        let room = match list.growth {
            Some(_) => self.parameter("room", "number"),
            None => list.capacity.unwrap_or(0).to_string(),
        };
        self.guard(format!("!isList({})", entries.variable), entries.refusal("a list"));
        let array = Site::Columns(address.clone(), &list.columns);
        self.prepare_array(&array);
        let in_line = stored_in_line(self.module, list);
        let first =
            list.columns.first().filter(|_| in_line.is_some_and(|own| own.layout.align >= WORD));
        first.inspect(|column| self.prime_views(&address.plus(column.offset)));
        let admission = Admission { entries, packing: list.packing, room: &room };
        let Tally { stored, dropped } = self.admit(admission, |body, entry, position| {
            match (body.entry_site(&array, position, Padding::Zeroed), in_line, list.packing) {
                (Site::Whole(start, _), Some(own), Some(packing)) => {
                    body.write_packed(packing, own, entry, &start, "continue;");
                }
                (Site::Whole(start, _), Some(own), None) => {
                    body.store_record(
                        own,
                        &entry.in_long_list(body.module, &own.layout.record),
                        &start,
                    );
                    let (store, offset) = (
                        body.module.private(Private::Store, own.name()),
                        list.columns.first()?.offset,
                    );
                    let first = address.plus(offset).arguments();
                    return Some(format!("{store}, {}[{position}]!, {first}", entries.variable));
                }
                (site, ..) => body.store_entry(list, entry, &site),
            }
            None
        });
        let fallback = list.packing.zip(list.fallback);
        if let Some((packing, light)) =
            fallback.filter(|(own, light)| own.recipe(light.kind.as_deref()).is_some())
        {
            let function = self.module.filler(plan.name(), &list.field.name);
            let room = list.growth.map(|_| format!(", {room}")).unwrap_or_default();
            let light = literals::authored(packing, light);
            let again = format!("return {function}([{light}], {}{room});", address.arguments());
            self.guard(format!("{stored} === 0"), again);
        }
        for column in &list.columns {
            let spare =
                format!("{} + {stored} * {}", address.plus(column.offset).byte(), column.stride);
            let end = match list.growth {
                Some(growth) => format!("{} + {}", address.byte(), size_for(plan, growth, &stored)),
                None => address.plus(column.end.unwrap_or(0)).byte(),
            };
            self.zeros_between(&address, &spare, &end);
        }
        self.report(stored, dropped);
    }

    pub(super) fn store_entry(&mut self, list: &List<'_>, entry: &Given, site: &Site<'_>) {
        match list.packing {
            Some(packing) => {
                self.store_through(Private::Write, &entry.variable, &packing.record, site)
            }
            None => self.store(entry, list.entry_type, site),
        }
    }

    /// An option takes the first light that its packing stores.
    fn store_option(
        &mut self,
        field: &Field,
        option: &Optional<'_>,
        packing: &Packing,
        given: &Given,
        address: &Address,
    ) {
        let (site, variable) = (Site::of_storage(address, &option.storage), &given.variable);
        if option.count.is_none() {
            let (key, ty) = (quoted(AS_STORED), names::ty(packing.name()));
            let fields = self.define("fields", &format!("own<{ty}>(Object({variable}), {key})"));
            self.nested(format!("if ({fields} !== undefined) {{"), |body| {
                body.store_through(Private::StoreFields, &fields, &packing.record, &site);
                body.report("1".into(), "0".into());
            });
        }
        let ty = types::authored(packing);
        let scene = self.define("entries", &format!("sceneOf<{ty}>({variable})"));
        let entries = &Given::new(scene, &given.label);
        let admission = Admission { entries, packing: Some(packing), room: "1" };
        let Tally { stored, dropped } = self.admit(admission, |body, entry, _| {
            body.store_through(Private::Write, &entry.variable, &packing.record, &site);
            None
        });
        let absent = defaults::of_field(self.module, field);
        self.nested(format!("if ({stored} === 0) {{"), |body| {
            body.store_through(Private::Store, &absent, &packing.record, &site);
        });
        self.report(stored, dropped);
    }

    fn report(&mut self, stored: String, dropped: String) {
        self.effect(format!("return {};", object([("stored", stored), ("dropped", dropped)])));
    }
}
