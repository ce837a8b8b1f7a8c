//! Storing the fields of a struct or a buffer.

use super::arithmetic::convert;
use super::body::Body;
use super::code::Code;
use super::inputs::Given;
use super::memory::{Address, Site};
use super::module::{Module, Private};
use super::text::quoted;
use super::{defaults, lists, names};
use crate::emit::host::braces::sites::{Address as _, Addressing};
use crate::emit::precedence::Rank;
use crate::keyword::Overflow;
use crate::model::BinaryOp;
use crate::plan::{Content, FieldPlan, RecordPlan, Write};
use crate::scalar::Scalar;

/// The private functions that store a struct, or the fields that a buffer's update rewrites.
pub(super) fn declare(module: &Module<'_>, plan: &RecordPlan<'_>) {
    lists::declare(module, plan);
    let is_packed = module.packing_of(&plan.layout.record).is_some();
    let role = match plan.buffer {
        Some(_) if plan.held_bytes.is_none() => return,
        None if !is_packed => Private::Store,
        _ => Private::StoreFields,
    };
    let mut body = Body::new(module);
    let value = Given::new(body.parameter("value", &names::ty(plan.name())), plan.name());
    let address = body.address_parameters(plan);
    body.store_record(plan, &value, &address);
    body.keep("", &module.private(role, plan.name()), "void");
}

/// A list, or an option that a packing fills, and the variable that holds its `ListReport`.
pub(super) type Report<'p> = (&'p FieldPlan<'p>, String);

impl Body<'_> {
    /// Stores a struct by its fields, or those fields of a buffer that an update rewrites.
    pub(super) fn store_record(&mut self, plan: &RecordPlan<'_>, value: &Given, address: &Address) {
        self.require_record(value);
        let reports = self.store_fields(plan, value, address, FieldPlan::follows_held_fields);
        if plan.buffer.is_none() {
            self.store_padding(plan, address);
        }
        self.refuse_overflow(plan, &reports);
    }

    pub(super) fn store_padding(&mut self, plan: &RecordPlan<'_>, address: &Address) {
        for write in &plan.writes {
            if let Write::Zeros(bytes) = write {
                self.zeros(address, bytes.clone());
            }
        }
    }

    /// Stores those of the fields that are `wanted`. A count must be wanted with what it counts.
    pub(super) fn store_fields<'p>(
        &mut self,
        plan: &'p RecordPlan<'p>,
        owner: &Given,
        address: &Address,
        wanted: impl Fn(&FieldPlan<'p>) -> bool,
    ) -> Vec<Report<'p>> {
        let fields = || plan.fields.iter().map(AsRef::as_ref).filter(|own| wanted(own));
        let given = fields().filter(|own| !matches!(own.content, Content::Count { .. }));
        let given: Vec<_> = given.map(|own| (own, self.field_of(owner, own.field))).collect();
        let (mut reports, mut lengths) = (Vec::new(), Vec::new());
        for (own, value) in given {
            let field = own.field;
            match &own.content {
                Content::Value(storage) => {
                    self.store(&value, &field.ty, &Site::of_storage(address, storage))
                }
                Content::Optional(option) if field.packing.is_none() => {
                    let default = defaults::of_field(self.module, field);
                    let stored = self.define("stored", &format!("{} ?? {default}", value.variable));
                    let site = Site::of_storage(address, &option.storage);
                    self.store(&Given::new(stored, &value.label), &field.ty, &site);
                    let is_present = format!("{0} !== undefined && {0} !== null", value.variable);
                    lengths.push((
                        field,
                        Code::new(is_present, Rank::Binary(BinaryOp::And), Scalar::Bool),
                    ));
                }
                _ => {
                    let report = self.fill_list(plan, own, &value, address);
                    lengths.push((field, Code::atom(format!("{report}.stored"), Scalar::U32)));
                    reports.push((own, report));
                }
            }
        }
        for own in fields() {
            let Content::Count { part, .. } = &own.content else { continue };
            for (_, length) in lengths.iter().filter(|(counted, _)| own.field.counts(counted)) {
                let count = match own.field.ty.lanes().0.on_host() {
                    Scalar::Bool if length.scalar != Scalar::Bool => convert(length, Scalar::U32),
                    scalar => convert(length, scalar),
                };
                self.store_lanes(vec![count], &address.plus(part.bytes.start), &part.codec);
            }
        }
        reports
    }

    /// It comes last, so that even then the bytes are a valid value of the entries that fit.
    pub(super) fn refuse_overflow(&mut self, plan: &RecordPlan<'_>, reports: &[Report<'_>]) {
        for (own, report) in reports {
            if own.list().is_some_and(|list| list.overflow == Overflow::Error) {
                let label = quoted(names::label(plan.name(), &own.field.name));
                self.guard(
                    format!("{report}.dropped > 0"),
                    format!("throw overflow({label}, {report});"),
                );
            }
        }
    }
}
