//! Reads the parts that declarations share: attributes, qualifiers, a type, and what follows a name.

use std::rc::Rc;

use super::syntax::{Head, Prefix, Variable, take_path, take_separator};
use crate::foreign::tokens::{Result, Stream, Token};
use crate::naming::Words;

static QUALIFIERS: Words = Words::new(
    "__exported centroid column_major const constexpr export extern globallycoherent groupshared in indices inline \
     inout internal line lineadj linear no_diff nointerpolation noperspective out override payload point precise \
     primitives private public reordercoherent row_major sample shared snorm static triangle triangleadj uniform \
     unorm vertices volatile",
);

/// All that comes before the type, or before the keyword that starts a declaration.
pub(super) fn head<'a>(
    tokens: &mut Stream<'a>,
    prefix: &Prefix,
    is_row_major: Option<bool>,
) -> Result<Head<'a>> {
    let mut head = Head {
        prefix: Rc::clone(prefix),
        attributes: Vec::new(),
        qualifiers: Vec::new(),
        is_row_major,
        ty: &[],
    };
    loop {
        match tokens.peek() {
            "[" => {
                let mut inside = tokens.enclosed()?;
                if inside.peek() == "[" {
                    inside = inside.enclosed()?;
                }
                for mut part in inside.parts().map(Stream) {
                    let Some((_, name)) = take_path(&mut part) else { continue };
                    head.attributes.push((name, part.enclosed()?));
                }
            }
            "layout" if tokens.0.get(1).is_some_and(|next| next.text() == "(") => {
                tokens.next();
                tokens.enclosed()?;
            }
            word if QUALIFIERS.has(word) => head.qualifiers.extend(tokens.next().map(Token::text)),
            _ => return Ok(head),
        }
    }
}

/// Takes a type such as `a::B<float, 3>` or Slang's `float[4]` and `Node*`.
pub(super) fn ty<'a>(tokens: &mut Stream<'a>) -> Result<&'a [Token]> {
    let start = tokens.0;
    if tokens.take("unsigned") && !tokens.peek().starts_with("int") {
        return Ok(&start[..1]);
    }
    let mut is_named = take_path(tokens).is_some();
    while is_named {
        match tokens.peek() {
            "<" => _ = tokens.template(),
            "[" => _ = tokens.enclosed()?,
            "*" | "&" => _ = tokens.next(),
            _ => {
                is_named =
                    (tokens.take(".") || take_separator(tokens)) && take_path(tokens).is_some()
            }
        }
    }
    Ok(&start[..start.len() - tokens.0.len()])
}

/// All that follows a variable's `name`, up to a comma or a semicolon.
pub(super) fn declarator<'a>(
    tokens: &mut Stream<'a>,
    head: &Rc<Head<'a>>,
    name: &'a Token,
) -> Result<Variable<'a>> {
    let mut variable = Variable {
        head: Rc::clone(head),
        name,
        lengths: Vec::new(),
        annotations: Vec::new(),
        value: &[],
    };
    while tokens.peek() == "[" {
        variable.lengths.push(tokens.enclosed()?.0);
    }
    while tokens.take(":") {
        variable.annotations.push(tokens.until(&[":", ",", ";", "=", "{", "<"]));
    }
    // An effect's annotations.
    if tokens.peek() == "<" {
        tokens.template();
    }
    if tokens.take("=") {
        let start = tokens.0;
        // A comma inside `vector<float, 3>` ends nothing.
        while let Some(open) =
            tokens.until(&[",", ";", "<"]).last().filter(|_| tokens.peek() == "<")
        {
            match open.text() {
                "vector" | "matrix" => _ = tokens.template(),
                _ => _ = tokens.next(),
            }
        }
        variable.value = &start[..start.len() - tokens.0.len()];
    }
    Ok(variable)
}

/// The variables that follow a type, and their semicolon.
pub(super) fn declarators<'a>(
    tokens: &mut Stream<'a>,
    head: Head<'a>,
) -> Result<Vec<Variable<'a>>> {
    let (head, mut variables) = (Rc::new(head), Vec::new());
    while let Some(name) = tokens.0.first().filter(|token| token.is_word()) {
        tokens.next();
        variables.push(declarator(tokens, &head, name)?);
        // An effect gives a sampler its state.
        if tokens.peek() == "{" {
            tokens.enclosed()?;
        }
        if !tokens.take(",") {
            break;
        }
    }
    match (tokens.next(), variables.last()) {
        (Some(other), _) if other.text() != ";" => Err(other
            .error(format!("unexpected `{}` in a declaration", other.text()))
            .help("if a macro from the build stands here, give it with `-D NAME=VALUE`")
            .help(crate::foreign::UNWRAP)),
        (None, Some(last)) => Err(last.name.error("this declaration never ends")),
        _ => Ok(variables),
    }
}

/// One of a function's. `None` for a form that no entry point has.
pub(super) fn parameter<'a>(mut tokens: Stream<'a>, outer: &Head<'a>) -> Option<Variable<'a>> {
    let mut head = head(&mut tokens, &outer.prefix, outer.is_row_major).ok()?;
    head.ty = ty(&mut tokens).ok()?;
    let name = tokens.next().filter(|name| name.is_word())?;
    declarator(&mut tokens, &Rc::new(head), name).ok()
}
