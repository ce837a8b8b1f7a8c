//! The schema's functions, and those of the built-in libraries that they call.

use super::body::Body;
use super::code::Code;
use super::expressions::Scope;
use super::held::Held;
use super::inputs::Given;
use super::module::Module;
use super::text::jsdoc;
use super::{names, types};
use crate::emit::host::braces::lanes::Arithmetic;
use crate::emit::host::braces::listing::Statement as Printed;
use crate::emit::host::braces::scan::mentions;
use crate::emit::host::braces::text::joined;
use crate::model::{
    Assignment, Function, FunctionOrigin, KindBranch, Local, Statement, StructType, Term, Type,
    ValueType,
};

pub(super) fn declare(module: &Module<'_>, functions: &[&Function]) {
    for function in functions {
        define(module, function, &names::value(&function.header.name));
    }
    // Each may call more of them.
    for (name, function) in (0..).map_while(|index| module.called(index)) {
        define(module, &function, &name);
    }
}

fn define(module: &Module<'_>, function: &Function, name: &str) {
    let (mut body, mut scope) = (Body::new(module), Scope::default());
    let variables = function.parameters.iter().map(|(local, ty)| {
        let annotation = match ty {
            ValueType::Struct(StructType::Slots(packing, form)) => names::slots(packing, form),
            _ => types::given(module, &as_type(ty)),
        };
        body.parameter(&local.name, &annotation)
    });
    let variables: Vec<String> = variables.collect();
    for (variable, (local, ty)) in variables.into_iter().zip(&function.parameters) {
        let given = Given::new(variable, format!("{}({})", function.header.name, local.name));
        let held = body.argument(given, ty);
        scope.locals.insert(local.number, held);
    }
    body.statements(&mut scope, &function.body, &function.returns);
    let returns = match &function.returns {
        ValueType::Struct(StructType::Packed(_)) => "Uint8Array<ArrayBuffer>".into(),
        ValueType::Struct(ty) => types::exact_fields(module, ty.record()),
        number => types::exact(module, &as_type(number)),
    };
    match function.origin {
        FunctionOrigin::Writer => body.keep(&function.header.doc, name, &returns),
        _ => body.export(&jsdoc(&function.header.doc, ""), name, &returns),
    }
}

fn as_type(ty: &ValueType) -> Type {
    match ty {
        &ValueType::Number(scalar, shape) => Type::Numeric(scalar, shape),
        ValueType::Struct(ty) => Type::Struct(ty.record().clone()),
    }
}

impl Body<'_> {
    /// Checks an argument, and rounds its floats once for all of their uses.
    fn argument(&mut self, given: Given, ty: &ValueType) -> Held {
        if let ValueType::Struct(StructType::Slots(_, form)) = ty {
            self.require_slots(&given, form);
            return Held::Given(given);
        }
        let variable = given.variable.clone();
        let held = self.hold(given, &as_type(ty));
        self.map_lanes(held, &variable, |body, lane, wish| match lane.is_raw && lane.text == wish {
            true => body.assign(&Code::atom(lane.text.clone(), lane.scalar), &lane),
            false => body.share(lane, wish),
        })
    }

    fn assign(&mut self, variable: &Code, value: &Code) -> Code {
        let (name, value) = (variable.text.clone(), value.finished().text);
        self.push(Printed::Assign { line: format!("{name} = {value};"), name });
        self.forget(&variable.text);
        variable.clone()
    }

    fn statements(&mut self, scope: &mut Scope, body: &[Statement], returns: &ValueType) {
        for statement in body {
            match statement {
                Statement::Let(local, value) => {
                    let held = self.term(scope, value);
                    self.bind_local(scope, "const", local, held);
                }
                Statement::Var(local, value @ Term::Struct(packed)) => {
                    let (held, record) = (self.term(scope, value), packed.ty.record());
                    let bytes = self.define(&local.name, &self.copy_of(&held, record));
                    scope.locals.insert(local.number, self.own_bytes(bytes, record));
                }
                Statement::Var(local, value) => {
                    let held = self.term(scope, value);
                    self.bind_local(scope, "let", local, held);
                }
                Statement::Assign(assignment) => self.assignment(scope, assignment),
                Statement::If(condition, then, otherwise) => {
                    let opening =
                        format!("if ({}) {{", Self::condition(self.single(scope, condition)));
                    let branches = [(opening, then), ("} else {".into(), otherwise)];
                    let count = if otherwise.is_empty() { 1 } else { 2 };
                    let blocks = branches.into_iter().take(count).map(|(opening, branch)| {
                        (opening, self.block(|body| body.statements(scope, branch, returns)))
                    });
                    let blocks = blocks.collect();
                    self.compound(blocks, "}");
                }
                Statement::Kind(branch) => self.for_kind(scope, branch, returns),
                Statement::Return(value) => {
                    let result = match (self.term(scope, value), returns) {
                        (held, ValueType::Struct(StructType::Packed(packing))) => {
                            self.copy_of(&held, &packing.record)
                        }
                        (held, ValueType::Struct(ty)) => self.as_object(&held, ty.record()),
                        (held, number) => self.as_value(held, number),
                    };
                    self.effect(format!("return {result};"));
                }
            }
        }
    }

    fn bind_local(&mut self, scope: &mut Scope, keyword: &str, local: &Local, held: Held) {
        let held = self.map_lanes(held, &local.name, |body, lane, wish| {
            let same_bits = lane.same_bits.clone().filter(|_| keyword == "const");
            Code { same_bits, ..body.bind(keyword, wish, &lane) }
        });
        scope.locals.insert(local.number, held);
    }

    fn assignment(&mut self, scope: &Scope, Assignment { local, place, value, .. }: &Assignment) {
        if let (Held::Stored { address, record, .. }, Some((_, place))) =
            (self.held_by(scope, *local), place)
        {
            let values = self.number(scope, value);
            return self.store_place(&address, &record, place, values);
        }
        let (variables, mut values) =
            (self.lanes(self.held_by(scope, *local)), self.number(scope, value));
        // A lane must not be overwritten while a later one still needs it.
        let is_needed_later = |(index, variable): (usize, &Code)| {
            let mut later = values.iter().skip(index + 1);
            later.any(|value| mentions(&value.text).any(|name| name == variable.text))
        };
        if variables.iter().enumerate().any(is_needed_later) {
            values = values.iter().map(|value| self.bind("const", "next", value)).collect();
        }
        variables
            .iter()
            .zip(&values)
            .for_each(|(variable, value)| _ = self.assign(variable, value));
    }

    fn for_kind(&mut self, scope: &mut Scope, branch: &KindBranch, returns: &ValueType) {
        let light = self.held_by(scope, KindBranch::LIGHT);
        scope.locals.extend(branch.slots.iter().map(|local| (local.number, light.clone())));
        let Some(tag) = &branch.packing.tag else {
            return self.statements(scope, &branch.body, returns);
        };
        let tag = self.slot(&light, tag).pop().unwrap_or_default();
        let codes = branch.forms().filter_map(|form| form.code);
        let tests = codes.map(|code| format!("{} === {code}", tag.text));
        let opening = format!("if ({}) {{", joined(tests, " || "));
        self.notes.compared.insert(tag.text);
        self.nested(opening, |body| body.statements(scope, &branch.body, returns));
    }
}
