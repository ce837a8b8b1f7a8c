//! TypeScript with no dependencies, whose unused parts drop out of a bundle.
//!
//! Where it disagrees with the model: it has no vectors, and its callers may have no types. So a
//! value is checked where it is read, and is from then on one expression for each lane. A packed
//! struct is never an object; its lanes go straight to memory, which leaves no garbage.

mod arithmetic;
mod body;
mod calls;
mod clashes;
mod code;
mod constants;
mod decoders;
mod defaults;
mod descriptions;
mod enums;
mod expressions;
mod flattened;
mod functions;
mod held;
mod inputs;
mod lights;
mod links;
mod lists;
mod literals;
mod load;
mod loops;
mod memory;
mod module;
mod names;
mod packers;
mod packings;
mod records;
mod runtime;
mod store;
mod text;
mod types;
mod uniforms;
mod updates;

use module::Module;

use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::emit::host::braces::facts;
use crate::emit::host::braces::wrap::wrapped;
use crate::emit::job::{Job, ShaderText};
use crate::emit::text::STAMP_NOTE;
use crate::layout::{Linked, Selection};
use crate::plan::descriptions::describe;
use crate::plan::{Inputs, Planner, RecordPlan};
use crate::targets::Target;
use std::rc::Rc;

pub(in crate::emit) fn emit(
    job: &Job<'_>,
    shaders: &[ShaderText],
    diagnostics: &mut Diagnostics,
) -> Option<String> {
    let (selection, errors_before) = (job.select(Target::TypeScript), diagnostics.error_count());
    if job.origin.stem().ends_with(".d") {
        let message =
            format!("TypeScript would take `{}.ts` for a file of declarations", job.origin.stem());
        diagnostics.push(Diagnostic::error(message).help("rename the schema"));
    }
    let plans = Planner::new(Inputs::Authored).selection(&selection);
    let (mut names, aliases) = clashes::check(&selection, &plans, shaders, diagnostics);
    descriptions::claim_names(&selection, job.layout, &mut names, diagnostics);
    facts::claim_texts(&selection, shaders, &mut names, diagnostics);
    if diagnostics.error_count() > errors_before {
        return None;
    }
    let module = Module::new(&selection, &plans, names);
    let linked = job.linked(Target::TypeScript);
    declare_items(&module, &selection, &plans, &linked);
    for own in describe(&selection, job.layout) {
        module.within(linked.owner(&own.header.name), || {
            descriptions::declare(&module, &own, job.layout)
        });
    }
    let links = &job.layout.links;
    links.iter().for_each(|link| module.import_value(link, &link.stamp()));
    links.iter().take(1).for_each(|first| module.import_value(first, runtime::ERROR));
    aliases.into_iter().for_each(|alias| module.export(alias));
    // A bundler overlooks a missing import that nothing reads.
    let linked =
        links.iter().map(|link| link.stamp()).reduce(|all, next| format!("{all} && {next}"));
    let stamp =
        format!("export const {}: true = {};", job.stamp(), linked.as_deref().unwrap_or("true"));
    module.export(text::jsdoc("", STAMP_NOTE) + &wrapped(&stamp, 0));

    let code = diagnostics.ok(module.finish())?;
    Some(job.origin.marker_comment() + &code + &shader_constants(&selection, shaders))
}

fn declare_items(
    module: &Module<'_>,
    selection: &Selection<'_>,
    plans: &[Rc<RecordPlan<'_>>],
    linked: &Linked<'_>,
) {
    for item in &selection.constants {
        module.within(linked.owner(&item.header.name), || constants::of_schema(module, item));
    }
    for item in &selection.enums {
        module.within(linked.owner(&item.header.name), || enums::declare(module, item));
    }
    for light in &selection.lights {
        module.within(linked.owner(&light.header.name), || lights::declare(module, light));
    }
    for plan in plans {
        module.within(linked.owner(plan.name()), || declare_record(module, plan));
    }
    if let Some(record) = selection.sample {
        module.within(linked.owner(record.name()), || types::declare_sample(module, record));
    }
    for name in selection.functions.iter().map(|function| &function.header.name) {
        linked.owner(name).iter().for_each(|link| module.import_value(link, &names::value(name)));
    }
    functions::declare(module, &selection.without(linked).functions);
}

fn declare_record(module: &Module<'_>, plan: &RecordPlan<'_>) {
    types::declare(module, plan);
    constants::of_record(module, plan);
    packers::declare(module, plan);
    updates::declare(module, plan);
    records::declare(module, plan);
    load::declare(module, plan);
    if let Some(packing) = module.packing_of(&plan.layout.record) {
        decoders::declare(module, packing, plan);
        packings::declare(module, packing, plan);
    }
    plan.uploads().iter().for_each(|uploads| uniforms::declare(module, plan, uploads));
}

fn shader_constants(selection: &Selection<'_>, shaders: &[ShaderText]) -> String {
    let texts = facts::shader_texts(selection, shaders).into_iter().map(|(name, note, source)| {
        format!(
            "\n{}export const {name}: string = {};\n",
            text::jsdoc("", &note),
            text::template(source)
        )
    });
    texts.collect()
}
