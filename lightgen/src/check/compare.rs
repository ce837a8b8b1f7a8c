//! The ways in which a shader's members differ from a schema's.

use std::collections::BTreeSet;
use std::ops::Range;

use super::contents::contents;
use super::names::{Directory, Naming, Reshape};
use super::nodes::{Form, Node, overlaps};
use crate::foreign::LaneType;
use crate::source::Span;

pub(crate) struct Difference {
    pub is_error: bool,
    /// The first that differs; `None` among loose uniforms.
    pub byte: Option<u64>,
    pub problem: String,
    /// Such as "baseColor reads viewProj[0].xyz".
    pub reads: Option<String>,
    /// Each side's line, with a label.
    pub shader: Option<(Span, String)>,
    pub schema: Option<(Span, String)>,
}

/// The members of a block, or of the first entry of an array.
pub(super) struct Comparison<'a> {
    /// The whole buffer's, and its size.
    pub root: (&'a [Node], u64),
    pub base: u64,
    /// The shader's path to the entry.
    pub prefix: String,
    /// Where the bytes end that these members may take.
    pub end: u64,
    /// The array's name says that it holds transposed matrices.
    pub is_transposed: bool,
}

fn label(node: &Node, base: u64) -> Option<(Span, String)> {
    Some((node.span.clone()?, format!("`{}` at byte {}", node.type_name, base + node.offset)))
}

impl Comparison<'_> {
    /// `theirs`, the schema's, are in order of offset.
    pub fn run(&self, ours: &[Node], theirs: &[Node]) -> Vec<Difference> {
        let directory = Directory::new(theirs);
        let named: Vec<_> = ours.iter().map(|own| (own, directory.naming(own))).collect();
        let places = named.iter().map(|(own, naming)| (&naming.key[..], own.offset)).collect();
        named.iter().flat_map(|(own, naming)| self.member(own, naming, theirs, &places)).collect()
    }

    fn name(&self, own: &Node) -> String {
        match (self.prefix.as_str(), own.path.is_empty()) {
            ("", _) => own.name(),
            (prefix, true) => prefix.into(),
            (prefix, false) => format!("{prefix}.{}", own.name()),
        }
    }

    fn reads(&self, name: &str, bytes: Range<u64>) -> String {
        let (nodes, size) = self.root;
        match &contents(nodes, &(self.base + bytes.start..self.base + bytes.end), "")[..] {
            [] if self.base + bytes.start >= size => format!("{name} reads past the end"),
            [] => format!("{name} reads padding"),
            [only] => format!("{name} reads {only}"),
            [rest @ .., last] => format!("{name} reads {} and {last}", rest.join(", ")),
        }
    }

    fn error(&self, own: &Node, other: Option<&Node>, byte: u64, problem: &str) -> Difference {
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
            reads: Some(self.reads(&name, own.bytes())),
            shader: label(own, self.base),
            schema: other.and_then(|other| label(other, self.base)),
        }
    }

    fn warning(&self, own: &Node, other: &Node, problem: &str) -> Difference {
        Difference { is_error: false, ..self.error(own, Some(other), own.offset, problem) }
    }

    /// `places` has the key and the offset of each of the shader's members.
    fn member(
        &self,
        own: &Node,
        naming: &Naming<'_>,
        theirs: &[Node],
        places: &BTreeSet<(&[String], u64)>,
    ) -> Vec<Difference> {
        let bytes = own.bytes();
        let first = theirs.partition_point(|node| node.offset <= own.offset).saturating_sub(1);
        let near = theirs[first..].iter().take_while(|node| node.offset < bytes.end);
        let under: Vec<&Node> = near.filter(|node| overlaps(&node.bytes(), &bytes)).collect();
        let is_open = matches!(own.form, Form::Array { length: None, .. });
        let past_end = (bytes.end > self.end && !is_open || own.offset > self.end).then(|| {
            self.error(
                own,
                None,
                own.offset.max(self.end),
                &format!("goes past the end, which is at byte {}", self.base + self.end),
            )
        });
        if naming.is_padding(own) || (own.path.is_empty() && under.is_empty()) {
            return Vec::from_iter(past_end);
        }
        let counterpart = under.first().copied();
        let is_named_alike = counterpart.is_some_and(|other| naming.suits(other));
        // Where the struct around it has another name, its own must still be in the right place.
        let is_sibling = |node: &Node| {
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
        let is_vacant = |node: &Node| !places.contains(&(&naming.key[..], node.offset));
        if let Some(moved) = moved.filter(|node| is_vacant(node) && !is_named_alike) {
            let problem = format!(
                "is at byte {}, but the schema has it at {}",
                self.base + own.offset,
                self.base + moved.offset
            );
            return vec![self.error(own, Some(moved), own.offset.min(moved.offset), &problem)];
        }
        let Some(other) = counterpart else {
            return vec![past_end.unwrap_or_else(|| {
                self.error(own, None, own.offset, "is where the schema has only padding")
            })];
        };
        let mut differences = self.forms(own, naming.reshape, other, &under);
        if differences.iter().all(|found| !found.is_error) && !is_named_alike && under.len() == 1 {
            differences.push(self.warning(
                own,
                other,
                &format!("is called `{}` in the schema", other.name()),
            ));
        }
        differences
    }

    /// `other` is the first of those `under` it.
    fn forms(
        &self,
        own: &Node,
        reshape: Option<Reshape>,
        other: &Node,
        under: &[&Node],
    ) -> Vec<Difference> {
        let fits = |node: &Node| own.form.has_lanes_of(&node.form);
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
                    "is one vector over several of the schema's fields",
                )];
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
                            "is {}, and the schema's is not",
                            if a.row_major || is_turned { "row-major" } else { "column-major" }
                        ),
                    )),
                    _ if (a.scalar, a.vectors, a.lanes) != (b.scalar, b.vectors, b.lanes) => None,
                    _ if a.stride == b.stride => return Vec::new(),
                    _ => Some((
                        own.offset + a.stride.min(b.stride),
                        format!(
                            "has its vectors {} bytes apart, but the schema has them {}",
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
                format!("is `{}`, but the schema has `{}` there", own.type_name, other.type_name),
            ),
            false => (
                own.offset,
                format!(
                    "is at byte {}, but `{}` starts at {}",
                    self.base + own.offset,
                    other.name(),
                    self.base + other.offset
                ),
            ),
        });
        vec![self.error(own, Some(other), byte, &problem)]
    }

    fn arrays(&self, own: &Node, reshape: Option<Reshape>, other: &Node) -> Vec<Difference> {
        let (
            Form::Array { entry, length, stride, .. },
            Form::Array { entry: their_entry, length: their_length, stride: their_stride, .. },
        ) = (&own.form, &as_declared(own, reshape, other))
        else {
            return Vec::new();
        };
        let name = self.name(own);
        let inner = Comparison {
            root: self.root,
            base: self.base + own.offset,
            prefix: format!("{name}[0]"),
            end: *stride.max(their_stride),
            is_transposed: self.is_transposed || reshape == Some(Reshape::Transposed),
        };
        let mut differences = inner.run(entry, their_entry);
        let count = |length: &Option<u64>| {
            length.map_or("any number of".into(), |length| length.to_string())
        };
        let (index, byte, problem) = match (length, their_length) {
            _ if stride != their_stride => (
                1,
                *stride.min(their_stride),
                format!("has a stride of {stride}, but the schema has {their_stride}"),
            ),
            _ if length == their_length => return differences,
            _ => {
                let shared = length.iter().chain(their_length).copied().min().unwrap_or(0);
                (
                    shared,
                    shared * stride,
                    format!(
                        "has {} entries, but the schema has {}",
                        count(length),
                        count(their_length)
                    ),
                )
            }
        };
        let start = own.offset + index * stride;
        let reads = length
            .is_none_or(|length| index < length)
            .then(|| self.reads(&format!("{name}[{index}]"), start..start + stride));
        differences.push(Difference {
            reads,
            ..self.error(own, Some(other), own.offset + byte, &problem)
        });
        differences
    }
}

/// The schema's array, as vectors or as one long array if that is how the shader rightly has it.
pub(super) fn as_declared(own: &Node, reshape: Option<Reshape>, other: &Node) -> Form {
    let (Form::Array { stride: own_stride, .. }, Form::Array { entry, length, stride, is_dense }) =
        (&own.form, &other.form)
    else {
        return other.form.clone();
    };
    match &entry[..] {
        [only @ Node { form: Form::Lanes { lane, stand_in, .. }, .. }]
            if *is_dense && own_stride != stride =>
        {
            let vector = Node {
                form: Form::Lanes { lane: *lane, stand_in: *stand_in, count: 4 },
                type_name: format!("vec4<{}>", only.type_name),
                ..only.clone()
            };
            Form::Array {
                entry: vec![vector],
                length: length.map(|length| length.div_ceil(4)),
                stride: 4 * stride,
                is_dense: false,
            }
        }
        [
            Node {
                form: Form::Array { entry, length: Some(inner), stride: inner_stride, .. },
                path,
                ..
            },
        ] if path.is_empty()
            && inner * inner_stride == *stride
            && reshape == Some(Reshape::Flat) =>
        {
            let form = Form::Array {
                entry: entry.clone(),
                length: length.map(|length| length * inner),
                stride: *inner_stride,
                is_dense: false,
            };
            as_declared(own, reshape, &Node { form, ..other.clone() })
        }
        _ => other.form.clone(),
    }
}
