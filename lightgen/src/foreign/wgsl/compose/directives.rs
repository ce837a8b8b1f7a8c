//! The lines that start with `#`.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::conditions::{Chain, Flags, Test};
use super::finder::{Finder, ModulePath};
use crate::foreign::tokens::{Result, Stream, Syntax, Token, tokenize};
use crate::foreign::trace::Holds;
use crate::foreign::{read_bytes, text};
use crate::limits;
use crate::source::identity;

/// What `#import` becomes: a statement like WESL's, but which may take all of a module.
pub(super) const LOOSE_IMPORT: &str = "#import";

pub(super) struct Directives<'a> {
    pub flags: Flags<'a>,
    pub finder: &'a Finder,
    pub include_dirs: &'a [PathBuf],
    /// A module includes a file only once, since WGSL allows no second declaration.
    pub included: BTreeSet<PathBuf>,
    /// The tokens that may yet be read.
    pub budget: usize,
}

/// An `#if` that is still open.
struct Open {
    branch: Token,
    /// `None` inside a branch that is not taken.
    chain: Option<Chain>,
}

/// A macro, as in `#COUNT`, may start a line too.
fn is_directive(name: &Token) -> bool {
    !name.starts_line && name.text().starts_with(|first: char| first.is_ascii_lowercase())
}

/// The rest of a directive. The braces of an import may hold more lines.
fn rest_of_line<'a>(tokens: &mut Stream<'a>) -> &'a [Token] {
    let mut depth = 0;
    let length = tokens.0.iter().position(|token| {
        let is_past = depth <= 0 && token.starts_line;
        depth += i32::from(token.text() == "{") - i32::from(token.text() == "}");
        is_past
    });
    let (line, rest) = tokens.0.split_at(length.unwrap_or(tokens.0.len()));
    tokens.0 = rest;
    line
}

fn test(directive: &Token, line: &[Token]) -> Result<Test> {
    match (directive.text(), line) {
        ("else", []) => Ok(Test::Otherwise),
        ("else", [word, rest @ ..]) if word.text().starts_with("if") => test(word, rest),
        ("if" | "elif" | "elseif", _) => Ok(Test::Holds(directive.clone(), line.to_vec())),
        (word, [name]) if word.ends_with("def") => {
            Ok(Test::Defined(name.clone(), !word.ends_with("ndef")))
        }
        _ => Err(directive.error("this is no condition that lightgen knows")),
    }
}

/// A path that is written without quotes becomes one string.
fn quoted_path(line: &[Token]) -> Option<Token> {
    let path: String =
        line.iter().map(Token::text).filter(|own| !["<", ">", ";"].contains(own)).collect();
    Some(line.first()?.respelt(&format!("\"{}\"", path.trim_matches(['"', '\'']))))
}

impl Directives<'_> {
    pub fn tokens_of(&mut self, file: &Path, wanted_at: &Token) -> Result<Vec<Token>> {
        let tokens = tokenize(&text(file, &read_bytes(file)?)?, Syntax::Wgsl)?;
        let error =
            || wanted_at.error(format!("these files have over {} tokens", limits::SHADER_TOKENS));
        // Opening a file costs far more than a token does.
        self.budget = self.budget.checked_sub(100 + tokens.len()).ok_or_else(error)?;
        Ok(tokens)
    }

    /// Gives what is left of a file. Conditions in its structs are explored even if it is no `root`.
    pub fn run(
        &mut self,
        tokens: &[Token],
        file: &Path,
        is_root: bool,
        depth: usize,
    ) -> Result<Vec<Token>> {
        let (mut rest, mut open, mut kept) = (Stream(tokens), Vec::<Open>::new(), Vec::new());
        let (mut braces, mut is_in_struct) = (0, false);
        while let Some(token) = rest.next() {
            let is_active =
                open.last().is_none_or(|own| own.chain.as_ref().is_some_and(|own| own.is_active));
            let starts_directive = token.text() == "#"
                && token.starts_line
                && rest.0.first().is_some_and(is_directive);
            let Some(name) = starts_directive.then(|| rest.next()).flatten() else {
                if is_active {
                    braces += i32::from(token.text() == "{") - i32::from(token.text() == "}");
                    is_in_struct = token.text() == "struct"
                        || (is_in_struct && (braces > 0 || token.text() != "}"));
                    self.flags.macros.note_use(token)?;
                    kept.push(token.clone());
                }
                continue;
            };
            let line = rest_of_line(&mut rest);
            let next_chain = match name.text() {
                "if" | "ifdef" | "ifndef" => is_active.then(Chain::default),
                "else" | "elif" | "elseif" | "elifdef" | "elifndef" | "endif" => {
                    let stray = || name.error(format!("this `#{}` has no `#if`", name.text()));
                    let Open { branch, chain } = open.pop().ok_or_else(stray)?;
                    if let Some(chain) = &chain {
                        let body = branch.span().to(name.span());
                        let holds = match () {
                            _ if is_in_struct => Holds::Members,
                            _ if is_root && braces == 0 => Holds::of(&body),
                            _ => Holds::Nothing,
                        };
                        self.flags.leave_branch(chain, body, holds);
                    }
                    if name.text() == "endif" {
                        continue;
                    }
                    chain
                }
                _ if !is_active => continue,
                _ => {
                    kept.extend(self.directive((name, line), file, is_root, depth)?);
                    continue;
                }
            };
            let mut last = Open { branch: name.clone(), chain: next_chain };
            if let Some(chain) = &mut last.chain {
                self.flags.add_branch(chain, test(name, line)?)?;
            }
            open.push(last);
        }
        open.last().map_or(Ok(kept), |last| Err(last.branch.error("this has no `#endif`")))
    }

    /// Gives the tokens that take its place.
    fn directive(
        &mut self,
        (name, line): (&Token, &[Token]),
        file: &Path,
        is_root: bool,
        depth: usize,
    ) -> Result<Vec<Token>> {
        match name.text() {
            "define" => self.flags.macros.define(line),
            "undef" => self.flags.macros.undefine(Stream(line).peek()),
            "define_import_path" | "pragma" => {}
            "import" => {
                let is_file = line.iter().any(|own| [".", "/", "<"].contains(&own.text()));
                let paths = if is_file { Vec::from_iter(quoted_path(line)) } else { line.to_vec() };
                return Ok(
                    [vec![name.respelt(LOOSE_IMPORT)], paths, vec![name.respelt(";")]].concat()
                );
            }
            "include" => {
                let path = quoted_path(line).ok_or_else(|| name.error("this needs a file"))?;
                let found = self.finder.find(
                    &ModulePath::of(std::slice::from_ref(&path)),
                    file,
                    self.include_dirs,
                );
                let missing =
                    || path.error(format!("cannot find `{}`", path.text().trim_matches('"')));
                let found = found.ok_or_else(|| missing().help("give its folder with `-I DIR`"))?;
                if depth >= limits::IMPORT_DEPTH {
                    return Err(path
                        .error(format!("includes nest more than {} deep", limits::IMPORT_DEPTH)));
                }
                if self.included.insert(identity(&found)) {
                    self.flags.trace.included.push(identity(&found));
                    let tokens = self.tokens_of(&found, &path)?;
                    return self.run(&tokens, &found, is_root, depth + 1);
                }
            }
            "error" => {
                return Err(name
                    .error("the shader stops here")
                    .help("it may need a macro, which `-D NAME=VALUE` gives"));
            }
            other => {
                return Err(
                    name.error(format!("this WGSL needs a preprocessor that has `#{other}`"))
                );
            }
        }
        Ok(Vec::new())
    }
}
