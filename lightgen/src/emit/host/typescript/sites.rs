//! Where a value lies, which for a flattened struct is in several places.

use super::body::Body;
use super::memory::{Address, Cell};
use crate::model::{Record, Type};
use crate::plan::{Codec, CodecKind, Column, Part, RecordPlan, Storage};

#[derive(Clone)]
pub(super) enum Site<'p> {
    Whole(Address, &'p Codec<'p>),
    /// A struct with a place for each of its fields.
    Spread(Vec<Site<'p>>),
    /// An array of structs with a column for each of their fields.
    Columns(Address, &'p [Column<'p>]),
}

impl<'p> Site<'p> {
    /// `record` is the start of the struct or the buffer that the plan is of.
    pub fn of_part(record: &Address, part: &'p Part<'p>) -> Self {
        Self::Whole(record.plus(part.bytes.start), &part.codec)
    }

    pub fn of_storage(record: &Address, storage: &'p Storage<'p>) -> Self {
        match storage {
            Storage::Single(part) => Self::of_part(record, part),
            Storage::Flattened(parts) => {
                Self::Spread(parts.iter().map(|part| Self::of_part(record, part)).collect())
            }
            Storage::FlattenedArray(columns) => Self::Columns(record.clone(), columns),
        }
    }

    /// The runs of entries that an array is made of.
    fn strips(&self) -> Vec<Strip<'p>> {
        match self {
            Self::Whole(
                start,
                Codec { size, kind: CodecKind::Repeated { entry, stride, .. }, .. },
            ) => {
                vec![Strip { start: start.clone(), size: Some(*size), stride: *stride, entry }]
            }
            Self::Columns(record, columns) => {
                let strip = |Column { offset, end, stride, codec, .. }: &'p Column<'p>| Strip {
                    start: record.plus(*offset),
                    size: end.map(|end| end - offset),
                    stride: *stride,
                    entry: codec,
                };
                columns.iter().map(strip).collect()
            }
            Self::Whole(..) | Self::Spread(_) => Vec::new(),
        }
    }

    fn is_flattened(&self) -> bool {
        matches!(self, Self::Columns(_, columns) if columns.iter().any(|own| own.member.is_some()))
    }
}

struct Strip<'p> {
    start: Address,
    /// `None` for a runtime array.
    size: Option<u64>,
    stride: u64,
    entry: &'p Codec<'p>,
}

impl Strip<'_> {
    /// Its last entry lacks the padding that the others have.
    fn is_cut(&self) -> bool {
        self.size.is_some_and(|size| !size.is_multiple_of(self.stride))
    }
}

/// Whether finding an entry also zeroes the padding that follows it.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Padding {
    Zeroed,
    Kept,
}

impl Body<'_> {
    /// Zeroes the padding of an array that `entry_site` cannot.
    pub(super) fn prepare_array(&mut self, array: &Site<'_>) {
        for strip in array.strips().iter().filter(|strip| strip.is_cut()) {
            self.zeros(&strip.start, 0..strip.size.unwrap_or(0));
        }
    }

    pub(super) fn entry_site<'p>(
        &mut self,
        array: &Site<'p>,
        index: &str,
        padding: Padding,
    ) -> Site<'p> {
        let entries = array.strips().into_iter().map(|strip| {
            let address = self.indexed(&strip.start, index, strip.stride);
            if padding == Padding::Zeroed && !strip.is_cut() {
                self.zeros(&address, strip.entry.size..strip.stride);
            }
            Site::Whole(address, strip.entry)
        });
        let mut entries: Vec<_> = entries.collect();
        match entries.pop_if(|_| !array.is_flattened()) {
            Some(only) => only,
            None => Site::Spread(entries),
        }
    }

    /// Room for a packed struct that is flattened, since only a whole one can be written or read.
    pub(super) fn scratch(&mut self, record: &Record) -> Address {
        let size = self.module.size_of(record);
        let memory = self.define("packed", &format!("scratch({size})"));
        self.address(memory, "0".into(), true)
    }

    /// Copies each field of a struct from one of the `fields` to its `whole`, or the other way.
    pub(super) fn move_fields(
        &mut self,
        plan: &RecordPlan<'_>,
        whole: &Address,
        fields: &[Site<'_>],
        to_whole: bool,
    ) {
        for (own, apart) in plan.fields.iter().zip(fields) {
            for part in own.places().0 {
                let inside = Site::of_part(whole, part);
                let (from, to) = if to_whole { (apart, &inside) } else { (&inside, apart) };
                self.transfer(&own.field.ty, from, to);
            }
        }
    }

    /// The two places may have different strides.
    fn transfer(&mut self, ty: &Type, from: &Site<'_>, to: &Site<'_>) {
        match (ty, from, to) {
            (Type::Array(entry, _), ..) => {
                self.prepare_array(to);
                self.repeat(&ty.length().to_string(), |body, index| {
                    let from = body.entry_site(from, index, Padding::Kept);
                    let to = body.entry_site(to, index, Padding::Zeroed);
                    body.transfer(entry, &from, &to);
                });
            }
            (_, Site::Whole(from, source), Site::Whole(to, target)) => {
                let cells = source.lanes().into_iter().zip(target.lanes());
                let cells = cells.map(|((scalar, start), (_, offset))| Cell {
                    scalar,
                    offset,
                    value: from.plus(start).load(scalar),
                });
                self.store_cells(to, cells.collect(), target.size);
            }
            _ => self.module.impossible("a flattened field is flattened again"),
        }
    }
}
