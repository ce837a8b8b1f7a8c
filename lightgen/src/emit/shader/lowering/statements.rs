//! The statements and the locals of a function.

use std::collections::{BTreeSet, HashMap};

use super::getter_calls::GetterCalls;
use crate::emit::shader::code::{Expr, Function, Parameter, Statement, Type};
use crate::emit::shader::declarations::{Content, Item};
use crate::emit::shader::declarer::Declarer;
use crate::emit::shader::language::Helpers;
use crate::model::{
    self, BinaryOp, KindBranch, Local, Record, Shape, StructType, Typed, ValueType,
};
use crate::naming::Locals;
use crate::scalar::Scalar;

pub(in crate::emit::shader) struct Lowering<'a, 'n> {
    pub(super) declarer: &'a mut Declarer<'n>,
    pub(super) source: Option<(&'a str, &'a Record)>,
    pub(super) getter_calls: GetterCalls,
    pub(super) locals: Locals,
    /// What stands for some parameters, by their numbers.
    pub(super) arguments: HashMap<usize, Expr>,
    /// Every local's name, in force or not.
    declared: Vec<String>,
    pub(super) used: BTreeSet<String>,
}

impl Helpers for Lowering<'_, '_> {
    fn helper(&mut self, function: Function) -> String {
        self.helper_called(&function.name.clone(), function)
    }

    fn unique_helper(&mut self, function: Function) -> String {
        // Guards merge equal helpers, and an item that two schemas import must call it by one name.
        // Without guards, two schemas can be joined only if their items' names differ.
        let wish = match self.declarer.language.capabilities.has_include_guards {
            true => format!("lightgen_{}", function.name),
            false => format!("{}_for_{}", function.name, self.declarer.current_item),
        };
        self.helper_called(&wish, function)
    }
}

impl<'a, 'n> Lowering<'a, 'n> {
    fn new(declarer: &'a mut Declarer<'n>, used: BTreeSet<String>) -> Self {
        Self {
            declarer,
            source: None,
            getter_calls: GetterCalls::default(),
            locals: Locals::new(used),
            arguments: HashMap::new(),
            declared: Vec::new(),
            used: BTreeSet::new(),
        }
    }

    /// Lowers `values`, which read the fields of `source`, a variable of the struct `record`. A
    /// getter that they would call more than once is called by one of the statements instead.
    pub fn of_fields(
        declarer: &mut Declarer<'_>,
        (source, record): (&str, &Record),
        values: &[&Typed],
    ) -> (Vec<Statement>, Vec<Expr>) {
        let mut first = Lowering::new(declarer, BTreeSet::new());
        first.source = Some((source, record));
        values.iter().for_each(|value| _ = first.number(value));
        let Lowering { mut used, getter_calls, .. } = first;
        used.insert(source.into());

        let mut second = Lowering::new(declarer, used);
        (second.source, second.getter_calls) = (Some((source, record)), getter_calls.repeated());
        let values = values.iter().map(|value| second.number(value)).collect();
        (second.getter_calls.statements, values)
    }

    /// A local may hide any global but those that the function uses, which a first pass finds.
    pub fn function(
        declarer: &mut Declarer<'_>,
        function: &model::Function,
        name: String,
        doc: Vec<String>,
    ) -> Function {
        let mut first = Lowering::new(declarer, BTreeSet::new());
        let returns = first.ty(&function.returns);
        let (mut parameters, mut body) = first.parameters_and_body(function);
        let Lowering { used, declared, .. } = first;
        if declared.iter().any(|local| used.contains(local)) {
            (parameters, body) = Lowering::new(declarer, used).parameters_and_body(function);
        }
        Function { name, doc, parameters, returns, body }
    }

    /// The body of `function`, reading the `arguments` in place of its parameters. They use the `variables`.
    pub fn in_place(
        declarer: &mut Declarer<'_>,
        function: &model::Function,
        arguments: Vec<Expr>,
        variables: &[String],
    ) -> Vec<Statement> {
        let mut lower = |used: BTreeSet<String>| {
            let mut lowering = Lowering::new(declarer, used);
            lowering.arguments = arguments.iter().cloned().enumerate().collect();
            (lowering.block(&function.body), lowering.used, lowering.declared)
        };
        let (body, mut used, declared) = lower(variables.iter().cloned().collect());
        if !declared.iter().any(|local| used.contains(local)) {
            return body;
        }
        used.extend(variables.iter().cloned());
        lower(used).0
    }

    fn helper_called(&mut self, wish: &str, function: Function) -> String {
        let name = self.declarer.once(&function.name.clone(), wish, |declarer, name| {
            declarer.items.push(Item {
                name: name.clone(),
                content: Content::Function(Function { name, ..function }),
            });
        });
        self.global(name)
    }

    pub(super) fn global(&mut self, name: String) -> String {
        self.used.insert(name.clone());
        name
    }

    pub(super) fn item(&mut self, name: &str) -> String {
        self.global(self.declarer.vocabulary.global(name))
    }

    pub(super) fn declare(&mut self, local: &Local) -> String {
        // A local may have the name of a built-in, such as `distance`, that is not called here.
        let name = self.locals.declare(local.number, &self.declarer.vocabulary.local(&local.name));
        self.declared.push(name.clone());
        name
    }

    fn ty(&mut self, ty: &ValueType) -> Type {
        Type::Named(match ty {
            &ValueType::Number(scalar, shape) => return Type::Numeric(scalar, shape),
            ValueType::Struct(StructType::Slots(packing, form)) => {
                self.global(self.declarer.kind_struct(packing, form))
            }
            ValueType::Struct(other) => self.item(&other.record().name().value),
        })
    }

    fn parameters_and_body(
        &mut self,
        function: &model::Function,
    ) -> (Vec<Parameter>, Vec<Statement>) {
        let parameters = function
            .parameters
            .iter()
            .map(|(local, ty)| Parameter::Value(self.declare(local), self.ty(ty)));
        (parameters.collect(), self.block(&function.body))
    }

    fn block(&mut self, statements: &[model::Statement]) -> Vec<Statement> {
        let (outer, mut lowered) = (self.locals.count(), Vec::new());
        for statement in statements {
            match statement {
                model::Statement::Let(local, value) => {
                    let (ty, value) = (self.ty(&value.ty()), self.term(value));
                    lowered.push(Statement::Let(self.declare(local), ty, value));
                }
                model::Statement::Var(local, value) => {
                    let (ty, value) = (self.ty(&value.ty()), self.term(value));
                    lowered.push(Statement::Var(self.declare(local), ty, value));
                }
                model::Statement::Assign(assignment) => lowered.extend(self.assignment(assignment)),
                model::Statement::If(condition, then, otherwise) => {
                    lowered.push(Statement::If(
                        self.number(condition),
                        self.block(then),
                        self.block(otherwise),
                    ));
                }
                model::Statement::Kind(branch) => lowered.extend(self.kind_branch(branch)),
                model::Statement::Return(value) => {
                    lowered.push(Statement::Return(self.term(value)))
                }
            }
        }
        self.locals.truncate(outer);
        lowered
    }

    fn kind_branch(
        &mut self,
        branch @ KindBranch { packing, form, slots, body, .. }: &KindBranch,
    ) -> Vec<Statement> {
        let (outer, light) = (self.locals.count(), Expr::name(self.locals.name(KindBranch::LIGHT)));
        let decoded = slots.as_ref().map(|local| {
            let (ty, decoder) = (
                self.declarer.kind_struct(packing, form),
                self.declarer.packing_function(packing, &form.name.value),
            );
            let (ty, value) = (
                Type::Named(self.global(ty)),
                Expr::Call(self.global(decoder), vec![light.clone()]),
            );
            Statement::Let(self.declare(local), ty, value)
        });
        let body = decoded.into_iter().chain(self.block(body)).collect();
        self.locals.truncate(outer);
        if packing.tag.is_none() {
            return body;
        }
        let mut kind =
            Expr::Call(self.global(self.declarer.packing_function(packing, "kind")), vec![light]);
        let mut statements = Vec::new();
        // With a call on the right of `||`, GLSL would branch again.
        if !branch.others.is_empty() {
            let name = self.declare(&Local { name: "kind".into(), number: usize::MAX });
            let call = std::mem::replace(&mut kind, Expr::Name(name.clone()));
            statements.push(Statement::Let(name, Type::Numeric(Scalar::U32, Shape::Scalar), call));
        }
        let tests = branch.forms().map(|form| {
            let code = Expr::Name(self.global(self.declarer.kind_constant(packing, form)));
            Expr::binary(BinaryOp::Equal, kind.clone(), code)
        });
        let test = tests.reduce(|either, other| Expr::binary(BinaryOp::Or, either, other));
        statements.extend(test.map(|test| Statement::If(test, body, Vec::new())));
        statements
    }
}
