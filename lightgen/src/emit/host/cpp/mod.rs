//! One C++17 header, with no exception, RTTI, allocation or undefined behaviour.
//!
//! Where it disagrees with the model: as in Rust, a struct is plain data in the language's own
//! layout, and a buffer's lists are passed to its packer. A vector may be the engine's own type, so
//! arithmetic is on single lanes. Types come first, and the bodies of their functions last.

mod arithmetic;
mod assertions;
mod body;
mod clashes;
mod code;
mod descriptions;
mod enums;
mod expressions;
mod functions;
mod header;
mod home;
mod lights;
mod links;
mod load;
mod maths;
mod memory;
mod module;
mod names;
mod packers;
mod packings;
mod records;
mod runtime;
mod store;
mod text;
mod twins;
mod types;
mod uniforms;
mod updates;
mod values;

use home::Home;
use module::{Module, Part};

use crate::diagnostic::Diagnostics;
use crate::emit::host::braces::facts::claim_texts;
use crate::emit::job::{Job, ShaderText};
use crate::model::Light;
use crate::plan::descriptions::describe;
use crate::plan::{Inputs, Planner};
use crate::targets::Target;

pub(in crate::emit) fn emit(
    job: &Job<'_>,
    shaders: &[ShaderText],
    diagnostics: &mut Diagnostics,
) -> Option<String> {
    let (selection, errors_before) = (job.select(Target::Cpp), diagnostics.error_count());
    let (schema, plans) =
        (&job.layout.schema, Planner::new(Inputs::Authored).selection(&selection));
    let shaders = if schema.cpp.omits_shader_text { &[] } else { shaders };
    let fitted = match links::has_twins(schema) {
        true => Some(job.fit(
            &selection.without_vertices(),
            Target::Cpp,
            &Default::default(),
            diagnostics,
        )?),
        false => None,
    };
    let mut names = clashes::check(&selection, &plans, shaders, fitted.is_some(), diagnostics);
    for description in describe(&selection, job.layout) {
        names.claim(names::item(&description.name), &description.name, diagnostics);
        description.check("C++", diagnostics);
    }
    claim_texts(&selection, shaders, &mut names, diagnostics);
    let home = diagnostics.ok(Home::new(job.origin.stem(), schema.cpp.namespace.as_ref()));
    let module = Module::new(
        home.filter(|_| diagnostics.error_count() == errors_before)?,
        schema,
        job.linked(Target::Cpp),
        names,
    );
    for link in &job.layout.links {
        let adopted =
            diagnostics.ok(links::adopt(link, &selection.from(link, &module.linked), schema))?;
        if !adopted.is_empty() {
            module.add(Part::Types, &adopted);
        }
    }
    let selection = selection.without(&module.linked);
    let own_plans: Vec<_> =
        plans.iter().filter(|plan| !module.linked.has(plan.name())).cloned().collect();

    selection.constants.iter().for_each(|constant| values::declare_constant(&module, constant));
    selection.enums.iter().for_each(|item| enums::declare(&module, item));
    selection.sample.iter().for_each(|record| records::declare_sample(&module, record));
    // The other functions may call the schema's, so those are defined first.
    selection.functions.iter().for_each(|function| functions::declare(&module, function));
    let (structs, buffers) = own_plans.split_at(selection.structs.len());
    let (early, late): (Vec<&Light>, Vec<_>) =
        selection.lights.iter().copied().partition(|light| !lights::holds_structs(light));
    early.iter().for_each(|light| lights::declare(&module, light));
    late.iter().for_each(|light| lights::announce(&module, light));
    structs
        .iter()
        .for_each(|plan| records::declare(&module, plan, selection.packing_of(plan.layout)));
    late.iter().for_each(|light| lights::declare(&module, light));
    buffers.iter().for_each(|plan| records::declare(&module, plan, None));
    descriptions::declare(&module, &describe(&selection, job.layout));
    let in_blocks: Vec<_> =
        plans.iter().filter(|plan| !plan.layout.record.is_vertex).cloned().collect();
    fitted.iter().for_each(|fitted| twins::declare(&module, fitted, &in_blocks));
    let text = header::text(job, module, &selection, &own_plans, shaders);
    Some(job.origin.marker_comment() + &diagnostics.ok(text)?)
}
