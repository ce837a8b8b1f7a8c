//! Compares a shader's vertex inputs with the attributes of vertices.

use std::path::Path;

use heck::ToSnakeCase;

use super::findings::Report;
use super::names::plain;
use super::pairing::is_called;
use crate::foreign::{Input, Shader};
use crate::layout::Layout;
use crate::model::{Attribute, Shape, Vertex};

type Located<'a> = (&'a Vertex, &'a Attribute);

/// What shaders put before an input's name, as in `inPosition` or `a_position`.
const PREFIXES: [&str; 7] = ["in", "i", "a", "attr", "v", "vertex", "instance"];

fn is_named(attribute: &Attribute, input: &Input) -> bool {
    // Slang and DXC write `input.position`.
    let Some(name) = input.name.as_deref().and_then(|name| name.rsplit('.').next()) else {
        return false;
    };
    // DXC keeps only the semantic, which in generated HLSL has the location.
    if input.location == Some(attribute.location.into())
        && name == format!("TEXCOORD{}", attribute.location)
    {
        return true;
    }
    let field = plain(&attribute.arriving.name.value);
    let wanted = match attribute.column {
        Some(column) if !matches!(input.ty, Some((_, Shape::Matrix { .. }))) => {
            let suffixes = [format!("col{}", char::from(b'a' + column)), column.to_string()];
            let suffixes = suffixes.into_iter().chain((column == 0).then(String::new));
            suffixes.map(|suffix| format!("{field}{suffix}")).collect()
        }
        Some(1..) => Vec::new(),
        _ => vec![field],
    };
    let words = name.to_snake_case();
    let bare = words.split_once('_').filter(|(prefix, _)| PREFIXES.contains(prefix));
    [name].into_iter().chain(bare.map(|(_, rest)| rest)).any(|own| wanted.contains(&plain(own)))
}

pub(super) fn compare(layouts: &[Layout], path: &Path, shader: &Shader, report: &mut Report) {
    let vertices = layouts.iter().flat_map(|layout| &layout.bindings.vertices);
    let all: Vec<Located<'_>> = vertices
        .flat_map(|vertex| vertex.attributes.iter().map(move |own| (&**vertex, own)))
        .collect();
    let is_at = |own: &Attribute, input: &Input| input.location == Some(own.location.into());
    let is_owner =
        |vertex: &Vertex, input: &Input| is_called(&vertex.record, input.owner.as_deref());
    // A location means something only in a vertex that the shader evidently uses.
    let is_shown = |(vertex, own): &&Located<'_>| {
        let mut inputs = shader.inputs.iter();
        inputs.any(|input| is_owner(vertex, input) || (is_at(own, input) && is_named(own, input)))
    };
    let used: Vec<&Vertex> = all.iter().filter(is_shown).map(|(vertex, _)| *vertex).collect();
    for input in shader.inputs.iter().filter(|_| !all.is_empty()) {
        let rank = |(vertex, own): &Located<'_>| {
            let is_used = used.iter().any(|other| std::ptr::eq(*other, *vertex));
            (is_named(own, input) || (is_used && is_at(own, input)))
                .then(|| (is_owner(vertex, input), is_named(own, input)))
        };
        let best = all.iter().filter_map(rank).max().filter(|_| input.ty.is_some());
        let candidates = all.iter().filter(|own| best.is_some() && rank(own) == best);
        let compared = candidates.map(|own| (own, differences(input, own.1)));
        let location = input.location.map(|location| format!("location {location}"));
        let title = input.name.clone().or(location).unwrap_or_default();
        let Some(((vertex, own), found)) = compared.min_by_key(|(_, found)| found.len()) else {
            report.unmatched_resources.insert(title);
            continue;
        };
        report.inputs_compared += 1;
        for contrast in found {
            report.add_contrast(
                path,
                (&title, input.span.as_ref()),
                (vertex.name(), &own.arriving.name),
                contrast,
            );
        }
    }
}

/// Lanes may differ: the hardware drops those that a shader lacks, and fills those that it adds.
fn differences(input: &Input, attribute: &Attribute) -> Vec<(String, String)> {
    let location = input.location.filter(|own| *own != u64::from(attribute.location));
    let location =
        location.map(|own| (format!("at location {own}"), format!("at {}", attribute.location)));
    let (scalar, shape) = attribute.arriving.stored_lanes();
    let ty = input.ty.filter(|(own, own_shape)| {
        let has_more_columns = match (*own_shape, shape) {
            (Shape::Matrix { columns: own, .. }, Shape::Matrix { columns, .. }) => {
                own + attribute.column.unwrap_or(0) > columns
            }
            // Vectors that follow one another may well be a matrix's columns.
            _ => false,
        };
        own.on_host() != scalar.on_host() || has_more_columns
    });
    let ty = ty.map(|(own, own_shape)| {
        let [own, theirs] = [own_shape.spell(&own.to_string()), shape.spell(&scalar.to_string())];
        (format!("`{own}`"), format!("`{theirs}` as it arrives"))
    });
    location.into_iter().chain(ty).collect()
}
