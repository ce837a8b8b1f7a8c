//! How one field is declared, so that every stride inside it comes out right.

use std::rc::Rc;

use super::declarations::{FittedMember, Form, Part, array_of};
use super::demand::Demand;
use super::fitter::{End, Fitter};
use super::misfit::Cause;
use crate::layout::placed::{FieldLayout, Matrix, Stored, TypeLayout};
use crate::layout_rule::LayoutRule;
use crate::model::{Field, Shape};
use crate::scalar::Scalar;
use crate::targets::{Matrices, Padding};

/// What a field's neighbours ask of it.
#[derive(Clone, Copy)]
pub(super) struct Setting {
    /// What holds it may repeat at any multiple of this. It is 0 for a block.
    pub period: u64,
    /// Every rule must end it at one byte.
    pub fills: bool,
}

impl Fitter<'_> {
    /// `next` is the field at the following offset.
    pub(super) fn field_members(
        &mut self,
        placed: &FieldLayout,
        next: Option<&FieldLayout>,
        setting: Setting,
        demand: &Demand,
    ) -> Result<Vec<FittedMember>, Cause> {
        let FieldLayout { field, ty, offset, size } = placed;
        if let (Some(align), Stored::Struct(layout)) = (self.aggregate_align(demand), &ty.stored) {
            let room = ty.size().next_multiple_of(align);
            let is_padded = next.map_or(*size > ty.size(), |next| {
                // A `cbuffer` leaves the rest of the struct's last row to no one.
                let leaves_row = layout.rule == LayoutRule::Cbuffer
                    && room > ty.size()
                    && next.offset >= offset + room;
                leaves_row || next.offset != layout.rule.place(offset + ty.size(), next.ty.extent)
            });
            if is_padded {
                let form = self.structure(ty, room, false, demand)?;
                return Ok(vec![FittedMember {
                    part: Part::Field(Rc::clone(field)),
                    form,
                    offset: *offset,
                }]);
            }
        }
        self.members(field, ty, (*offset, setting), demand)
    }

    /// One member, or one for each piece of a matrix or a vector that the target cannot place whole.
    fn members(
        &mut self,
        field: &Rc<Field>,
        ty: &TypeLayout,
        (offset, setting): (u64, Setting),
        demand: &Demand,
    ) -> Result<Vec<FittedMember>, Cause> {
        let pieces = |count: u8, form: Form, stride: u64| {
            let pieces = (0..count).map(|index| FittedMember {
                part: Part::Piece(Rc::clone(field), index),
                form: form.clone(),
                offset: offset + u64::from(index) * stride,
            });
            Ok(pieces.collect())
        };
        let scalar = |scalar| self.scalar(scalar, field, demand);
        let form = match &ty.stored {
            &Stored::Lanes(own, Shape::Vector(lanes))
                if self.splits_vector((own, lanes), (offset, setting), demand) =>
            {
                return pieces(lanes, Form::Numeric(scalar(own)?, Shape::Scalar), own.size());
            }
            &Stored::Lanes(own, shape) => Form::Numeric(scalar(own)?, shape),
            Stored::Enum(_) => Form::Numeric(scalar(Scalar::U32)?, Shape::Scalar),
            &Stored::Atomic(scalar) => match self.target.has_atomic_types {
                true if demand.is_read_only => return Err(Cause::ReadOnlyAtomic),
                true => Form::Atomic(scalar),
                false => Form::Numeric(scalar, Shape::Scalar),
            },
            &Stored::Matrix(matrix) => {
                let vector = Form::Numeric(scalar(matrix.scalar)?, Shape::Vector(matrix.lanes));
                match self.whole_matrix(matrix, demand).filter(|_| !setting.fills) {
                    Some(form) => form,
                    None => return pieces(matrix.vectors, vector, matrix.stride),
                }
            }
            Stored::Struct(_) => {
                let room = match setting.fills {
                    true => ty.extent.size.next_multiple_of(ty.extent.align),
                    false => ty.extent.size,
                };
                self.structure(ty, room, setting.fills, demand)?
            }
            Stored::Array { .. } if self.spaces(demand).any(|space| !space.has_arrays) => {
                return Err(Cause::ArrayInPush);
            }
            Stored::Array { element, length: Some(length), .. } if field.dense => {
                let lane = if let Stored::Lanes(scalar, _) = element.stored {
                    scalar
                } else {
                    Scalar::U32
                };
                array_of(Form::Numeric(scalar(lane)?, Shape::Vector(4)), length.value.div_ceil(4))
            }
            Stored::Array { element, length, stride } => {
                if !self.allows_stride(*stride, demand) {
                    return Err(Cause::UniformStride(*stride));
                }
                let setting = Setting { period: setting.period | offset | stride, ..setting };
                Form::Array(
                    Box::new(self.entry(field, element, (*stride, setting), demand)?),
                    length.clone(),
                )
            }
        };
        Ok(vec![FittedMember { part: Part::Field(Rc::clone(field)), form, offset }])
    }

    /// Whether some rule would move a vector, or would lengthen what holds it.
    fn splits_vector(
        &self,
        (scalar, lanes): (Scalar, u8),
        (offset, setting): (u64, Setting),
        demand: &Demand,
    ) -> bool {
        let is_misplaced = |&native: &LayoutRule| {
            // Under `std140` whatever holds it takes whole rows anyway.
            let period = if native == LayoutRule::Std140 { 0 } else { setting.period };
            !(offset | period).is_multiple_of(native.vector(scalar, lanes.into()).align)
        };
        self.target.has_loaders && demand.natives.iter().any(is_misplaced)
    }

    fn scalar(&self, scalar: Scalar, field: &Field, demand: &Demand) -> Result<Scalar, Cause> {
        if scalar == Scalar::F16 && self.target.has_loaders && !demand.natives.is_empty() {
            return Err(Cause::Undeclarable);
        }
        if self.target.missing_scalars.contains(&scalar) {
            return Err(Cause::Scalar(scalar));
        }
        Ok(match scalar {
            Scalar::Bool => self.target.stored_bool,
            _ if field.is_float_bits() && self.target.declares_float_bits_as_floats => Scalar::F32,
            _ => scalar,
        })
    }

    pub(super) fn allows_stride(&self, stride: u64, demand: &Demand) -> bool {
        self.aggregate_align(demand).is_none_or(|align| stride.is_multiple_of(align))
    }

    /// `None` if the target would give the matrix another stride.
    fn whole_matrix(&self, matrix: Matrix, demand: &Demand) -> Option<Form> {
        let Matrix { scalar, vectors, lanes, stride, row_major } = matrix;
        let keeps_stride = self.allows_stride(stride, demand)
            && demand.natives.iter().all(|native| native.matrix_stride(scalar, lanes) == stride);
        match self.target.matrices {
            Matrices::AsArrays => Some(array_of(widened(scalar, stride), vectors.into())),
            order @ (Matrices::ByColumnsOrRows | Matrices::Qualified)
                if row_major && (demand.is_of_block || order == Matrices::Qualified) =>
            {
                keeps_stride.then_some(Form::RowMajor { scalar, columns: lanes, rows: vectors })
            }
            Matrices::ByColumns | Matrices::ByColumnsOrRows | Matrices::Qualified => keeps_stride
                .then_some(Form::Numeric(scalar, Shape::Matrix { columns: vectors, rows: lanes })),
        }
    }

    /// The struct itself if it reaches its offsets here and fills `room`, or else a copy with the
    /// padding inside. WGSL does not allow padding members straight after a struct in a uniform.
    fn structure(
        &mut self,
        ty: &TypeLayout,
        room: u64,
        fills: bool,
        demand: &Demand,
    ) -> Result<Form, Cause> {
        let layout = ty.record().ok_or(Cause::Reported)?;
        let name = &layout.record.name().value;
        let body =
            Rc::clone(self.linked.get(name).or(self.structs.get(name)).ok_or(Cause::Reported)?);
        let is_sound = match self.linked.contains_key(name) {
            _ if self.target.has_loaders && !body.is_in_memory => demand.natives.is_empty(),
            true => self.suits(&body, layout, demand),
            false => demand.assumed.iter().all(|native| body.reaches(layout, *native)),
        };
        let declared = Form::Struct(name.clone(), body);
        let fills_room = |native: &LayoutRule| native.stride(declared.extent(*native)) >= room;
        if is_sound && !fills && demand.natives.iter().all(fills_room) {
            return Ok(declared);
        }
        let end = if fills { End::Filled(room) } else { End::Struct(room) };
        let demand = Demand { is_of_block: false, ..demand.clone() };
        let copy = self.body(layout, end, &demand).ok_or(Cause::Reported)?;
        Ok(Form::Copy(Rc::new(copy)))
    }

    /// An array's element type, made to repeat every `stride` bytes.
    fn entry(
        &mut self,
        field: &Rc<Field>,
        element: &TypeLayout,
        (stride, setting): (u64, Setting),
        demand: &Demand,
    ) -> Result<Form, Cause> {
        let native_strides = |form: &Form| -> Vec<u64> {
            demand.natives.iter().map(|native| native.stride(form.extent(*native))).collect()
        };
        let form = if let Stored::Struct(_) = element.stored {
            self.structure(element, stride, setting.fills, demand)?
        } else {
            let members = self.members(field, element, (0, setting), demand)?;
            let states_order = self.target.matrices == Matrices::Qualified
                && matches!(element.stored, Stored::Matrix(_))
                && !demand.natives.is_empty();
            let is_long_enough = |form: &Form| match setting.fills {
                true => demand.natives.iter().all(|native| form.extent(*native).size >= stride),
                false => native_strides(form).iter().all(|native| *native >= stride),
            };
            match &members[..] {
                [only] if is_long_enough(&only.form) && !states_order => only.form.clone(),
                [FittedMember { form: Form::Numeric(scalar, _), .. }]
                    if self.target.padding == Padding::Everywhere =>
                {
                    widened(*scalar, stride)
                }
                _ => {
                    let body = self.arrange(members, End::Struct(stride), demand);
                    Form::Wrapper(Rc::new(body.map_err(|(_, cause)| cause)?))
                }
            }
        };
        match native_strides(&form).into_iter().find(|native| *native != stride) {
            Some(native) => Err(Cause::Stride { stride, native }),
            None => Ok(form),
        }
    }
}

/// A vector and the padding after it, as one array: how Rust code spells a `mat3`'s column.
fn widened(scalar: Scalar, stride: u64) -> Form {
    array_of(Form::Numeric(scalar, Shape::Scalar), stride / scalar.size())
}
