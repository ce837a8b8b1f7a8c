//! How the components of a value become codes of a few bits, and back.

use super::library;
use super::runs::{self, Run, mask, with};
use crate::model::definitions::{Encoding, Enum, Input, Node, Type, Typed};
use crate::model::expr::{Builtin, Folded, Lane, Op};
use crate::model::shape::Shape;
use crate::scalar::Scalar;
use crate::syntax::{BinaryOp, Format};

impl Format {
    pub(in crate::model) fn takes_floats(self) -> bool {
        !matches!(self, Self::FloatBits | Self::Bits(_))
    }

    /// Whether a whole `vec3f` becomes one code.
    fn is_joint(self) -> bool {
        matches!(self, Self::Oct16 | Self::Rgb9e5 | Self::Rg11b10)
    }
}

impl Encoding {
    pub(in crate::model) fn new(format: Format, (scalar, shape): (Scalar, Shape)) -> Folded<Self> {
        let is_word = matches!(scalar, Scalar::I32 | Scalar::U32);
        let (suits, taken) = match format {
            _ if format.is_joint() => {
                ((scalar, shape) == (Scalar::F32, Shape::Vector(3)), "a `vec3f`")
            }
            Format::FloatBits => (is_word, "32-bit integers"),
            Format::Bits(_) => {
                (is_word || scalar == Scalar::Bool, "32-bit integers, enums and `bool`s")
            }
            _ => (scalar == Scalar::F32, "32-bit floats"),
        };
        if !suits {
            return Err(format!(
                "`{format}` takes {taken}, but this is `{}`",
                Type::Numeric(scalar, shape)
            ));
        }
        Ok(Self { format, scalar, shape })
    }

    pub fn format(self) -> Format {
        self.format
    }

    pub(in crate::model) fn ty(self) -> (Scalar, Shape) {
        (self.scalar, self.shape)
    }

    /// The bits of one code.
    pub(in crate::model) fn width(self) -> u32 {
        match self.format {
            Format::F16 => 16,
            Format::FloatBits | Format::F32 | Format::Oct16 | Format::Rgb9e5 | Format::Rg11b10 => {
                32
            }
            Format::Unorm(width) | Format::Snorm(width) | Format::Bits(width) => width,
        }
    }

    /// The bits of a vector, or of one column of a matrix.
    pub(in crate::model) fn column_bits(self) -> u32 {
        match self.shape {
            Shape::Matrix { rows, .. } => self.width() * u32::from(rows),
            _ => self.bits(),
        }
    }

    pub fn bits(self) -> u32 {
        self.width() * if self.format.is_joint() { 1 } else { self.shape.lanes() as u32 }
    }

    /// Whether each code is its component's own 32 bits.
    pub(in crate::model) fn is_raw(self) -> bool {
        matches!(self.format, Format::FloatBits | Format::F32 | Format::Bits(32))
            && self.scalar != Scalar::Bool
    }

    /// Refuses what is sure to be clamped: a constant, or a member of an enum, that has too many bits.
    pub(in crate::model) fn check(self, value: &Typed) -> Folded<()> {
        match &value.node {
            Node::Input(Input { ty: Type::Enum(item), .. }) => self.check_enum(item),
            Node::Constant(_) => value.value.lanes.iter().try_for_each(|lane| match *lane {
                Lane::Int(number) => self.check_number(number, number),
                _ => Ok(()),
            }),
            _ => Ok(()),
        }
    }

    pub(super) fn check_enum(self, item: &Enum) -> Folded<()> {
        let name = &item.header.name;
        item.members.iter().try_for_each(|member| {
            self.check_number(member.code.into(), format_args!("`{name}.{}`", member.name))
        })
    }

    fn check_number(self, number: i128, name: impl std::fmt::Display) -> Folded<()> {
        let least = if self.scalar == Scalar::I32 { -1 << (self.width() - 1) } else { 0 };
        match number - least <= mask(self.width()).into() && number >= least {
            true => Ok(()),
            false => Err(format!("{name} does not fit `{}`", self.format)),
        }
    }

    /// What `value` adds to each word. The `runs` have exactly its bits.
    pub(in crate::model) fn encode(
        self,
        value: &Typed,
        runs: &[Run],
    ) -> Folded<Vec<(usize, Typed)>> {
        let sources = if self.format.is_joint() { vec![value.clone()] } else { components(value)? };
        let codes = sources.into_iter().zip(runs::by_code(runs, self.width()));
        let parts = codes.map(|(source, runs)| runs::insert(&self.code(source)?, &runs));
        Ok(parts.collect::<Folded<Vec<_>>>()?.concat())
    }

    fn code(self, x: Typed) -> Folded<Typed> {
        let greatest = |width| Typed::unsigned(mask(width));
        match (self.format, self.scalar) {
            _ if self.is_raw() => x.reinterpret(Scalar::U32),
            (Format::F16, _) => library::call("encode_f16", [x]),
            (format, _) if format.is_joint() => library::call(&format!("encode_{format}"), [x]),
            (Format::Unorm(width), _) => library::call("encode_unorm", [x, greatest(width)]),
            (Format::Snorm(width), _) => library::call("encode_snorm", [x, greatest(width - 1)]),
            (_, Scalar::I32) => library::call("encode_signed", [x, greatest(self.width() - 1)]),
            (_, Scalar::Bool) => x.convert(Scalar::U32),
            _ => Typed::apply(Op::Builtin(Builtin::Min), vec![x, greatest(self.width())]),
        }
    }

    /// The value whose codes lie in these `runs` of the `words`, which are `u32`s.
    pub(in crate::model) fn decode(self, runs: &[Run], words: &[Typed]) -> Folded<Typed> {
        if self.format == Format::Oct16 {
            let point = Self { format: Format::Snorm(16), shape: Shape::Vector(2), ..self };
            return library::call("decode_octahedral", [point.decode(runs, words)?]);
        }
        if self.format.is_joint() {
            return library::call(
                &format!("decode_{}", self.format),
                [runs::extract(runs, words)?],
            );
        }
        let codes = runs::by_code(runs, self.width());
        let columns = codes
            .chunks((self.column_bits() / self.width()) as usize)
            .map(|codes| self.decode_vector(codes, words));
        assemble(self.ty(), columns.collect::<Folded<_>>()?)
    }

    fn decode_vector(self, codes: &[Vec<Run>], words: &[Typed]) -> Folded<Typed> {
        let (width, shape) = (self.width(), Shape::of_lanes(codes.len()));
        if let Some(function) = self.built_in() {
            return assemble((Scalar::F32, shape), unpacked(function, width, codes, words)?);
        }
        let each = codes.iter().map(|runs| runs::extract(runs, words));
        if self.is_raw() {
            return assemble(
                (self.scalar, shape),
                each.map(|code| code?.reinterpret(self.scalar)).collect::<Folded<_>>()?,
            );
        }
        let unsigned = assemble((Scalar::U32, shape), each.collect::<Folded<_>>()?)?;
        let signed = || {
            let tops = codes.iter().map(|runs| runs::extract_to_top(runs, words));
            let tops = assemble((Scalar::U32, shape), tops.collect::<Folded<_>>()?)?;
            with(tops.convert(Scalar::I32)?, BinaryOp::ShiftRight, u32::BITS - width)
        };
        let scaled = |code: Typed, width| {
            Typed::apply(
                Op::Binary(BinaryOp::Divide),
                vec![code.convert(Scalar::F32)?, Typed::float((mask(width) as f32).into())],
            )
        };
        match (self.format, self.scalar) {
            (Format::Unorm(_), _) => scaled(unsigned, width),
            (Format::Snorm(_), _) => Typed::apply(
                Op::Builtin(Builtin::Max),
                vec![scaled(signed()?, width - 1)?, Typed::float(-1.0)],
            ),
            (_, Scalar::I32) => signed(),
            _ => unsigned.convert(self.scalar),
        }
    }

    fn built_in(self) -> Option<&'static str> {
        Some(match self.format {
            Format::F16 => "unpack2x16float",
            Format::Unorm(16) => "unpack2x16unorm",
            Format::Snorm(16) => "unpack2x16snorm",
            Format::Unorm(8) => "unpack4x8unorm",
            Format::Snorm(8) => "unpack4x8snorm",
            _ => return None,
        })
    }
}

/// The `codes` through a built-in, called once for neighbours that lie where it expects them.
fn unpacked(function: &str, width: u32, codes: &[Vec<Run>], words: &[Typed]) -> Folded<Vec<Typed>> {
    let in_place = |runs: &[Run]| match runs {
        [Run { word, bits }] if bits.start.is_multiple_of(width) => {
            Some((*word, (bits.start / width) as u8))
        }
        _ => None,
    };
    let groups =
        codes.chunk_by(|a, b| in_place(a).zip(in_place(b)).is_some_and(|(a, b)| a.0 == b.0));
    let calls = groups.map(|group| {
        let (word, lanes) =
            match group.iter().map(|runs| in_place(runs)).collect::<Option<Vec<_>>>().as_deref() {
                Some(places @ [(word, _), ..]) => {
                    (words[*word].clone(), places.iter().map(|(_, lane)| *lane).collect())
                }
                _ => (runs::extract(&group.concat(), words)?, vec![0]),
            };
        Typed::apply(Op::Swizzle(lanes), vec![library::call(function, [word])?])
    });
    calls.collect()
}

pub(in crate::model) fn assemble(
    (scalar, shape): (Scalar, Shape),
    parts: Vec<Typed>,
) -> Folded<Typed> {
    Typed::apply(Op::Construct(Some(scalar), shape), parts)
}

/// Its scalars, column by column.
pub(in crate::model) fn components(value: &Typed) -> Folded<Vec<Typed>> {
    let Some(part) = value.value.shape.part() else { return Ok(vec![value.clone()]) };
    let parts = (0..value.value.shape.lanes() / part.lanes())
        .map(|index| components(&Typed::apply(Op::Index(index), vec![value.clone()])?));
    Ok(parts.collect::<Folded<Vec<_>>>()?.concat())
}
