//! The groups and the pipelines that a target cannot express, and the way out.

use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::keyword::Stage;
use crate::layout::Selection;
use crate::model::{Entry, Group, Resource};
use crate::targets::{Api, Files, Target};

/// A reason, and what to do instead.
type Obstacle = (String, &'static str);

pub(super) fn refuse(selection: &Selection<'_>, target: Target, diagnostics: &mut Diagnostics) {
    if target.capabilities().files == Files::OneBinary {
        let warning = selection.binding_headers().next().map(|first| {
            let warning = Diagnostic::warning(format!(
                "target `{target}` holds only buffers, each at its own `group` and `binding`"
            ));
            warning
                .label(&first.name.span, "this is left out")
                .help("reflect a shader that includes the pipeline's GLSL instead")
        });
        return warning.into_iter().for_each(|warning| diagnostics.push(warning));
    }
    for group in &selection.groups {
        let opt_out = format!("give group `{}` a `targets` list without `{target}`", group.name());
        refuse_entries(
            group,
            (&format!("target `{target}`"), &opt_out),
            |entry| in_shaders(entry, target),
            diagnostics,
        );
    }
    for pipeline in &selection.pipelines {
        let groups =
            pipeline.groups.iter().filter(|group| !group.is_for(target)).map(|group| group.name());
        let push = pipeline.push.iter().filter(|push| !push.is_for(target)).map(|push| push.name());
        for part in groups.chain(push) {
            let name = pipeline.name();
            diagnostics.push(
                Diagnostic::error(format!("target `{target}` cannot express pipeline `{name}`: `{part}` is not for that target"))
                    .at(&name.span)
                    .help(format!("give the pipeline a `targets` list without `{target}` too")),
            );
        }
    }
}

/// `subject` is what cannot express them, and `opt_out` says how to stop asking it.
pub(super) fn refuse_entries(
    group: &Group,
    (subject, opt_out): (&str, &str),
    obstacle: impl Fn(&Entry) -> Option<Obstacle>,
    diagnostics: &mut Diagnostics,
) {
    for entry in &group.entries {
        if let Some((reason, way_out)) = obstacle(entry) {
            let message =
                format!("{subject} cannot express `{}.{}`: {reason}", group.name(), entry.name);
            diagnostics.push(
                Diagnostic::error(message)
                    .at(&entry.ty_span)
                    .help(way_out)
                    .help(format!("or {opt_out}")),
            );
        }
    }
}

fn in_shaders(entry: &Entry, target: Target) -> Option<Obstacle> {
    let capabilities = target.capabilities();
    match &entry.resource {
        Resource::Buffer { buffer, .. } if !buffer.is_for(target) => Some((
            format!("`{}` is not for that target", buffer.name()),
            "add it to the buffer's `targets`",
        )),
        _ if capabilities.api == Some(Api::WebGpu) => in_webgpu(entry),
        Resource::CombinedSampler(_) if !capabilities.has_combined_samplers => Some(combined()),
        own if own.is_in(capabilities) => None,
        _ if capabilities.has_separate_textures => Some((
            "it has no qualifier for this format".into(),
            "use `rgba8unorm`, or only `write` it",
        )),
        other => Some((
            format!("it has no `{}`", other.type_name()),
            "use a combined sampler, such as `sampler2D` or `samplerCube`",
        )),
    }
}

fn combined() -> Obstacle {
    ("it has no combined samplers".into(), "bind a texture and a `sampler` apart")
}

/// It holds for wgpu too.
pub(super) fn in_webgpu(entry: &Entry) -> Option<Obstacle> {
    if matches!(entry.resource, Resource::CombinedSampler(_)) {
        return Some(combined());
    }
    if entry.resource.is_written() && entry.stages.contains(&Stage::Vertex) {
        return Some((
            "the vertex stage may not see what is writable".into(),
            "leave `vertex` out of its `visibility`, or make it read-only",
        ));
    }
    let other = entry.stages.iter().find(|stage| !Stage::USUAL.contains(stage));
    let is_unseen = Stage::USUAL.iter().all(|stage| !entry.stages.contains(stage));
    other.filter(|_| is_unseen).map(|stage| {
        (
            format!("it has no `{stage}` stage"),
            "add `vertex`, `fragment` or `compute` to its `visibility`",
        )
    })
}
