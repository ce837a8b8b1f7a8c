//! A shader's constants and macros, against the schema's of the same names.

use std::collections::BTreeMap;

use crate::diagnostic::Diagnostic;
use crate::emit::naming::member_constant;
use crate::foreign::{Constant, Number};
use crate::keyword::Scalar;
use crate::layout::Layout;
use crate::source::Span;

/// By name. Several schemas may each have one.
pub(super) struct Constants<'a>(BTreeMap<String, Vec<(Number, &'a Span)>>);

impl<'a> Constants<'a> {
    /// With those that are generated for enums, flags and kinds.
    pub fn of(layouts: &'a [Layout]) -> Self {
        let mut all: BTreeMap<String, Vec<_>> = BTreeMap::new();
        let mut add = |name: String, value, span| all.entry(name).or_default().push((value, span));
        let code = |code: u32| Number::new(Scalar::U32, code.into());
        for schema in layouts.iter().map(|layout| &layout.schema) {
            for item in &schema.constants {
                let lanes = item.value.lanes.iter().map(|lane| lane.as_float()).collect();
                add(
                    item.header.name.value.clone(),
                    Number::vector(item.value.scalar(), lanes),
                    &item.header.name.span,
                );
            }
            for (item, member) in schema
                .enums
                .iter()
                .flat_map(|item| item.members.iter().map(move |member| (item, member)))
            {
                add(
                    member_constant(&item.header.name, &member.name),
                    code(member.code),
                    &member.name.span,
                );
            }
            for (packing, form) in schema
                .packings
                .iter()
                .flat_map(|packing| packing.forms.iter().map(move |form| (packing, form)))
            {
                form.code.into_iter().for_each(|own| {
                    add(member_constant(packing.name(), &form.name), code(own), &form.name.span)
                });
            }
        }
        Self(all)
    }

    /// `None` if no schema has it.
    pub fn compare(
        &self,
        Constant { name, span, value }: &Constant,
    ) -> Option<Result<(), Diagnostic>> {
        let namesakes = self.0.get(name)?;
        if namesakes.iter().any(|(other, _)| is_same(value, other)) {
            return Some(Ok(()));
        }
        let (other, other_span) = namesakes.first()?;
        let error = Diagnostic::error(format!(
            "`{name}` is {} in the shader, but {} in the schema",
            spell(value),
            spell(other)
        ));
        Some(Err(span.iter().fold(error, Diagnostic::at).label(other_span, "the schema's")))
    }
}

/// Floats as a shader holds them, and integers by their 32 bits.
fn is_same(a: &Number, b: &Number) -> bool {
    let is_float = a.scalar.is_float() || b.scalar.is_float();
    let lane = |(x, y): (&f64, &f64)| {
        if is_float { *x as f32 == *y as f32 } else { x == y || (x - y).abs() == 2_f64.powi(32) }
    };
    a.lanes.len() == b.lanes.len() && a.lanes.iter().zip(&b.lanes).all(lane)
}

fn spell(number: &Number) -> String {
    let lanes = number.lanes.iter().map(|lane| {
        if number.scalar == Scalar::F32 { format!("{:?}", *lane as f32) } else { lane.to_string() }
    });
    let lanes: Vec<String> = lanes.collect();
    if lanes.len() == 1 { lanes.concat() } else { format!("({})", lanes.join(", ")) }
}
