//! `repr_c`: assertions that a type's memory is already its packed bytes.
//!
//! The ordinary binding has checked each field's scalars, which leaves its place and its size.

use proc_macro2::{Ident, Span, TokenStream};
use quote::{quote, quote_spanned};

use super::converter::{Converter, Site};
use super::matching::Mistakes;
use crate::emit::host::rust::names;
use crate::emit::host::rust::print::number;
use crate::layout::{Declared, FieldLayout, Measures, RecordLayout, Stored, TypeLayout};
use crate::model::{Enum, Field, Role, Shape, Type};
use crate::naming::snake;
use crate::scalar::Scalar;
use crate::source::fnv1a;
use crate::user_type::{Fields, MatrixForm, Member, UserField, UserType, Variant};

/// A type that asserts its memory converts to this, so that one which holds it can rely on that.
fn mark(description: &str) -> TokenStream {
    let hash = number(fnv1a(description) >> 1);
    quote!((::core::marker::PhantomData<[(); #hash]>, (), ()))
}

fn mark_of_struct(layout: &RecordLayout) -> TokenStream {
    mark(&Measures::of(layout).fingerprint())
}

fn publish(mark: &TokenStream, ty: &TokenStream) -> TokenStream {
    quote! {
        #[doc(hidden)]
        impl ::core::convert::From<&#ty> for #mark {
            fn from(_: &#ty) -> Self { (::core::marker::PhantomData, (), ()) }
        }
    }
}

/// An expression that compiles only if `value`, a nested struct or enum, asserts its own memory.
pub(super) fn require_of_nested(
    converter: &mut Converter<'_>,
    site: &Site<'_>,
    ty: &Type,
    value: &TokenStream,
) -> Option<TokenStream> {
    converter.wishes.repr_c.filter(|_| !site.member.is_converted)?;
    let (mark, generated) = match ty {
        Type::Struct(record) => {
            let mut structs = converter.selection.structs.iter();
            (
                mark_of_struct(
                    structs.find(|layout| layout.record.name().value == record.name().value)?,
                ),
                None,
            )
        }
        Type::Enum(item) if !item.is_flags => {
            let name = &item.header.name.value;
            (mark(name), converter.is_shared(name).then(|| names::ty(name)))
        }
        _ => return None,
    };
    let implement = |name: &Ident| {
        let generated = generated.iter();
        quote! {
            #[diagnostic::do_not_recommend]
            impl<T> #name<()> for T where #mark: for<'a> From<&'a T> { fn fit(&self) {} }
            #(#[diagnostic::do_not_recommend] impl #name<bool> for super::#generated { fn fit(&self) {} })*
        }
    };
    let expected = "a type that has `#[lightgen(repr_c)]` too, and the same layout";
    Some(converter.apply(site, expected, (quote!(<Way>), &quote!(())), implement, value))
}

fn assertion(span: Span, condition: &TokenStream, message: &str) -> TokenStream {
    quote_spanned!(span=> const _: () = ::core::assert!(#condition, #message);)
}

/// Whether the compiler promises anything of the type's memory.
fn has_known_memory(user: &UserType, span: Span, mistakes: &mut Mistakes) -> bool {
    let fault = match (user.has_fixed_layout, user.generics.is_empty()) {
        (false, _) => "`repr_c` needs `#[repr(C)]`, or for an enum `#[repr(u32)]`",
        (_, false) => "`repr_c` cannot measure a type with parameters",
        _ => return true,
    };
    mistakes.push((span, fault.into()));
    false
}

/// `codes` has that of each of the user's variants.
pub(super) fn of_enum(
    item: &Enum,
    user: &UserType,
    codes: &[(&Variant, u32)],
    mistakes: &mut Mistakes,
) -> Option<TokenStream> {
    let span = user.wishes.repr_c.filter(|span| has_known_memory(user, *span, mistakes))?;
    let (name, ty) = (&item.header.name, &user.ty);
    let size = assertion(
        span,
        &quote!(::core::mem::size_of::<#ty>() == 4),
        &format!("`{name}` takes 4 bytes"),
    );
    let codes = codes.iter().map(|(Variant { name: variant, blank, .. }, code)| {
        let message = format!("`{name}.{}` has the code {code}", variant.text);
        assertion(variant.span, &quote!((#blank) as u32 == #code), &message)
    });
    let published = publish(&mark(&name.value), ty);
    Some(quote!(#size #(#codes)* #published))
}

pub(super) fn of_record(
    layout: &RecordLayout,
    (user, fields): (&UserType, &Fields),
    pairs: &[(&Field, Option<&UserField>)],
    mistakes: &mut Mistakes,
) -> Option<TokenStream> {
    let span = user.wishes.repr_c.filter(|span| has_known_memory(user, *span, mistakes))?;
    let (owner, ty, size) = (layout.record.name(), &user.ty, number(layout.size));
    let mut code = publish(&mark_of_struct(layout), ty);
    for declared in layout.declared() {
        let field = declared.field;
        let bound =
            pairs.iter().find(|(own, _)| std::ptr::eq(*own, field)).and_then(|(_, bound)| *bound);
        // The user skips a count, which the packer writes, and may skip what only pads.
        let skipped = fields.skipped.iter().find(|own| {
            snake(own.key.to_string().trim_start_matches("r#")) == snake(&field.name.value)
        });
        let (at, label) =
            (bound.map_or(span, |bound| bound.name.span), format!("`{owner}.{}`", field.name));
        match (obstacle(declared, bound), bound.map(|bound| &bound.member).or(skipped)) {
            (Some(reason), _) => {
                mistakes.push((at, format!("{label} cannot be `repr_c`: {reason}")))
            }
            (None, None) => mistakes.push((at, format!("`repr_c` needs a field for {label}"))),
            (None, Some(member)) => {
                code.extend(placement(declared.first, (ty, member), at, &label));
                code.extend(
                    bound
                        .filter(|bound| !bound.is_converted)
                        .and_then(|bound| held_in_place(field, bound)),
                );
            }
        }
    }
    let message = format!("`{owner}` takes {} bytes, padding included", layout.size);
    code.extend(assertion(span, &quote!(::core::mem::size_of::<#ty>() == #size), &message));
    Some(code)
}

/// Why the field's memory would not be its bytes, even in the right place.
fn obstacle(
    Declared { field, first, .. }: Declared<'_>,
    bound: Option<&UserField>,
) -> Option<&'static str> {
    if field.ty.is_runtime_array() {
        return Some("a runtime array has no fixed size; bind the struct of its entries");
    }
    if !field.hoisted.is_empty() {
        return Some("it is flattened");
    }
    let bound = bound?;
    let is_encoded = field.coding.is_some()
        || matches!(field.ty.innermost(), Type::Numeric(Scalar::Bool | Scalar::F16, _));
    let is_encoded = is_encoded || field.role == Role::Optional;
    if bound.is_converted {
        let needs_converting = is_encoded || field.row_major || has_gaps(&first.ty);
        return (!needs_converting)
            .then_some("its bytes are its value, so `with` would make `pack` and a cast differ");
    }
    if is_encoded {
        return Some("its bytes are not its value; hold the bytes, and convert them with `with`");
    }
    let is_matrix = matches!(field.ty.innermost(), Type::Numeric(_, Shape::Matrix { .. }));
    let is_transposed = is_matrix && field.row_major != (bound.matrix == MatrixForm::IntoRows);
    is_transposed.then_some("one of the two lies row by row, and the other column by column")
}

fn has_gaps(ty: &TypeLayout) -> bool {
    match &ty.stored {
        Stored::Matrix(matrix) => matrix.stride > matrix.vector_size(),
        Stored::Array { element, stride, .. } => *stride > element.size() || has_gaps(element),
        _ => false,
    }
}

/// A `Vec` or a reference may happen to have the size of the array.
fn held_in_place(field: &Field, bound: &UserField) -> Option<TokenStream> {
    let (ty, length) = (&bound.member.ty, number(field.ty.lengths().next()?));
    Some(
        quote_spanned!(bound.type_span=> const _: fn(#ty) = |entries| { let _: [_; #length] = entries; };),
    )
}

fn placement(
    placed: &FieldLayout,
    (owner, Member { key, ty }): (&TokenStream, &Member),
    span: Span,
    label: &str,
) -> TokenStream {
    let (offset, size) = (placed.offset, placed.ty.size());
    // A vector of three may have a fourth lane, as glam's `Vec3A` does.
    let has_spare_lane = matches!(placed.field.ty, Type::Numeric(_, Shape::Vector(3)))
        && placed.field.coding.is_none();
    let sizes = [size].into_iter().chain(has_spare_lane.then_some(size / 3 * 4)).map(number);
    let start = number(offset);
    let checks = [
        assertion(
            span,
            &quote!(::core::mem::offset_of!(#owner, #key) == #start),
            &format!("{label} must be at byte {offset}"),
        ),
        assertion(
            span,
            &quote!(::core::matches!(::core::mem::size_of::<#ty>(), #(#sizes)|*)),
            &format!("{label} must take {size} bytes"),
        ),
    ];
    checks.into_iter().collect()
}
