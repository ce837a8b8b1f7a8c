//! What the text of a branch that was not read says about whether it is worth reading.

use std::collections::HashSet;

use crate::foreign::{Shader, words};
use crate::source::Span;

/// Whether this text seems to have a block, and not just a sampler or a variable called `buffer`.
pub(super) fn seems_to_declare_buffer(text: &str) -> bool {
    text.lines().map(str::trim_start).filter(|line| !line.starts_with("//")).any(|line| {
        let has = |wanted: &[&str]| words(line).any(|word| wanted.contains(&word));
        let is_glsl = ["layout", "uniform", "buffer "].iter().any(|start| line.starts_with(start))
            && has(&["uniform", "buffer"])
            && (line.contains('{') || !line.contains(';'));
        is_glsl
            || has(&["cbuffer"])
            || ["var<uniform", "var<storage", "StructuredBuffer<"]
                .iter()
                .any(|own| line.contains(own))
    })
}

/// For each block and each struct in one, its text from its name to the end of its members.
pub(super) fn held_declarations(shader: &Shader) -> Vec<Span> {
    let inner = shader
        .blocks
        .iter()
        .flat_map(|own| own.body.nested_members())
        .filter_map(|own| own.ty.held_struct());
    let bodies = shader.blocks.iter().map(|own| &own.body).chain(inner);
    let spans = bodies.filter_map(|body| {
        let name = body.span.as_ref()?;
        let length = name.source.text[name.range.start..].find(if body.name.is_some() {
            '}'
        } else {
            ';'
        })?;
        Some(name.at(name.range.start..name.range.start + length))
    });
    spans.collect()
}

/// The macros, constants and types that this text declares.
pub(super) fn declared_names(text: &str) -> HashSet<&str> {
    let names = text.split(['\n', ';']).filter_map(|line| {
        // What follows an attribute's bracket is the declaration.
        let head = line
            .trim_start()
            .strip_prefix('@')
            .and_then(|own| own.split_once(')'))
            .map_or(line, |(_, rest)| rest);
        let all: Vec<&str> = words(head.split(['=', ':', '[', '{']).next()?).collect();
        match all[..] {
            ["define", name, ..] => Some(name),
            [.., name]
                if all
                    .iter()
                    .any(|own| ["struct", "const", "alias", "typedef", "using"].contains(own)) =>
            {
                Some(name)
            }
            _ => None,
        }
    });
    names.collect()
}
