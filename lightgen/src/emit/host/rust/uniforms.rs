//! The GL calls that upload a `loose` buffer.

use proc_macro2::TokenStream;
use quote::quote;

use super::names;
use super::print::{hex, note, number, range};
use super::support::{Helper, Support};
use crate::plan::{Due, RecordPlan, Upload, Uploads};
use crate::scalar::Scalar;

pub(super) fn declare(plan: &RecordPlan<'_>, uploads: &Uploads, support: &Support) -> TokenStream {
    support.need(Helper::Uniforms);
    support.need(Helper::Tight(Scalar::U32));
    let Uploads { counts, calls } = uploads;
    let table = calls.iter().enumerate().map(|(index, call)| entry(call, index));
    let conditions = calls.iter().map(|call| match call.due {
        Due::Always => quote!(true),
        Due::CountChanged(count) => {
            let count = number(count as u64);
            quote!(self.counts[#count] != before[#count])
        }
        Due::CountIsNotZero(count) => {
            let count = number(count as u64);
            quote!(self.counts[#count] != 0)
        }
    });
    let (ty, program) = (names::record(plan), names::companion(&plan.name().value, "Program"));
    let (uniform_count, count_count) = (number(calls.len() as u64), number(counts.len() as u64));
    let loads = counts.iter().map(range);
    let remember = (!counts.is_empty()).then(|| quote!(let before = ::core::mem::replace(&mut self.counts, [#(load(&bytes[#loads])),*]);));
    let doc = note(&format!(
        "What one GL program holds of [`{ty}`]. Keep one for each program, from when it is linked."
    ));
    quote! {
        impl #ty {
            /// Every uniform, so that their locations can be looked up once.
            pub const UNIFORMS: [LooseUniform; #uniform_count] = [#(#table),*];
        }

        #doc
        #[derive(Clone, Debug, PartialEq, Eq)]
        pub struct #program {
            counts: [u32; #count_count],
        }

        impl Default for #program {
            fn default() -> Self {
                Self { counts: [0; #count_count] }
            }
        }

        impl #program {
            /// The calls that bring the program up to date with packed `bytes`. Make them all.
            ///
            /// A counted list or option is left out while it is empty, and a count while the program
            /// already holds it.
            pub fn calls<'a>(&mut self, bytes: &'a [u8; #ty::SIZE]) -> impl Iterator<Item = (LooseUniform, &'a [u8])> + use<'a> {
                #remember
                let is_due = [#(#conditions),*];
                let due = #ty::UNIFORMS.into_iter().filter(move |uniform| is_due[uniform.index]);
                due.map(move |uniform| (uniform, &bytes[uniform.offset..][..uniform.size]))
            }
        }
    }
}

fn entry(call @ Upload { name, entries, bytes, .. }: &Upload, index: usize) -> TokenStream {
    let gl_type = hex(call.gl_type());
    let [index, entries, offset, size] =
        [index as u64, *entries, bytes.start, bytes.end - bytes.start].map(number);
    quote!(LooseUniform { index: #index, name: #name, gl_type: #gl_type, entries: #entries, offset: #offset, size: #size })
}
