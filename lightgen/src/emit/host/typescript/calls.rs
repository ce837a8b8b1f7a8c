//! Calls: by name, or with the function's body in place.

use std::collections::BTreeMap;

use super::arithmetic::select;
use super::body::Body;
use super::code::Code;
use super::expressions::Scope;
use super::held::Held;
use super::names;
use super::text::{array, object};
use crate::emit::host::braces::lanes::Arithmetic;
use crate::emit::host::braces::text::joined;
use crate::model::{
    Assignment, BinaryOp, Builtin, Call, Function, FunctionOrigin, Lane, Op, Record, Shape,
    Statement, Step, StructType, ValueType,
};
use crate::scalar::Scalar;

/// A function with more operations than this is called, even from a packer.
const LARGEST_INLINED: usize = 400;

/// What some statements return, and the condition under which they do.
struct Exit {
    is_taken: Code,
    result: Held,
}

fn is_inlined(function: &Function, scope: &Scope) -> bool {
    let takes_light =
        function.parameters.iter().map(|(_, ty)| ty).chain([&function.returns]).any(|ty| {
            matches!(ty, ValueType::Struct(StructType::Packed(_) | StructType::Slots(..)))
        });
    match function.origin {
        FunctionOrigin::Format | FunctionOrigin::Packing => true,
        FunctionOrigin::Writer => false,
        FunctionOrigin::Schema | FunctionOrigin::Library => {
            scope.inlines && !takes_light && function.usage.size <= LARGEST_INLINED
        }
    }
}

impl Body<'_> {
    pub(super) fn call(&mut self, scope: &Scope, Call { function, arguments }: &Call) -> Held {
        let arguments: Vec<Held> = arguments.iter().map(|own| self.term(scope, own)).collect();
        if is_inlined(function, scope) {
            return self.inline(function, arguments);
        }
        let arguments = arguments.into_iter().zip(&function.parameters);
        let arguments: Vec<_> = arguments.map(|(held, (_, ty))| self.as_value(held, ty)).collect();
        let call = format!("{}({})", self.module.function(function), joined(arguments, ", "));
        match &function.returns {
            &ValueType::Number(scalar, Shape::Scalar) => {
                Held::Lanes(vec![Code::atom(call, scalar)])
            }
            returns => {
                let name = self.name_once(call.clone(), |body| body.define("result", &call));
                match returns {
                    ValueType::Struct(StructType::Packed(packing)) => {
                        self.own_bytes(name, &packing.record)
                    }
                    _ => taken_apart(&name, returns),
                }
            }
        }
    }

    /// An expression for all of it, as an argument or a result.
    pub(super) fn as_value(&mut self, held: Held, ty: &ValueType) -> String {
        match (held, ty) {
            (Held::Lanes(lanes), _) => whole(&lanes),
            (Held::Given(given), _) => given.variable,
            (light @ Held::Stored { .. }, ValueType::Struct(StructType::Slots(_, form))) => {
                self.decoded_slots(&light, form)
            }
            (Held::Stored { bytes: Some(bytes), .. }, _) => bytes,
            (held @ Held::Fields(_), ValueType::Struct(ty)) => self.as_object(&held, ty.record()),
            _ => self.module.impossible("a value cannot be passed on"),
        }
    }

    /// An object with every field of a struct that functions can make.
    pub(super) fn as_object(&mut self, held: &Held, record: &Record) -> String {
        let fields = self.all_fields(held, record);
        let names = record.fields.iter().map(|field| field.name.value.as_str());
        object(names.filter_map(|name| Some((name, whole(fields.get(name)?)))))
    }

    fn all_fields(&mut self, held: &Held, record: &Record) -> BTreeMap<String, Vec<Code>> {
        let fields = record.fields.iter().map(|field| {
            let value = self.follow(held.clone(), &[Step::Field(field.clone())]);
            (field.name.value.clone(), self.lanes(value))
        });
        fields.collect()
    }

    pub(super) fn inline(&mut self, function: &Function, arguments: Vec<Held>) -> Held {
        let mut scope = Scope { inlines: true, ..Scope::default() };
        for (held, (local, _)) in arguments.into_iter().zip(&function.parameters) {
            // An encoder's arguments are plain fields, which most often go straight to memory.
            let is_plain = function.origin == FunctionOrigin::Packing;
            let held = if is_plain { held } else { self.shared(held, &local.name) };
            scope.locals.insert(local.number, held);
        }
        self.inline_body(&mut scope, &function.body, Some(&function.returns))
    }

    /// What a body returns. Only one that has an `if` needs the type of that.
    pub(super) fn inline_body(
        &mut self,
        scope: &mut Scope,
        body: &[Statement],
        ty: Option<&ValueType>,
    ) -> Held {
        let exit = self.exit_of(scope, body, ty).map(|exit| exit.result);
        exit.unwrap_or_else(|| self.module.impossible("a function does not return"))
    }

    /// The same value, computed only once however often it is used.
    fn shared(&mut self, held: Held, name: &str) -> Held {
        self.map_lanes(held, name, |body, lane, wish| body.share(lane, wish))
    }

    /// Changes each lane of a value called `name`. `change` gets a name for the lane.
    pub(super) fn map_lanes(
        &mut self,
        held: Held,
        name: &str,
        change: impl Fn(&mut Self, Code, &str) -> Code,
    ) -> Held {
        let mut each = |lanes: Vec<Code>, name: &str| -> Vec<Code> {
            let count = lanes.len();
            let lanes = lanes.into_iter().enumerate();
            lanes
                .map(|(index, lane)| change(self, lane, &names::lane(name, index, count)))
                .collect()
        };
        match held {
            Held::Lanes(lanes) => Held::Lanes(each(lanes, name)),
            Held::Fields(fields) => {
                let fields = fields.into_iter().map(|(field, lanes)| {
                    let lanes = each(lanes, &format!("{name}_{field}"));
                    (field, lanes)
                });
                Held::Fields(fields.collect())
            }
            other => other,
        }
    }

    /// Both branches of an `if` are computed, which is safe since no operation can fail.
    fn exit_of(
        &mut self,
        scope: &mut Scope,
        body: &[Statement],
        ty: Option<&ValueType>,
    ) -> Option<Exit> {
        let mut exits = Vec::new();
        for statement in body {
            match statement {
                Statement::Let(local, value) | Statement::Var(local, value) => {
                    let held = self.term(scope, value);
                    let held = self.shared(held, &local.name);
                    scope.locals.insert(local.number, held);
                }
                Statement::Assign(assignment) => self.fill(scope, assignment),
                Statement::Return(value) => {
                    exits.push(Exit { is_taken: truth(true), result: self.term(scope, value) });
                }
                Statement::If(condition, then, otherwise) => {
                    let test = self.single(scope, condition);
                    let test = self.share(test, "holds");
                    let [then, otherwise] =
                        [then, otherwise].map(|own| self.exit_of(scope, own, ty));
                    exits.extend(self.either(&test, then, otherwise, ty));
                }
                Statement::Kind(_) => self.module.impossible("a function of a light is inlined"),
            }
        }
        exits.into_iter().rev().fold(None, |later, Exit { is_taken, result }| {
            let test = self.share(is_taken, "hasReturned");
            self.either(&test, Some(Exit { is_taken: truth(true), result }), later, ty)
        })
    }

    fn either(
        &mut self,
        test: &Code,
        yes: Option<Exit>,
        no: Option<Exit>,
        ty: Option<&ValueType>,
    ) -> Option<Exit> {
        let taken =
            |exit: &Option<Exit>| exit.as_ref().map_or(truth(false), |own| own.is_taken.clone());
        let is_taken = match (taken(&yes), taken(&no)) {
            (yes, no) if yes.known.is_some() && yes.known == no.known => yes,
            (yes, no) if yes.known == Some(Lane::Bool(true)) && no.known.is_some() => test.clone(),
            (yes, no) => select(test, &yes, &no),
        };
        let choose = |body: &mut Self, yes: &[Code], no: &[Code]| -> Vec<Code> {
            let choice = Op::Builtin(Builtin::Select);
            let lanes = yes.iter().zip(no);
            lanes
                .map(|(yes, no)| body.apply(&choice, &[no.clone(), yes.clone(), test.clone()]))
                .collect()
        };
        let result = match (yes.map(|exit| exit.result), no.map(|exit| exit.result), ty) {
            (Some(Held::Lanes(yes)), Some(Held::Lanes(no)), _) => {
                Held::Lanes(choose(self, &yes, &no))
            }
            (Some(yes), Some(no), Some(ValueType::Struct(ty))) => {
                let [yes, no] = [yes, no].map(|own| self.all_fields(&own, ty.record()));
                let fields = yes.into_iter().zip(no.values());
                Held::Fields(
                    fields.map(|((name, yes), no)| (name, choose(self, &yes, no))).collect(),
                )
            }
            (yes, no, _) => yes.or(no)?,
        };
        Some(Exit { is_taken, result })
    }

    /// An assignment to a packed struct only notes what the lanes will be.
    fn fill(
        &mut self,
        scope: &mut Scope,
        Assignment { local, place, adds_bits, value }: &Assignment,
    ) {
        let values = self.number(scope, value);
        let (Some((_, place)), Some(Held::Filling(holders))) = (place, scope.locals.get_mut(local))
        else {
            return self.module.impossible("a function with variables is inlined");
        };
        let (scalar, shape) = place.holder;
        let zeros = || vec![Code::literal(Lane::Int(0), scalar); shape.lanes()];
        let holder = holders.entry((place.position, place.entries.clone())).or_insert_with(zeros);
        for (lane, value) in place.lanes.iter().zip(values) {
            let Some(held) = holder.get_mut(usize::from(*lane)) else { continue };
            *held = match *adds_bits && held.known != Some(Lane::Int(0)) {
                true => self.apply(&Op::Binary(BinaryOp::BitOr), &[held.clone(), value]),
                false => value,
            };
        }
    }
}

fn truth(value: bool) -> Code {
    Code::literal(Lane::Bool(value), Scalar::Bool)
}

/// A scalar, or an array of the lanes.
pub(super) fn whole(lanes: &[Code]) -> String {
    match lanes {
        [only] => only.finished().text,
        _ => array(lanes.iter().map(|lane| lane.finished().text)),
    }
}

/// The lanes of what a generated function returned, which need no check.
fn taken_apart(variable: &str, ty: &ValueType) -> Held {
    let lanes = |value: String, (scalar, shape): (Scalar, Shape)| -> Vec<Code> {
        let lane = |index| match shape {
            Shape::Scalar => value.clone(),
            Shape::Vector(_) => format!("{value}[{index}]"),
            Shape::Matrix { .. } => format!("{value}[{index}]!"),
        };
        (0..shape.lanes()).map(|index| Code::atom(lane(index), scalar)).collect()
    };
    match ty {
        &ValueType::Number(scalar, shape) => Held::Lanes(lanes(variable.into(), (scalar, shape))),
        ValueType::Struct(ty) => {
            let fields = ty.record().fields.iter().map(|field| {
                let name = &field.name.value;
                (name.clone(), lanes(format!("{variable}.{name}"), field.ty.lanes()))
            });
            Held::Fields(fields.collect())
        }
    }
}
