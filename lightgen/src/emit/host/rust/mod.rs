//! Rust with no dependencies, no `unsafe` and no allocation.
//!
//! Where it disagrees with the model: a struct here is plain data in Rust's own layout, and only
//! its `store` and `load` functions know the offsets. A buffer's lists are not among its fields;
//! they are passed to the packer as slices or iterators, so it needs neither a `Vec` nor a lifetime.

mod assignments;
mod clashes;
mod code;
mod codec;
mod constants;
mod decoders;
#[cfg(feature = "derive")]
pub(crate) mod derive;
mod derives;
mod descriptions;
mod enums;
mod expression;
mod functions;
mod items;
mod lights;
mod links;
mod load;
mod maths;
mod names;
mod operations;
mod packers;
mod packings;
mod print;
mod records;
mod scenes;
mod store;
mod structs;
mod support;
mod traits;
mod twins;
mod uniforms;
mod updates;
mod values;
mod wgpu;

use items::declarations;
use support::Support;

use crate::diagnostic::Diagnostics;
use crate::emit::job::{Job, ShaderText};
use crate::plan::descriptions::describe;
use crate::plan::{Inputs, Planner};
use crate::targets::Target;
use derives::Derives;
use quote::quote;
use traits::{Implementor, Lists};

pub(in crate::emit) fn emit(
    job: &Job<'_>,
    shaders: &[ShaderText],
    diagnostics: &mut Diagnostics,
) -> Option<String> {
    let (selection, errors_before) = (job.select(Target::Rust), diagnostics.error_count());
    let plans = Planner::new(Inputs::Authored).selection(&selection);
    let twins = job.layout.schema.rust.twins.as_ref();
    let (mut types, values) = clashes::check(&selection, &plans, twins.is_some(), diagnostics);
    clashes::check_shader_constants(&selection, items::quoted(job, shaders), diagnostics);
    let support =
        Support::new(values, diagnostics.ok(Derives::new(&job.layout.schema.rust.plain_derives))?);
    let linked = job.linked(Target::Rust);
    let adopted = job.layout.links.iter().map(|link| {
        links::adopt(&links::module(link), &selection.from(link, &linked), &plans, &support)
    });
    let mut items: Vec<_> = adopted.collect();
    let own_plans: Vec<_> = plans.iter().filter(|plan| !linked.has(plan.name())).cloned().collect();
    let own = selection.without(&linked);
    items.extend(declarations(&own, &own_plans, &support));
    items.extend(own_plans.iter().map(|plan| {
        Implementor::generated(plan, quote!(), false).implement(plan, &Lists::of(plan))
    }));

    let described = describe(&own, job.layout);
    for description in &described {
        types.claim(names::ty(&description.name.value).to_string(), &description.name, diagnostics);
        description.check("Rust", diagnostics);
        items.push(descriptions::declare(description));
    }
    if job.layout.schema.rust.uses_wgpu {
        items.push(wgpu::declare(&own, job.layout, &mut types, diagnostics));
    }
    if let Some(twins) = twins {
        let plans: Vec<_> =
            plans.iter().filter(|plan| !plan.layout.record.is_vertex).cloned().collect();
        let fitted =
            job.fit(&selection.without_vertices(), Target::Rust, &Default::default(), diagnostics)?;
        items.push(diagnostics.ok(twins::declare(
            &fitted,
            &plans,
            (twins, &linked),
            &mut types,
            &support,
        ))?);
    }
    items.push(functions::of_libraries(&support));
    items.push(items::shader_constants(&own, items::quoted(job, shaders)));
    let rows = descriptions::row_types(&described);
    let shared = links::error_and_traits(job.layout, &support);
    items.extend([links::declare(job), support.module(&quote!(#shared #rows))]);
    if diagnostics.error_count() > errors_before {
        return None;
    }
    let text = diagnostics.ok(print::file(job.origin.stem(), &items))?;
    Some(format!("{}\n{text}", job.origin.marker_comment()))
}
