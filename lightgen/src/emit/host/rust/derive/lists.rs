//! A buffer's lists, and its options that a packing fills, as a user's type gives them.

use proc_macro2::{Ident, TokenStream};
use quote::quote;

use super::converter::{Converter, Site};
use super::plain;
use crate::emit::host::rust::names;
use crate::emit::host::rust::print::{note, number};
use crate::model::{Field, Role};
use crate::plan::{Filled, RecordPlan};
use crate::user_type::UserField;

pub(super) struct BoundList<'a> {
    field: &'a Field,
    source: Source,
}

enum Source {
    /// The type leaves it out, and this iterator stands in.
    Omitted(TokenStream),
    /// `slice` is the statements that bind `entries`, given `this`.
    Given { slice: TokenStream, entry: Entry },
}

/// How one `entry` of the user's becomes one of the list's.
enum Entry {
    /// By an expression that gives `None` for a skipped kind.
    Packed(TokenStream),
    Plain {
        plain: TokenStream,
        check: Option<TokenStream>,
        convert: TokenStream,
    },
}

impl<'a> BoundList<'a> {
    pub fn new(
        plan: &RecordPlan<'_>,
        field: &'a Field,
        member: Option<&UserField>,
        converter: &mut Converter<'_>,
    ) -> Self {
        let list = plan.lists().find(|list| std::ptr::eq(list.field, field));
        let entry_type = list.map_or(&field.ty, |list| list.entry_type);
        let source = match member {
            None if list.is_some_and(|list| list.is_plain_array) => {
                let (convert, _) = converter.entry_functions(field, entry_type);
                let (value, length) =
                    (plain::filled(&Filled::of(None, entry_type)), number(field.ty.length()));
                Source::Omitted(quote!(::core::iter::repeat_n(#convert(#value), #length)))
            }
            None => Source::Omitted(quote!(::core::iter::empty())),
            Some(member) => {
                let (site, value) = (Site::new(&plan.name().value, field, member), &member.value);
                let entries =
                    converter.entries(&site, field.role == Role::Optional, &quote!(value));
                let entry = match &field.packing {
                    Some(packing) => Entry::Packed(converter.packed(&site, packing)),
                    None => {
                        let plain = converter.value(&site, entry_type, &quote!(entry));
                        let (convert, check) = converter.entry_functions(field, entry_type);
                        Entry::Plain { plain, check, convert }
                    }
                };
                Source::Given { slice: quote!(let value = #value; let entries = #entries;), entry }
            }
        };
        Self { field, source }
    }

    /// The statements that make `name` an iterator of what is stored.
    pub fn iterator(&self, name: &Ident) -> TokenStream {
        match &self.source {
            Source::Omitted(entries) => quote!(let #name = #entries;),
            Source::Given { slice, entry: Entry::Packed(packed) } => {
                quote!(#slice let #name = entries.iter().filter_map(|entry| #packed);)
            }
            Source::Given { slice, entry: Entry::Plain { plain, check, convert } } => {
                let check = check.iter();
                quote! {
                    #slice
                    let #name = entries.iter().map(|entry| #plain);
                    #(::core::clone::Clone::clone(&#name).try_for_each(#check)?;)*
                    let #name = #name.map(#convert);
                }
            }
        }
    }

    pub fn packed_size(&self) -> Option<TokenStream> {
        let size = match &self.source {
            Source::Omitted(_) => quote!(Self::size_for(0)),
            Source::Given { slice, .. } => {
                quote!(let this = self; #slice Self::size_for(entries.len()))
            }
        };
        self.field.ty.is_runtime_array().then(|| {
            quote! {
                /// Enough bytes for [`Self::pack_into`].
                pub fn packed_size(&self) -> usize { #size }
            }
        })
    }

    /// The method that rewrites one entry. An option has none.
    pub fn update(
        &self,
        plan: &RecordPlan<'_>,
        module: &TokenStream,
        returns: &TokenStream,
    ) -> Option<TokenStream> {
        let Source::Given { slice, entry } = &self.source else { return None };
        let (list, name, ty) =
            (&self.field.name.value, names::method("update", self.field, ""), names::record(plan));
        let store = match entry {
            Entry::Packed(packed) => quote! {
                let stored = #packed;
                let stored = stored.ok_or(#module::PackError::Skipped { list: #list })?;
                let index = entries[..index].iter().filter_map(|entry| #packed).count();
            },
            Entry::Plain { plain, check, convert } => {
                let check = check.iter();
                quote!(let plain = #plain; #(#check(plain)?;)* let stored = #convert(plain);)
            }
        };
        let doc = note(&format!(
            "Rewrites what one of this value's own `{list}` is in a packed buffer, and returns the bytes to upload.\n\
             The count stays as it is."
        ));
        (self.field.role != Role::Optional).then(|| quote! {
            #doc
            pub fn #name(&self, index: usize, out: &mut [u8]) -> #returns {
                let this = self;
                #slice
                let entry = entries.get(index).ok_or(#module::PackError::NoSuchEntry { list: #list, index })?;
                #store
                #module::#ty::#name(index, &stored, out)
            }
        })
    }
}
