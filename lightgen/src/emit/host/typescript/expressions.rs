//! The model's expressions, lane by lane.

use std::collections::HashMap;

use super::body::Body;
use super::code::Code;
use super::held::Held;
use super::inputs::Given;
use super::{defaults, names, types};
use crate::emit::host::braces::lanes::{Arithmetic, Operand, lower};
use crate::model::{Element, Input, Node, Slot, Spelling, StructExpr, StructNode, Term, Typed};

/// What an expression can name.
#[derive(Default)]
pub(super) struct Scope {
    /// The light or the struct that it is about.
    pub source: Option<Held>,
    pub locals: HashMap<usize, Held>,
    /// Small functions are written in place, since a call would need an array for each vector.
    pub inlines: bool,
}

impl Scope {
    pub fn about(source: Held) -> Self {
        Self { source: Some(source), locals: HashMap::new(), inlines: true }
    }
}

impl Body<'_> {
    pub(super) fn term(&mut self, scope: &Scope, term: &Term) -> Held {
        match term {
            Term::Number(typed) => Held::Lanes(self.number(scope, typed)),
            Term::Struct(expr) => self.structure(scope, expr),
        }
    }

    pub(super) fn single(&mut self, scope: &Scope, typed: &Typed) -> Code {
        self.number(scope, typed).pop().unwrap_or_default().finished()
    }

    /// The condition of an `if`. One that is known must not make `tsc` call other code unreachable.
    pub(super) fn condition(code: Code) -> String {
        if code.known.is_some() { format!("{} as boolean", code.text) } else { code.text }
    }

    pub(super) fn number(&mut self, scope: &Scope, typed: &Typed) -> Vec<Code> {
        let held = match &typed.node {
            Node::Constant(spelling) => return constant(typed, spelling),
            Node::Apply(op, operands) => {
                let operands = operands.iter().map(|operand| {
                    let (scalar, shape) = operand.ty();
                    Operand { lanes: self.number(scope, operand), scalar, shape }
                });
                let operands = operands.collect();
                return lower(self, op, operands, typed.ty());
            }
            Node::Slot(base, slot) => {
                let light = self.structure(scope, base);
                return self.slot(&light, slot);
            }
            Node::Local(number) => self.held_by(scope, *number),
            Node::Input(input) => self.input(scope, input),
            Node::Call(call) => self.call(scope, call),
        };
        self.lanes(held)
    }

    pub(super) fn lanes(&self, held: Held) -> Vec<Code> {
        match held {
            Held::Lanes(lanes) => lanes,
            _ => self.module.impossible("a struct is used as a number"),
        }
    }

    /// One slot of a packed light, or of the slots that a caller gave.
    pub(super) fn slot(&mut self, light: &Held, slot: &Slot) -> Vec<Code> {
        let name = &slot.name.value;
        let Held::Given(slots) = light else {
            let lanes = self.number(&Scope::about(light.clone()), &slot.decoded);
            let count = lanes.len();
            let named = |(index, lane)| self.share(lane, &names::lane(name, index, count));
            return lanes.into_iter().enumerate().map(named).collect();
        };
        let given = self.given_slot(slots, slot);
        let Some(part) = &slot.part_of else { return self.lanes_of(&given, &slot.host_type()) };
        let whole = self.hold(given, &part.whole);
        let value = self.follow_from(whole, Some(&part.whole), &part.steps);
        self.lanes(value)
    }

    /// A slot that is left out is zero.
    pub(super) fn given_slot(&mut self, slots: &Given, slot: &Slot) -> Given {
        let (name, ty) = (&slot.name.value, slot.named_type());
        let default = defaults::kept(self.module, name, None, &ty);
        self.property(slots, name, &types::given(self.module, &ty), Some(default))
    }

    pub(super) fn held_by(&self, scope: &Scope, local: usize) -> Held {
        let held = scope.locals.get(&local).cloned();
        held.unwrap_or_else(|| self.module.impossible("a local has no value"))
    }

    fn structure(&mut self, scope: &Scope, expr: &StructExpr) -> Held {
        match &expr.node {
            StructNode::Input(input) => self.input(scope, input),
            StructNode::Local(number) => self.held_by(scope, *number),
            StructNode::Call(call) => self.call(scope, call),
            StructNode::Zeroed => Held::Filling([].into()),
            StructNode::Construct(values) => {
                let names = expr.ty.record().fields.iter().map(|field| field.name.value.clone());
                Held::Fields(names.zip(values.iter().map(|own| self.number(scope, own))).collect())
            }
        }
    }

    fn input(&mut self, scope: &Scope, Input { base, steps, .. }: &Input) -> Held {
        let start = match base {
            Some(base) => self.structure(scope, base),
            None => scope.source.clone().unwrap_or_default(),
        };
        self.follow(start, steps)
    }
}

fn constant(typed: &Typed, spelling: &Spelling) -> Vec<Code> {
    let scalar = typed.scalar();
    let lanes = typed.value.lanes.iter().enumerate().map(|(index, lane)| {
        let code = Code::literal(*lane, scalar);
        let Spelling::Named(constant) = spelling else {
            return if matches!(spelling, Spelling::Hexadecimal) {
                code.in_hexadecimal()
            } else {
                code
            };
        };
        // The module declares it in its own type, which may not be the one that is wanted here.
        let (own, name) = (&constant.value, names::value(&constant.header.name));
        let declared = own.lanes.get(index).map(|lane| Element::Concrete(own.scalar()).wrap(*lane));
        if own.scalar() != scalar || declared != code.known || own.shape != typed.value.shape {
            return code;
        }
        let text = if own.lanes.len() == 1 { name } else { format!("{name}[{index}]") };
        Code { known: code.known, is_narrow: true, ..Code::atom(text, scalar) }
    });
    lanes.collect()
}
