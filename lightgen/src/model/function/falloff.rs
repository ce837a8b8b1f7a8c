//! How a packed light lights a point. A falloff becomes two ordinary functions.

mod inputs;
mod sampling;
mod shading;

use std::rc::Rc;

use inputs::{Inputs, VECTOR};

use super::dispatch::{self, Branch};
use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::keyword::LightShape;
use crate::model::definitions::{
    Curves, Falloff, Field, Function, Header, Local, Nesting, Packing, Record, StructType, Term,
    Type, ValueType,
};
use crate::model::expr::Variables;
use crate::model::fault::{Resolved, located, report_all};
use crate::model::scope::{Definition, Scope};
use crate::model::shape::Shape;
use crate::scalar::Scalar;
use crate::source::Name;
use crate::syntax::{self, ItemKind};

pub(in crate::model) fn falloff(
    header: Header,
    written: &syntax::Falloff,
    scope: Scope<'_>,
    diagnostics: &mut Diagnostics,
) -> Resolved<Falloff> {
    let packing = packing_named(&written.of, scope)?;
    report_all(written.kinds.iter().map(|(name, _)| Ok(packing.form_named(name)?)), diagnostics)?;
    let kinds = packing.forms.iter().map(|form| Inputs::new(&header.name, written, form, scope));
    let kinds = report_all(kinds, diagnostics)?;

    let (sample, curves) = sample(&header, &packing, &kinds, diagnostics)?;
    let sample = Rc::new(sample);
    let irradiance = Rc::new(irradiance(&header, &packing, &kinds, &sample)?);
    Ok(Falloff { name: header.name, packing, sample, irradiance, curves })
}

fn packing_named(name: &Name, scope: Scope<'_>) -> Resolved<Rc<Packing>> {
    if let Some(Definition::Struct(record)) = scope.find(&name.value, &name.span)?
        && let Some(packing) = scope.packing_of(record)?
    {
        return Ok(packing);
    }
    let choices = scope.names(|kind| matches!(kind, ItemKind::Packing(_)));
    Err(Diagnostic::error(format!("there is no packing `{name}`"))
        .at(&name.span)
        .suggest(&name.value, choices)
        .into())
}

/// The light and then vectors, none of which the falloff's own expressions can name.
fn parameters<'a>(
    packing: &Rc<Packing>,
    vectors: &[&str],
) -> (Variables<'a>, Vec<(Local, ValueType)>, Vec<Term>) {
    let mut variables = Variables::none();
    let light = ("light", ValueType::Struct(StructType::Packed(Rc::clone(packing))));
    let all =
        [light].into_iter().chain(vectors.iter().map(|name| (*name, VECTOR))).map(|(name, ty)| {
            let (local, reference) = variables.reserve(name, &ty);
            ((local, ty), reference)
        });
    let (parameters, references) = all.unzip();
    (variables, parameters, references)
}

fn named(falloff: &Header, suffix: &str, summary: &str) -> Header {
    Header {
        name: falloff.name.span.with(format!("{}_{suffix}", falloff.name)),
        doc: format!("{}\n{summary}", falloff.doc.trim_end()),
        is_imported: falloff.is_imported,
        uses: falloff.uses.clone(),
    }
}

fn sample(
    header: &Header,
    packing: &Rc<Packing>,
    kinds: &[Inputs<'_>],
    diagnostics: &mut Diagnostics,
) -> Resolved<(Function, Vec<Curves>)> {
    let (variables, parameters, references) = parameters(packing, &["position"]);
    let result = StructType::Struct(Rc::new(sample_struct(&header.name)));
    let position = located(references[1].clone().number(), &header.name.span)?;
    let sampler = sampling::Sampler::new(packing, kinds, &position, &result, variables);
    let (body, curves) = sampler.body(diagnostics)?;
    let returns = ValueType::Struct(result);
    let header = named(header, "sample", "The light that reaches `position`.");
    Ok((Function::new(header, parameters, returns, body)?, curves))
}

fn irradiance(
    header: &Header,
    packing: &Rc<Packing>,
    kinds: &[Inputs<'_>],
    sample: &Rc<Function>,
) -> Resolved<Function> {
    let (mut variables, parameters, references) = parameters(packing, &["position", "normal"]);
    let is_special =
        |kind: &&Inputs<'_>| kind.function.is_some() || kind.shape == LightShape::Hemisphere;
    let special = kinds.iter().filter(is_special).map(|kind| {
        let mut branch = Branch::open(packing, kind.form, variables.clone());
        let body = match kind.function {
            Some(name) => {
                shading::through(kind.own_function(name, packing)?, &branch.light, &references)
            }
            None => shading::hemisphere(kind, &references[2], &mut branch.variables)?,
        };
        Ok(branch.close(body))
    });
    let special = special.collect::<Resolved<_>>()?;
    let rest = located(shading::lambert(sample, &references, &mut variables), &header.name.span)?;
    let header = named(
        header,
        "irradiance",
        "The light on a surface at `position` with this unit `normal`, with no 1/pi.",
    );
    Function::new(header, parameters, VECTOR, dispatch::or_else(special, rest))
}

/// Every falloff's has the same name and fields, and a writer declares it once.
fn sample_struct(falloff: &Name) -> Record {
    let name = |text: &str| falloff.span.with(text.to_owned());
    let fields = [
        (
            "direction",
            Shape::Vector(3),
            "A unit vector toward the light; zero at the light itself.",
        ),
        (
            "distance",
            Shape::Scalar,
            "To the light; the greatest f32 for a directional light or a hemisphere.",
        ),
        ("attenuation", Shape::Scalar, "By distance and by cone."),
        ("color", Shape::Vector(3), "The light's colour, times the attenuation."),
    ];
    let fields = fields.map(|(text, shape, doc)| {
        Rc::new(Field {
            doc: doc.into(),
            ..Field::plain(&name(text), Type::Numeric(Scalar::F32, shape), &falloff.span)
        })
    });
    let header = Header {
        name: name("FalloffSample"),
        doc: "One light, as it reaches a point.".into(),
        is_imported: true,
        uses: [].into(),
    };
    Record {
        header,
        fields: fields.into(),
        rule: None,
        aliases: Vec::new(),
        is_vertex: false,
        size_pin: None,
        is_written: false,
        nesting: Nesting::default(),
    }
}

impl Falloff {
    /// The struct that `sample` returns.
    pub fn sample_struct(&self) -> Option<&Rc<Record>> {
        match &self.sample.returns {
            ValueType::Struct(result) => Some(result.record()),
            ValueType::Number(..) => None,
        }
    }
}
