//! The statements of a function: dropping those that nothing needs, and printing the rest.
//!
//! A value is lowered to all of its lanes before anything says which of them are read, and
//! compilers warn of a variable that is not.

use std::collections::{HashMap, HashSet};

use super::scan::mentions;
use super::text::{WIDTH, joined};
use super::wrap::wrapped;

#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) enum Statement {
    /// It gives `name` a value, and does nothing else.
    Define {
        name: String,
        line: String,
    },
    /// `const { pattern } = object`.
    Destructure {
        name: String,
        pattern: String,
        object: String,
    },
    /// It changes the variable `name`, and does nothing else.
    Assign {
        name: String,
        line: String,
    },
    Effect(String),
    /// If the condition holds, it leaves by `exit`.
    Guard {
        condition: String,
        exit: String,
    },
    Compound(Compound),
}

/// Blocks that belong together, such as those of an `if` and its `else`.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub(crate) struct Compound {
    /// The line that opens each, and its statements.
    pub blocks: Vec<(String, Vec<Statement>)>,
    pub closing: String,
    /// The variables that its opening lines declare for its own use.
    pub variables: Vec<String>,
}

impl Statement {
    pub fn block(opening: String, statements: Vec<Self>) -> Self {
        let blocks = vec![(opening, statements)];
        Self::Compound(Compound { blocks, closing: "}".into(), variables: Vec::new() })
    }

    /// The name that it declares.
    fn name(&self) -> Option<&str> {
        match self {
            Self::Define { name, .. } | Self::Destructure { name, .. } => Some(name),
            _ => None,
        }
    }

    /// What it uses, outside of its blocks.
    fn mentions(&self) -> Vec<&str> {
        let texts: Vec<&String> = match self {
            Self::Define { line, .. } | Self::Assign { line, .. } | Self::Effect(line) => {
                vec![line]
            }
            Self::Destructure { pattern, object, .. } => vec![pattern, object],
            Self::Guard { condition, exit } => vec![condition, exit],
            Self::Compound(compound) => compound.blocks.iter().map(|(line, _)| line).collect(),
        };
        let all = texts.into_iter().flat_map(|text| mentions(text));
        all.filter(|name| Some(*name) != self.name()).collect()
    }
}

/// Drops what defines a name that is not `needed` later, and adds what the rest needs.
pub(crate) fn prune(statements: &mut Vec<Statement>, needed: &mut HashSet<String>) {
    let mut kept = Vec::new();
    for mut statement in std::mem::take(statements).into_iter().rev() {
        let is_needed = match &mut statement {
            Statement::Define { name, .. } | Statement::Destructure { name, .. } => {
                needed.remove(name)
            }
            Statement::Assign { name, .. } => needed.contains(name),
            Statement::Effect(_) | Statement::Guard { .. } => true,
            Statement::Compound(compound) => {
                compound.blocks.iter_mut().rev().for_each(|(_, inner)| prune(inner, needed));
                true
            }
        };
        if is_needed {
            needed.extend(statement.mentions().into_iter().map(str::to_owned));
            if let Statement::Compound(compound) = &statement {
                compound.variables.iter().for_each(|name| _ = needed.remove(name));
            }
            kept.push(statement);
        }
    }
    statements.extend(kept.into_iter().rev());
}

/// Takes out of the `branches` what all of them do alike, so that it can be done before them.
///
/// The branches only check, compute, and store to separate places, so their order is free.
pub(crate) fn take_shared(branches: &mut [Vec<Statement>]) -> Vec<Statement> {
    let mut occurrences: HashMap<&Statement, usize> = HashMap::new();
    for branch in branches.iter() {
        let distinct = branch.iter().filter({
            let mut seen = HashSet::new();
            move |statement| seen.insert(*statement)
        });
        distinct.for_each(|statement| *occurrences.entry(statement).or_default() += 1);
    }
    let (mut shared, mut held_back) = (Vec::new(), HashSet::new());
    for statement in branches.first().into_iter().flatten() {
        let uses = statement.mentions();
        if occurrences.get(statement) == Some(&branches.len())
            && !matches!(statement, Statement::Compound(_))
            && uses.iter().all(|name| !held_back.contains(name))
        {
            shared.push(statement.clone());
            continue;
        }
        held_back.extend(statement.name());
        // What a guard checks must not be used before it.
        if let Statement::Guard { condition, .. } = statement {
            held_back.extend(mentions(condition).find(|name| *name != "typeof"));
        }
    }
    let is_shared: HashSet<&Statement> = shared.iter().collect();
    branches.iter_mut().for_each(|branch| branch.retain(|own| !is_shared.contains(own)));
    shared
}

pub(crate) fn print(statements: &[Statement], indent: usize) -> String {
    let is_of_one_object = |a: &Statement, b: &Statement| match (a, b) {
        (Statement::Destructure { object, .. }, Statement::Destructure { object: other, .. }) => {
            object == other
        }
        _ => false,
    };
    statements.chunk_by(is_of_one_object).map(|run| print_run(run, indent)).collect()
}

/// One statement, or several that take one object apart.
fn print_run(run: &[Statement], indent: usize) -> String {
    let patterns = run.iter().filter_map(|statement| match statement {
        Statement::Destructure { pattern, .. } => Some(pattern),
        _ => None,
    });
    match run.first() {
        None => String::new(),
        Some(
            Statement::Define { line, .. }
            | Statement::Assign { line, .. }
            | Statement::Effect(line),
        ) => wrapped(line, indent),
        Some(Statement::Destructure { object, .. }) => {
            wrapped(&format!("const {{ {} }} = {object};", joined(patterns, ", ")), indent)
        }
        Some(Statement::Guard { condition, exit }) => match format!("if ({condition}) {exit}") {
            line if indent + line.len() <= WIDTH => wrapped(&line, indent),
            _ => {
                let exit = vec![Statement::Effect(exit.clone())];
                print(&[Statement::block(format!("if ({condition}) {{"), exit)], indent)
            }
        },
        Some(Statement::Compound(Compound { blocks, closing, .. })) => {
            let block = |(opening, inner): &(String, Vec<Statement>)| {
                wrapped(opening, indent) + &print(inner, indent + 2)
            };
            blocks.iter().map(block).collect::<String>() + &wrapped(closing, indent)
        }
    }
}
