//! `#[repr(C)]` twins: structs whose memory is the packed bytes, for casting.

use std::rc::Rc;

use proc_macro2::{Ident, TokenStream};
use quote::quote;

use super::derives::{Derives, OF_DATA};
use super::print::{doc, note, number};
use super::support::{Helper, Support};
use super::{links, names, store, values};
use crate::diagnostic::Diagnostic;
use crate::layout::Linked;
use crate::layout::fit::{Body, Fitted, Form, Part};
use crate::layout_rule::LayoutRule;
use crate::model::{Shape, Type};
use crate::naming::{Namespace, camel};
use crate::plan::RecordPlan;
use crate::scalar::Scalar;
use crate::syntax::Twins;

struct Writer<'a> {
    derives: TokenStream,
    types: &'a mut Namespace,
    support: &'a Support,
    items: Vec<TokenStream>,
}

/// `fitted` and `plans` are of one selection, and so in one order.
pub(super) fn declare(
    fitted: &Fitted<'_>,
    plans: &[Rc<RecordPlan<'_>>],
    (twins, linked): (&Twins, &Linked<'_>),
    types: &mut Namespace,
    support: &Support,
) -> Result<TokenStream, Diagnostic> {
    let derives = Derives::new(&twins.derives)?.attribute(&OF_DATA);
    let mut writer = Writer { derives, types, support, items: Vec::new() };
    let structs = fitted.structs.iter().map(|(_, body)| body.as_ref());
    let bodies = structs.chain(fitted.blocks.iter().map(|block| &block.body));
    for (plan, body) in plans.iter().zip(bodies).filter(|(_, body)| !body.members.is_empty()) {
        match linked.owner(plan.name()).filter(|link| link.layout.schema.rust.twins.is_some()) {
            Some(link) => writer
                .items
                .push(links::import(&links::module(link), &[names::twin(&plan.name().value)])),
            None => writer.twin(plan, body),
        }
    }
    Ok(writer.items.into_iter().collect())
}

impl Writer<'_> {
    fn twin(&mut self, plan: &RecordPlan<'_>, body: &Body) {
        let (plain, twin) = (names::record(plan), names::twin(&plan.layout.record.name().value));
        let part = if plan.layout.runtime_array().is_some() { "The fixed part of " } else { "" };
        self.structure(
            &twin,
            &format!("{part}[`{plain}`] as it lies in memory on a little-endian host."),
            body,
        );
        let no_entries: Vec<_> = plan.arguments().map(store::nothing).collect();
        let doc = (!no_entries.is_empty()).then(|| note("Its lists start empty."));
        self.items.push(quote! {
            impl From<&#plain> for #twin {
                #doc
                fn from(value: &#plain) -> Self {
                    let mut bytes = [0; #plain::SIZE];
                    value.store(#(#no_entries,)* &mut bytes);
                    Self::lightgen_load(&bytes)
                }
            }

            impl Default for #twin {
                fn default() -> Self {
                    Self::from(&#plain::default())
                }
            }
        });
    }

    fn structure(&mut self, name: &Ident, summary: &str, body: &Body) {
        let mut scope = Namespace::new("Rust");
        for member in &body.members {
            if let Part::Field(field) = &member.part {
                scope.reserve(&names::field(field).to_string());
            }
        }
        let (mut fields, mut loads, mut checks) = (Vec::new(), Vec::new(), Vec::new());
        for member in &body.members {
            let (field_name, doc) = match &member.part {
                Part::Field(field) => {
                    let mut facts = vec![format!("`{}` at byte {}", field.ty, member.offset)];
                    facts.extend(field.format.map(|format| format!("as `{format}`")));
                    facts.extend(field.row_major.then(|| "row by row".to_owned()));
                    facts.extend(
                        matches!(field.ty.innermost(), Type::Numeric(Scalar::F16, _))
                            .then(|| "as raw bits".to_owned()),
                    );
                    (names::field(field), doc(&field.doc, &format!("{}.", facts.join(", "))))
                }
                _ => (names::ident(&scope.padding()), note("Padding.")),
            };
            let wish = format!(
                "{name}{}",
                camel(field_name.to_string().trim_start_matches("r#").trim_matches('_'))
            );
            let (ty, loader) = self.form(&member.form, &wish);
            let offset = number(member.offset);
            loads.push(match (&member.part, loader) {
                (Part::Padding, _) => zeroes(&field_name, &member.form),
                (_, Loader::Function(function)) => {
                    quote!(#field_name: #function(&bytes[#offset..]))
                }
                (_, Loader::Entries(arguments)) => {
                    quote!(#field_name: load_array(&bytes[#offset..], #arguments))
                }
            });
            checks.push(quote!(assert!(::core::mem::offset_of!(#name, #field_name) == #offset);));
            fields.push(quote!(#doc pub #field_name: #ty));
        }
        let (doc, derives, size) = (note(summary), &self.derives, number(body.size(LayoutRule::C)));
        let bytes = if body.members.iter().all(|member| matches!(member.part, Part::Padding)) {
            quote!(_)
        } else {
            quote!(bytes)
        };
        // A helper's name may join an owner's trailing underscore, or a suffix, to its field's.
        let is_joined = name.to_string().trim_matches('_').contains('_');
        let allowance = is_joined.then(|| quote!(#[allow(non_camel_case_types)]));
        self.items.push(quote! {
            #doc
            #allowance
            #derives
            #[repr(C)]
            pub struct #name {
                #(#fields,)*
            }

            const _: () = {
                assert!(::core::mem::size_of::<#name>() == #size);
                #(#checks)*
            };

            impl #name {
                #[doc(hidden)]
                pub fn lightgen_load(#bytes: &[u8]) -> Self {
                    Self { #(#loads,)* }
                }
            }
        });
    }

    /// The type of `form`, and how to read one. A helper struct is named `wish`.
    fn form(&mut self, form: &Form, wish: &str) -> (TokenStream, Loader) {
        let named = |name: Ident| (quote!(#name), Loader::Function(quote!(#name::lightgen_load)));
        match form {
            Form::Struct(name, _) => named(names::twin(name)),
            Form::Copy(body) | Form::Wrapper(body) => {
                let name = names::ident(&self.types.fresh(wish));
                self.structure(
                    &name,
                    "A struct with the padding that follows it in one field.",
                    body,
                );
                named(name)
            }
            Form::Array(element, length) => {
                let ((entry, loader), length) =
                    (self.form(element, wish), length.iter().map(values::length));
                let ty = quote!([#entry #(; #length)*]);
                if matches!(form.innermost(), Form::Numeric(..)) {
                    return (ty, loader);
                }
                self.support.need(Helper::LoadArray);
                let function = match loader {
                    Loader::Function(function) => function,
                    Loader::Entries(arguments) => quote!(|bytes| load_array(bytes, #arguments)),
                };
                (ty, Loader::Entries(quote!(::core::mem::size_of::<#entry>(), #function)))
            }
            &Form::Numeric(scalar, shape) => self.lanes(scalar, shape),
            &Form::Atomic(scalar) | &Form::RowMajor { scalar, .. } => {
                self.lanes(scalar, Shape::Scalar)
            }
        }
    }

    fn lanes(&self, scalar: Scalar, shape: Shape) -> (TokenStream, Loader) {
        self.support.need(Helper::Tight(scalar));
        let lane = if scalar == Scalar::F16 { quote!(u16) } else { values::scalar(scalar) };
        let count = number(shape.lanes() as u64);
        (
            if shape == Shape::Scalar { lane } else { quote!([#lane; #count]) },
            Loader::Function(quote!(load)),
        )
    }
}

enum Loader {
    Function(TokenStream),
    /// The stride and the function for `load_array`.
    Entries(TokenStream),
}

fn zeroes(name: &Ident, form: &Form) -> TokenStream {
    match form {
        Form::Array(_, Some(length)) => {
            let length = values::length(length);
            quote!(#name: [0; #length])
        }
        _ => quote!(#name: 0),
    }
}
