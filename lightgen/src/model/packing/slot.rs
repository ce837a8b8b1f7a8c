//! A slot, and the expressions that read and write it.

use std::rc::Rc;

use crate::model::definitions::{
    Encoding, Local, Membership, Node, Piece, Place, Slot, Storage, Term, Type, Typed,
};
use crate::model::expr::Folded;
use crate::model::fault::{Resolved, located};
use crate::model::format::{Run, union};
use crate::model::shape::Shape;
use crate::scalar::Scalar;
use crate::syntax;

impl Slot {
    pub(super) fn by_value(
        declared: &syntax::Slot,
        place: Place,
        scalar: Scalar,
    ) -> Resolved<Rc<Self>> {
        let (pieces, decoded) = (
            Piece::of_lanes(&place),
            place.read().and_then(|lanes| lanes.convert(scalar.on_host())),
        );
        Self::new(declared, None, Storage::Value(place, scalar), pieces, decoded)
    }

    /// The `pieces` have exactly the encoding's bits.
    pub(super) fn in_bits(
        declared: &syntax::Slot,
        part_of: Option<Membership>,
        pieces: Vec<Piece>,
        encoding: Encoding,
    ) -> Resolved<Rc<Self>> {
        let decoded = match raw_place(&pieces, encoding) {
            Some(place) => place.read().and_then(|lanes| lanes.reinterpret(encoding.ty().0)),
            None => {
                let words: Folded<Vec<_>> = pieces
                    .iter()
                    .map(|piece| piece.lane.read()?.reinterpret(Scalar::U32))
                    .collect();
                words.and_then(|words| encoding.decode(&runs(&pieces), &words))
            }
        };
        Self::new(declared, part_of, Storage::Bits(encoding), pieces, decoded)
    }

    fn new(
        declared: &syntax::Slot,
        part_of: Option<Membership>,
        storage: Storage,
        pieces: Vec<Piece>,
        decoded: Folded<Typed>,
    ) -> Resolved<Rc<Self>> {
        let span = declared.at.as_ref().map_or(&declared.name.span, |at| &at.span).clone();
        let (name, doc, decoded) =
            (declared.name.clone(), declared.doc.clone(), located(decoded, &span)?);
        Ok(Rc::new(Self { name, doc, span, storage, pieces, decoded, part_of }))
    }

    /// The type that expressions see.
    pub fn ty(&self) -> (Scalar, Shape) {
        self.decoded.ty()
    }

    /// The type of its value where that is given by name, which for an enum is a member's.
    pub fn host_type(&self) -> Type {
        match &self.storage {
            Storage::Value(place, scalar) => match place.field.ty.innermost() {
                ty @ Type::Enum(_) => ty.clone(),
                _ => Type::Numeric(*scalar, place.shape),
            },
            Storage::Bits(_) => self
                .part_of
                .as_ref()
                .map_or(Type::Numeric(self.ty().0, self.ty().1), |part| part.ty.clone()),
        }
    }

    /// Whether both read the same value from any bytes.
    pub(in crate::model) fn decodes_as(&self, other: &Self) -> bool {
        let [own, theirs] = [self, other].map(|slot| {
            let encoding =
                if let Storage::Bits(encoding) = slot.storage { Some(encoding) } else { None };
            let pieces: Vec<_> =
                slot.pieces.iter().map(|piece| (piece.lane.key(), &piece.bits)).collect();
            (slot.ty(), encoding, pieces)
        });
        own == theirs
    }

    /// Orders slots as their struct does.
    pub(super) fn compare(&self, other: &Self) -> std::cmp::Ordering {
        let [own, other] = [self, other]
            .map(|slot| slot.pieces.iter().map(|piece| (piece.lane.key(), piece.bits.start)).min());
        own.cmp(&other)
    }
}

/// The lanes that hold each component's own bits, if they are one place.
fn raw_place(pieces: &[Piece], encoding: Encoding) -> Option<Place> {
    Piece::joined(pieces)
        .or_else(|| Piece::whole_matrix(pieces))
        .filter(|place| encoding.is_raw() && place.shape == encoding.ty().1)
}

/// A word is known by the first piece that lies in it.
fn runs(pieces: &[Piece]) -> Vec<Run> {
    let word = |piece: &Piece| pieces.iter().position(|other| other.lane.key() == piece.lane.key());
    pieces
        .iter()
        .map(|piece| Run { word: word(piece).unwrap_or(0), bits: piece.bits.clone() })
        .collect()
}

/// What these values, each of its slot's type, put in each place. A value that is taken apart is
/// added to the `locals`, so that it is computed once.
pub(super) fn writes<'a>(
    values: impl IntoIterator<Item = (&'a Slot, Typed)>,
    locals: &mut Vec<(Local, Term)>,
) -> Folded<Vec<(Place, Typed)>> {
    let writes = unrounded_writes(values, locals)?.into_iter();
    writes.map(|(place, value)| rounded(value, &place).map(|value| (place, value))).collect()
}

/// The same before the format of any place's field has rounded them.
pub(super) fn unrounded_writes<'a>(
    values: impl IntoIterator<Item = (&'a Slot, Typed)>,
    locals: &mut Vec<(Local, Term)>,
) -> Folded<Vec<(Place, Typed)>> {
    let (mut writes, mut parts) = (Vec::new(), Vec::new());
    for (slot, mut value) in values {
        let encoding = match &slot.storage {
            Storage::Value(place, _) => {
                writes.push((place.clone(), value.convert(place.holder.0.on_host())?));
                continue;
            }
            &Storage::Bits(encoding) => encoding,
        };
        if let Some(place) = raw_place(&slot.pieces, encoding) {
            writes.push((place.clone(), value.reinterpret(place.holder.0)?));
            continue;
        }
        if matches!(value.node, Node::Apply(..) | Node::Call(_))
            && (encoding.bits() > encoding.width() || slot.pieces.len() > 1)
        {
            let (ty, number) = (value.ty(), locals.last().map_or(0, |(local, _)| local.number + 1));
            locals.push((Local { name: slot.name.value.clone(), number }, Term::Number(value)));
            value = Typed::runtime(ty, Node::Local(number));
        }
        let encoded = encoding.encode(&value, &runs(&slot.pieces))?;
        parts.extend(encoded.into_iter().map(|(word, part)| (&slot.pieces[word].lane, part)));
    }
    parts.sort_by_key(|(lane, _)| lane.key());
    for word in parts.chunk_by(|a, b| a.0.key() == b.0.key()) {
        let (lane, bits) = (word[0].0, union(word.iter().map(|(_, part)| part.clone()))?);
        writes.push((lane.clone(), bits.reinterpret(lane.holder.0)?));
    }
    writes.sort_by(|a, b| a.0.key().cmp(&b.0.key()));
    Ok(writes)
}

/// A field with a format is rounded at once, so that the host reads what a shader will.
fn rounded(value: Typed, place: &Place) -> Folded<Typed> {
    match &place.field.coding {
        Some(format) => Encoding::new(format.encoding.format(), value.ty())?.rounded(&value),
        None => Ok(value),
    }
}
