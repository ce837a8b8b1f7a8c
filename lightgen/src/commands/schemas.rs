//! The commands that read one schema.

use std::fmt::Display;
use std::path::Path;

use super::answer::Answer;
use crate::compile::{self, Compiler};
use crate::diagnostic::{Diagnostic, Diagnostics, Error};
use crate::layout::Layout;
use crate::report::Plot;
use crate::source::Span;
use crate::targets::Side;
use crate::{Builder, report, values};

pub fn layout_report(builder: &Builder, as_json: bool) -> Result<Answer<String>, Error> {
    answer(builder, |layout, diagnostics| {
        let items = layout.select(Side::Host, |_| true);
        if as_json { diagnostics.ok(report::json(&items)) } else { Some(report::table(&items)) }
    })
}

pub fn placed_schema(builder: &Builder) -> Result<Answer<String>, Error> {
    answer(builder, |layout, diagnostics| {
        diagnostics.ok(report::placed(layout, layout.schema.text.as_ref().map_or("", Span::text)))
    })
}

pub fn pack(builder: &Builder, buffer: &str, file: &Path) -> Result<Answer<Vec<u8>>, Error> {
    answer(builder, |layout, diagnostics| {
        values::pack(
            layout,
            diagnostics.ok(values::buffer_named(layout, buffer))?,
            file,
            diagnostics,
        )
    })
}

/// The values are decoded as they are shown, so they take no memory.
pub fn unpack(
    builder: &Builder,
    buffer: &str,
    file: &Path,
) -> Result<Answer<impl Display + use<>>, Error> {
    let (layout, mut compiler) = only_layout(builder)?;
    let content = values::unpack(layout, buffer, file, &mut compiler.diagnostics)?;
    Answer::of(content, compiler)
}

pub fn plot(builder: &Builder, request: &Plot) -> Result<Answer<String>, Error> {
    let fields = compile::assignments("set", &request.fields)?;
    answer(builder, |layout, diagnostics| {
        diagnostics.ok(report::plot(&layout.schema, request, &fields))
    })
}

pub fn call_function(
    builder: &Builder,
    function: &str,
    calls: &Path,
) -> Result<Answer<Vec<Vec<f64>>>, Error> {
    answer(builder, |layout, diagnostics| {
        diagnostics.ok(values::call(&layout.schema, function, calls))
    })
}

/// Runs `command` on the one schema. It gives `None` only after reporting an error.
fn answer<T: Default>(
    builder: &Builder,
    command: impl FnOnce(&Layout, &mut Diagnostics) -> Option<T>,
) -> Result<Answer<T>, Error> {
    let (layout, mut compiler) = only_layout(builder)?;
    Answer::of(command(&layout, &mut compiler.diagnostics).unwrap_or_default(), compiler)
}

fn only_layout(builder: &Builder) -> Result<(Layout, Compiler), Error> {
    let [schema] = &builder.schemas[..] else {
        return Err(Diagnostic::error("this takes one schema").into());
    };
    let mut compiler = builder.compiler()?;
    Ok((compiler.lay_out(schema)?, compiler))
}
