//! A vertex: its fields as hosts pack them, and as they arrive in a shader.

use std::rc::Rc;

use super::bindings::{Attribute, Vertex};
use super::definitions::{Buffer, Coding, Field, Header, Record, Role, Type};
use super::fault::{Resolved, fault, report_all};
use super::fields;
use super::scope::Scope;
use super::shape::Shape;
use super::vertex_formats::VertexFormat;
use crate::diagnostic::Diagnostics;
use crate::keyword::{Access, Overflow, RuleName, Space};
use crate::limits::HIGHEST_PLACE;
use crate::scalar::Scalar;
use crate::source::Spanned;
use crate::syntax::{self, Format};

pub(super) fn vertex(
    header: Header,
    written: &syntax::Vertex,
    scope: Scope<'_>,
    diagnostics: &mut Diagnostics,
) -> Resolved<Vertex> {
    let declared = fields::record(header, &written.record, None, scope, diagnostics)?;
    let (fields, formats): (Vec<_>, Vec<_>) =
        report_all(declared.fields.iter().map(|field| stored(field)), diagnostics)?
            .into_iter()
            .unzip();
    let first = written
        .first_location
        .as_ref()
        .map(|first| scope.integer(first, "`first_location`", 0..=HIGHEST_PLACE));
    let first = first.transpose()?.map_or(0, |first| first.value as u32);
    let mut attributes = Vec::new();
    for (position, (field, format)) in fields.iter().zip(formats).enumerate() {
        let arriving = if format.is_some() { Rc::new(decoded(field)) } else { Rc::clone(field) };
        let format = format.unwrap_or(VertexFormat::words(field.stored_lanes().1.lanes() as u8));
        let columns = match field.ty.lanes().1 {
            Shape::Matrix { columns, .. } => (0..columns).map(Some).collect(),
            _ => vec![None],
        };
        for column in columns {
            let location = first + attributes.len() as u32;
            attributes.push(Attribute {
                position,
                arriving: Rc::clone(&arriving),
                column,
                location,
                format,
            });
        }
    }
    // Scalar layout is WebGPU's rule too: a value starts at a multiple of its size, or of 4.
    let record =
        Rc::new(Record { fields, rule: Some(RuleName::Scalar), is_vertex: true, ..declared });
    Ok(Vertex { buffer: Rc::new(list_of(&record)), record, step: written.step, attributes })
}

/// The field in memory, and the hardware's format for it or for each of its columns.
fn stored(field: &Field) -> Resolved<(Rc<Field>, Option<VertexFormat>)> {
    let refuse = |what: &str, help: &str| {
        fault(format!("a vertex cannot hold {what}"), &field.ty_span, help)
    };
    let (scalar, shape) = field.ty.lanes();
    match &field.ty {
        _ if field.role != Role::Value => {
            return refuse("an option, a list or a count", "give it a plain type");
        }
        Type::Struct(_) | Type::Array(..) | Type::Atomic(_) => {
            return refuse(
                &format!("`{}`", field.ty),
                "give each scalar, vector or matrix a field of its own",
            );
        }
        _ if scalar == Scalar::Bool => {
            return refuse("a `bool`", "use `u8` or `u32`");
        }
        _ if scalar.size() == 8 => return refuse("64-bit numbers", "use a 32-bit type"),
        _ if field.is_float_bits() => {
            return refuse("`float_bits`", "remove `format`, since integers arrive as they are");
        }
        Type::Numeric(Scalar::F16, Shape::Matrix { .. }) => {
            return refuse("a matrix of `f16`", "give each column a field of its own");
        }
        _ => {}
    }
    let mut field = field.clone();
    if scalar == Scalar::F16 {
        let format = *field.format.get_or_insert(Format::F16);
        field.ty = Type::Numeric(Scalar::F32, shape);
        field.coding =
            Some(Rc::new(Coding::of_numbers(format, (Scalar::F32, shape), &field.ty_span)?));
    }
    let lanes = if let Shape::Matrix { rows, .. } = shape { rows } else { shape.lanes() as u8 };
    // An enum's format only checks its codes.
    let stated = field.format.filter(|_| field.coding.is_some());
    let small = scalar.is_small().then(|| Format::Bits(8 * scalar.size() as u32));
    let format = VertexFormat::of(scalar.on_host().widened(), lanes, stated.or(small));
    if let Some(size) = format.filter(|_| scalar.is_small()).map(VertexFormat::size) {
        let at_least = |key: Option<Spanned<u64>>, least| {
            key.filter(|own| own.value > least).unwrap_or(field.ty_span.with(least))
        };
        (field.align, field.size) = (
            Some(at_least(field.align.clone(), size.min(4))),
            Some(at_least(field.size.clone(), size)),
        );
    }
    if let (Some(coding), Some(size)) = (&mut field.coding, format.map(VertexFormat::size)) {
        *coding = Rc::new(Coding { size, ..Coding::clone(coding) });
    }
    Ok((Rc::new(field), format))
}

fn decoded(field: &Field) -> Field {
    let ty = match field.ty {
        Type::Numeric(scalar, shape) => Type::Numeric(scalar.widened(), shape),
        ref other => other.clone(),
    };
    Field { doc: field.doc.clone(), ..Field::plain(&field.name, ty, &field.ty_span) }
}

fn list_of(entry: &Rc<Record>) -> Buffer {
    let Header { name, is_imported, .. } = &entry.header;
    let ty = Type::Array(Box::new(Type::Struct(Rc::clone(entry))), None);
    let list = Field {
        role: Role::List(Overflow::Error),
        ..Field::plain(&name.span.with("vertices".into()), ty, &name.span)
    };
    let header = Header {
        name: name.span.with(format!("{name}Buffer")),
        doc: String::new(),
        is_imported: *is_imported,
        uses: [].into(),
    };
    let record = Record {
        header,
        fields: vec![Rc::new(list)],
        aliases: Vec::new(),
        size_pin: None,
        ..**entry
    };
    Buffer {
        record: Rc::new(record),
        space: Space::Vertex,
        rule: RuleName::Scalar,
        group: 0,
        binding: 0,
        instance: None,
        form: Default::default(),
        access: Access::Read,
        max_size: None,
        targets: None,
    }
}
