//! Where a value lies, which for a flattened struct is in several places.

use std::ops::Range;

use crate::plan::{Codec, CodecKind, Column, Part, Storage};

/// An expression for a position in some bytes.
pub(crate) trait Address: Clone {
    fn plus(&self, bytes: u64) -> Self;
}

#[derive(Clone)]
pub(crate) enum Site<'p, A> {
    Whole(A, &'p Codec<'p>),
    /// A struct with a place for each of its fields.
    Spread(Vec<Site<'p, A>>),
    /// An array of structs with a column for each of their fields.
    Columns(A, &'p [Column<'p>]),
}

impl<'p, A: Address> Site<'p, A> {
    /// `record` is the start of the struct or the buffer that the plan is of.
    pub fn of_part(record: &A, part: &'p Part<'p>) -> Self {
        Self::Whole(record.plus(part.bytes.start), &part.codec)
    }

    pub fn of_storage(record: &A, storage: &'p Storage<'p>) -> Self {
        match storage {
            Storage::Single(part) => Self::of_part(record, part),
            Storage::Flattened(parts) => {
                Self::Spread(parts.iter().map(|part| Self::of_part(record, part)).collect())
            }
            Storage::FlattenedArray(columns) => Self::Columns(record.clone(), columns),
        }
    }

    /// The runs of entries that an array is made of.
    fn strips(&self) -> Vec<Strip<'p, A>> {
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

struct Strip<'p, A> {
    start: A,
    /// `None` for a runtime array.
    size: Option<u64>,
    stride: u64,
    entry: &'p Codec<'p>,
}

impl<A> Strip<'_, A> {
    /// Its last entry lacks the padding that the others have.
    fn is_cut(&self) -> bool {
        self.size.is_some_and(|size| !size.is_multiple_of(self.stride))
    }
}

/// Whether finding an entry also zeroes the padding that follows it.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Padding {
    Zeroed,
    Kept,
}

/// A function that reads or writes bytes.
pub(crate) trait Addressing {
    type Address: Address;

    /// The address of one entry of an array that starts at `first`.
    fn indexed(&mut self, first: &Self::Address, index: &str, stride: u64) -> Self::Address;

    fn zeros(&mut self, address: &Self::Address, bytes: Range<u64>);

    /// Zeroes the padding of an array that `entry_site` cannot.
    fn prepare_array(&mut self, array: &Site<'_, Self::Address>) {
        for strip in array.strips().iter().filter(|strip| strip.is_cut()) {
            self.zeros(&strip.start, 0..strip.size.unwrap_or(0));
        }
    }

    fn entry_site<'p>(
        &mut self,
        array: &Site<'p, Self::Address>,
        index: &str,
        padding: Padding,
    ) -> Site<'p, Self::Address> {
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
}
