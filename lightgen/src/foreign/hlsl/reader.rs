//! Turns HLSL's declarations into blocks, resources, structs and constants.

mod globals;

use std::collections::{HashMap, HashSet};

use super::inputs::is_of_stage;
use super::placement::Placement;
use super::scope::{NamedValue, Scope};
use super::syntax::{Program, Record};
use crate::diagnostic::Diagnostic;
use crate::foreign::preprocessor::{Expansion, HlslCompiler, Preprocessing};
use crate::foreign::shader::{Shader, Sort};
use crate::foreign::tokens::{Result, Token};
use crate::keyword::{RuleName, Space};
use crate::naming::shouty;
use crate::output::is_generated;

pub(super) fn read<'a>(
    program: &'a Program<'a>,
    macros: &'a [Expansion],
    compiler: HlslCompiler,
    options: &Preprocessing,
) -> Result<Shader> {
    let mut reader = Reader {
        scope: Scope::new(program, compiler, options),
        shader: Shader { hlsl_api: Some(compiler.api), ..Shader::default() },
        is_api_assumed: options.hlsl_api.is_none(),
    };
    // In order of declaration, few constants and structs have to wait for others.
    reader.constants(program, macros);
    program.structs.iter().for_each(|record| reader.structure(record));
    reader.globals(program)?;
    let mut seen = HashSet::new();
    let inputs = program.functions.iter().flat_map(|function| reader.scope.inputs(function));
    reader.shader.inputs =
        inputs.filter(|own| seen.insert((own.owner.clone(), own.name.clone()))).collect();
    Ok(reader.shader)
}

struct Reader<'a> {
    scope: Scope<'a>,
    shader: Shader,
    is_api_assumed: bool,
}

impl<'a> Reader<'a> {
    /// A constant goes by its own name, unless another has that too.
    fn constants(&mut self, program: &'a Program<'a>, macros: &'a [Expansion]) {
        let constants = program.constants.iter().map(|own| {
            (&own.head.prefix, own.name.text().to_owned(), own.name, NamedValue::Constant(own))
        });
        let members = program.enums.iter().flat_map(|own| {
            own.members.iter().enumerate().map(move |(position, &(name, _))| {
                let spelling = match own.name.filter(|_| own.is_scoped) {
                    Some(owner) => format!("{}_{}", shouty(owner.text()), shouty(name.text())),
                    None => name.text().into(),
                };
                (&own.prefix, spelling, name, NamedValue::Member(own, position))
            })
        });
        let (all, mut uses): (Vec<_>, HashMap<String, usize>) =
            (members.chain(constants).collect(), HashMap::new());
        all.iter().for_each(|(_, spelling, ..)| *uses.entry(spelling.clone()).or_default() += 1);
        for (prefix, spelling, name, named) in all {
            let prefix =
                if uses[&spelling] > 1 { prefix.replace("::", "_") } else { String::new() };
            let name = Token::made(prefix + &spelling, name.span());
            self.shader.add_constant(Sort::Constant, &name, &self.scope.value(named));
        }
        for (name, expansion) in macros {
            let tokens = expansion.as_ref().map_err(Diagnostic::clone);
            self.shader.add_constant(
                Sort::Macro,
                name,
                &tokens.and_then(|own| self.scope.evaluate(own, "", name)),
            );
        }
    }

    /// One that cannot be laid out is an error only once a block holds it.
    fn structure(&mut self, record: &'a Record<'a>) {
        let compiler = self.scope.compiler;
        let mut placements = vec![Placement::of(Space::Uniform, compiler)];
        if !is_of_stage(record) {
            placements.push(Placement::of(Space::Storage, compiler));
            // That is how a pointer reads it.
            placements.extend(
                compiler
                    .is_slang
                    .then_some(Placement { rule: RuleName::Scalar, is_relaxed: false }),
            );
        }
        let forms =
            placements.into_iter().map(|own| Ok((own.rule, self.scope.structure(record, own)?)));
        match forms.collect::<Result<Vec<_>>>() {
            // One that only loaders fill has no offsets, and `generate --check` compares the text.
            _ if is_generated(&record.name.span().source.text) => {}
            Err(error) => self.shader.add_unread(Sort::Struct, record.name, error.message()),
            Ok(forms) if forms.iter().all(|(_, own)| own.members.is_empty()) => {}
            Ok(forms) => {
                let of_stage = forms.iter().filter(|_| is_of_stage(record));
                self.shader.stage_structs.extend(of_stage.map(|(_, own)| own.clone()));
                self.shader.structs.push(forms);
            }
        }
    }
}
