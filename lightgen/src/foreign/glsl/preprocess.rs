//! GLSL's directives, as glslang reads them.
//!
//! It is written here because `pp-rs` has neither `#include` nor `##`, and `glsl-lang-pp` cannot be
//! stopped when a macro grows without end.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::macros::{Macro, Macros};
use crate::diagnostic::Diagnostic;
use crate::foreign::number::evaluate;
use crate::foreign::tokens::{Comments, Stream, Token, tokenize};
use crate::foreign::{Constant, Number, Preprocessing, Result, read_bytes, text};
use crate::keyword::Scalar;
use crate::limits;
use crate::source::{Source, Span, identity};

pub(super) struct Preprocessor<'a> {
    pub tokens: Vec<Token>,
    /// From `#version`.
    pub is_es: bool,
    pub version: u32,
    macros: Macros,
    include_dirs: &'a [PathBuf],
    included: &'a mut Vec<PathBuf>,
    /// The chain of includes being read.
    open: Vec<PathBuf>,
    once: BTreeSet<PathBuf>,
}

/// An `#if` that is still open.
struct Conditional {
    start: Token,
    is_active: bool,
    /// No later branch can be taken.
    is_settled: bool,
}

/// The compiler defines one for each extension that it knows.
fn is_extension(name: &str) -> bool {
    ["GL_ARB_", "GL_EXT_", "GL_KHR_", "GL_GOOGLE_", "GL_NV_", "GL_AMD_"]
        .iter()
        .any(|prefix| name.starts_with(prefix))
}

impl<'a> Preprocessor<'a> {
    pub fn new(options: &'a Preprocessing, included: &'a mut Vec<PathBuf>) -> Result<Self> {
        let mut this = Self {
            tokens: Vec::new(),
            is_es: false,
            version: 450,
            macros: Macros::new(),
            include_dirs: &options.include_dirs,
            included,
            open: Vec::new(),
            once: BTreeSet::new(),
        };
        for (name, value) in
            [("VULKAN", "100"), ("__VERSION__", "450"), ("__LINE__", "0"), ("__FILE__", "0")]
        {
            this.predefine(name, value)?;
        }
        options.defines.iter().try_for_each(|(name, value)| this.predefine(name, value))?;
        Ok(this)
    }

    fn predefine(&mut self, name: &str, value: &str) -> Result<()> {
        let span = Span::whole(Source { label: "-D".into(), text: format!("{name} {value}") });
        self.macros.define(Macro::parse(
            &Token::made(name.into(), &span),
            Stream(&tokenize(&span, Comments::Flat)?),
        )?);
        Ok(())
    }

    pub fn file(&mut self, source: &Span, path: &Path) -> Result<()> {
        let (tokens, mut conditionals) =
            (tokenize(source, Comments::Flat)?, Vec::<Conditional>::new());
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
        conditionals.last().map_or(Ok(()), |last| Err(last.start.error("this has no `#endif`")))
    }

    fn directive(
        &mut self,
        name: &Token,
        line: Stream<'_>,
        conditionals: &mut Vec<Conditional>,
    ) -> Result<()> {
        let is_active = conditionals.last().is_none_or(|last| last.is_active);
        let stray = || name.error(format!("this `#{}` has no `#if`", name.text()));
        match name.text() {
            "if" | "ifdef" | "ifndef" => {
                let is_taken = is_active && self.test(name, line)?;
                conditionals.push(Conditional {
                    start: name.clone(),
                    is_active: is_taken,
                    is_settled: is_taken || !is_active,
                });
            }
            "elif" | "else" => {
                let last = conditionals.last_mut().ok_or_else(stray)?;
                last.is_active = !last.is_settled && self.test(name, line)?;
                last.is_settled |= last.is_active;
            }
            "endif" => _ = conditionals.pop().ok_or_else(stray)?,
            _ if !is_active => {}
            "define" => self.macros.define(Macro::parse(name, line)?),
            "undef" => _ = self.macros.defined.remove(line.peek()),
            "include" => self.include(name, line)?,
            "version" => self.version(line)?,
            "pragma" if line.peek() == "once" => {
                self.once.extend(self.open.last().map(|path| identity(path)))
            }
            "pragma" | "extension" | "line" => {}
            "error" => {
                return Err(name
                    .error("the shader stops here")
                    .help("it may need a macro, which `-D NAME=VALUE` gives"));
            }
            other => {
                return Err(name
                    .error(format!("GLSL has no `#{other}`"))
                    .help("run your engine's preprocessor first, or give the compiled SPIR-V"));
            }
        }
        Ok(())
    }

    pub fn predates_vulkan(&self) -> bool {
        self.version < if self.is_es { 310 } else { 140 }
    }

    fn version(&mut self, line: Stream<'_>) -> Result<()> {
        self.is_es = line.0.iter().any(|token| ["es", "100"].contains(&token.text()));
        self.version = line.peek().parse().unwrap_or(self.version);
        if self.predates_vulkan() {
            self.macros.defined.remove("VULKAN");
        }
        self.predefine(if self.is_es { "GL_ES" } else { "GL_core_profile" }, "1")?;
        self.predefine("GL_FRAGMENT_PRECISION_HIGH", "1")?;
        self.predefine("__VERSION__", line.peek())
    }

    fn test(&mut self, directive: &Token, mut line: Stream<'_>) -> Result<bool> {
        let is_defined = |name: &str| self.macros.defined.contains_key(name) || is_extension(name);
        match directive.text() {
            "else" => return Ok(true),
            word @ ("ifdef" | "ifndef") => return Ok(is_defined(line.peek()) == (word == "ifdef")),
            _ => {}
        }
        let mut tokens = Vec::new();
        while let Some(token) = line.next() {
            if token.text() != "defined" {
                tokens.push(token.clone());
                continue;
            }
            let name = if line.peek() == "(" {
                line.enclosed()?.peek()
            } else {
                line.next().map_or("", Token::text)
            };
            tokens.push(Token::made(u8::from(is_defined(name)).to_string(), token.span()));
        }
        let undefined = |name: &str| Some(Number::new(Scalar::I32, is_extension(name).into()));
        Ok(evaluate(&self.macros.expand(&tokens)?, directive, &undefined)?.is_true())
    }

    fn include(&mut self, directive: &Token, line: Stream<'_>) -> Result<()> {
        let written: String = line.0.iter().map(Token::text).collect();
        let name = written.trim_matches(['"', '<', '>']).replace('\\', "/");
        let at = line.0.first().unwrap_or(directive);
        let near = self.open.iter().rev().map(|path| path.with_file_name(""));
        let mut folders: Vec<PathBuf> = near.chain(self.include_dirs.iter().cloned()).collect();
        folders.rotate_left(if written.starts_with('<') { self.open.len() } else { 0 });
        let Some(path) =
            folders.iter().map(|folder| folder.join(&name)).find(|path| path.is_file())
        else {
            return Err(at
                .error(format!("cannot find `{name}`"))
                .help("give its folder with `-I DIR`"));
        };
        // A guard may end a cycle, so one shows only by its depth.
        let real = identity(&path);
        if self
            .open
            .iter()
            .filter(|open| open.file_name() == path.file_name() && identity(open) == real)
            .count()
            > 3
        {
            return Err(at
                .error(format!("includes form a cycle at `{name}`"))
                .help("give the file an include guard"));
        }
        if self.open.len() >= limits::IMPORT_DEPTH {
            return Err(at.error(format!("includes nest more than {} deep", limits::IMPORT_DEPTH)));
        }
        if self.once.contains(&real) {
            return Ok(());
        }
        self.included.push(real);
        let source = text(&path, &read_bytes(&path)?)
            .map_err(|error: Diagnostic| error.label(at.span(), "included here"))?;
        // Opening a file costs far more than a token does.
        self.macros.spend(100 + source.text().len() / 64, at)?;
        self.file(&source, &path)
    }

    /// The macros that are numbers at the end of the shader.
    pub fn constants(&mut self, lookup: &dyn Fn(&str) -> Option<Number>) -> Vec<Constant> {
        const BUDGET_FOR_EACH: usize = 1000;
        let is_own = |name: &str| {
            name != "VULKAN"
                && !["GL_", "__", "LIGHTGEN_"].iter().any(|prefix| name.starts_with(prefix))
        };
        let names = self
            .macros
            .defined
            .values()
            .filter(|found| found.parameters.is_none() && is_own(found.name.text()));
        let names: Vec<Token> = names.map(|found| found.name.clone()).collect();
        let constants = names.into_iter().filter_map(|name| {
            self.macros.budget = BUDGET_FOR_EACH;
            let value =
                evaluate(&self.macros.expand(std::slice::from_ref(&name)).ok()?, &name, lookup)
                    .ok()?;
            Some(Constant { name: name.text().into(), span: Some(name.span().clone()), value })
        });
        constants.collect()
    }
}
