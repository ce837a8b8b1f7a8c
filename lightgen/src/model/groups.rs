//! A group, and what each of its entries binds.

use std::collections::HashMap;
use std::rc::Rc;

use super::bindings::{Entry, Group, Resource};
use super::definitions::{Buffer, Header};
use super::fault::{Resolved, fault, report, report_all};
use super::resources::{
    Dimension, SampleType, Sampler, StorageTexture, TexelAccess, TexelFormat, Texture,
};
use super::scope::{Definition, Scope};
use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::keyword::{Access, Keyword, Space, Stage};
use crate::limits::HIGHEST_PLACE;
use crate::syntax::{self, ExprKind, ItemKind, TypeExpr};

pub(super) fn group(
    header: Header,
    written: &syntax::Group,
    scope: Scope<'_>,
    diagnostics: &mut Diagnostics,
) -> Resolved<Group> {
    let index =
        written.index.as_ref().map(|index| scope.integer(index, "`index`", 0..=HIGHEST_PLACE));
    let index =
        report(index.transpose(), diagnostics).flatten().map_or(0, |index| index.value as u32);
    let mut next_binding = 0;
    let entries = written.entries.iter().map(|own| {
        let stated = own
            .binding
            .as_ref()
            .map(|binding| scope.integer(binding, "`binding`", 0..=HIGHEST_PLACE));
        let binding = stated.transpose()?.map_or(next_binding, |binding| binding.value as u32);
        next_binding = binding + 1;
        entry(own, binding, written, scope)
    });
    let mut entries = report_all(entries, diagnostics)?;
    let (mut names, mut bindings) = (HashMap::new(), HashMap::new());
    let clashes = entries.iter().map(|Entry { name, binding, .. }| -> Resolved<()> {
        let (message, other, help) =
            match (names.insert(&name.value, name), bindings.insert(binding, name)) {
                (Some(other), _) => {
                    (format!("two entries are named `{name}`"), other, "rename one")
                }
                (_, Some(other)) => (
                    format!("`{other}` and `{name}` are both at binding {binding}"),
                    other,
                    "give one another `binding`; an entry without one follows the entry before it",
                ),
                _ => return Ok(()),
            };
        Err(Diagnostic::error(message)
            .at(&name.span)
            .label(&other.span, "the other one")
            .help(help)
            .into())
    });
    report_all(clashes, diagnostics)?;
    entries.sort_by_key(|entry| entry.binding);
    Ok(Group { header, index, entries, targets: written.targets.clone() })
}

fn entry(
    written: &syntax::Entry,
    binding: u32,
    group: &syntax::Group,
    scope: Scope<'_>,
) -> Resolved<Entry> {
    let name = &written.name;
    if let Some(other) = scope.declarations.get(name.value.as_str()) {
        let error =
            Diagnostic::error(format!("the entry's name `{name}` is already taken")).at(&name.span);
        return Err(error
            .label(&other.item.name.span, "by this")
            .help("a shader has one namespace; rename one of them")
            .into());
    }
    let resource = with_filtering(resource(written, scope)?, written)?;
    let count = written
        .count
        .as_ref()
        .map(|count| scope.integer(count, "`count`", 1..=u32::MAX.into()))
        .transpose()?;
    let stages = match written.visibility.as_ref().or(group.visibility.as_ref()) {
        Some(stated) => stated.value.iter().copied().collect(),
        None => Stage::USUAL
            .into_iter()
            .filter(|stage| *stage != Stage::Vertex || !resource.is_written())
            .collect(),
    };
    let (doc, ty_span, count) =
        (written.doc.clone(), written.ty.span.clone(), count.map(|count| count.value as u32));
    Ok(Entry { name: name.clone(), doc, ty_span, binding, stages, count, resource })
}

fn resource(written: &syntax::Entry, scope: Scope<'_>) -> Resolved<Resource> {
    let is_buffer = |kind: &ItemKind| matches!(kind, ItemKind::Buffer(..));
    let TypeExpr { name, span, element, .. } = &written.ty;
    if element.is_none()
        && let Some(Definition::Buffer(buffer)) = scope.item(name, is_buffer)?
    {
        return bound_buffer(buffer, written);
    }
    let Some(resource) = built_in(&written.ty)? else {
        let textures = Texture::all().flat_map(|own| [own.in_wgsl(), own.as_combined_sampler()]);
        let others = ["sampler", "sampler_comparison", "acceleration_structure"];
        let choices: Vec<String> =
            scope.names(is_buffer).chain(others).map(String::from).chain(textures).collect();
        let error =
            Diagnostic::error(format!("`{}` is no buffer, texture or sampler", span.text()))
                .at(span);
        if scope.names(|kind| matches!(kind, ItemKind::Struct(_))).any(|own| own == name.value) {
            let help = format!("bind a `[buffer.X]` that has a field of type `{name}`");
            return Err(error.help(help).into());
        }
        if name.value.to_lowercase().starts_with("texture") && !name.value.contains('_') {
            return Err(error.help("write a texture as in WGSL, such as `texture_2d<f32>`").into());
        }
        return Err(error.suggest(span.text(), choices.iter().map(String::as_str)).into());
    };
    match (&written.dynamic, &written.access) {
        (Some(key), _) => fault("only a buffer can be `dynamic`", key, "remove the key"),
        (_, Some(key)) => {
            fault("`access` is for buffers", &key.span, "a storage texture's is part of its type")
        }
        _ => Ok(resource),
    }
}

fn bound_buffer(buffer: &Rc<Buffer>, written: &syntax::Entry) -> Resolved<Resource> {
    let (name, space) = (buffer.name(), buffer.space);
    match (space, &written.access) {
        _ if buffer.form.is_reference => fault(
            format!("`{name}` is a `reference`, which is in no group"),
            &written.ty.span,
            "reach it through a field with `points_to`",
        ),
        (Space::Push, _) => fault(
            format!("`{name}` is a push block, which is in no group"),
            &written.ty.span,
            "name it as a pipeline's `push`",
        ),
        (Space::Loose, _) => fault(
            format!("`{name}` is loose uniforms, which are in no group"),
            &written.ty.span,
            "make it a `uniform` buffer",
        ),
        (Space::Uniform, Some(access)) if access.value == Access::ReadWrite => fault(
            "a shader cannot write to a `uniform` buffer",
            &access.span,
            "use `space = \"storage\"`, or remove `access`",
        ),
        (_, access) => Ok(Resource::Buffer {
            buffer: Rc::clone(buffer),
            access: access.as_ref().map_or(buffer.access, |access| access.value),
            is_dynamic: written.dynamic.is_some(),
        }),
    }
}

fn built_in(ty: &TypeExpr) -> Resolved<Option<Resource>> {
    let name = ty.name.value.as_str();
    let is_storage =
        |dimension: &Dimension| name.strip_prefix("texture_storage_") == Some(&dimension.in_wgsl());
    if let Some(dimension) = StorageTexture::DIMENSIONS.into_iter().find(is_storage) {
        let (Some(format), Some(syntax::Expr { kind: ExprKind::Name(access), span })) =
            (&ty.element, &ty.length)
        else {
            return fault(
                "a storage texture needs a format and an access",
                &ty.span,
                format!("write `{name}<rgba8unorm, write>`"),
            );
        };
        let access = TexelAccess::parse(access).map_err(|error| error.at(span))?;
        let format =
            TexelFormat::all().find(|own| own.name() == format.name.value).ok_or_else(|| {
                let choices: Vec<String> = TexelFormat::all().map(TexelFormat::name).collect();
                let error = Diagnostic::error(format!(
                    "no storage texture has the format `{}`",
                    format.name
                ));
                error
                    .at(&format.span)
                    .suggest(&format.name.value, choices.iter().map(String::as_str))
            })?;
        return Ok(Some(Resource::StorageTexture(StorageTexture { dimension, format, access })));
    }
    let spelling = match (&ty.element, &ty.length) {
        (None, _) => name.to_owned(),
        (Some(element), None) if element.element.is_none() => format!("{name}<{}>", element.name),
        _ => return Ok(None),
    };
    let others = [
        Resource::Sampler(Sampler::Filtering),
        Resource::Sampler(Sampler::Comparison),
        Resource::AccelerationStructure,
    ];
    let textures =
        Texture::all().flat_map(|own| [Resource::Texture(own), Resource::CombinedSampler(own)]);
    Ok(others.into_iter().chain(textures).find(|resource| resource.type_name() == spelling))
}

fn with_filtering(mut resource: Resource, written: &syntax::Entry) -> Resolved<Resource> {
    let Some(filterable) = &written.filterable else { return Ok(resource) };
    match &mut resource {
        Resource::Sampler(sampler @ Sampler::Filtering) if !filterable.value => {
            *sampler = Sampler::NonFiltering
        }
        Resource::Texture(own) | Resource::CombinedSampler(own)
            if own.sample_type == SampleType::Float =>
        {
            own.sample_type =
                if filterable.value { SampleType::Float } else { SampleType::UnfilterableFloat };
        }
        Resource::Sampler(Sampler::Filtering) => {}
        _ => {
            let help = "it is for a `sampler`, and for a texture of `f32` that is not multisampled";
            return fault(
                format!("`{}` has no `filterable`", resource.type_name()),
                &filterable.span,
                help,
            );
        }
    }
    Ok(resource)
}
