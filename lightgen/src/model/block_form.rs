//! How GLSL declares a block, apart from its members and its place.

use crate::keyword::Memory;

#[derive(Clone, Default, PartialEq)]
pub(crate) struct BlockForm {
    /// Its members are globals, in a language that allows that.
    pub is_nameless: bool,
    pub memory: Vec<Memory>,
    /// Set for an array of such blocks on one binding.
    pub array: Option<Count>,
    /// It has no binding, and is a type through which shaders read an address.
    pub is_reference: bool,
    pub reference_align: Option<u64>,
}

/// The length of an array of resources.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Count {
    Fixed(u32),
    Unbounded,
}

impl Count {
    #[cfg(feature = "check")]
    pub fn of(length: Option<u64>) -> Self {
        let length = length.and_then(|length| length.try_into().ok());
        length.filter(|length| *length > 0).map_or(Self::Unbounded, Self::Fixed)
    }
}

impl BlockForm {
    /// The keys that a language may not ignore. The others only promise what it need not know.
    pub fn binding_keys(&self) -> impl Iterator<Item = &'static str> {
        let keys = [
            (self.is_reference, "reference"),
            (self.array.is_some(), "array"),
            (self.memory.contains(&Memory::Coherent), "coherent"),
            (self.memory.contains(&Memory::Volatile), "volatile"),
        ];
        keys.into_iter().filter_map(|(has_it, key)| has_it.then_some(key))
    }

    /// The key that leaves a getter no one block to read.
    pub fn key_against_getters(&self) -> Option<&'static str> {
        let keys = [
            (self.is_reference, "reference"),
            (self.array.is_some(), "array"),
            (self.memory.contains(&Memory::WriteOnly), "writeonly"),
        ];
        keys.into_iter().find_map(|(has_it, key)| has_it.then_some(key))
    }
}
