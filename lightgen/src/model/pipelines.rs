//! A pipeline, whose parts must fit one shader.

use std::collections::HashMap;
use std::rc::Rc;

use super::bindings::{Group, Pipeline, bound};
use super::definitions::Header;
use super::fault::{Fault, Resolved, fault, report, report_all};
use super::scope::{Definition, Scope};
use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::keyword::Space;
use crate::naming::snake;
use crate::source::Name;
use crate::syntax::{self, ItemKind};

pub(super) fn pipeline(
    header: Header,
    written: &syntax::Pipeline,
    scope: Scope<'_>,
    diagnostics: &mut Diagnostics,
) -> Resolved<Pipeline> {
    let errors_before = diagnostics.error_count();
    let groups = written.groups.iter().map(|name| {
        let is_group = |kind: &ItemKind| matches!(kind, ItemKind::Group(_));
        match scope.item(name, is_group)? {
            Some(Definition::Group(group)) => Ok(Rc::clone(group)),
            _ => Err(unknown("group", name, is_group, scope)),
        }
    });
    let groups = report_all(groups, diagnostics);
    let vertices = written.vertices.iter().map(|name| {
        let is_vertex = |kind: &ItemKind| matches!(kind, ItemKind::Vertex(_));
        match scope.item(name, is_vertex)? {
            Some(Definition::Vertex(vertex)) => Ok(Rc::clone(vertex)),
            _ => Err(unknown("vertex", name, is_vertex, scope)),
        }
    });
    let vertices = report_all(vertices, diagnostics);
    let push = written.push.as_ref().map(|name| {
        let is_buffer = |kind: &ItemKind| matches!(kind, ItemKind::Buffer(..));
        match scope.item(name, is_buffer)? {
            Some(Definition::Buffer(buffer)) if buffer.space == Space::Push => {
                Ok(Rc::clone(buffer))
            }
            Some(_) => fault(
                format!("`{name}` is no push block"),
                &name.span,
                "give it `space = \"push\"`, or put it in a group",
            ),
            None => Err(unknown("buffer", name, is_buffer, scope)),
        }
    });
    let push = report(push.transpose(), diagnostics).ok_or(Fault::Reported)?;
    let mut pipeline = Pipeline {
        header,
        groups: groups?,
        vertices: vertices?,
        push,
        targets: written.targets.clone(),
    };
    refuse_shared_places(&pipeline, written, diagnostics);
    if diagnostics.error_count() == errors_before {
        pipeline.groups.sort_by_key(|group| group.index);
        refuse_shared_names(&pipeline, diagnostics);
    }
    if diagnostics.error_count() == errors_before { Ok(pipeline) } else { Err(Fault::Reported) }
}

fn unknown(noun: &str, name: &Name, is_wanted: fn(&ItemKind) -> bool, scope: Scope<'_>) -> Fault {
    let error = Diagnostic::error(format!("there is no {noun} `{name}`")).at(&name.span);
    error.suggest(&name.value, scope.names(is_wanted)).into()
}

fn clash(message: String, [first, second]: [&Name; 2], help: impl Into<String>) -> Diagnostic {
    Diagnostic::error(message).at(&second.span).label(&first.span, "the other one").help(help)
}

fn refuse_shared_places(
    pipeline: &Pipeline,
    written: &syntax::Pipeline,
    diagnostics: &mut Diagnostics,
) {
    let mut indices = HashMap::new();
    for (group, name) in pipeline.groups.iter().zip(&written.groups) {
        if let Some(other) = indices.insert(group.index, name) {
            let message =
                format!("the groups `{other}` and `{name}` both have index {}", group.index);
            diagnostics.push(clash(message, [other, name], "give one another `index`"));
        }
    }
    let mut locations: HashMap<u32, (&Name, u32)> = HashMap::new();
    for (vertex, name) in pipeline.vertices.iter().zip(&written.vertices) {
        if let Some((location, (other, end))) =
            vertex.locations().find_map(|own| Some((own, *locations.get(&own)?)))
        {
            let message = format!("`{other}` and `{name}` both take location {location}");
            diagnostics.push(clash(
                message,
                [other, name],
                format!("give `{name}` `first_location = {end}`, or later"),
            ));
        }
        locations.extend(vertex.locations().map(|own| (own, (name, vertex.locations().end))));
    }
}

/// Each is a global in some language.
fn refuse_shared_names(pipeline: &Pipeline, diagnostics: &mut Diagnostics) {
    let entries =
        pipeline.groups.iter().flat_map(|group| &group.entries).map(|entry| entry.name.clone());
    let inputs = pipeline
        .vertices
        .iter()
        .flat_map(|vertex| &vertex.record.fields)
        .map(|field| field.name.clone());
    let push = pipeline.push.iter().map(|push| {
        push.instance.clone().unwrap_or(push.name().span.with(snake(&push.name().value)))
    });
    let subject = format!("pipeline `{}`", pipeline.name());
    let errors_before = diagnostics.error_count();
    refuse_repeats(&subject, entries.chain(inputs.clone()).chain(push.clone()), diagnostics);
    if diagnostics.error_count() == errors_before {
        let push = pipeline.push.as_ref().and_then(|push| push.globals()).unwrap_or(push.collect());
        let entries = bound(&pipeline.groups).into_iter().flat_map(|own| own.globals());
        refuse_repeats(&subject, entries.chain(inputs).chain(push), diagnostics);
    }
}

/// The members of a block with no instance are globals, as the other entries are.
pub(super) fn refuse_shared_globals(group: &Rc<Group>, diagnostics: &mut Diagnostics) {
    let globals = bound([group]).into_iter().flat_map(|own| own.globals());
    refuse_repeats(&format!("group `{}`", group.name()), globals, diagnostics);
}

fn refuse_repeats(subject: &str, names: impl Iterator<Item = Name>, diagnostics: &mut Diagnostics) {
    let mut seen = HashMap::new();
    for name in names {
        if let Some(other) = seen.insert(name.value.clone(), name.clone()) {
            let message = format!("{subject} has two things called `{name}`");
            diagnostics.push(clash(message, [&other, &name], "rename one"));
        }
    }
}
