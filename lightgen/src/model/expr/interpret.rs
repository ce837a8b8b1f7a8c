//! Runs typed trees and function bodies.

use std::collections::HashMap;
use std::rc::Rc;

use super::builtins::Maths;
use super::domain;
use super::value::{Folded, Lane, Value};
use crate::model::definitions::{
    Assignment, Call, Function, HostValue, Input, KindBranch, Node, Place, Statement, StructExpr,
    StructNode, Term, Type, Typed,
};

/// The value of a term. A packed light, and its decoded slots too, are its struct's fields.
#[derive(Clone)]
pub(crate) enum Datum {
    Number(Value),
    Struct(HostValue),
}

/// The values that an expression can name.
pub(crate) struct Frame<'a> {
    source: Option<&'a HostValue>,
    locals: HashMap<usize, Rc<Datum>>,
    maths: Maths,
}

/// The checker rules this out.
const ILL_TYPED: &str = "a value is not of its declared type";

impl Datum {
    pub fn into_number(self) -> Folded {
        match self {
            Self::Number(value) => Ok(value),
            Self::Struct(_) => Err(ILL_TYPED.into()),
        }
    }

    pub fn into_struct(self) -> Folded<HostValue> {
        match self {
            Self::Struct(fields) => Ok(fields),
            Self::Number(_) => Err(ILL_TYPED.into()),
        }
    }

    fn fields(&self) -> Option<&HostValue> {
        match self {
            Self::Struct(fields) => Some(fields),
            Self::Number(_) => None,
        }
    }
}

impl<'a> Frame<'a> {
    /// For expressions about a light or a struct with these fields.
    pub fn new(source: Option<&'a HostValue>) -> Self {
        Self { source, locals: HashMap::new(), maths: Maths::Platform }
    }

    /// For a call in a constant, whose result must be the same on every machine.
    pub(super) fn folding() -> Self {
        Self { maths: Maths::Portable, ..Self::new(None) }
    }

    pub fn set(&mut self, number: usize, value: Datum) {
        let value = match value {
            Datum::Number(value) => Datum::Number(Value { is_runtime: true, ..value }),
            other => other,
        };
        self.locals.insert(number, Rc::new(value));
    }

    pub fn call(&self, function: &Function, arguments: Vec<Datum>) -> Folded<Datum> {
        let mut frame = Frame { maths: self.maths, ..Frame::new(None) };
        arguments.into_iter().enumerate().for_each(|(number, value)| frame.set(number, value));
        frame.result_of(&function.body)
    }

    /// What a body returns, which every path through it does.
    pub fn result_of(&mut self, body: &[Statement]) -> Folded<Datum> {
        self.run(body)?.ok_or_else(|| ILL_TYPED.into())
    }

    pub fn term(&self, term: &Term) -> Folded<Datum> {
        match term {
            Term::Number(typed) => self.number(typed).map(Datum::Number),
            Term::Struct(expr) => self.structure(expr).map(Rc::unwrap_or_clone),
        }
    }

    pub fn number(&self, typed: &Typed) -> Folded {
        let Value { lanes, undefined, .. } = match &typed.node {
            Node::Constant(_) => return Ok(typed.value.clone()),
            Node::Local(number) => Rc::unwrap_or_clone(self.local(*number)?).into_number()?,
            Node::Input(input) => {
                let lanes = self.input(input, |given| HostValue::lanes(given, &input.ty))?;
                Value { lanes, ..typed.value }
            }
            Node::Apply(op, operands) => {
                let values = operands.iter().map(|operand| self.number(operand));
                let values: Vec<_> = values.collect::<Folded<_>>()?;
                let is_folding = self.maths == Maths::Portable;
                let undefined = is_folding.then(|| domain::trace(op, &values)).flatten();
                Value { undefined, ..op.apply(values, self.maths)? }
            }
            Node::Call(call) => self.invoke(call)?.into_number()?,
            Node::Slot(base, slot) => self.decode(&*self.structure(base)?, &slot.decoded)?,
        };
        Ok(Value { lanes, undefined, ..typed.value })
    }

    fn decode(&self, packed: &Datum, slot: &Typed) -> Folded {
        Frame { maths: self.maths, ..Frame::new(packed.fields()) }.number(slot)
    }

    fn local(&self, number: usize) -> Folded<Rc<Datum>> {
        self.locals.get(&number).cloned().ok_or_else(|| ILL_TYPED.into())
    }

    pub fn invoke(&self, call: &Call) -> Folded<Datum> {
        let arguments = call.arguments.iter().map(|argument| self.term(argument));
        self.call(&call.function, arguments.collect::<Folded<_>>()?)
    }

    fn structure(&self, expr: &StructExpr) -> Folded<Rc<Datum>> {
        let fields = match &expr.node {
            StructNode::Local(number) => return self.local(*number),
            StructNode::Call(call) => return self.invoke(call).map(Rc::new),
            StructNode::Input(input) => {
                self.input(input, |given| given.cloned().unwrap_or_default())?
            }
            StructNode::Zeroed => {
                let fields = expr.ty.record().fields.iter();
                HostValue::Fields(
                    fields.map(|field| (field.name.value.clone(), zero(&field.ty))).collect(),
                )
            }
            StructNode::Construct(values) => {
                let fields = expr.ty.record().fields.iter().zip(values);
                let fields = fields.map(|(field, value)| {
                    Ok((field.name.value.clone(), HostValue::Numeric(self.number(value)?)))
                });
                HostValue::Fields(fields.collect::<Folded<_>>()?)
            }
        };
        Ok(Rc::new(Datum::Struct(fields)))
    }

    fn input<T>(&self, input: &Input, read: impl FnOnce(Option<&HostValue>) -> T) -> Folded<T> {
        let base = input.base.as_ref().map(|base| self.structure(base)).transpose()?;
        let start = base.as_ref().map_or(self.source, |base| base.fields());
        Ok(read(HostValue::follow(start, &input.steps)))
    }

    /// What the statements return, if they do.
    fn run(&mut self, body: &[Statement]) -> Folded<Option<Datum>> {
        for statement in body {
            let result = match statement {
                Statement::Let(local, value) | Statement::Var(local, value) => {
                    self.set(local.number, self.term(value)?);
                    None
                }
                Statement::Assign(assignment) => {
                    self.assign(assignment)?;
                    None
                }
                Statement::If(condition, then, otherwise) => {
                    self.run(if self.number(condition)?.is_true() { then } else { otherwise })?
                }
                Statement::Kind(branch) => self.run_for_kind(branch)?,
                Statement::Return(value) => Some(self.term(value)?),
            };
            if result.is_some() {
                return Ok(result);
            }
        }
        Ok(None)
    }

    fn assign(&mut self, Assignment { local, place, adds_bits, value }: &Assignment) -> Folded<()> {
        let value = self.number(value)?;
        let Some((_, place)) = place else {
            self.set(*local, Datum::Number(value));
            return Ok(());
        };
        let packed = self.locals.get_mut(local).map(Rc::make_mut);
        let holder = packed.and_then(|packed| holder_of(packed, place)).ok_or(ILL_TYPED)?;
        for (position, lane) in place.lanes.iter().zip(value.lanes) {
            let held = holder.lanes.get_mut(usize::from(*position)).ok_or(ILL_TYPED)?;
            *held = match (*held, lane) {
                (Lane::Int(before), Lane::Int(bits)) if *adds_bits => Lane::Int(before | bits),
                _ => lane,
            };
        }
        Ok(())
    }

    fn run_for_kind(&mut self, branch: &KindBranch) -> Folded<Option<Datum>> {
        let light = self.local(KindBranch::LIGHT)?;
        if let Some(tag) = &branch.packing.tag {
            let code = self.decode(&light, &tag.decoded)?.as_integer();
            if branch.forms().all(|form| code != form.code.map(i128::from)) {
                return Ok(None);
            }
        }
        if let Some(local) = &branch.slots {
            self.locals.insert(local.number, light);
        }
        self.run(&branch.body)
    }
}

fn zero(ty: &Type) -> HostValue {
    match ty {
        Type::Array(element, _) => HostValue::Each(vec![zero(element); ty.length() as usize]),
        _ => HostValue::Numeric(Value::zero(ty.lanes().0, ty.lanes().1)),
    }
}

/// The same value with a number in every lane, for a type that holds no struct.
fn spelt_out(value: Option<&HostValue>, ty: &Type) -> HostValue {
    match ty {
        Type::Array(entry, _) => HostValue::Each(
            (0..ty.length() as usize)
                .map(|index| spelt_out(HostValue::entry(value, index), entry))
                .collect(),
        ),
        _ => HostValue::Numeric(Value {
            lanes: HostValue::lanes(value, ty),
            ..Value::zero(ty.lanes().0, ty.lanes().1)
        }),
    }
}

/// The field, or the entry of one, that `place` lies in.
fn holder_of<'a>(packed: &'a mut Datum, place: &Place) -> Option<&'a mut Value> {
    let Datum::Struct(HostValue::Fields(fields)) = packed else { return None };
    let field = fields
        .entry(place.field.name.value.clone())
        .or_insert_with(|| spelt_out(place.field.default.as_ref(), &place.field.ty));
    if !matches!(field, HostValue::Numeric(_) | HostValue::Each(_)) {
        *field = spelt_out(Some(field), &place.field.ty);
    }
    let entry = place.entries.iter().try_fold(field, |outer, index| match outer {
        HostValue::Each(entries) => entries.get_mut(*index as usize),
        _ => None,
    });
    if let HostValue::Numeric(holder) = entry? { Some(holder) } else { None }
}
