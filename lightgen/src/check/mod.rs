//! Compares hand-written shaders with schemas.

mod compare;
mod constants;
mod files;
mod findings;
mod nodes;
mod options;
mod pairing;

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use compare::{Comparison, Difference};
use constants::Constants;
pub(crate) use findings::Report;
pub(crate) use options::Options;

use crate::diagnostic::Diagnostic;
use crate::foreign::{self, Block, Shader, Struct, Ty};
use crate::keyword::Space;
use crate::layout::{Arithmetic, BufferLayout, Layout, RecordLayout};
use crate::model::Type;

pub(crate) fn check(layouts: &[Layout], options: &Options) -> Result<Report, Diagnostic> {
    let buffers: Vec<&BufferLayout> = layouts.iter().flat_map(|layout| &layout.buffers).collect();
    let named = |(key, name): &(String, String)| {
        let names = buffers.iter().map(|layout| layout.buffer.name().value.as_str());
        let found = buffers.iter().find(|layout| layout.buffer.name().value == *name);
        Ok((
            key.clone(),
            *found.ok_or_else(|| {
                Diagnostic::error(format!("the schema has no buffer `{name}`")).suggest(name, names)
            })?,
        ))
    };
    let (ignored, matches): (Vec<_>, Vec<_>) =
        options.matches.iter().partition(|(_, name)| name.is_empty());
    let matches = matches.into_iter().map(named).collect::<Result<_, Diagnostic>>()?;
    let mut checker = Checker {
        layouts,
        buffers,
        constants: Constants::of(layouts),
        matches,
        ignored: ignored.into_iter().map(|(key, _)| key.as_str()).collect(),
        used_matches: BTreeSet::new(),
        report: Report::default(),
    };

    let (mut paths, mut seen, mut headers) = (Vec::new(), BTreeSet::new(), BTreeSet::new());
    options
        .paths
        .iter()
        .for_each(|path| files::find(path, &mut paths, &mut checker.report.unreadable));
    let identity = |path: &PathBuf| fs::canonicalize(path).unwrap_or(path.clone());
    for path in paths.iter().filter(|path| seen.insert(identity(path))) {
        let mut included = Vec::new();
        match foreign::read(path, &options.preprocessing, &mut included) {
            Ok(shader) => {
                checker.shader(path, &shader);
                headers.extend(included.iter().cloned());
            }
            Err(error) => checker.report.unreadable.push((path.clone(), error)),
        }
        checker.report.inputs.extend(included);
    }
    let Checker { mut report, matches, used_matches, .. } = checker;
    // A header that cannot stand alone was read as part of the shader that includes it.
    report.unreadable.retain(|(path, _)| !headers.contains(&identity(path)));
    report.inputs.extend(options.paths.iter().cloned());
    for (key, layout) in matches.iter().filter(|(key, _)| !used_matches.contains(key)) {
        let error = Diagnostic::error(format!(
            "no shader has a block `{key}` to match with `{}`",
            layout.buffer.name()
        ));
        report.unreadable.push((
            key.into(),
            error.help("give a block's name, its instance, `push` or `SET.BINDING`"),
        ));
    }
    Ok(report)
}

struct Checker<'a> {
    layouts: &'a [Layout],
    buffers: Vec<&'a BufferLayout>,
    constants: Constants<'a>,
    matches: Vec<(String, &'a BufferLayout)>,
    /// The keys of blocks that are no buffer's, whatever their names.
    ignored: Vec<&'a str>,
    used_matches: BTreeSet<String>,
    report: Report,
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

fn held_structs<'a>(body: &'a Struct, names: &mut BTreeSet<&'a str>) {
    names.extend(body.name.as_deref());
    for member in &body.members {
        if let Ty::Struct(inner) = member.ty.innermost() {
            held_structs(inner, names);
        }
    }
}

impl Checker<'_> {
    fn shader(&mut self, path: &Path, shader: &Shader) {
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
                held_structs(&block.body, &mut held);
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
        let own = nodes::of_shader(&block.body.members);
        for layout in self.buffers.iter().filter(|layout| layout.buffer.space == Space::Loose) {
            if let Some(differences) =
                compare::by_name(&own, &nodes::of_schema(&layout.record.fields))
            {
                self.report.blocks += 1;
                self.report.add_differences(
                    path,
                    "a loose uniform",
                    layout.buffer.name(),
                    differences,
                );
            }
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
        self.used_matches.extend(given.iter().map(|(key, _)| key.clone()));
        if given.is_empty() && self.ignored.iter().any(|key| pairing::is_meant(key, block)) {
            return self.report.unmatched.push(name);
        }
        let candidates = given
            .first()
            .map_or_else(|| pairing::candidates(block, &self.buffers), |(_, layout)| vec![*layout]);
        if name == "push" && candidates.len() > 1 {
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
