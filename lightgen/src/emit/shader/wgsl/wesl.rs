//! WESL: the WGSL, as modules that import what they mention.

use std::collections::{BTreeSet, HashMap};

use super::keywords::VOCABULARY;
use super::syntax::{block_text, halves_directive, items_text};
use super::{checked, link_checks, stamps};
use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::emit::job::{Job, ShaderText};
use crate::emit::shader::family::Family;
use crate::emit::shader::print::paragraphs;
use crate::layout::{Link, Route};
use crate::scalar::Scalar;
use crate::syntax::is_identifier;
use crate::targets::Target;

/// The path of a module, from a common module.
type Path = Vec<String>;

pub(in crate::emit) fn emit(job: &Job<'_>, diagnostics: &mut Diagnostics) -> Option<ShaderText> {
    let family = checked(job, Target::Wesl, diagnostics)?;
    refuse_unimportable(job, &family, diagnostics);
    let mut homes: HashMap<String, Path> = HashMap::new();
    for relative in family.linked.iter().rev() {
        let (names, path) = (relative.shader.common_names().map(String::from), path(relative.link));
        homes.extend(names.chain([relative.link.stamp()]).map(|name| (name, path.clone())));
    }
    let code = paragraphs([stamps(job, &family), items_text(&family.own)]);
    let has_halves = family.own.items.iter().any(|item| item.uses(Scalar::F16));
    let common = [
        family.needs(Target::Wesl),
        imports(&code, &homes, None),
        halves_directive(has_halves),
        code,
    ];

    homes.extend(family.own.common_names().map(|name| (name.into(), Path::new())));
    let blocks = family.own.blocks.iter().map(|block| {
        // A shader may reach this module and not the common one.
        let code = paragraphs([link_checks(&family), block_text(block, &block.instance)]);
        let directive = halves_directive(block.declared.uses(Scalar::F16));
        (block.layout, paragraphs([imports(&code, &homes, Some("super")), directive, code]))
    });
    Some(job.shader_text(Target::Wesl, &paragraphs(common), blocks))
}

/// A module is named after its file.
fn refuse_unimportable(job: &Job<'_>, family: &Family<'_>, diagnostics: &mut Diagnostics) {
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
    for name in family.own.blocks.iter().map(|block| block.layout.buffer.name()) {
        if !is_module(&name.value) {
            let help = "rename the buffer, or give it a `targets` list without `wesl`";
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
fn imports(code: &str, homes: &HashMap<String, Path>, to_common: Option<&str>) -> String {
    let lines = code.lines().map(|line| line.split_once("//").map_or(line, |(code, _)| code));
    // With the dots, a member is no word of its own.
    let words = lines
        .flat_map(|line| line.split(|c: char| !c.is_ascii_alphanumeric() && !"_.:".contains(c)));
    let imports = words.filter_map(|word| {
        let name = word.split('.').next()?;
        let path = resolved(to_common.into_iter().map(String::from).collect(), homes.get(name)?);
        Some(format!("import {}::{name};\n", path.join("::")))
    });
    imports.collect::<BTreeSet<_>>().into_iter().collect()
}
