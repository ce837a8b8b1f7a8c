//! Finds room for slots, and grows a packing's struct where there is none.

use std::collections::HashSet;

use super::Draw;
use crate::seeded::model::{Field, Format, Length, Scalar, Shape, Type};
use crate::seeded::text::joined;

/// The fields of a packed struct so far.
#[derive(Default)]
pub struct Room {
    pub fields: Vec<Field>,
    rows: Vec<Row>,
}

/// A field, an array's entry or a matrix's column.
struct Row {
    path: String,
    unit: Unit,
    width: usize,
}

#[derive(Clone, Copy, PartialEq)]
enum Unit {
    Lane(Scalar),
    Bit,
}

/// The lanes and bits that one kind has taken, each with its row.
pub type Taken = HashSet<(usize, usize)>;

impl Draw<'_> {
    /// `count` lanes of one row, in any order.
    pub fn lanes(
        &mut self,
        scalar: Scalar,
        count: usize,
        room: &mut Room,
        taken: &mut Taken,
    ) -> String {
        loop {
            for (index, row) in room.rows.iter().enumerate() {
                let free = (0..row.width).filter(|lane| !taken.contains(&(index, *lane)));
                let mut free: Vec<usize> = free.collect();
                if row.unit != Unit::Lane(scalar) || free.len() < count {
                    continue;
                }
                if self.dice.one_in(3) {
                    self.dice.0.shuffle(&mut free);
                }
                taken.extend(free[..count].iter().map(|lane| (index, *lane)));
                let letters = self.dice.pick(&[b"xyzw", b"rgba"]);
                let swizzle: String =
                    free[..count].iter().map(|lane| char::from(letters[*lane])).collect();
                return match row.width {
                    1 => format!("\"{}\"", row.path),
                    _ => format!("\"{}.{swizzle}\"", row.path),
                };
            }
            self.add_rows(scalar, count, room);
        }
    }

    fn add_rows(&mut self, scalar: Scalar, least_width: usize, room: &mut Room) {
        let (name, width) = (self.names.next("lanes"), self.dice.0.usize(least_width..=4));
        let row = Type::Numeric(scalar, Shape::of_lanes(width));
        let both = vec![format!("{name}[0]"), format!("{name}[1]")];
        let (ty, paths) = match self.dice.0.u8(..8) {
            0 => (Type::Array(Box::new(row), Length::Literal(2)), both),
            1 if scalar.is_float() && width > 1 => {
                (Type::Numeric(scalar, Shape::Matrix { columns: 2, rows: width }), both)
            }
            _ => (row, vec![name.clone()]),
        };
        room.fields.push(Field::plain(name, ty));
        room.rows.extend(paths.into_iter().map(|path| Row {
            path,
            unit: Unit::Lane(scalar),
            width,
        }));
    }

    /// A range that may cross words, or two that hold the value in turn.
    pub fn bits(&mut self, count: usize, room: &mut Room, taken: &mut Taken) -> String {
        let parts = match count > 1 && self.dice.one_in(6) {
            true => vec![count / 2, count - count / 2],
            false => vec![count],
        };
        let ranges = parts.into_iter().map(|count| self.range(count, room, taken));
        format!("[{}]", joined(ranges))
    }

    pub fn range(&mut self, count: usize, room: &mut Room, taken: &mut Taken) -> String {
        let gap = self.dice.pick(&[0, 0, 0, 3]);
        loop {
            for (index, row) in
                room.rows.iter().enumerate().filter(|(_, row)| row.unit == Unit::Bit)
            {
                let last = (0..row.width).rfind(|bit| taken.contains(&(index, *bit)));
                let start = last.map_or(0, |last| last + 1) + gap;
                if start + count <= row.width {
                    taken.extend((start..start + count).map(|bit| (index, bit)));
                    return format!("\"{}[{start}..{}]\"", row.path, start + count);
                }
            }
            let words = (count + gap).div_ceil(32).max(self.dice.0.usize(1..=4));
            let ty = match words > 4 || self.dice.one_in(4) {
                true => {
                    let word = Type::Numeric(Scalar::U32, Shape::Scalar);
                    Type::Array(Box::new(word), Length::Literal(words))
                }
                false => Type::Numeric(Scalar::U32, Shape::of_lanes(words)),
            };
            let name = self.names.next("words");
            room.rows.push(Row { path: name.clone(), unit: Unit::Bit, width: 32 * words });
            room.fields.push(Field::plain(name, ty));
        }
    }

    /// A field for one slot alone.
    pub fn own_field(&mut self, ty: &Type, format: Option<Format>, room: &mut Room) -> String {
        let name = self.names.next("whole");
        room.fields.push(Field { format, ..Field::plain(name.clone(), ty.clone()) });
        format!("\"{name}\"")
    }
}
