//! What the driver's programs share. Each line that they print starts with a word for its kind.

use std::fmt::Debug;
use std::ops::Range;

/// A value that prints as numbers: a float by the bits of an `f64`, after a `#`.
pub trait Lanes {
    fn text(self) -> String;
}

macro_rules! print_as {
    ($($ty:ty),* => $text:expr) => {
        $(impl Lanes for $ty {
            fn text(self) -> String {
                $text(self)
            }
        })*
    };
}

print_as!(bool, i8, u8, i16, u16, i32, u32, i64, u64 => |lane| format!(" {}", i128::from(lane)));
print_as!(f32, f64 => |lane| format!(" #{}", Into::<f64>::into(lane).to_bits()));

impl<T: Lanes, const N: usize> Lanes for [T; N] {
    fn text(self) -> String {
        self.into_iter().map(T::text).collect()
    }
}

pub fn show(value: impl Lanes) {
    println!("lanes{}", value.text());
}

pub fn hex(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}

/// An entry as `unpack` yields it, which is a `Result` for some types.
pub trait Loaded<T> {
    fn loaded(self) -> T;
}

impl<T> Loaded<T> for T {
    fn loaded(self) -> T {
        self
    }
}

impl<T, E: Debug> Loaded<T> for Result<T, E> {
    fn loaded(self) -> T {
        self.unwrap()
    }
}

/// Prints and returns the bytes, after checking what every packer promises. A buffer that
/// `can_shrink` drops entries to fit a short destination.
pub fn pack(
    pack_into: &dyn Fn(&mut [u8]) -> Result<usize, String>,
    can_shrink: bool,
) -> Option<Vec<u8>> {
    let (mut first, mut second) = (vec![0xAA; 1 << 16], vec![0x55; 1 << 16]);
    let size = pack_into(&mut first).inspect_err(|error| println!("refused {error}")).ok()?;
    assert_eq!(first[size], 0xAA, "nothing is written past the end");
    let short = pack_into(&mut vec![0; size - 1]);
    assert!(
        short.as_ref().map_or_else(|error| error.starts_with("ShortSlice"), |_| can_shrink),
        "{short:?}"
    );
    assert_eq!(pack_into(&mut second[..size]), Ok(size));
    assert_eq!(first[..size], second[..size], "every byte is written");
    println!("bytes {}", hex(&first[..size]));
    Some(first[..size].to_vec())
}

/// An update with the values that `bytes` hold must write some of them again. Outside its range it
/// may only zero padding, which changes nothing in a packed buffer.
pub fn check_update(bytes: &[u8], update: &dyn Fn(&mut [u8]) -> Range<usize>) {
    let mut inverted: Vec<u8> = bytes.iter().map(|byte| !byte).collect();
    let range = update(&mut inverted);
    let written: Vec<usize> = (0..bytes.len()).filter(|&at| inverted[at] != !bytes[at]).collect();
    assert!(!written.is_empty() && range.end <= bytes.len(), "an update of {range:?}");
    for at in written {
        let is_allowed = range.contains(&at) || bytes[at] == 0;
        assert!(is_allowed && inverted[at] == bytes[at], "an update of {range:?} at {at}");
    }
}
