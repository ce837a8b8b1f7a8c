//! A schema as the generator knows it. None of this comes from lightgen, and it holds no offset.

mod packings;
mod records;
mod types;

pub use packings::{Form, Formula, Light, PackedKind, Packing, Rewriter, Slot, Source, Storage};
pub use records::{Field, Keys, Record, Role, Space};
pub use types::{Enum, Format, Length, Scalar, Shape, Type};
