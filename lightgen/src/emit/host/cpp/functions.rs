//! The schema's functions, and those of libraries, formats and packings that they call.

use std::rc::Rc;

use super::body::Body;
use super::code::{Code, scalar_type};
use super::expressions::{Held, Scope, member};
use super::module::{Module, Part};
use super::names;
use super::text::comment;
use crate::emit::host::braces::lanes::Arithmetic;
use crate::emit::host::braces::listing::Statement as Printed;
use crate::emit::host::braces::scan::mentions;
use crate::emit::host::braces::text::joined;
use crate::model::{
    Assignment, BinaryOp, Call, Function, FunctionOrigin, KindBranch, Local, Op, Place, Shape,
    Statement, Term, Type, ValueType,
};

pub(super) fn declare(module: &Module<'_>, function: &Function) {
    define(module, function, &names::item(&function.header.name));
}

fn define(module: &Module<'_>, function: &Function, name: &str) {
    let (mut body, mut scope) = (Body::new(module), Scope::default());
    for (local, ty) in &function.parameters {
        let declared = match ty {
            ValueType::Number(_, Shape::Scalar) => body.value_type(ty),
            _ => format!("const {}&", body.value_type(ty)),
        };
        let variable = body.parameter(&names::escaped(&local.name), &declared);
        scope.locals.insert(local.number, body.hold(variable, ty));
    }
    body.statements(&mut scope, &function.body, &function.returns);
    let is_public = matches!(function.origin, FunctionOrigin::Schema | FunctionOrigin::Library);
    let doc =
        comment(&function.header.doc, if is_public { "" } else { "For the packers' own use." });
    let returns = body.value_type(&function.returns);
    body.function(Part::Functions, &doc, &returns, name);
}

impl Body<'_> {
    /// One that is not the schema's is defined when it is first called.
    pub(super) fn function_name(&self, function: &Rc<Function>) -> String {
        if function.origin == FunctionOrigin::Schema {
            return self.item(&function.header.name);
        }
        let (name, is_new) = self.module.name(function.identity(), &function.header.name.value);
        if is_new {
            define(self.module, function, &name);
        }
        self.global(&name)
    }

    /// Writes the function's body here, so that it returns from this one.
    pub(super) fn inline(&mut self, outer: &Scope, Call { function, arguments }: &Call) {
        let mut scope = Scope { receiver: outer.receiver.clone(), ..Scope::default() };
        for (argument, (local, _)) in arguments.iter().zip(&function.parameters) {
            scope.locals.insert(local.number, self.term(outer, argument));
        }
        self.statements(&mut scope, &function.body, &function.returns);
    }

    fn statements(&mut self, scope: &mut Scope, body: &[Statement], returns: &ValueType) {
        for statement in body {
            match statement {
                Statement::Let(local, value) => self.bind_local(scope, "const ", local, value),
                Statement::Var(local, value) => self.bind_local(scope, "", local, value),
                Statement::Assign(assignment) => self.assignment(scope, assignment),
                Statement::If(condition, then, otherwise) => {
                    let opening = format!("if ({}) {{", self.single(scope, condition).text);
                    let mut blocks =
                        vec![(opening, self.block(|body| body.statements(scope, then, returns)))];
                    if !otherwise.is_empty() {
                        blocks.push((
                            "} else {".into(),
                            self.block(|body| body.statements(scope, otherwise, returns)),
                        ));
                    }
                    self.compound(blocks, "}");
                }
                Statement::Kind(branch) => self.for_kind(scope, branch, returns),
                Statement::Return(value) => {
                    let held = self.term(scope, value);
                    let result = self.whole(held, returns);
                    self.effect(match &scope.receiver {
                        Some(receiver) => format!("return {receiver}({result});"),
                        None => format!("return {result};"),
                    });
                }
            }
        }
    }

    fn bind_local(&mut self, scope: &mut Scope, qualifier: &str, local: &Local, value: &Term) {
        let held = match self.term(scope, value) {
            Held::Number { lanes, .. } => {
                let name = |index| names::lane(&local.name, index, lanes.len());
                Held::lanes(
                    lanes
                        .iter()
                        .enumerate()
                        .map(|(index, lane)| self.bind(qualifier, &name(index), lane))
                        .collect(),
                )
            }
            Held::Struct { object, form }
                if object.ends_with([')', '}']) || qualifier.is_empty() =>
            {
                Held::Struct {
                    object: self.define(&format!("{qualifier}auto"), &local.name, &object),
                    form,
                }
            }
            place @ Held::Struct { .. } => place,
        };
        scope.locals.insert(local.number, held);
    }

    fn assignment(
        &mut self,
        scope: &Scope,
        Assignment { local, place, adds_bits, value }: &Assignment,
    ) {
        match (self.held_by(scope, *local), place, self.value(scope, value)) {
            (Held::Number { lanes: variables, .. }, None, Held::Number { lanes, .. }) => {
                self.assign(&variables, lanes)
            }
            (Held::Struct { object, .. }, Some((_, place)), Held::Number { lanes, whole }) => {
                self.fill(&object, place, *adds_bits, lanes, whole);
            }
            _ => self.module.impossible("an assignment has the wrong place"),
        }
    }

    fn assign(&mut self, variables: &[Code], mut values: Vec<Code>) {
        // A lane must not be overwritten while a later one still needs it.
        let is_needed_later = |(index, variable): (usize, &Code)| {
            values
                .iter()
                .skip(index + 1)
                .any(|value| mentions(&value.text).any(|name| name == variable.text))
        };
        if variables.iter().enumerate().any(is_needed_later) {
            values = values.iter().map(|value| self.bind("const ", "next", value)).collect();
        }
        for (Code { text: name, .. }, value) in
            variables.iter().zip(values).filter(|(own, value)| own.text != value.text)
        {
            self.push(Printed::Assign {
                name: name.clone(),
                line: format!("{name} = {};", value.finished().text),
            });
            self.forget(name);
        }
    }

    /// Writes some lanes of the packed struct `object`.
    fn fill(
        &mut self,
        object: &str,
        place: &Place,
        adds_bits: bool,
        mut values: Vec<Code>,
        whole: Option<String>,
    ) {
        let entries = joined(place.entries.iter().map(|index| format!("[{index}]")), "");
        let (holder, ty) =
            (member(object, &names::field(&place.field)) + &entries, place.field.ty.innermost());
        if adds_bits {
            let before = self.lanes_of(&holder, ty);
            let before = place.lanes.iter().filter_map(|lane| before.get(usize::from(*lane)));
            values = before
                .zip(values)
                .map(|(before, bits)| {
                    self.apply(&Op::Binary(BinaryOp::BitOr), &[before.clone(), bits])
                })
                .collect();
        }
        if place.lanes.iter().copied().eq(0..place.holder.1.lanes() as u8) {
            let is_same_type =
                !adds_bits && matches!(ty, Type::Numeric(_, shape) if *shape == place.shape);
            let value =
                whole.filter(|_| is_same_type).unwrap_or_else(|| self.assembled(&values, ty));
            return self.effect(format!("{holder} = {value};"));
        }
        for (index, value) in place.lanes.iter().zip(values) {
            let (text, lane) = (value.finished().text, scalar_type(place.holder.0));
            self.effect(match self.indexed_lane(&holder, place.holder, usize::from(*index)) {
                Some(lane) => format!("{lane} = {text};"),
                None => format!("detail::set_lane<{lane}>({holder}, {index}, {text});"),
            });
        }
    }

    fn for_kind(&mut self, scope: &mut Scope, branch: &KindBranch, returns: &ValueType) {
        let light = self.held_by(scope, KindBranch::LIGHT);
        scope.locals.extend(branch.slots.iter().map(|local| (local.number, light.clone())));
        let (Some(_), Held::Struct { object, .. }) = (&branch.packing.tag, light) else {
            return self.statements(scope, &branch.body, returns);
        };
        let ty = self.item(branch.packing.name());
        let tests = branch
            .forms()
            .map(|form| format!("{object}.kind_code() == {ty}::{}", names::code(form)));
        self.nested(format!("if ({}) {{", joined(tests, " || ")), |body| {
            body.statements(scope, &branch.body, returns)
        });
    }
}
