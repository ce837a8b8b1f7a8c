//! What a GLSL block is declared with that no schema can state.

use std::collections::BTreeSet;

use super::declarations::Declaration;
use super::scope::Scope;

/// The qualifiers that a schema keeps, or that only decide offsets.
const KEPT: &str = "uniform buffer struct highp push_constant set binding offset align std140 \
    std430 scalar row_major column_major";

/// Those that a schema keeps on a whole block.
const FORMS: &str = "coherent volatile restrict writeonly buffer_reference buffer_reference_align";

fn lost_qualifiers<'a>(declaration: &'a Declaration<'a>) -> impl Iterator<Item = &'a str> {
    let layout = declaration.layout.iter().map(|(name, _)| name.text());
    let all = declaration.qualifiers.iter().copied().chain(layout);
    all.filter(|word| !KEPT.split_whitespace().any(|kept| kept.eq_ignore_ascii_case(word)))
}

pub(super) fn of_block(
    block: &Declaration<'_>,
    scope: &Scope<'_>,
    is_read_only: bool,
) -> Vec<String> {
    let is_nested = block.variables.iter().any(|instance| instance.lengths.len() > 1);
    let has_lone_set = block.layout(&["set"]).is_some() && block.layout(&["binding"]).is_none();
    let mut extras: Vec<String> = lost_qualifiers(block)
        .filter(|word| !FORMS.split(' ').any(|kept| kept == *word))
        .map(|word| format!("`{word}`"))
        .collect();
    extras.extend(is_nested.then(|| "an array of arrays of blocks".into()));
    extras.extend(has_lone_set.then(|| "a `set` with no `binding`".into()));
    extras.extend(block.members.iter().flatten().flat_map(|member| of_member(member, scope)));
    extras.retain(|extra| !(is_read_only && extra.starts_with("`readonly`")));
    extras
}

/// Of a block's member or a loose uniform, and of the structs that it holds.
pub(super) fn of_member(member: &Declaration<'_>, scope: &Scope<'_>) -> Vec<String> {
    let (mut extras, mut pending, mut seen) = (Vec::new(), vec![member], BTreeSet::new());
    while let Some(own) = pending.pop() {
        let ty = own.ty.map_or("", |name| name.text());
        for variable in &own.variables {
            let name = variable.name.text();
            extras.extend(lost_qualifiers(own).map(|word| format!("`{word}` on `{name}`")));
            if !variable.value.is_empty() {
                extras.push(format!("the initial value of `{name}`"));
            }
            if scope.is_handle(own) {
                extras.push(format!("`{name}` as a `{ty}`"));
            }
        }
        let held = scope.structs.get(ty).copied().filter(|_| seen.insert(ty));
        pending.extend(held.unwrap_or(own).members.iter().flatten());
    }
    extras
}
