//! Offsets and strides by member path, as each tool reports them.

use std::collections::BTreeMap;

use serde_json::Value;

/// From a path such as `lights.color` to its offset in its own struct, and its stride.
pub type Offsets = BTreeMap<String, (u64, Option<u64>)>;

/// Walks members that have a `name` and an `offset`; `inside` gives those of a nested struct.
pub fn of_json<'a>(
    members: &'a Value,
    stride_key: &str,
    inside: &dyn Fn(&'a Value) -> &'a Value,
) -> Offsets {
    let mut offsets = Offsets::new();
    for member in members.as_array().into_iter().flatten() {
        let name = member["name"].as_str().unwrap();
        // Shaders declare a dense array as vectors of four.
        let stride = member[stride_key]
            .as_u64()
            .map(|stride| if member["dense"] == true { 4 * stride } else { stride });
        offsets.insert(name.into(), (member["offset"].as_u64().unwrap(), stride));
        let nested = of_json(inside(member), stride_key, inside);
        offsets.extend(nested.into_iter().map(|(path, place)| (format!("{name}.{path}"), place)));
    }
    offsets
}

pub fn of_layout(buffer: &Value) -> Offsets {
    of_json(&buffer["fields"], "stride", &|field| &field["fields"])
}

pub fn of_spirv_cross(reflection: &Value, block: &str) -> Offsets {
    let types = &reflection["types"];
    let names = [block.to_owned(), format!("_{block}"), format!("std140_{block}")];
    let root =
        types.as_object().unwrap().values().find(|ty| names.iter().any(|name| ty["name"] == *name));
    let root = root.unwrap_or_else(|| panic!("no {block} in {reflection:#}"));
    of_json(
        &root["members"],
        "array_stride",
        &|member| &types[member["type"].as_str().unwrap()]["members"],
    )
}

pub fn of_naga(module: &naga::Module) -> Offsets {
    let (_, variable) = module.global_variables.iter().next().unwrap();
    of_naga_type(module, variable.ty)
}

fn of_naga_type(module: &naga::Module, ty: naga::Handle<naga::Type>) -> Offsets {
    let mut offsets = Offsets::new();
    match &module.types[ty].inner {
        naga::TypeInner::Array { base, .. } => return of_naga_type(module, *base),
        naga::TypeInner::Struct { members, .. } => {
            for member in members {
                let name = member.name.clone().unwrap();
                let nested = of_naga_type(module, member.ty);
                offsets.extend(
                    nested.into_iter().map(|(path, place)| (format!("{name}.{path}"), place)),
                );
                let stride = match module.types[member.ty].inner {
                    naga::TypeInner::Array { stride, .. } => Some(stride.into()),
                    _ => None,
                };
                offsets.insert(name, (member.offset.into(), stride));
            }
        }
        _ => {}
    }
    offsets
}

/// Every expected member must be found in its place, under one of its documented spellings.
pub fn assert_agree(expected: &Offsets, found: &Offsets, context: &str) {
    let plain = |path: &str| {
        let parts = path.split('.').map(|part| {
            let suffixes = ["_col_a", "_row_a", "_transposed"];
            let part = suffixes.iter().find_map(|suffix| part.strip_suffix(suffix)).unwrap_or(part);
            part.trim_start_matches('_').replace("__", "_")
        });
        parts.collect::<Vec<_>>().join(".")
    };
    assert!(!expected.is_empty());
    for (path, place) in expected {
        let escaped =
            || found.iter().find(|(other, _)| plain(other) == plain(path)).map(|(_, place)| place);
        assert_eq!(found.get(path).or_else(escaped), Some(place), "{path} in {context}: {found:?}");
    }
}
