//! The functions and the structs of C++.

use std::collections::HashSet;
use std::rc::Rc;

use super::code::{Code, scalar_type};
use super::module::{Module, Part};
use super::names;
use super::text::comment;
use crate::emit::host::braces::body::{self, Language, Parameter};
use crate::emit::host::braces::listing::Statement;
use crate::emit::host::braces::text::{indented, joined};
use crate::emit::host::braces::wrap::wrapped;

pub(super) type Body<'a> = body::Body<'a, Module<'a>>;

#[derive(Default)]
pub(crate) struct Notes {
    /// The members of the struct that the function is in, which hide other things of their names.
    members: Rc<HashSet<String>>,
    /// Each parameter of its template, and its default.
    generics: Vec<(String, Option<String>)>,
    pub is_always_in_line: bool,
}

impl Language for Module<'_> {
    type Number = Code;
    type Notes = Notes;

    fn admits_local(&self, name: &str, notes: &Notes) -> bool {
        !notes.members.contains(name) && self.take_for_local(name)
    }
}

impl Body<'_> {
    /// A local that is named after something in the schema.
    pub(super) fn named(&mut self, wish: &str) -> String {
        self.local(&names::escaped(wish))
    }

    /// How to name something in the schema's namespace from here.
    pub(super) fn global(&self, name: &str) -> String {
        match self.notes.members.contains(name) {
            true => self.module.home.path(name),
            false => name.into(),
        }
    }

    /// Declares a variable of type `ty`, and gives its name.
    pub(super) fn define(&mut self, ty: &str, wish: &str, value: &str) -> String {
        let name = self.named(wish);
        self.push(Statement::Define {
            line: format!("{ty} {name} = {value};"),
            name: name.clone(),
        });
        name
    }

    /// Declares a variable that holds `code`. `qualifier` is `const ` or nothing.
    pub(super) fn bind(&mut self, qualifier: &str, wish: &str, code: &Code) -> Code {
        let ty = format!("{qualifier}{}", scalar_type(code.scalar));
        Code::atom(self.define(&ty, wish, &code.finished().text), code.scalar)
    }

    pub(super) fn repeat(&mut self, count: &str, fill: impl FnOnce(&mut Self, &str)) {
        self.counted(
            |index| format!("for (std::size_t {index} = 0; {index} < {count}; ++{index}) {{"),
            fill,
        );
    }

    /// A loop in which `fill` gets the name of each of the `range`'s entries.
    pub(super) fn for_each(&mut self, wish: &str, range: &str, fill: impl FnOnce(&mut Self, &str)) {
        let mut entry = String::new();
        let statements = self.block(|body| {
            entry = body.local(wish);
            fill(body, &entry);
        });
        self.push(Statement::block(format!("for (const auto& {entry} : {range}) {{"), statements));
    }

    /// A parameter of any type. With a `default` for that, a list in braces can be passed too.
    pub(super) fn generic_parameter(
        &mut self,
        wish: &str,
        type_wish: &str,
        default: Option<String>,
    ) -> String {
        let ty = self.local(type_wish);
        self.notes.generics.push((ty.clone(), default));
        self.parameter(wish, &format!("{ty}&&"))
    }

    /// A parameter that takes any range of `entry`s.
    pub(super) fn range_parameter(&mut self, wish: &str, entry: &str) -> String {
        self.generic_parameter(wish, "Range", Some(format!("std::initializer_list<{entry}>")))
    }

    /// Adds it to the header as a free function. `doc` is a whole comment.
    pub(super) fn function(self, part: Part, doc: &str, returns: &str, name: &str) {
        let module = self.module;
        module.add(part, &format!("{doc}{}", self.texts(returns, "", name, Receiver::None).1));
    }

    /// Its declaration inside the struct `owner`, and its definition.
    fn texts(
        mut self,
        returns: &str,
        owner: &str,
        name: &str,
        receiver: Receiver,
    ) -> (String, String) {
        let (parameters, statements) = self.finish();
        let list = |is_definition: bool| {
            let each = parameters.iter().map(|Parameter { name, ty, is_used }| {
                match *is_used || !is_definition {
                    true => format!("{ty} {name}"),
                    false => ty.clone(),
                }
            });
            format!(
                "({}){}",
                joined(each, ", "),
                if receiver == Receiver::Const { " const" } else { "" }
            )
        };
        let template = |has_defaults: bool| {
            let each = self.notes.generics.iter().map(|(name, default)| match default {
                Some(default) if has_defaults => format!("class {name} = {default}"),
                _ => format!("class {name}"),
            });
            match joined(each, ", ") {
                each if each.is_empty() => each,
                each => format!("template <{each}>\n"),
            }
        };
        let keyword = if receiver == Receiver::None { "static " } else { "" };
        let declaration =
            template(true) + &wrapped(&format!("{keyword}{returns} {name}{};", list(false)), 0);
        let scope = if owner.is_empty() { String::new() } else { format!("{owner}::") };
        let forced = if self.notes.is_always_in_line { "LIGHTGEN_IN_LINE " } else { "" };
        let opening =
            wrapped(&format!("{forced}inline {returns} {scope}{name}{} {{", list(true)), 0);
        (declaration, format!("{}{opening}{statements}}}\n", template(false)))
    }
}

/// What a member function is called on.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Receiver {
    None,
    Const,
    Mutable,
}

/// A struct while it is written.
pub(super) struct Class<'a> {
    pub module: &'a Module<'a>,
    pub name: String,
    members: Rc<HashSet<String>>,
    text: String,
}

impl<'a> Class<'a> {
    pub fn new(
        module: &'a Module<'a>,
        name: String,
        members: impl Iterator<Item = String>,
    ) -> Self {
        Self { module, name, members: Rc::new(members.collect()), text: String::new() }
    }

    /// A new member function. It also spells the types of the struct's fields.
    pub fn body(&self) -> Body<'a> {
        let mut body = Body::new(self.module);
        body.notes.members = Rc::clone(&self.members);
        body
    }

    /// Adds a member, under its comment.
    pub fn line(&mut self, doc: &str, line: &str) {
        self.text += &(indented(doc) + &wrapped(line, 2));
    }

    pub fn gap(&mut self) {
        if !self.text.is_empty() && !self.text.ends_with("\n\n") {
            self.text.push('\n');
        }
    }

    /// Declares a member function here, and defines it at the end of the header.
    pub fn method(
        &mut self,
        body: Body<'_>,
        doc: &str,
        receiver: Receiver,
        returns: &str,
        name: &str,
    ) {
        let (declaration, definition) = body.texts(returns, &self.name, name, receiver);
        self.text += &indented(&format!("{doc}{declaration}"));
        self.module.add(Part::Methods, &definition);
    }

    /// The same with only a note of our own.
    pub fn noted_method(
        &mut self,
        body: Body<'_>,
        note: &str,
        receiver: Receiver,
        returns: &str,
        name: &str,
    ) {
        self.method(body, &comment("", note), receiver, returns, name);
    }

    /// `base` is empty, or starts with a colon.
    pub fn finish(self, doc: &str, base: &str) {
        let members = if self.text.is_empty() {
            String::new()
        } else {
            format!("\n{}\n", self.text.trim_end())
        };
        self.module.add(Part::Types, &format!("{doc}struct {}{base} {{{members}}};\n", self.name));
    }
}
