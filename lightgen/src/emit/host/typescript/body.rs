//! A function while it is written: its statements, and the names that they have taken.

use std::collections::{BTreeMap, HashSet};

use super::code::{Code, scalar_type};
use super::listing::{self, Compound, Statement};
use super::module::Module;
use super::scan::mentions;
use super::text::{joined, jsdoc};
use super::wrap::wrapped;
use crate::naming::Locals;
use crate::scalar::Scalar;

pub(super) struct Body<'a> {
    pub module: &'a Module<'a>,
    /// The expressions that have been compared for equality, which narrows their types.
    pub compared: HashSet<String>,
    parameters: Vec<(String, String)>,
    statements: Vec<Statement>,
    locals: Locals,
    /// For each block in force: the lanes that its variables hold, by what they were read from.
    remembered: Vec<BTreeMap<String, Vec<Code>>>,
}

impl<'a> Body<'a> {
    pub fn new(module: &'a Module<'a>) -> Self {
        Self {
            module,
            compared: HashSet::new(),
            parameters: Vec::new(),
            statements: Vec::new(),
            locals: Locals::new([]),
            remembered: vec![BTreeMap::new()],
        }
    }

    /// A new name. One of the variables that `names` sets aside is given as it is wished.
    pub fn local(&mut self, wish: &str) -> String {
        loop {
            let name = self.locals.declare(self.locals.count(), wish);
            if self.module.admits_local(&name) {
                return name;
            }
        }
    }

    /// `annotation` is a type, which a default may follow.
    pub fn parameter(&mut self, wish: &str, annotation: &str) -> String {
        let name = self.local(wish);
        self.parameters.push((name.clone(), annotation.into()));
        name
    }

    pub fn push(&mut self, statement: Statement) {
        self.statements.push(statement);
    }

    pub fn effect(&mut self, line: String) {
        self.push(Statement::Effect(line));
    }

    pub fn guard(&mut self, condition: String, exit: String) {
        self.push(Statement::Guard { condition, exit });
    }

    /// Declares a constant, and gives its name.
    pub fn define(&mut self, wish: &str, value: &str) -> String {
        self.declare("const", wish, "", value)
    }

    pub fn declare(&mut self, keyword: &str, wish: &str, annotation: &str, value: &str) -> String {
        let name = self.local(wish);
        let line = format!("{keyword} {name}{annotation} = {value};");
        self.push(Statement::Define { name: name.clone(), line });
        name
    }

    /// Declares a variable that holds `code`. `keyword` is `const` or `let`.
    pub fn bind(&mut self, keyword: &str, wish: &str, code: &Code) -> Code {
        let Code { text, scalar, is_narrow, .. } = code.finished();
        let is_widened = is_narrow && keyword == "const";
        let annotation = if is_widened { format!(": {}", scalar_type(scalar)) } else { "".into() };
        Code::atom(self.declare(keyword, wish, &annotation, &text), scalar)
    }

    /// What `make` gave for this `key` earlier in a block that is still in force, or gives now.
    pub fn once(&mut self, key: String, make: impl FnOnce(&mut Self) -> Vec<Code>) -> Vec<Code> {
        if let Some(known) = self.remembered.iter().find_map(|block| block.get(&key)) {
            return known.clone();
        }
        let made = make(self);
        if let Some(block) = self.remembered.last_mut() {
            block.insert(key, made.clone());
        }
        made
    }

    /// The same for the name of a variable.
    pub fn name_once(&mut self, key: String, make: impl FnOnce(&mut Self) -> String) -> String {
        let made = self.once(key, |body| vec![Code::atom(make(body), Scalar::U32)]);
        made.into_iter().map(|code| code.text).collect()
    }

    pub fn guard_once(&mut self, condition: String, exit: String) {
        self.once(condition.clone(), |body| {
            body.guard(condition, exit);
            Vec::new()
        });
    }

    /// After an assignment to `variable`, the same text may have another value.
    pub fn forget(&mut self, variable: &str) {
        for block in &mut self.remembered {
            block.retain(|key, _| mentions(key).all(|name| name != variable));
        }
    }

    /// The statements that `fill` adds, as a block of their own.
    pub fn block(&mut self, fill: impl FnOnce(&mut Self)) -> Vec<Statement> {
        let (outer, count) = (std::mem::take(&mut self.statements), self.locals.count());
        self.remembered.push(BTreeMap::new());
        fill(self);
        self.remembered.pop();
        self.locals.truncate(count);
        std::mem::replace(&mut self.statements, outer)
    }

    /// A block after the `opening` line, which must end with its brace.
    pub fn nested(&mut self, opening: String, fill: impl FnOnce(&mut Self)) {
        let statements = self.block(fill);
        self.push(Statement::block(opening, statements));
    }

    /// A loop in which `fill` gets the name of the index.
    pub fn repeat(&mut self, count: &str, fill: impl FnOnce(&mut Self, &str)) {
        let mut index = String::new();
        let statements = self.block(|body| {
            index = body.local("index");
            fill(body, &index);
        });
        let opening = format!("for (let {index} = 0; {index} < {count}; {index}++) {{");
        let (blocks, variables) = (vec![(opening, statements)], vec![index]);
        self.push(Statement::Compound(Compound { blocks, closing: "}".into(), variables }));
    }

    /// An array of what `entry` gives for each index, as an expression.
    pub fn collect(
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

    /// Blocks that belong together, each after its opening line.
    pub fn compound(&mut self, blocks: Vec<(String, Vec<Statement>)>, closing: &str) {
        let (closing, variables) = (closing.into(), Vec::new());
        self.push(Statement::Compound(Compound { blocks, closing, variables }));
    }

    /// A `switch` whose `cases` each end by leaving it.
    pub fn switch(&mut self, subject: &str, cases: Vec<(String, Vec<Statement>)>, other: String) {
        let case = |(label, statements)| Statement::block(format!("case {label}: {{"), statements);
        let mut cases: Vec<Statement> = cases.into_iter().map(case).collect();
        cases.push(Statement::block("default: {".into(), vec![Statement::Effect(other)]));
        self.push(Statement::block(format!("switch ({subject}) {{"), cases));
    }

    /// A `switch` whose `cases` each go on to what follows it.
    pub fn switch_and_break(
        &mut self,
        subject: &str,
        mut cases: Vec<(String, Vec<Statement>)>,
        other: String,
    ) {
        cases.iter_mut().for_each(|(_, case)| case.push(Statement::Effect("break;".into())));
        self.switch(subject, cases, other);
    }

    /// Adds it to the module's exports. `doc` is a whole comment.
    pub fn export(self, doc: &str, name: &str, returns: &str) {
        let module = self.module;
        module.export(format!("{doc}{}", self.text(&format!("export function {name}"), returns)));
    }

    /// Adds it to the module, for other functions to call.
    pub fn keep(self, note: &str, name: &str, returns: &str) {
        let module = self.module;
        module.declare(name, jsdoc("", note) + &self.text(&format!("function {name}"), returns));
    }

    fn text(mut self, head: &str, returns: &str) -> String {
        let mut needed = HashSet::new();
        listing::prune(&mut self.statements, &mut needed);
        let parameters = std::mem::take(&mut self.parameters).into_iter().map(|(name, ty)| {
            let name = if needed.contains(&name) { name } else { self.local(&format!("_{name}")) };
            format!("{name}: {ty}")
        });
        let signature = format!("{head}({}): {returns} {{", joined(parameters, ", "));
        format!("{}{}}}\n", wrapped(&signature, 0), listing::print(&self.statements, 2))
    }
}
