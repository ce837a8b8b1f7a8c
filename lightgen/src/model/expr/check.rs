//! Resolves the names in an expression and gives it a type.

use std::rc::Rc;

use super::{
    Builtin, Element, Folded, Input, Lane, Node, Op, Step, Typed, Value, Variables, construct,
};
use crate::diagnostic::Diagnostic;
use crate::keyword::{Keyword, Scalar};
use crate::model::scope::{Definition, Resolved, Scope, fault};
use crate::model::{Enum, Shape, Type, numeric_type};
use crate::source::{Name, Span};
use crate::syntax::{Expr, ExprKind, ItemKind, Literal, TypeExpr};

const BUILT_IN_VALUES: [(&str, f64); 3] =
    [("pi", std::f64::consts::PI), ("inf", f64::INFINITY), ("nan", f64::NAN)];

pub(in crate::model) struct Checker<'a> {
    scope: Scope<'a>,
    /// The enum or flags whose members may be named without their type.
    members_of: Option<&'a Enum>,
    variables: Option<&'a Variables<'a>>,
}

impl<'a> Checker<'a> {
    pub fn new(scope: Scope<'a>) -> Self {
        Self { scope, members_of: None, variables: None }
    }

    pub fn with_members(scope: Scope<'a>, item: &'a Enum) -> Self {
        Self { members_of: Some(item), ..Self::new(scope) }
    }

    pub fn with_variables(scope: Scope<'a>, variables: &'a Variables<'a>) -> Self {
        Self { variables: Some(variables), ..Self::new(scope) }
    }

    /// The value of an expression that can name no variable.
    pub fn value(&self, expr: &Expr) -> Resolved<Value> {
        Ok(Self { variables: None, ..*self }.check(expr)?.value)
    }

    pub fn check(&self, expr: &Expr) -> Resolved<Typed> {
        if let Some(input) = self.input(expr)? {
            return Ok(input.read(&expr.span)?);
        }
        let (op, operands) = match &expr.kind {
            ExprKind::Literal(literal) => {
                return located(literal_value(*literal).map(Typed::constant), &expr.span);
            }
            ExprKind::Name(name) => return self.name(name, &expr.span),
            ExprKind::Unary(op, operand) => (Op::Unary(*op), vec![self.check(operand)?]),
            ExprKind::Binary(op, left, right) => {
                (Op::Binary(*op), vec![self.check(left)?, self.check(right)?])
            }
            ExprKind::Call(callee, arguments) => {
                let op = self.callee(callee)?;
                (
                    op,
                    arguments
                        .iter()
                        .map(|argument| self.check(argument))
                        .collect::<Resolved<_>>()?,
                )
            }
            ExprKind::Member(base, member) => {
                if let Some(item) = self.enum_named(base)? {
                    return self.member(item, member).map(Typed::constant);
                }
                let base = self.check(base)?;
                let lanes = construct::lanes_named(base.value.shape, &member.value);
                let lanes = lanes
                    .ok_or_else(|| format!("{} has no member `{member}`", base.value.describe()));
                (Op::Swizzle(located(lanes, &member.span)?), vec![base])
            }
            ExprKind::Index(base, index) => {
                (Op::Index(self.index(index)?), vec![self.check(base)?])
            }
        };
        let result = located(Typed::apply(op, operands), &expr.span)?;
        if result.value.is_truncated && !mentions_a_name(expr) {
            let help = "write one side as a float, such as `1.0 / 1024`";
            return fault("dividing these integers leaves a remainder", &expr.span, help);
        }
        Ok(result)
    }

    fn index(&self, index: &Expr) -> Resolved<usize> {
        let checked = self.check(index)?;
        let number = checked.value.as_integer().filter(|_| checked.is_constant());
        let number = number.and_then(|number| usize::try_from(number).ok());
        located(
            number.ok_or_else(|| "an index must be a constant integer, from 0".into()),
            &index.span,
        )
    }

    /// The field that `expr` names, or the part of a struct or an array field.
    fn input(&self, expr: &Expr) -> Resolved<Option<Input>> {
        let Some(variables) = self.variables else { return Ok(None) };
        let base = match &expr.kind {
            ExprKind::Name(name) => return Ok(variables.input(name)),
            ExprKind::Member(base, _) | ExprKind::Index(base, _) => self.input(base)?,
            _ => None,
        };
        let Some(mut base) = base else { return Ok(None) };
        match (&expr.kind, base.ty.clone()) {
            (ExprKind::Member(_, member), Type::Struct(record)) => {
                let names = record.fields.iter().map(|field| field.name.value.as_str());
                let message =
                    format!("`{}` has no field `{member}` with a single value", record.name());
                let error =
                    Diagnostic::error(message).at(&member.span).suggest(&member.value, names);
                Ok(Some(Input::field(base.steps, &record.fields, &member.value).ok_or(error)?))
            }
            (ExprKind::Index(_, index), Type::Array(element, Some(length))) => {
                let position = self.index(index)?;
                if position as u64 >= length.value {
                    return located(
                        Err(format!("`{}` has no entry {position}", base.ty)),
                        &index.span,
                    );
                }
                base.steps.push(Step::Entry(position));
                Ok(Some(Input { ty: *element, ..base }))
            }
            _ => Ok(None),
        }
    }

    fn name(&self, name: &str, span: &Span) -> Resolved<Typed> {
        if let Some(local) = self.variables.and_then(|variables| variables.local(name)) {
            return Ok(local.clone());
        }
        if let Some(value) = self.members_of.and_then(|item| member_value(item, name)) {
            return Ok(Typed::constant(value));
        }
        let built_in = BUILT_IN_VALUES.iter().find(|(word, _)| *word == name);
        let error = match (self.scope.find(name, span)?, built_in) {
            (Some(Definition::Constant(constant)), _) => {
                return Ok(Typed {
                    value: constant.value.clone(),
                    node: Node::Constant(Some(Rc::clone(constant))),
                });
            }
            (Some(_), _) => Diagnostic::error(format!("`{name}` is a type, not a value")),
            (None, Some(&(_, value))) => {
                return Ok(Typed::constant(Value::single(
                    Element::AbstractFloat,
                    Lane::Float(value),
                )));
            }
            (None, None) => self.unknown(name),
        };
        Err(error.at(span).into())
    }

    fn unknown(&self, name: &str) -> Diagnostic {
        let constants = self.scope.names(|kind| matches!(kind, ItemKind::Constant { .. }));
        match (self.members_of, self.variables) {
            (Some(item), _) => unknown_member(item, name),
            (_, Some(variables)) => {
                let names: Vec<&str> = variables.names().collect();
                let error = Diagnostic::error(format!("{} has no field `{name}`", variables.owner));
                let has = if names.is_empty() {
                    "none".into()
                } else {
                    format!("`{}`", names.join("`, `"))
                };
                error
                    .suggest_nearest(name, names.iter().copied().chain(constants))
                    .help(format!("it has {has}"))
            }
            _ => {
                let choices =
                    constants.chain(["true", "false"]).chain(BUILT_IN_VALUES.map(|(word, _)| word));
                Diagnostic::error(format!("unknown constant `{name}`")).suggest(name, choices)
            }
        }
    }

    fn enum_named(&self, expr: &Expr) -> Resolved<Option<&'a Enum>> {
        let ExprKind::Name(name) = &expr.kind else { return Ok(None) };
        if self
            .variables
            .is_some_and(|variables| variables.names().any(|variable| variable == name))
        {
            return Ok(None);
        }
        Ok(match self.scope.find(name, &expr.span)? {
            Some(Definition::Enum(item)) => Some(item),
            _ => None,
        })
    }

    fn member(&self, item: &Enum, member: &Name) -> Resolved<Value> {
        if let Some(expected) = self.members_of.filter(|expected| !std::ptr::eq(*expected, item)) {
            let (found, expected) = (&item.header.name, &expected.header.name);
            return located(
                Err(format!("expected a member of `{expected}`, found one of `{found}`")),
                &member.span,
            );
        }
        member_value(item, &member.value)
            .ok_or_else(|| unknown_member(item, &member.value).at(&member.span).into())
    }

    fn callee(&self, callee: &TypeExpr) -> Resolved<Op> {
        let name = callee.name.value.as_str();
        if callee.element.is_none() {
            if let Some(shape) = Shape::from_name(name) {
                return Ok(Op::Construct(None, shape));
            }
            if numeric_type(name).is_none() {
                return Ok(Op::Builtin(
                    Builtin::parse(name).map_err(|error| error.at(&callee.span))?,
                ));
            }
        }
        match self.scope.ty(callee)? {
            Type::Numeric(scalar, shape) if scalar != Scalar::F16 => {
                Ok(Op::Construct(Some(scalar), shape))
            }
            other => located(
                Err(format!("an expression cannot make a value of type `{other}`")),
                &callee.span,
            ),
        }
    }
}

fn located<T>(result: Folded<T>, span: &Span) -> Resolved<T> {
    Ok(result.map_err(|cause| Diagnostic::error(cause).at(span))?)
}

fn literal_value(literal: Literal) -> Folded {
    let (lane, untyped, suffix) = match literal {
        Literal::Bool(value) => (Lane::Bool(value), Element::BOOL, None),
        Literal::Integer { value, suffix, .. } => (Lane::Int(value), Element::AbstractInt, suffix),
        Literal::Float { value, suffix } => (Lane::Float(value), Element::AbstractFloat, suffix),
    };
    let element = suffix.map_or(untyped, Element::Concrete);
    Ok(Value::single(element, element.hold(lane)?))
}

fn mentions_a_name(expr: &Expr) -> bool {
    let mut found = false;
    expr.walk(&mut |inner| found |= matches!(inner.kind, ExprKind::Name(_)));
    found
}

fn member_value(item: &Enum, name: &str) -> Option<Value> {
    let member = item.members.iter().find(|member| member.name.value == name)?;
    Some(Value::single(Element::Concrete(Scalar::U32), Lane::Int(member.code.into())))
}

fn unknown_member(item: &Enum, name: &str) -> Diagnostic {
    Diagnostic::error(format!("`{}` has no member `{name}`", item.header.name))
        .suggest(name, item.members.iter().map(|member| member.name.value.as_str()))
}
