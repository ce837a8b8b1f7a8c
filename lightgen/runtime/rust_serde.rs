//! What generated Rust carries where serde's derives meet a list, or an array of over 32 entries.
//!
//! Each part starts at a line that names it, as in `rust.rs`, and goes in the module `via`.

use crate::runtime::{Appended, BoundedList};

// Helper: Serialize
/// A way to write a `T`.
pub trait Writes<T> {
    fn write<S: ::serde::Serializer>(value: &T, to: S) -> Result<S::Ok, S::Error>;
}

impl<T, V: Writes<T>> ::serde::Serialize for With<V, &T> {
    fn serialize<S: ::serde::Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        V::write(self.0, to)
    }
}

impl<T: ::serde::Serialize> Writes<T> for Same {
    fn write<S: ::serde::Serializer>(value: &T, to: S) -> Result<S::Ok, S::Error> {
        value.serialize(to)
    }
}

impl<T, V: Writes<T>, const N: usize> Writes<[T; N]> for Each<V> {
    fn write<S: ::serde::Serializer>(entries: &[T; N], to: S) -> Result<S::Ok, S::Error> {
        to.collect_seq(entries.iter().map(With::<V, _>::new))
    }
}

impl<T, V: Writes<T>> Writes<Option<T>> for Each<V> {
    fn write<S: ::serde::Serializer>(value: &Option<T>, to: S) -> Result<S::Ok, S::Error> {
        ::serde::Serialize::serialize(&value.as_ref().map(With::<V, _>::new), to)
    }
}

impl<T, V: Writes<T>, const N: usize> Writes<BoundedList<T, N>> for Each<V> {
    fn write<S: ::serde::Serializer>(list: &BoundedList<T, N>, to: S) -> Result<S::Ok, S::Error> {
        to.collect_seq(list.iter().map(With::<V, _>::new))
    }
}

impl<T, V: Writes<T>> Writes<Appended<T>> for Each<V> {
    fn write<S: ::serde::Serializer>(list: &Appended<T>, to: S) -> Result<S::Ok, S::Error> {
        V::write(&list.entries, to)
    }
}

// Helper: Deserialize
/// A way to read a `T`.
pub trait Reads<T> {
    fn blank() -> T;
    fn read<'de, D: ::serde::Deserializer<'de>>(from: D) -> Result<T, D::Error>;
}

impl<'de, T, V: Reads<T>> ::serde::Deserialize<'de> for With<V, T> {
    fn deserialize<D: ::serde::Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        V::read(from).map(Self::new)
    }
}

/// Fills the start of a slice, and counts the entries.
impl<'de, T, V: Reads<T>> ::serde::de::Visitor<'de> for With<V, &mut [T]> {
    type Value = usize;

    fn expecting(&self, f: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
        write!(f, "at most {} entries", self.0.len())
    }

    fn visit_seq<A: ::serde::de::SeqAccess<'de>>(self, mut entries: A) -> Result<usize, A::Error> {
        let mut len = 0;
        while let Some(With::<V, T>(entry, _)) = entries.next_element()? {
            match self.0.get_mut(len) {
                Some(slot) => *slot = entry,
                None => return Err(::serde::de::Error::invalid_length(len + 1, &self)),
            }
            len += 1;
        }
        Ok(len)
    }
}

impl<T: Default + ::serde::de::DeserializeOwned> Reads<T> for Same {
    fn blank() -> T {
        T::default()
    }

    fn read<'de, D: ::serde::Deserializer<'de>>(from: D) -> Result<T, D::Error> {
        T::deserialize(from)
    }
}

impl<T: Copy, V: Reads<T>, const N: usize> Reads<[T; N]> for Each<V> {
    fn blank() -> [T; N] {
        [V::blank(); N]
    }

    fn read<'de, D: ::serde::Deserializer<'de>>(from: D) -> Result<[T; N], D::Error> {
        let mut entries = [V::blank(); N];
        match from.deserialize_seq(With::<V, _>::new(&mut entries[..]))? {
            len if len == N => Ok(entries),
            len => Err(::serde::de::Error::custom(format_args!("expected {N} entries, not {len}"))),
        }
    }
}

impl<T, V: Reads<T>> Reads<Option<T>> for Each<V> {
    fn blank() -> Option<T> {
        None
    }

    fn read<'de, D: ::serde::Deserializer<'de>>(from: D) -> Result<Option<T>, D::Error> {
        let value: Option<With<V, T>> = ::serde::Deserialize::deserialize(from)?;
        Ok(value.map(|value| value.0))
    }
}

impl<T: Copy, V: Reads<T>, const N: usize> Reads<BoundedList<T, N>> for Each<V> {
    fn blank() -> BoundedList<T, N> {
        BoundedList::empty(V::blank())
    }

    fn read<'de, D: ::serde::Deserializer<'de>>(from: D) -> Result<BoundedList<T, N>, D::Error> {
        let (mut entries, mut list) = ([V::blank(); N], BoundedList::empty(V::blank()));
        let len = from.deserialize_seq(With::<V, _>::new(&mut entries[..]))?;
        list.set(&entries[..len]);
        Ok(list)
    }
}

impl<T, V: Reads<T>> Reads<Appended<T>> for Each<V> {
    fn blank() -> Appended<T> {
        Appended { entries: V::blank(), dropped: 0 }
    }

    fn read<'de, D: ::serde::Deserializer<'de>>(from: D) -> Result<Appended<T>, D::Error> {
        Ok(Appended { entries: V::read(from)?, dropped: 0 })
    }
}

// Helper: Ways
/// serde's own way.
pub struct Same;

/// `V` for what an array, a list or an option holds.
pub struct Each<V>(V);

struct With<V, T>(T, ::core::marker::PhantomData<V>);

impl<V, T> With<V, T> {
    fn new(value: T) -> Self {
        Self(value, ::core::marker::PhantomData)
    }
}
