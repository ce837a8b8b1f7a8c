//! The statements that each shape of light becomes.

use std::rc::Rc;

use super::Inputs;
use crate::keyword::{FalloffKey, LightShape, Scalar};
use crate::model::expr::{Folded, Variables, located};
use crate::model::function::{Function, Statement};
use crate::model::scope::Resolved;
use crate::model::{
    Aggregate, BinaryOp, Builtin, Call, Element, Input, Lane, Node, Op, Term, Typed, UnaryOp,
    Value, Whole, WholeNode,
};

/// Its square is still a normal `f32`. Dividing by no less makes the direction zero at the light.
const LEAST_DISTANCE: f64 = 1e-18;

pub(super) struct Sample {
    pub body: Vec<Statement>,
    /// Each with the number of the local that holds its variable.
    pub distance: Option<(usize, Typed)>,
    pub cone: Option<(usize, Typed)>,
}

struct Builder<'a, 'v> {
    variables: &'a mut Variables<'v>,
    body: Vec<Statement>,
}

impl Builder<'_, '_> {
    fn name(&mut self, name: &str, value: Typed) -> (usize, Typed) {
        let (local, _) = self.variables.reserve(name, &Term::Number(value.clone()).ty());
        let reference = (local.number, Typed::runtime(value.ty(), Node::Local(local.number)));
        self.body.push(Statement::Let(local, Term::Number(value)));
        reference
    }
}

fn float(value: f64) -> Typed {
    Typed::constant(Value::single(Element::Concrete(Scalar::F32), Lane::Float(value)))
}

fn binary(op: BinaryOp, left: &Typed, right: &Typed) -> Folded<Typed> {
    Typed::apply(Op::Binary(op), vec![left.clone(), right.clone()])
}

fn negate(operand: Typed) -> Folded<Typed> {
    Typed::apply(Op::Unary(UnaryOp::Negate), vec![operand])
}

fn call(builtin: Builtin, arguments: &[&Typed]) -> Folded<Typed> {
    Typed::apply(Op::Builtin(builtin), arguments.iter().copied().cloned().collect())
}

pub(super) fn sample(
    kind: &Inputs<'_>,
    position: &Term,
    result: &Aggregate,
    variables: &mut Variables<'_>,
) -> Resolved<Sample> {
    let checked = |value: Folded<Typed>| located(value, &kind.falloff.span);
    let returning = |fields: [Typed; 4]| {
        Statement::Return(Term::Whole(Whole {
            ty: result.clone(),
            node: WholeNode::Construct(fields.into()),
        }))
    };
    let color = kind.get(FalloffKey::Color, variables)?;
    let axis = (kind.shape != LightShape::Point)
        .then(|| kind.get(FalloffKey::Direction, variables))
        .transpose()?;
    if let Some(axis) = axis.clone().filter(|_| kind.shape != LightShape::Spot) {
        let toward =
            if kind.shape == LightShape::Hemisphere { axis } else { checked(negate(axis))? };
        let body = vec![returning([toward, float(f32::MAX.into()), float(1.0), color])];
        return Ok(Sample { body, distance: None, cone: None });
    }

    let (source, point) =
        (kind.get(FalloffKey::Position, variables)?, checked(position.clone().number())?);
    let mut builder = Builder { variables, body: Vec::new() };
    let (_, offset) = builder.name("offset", checked(binary(BinaryOp::Subtract, &source, &point))?);
    let (d_number, d) = builder.name("d", checked(call(Builtin::Length, &[&offset]))?);
    let divisor = checked(call(Builtin::Max, &[&d, &float(LEAST_DISTANCE)]))?;
    let (_, toward) = builder.name("toward", checked(binary(BinaryOp::Divide, &offset, &divisor))?);
    builder.variables.alias("d", Term::Number(d.clone()));
    let distance = kind.get(FalloffKey::Distance, builder.variables)?;

    let (mut attenuation, mut cone) = (distance.clone(), None);
    if let Some(axis) = axis {
        let (c_number, c) =
            builder.name("c", checked(call(Builtin::Dot, &[&toward, &axis]).and_then(negate))?);
        builder.variables.alias("c", Term::Number(c));
        let factor = kind.get(FalloffKey::Cone, builder.variables)?;
        attenuation = checked(binary(BinaryOp::Multiply, &distance, &factor))?;
        cone = Some((c_number, factor));
    }
    let (_, attenuation) = builder.name("attenuation", attenuation);
    let color = checked(binary(BinaryOp::Multiply, &color, &attenuation))?;
    builder.body.push(returning([toward, d, attenuation, color]));
    Ok(Sample { body: builder.body, distance: Some((d_number, distance)), cone })
}

pub(super) fn hemisphere(
    kind: &Inputs<'_>,
    normal: &Term,
    variables: &mut Variables<'_>,
) -> Resolved<Vec<Statement>> {
    let [up, sky, ground] = [FalloffKey::Direction, FalloffKey::Color, FalloffKey::Ground]
        .map(|key| kind.get(key, variables));
    let (up, sky, ground) = (up?, sky?, ground?);
    let mut builder = Builder { variables, body: Vec::new() };
    let build = || {
        let half = binary(
            BinaryOp::Multiply,
            &float(0.5),
            &call(Builtin::Dot, &[&normal.clone().number()?, &up])?,
        )?;
        let (_, weight) = builder.name(
            "weight",
            call(Builtin::Saturate, &[&binary(BinaryOp::Add, &half, &float(0.5))?])?,
        );
        builder
            .body
            .push(Statement::Return(Term::Number(call(Builtin::Mix, &[&ground, &sky, &weight])?)));
        Ok(builder.body)
    };
    located(build(), &kind.falloff.span)
}

/// `parameters` are the light, the position and the normal.
pub(super) fn lambert(
    sample: &Rc<Function>,
    parameters: &[Term],
    variables: &mut Variables<'_>,
) -> Folded<Vec<Statement>> {
    let (local, incoming) = variables.reserve("incoming", &sample.returns);
    let (Term::Whole(incoming), Some((normal, arguments))) = (incoming, parameters.split_last())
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
        &[&call(Builtin::Dot, &[&normal.clone().number()?, &toward])?, &float(0.0)],
    )?;
    Ok(vec![
        Statement::Let(
            local,
            Call { function: Rc::clone(sample), arguments: arguments.to_vec() }.into_term(),
        ),
        Statement::Return(Term::Number(binary(BinaryOp::Multiply, &color, &facing)?)),
    ])
}
