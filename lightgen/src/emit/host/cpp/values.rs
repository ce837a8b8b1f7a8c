//! Initialisers, for the schema's values and for computed lanes.

use std::rc::Rc;

use super::body::Body;
use super::code::Code;
use super::module::{Module, Part};
use super::names;
use super::text::{braced, comment};
use crate::emit::host::braces::wrap::wrapped;
use crate::model::{Authored, Constant, Enum, Field, HostValue, Lane, Packing, Role, Shape, Type};

pub(super) fn declare_constant(module: &Module<'_>, Constant { header, value, is_hex }: &Constant) {
    let (body, scalar) = (Body::new(module), value.scalar());
    let ty = Type::Numeric(scalar, value.shape);
    let lanes: Vec<Code> =
        value.lanes.iter().map(|lane| Code::spelt(*lane, scalar, *is_hex)).collect();
    // An engine's type is made from its bytes, which no constant expression can do.
    let qualifier =
        if module.engine_type(scalar, value.shape).is_some() { "const" } else { "constexpr" };
    let (name, value) = (names::item(&header.name), body.assembled(&lanes, &ty));
    let line = format!("inline {qualifier} {} {name}{};", body.ty(&ty), initialised(&value));
    module.add(Part::Types, &(comment(&header.doc, "") + &wrapped(&line, 0)));
}

/// What follows the name in a declaration.
pub(super) fn initialised(initialiser: &str) -> String {
    if initialiser.starts_with('{') { initialiser.into() } else { format!(" = {initialiser}") }
}

impl Body<'_> {
    /// An initialiser as an expression.
    pub(super) fn typed(&self, initialiser: String, ty: &Type) -> String {
        if initialiser.starts_with('{') { self.ty(ty) + &initialiser } else { initialiser }
    }

    /// The initialiser of a value whose type is neither a struct nor an array.
    pub(super) fn assembled(&self, lanes: &[Code], ty: &Type) -> String {
        let (texts, (scalar, shape)) = (lanes.iter().map(|lane| lane.finished().text), ty.lanes());
        match (ty, shape) {
            (Type::Enum(item), _) => {
                let known = lanes.first().and_then(|lane| lane.known);
                match item
                    .members
                    .iter()
                    .find(|member| known == Some(Lane::Int(member.code.into())))
                {
                    Some(member) => {
                        format!("{}::{}", self.ty(ty), names::escaped(&member.name.value))
                    }
                    None => format!("static_cast<{}>({})", self.ty(ty), texts.collect::<String>()),
                }
            }
            (_, Shape::Scalar) => texts.collect(),
            (_, Shape::Matrix { rows, .. }) if self.module.engine_type(scalar, shape).is_none() => {
                let texts: Vec<String> = texts.collect();
                braced([braced(texts.chunks(rows.into()).map(braced))])
            }
            _ if self.module.engine_type(scalar, shape).is_some() => {
                format!("detail::made<{}>({})", self.ty(ty), braced(texts))
            }
            _ => braced(texts),
        }
    }

    /// An engine's type may leave its lanes as they were, so `{}` does not zero one.
    fn is_zeroed_by_braces(&self, ty: &Type) -> bool {
        let (scalar, shape) = ty.innermost().lanes();
        self.module.engine_type(scalar, shape).is_none()
    }

    /// The initialiser of all zero bits, for a type that holds no struct.
    pub(super) fn zero(&self, ty: &Type) -> String {
        if self.is_zeroed_by_braces(ty) { "{}".into() } else { self.initialiser(None, ty) }
    }

    /// Whether `{}` gives the type's own default.
    pub(super) fn defaults_by_braces(&self, ty: &Type) -> bool {
        let has_code =
            |item: &Enum| !item.is_flags && item.members.first().is_some_and(|own| own.code != 0);
        self.is_zeroed_by_braces(ty)
            && !matches!(ty.innermost(), Type::Enum(item) if has_code(item))
    }

    /// `None` stands for the type's own default.
    pub(super) fn initialiser(&self, value: Option<&HostValue>, ty: &Type) -> String {
        match (ty, value) {
            (
                Type::Array(..)
                | Type::Struct(_)
                | Type::Numeric(_, Shape::Vector(_) | Shape::Matrix { .. }),
                None,
            ) if self.defaults_by_braces(ty) => "{}".into(),
            (Type::Array(entry, _), Some(HostValue::Each(entries))) => {
                braced([braced(entries.iter().map(|own| self.initialiser(Some(own), entry)))])
            }
            (Type::Array(entry, _), _) => {
                let one = self.initialiser(HostValue::entry(value, 0), entry);
                format!("detail::filled<{}>({})", ty.length(), self.typed(one, entry))
            }
            (Type::Struct(record), _) => self.of_fields(value, &record.fields),
            _ => {
                let lanes = HostValue::lanes(value, ty).into_iter();
                self.assembled(
                    &lanes.map(|lane| Code::literal(lane, ty.lanes().0)).collect::<Vec<_>>(),
                    ty,
                )
            }
        }
    }

    fn of_fields(&self, value: Option<&HostValue>, fields: &[Rc<Field>]) -> String {
        let held = fields.iter().filter(|field| !matches!(field.role, Role::Count { .. }));
        braced(held.map(|field| self.of_field(HostValue::field(value, field), field)))
    }

    /// No default gives a list entries, or makes an option present.
    pub(super) fn of_field(&self, value: Option<&HostValue>, field: &Field) -> String {
        if field.role == Role::Value { self.initialiser(value, &field.ty) } else { "{}".into() }
    }

    /// A light, or the struct that a packing starts from, as an expression.
    pub(super) fn authored(
        &self,
        packing: &Packing,
        Authored { kind, fields }: &Authored,
    ) -> String {
        let source = packing.source.name();
        let ty = kind
            .as_ref()
            .map_or_else(|| names::item(source), |kind| names::kind(source, &kind.name));
        self.global(&ty) + &self.of_fields(Some(fields), packing.source.fields(kind.as_deref()))
    }
}
