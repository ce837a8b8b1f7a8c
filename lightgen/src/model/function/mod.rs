//! Maths that the host and the shaders share.

mod body;
mod dispatch;
mod falloff;
mod types;

use std::rc::Rc;

#[cfg(feature = "cli")]
pub(crate) use falloff::Curves;
pub(crate) use falloff::Falloff;
pub(super) use falloff::falloff;

use super::expr::Variables;
use super::scope::{Fault, Resolved, Scope, fault, report, report_all};
use super::{Aggregate, Header, Packing, StoredKind, Survey, Term, Typed, ValueType};
use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::limits;
use crate::source::Name;
use crate::syntax::{self, Bodies};

pub(crate) struct Function {
    pub header: Header,
    /// It is built in. It uses no item of the schema, and gives way to one of the same name.
    pub is_library: bool,
    /// It is part of a format, and not for users to call.
    pub is_private: bool,
    /// Numbered from 0.
    pub parameters: Vec<(Local, ValueType)>,
    pub returns: ValueType,
    /// Every path through it returns.
    pub body: Vec<Statement>,
    pub survey: Survey,
}

#[derive(Clone)]
pub(crate) struct Local {
    /// A wish: a writer changes it if it is taken.
    pub name: String,
    pub number: usize,
}

pub(crate) enum Statement {
    Let(Local, Term),
    /// A local that can be assigned. Only falloffs have them.
    Var(Local, Typed),
    Assign(usize, Typed),
    If(Typed, Vec<Statement>, Vec<Statement>),
    Kind(KindBranch),
    Return(Term),
}

/// Runs if the function's first parameter is a light of this kind.
pub(crate) struct KindBranch {
    pub packing: Rc<Packing>,
    pub form: Rc<StoredKind>,
    /// Further kinds for which it runs. If there are any, it decodes no `slots`.
    pub others: Vec<Rc<StoredKind>>,
    /// The decoded slots, if the body reads them.
    pub slots: Option<Local>,
    pub body: Vec<Statement>,
}

impl KindBranch {
    /// The number of the local that holds the packed light.
    pub const LIGHT: usize = 0;

    pub fn forms(&self) -> impl Iterator<Item = &Rc<StoredKind>> {
        [&self.form].into_iter().chain(&self.others)
    }
}

impl Function {
    pub(super) fn new(
        mut header: Header,
        parameters: Vec<(Local, ValueType)>,
        returns: ValueType,
        body: Vec<Statement>,
    ) -> Resolved<Self> {
        let (name, mut survey) = (&header.name, Survey::of_body(&body));
        for (amount, limit, unit) in [
            (survey.size, limits::INLINED_SIZE, "operations"),
            (survey.depth, limits::INLINED_DEPTH, "levels"),
        ] {
            if amount > limit {
                let message = format!(
                    "`{name}` has over {limit} {unit}, counting those of the functions that it calls"
                );
                return fault(message, &name.span, "a driver inlines every call; make fewer");
            }
        }
        survey.is_host_only |=
            parameters.iter().map(|(_, ty)| ty).chain([&returns]).any(|ty| match ty {
                ValueType::Number(scalar, _) => scalar.size() == 8,
                ValueType::Whole(Aggregate::Struct(record)) => record.nesting.has_wide_scalar,
                ValueType::Whole(_) => false,
            });
        header.uses.extend(survey.uses());
        Ok(Self { header, is_library: false, is_private: false, parameters, returns, body, survey })
    }
}

pub(super) fn function(
    header: Header,
    written: &syntax::Function,
    scope: Scope<'_>,
    diagnostics: &mut Diagnostics,
) -> Resolved<Function> {
    let types = written.parameters.iter().map(|(_, ty)| scope.value_type(ty));
    let types = report_all(types, diagnostics);
    let returns =
        report(result_type(&written.returns, scope), diagnostics).ok_or(Fault::Reported)?;
    check_parameters(&header.name, written)?;

    let mut variables = Variables::none();
    let parameters = written.parameters.iter().zip(types?).map(|((name, _), ty)| {
        let (local, reference) = variables.reserve(&name.value, &ty);
        variables.alias(&name.value, reference);
        (local, ty)
    });
    let parameters: Vec<_> = parameters.collect();
    let body = match &written.bodies {
        Bodies::One(body) => body::check(body, &returns, &mut variables, scope)?,
        Bodies::ByKind(bodies) => {
            let light = dispatch::light_parameter(&header.name, &parameters)?;
            dispatch::bodies(&header.name, light, bodies, &returns, &variables, scope, diagnostics)?
        }
    };
    Ok(Function {
        is_library: scope.is_library,
        ..Function::new(header, parameters, returns, body)?
    })
}

fn result_type(written: &syntax::ValueTypeExpr, scope: Scope<'_>) -> Resolved<ValueType> {
    let ty = scope.value_type(written)?;
    if let ValueType::Whole(aggregate) = &ty {
        scope.check_constructible(aggregate.record(), &written.ty.span)?;
    }
    Ok(ty)
}

fn check_parameters(function: &Name, written: &syntax::Function) -> Resolved<()> {
    if written.parameters.len() > limits::PARAMETER_COUNT {
        let message = format!("`{function}` has over {} parameters", limits::PARAMETER_COUNT);
        return fault(message, &function.span, "gather some in a struct");
    }
    for (index, (name, _)) in written.parameters.iter().enumerate() {
        if let Some((other, _)) =
            written.parameters[..index].iter().find(|(other, _)| other.value == name.value)
        {
            let error = Diagnostic::error(format!("two parameters are named `{name}`"));
            return Err(error.at(&name.span).label(&other.span, "the other one").into());
        }
    }
    Ok(())
}
