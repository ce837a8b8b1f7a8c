//! Maths that the host and the shaders share.

mod body;
mod dispatch;
mod falloff;
mod types;

use std::rc::Rc;

pub(super) use falloff::falloff;

use super::definitions::{
    Function, FunctionOrigin, Header, KindBranch, Local, Statement, StoredKind, StructType, Usage,
    ValueType,
};
use super::expr::Variables;
use super::fault::{Fault, Resolved, fault, report, report_all};
use super::scope::Scope;
use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::limits;
use crate::source::Name;
use crate::syntax::{self, Bodies};

impl KindBranch {
    /// The number of the local that holds the packed light.
    pub const LIGHT: usize = 0;

    pub fn forms(&self) -> impl Iterator<Item = &Rc<StoredKind>> {
        [&self.form].into_iter().chain(&self.others)
    }
}

impl Function {
    /// It is the same for two functions outside the schema only if they do the same.
    pub fn identity(&self) -> String {
        format!("{} {}", self.header.name, self.header.doc)
    }

    pub(super) fn new(
        mut header: Header,
        parameters: Vec<(Local, ValueType)>,
        returns: ValueType,
        body: Vec<Statement>,
    ) -> Resolved<Self> {
        let (name, mut usage) = (&header.name, Usage::of_body(&body));
        for (amount, limit, unit) in [
            (usage.size, limits::INLINED_SIZE, "operations"),
            (usage.depth, limits::INLINED_DEPTH, "levels"),
        ] {
            if amount > limit {
                let message = format!(
                    "`{name}` has over {limit} {unit}, counting those of the functions that it calls"
                );
                return fault(message, &name.span, "a driver inlines every call; make fewer");
            }
        }
        usage.is_host_only |=
            parameters.iter().map(|(_, ty)| ty).chain([&returns]).any(|ty| match ty {
                ValueType::Number(scalar, _) => scalar.size() == 8,
                ValueType::Struct(StructType::Struct(record)) => record.nesting.has_wide_scalar,
                ValueType::Struct(_) => false,
            });
        header.uses.extend(usage.uses());
        Ok(Self {
            header,
            origin: FunctionOrigin::Schema,
            parameters,
            returns,
            body,
            usage,
            in_shaders: None,
        })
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
        origin: if scope.is_library { FunctionOrigin::Library } else { FunctionOrigin::Schema },
        ..Function::new(header, parameters, returns, body)?
    })
}

fn result_type(written: &syntax::ValueTypeExpr, scope: Scope<'_>) -> Resolved<ValueType> {
    let ty = scope.value_type(written)?;
    if let ValueType::Struct(aggregate @ (StructType::Struct(_) | StructType::Slots(..))) = &ty {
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
