//! SPIR-V's textures, samplers and vertex inputs, and the forms of its blocks.

use std::collections::BTreeMap;

use rspirv::dr::{Instruction, Operand};
use rspirv::spirv::{Decoration, Dim, ImageFormat, Op, StorageClass};

use super::{Id, Module};
use crate::foreign::resources::{Handle, HandleType, Input};
use crate::foreign::types::{LaneType, Ty};
use crate::keyword::Memory;
use crate::model::{Count, Shape, TexelAccess};

impl Module {
    pub(super) fn slot(&self, variable: Id) -> Option<(u64, u64)> {
        let set = self.decoration(variable, None, Decoration::DescriptorSet).unwrap_or(0);
        self.decoration(variable, None, Decoration::Binding).map(|binding| (set, binding))
    }

    pub(super) fn add_handle(&mut self, variable: Id, ty: Id, count: Option<Count>) {
        let Some((name, format)) = self.handle_type(ty) else { return };
        let lacks = |decoration| self.decoration(variable, None, decoration).is_none();
        let access =
            TexelAccess::of(lacks(Decoration::NonReadable), lacks(Decoration::NonWritable));
        self.shader.handles.push(Handle {
            name: self.name((variable, None)),
            span: None,
            slot: self.slot(variable),
            count,
            ty: HandleType::Glsl {
                name,
                format,
                access: Some(access).filter(|_| !self.origin.transposes_matrices()),
            },
        });
    }

    /// GLSL's name for it, and its format.
    fn handle_type(&self, ty: Id) -> Option<(String, Option<String>)> {
        let (op, operands) = self.opaque.get(&ty)?;
        let (image, is_combined) = match op {
            Op::TypeSampler => return Some(("sampler".into(), None)),
            Op::TypeAccelerationStructureKHR => {
                return Some(("accelerationStructureEXT".into(), None));
            }
            Op::TypeSampledImage => (&self.opaque.get(operands.first()?)?.1, true),
            _ => (operands, false),
        };
        let &[texel, dimension, depth, arrayed, multisampled, usage, format, ..] = &image[..]
        else {
            return None;
        };
        let Ok(Ty::Lanes(LaneType::Known(texel), _)) = self.ty(texel) else { return None };
        let noun = if is_combined {
            "sampler"
        } else if usage == 2 {
            "image"
        } else {
            "texture"
        };
        let dimension = match Dim::from_u32(dimension)? {
            Dim::DimSubpassData => return Some(("subpassInput".into(), None)),
            other => format!("{other:?}").replace("Dim", "").replace("Rect", "2DRect"),
        };
        let suffixes = [
            (multisampled, "MS"),
            (arrayed, "Array"),
            (u32::from(is_combined && depth == 1), "Shadow"),
        ];
        let suffixes: String =
            suffixes.iter().filter(|(flag, _)| *flag == 1).map(|(_, word)| *word).collect();
        let format = ImageFormat::from_u32(format).filter(|own| *own != ImageFormat::Unknown);
        Some((
            format!("{}{noun}{dimension}{suffixes}", texel.glsl_names().1),
            format.map(|format| format!("{format:?}").to_ascii_lowercase()),
        ))
    }

    pub(super) fn add_input(&mut self, variable: Id, ty: Id, is_array: bool) {
        let location = self.decoration(variable, None, Decoration::Location);
        if location.is_none() || !self.vertex_interface.contains(&variable) {
            return;
        }
        let ty = match self.ty(ty) {
            Ok(Ty::Lanes(LaneType::Known(scalar), lanes)) => {
                Some((scalar, Shape::of_lanes(lanes.into())))
            }
            Ok(Ty::Matrix(own)) => {
                Some((own.scalar, Shape::Matrix { columns: own.vectors, rows: own.lanes }))
            }
            _ => None,
        };
        let (name, ty) = (self.name((variable, None)), ty.filter(|_| !is_array));
        self.shader.inputs.push(Input { name, span: None, owner: None, location, ty });
    }

    /// The qualifiers that a whole block has, and the words for those that only some members have.
    pub(super) fn memory_qualifiers(
        &self,
        (variable, ty, member_count): (Id, Id, usize),
        is_read_only: bool,
    ) -> (Vec<Memory>, Vec<String>) {
        let members_with = |decoration| match self.decoration(variable, None, decoration) {
            Some(_) => member_count,
            None => (0..member_count as u32)
                .filter(|index| self.decoration(ty, Some(*index), decoration).is_some())
                .count(),
        };
        let (mut whole, mut others) = (Vec::new(), Vec::new());
        for (decoration, qualifier) in [
            (Decoration::Coherent, Memory::Coherent),
            (Decoration::Volatile, Memory::Volatile),
            (Decoration::Restrict, Memory::Restrict),
            (Decoration::NonReadable, Memory::WriteOnly),
        ] {
            match members_with(decoration) {
                0 => {}
                count if count == member_count => whole.push(qualifier),
                _ => others.push(format!("`{qualifier}` on a member")),
            }
        }
        let is_partly_read_only = !is_read_only && members_with(Decoration::NonWritable) > 0;
        others.extend(is_partly_read_only.then(|| "`readonly` on a member".into()));
        others.extend((members_with(Decoration::RelaxedPrecision) > 0).then(|| "`mediump`".into()));
        (whole, others)
    }
}

/// It is found ahead of the rest, since a pointer is used before it is declared.
pub(super) fn referents(instructions: &[Instruction]) -> BTreeMap<Id, String> {
    let (mut names, mut referents, mut arrays) = (BTreeMap::new(), BTreeMap::new(), Vec::new());
    for Instruction { class, result_id, operands, .. } in instructions {
        match (class.opcode, &operands[..], *result_id) {
            (Op::Name, [Operand::IdRef(id), Operand::LiteralString(name)], _) => {
                _ = names.insert(id, name)
            }
            (
                Op::TypePointer,
                [
                    Operand::StorageClass(StorageClass::PhysicalStorageBuffer),
                    Operand::IdRef(target),
                ],
                Some(id),
            ) => {
                referents.extend(names.get(target).map(|name| (id, String::clone(name))));
            }
            (Op::TypeArray | Op::TypeRuntimeArray, [Operand::IdRef(element), ..], Some(id)) => {
                arrays.push((id, element))
            }
            _ => {}
        }
    }
    for (id, element) in arrays {
        referents.extend(referents.get(element).cloned().map(|name| (id, name)));
    }
    referents
}
