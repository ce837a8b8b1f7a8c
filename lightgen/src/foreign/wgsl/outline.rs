//! What naga does not keep of a WGSL file: where its declarations and members are, and their attributes.

use std::collections::BTreeMap;

use crate::foreign::tokens::{Result, Stream, Token};
use crate::source::Span;

#[derive(Default)]
pub(super) struct Outline<'a> {
    /// Each struct and each variable, by name.
    pub globals: BTreeMap<&'a str, Entry<'a>>,
    /// The members of each struct, in order.
    pub members: BTreeMap<&'a str, Vec<Entry<'a>>>,
    /// All but the functions.
    pub declarations: Vec<Declaration<'a>>,
    pub functions: Vec<Span>,
    /// Those of every vertex entry point, each with that function's name.
    pub vertex_parameters: Vec<(&'a str, Entry<'a>)>,
}

/// A name, and what follows its colon.
pub(super) struct Entry<'a> {
    pub name: &'a Token,
    pub ty: &'a [Token],
    attributes: Vec<Attribute<'a>>,
}

/// Its name, and what is in its brackets.
type Attribute<'a> = (&'a Token, &'a [Token]);

pub(super) struct Declaration<'a> {
    pub keyword: &'a str,
    pub name: Option<&'a Token>,
    /// All of it, from its first attribute.
    pub tokens: &'a [Token],
    pub span: Span,
    /// The tokens between its name and its semicolon.
    pub after_name: &'a [Token],
    /// It is a type or a buffer, which naga has to read.
    pub shapes_buffers: bool,
}

impl<'a> Entry<'a> {
    pub fn attribute(&self, names: &[&str]) -> Option<&'a Token> {
        self.attributes.iter().map(|(name, _)| *name).rfind(|own| names.contains(&own.text()))
    }

    pub fn location(&self) -> Option<&'a [Token]> {
        let (_, arguments) = self.attributes.iter().find(|(name, _)| name.text() == "location")?;
        Stream(arguments).parts().next()
    }
}

fn attributes<'a>(tokens: &mut Stream<'a>) -> Result<Vec<Attribute<'a>>> {
    let mut names = Vec::new();
    while tokens.take("@") {
        if let Some(condition) = tokens.next_if("if") {
            return Err(needs_preprocessor(condition));
        }
        let name = tokens.next();
        let arguments = if tokens.peek() == "(" { tokens.enclosed()?.0 } else { &[] };
        names.extend(name.map(|name| (name, arguments)));
    }
    Ok(names)
}

fn needs_preprocessor(token: &Token) -> crate::diagnostic::Diagnostic {
    token
        .error("this WGSL needs a preprocessor")
        .help("give the file that your engine composes from it, or the compiled SPIR-V")
}

/// `name: type`, up to a comma that is in no template.
fn entry<'a>(tokens: &mut Stream<'a>, attributes: Vec<Attribute<'a>>) -> Option<Entry<'a>> {
    let (name, mut depth) = (tokens.next()?, 0);
    let end = tokens.0.iter().position(|token| {
        depth += match token.text() {
            "(" => 1,
            ")" => -1,
            _ => token.template_step(),
        };
        depth <= 0 && token.text() == ","
    });
    let (ty, rest) = tokens.0.split_at(end.unwrap_or(tokens.0.len()));
    tokens.0 = rest.get(1..).unwrap_or_default();
    Some(Entry { name, ty, attributes })
}

fn entries(mut tokens: Stream<'_>) -> Result<Vec<Entry<'_>>> {
    let next = || attributes(&mut tokens).map(|own| entry(&mut tokens, own)).transpose();
    std::iter::from_fn(next).collect()
}

impl<'a> Outline<'a> {
    pub fn add(&mut self, all: &'a [Token]) -> Result<()> {
        if let Some(token) = all.iter().find(|token| token.text() == "#" || token.text() == "$") {
            return Err(needs_preprocessor(token));
        }
        let mut tokens = Stream(all);
        while let start @ [first, ..] = tokens.0 {
            let is_vertex =
                attributes(&mut tokens)?.iter().any(|(name, _)| name.text() == "vertex");
            let Some(keyword) = tokens.next() else { break };
            let mut shapes_buffers = ["struct", "alias"].contains(&keyword.text());
            let mut rest = tokens;
            match keyword.text() {
                "import" => return Err(needs_preprocessor(keyword)),
                ";" => continue,
                "fn" => {
                    let mut signature = Stream(tokens.until(&["{"]).get(1..).unwrap_or_default());
                    if is_vertex && let Ok(parameters) = signature.enclosed().and_then(entries) {
                        self.vertex_parameters
                            .extend(parameters.into_iter().map(|own| (rest.peek(), own)));
                    }
                    tokens.enclosed()?;
                }
                "struct" => self.structure(&mut tokens)?,
                _ => {
                    rest = Stream(tokens.until(&[";"]));
                    tokens.next();
                }
            }
            if keyword.text() == "var" {
                shapes_buffers = rest.peek() == "<"
                    && !["private", "workgroup"].contains(&Stream(rest.template()).peek());
                let variable = entry(&mut Stream(rest.0), Vec::new());
                self.globals.extend(variable.map(|own| (own.name.text(), own)));
            }
            let own = &start[..start.len() - tokens.0.len()];
            let span = first.span().to(own.last().unwrap_or(first).span());
            let keyword = keyword.text();
            if keyword == "fn" {
                self.functions.push(span);
                continue;
            }
            let has_name = ["struct", "alias", "var", "const", "override"].contains(&keyword);
            let name = rest.next().filter(|_| has_name);
            self.declarations.push(Declaration {
                keyword,
                name,
                tokens: own,
                span,
                after_name: if keyword == "struct" { &[] } else { rest.0 },
                shapes_buffers,
            });
        }
        Ok(())
    }

    fn structure(&mut self, tokens: &mut Stream<'a>) -> Result<()> {
        let Some(name) = tokens.next() else { return Ok(()) };
        self.globals.insert(name.text(), Entry { name, ty: &[], attributes: Vec::new() });
        self.members.entry(name.text()).or_default().extend(entries(tokens.enclosed()?)?);
        Ok(())
    }

    /// The members of a struct, in order.
    pub fn members_of(&self, struct_name: &str) -> &[Entry<'a>] {
        self.members.get(struct_name).map_or(&[], Vec::as_slice)
    }
}
