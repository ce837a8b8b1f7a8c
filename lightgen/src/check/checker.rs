//! Finds what in one shader the schemas describe, and compares it.

use std::collections::BTreeSet;
use std::path::Path;

use super::compare::{Comparison, Difference};
use super::constants::Constants;
use super::{Report, loose, nodes, pairing};
use crate::diagnostic::Diagnostic;
use crate::foreign::{Block, Shader, Struct};
use crate::keyword::Space;
use crate::layout::{Arithmetic, BufferLayout, Layout, RecordLayout};
use crate::model::Type;

pub(super) struct Checker<'a> {
    pub layouts: &'a [Layout],
    pub buffers: Vec<&'a BufferLayout>,
    pub constants: Constants<'a>,
    /// With no buffer for a block that is none's, whatever its name.
    pub matches: Vec<(&'a str, Option<&'a BufferLayout>)>,
    pub used_matches: BTreeSet<&'a str>,
    pub report: Report,
}

fn differences(own: &Struct, layout: &RecordLayout) -> Vec<Difference> {
    let theirs = nodes::of_schema(&layout.fields);
    let end = if layout.runtime_array().is_some() { layout.data_size } else { layout.size };
    Comparison { root: (&theirs, end), base: 0, prefix: String::new(), end, is_transposed: false }
        .run(&nodes::of_shader(&own.members), &theirs)
}

fn error_count(differences: &[Difference]) -> usize {
    differences.iter().filter(|found| found.is_error).count()
}

impl Checker<'_> {
    pub fn shader(&mut self, path: &Path, shader: &Shader) {
        let compared = |report: &Report| report.blocks + report.structs + report.constants;
        let (before, mut held) = (compared(&self.report), BTreeSet::new());
        for block in &shader.blocks {
            let blocks_before = self.report.blocks;
            if block.space == Space::Loose {
                self.loose(path, block)
            } else {
                self.block(path, block)
            }
            if self.report.blocks > blocks_before {
                held.extend(block.body.name.as_deref().into_iter().chain(block.body.inner_names()));
            }
        }
        for forms in shader.structs.iter().filter(|forms| {
            forms
                .iter()
                .all(|(_, own)| own.name.as_deref().is_some_and(|name| !held.contains(name)))
        }) {
            self.structure(path, forms);
        }
        for constant in &shader.constants {
            let result = self.constants.compare(constant);
            self.report.constants += usize::from(result.is_some());
            if let Some(Err(error)) = result {
                self.report.add(
                    path,
                    &constant.name,
                    if constant.span.is_some() {
                        error
                    } else {
                        error.note(format!("in `{}`", path.display()))
                    },
                );
            }
        }
        self.report.files += usize::from(compared(&self.report) > before);
    }

    fn loose(&mut self, path: &Path, block: &Block) {
        let buffers =
            self.buffers.iter().copied().filter(|layout| layout.buffer.space == Space::Loose);
        for (layout, differences) in loose::compare(&nodes::of_shader(&block.body.members), buffers)
        {
            self.report.blocks += 1;
            self.report.add_differences(path, "a loose uniform", layout.buffer.name(), differences);
        }
    }

    fn block(&mut self, path: &Path, block: &Block) {
        let slot = block.slot.map(|(set, binding)| format!("{set}.{binding}"));
        let name = block
            .body
            .name
            .clone()
            .or(block.instance.clone())
            .or(slot.clone())
            .unwrap_or(block.space.to_string());
        let given: Vec<_> =
            self.matches.iter().filter(|(key, _)| pairing::is_meant(key, block)).collect();
        self.used_matches.extend(given.iter().map(|(key, _)| *key));
        let candidates = match given.is_empty() {
            true => pairing::candidates(block, &self.buffers),
            false => Vec::from_iter(given.iter().find_map(|(_, layout)| *layout)),
        };
        let is_nameless = block.body.name.is_none() && block.instance.is_none();
        if block.space == Space::Push && is_nameless && candidates.len() > 1 {
            let warning = Diagnostic::warning(format!(
                "the push block of `{}` has no name, and the schema has several",
                path.display()
            ));
            self.report.add(path, "", warning.help("say which it is with `--match push=BUFFER`"));
            return self.report.unmatched.push(name);
        }
        let compared =
            candidates.into_iter().map(|layout| (layout, differences(&block.body, &layout.record)));
        let Some((layout, differences)) = compared.min_by_key(|(_, found)| error_count(found))
        else {
            return self.report.unmatched.push(name);
        };
        let (buffer, item) = (&layout.buffer, layout.buffer.name());
        self.report.blocks += 1;
        let is_by_instance = given.is_empty()
            && block.body.name.is_some()
            && !pairing::is_called(&buffer.record, block.body.name.as_deref());
        let has_errors = error_count(&differences) > 0;
        self.report.add_differences(path, &format!("block `{name}`"), item, differences);
        if let Some(found) =
            self.report.findings.last_mut().filter(|_| is_by_instance && has_errors)
        {
            found.diagnostic = found.diagnostic.clone().help(format!("only its instance's name matched; if it is another block, say so with `--match {name}=`"));
        }

        let elsewhere = match slot {
            _ if buffer.space != block.space => {
                Some(format!("a `{}` block, but `{item}` is `{}`", block.space, buffer.space))
            }
            Some(slot) if !pairing::has_its_slot(block, layout) => Some(format!(
                "at set and binding {slot}, but `{item}` is at {}.{}",
                buffer.group, buffer.binding
            )),
            _ => None,
        };
        let elsewhere = elsewhere.map(|fact| {
            let warning = Diagnostic::warning(format!("`{name}` is {fact}"));
            block
                .body
                .span
                .as_ref()
                .map_or(warning.clone().note(format!("in `{}`", path.display())), |span| {
                    warning.at(span)
                })
                .at(&item.span)
        });
        block
            .hazards
            .iter()
            .cloned()
            .chain(elsewhere)
            .for_each(|warning| self.report.add(path, &item.value, warning));
    }

    /// One that is in no compared block. It passes if any rule gives it the schema's layout.
    fn structure(&mut self, path: &Path, forms: &[(crate::keyword::Rule, std::rc::Rc<Struct>)]) {
        let name = forms.first().and_then(|(_, own)| own.name.as_deref());
        // A shader's declaration of such a struct is never in memory, and has no padding.
        let is_in_memory = |layout: &RecordLayout| {
            let is_it = |ty: &Type| matches!(ty.innermost(), Type::Struct(own) if std::rc::Rc::ptr_eq(own, &layout.record));
            !self.buffers.iter().any(|own| {
                own.buffer.record.fields.iter().any(|field| {
                    is_it(&field.ty)
                        && (own.buffer.space == Space::Loose || !field.hoisted.is_empty())
                })
            })
        };
        let namesakes = self
            .layouts
            .iter()
            .flat_map(|layout| &layout.structs)
            .filter(|layout| pairing::is_called(&layout.record, name) && is_in_memory(layout));
        let compared = namesakes
            .flat_map(|layout| forms.iter().map(move |(rule, own)| (layout, *rule, own)))
            .map(|(layout, rule, own)| {
                let mut found = differences(own, layout);
                if error_count(&found) == 0 && own.size < layout.data_size {
                    let problem =
                        format!("it ends there, but the schema's has {} bytes", layout.size);
                    let shader = own.span.clone().map(|span| (span, String::new()));
                    found.push(Difference {
                        is_error: true,
                        byte: Some(own.size),
                        problem,
                        reads: None,
                        shader,
                        schema: None,
                    });
                }
                (layout, Arithmetic::from(rule) != layout.arithmetic, found)
            });
        if let Some((layout, _, found)) = compared
            .min_by_key(|(_, is_other_rule, found)| (error_count(found) > 0, *is_other_rule))
        {
            self.report.structs += 1;
            self.report.add_differences(
                path,
                &format!("struct `{}`", name.unwrap_or_default()),
                layout.record.name(),
                found,
            );
        }
    }
}
