//! Names, and the members and entries of what they stand for.

use super::Checker;
use crate::diagnostic::Diagnostic;
use crate::model::definitions::{
    Input, Membership, Node, Record, Role, Step, StructExpr, StructNode, StructType, Term, Type,
    Typed,
};
use crate::model::expr::construct;
use crate::model::expr::op::Op;
use crate::model::expr::variables::{SlotParts, listing};
use crate::model::fault::{Resolved, fault, located};
use crate::model::packing::WholeSlot;
use crate::source::{Name, Span};
use crate::syntax::{Expr, ExprKind};

pub(super) enum Part {
    /// It may still be an array, which no term can be.
    Input(Input),
    Term(Term),
    /// An array or a struct in a slot.
    Slot(SlotParts),
}

impl Part {
    pub fn read(self, span: &Span) -> Resolved<Term> {
        match self {
            Self::Input(input) => Ok(input.read(span)?),
            Self::Term(term) => Ok(term),
            Self::Slot(_) => fault(
                "an expression cannot use all of a slot's array or struct",
                span,
                "name one of its entries or fields; only an encoder takes it whole",
            ),
        }
    }
}

impl SlotParts {
    /// Takes the step that `is_taken`. `name` is what a message calls it.
    fn narrowed(mut self, is_taken: impl Fn(&Step) -> bool, name: Name) -> Resolved<Part> {
        self.parts.retain(|(part, _)| part.steps.get(self.depth).is_some_and(&is_taken));
        self.depth += 1;
        match &self.parts[..] {
            [] => located(Err(format!("this slot has no part `{name}`")), &name.span),
            [(part, value)] if part.steps.len() == self.depth => {
                Ok(Part::Term(Term::Number(value.clone())))
            }
            _ => Ok(Part::Slot(self)),
        }
    }
}

impl Checker<'_> {
    /// The value of `expr`, or if that is an array or a struct, of each of its parts.
    pub(in crate::model) fn parts(
        &self,
        expr: &Expr,
    ) -> Resolved<Vec<(Option<Membership>, Typed)>> {
        let input = match self.part(expr)? {
            Part::Slot(SlotParts { parts, depth }) => {
                let parts = parts.into_iter().enumerate();
                return Ok(parts
                    .map(|(position, (part, value))| (Some(part.within(depth, position)), value))
                    .collect());
            }
            Part::Input(input @ Input { ty: Type::Array(..) | Type::Struct(_), .. }) => input,
            Part::Term(Term::Struct(value @ StructExpr { ty: StructType::Struct(_), .. })) => {
                let ty = Type::Struct(value.ty.record().clone());
                match value.node {
                    StructNode::Input(input) => input,
                    _ => Input { base: Some(Box::new(value)), steps: Vec::new(), ty },
                }
            }
            other => {
                return Ok(vec![(None, located(other.read(&expr.span)?.number(), &expr.span)?)]);
            }
        };
        let parts = located(Membership::all_of(&input.ty, self.scope), &expr.span)?
            .into_iter()
            .map(|part| {
                let (base, steps) = (input.base.clone(), [&input.steps[..], &part.steps].concat());
                let value = Typed::runtime(
                    part.ty.lanes(),
                    Node::Input(Input { base, steps, ty: part.ty.clone() }),
                );
                (Some(part), value)
            });
        Ok(parts.collect())
    }

    pub(super) fn part(&self, expr: &Expr) -> Resolved<Part> {
        let number = |typed| Part::Term(Term::Number(typed));
        match &expr.kind {
            ExprKind::Name(name) => {
                let input = self.variables.and_then(|variables| variables.input(name));
                let local = self.variables.and_then(|variables| variables.local(name));
                let variable = input
                    .map(Part::Input)
                    .or(local.cloned().map(Part::Term))
                    .or_else(|| self.variables?.whole(name).map(Part::Slot));
                variable.map_or_else(|| self.constant(name, &expr.span).map(number), Ok)
            }
            ExprKind::Member(base, member) => {
                if let Some(item) = self.enum_named(base)? {
                    return self.member(item, member).map(Typed::constant).map(number);
                }
                let is_member = |step: &Step| match step {
                    Step::Field(field) => field.name.value == member.value,
                    Step::Entry(_) => false,
                };
                let base = match self.part(base)? {
                    Part::Slot(parts) => return parts.narrowed(is_member, member.clone()),
                    other => other.read(&base.span)?,
                };
                match base {
                    Term::Struct(structure) => member_of(structure, member),
                    Term::Number(base) => {
                        let lanes = construct::lanes_named(base.value.shape, &member.value);
                        let lanes = lanes.ok_or_else(|| {
                            format!("{} has no member `{member}`", base.value.describe())
                        });
                        self.apply(Op::Swizzle(located(lanes, &member.span)?), vec![base], expr)
                            .map(Part::Term)
                    }
                }
            }
            ExprKind::Index(base, index) => match (self.index(index)?, self.part(base)?) {
                (
                    position,
                    Part::Input(Input { base, mut steps, ty: Type::Array(element, Some(length)) }),
                ) => {
                    if position as u64 >= length.value {
                        let ty = Type::Array(element, Some(length));
                        return located(
                            Err(format!("`{ty}` has no entry {position}")),
                            &index.span,
                        );
                    }
                    steps.push(Step::Entry(position));
                    Ok(Part::Input(Input { base, steps, ty: *element }))
                }
                (position, Part::Slot(parts)) => parts.narrowed(
                    |step| matches!(step, Step::Entry(own) if *own == position),
                    index.span.with(position.to_string()),
                ),
                (position, other) => {
                    let base = located(other.read(&base.span)?.number(), &base.span)?;
                    self.apply(Op::Index(position), vec![base], expr).map(Part::Term)
                }
            },
            _ => self.term(expr).map(Part::Term),
        }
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
}

fn member_of(structure: StructExpr, member: &Name) -> Resolved<Part> {
    let (owner, slots, others) = match &structure.ty {
        StructType::Struct(record) => {
            return field_of(structure.clone(), record, member).map(Part::Input);
        }
        StructType::Slots(_, form) => {
            (format!("kind `{}` has no slot", form.name), &form.slots, None)
        }
        StructType::Packed(packing) => {
            let mut forms = packing.forms.iter();
            let other =
                forms.find(|form| form.slots.iter().any(|slot| slot.name.value == member.value));
            let help = other.map(|form| {
                format!(
                    "give the function a body for each kind, or a parameter of type `{}.{}`",
                    packing.name(),
                    form.name
                )
            });
            (format!("packing `{}` has no common slot", packing.name()), &packing.common, help)
        }
    };
    if let Some(slot) = slots.iter().find(|slot| slot.name.value == member.value) {
        return Ok(match slot.part_of {
            Some(_) => {
                Part::Slot(SlotParts::new(&member.value, slots, |part| structure.slot(part)))
            }
            None => Part::Term(Term::Number(structure.slot(slot))),
        });
    }
    let names: Vec<String> =
        WholeSlot::among(slots).iter().map(|slot| slot.name.value.clone()).collect();
    let error = Diagnostic::error(format!("{owner} `{member}`")).at(&member.span);
    let error = error
        .suggest_nearest(&member.value, names.iter().map(String::as_str))
        .help(listing(&names));
    Err(others.into_iter().fold(error, Diagnostic::help).into())
}

fn field_of(structure: StructExpr, record: &Record, member: &Name) -> Resolved<Input> {
    let (base, steps) = match structure.node {
        StructNode::Input(input) => (input.base, input.steps),
        _ => (Some(Box::new(structure)), Vec::new()),
    };
    let input = Input::field(base, steps, &record.fields, &member.value).ok_or_else(|| {
        let names = record
            .fields
            .iter()
            .filter(|field| field.role == Role::Value)
            .map(|field| field.name.value.as_str());
        let message = format!("`{}` has no field `{member}` with a single value", record.name());
        Diagnostic::error(message).at(&member.span).suggest(&member.value, names)
    })?;
    if input
        .steps
        .iter()
        .any(|step| matches!(step, Step::Field(field) if field.points_to.is_some()))
    {
        return fault(
            "a function cannot read a buffer reference",
            &member.span,
            "read it in the shader",
        );
    }
    if input.ty.innermost().lanes().0.is_small() {
        return fault(
            "a function cannot read a small integer",
            &member.span,
            "read it in the shader, and pass it as 32 bits",
        );
    }
    // A shader may hold a nested struct as a padded copy, which is another type.
    if input.base.is_some() && matches!(input.ty.innermost(), Type::Struct(_)) {
        return fault(
            "a function cannot read a struct inside another",
            &member.span,
            "make it a parameter of its own",
        );
    }
    Ok(input)
}
