//! The implementations of the traits that all buffers, and all structs, share.

use proc_macro2::TokenStream;
use quote::quote;

use super::print::number;
use super::{names, values};
use crate::keyword::Keyword;
use crate::layout::BufferLayout;
use crate::naming::camel;
use crate::plan::{Input, RecordPlan};

/// A type that implements one of them.
pub(super) struct Implementor {
    /// The path of the module that has the traits, with its final `::`.
    pub home: TokenStream,
    pub generics: TokenStream,
    /// With any `where` clause.
    pub ty: TokenStream,
    /// Its packer's error must be converted to that of the traits.
    pub has_own_error: bool,
}

/// How a buffer's trait gets its lists to its packer.
pub(super) struct Lists {
    /// The one that `ty` may use.
    pub lifetime: TokenStream,
    pub ty: TokenStream,
    pub pattern: TokenStream,
    pub arguments: Vec<TokenStream>,
    /// The bytes that they need, if that varies.
    pub size: Option<TokenStream>,
}

impl Lists {
    /// As the generated type takes them.
    pub fn of(plan: &RecordPlan<'_>) -> Self {
        let names: Vec<_> = plan.inputs.iter().map(names::input).collect();
        let types = plan.inputs.iter().map(|input| match input {
            Input::Entries(own) => {
                let entry = values::ty(own.list().map_or(&own.field.ty, |list| list.entry_type));
                quote!(&'a [#entry])
            }
            Input::OptionalStruct(_, packing) => {
                let source = names::ty(&packing.source.name().value);
                quote!(Option<&'a #source>)
            }
            Input::Scene(scene) => {
                let source = names::ty(&scene.source.name().value);
                quote!(&'a [#source])
            }
        });
        let size = plan.growing_list().and_then(|(list, _)| {
            let name = names::input(plan.inputs.iter().find(|input| input.fills(list.field))?);
            let limit = names::capacity(list).map(|capacity| quote!(.min(#capacity)));
            Some(quote!(Self::size_for(#name.len() #limit)))
        });
        let arguments: Vec<_> = names.iter().map(|name| quote!(#name)).collect();
        Self {
            lifetime: quote!('a),
            ty: tuple(&types.collect::<Vec<_>>()),
            pattern: tuple(&arguments),
            arguments,
            size,
        }
    }
}

fn tuple(parts: &[TokenStream]) -> TokenStream {
    match parts {
        [only] => only.clone(),
        _ => quote!((#(#parts),*)),
    }
}

impl Implementor {
    pub fn generated(plan: &RecordPlan<'_>, home: TokenStream, has_own_error: bool) -> Self {
        let ty = names::record(plan);
        Self { home, generics: quote!(), ty: quote!(#ty), has_own_error }
    }

    pub fn implement(&self, plan: &RecordPlan<'_>, lists: &Lists) -> TokenStream {
        let Self { home, generics, ty, .. } = self;
        let size = number(plan.layout.size);
        let (name, items) = match plan.buffer {
            Some(layout) => (quote!(Buffer), self.of_buffer(plan, layout, lists)),
            None => (quote!(Struct), self.of_struct(plan)),
        };
        quote! {
            impl #generics #home traits::#name for #ty {
                const SIZE: usize = #size;
                #items
            }
        }
    }

    fn of_struct(&self, plan: &RecordPlan<'_>) -> TokenStream {
        let (home, stride, call) =
            (&self.home, number(plan.layout.stride()), quote!(Self::pack_into(self, out)));
        let body = if self.has_own_error { quote!(Ok(#call?)) } else { call };
        quote! {
            const STRIDE: usize = #stride;
            #[inline]
            fn pack_into(&self, out: &mut [u8]) -> Result<usize, #home PackError> { #body }
        }
    }

    fn of_buffer(
        &self,
        plan: &RecordPlan<'_>,
        layout: &BufferLayout,
        lists: &Lists,
    ) -> TokenStream {
        let (home, buffer, Lists { lifetime, ty, pattern, arguments, size }) =
            (&self.home, &layout.buffer, lists);
        let (name, group, binding) =
            (&buffer.name().value, number(buffer.group), number(buffer.binding));
        let [space, access] =
            [buffer.space.word(), buffer.access.word()].map(|word| names::ident(&camel(word)));
        let size = size.iter().map(|size| {
            quote! {
                fn size_with(&self, #pattern: Self::Lists<'_>) -> usize { #size }
            }
        });
        let call = quote!(Self::pack_into(self, #(#arguments,)* out)?);
        let reported: Vec<_> = plan.arguments().map(|own| names::parameter(own.field)).collect();
        let body = match reported.is_empty() {
            true => quote!(Ok(#home traits::Packed { size: #call, dropped: 0 })),
            false => quote! {
                let report = #call;
                Ok(#home traits::Packed { size: report.size, dropped: #(report.#reported.dropped)+* })
            },
        };
        quote! {

                    const NAME: &'static str = #name;
                    const SPACE: #home traits::Space = #home traits::Space::#space;
                    const ACCESS: #home traits::Access = #home traits::Access::#access;
                    const GROUP: u32 = #group;
                    const BINDING: u32 = #binding;
                    type Lists<#lifetime> = #ty;
        #(#size)*
        #[inline]
                    fn pack_with(&self, #pattern: Self::Lists<'_>, out: &mut [u8]) -> Result<#home traits::Packed, #home PackError> { #body }
                }
    }
}
