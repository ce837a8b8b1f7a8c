//! Joins the blocks that are one buffer: equal ones, and a shorter view with its whole.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::fmt::Write;
use std::path::{Path, PathBuf};

use super::explorer::Reading;
use crate::check::plain;
use crate::diagnostic::Diagnostic;
use crate::foreign::{Block, Struct, Ty};
use crate::keyword::{Access, Space};

/// One block of one reading.
#[derive(Clone, Copy)]
pub(super) struct Use<'a> {
    pub reading: &'a Reading,
    pub block: &'a Block,
}

/// The blocks that become one buffer. The first is a whole one.
pub(super) struct Item<'a>(pub Vec<Use<'a>>);

/// A block's members that are no structs, each with its path, its offset and its type.
type Leaves = BTreeSet<String>;

/// Names are spelt as `check` compares them, so that `viewProj` in GLSL is `view_proj` in WGSL.
fn leaves(block: &Block) -> Leaves {
    let spell = if block.space == Space::Loose { str::to_owned } else { plain };
    let mut leaves = Leaves::new();
    add_leaves(&block.body, ("", 0), spell, &mut leaves);
    leaves
}

fn add_leaves(
    body: &Struct,
    (prefix, base): (&str, u64),
    spell: fn(&str) -> String,
    leaves: &mut Leaves,
) {
    for member in &body.members {
        let name = spell(member.name.as_deref().unwrap_or_default());
        let (path, offset) = (format!("{prefix}.{name}"), base + member.offset);
        let (mut ty, mut text) = (&member.ty, format!("{path} {offset}"));
        if let Ty::Struct(inner) = ty {
            add_leaves(inner, (&path, offset), spell, leaves);
            continue;
        }
        while let Ty::Array { element, length, stride, .. } = ty {
            _ = write!(text, " {length:?} {stride}");
            ty = element;
        }
        _ = match ty {
            Ty::Struct(entry) => {
                let mut inner = Leaves::new();
                add_leaves(entry, ("", 0), spell, &mut inner);
                write!(text, " {{{}}}", Vec::from_iter(inner).join(", "))
            }
            // A shader that only reads it has a plain integer.
            Ty::Atomic(scalar) => write!(text, " {scalar}"),
            Ty::Matrix(matrix) => write!(text, " {ty} {} {}", matrix.stride, matrix.row_major),
            Ty::Lanes(..) | Ty::Array { .. } => write!(text, " {ty}"),
        };
        leaves.insert(text);
    }
}

/// What blocks must share before they can be one buffer.
fn family(block: &Block) -> (String, String) {
    let name = block.body.name.clone().or(block.instance.clone());
    (
        name.unwrap_or_else(|| format!("{:?}", block.slot)),
        format!("{} {}", block.space, block.form.is_reference),
    )
}

/// The most widely used come first, and so get the plainest names.
pub(super) fn items(readings: &[Reading]) -> Vec<Item<'_>> {
    let mut families = BTreeMap::<_, BTreeMap<Leaves, Vec<Use<'_>>>>::new();
    for reading in readings {
        for block in &reading.shader.blocks {
            families
                .entry(family(block))
                .or_default()
                .entry(leaves(block))
                .or_default()
                .push(Use { reading, block });
        }
    }
    let mut items: Vec<_> = families.into_values().flat_map(joined).collect();
    items.sort_by_cached_key(|item| {
        (std::cmp::Reverse(item.files().len()), item.0[0].reading.file.clone())
    });
    items
}

/// A view that would suit two different wholes is too plain to be either's. Where a name has very
/// many shapes, two are alike by chance, so a view must also be of its whole's own pipeline.
fn joined(shapes: BTreeMap<Leaves, Vec<Use<'_>>>) -> Vec<Item<'_>> {
    const MOST_SHAPES: usize = 8;
    let is_common_name = shapes.len() > MOST_SHAPES;
    let (all, uses): (Vec<Leaves>, Vec<_>) = shapes.into_iter().unzip();
    let mut shapes: Vec<_> = all.iter().zip(uses).collect();
    shapes.sort_by_key(|(leaves, _)| std::cmp::Reverse(leaves.len()));
    let (mut items, mut by_leaf) =
        (Vec::<(&Leaves, Item<'_>)>::new(), HashMap::<&str, Vec<usize>>::new());
    for (leaves, mut uses) in shapes {
        let holders =
            leaves.iter().map(|leaf| by_leaf.get(leaf.as_str()).map_or(&[][..], Vec::as_slice));
        let rarest = holders.min_by_key(|own| own.len()).unwrap_or_default();
        let is_related = |whole: &Item<'_>| {
            !is_common_name || !pipelines(&uses).is_disjoint(&pipelines(&whole.0))
        };
        let wholes = rarest
            .iter()
            .copied()
            .filter(|index| leaves.is_subset(items[*index].0) && is_related(&items[*index].1));
        if let [only] = wholes.take(2).collect::<Vec<_>>()[..] {
            items[only].1.0.extend(uses);
            continue;
        }
        // Source has comments, and what writes a buffer knows of its atomics.
        uses.sort_by_key(|own| (own.block.body.span.is_none(), own.block.access == Access::Read));
        leaves.iter().for_each(|leaf| by_leaf.entry(leaf).or_default().push(items.len()));
        items.push((leaves, Item(uses)));
    }
    items.into_iter().map(|(_, item)| item).collect()
}

/// A warning for each item that has another's name, place and members in another file, but not its
/// layout. They are kept apart, so `check` will never say that they differ.
pub(super) fn likely_drifts(items: &[Item<'_>]) -> Vec<Diagnostic> {
    let (mut firsts, mut warnings) = (HashMap::new(), Vec::new());
    for item in items {
        let Block { body, slot, .. } = item.block();
        let names: BTreeSet<_> =
            body.members.iter().flat_map(|own| &own.name).map(|own| plain(own)).collect();
        let Some(span) = body.span.clone().filter(|_| names.len() > 1) else { continue };
        let family = family(item.0[0].block);
        let name = family.0.clone();
        let (first, first_span) =
            firsts.entry((family, slot, names)).or_insert((item, span.clone()));
        // One declaration, or one shader, has several layouts only through its macros.
        if first_span.place() != span.place() && first.files().is_disjoint(&item.files()) {
            let warning = Diagnostic::warning(format!(
                "two blocks called `{name}` have the same members, but not the same layout"
            ));
            let warning = warning.at(&span).label(first_span, "the other one");
            warnings.push(warning.help("they became two buffers; if they are one, mend the copy that drifted and import again"));
        }
    }
    warnings
}

/// The stages of one pipeline are taken to differ only in their extensions.
fn pipelines(uses: &[Use<'_>]) -> BTreeSet<PathBuf> {
    uses.iter().map(|own| own.reading.file.with_extension("")).collect()
}

impl<'a> Item<'a> {
    /// The shaders that have it.
    pub fn files(&self) -> BTreeSet<&'a Path> {
        self.0.iter().map(|own| own.reading.file.as_path()).collect()
    }

    /// How often it is at each set and binding.
    pub fn slots(&self) -> BTreeMap<(u64, u64), usize> {
        let mut slots = BTreeMap::new();
        self.0
            .iter()
            .flat_map(|own| own.block.slot)
            .for_each(|slot| *slots.entry(slot).or_default() += 1);
        slots
    }

    /// The whole, at its commonest place, and as writable as any shader has it.
    pub fn block(&self) -> Block {
        let is_written = self
            .0
            .iter()
            .any(|own| own.block.access == Access::ReadWrite && own.block.space == Space::Storage);
        Block {
            slot: self
                .slots()
                .into_iter()
                .rev()
                .max_by_key(|(_, count)| *count)
                .map(|(slot, _)| slot),
            access: if is_written { Access::ReadWrite } else { Access::Read },
            ..self.0[0].block.clone()
        }
    }
}
