//! The statements and the functions of TypeScript.

use std::collections::HashSet;

use super::code::{Code, scalar_type};
use super::module::Module;
use super::text::jsdoc;
use crate::emit::host::braces::body::{self, Language, Parameter};
use crate::emit::host::braces::listing::{Compound, Statement};
use crate::emit::host::braces::text::joined;
use crate::emit::host::braces::wrap::wrapped;
use crate::scalar::Scalar;

pub(super) type Body<'a> = body::Body<'a, Module<'a>>;

#[derive(Default)]
pub(crate) struct Notes {
    /// The expressions that have been compared for equality, which narrows their types.
    pub compared: HashSet<String>,
    /// It is seldom called, so its checks are better short than quick.
    pub is_cold: bool,
}

impl Language for Module<'_> {
    type Number = Code;
    type Notes = Notes;

    fn admits_local(&self, name: &str, _: &Notes) -> bool {
        self.take_for_local(name)
    }
}

impl Body<'_> {
    /// Declares a constant, and gives its name.
    pub(super) fn define(&mut self, wish: &str, value: &str) -> String {
        self.declare("const", wish, "", value)
    }

    pub(super) fn declare(
        &mut self,
        keyword: &str,
        wish: &str,
        annotation: &str,
        value: &str,
    ) -> String {
        let name = self.local(wish);
        let line = format!("{keyword} {name}{annotation} = {value};");
        self.push(Statement::Define { name: name.clone(), line });
        name
    }

    /// Declares a variable that holds `code`. `keyword` is `const` or `let`.
    pub(super) fn bind(&mut self, keyword: &str, wish: &str, code: &Code) -> Code {
        let Code { text, scalar, is_narrow, .. } = code.finished();
        let is_widened = is_narrow && keyword == "const";
        let annotation = if is_widened { format!(": {}", scalar_type(scalar)) } else { "".into() };
        Code::atom(self.declare(keyword, wish, &annotation, &text), scalar)
    }

    /// The same for the name of a variable.
    pub(super) fn name_once(
        &mut self,
        key: String,
        make: impl FnOnce(&mut Self) -> String,
    ) -> String {
        let made = self.once(key, |body| vec![Code::atom(make(body), Scalar::U32)]);
        made.into_iter().map(|code| code.text).collect()
    }

    /// A loop in which `fill` gets the name of the index.
    pub(super) fn repeat(&mut self, count: &str, fill: impl FnOnce(&mut Self, &str)) {
        self.counted(
            |index| format!("for (let {index} = 0; {index} < {count}; {index}++) {{"),
            fill,
        );
    }

    /// An array of what `entry` gives for each index, as an expression.
    pub(super) fn collect(
        &mut self,
        wish: &str,
        count: &str,
        entry_type: &str,
        entry: impl FnOnce(&mut Self, &str) -> String,
    ) -> String {
        let (name, mut index) = (self.local(wish), String::new());
        let statements = self.block(|body| {
            index = body.local("index");
            let value = entry(body, &index);
            body.effect(format!("return {value};"));
        });
        let opening = format!("const {name} = collect({count}, ({index}): {entry_type} => {{");
        let (blocks, variables) = (vec![(opening, statements)], vec![index, name.clone()]);
        self.push(Statement::Compound(Compound { blocks, closing: "});".into(), variables }));
        name
    }

    /// A `switch` whose `cases` each end by leaving it.
    pub(super) fn switch(
        &mut self,
        subject: &str,
        cases: Vec<(String, Vec<Statement>)>,
        other: String,
    ) {
        let case = |(label, statements)| Statement::block(format!("case {label}: {{"), statements);
        let mut cases: Vec<Statement> = cases.into_iter().map(case).collect();
        cases.push(Statement::block("default: {".into(), vec![Statement::Effect(other)]));
        self.push(Statement::block(format!("switch ({subject}) {{"), cases));
    }

    /// A `switch` whose `cases` each go on to what follows it.
    pub(super) fn switch_and_break(
        &mut self,
        subject: &str,
        mut cases: Vec<(String, Vec<Statement>)>,
        other: String,
    ) {
        cases.iter_mut().for_each(|(_, case)| case.push(Statement::Effect("break;".into())));
        self.switch(subject, cases, other);
    }

    /// Adds it to the module's exports. `doc` is a whole comment.
    pub(super) fn export(self, doc: &str, name: &str, returns: &str) {
        let module = self.module;
        module.export(format!("{doc}{}", self.text(&format!("export function {name}"), returns)));
    }

    /// Adds it to the module, for other functions to call.
    pub(super) fn keep(self, note: &str, name: &str, returns: &str) {
        let module = self.module;
        module.declare(name, jsdoc("", note) + &self.text(&format!("function {name}"), returns));
    }

    fn text(mut self, head: &str, returns: &str) -> String {
        let (parameters, statements) = self.finish();
        let parameters = parameters.into_iter().map(|Parameter { name, ty, is_used }| {
            let name = if is_used { name } else { self.local(&format!("_{name}")) };
            format!("{name}: {ty}")
        });
        let signature = format!("{head}({}): {returns} {{", joined(parameters, ", "));
        format!("{}{statements}}}\n", wrapped(&signature, 0))
    }
}
