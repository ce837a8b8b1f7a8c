//! What a falloff says of one kind: its shape, and an expression for each input of that shape.

use std::rc::Rc;

use crate::diagnostic::Diagnostic;
use crate::keyword::{FalloffKey, Keyword, LightShape};
use crate::model::definitions::{
    Function, Packing, Slot, StoredKind, StructType, Typed, Usage, ValueType,
};
use crate::model::expr::{Checker, Variables};
use crate::model::fault::{Fault, Resolved, fault, located};
use crate::model::order::Mentions;
use crate::model::scope::{Definition, Scope};
use crate::model::shape::Shape;
use crate::scalar::Scalar;
use crate::source::Name;
use crate::syntax::{self, Expr, FalloffPart, ItemKind};

pub(super) struct Inputs<'a> {
    pub falloff: &'a Name,
    pub form: &'a Rc<StoredKind>,
    pub shape: LightShape,
    /// The function that gives its irradiance, whatever its shape.
    pub function: Option<&'a Name>,
    own: Option<&'a FalloffPart>,
    common: &'a FalloffPart,
    scope: Scope<'a>,
}

fn keys_of(shape: LightShape) -> &'static [FalloffKey] {
    use FalloffKey::*;
    match shape {
        LightShape::Point => &[Position, Color, Distance],
        LightShape::Spot => &[Position, Direction, Color, Distance, Cone],
        LightShape::Directional => &[Direction, Color],
        LightShape::Hemisphere => &[Direction, Color, Ground],
        LightShape::None => &[],
    }
}

impl<'a> Inputs<'a> {
    pub fn new(
        falloff: &'a Name,
        written: &'a syntax::Falloff,
        form: &'a Rc<StoredKind>,
        scope: Scope<'a>,
    ) -> Resolved<Self> {
        let kind = &form.name;
        let own =
            written.kinds.iter().find(|(name, _)| name.value == kind.value).map(|(_, part)| part);
        let own_function = own.and_then(|part| part.function.as_ref());
        let function = own_function.or(written.common.function.as_ref());
        // A kind that is lit in its own way is not what the falloff says of the others.
        let usual = written
            .common
            .shape
            .filter(|_| own_function.is_none())
            .or(function.map(|_| LightShape::None));
        let Some(shape) = own.and_then(|part| part.shape).or(form.shape).or(usual) else {
            let error =
                Diagnostic::error(format!("falloff `{falloff}` needs the shape of kind `{kind}`"));
            let help = format!(
                "add `kinds.{kind}.shape = \"point\"` here, or `shape` to the packing's kind"
            );
            let error = error.at(&falloff.span).label(&kind.span, "stored here").help(help);
            return Err(error.suggest("", LightShape::ALL.iter().map(|shape| shape.word())).into());
        };
        let mut given = own.into_iter().flat_map(|part| &part.inputs);
        if let Some((key, expr)) = given.find(|(key, _)| !keys_of(shape).contains(key)) {
            let message = format!("kind `{kind}` has shape `{shape}`, which has no `{key}`");
            return fault(message, &expr.span, "remove the key, or give the kind another `shape`");
        }
        Ok(Self { falloff, form, shape, function, own, common: &written.common, scope })
    }

    /// The function of this name, which must take the light, the position and the normal.
    pub fn own_function(&self, name: &Name, packing: &Packing) -> Resolved<Rc<Function>> {
        let Some(Definition::Function(function)) = self.scope.callable(name)? else {
            let choices = self.scope.names(|kind| matches!(kind, ItemKind::Function(_)));
            return Err(Diagnostic::error(format!("there is no function `{name}`"))
                .at(&name.span)
                .suggest(&name.value, choices)
                .into());
        };
        let is_light = |ty: &ValueType| match ty {
            ValueType::Struct(StructType::Packed(own)) => std::ptr::eq(own.as_ref(), packing),
            ValueType::Struct(StructType::Slots(_, form)) => Rc::ptr_eq(form, self.form),
            _ => false,
        };
        let takes_them = match &function.parameters[..] {
            [(_, light), (_, position), (_, normal)] => {
                is_light(light) && *position == VECTOR && *normal == VECTOR
            }
            _ => false,
        };
        if !takes_them || function.returns != VECTOR {
            let (packing, kind) = (packing.name(), &self.form.name);
            let help = format!(
                "give it `params = [\"light: {packing}.{kind}\", \"position: vec3f\", \"normal: vec3f\"]` and `returns = \"vec3f\"`"
            );
            return fault(
                format!("`{name}` cannot give the irradiance of kind `{kind}`"),
                &name.span,
                help,
            );
        }
        if function.usage.is_host_only {
            return fault(
                "a falloff cannot use 64-bit types or `inf`",
                &name.span,
                "use `f32` and finite numbers in this function",
            );
        }
        Ok(function)
    }

    fn written(&self, key: FalloffKey) -> Option<&'a Expr> {
        self.own.into_iter().chain([self.common]).find_map(|part| part.inputs.get(&key))
    }

    /// Whether both kinds have one expression for `key`, over slots that they store alike.
    pub fn agrees(&self, other: &Self, key: FalloffKey) -> bool {
        let [own, theirs] =
            [self, other].map(|kind| kind.written(key).map(|expr| expr.span.text()));
        let mut mentions = Mentions::default();
        mentions.exprs(self.written(key));
        let mut names = mentions.values.keys().copied().chain(own.is_none().then(|| key.word()));
        own == theirs
            && names.all(|name| {
                let [own, theirs] = [self, other].map(|kind| {
                    let slot =
                        kind.form.whole_slots().into_iter().find(|slot| slot.name.value == name);
                    slot.map(|slot| slot.parts).unwrap_or_default()
                });
                let is_alike = |(own, theirs): (&&Slot, &&Slot)| {
                    own.decodes_as(theirs) && own.path() == theirs.path()
                };
                own.len() == theirs.len() && own.iter().zip(&theirs).all(is_alike)
            })
    }

    pub fn get(&self, key: FalloffKey, variables: &Variables<'_>) -> Resolved<Typed> {
        let (falloff, kind) = (self.falloff, &self.form.name);
        let is_curve = matches!(key, FalloffKey::Distance | FalloffKey::Cone);
        let written = self.written(key);
        if is_curve && written.is_none() {
            let example =
                if key == FalloffKey::Cone { "step(0.7, c)" } else { "1 / max(d * d, 1e-4)" };
            let message = format!("falloff `{falloff}` has no `{key}`, which kind `{kind}` needs");
            return fault(
                message,
                &falloff.span,
                format!("add, for example, `{key} = \"{example}\"`"),
            );
        }
        let hidden =
            ["d", "c"].into_iter().take(if key == FalloffKey::Cone { 2 } else { is_curve.into() });
        let mut mentions = Mentions::default();
        mentions.exprs(written);
        for name in
            hidden.filter(|name| self.form.slots.iter().any(|slot| slot.name.value == *name))
        {
            if let Some(span) = mentions.values.get(name) {
                return fault(
                    format!("`{name}` is both this curve's variable and a slot of kind `{kind}`"),
                    span,
                    "rename the slot",
                );
            }
        }
        let slot = Expr::name(&falloff.span.with(key.word().into()));
        let expr = written.unwrap_or(&slot);
        let term = Checker::with_variables(self.scope, variables)
            .pass(expr, if is_curve { &FLOAT } else { &VECTOR });
        let term = term.map_err(|fault| match fault {
            Fault::New(error) if written.is_none() => Fault::New(error.help(format!(
                "`{key}` is by default the slot of that name; set `kinds.{kind}.{key}`"
            ))),
            Fault::New(error) if !is_curve && mentions.values.contains_key("d") => {
                Fault::New(error.help("only `distance` and `cone` see `d`"))
            }
            other => other,
        });
        let value = located(term?.number(), &expr.span)?;
        if Usage::of([], [&value]).is_host_only {
            let help = "shaders have neither, here or in a function that this calls; use `f32` and finite numbers";
            return fault("a falloff cannot use 64-bit types or `inf`", &expr.span, help);
        }
        Ok(value)
    }
}

pub(super) const VECTOR: ValueType = ValueType::Number(Scalar::F32, Shape::Vector(3));

const FLOAT: ValueType = ValueType::Number(Scalar::F32, Shape::Scalar);
