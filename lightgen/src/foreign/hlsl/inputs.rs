//! The inputs of the vertex stage, and the structs that pass between stages.

use super::scope::Scope;
use super::syntax::{Function, Record, Variable};
use super::types::Element;
use crate::foreign::resources::Input;
use crate::keyword::HlslApi;
use crate::model::Shape;
use crate::naming::camel;
use crate::naming::hlsl::Dimensions;

/// Only the entry points of other stages have these.
const OTHER_STAGES: [&str; 5] =
    ["maxvertexcount", "domain", "numthreads", "outputtopology", "patchconstantfunc"];

pub(super) fn is_of_stage(record: &Record<'_>) -> bool {
    record.members.iter().flatten().any(|member| member.semantic().is_some())
}

impl<'a> Scope<'a> {
    /// The variable, or else the members of its struct, each with that struct's name.
    fn leaves(&self, variable: &'a Variable<'a>) -> Vec<(&'a Variable<'a>, Option<&'a str>)> {
        match self.type_of(variable).map(|ty| ty.element) {
            Ok(Element::Struct(record)) => {
                record.members.iter().flatten().map(|own| (own, Some(record.name.text()))).collect()
            }
            _ => vec![(variable, None)],
        }
    }

    fn has_position(&self, variable: &'a Variable<'a>) -> bool {
        self.leaves(variable)
            .iter()
            .any(|(own, _)| own.semantic().as_deref() == Some("SV_POSITION"))
    }

    /// Unless it says so itself, it is one that gives a position and is given none.
    fn is_vertex_stage(&self, Function { result, parameters }: &'a Function<'a>) -> bool {
        if let Some(stage) = result.head.attribute("shader") {
            return stage.peek() == "\"vertex\"";
        }
        let (outputs, inputs): (Vec<_>, Vec<_>) =
            parameters.iter().partition(|own| own.head.is("out"));
        let has_semantics =
            |own| self.leaves(own).iter().all(|(leaf, _)| leaf.semantic().is_some());
        OTHER_STAGES.iter().all(|name| result.head.attribute(name).is_none())
            && outputs.into_iter().chain([result]).any(|own| self.has_position(own))
            && inputs.into_iter().all(|own| {
                own.head.is("uniform") || (has_semantics(own) && !self.has_position(own))
            })
    }

    pub fn inputs(&self, function: &'a Function<'a>) -> Vec<Input> {
        let given =
            function.parameters.iter().filter(|own| !own.head.is("out") && !own.head.is("uniform"));
        let leaves =
            given.filter(|_| self.is_vertex_stage(function)).flat_map(|own| self.leaves(own));
        let attributes =
            leaves.filter(|(own, _)| own.semantic().is_none_or(|name| !name.starts_with("SV_")));
        // Direct3D has no locations, and Vulkan's follow one another unless they are stated.
        let mut next = (self.compiler.api != HlslApi::Direct3d).then_some(0);
        let (mut base, mut last_owner) = (0, None);
        let inputs = attributes.map(|(own, owner)| {
            // Slang counts those in a struct from the end of what comes before it.
            if std::mem::replace(&mut last_owner, owner) != owner {
                base = next.filter(|_| self.compiler.is_slang && owner.is_some()).unwrap_or(0);
            }
            let stated = own
                .head
                .attribute("vk::location")
                .and_then(|at| self.count(at.0, &own.head.prefix, own.name).ok());
            let ty = self
                .type_of(own)
                .ok()
                .filter(|ty| ty.lengths.is_empty())
                .and_then(|ty| ty.numeric());
            // Each row of a matrix takes a location.
            let (ty, taken) = match ty {
                Some((scalar, Dimensions::Scalar)) => (Some((scalar, Shape::Scalar)), 1),
                Some((scalar, Dimensions::Vector(lanes))) => {
                    (Some((scalar, Shape::of_lanes(lanes.into()))), 1)
                }
                Some((scalar, Dimensions::Matrix(columns @ 2.., rows @ 2..))) => {
                    (Some((scalar, Shape::Matrix { columns, rows })), columns)
                }
                _ => (None, 0),
            };
            let location = stated.map(|own| base + own).or(next);
            next = next.and(location).filter(|_| taken > 0).map(|own| own + u64::from(taken));
            Input {
                name: Some(own.name.text().into()),
                span: Some(own.name.span().clone()),
                owner: Some(
                    owner
                        .map_or_else(|| camel(function.result.name.text()) + "Input", String::from),
                ),
                location,
                ty,
            }
        });
        inputs.collect()
    }
}
