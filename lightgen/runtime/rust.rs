//! The fixed helpers of the generated Rust. A module gets a copy of those that it uses.
//!
//! Each starts at a line that names its `Helper` in `emit/host/rust/support.rs`. Nothing before the
//! first is copied. The library's tests compile this file, so that it is formatted and checked.

/// A generated module has one of these for each scalar type that it stores.
impl TightBytes for u16 {
    const SIZE: usize = 2;

    fn store(&self, out: &mut [u8]) {
        out.copy_from_slice(&self.to_le_bytes());
    }

    fn load(bytes: &[u8]) -> Self {
        Self::from_le_bytes([bytes[0], bytes[1]])
    }
}

// Helper: PackError

/// Why packing or unpacking failed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum PackError {
    /// The slice is too short.
    ShortSlice {
        /// The bytes that it needs.
        needed: usize,
        /// The bytes that it has.
        len: usize,
    },
    /// A list was given more entries than it takes.
    TooManyEntries {
        /// The list's name in the schema.
        list: &'static str,
        /// The entries that it takes.
        capacity: usize,
        /// The entries that it was given.
        len: usize,
    },
    /// A stored count is not a number of entries that the bytes can hold.
    BadCount {
        /// The list's name in the schema.
        list: &'static str,
    },
    /// A stored code stands for no variant of its enum.
    UnknownCode {
        /// The enum's name in the schema.
        name: &'static str,
        /// The code that was read.
        code: u32,
    },
    /// An index is past a list's capacity.
    NoSuchEntry {
        /// The list's name in the schema.
        list: &'static str,
        /// The index that was given.
        index: usize,
    },
    /// A list cannot hold a light, because its packing skips that kind.
    Skipped {
        /// The list's name in the schema.
        list: &'static str,
    },
    /// A light does not meet one of the schema's `require` conditions.
    Unmet {
        /// The light's kind.
        kind: &'static str,
        /// The condition, as the schema writes it.
        condition: &'static str,
    },
}

impl ::core::fmt::Display for PackError {
    fn fmt(&self, f: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
        match self {
            Self::ShortSlice { needed, len } => {
                write!(f, "the slice has {len} bytes, and needs {needed}")
            }
            Self::TooManyEntries { list, capacity, len } => {
                write!(f, "`{list}` takes {capacity} entries, not {len}")
            }
            Self::BadCount { list } => write!(f, "the count of `{list}` is out of range"),
            Self::UnknownCode { name, code } => write!(f, "`{name}` has no code {code}"),
            Self::NoSuchEntry { list, index } => write!(f, "`{list}` has no entry {index}"),
            Self::Skipped { list } => write!(f, "`{list}` skips lights of this kind"),
            Self::Unmet { kind, condition } => write!(f, "a `{kind}` needs `{condition}`"),
        }
    }
}

impl ::core::error::Error for PackError {}

// Helper: Traits
/// What all buffers, and all structs, have in common.
pub mod traits {
    use super::PackError;

    /// Where a buffer lives.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub enum Space {
        /// A uniform buffer.
        Uniform,
        /// A storage buffer.
        Storage,
        /// Push constants, or immediates.
        Push,
        /// OpenGL's plain uniforms.
        Loose,
        /// A vertex buffer.
        Vertex,
    }

    /// What shaders may do with a buffer.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub enum Access {
        /// They only read it.
        Read,
        /// They write it too.
        ReadWrite,
    }

    /// What [`Buffer::pack_with`] wrote.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct Packed {
        /// The bytes to upload and bind.
        pub size: usize,
        /// The entries that its lists had no room for.
        pub dropped: usize,
    }

    /// A buffer of a schema.
    pub trait Buffer {
        /// What it takes beside its fields: `()`, one slice or option, or a tuple of them.
        type Lists<'a>: Copy;
        /// Its name in the schema.
        const NAME: &'static str;
        /// The least that can be bound.
        const SIZE: usize;
        /// Where it lives.
        const SPACE: Space;
        /// What shaders may do with it.
        const ACCESS: Access;
        /// The bind group, or descriptor set; 0 in a space that has none.
        const GROUP: u32;
        /// The binding within the group; 0 in a space that has none.
        const BINDING: u32;
        /// Enough bytes for [`Self::pack_with`].
        fn size_with(&self, _lists: Self::Lists<'_>) -> usize {
            Self::SIZE
        }
        /// Writes the start of `out`, reading none of it.
        fn pack_with(&self, lists: Self::Lists<'_>, out: &mut [u8]) -> Result<Packed, PackError>;
    }

    /// A struct of a schema.
    pub trait Struct {
        /// The bytes that one takes, padding included.
        const SIZE: usize;
        /// From one entry to the next, in an array under its own layout rule.
        const STRIDE: usize;
        /// Writes the first [`Self::SIZE`] bytes of `out`, reading none, and returns that size.
        fn pack_into(&self, out: &mut [u8]) -> Result<usize, PackError>;
    }
}

// Helper: Linked
/// Stands in for the private functions of a type that another module declares.
pub(super) trait Linked {
    type Loaded;
    fn store(&self, out: &mut [u8]);
    fn load(bytes: &[u8]) -> Self::Loaded;
}

// Helper: ListReport

/// What became of the entries given for a list.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ListReport {
    /// The entries that the list now holds, a `when_empty` light included.
    pub stored: usize,
    /// The entries at the end that it had no room for. Skipped kinds are not counted.
    pub dropped: usize,
}

// Helper: RefuseOverflow

impl ListReport {
    #[inline]
    pub(super) fn whole(
        list: &'static str,
        len: usize,
        capacity: usize,
    ) -> Result<Self, PackError> {
        if len > capacity {
            return Err(PackError::TooManyEntries { list, capacity, len });
        }
        Ok(Self { stored: len, dropped: 0 })
    }
}

// Helper: Truncated

impl ListReport {
    #[inline]
    pub(super) fn truncated(len: usize, capacity: usize) -> Self {
        Self { stored: len.min(capacity), dropped: len.saturating_sub(capacity) }
    }
}

// Helper: Admit

impl ListReport {
    /// Counts one more entry, and gives its index if there is room.
    #[inline]
    pub(super) fn admit(&mut self, capacity: usize) -> Option<usize> {
        if self.stored >= capacity {
            self.dropped += 1;
            return None;
        }
        self.stored += 1;
        Some(self.stored - 1)
    }
}

// Helper: Require

pub(super) fn require(
    is_met: bool,
    kind: &'static str,
    condition: &'static str,
) -> Result<(), PackError> {
    if is_met { Ok(()) } else { Err(PackError::Unmet { kind, condition }) }
}

// Helper: Uniforms

/// A loose uniform, which one GL call sets.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LooseUniform {
    /// Its position in the buffer's `UNIFORMS`.
    pub index: usize,
    /// For `glGetUniformLocation`.
    pub name: &'static str,
    /// As `glGetActiveUniform` gives it, such as `GL_FLOAT_VEC3`. A `bool`'s data is an integer.
    pub gl_type: u32,
    /// The call's `count`: an array's length, or 1.
    pub entries: usize,
    /// Where its tightly packed data starts in the buffer.
    pub offset: usize,
    /// The bytes of its data.
    pub size: usize,
}

// Helper: BoundedList

/// Up to `N` entries, held inline. It reads as a slice; its struct has a setter for it.
#[derive(Clone, Copy)]
pub struct BoundedList<T, const N: usize> {
    entries: [T; N],
    len: usize,
}

impl<T: Copy, const N: usize> BoundedList<T, N> {
    pub(super) fn empty(blank: T) -> Self {
        Self { entries: [blank; N], len: 0 }
    }

    pub(super) fn set(&mut self, entries: &[T]) {
        self.len = entries.len();
        self.copy_from_slice(entries);
    }

    pub(super) fn collect(
        blank: T,
        entries: impl Iterator<Item = Result<T, PackError>>,
    ) -> Result<Self, PackError> {
        let mut list = Self::empty(blank);
        for (slot, entry) in list.entries.iter_mut().zip(entries) {
            *slot = entry?;
            list.len += 1;
        }
        Ok(list)
    }
}

impl<T, const N: usize> ::core::ops::Deref for BoundedList<T, N> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        &self.entries[..self.len]
    }
}

impl<T, const N: usize> ::core::ops::DerefMut for BoundedList<T, N> {
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.entries[..self.len]
    }
}

impl<T: PartialEq, const N: usize> PartialEq for BoundedList<T, N> {
    fn eq(&self, other: &Self) -> bool {
        **self == **other
    }
}

impl<T: ::core::fmt::Debug, const N: usize> ::core::fmt::Debug for BoundedList<T, N> {
    fn fmt(&self, f: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
        (**self).fmt(f)
    }
}

// Helper: ComparedList
impl<T: Eq, const N: usize> Eq for BoundedList<T, N> {}

impl<T: PartialOrd, const N: usize> PartialOrd for BoundedList<T, N> {
    fn partial_cmp(&self, other: &Self) -> Option<::core::cmp::Ordering> {
        (**self).partial_cmp(&**other)
    }
}

impl<T: Ord, const N: usize> Ord for BoundedList<T, N> {
    fn cmp(&self, other: &Self) -> ::core::cmp::Ordering {
        (**self).cmp(&**other)
    }
}

impl<T: ::core::hash::Hash, const N: usize> ::core::hash::Hash for BoundedList<T, N> {
    fn hash<H: ::core::hash::Hasher>(&self, state: &mut H) {
        (**self).hash(state);
    }
}

// Helper: CheckedCount

pub(super) fn checked_count(
    list: &'static str,
    count: f64,
    most: usize,
) -> Result<usize, PackError> {
    match count as usize {
        entries if entries as f64 == count && entries <= most => Ok(entries),
        _ => Err(PackError::BadCount { list }),
    }
}

// Helper: Appended
/// A list that shaders append to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Appended<T> {
    /// The entries that it had room for.
    pub entries: T,
    /// By how many its count ran past that room. Packing ignores this.
    pub dropped: usize,
}

pub(super) fn appended<T>(
    list: &'static str,
    count: i64,
    most: usize,
    entries: impl FnOnce(usize) -> Result<T, PackError>,
) -> Result<Appended<T>, PackError> {
    let count = usize::try_from(count).map_err(|_| PackError::BadCount { list })?;
    Ok(Appended { entries: entries(count.min(most))?, dropped: count.saturating_sub(most) })
}

// Helper: UsedEntries

/// How many entries of an array there are up to its last byte that is not zero.
pub(super) fn used_entries(array: &[u8], stride: usize) -> usize {
    array.iter().rposition(|byte| *byte != 0).map_or(0, |last| last / stride + 1)
}

// Helper: Slices

#[inline]
pub(super) fn prefix(out: &mut [u8], needed: usize) -> Result<&mut [u8], PackError> {
    let len = out.len();
    out.get_mut(..needed).ok_or(PackError::ShortSlice { needed, len })
}

pub(super) fn at_least(bytes: &[u8], needed: usize) -> Result<&[u8], PackError> {
    let len = bytes.len();
    if len < needed { Err(PackError::ShortSlice { needed, len }) } else { Ok(bytes) }
}

// Helper: TightBytes

/// A value whose little-endian scalars lie end to end.
pub(super) trait TightBytes {
    const SIZE: usize;
    fn store(&self, out: &mut [u8]);
    fn load(bytes: &[u8]) -> Self;
}

#[inline]
pub(super) fn store<T: TightBytes>(value: &T, out: &mut [u8]) {
    value.store(out);
}

pub(super) fn load<T: TightBytes>(bytes: &[u8]) -> T {
    T::load(bytes)
}

impl<T: TightBytes, const N: usize> TightBytes for [T; N] {
    const SIZE: usize = N * T::SIZE;

    #[inline]
    fn store(&self, out: &mut [u8]) {
        // Zipped chunks would become a `memcpy`, which keeps small vectors out of registers.
        for index in 0..N {
            self[index].store(&mut out[index * T::SIZE..][..T::SIZE]);
        }
    }

    fn load(bytes: &[u8]) -> Self {
        ::core::array::from_fn(|index| T::load(&bytes[index * T::SIZE..]))
    }
}

// Helper: Half

/// Rounds to the nearest `f16`, ties to even; what is too large becomes infinite.
#[inline]
pub(super) fn store_f16(value: &f32, out: &mut [u8]) {
    let magnitude = value.to_bits() & 0x7FFF_FFFF;
    let half = match magnitude {
        0x7F80_0001.. => 0x7E00,
        0x4780_0000.. => 0x7C00,
        0x3880_0000.. => (magnitude - 0x3800_0000 + 0xFFF + ((magnitude >> 13) & 1)) >> 13,
        _ => (f32::from_bits(magnitude) + 0.5).to_bits() - 0x3F00_0000,
    };
    store(&((((value.to_bits() >> 16) & 0x8000) | half) as u16), out);
}

pub(super) fn load_f16(bytes: &[u8]) -> f32 {
    let half = u32::from(load::<u16>(bytes));
    let magnitude = match half & 0x7FFF {
        special @ 0x7C00.. => (special << 13) | 0x7F80_0000,
        normal @ 0x0400.. => (normal << 13) + 0x3800_0000,
        subnormal => (subnormal as f32 / 16_777_216.0).to_bits(),
    };
    f32::from_bits(((half & 0x8000) << 16) | magnitude)
}

// Helper: StoreArray

/// Stores each entry in `size` bytes, `stride` apart, and zeroes all the rest of `out`.
/// In scalar layout, `out` ends before the last entry's padding.
#[inline]
pub(super) fn store_array<T>(
    entries: &[T],
    out: &mut [u8],
    stride: usize,
    size: usize,
    store: impl Fn(&T, &mut [u8]),
) {
    let padded = entries.len().min(out.len() / stride);
    let (slots, rest) = out.split_at_mut(padded * stride);
    for (entry, slot) in entries.iter().zip(slots.chunks_exact_mut(stride)) {
        store(entry, &mut slot[..size]);
        slot[size..].fill(0);
    }
    match entries.get(padded) {
        Some(last) if size < stride => store(last, rest),
        _ if rest.is_empty() => {}
        _ => rest.fill(0),
    }
}

// Helper: StoreEach

#[inline]
pub(super) fn store_each<T>(
    entries: impl ExactSizeIterator<Item = T> + Clone,
    out: &mut [u8],
    stride: usize,
    size: usize,
    store: impl Fn(&T, &mut [u8]),
) {
    let padded = entries.len().min(out.len() / stride);
    let (slots, rest) = out.split_at_mut(padded * stride);
    // Over a mapped slice, `for` tests three ends for each entry, and `for_each` one.
    slots.chunks_exact_mut(stride).zip(entries.clone()).for_each(|(slot, entry)| {
        store(&entry, &mut slot[..size]);
        slot[size..].fill(0);
    });
    match entries.skip(padded).next() {
        Some(last) if size < stride => store(&last, rest),
        _ if rest.is_empty() => {}
        _ => rest.fill(0),
    }
}

// Helper: StoreEntry

/// Stores one entry of an array in `size` bytes, and zeroes the padding after it.
#[inline]
pub(super) fn store_entry<T>(
    entry: &T,
    index: usize,
    out: &mut [u8],
    stride: usize,
    size: usize,
    store: impl Fn(&T, &mut [u8]),
) {
    let (slot, rest) = out[index * stride..].split_at_mut(size);
    store(entry, slot);
    if let Some(padding) = rest.get_mut(..stride - size) {
        padding.fill(0);
    }
}

// Helper: ZeroFrom

#[inline]
pub(super) fn zero_from(start: usize, out: &mut [u8]) {
    if start < out.len() {
        out[start..].fill(0);
    }
}

// Helper: LoadArray

pub(super) fn load_array<T, const N: usize>(
    bytes: &[u8],
    stride: usize,
    load: impl Fn(&[u8]) -> T,
) -> [T; N] {
    ::core::array::from_fn(|index| load(&bytes[index * stride..]))
}

// Helper: TryArray

pub(super) fn try_array<T: Copy, const N: usize>(
    entry: impl Fn(usize) -> Result<T, PackError>,
) -> Result<[T; N], PackError> {
    let mut entries = [entry(0)?; N];
    for (index, slot) in entries.iter_mut().enumerate().skip(1) {
        *slot = entry(index)?;
    }
    Ok(entries)
}

// Helper: TryLoadArray

pub(super) fn try_load_array<T: Copy, const N: usize>(
    bytes: &[u8],
    stride: usize,
    load: impl Fn(&[u8]) -> Result<T, PackError>,
) -> Result<[T; N], PackError> {
    try_array(|index| load(&bytes[index * stride..]))
}

// Helper: Transpose

#[inline]
pub(super) fn transpose<T: Copy, const C: usize, const R: usize>(
    matrix: &[[T; R]; C],
) -> [[T; C]; R] {
    ::core::array::from_fn(|row| ::core::array::from_fn(|column| matrix[column][row]))
}
