//! Every offset, decided once. Writers only print what this stage found.

mod budget;
pub(crate) mod fit;
pub(crate) mod guarantees;
mod links;
mod measures;
mod needs;
mod offsets;
mod placed;
#[cfg(feature = "cli")]
pub(crate) mod reorder;
mod selection;
pub(crate) mod uniforms;

pub(crate) use links::{Linked, with_indirect_links};
pub(crate) use measures::{Measures, compare_schemas};
pub(crate) use offsets::{buffer_size, lay_out};
pub(crate) use placed::{
    BufferLayout, Declared, FieldLayout, Layout, Link, Matrix, RecordLayout, Route, Stored,
    Stretch, TypeLayout, VertexLayout, WORD,
};
pub(crate) use selection::Selection;
