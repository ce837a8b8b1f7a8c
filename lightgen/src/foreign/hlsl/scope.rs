//! The names that a program declares, and what has been worked out of each.

use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::rc::Rc;

use super::placement::Placement;
use super::syntax::{Enum, Program, Record, Variable};
use crate::foreign::constant::Evaluated;
use crate::foreign::preprocessor::{HALF_MACRO, HlslCompiler, Preprocessing};
use crate::foreign::tokens::{Result, Token};
use crate::foreign::types::Struct;
use crate::limits;

#[derive(Clone, Copy)]
pub(super) enum NamedType<'a> {
    Struct(&'a Record<'a>),
    Enum(&'a Enum<'a>),
    Alias(&'a Variable<'a>),
}

#[derive(Clone, Copy)]
pub(super) enum NamedValue<'a> {
    Constant(&'a Variable<'a>),
    /// One of an enum's members, by its position.
    Member(&'a Enum<'a>, usize),
}

/// Things are kept by the address of their name's token.
type Key = *const Token;

/// Each struct so far, under each way of placing it.
type Placed = HashMap<(Key, Placement), Result<Rc<Struct>>>;

pub(super) struct Scope<'a> {
    pub compiler: HlslCompiler,
    pub is_row_major: bool,
    /// Whether a `half` takes 2 bytes; `None` if nothing says.
    pub has_narrow_half: Option<bool>,
    types: HashMap<String, NamedType<'a>>,
    values: HashMap<String, NamedValue<'a>>,
    open_namespaces: &'a [String],
    pub interfaces: &'a [&'a str],
    pub placed: RefCell<Placed>,
    pub evaluated: RefCell<HashMap<Key, Result<Evaluated>>>,
    depth: Cell<usize>,
}

impl<'a> Scope<'a> {
    pub fn new(program: &'a Program<'a>, compiler: HlslCompiler, options: &Preprocessing) -> Self {
        let (mut types, mut values) = (HashMap::new(), HashMap::new());
        let path = |prefix: &str, name: &Token| format!("{prefix}{}", name.text());
        // `typedef struct A { } A;` names the struct, which therefore comes after.
        types.extend(
            program
                .aliases
                .iter()
                .map(|own| (path(&own.head.prefix, own.name), NamedType::Alias(own))),
        );
        types.extend(
            program.structs.iter().map(|own| (path(&own.prefix, own.name), NamedType::Struct(own))),
        );
        for own in &program.enums {
            let name = own.name.map(|name| path(&own.prefix, name));
            for (position, (member, _)) in own.members.iter().enumerate() {
                let prefixes = name
                    .iter()
                    .map(|name| format!("{name}::"))
                    .chain((!own.is_scoped).then(|| own.prefix.to_string()));
                values.extend(
                    prefixes
                        .map(|prefix| (path(&prefix, member), NamedValue::Member(own, position))),
                );
            }
            types.extend(name.map(|name| (name, NamedType::Enum(own))));
        }
        values.extend(
            program
                .constants
                .iter()
                .map(|own| (path(&own.head.prefix, own.name), NamedValue::Constant(own))),
        );
        let stated = options.defines.iter().rfind(|(name, _)| name == HALF_MACRO);
        let is_evident = compiler.is_slang || program.has_narrow_types;
        Self {
            compiler,
            interfaces: &program.interfaces,
            is_row_major: options.is_row_major,
            has_narrow_half: is_evident.then_some(true).or(stated.map(|(_, value)| value != "0")),
            types,
            values,
            open_namespaces: &program.open_namespaces,
            placed: RefCell::default(),
            evaluated: RefCell::default(),
            depth: Cell::new(0),
        }
    }

    pub fn named_type(&self, path: &str, prefix: &str) -> Option<NamedType<'a>> {
        self.meanings(path, prefix).find_map(|full| self.types.get(&full).copied())
    }

    pub fn named_value(&self, path: &str, prefix: &str) -> Option<NamedValue<'a>> {
        self.meanings(path, prefix).find_map(|full| self.values.get(&full).copied())
    }

    /// What `path` may stand for where the `prefix` is in force, innermost first.
    fn meanings<'s>(
        &'s self,
        path: &'s str,
        prefix: &'s str,
    ) -> impl Iterator<Item = String> + use<'s, 'a> {
        let (path, prefix) = path.strip_prefix("::").map_or((path, prefix), |rest| (rest, ""));
        let outer = prefix.rmatch_indices("::").map(|(end, _)| &prefix[..end + 2]).chain([""]);
        outer
            .chain(self.open_namespaces.iter().map(String::as_str))
            .map(move |own| format!("{own}{path}"))
    }

    /// Works out something that `name` stands for, which may lead back to it.
    pub fn within<T>(&self, name: &Token, work: impl FnOnce() -> Result<T>) -> Result<T> {
        if self.depth.get() > limits::TYPE_DEPTH {
            let most = limits::TYPE_DEPTH;
            return Err(
                name.error(format!("this depends on itself, or on a chain of over {most} others"))
            );
        }
        self.depth.set(self.depth.get() + 1);
        let outcome = work();
        self.depth.set(self.depth.get() - 1);
        outcome
    }
}
