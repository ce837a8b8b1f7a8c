//! The names and the items of one shader language, as they are settled.

use super::code::{Expr, Type};
use super::declarations::{FieldAccess, Item, Known};
use super::language::Language;
use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::model::{Field, Record};
use crate::naming::{Namespace, Vocabulary, snake};
use crate::source::letters;

/// Declares one schema in one language. The other files here give it its methods.
pub(super) struct Declarer<'a> {
    pub language: &'a Language,
    pub vocabulary: &'a Vocabulary,
    pub globals: Namespace,
    pub diagnostics: &'a mut Diagnostics,
    /// The common file so far.
    pub items: Vec<Item>,
    pub known: Known,
    /// What ends the name of a function that is declared on demand.
    pub helper_suffix: String,
    /// The packing or the function of the schema that is being declared.
    pub current_item: String,
}

impl Declarer<'_> {
    /// Reports a state that the model should have ruled out. Nothing is printed after that.
    pub fn unreachable(&mut self, problem: &str) -> Expr {
        self.diagnostics.push(Diagnostic::internal(problem));
        Expr::Integer(0)
    }

    /// A generated name, which `declare` is given the first time that `key` is asked for.
    pub fn once(
        &mut self,
        key: &str,
        wish: &str,
        declare: impl FnOnce(&mut Self, String),
    ) -> String {
        if let Some(name) = self.known.on_demand.get(key) {
            return name.clone();
        }
        let name =
            self.globals.fresh(&self.vocabulary.global(&format!("{wish}{}", self.helper_suffix)));
        self.known.on_demand.insert(key.into(), name.clone());
        declare(self, name.clone());
        name
    }

    /// How to reach a field of the struct that is called `owner` here.
    pub fn access(&self, owner: &Type, field: &Field) -> Option<FieldAccess> {
        let Type::Named(owner) = owner else { return None };
        self.known.accesses.get(owner)?.get(&field.name.value).cloned()
    }

    pub fn type_of(&self, record: &Record) -> Type {
        Type::Named(self.vocabulary.global(&record.name().value))
    }

    pub fn function_name(&mut self, owner: &str, what: &str) -> String {
        self.globals.fresh(&self.vocabulary.global(&format!("{owner}_{what}")))
    }

    pub fn is_free(&self, name: &str) -> bool {
        !self.globals.has(name) && name == self.vocabulary.global(name)
    }

    /// `i`, `j` and so on.
    pub fn indices(&self, count: usize) -> Vec<String> {
        (8..).map(letters).filter(|name| self.is_free(name)).take(count).collect()
    }

    /// A name for a parameter of the struct type `ty`.
    pub fn parameter(&self, ty: &str, taken: &[String]) -> String {
        let mut wishes =
            [snake(ty)].into_iter().chain((0..).map(|index| format!("value_{}", letters(index))));
        wishes.find(|name| self.is_free(name) && !taken.contains(name)).unwrap_or_default()
    }
}

/// What a struct or a block is declared for.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Owner {
    Block {
        has_globals: bool,
    },
    Struct {
        has_atomic: bool,
    },
    /// Its one field is read through its parent's getter.
    Wrapper,
}

impl Owner {
    pub fn is_block(self) -> bool {
        matches!(self, Self::Block { .. })
    }
}
