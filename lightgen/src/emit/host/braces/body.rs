//! A function while it is written: its statements, and the names that they have taken.

use std::collections::{BTreeMap, HashSet};

use super::listing::{self, Compound, Statement};
use super::scan::mentions;
use crate::naming::Locals;

/// The file being written, in one language.
pub(crate) trait Language {
    type Number: Clone;
    /// What else it must know about one function.
    type Notes: Default;

    /// Whether a local may have this name. If so, no later declaration takes it.
    fn admits_local(&self, name: &str, notes: &Self::Notes) -> bool;
}

pub(crate) struct Body<'a, L: Language> {
    pub module: &'a L,
    pub notes: L::Notes,
    parameters: Vec<(String, String)>,
    statements: Vec<Statement>,
    locals: Locals,
    /// For each block in force: the lanes that its variables hold, by what they were read from.
    remembered: Vec<BTreeMap<String, Vec<L::Number>>>,
}

pub(crate) struct Parameter {
    pub name: String,
    pub ty: String,
    pub is_used: bool,
}

impl<'a, L: Language> Body<'a, L> {
    pub fn new(module: &'a L) -> Self {
        Self {
            module,
            notes: L::Notes::default(),
            parameters: Vec::new(),
            statements: Vec::new(),
            locals: Locals::new([]),
            remembered: vec![BTreeMap::new()],
        }
    }

    /// A new name.
    pub fn local(&mut self, wish: &str) -> String {
        loop {
            let name = self.locals.declare(self.locals.count(), wish);
            if self.module.admits_local(&name, &self.notes) {
                return name;
            }
        }
    }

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

    /// What `make` gave for this `key` earlier in a block that is still in force, or gives now.
    pub fn once(
        &mut self,
        key: String,
        make: impl FnOnce(&mut Self) -> Vec<L::Number>,
    ) -> Vec<L::Number> {
        if let Some(known) = self.remembered.iter().find_map(|block| block.get(&key)) {
            return known.clone();
        }
        let made = make(self);
        if let Some(block) = self.remembered.last_mut() {
            block.insert(key, made.clone());
        }
        made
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

    /// Blocks that belong together, each after its opening line.
    pub fn compound(&mut self, blocks: Vec<(String, Vec<Statement>)>, closing: &str) {
        let (closing, variables) = (closing.into(), Vec::new());
        self.push(Statement::Compound(Compound { blocks, closing, variables }));
    }

    /// A loop in which `fill` gets the name of the index. `opening` spells its first line from that.
    pub fn counted(
        &mut self,
        opening: impl FnOnce(&str) -> String,
        fill: impl FnOnce(&mut Self, &str),
    ) {
        let mut index = String::new();
        let statements = self.block(|body| {
            index = body.local("index");
            fill(body, &index);
        });
        let (blocks, variables) = (vec![(opening(&index), statements)], vec![index]);
        self.push(Statement::Compound(Compound { blocks, closing: "}".into(), variables }));
    }

    /// Takes its parameters, and the text of the statements that are needed.
    pub fn finish(&mut self) -> (Vec<Parameter>, String) {
        let mut needed = HashSet::new();
        listing::prune(&mut self.statements, &mut needed);
        let parameters = std::mem::take(&mut self.parameters).into_iter();
        let parameters =
            parameters.map(|(name, ty)| Parameter { is_used: needed.contains(&name), name, ty });
        (parameters.collect(), listing::print(&self.statements, 2))
    }
}
