//! The fields, slots, parameters and `let`s that an expression can name.

use std::collections::HashMap;
use std::rc::Rc;

use crate::diagnostic::Diagnostic;
use crate::model::definitions::{
    Field, Input, Local, Membership, Node, Role, Slot, Step, StructExpr, StructNode, StructType,
    Term, Type, Typed, ValueType,
};
use crate::model::packing::WholeSlot;
use crate::source::Span;

#[derive(Clone)]
pub(in crate::model) struct Variables<'a> {
    /// How a message starts when a name is missing, such as "kind `Spot` has no field".
    lack: String,
    /// What that message lists.
    offered: Vec<String>,
    fields: &'a [Rc<Field>],
    /// In the order of binding. A later name hides an earlier one, and a field.
    bound: Vec<String>,
    /// All that each name stands for, with the one in force last.
    values: HashMap<String, Vec<Term>>,
    /// The slots that hold an array or a struct. Anything else of the same name hides one.
    wholes: HashMap<String, SlotParts>,
    local_count: usize,
}

/// Some or all of the parts of a slot, each with what reads it.
#[derive(Clone, Default)]
pub(super) struct SlotParts {
    pub parts: Vec<(Membership, Typed)>,
    /// How many of each part's steps an expression has taken.
    pub depth: usize,
}

impl SlotParts {
    pub fn new(name: &str, all: &[Rc<Slot>], read: impl Fn(&Rc<Slot>) -> Typed) -> Self {
        let own = all.iter().filter(|part| part.name.value == name);
        let mut parts: Vec<_> =
            own.filter_map(|part| Some((part.part_of.clone()?, read(part)))).collect();
        parts.sort_by_key(|(part, _)| part.position);
        Self { parts, depth: 0 }
    }
}

impl<'a> Variables<'a> {
    /// `owner` reads like "kind `Spot`".
    pub fn of_fields(owner: &str, fields: &'a [Rc<Field>]) -> Self {
        let offered = fields.iter().map(|field| field.name.value.clone()).collect();
        Self { lack: format!("{owner} has no field"), offered, fields, ..Self::none() }
    }

    pub fn none() -> Self {
        Self {
            lack: "unknown name".into(),
            offered: Vec::new(),
            fields: &[],
            bound: Vec::new(),
            values: HashMap::new(),
            wholes: HashMap::new(),
            local_count: 0,
        }
    }

    /// Lets the `slots` of `light` be named alone, where nothing else has their names.
    pub fn add_slots(&mut self, owner: &str, light: &StructExpr, slots: &[Rc<Slot>]) {
        self.lack = format!("{owner} has no slot");
        self.offered = WholeSlot::among(slots).iter().map(|slot| slot.name.value.clone()).collect();
        self.bound.splice(..0, self.offered.iter().cloned());
        for slot in slots.iter().filter(|slot| slot.part_of.is_none()) {
            let values = self.values.entry(slot.name.value.clone()).or_default();
            values.insert(0, Term::Number(light.slot(slot)));
        }
        self.add_wholes(slots, |slot| light.slot(slot));
    }

    /// Has `read` give the parts of those `slots` that hold an array or a struct.
    pub fn add_wholes(&mut self, slots: &[Rc<Slot>], read: impl Fn(&Rc<Slot>) -> Typed) {
        for slot in WholeSlot::among(slots).iter().filter(|slot| slot.part_of.is_some()) {
            self.wholes
                .insert(slot.name.value.clone(), SlotParts::new(&slot.name.value, slots, &read));
        }
    }

    pub(super) fn whole(&self, name: &str) -> Option<SlotParts> {
        self.wholes.get(name).cloned()
    }

    /// A local that no name stands for yet.
    pub fn reserve(&mut self, name: &str, ty: &ValueType) -> (Local, Term) {
        self.local_count += 1;
        let number = self.local_count - 1;
        (Local { name: name.into(), number }, ty.local(number))
    }

    /// These names, for a block in which the locals of `outer` are in force.
    pub fn beside(&self, outer: &Self) -> Self {
        Self { local_count: outer.local_count, ..self.clone() }
    }

    pub fn alias(&mut self, name: &str, value: Term) {
        self.bound.push(name.into());
        self.values.entry(name.into()).or_default().push(value);
    }

    /// Gives the local to declare, unless the value is written out wherever it is used.
    pub fn bind(&mut self, name: &str, value: Term) -> Option<(Local, Term)> {
        let is_inlined = match &value {
            Term::Number(typed) => typed.is_constant(),
            Term::Struct(structure) => matches!(structure.node, StructNode::Local(_)),
        };
        if is_inlined {
            self.alias(name, value);
            return None;
        }
        let (local, reference) = self.reserve(name, &value.ty());
        self.alias(name, reference);
        Some((local, value))
    }

    /// Forgets the names that `check` binds.
    pub fn scoped<T>(&mut self, check: impl FnOnce(&mut Self) -> T) -> T {
        let count = self.bound.len();
        let result = check(self);
        for name in self.bound.drain(count..) {
            self.values.get_mut(&name).and_then(Vec::pop);
        }
        result
    }

    pub(super) fn local(&self, name: &str) -> Option<&Term> {
        self.values.get(name)?.last()
    }

    pub(super) fn input(&self, name: &str) -> Option<Input> {
        Input::field(None, Vec::new(), self.fields, name).filter(|_| self.local(name).is_none())
    }

    pub(super) fn names(&self) -> impl Iterator<Item = &str> {
        let fields = self.fields.iter().map(|field| field.name.value.as_str());
        fields.chain(self.bound.iter().map(String::as_str))
    }

    pub(super) fn unknown<'n>(
        &'n self,
        name: &str,
        constants: impl Iterator<Item = &'n str>,
    ) -> Diagnostic {
        let error = Diagnostic::error(format!("{} `{name}`", self.lack));
        let error = error.suggest_nearest(name, self.names().chain(constants));
        if self.offered.is_empty() { error } else { error.help(listing(&self.offered)) }
    }
}

pub(super) fn listing(names: &[String]) -> String {
    if names.is_empty() { "it has none".into() } else { format!("it has `{}`", names.join("`, `")) }
}

impl StructExpr {
    pub(in crate::model) fn slot(&self, slot: &Rc<Slot>) -> Typed {
        // A getter would decode the whole only for this part.
        if slot.part_of.is_some() && matches!(self.ty, StructType::Packed(_)) {
            return slot.decoded.clone().read_from(self);
        }
        Typed::runtime(slot.ty(), Node::Slot(Box::new(self.clone()), Rc::clone(slot)))
    }
}

impl Input {
    /// `steps`, and then one into `fields`. Lists, counts and options have no single value to read.
    pub(in crate::model) fn field(
        base: Option<Box<StructExpr>>,
        mut steps: Vec<Step>,
        fields: &[Rc<Field>],
        name: &str,
    ) -> Option<Self> {
        let field =
            fields.iter().find(|field| field.name.value == name && field.role == Role::Value)?;
        steps.push(Step::Field(Rc::clone(field)));
        Some(Self { base, steps, ty: field.ty.clone() })
    }

    pub(in crate::model) fn read(self, span: &Span) -> Result<Term, Diagnostic> {
        match &self.ty {
            Type::Struct(record) => Ok(Term::Struct(StructExpr {
                ty: StructType::Struct(Rc::clone(record)),
                node: StructNode::Input(self),
            })),
            Type::Array(..) => {
                let error =
                    Diagnostic::error(format!("an expression cannot use a whole `{}`", self.ty));
                Err(error.at(span).help("name one of its entries"))
            }
            ty => Ok(Term::Number(Typed::runtime(ty.lanes(), Node::Input(self)))),
        }
    }
}
