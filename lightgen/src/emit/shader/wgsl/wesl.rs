//! WESL: the WGSL, as modules that import what they mention.
//!
//! A linker drops what no shader uses, and npm's cannot resolve a name in the `const_assert` of an
//! imported module. So each use of a linked item checks its version: a struct or a constant is
//! imported by a stamped name, and a function that calls a linked one asserts the stamp itself.

use std::collections::{BTreeSet, HashMap};

use super::keywords::VOCABULARY;
use super::syntax::{block_text, halves_directive, items_text};
use super::{bindings, checked, enabling};
use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::emit::job::{Job, ShaderText};
use crate::emit::shader::family::Relative;
use crate::emit::shader::print::paragraphs;
use crate::layout::{Layout, Link, Route};
use crate::scalar::Scalar;
use crate::syntax::is_identifier;
use crate::targets::Target;

/// The path of a module, from a common module.
type Path = Vec<String>;

/// Where a name comes from.
struct Home {
    path: Path,
    /// What that module calls it for the schemas that link it.
    stamped_name: Option<String>,
    /// The stamp that its callers assert, if it is a linked function.
    stamp: Option<String>,
}

type Homes = HashMap<String, Home>;

pub(in crate::emit) fn emit(job: &Job<'_>, diagnostics: &mut Diagnostics) -> Option<ShaderText> {
    let family = checked(job, Target::Wesl, diagnostics)?;
    refuse_unimportable(job, diagnostics);
    let mut homes = Homes::new();
    for Relative { link, shader, .. } in family.linked.iter().rev() {
        let home = |stamped_name, stamp| Home { path: path(link), stamped_name, stamp };
        homes.extend(
            shader.common_names().map(|name| (name.into(), home(None, Some(link.stamp())))),
        );
        for (_, name) in aliasable(&items_text(shader)) {
            homes.insert(name.into(), home(Some(stamped(name, &link.layout)), None));
        }
        homes.insert(link.stamp(), home(None, None));
    }
    let items = items_text(&family.own);
    let aliases = aliasable(&items)
        .map(|(keyword, name)| format!("{keyword} {} = {name};\n", stamped(name, job.layout)));
    let stamps = format!(
        "// Schemas that link this one ask for these names.\nconst {} = true;\n{}",
        job.stamp(),
        aliases.collect::<String>()
    );
    let has_halves = family.own.items.iter().any(|item| item.uses(Scalar::F16));
    let common = [
        family.needs(Target::Wesl),
        module(&items, halves_directive(has_halves), &homes, None),
        stamps,
    ];

    let own = || Home { path: Path::new(), stamped_name: None, stamp: None };
    homes.extend(family.own.common_names().map(|name| (name.into(), own())));
    let blocks = family.own.blocks.iter().map(|block| {
        let (code, has_halves) =
            (block_text(block, &block.instance), block.declared.uses(Scalar::F16));
        (
            block.layout.buffer.name(),
            module(&code, halves_directive(has_halves), &homes, Some("super")),
        )
    });
    let units = family.units(&job.own(Target::Wesl), diagnostics);
    let units = units.iter().map(|unit| {
        let has_halves = unit.blocks().any(|block| block.declared.uses(Scalar::F16));
        let directives = halves_directive(has_halves) + &enabling(&bindings::extensions(unit));
        (
            unit.name(),
            unit.file([module(
                &bindings::declarations(unit, &family.own.known),
                directives,
                &homes,
                Some("super"),
            )]),
        )
    });
    Some(job.shader_text(Target::Wesl, &paragraphs(common), blocks.chain(units)))
}

/// The structs and the constants of `code`, each with the keyword that gives it a second name.
fn aliasable(code: &str) -> impl Iterator<Item = (&'static str, &str)> {
    code.lines().filter_map(|line| match line.split([' ', ':']).collect::<Vec<_>>()[..] {
        ["struct", name, ..] => Some(("alias", name)),
        ["const", name, ..] => Some(("const", name)),
        _ => None,
    })
}

fn stamped(name: &str, layout: &Layout) -> String {
    format!("LIGHTGEN_{name}_{:08X}_ITEM", layout.fingerprint())
}

/// A module is named after its file.
fn refuse_unimportable(job: &Job<'_>, diagnostics: &mut Diagnostics) {
    let is_module = |name: &str| {
        is_identifier(name) && !name.starts_with("__") && !(VOCABULARY.is_keyword)(name)
    };
    let error = |name: &str| {
        Diagnostic::error(format!("no WESL shader could import a module called `{name}`"))
    };
    if !is_module(job.origin.stem()) {
        let help = "rename the schema's file: use letters, digits and underscores, and no keyword";
        diagnostics.push(error(job.origin.stem()).help(help));
    }
    for name in job.own(Target::Wesl).file_owners() {
        if !is_module(&name.value) {
            let help = "rename it, or give it a `targets` list without `wesl`";
            diagnostics.push(error(&name.value).at(&name.span).help(help));
        }
    }
}

fn path(link: &Link) -> Path {
    match &link.route {
        Route::Direct(paths) => match &paths.wesl {
            Some(stated) => {
                stated.value.trim_start_matches("::").split("::").map(String::from).collect()
            }
            None => vec!["super".into(), link.stem.clone()],
        },
        Route::Through(first, onward) => resolved(path(first), &path(onward)),
    }
}

/// `path`, which is written in the module at `base`.
fn resolved(mut base: Path, path: &[String]) -> Path {
    let Some((first, rest)) = path.split_first() else { return base };
    let is_relative = base.first().is_none_or(|root| root == "super");
    match first.as_str() {
        "super" => {
            match base.last() {
                Some(last) if last != "super" => _ = base.pop(),
                _ => base.push(first.clone()),
            }
            match rest.first() {
                Some(next) if next == "super" => resolved(base, rest),
                _ => [&base, rest].concat(),
            }
        }
        "package" if !is_relative => [&base[..1], rest].concat(),
        _ => path.into(),
    }
}

/// `to_common` leads from the module that has the `code` to the schema's common one.
fn module(code: &str, directives: String, homes: &Homes, to_common: Option<&str>) -> String {
    let code: String =
        code.split_inclusive("\n}\n").map(|part| with_assertions(part, homes)).collect();
    let imports = mentions(&code).filter_map(|name| {
        let home = homes.get(name)?;
        let path =
            resolved(to_common.into_iter().map(String::from).collect(), &home.path).join("::");
        let source =
            home.stamped_name.as_ref().map(|stamped| format!("{stamped} as ")).unwrap_or_default();
        Some(format!("import {path}::{source}{name};\n"))
    });
    let imports = imports.collect::<BTreeSet<_>>().into_iter().collect();
    paragraphs([imports, directives, code])
}

/// `code` has at most one function, which is last.
fn with_assertions(code: &str, homes: &Homes) -> String {
    let stamps: BTreeSet<&String> =
        mentions(code).filter_map(|name| homes.get(name)?.stamp.as_ref()).collect();
    let assertions: String =
        stamps.iter().map(|stamp| format!("    const_assert {stamp};\n")).collect();
    let lines = code.split_inclusive('\n');
    lines.flat_map(|line| [line, if line.starts_with("fn ") { &assertions } else { "" }]).collect()
}

fn mentions(code: &str) -> impl Iterator<Item = &str> {
    let lines = code.lines().map(|line| line.split_once("//").map_or(line, |(code, _)| code));
    // With its dot or its colon, a member is no word of its own.
    let words = lines
        .flat_map(|line| line.split(|c: char| !c.is_ascii_alphanumeric() && !"_.:".contains(c)));
    words.filter_map(|word| word.split('.').next())
}
