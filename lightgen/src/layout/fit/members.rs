//! Puts members in order, with the padding that a target needs between them.

use std::rc::Rc;

use super::forms::{WGSL_UNIFORM_ALIGN, array_of};
use super::misfit::{Cause, Misfit};
use super::{Body, Demand, Dialect, Fitter, Form, Member, Part};
use crate::keyword::{Scalar, Space};
use crate::layout::{Arithmetic, BufferLayout, Extent, RecordLayout};
use crate::model::{Field, Shape};

/// WGSL guarantees only 1,023 members in a struct.
pub(super) const MOST_PADDING_MEMBERS: u64 = 1000;

/// How a declaration ends, and whether it needs padding at all.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum End {
    /// Padded to at least this size.
    Struct(u64),
    /// Padded to exactly this size, without its runtime array: the twin of a buffer's fixed part.
    Header(u64),
    /// Nothing follows the last member.
    Open,
    /// Every member states its offset.
    Stated,
}

impl End {
    pub fn of_block(layout: &BufferLayout, dialect: Dialect) -> Self {
        match (dialect, layout.record.runtime_array()) {
            (Dialect::C, Some(array)) => Self::Header(array.offset),
            (Dialect::C, None) => Self::Struct(layout.record.size),
            // WebGL 2 binds only uniform structs whose size is a multiple of 16.
            (Dialect::Wgsl, _) if layout.buffer.space == Space::Uniform => {
                Self::Struct(layout.record.size)
            }
            (Dialect::Glsl, _) => Self::Stated,
            _ => Self::Open,
        }
    }
}

impl Fitter {
    pub(super) fn body(
        &mut self,
        layout: &RecordLayout,
        end: End,
        demand: &Demand,
    ) -> Option<Body> {
        let (mut members, mut faults) = (Vec::new(), Vec::new());
        let fields = layout.fields_by_offset();
        for (index, placed) in fields.iter().enumerate() {
            if matches!(end, End::Header(_)) && placed.field.ty.is_runtime_array() {
                continue;
            }
            match self.field_members(placed, fields.get(index + 1).copied(), demand) {
                Ok(more) => members.extend(more),
                Err(cause) => faults.push((Some(Rc::clone(&placed.field)), cause)),
            }
        }
        if faults.is_empty() {
            match self.arrange(members, end, demand) {
                Ok(body) => return Some(body),
                Err(fault) => faults.push(fault),
            }
        }
        let misfit = |(field, cause)| Misfit::new(&layout.record, field, cause, demand);
        self.misfits.extend(faults.into_iter().filter_map(misfit));
        None
    }

    pub(super) fn arrange(
        &self,
        wanted: Vec<Member>,
        end: End,
        demand: &Demand,
    ) -> Result<Body, (Option<Rc<Field>>, Cause)> {
        let mut row = Row::new(self.dialect, &wanted, demand);
        let mut after_struct = 0;
        for member in wanted {
            let field = match &member.part {
                Part::Field(field) | Part::Vector(field, _) => Some(Rc::clone(field)),
                Part::Padding => None,
            };
            let blame = |cause| (field.clone(), cause);
            if self.is_wgsl_in(Space::Uniform, demand) {
                let is_aggregate = !matches!(member.form, Form::Numeric(..));
                if member.offset < after_struct
                    || (is_aggregate && !member.offset.is_multiple_of(WGSL_UNIFORM_ALIGN))
                {
                    return Err(blame(Cause::UniformOffset(member.offset)));
                }
                let end = member.offset + member.form.extent(Arithmetic::Std430).size;
                after_struct =
                    if is_aggregate { end.next_multiple_of(WGSL_UNIFORM_ALIGN) } else { 0 };
            }
            row.check_room(&member).map_err(blame)?;
            if end != End::Stated && (self.dialect == Dialect::C || !row.lands(&member)) {
                row.pad_to(member.offset).map_err(blame)?;
                if !row.lands(&member) {
                    return Err(blame(Cause::Conflict));
                }
            }
            row.push(member);
        }
        if let End::Struct(size) | End::Header(size) = end {
            // Padding members may not follow a struct in a WGSL uniform before its 16 bytes are up.
            if after_struct <= row.end() {
                row.finish(size).map_err(|cause| (None, cause))?;
            }
            if matches!(end, End::Header(_)) && row.end() != size {
                return Err((None, Cause::HeaderOverrun { size, native: row.end() }));
            }
        }
        Ok(row.into_body())
    }
}

/// Members so far, and where each rule thinks that they end.
struct Row<'a> {
    dialect: Dialect,
    demand: &'a Demand,
    members: Vec<Member>,
    content: [Extent; 4],
    /// Padding with words would raise the alignment of a struct of halves.
    pads_with_halves: bool,
    padding_members: u64,
}

impl<'a> Row<'a> {
    fn new(dialect: Dialect, wanted: &[Member], demand: &'a Demand) -> Self {
        let is_half = |member: &Member| member.form.extent(Arithmetic::Scalar).align == 2;
        Self {
            dialect,
            demand,
            members: Vec::new(),
            content: [Extent { size: 0, align: 1 }; 4],
            pads_with_halves: !wanted.is_empty() && wanted.iter().all(is_half),
            padding_members: 0,
        }
    }

    fn natives(&self) -> impl Iterator<Item = (Arithmetic, Extent)> {
        self.demand.natives.iter().map(|&native| (native, self.content[native as usize]))
    }

    fn end(&self) -> u64 {
        self.natives().map(|(_, content)| content.size).max().unwrap_or(0)
    }

    fn check_room(&self, member: &Member) -> Result<(), Cause> {
        let offset = member.offset;
        let align = self.natives().map(|(native, _)| member.form.extent(native).align).max();
        match align.filter(|align| !offset.is_multiple_of(*align)) {
            Some(align) => Err(Cause::Misaligned { offset, align }),
            None if offset < self.end() => Err(Cause::Overrun { offset, native: self.end() }),
            None => Ok(()),
        }
    }

    fn lands(&self, member: &Member) -> bool {
        self.natives().all(|(native, content)| {
            content.size.next_multiple_of(member.form.extent(native).align) == member.offset
        })
    }

    fn push(&mut self, member: Member) {
        for (native, content) in Arithmetic::ALL.into_iter().zip(&mut self.content) {
            let Extent { size, align } = member.form.extent(native);
            let start = content.size.next_multiple_of(align).max(member.offset);
            *content = Extent { size: start + size, align: content.align.max(align) };
        }
        self.members.push(member);
    }

    fn pad_to(&mut self, end: u64) -> Result<(), Cause> {
        loop {
            let offset = self.end().next_multiple_of(2);
            let room = end.saturating_sub(offset);
            let takes_words = !self.pads_with_halves && offset.is_multiple_of(4) && room >= 4;
            let scalar = if takes_words { Scalar::U32 } else { Scalar::F16 };
            let mut form = Form::Numeric(scalar, Shape::Scalar);
            match room / scalar.size() {
                0 => return Ok(()),
                count if self.dialect == Dialect::C && (takes_words || self.pads_with_halves) => {
                    form = array_of(form, count);
                }
                _ if self.padding_members == MOST_PADDING_MEMBERS => {
                    return Err(Cause::TooMuchPadding);
                }
                _ => self.padding_members += 1,
            }
            self.push(Member { part: Part::Padding, form, offset });
        }
    }

    fn finish(&mut self, size: u64) -> Result<(), Cause> {
        let sizes = || self.natives().map(|(native, content)| native.aggregate(content).size);
        if self.dialect == Dialect::C {
            // A twin has no hidden padding, or it could not be cast to bytes.
            self.pad_to(sizes().fold(size, u64::max))
        } else if sizes().any(|native_size| native_size < size) {
            self.pad_to(size)
        } else {
            Ok(())
        }
    }

    fn into_body(self) -> Body {
        let extents = Arithmetic::ALL.map(|native| native.aggregate(self.content[native as usize]));
        Body { members: self.members, is_in_memory: !self.demand.natives.is_empty(), extents }
    }
}
