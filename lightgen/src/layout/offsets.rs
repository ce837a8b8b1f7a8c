//! Gives each field its offset.

use std::collections::{BTreeMap, HashMap};
use std::rc::Rc;

use super::measures::Measures;
use super::placed::{
    BufferLayout, FieldLayout, Layout, Link, Matrix, RecordLayout, Stored, TypeLayout,
    VertexLayout, WORD,
};
use super::{budget, uniforms};
use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::keyword::Space;
use crate::layout_rule::{Cursor, Extent, LayoutRule, ROW};
use crate::limits;
use crate::model::{Bindings, Buffer, Field, Record, Schema, Shape, Type};
use crate::scalar::Scalar;
use crate::source::Span;
use crate::targets::Side;
use std::cell::OnceCell;

pub(crate) fn lay_out(
    (schema, bindings): (Schema, Bindings),
    links: Vec<Rc<Link>>,
    diagnostics: &mut Diagnostics,
) -> Layout {
    let mut linked = HashMap::new();
    for link in &links {
        for layout in link.layout.select(Side::Host, |_| true).records() {
            linked.entry(layout.record.name().value.as_str()).or_insert(layout);
        }
    }
    let mut placer = Placer {
        structs: HashMap::new(),
        linked,
        pattern: None,
        followed: HashMap::new(),
        keeps_first: false,
        diagnostics,
    };
    let buffers: Vec<_> =
        schema.buffers.iter().filter_map(|buffer| placer.buffer(buffer)).collect();
    for record in schema.structs.iter().filter(|record| record.rule.is_some()) {
        placer.structure(record, LayoutRule::Std430, &record.name().span);
    }
    // What is left is in no buffer, so it has no say in the layout of what it holds, and follows it.
    placer.keeps_first = true;
    let structs = schema.structs.iter().filter_map(|record| {
        let rule = placer.rule_inside(record).unwrap_or(LayoutRule::Std430);
        placer.structure(record, rule, &record.name().span)
    });
    let structs: Vec<_> = structs.collect();
    let vertices = bindings.vertices.iter().filter_map(|vertex| {
        let record = placer.structure(&vertex.record, LayoutRule::Scalar, &vertex.name().span)?;
        Some(VertexLayout {
            vertex: Rc::clone(vertex),
            record,
            buffer: placer.buffer(&vertex.buffer)?,
        })
    });
    let vertices: Vec<_> = vertices.collect();
    vertices.iter().for_each(|layout| budget::check_struct(&layout.record, diagnostics));

    structs.iter().for_each(|record| budget::check_struct(record, diagnostics));
    buffers.iter().for_each(|buffer| budget::check_buffer(buffer, &schema.limits, diagnostics));
    let layout = Layout {
        schema,
        bindings,
        vertices,
        structs,
        buffers,
        links,
        fingerprint: OnceCell::new(),
    };
    layout.check_links(diagnostics);
    layout
}

/// One struct under each rule that was asked of it. `None` stands for a reported fault.
struct Attempts {
    by_rule: BTreeMap<LayoutRule, Option<Rc<RecordLayout>>>,
    first: Option<Rc<RecordLayout>>,
    first_use: Span,
}

struct Placer<'a> {
    structs: HashMap<String, Attempts>,
    /// The structs and the buffers that linked schemas generate, as those lay them out.
    linked: HashMap<&'a str, &'a RecordLayout>,
    /// The one of those that is being followed.
    pattern: Option<&'a RecordLayout>,
    /// What following each has given.
    followed: HashMap<*const RecordLayout, Option<Rc<RecordLayout>>>,
    keeps_first: bool,
    diagnostics: &'a mut Diagnostics,
}

impl<'a> Placer<'a> {
    fn buffer(&mut self, buffer: &Rc<Buffer>) -> Option<BufferLayout> {
        self.pattern = self.linked.get(buffer.name().value.as_str()).copied();
        let record = self.record(&buffer.record, buffer.rule.into());
        self.pattern = None;
        let mut record = record?;
        let first_entry = record.runtime_array().and_then(|array| array.ty.stride()).unwrap_or(0);
        record.size = buffer_size(
            buffer.space,
            Extent { size: record.data_size + first_entry, align: record.align },
        );
        for placed in record.fields.iter().filter(|_| buffer.space == Space::Loose) {
            self.diagnostics.ok(uniforms::of_member(placed));
        }
        Some(BufferLayout { buffer: Rc::clone(buffer), record })
    }

    /// The rule of the first struct that `record` holds.
    fn rule_inside(&self, record: &Record) -> Option<LayoutRule> {
        record.fields.iter().find_map(|field| match field.ty.innermost() {
            Type::Struct(inner) => match self.linked.get(inner.name().value.as_str()) {
                Some(linked) => Some(linked.rule),
                None => Some(self.structs.get(&inner.name().value)?.first.as_ref()?.rule),
            },
            _ => None,
        })
    }

    /// Gives `record` the layout that a linked schema gives it.
    fn follow(
        &mut self,
        record: &Rc<Record>,
        pattern: &'a RecordLayout,
    ) -> Option<Rc<RecordLayout>> {
        if let Some(known) = self.followed.get(&std::ptr::from_ref(pattern)) {
            return known.clone();
        }
        let outer = self.pattern.replace(pattern);
        let layout = self.record(record, pattern.rule).map(Rc::new);
        self.pattern = outer;
        self.followed.insert(pattern, layout.clone());
        layout
    }

    /// A struct may be aligned differently under two rules, so the one that holds it is asked first.
    fn pattern_of(&self, name: &str) -> Option<&'a RecordLayout> {
        let fields = self.pattern.iter().flat_map(|outer| &outer.fields);
        let mut held = fields.filter_map(|placed| Some(placed.ty.record()?.as_ref()));
        held.find(|inner| inner.record.name().value == name)
            .or_else(|| self.linked.get(name).copied())
    }

    fn structure(
        &mut self,
        record: &Rc<Record>,
        outer: LayoutRule,
        used_at: &Span,
    ) -> Option<Rc<RecordLayout>> {
        let (name, rule) = (&record.name().value, record.rule.map_or(outer, LayoutRule::from));
        if let Some(pattern) = self.pattern_of(name) {
            return self.follow(record, pattern);
        }
        if let Some(attempts) = self.structs.get(name) {
            if self.keeps_first || attempts.first.is_none() {
                return attempts.first.clone();
            }
            if let Some(known) = attempts.by_rule.get(&rule) {
                return known.clone();
            }
        }
        let mut layout = self.record(record, rule).map(Rc::new);
        let attempts = self.structs.entry(name.clone()).or_insert_with(|| Attempts {
            by_rule: BTreeMap::new(),
            first: layout.clone(),
            first_use: used_at.clone(),
        });
        if let (Some(first), Some(second)) = (&attempts.first, &layout)
            && !Rc::ptr_eq(first, second)
            && let [measures, other] = [first, second].map(|layout| Measures::of(layout))
            && let Some(difference) = measures.difference(&other)
        {
            let [first_rule, second_rule] = [first.rule, rule].map(LayoutRule::name);
            self.diagnostics.push(
                Diagnostic::error(format!("struct `{name}` would have two layouts: {difference}"))
                    .label(used_at, format!("{second_rule} here"))
                    .label(&attempts.first_use, format!("{first_rule} here"))
                    .help(measures.remedy(&other)),
            );
            layout = None;
        }
        attempts.by_rule.insert(rule, layout.clone());
        layout
    }

    fn record(&mut self, record: &Rc<Record>, rule: LayoutRule) -> Option<RecordLayout> {
        let errors_before = self.diagnostics.error_count();
        let types = record.members().map(|field| self.ty(&field.ty, field, rule));
        let types = types.collect::<Vec<_>>().into_iter().collect::<Option<Vec<_>>>()?;

        let (mut fields, mut cursor) = (Vec::new(), Cursor::new(rule));
        for (field, ty) in record.members().zip(types) {
            let align = field.align.as_ref().map_or(1, |align| align.value).max(ty.extent.align);
            let offset = self.diagnostics.ok(offset(field, ty.extent, cursor));
            let size = self.diagnostics.ok(size(field, ty.extent)).unwrap_or(ty.extent.size);
            // A misplaced field goes where it would fit, so that later faults are still found.
            let offset = offset.unwrap_or(cursor.next_offset(Extent { size, align }));
            cursor.put_at(offset, Extent { size, align });
            fields.push(FieldLayout { field: Rc::clone(field), ty, offset, size });
        }
        let Extent { size, align } = cursor.finish();
        // A stride is whole words, and so is a vertex.
        let (size, align) = if record.is_vertex {
            (size.next_multiple_of(align.max(WORD)), align.max(WORD))
        } else {
            (size, align)
        };
        let layout = RecordLayout {
            record: Rc::clone(record),
            rule,
            fields,
            data_size: cursor.content.size,
            size,
            align,
        };
        if self.diagnostics.error_count() == errors_before {
            self.check_overlaps(&layout);
            self.within_limit(size, &record.name().span)?;
        }
        (self.diagnostics.error_count() == errors_before).then_some(layout)
    }

    fn check_overlaps(&mut self, layout: &RecordLayout) {
        let end = |placed: &FieldLayout| match placed.field.ty.is_runtime_array() {
            true => u64::MAX,
            false => placed.offset + placed.size,
        };
        let fields = layout.fields_by_offset();
        for (before, after) in fields.iter().zip(fields.iter().skip(1)) {
            if after.offset >= end(before) {
                continue;
            }
            let reach = match end(before) {
                u64::MAX => format!("takes every byte from {}", before.offset),
                end => format!("takes bytes {} to {}", before.offset, end - 1),
            };
            let place =
                after.field.offset.as_ref().map_or(&after.field.name.span, |offset| &offset.span);
            self.diagnostics.push(
                Diagnostic::error(format!(
                    "`{}` overlaps `{}`",
                    after.field.name, before.field.name
                ))
                .label(place, format!("starts at byte {}", after.offset))
                .label(&before.field.name.span, reach)
                .help("move one of them, or remove `offset` to let lightgen place it"),
            );
        }
    }

    fn ty(&mut self, ty: &Type, field: &Field, rule: LayoutRule) -> Option<TypeLayout> {
        let (stored, extent) = match ty {
            &Type::Numeric(scalar, Shape::Matrix { columns, rows }) => {
                let row_major = field.row_major;
                let (vectors, lanes) = if row_major { (rows, columns) } else { (columns, rows) };
                let vector = rule.vector(scalar, lanes.into());
                let matrix =
                    Matrix { scalar, vectors, lanes, stride: rule.stride(vector), row_major };
                (Stored::Matrix(matrix), rule.matrix(scalar, vectors, lanes))
            }
            Type::Numeric(..) => {
                let (scalar, shape) = field.stored_lanes();
                let extent = match field.coding.as_ref().filter(|coding| coding.size < WORD) {
                    Some(coding) => rule.lanes(coding.size, 1),
                    None => rule.vector(scalar, shape.lanes() as u64),
                };
                (Stored::Lanes(scalar, shape), extent)
            }
            &Type::Atomic(scalar) => (Stored::Atomic(scalar), rule.vector(scalar, 1)),
            Type::Enum(item) => (Stored::Enum(Rc::clone(item)), rule.vector(Scalar::U32, 1)),
            Type::Struct(record) => {
                let layout = self.structure(record, rule, &field.ty_span)?;
                let extent = rule.aggregate(Extent { size: layout.size, align: layout.align });
                (Stored::Struct(layout), extent)
            }
            Type::Array(element, Some(length)) if field.dense => {
                let element = Box::new(self.ty(element, field, rule)?);
                let extent = rule.array(rule.vector(Scalar::U32, 4), length.value.div_ceil(4));
                (
                    Stored::Array { stride: element.size(), element, length: Some(length.clone()) },
                    extent,
                )
            }
            Type::Array(element, length) => {
                let element = Box::new(self.ty(element, field, rule)?);
                let extent =
                    rule.array(element.extent, length.as_ref().map_or(0, |length| length.value));
                let stride = rule.stride(element.extent);
                (Stored::Array { element, length: length.clone(), stride }, extent)
            }
        };
        self.within_limit(extent.size.max(extent.align), &field.ty_span)?;
        let coding = field.coding.clone().filter(|_| matches!(stored, Stored::Lanes(..)));
        Some(TypeLayout { stored, coding, extent })
    }

    fn within_limit(&mut self, size: u64, span: &Span) -> Option<()> {
        if size > limits::TYPE_SIZE {
            let message = format!(
                "this takes {size} bytes, and the limit is {} GiB",
                limits::TYPE_SIZE >> 30
            );
            let help = "a storage buffer can end in `array<T>`, which has no fixed size";
            self.diagnostics.push(Diagnostic::error(message).at(span).help(help));
        }
        (size <= limits::TYPE_SIZE).then_some(())
    }
}

/// What to allocate and bind for a buffer whose data has this extent.
pub(crate) fn buffer_size(space: Space, data: Extent) -> u64 {
    data.size.next_multiple_of(data.align.max(if space == Space::Uniform { 16 } else { WORD }))
}

fn offset(field: &Field, natural: Extent, cursor: Cursor) -> Result<u64, Diagnostic> {
    let (offset, key) = match (&field.offset, &field.align) {
        (Some(offset), _) => (offset.value, offset),
        (None, Some(align)) => {
            (cursor.next_offset(Extent { align: align.value, ..natural }), align)
        }
        (None, None) => return Ok(cursor.next_offset(natural)),
    };
    let align = field.align.as_ref().map_or(1, |align| align.value).max(natural.align);
    let fitting = cursor.rule.place(offset, Extent { align, ..natural });
    if fitting == offset {
        return Ok(offset);
    }
    let mut help = format!("the next offset that fits is {fitting}");
    if align == natural.align && !matches!(field.ty, Type::Numeric(_, Shape::Scalar)) {
        help += "; `layout = \"scalar\"` packs more tightly";
    }
    let demand = match offset.is_multiple_of(align) {
        true => format!("this `{}` may not cross a row of {ROW} bytes", field.ty),
        false => format!("this `{}` must start at a multiple of {align}", field.ty),
    };
    Err(Diagnostic::error(format!("`{}` is misaligned at offset {offset}", field.name))
        .label(&key.span, demand)
        .help(help))
}

fn size(field: &Field, natural: Extent) -> Result<u64, Diagnostic> {
    match &field.size {
        None => Ok(natural.size),
        Some(size) if size.value >= natural.size => Ok(size.value),
        Some(size) => {
            Err(Diagnostic::error(format!("`{}` does not fit in {} bytes", field.name, size.value))
                .label(&size.span, format!("this `{}` takes {}", field.ty, natural.size))
                .help("`size` can only add padding after a field"))
        }
    }
}
