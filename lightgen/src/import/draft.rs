//! A schema's items, and its text.

use std::collections::HashMap;
use std::fmt::Write;
use std::path::Path;

use super::comments::doc;
use super::constants::Constants;
use super::lengths::Lengths;
use super::losses::Losses;
use super::records::{self, Records};
use super::tables::Table;
use super::targets::Trial;
use super::{buffers, groups, loose, vertices};
use crate::foreign::{Block, Shader, Struct};
use crate::keyword::{RuleName, Space};
use crate::paths::{relative, with_slashes};
use crate::targets::Target;

/// One shader, or an engine's as if they were one.
pub(super) struct Subject<'a> {
    pub shader: &'a Shader,
    /// For each block, the names that would suit it.
    pub titles: Vec<Vec<String>>,
    pub struct_titles: HashMap<String, Vec<String>>,
    pub lone_structs: Vec<LoneStruct<'a>>,
    /// An engine's folder. Its items are listed by file, and its `[check]` table does what aliases would.
    pub root: Option<&'a Path>,
}

/// A struct that is imported without a block.
pub(super) struct LoneStruct<'a> {
    pub body: &'a Struct,
    pub rule: Result<RuleName, String>,
    pub states_rule: bool,
}

pub(super) struct Draft<'a> {
    /// For each block, the buffer that it became.
    pub names: Vec<Option<String>>,
    root: Option<&'a Path>,
    constants: Constants,
    structs: Vec<Table>,
    buffers: Vec<(Table, Vec<Target>)>,
    groups: Vec<groups::Group>,
    vertices: String,
    targets: Vec<Target>,
}

impl<'a> LoneStruct<'a> {
    pub fn all_of(shader: &'a Shader) -> impl Iterator<Item = Self> {
        let usual = if shader.is_es { RuleName::Std140 } else { RuleName::Std430 };
        let forms = shader
            .structs
            .iter()
            .filter_map(move |forms| forms.iter().find(|(own, _)| *own == usual).or(forms.first()));
        forms.map(|(own, body)| {
            let is_hlsl = shader.hlsl_api.is_some();
            let rule = if is_hlsl && !shader.has_registers() {
                records::best_rule(body, *own)
            } else {
                Ok(*own)
            };
            Self { body, rule, states_rule: shader.is_es || is_hlsl }
        })
    }
}

fn candidates(shader: &Shader) -> Vec<Target> {
    let has_loose = shader.blocks.iter().any(|block| block.space == Space::Loose);
    let targets = [Target::Rust, Target::Wgsl, Target::Glsl].into_iter();
    targets
        .chain((shader.is_es || has_loose).then_some(Target::GlslEs))
        .chain(shader.hlsl_api.map(|_| Target::Hlsl))
        .collect()
}

/// The buffer that each reference becomes. Nothing may point to one that will be left out, or to a
/// name that two have.
fn references(blocks: &[Block], titles: &[String]) -> std::collections::BTreeMap<String, String> {
    let mut all = std::collections::BTreeMap::<String, Vec<&String>>::new();
    for (block, name) in blocks.iter().zip(titles).filter(|(own, _)| own.form.is_reference) {
        if Records::default().block(block).is_ok() {
            all.entry(block.body.name.clone().unwrap_or_default()).or_default().push(name);
        }
    }
    all.into_iter()
        .filter(|(_, names)| names.len() == 1)
        .map(|(own, names)| (own, names[0].clone()))
        .collect()
}

fn targets_key(targets: &[Target]) -> String {
    format!("targets = {:?}\n", targets.iter().map(Target::to_string).collect::<Vec<_>>())
}

impl<'a> Draft<'a> {
    pub fn of(subject: &Subject<'a>, losses: &mut Losses) -> Self {
        let (shader, mut records) = (subject.shader, Records::default());
        // The blocks' own names come first.
        let titles: Vec<String> =
            subject.titles.iter().map(|own| records.names.buffer(own)).collect();
        let instances: Vec<_> = shader
            .blocks
            .iter()
            .map(|block| records.names.instance(block.instance.as_deref()?))
            .collect();
        // So do the members that are globals, which another shader may have as constants.
        let nameless =
            shader.blocks.iter().filter(|own| own.form.is_nameless || own.space == Space::Loose);
        for name in nameless
            .flat_map(|own| &own.body.members)
            .flat_map(|own| &own.name)
            .filter(|_| subject.root.is_some())
        {
            records.names.instance(name);
        }
        records.lengths =
            Lengths::new(Constants::of(&shader.constants, &mut records.names, losses));
        records.references = references(&shader.blocks, &titles);
        records.titles.clone_from(&subject.struct_titles);

        let blocks = shader.blocks.iter().zip(titles).zip(instances);
        let blocks =
            blocks.map(|((block, name), instance)| groups::Imported { block, name, instance });
        let tables: Vec<_> = blocks
            .map(|own| (buffer(&own, subject.root.is_none(), &mut records, losses), own))
            .collect();
        let lone = lone_structs(&subject.lone_structs, &mut records, losses);
        let Records { structs, renamings, mut names, lengths, .. } = records;
        renamings.into_iter().for_each(|note| losses.note(note));

        let all = structs.iter().chain(tables.iter().flat_map(|(table, _)| table));
        let trial = Trial {
            candidates: &candidates(shader),
            constants: &lengths.constants,
            tables: all.map(|own| (own.name.as_str(), own)).collect(),
        };
        let fates: Vec<_> = tables
            .iter()
            .map(|(table, _)| table.as_ref().map(|own| trial.targets(&[&own.name])))
            .collect();
        // An error there shows again when the whole is laid out.
        let mut targets =
            trial.targets(&lone.iter().map(String::as_str).collect::<Vec<_>>()).unwrap_or_default();
        let (mut buffers, mut imported, mut kept) = (Vec::new(), Vec::new(), Vec::new());
        for ((table, own), fate) in tables.into_iter().zip(fates) {
            kept.push(matches!(fate, Some(Ok(_))).then(|| own.name.clone()));
            match table.zip(fate) {
                Some((table, Ok(able))) => {
                    buffers.push((table, able));
                    imported.push(own);
                }
                Some((table, Err(error))) => losses.left_out(
                    &format!("`{}`", table.name),
                    table.span.as_ref(),
                    error.first_message(),
                ),
                None => {}
            }
        }
        targets.retain(|target| {
            buffers.is_empty() || buffers.iter().any(|(_, able)| able.contains(target))
        });
        buffers.iter_mut().for_each(|(_, able)| able.retain(|target| targets.contains(target)));
        Self {
            names: kept,
            root: subject.root,
            groups: groups::groups(shader, &imported, &mut names, losses),
            vertices: vertices::tables(&shader.inputs, &mut names, losses),
            constants: lengths.constants,
            structs,
            buffers,
            targets,
        }
    }

    pub fn is_empty(&self) -> bool {
        self.constants.lines.is_empty()
            && self.structs.is_empty()
            && self.buffers.is_empty()
            && self.groups.is_empty()
            && self.vertices.is_empty()
    }

    pub fn text(&self, comments: &str) -> String {
        let narrowed =
            |own: &[Target]| if own == self.targets { String::new() } else { targets_key(own) };
        let mut text = format!("format = 1\n{}{comments}", targets_key(&self.targets));
        if !self.constants.lines.is_empty() {
            _ = write!(text, "\n[const]\n{}", self.constants.lines.concat());
        }
        let structs = self.structs.iter().map(|own| (own, String::new()));
        let tables = structs.chain(self.buffers.iter().map(|(own, able)| (own, narrowed(able))));
        let mut tables: Vec<_> =
            tables.map(|(own, targets)| (self.place(own), own, targets)).collect();
        tables.sort_by(|(a, ..), (b, ..)| a.cmp(b));
        let mut last_file = None;
        for (place, Table { keys, fields, .. }, targets) in &tables {
            let file = place.as_ref().map(|(file, _)| file);
            text.extend(file.filter(|_| file != last_file).map(|own| format!("\n# ---- {own}\n")));
            _ = write!(text, "\n{keys}{targets}{fields}");
            last_file = file;
        }
        for group in &self.groups {
            let of_buffers =
                self.buffers.iter().filter(|(own, _)| group.buffers.contains(&own.name));
            let suits = |target: &&Target| {
                !group.lacking.contains(target)
                    && of_buffers.clone().all(|(_, own)| own.contains(target))
            };
            text += &group.text;
            text += &narrowed(&self.targets.iter().filter(suits).copied().collect::<Vec<_>>());
        }
        text + &self.vertices
    }

    /// Its file in an engine, and its byte there.
    fn place(&self, table: &Table) -> Option<(String, usize)> {
        let (root, (file, byte)) = (self.root?, table.span.as_ref()?.place());
        Some((with_slashes(&relative(&file, root)).replace(char::is_control, " "), byte))
    }
}

fn buffer(
    imported: &groups::Imported<'_>,
    has_alias: bool,
    records: &mut Records,
    losses: &mut Losses,
) -> Option<Table> {
    let groups::Imported { block, name, instance } = imported;
    let (block, span) = (&loose::settable(block, losses), block.body.span.clone());
    let placed = records
        .block(block)
        .map_err(|cause| losses.left_out(&format!("`{name}`"), span.as_ref(), &cause))
        .ok()?;
    buffers::tell_form(block, name, instance.is_some(), losses);
    let alias = block.body.name.as_deref().filter(|own| has_alias && own != name);
    alias.inspect(|own| losses.note(format!("block `{own}` is called `{name}`")));
    // The comment there is the first uniform's.
    let doc = doc(span.as_ref(), block.space == Space::Loose || block.body.name.is_none())
        .map(|line| line + "\n");
    let keys = buffers::keys(
        block,
        alias,
        instance.clone().filter(|_| !block.form.is_nameless),
        placed.rule,
        placed.size,
    );
    let keys = format!("[buffer.{name}]\n{}{keys}", doc.unwrap_or_default());
    Some(Table { name: name.clone(), keys, fields: placed.fields, mentions: placed.mentions, span })
}

/// Gives their names in the schema.
fn lone_structs(all: &[LoneStruct<'_>], records: &mut Records, losses: &mut Losses) -> Vec<String> {
    let declared = all.iter().filter_map(|LoneStruct { body, rule, states_rule }| {
        let name =
            rule.clone().and_then(|rule| records.structure(body, rule, body.size, *states_rule));
        let subject = format!("struct `{}`", body.name.as_deref().unwrap_or_default());
        name.map_err(|cause| losses.left_out(&subject, body.span.as_ref(), &cause)).ok()
    });
    declared.collect()
}
