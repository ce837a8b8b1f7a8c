//! A shader's names, changed only where a schema could not have them.

use std::collections::BTreeSet;

use crate::limits;
use crate::model::any_numeric_type;
use crate::naming::{camel, shouty, snake};
use crate::syntax::is_identifier;

/// Those of one scope, each as written and as Rust has it.
#[derive(Default)]
pub(super) struct Names(BTreeSet<String>);

fn is_valid(name: &str) -> bool {
    is_identifier(name) && name.len() <= limits::NAME_LENGTH / 2
}

impl Names {
    fn take(&mut self, name: &str, sort: &str, recase: fn(&str) -> String) -> bool {
        let spellings = [name.to_owned(), format!("{sort} {}", recase(name))];
        let is_free = is_valid(name) && spellings.iter().all(|spelling| !self.0.contains(spelling));
        self.0.extend(spellings.into_iter().filter(|_| is_free));
        is_free
    }

    /// The first wish that is free, or else the first with a number.
    fn choose<'a>(
        &mut self,
        wishes: impl Iterator<Item = &'a str>,
        sort: &str,
        recase: fn(&str) -> String,
    ) -> String {
        let wishes: Vec<String> =
            wishes.map(|wish| wish.replace(|c: char| !c.is_ascii_alphanumeric(), "_")).collect();
        let stem = wishes.iter().find(|wish| is_valid(wish)).map_or(sort.into(), String::clone);
        let is_type = |name: &str| {
            sort == "Item"
                && (any_numeric_type(name).is_some()
                    || ["array", "atomic", "option"].contains(&name))
        };
        let numbered = (2..10)
            .chain(self.0.len() / 2..)
            .map(|number| format!("{}_{number}", stem.get(..50).unwrap_or(&stem)));
        wishes
            .into_iter()
            .chain(numbered)
            .find(|name| !is_type(name) && self.take(name, sort, recase))
            .unwrap_or_default()
    }

    pub fn item<'a>(&mut self, wishes: impl Iterator<Item = &'a str>) -> String {
        self.choose(wishes, "Item", camel)
    }

    /// Hosts name a report after it, and there `A` and `A_` are one.
    pub fn buffer(&mut self, wishes: &[String]) -> String {
        let mut name = self.item(wishes.iter().map(String::as_str));
        while is_valid(&name)
            && !self.0.insert(format!("report {}", camel(&name).trim_end_matches('_')))
        {
            name = self.item(wishes.iter().map(String::as_str));
        }
        name
    }

    pub fn field(&mut self, wish: &str) -> String {
        self.choose([wish].into_iter(), "field", snake)
    }

    /// Blocks of different shaders may have one instance name.
    pub fn instance(&mut self, name: &str) -> Option<String> {
        let is_repeated = self.0.contains(&format!("instance {name}"));
        (is_repeated || self.take(name, "instance", str::to_owned)).then(|| name.into())
    }

    /// A variable, under another name if it must be.
    pub fn global(&mut self, wish: &str) -> String {
        self.choose([wish].into_iter(), "variable", snake)
    }

    /// Several vertices may have an input of one name, but nothing else may.
    pub fn input(&mut self, wish: &str) -> String {
        if self.0.contains(&format!("input {wish}")) {
            return wish.into();
        }
        let name = self.global(wish);
        self.0.insert(format!("input {name}"));
        name
    }

    /// Hosts name two more types after it.
    pub fn vertex(&mut self, wish: &str) -> String {
        let other = format!("{wish}Input");
        loop {
            let name = self.item([wish, &other].into_iter());
            if ["Buffer", "Layout"]
                .iter()
                .all(|suffix| self.take(&format!("{name}{suffix}"), "Item", camel))
                || name.len() > limits::NAME_LENGTH / 4
            {
                return name;
            }
        }
    }

    pub fn take_constant(&mut self, name: &str) -> bool {
        self.take(name, "constant", shouty)
    }
}
