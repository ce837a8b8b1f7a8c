//! A block's fields and its structs, with the keys that give them the shader's offsets.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::fmt::Write;

use super::comments::doc;
use super::lengths::Lengths;
use super::names::Names;
use super::tables::Table;
use crate::foreign::{Block, ShaderMember, Struct, Ty};
use crate::keyword::{RuleName, Space};
use crate::layout::buffer_size;
use crate::layout_rule::{Cursor, Extent, LayoutRule};

type Result<T> = std::result::Result<T, String>;

#[derive(Default)]
pub(super) struct Records {
    pub structs: Vec<Table>,
    /// A sentence for each struct and member that could not keep its name.
    pub renamings: Vec<String>,
    pub names: Names,
    pub lengths: Lengths,
    /// The buffer that each of the shader's references becomes.
    pub references: BTreeMap<String, String>,
    /// Names for the structs that share theirs with a different one, by `signature`.
    pub titles: HashMap<String, Vec<String>>,
    /// Those of the structs so far. One that comes again is under another rule.
    signatures: HashSet<String>,
    /// The index of each struct, by the shader's name for it and its outline.
    declared: HashMap<(Option<String>, String), usize>,
}

pub(super) struct Placed {
    pub rule: RuleName,
    /// The `fields` key.
    pub fields: String,
    pub size: u64,
    pub mentions: Vec<String>,
    /// It differs wherever the fields do, but for their docs and the spelling of their lengths.
    outline: String,
}

/// It is the same for equal declarations, whatever rule lays them out.
pub(super) fn signature(body: &Struct) -> String {
    let members =
        body.nested_members().into_iter().map(|own| format!(", {:?}: {}", own.name, own.ty));
    format!("{:?}{}", body.name, members.collect::<String>())
}

/// How many keys it takes to reach the shader's offsets under `rule`; `None` if none would do.
/// `size` is the room that the struct must fill.
fn keys_needed(members: &[ShaderMember], rule: LayoutRule, size: Option<u64>) -> Option<usize> {
    let (mut cursor, mut count) = (Cursor::new(rule), 0);
    for member in members {
        let (mut ty, mut room, extent) = (&member.ty, None, member.ty.extent(rule));
        while let Ty::Array { element, stride, .. } = ty {
            let natural = element.extent(rule);
            let fits = if matches!(**element, Ty::Struct(_)) {
                *stride >= natural.size && stride.is_multiple_of(natural.align)
            } else {
                *stride == rule.stride(natural)
            };
            (ty, room) = fits.then_some((element, Some(*stride)))?;
        }
        count += match ty {
            Ty::Struct(inner) => keys_needed(&inner.members, rule, room)?,
            Ty::Matrix(matrix)
                if matrix.stride != rule.matrix_stride(matrix.scalar, matrix.lanes) =>
            {
                return None;
            }
            _ => 0,
        };
        let overlaps = members
            .iter()
            .any(|other| (member.offset + 1..member.offset + extent.size).contains(&other.offset));
        if overlaps || rule.place(member.offset, extent) != member.offset {
            return None;
        }
        count += usize::from(cursor.next_offset(extent) != member.offset);
        cursor.put_at(member.offset, extent);
    }
    Some(
        count
            + usize::from(
                size.is_some_and(|size| size != rule.stride(rule.aggregate(cursor.content))),
            ),
    )
}

/// The rule that reaches a struct's offsets with the fewest keys, which is the `usual` one if that
/// does as well as any. Direct3D's come last, since fewer targets can follow them.
pub(super) fn best_rule(body: &Struct, usual: RuleName) -> Result<RuleName> {
    let best_of = |rules: &[RuleName]| {
        let costs = rules
            .iter()
            .filter_map(|&rule| Some((keys_needed(&body.members, rule.into(), None)?, rule)));
        costs.min_by_key(|(cost, _)| *cost).map(|(_, rule)| rule)
    };
    best_of(&[usual, RuleName::Std140, RuleName::Std430, RuleName::Scalar])
        .or_else(|| best_of(&[RuleName::Cbuffer, RuleName::Structured]))
        .ok_or("its offsets and strides follow no layout rule".into())
}

impl Records {
    pub fn block(&mut self, block: &Block) -> Result<Placed> {
        let usual = if block.space == Space::Uniform { RuleName::Std140 } else { RuleName::Std430 };
        let rule = block.rule.map_or_else(|| best_rule(&block.body, usual), Ok)?;
        if block
            .body
            .members
            .iter()
            .rev()
            .skip(usize::from(block.space == Space::Storage))
            .any(|member| member.ty.is_runtime_array())
        {
            return Err("it has an array with no length that does not end a storage buffer".into());
        }
        let before = self.structs.len();
        let placed = self.fields(&block.body, rule, Some(block.space), block.body.size, false);
        if placed.is_err() {
            self.structs.truncate(before);
            self.declared.retain(|_, index| *index < before);
        }
        placed
    }

    /// Declares it to take at least `room` bytes, and gives its name.
    pub fn structure(
        &mut self,
        body: &Struct,
        rule: RuleName,
        room: u64,
        states_rule: bool,
    ) -> Result<String> {
        let Placed { fields, size, mentions, outline, .. } =
            self.fields(body, rule, None, room, states_rule)?;
        let layout = if states_rule { format!("layout = \"{rule}\"\n") } else { String::new() };
        let keys = format!("{layout}size = {size}\n");
        let identity = (body.name.clone(), keys.clone() + &outline);
        if let Some(index) = self.declared.get(&identity) {
            return Ok(self.structs[*index].name.clone());
        }
        let own = body.name.clone().unwrap_or(format!("Struct{}", self.declared.len() + 1));
        let mut wishes = self.titles.get(&signature(body)).cloned().unwrap_or(vec![own.clone()]);
        let for_this_rule = wishes.first().map(|best| format!("{best}_{rule}"));
        let is_repeated = !self.signatures.insert(signature(body));
        wishes.splice(
            if is_repeated { 1..1 } else { wishes.len()..wishes.len() },
            for_this_rule.clone(),
        );
        let name = self.names.item(wishes.iter().map(String::as_str));
        if name != own && (for_this_rule.as_ref() == Some(&name) || !wishes.contains(&name)) {
            self.renamings.push(format!("`{name}` is the shader's struct `{own}`, under `{rule}`"));
        }
        let alias =
            body.name.iter().filter(|own| **own != name && crate::syntax::is_identifier(own));
        let lines = doc(body.span.as_ref(), false)
            .into_iter()
            .chain(alias.map(|own| format!("aliases = [{own:?}]")));
        let keys =
            format!("[struct.{name}]\n{}{keys}", lines.map(|line| line + "\n").collect::<String>());
        self.declared.insert(identity, self.structs.len());
        self.structs.push(Table {
            name: name.clone(),
            keys,
            fields,
            mentions,
            span: body.span.clone(),
        });
        Ok(name)
    }

    /// `space` is `None` for a struct.
    fn fields(
        &mut self,
        body: &Struct,
        rule: RuleName,
        space: Option<Space>,
        room: u64,
        states_rule: bool,
    ) -> Result<Placed> {
        let layout_rule = LayoutRule::from(rule);
        let (mut cursor, mut names, mut lines) =
            (Cursor::new(layout_rule), Names::default(), String::new());
        let last = body
            .members
            .iter()
            .map(|member| member.offset)
            .max()
            .ok_or("it has an empty struct")?;
        let (mut mentions, mut outline) = (Vec::new(), String::new());
        for (index, member) in body.members.iter().enumerate() {
            let is_row_major =
                matches!(member.ty.innermost(), Ty::Matrix(matrix) if matrix.row_major);
            let own = member.name.clone().unwrap_or(format!("at_{}", member.offset));
            let name = names.field(&own);
            if let Some(own) = member.name.as_ref().filter(|own| **own != name) {
                self.renamings.push(format!("member `{own}` is called `{name}`"));
            }
            let (ty, mut keys) =
                (self.ty(&member.ty, rule, member.ty.size(), states_rule)?, String::new());
            let words =
                ty.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|own| !own.is_empty());
            let element = words.clone().find(|word| *word != "array").unwrap_or_default();
            mentions.extend(words.map(String::from));
            let mut extent = padded_extent(&member.ty, layout_rule);
            let offset = if space == Some(Space::Loose) {
                cursor.next_offset(extent)
            } else {
                member.offset
            };
            if offset != cursor.next_offset(extent) {
                _ = write!(keys, ", offset = {offset}");
            }
            let natural = layout_rule.aggregate(Extent {
                size: offset + extent.size,
                align: cursor.content.align.max(extent.align),
            });
            if offset == last && space != Some(Space::Loose) && layout_rule.stride(natural) < room {
                extent.size = room - offset;
                _ = write!(keys, ", size = {}", extent.size);
            }
            if is_row_major {
                keys += ", row_major = true";
            }
            if let Some(referent) = &member.points_to {
                match self.references.get(referent) {
                    Some(buffer) => {
                        _ = write!(keys, ", points_to = \"{buffer}\"");
                        mentions.push(buffer.clone());
                    }
                    None => self
                        .renamings
                        .push(format!("`{name}` is a plain address, and no `{referent}`")),
                }
            }
            cursor.put_at(offset, extent);
            // One struct may come out the same under two rules and still place its members differently.
            _ = writeln!(outline, "{name} {element} {} {offset}{keys}", member.ty);
            let is_alone =
                body.members.get(index + 1).is_none_or(|next| !share_a_line(member, next));
            keys.extend(doc(member.span.as_ref(), !is_alone).map(|doc| format!(", {doc}")));
            _ = if keys.is_empty() {
                writeln!(lines, "  \"{name}: {ty}\",")
            } else {
                writeln!(lines, "  {{ name = \"{name}\", type = \"{ty}\"{keys} }},")
            };
        }
        let is_open = body.members.iter().any(|member| member.ty.is_runtime_array());
        let size = match space {
            Some(_) if is_open => cursor.content.size,
            Some(space) => buffer_size(space, cursor.content),
            None => layout_rule.aggregate(cursor.content).size,
        };
        Ok(Placed { rule, fields: format!("fields = [\n{lines}]\n"), size, mentions, outline })
    }

    fn ty(&mut self, ty: &Ty, rule: RuleName, room: u64, states_rule: bool) -> Result<String> {
        Ok(match ty {
            Ty::Struct(inner) => self.structure(inner, rule, room, states_rule)?,
            Ty::Array { element, length, written_length, stride } => {
                let written = written_length.as_deref().unwrap_or_default();
                let length =
                    length.map(|length| format!(", {}", self.lengths.spell(written, length)));
                format!(
                    "array<{}{}>",
                    self.ty(element, rule, *stride, states_rule)?,
                    length.unwrap_or_default()
                )
            }
            _ => ty.to_string(),
        })
    }
}

/// An array's structs are padded to its stride, which may be more than the rule would give.
fn padded_extent(ty: &Ty, rule: LayoutRule) -> Extent {
    let natural = ty.extent(rule);
    match ty {
        Ty::Array { element, length, stride, .. }
            if *stride > rule.stride(element.extent(rule)) =>
        {
            Extent { size: stride * length.unwrap_or(0), ..natural }
        }
        _ => natural,
    }
}

fn share_a_line(member: &ShaderMember, next: &ShaderMember) -> bool {
    member
        .span
        .as_ref()
        .zip(next.span.as_ref())
        .is_none_or(|(own, next)| !own.to(next).text().contains('\n'))
}
