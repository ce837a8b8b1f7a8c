//! The WebGL 2 calls that upload a `loose` buffer.

use super::body::Body;
use super::memory::Address;
use super::module::Module;
use super::names::{self, Companion};
use super::text::{array, jsdoc};
use crate::emit::host::braces::sites::Address as _;
use crate::layout::WORD;
use crate::model::Shape;
use crate::plan::{Due, RecordPlan, Upload, Uploads};
use crate::scalar::Scalar;

pub(super) fn declare(
    module: &Module<'_>,
    plan: &RecordPlan<'_>,
    Uploads { counts, calls }: &Uploads,
) {
    let (mut body, name) = (Body::new(module), plan.name());
    let (gl, program) = (
        body.parameter("gl", "UniformContext<Program, Location>"),
        body.parameter("program", "Program"),
    );
    let uniform = body.local("uniform");
    let find = format!("({uniform}) => {gl}.getUniformLocation({program}, {uniform}.name)");
    let locations = body.define("locations", &format!("{}.UNIFORMS.map({find})", names::ty(name)));
    let (before, bytes) =
        (body.define("counts", &array(vec![0; counts.len()])), body.local("bytes"));
    let upload = body.block(|body| {
        let (address, _) = body.address_to_read(&bytes, plan.layout.size, &name.value);
        let count = |index: usize| {
            counts
                .get(index)
                .map(|own| address.plus(own.start).load(Scalar::U32).text)
                .unwrap_or_default()
        };
        for (index, call) in calls.iter().enumerate() {
            let location = format!("{locations}[{index}]");
            let is_due = match call.due {
                Due::Always => String::new(),
                Due::CountChanged(own) => format!(" && {} !== {before}[{own}]", count(own)),
                Due::CountIsNotZero(own) => format!(" && {} !== 0", count(own)),
            };
            body.guard(
                format!("{location}{is_due}"),
                format!("{gl}.{};", gl_call(call, &location, &address)),
            );
        }
        (0..counts.len())
            .for_each(|index| body.effect(format!("{before}[{index}] = {};", count(index))));
    });
    body.compound(vec![(format!("return ({bytes}) => {{"), upload)], "};");
    let note = format!(
        "A function that sets a linked program's uniforms from the bytes of `{}`.\n\
         Make one for each program, and call it while that program is in use. It leaves out a counted\n\
         list or option while that is empty, and a count while the program already holds it.",
        Companion::Pack.of(name)
    );
    let head = format!("{}<Program, Location>", Companion::Uploader.of(name));
    body.export(&jsdoc("", &note), &head, "(bytes: Bytes) => void");
}

fn gl_call(
    Upload { scalar, shape, bytes, .. }: &Upload,
    location: &str,
    buffer: &Address,
) -> String {
    let (suffix, view) = match scalar {
        Scalar::I32 | Scalar::Bool => ("iv", &buffer.views.ints),
        Scalar::U32 => ("uiv", &buffer.views.words),
        _ => ("fv", &buffer.views.floats),
    };
    let (size, transpose) = match shape {
        Shape::Matrix { columns, rows } if columns == rows => {
            (format!("Matrix{columns}"), ", false")
        }
        Shape::Matrix { columns, rows } => (format!("Matrix{columns}x{rows}"), ", false"),
        _ => (shape.lanes().to_string(), ""),
    };
    let (start, length) =
        (buffer.plus(bytes.start).word().unwrap_or_default(), (bytes.end - bytes.start) / WORD);
    format!("uniform{size}{suffix}({location}{transpose}, {view}, {start}, {length})")
}
