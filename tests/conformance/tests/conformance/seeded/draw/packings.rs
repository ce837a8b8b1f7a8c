//! Random lights, and packings both placed and designed.

use std::rc::Rc;

use super::places::{Room, Taken};
use super::{Draw, Place, WORD_SCALARS};
use crate::seeded::model::{
    Field, Form, Format, Formula, Keys, Length, Light, PackedKind, Packing, Record, Rewriter,
    Scalar, Shape, Slot, Source, Storage, Type,
};
use crate::seeded::oracle::clamped;

impl Draw<'_> {
    pub fn light(&mut self) -> Rc<Light> {
        let (name, common) = (self.names.next("Light"), self.authored_fields(1, true));
        let mut kinds: Vec<(String, Vec<Field>)> = Vec::new();
        for _ in 0..self.dice.0.u8(1..=4) {
            let mut fields = self.authored_fields(0, true);
            // A designed struct gives one place to slots that several kinds have alike.
            let earlier = kinds.last().and_then(|(_, fields)| fields.first());
            fields.extend(earlier.filter(|_| self.dice.one_in(3)).cloned());
            kinds.push((self.names.next("Kind"), fields));
        }
        let light = Light { name, common, kinds };
        self.items.push(light.to_string());
        Rc::new(light)
    }

    pub fn source_struct(&mut self) -> Rc<Record> {
        let (name, fields) = (self.names.next("Source"), self.authored_fields(1, false));
        self.add(Record {
            name,
            space: None,
            rule: None,
            fields,
            accessor: None,
            keys: Keys::new(),
        })
    }

    fn authored_fields(&mut self, least: u8, is_of_light: bool) -> Vec<Field> {
        let fields = (0..self.dice.0.u8(least..=3)).map(|_| {
            let is_double = is_of_light && self.dice.one_in(10);
            let ty = match is_of_light && self.dice.one_in(6) {
                true => self.whole(),
                false => self.leaf(if is_double { &[Scalar::F64] } else { WORD_SCALARS }),
            };
            let default = self.dice.one_in(3).then(|| self.dice.value(&ty, Place::Default));
            Field { default, ..Field::plain(self.names.next("authored"), ty) }
        });
        fields.collect()
    }

    /// An array, a struct or an array of structs, for one slot to hold.
    fn whole(&mut self) -> Type {
        let is_struct = self.dice.0.bool();
        let entry = if is_struct {
            let fields =
                (0..2).map(|_| Field::plain(self.names.next("part"), self.leaf(WORD_SCALARS)));
            let (fields, name, rule) = (fields.collect(), self.names.next("Whole"), Some("std140"));
            self.rules.extend(rule);
            Type::Struct(self.add(Record {
                name,
                space: None,
                rule,
                fields,
                accessor: None,
                keys: Keys::new(),
            }))
        } else {
            self.leaf(WORD_SCALARS)
        };
        if is_struct && self.dice.0.bool() {
            entry
        } else {
            Type::Array(Box::new(entry), Length::Literal(2))
        }
    }

    /// Its parts lie one after another, or where lightgen places them.
    fn slot_of_whole(&mut self, field: &Field, room: Option<&mut Room>, taken: &mut Taken) -> Slot {
        let element = field.ty.innermost();
        let format =
            (element.is_leaf() && self.dice.0.bool()).then(|| self.format_for_bits(element));
        let bits = field.ty.leaves().into_iter().map(|leaf| {
            let (scalar, shape) = leaf.lanes();
            format.unwrap_or(Format::Bits(if scalar == Scalar::Bool { 1 } else { 32 })).bits(shape)
        });
        let bits = bits.sum();
        // With as many places as parts, each part would take one.
        let place = room.map(|room| self.range(bits, room, taken));
        let (name, formula) = (field.name.clone(), Formula::Field(field.name.clone()));
        let storage = format.map_or(Storage::Unformatted, Storage::Format);
        Slot { name, ty: field.ty.clone(), formula, storage, place }
    }

    pub fn packing(&mut self, source: &Source) {
        let name = self.names.next("Packed");
        let mut room = self.dice.0.bool().then(Room::default);
        let mut taken = Taken::new();
        let mut stored = source.fields(None);
        let omitted =
            (stored.len() > 1 && self.dice.one_in(4)).then(|| stored.remove(0).name.clone());
        let common = self.slots(&stored, true, room.as_mut(), &mut taken);

        let (mut own, mut others) = (Vec::new(), Vec::new());
        if let Source::Light(light) = source {
            for kind in &light.kinds {
                if own.is_empty() || !self.dice.one_in(3) { &mut own } else { &mut others }
                    .push(kind);
            }
        }
        let mut codes = vec![0, 1, 2, 3, 5, 6, 100, 1000];
        self.dice.0.shuffle(&mut codes);
        codes.truncate(if own.len() > 1 { own.len() } else { 0 });
        let greatest = codes.iter().max().copied();
        let tag = room.as_mut().zip(greatest).map(|(room, code)| self.tag(code, room, &mut taken));

        let mut kinds = Vec::new();
        for (name, fields) in own {
            let fields: Vec<_> = fields.iter().collect();
            let slots = self.slots(&fields, false, room.as_mut(), &mut taken.clone());
            let overrides = self.overrides(&common, &[], &source.fields(Some(name)));
            let form = Form::Own { code: codes.pop(), slots };
            kinds.push(PackedKind { name: name.clone(), form, overrides });
        }
        let base_count = kinds.len();
        for (name, _) in others {
            let base = &kinds[self.dice.0.usize(..base_count)];
            // No expression makes an array, so no kind can override one.
            if let (Form::Own { slots, .. }, true) = (&base.form, self.dice.0.bool())
                && slots.iter().all(|slot| slot.ty.is_leaf())
            {
                // The base's values may name fields that this kind lacks.
                let is_overridden =
                    |slot: &&Slot| base.overrides.iter().any(|own| own.0 == slot.name);
                let needed: Vec<_> =
                    slots.iter().chain(common.iter().filter(is_overridden)).collect();
                let overrides = self.overrides(&[], &needed, &source.fields(Some(name)));
                let form = Form::As(base.name.clone());
                kinds.push(PackedKind { name: name.clone(), form, overrides });
            }
        }

        let record = room.map(|Room { fields, .. }| {
            let (name, rule) = (name.clone(), self.rule(4));
            Record { name, space: None, rule, fields, accessor: None, keys: Keys::new() }
        });
        self.rules.extend(record.is_none().then_some("std140"));
        let mut function =
            |role| (base_count > 0 && self.dice.one_in(3)).then(|| self.names.next(role));
        let (dispatcher, falloff) = (function("dispatcher"), function("falloff"));
        let rewriter = (dispatcher.is_some() && self.dice.0.bool()).then(|| Rewriter {
            name: self.names.next("rewriter"),
            reader: self.names.next("reader"),
            replaces: self.dice.0.bool(),
        });
        let panel = (falloff.is_some() && self.dice.0.bool()).then(|| self.names.next("panel"));
        let (source, is_written) = (source.clone(), self.dice.0.bool());
        let packing = Packing {
            name,
            source,
            record,
            tag,
            common,
            omitted,
            kinds,
            dispatcher,
            rewriter,
            falloff,
            panel,
            is_written,
        };
        self.items.push(packing.to_string());
        self.packings.push(Rc::new(packing));
    }

    fn tag(&mut self, greatest: u32, room: &mut Room, taken: &mut Taken) -> String {
        match self.dice.0.u8(..6) {
            0 => format!(
                "{{ at = {}, format = \"float_bits\" }}",
                self.lanes(Scalar::F32, 1, room, taken)
            ),
            1 | 2 => {
                format!("{{ at = {} }}", self.bits(greatest.ilog2() as usize + 1, room, taken))
            }
            _ => {
                let scalar = self.dice.pick(&[Scalar::F32, Scalar::U32, Scalar::I32]);
                self.lanes(scalar, 1, room, taken)
            }
        }
    }

    /// One for each field. With no `room`, lightgen is to place them.
    fn slots(
        &mut self,
        fields: &[&Field],
        is_common: bool,
        mut room: Option<&mut Room>,
        taken: &mut Taken,
    ) -> Vec<Slot> {
        let slots = fields.iter().map(|field| {
            if !field.ty.is_leaf() {
                return self.slot_of_whole(field, room.as_deref_mut(), taken);
            }
            let ty = match field.ty {
                Type::Numeric(Scalar::F64, shape) => Type::Numeric(Scalar::F32, shape),
                ref other => other.clone(),
            };
            let (storage, place) = match room.as_deref_mut() {
                Some(room) => {
                    let (storage, place) = self.placement(&ty, is_common, room, taken);
                    (storage, Some(place))
                }
                None if self.dice.one_in(3) => (Storage::Unformatted, None),
                None => (Storage::Format(self.format_for_bits(&ty)), None),
            };
            let is_number = matches!(ty, Type::Numeric(scalar, _) if scalar != Scalar::Bool);
            let formula = match self.dice.0.u8(..8) {
                // A `let` holds an enum as a plain `u32`, which a field of that enum refuses.
                0 if !matches!(field.ty, Type::Enum(_)) => {
                    Formula::Let(self.names.next("local"), field.name.clone())
                }
                1 if is_number => Formula::Doubled(field.name.clone()),
                _ => Formula::Field(field.name.clone()),
            };
            let name =
                if self.dice.0.bool() { field.name.clone() } else { self.names.next("slot") };
            Slot { name, ty, formula, storage, place }
        });
        slots.collect()
    }

    fn format_for_bits(&mut self, ty: &Type) -> Format {
        match self.format(ty) {
            Format::FloatBits => Format::Bits(32),
            other => other,
        }
    }

    fn placement(
        &mut self,
        ty: &Type,
        is_common: bool,
        room: &mut Room,
        taken: &mut Taken,
    ) -> (Storage, String) {
        let (scalar, shape) = ty.lanes();
        let is_matrix = matches!(shape, Shape::Matrix { .. });
        match self.dice.0.u8(..8) {
            0..3 => {
                let format = self.format_for_bits(ty);
                (Storage::Format(format), self.bits(format.bits(shape), room, taken))
            }
            _ if is_matrix => (Storage::Lanes(scalar), self.own_field(ty, None, room)),
            // A kind with no slot there would leave a zero, which may be no member.
            3 | 4 if is_common && matches!(ty, Type::Enum(_)) => {
                (Storage::Lanes(scalar), self.own_field(ty, None, room))
            }
            3 => {
                let format = self.format(ty);
                let place = self.own_field(&Type::Numeric(scalar, shape), Some(format), room);
                (Storage::FormattedField(format), place)
            }
            4 if matches!(scalar, Scalar::I32 | Scalar::U32) => (
                Storage::Format(Format::FloatBits),
                self.lanes(Scalar::F32, shape.lanes(), room, taken),
            ),
            _ => {
                let half = if self.scalars.contains(&Scalar::F16) { Scalar::F16 } else { scalar };
                let lane = self.dice.pick(&[scalar, Scalar::F32, half]);
                (Storage::Lanes(lane), self.lanes(lane, shape.lanes(), room, taken))
            }
        }
    }

    /// Other values for some of the `optional` slots, and for all of the `needed` ones.
    fn overrides(
        &mut self,
        optional: &[Slot],
        needed: &[&Slot],
        fields: &[&Field],
    ) -> Vec<(String, Formula)> {
        let mut slots = needed.to_vec();
        slots.extend(optional.iter().filter(|slot| slot.ty.is_leaf() && self.dice.one_in(6)));
        let formulas = slots.into_iter().map(|slot| {
            let formula =
                match fields.iter().rfind(|field| field.ty.to_string() == slot.ty.to_string()) {
                    Some(field) if self.dice.0.bool() => Formula::Field(field.name.clone()),
                    _ => {
                        let value = self.dice.value(&slot.ty, Place::Expression);
                        Formula::Constant(clamped(&value, &slot.ty, slot.storage.format()))
                    }
                };
            (slot.name.clone(), formula)
        });
        formulas.collect()
    }
}
