//! Puts many names in one schema, and has every compiler judge the result.
//!
//! `LIGHTGEN_NAMES` gives the ignored test the path of a file of words to try in every role.

use std::collections::{BTreeSet, HashSet};
use std::fmt::Write;
use std::{env, fs};

use lightgen::Target;
use lightgen_conformance::{Dialect, Generated, Node, Tsc, include};
use serde_json::json;

use super::assert_shaders_compile;
use super::roles::{ROLES, Role};
use crate::agreement::{Case, TARGETS, assert_values};

const BATCH_SIZE: usize = 600;

/// One name in one role.
type Use<'a> = (&'a Role, &'a str);

/// Names that differ only in case or in underscores would be refused as one global.
fn batches<'a>(uses: impl Iterator<Item = Use<'a>>) -> Vec<Vec<Use<'a>>> {
    let mut batches: Vec<(Vec<Use<'_>>, HashSet<String>)> = Vec::new();
    for (role, name) in uses {
        let global = role.is_global.then(|| name.replace('_', "").to_lowercase());
        let has_room = |(uses, globals): &(Vec<_>, HashSet<_>)| {
            uses.len() < BATCH_SIZE && global.as_ref().is_none_or(|key| !globals.contains(key))
        };
        let position = batches.iter().position(has_room).unwrap_or(batches.len());
        batches.resize_with(batches.len().max(position + 1), Default::default);
        batches[position].0.push((role, name));
        batches[position].1.extend(global);
    }
    batches.into_iter().map(|(uses, _)| uses).collect()
}

/// A schema whose `every_step` adds 3 for each use, and the use that each of its lines is for.
fn schema(uses: &[Use<'_>]) -> (String, Vec<usize>) {
    let (mut text, mut owners, mut calls) = (String::new(), Vec::new(), String::new());
    for (index, (Role { declarations, body, .. }, name)) in uses.iter().enumerate() {
        let step = format!(
            "function.step# = {{ params = ['arg#: u32'], returns = 'u32', body = '{body}' }}"
        );
        let piece = format!("{declarations}\n{step}\n").replace('#', &format!("No{index}"));
        owners.extend(piece.lines().map(|_| index));
        text += &piece.replace('$', name);
        write!(calls, "let total = stepNo{index}(total); ").unwrap();
    }
    text += &format!(
        "function.every_step = {{ params = ['total: u32'], returns = 'u32', body = '{calls}total - {}' }}\n\
         rust.repr_c = true\n",
        3 * uses.len()
    );
    (text, owners)
}

/// Generates the `uses`, and moves those that lightgen refuses to `refused`.
fn generate<'a>(mut uses: Vec<Use<'a>>, refused: &mut Vec<Use<'a>>) -> Generated {
    loop {
        let (text, owners) = schema(&uses);
        let messages = match Generated::from_text(
            &text,
            &[&TARGETS[..], &[Target::TypeScript, Target::Cpp, Target::Hlsl]].concat(),
        ) {
            Ok(generated) => return generated,
            Err(error) => format!("\n{error}"),
        };
        let owner = |message: &str| {
            let (line, _) = message.split_once("case.toml:")?.1.split_once(':')?;
            owners.get(line.parse::<usize>().ok()? - 1).copied()
        };
        let blamed = messages.split("\nerror: ").skip(1).map(|message| {
            owner(message).unwrap_or_else(|| panic!("this blames no name: {message}"))
        });
        let blamed: BTreeSet<usize> = blamed.collect();
        refused.extend(blamed.into_iter().rev().map(|index| uses.remove(index)));
    }
}

/// Returns the uses that lightgen refused.
fn sweep<'a>(uses: impl Iterator<Item = Use<'a>>) -> Vec<Use<'a>> {
    let mut refused = Vec::new();
    for batch in batches(uses) {
        let generated = generate(batch, &mut refused);
        assert_shaders_compile(&generated);
        let unchanged = Case { rust: "every_step(n)", shader: "every_step(n)", expected: |n| n };
        assert_values(&generated, &[5], &[unchanged]);
        if let Some([gcc, clang, ..]) = Dialect::find() {
            let source = include(&generated.common("hpp"))
                + "int main() { return case_::every_step(5) != 5; }";
            let outcome = gcc.check(&source).and_then(|()| clang.build(&[&source], &[])?.run(&[]));
            outcome.unwrap_or_else(|log| panic!("{log}"));
        }
        if let Some((tsc, node)) = Tsc::find().zip(Node::find()) {
            let file = generated.common("ts");
            tsc.check(&[&file]).unwrap_or_else(|log| panic!("{log}"));
            assert_eq!(node.call(&file, "every_step", json!([5])), Ok(json!(5)));
        }
    }
    refused
}

fn sweep_awkward_names(is_global: bool) -> BTreeSet<&'static str> {
    let roles = ROLES.iter().filter(|role| role.is_global == is_global);
    let uses = roles.flat_map(|role| role.awkward.split(' ').map(move |name| (role, name)));
    sweep(uses).into_iter().map(|(_, name)| name).collect()
}

#[test]
fn awkward_names_of_items() {
    assert_eq!(sweep_awkward_names(true), BTreeSet::new());
}

#[test]
fn awkward_names_inside_items() {
    // As a kind, it gives its decoder and its struct of slots one name.
    assert_eq!(sweep_awkward_names(false), BTreeSet::from(["_1"]));
}

#[test]
#[ignore = "it needs a list of words, and takes minutes"]
fn listed_names_in_every_role() {
    let words = fs::read_to_string(env::var("LIGHTGEN_NAMES").unwrap()).unwrap();
    let uses = ROLES.iter().flat_map(|role| words.split_whitespace().map(move |name| (role, name)));
    let refused: BTreeSet<&str> = sweep(uses).into_iter().map(|(_, name)| name).collect();
    println!("refused in some role: {refused:?}");
}
