//! What a type gets that is bound to a struct or a buffer.

use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

use super::converter::Converter;
use super::lists::BoundList;
use super::{matching, plain, unpacking, verbatim};
use crate::emit::host::rust::print::{note, number};
use crate::emit::host::rust::traits::{Implementor, Lists};
use crate::emit::host::rust::{constants, names};
use crate::keyword::Space;
use crate::model::Field;
use crate::plan::RecordPlan;
use crate::user_type::{Fields, UserField, UserType};

pub(super) struct Bound {
    pub plain: Ident,
    /// The code that converts `this` to the plain form.
    pub conversion: TokenStream,
    /// Its associated items.
    pub items: TokenStream,
    /// The implementations and assertions that go beside it.
    pub beside: TokenStream,
    /// The generated types that the items return.
    pub exports: Vec<Ident>,
}

impl Bound {
    pub fn bare(generated: &Ident, conversion: TokenStream) -> Self {
        Self {
            plain: plain::name(generated),
            conversion,
            items: quote!(),
            beside: quote!(),
            exports: Vec::new(),
        }
    }
}

pub(super) fn tuple(
    owner: &str,
    pairs: &[(&Field, Option<&UserField>)],
    converter: &mut Converter<'_>,
) -> TokenStream {
    let values = pairs.iter().map(|(field, member)| converter.field(owner, field, *member));
    plain::marked(&quote!((#(#values,)*)))
}

pub(super) fn bind(
    plan: &RecordPlan<'_>,
    (user, fields): (&UserType, &Fields),
    converter: &mut Converter<'_>,
) -> Bound {
    let (owner, ty, module) = (&plan.name().value, names::record(plan), converter.module.clone());
    let pairs = matching::fields(owner, &plan.layout.record.fields, fields, converter.mistakes);
    let is_argument = |field: &Field| plan.arguments().any(|own| std::ptr::eq(own.field, field));
    let (lists, held): (Vec<_>, Vec<_>) =
        pairs.iter().copied().partition(|(field, _)| is_argument(field));
    let mut bound = Bound {
        items: constants::declare(plan),
        ..Bound::bare(&ty, tuple(owner, &held, converter))
    };
    let lists: Vec<_> = lists
        .iter()
        .map(|(field, member)| BoundList::new(plan, field, *member, converter))
        .collect();
    let companion = &user.companion;
    if !lists.is_empty() {
        bound.exports.extend([names::companion(owner, "Report"), names::ident("ListReport")]);
    }
    if plan.buffer.is_some_and(|layout| layout.buffer.space == Space::Loose) {
        bound.exports.extend([names::companion(owner, "Program"), names::ident("LooseUniform")]);
        let (home, count) = (
            if converter.is_shared(owner) { quote!(#companion::shared) } else { module.clone() },
            number(plan.uploads().map_or(0, |own| own.calls.len() as u64)),
        );
        bound.items.extend(quote! {
            /// Every uniform, so that their locations can be looked up once.
            pub const UNIFORMS: [#companion::LooseUniform; #count] = #home::#ty::UNIFORMS;
        });
    }
    bound.items.extend(packers(plan, &lists, user, converter));
    bound.items.extend(updates(plan, &lists, user, converter));
    if user.wishes.unpack.is_some() {
        let (method, conversion) = unpacking::of_record(plan, (user, fields), &pairs, converter);
        bound.items.extend(method);
        bound.beside.extend(conversion);
    }
    bound.beside.extend(verbatim::of_record(
        plan.layout,
        (user, fields),
        &pairs,
        converter.mistakes,
    ));
    bound.beside.extend(user.module.as_ref().map(|_| shared_trait(plan, user)));
    bound
}

fn packers(
    plan: &RecordPlan<'_>,
    lists: &[BoundList<'_>],
    user: &UserType,
    converter: &Converter<'_>,
) -> TokenStream {
    let (module, companion, report) =
        (&converter.module, &user.companion, names::companion(&plan.name().value, "Report"));
    let (result, error) = (quote!(::core::result::Result), quote!(#module::PackError));
    let (size, plain) = (number(plan.layout.size), plain::name(&names::record(plan)));
    let outcome = if lists.is_empty() { quote!(usize) } else { quote!(#companion::#report) };
    let pack = match (plan.layout.runtime_array(), lists.is_empty()) {
        (Some(_), _) => quote!(),
        (None, true) if plain::check_held(plan).is_none() => quote! {
            pub fn pack(&self) -> [u8; #size] {
                #module::conversions::#plain(::core::convert::From::from(self)).pack()
            }
        },
        (None, true) => quote! {
            pub fn pack(&self) -> #result<[u8; #size], #error> {
                let mut out = [0; #size];
                self.pack_into(&mut out).map(|_| out)
            }
        },
        (None, false) => quote! {
            pub fn pack(&self) -> #result<([u8; #size], #outcome), #error> {
                let mut out = [0; #size];
                self.pack_into(&mut out).map(|report| (out, report))
            }
        },
    };
    let doc = (!pack.is_empty()).then(|| note("The bytes that a shader reads."));
    let packed_size = lists.iter().filter_map(BoundList::packed_size);
    let arguments: Vec<_> = (0..lists.len()).map(|index| format_ident!("list_{index}")).collect();
    let steps = lists.iter().zip(&arguments).map(|(list, name)| list.iterator(name));
    // The packer is this expansion's own, since the module's takes no iterators.
    let as_shared = (!lists.is_empty() && converter.is_shared(&plan.name().value)).then(|| {
        let names = plan.arguments().map(|own| names::parameter(own.field));
        quote!(.map(|own| #companion::#report {
            size: own.size,
            #(#names: #companion::ListReport { stored: own.#names.stored, dropped: own.#names.dropped },)*
        }))
    });
    let fields = held_fields(plan, module);
    quote! {
        #(#packed_size)*
        #doc
        #pack
        /// Writes the start of `out`, reading none of it, and says how much it wrote.
        #[inline]
        pub fn pack_into(&self, out: &mut [u8]) -> #result<#outcome, #error> {
            #fields
            #(#steps)*
            #module::conversions::#plain(plain).pack_into(#(#arguments,)* out) #as_shared
        }
    }
}

/// The statements that give `this` and its checked `plain` form.
fn held_fields(plan: &RecordPlan<'_>, module: &TokenStream) -> TokenStream {
    let checker = plain::check_held(plan).map(|_| plain::checker(&plan.layout.record)).into_iter();
    quote! {
        let this = self;
        let plain = ::core::convert::From::from(this);
        #(#module::conversions::#checker(&plain)?;)*
    }
}

fn updates(
    plan: &RecordPlan<'_>,
    lists: &[BoundList<'_>],
    user: &UserType,
    converter: &mut Converter<'_>,
) -> Option<TokenStream> {
    let (span, module) = (user.wishes.updates?, &converter.module);
    if lists.is_empty() {
        let message =
            format!("`{}` is no buffer with lists, so `pack_into` is its only update", plan.name());
        converter.mistakes.push((span, message));
    }
    let returns = quote!(::core::result::Result<::core::ops::Range<usize>, #module::PackError>);
    let fields = plan.held_bytes.as_ref().map(|_| {
        let (fields, plain) = (held_fields(plan, module), plain::name(&names::record(plan)));
        quote! {
            /// Rewrites all but the lists and their counts in a packed buffer, and returns the bytes to upload.
            pub fn update_fields(&self, out: &mut [u8]) -> #returns {
                #fields
                #module::conversions::#plain(plain).update_fields(out)
            }
        }
    });
    let entries = lists.iter().filter_map(|list| list.update(plan, module, &returns));
    Some(quote!(#fields #(#entries)*))
}

fn shared_trait(plan: &RecordPlan<'_>, user: &UserType) -> TokenStream {
    let UserType { companion, generics, ty, where_clause, .. } = user;
    let implementor = Implementor {
        home: quote!(#companion::shared::),
        generics: generics.clone(),
        ty: quote!(#ty #where_clause),
        has_own_error: false,
    };
    let size = plan.growing_list().map(|_| quote!(self.packed_size()));
    let lists = Lists {
        lifetime: quote!('lightgen_lists),
        ty: quote!(()),
        pattern: quote!(()),
        arguments: Vec::new(),
        size,
    };
    let implementation = implementor.implement(plan, &lists);
    quote!(const _: () = { use ::core::result::Result::{self, Ok}; #implementation };)
}
