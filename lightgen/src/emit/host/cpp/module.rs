//! The header being written, in its three parts.

use std::cell::RefCell;
use std::collections::{HashMap, HashSet};

use super::home::Home;
use super::names;
use crate::diagnostic::Diagnostic;
use crate::layout::Linked;
use crate::model::{Schema, Shape};
use crate::naming::{Namespace, without_leading_digit};
use crate::scalar::Scalar;

pub(crate) struct Module<'a> {
    pub(super) home: Home,
    pub schema: &'a Schema,
    pub(super) linked: Linked<'a>,
    state: RefCell<State>,
}

/// They are printed in this order, so that all is declared before it is used.
#[derive(Clone, Copy)]
pub(super) enum Part {
    Types,
    /// Each follows those that it calls.
    Functions,
    /// The bodies of the types' functions.
    Methods,
}

struct State {
    names: Namespace,
    /// The name of every local so far, which a new declaration must avoid.
    locals: HashSet<String>,
    /// The name that was given for each key.
    given: HashMap<String, String>,
    parts: [String; 3],
    fault: Option<String>,
}

impl<'a> Module<'a> {
    pub(super) fn new(
        home: Home,
        schema: &'a Schema,
        linked: Linked<'a>,
        names: Namespace,
    ) -> Self {
        let state = State {
            names,
            locals: HashSet::new(),
            given: HashMap::new(),
            parts: Default::default(),
            fault: None,
        };
        Self { home, schema, linked, state: RefCell::new(state) }
    }

    pub(super) fn engine_type(&self, scalar: Scalar, shape: Shape) -> Option<&'a str> {
        let mut types = self.schema.engine_types.iter();
        types
            .find(|own| (own.scalar, own.shape) == (scalar.on_host(), shape))
            .map(|own| own.name.as_str())
    }

    /// Notes a state that no schema should be able to cause. The header is then not written.
    pub(super) fn impossible<T: Default>(&self, what: &str) -> T {
        self.state.borrow_mut().fault.get_or_insert_with(|| what.into());
        T::default()
    }

    /// Whether a local may have this name. If so, no later declaration takes it.
    pub(super) fn take_for_local(&self, name: &str) -> bool {
        let mut state = self.state.borrow_mut();
        let is_free =
            !state.names.has(name) && !names::is_forbidden(name) && !names::is_own_item(name);
        if is_free {
            state.locals.insert(name.into());
        }
        is_free
    }

    /// The name of whatever `key` stands for, and whether it is new.
    pub(super) fn name(&self, key: String, wish: &str) -> (String, bool) {
        let State { names, locals, given, .. } = &mut *self.state.borrow_mut();
        if let Some(name) = given.get(&key) {
            return (name.clone(), false);
        }
        let wish = names::item(without_leading_digit(wish));
        let name =
            std::iter::repeat_with(|| names.fresh(&wish)).find(|name| !locals.contains(name));
        given.extend(name.iter().map(|name| (key.clone(), name.clone())));
        (name.unwrap_or_default(), true)
    }

    pub(super) fn add(&self, part: Part, text: &str) {
        let own = &mut self.state.borrow_mut().parts[part as usize];
        own.push('\n');
        own.push_str(text);
    }

    pub(super) fn finish(self) -> Result<String, Diagnostic> {
        let State { parts, fault, .. } = self.state.into_inner();
        fault.map_or(Ok(parts.concat()), |fault| {
            Err(Diagnostic::internal(format!("in the C++, {fault}")))
        })
    }
}
