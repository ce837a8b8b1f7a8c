//! What the file of a group, a vertex or a pipeline declares, from this schema or a linked one.

use super::declarations::{Block, DeclaredRecord, Shader};
use super::family::Family;
use super::print::{comment, paragraphs};
use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::emit::text::doc_lines;
use crate::layout::{Selection, VertexLayout};
use crate::model::{Bound, Buffer, Entry, Header, Vertex, bound};
use crate::output::{Sort, unit_comments};
use crate::source::Name;

pub(super) struct Unit<'s> {
    pub sort: Sort,
    header: &'s Header,
    pub variables: Vec<Variable<'s>>,
    pub inputs: Vec<&'s (&'s VertexLayout, DeclaredRecord)>,
    pub push: Option<&'s Block<'s>>,
}

/// One entry of a group.
pub(super) struct Variable<'s> {
    pub name: String,
    pub group: u32,
    pub entry: &'s Entry,
    pub block: Option<&'s Block<'s>>,
}

impl<'s> Unit<'s> {
    pub fn name(&self) -> &'s Name {
        &self.header.name
    }

    pub fn blocks(&self) -> impl Iterator<Item = &'s Block<'s>> {
        self.variables.iter().filter_map(|own| own.block).chain(self.push)
    }

    /// The whole file, but for its marker.
    pub fn file(&self, parts: impl IntoIterator<Item = String>) -> String {
        let [opening, closing] = unit_comments(self.sort, self.name());
        let doc = if self.sort == Sort::Vertex {
            String::new()
        } else {
            comment(&doc_lines(&self.header.doc), "")
        };
        paragraphs([opening + &doc].into_iter().chain(parts).chain([closing]))
    }
}

impl Variable<'_> {
    pub fn doc(&self) -> String {
        comment(&doc_lines(&self.entry.doc), "")
    }
}

impl<'s> Family<'s> {
    /// `own` is what this schema generates itself.
    pub fn units(&'s self, own: &Selection<'s>, diagnostics: &mut Diagnostics) -> Vec<Unit<'s>> {
        let empty = |sort, header| Unit {
            sort,
            header,
            variables: Vec::new(),
            inputs: Vec::new(),
            push: None,
        };
        let groups = own.groups.iter().map(|&group| Unit {
            variables: self.variables(bound([group])),
            ..empty(Sort::Group, &group.header)
        });
        let vertices = own.vertices.iter().map(|own| Unit {
            inputs: self.inputs(&own.vertex).into_iter().collect(),
            ..empty(Sort::Vertex, &own.vertex.record.header)
        });
        let pipelines = own.pipelines.iter().map(|pipeline| Unit {
            variables: self.variables(bound(&pipeline.groups)),
            inputs: pipeline.vertices.iter().filter_map(|vertex| self.inputs(vertex)).collect(),
            push: pipeline.push.as_ref().and_then(|push| self.block(push)),
            ..empty(Sort::Pipeline, &pipeline.header)
        });
        let units: Vec<_> = groups.chain(vertices).chain(pipelines).collect();
        for Variable { entry, block, .. } in units.iter().flat_map(|unit| &unit.variables) {
            if entry.count.is_some() && block.is_some_and(|block| block.has_getters()) {
                let message =
                    format!("`{}` cannot have a `count`: its getters read one buffer", entry.name);
                diagnostics.push(
                    Diagnostic::error(message)
                        .at(&entry.name.span)
                        .help("move the fields that have getters into a struct"),
                );
            }
        }
        units
    }

    fn shaders(&self) -> impl Iterator<Item = &Shader<'s>> {
        [&self.own].into_iter().chain(self.linked.iter().map(|relative| &relative.shader))
    }

    fn block(&self, buffer: &Buffer) -> Option<&Block<'s>> {
        self.shaders()
            .flat_map(|shader| &shader.blocks)
            .find(|block| block.layout.buffer.name().value == buffer.name().value)
    }

    fn inputs(&self, vertex: &Vertex) -> Option<&(&'s VertexLayout, DeclaredRecord)> {
        self.shaders()
            .flat_map(|shader| &shader.inputs)
            .find(|(own, _)| own.vertex.name().value == vertex.name().value)
    }

    fn variables(&'s self, bound: Vec<Bound<'s>>) -> Vec<Variable<'s>> {
        let variables = bound.into_iter().map(|Bound { group, entry, block_name }| {
            let block = match block_name.map(|name| self.vocabulary.global(&name)) {
                Some(name) => self
                    .shaders()
                    .flat_map(|shader| &shader.repeats)
                    .find(|block| block.declared.main.name == name),
                None => entry.buffer().and_then(|buffer| self.block(buffer)),
            };
            Variable {
                name: self.vocabulary.global(&entry.name.value),
                group: group.index,
                entry,
                block,
            }
        });
        variables.collect()
    }
}
