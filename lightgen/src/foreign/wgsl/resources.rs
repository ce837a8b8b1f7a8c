//! WGSL's textures, samplers and vertex inputs.

use naga::common::wgsl::TypeContext;
use naga::{ArraySize, GlobalVariable, Module, TypeInner};

use super::outline::{Entry, Outline};
use crate::foreign::constant::{Dialect, Environment, evaluate};
use crate::foreign::resources::{Handle, HandleType, Input};
use crate::foreign::tokens::Token;
use crate::model::{Count, Shape, numeric_type};
use crate::naming::camel;
use crate::scalar::Scalar;

/// The type of each of a variable's resources, and how many it has if it is an array of them.
pub(super) fn element(
    module: &Module,
    variable: &GlobalVariable,
) -> (naga::Handle<naga::Type>, Option<Count>) {
    match module.types[variable.ty].inner {
        TypeInner::BindingArray { base, size: ArraySize::Constant(size) } => {
            (base, Some(Count::Fixed(size.get())))
        }
        TypeInner::BindingArray { base, .. } => (base, Some(Count::Unbounded)),
        _ => (variable.ty, None),
    }
}

pub(super) fn handles(module: &Module, outline: &Outline<'_>) -> Vec<Handle> {
    let variables = module.global_variables.iter().map(|(_, variable)| variable);
    let handles = variables.filter(|own| own.space == naga::AddressSpace::Handle).map(|variable| {
        let (ty, count) = element(module, variable);
        let name = variable.name.as_deref().and_then(|name| outline.globals.get(name));
        Handle {
            name: variable.name.clone(),
            span: name.map(|entry| entry.name.span().clone()),
            slot: variable.binding.map(|own| (own.group.into(), own.binding.into())),
            count,
            ty: HandleType::Wgsl(module.to_ctx().type_to_string(ty).replace(' ', "")),
        }
    });
    handles.collect()
}

/// Those of every vertex entry point. A struct that several take counts once.
pub(super) fn inputs(outline: &Outline<'_>, constants: &dyn Environment) -> Vec<Input> {
    let input = |entry: &Entry<'_>, owner: Option<&str>| {
        let location = evaluate(entry.location()?, entry.name, Dialect::Wgsl, constants).ok();
        Some(Input {
            name: Some(entry.name.text().into()),
            span: Some(entry.name.span().clone()),
            owner: owner.map(String::from),
            location: location.and_then(|own| own.value.number().ok()?.count()),
            ty: lanes(entry.ty),
        })
    };
    let (mut inputs, mut seen) = (Vec::new(), std::collections::BTreeSet::new());
    for (function, parameter) in &outline.vertex_parameters {
        inputs.extend(input(parameter, Some(&format!("{}Input", camel(function)))));
        if let Some(owner) = parameter.ty.get(1).map(Token::text).filter(|own| seen.insert(*own)) {
            let members = outline.members_of(owner).iter();
            inputs.extend(members.filter_map(|member| input(member, Some(owner))));
        }
    }
    inputs
}

/// The `tokens` start with the colon.
fn lanes(tokens: &[Token]) -> Option<(Scalar, Shape)> {
    match tokens {
        [_, name] => numeric_type(name.text()),
        [_, name, _, scalar, _] => {
            Some((numeric_type(scalar.text())?.0, Shape::from_name(name.text())?))
        }
        _ => None,
    }
}
