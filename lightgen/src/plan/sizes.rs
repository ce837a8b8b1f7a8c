//! The offsets and the sizes that every host offers for a struct or a buffer.

use super::records::{FieldPlan, Growth, RecordPlan};
use crate::keyword::Space;
use crate::layout::WORD;
use crate::model::Field;

/// Where a field lies, or a member of a flattened one.
pub(crate) struct Placed<'a> {
    pub field: &'a Field,
    pub offset: u64,
    pub stride: Option<u64>,
}

/// What a buffer has beside its constants, to compute a size.
pub(crate) enum SizeFunction<'a> {
    SizeFor(&'a Field, Growth),
    DynamicStride,
}

impl SizeFunction<'_> {
    pub fn note(&self) -> String {
        match self {
            Self::SizeFor(list, _) => {
                format!("The bytes to allocate and bind for this many entries of `{}`.", list.name)
            }
            Self::DynamicStride => {
                "From one copy to the next at dynamic offsets, given the device's minimum offset alignment.".into()
            }
        }
    }
}

impl<'a> FieldPlan<'a> {
    pub fn placed(&self) -> impl Iterator<Item = Placed<'a>> {
        let (parts, columns) = self.places();
        let parts = parts.iter().map(|part| (part.member, part.bytes.start, part.array_stride));
        let columns = columns.iter().map(|own| (own.member, own.offset, Some(own.stride)));
        parts.chain(columns).map(|(member, offset, stride)| Placed {
            field: member.unwrap_or(self.field),
            offset,
            stride,
        })
    }
}

impl<'a> RecordPlan<'a> {
    pub fn size_function(&self) -> Option<SizeFunction<'a>> {
        if let Some((list, growth)) = self.growing_list() {
            return Some(SizeFunction::SizeFor(list.field, growth));
        }
        matches!(self.buffer?.buffer.space, Space::Uniform | Space::Storage)
            .then_some(SizeFunction::DynamicStride)
    }

    /// What to bind for this many entries of its runtime array.
    pub fn size_for(&self, entries: u64) -> u64 {
        let end =
            self.growing_list().map_or(0, |(_, growth)| growth.offset + entries * growth.stride);
        end.next_multiple_of(WORD).max(self.layout.size)
    }
}
