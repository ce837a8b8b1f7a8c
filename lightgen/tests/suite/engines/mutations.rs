//! Seeded changes to an engine's blocks, each of which `check` must find. They are made in the
//! text, with none of lightgen's readers.
//!
//! `LIGHTGEN_ENGINE` names another engine's checkout, and `LIGHTGEN_ENGINE_SHADERS` the folder in it to import.

use std::collections::{BTreeMap, BTreeSet};
use std::env;
use std::path::{Path, PathBuf};

use super::{ENGINE, copy_of};

/// Of each kind.
const MOST_TRIED: usize = 100;

/// A block or a struct that has one member to a line.
struct Declaration {
    file: PathBuf,
    name: String,
    is_block: bool,
    /// The indices of lines.
    header: usize,
    members: Vec<usize>,
}

struct Engine {
    files: BTreeMap<PathBuf, Vec<String>>,
    declarations: Vec<Declaration>,
}

/// A file's lines, and what each becomes.
type Mutation<'a> = (&'a PathBuf, Vec<(usize, String)>);

fn code(line: &str) -> &str {
    line.split("//").next().unwrap().trim()
}

fn words(line: &str) -> impl Iterator<Item = &str> {
    code(line).split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty())
}

fn is_wgsl(line: &str) -> bool {
    code(line).contains(':')
}

/// Nothing reads padding, so to change it is no drift.
fn is_padding(line: &str) -> bool {
    words(line).any(|word| {
        ["pad", "unused", "dummy", "reserved"].iter().any(|own| word.to_lowercase().contains(own))
    })
}

fn declarations_in(file: &Path, lines: &[String]) -> Vec<Declaration> {
    let starts = lines.iter().enumerate().filter_map(|(header, line)| {
        let opens = code(line).ends_with('{')
            || lines.get(header + 1).is_some_and(|next| code(next) == "{");
        let all: Vec<&str> = words(line.split(" : ").next().unwrap()).collect();
        let keyword = *all.iter().nth_back(1).filter(|_| opens && !line.contains("fn "))?;
        let is_block = ["uniform", "buffer", "cbuffer"].iter().any(|own| all.contains(own));
        (is_block || keyword == "struct").then(|| (header, all[all.len() - 1], is_block))
    });
    let each = starts.map(|(header, name, is_block)| {
        let inside =
            (header + 1..lines.len()).take_while(|index| !code(&lines[*index]).starts_with('}'));
        let members = inside.filter(|index| code(&lines[*index]).ends_with([';', ','])).collect();
        Declaration { file: file.into(), name: name.into(), is_block, header, members }
    });
    each.collect()
}

impl Engine {
    /// It keeps the blocks, and the structs that a buffer names, at any depth.
    fn new(files: BTreeMap<PathBuf, Vec<String>>) -> Self {
        let mut declarations: Vec<_> =
            files.iter().flat_map(|(file, lines)| declarations_in(file, lines)).collect();
        let is_buffer = |line: &&String| {
            ["var<uniform", "var<storage", "var<immediate"].iter().any(|own| line.contains(own))
                || line.contains("buffer ") && line.contains('}')
        };
        let mut held: BTreeSet<&str> =
            files.values().flatten().filter(is_buffer).flat_map(|line| words(line)).collect();
        let renamings = files
            .values()
            .flatten()
            .filter(|line| line.starts_with("import ") && line.contains(" as "));
        held.extend(renamings.flat_map(|line| words(line)));
        for _ in 0..8 {
            let holders: Vec<_> = declarations
                .iter()
                .filter(|own| own.is_block || held.contains(own.name.as_str()))
                .collect();
            for own in holders {
                held.extend(own.members.iter().flat_map(|index| words(&files[&own.file][*index])));
            }
        }
        declarations.retain(|own| own.is_block || held.contains(own.name.as_str()));
        Self { files, declarations }
    }

    /// Each member that is data, with its declaration and its line.
    fn members(&self) -> impl Iterator<Item = (&Declaration, usize, &str)> {
        let all = self.declarations.iter().flat_map(move |own| {
            own.members
                .iter()
                .map(move |index| (own, *index, self.files[&own.file][*index].as_str()))
        });
        all.filter(|(.., line)| !is_padding(line))
    }

    fn swaps(&self) -> Vec<Mutation<'_>> {
        let pairs = self.members().filter(|(own, index, _)| own.members.contains(&(index + 1)));
        pairs
            .map(|(own, index, line)| {
                (
                    &own.file,
                    vec![
                        (index, self.files[&own.file][index + 1].clone()),
                        (index + 1, line.into()),
                    ],
                )
            })
            .collect()
    }

    fn types(&self) -> Vec<Mutation<'_>> {
        const CHANGES: [(&str, &str); 11] = [
            ("f32", "i32"),
            ("u32", "i32"),
            ("i32", "u32"),
            ("float", "int"),
            ("uint", "int"),
            ("int", "uint"),
            ("vec2", "ivec2"),
            ("vec3", "ivec3"),
            ("vec4", "ivec4"),
            ("uvec4", "vec4"),
            ("mat4", "mat3"),
        ];
        let each = self.members().filter_map(|(own, index, line)| {
            let suits = |(from, _): &&(&str, &str)| {
                words(line).any(|word| word == *from) && is_wgsl(line) == from.ends_with("32")
            };
            let (from, to) =
                CHANGES.iter().find(suits).filter(|_| !is_wgsl(line) || !line.contains("mat"))?;
            let at = line
                .match_indices(from)
                .find(|(at, _)| !line[..*at].ends_with(|c: char| c.is_alphanumeric() || c == '_'))?
                .0;
            Some((
                &own.file,
                vec![(index, format!("{}{to}{}", &line[..at], &line[at + from.len()..]))],
            ))
        });
        each.collect()
    }

    fn lengths(&self) -> Vec<Mutation<'_>> {
        let each = self.members().filter_map(|(own, index, line)| {
            let line = code(line);
            let end = match is_wgsl(line) {
                true => line
                    .rfind('>')
                    .filter(|end| line[..*end].rsplit('>').next().unwrap().contains(", ")),
                false => line.rfind(']').filter(|_| !line.contains("[]")),
            }?;
            Some((&own.file, vec![(index, format!("{} + 1{}", &line[..end], &line[end..]))]))
        });
        each.collect()
    }

    /// Sixteen bytes are never lost in padding.
    fn insertions(&self) -> Vec<Mutation<'_>> {
        let each = self.members().map(|(own, index, line)| {
            let inserted =
                match (is_wgsl(line), own.file.extension().is_some_and(|own| own == "hlsl")) {
                    (true, _) => "inserted: vec4<f32>,",
                    (_, true) => "float4 inserted;",
                    _ => "vec4 inserted;",
                };
            (&own.file, vec![(index, format!("{inserted} {line}"))])
        });
        each.collect()
    }

    /// Only where the other rule must give another stride: std140's is 16, and only `scalar`'s is 12.
    fn rules(&self) -> Vec<Mutation<'_>> {
        let each = self.declarations.iter().filter(|own| own.is_block).filter_map(|own| {
            let lines = &self.files[&own.file];
            let has_array_of = |types: &[&str]| {
                let mut members = own.members.iter().map(|index| &lines[*index]);
                members.any(|line| {
                    code(line).contains('[')
                        && !is_padding(line)
                        && words(line).any(|word| types.contains(&word))
                })
            };
            let (header, has_narrow) = (
                &lines[own.header],
                has_array_of(&["float", "uint", "int", "vec2", "uvec2", "ivec2"]),
            );
            let changed = match ["std140", "std430", "scalar"]
                .into_iter()
                .find(|rule| header.contains(rule))?
            {
                "std140" if has_narrow => header.replace("std140", "scalar"),
                "scalar" if has_array_of(&["vec3", "ivec3", "uvec3"]) => {
                    header.replace("scalar", "std430")
                }
                rule if has_narrow => header.replace(rule, "std140"),
                _ => return None,
            };
            Some((&own.file, vec![(own.header, changed)]))
        });
        each.collect()
    }
}

#[test]
fn every_change_to_a_block_is_found() {
    let scratch = copy_of(&env::var("LIGHTGEN_ENGINE").unwrap_or(ENGINE.into()), "engine");
    let folder =
        PathBuf::from("engine").join(env::var("LIGHTGEN_ENGINE_SHADERS").unwrap_or_default());
    scratch.write("scene.toml", scratch.ok(&format!("import {}", folder.display())));
    scratch.ok("check scene.toml");
    let texts = scratch.contents().into_iter().filter(|(path, _)| path.starts_with(&folder));
    let texts = texts.filter_map(|(path, bytes)| Some((path, String::from_utf8(bytes?).ok()?)));
    // Manuals, and C++ that no shader includes, are no concern of the check's.
    let texts = texts.filter(|(path, _)| path.extension().is_none_or(|own| own != "md"));
    let is_shader = |text: &str| !text.contains("class ") && !text.contains("#include <");
    let engine = Engine::new(
        texts
            .filter(|(_, text)| is_shader(text))
            .map(|(path, text)| (path, text.lines().map(String::from).collect()))
            .collect(),
    );
    let kinds = [
        ("swaps", engine.swaps()),
        ("types", engine.types()),
        ("lengths", engine.lengths()),
        ("insertions", engine.insertions()),
        ("rules", engine.rules()),
    ];
    let mut missed = Vec::new();
    for (kind, mut mutations) in kinds {
        assert!(!mutations.is_empty() || env::var_os("LIGHTGEN_ENGINE").is_some(), "no {kind}");
        fastrand::Rng::with_seed(0).shuffle(&mut mutations);
        mutations.truncate(MOST_TRIED);
        let mut statuses = BTreeMap::<i32, usize>::new();
        for (file, changes) in mutations {
            let (name, mut lines) = (file.to_str().unwrap(), engine.files[file].clone());
            changes.iter().for_each(|(index, line)| lines[*index].clone_from(line));
            scratch.write(name, lines.join("\n"));
            let status = scratch.run("check scene.toml").status;
            scratch.write(name, engine.files[file].join("\n"));
            *statuses.entry(status).or_default() += 1;
            missed.extend(
                (status != 1)
                    .then(|| format!("{kind} in {name}, with status {status}: {changes:?}")),
            );
        }
        println!("{kind}, by exit status: {statuses:?}");
    }
    assert!(missed.is_empty(), "{}", missed.join("\n"));
}
