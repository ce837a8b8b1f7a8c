//! Which items each declaration names, and an order in which to resolve them.

use std::collections::{BTreeMap, HashSet};

use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::source::{Name, Span};
use crate::syntax::{
    Bodies, Expr, ExprKind, Field, Function, Init, Item, ItemKind, Record, Slot, Statement,
    StatementKind, TypeExpr,
};

/// The names in a declaration, whether or not they exist.
#[derive(Default)]
pub(super) struct Mentions<'a> {
    pub types: BTreeMap<&'a str, &'a Span>,
    pub values: BTreeMap<&'a str, &'a Span>,
    pub calls: BTreeMap<&'a str, &'a Span>,
    /// What a group or a pipeline binds.
    pub parts: Vec<&'a Name>,
    /// The parameters and `let`s in force, which hide items.
    locals: Vec<&'a str>,
}

impl<'a> Mentions<'a> {
    pub fn of(item: &'a Item) -> Self {
        let mut mentions = Self::default();
        match &item.kind {
            ItemKind::Constant { value, .. } => mentions.init(value),
            ItemKind::Enum(members) | ItemKind::Flags(members) => {
                mentions.exprs(members.iter().map(|member| &member.value));
            }
            ItemKind::Struct(record) => mentions.record(record),
            ItemKind::Buffer(record, binding) => {
                mentions.record(record);
                mentions.exprs(
                    [&binding.group, &binding.binding, &binding.max_size].into_iter().flatten(),
                );
            }
            ItemKind::Light(light) => {
                for part in
                    [&light.common].into_iter().chain(light.kinds.iter().map(|(_, part)| part))
                {
                    mentions.fields(&part.fields);
                    mentions.exprs(part.conditions.iter().map(|(_, condition)| condition));
                }
            }
            ItemKind::Group(group) => {
                mentions.exprs(&group.index);
                for entry in &group.entries {
                    mentions.parts.extend(entry.ty.element.is_none().then_some(&entry.ty.name));
                    mentions.exprs([&entry.binding, &entry.count].into_iter().flatten());
                }
            }
            ItemKind::Vertex(vertex) => {
                mentions.record(&vertex.record);
                mentions.exprs(&vertex.first_location);
            }
            ItemKind::Pipeline(pipeline) => mentions
                .parts
                .extend(pipeline.groups.iter().chain(&pipeline.vertices).chain(&pipeline.push)),
            ItemKind::Function(function) => mentions.function(function),
            ItemKind::Falloff(falloff) => {
                mentions.types.insert(&falloff.of.value, &falloff.of.span);
                let parts = falloff.kinds.iter().map(|(_, part)| part).chain([&falloff.common]);
                let functions = parts.clone().filter_map(|part| part.function.as_ref());
                mentions.calls.extend(functions.map(|name| (name.value.as_str(), &name.span)));
                mentions.exprs(parts.flat_map(|part| part.inputs.values()));
            }
            ItemKind::Packing(packing) => {
                mentions.types.extend(
                    [&item.name, &packing.from].map(|name| (name.value.as_str(), &name.span)),
                );
                mentions.exprs(packing.kinds.iter().filter_map(|kind| kind.code.as_ref()));
                mentions.exprs(packing.tag.iter().flat_map(places));
                mentions.exprs(&packing.size);
                for values in [&packing.common]
                    .into_iter()
                    .chain(packing.kinds.iter().map(|kind| &kind.values))
                {
                    mentions.exprs(values.lets.iter().map(|(_, value)| value));
                    mentions.exprs(
                        values.slots.iter().flat_map(|slot| places(slot).chain([&slot.value])),
                    );
                }
            }
        }
        mentions
    }

    fn function(&mut self, function: &'a Function) {
        function
            .parameters
            .iter()
            .map(|(_, ty)| ty)
            .chain([&function.returns])
            .for_each(|ty| self.ty(&ty.ty));
        self.locals.extend(function.parameters.iter().map(|(name, _)| name.value.as_str()));
        match &function.bodies {
            Bodies::One(body) => self.block(&body.value),
            Bodies::ByKind(bodies) => bodies.iter().for_each(|(_, body)| self.block(&body.value)),
        }
    }

    fn block(&mut self, statements: &'a [Statement]) {
        let outer = self.locals.len();
        for statement in statements {
            match &statement.kind {
                StatementKind::Let(name, ty, value) => {
                    ty.iter().for_each(|ty| self.ty(&ty.ty));
                    self.exprs([value]);
                    self.locals.push(&name.value);
                }
                StatementKind::If(condition, then, otherwise) => {
                    self.exprs([condition]);
                    [then, otherwise].into_iter().for_each(|branch| self.block(branch));
                }
                StatementKind::Return(value) => self.exprs([value]),
            }
        }
        self.locals.truncate(outer);
    }

    fn record(&mut self, record: &'a Record) {
        self.exprs(&record.size);
        self.fields(&record.fields);
    }

    fn fields(&mut self, fields: &'a [Field]) {
        for field in fields {
            self.ty(&field.ty);
            self.exprs([&field.offset, &field.align, &field.size].into_iter().flatten());
            field.default.iter().chain(&field.when_empty).for_each(|value| self.init(value));
        }
    }

    fn ty(&mut self, ty: &'a TypeExpr) {
        self.types.entry(&ty.name.value).or_insert(&ty.name.span);
        ty.element.iter().for_each(|element| self.ty(element));
        self.exprs(&ty.length);
    }

    fn init(&mut self, init: &'a Init) {
        match init {
            Init::Expr(expr) => self.exprs([expr]),
            Init::List(list) => list.value.iter().for_each(|entry| self.init(entry)),
            Init::Table(table) => table.value.iter().for_each(|(_, entry)| self.init(entry)),
        }
    }

    pub fn exprs(&mut self, exprs: impl IntoIterator<Item = &'a Expr>) {
        for expr in exprs {
            expr.walk(&mut |inner| match &inner.kind {
                ExprKind::Name(name) if !self.locals.contains(&name.as_str()) => {
                    _ = self.values.entry(name).or_insert(&inner.span)
                }
                ExprKind::Call(callee, _) => {
                    _ = self.calls.entry(&callee.name.value).or_insert(&callee.span)
                }
                _ => {}
            });
        }
    }
}

fn places(slot: &Slot) -> impl Iterator<Item = &Expr> {
    slot.at.iter().flat_map(|at| &at.value)
}

/// For each item, the items that it needs and where it names them.
pub(super) type Needs<'a> = BTreeMap<&'a str, BTreeMap<&'a str, &'a Span>>;

/// Name order, except that an item follows what it needs. Iterates, since chains may be long.
pub(super) fn dependency_order<'a>(
    needs: &Needs<'a>,
    diagnostics: &mut Diagnostics,
) -> Vec<&'a str> {
    let mut order = Vec::new();
    let (mut entered, mut finished) = (HashSet::new(), HashSet::new());
    let edges = |name: &str| needs.get(name).into_iter().flatten();
    for &start in needs.keys() {
        let mut path = Vec::from_iter(entered.insert(start).then(|| (start, edges(start))));
        while let Some((name, remaining)) = path.last_mut() {
            let name = *name;
            match remaining.next() {
                None => {
                    finished.insert(name);
                    order.push(name);
                    path.pop();
                }
                Some((&next, _)) if entered.insert(next) => path.push((next, edges(next))),
                Some((&next, _)) if finished.contains(next) => {}
                Some((&next, span)) => {
                    let through =
                        if next == name { String::new() } else { format!(", through `{name}`") };
                    diagnostics.push(
                        Diagnostic::error(format!(
                            "`{next}` is defined in terms of itself{through}"
                        ))
                        .label(span, "this closes the cycle"),
                    );
                }
            }
        }
    }
    order
}
