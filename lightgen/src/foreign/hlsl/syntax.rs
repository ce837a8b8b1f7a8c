//! HLSL's declarations as written. Function bodies are skipped.

use std::rc::Rc;

use crate::foreign::tokens::{Result, Stream, Token};

/// The namespaces and structs around a declaration, as in `a::b::`.
pub(super) type Prefix = Rc<str>;

#[derive(Default)]
pub(super) struct Program<'a> {
    pub structs: Vec<Record<'a>>,
    pub enums: Vec<Enum<'a>>,
    pub interfaces: Vec<&'a str>,
    /// Each is a name for its type.
    pub aliases: Vec<Variable<'a>>,
    /// The `static const` ones, those of structs included, and specialisation constants.
    pub constants: Vec<Variable<'a>>,
    pub globals: Vec<Global<'a>>,
    pub functions: Vec<Function<'a>>,
    /// The prefixes that `using namespace` opens.
    pub open_namespaces: Vec<String>,
    /// It names a 16-bit type, which DXC has only with `-enable-16bit-types`.
    pub has_narrow_types: bool,
}

pub(super) enum Global<'a> {
    Variable(Variable<'a>),
    /// A `cbuffer` or a `tbuffer`. The variable has its name, its attributes and its register.
    Block(Variable<'a>, Vec<Variable<'a>>),
}

pub(super) struct Record<'a> {
    pub name: &'a Token,
    pub prefix: Prefix,
    /// What it inherits from, or an interface that it has.
    pub base: &'a [Token],
    /// A fault in them matters only once a block holds the struct.
    pub members: Result<Vec<Variable<'a>>>,
}

pub(super) struct Enum<'a> {
    pub name: Option<&'a Token>,
    pub prefix: Prefix,
    pub is_scoped: bool,
    /// Empty for an `int`.
    pub base: &'a [Token],
    /// Each with its value, if it states one.
    pub members: Vec<(&'a Token, &'a [Token])>,
}

pub(super) struct Function<'a> {
    /// It has the function's name and attributes.
    pub result: Variable<'a>,
    pub parameters: Vec<Variable<'a>>,
}

/// What the variables of one declaration share.
#[derive(Clone)]
pub(super) struct Head<'a> {
    pub prefix: Prefix,
    /// Each name, as in `vk::binding`, with its arguments.
    pub attributes: Vec<(String, Stream<'a>)>,
    pub qualifiers: Vec<&'a str>,
    /// What the last `#pragma pack_matrix` said.
    pub is_row_major: Option<bool>,
    pub ty: &'a [Token],
}

pub(super) struct Variable<'a> {
    pub head: Rc<Head<'a>>,
    pub name: &'a Token,
    /// Outermost first; empty where it has none.
    pub lengths: Vec<&'a [Token]>,
    /// What follows each colon: a register, an offset, a semantic or a width in bits.
    pub annotations: Vec<&'a [Token]>,
    pub value: &'a [Token],
}

impl<'a> Head<'a> {
    pub fn is(&self, qualifier: &str) -> bool {
        self.qualifiers.contains(&qualifier)
    }

    /// Slang also spells `vk::binding` as `vk_binding`.
    pub fn attribute(&self, name: &str) -> Option<Stream<'a>> {
        let is_it = |own: &str| own == name || own == name.replace("::", "_");
        self.attributes.iter().find(|(own, _)| is_it(own)).map(|(_, arguments)| *arguments)
    }

    pub fn is_specialised(&self) -> bool {
        ["vk::constant_id", "SpecializationConstant", "vk::specialization_constant"]
            .iter()
            .any(|name| self.attribute(name).is_some())
    }
}

impl<'a> Variable<'a> {
    /// The arguments of `register` or of `packoffset`.
    pub fn annotation(&self, name: &str) -> Option<Stream<'a>> {
        self.annotations.iter().find_map(|&tokens| {
            let mut tokens = Stream(tokens);
            (tokens.take(name) && tokens.peek() == "(").then(|| tokens.enclosed().ok())?
        })
    }

    /// In capitals, since case does not matter.
    pub fn semantic(&self) -> Option<String> {
        self.annotations.iter().find_map(|tokens| match tokens {
            [only] if only.is_word() => Some(only.text().to_ascii_uppercase()),
            _ => None,
        })
    }

    /// Those of a bit field.
    pub fn width(&self) -> Option<&'a [Token]> {
        self.annotations
            .first()
            .copied()
            .filter(|own| own.first().is_some_and(|first| !first.is_word()))
    }
}

/// Takes `::`, which is two tokens.
pub(super) fn take_separator(tokens: &mut Stream<'_>) -> bool {
    let is_next =
        matches!(tokens.0, [first, second, ..] if first.text() == ":" && second.text() == ":");
    is_next && tokens.take(":") && tokens.take(":")
}

/// Takes a name such as `a::b`, and gives its first token and all of its text.
pub(super) fn take_path<'a>(tokens: &mut Stream<'a>) -> Option<(&'a Token, String)> {
    let mut rest = *tokens;
    let mut path = if take_separator(&mut rest) { "::".to_owned() } else { String::new() };
    let first = rest.next().filter(|first| first.is_word())?;
    path += first.text();
    loop {
        *tokens = rest;
        match take_separator(&mut rest).then(|| rest.next()).flatten().filter(|own| own.is_word()) {
            Some(next) => path = format!("{path}::{}", next.text()),
            None => return Some((first, path)),
        }
    }
}

/// Takes the `<` that comes next and what it holds, and gives the parts between commas.
pub(super) fn take_type_arguments<'a>(tokens: &mut Stream<'a>) -> Vec<&'a [Token]> {
    let (inside, mut parts) = (tokens.template(), Vec::new());
    let (mut depth, mut start) = (0, 0);
    for (index, token) in inside.iter().enumerate() {
        // A `>>` that also closes an inner type stays with that.
        let is_end = depth == 0 && (token.text() == "," || token.template_step() < 0);
        depth += token.template_step();
        if is_end || index + 1 == inside.len() {
            parts.push(&inside[start..index + usize::from(!is_end)]);
            start = index + 1;
        }
    }
    parts
}
