//! Which arrays are lists, how many entries each takes, and what becomes of the rest.

use std::ops::Range;

use super::records::{Count, Growth, List, LiveEntries, RecordPlan};
use crate::keyword::Overflow;
use crate::layout::{BufferLayout, Declared, FieldLayout, WORD};
use crate::model::{Field, Record, Role, Type};
use crate::scalar::Scalar;

/// A buffer's plain array of more bytes than this is packed like a list, to keep it off the stack.
const LARGEST_HELD_ARRAY: u64 = 64 << 10;

/// `None` if the field is no list.
pub(super) fn overflow(declared: Declared<'_>, is_in_buffer: bool) -> Option<Overflow> {
    let (field, Range { start, end }) = (declared.field, declared.bytes());
    let is_large = is_in_buffer && end - start > LARGEST_HELD_ARRAY && field.default.is_none();
    match (&field.role, &field.ty) {
        (Role::List(overflow), _) => Some(*overflow),
        (Role::Value, Type::Array(..)) if is_large => Some(Overflow::Error),
        _ => None,
    }
}

/// The list's length, or else what the buffer's budget and the types of its counts allow.
pub(super) fn capacity(list: Declared<'_>, buffer: Option<&BufferLayout>) -> Option<u64> {
    let Some((Growth { offset, stride, .. }, buffer)) = growth(list.first).zip(buffer) else {
        return list.field.ty.lengths().next();
    };
    let budget = buffer.buffer.max_size.as_ref().map(|bytes| bytes.value - bytes.value % WORD);
    let within_budget = budget.map(|bytes| bytes.saturating_sub(offset) / stride);
    let counts = buffer.record.fields.iter().filter(|placed| placed.field.counts(list.field));
    let countable = counts.map(|count| match count.field.ty {
        Type::Numeric(Scalar::F32, _) => 1 << f32::MANTISSA_DIGITS,
        Type::Numeric(Scalar::I32, _) | Type::Atomic(Scalar::I32) => i32::MAX.unsigned_abs().into(),
        _ => u32::MAX.into(),
    });
    countable.chain(within_budget).min()
}

pub(super) fn growth(array: &FieldLayout) -> Option<Growth> {
    let stride = array.ty.stride().filter(|_| array.field.ty.is_runtime_array())?;
    let needs_rounding = [array.offset, stride].iter().any(|bytes| !bytes.is_multiple_of(WORD));
    Some(Growth { offset: array.offset, stride, needs_rounding })
}

/// Whether zeroed bytes are a valid entry of this list. Where they are not, they must be spare.
pub(super) fn takes_zeroed_entries(list: &Field) -> bool {
    let tagged = list.packing.as_ref().filter(|packing| packing.tag.is_some());
    tagged.is_none_or(|packing| packing.forms.iter().any(|form| form.code == Some(0)))
        && can_be_zeroed(&list.ty)
}

/// Whether zeroed bytes are a value of this type, which they are not of an enum without code 0.
fn can_be_zeroed(ty: &Type) -> bool {
    match ty.innermost() {
        Type::Enum(item) => item.is_flags || item.members.iter().any(|member| member.code == 0),
        Type::Struct(record) => record.fields.iter().all(|field| match field.role {
            Role::List(_) => true,
            Role::Optional if record.fields.iter().any(|other| other.counts(field)) => true,
            _ => can_be_zeroed(&field.ty),
        }),
        _ => true,
    }
}

/// Whether a value of this type holds a list for which too many entries are an error.
pub(crate) fn can_overflow(ty: &Type) -> bool {
    holds_list(ty, Overflow::Error)
}

fn holds_list(ty: &Type, overflow: Overflow) -> bool {
    matches!(ty.innermost(), Type::Struct(record) if has_list(record, overflow))
}

fn has_list(record: &Record, overflow: Overflow) -> bool {
    let mut fields = record.fields.iter();
    fields.any(|field| field.role == Role::List(overflow) || holds_list(&field.ty, overflow))
}

/// How many entries to show of a list with no count, where the result is to be packed again.
/// Packing restores the zeroed entries at the end, so those need not be shown.
#[derive(Clone, Copy)]
pub(crate) enum Shown {
    All,
    /// Those up to the last that is not zeroed.
    Used,
    /// A runtime array's length is its size, except that an empty one has room for an entry.
    AllUnlessSingle,
}

impl List<'_> {
    pub fn is_flattened(&self) -> bool {
        self.columns.iter().any(|column| column.member.is_some())
    }

    /// Shaders append to it, so its count may pass its capacity. Unpacking then gives the entries that
    /// it has room for, and says how many it had none for.
    pub fn is_appended(&self) -> bool {
        matches!(self.live_entries, LiveEntries::Counted(Count { ty: Type::Atomic(_), .. }))
    }

    pub fn shown(&self) -> Shown {
        match self.live_entries {
            LiveEntries::All if self.is_plain_array => Shown::All,
            LiveEntries::All if self.growth.is_some() => Shown::AllUnlessSingle,
            _ => Shown::Used,
        }
    }

    /// Packing would replace an empty list with its fallback, so one zeroed entry is shown.
    pub fn shows_one_at_least(&self) -> bool {
        self.fallback.is_some() && matches!(self.live_entries, LiveEntries::All)
    }

    /// A scene can be read only once, so too many lights are found only after the others are stored.
    pub fn fails_after_filling(&self) -> bool {
        self.overflow == Overflow::Error && self.packing.is_some()
    }

    /// What rewriting one entry touches: from its start in the first column to its end in the last.
    /// Each edge is an offset for entry 0, and what each further entry adds.
    pub fn entry_edges(&self) -> Option<[(u64, u64); 2]> {
        let (first, last) = (self.columns.first()?, self.columns.last()?);
        Some([(first.offset, first.stride), (last.offset + last.codec.size, last.stride)])
    }
}

impl RecordPlan<'_> {
    /// Whether it, or a struct in it, has a list that drops entries and has no report of its own.
    pub fn drops_in_structs(&self) -> bool {
        match self.buffer {
            Some(_) => self.fields.iter().any(|own| holds_list(&own.field.ty, Overflow::Truncate)),
            None => has_list(&self.layout.record, Overflow::Truncate),
        }
    }
}
