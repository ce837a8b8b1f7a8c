//! A struct or a buffer as plain data, with the private functions that store and load it.

use proc_macro2::{Ident, TokenStream};
use quote::quote;

use super::codec::{Codec, range};
use super::print::{doc, number};
use super::support::{Helper, Support};
use super::{constants, names, packers, values};
use crate::emit::text::buffer_summary;
use crate::keyword::{Overflow, Scalar};
use crate::layout::{BufferLayout, FieldLayout, RecordLayout, Stored, Stretch};
use crate::model::{Role, Type};

/// A buffer's array of more bytes than this is passed like a list, to keep it off the stack.
const LARGEST_ARRAY_FIELD: u64 = 64 << 10;

/// A struct or a buffer.
pub(super) struct Subject<'a> {
    pub layout: &'a RecordLayout,
    pub buffer: Option<&'a BufferLayout>,
}

/// An array that takes any number of entries.
pub(super) struct List<'a> {
    pub placed: &'a FieldLayout,
    pub field: &'a crate::model::Field,
    pub entry_type: &'a Type,
    pub entry: Codec,
    pub stride: u64,
    pub overflow: Overflow,
    pub capacity: Option<u64>,
}

impl<'a> Subject<'a> {
    pub fn of_struct(layout: &'a RecordLayout) -> Self {
        Self { layout, buffer: None }
    }

    pub fn of_buffer(buffer: &'a BufferLayout) -> Self {
        Self { layout: &buffer.record, buffer: Some(buffer) }
    }

    pub fn ty(&self) -> Ident {
        names::ty(&self.layout.record.name().value)
    }

    pub fn list(&self, placed: &'a FieldLayout) -> Option<List<'a>> {
        let field = placed.field.as_ref();
        let (Stored::Array { element, length, stride }, Type::Array(entry_type, _)) =
            (&placed.ty.stored, &field.ty)
        else {
            return None;
        };
        let is_large = self.buffer.is_some() && placed.ty.size() > LARGEST_ARRAY_FIELD;
        let overflow = match field.role {
            Role::List(overflow) => overflow,
            _ if is_large && field.default.is_none() => Overflow::Error,
            _ => return None,
        };
        let capacity = match self.buffer {
            Some(buffer) => buffer.capacity(placed),
            None => length.as_ref().map(|length| length.value),
        };
        Some(List {
            placed,
            field,
            entry_type,
            entry: Codec::of(element),
            stride: *stride,
            overflow,
            capacity,
        })
    }

    pub fn lists(&self) -> impl Iterator<Item = List<'a>> {
        self.layout.fields.iter().filter_map(|placed| self.list(placed))
    }

    /// A buffer's lists, which its packer takes beside `self`. A struct holds its own.
    pub fn arguments(&self) -> impl Iterator<Item = List<'a>> {
        self.lists().filter(|_| self.buffer.is_some())
    }

    /// The fields of the Rust struct.
    fn held(&self) -> impl Iterator<Item = &'a FieldLayout> {
        self.layout.fields.iter().filter(|placed| {
            let is_argument = self.buffer.is_some() && self.list(placed).is_some();
            !is_argument && !matches!(placed.field.role, Role::Count { .. })
        })
    }

    /// Whether `load` returns a `Result`.
    pub fn load_is_fallible(&self) -> bool {
        self.held().any(|placed| self.list(placed).is_some() || Codec::of(&placed.ty).is_fallible)
    }

    /// A slice of the entries to store in the list called `name`.
    fn entries_of(&self, name: &str) -> TokenStream {
        let lists = self.layout.record.fields.iter().filter(|field| field.name.value == name);
        let entries =
            lists.map(|field| match (self.buffer, names::parameter(field), names::field(field)) {
                (Some(_), parameter, _) => quote!(#parameter),
                (None, _, field) => quote!(self.#field),
            });
        entries.collect()
    }

    /// An iterator that loads a list's live entries from `bytes`.
    pub fn load_entries(&self, list: &List<'_>, support: &Support) -> TokenStream {
        let (stride, loader) = (number(list.stride), list.entry.loader(support));
        let (start, bytes) = (number(list.placed.offset), range(list.placed.bytes()));
        let (slots, available) = if list.field.ty.is_runtime_array() {
            (quote!(bytes[#start..].chunks_exact(#stride)), quote!(bytes[#start..].len() / #stride))
        } else {
            let capacity = names::field_constant(list.field, "CAPACITY");
            (quote!(bytes[#bytes].chunks(#stride)), quote!(Self::#capacity))
        };
        let live = self.layout.count_of(list.field).map(|count| {
            let (name, ty, bytes) =
                (&list.field.name.value, values::ty(&count.field.ty), range(count.bytes()));
            let cast =
                (!matches!(count.field.ty, Type::Numeric(Scalar::F64, _))).then(|| quote!(as f64));
            let count = quote!(load::<#ty>(&bytes[#bytes]) #cast);
            support.call(
                Helper::CheckedCount,
                quote!(.take(checked_count(#name, #count, #available)?)),
            )
        });
        quote!(#slots #live.map(#loader))
    }
}

impl List<'_> {
    pub fn parameter(&self) -> TokenStream {
        let (name, entry) = (names::parameter(self.field), values::ty(self.entry_type));
        quote!(#name: &[#entry])
    }
}

pub(super) fn declare(subject: &Subject<'_>, support: &Support) -> TokenStream {
    let (ty, header) = (subject.ty(), &subject.layout.record.header);
    let summary = subject
        .buffer
        .map_or_else(|| format!("{} bytes when packed.", subject.layout.size), buffer_summary);
    let item_doc = doc(&header.doc, &summary);
    let (mut fields, mut defaults) = (Vec::new(), Vec::new());
    for placed in subject.held() {
        let (field, name) = (&placed.field, names::field(&placed.field));
        let (ty, default) = match subject.list(placed) {
            Some(list) => {
                let (entry, capacity) = (values::ty(list.entry_type), list.capacity.map(number));
                let blank = values::initial(None, list.entry_type);
                support.need(Helper::BoundedList);
                (quote!(BoundedList<#entry, #capacity>), quote!(BoundedList::empty(#blank)))
            }
            None => (values::ty(&field.ty), values::initial(field.default.as_ref(), &field.ty)),
        };
        let format = if field.float_bits { ", as the bits of a float" } else { "" };
        let doc = doc(&field.doc, &format!("`{}` at byte {}{format}.", field.ty, placed.offset));
        fields.push(quote!(#doc pub #name: #ty));
        defaults.push(quote!(#name: #default));
    }
    let (constants, packers) = (constants::declare(subject), packers::declare(subject, support));
    let (store, load, report) =
        (store(subject, support), load(subject, support), packers::report(subject));
    quote! {
        #item_doc
        #[derive(Clone, Copy, Debug, PartialEq)]
        pub struct #ty {
            #(#fields,)*
        }

        impl Default for #ty {
            fn default() -> Self {
                Self { #(#defaults,)* }
            }
        }

        impl #ty {
            #constants
            #packers
            #store
            #load
        }

        #report
    }
}

/// Writes every byte once, in rising order, as write-combined memory likes it.
fn store(subject: &Subject<'_>, support: &Support) -> TokenStream {
    let statements = subject.layout.stretches().into_iter().map(|stretch| match stretch {
        Stretch::Field(placed) => store_field(subject, placed, support),
        Stretch::Padding(bytes) => {
            let bytes = range(bytes);
            quote!(out[#bytes].fill(0))
        }
    });
    let parameters = subject.arguments().map(|list| list.parameter());
    quote! {
        #[inline]
        fn store(&self, #(#parameters,)* out: &mut [u8]) {
            #(#statements;)*
        }
    }
}

fn store_field(subject: &Subject<'_>, placed: &FieldLayout, support: &Support) -> TokenStream {
    let (field, start) = (&placed.field, number(placed.offset));
    let bytes = if field.ty.is_runtime_array() { quote!(#start..) } else { range(placed.bytes()) };
    let (out, name) = (quote!(&mut out[#bytes]), names::field(field));
    if let Some(list) = subject.list(placed) {
        let (borrow, entries) =
            (subject.buffer.is_none().then(|| quote!(&)), subject.entries_of(&field.name.value));
        return list.entry.store_entries(&quote!(#borrow #entries), &out, list.stride, support);
    }
    let value = match &field.role {
        Role::Count { list } => {
            let (entries, ty) = (subject.entries_of(list), values::ty(&field.ty));
            quote!(&(#entries.len() as #ty))
        }
        _ => quote!(&self.#name),
    };
    Codec::of(&placed.ty).store(&value, &out, support)
}

fn load(subject: &Subject<'_>, support: &Support) -> TokenStream {
    let fields = subject.held().map(|placed| {
        let name = names::field(&placed.field);
        if let Some(list) = subject.list(placed) {
            let (blank, entries) =
                (values::initial(None, list.entry_type), subject.load_entries(&list, support));
            let wrap = (!list.entry.is_fallible).then(|| quote!(.map(Ok)));
            return quote!(#name: BoundedList::collect(#blank, #entries #wrap)?);
        }
        let (codec, bytes) = (Codec::of(&placed.ty), range(placed.bytes()));
        let (value, check) =
            (codec.load(&quote!(&bytes[#bytes]), support), codec.is_fallible.then(|| quote!(?)));
        quote!(#name: #value #check)
    });
    let fields: Vec<_> = fields.collect();
    let bytes = if fields.is_empty() { quote!(_) } else { quote!(bytes) };
    match subject.load_is_fallible() {
        true => {
            quote! { fn load(#bytes: &[u8]) -> Result<Self, PackError> { Ok(Self { #(#fields,)* }) } }
        }
        false => quote! { fn load(#bytes: &[u8]) -> Self { Self { #(#fields,)* } } },
    }
}
