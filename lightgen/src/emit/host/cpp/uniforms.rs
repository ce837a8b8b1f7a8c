//! The GL calls that upload a `loose` buffer.

use super::body::{Class, Receiver};
use super::memory::Address;
use super::module::Module;
use super::names::{self, Companion};
use super::text::{comment, quoted};
use crate::emit::host::braces::sites::Address as _;
use crate::plan::{Due, RecordPlan, Upload, Uploads};
use crate::scalar::Scalar;

pub(super) fn declare_table(class: &mut Class<'_>, Uploads { calls, .. }: &Uploads) {
    let (doc, ty) = (
        comment("", "Every uniform, so that their locations can be looked up once."),
        class.body().global("LooseUniform"),
    );
    class.line(&doc, &format!("static constexpr std::array<{ty}, {}> UNIFORMS{{{{", calls.len()));
    for (index, call @ Upload { name, entries, bytes, .. }) in calls.iter().enumerate() {
        let (name, gl_type, size) = (quoted(name), call.gl_type(), bytes.end - bytes.start);
        class.line(
            "",
            &format!("  {{{index}, {name}, {gl_type:#x}, {entries}, {}, {size}}},", bytes.start),
        );
    }
    class.line("", "}};");
}

pub(super) fn declare_program(
    module: &Module<'_>,
    plan: &RecordPlan<'_>,
    Uploads { counts, calls }: &Uploads,
) {
    let members = ["counts", "upload"].map(str::to_owned).into_iter();
    let mut class = Class::new(module, Companion::Program.of(plan.name()), members);
    class.line(
        &comment("", "The counts that the program was last given."),
        &format!("std::array<std::uint32_t, {}> counts{{}};", counts.len()),
    );
    let mut body = class.body();
    let (packed, size) =
        (body.parameter("packed", "const void*"), body.parameter("size", "std::size_t"));
    let (set, ty) = (body.generic_parameter("set_uniform", "Set", None), body.item(plan.name()));
    body.require_bytes(plan, &size, &format!("{ty}::SIZE"));
    let bytes = Address::of(body.define(
        "const auto*",
        "bytes",
        &format!("static_cast<const unsigned char*>({packed})"),
    ));
    let count = |index: usize| {
        counts
            .get(index)
            .map(|own| bytes.plus(own.start).load(Scalar::U32).text)
            .unwrap_or_default()
    };
    for (index, call) in calls.iter().enumerate() {
        let make =
            format!("{set}({ty}::UNIFORMS[{index}], {});", bytes.plus(call.bytes.start).text());
        match call.due {
            Due::Always => body.effect(make),
            Due::CountChanged(own) => body.guard(format!("{} != counts[{own}]", count(own)), make),
            Due::CountIsNotZero(own) => body.guard(format!("{} != 0", count(own)), make),
        }
    }
    (0..counts.len()).for_each(|index| body.effect(format!("counts[{index}] = {};", count(index))));
    body.effect("return {};".into());
    let note = format!(
        "Calls `{set}(uniform, data)` for each uniform that the packed bytes must set.\n\
         A counted list or option is left out while it is empty, and a count while the program holds it."
    );
    let returns = body.result("");
    class.noted_method(body, &note, Receiver::Mutable, &returns, "upload");
    let note = format!(
        "What one GL program holds of `{}`. Keep one for each program.",
        names::item(plan.name())
    );
    class.finish(&comment("", &note), "");
}
