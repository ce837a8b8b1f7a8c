//! A struct or a buffer as plain data.

use proc_macro2::TokenStream;
use quote::quote;

use super::print::{doc, number};
use super::structs::{StructField, plain_struct};
use super::support::{Helper, Support};
use super::{constants, load, names, packers, store, updates, values};
use crate::emit::text::buffer_summary;
use crate::plan::{FieldPlan, RecordPlan};

pub(super) fn declare(plan: &RecordPlan<'_>, support: &Support) -> TokenStream {
    let (ty, header) = (names::record(plan), &plan.layout.record.header);
    let summary = plan
        .buffer
        .map_or_else(|| format!("{} bytes when packed.", plan.layout.size), buffer_summary);
    let members: Vec<StructField> = plan.held().map(|field| member(field, support)).collect();
    let data = plain_struct(&doc(&header.doc, &summary), &ty, &members, support);
    let items = [
        constants::declare(plan),
        packers::declare(plan, support),
        updates::declare(plan, support),
        store::declare(plan, support),
        load::declare(plan, support),
    ];
    let report = packers::report(plan);
    quote! { #data impl #ty { #(#items)* } #report }
}

fn member(plan: &FieldPlan<'_>, support: &Support) -> StructField {
    let field = plan.field;
    let (ty, default) = match (plan.list(), values::ty(&field.ty)) {
        (Some(list), _) => {
            let (entry, capacity) = (values::ty(list.entry_type), list.capacity.map(number));
            let blank = values::value(None, list.entry_type);
            support.need(Helper::BoundedList);
            let (ty, empty) =
                (quote!(BoundedList<#entry, #capacity>), quote!(BoundedList::empty(#blank)));
            match list.is_appended() {
                true => (
                    quote!(support::Appended<#ty>),
                    quote!(support::Appended { entries: #empty, dropped: 0 }),
                ),
                false => (ty, empty),
            }
        }
        (None, ty) if plan.is_optional() => (quote!(Option<#ty>), quote!(None)),
        (None, ty) => (ty, values::value(field.default.as_ref(), &field.ty)),
    };
    let format = field.format.map(|format| format!(", as `{format}`")).unwrap_or_default();
    let remark = if plan.is_optional() { "; `None` stores its defaults" } else { "" };
    let doc =
        doc(&field.doc, &format!("`{}` at byte {}{format}{remark}.", field.ty, plan.bytes.start));
    let serde = match plan.list() {
        Some(list) => {
            support.serde_attribute(list.entry_type, 1 + usize::from(list.is_appended()), true)
        }
        None => support.serde_attribute(&field.ty, plan.is_optional().into(), false),
    };
    StructField { attributes: quote!(#doc #serde), name: names::field(field), ty, default }
}
