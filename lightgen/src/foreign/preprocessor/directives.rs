//! The directives, as glslang reads them in GLSL, and DXC in HLSL.
//!
//! It is written here because `pp-rs` has neither `#include` nor `##`, and `glsl-lang-pp` cannot be
//! stopped when a macro grows without end.

mod branches;
mod includes;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use super::doubts::Reading;
use super::hlsl::PACK_MATRIX;
use super::macros::{Macro, Macros};
use super::options::{GIVEN, Preprocessing};
use super::predefined::{Predefined, Version};
use crate::foreign::constant::{Dialect, Environment, Evaluated, Value, evaluate};
use crate::foreign::shader::Shader;
use crate::foreign::tokens::{Result, Stream, Syntax, Token, tokenize};
use crate::foreign::trace::Trace;
use crate::limits;
use crate::source::{Source, Span, identity};

/// The name of a macro, and the tokens that it stands for.
pub(in crate::foreign) type Expansion = (Token, Result<Vec<Token>>);

pub(in crate::foreign) struct Preprocessor<'a> {
    pub tokens: Vec<Token>,
    pub macros: Macros,
    /// It came to an `#error`.
    pub is_stopped: bool,
    /// The name and the expansion of each macro that `#undef` removed.
    retired: BTreeMap<String, Expansion>,
    /// Each value that the shader used before `#undef` removed it, by its name and its text.
    used_values: BTreeMap<(String, String), Expansion>,
    /// The tokens that working out macros' values may yet take, beyond a few for each.
    value_budget: usize,
    syntax: Syntax,
    include_dirs: &'a [PathBuf],
    trace: &'a mut Trace,
    /// The chain of includes being read.
    open: Vec<PathBuf>,
    once: BTreeSet<PathBuf>,
    /// The macros that the shader defines only where the build has not, if branches are being explored.
    defaults: BTreeSet<String>,
}

/// An `#if` that is still open.
struct Conditional {
    start: Token,
    is_active: bool,
    /// No later branch can be taken.
    is_settled: bool,
    /// The directive and the condition of each branch so far, if branches are being explored.
    tests: Vec<(Token, Vec<Token>)>,
}

/// In a condition, a name that is no macro is 0.
struct Zeros;

impl Environment for Zeros {
    fn value(&self, _: &str) -> Option<Result<Evaluated>> {
        Some(Ok(Value::int(0).into()))
    }
}

impl<'a> Preprocessor<'a> {
    pub fn new(include_dirs: &'a [PathBuf], predefined: Predefined, trace: &'a mut Trace) -> Self {
        Self {
            tokens: Vec::new(),
            macros: Macros::new(predefined),
            is_stopped: false,
            retired: BTreeMap::new(),
            used_values: BTreeMap::new(),
            value_budget: limits::SHADER_TOKENS,
            syntax: Syntax::Glsl,
            include_dirs,
            trace,
            open: Vec::new(),
            once: BTreeSet::new(),
            defaults: BTreeSet::new(),
        }
    }

    /// `sources` are read as one, in order.
    pub fn run(&mut self, sources: &[(Span, PathBuf)], options: &Preprocessing) -> Result<()> {
        self.define_all(&options.defines)?;
        sources.iter().try_for_each(|(source, path)| self.file(source, path))
    }

    fn define_all(&mut self, macros: &[(String, String)]) -> Result<()> {
        for (name, value) in macros {
            let span = Span::whole(Source { label: GIVEN.into(), text: format!("{name} {value}") });
            let line = tokenize(&span, Syntax::Glsl)?;
            self.macros.define(Macro::parse(&Token::made(name.clone(), &span), Stream(&line))?);
        }
        Ok(())
    }

    /// A file's `#version` says how to read the comments around it.
    fn tokenize(&mut self, source: &Span) -> Result<Vec<Token>> {
        let tokens = tokenize(source, self.syntax)?;
        let mut start = Stream(&tokens);
        let version = (start.take("#") && start.take("version")).then(|| Version::parse(start));
        let has_later_rules = || source.text().contains("GL_ARB_shading_language_420pack");
        match version.flatten().map(Version::syntax) {
            Some(syntax) if syntax != self.syntax && !has_later_rules() => {
                self.syntax = syntax;
                tokenize(source, syntax)
            }
            _ => Ok(tokens),
        }
    }

    fn file(&mut self, source: &Span, path: &Path) -> Result<()> {
        let (tokens, mut conditionals) = (self.tokenize(source)?, Vec::<Conditional>::new());
        let outer_numbering = std::mem::take(&mut self.macros.numbering);
        let is_directive = |token: &Token| token.starts_line && token.text() == "#";
        self.open.push(path.into());
        let mut rest = tokens.as_slice();
        while let Some((first, later)) = rest.split_first() {
            let end = later.iter().position(|token| {
                if is_directive(first) { token.starts_line } else { is_directive(token) }
            });
            let piece;
            (piece, rest) = rest.split_at(1 + end.unwrap_or(later.len()));
            self.macros.spend(piece.len(), first)?;
            match piece {
                [_, name, line @ ..] if is_directive(first) => {
                    self.directive(name, Stream(line), &mut conditionals)?
                }
                _ if is_directive(first)
                    || conditionals.last().is_some_and(|last| !last.is_active) => {}
                _ => self.tokens.extend(self.macros.expand(piece)?),
            }
        }
        self.open.pop();
        self.macros.numbering = outer_numbering;
        conditionals.last().map_or(Ok(()), |last| Err(last.start.error("this has no `#endif`")))
    }

    fn directive(
        &mut self,
        name: &Token,
        line: Stream<'_>,
        conditionals: &mut Vec<Conditional>,
    ) -> Result<()> {
        let is_active = conditionals.last().is_none_or(|last| last.is_active);
        let is_hlsl = self.macros.predefined.hlsl.is_some();
        let stray = || name.error(format!("this `#{}` has no `#if`", name.text()));
        match name.text() {
            "if" | "ifdef" | "ifndef" => {
                let is_taken = is_active && self.test(name, line)?;
                conditionals.push(Conditional {
                    start: name.clone(),
                    is_active: is_taken,
                    is_settled: is_taken || !is_active,
                    tests: Vec::from_iter(is_active.then(|| self.traced(name, line)).flatten()),
                });
            }
            "elif" | "else" => {
                let last = conditionals.last_mut().ok_or_else(stray)?;
                self.leave_branch(last, name);
                if !last.tests.is_empty() {
                    last.tests.extend(self.traced(name, line));
                }
                last.is_active = !last.is_settled && self.test(name, line)?;
                last.is_settled |= last.is_active;
            }
            "endif" => self.leave_branch(&conditionals.pop().ok_or_else(stray)?, name),
            _ if !is_active => {}
            "define" => {
                self.note_default(line, conditionals.last());
                self.macros.define(Macro::parse(name, line)?);
            }
            "undef" => self.undefine(line.peek()),
            "include" => self.include(name, line)?,
            "version" => self.macros.predefined.stated_version = Version::parse(line),
            "pragma" if line.peek() == "once" => {
                self.once.extend(self.open.last().map(|path| identity(path)))
            }
            "pragma" if line.peek() == "shader_stage" => {
                self.macros.predefined.set_stage(line.0.get(2).map_or("", Token::text))
            }
            "pragma" if is_hlsl && line.peek() == "pack_matrix" => {
                let marker = Token::made(PACK_MATRIX.into(), name.span());
                self.tokens.extend(
                    line.0.get(2).into_iter().flat_map(|order| [marker.clone(), order.clone()]),
                );
            }
            "pragma" | "extension" => {}
            "warning" | "language" | "lang" | "line" if is_hlsl => {}
            "line" => self.renumber(name, line)?,
            "error" => {
                self.is_stopped = true;
                self.find_escapes(conditionals);
                return Err(name
                    .error("the shader stops here")
                    .help("it may need a macro, which `-D NAME=VALUE` gives"));
            }
            other => {
                return Err(name.error(format!(
                    "{} has no `#{other}`",
                    if is_hlsl { "HLSL" } else { "GLSL" }
                )));
            }
        }
        Ok(())
    }

    fn traced(&mut self, directive: &Token, line: Stream<'_>) -> Option<(Token, Vec<Token>)> {
        self.trace.conditions.as_mut()?.tested.extend(line.0.iter().map(|own| own.text().into()));
        Some((directive.clone(), line.0.to_vec()))
    }

    fn undefine(&mut self, name: &str) {
        if let Some(definition) = self.macros.defined.get(name).cloned() {
            let (is_used, expansion) = (definition.is_used.get(), self.expansion(&definition));
            if let (true, Some(Ok(tokens))) = (is_used, &expansion) {
                let key = (name.into(), text_of(tokens));
                self.used_values.insert(key, (definition.name.clone(), Ok(tokens.clone())));
            }
            self.retired.extend(expansion.map(|own| (name.into(), (definition.name.clone(), own))));
            self.macros.defined.remove(name);
        }
        if self.macros.predefined.may_define(name) {
            self.macros.predefined.overrides.insert(name.into(), None);
        }
    }

    /// `#line`, which gives a line and perhaps a file.
    fn renumber(&mut self, directive: &Token, line: Stream<'_>) -> Result<()> {
        let tokens = self.macros.expand(line.0)?;
        let number = |tokens| condition(tokens, directive).ok();
        let with_file = || {
            let (file, line) = tokens.split_last()?;
            Some((number(line)?, number(std::slice::from_ref(file))))
        };
        if let Some((line, file)) = number(&tokens).map(|line| (line, None)).or_else(with_file) {
            // Early versions give the number to the directive's own line, not to the next.
            let names_next = self.macros.predefined.version().is_at_least(330, 0);
            let numbering = &mut self.macros.numbering;
            numbering.line_shift = line - directive.line as i64 - i64::from(names_next);
            numbering.file = file.unwrap_or(numbering.file);
        }
        Ok(())
    }

    fn test(&mut self, directive: &Token, mut line: Stream<'_>) -> Result<bool> {
        match directive.text() {
            "else" => return Ok(true),
            word @ ("ifdef" | "ifndef") => {
                return Ok(
                    line.next().is_some_and(|own| self.macros.is_defined(own)) == (word == "ifdef")
                );
            }
            _ => {}
        }
        let is_hlsl = self.macros.predefined.hlsl.is_some();
        let mut tokens = Vec::new();
        while let Some(token) = line.next() {
            let truth = match token.text() {
                "defined" => {
                    let name =
                        if line.peek() == "(" { line.enclosed()?.next() } else { line.next() };
                    name.is_some_and(|own| {
                        own.text() == "__has_include" && is_hlsl || self.macros.is_defined(own)
                    })
                }
                "__has_include" if is_hlsl => self.find(line.enclosed()?.0).is_ok(),
                "true" if is_hlsl => true,
                _ => {
                    tokens.push(token.clone());
                    continue;
                }
            };
            tokens.push(Token::made(u8::from(truth).to_string(), token.span()));
        }
        Ok(condition(&self.macros.expand(&tokens)?, directive)? != 0)
    }

    /// One pass over a shader, which gave this outcome.
    pub fn reading(&self, shader: Result<Shader>) -> Reading {
        Reading {
            shader,
            is_stopped: self.is_stopped,
            asks_for_vulkan: self.macros.has_consulted("VULKAN"),
            guesses: self.macros.guesses(),
        }
    }

    /// `None` for a macro of the compiler's or of lightgen's, which is no constant of the shader.
    fn expansion(&mut self, definition: &Macro) -> Option<Result<Vec<Token>>> {
        let name = &definition.name;
        let is_reserved = ["__", "LIGHTGEN_"].iter().any(|prefix| name.text().starts_with(prefix));
        if is_reserved || self.macros.predefined.may_define(name.text()) {
            return None;
        }
        if definition.parameters.is_some() || definition.body.is_empty() {
            return Some(Err(name.error("it has parameters, or no value")));
        }
        let least_budget = 8 * definition.body.len();
        let budget =
            std::mem::replace(&mut self.macros.budget, self.value_budget.max(least_budget));
        let expansion = self.macros.expand(std::slice::from_ref(name));
        let left = std::mem::replace(&mut self.macros.budget, budget);
        self.value_budget = self.value_budget.min(left);
        Some(expansion)
    }

    /// The name of each macro, and what it last stood for.
    pub fn expansions(&mut self) -> Vec<Expansion> {
        let mut all = std::mem::take(&mut self.retired);
        for (name, definition) in self.macros.defined.clone() {
            all.extend(
                self.expansion(&definition).map(|own| (name, (definition.name.clone(), own))),
            );
        }
        let mut earlier = std::mem::take(&mut self.used_values);
        for (name, (_, expansion)) in &all {
            earlier.remove(&(name.clone(), expansion.as_deref().map(text_of).unwrap_or_default()));
        }
        all.into_values().chain(earlier.into_values()).collect()
    }
}

fn condition(tokens: &[Token], directive: &Token) -> Result<i64> {
    let Evaluated { value, .. } = evaluate(tokens, directive, Dialect::Preprocessor, &Zeros)?;
    let number = value.number().map_err(|cause| directive.error(cause))?;
    Ok(number.lanes.first().map_or(0, |lane| lane.int() as i64))
}

fn text_of(tokens: &[Token]) -> String {
    tokens.iter().map(Token::text).collect::<Vec<_>>().join(" ")
}
