//! Folds constant expressions, with the same result on every machine.
//!
//! Each operation rounds in its own type. Transcendental functions come from `libm`, since the
//! platforms' own differ in the last bit.

mod builtins;
mod construct;
mod operators;
mod value;

pub(crate) use value::{Element, Lane, Value};

use super::scope::{Definition, Resolved, Scope, fault};
use super::{Enum, Shape, Type, types};
use crate::diagnostic::Diagnostic;
use crate::keyword::Scalar;
use crate::source::{Name, Span};
use crate::syntax::{Expr, ExprKind, ItemKind, Literal, TypeExpr};

/// An operation's result, or the reason why it has none.
type Folded<T = Value> = Result<T, String>;

const BUILT_IN_VALUES: [(&str, f64); 3] =
    [("pi", std::f64::consts::PI), ("inf", f64::INFINITY), ("nan", f64::NAN)];

pub(super) struct Evaluator<'a> {
    scope: Scope<'a>,
    /// The enum or flags whose members may be named without their type.
    members_of: Option<&'a Enum>,
}

impl<'a> Evaluator<'a> {
    pub fn new(scope: Scope<'a>) -> Self {
        Self { scope, members_of: None }
    }

    pub fn with_members(scope: Scope<'a>, item: &'a Enum) -> Self {
        Self { scope, members_of: Some(item) }
    }

    pub fn value(&self, expr: &Expr) -> Resolved<Value> {
        let folded = match &expr.kind {
            ExprKind::Literal(literal) => literal_value(*literal),
            ExprKind::Name(name) => return self.name(name, &expr.span),
            ExprKind::Unary(op, operand) => operators::unary(*op, self.value(operand)?),
            ExprKind::Binary(op, left, right) => {
                let result = operators::binary(*op, self.value(left)?, self.value(right)?);
                if result.as_ref().is_ok_and(|value| value.is_truncated) && !mentions_a_name(expr) {
                    let help = "write one side as a float, such as `1.0 / 1024`";
                    return fault("dividing these integers leaves a remainder", &expr.span, help);
                }
                result
            }
            ExprKind::Call(callee, arguments) => self.call(callee, arguments)?,
            ExprKind::Member(base, member) => match self.enum_named(base)? {
                Some(item) => return self.member(item, member),
                None => construct::swizzle(&self.value(base)?, &member.value),
            },
            ExprKind::Index(base, index) => {
                construct::index(&self.value(base)?, &self.value(index)?)
            }
        };
        Ok(folded.map_err(|cause| Diagnostic::error(cause).at(&expr.span))?)
    }

    fn name(&self, name: &str, span: &Span) -> Resolved<Value> {
        if let Some(value) = self.members_of.and_then(|item| member_value(item, name)) {
            return Ok(value);
        }
        let built_in = BUILT_IN_VALUES.iter().find(|(word, _)| *word == name);
        let error = match (self.scope.find(name, span)?, built_in, self.members_of) {
            (Some(Definition::Constant(constant)), ..) => return Ok(constant.value.clone()),
            (Some(_), ..) => Diagnostic::error(format!("`{name}` is a type, not a value")),
            (None, Some(&(_, value)), _) => {
                return Ok(Value::single(Element::AbstractFloat, Lane::Float(value)));
            }
            (None, None, Some(item)) => unknown_member(item, name),
            (None, None, None) => {
                let constants = self.scope.names(|kind| matches!(kind, ItemKind::Constant { .. }));
                let choices =
                    constants.chain(["true", "false"]).chain(BUILT_IN_VALUES.map(|(word, _)| word));
                Diagnostic::error(format!("unknown constant `{name}`")).suggest(name, choices)
            }
        };
        Err(error.at(span).into())
    }

    fn enum_named(&self, expr: &Expr) -> Resolved<Option<&'a Enum>> {
        let ExprKind::Name(name) = &expr.kind else { return Ok(None) };
        Ok(match self.scope.find(name, &expr.span)? {
            Some(Definition::Enum(item)) => Some(item),
            _ => None,
        })
    }

    fn member(&self, item: &Enum, member: &Name) -> Resolved<Value> {
        if let Some(expected) = self.members_of.filter(|expected| !std::ptr::eq(*expected, item)) {
            let (found, expected) = (&item.header.name, &expected.header.name);
            let message = format!("expected a member of `{expected}`, found one of `{found}`");
            return Err(Diagnostic::error(message).at(&member.span).into());
        }
        member_value(item, &member.value)
            .ok_or_else(|| unknown_member(item, &member.value).at(&member.span).into())
    }

    fn call(&self, callee: &TypeExpr, arguments: &[Expr]) -> Resolved<Folded> {
        let name = callee.name.value.as_str();
        let arguments = arguments.iter().map(|argument| self.value(argument));
        let arguments = arguments.collect::<Resolved<Vec<_>>>()?;
        if callee.element.is_none() {
            if let Some(shape) = Shape::from_name(name) {
                return Ok(construct::infer(shape, arguments));
            }
            if let Some(result) = builtins::call(name, arguments.clone()) {
                return Ok(result);
            }
            if types::numeric_type(name).is_none() {
                let error = Diagnostic::error(format!("unknown function `{name}`"));
                return Err(error.at(&callee.span).suggest(name, builtins::names()).into());
            }
        }
        Ok(match self.scope.ty(callee)? {
            Type::Numeric(scalar, shape) if scalar != Scalar::F16 => {
                construct::typed(scalar, shape, arguments)
            }
            other => Err(format!("an expression cannot make a value of type `{other}`")),
        })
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
