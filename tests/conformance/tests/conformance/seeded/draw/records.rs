//! Random structs and buffers.

use std::rc::Rc;

use super::{Draw, Place};
use crate::seeded::model::{
    Field, Format, Keys, Length, Record, Role, Scalar, Shape, Source, Space, Type,
};
use crate::seeded::oracle::clamped;

impl Draw<'_> {
    pub fn structure(&mut self, rule: Option<&'static str>) -> Rc<Record> {
        let (name, fields) = (self.names.next("Struct"), self.fields(None));
        let readable = fields.iter().find(|field| {
            field.ty.is_leaf() && !field.ty.has_small_integer() && matches!(field.role, Role::Value)
        });
        let accessor = readable
            .filter(|_| self.dice.one_in(3))
            .map(|field| (self.names.next("accessor"), field.name.clone()));
        let mut keys = Keys::from_iter(self.doc());
        keys.extend(self.dice.one_in(10).then(|| "aliases = [\"HandWritten\"]".into()));
        keys.extend(
            (self.dice.0.bool() && !fields.iter().any(|own| own.ty.has_small_integer()))
                .then(|| "write = true".into()),
        );
        keys.retain(|key| {
            !self.items.iter().any(|item| key.starts_with("aliases") && item.contains(key))
        });
        self.add(Record { name, space: None, rule, fields, accessor, keys })
    }

    /// Its rule is one that a hand-written block can have with no extension.
    pub fn unheld_struct(&mut self) -> Rc<Record> {
        let rule = if self.is_portable { "std140" } else { self.dice.pick(&["std140", "std430"]) };
        self.rules.push(rule);
        let record = self.structure(Some(rule));
        self.structs.push(Rc::clone(&record));
        record
    }

    pub fn buffer(&mut self) -> Rc<Record> {
        let space = match self.dice.0.u8(..13) {
            0..5 => Space::Uniform,
            5..9 => Space::Storage { is_written: self.dice.one_in(4) },
            9..11 => Space::Push,
            _ if self.scalars == super::SMALL_SCALARS => Space::Uniform,
            _ => Space::Loose,
        };
        let (usual_rule, targets) = match space {
            Space::Uniform => {
                ("std140", "\"wgsl\", \"wesl\", \"spirv\", \"hlsl\", \"glsl\", \"glsl-es\"")
            }
            Space::Storage { .. } | Space::Push => {
                ("std430", "\"wgsl\", \"wesl\", \"spirv\", \"hlsl\", \"glsl\"")
            }
            Space::Loose => ("scalar", "\"glsl-es\""),
        };
        let rule = if space == Space::Loose { None } else { self.rule(2) };
        self.rules.push(rule.unwrap_or(usual_rule));

        let mut keys = Keys::from_iter(self.doc());
        keys.push(format!("targets = [\"rust\", \"typescript\", \"cpp\", {targets}]"));
        if space != Space::Loose && self.dice.0.bool() {
            keys.push(format!("instance = \"{}\"", self.names.next("instance")));
        }
        if let Space::Storage { is_written } = space {
            keys.push(format!("access = \"{}\"", if is_written { "read_write" } else { "read" }));
            keys.extend(
                self.dice.one_in(3).then(|| "group = 0\nbinding = 0\nmax_size = 65536".into()),
            );
        }
        let (name, fields) = (self.names.next("Buffer"), self.fields(Some(space)));
        self.add(Record { name, space: Some(space), rule, fields, accessor: None, keys })
    }

    pub fn add(&mut self, record: Record) -> Rc<Record> {
        self.items.push(record.to_string());
        Rc::new(record)
    }

    fn fields(&mut self, space: Option<Space>) -> Vec<Field> {
        let count = self.dice.0.usize(1..=if space == Some(Space::Push) { 3 } else { 5 });
        let mut fields: Vec<Field> = Vec::new();
        for index in 0..count {
            let may_be_runtime = index + 1 == count && matches!(space, Some(Space::Storage { .. }));
            let mut field = self.field(space, may_be_runtime);
            let element = field.ty.innermost().to_string();
            let is_its_twin = |other: &Field| other.ty.innermost().to_string() == element;
            field.is_flattened = space.is_some()
                && can_flatten(&field.ty)
                && !field.ty.has_small_integer()
                && !fields.iter().any(|other| other.is_flattened && is_its_twin(other))
                && self.dice.one_in(if space == Some(Space::Loose) { 1 } else { 3 });
            if let Some(counter) = self.counter(&mut field, space) {
                fields.insert(self.dice.0.usize(..=fields.len()), counter);
            }
            fields.push(field);
        }
        if space != Some(Space::Loose) {
            self.place_explicitly(&mut fields);
        }
        fields
    }

    fn field(&mut self, space: Option<Space>, may_be_runtime: bool) -> Field {
        let element = self.element(space);
        let mut field = Field::plain(self.names.next("field"), element.clone());
        field.keys.extend(self.doc());
        let is_from_struct = matches!(&element, Type::Packed(packing) if matches!(packing.source, Source::Struct(_)));
        let wants_filling = space.is_some() && matches!(element, Type::Packed(_));
        let depth = match wants_filling {
            true => self.dice.pick(&[0, 1, 1]),
            false => self.dice.pick(&[0, 0, 0, 0, 0, 1, 1, 1, 2]),
        };
        for level in 1..=depth {
            let length = match self.lengths.first() {
                _ if level == depth && may_be_runtime && self.dice.0.bool() => Length::Runtime,
                Some(constant) if self.dice.one_in(3) => constant.clone(),
                _ => Length::Literal(self.dice.0.usize(1..=if element.is_leaf() { 5 } else { 3 })),
            };
            field.ty = Type::Array(Box::new(field.ty), length);
        }
        let is_filled = is_from_struct || (wants_filling && !self.dice.one_in(4));
        field.role = match &field.ty {
            Type::Array(_, length)
                if is_filled || length.fixed().is_none() || self.dice.one_in(3) =>
            {
                let when_empty = match &element {
                    Type::Packed(packing) if wants_filling && self.dice.one_in(3) => {
                        Some(self.dice.stored_light(packing, Place::Default))
                    }
                    _ => None,
                };
                Role::List { truncates: self.dice.0.bool(), when_empty }
            }
            Type::Atomic(_) => Role::Value,
            _ if is_filled || self.dice.one_in(8) => Role::Optional,
            _ => Role::Value,
        };
        self.choose_storage(&mut field, space);
        if field.can_have_default() && self.dice.one_in(3) {
            let default = self.dice.value(&field.ty, Place::Default);
            field.default = Some(clamped(&default, &field.ty, field.format));
        }
        field
    }

    fn element(&mut self, space: Option<Space>) -> Type {
        // Only a buffer can fill a packed struct from a struct.
        let packings =
            self.packings.iter().filter(|packing| space.is_some() || packing.light().is_some());
        let packings: Vec<_> = packings.cloned().collect();
        let packing_odds = if space.is_some() { 2 } else { 6 };
        match self.dice.0.u8(..10) {
            _ if !packings.is_empty() && self.dice.one_in(packing_odds) => {
                Type::Packed(self.dice.pick(&packings))
            }
            0..3 if !self.structs.is_empty() => Type::Struct(self.dice.pick(&self.structs)),
            3..6 if space == Some(Space::Storage { is_written: true }) => {
                Type::Atomic(self.dice.pick(&[Scalar::U32, Scalar::I32]))
            }
            _ => self.leaf(self.scalars),
        }
    }

    pub fn leaf(&mut self, scalars: &[Scalar]) -> Type {
        let scalar = self.dice.pick(scalars);
        let mut side = || self.dice.0.usize(2..=4);
        let (columns, rows) = (side(), side());
        match self.dice.0.u8(..8) {
            0 if !self.enums.is_empty() => Type::Enum(self.dice.pick(&self.enums)),
            1 | 2 if scalar.is_float() => Type::Numeric(scalar, Shape::Matrix { columns, rows }),
            1..5 => Type::Numeric(scalar, Shape::Vector(rows)),
            _ => Type::Numeric(scalar, Shape::Scalar),
        }
    }

    fn choose_storage(&mut self, field: &mut Field, space: Option<Space>) {
        let element = field.ty.innermost();
        if !element.is_leaf() {
            return;
        }
        let (scalar, shape) = element.lanes();
        let is_word = !scalar.is_wide() && scalar != Scalar::F16 && !scalar.is_small();
        let is_flat_array = matches!(&field.ty, Type::Array(inner, length) if inner.is_leaf() && length.fixed().is_some());
        if let Shape::Matrix { .. } = shape {
            if space != Some(Space::Loose) && self.dice.one_in(3) {
                field.keys.push("row_major = true".into());
            }
        } else if is_word && shape == Shape::Scalar && is_flat_array && self.dice.0.bool() {
            field.keys.push("dense = true".into());
        } else if is_word && self.dice.one_in(3) {
            field.format = Some(self.format(element));
        }
    }

    /// One that takes this type.
    pub fn format(&mut self, ty: &Type) -> Format {
        let width = match self.dice.0.bool() {
            true => self.dice.pick(&[1, 8, 10, 16]),
            false => self.dice.0.u32(1..=32),
        };
        match (ty, ty.lanes()) {
            (_, (Scalar::F32, Shape::Vector(3))) if self.dice.0.bool() => {
                self.dice.pick(&[Format::Oct16, Format::Rgb9e5, Format::Rg11b10])
            }
            (_, (Scalar::F32, _)) => {
                let norms = [Format::Unorm(width), Format::Snorm(width.max(2))];
                self.dice.pick(&[norms[0], norms[0], norms[1], norms[1], Format::F16, Format::F32])
            }
            (_, (Scalar::I32 | Scalar::U32, _)) if self.dice.one_in(4) => Format::FloatBits,
            (Type::Enum(item), _) => {
                let greatest = item.members.iter().map(|(_, code)| *code).max().unwrap();
                Format::Bits(width.max(u32::BITS - greatest.leading_zeros()))
            }
            _ => Format::Bits(width),
        }
    }

    /// The field that counts a list or an option, if it gets one.
    fn counter(&mut self, field: &mut Field, space: Option<Space>) -> Option<Field> {
        let is_counted = !matches!(field.role, Role::Value) && !self.dice.one_in(4);
        match field.role {
            Role::List { truncates: true, .. } => field.keys.push("overflow = \"truncate\"".into()),
            Role::List { .. } if !is_counted => field.keys.push("overflow = \"error\"".into()),
            _ => {}
        }
        let scalars = [Scalar::U32, Scalar::I32, Scalar::F32, Scalar::Bool];
        let scalar = self.dice.pick(&scalars[..if field.is_list() { 3 } else { 4 }]);
        let may_be_atomic = field.is_list()
            && !scalar.is_float()
            && space == Some(Space::Storage { is_written: true });
        let ty = if may_be_atomic && !self.dice.one_in(4) {
            Type::Atomic(scalar)
        } else {
            Type::Numeric(scalar, Shape::Scalar)
        };
        is_counted.then(|| Field {
            role: Role::CountOf(field.name.clone()),
            ..Field::plain(self.names.next("count"), ty)
        })
    }

    fn place_explicitly(&mut self, fields: &mut [Field]) {
        for field in fields.iter_mut() {
            if self.dice.one_in(14) {
                field.keys.push("align = 32".into());
            } else if field.ty.is_leaf() && field.ty.lanes().1.lanes() < 4 && self.dice.one_in(10) {
                field.keys.push(format!("size = {}", self.dice.pick(&[32, 34, 36, 48])));
            }
        }
        match fields {
            [first, second] if second.ty.is_leaf() && self.dice.one_in(4) => {
                first.keys.push("offset = 128".into());
                second.keys.push("offset = 0".into());
            }
            [first, ..] if self.dice.one_in(8) => first.keys.push("offset = 32".into()),
            _ => {}
        }
    }
}

fn can_flatten(ty: &Type) -> bool {
    let (element, is_array) = match ty {
        Type::Array(element, length) if length.fixed().is_some() => (element.as_ref(), true),
        other => (other, false),
    };
    let members = match element {
        Type::Struct(record) => &record.fields,
        Type::Packed(packing) => match &packing.record {
            Some(record) => &record.fields,
            None => return false,
        },
        _ => return false,
    };
    members.iter().all(|member| {
        matches!(member.role, Role::Value)
            && !member.keys.iter().any(|key| key.starts_with("offset"))
            && (member.ty.is_leaf() || !is_array)
    })
}
