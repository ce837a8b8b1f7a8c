//! The model's expressions, lane by lane.

use std::collections::HashMap;
use std::rc::Rc;

use super::body::Body;
use super::code::Code;
use super::names;
use super::text::braced;
use crate::emit::host::braces::lanes::{Arithmetic, Operand, lower};
use crate::emit::host::braces::text::joined;
use crate::model::{
    Call, Element, Field, Function, Input, Node, Shape, Slot, Spelling, Step, StructExpr,
    StructNode, StructType, Term, Type, Typed, ValueType,
};
use crate::scalar::Scalar;

/// How the generated code has a value.
#[derive(Clone)]
pub(super) enum Held {
    /// `whole` is an expression for all of the lanes, where there is one.
    Number {
        lanes: Vec<Code>,
        whole: Option<String>,
    },
    Struct {
        object: String,
        form: Form,
    },
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Form {
    Plain,
    /// Its fields are read as its bytes will hold them.
    Packed,
    Slots,
}

impl Default for Held {
    fn default() -> Self {
        Self::lanes(Vec::new())
    }
}

impl Held {
    pub fn lanes(lanes: Vec<Code>) -> Self {
        Self::Number { lanes, whole: None }
    }
}

/// What an expression can name.
#[derive(Default)]
pub(super) struct Scope {
    /// The light or the struct that it is about. In a member function that is an empty `object`.
    pub source: Held,
    pub locals: HashMap<usize, Held>,
    /// The function that takes the result, where that is not returned.
    pub receiver: Option<String>,
}

impl Scope {
    pub fn about(object: &str, form: Form) -> Self {
        Self { source: Held::Struct { object: object.into(), form }, ..Self::default() }
    }
}

/// A member of `object`, or of the struct that this function is in.
pub(super) fn member(object: &str, name: &str) -> String {
    if object.is_empty() { name.into() } else { format!("{object}.{name}") }
}

fn path(object: String, steps: &[Step]) -> String {
    steps.iter().fold(object, |outer, step| match step {
        Step::Field(field) => member(&outer, &names::field(field)),
        Step::Entry(index) => format!("{outer}[{index}]"),
    })
}

impl Body<'_> {
    /// A variable of this type.
    pub(super) fn hold(&self, variable: String, ty: &ValueType) -> Held {
        let form = match ty {
            &ValueType::Number(scalar, shape) => {
                let lanes = self.lanes_of(&variable, &Type::Numeric(scalar, shape));
                return Held::Number { lanes, whole: Some(variable) };
            }
            ValueType::Struct(StructType::Struct(_)) => Form::Plain,
            ValueType::Struct(StructType::Packed(_)) => Form::Packed,
            ValueType::Struct(StructType::Slots(..)) => Form::Slots,
        };
        Held::Struct { object: variable, form }
    }

    /// An initialiser for all of it, as an argument or a result.
    pub(super) fn whole(&self, held: Held, ty: &ValueType) -> String {
        match (held, ty) {
            (Held::Number { whole: Some(whole), .. }, _) => whole,
            (Held::Number { lanes, .. }, &ValueType::Number(scalar, shape)) => {
                self.assembled(&lanes, &Type::Numeric(scalar, shape))
            }
            (
                Held::Struct { object, form: Form::Packed },
                ValueType::Struct(StructType::Slots(packing, form)),
            ) => {
                let star = if packing.tag.is_some() { "*" } else { "" };
                format!("{star}{}()", member(&object, &names::method("as", &form.name, "")))
            }
            (Held::Struct { object, .. }, _) => object,
            _ => self.module.impossible("a number is used as a struct"),
        }
    }

    pub(super) fn term(&mut self, scope: &Scope, term: &Term) -> Held {
        match term {
            Term::Number(typed) => self.value(scope, typed),
            Term::Struct(expr) => self.structure(scope, expr),
        }
    }

    pub(super) fn number(&mut self, scope: &Scope, typed: &Typed) -> Vec<Code> {
        match self.value(scope, typed) {
            Held::Number { lanes, .. } => lanes,
            Held::Struct { .. } => self.module.impossible("a struct is used as a number"),
        }
    }

    pub(super) fn single(&mut self, scope: &Scope, typed: &Typed) -> Code {
        self.number(scope, typed).pop().unwrap_or_default().finished()
    }

    /// The initialiser of a scalar, a vector or a matrix.
    pub(super) fn computed(&mut self, scope: &Scope, typed: &Typed) -> String {
        let (held, (scalar, shape)) = (self.value(scope, typed), typed.ty());
        self.whole(held, &ValueType::Number(scalar, shape))
    }

    pub(super) fn value(&mut self, scope: &Scope, typed: &Typed) -> Held {
        match &typed.node {
            Node::Constant(spelling) => Held::lanes(self.constant(typed, spelling)),
            Node::Apply(op, operands) => {
                let operands = operands.iter().map(|operand| {
                    let (scalar, shape) = operand.ty();
                    Operand { lanes: self.number(scope, operand), scalar, shape }
                });
                let operands = operands.collect();
                Held::lanes(lower(self, op, operands, typed.ty()))
            }
            Node::Slot(base, slot) => {
                let light = self.structure(scope, base);
                self.slot(light, slot)
            }
            Node::Local(number) => self.held_by(scope, *number),
            Node::Input(input) => {
                self.input(scope, input, &ValueType::Number(typed.ty().0, typed.ty().1))
            }
            Node::Call(call) => self.call(scope, call),
        }
    }

    fn constant(&self, typed: &Typed, spelling: &Spelling) -> Vec<Code> {
        let (scalar, is_hex) = (typed.scalar(), matches!(spelling, Spelling::Hexadecimal));
        let mut lanes: Vec<Code> =
            typed.value.lanes.iter().map(|lane| Code::spelt(*lane, scalar, is_hex)).collect();
        // The header declares it in its own type, which may not be the one that is wanted here.
        if let (Spelling::Named(constant), [code]) = (spelling, &mut lanes[..])
            && let [lane] = constant.value.lanes[..]
            && constant.value.scalar() == scalar
            && code.known == Some(Element::Concrete(scalar).wrap(lane))
        {
            *code =
                Code { known: code.known, ..Code::atom(self.item(&constant.header.name), scalar) };
        }
        lanes
    }

    /// One slot of a packed light, or of one kind's decoded slots.
    pub(super) fn slot(&mut self, light: Held, slot: &Slot) -> Held {
        let (name, (scalar, shape)) = (&slot.name.value, slot.ty());
        if let Held::Struct { object, form: Form::Slots } = &light {
            let value = path(member(object, &names::member(&slot.name)), slot.steps());
            return match &slot.part_of {
                Some(part) => Held::lanes(self.lanes_of(&value, &part.ty)),
                None => self.hold(value, &ValueType::Number(scalar, shape)),
            };
        }
        let scope = Scope { source: light, ..Scope::default() };
        let Held::Number { lanes, whole } = self.value(&scope, &slot.decoded) else {
            return self.module.impossible("a slot is a struct");
        };
        let named = |(index, lane)| self.share(lane, &names::lane(name, index, shape.lanes()));
        Held::Number { lanes: lanes.into_iter().enumerate().map(named).collect(), whole }
    }

    pub(super) fn held_by(&self, scope: &Scope, local: usize) -> Held {
        let held = scope.locals.get(&local).cloned();
        held.unwrap_or_else(|| self.module.impossible("a local has no value"))
    }

    fn structure(&mut self, scope: &Scope, expr: &StructExpr) -> Held {
        let (ty, fields) = (ValueType::Struct(expr.ty.clone()), &expr.ty.record().fields);
        let values = match &expr.node {
            StructNode::Input(input) => return self.input(scope, input, &ty),
            StructNode::Local(number) => return self.held_by(scope, *number),
            StructNode::Call(call) => return self.call(scope, call),
            StructNode::Zeroed
                if fields
                    .iter()
                    .all(|own| own.default.is_none() && self.defaults_by_braces(&own.ty)) =>
            {
                Vec::new()
            }
            StructNode::Zeroed => fields.iter().map(|field| self.zero(&field.ty)).collect(),
            StructNode::Construct(values) => {
                values.iter().map(|own| self.computed(scope, own)).collect()
            }
        };
        self.hold(self.value_type(&ty) + &braced(values), &ty)
    }

    fn input(
        &mut self,
        scope: &Scope,
        Input { base, steps, ty }: &Input,
        result: &ValueType,
    ) -> Held {
        let start =
            base.as_ref().map_or_else(|| scope.source.clone(), |base| self.structure(scope, base));
        let Held::Struct { object, form } = start else {
            return self.module.impossible("an expression takes apart what has no parts");
        };
        let path = path(object, steps);
        match (ty, steps.first()) {
            (Type::Enum(_), _) => Held::lanes(self.lanes_of(&path, ty)),
            (Type::Numeric(..), Some(Step::Field(field))) if form == Form::Packed => {
                self.as_stored(self.hold(path, result), field)
            }
            _ => self.hold(path, result),
        }
    }

    /// What a field's value becomes on its way through its bytes.
    fn as_stored(&mut self, held: Held, field: &Field) -> Held {
        match (&field.coding, held) {
            (Some(coding), held) => {
                let words = self.call_with(&coding.encoder, vec![held]);
                self.call_with(&coding.decoder, vec![words])
            }
            (None, Held::Number { lanes, .. }) if field.ty.innermost().lanes().0 == Scalar::F16 => {
                let rounded =
                    |lane: &Code| format!("detail::from_half(detail::to_half({}))", lane.text);
                Held::lanes(
                    lanes.iter().map(|lane| Code::atom(rounded(lane), Scalar::F32)).collect(),
                )
            }
            (None, held) => held,
        }
    }

    fn call(&mut self, scope: &Scope, Call { function, arguments }: &Call) -> Held {
        let arguments = arguments.iter().map(|own| self.term(scope, own)).collect();
        self.call_with(function, arguments)
    }

    pub(super) fn call_with(&mut self, function: &Rc<Function>, arguments: Vec<Held>) -> Held {
        let arguments = arguments.into_iter().zip(&function.parameters);
        let arguments = joined(arguments.map(|(held, (_, ty))| self.whole(held, ty)), ", ");
        let call = format!("{}({arguments})", self.function_name(function));
        if matches!(function.returns, ValueType::Number(_, Shape::Scalar) | ValueType::Struct(_)) {
            return self.hold(call, &function.returns);
        }
        // Its lanes are read from a variable, which is dropped if only the whole is used.
        let variable = self.once(call.clone(), |body| {
            vec![Code::atom(body.define("const auto", "result", &call), Scalar::U32)]
        });
        match self.hold(variable.into_iter().map(|code| code.text).collect(), &function.returns) {
            Held::Number { lanes, .. } => Held::Number { lanes, whole: Some(call) },
            other => other,
        }
    }
}
