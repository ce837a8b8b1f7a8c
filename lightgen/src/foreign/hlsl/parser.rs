//! Lists the declarations of a file, of its namespaces and of its structs.

use std::rc::Rc;

use super::syntax::{Enum, Function, Global, Head, Prefix, Program, Record, Variable, take_path};
use super::variables::{self, declarator, declarators};
use crate::foreign::preprocessor::PACK_MATRIX;
use crate::foreign::tokens::{Result, Stream, Token};
use crate::limits;
use crate::naming::{Words, hlsl};

/// Each starts something that holds no data.
static SKIPPED: Words = Words::new(
    "_Static_assert __generic __include __init __subscript static_assert technique technique10 technique11",
);

/// So do these in Slang, which compiles files that are named as HLSL too. They are not reserved.
static SKIPPED_UNLESS_TYPES: Words =
    Words::new("associatedtype extension func implementing import module property");

pub(super) fn parse(tokens: Stream<'_>, is_slang: bool) -> Result<Program<'_>> {
    let mut parser = Parser { program: Program::default(), is_slang, is_row_major: None, depth: 0 };
    let is_narrow = |token: &Token| {
        hlsl::numeric_type(token.text()).is_some_and(|((_, own), _)| own.size() == 2)
    };
    parser.program.has_narrow_types = tokens.0.iter().any(is_narrow);
    parser.namespace(tokens, &"".into())?;
    Ok(parser.program)
}

struct Parser<'a> {
    program: Program<'a>,
    is_slang: bool,
    is_row_major: Option<bool>,
    depth: usize,
}

/// Skips to the end of a body, or of a declaration that has none.
fn skip(tokens: &mut Stream<'_>) -> Result<()> {
    tokens.until(&[";", "{"]);
    if tokens.peek() == "{" { tokens.enclosed().map(drop) } else { Ok(()) }
}

fn word<'a>(tokens: &mut Stream<'a>) -> Option<&'a Token> {
    tokens.0.first().filter(|token| token.is_word()).inspect(|_| _ = tokens.next())
}

impl<'a> Parser<'a> {
    fn namespace(&mut self, tokens: Stream<'a>, prefix: &Prefix) -> Result<()> {
        self.block(tokens, prefix, |program, variable| {
            program.globals.push(Global::Variable(variable))
        })
    }

    fn members(&mut self, tokens: Stream<'a>, prefix: &Prefix) -> Result<Vec<Variable<'a>>> {
        let mut members = Vec::new();
        self.block(tokens, prefix, |_, member| members.push(member)).map(|()| members)
    }

    /// `add` gets each variable that is stored in a buffer, or that is a resource.
    fn block(
        &mut self,
        mut tokens: Stream<'a>,
        prefix: &Prefix,
        mut add: impl FnMut(&mut Program<'a>, Variable<'a>),
    ) -> Result<()> {
        while let Some(first) = tokens.0.first() {
            if self.depth > limits::TYPE_DEPTH {
                return Err(
                    first.error(format!("this nests more than {} levels deep", limits::TYPE_DEPTH))
                );
            }
            self.depth += 1;
            let declared = self.declaration(&mut tokens, first, prefix);
            self.depth -= 1;
            for variable in declared? {
                let head = &variable.head;
                if head.is_specialised()
                    || (head.is("static") && (head.is("const") || head.is("constexpr")))
                {
                    self.program.constants.push(variable);
                } else if !["static", "groupshared", "in", "out"].iter().any(|own| head.is(own)) {
                    add(&mut self.program, variable);
                }
            }
        }
        Ok(())
    }

    fn declaration(
        &mut self,
        tokens: &mut Stream<'a>,
        first: &'a Token,
        prefix: &Prefix,
    ) -> Result<Vec<Variable<'a>>> {
        let is_generic = tokens.take("template") && !tokens.template().is_empty();
        let mut head = variables::head(tokens, prefix, self.is_row_major)?;
        let mut rest = *tokens;
        let Some(keyword) = rest.next() else { return Ok(Vec::new()) };
        match keyword.text() {
            ";" => {}
            PACK_MATRIX => {
                let is_row_major = rest.next().is_some_and(|order| order.text() == "row_major");
                // Slang ignores it.
                self.is_row_major = Some(is_row_major).filter(|_| !self.is_slang);
            }
            "namespace" => {
                let name: String = rest.until(&["{"]).iter().map(Token::text).collect();
                let inner = if name.is_empty() { name } else { name.replace('.', "::") + "::" };
                self.namespace(rest.enclosed()?, &format!("{prefix}{inner}").into())?;
            }
            "cbuffer" | "tbuffer" => {
                head.qualifiers.push(keyword.text());
                let name = word(&mut rest).unwrap_or(keyword);
                let block = declarator(&mut rest, &Rc::new(head), name)?;
                let members = self.members(rest.enclosed()?, prefix)?;
                self.program.globals.push(Global::Block(block, members));
            }
            "typedef" => {
                let mut head = variables::head(&mut rest, prefix, self.is_row_major)?;
                head.ty = self.ty(&mut rest, prefix, false)?;
                self.program.aliases.extend(declarators(&mut rest, head)?);
            }
            "using" | "typealias" => self.alias(Stream(rest.until(&[";"])), head),
            "let" | "var" if self.is_slang => {
                let Some(name) = word(&mut rest) else {
                    return Err(keyword.error("this needs a name"));
                };
                head.qualifiers.extend((keyword.text() == "let").then_some("const"));
                head.ty = if rest.take(":") { variables::ty(&mut rest)? } else { &[] };
                let variable = declarator(&mut rest, &Rc::new(head), name)?;
                *tokens = rest;
                return Ok(vec![variable]);
            }
            "interface" => {
                self.program.interfaces.push(rest.peek());
                skip(&mut rest)?;
            }
            word if SKIPPED.has(word) => skip(&mut rest)?,
            word if SKIPPED_UNLESS_TYPES.has(word) && !self.is_type(word) => skip(&mut rest)?,
            _ => {
                head.ty = self.ty(tokens, prefix, is_generic)?;
                return self.variables_or_function(tokens, (first, keyword), head);
            }
        }
        *tokens = rest;
        Ok(Vec::new())
    }

    fn is_type(&self, word: &str) -> bool {
        let Program { structs, enums, aliases, .. } = &self.program;
        let names = structs.iter().map(|own| own.name).chain(enums.iter().flat_map(|own| own.name));
        names.chain(aliases.iter().map(|own| own.name)).any(|name| name.text() == word)
    }

    fn variables_or_function(
        &mut self,
        tokens: &mut Stream<'a>,
        (first, keyword): (&'a Token, &'a Token),
        head: Head<'a>,
    ) -> Result<Vec<Variable<'a>>> {
        let after_name = tokens.0.get(1).map_or("", Token::text);
        if ["struct", "class", "enum"].contains(&keyword.text()) {
            // Slang needs no semicolon after the brace.
            let has_variable = tokens.0.first().is_some_and(Token::is_word)
                && [";", ",", "[", ":", "="].contains(&after_name);
            return if has_variable { declarators(tokens, head) } else { Ok(Vec::new()) };
        }
        let mut rest = *tokens;
        let name = take_path(&mut rest).map(|(name, _)| name);
        if rest.peek() == "<" && self.is_slang {
            rest.template();
        }
        match name {
            _ if [keyword.text(), tokens.peek()].contains(&"operator") => skip(tokens)?,
            Some(name) if rest.peek() == "(" => {
                let parameters = rest
                    .enclosed()?
                    .parts()
                    .filter_map(|own| variables::parameter(Stream(own), &head));
                let parameters = parameters.collect();
                let result = declarator(&mut rest, &Rc::new(head), name)?;
                skip(&mut rest)?;
                *tokens = rest;
                self.program.functions.push(Function { result, parameters });
            }
            None if tokens.peek() == "(" => {
                return Err(first
                    .error(format!("`{}` is no macro here", keyword.text()))
                    .help("give the shader that includes this file, or define it with `-D`"));
            }
            _ => return declarators(tokens, head),
        }
        Ok(Vec::new())
    }

    /// Takes a type, which may be a struct or an enum that is declared here.
    fn ty(
        &mut self,
        tokens: &mut Stream<'a>,
        prefix: &Prefix,
        is_generic: bool,
    ) -> Result<&'a [Token]> {
        let Some(keyword) = ["struct", "class", "enum"].iter().find_map(|own| tokens.next_if(own))
        else {
            return variables::ty(tokens);
        };
        let is_scoped = self.is_slang | tokens.take("class") | tokens.take("struct");
        variables::head(tokens, prefix, None)?;
        let name = word(tokens);
        let is_generic = is_generic | (tokens.peek() == "<" && !tokens.template().is_empty());
        let base = if tokens.take(":") { tokens.until(&["{", ";"]) } else { &[] };
        if tokens.peek() == "where" {
            tokens.until(&["{", ";"]);
        }
        if tokens.peek() != "{" {
            return Ok(std::slice::from_ref(name.unwrap_or(keyword)));
        }
        let inside = tokens.enclosed()?;
        // One with no name goes by that of its `typedef`, or of its variable.
        let title = name.or(tokens.0.first().filter(|own| own.is_word())).unwrap_or(keyword);
        if keyword.text() == "enum" {
            let members = inside.parts().filter_map(<[Token]>::split_first);
            let members = members.map(|(name, value)| (name, value.get(1..).unwrap_or_default()));
            let name = Some(title).filter(|title| !std::ptr::eq(*title, keyword));
            self.program.enums.push(Enum {
                name,
                prefix: Rc::clone(prefix),
                is_scoped,
                base,
                members: members.collect(),
            });
        } else {
            let members = match is_generic {
                true => Err(title
                    .error("lightgen does not lay out a generic struct")
                    .help("give the compiled SPIR-V")),
                false => self.members(inside, &format!("{prefix}{}::", title.text()).into()),
            };
            self.program.structs.push(Record {
                name: title,
                prefix: Rc::clone(prefix),
                base,
                members,
            });
        }
        Ok(std::slice::from_ref(title))
    }

    /// What follows `using` or `typealias`.
    fn alias(&mut self, mut tokens: Stream<'a>, mut head: Head<'a>) {
        let is_namespace = tokens.take("namespace");
        let whole = tokens.0;
        let Some((name, path)) = take_path(&mut tokens) else { return };
        let name = if tokens.take("=") {
            let Ok(own) = variables::head(&mut tokens, &head.prefix, head.is_row_major) else {
                return;
            };
            head = Head { ty: tokens.0, ..own };
            name
        } else if let Some(last) = whole.last().filter(|_| !is_namespace && !self.is_slang) {
            head.ty = whole;
            last
        } else {
            let open = &mut self.program.open_namespaces;
            return open.extend([format!("{path}::"), format!("{}{path}::", head.prefix)]);
        };
        self.program.aliases.extend(declarator(&mut Stream(&[]), &Rc::new(head), name));
    }
}
