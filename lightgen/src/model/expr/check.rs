//! Resolves the names in an expression and gives it a type.

mod calls;
mod parts;
mod writers;

use std::rc::Rc;

use super::domain;
use super::op::Op;
use super::value::{Element, Folded, Lane, Value};
use super::variables::Variables;
use crate::diagnostic::Diagnostic;
use crate::model::definitions::{Enum, Node, Spelling, Term, Typed, ValueType};
use crate::model::fault::{Resolved, fault, located};
use crate::model::scope::{Definition, Scope};
use crate::scalar::Scalar;
use crate::source::{Name, Span};
use crate::syntax::{Expr, ExprKind, ItemKind, Literal};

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
        located(self.term(expr)?.number(), &expr.span)
    }

    /// `expr` as an argument or a result of type `ty`.
    pub fn pass(&self, expr: &Expr, ty: &ValueType) -> Resolved<Term> {
        located(self.term(expr)?.pass(ty), &expr.span)
    }

    pub fn condition(&self, expr: &Expr) -> Resolved<Typed> {
        let test = self.check(expr)?;
        if (test.value.element, test.value.shape) == (Element::BOOL, crate::model::Shape::Scalar) {
            return Ok(test);
        }
        let message =
            format!("a condition must be a `bool`, but this is {}", test.value.describe());
        fault(
            message,
            &expr.span,
            "compare it with something; for a vector, wrap that in `all(...)`",
        )
    }

    pub fn term(&self, expr: &Expr) -> Resolved<Term> {
        match &expr.kind {
            ExprKind::Literal(literal) => {
                let number = Typed::constant(located(literal_value(*literal), &expr.span)?);
                let is_hex = matches!(literal, Literal::Integer { is_hex: true, .. });
                Ok(Term::Number(if is_hex { number.into_bits() } else { number }))
            }
            ExprKind::Unary(op, operand) => {
                self.apply(Op::Unary(*op), vec![self.check(operand)?], expr)
            }
            ExprKind::Binary(op, left, right) => {
                self.apply(Op::Binary(*op), vec![self.check(left)?, self.check(right)?], expr)
            }
            ExprKind::Bits(_) => fault(
                "only a slot's place can be a range of bits",
                &expr.span,
                "here, use `>>` and `&`",
            ),
            ExprKind::Named(..) => fault(
                "only an encoder takes a value by name, after a kind's slots",
                &expr.span,
                "write, for example, `GpuLamp_from_Bulb(light, position = p)`; to compare, use `==`",
            ),
            ExprKind::Call(callee, arguments) => self.call(callee, arguments, expr),
            ExprKind::Name(_) | ExprKind::Member(..) | ExprKind::Index(..) => {
                self.part(expr)?.read(&expr.span)
            }
        }
    }

    fn constant(&self, name: &str, span: &Span) -> Resolved<Typed> {
        if let Some(value) = self.members_of.and_then(|item| member_value(item, name)) {
            return Ok(Typed::constant(value));
        }
        let built_in = BUILT_IN_VALUES.iter().find(|(word, _)| *word == name);
        let error = match (self.scope.find(name, span)?, built_in) {
            (Some(Definition::Constant(constant)), _) => {
                return Ok(Typed {
                    value: constant.value.clone(),
                    node: Node::Constant(Spelling::Named(Rc::clone(constant))),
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
            (_, Some(variables)) => variables.unknown(name, constants.chain(["pi"])),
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

    fn apply(&self, op: Op, operands: Vec<Typed>, expr: &Expr) -> Resolved<Term> {
        let values: Vec<&Value> = operands.iter().map(|operand| &operand.value).collect();
        let undefined = domain::check(&op, &values, |value| !value.is_runtime);
        let warning = undefined
            .filter(|_| !self.scope.is_host_only)
            .map(|undefined| undefined.warning(&expr.span))
            .or_else(|| domain::check_shift(&op, &values, &expr.span));
        let result = located(Typed::apply(op, operands), &expr.span)?;
        if result.value.is_truncated && !mentions_a_name(expr) {
            let help = "write one side as a float, such as `1.0 / 1024`";
            return fault("dividing these integers leaves a remainder", &expr.span, help);
        }
        warning.into_iter().for_each(|warning| self.scope.folding.report(warning));
        Ok(Term::Number(result))
    }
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
