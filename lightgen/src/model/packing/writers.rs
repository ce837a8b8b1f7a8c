//! Functions that make a packed struct from its slots, or replace one slot. Shaders get them as
//! encoders, and the schema's functions may call them.

use std::rc::Rc;

use heck::ToSnakeCase;

use super::sharing::Write;
use super::wholes::WholeSlot;
use super::{encoders, slot};
use crate::model::definitions::{
    Function, FunctionOrigin, Header, Local, Node, Packing, Place, Slot, Storage, StoredKind,
    StructExpr, StructNode, StructType, Typed, Usage, ValueType,
};
use crate::model::expr::{BinaryOp, Folded, Op, Value};
use crate::model::format::{assemble, components};
use crate::model::shape::Shape;
use crate::scalar::Scalar;

pub(crate) struct Writer<'a> {
    /// It is called by this name.
    pub name: String,
    /// The kind that it makes; `None` if it changes a packed struct that it is given.
    pub form: Option<&'a Rc<StoredKind>>,
    /// Those whose values it takes.
    pub slots: Vec<WholeSlot<'a>>,
    packing: &'a Packing,
}

impl Packing {
    pub fn writers(&self) -> impl Iterator<Item = Writer<'_>> {
        let makers = self.forms.iter().map(|form| {
            let name = match self.light() {
                Some(_) => format!("{}_from_{}", self.name(), form.name),
                None => format!("{}_pack", self.name()),
            };
            Writer { name, form: Some(form), slots: self.in_argument_order(form), packing: self }
        });
        makers.chain(self.whole_common().into_iter().map(|slot| {
            let name = format!("{}_with_{}", self.name(), slot.name);
            Writer { name, form: None, slots: vec![slot], packing: self }
        }))
    }
}

impl Writer<'_> {
    pub fn parts(&self) -> impl Iterator<Item = &Slot> {
        self.slots.iter().flat_map(|slot| slot.parts.iter().copied())
    }

    /// It takes the struct that it changes, if any, and then each of its `parts`. `ty` is the
    /// packed struct's.
    pub fn function(&self, ty: StructType) -> Folded<Function> {
        let given =
            self.form.is_none().then(|| StructExpr { ty: ty.clone(), node: StructNode::Local(0) });
        let light = given.iter().map(|given| ("given", ValueType::Struct(given.ty.clone())));
        let parts = self
            .parts()
            .map(|part| (part.name.value.as_str(), ValueType::Number(part.ty().0, part.ty().1)));
        let parameters = light
            .chain(parts)
            .enumerate()
            .map(|(number, (name, ty))| (Local { name: name.into(), number }, ty));
        let parameters: Vec<_> = parameters.collect();

        let numbered = self.parts().zip(usize::from(given.is_some())..);
        let values =
            numbered.map(|(part, number)| (part, Typed::runtime(part.ty(), Node::Local(number))));
        let code = self.form.and_then(|form| form.code).map(Typed::unsigned);
        let writes = slot::unrounded_writes(
            values.chain(self.packing.tag.as_deref().zip(code)),
            &mut Vec::new(),
        )?;
        let writes = writes.into_iter().map(|(place, value)| match &given {
            Some(given) => {
                self.keeping_other_bits(&place, value, given).map(|value| (place, value))
            }
            None => Ok((place, value)),
        });
        let writes = by_holder(writes.collect::<Folded<_>>()?, given.as_ref())?;

        let start = given.unwrap_or(StructExpr { ty: ty.clone(), node: StructNode::Zeroed });
        let body = encoders::fill(
            start,
            Local { name: "result".into(), number: parameters.len() },
            writes,
        );
        let header = Header {
            name: self.packing.name().span.with(format!("write_{}", self.name.to_snake_case())),
            doc: format!("What a function's call of `{}` does.", self.name),
            is_imported: true,
            uses: [].into(),
        };
        let (usage, returns) = (Usage::of_body(&body), ValueType::Struct(ty));
        Ok(Function {
            header,
            origin: FunctionOrigin::Writer,
            parameters,
            returns,
            body,
            usage,
            in_shaders: None,
        })
    }

    /// `value`, with the bits of its lane that belong to other slots.
    fn keeping_other_bits(&self, lane: &Place, value: Typed, given: &StructExpr) -> Folded<Typed> {
        let in_bits = self.parts().filter(|part| matches!(part.storage, Storage::Bits(_)));
        let pieces =
            in_bits.flat_map(|part| &part.pieces).filter(|piece| piece.lane.key() == lane.key());
        let own =
            pieces.flat_map(|piece| piece.bits.clone()).fold(0_u32, |mask, bit| mask | 1 << bit);
        if own == 0 || own == u32::MAX {
            return Ok(value);
        }
        let before = lane.read()?.read_from(given).reinterpret(Scalar::U32)?;
        let kept = Typed::apply(Op::Binary(BinaryOp::BitAnd), vec![before, Typed::unsigned(!own)])?;
        Typed::apply(Op::Binary(BinaryOp::BitOr), vec![kept, value.reinterpret(Scalar::U32)?])?
            .reinterpret(lane.holder.0)
    }
}

/// Writes a field that has a format whole, so that it is encoded once.
fn by_holder(writes: Vec<(Place, Typed)>, given: Option<&StructExpr>) -> Folded<Vec<Write>> {
    let mut joined = Vec::new();
    for own in
        writes.chunk_by(|(a, _), (b, _)| (a.position, &a.entries) == (b.position, &b.entries))
    {
        let (first, (scalar, shape)) = (&own[0].0, own[0].0.holder);
        let Some(coding) = &first.field.coding else {
            joined.extend(own.iter().cloned().map(Write::replacing));
            continue;
        };
        let holder = first.with_lanes((0..shape.lanes() as u8).collect());
        let value = match own {
            [(place, value)] if place.within_holder().is_none() => value.clone(),
            _ => merged(own, &holder, given)?,
        };
        joined.push(Write::replacing((holder, coding.rounded(value.convert(scalar.on_host())?)?)));
    }
    Ok(joined)
}

/// The vector with these `writes` in its lanes. The others are as `given`, or else zero.
fn merged(writes: &[(Place, Typed)], holder: &Place, given: Option<&StructExpr>) -> Folded<Typed> {
    let ty: (Scalar, Shape) = (holder.holder.0.on_host(), holder.shape);
    let mut lanes = components(&match given {
        Some(given) => holder.read()?.read_from(given),
        None => Typed::constant(Value::zero(ty.0, ty.1)),
    })?;
    for (place, value) in writes {
        for (lane, value) in place.lanes.iter().zip(components(value)?) {
            *lanes.get_mut(usize::from(*lane)).ok_or("a place lies outside its field")? = value;
        }
    }
    assemble(ty, lanes)
}
