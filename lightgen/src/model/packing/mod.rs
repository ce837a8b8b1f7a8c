//! How a light, or a struct, is stored in another struct.

mod kinds;
mod place;
#[cfg(feature = "cli")]
mod run;
mod slots;
mod values;

use std::rc::Rc;

pub(crate) use place::Place;

use super::expr::located;
use super::scope::{Definition, Resolved, Scope, fault};
use super::{
    Field, Header, Kind, Light, Local, Node, Op, Record, Role, Shape, Survey, Term, Type, Typed,
};
use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::keyword::{LightShape, Scalar};
use crate::source::Name;
use crate::syntax::{self, ItemKind};

pub(crate) struct Packing {
    /// It has its struct's name.
    pub header: Header,
    pub record: Rc<Record>,
    pub source: Source,
    pub tag: Option<Rc<Slot>>,
    /// The slots that every kind has, in order of place.
    pub common: Vec<Rc<Slot>>,
    /// What a shader can tell apart, in order of code. A packing from a struct has one.
    pub forms: Vec<Rc<StoredKind>>,
    /// One for each kind that is not skipped, in name order.
    pub recipes: Vec<Recipe>,
}

pub(crate) enum Source {
    Light(Rc<Light>),
    Struct(Rc<Record>),
}

pub(crate) struct StoredKind {
    pub name: Name,
    pub doc: String,
    pub code: Option<u32>,
    pub shape: Option<LightShape>,
    /// The common slots and its own, in order of place. None overlap.
    pub slots: Vec<Rc<Slot>>,
}

pub(crate) struct Slot {
    pub name: Name,
    pub doc: String,
    pub place: Place,
    /// The type that it is decoded as. Its shape is its place's.
    pub scalar: Scalar,
    /// It is an integer whose bits, not whose value, go in a float.
    pub float_bits: bool,
    /// Its value, from the fields of the packed struct.
    pub decoded: Typed,
}

/// How one kind that an author sets becomes a stored one.
pub(crate) struct Recipe {
    /// `None` in a packing from a struct.
    pub kind: Option<Rc<Kind>>,
    pub form: Rc<StoredKind>,
    pub locals: Vec<(Local, Term)>,
    /// The tag and each of the form's slots, with its value in the type of its place's lanes.
    pub writes: Vec<(Rc<Slot>, Typed)>,
}

impl Slot {
    fn new(declared: &syntax::Slot, place: Place, scalar: Scalar) -> Resolved<Rc<Self>> {
        let float_bits = declared.format.is_some();
        let decoded = place.read().and_then(|lanes| match float_bits {
            true => Typed::apply(Op::Bitcast(scalar), vec![lanes]),
            false => lanes.convert(scalar.on_host()),
        });
        let (name, doc, decoded) =
            (declared.name.clone(), declared.doc.clone(), located(decoded, &place.span)?);
        Ok(Rc::new(Self { name, doc, place, scalar, float_bits, decoded }))
    }

    /// The type that expressions see.
    pub fn ty(&self) -> (Scalar, Shape) {
        self.decoded.ty()
    }

    /// `value`, which has the slot's type, as the lanes that hold it.
    pub fn encode(&self, value: Typed) -> Result<Typed, String> {
        if self.float_bits {
            // The bits of a constant may be a NaN, which has no literal.
            let operand = Typed::runtime(value.ty(), Node::Local(0));
            let cast = Typed::apply(Op::Bitcast(Scalar::F32), vec![operand])?;
            return Ok(Typed { node: Node::Apply(Op::Bitcast(Scalar::F32), vec![value]), ..cast });
        }
        value.convert(self.place.holder.0.on_host())
    }
}

impl Recipe {
    pub fn survey(&self) -> Survey {
        Survey::of(
            self.locals.iter().map(|(_, value)| value),
            self.writes.iter().map(|(_, value)| value),
        )
    }
}

impl Source {
    pub fn name(&self) -> &Name {
        match self {
            Self::Light(light) => &light.header.name,
            Self::Struct(record) => record.name(),
        }
    }
}

impl Packing {
    pub fn name(&self) -> &Name {
        &self.header.name
    }

    pub fn light(&self) -> Option<&Rc<Light>> {
        match &self.source {
            Source::Light(light) => Some(light),
            Source::Struct(_) => None,
        }
    }

    /// The kinds that get a decoder. No shader language has a struct without members.
    pub fn decodable(&self) -> impl Iterator<Item = &Rc<StoredKind>> {
        self.forms.iter().filter(|form| self.light().is_some() && !form.slots.is_empty())
    }

    pub(super) fn form_named(&self, name: &Name) -> Result<&Rc<StoredKind>, Diagnostic> {
        self.forms.iter().find(|form| form.name.value == name.value).ok_or_else(|| {
            let error =
                Diagnostic::error(format!("packing `{}` stores no kind `{name}`", self.name()))
                    .at(&name.span);
            let kind = self.light().and_then(|light| light.kind(&name.value));
            match kind.and_then(|kind| self.recipe(Some(kind))) {
                Some(recipe) => error.help(format!(
                    "it is stored as `{}`, and a shader cannot tell them apart",
                    recipe.form.name
                )),
                None => error
                    .suggest(&name.value, self.forms.iter().map(|form| form.name.value.as_str())),
            }
        })
    }

    /// `None` if the kind is skipped.
    pub fn recipe(&self, kind: Option<&Kind>) -> Option<&Recipe> {
        let name = |kind: &Kind| kind.name.value.clone();
        self.recipes.iter().find(|recipe| recipe.kind.as_deref().map(name) == kind.map(name))
    }
}

pub(super) fn packing(
    mut header: Header,
    written: &syntax::Packing,
    scope: Scope<'_>,
    diagnostics: &mut Diagnostics,
) -> Resolved<Packing> {
    let (record, source) =
        (target(&header.name, scope)?, source(&written.from, &header.name, scope)?);
    let plans = kinds::plan(&header.name, written, &source, scope, diagnostics)?;
    let slots = slots::build(&record, written, &plans, scope, diagnostics)?;
    header
        .uses
        .extend(slots.recipes.iter().flat_map(|recipe| recipe.survey().uses().collect::<Vec<_>>()));
    Ok(Packing {
        header,
        record,
        source,
        tag: slots.tag,
        common: slots.common,
        forms: slots.forms,
        recipes: slots.recipes,
    })
}

fn target(name: &Name, scope: Scope<'_>) -> Resolved<Rc<Record>> {
    let Some(Definition::Struct(record)) = scope.find(&name.value, &name.span)? else {
        let structs = scope.names(|kind| matches!(kind, ItemKind::Struct(_)));
        return Err(Diagnostic::error(format!("there is no struct `{name}` to pack into"))
            .at(&name.span)
            .suggest_nearest(&name.value, structs)
            .help(format!("declare `[struct.{name}]`, and give each slot a place in it with `at`"))
            .into());
    };
    let is_plain = |field: &Field| {
        field.role == Role::Value
            && matches!(field.ty.innermost(), Type::Numeric(..) | Type::Enum(_))
    };
    match record.fields.iter().find(|field| !is_plain(field)) {
        None => Ok(Rc::clone(record)),
        Some(field) => fault(
            format!("struct `{name}` has a packing, so it cannot hold `{}`", field.name),
            &field.name.span,
            "slots go in scalars, vectors, matrices, enums and plain arrays of them",
        ),
    }
}

fn source(from: &Name, packing: &Name, scope: Scope<'_>) -> Resolved<Source> {
    match scope.find(&from.value, &from.span)? {
        Some(Definition::Light(light)) => Ok(Source::Light(Rc::clone(light))),
        Some(Definition::Struct(record)) if from.value != packing.value => {
            Ok(Source::Struct(Rc::clone(record)))
        }
        _ => {
            let choices =
                scope.names(|kind| matches!(kind, ItemKind::Light(_) | ItemKind::Struct(_)));
            let error = Diagnostic::error(format!("`{from}` is not a light or another struct"))
                .at(&from.span);
            Err(error.suggest(&from.value, choices.filter(|name| *name != packing.value)).into())
        }
    }
}
