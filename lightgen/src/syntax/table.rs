//! Typed access to TOML values, with errors that point at them.
//!
//! serde stops at the first fault and loses spans inside untagged enums, which every field and
//! constant is, so the spanned tree is read directly.

use std::ops::Range;

use toml::de::{DeTable, DeValue};

use super::declarations::Init;
use super::expression::{Expr, ExprKind, Literal};
use super::lexer::{Text, identifier};
use super::parser::parse_expr;
use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::keyword::Keyword;
use crate::limits;
use crate::source::{Name, Span, Spanned};

type Result<T> = std::result::Result<T, Diagnostic>;

/// The keys of a schema that have no table of their own, and so are often typed into another's.
pub(super) const TOP_KEYS: [&str; 2] = ["import", "targets"];
pub(super) const MOVE_TO_TOP: &str = "if it is the schema's own key, move it above the first table";

/// A TOML value and its place.
#[derive(Clone)]
pub(super) struct TomlValue<'a> {
    pub value: &'a DeValue<'a>,
    pub span: Span,
}

impl<'a> TomlValue<'a> {
    fn child(&self, child: &'a toml::Spanned<DeValue<'a>>) -> Self {
        Self { value: child.get_ref(), span: self.span.at(child.span()) }
    }

    pub fn expected(&self, what: &str) -> Diagnostic {
        let found = match self.value {
            DeValue::String(_) => "a string",
            DeValue::Integer(_) => "an integer",
            DeValue::Float(_) => "a float",
            DeValue::Boolean(_) => "a boolean",
            DeValue::Datetime(_) => "a date",
            DeValue::Array(_) => "an array",
            DeValue::Table(_) => "a table",
        };
        Diagnostic::error(format!("expected {what}, found {found}")).at(&self.span)
    }

    pub fn string(&self) -> Result<Spanned<String>> {
        let text = self.value.as_str().ok_or_else(|| self.expected("a string"))?;
        Ok(self.span.with(text.to_owned()))
    }

    /// A string that holds an expression or a type.
    pub fn text(&self) -> Result<Text<'a>> {
        let text = self.value.as_str().ok_or_else(|| self.expected("a string"))?;
        Ok(Text::quoted(text, &self.span))
    }

    pub fn name(&self) -> Result<Name> {
        identifier(self.string()?)
    }

    pub fn boolean(&self) -> Result<Spanned<bool>> {
        let value = self.value.as_bool();
        value
            .map(|value| self.span.with(value))
            .ok_or_else(|| self.expected("`true` or `false` without quotes"))
    }

    pub fn keyword<K: Keyword>(&self) -> Result<Spanned<K>> {
        let keyword = K::parse(&self.string()?.value).map_err(|error| error.at(&self.span))?;
        Ok(self.span.with(keyword))
    }

    pub fn elements(&self) -> Result<Vec<Self>> {
        let array = self.value.as_array().ok_or_else(|| self.expected("an array in `[ ]`"))?;
        Ok(array.iter().map(|element| self.child(element)).collect())
    }

    pub fn list<T>(&self, element: impl Fn(&Self) -> Result<T>) -> Result<Vec<T>> {
        self.elements()?.iter().map(element).collect()
    }

    /// A table's entries, sorted by key whatever features the `toml` crate was built with.
    pub fn entries(&self) -> Result<Vec<(Spanned<String>, Self)>> {
        let table: &DeTable<'_> = self.value.as_table().ok_or_else(|| self.expected("a table"))?;
        let mut entries: Vec<_> = table
            .iter()
            .map(|(key, value)| (self.span.at(key.span()).with(key.to_string()), self.child(value)))
            .collect();
        entries.sort_by(|(a, _), (b, _)| a.value.cmp(&b.value));
        Ok(entries)
    }

    /// A number, a boolean, or an expression in a string.
    pub fn expr(&self) -> Result<Expr> {
        let literal = match self.value {
            DeValue::String(_) => return parse_expr(&self.text()?),
            DeValue::Boolean(value) => Some(Literal::Bool(*value)),
            DeValue::Integer(integer) => Literal::integer(integer.as_str(), integer.radix(), None),
            DeValue::Float(float) => Literal::float(float.as_str(), None),
            _ => return Err(self.expected("a number, or an expression in a string")),
        };
        let literal =
            literal.ok_or_else(|| Diagnostic::error("number too large").at(&self.span))?;
        Ok(Expr { kind: ExprKind::Literal(literal), span: self.span.clone() })
    }

    pub fn init(&self) -> Result<Init> {
        Ok(match self.value {
            DeValue::Array(_) => Init::List(self.span.with(self.list(Self::init)?)),
            DeValue::Table(_) => {
                let entry = |(name, node): (Name, Self)| Ok((name, node.init()?));
                let entries = self.entries()?.into_iter().map(entry).collect::<Result<_>>()?;
                Init::Table(self.span.with(entries))
            }
            _ => Init::Expr(self.expr()?),
        })
    }
}

impl Spanned<String> {
    /// The error for a string that is not `what` its key takes.
    pub(super) fn refusal(&self, what: &str, example: &str) -> Diagnostic {
        let message = format!("`{}` is not {what}", self.value.escape_debug());
        Diagnostic::error(message).at(&self.span).help(format!("write it like {example}"))
    }
}

/// Where a value lies too deep. The `toml` crate bounds braces and dotted keys, but not their product.
pub(super) fn too_deep(root: &DeValue<'_>) -> Option<Range<usize>> {
    let mut waiting = vec![(root, 0)];
    while let Some((value, depth)) = waiting.pop() {
        let entries = value.as_table().into_iter().flat_map(DeTable::values);
        for child in entries.chain(value.as_array().into_iter().flatten()) {
            if depth == limits::TOML_DEPTH {
                return Some(child.span());
            }
            waiting.push((child.get_ref(), depth + 1));
        }
    }
    None
}

/// A table with a fixed set of keys. A fault in one key is recorded and the others are still read.
pub(super) struct Table<'a, 'd> {
    pub diagnostics: &'d mut Diagnostics,
    entries: Vec<(Spanned<String>, TomlValue<'a>)>,
    /// What a message calls this table, and where it points.
    owner: Spanned<String>,
    has_unknown_key: bool,
}

impl<'a, 'd> Table<'a, 'd> {
    pub fn open(
        node: &TomlValue<'a>,
        owner: Spanned<String>,
        keys: &[&str],
        diagnostics: &'d mut Diagnostics,
    ) -> Option<Self> {
        let entries = diagnostics.ok(node.entries())?;
        let mut has_unknown_key = false;
        let unknown = entries.iter().filter(|(key, _)| !keys.contains(&key.value.as_str()));
        for (key, _) in unknown.take(limits::ERRORS_SHOWN + 1) {
            has_unknown_key = true;
            let error = Diagnostic::error(format!("unknown key `{key}` in {owner}")).at(&key.span);
            diagnostics.push(match key.value.as_str() {
                own if TOP_KEYS.contains(&own) => error.help(MOVE_TO_TOP),
                "location" => error.help("a vertex's fields follow its `first_location`, in order"),
                own => error.suggest(own, keys.iter().copied()),
            });
        }
        Some(Self { diagnostics, entries, owner, has_unknown_key })
    }

    pub fn optional<T>(
        &mut self,
        key: &str,
        read: impl FnOnce(&TomlValue<'a>) -> Result<T>,
    ) -> Option<T> {
        let (_, node) = self.entries.iter().find(|(name, _)| name.value == key)?;
        self.diagnostics.ok(read(node))
    }

    /// `example` shows the user a value for the key.
    pub fn required<T>(
        &mut self,
        key: &str,
        example: &str,
        read: impl FnOnce(&TomlValue<'a>) -> Result<T>,
    ) -> Option<T> {
        // An unknown key is most likely this one misspelt, and one mistake gives one message.
        if !self.has_unknown_key && self.entries.iter().all(|(name, _)| name.value != key) {
            self.diagnostics.push(
                Diagnostic::error(format!("{} has no `{key}`", self.owner))
                    .at(&self.owner.span)
                    .help(format!("add, for example, `{key} = {example}`")),
            );
        }
        self.optional(key, read)
    }

    /// Where the key is set to true.
    pub fn flag(&mut self, key: &str) -> Option<Span> {
        self.optional(key, TomlValue::boolean).filter(|flag| flag.value).map(|flag| flag.span)
    }

    pub fn doc(&mut self) -> String {
        self.optional("doc", TomlValue::string).map(|doc| doc.value).unwrap_or_default()
    }
}

pub(super) fn open<'a, 'd>(
    noun: &str,
    name: &Name,
    node: &TomlValue<'a>,
    keys: &[&str],
    diagnostics: &'d mut Diagnostics,
) -> Option<Table<'a, 'd>> {
    if !node.value.is_table() {
        let error = node.expected(&format!("a table for {noun} `{name}`"));
        diagnostics.push(error.help(format!(
            "give it a header that ends in `.{name}]`, or write `{name} = {{ ... }}`"
        )));
        return None;
    }
    Table::open(node, name.span.with(format!("{noun} `{name}`")), keys, diagnostics)
}
