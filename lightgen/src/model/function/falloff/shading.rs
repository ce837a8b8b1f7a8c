//! The statements of a falloff's `irradiance`, and the pieces that it shares with `sample`.

use std::rc::Rc;

use super::inputs::Inputs;
use crate::keyword::FalloffKey;
use crate::model::definitions::{Call, Function, Input, Node, Statement, StructExpr, Term, Typed};
use crate::model::expr::{Builtin, Folded, Op, Variables};
use crate::model::fault::{Resolved, located};
use crate::syntax::{BinaryOp, UnaryOp};

/// Adds a `let` to `body`, and gives its number and a reference to it.
pub(super) fn declare(
    name: &str,
    value: Typed,
    variables: &mut Variables<'_>,
    body: &mut Vec<Statement>,
) -> (usize, Typed) {
    let (local, _) = variables.reserve(name, &Term::Number(value.clone()).ty());
    let reference = (local.number, Typed::runtime(value.ty(), Node::Local(local.number)));
    body.push(Statement::Let(local, Term::Number(value)));
    reference
}

pub(super) fn binary(op: BinaryOp, left: &Typed, right: &Typed) -> Folded<Typed> {
    Typed::apply(Op::Binary(op), vec![left.clone(), right.clone()])
}

pub(super) fn negate(operand: Typed) -> Folded<Typed> {
    Typed::apply(Op::Unary(UnaryOp::Negate), vec![operand])
}

pub(super) fn call(builtin: Builtin, arguments: &[&Typed]) -> Folded<Typed> {
    Typed::apply(Op::Builtin(builtin), arguments.iter().copied().cloned().collect())
}

pub(super) fn hemisphere(
    kind: &Inputs<'_>,
    normal: &Term,
    variables: &mut Variables<'_>,
) -> Resolved<Vec<Statement>> {
    let [up, sky, ground] = [FalloffKey::Direction, FalloffKey::Color, FalloffKey::Ground]
        .map(|key| kind.get(key, variables));
    let (up, sky, ground) = (up?, sky?, ground?);
    let mut build = || {
        let cosine = call(Builtin::Dot, &[&normal.clone().number()?, &up])?;
        let half = binary(BinaryOp::Multiply, &Typed::float(0.5), &cosine)?;
        let weight =
            call(Builtin::Saturate, &[&binary(BinaryOp::Add, &half, &Typed::float(0.5))?])?;
        let mut body = Vec::new();
        let (_, weight) = declare("weight", weight, variables, &mut body);
        body.push(Statement::Return(Term::Number(call(Builtin::Mix, &[&ground, &sky, &weight])?)));
        Ok(body)
    };
    located(build(), &kind.falloff.span)
}

/// Returns what a kind's own function gives. It takes either the light or its decoded `slots`.
pub(super) fn through(
    function: Rc<Function>,
    slots: &StructExpr,
    parameters: &[Term],
) -> Vec<Statement> {
    let choices = parameters.iter().zip(&function.parameters);
    let arguments = choices
        .map(
            |(given, (_, ty))| {
                if given.ty() == *ty { given.clone() } else { Term::Struct(slots.clone()) }
            },
        )
        .collect();
    vec![Statement::Return(Call { function, arguments }.into_term())]
}

/// `parameters` are the light, the position and the normal.
pub(super) fn lambert(
    sample: &Rc<Function>,
    parameters: &[Term],
    variables: &mut Variables<'_>,
) -> Folded<Vec<Statement>> {
    let (local, incoming) = variables.reserve("incoming", &sample.returns);
    let (Term::Struct(incoming), Some((normal, arguments))) = (incoming, parameters.split_last())
    else {
        return Ok(Vec::new());
    };
    let field = |name| {
        let input = Input::field(
            Some(Box::new(incoming.clone())),
            Vec::new(),
            &incoming.ty.record().fields,
            name,
        )?;
        Some(Typed::runtime(input.ty.lanes(), Node::Input(input)))
    };
    let (toward, color) = field("direction").zip(field("color")).ok_or("a sample lacks a field")?;
    let facing = call(
        Builtin::Max,
        &[&call(Builtin::Dot, &[&normal.clone().number()?, &toward])?, &Typed::float(0.0)],
    )?;
    Ok(vec![
        Statement::Let(
            local,
            Call { function: Rc::clone(sample), arguments: arguments.to_vec() }.into_term(),
        ),
        Statement::Return(Term::Number(binary(BinaryOp::Multiply, &color, &facing)?)),
    ])
}
