//! Puts members in order, with the padding that a target needs between them.

use std::rc::Rc;

use super::declarations::{Body, FittedMember, Form, Part, array_of};
use super::demand::Demand;
use super::fitter::{End, Fitter};
use super::forms::Setting;
use super::misfit::{Cause, MOST_PADDING_MEMBERS, Misfit};
use crate::layout::placed::RecordLayout;
use crate::layout_rule::{Cursor, LayoutRule, PerRule};
use crate::model::{Field, Shape};
use crate::scalar::Scalar;
use crate::targets::Padding;

impl Fitter<'_> {
    pub(super) fn body(
        &mut self,
        layout: &RecordLayout,
        end: End,
        demand: &Demand,
    ) -> Option<Body> {
        let (mut members, mut faults) = (Vec::new(), Vec::new());
        let fields = layout.fields_by_offset();
        let (mut taken, period) = (0, if demand.is_of_block { 0 } else { layout.size });
        for run in fields.chunk_by(|a, b| self.share_a_word(a, b)).collect::<Vec<_>>() {
            let Some(placed) = run.first() else { continue };
            taken += run.len();
            if matches!(end, End::Header(_)) && placed.field.ty.is_runtime_array() {
                continue;
            }
            let found = match self.needs_words(placed) {
                true => self.words(run, demand),
                false => {
                    let setting = Setting { period, fills: false };
                    self.field_members(placed, fields.get(taken).copied(), setting, demand)
                }
            };
            match found {
                Ok(more) => members.push((*placed, more)),
                Err(cause) => faults.push((Some(Rc::clone(&placed.field)), cause)),
            }
        }
        if faults.is_empty() {
            let members = self.with_tails_filled(members, (end, period), demand);
            match self.arrange(members, end, demand) {
                Ok(body) => return Some(body),
                Err(fault) => faults.push(fault),
            }
        }
        let misfit = |(field, cause)| Misfit::new(&layout.record, field, cause, demand);
        self.misfits.extend(faults.into_iter().filter_map(misfit));
        None
    }

    /// A body that is wanted only if there is one, so that its misfits are no errors.
    pub(super) fn attempt<T>(&mut self, fit: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let misfits_before = self.misfits.len();
        let found = fit(self);
        self.misfits.truncate(misfits_before);
        found
    }

    pub(super) fn arrange(
        &self,
        wanted: Vec<FittedMember>,
        end: End,
        demand: &Demand,
    ) -> Result<Body, (Option<Rc<Field>>, Cause)> {
        let mut row = Row::new(self.target.padding, &wanted, demand);
        let mut after_struct = 0;
        for member in wanted {
            let field = match &member.part {
                Part::Field(field) | Part::Piece(field, _) => Some(Rc::clone(field)),
                Part::Word(words, _) => Some(Rc::clone(&words.first)),
                Part::Padding => None,
            };
            let blame = |cause| (field.clone(), cause);
            let cannot_be_padded = after_struct > row.end();
            if let Some(align) = self.aggregate_align(demand) {
                let is_aggregate = !matches!(member.form, Form::Numeric(..));
                if member.offset < after_struct
                    || (cannot_be_padded && !row.lands(&member))
                    || (is_aggregate && !member.offset.is_multiple_of(align))
                {
                    return Err(blame(Cause::UniformOffset(member.offset)));
                }
                let sizes = demand.natives.iter().map(|native| member.form.extent(*native).size);
                let end = member.offset + sizes.max().unwrap_or(0);
                after_struct = if is_aggregate { end.next_multiple_of(align) } else { 0 };
            }
            row.check_room(&member).map_err(blame)?;
            if end != End::Stated && (row.padding == Padding::Everywhere || !row.lands(&member)) {
                row.pad_to(member.offset).map_err(blame)?;
                if !row.lands(&member) {
                    return Err(blame(Cause::Conflict));
                }
            }
            row.push(member);
        }
        if let End::Struct(size) | End::Filled(size) | End::Header(size) = end {
            // No member, padding included, may start before a struct's rounded size is up.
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
    padding: Padding,
    demand: &'a Demand,
    members: Vec<FittedMember>,
    cursors: PerRule<Cursor>,
    /// Wider padding would raise the alignment of a struct of halves or bytes.
    widest_padding: u64,
    /// The one that asks no more of the device than the members do.
    half: Scalar,
    padding_members: u64,
}

impl<'a> Row<'a> {
    fn new(padding: Padding, wanted: &[FittedMember], demand: &'a Demand) -> Self {
        let aligns = wanted.iter().map(|member| member.form.extent(LayoutRule::Scalar).align);
        let is_small = |member: &FittedMember| matches!(&member.part, Part::Field(field) if field.ty.has_small_integer());
        Self {
            padding,
            demand,
            members: Vec::new(),
            cursors: PerRule::from_fn(Cursor::new),
            widest_padding: aligns.max().map_or(4, |align| align.min(4)),
            half: if wanted.iter().any(is_small) { Scalar::U16 } else { Scalar::F16 },
            padding_members: 0,
        }
    }

    fn natives(&self) -> impl Iterator<Item = (LayoutRule, Cursor)> {
        self.demand.natives.iter().map(|&native| (native, self.cursors.get(native)))
    }

    fn end(&self) -> u64 {
        self.natives().map(|(_, cursor)| cursor.reached).max().unwrap_or(0)
    }

    fn check_room(&self, member: &FittedMember) -> Result<(), Cause> {
        let offset = member.offset;
        let align = self.natives().map(|(native, _)| member.form.extent(native).align).max();
        match align.filter(|align| !offset.is_multiple_of(*align)) {
            Some(align) => Err(Cause::Misaligned { offset, align }),
            None if offset < self.end() => Err(Cause::Overrun { offset, native: self.end() }),
            None => Ok(()),
        }
    }

    fn lands(&self, member: &FittedMember) -> bool {
        self.natives()
            .all(|(native, cursor)| cursor.next_offset(member.form.extent(native)) == member.offset)
    }

    fn push(&mut self, member: FittedMember) {
        self.cursors = PerRule::from_fn(|native| {
            let (mut cursor, extent) = (self.cursors.get(native), member.form.extent(native));
            cursor.put_at(cursor.next_offset(extent).max(member.offset), extent);
            cursor
        });
        self.members.push(member);
    }

    fn pad_to(&mut self, end: u64) -> Result<(), Cause> {
        loop {
            let offset = self.end();
            let room = end.saturating_sub(offset);
            let fits = |own: &Scalar| {
                own.size() <= self.widest_padding.min(room) && offset.is_multiple_of(own.size())
            };
            let scalar = [Scalar::U32, self.half].into_iter().find(fits).unwrap_or(Scalar::U8);
            let mut form = Form::Numeric(scalar, Shape::Scalar);
            match room / scalar.size() {
                0 => return Ok(()),
                count
                    if self.padding == Padding::Everywhere
                        && scalar.size() == self.widest_padding =>
                {
                    form = array_of(form, count);
                }
                _ if self.padding_members == MOST_PADDING_MEMBERS => {
                    return Err(Cause::TooMuchPadding);
                }
                _ => self.padding_members += 1,
            }
            let padding = FittedMember { part: Part::Padding, form, offset };
            if !self.lands(&padding) {
                return Err(Cause::Conflict);
            }
            self.push(padding);
        }
    }

    fn finish(&mut self, size: u64) -> Result<(), Cause> {
        let sizes = || self.natives().map(|(_, cursor)| cursor.finish().size);
        if self.padding == Padding::Everywhere {
            // A twin has no hidden padding, or it could not be cast to bytes.
            self.pad_to(sizes().fold(size, u64::max))
        } else if sizes().any(|native_size| native_size < size) {
            self.pad_to(size)
        } else {
            Ok(())
        }
    }

    fn into_body(self) -> Body {
        let extents = PerRule::from_fn(|native| self.cursors.get(native).finish());
        Body { members: self.members, is_in_memory: !self.demand.natives.is_empty(), extents }
    }
}
