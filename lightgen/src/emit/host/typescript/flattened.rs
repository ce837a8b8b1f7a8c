//! Flattened packed structs, whose fields lie apart and so pass through a whole copy.

use super::body::Body;
use super::memory::{Address, Cell, Site};
use crate::emit::host::braces::sites::{Address as _, Addressing, Padding};
use crate::model::{Record, Type};
use crate::plan::RecordPlan;

impl Body<'_> {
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
