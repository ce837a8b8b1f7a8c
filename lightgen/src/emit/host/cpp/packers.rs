//! `pack` and `pack_into`.
//!
//! A range can be read only once, so each entry is stored as it comes and an overflow is found
//! afterwards. The buffer is finished first, so that even then it is a valid one.

use super::body::{Body, Class, Receiver};
use super::memory::{Address, Site};
use super::module::Module;
use super::names::{self, Companion};
use super::text::{comment, quoted};
use crate::emit::host::braces::facts::overflow_note;
use crate::emit::host::braces::sites::Addressing;
use crate::emit::host::braces::text::joined;
use crate::keyword::Overflow;
use crate::layout::WORD;
use crate::model::Packing;
use crate::plan::{Content, FieldPlan, Input, List, RecordPlan};

pub(super) fn declare_report(module: &Module<'_>, plan: &RecordPlan<'_>) {
    let members = || plan.arguments().map(|own| names::in_report(own.field));
    let mut class = Class::new(module, Companion::Report.of(plan.name()), members());
    class.line(&comment("", "The bytes to upload and bind."), "std::size_t size = 0;");
    let ty = class.body().global("ListReport");
    members().for_each(|name| class.line("", &format!("{ty} {name}{{}};")));
    class.finish(
        &comment("", &format!("What `{}::pack_into` wrote.", names::item(plan.name()))),
        "",
    );
}

pub(super) fn declare(class: &mut Class<'_>, plan: &RecordPlan<'_>) {
    if !plan.inputs.is_empty() {
        return pack_lists(class, plan);
    }
    plan.lists().for_each(|list| setter(class, plan, list));
    let (mut body, array) =
        (class.body(), format!("std::array<unsigned char, {}>", plan.layout.size));
    let bytes = body.define(&array, "bytes", "{}");
    body.effect(format!("store({bytes}.data());"));
    body.effect(format!("return {bytes};"));
    class.noted_method(body, "The bytes that a shader reads.", Receiver::Const, &array, "pack");

    let mut body = class.body();
    let (out, _) = body.destination(plan, "SIZE");
    body.effect(format!("store({});", out.text()));
    body.effect("return {SIZE, {}};".into());
    let (note, returns) = (
        "Writes the first `SIZE` bytes of `out`, reading none, and gives that size.",
        body.result("std::size_t"),
    );
    class.noted_method(body, note, Receiver::Const, &returns, "pack_into");
}

fn setter(class: &mut Class<'_>, plan: &RecordPlan<'_>, list: &List<'_>) {
    let (mut body, field) = (class.body(), names::field(list.field));
    let (entries, ty) =
        (body.range_parameter("entries", &body.ty(list.entry_type)), body.global("ListReport"));
    let report = body.define("const auto", "report", &format!("{field}.assign({entries})"));
    body.refuse_overflow(plan, list, &report);
    body.effect(format!("return {{{report}, {{}}}};"));
    let (note, returns) =
        (format!("Replaces the entries of `{field}`.\n{}", overflow_note(list)), body.result(&ty));
    class.noted_method(
        body,
        &note,
        Receiver::Mutable,
        &returns,
        &names::method("set", &list.field.name, ""),
    );
}

/// The variables of a packer.
struct Packer {
    out: Address,
    size: String,
    report: String,
}

impl Packer {
    fn tally(&self, own: &FieldPlan<'_>) -> String {
        format!("{}.{}", self.report, names::in_report(own.field))
    }
}

/// One list or option, while its input is read.
struct Target<'p> {
    own: &'p FieldPlan<'p>,
    packing: Option<&'p Packing>,
    /// For a list, how many entries it has room for; for an option, the variable that holds it.
    variable: String,
}

fn pack_lists<'p>(class: &mut Class<'_>, plan: &'p RecordPlan<'p>) {
    let mut body = class.body();
    let parameters: Vec<String> =
        plan.inputs.iter().map(|input| body.input_parameter(input)).collect();
    let ((out, size), ty) =
        (body.destination(plan, "SIZE"), body.global(&Companion::Report.of(plan.name())));
    let packer = Packer { out, size, report: body.define(&ty, "report", "{}") };
    plan.held_bytes.iter().for_each(|_| body.effect(format!("store({});", packer.out.text())));
    body.store_padding(plan, &packer.out);
    for (input, parameter) in plan.inputs.iter().zip(&parameters) {
        body.read_input(input, parameter, &packer);
    }
    let growing = plan.arguments().find(|own| own.list().is_some_and(|list| list.growth.is_some()));
    let size =
        growing.map_or("SIZE".into(), |own| format!("size_for({}.stored)", packer.tally(own)));
    body.effect(format!("{}.size = {size};", packer.report));
    for own in &plan.fields {
        match &own.content {
            Content::Count { counted, .. } if counted.is_argument => {
                body.store_count(
                    own.field,
                    &own.content,
                    &format!("{}.stored", packer.tally(counted)),
                    &packer.out,
                );
            }
            // Only an empty one has spare bytes, and a length that is known is quicker to zero.
            Content::List(List { growth: Some(growth), .. })
                if plan.size_for(1) == growth.offset + growth.stride && !growth.needs_rounding =>
            {
                body.nested(format!("if ({}.stored == 0) {{", packer.tally(own)), |body| {
                    body.zeros(&packer.out, growth.offset..plan.layout.size)
                });
            }
            Content::List(list) => {
                let (stored, size) =
                    (format!("{}.stored", packer.tally(own)), format!("{}.size", packer.report));
                body.zero_spare_entries(&list.columns, &stored, &packer.out, &size);
            }
            _ => {}
        }
    }
    for own in plan.arguments() {
        own.list().iter().for_each(|list| body.refuse_overflow(plan, list, &packer.tally(own)));
    }
    body.effect(format!("return {{{}, {{}}}};", packer.report));
    let summary = "Writes the first `size` bytes of the report to `out`, reading none.".to_owned();
    let (note, returns) = (
        joined([summary].into_iter().chain(plan.lists().map(overflow_note)), "\n"),
        body.result(&ty),
    );
    class.noted_method(body, &note, Receiver::Const, &returns, "pack_into");
}

impl Body<'_> {
    /// The parameters `out` and `size`, which must reach what is `needed`. Gives them as bytes.
    pub(super) fn destination(&mut self, plan: &RecordPlan<'_>, needed: &str) -> (Address, String) {
        let (out, size) = (self.parameter("out", "void*"), self.parameter("size", "std::size_t"));
        self.require_bytes(plan, &size, needed);
        (
            Address::of(self.define(
                "auto*",
                "bytes",
                &format!("static_cast<unsigned char*>({out})"),
            )),
            size,
        )
    }

    fn refuse_overflow(&mut self, plan: &RecordPlan<'_>, list: &List<'_>, tally: &str) {
        if list.overflow == Overflow::Error {
            let label = quoted(names::label(plan.name(), &list.field.name));
            self.guard(
                format!("{tally}.dropped > 0"),
                format!("return {{{{}}, detail::too_many({label}, {tally})}};"),
            );
        }
    }

    fn input_parameter(&mut self, input: &Input<'_>) -> String {
        let wish = |own: &FieldPlan<'_>| names::field(own.field);
        match input {
            Input::Entries(own) => {
                let entry = own.list().map(|list| self.ty(list.entry_type)).unwrap_or_default();
                self.range_parameter(&wish(own), &entry)
            }
            Input::OptionalStruct(own, packing) => self.parameter(
                &wish(own),
                &format!("const std::optional<{}>&", self.item(packing.source.name())),
            ),
            Input::Scene(scene) => {
                let name =
                    if let [(only, _)] = &scene.fills[..] { wish(only) } else { "lights".into() };
                self.range_parameter(&name, &self.item(scene.source.name()))
            }
        }
    }

    fn read_input<'p>(&mut self, input: &'p Input<'p>, parameter: &str, packer: &Packer) {
        let fills: Vec<(&FieldPlan<'_>, Option<&Packing>)> = match input {
            Input::Entries(own) => vec![(own, None)],
            Input::OptionalStruct(own, packing) => vec![(own, Some(packing))],
            Input::Scene(scene) => {
                scene.fills.iter().map(|(own, packing)| (own.as_ref(), Some(*packing))).collect()
            }
        };
        let targets: Vec<Target<'_>> = fills
            .into_iter()
            .map(|(own, packing)| Target { own, packing, variable: self.prepare(own, packer) })
            .collect();
        let offer = |body: &mut Self, given: &str| {
            targets.iter().for_each(|target| body.offer(target, given, packer))
        };
        match (input, &targets[..]) {
            (_, [only])
                if only.own.list().is_some() && !only.packing.is_some_and(Packing::skips_kinds) =>
            {
                self.store_each(only, parameter, packer)
            }
            (Input::OptionalStruct(..), _) => self.nested(format!("if ({parameter}) {{"), |body| {
                offer(body, &format!("*{parameter}"))
            }),
            _ => self.for_each("given", parameter, offer),
        }
        for target @ Target { own, packing, variable } in &targets {
            match &own.content {
                Content::Optional(option) => self.store_option(
                    variable,
                    own.field,
                    &Site::of_storage(&packer.out, &option.storage),
                ),
                Content::List(List { fallback: Some(light), .. }) => {
                    let light =
                        packing.map(|packing| self.authored(packing, light)).unwrap_or_default();
                    self.nested(format!("if ({}.stored == 0) {{", packer.tally(own)), |body| {
                        body.offer(target, &light, packer)
                    });
                }
                _ => {}
            }
        }
    }

    /// What `Target::variable` is to be.
    fn prepare(&mut self, own: &FieldPlan<'_>, Packer { out, size, .. }: &Packer) -> String {
        let Some(list) = own.list() else {
            return self.define(
                &self.field_type(own.field),
                &format!("first_{}", own.field.name),
                "{}",
            );
        };
        self.prepare_array(&Site::Columns(out.clone(), &list.columns));
        let capacity = list.capacity.map(|_| names::capacity(list.field));
        let Some(growth) = list.growth else { return capacity.unwrap_or_default() };
        let size =
            if growth.needs_rounding { format!("{size} / {WORD} * {WORD}") } else { size.clone() };
        let room = format!("({size} - {}) / {}", growth.offset, growth.stride);
        let room =
            capacity.map_or(room.clone(), |capacity| format!("detail::least({room}, {capacity})"));
        self.define("const std::size_t", "room", &room)
    }

    /// Stores what is `given`, if its kind is stored and there is room.
    fn offer(
        &mut self,
        Target { own, packing, variable }: &Target<'_>,
        given: &str,
        packer: &Packer,
    ) {
        let tally = packer.tally(own);
        let room = if own.is_optional() { "1" } else { variable };
        let store = |body: &mut Self, entry: &str| {
            let exit = match own.is_optional() {
                true => format!("{variable} = {entry};"),
                false => store_entry(own, entry, &format!("{tally}.stored - 1"), packer),
            };
            body.guard(format!("detail::admit({tally}, {room})"), exit);
        };
        match packing {
            Some(packing) => self.with_packed(packing, given, store),
            None => store(self, given),
        }
    }

    /// A quicker loop, for a list that takes every one of its input's `entries`.
    fn store_each(
        &mut self,
        Target { own, packing, variable }: &Target<'_>,
        entries: &str,
        packer: &Packer,
    ) {
        let mut opening = String::new();
        let statements = self.block(|body| {
            let [given, index] = ["given", "index"].map(|wish| body.local(wish));
            let lambda = format!("[&](const auto& {given}, std::size_t {index}) LIGHTGEN_IN_LINE");
            opening = format!(
                "{} = detail::store_each({entries}, {variable}, {lambda} {{",
                packer.tally(own)
            );
            let store =
                |body: &mut Self, entry: &str| body.effect(store_entry(own, entry, &index, packer));
            match packing {
                Some(packing) => body.with_packed(packing, &given, store),
                None => store(body, &given),
            }
        });
        self.compound(vec![(opening, statements)], "});");
    }
}

fn store_entry(list: &FieldPlan<'_>, entry: &str, index: &str, packer: &Packer) -> String {
    format!(
        "{}({entry}, {index}, {});",
        names::method("store", &list.field.name, "_entry"),
        packer.out.text()
    )
}
