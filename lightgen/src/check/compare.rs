//! The ways in which a shader's members differ from a schema's.

mod arrays;

use std::collections::BTreeSet;
use std::ops::Range;

pub(super) use arrays::as_declared;

use super::contents::contents;
use super::flat_members::{self, FlatMember, Form, overlaps};
use super::names::{Directory, Naming, Reshape, plain};
use crate::foreign::{LaneType, Shader, Struct};
use crate::layout::RecordLayout;
use crate::source::Span;

pub(crate) struct Difference {
    pub is_error: bool,
    /// The first that differs; `None` among loose uniforms.
    pub byte: Option<u64>,
    pub problem: String,
    /// Such as "the shader's baseColor reads the schema's viewProj[0].xyz".
    pub reads: Option<String>,
    /// Each side's line, with a label.
    pub shader: Option<(Span, String)>,
    pub schema: Option<(Span, String)>,
}

/// The members of a block, or of the first entry of an array.
struct Comparison<'a> {
    /// The whole buffer's, and its size.
    root: (&'a [FlatMember], u64),
    base: u64,
    /// The shader's path to the entry.
    prefix: String,
    /// Where the bytes end that these members may take.
    end: u64,
    /// The array's name says that it holds transposed matrices.
    is_transposed: bool,
}

/// `own` is a block's body or a struct of `shader`.
pub(super) fn records(shader: &Shader, own: &Struct, layout: &RecordLayout) -> Vec<Difference> {
    let mut theirs = flat_members::of_schema(&layout.fields);
    if shader.stores_bool_as_int {
        flat_members::allow_int_for_bool(&mut theirs);
    }
    let end = if layout.runtime_array().is_some() { layout.data_size } else { layout.size };
    Comparison { root: (&theirs, end), base: 0, prefix: String::new(), end, is_transposed: false }
        .run(&flat_members::of_shader(&own.members), &theirs)
}

fn label(side: &str, node: &FlatMember, base: u64) -> Option<(Span, String)> {
    let (ty, byte) = (&node.type_name, base + node.offset);
    Some((node.span.clone()?, format!("the {side}'s: `{ty}` at byte {byte}")))
}

impl Comparison<'_> {
    /// `theirs`, the schema's, are in order of offset.
    fn run(&self, ours: &[FlatMember], theirs: &[FlatMember]) -> Vec<Difference> {
        let directory = Directory::new(theirs);
        let named: Vec<_> = ours.iter().map(|own| (own, directory.naming(own))).collect();
        let places = named.iter().map(|(own, naming)| (&naming.key[..], own.offset)).collect();
        named.iter().flat_map(|(own, naming)| self.member(own, naming, theirs, &places)).collect()
    }

    fn name(&self, own: &FlatMember) -> String {
        match (self.prefix.as_str(), own.path.is_empty()) {
            ("", _) => own.name(),
            (prefix, true) => prefix.into(),
            (prefix, false) => format!("{prefix}.{}", own.name()),
        }
    }

    /// `None` if all that the shader's member reads is the schema's of the same name.
    fn reads(&self, name: &str, bytes: Range<u64>) -> Option<String> {
        let (nodes, size) = self.root;
        let bytes = self.base + bytes.start..self.base + bytes.end;
        let read = match &contents(nodes, &bytes, "")[..] {
            [] if bytes.start >= size => "past the schema's end".into(),
            [] => "the schema's padding".into(),
            [only] if plain(only) == plain(name) => return None,
            [only] => format!("the schema's {only}"),
            [rest @ .., last] => format!("the schema's {} and {last}", rest.join(", ")),
        };
        Some(format!("the shader's {name} reads {read}"))
    }

    fn error(
        &self,
        own: &FlatMember,
        other: Option<&FlatMember>,
        byte: u64,
        problem: &str,
    ) -> Difference {
        let name = self.name(own);
        Difference {
            is_error: true,
            byte: Some(self.base + byte),
            problem: format!(
                "{} {problem}",
                if own.path.is_empty() && self.prefix.is_empty() {
                    name.clone()
                } else {
                    format!("`{name}`")
                }
            ),
            reads: self.reads(&name, own.bytes()),
            shader: label("shader", own, self.base),
            schema: other.and_then(|other| label("schema", other, self.base)),
        }
    }

    fn warning(&self, own: &FlatMember, other: &FlatMember, problem: &str) -> Difference {
        Difference { is_error: false, ..self.error(own, Some(other), own.offset, problem) }
    }

    /// `places` has the key and the offset of each of the shader's members.
    fn member(
        &self,
        own: &FlatMember,
        naming: &Naming<'_>,
        theirs: &[FlatMember],
        places: &BTreeSet<(&[String], u64)>,
    ) -> Vec<Difference> {
        let bytes = own.bytes();
        let first = theirs.partition_point(|node| node.offset <= own.offset).saturating_sub(1);
        let near = theirs[first..].iter().take_while(|node| node.offset < bytes.end);
        let under: Vec<&FlatMember> = near.filter(|node| overlaps(&node.bytes(), &bytes)).collect();
        let is_open = matches!(own.form, Form::Array { length: None, .. });
        let past_end = (bytes.end > self.end && !is_open || own.offset > self.end).then(|| {
            self.error(
                own,
                None,
                own.offset.max(self.end),
                &format!(
                    "goes on in the shader past byte {}, where the schema's ends",
                    self.base + self.end
                ),
            )
        });
        if super::names::holds_small_integers(own, &under) {
            return Vec::new();
        }
        if naming.is_padding(own, &under) || (own.path.is_empty() && under.is_empty()) {
            return Vec::from_iter(past_end);
        }
        let counterpart = under.first().copied();
        let is_named_alike = counterpart.is_some_and(|other| naming.suits(other));
        // Where the struct around it has another name, its own must still be in the right place.
        let is_sibling = |node: &FlatMember| {
            counterpart.is_some_and(|other| {
                other.path.split_last().map(|(_, outer)| outer)
                    == node.path.split_last().map(|(_, outer)| outer)
            })
        };
        let namesakes = || naming.namesakes.iter();
        let moved = namesakes()
            .find(|node| naming.suits(node))
            .or(namesakes().find(|node| is_sibling(node)));
        // A member that is there already differs from this one only in case.
        let is_vacant = |node: &FlatMember| !places.contains(&(&naming.key[..], node.offset));
        if let Some(moved) = moved.filter(|node| is_vacant(node) && !is_named_alike) {
            let problem = format!(
                "is at byte {} in the shader, but at {} in the schema",
                self.base + own.offset,
                self.base + moved.offset
            );
            return vec![self.error(own, Some(moved), own.offset.min(moved.offset), &problem)];
        }
        let Some(other) = counterpart else {
            return vec![past_end.unwrap_or_else(|| {
                self.error(
                    own,
                    None,
                    own.offset,
                    "is in the shader where the schema has only padding",
                )
            })];
        };
        let mut differences = self.forms(own, naming.reshape, other, &under);
        if differences.iter().all(|found| !found.is_error) && !is_named_alike && under.len() == 1 {
            differences.push(self.warning(
                own,
                other,
                &format!("of the shader is called `{}` in the schema", other.name()),
            ));
        }
        differences
    }

    /// `other` is the first of those `under` it.
    fn forms(
        &self,
        own: &FlatMember,
        reshape: Option<Reshape>,
        other: &FlatMember,
        under: &[&FlatMember],
    ) -> Vec<Difference> {
        let fits = |node: &FlatMember| own.form.has_lanes_of(&node.form);
        let (bytes, is_aligned) = (own.bytes(), own.offset == other.offset);
        let problem = match (&own.form, &other.form) {
            _ if fits(other) && bytes == other.bytes() => return Vec::new(),
            _ if under.len() > 1
                && under.iter().all(|node| {
                    fits(node) && bytes.start <= node.offset && node.bytes().end <= bytes.end
                }) =>
            {
                return vec![self.warning(
                    own,
                    other,
                    "is one vector in the shader, over several of the schema's fields",
                )];
            }
            (&Form::Lanes { lane, count: 1, .. }, Form::Lanes { .. })
                if fits(other)
                    && matches!(reshape, Some(Reshape::Lane(index)) if own.offset == other.offset + u64::from(index) * lane.size()) =>
            {
                return Vec::new();
            }
            (&Form::Lanes { lane, count, .. }, Form::Matrix(matrix))
                if lane == LaneType::Known(matrix.scalar) && count == matrix.lanes =>
            {
                if let Some(Reshape::Vector { is_row, index }) = reshape
                    && is_row == matrix.row_major
                    && own.offset == other.offset + u64::from(index) * matrix.stride
                {
                    return Vec::new();
                }
                None
            }
            (Form::Matrix(a), Form::Matrix(b)) if is_aligned => {
                let is_turned = self.is_transposed || reshape == Some(Reshape::Transposed);
                match () {
                    _ if (a.row_major != b.row_major) != is_turned => Some((
                        own.offset,
                        format!(
                            "is {} in the shader, but not in the schema",
                            if a.row_major || is_turned { "row-major" } else { "column-major" }
                        ),
                    )),
                    _ if (a.scalar, a.vectors, a.lanes) != (b.scalar, b.vectors, b.lanes) => None,
                    _ if a.stride == b.stride => return Vec::new(),
                    _ => Some((
                        own.offset + a.stride.min(b.stride),
                        format!(
                            "has its vectors {} bytes apart in the shader, but {} in the schema",
                            a.stride, b.stride
                        ),
                    )),
                }
            }
            (Form::Array { .. }, Form::Array { .. }) if is_aligned => {
                return self.arrays(own, reshape, other);
            }
            _ => None,
        };
        let (byte, problem) = problem.unwrap_or_else(|| match is_aligned {
            true => (
                own.offset,
                format!(
                    "is `{}` in the shader, but the schema has `{}` there",
                    own.type_name, other.type_name
                ),
            ),
            false => (
                own.offset,
                format!(
                    "starts at byte {} in the shader, but the schema's `{}` starts at {}",
                    self.base + own.offset,
                    other.name(),
                    self.base + other.offset
                ),
            ),
        });
        vec![self.error(own, Some(other), byte, &problem)]
    }
}
