//! The types that a function can take and make.

use std::rc::Rc;

use crate::model::definitions::{Record, Role, StructType, Type, ValueType};
use crate::model::fault::{Resolved, fault};
use crate::model::scope::Scope;
use crate::model::shape::Shape;
use crate::scalar::Scalar;
use crate::source::Span;
use crate::syntax::{ValueTypeExpr, packing_key};

impl Scope<'_> {
    pub(super) fn value_type(
        &self,
        ValueTypeExpr { ty, kind }: &ValueTypeExpr,
    ) -> Resolved<ValueType> {
        let resolved = self.ty(ty)?;
        let packing =
            if let Type::Struct(record) = &resolved { self.packing_of(record)? } else { None };
        Ok(match (resolved, packing, kind) {
            (_, Some(packing), None) => ValueType::Struct(StructType::Packed(packing)),
            (_, Some(packing), Some(kind)) if packing.light().is_some() => {
                let form = Rc::clone(packing.form_named(kind)?);
                if form.slots.is_empty() {
                    return fault(
                        format!("kind `{kind}` has no slot to pass"),
                        &kind.span,
                        "remove the parameter",
                    );
                }
                ValueType::Struct(StructType::Slots(packing, form))
            }
            (other, _, Some(kind)) => {
                let help = "only a struct whose packing is from a light has them";
                return fault(format!("`{other}` has no kinds"), &kind.span, help);
            }
            (Type::Struct(record), ..) if !record.nesting.has_atomic => {
                ValueType::Struct(StructType::Struct(record))
            }
            (Type::Numeric(scalar, shape), ..) if !scalar.is_narrow() => {
                ValueType::Number(scalar, shape)
            }
            (Type::Enum(_), ..) => ValueType::Number(Scalar::U32, Shape::Scalar),
            (other, ..) => {
                let help = "it takes scalars, vectors, matrices, enums, structs and packed lights, with no `f16`, small integer or atomic";
                return fault(
                    format!("a function cannot use a value of type `{other}`"),
                    &ty.span,
                    help,
                );
            }
        })
    }

    /// Every language declares such a struct with the fields that the schema gives it.
    pub(in crate::model) fn check_constructible(
        &self,
        record: &Record,
        span: &Span,
    ) -> Resolved<()> {
        let name = record.name();
        if self.declarations.contains_key(packing_key(&name.value).as_str()) {
            return fault(
                format!("a function cannot make a `{name}` from its fields"),
                span,
                format!(
                    "call `{name}_from_Kind` or `{name}_with_slot`, or for a packing from a struct `{name}_pack`"
                ),
            );
        }
        let odd = record.fields.iter().find(|field| {
            let is_plain = matches!(field.ty, Type::Numeric(scalar, _) if !scalar.is_narrow());
            !is_plain || field.role != Role::Value || field.points_to.is_some()
        });
        odd.map_or(Ok(()), |field| {
            let message =
                format!("a function cannot make a `{name}`, because of its field `{}`", field.name);
            fault(
                message,
                span,
                "such a struct holds only scalars, vectors and matrices: no enum, `f16`, array or option",
            )
        })
    }
}
