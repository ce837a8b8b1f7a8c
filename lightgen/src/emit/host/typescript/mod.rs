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
mod enums;
mod expressions;
mod flattened;
mod functions;
mod held;
mod inputs;
mod lights;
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
use crate::emit::job::{Job, ShaderText};
use crate::layout::Selection;
use crate::plan::{Inputs, Planner, RecordPlan};
use crate::targets::Target;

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
    let (names, aliases) = clashes::check(&selection, &plans, shaders, diagnostics);
    if diagnostics.error_count() > errors_before {
        return None;
    }
    let module = Module::new(&selection, &plans, names);
    selection.constants.iter().for_each(|constant| constants::of_schema(&module, constant));
    selection.enums.iter().for_each(|item| enums::declare(&module, item));
    selection.lights.iter().for_each(|light| lights::declare(&module, light));
    plans.iter().for_each(|plan| declare_record(&module, plan));
    selection.sample.iter().for_each(|record| types::declare_sample(&module, record));
    functions::declare(&module, &selection.functions);
    let (marker, code) = (job.origin.marker_comment(), diagnostics.ok(module.finish())?);
    // A file with no export would be a script, and could not be imported.
    let code = if code.is_empty() { "\nexport {};\n".into() } else { code };
    let aliases: String = aliases.iter().map(|alias| format!("\n{alias}")).collect();
    Some(marker + &code + &aliases + &shader_constants(&selection, shaders))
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
