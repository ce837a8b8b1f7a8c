//! Plain forms, and the way from each to its generated type.
//!
//! An item's is a mark and a payload. A struct's payload is a tuple of its fields, an enum's is its
//! code, and a light's is a chain of `Result`s, one for each kind, that ends in `()` for no light.

use std::rc::Rc;

use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

use crate::emit::host::rust::print::number;
use crate::emit::host::rust::{names, values};
use crate::keyword::Overflow;
use crate::layout::Selection;
use crate::model::{Field, Light, Record, Role, Type};
use crate::plan::{Content, FieldPlan, Filled, RecordPlan, can_overflow};
use crate::source::fnv1a;

/// The alias of a generated type's plain form, and the function that takes one.
pub(super) fn name(generated: &Ident) -> Ident {
    format_ident!("Plain_{generated}")
}

/// The function that fails if a list inside a plain form has too many entries.
pub(super) fn checker(record: &Record) -> Ident {
    format_ident!("check_{}", names::ty(&record.name().value))
}

/// Pairs a payload with its mark, whose type the compiler infers.
pub(super) fn marked(payload: &TokenStream) -> TokenStream {
    quote!((::core::marker::PhantomData, #payload))
}

/// The kind at `index`, or with the light's count of kinds, no light.
pub(super) fn chained(index: usize, innermost: TokenStream) -> TokenStream {
    (0..index).fold(innermost, |inner, _| quote!(::core::result::Result::Err(#inner)))
}

/// The mark tells apart items whose payloads have one type.
fn form(
    ty: &Ident,
    identity: &str,
    payload: &TokenStream,
    returns: &TokenStream,
    body: &TokenStream,
) -> TokenStream {
    let (name, mark) = (name(ty), number(fnv1a(&format!("{ty} {identity}")) >> 1));
    quote! {
        pub type #name = (::core::marker::PhantomData<[(); #mark]>, #payload);
        #[inline]
        pub fn #name((_, plain): #name) -> #returns { #body }
    }
}

pub(super) fn declare(selection: &Selection<'_>, plans: &[Rc<RecordPlan<'_>>]) -> TokenStream {
    let enums = selection.enums.iter().filter(|item| !item.is_flags).map(|item| {
        let ty = names::ty(&item.header.name.value);
        let identity: Vec<String> =
            item.members.iter().map(|member| format!("{} {}", member.name, member.code)).collect();
        form(
            &ty,
            &identity.join(" "),
            &quote!(u32),
            &quote!(#ty),
            &quote!(#ty::from_code(plain).unwrap_or_default()),
        )
    });
    let records = plans.iter().map(|plan| {
        let fields: Vec<&Field> = plan.held().map(|held| held.field).collect();
let (ty, checker) = (names::record(plan), checker(&plan.layout.record));
let (form, name, checks) = (structure(&ty, &fields), name(&ty), check_held(plan).into_iter());
quote! {
            #form
            #(#[inline] pub fn #checker((_, plain): &#name) -> Result<(), PackError> { #checks Ok(()) })*
}
});
    enums.chain(records).chain(selection.lights.iter().map(|light| of_light(light))).collect()
}

pub(super) fn part(index: usize) -> TokenStream {
    let index = proc_macro2::Literal::usize_unsuffixed(index);
    quote!(plain.#index)
}

fn structure(ty: &Ident, fields: &[&Field]) -> TokenStream {
    // A nested type fills in its own defaults, so it must not have had another `define`.
    let identity = |field: &&Field| format!("{} {}", field.name, filled(&Filled::omitted(field)));
    let identity: Vec<String> = fields.iter().map(identity).collect();
    let types = fields.iter().map(|field| field_type(field));
    let (mut initializers, mut setters) = (Vec::new(), Vec::new());
    for (index, field) in fields.iter().enumerate() {
        let (name, plain) = (names::field(field), part(index));
        if let (Role::List(_), Type::Array(entry, _)) = (&field.role, &field.ty) {
            let (set, blank, entry) = (
                names::method("set", field, ""),
                values::value(None, entry),
                generated(entry, &quote!(entry)),
            );
            // Too many entries have been refused already, or are meant to be dropped.
            setters.push(quote!(_ = value.#set(&#plain.0.map(|entry| entry.map_or(#blank, |entry| #entry))[..#plain.1.min(#plain.0.len())]);));
        } else {
            let value = generated_field(field, &plain);
            initializers.push(quote!(#name: #value));
        }
    }
    let body = match setters.is_empty() {
        true => quote!(#ty { #(#initializers),* }),
        false => {
            quote!(let mut value = #ty { #(#initializers,)* ..#ty::default() }; #(#setters)* value)
        }
    };
    form(ty, &identity.join(" "), &quote!((#(#types,)*)), &quote!(#ty), &body)
}

fn of_light(light: &Light) -> TokenStream {
    let ty = names::ty(&light.header.name.value);
    let kinds = light.kinds.iter().map(|kind| {
        structure(
            &names::kind(light, kind),
            &kind.fields.iter().map(AsRef::as_ref).collect::<Vec<_>>(),
        )
    });
    let forms = light.kinds.iter().map(|kind| name(&names::kind(light, kind)));
    let payload = forms.clone().rfold(quote!(()), |rest, kind| quote!(Result<#kind, #rest>));
    let arms = forms.enumerate().map(|(index, kind)| {
        let pattern = chained(index, quote!(Ok(kind)));
        quote!(#pattern => Some(#ty::from(#kind(kind))),)
    });
    let struct_expr =
        form(&ty, "", &payload, &quote!(Option<#ty>), &quote!(match plain { #(#arms)* _ => None }));
    quote!(#(#kinds)* #struct_expr)
}

pub(super) fn field_type(field: &Field) -> TokenStream {
    match (&field.role, &field.ty) {
        (Role::List(_), Type::Array(entry, Some(length))) => {
            let (entry, length) = (ty(entry), number(length.value));
            quote!(([Option<#entry>; #length], usize))
        }
        (Role::Optional, inner) => {
            let inner = ty(inner);
            quote!(Option<#inner>)
        }
        (_, other) => ty(other),
    }
}

pub(super) fn ty(of: &Type) -> TokenStream {
    let alias = |item: &str| {
        let alias = name(&names::ty(item));
        quote!(#alias)
    };
    match of {
        Type::Enum(item) if item.is_flags => quote!(u32),
        Type::Enum(item) => alias(&item.header.name.value),
        Type::Struct(record) => alias(&record.name().value),
        Type::Array(entry, length) => {
            let (entry, length) = (ty(entry), length.iter().map(|length| number(length.value)));
            quote!([#entry #(; #length)*])
        }
        Type::Numeric(..) | Type::Atomic(_) => values::ty(of),
    }
}

/// For a field that is no list.
pub(super) fn generated_field(field: &Field, plain: &TokenStream) -> TokenStream {
    if field.role != Role::Optional {
        return generated(&field.ty, plain);
    }
    let entry = generated(&field.ty, &quote!(entry));
    quote!(#plain.map(|entry| #entry))
}

pub(super) fn generated(of: &Type, plain: &TokenStream) -> TokenStream {
    let function = match (of, of.innermost()) {
        (_, Type::Numeric(..) | Type::Atomic(_)) => return plain.clone(),
        (Type::Array(entry, _), _) => {
            let entry = generated(entry, &quote!(entry));
            return quote!(#plain.map(|entry| #entry));
        }
        (Type::Enum(item), _) if item.is_flags => values::ty(of),
        _ => ty(of),
    };
    quote!(#function(#plain))
}

/// The body of a record's checker; `None` if nothing in it can overflow.
pub(super) fn check_held(plan: &RecordPlan<'_>) -> Option<TokenStream> {
    let checks =
        plan.held().enumerate().filter_map(|(index, field)| check_field(field, &part(index)));
    checks.reduce(|all, next| quote!(#all #next))
}

/// The statements that refuse too many entries; `None` if nothing in the field can overflow.
fn check_field(plan: &FieldPlan<'_>, plain: &TokenStream) -> Option<TokenStream> {
    let each = |ty, entries| {
        check(ty, &quote!(entry)).map(|check| quote!(for entry in #entries { #check }))
    };
    match &plan.content {
        Content::List(list) => {
            let name = &list.field.name.value;
            let own = (list.overflow == Overflow::Error).then(|| quote! {
                if #plain.1 > #plain.0.len() {
                    return Err(PackError::TooManyEntries { list: #name, capacity: #plain.0.len(), len: #plain.1 });
                }
            });
            let inner = each(list.entry_type, quote!(#plain.0.iter().flatten()));
            (own.is_some() || inner.is_some()).then(|| quote!(#own #inner))
        }
        Content::Optional(_) => each(&plan.field.ty, quote!(#plain.iter())),
        Content::Value(_) | Content::Count { .. } => check(&plan.field.ty, plain),
    }
}

/// The same for a value of a type.
pub(super) fn check(of: &Type, plain: &TokenStream) -> Option<TokenStream> {
    match of {
        Type::Array(entry, _) => {
            check(entry, &quote!(entry)).map(|check| quote!(for entry in #plain.iter() { #check }))
        }
        Type::Struct(record) if can_overflow(of) => {
            let checker = checker(record);
            Some(quote!(#checker(&#plain)?;))
        }
        _ => None,
    }
}

/// A value in its plain form.
pub(super) fn filled(value: &Filled) -> TokenStream {
    match value {
        Filled::Lanes(lanes) => values::numeric(lanes),
        Filled::Code(code) => marked(&values::numeric(code)),
        Filled::Each(entries) => {
            let entries = entries.iter().map(filled);
            quote!([#(#entries),*])
        }
        Filled::Repeat(entry, length) => {
            let (entry, length) = (filled(entry), number(*length));
            quote!([#entry; #length])
        }
        Filled::Fields(fields) => {
            let fields = fields.iter().map(filled);
            marked(&quote!((#(#fields,)*)))
        }
        Filled::EmptyList => quote!((::core::array::from_fn(|_| ::core::option::Option::None), 0)),
        Filled::Absent => quote!(::core::option::Option::None),
    }
}
