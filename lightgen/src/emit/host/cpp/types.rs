//! The types in which the host holds the schema's values.

use super::body::Body;
use super::code::{Code, scalar_type};
use super::names;
use crate::model::{Field, Role, Shape, StructType, Type, ValueType};
use crate::scalar::Scalar;
use crate::source::Name;

impl Body<'_> {
    pub(super) fn item(&self, name: &Name) -> String {
        self.global(&names::item(name))
    }

    pub(super) fn ty(&self, ty: &Type) -> String {
        match ty {
            Type::Array(entry, _) => format!("std::array<{}, {}>", self.ty(entry), ty.length()),
            Type::Enum(item) => self.item(&item.header.name),
            Type::Struct(record) => self.item(record.name()),
            Type::Numeric(..) | Type::Atomic(_) => self.numeric_type(ty.lanes()),
        }
    }

    pub(super) fn numeric_type(&self, (scalar, shape): (Scalar, Shape)) -> String {
        let vector = |lanes| format!("std::array<{}, {lanes}>", scalar_type(scalar));
        match (self.module.engine_type(scalar, shape), shape) {
            (Some(name), _) => name.into(),
            (None, Shape::Scalar) => scalar_type(scalar).into(),
            (None, Shape::Vector(lanes)) => vector(lanes),
            (None, Shape::Matrix { columns, rows }) => {
                format!("std::array<{}, {columns}>", vector(rows))
            }
        }
    }

    /// That of a field which its struct holds.
    pub(super) fn field_type(&self, field: &Field) -> String {
        match (&field.role, &field.ty) {
            (Role::List(_), Type::Array(entry, _)) => {
                format!("{}<{}, {}>", self.global("BoundedList"), self.ty(entry), field.ty.length())
            }
            (Role::Optional, ty) => format!("std::optional<{}>", self.ty(ty)),
            (_, ty) => self.ty(ty),
        }
    }

    pub(super) fn value_type(&self, ty: &ValueType) -> String {
        match ty {
            &ValueType::Number(scalar, shape) => self.numeric_type((scalar, shape)),
            ValueType::Struct(StructType::Slots(packing, form)) => {
                self.global(&names::slots(packing, form))
            }
            ValueType::Struct(ty) => self.item(ty.record().name()),
        }
    }

    /// `Result<value>`.
    pub(super) fn result(&self, value: &str) -> String {
        format!("{}<{value}>", self.global("Result"))
    }

    /// Each lane of `value`, whose type is neither a struct nor an array.
    pub(super) fn lanes_of(&self, value: &str, ty: &Type) -> Vec<Code> {
        let (scalar, shape) = ty.lanes();
        let lane = |index| match ty {
            Type::Enum(_) => format!("static_cast<std::uint32_t>({value})"),
            _ => self.indexed_lane(value, (scalar, shape), index).unwrap_or_else(|| {
                format!("detail::lane<{}>({value}, {index})", scalar_type(scalar))
            }),
        };
        (0..shape.lanes()).map(|index| Code::atom(lane(index), scalar)).collect()
    }

    /// `None` for an engine's type, which may have no `[]`.
    pub(super) fn indexed_lane(
        &self,
        value: &str,
        (scalar, shape): (Scalar, Shape),
        index: usize,
    ) -> Option<String> {
        self.module.engine_type(scalar, shape).is_none().then(|| match shape {
            Shape::Scalar => value.into(),
            Shape::Vector(_) => format!("{value}[{index}]"),
            Shape::Matrix { rows, .. } => {
                format!("{value}[{}][{}]", index / usize::from(rows), index % usize::from(rows))
            }
        })
    }
}
