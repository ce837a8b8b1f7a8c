//! Turns the documents of a schema and its imports into one model.

use std::collections::{BTreeMap, HashSet};
use std::rc::Rc;

use super::bindings::Bindings;
use super::definitions::{Header, Schema};
use super::fault::{Fault, Resolved, report};
use super::folding::Folding;
use super::order::{Mentions, Needs, dependency_order};
use super::scope::{Declaration, Definition, Scope, callee_keys};
use super::shape::numeric_type;
use super::{buffers, fields, function, groups, items, lights, packing, pipelines, vertices};
use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::syntax::{Documents, Expr, Item, ItemKind, packing_key};
use crate::targets::Target;

/// New values for constants, by name.
pub(crate) type Defines = BTreeMap<String, Expr>;

type Declarations<'a> = BTreeMap<&'a str, Declaration<'a>>;

const DEFAULT_TARGETS: [Target; 3] = [Target::Rust, Target::Wgsl, Target::Glsl];

pub(crate) fn resolve(
    files: &Documents,
    defines: &Defines,
    diagnostics: &mut Diagnostics,
) -> (Schema, Bindings) {
    let (mut schema, mut bindings) = (Schema::default(), Bindings::default());
    let Some(root) = files.last() else { return (schema, bindings) };
    schema.targets = root.document.targets.clone().unwrap_or(DEFAULT_TARGETS.into());
    schema.text = root
        .document
        .items
        .first()
        .map(|item| item.name.span.at(0..item.name.span.source.text.len()));
    schema.rust.clone_from(&root.document.rust);
    schema.cpp.clone_from(&root.document.cpp);
    schema.engine_types = super::cpp_types::resolve(&schema.cpp.types, diagnostics);
    schema.limits.clone_from(&root.document.limits);
    schema.check.clone_from(&root.document.check);
    if root.document.items.is_empty() {
        diagnostics.push(
            Diagnostic::error(format!("`{}` declares nothing", root.path.display()))
                .help("add a `[buffer.Name]` with a `space` and `fields`; imported items are generated only where used"),
        );
    }

    let mut declarations = declare(files, diagnostics);
    let needs = needs(&declarations, files, defines);
    let used: HashSet<&str> = needs.values().flat_map(|needed| needed.keys().copied()).collect();
    let folding = Folding::default();
    let wanted = wanted_functions(files, diagnostics);
    for name in dependency_order(&needs, diagnostics) {
        let Declaration { item, file, .. } = declarations[name];
        let is_library = files[file].is_library;
        if diagnostics.is_full() || (is_library && !used.contains(name)) {
            continue;
        }
        // A function is used only if a call of it is left after folding, which its caller notes.
        let uses = needs[name].keys().filter(|name| {
            !matches!(declarations[*name].item.kind, ItemKind::Function(_) | ItemKind::Falloff(_))
        });
        let header = Header {
            name: item.name.clone(),
            doc: item.doc.clone(),
            is_imported: file + 1 != files.len() && !wanted.contains(name),
            uses: uses.map(|&key| declarations[key].item.name.value.clone()).collect(),
        };
        let scope = Scope {
            declarations: &declarations,
            visible_files: &files[file].sees,
            is_library,
            is_host_only: matches!(item.kind, ItemKind::Light(_) | ItemKind::Packing(_)),
            folding: &folding,
        };
        let defined = match is_designed_struct(name, item) {
            true => designed_struct(item, scope),
            false => define(
                item,
                header,
                scope,
                defines.get(name),
                (&mut schema, &mut bindings),
                diagnostics,
            ),
        };
        let definition = report(defined, diagnostics).flatten();
        declarations.insert(name, Declaration { item, file, definition });
    }
    folding.into_diagnostics().into_iter().for_each(|diagnostic| diagnostics.push(diagnostic));
    schema.constants.sort_by(|a, b| a.header.name.value.cmp(&b.header.name.value));
    schema.enums.sort_by(|a, b| a.header.name.value.cmp(&b.header.name.value));
    schema.lights.sort_by(|a, b| a.header.name.value.cmp(&b.header.name.value));
    // A packed struct's decoders follow it at once, and name the structs that its slots hold.
    let held: HashSet<_> =
        schema.packings.iter().flat_map(|own| own.held_structs()).map(Rc::as_ptr).collect();
    schema.structs.sort_by_key(|record| !held.contains(&Rc::as_ptr(record)));
    packing::warn_of_unstored_fields(&schema, diagnostics);
    packing::warn_of_inexact_constants(&schema, diagnostics);
    schema.buffers.sort_by(|a, b| a.name().value.cmp(&b.name().value));
    bindings.groups.sort_by(|a, b| a.name().value.cmp(&b.name().value));
    bindings.vertices.sort_by(|a, b| a.name().value.cmp(&b.name().value));
    (schema, bindings)
}

/// All items share one namespace, as they do in a shader.
fn declare<'a>(files: &'a Documents, diagnostics: &mut Diagnostics) -> Declarations<'a> {
    let mut declarations = Declarations::new();
    let items = files
        .iter()
        .enumerate()
        .flat_map(|(file, entry)| entry.document.items.iter().map(move |item| (file, item)));
    // A packing declares its struct, unless something else has the name.
    let designed = items.clone().filter(|(_, item)| matches!(item.kind, ItemKind::Packing(_)));
    let designed = designed.map(|(file, item)| (item.name.value.as_str(), file, item));
    for (name, file, item) in
        items.map(|(file, item)| (item.key.as_str(), file, item)).chain(designed)
    {
        if !is_designed_struct(name, item) || !declarations.contains_key(name) {
            let is_type = !matches!(item.kind, ItemKind::Constant { .. } | ItemKind::Buffer(..));
            if let Some(first) = declarations.get(name) {
                diagnostics.push(
                    Diagnostic::error(format!("`{name}` is declared twice"))
                        .at(&item.name.span)
                        .label(&first.item.name.span, "also declared here")
                        .help("rename one; all items share their names"),
                );
            } else if is_type
                && (numeric_type(name).is_some() || ["array", "atomic", "option"].contains(&name))
            {
                let error = Diagnostic::error(format!("`{name}` is the name of a built-in type"));
                diagnostics.push(error.at(&item.name.span).help("choose another name"));
            } else {
                declarations.insert(name, Declaration { item, file, definition: None });
            }
        }
    }
    declarations
}

fn is_designed_struct(key: &str, item: &Item) -> bool {
    key != item.key
}

fn designed_struct(packing: &Item, scope: Scope<'_>) -> Resolved<Option<Definition>> {
    match scope.declarations.get(packing.key.as_str()).and_then(|entry| entry.definition.as_ref()) {
        Some(Definition::Packing(packing)) => {
            Ok(Some(Definition::Struct(Rc::clone(&packing.record))))
        }
        _ => Err(Fault::Reported),
    }
}

fn needs<'a>(
    declarations: &Declarations<'a>,
    files: &Documents,
    defines: &'a Defines,
) -> Needs<'a> {
    let kind = |name: &str| declarations.get(name).map(|declaration| &declaration.item.kind);
    let is_bindable = |name: &str| {
        matches!(kind(name), Some(ItemKind::Buffer(..) | ItemKind::Group(_) | ItemKind::Vertex(_)))
    };
    let needs_of = |name: &str, &Declaration { item, file, .. }: &Declaration<'a>| {
        if is_designed_struct(name, item) {
            return [(item.key.as_str(), &item.name.span)].into();
        }
        let mut mentions = Mentions::of(item);
        if matches!(
            (&item.kind, kind(&item.name.value)),
            (ItemKind::Packing(_), Some(ItemKind::Packing(_)))
        ) {
            mentions.types.remove(item.name.value.as_str());
        }
        mentions.exprs(defines.get(name));
        let is_library = files[file].is_library;
        let calls = mentions.calls.iter().flat_map(|(name, span)| {
            callee_keys(declarations, name, is_library).into_iter().map(|key| (key, *span))
        });
        let calls: BTreeMap<&str, _> = calls.collect();
        if is_library {
            return calls;
        }
        mentions.types.retain(|name, _| {
            !matches!(kind(name), None | Some(ItemKind::Falloff(_) | ItemKind::Pipeline(_)))
                && !is_bindable(name)
        });
        // A value may be a bare enum member that is spelt like some struct.
        mentions.values.retain(|name, _| {
            matches!(
                kind(name),
                Some(ItemKind::Constant { .. } | ItemKind::Enum(_) | ItemKind::Flags(_))
            )
        });
        // A buffer's lists are filled through their structs' packings, and functions read through them.
        let is_reader = matches!(
            item.kind,
            ItemKind::Buffer(..) | ItemKind::Function(_) | ItemKind::Falloff(_)
        );
        let types = mentions.types.iter().filter(|_| is_reader);
        let packings = types.filter_map(|(name, span)| {
            Some((*declarations.get_key_value(packing_key(name).as_str())?.0, *span))
        });
        let packings: Vec<_> = packings.collect();
        let parts = mentions
            .parts
            .iter()
            .map(|name| (name.value.as_str(), &name.span))
            .filter(|(name, _)| is_bindable(name));
        mentions
            .values
            .into_iter()
            .chain(mentions.types)
            .chain(parts)
            .chain(packings)
            .chain(calls)
            .collect()
    };
    declarations.iter().map(|(&name, entry)| (name, needs_of(name, entry))).collect()
}

/// Adds one item to the schema, and returns it if other items can refer to it.
fn define(
    item: &Item,
    header: Header,
    scope: Scope<'_>,
    new_value: Option<&Expr>,
    (schema, bindings): (&mut Schema, &mut Bindings),
    diagnostics: &mut Diagnostics,
) -> Resolved<Option<Definition>> {
    fn add<T>(list: &mut Vec<Rc<T>>, item: T) -> Rc<T> {
        let item = Rc::new(item);
        list.push(Rc::clone(&item));
        item
    }
    Ok(Some(match &item.kind {
        ItemKind::Constant { ty, value } => {
            let constant = items::constant(header, ty.as_ref(), value, new_value, scope)?;
            Definition::Constant(add(&mut schema.constants, constant))
        }
        ItemKind::Enum(members) | ItemKind::Flags(members) => {
            let is_flags = matches!(item.kind, ItemKind::Flags(_));
            let enumeration = items::enumeration(header, is_flags, members, scope, diagnostics)?;
            Definition::Enum(add(&mut schema.enums, enumeration))
        }
        ItemKind::Struct(record) => {
            let record = fields::record(header, record, None, scope, diagnostics)?;
            Definition::Struct(add(&mut schema.structs, record))
        }
        ItemKind::Light(light) => Definition::Light(add(
            &mut schema.lights,
            lights::light(header, light, scope, diagnostics)?,
        )),
        ItemKind::Packing(written) => {
            let packing =
                add(&mut schema.packings, packing::packing(header, written, scope, diagnostics)?);
            schema.structs.extend(packing.is_designed.then(|| Rc::clone(&packing.record)));
            Definition::Packing(packing)
        }
        ItemKind::Function(written) => {
            let function = Rc::new(function::function(header, written, scope, diagnostics)?);
            schema.functions.extend((!scope.is_library).then(|| Rc::clone(&function)));
            Definition::Function(function)
        }
        ItemKind::Falloff(written) => {
            let falloff =
                add(&mut schema.falloffs, function::falloff(header, written, scope, diagnostics)?);
            schema.functions.extend([&falloff.sample, &falloff.irradiance].map(Rc::clone));
            Definition::Falloff(falloff)
        }
        ItemKind::Buffer(record, binding) => Definition::Buffer(add(
            &mut schema.buffers,
            buffers::buffer(header, record, binding, scope, diagnostics)?,
        )),
        ItemKind::Group(group) => {
            let group = Rc::new(groups::group(header, group, scope, diagnostics)?);
            let errors_before = diagnostics.error_count();
            pipelines::refuse_shared_globals(&group, diagnostics);
            if diagnostics.error_count() > errors_before {
                return Err(Fault::Reported);
            }
            bindings.groups.push(Rc::clone(&group));
            Definition::Group(group)
        }
        ItemKind::Vertex(vertex) => Definition::Vertex(add(
            &mut bindings.vertices,
            vertices::vertex(header, vertex, scope, diagnostics)?,
        )),
        ItemKind::Pipeline(pipeline) => {
            add(
                &mut bindings.pipelines,
                pipelines::pipeline(header, pipeline, scope, diagnostics)?,
            );
            return Ok(None);
        }
    }))
}

/// The imported functions that the schema asks for by name, and so has as its own.
fn wanted_functions<'a>(files: &'a Documents, diagnostics: &mut Diagnostics) -> HashSet<&'a str> {
    let Some((root, imported)) = files.split_last() else { return HashSet::new() };
    let items =
        imported.iter().filter(|file| !file.is_library).flat_map(|file| &file.document.items);
    let functions = items
        .filter(|item| matches!(item.kind, ItemKind::Function(_)))
        .map(|item| item.name.value.as_str());
    let wanted = root.document.imports.iter().flat_map(|import| &import.functions);
    for name in wanted.clone().filter(|name| !functions.clone().any(|own| own == name.value)) {
        let error =
            Diagnostic::error(format!("no imported schema has a function `{name}`")).at(&name.span);
        diagnostics.push(error.suggest(&name.value, functions.clone()));
    }
    wanted.map(|name| name.value.as_str()).collect()
}
