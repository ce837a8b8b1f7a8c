//! The conversion and the associated items that a user's type gets.

use std::collections::HashMap;
use std::rc::Rc;

use proc_macro2::{Span, TokenStream};
use quote::{format_ident, quote};

use super::converter::Converter;
use super::items::Item;
use super::records::{self, Bound, tuple};
use super::{matching, plain, unpacking, verbatim};
use crate::emit::host::rust::names;
use crate::emit::host::rust::print::{note, number};
use crate::layout::Selection;
use crate::model::{Enum, Kind, Light};
use crate::naming::snake;
use crate::plan::RecordPlan;
use crate::user_type::{Content, Data, Fields, UserType, Variant, Word};

type Variants<'a> = (Span, &'a [Variant], &'a [Word]);

pub(super) fn bind(
    item: &Item<'_>,
    user: &UserType,
    selection: &Selection<'_>,
    plans: &[Rc<RecordPlan<'_>>],
    converter: &mut Converter<'_>,
) -> Option<Bound> {
    let mut bound = match (*item, &user.data) {
        (Item::Record(record), Data::Struct(fields)) => {
            let plan =
                plans.iter().find(|plan| std::ptr::eq(plan.layout.record.as_ref(), record))?;
            records::bind(plan, (user, fields), converter)
        }
        (Item::Kind(light, kind), Data::Struct(fields)) => {
            refuse_wishes(item, user, converter);
            Bound::bare(&names::kind(light, kind), self::kind(light, kind, fields, converter))
        }
        (Item::Light(light), Data::Enum { span, variants, without }) => {
            refuse_wishes(item, user, converter);
            let conversion = self::light(light, (*span, variants, without), converter);
            let bare = Bound::bare(&names::ty(&light.header.name.value), conversion);
            let (module, plain) = (&converter.module, &bare.plain);
            let items = quote! {
                /// Checks the schema's `require` conditions. The packers do not.
                pub fn validate(&self) -> ::core::result::Result<(), #module::PackError> {
                    #module::conversions::#plain(::core::convert::From::from(self)).map_or(::core::result::Result::Ok(()), |light| light.validate())
                }
            };
            Bound { items, ..bare }
        }
        (Item::Enum(item), Data::Enum { span, variants, without }) => {
            enumeration(item, (user, (*span, variants, without)), converter)
        }
        _ => return None,
    };
    // What each method packs, by its name.
    let mut methods = HashMap::new();
    if matches!(item, Item::Record(_)) {
        methods.insert("pack_into".into(), item.name());
    }
    for packing in
        selection.packings.iter().filter(|packing| packing.source.name().value == item.name())
    {
        let (module, plain, ty) =
            (&converter.module, &bound.plain, names::ty(&packing.name().value));
        let name = format_ident!("pack_{}", snake(&packing.name().value).trim_matches('_'));
        if let Some(other) = methods.insert(name.to_string(), packing.name().value.clone()) {
            let message = format!(
                "`{other}` and `{}` both need the method `{name}`\nhelp: rename the packing",
                packing.name()
            );
            converter.mistakes.push((user.item.span, message));
            continue;
        }
        let source = quote!(#module::conversions::#plain(::core::convert::From::from(self)));
        let bytes = quote!([u8; #module::#ty::SIZE]);
        let (returns, body, remark) = match packing.light() {
            Some(_) => (
                quote!(::core::option::Option<#bytes>),
                quote!(#module::#ty::from_light(&#source?).map(|entry| entry.pack())),
                ", unless its kind is skipped",
            ),
            None => (bytes, quote!(#module::#ty::from(&#source).pack()), ""),
        };
        let doc = note(&format!("Its bytes as one `{}`{remark}.", packing.name()));
        bound.items.extend(quote! { #doc #[inline] pub fn #name(&self) -> #returns { #body } });
    }
    Some(bound)
}

fn kind(light: &Light, kind: &Kind, fields: &Fields, converter: &mut Converter<'_>) -> TokenStream {
    let owner = Item::Kind(light, kind).name();
    tuple(&owner, &matching::fields(&owner, &kind.fields, fields, converter.mistakes), converter)
}

fn light(light: &Light, user: Variants<'_>, converter: &mut Converter<'_>) -> TokenStream {
    let indices = matching::variants(
        (&light.header.name.value, "kind"),
        light.kind_names(),
        user,
        converter.mistakes,
    );
    let arms = user.1.iter().zip(indices).map(|(Variant { pattern, content, .. }, index)| {
        let payload = match (content, index.and_then(|index| light.kinds.get(index))) {
            (Content::Fields(fields), Some(own)) => Some(kind(light, own, fields, converter)),
            (Content::Newtype(member), Some(own)) => Some(converter.kind(light, own, member)),
            _ => None,
        };
        let payload = payload.map_or(quote!(()), |kind| quote!(::core::result::Result::Ok(#kind)));
        let value = plain::marked(&plain::chained(index.unwrap_or(light.kinds.len()), payload));
        quote!(#pattern => #value,)
    });
    quote!(match *this { #(#arms)* })
}

fn enumeration(
    item: &Enum,
    (user, variants): (&UserType, Variants<'_>),
    converter: &mut Converter<'_>,
) -> Bound {
    let (owner, names) =
        (&item.header.name.value, item.members.iter().map(|member| member.name.value.as_str()));
    let indices = matching::variants((owner, "value"), names, variants, converter.mistakes);
    let codes = indices.into_iter().map(|index| {
        index.and_then(|index| item.members.get(index)).map_or(0, |member| member.code)
    });
    let codes: Vec<(&Variant, u32)> = variants.1.iter().zip(codes).collect();
    let arms = codes.iter().map(|(Variant { name, pattern, content, .. }, code)| {
if !matches!(content, Content::Fields(fields) if fields.members.is_empty()) {
let message = format!("a value of `{owner}` is only a code, so it can have no bound field and cannot be skipped");
converter.mistakes.push((name.span, message));
}
let value = plain::marked(&number(*code));
quote!(#pattern => #value,)
});
    let mut bound = Bound::bare(&names::ty(owner), quote!(match *this { #(#arms)* }));
    bound.beside.extend(verbatim::of_enum(item, user, &codes, converter.mistakes));
    if user.wishes.unpack.is_some() {
        let (module, form) = (&converter.module, &bound.plain);
        bound.beside.extend(unpacking::of_enum(user, &quote!(#module::conversions::#form), &codes));
        let missing = variants.2.iter().map(|name| {
            (name.span, format!("`unpack` may meet `{}`, so it needs a variant", name.text))
        });
        converter.mistakes.extend(missing);
    }
    bound
}

/// Those that only something with bytes of its own can grant.
fn refuse_wishes(item: &Item<'_>, user: &UserType, converter: &mut Converter<'_>) {
    let wishes = [
        ("unpack", user.wishes.unpack),
        ("updates", user.wishes.updates),
        ("repr_c", user.wishes.repr_c),
    ];
    for (key, span) in wishes {
        let message = format!(
            "`{}` exists only on the host, so it has no `{key}`; bind the struct that it is packed into",
            item.name()
        );
        converter.mistakes.extend(span.map(|span| (span, message)));
    }
}
