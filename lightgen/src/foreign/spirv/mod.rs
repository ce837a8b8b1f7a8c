//! SPIR-V, from its decorations. Specialisation constants have their default values.

mod constants;
mod instructions;
mod origin;
mod resources;

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use origin::Origin;
use rspirv::dr::{Instruction, Operand};
use rspirv::spirv::{Decoration, Op, StorageClass};

use super::constant::Number;
use super::shader::{Block, Shader};
use super::types::{LaneType, ShaderMember, Ty};
use crate::keyword::{Access, Space};
use crate::layout::fit::Holding;
use crate::model::{BlockForm, Count};
use crate::scalar::Scalar;

type Id = u32;
/// An id, or one member of it.
type Decorated = (Id, Option<u32>);
type Result<T> = std::result::Result<T, String>;

pub(super) fn read(bytes: &[u8]) -> Result<Shader> {
    let declarations = instructions::parse(bytes)?;
    let origin = Origin::of(&declarations);
    let mut module = Module {
        origin,
        operations: declarations.operations,
        opaque: declarations.opaque,
        vertex_interface: declarations.vertex_interface,
        ..Module::default()
    };
    module.shader.stores_bool_as_int = origin == Origin::Slang;
    module.referents = resources::referents(&declarations.instructions);
    declarations.instructions.iter().try_for_each(|instruction| module.add(instruction))?;
    Ok(module.shader)
}

#[derive(Default)]
struct Module {
    shader: Shader,
    origin: Origin,
    /// The opcode and the operands of each constant that is an operation.
    operations: BTreeMap<Id, Vec<u32>>,
    names: BTreeMap<Decorated, String>,
    /// The operand of each decoration, or 0 if it has none.
    decorations: BTreeMap<(Decorated, Decoration), u64>,
    /// Most types are in no block, so a fault matters only once one is.
    types: BTreeMap<Id, Result<Ty>>,
    /// What each pointer or array of descriptors leads to.
    targets: BTreeMap<Id, Id>,
    /// The arrays, and the pointers to them.
    arrays: BTreeMap<Id, Count>,
    opaque: BTreeMap<Id, (Op, Vec<u32>)>,
    vertex_interface: BTreeSet<Id>,
    /// The name of the block that each buffer reference, or array of them, leads to.
    referents: BTreeMap<Id, String>,
    numbers: BTreeMap<Id, Number>,
}

impl Module {
    fn decoration(&self, id: Id, member: Option<u32>, decoration: Decoration) -> Option<u64> {
        self.decorations.get(&((id, member), decoration)).copied()
    }

    fn name(&self, decorated: Decorated) -> Option<String> {
        self.names.get(&decorated).filter(|name| !name.is_empty()).cloned()
    }

    fn ty(&self, id: Id) -> Result<Ty> {
        self.types
            .get(&id)
            .cloned()
            .unwrap_or_else(|| Err("a block holds a type that is missing, or has no layout".into()))
    }

    fn add(&mut self, instruction: &Instruction) -> Result<()> {
        use Operand::{IdRef, LiteralBit32, LiteralString};
        let (id, operands) = (instruction.result_id.unwrap_or(0), &instruction.operands[..]);
        let number = if let [.., LiteralBit32(number)] = operands { u64::from(*number) } else { 0 };
        match (instruction.class.opcode, operands) {
            (Op::Name, [IdRef(id), LiteralString(name)]) => {
                _ = self.names.insert((*id, None), name.clone())
            }
            (Op::MemberName, [IdRef(id), LiteralBit32(member), LiteralString(name)]) => {
                _ = self.names.insert((*id, Some(*member)), name.clone())
            }
            (Op::Decorate, [IdRef(id), Operand::Decoration(decoration), ..]) => {
                _ = self.decorations.insert(((*id, None), *decoration), number)
            }
            (
                Op::MemberDecorate,
                [IdRef(id), LiteralBit32(member), Operand::Decoration(decoration), ..],
            ) => {
                self.decorations.insert(((*id, Some(*member)), *decoration), number);
            }
            (Op::TypeForwardPointer, [IdRef(pointer), ..]) => {
                _ = self.types.insert(*pointer, Ok(Ty::ADDRESS))
            }
            (Op::TypePointer, &[Operand::StorageClass(class), IdRef(target)]) => {
                self.targets.insert(id, self.targets.get(&target).copied().unwrap_or(target));
                self.arrays.extend(self.arrays.get(&target).map(|count| (id, *count)));
                if class == StorageClass::PhysicalStorageBuffer {
                    self.types.insert(id, Ok(Ty::ADDRESS));
                    self.block(0, target, class, None)?;
                }
            }
            (Op::Variable, &[Operand::StorageClass(class), ..]) => {
                let target = instruction.result_type.and_then(|pointer| self.targets.get(&pointer));
                let count = instruction.result_type.and_then(|own| self.arrays.get(&own).copied());
                let target = target.copied().unwrap_or(0);
                match class {
                    StorageClass::UniformConstant => self.add_handle(id, target, count),
                    StorageClass::Input => self.add_input(id, target, count.is_some()),
                    _ => self.block(id, target, class, count)?,
                }
            }
            (op, _) if instructions::CONSTANTS.contains(&op) => self.add_constant(id, instruction),
            (op, _) => {
                if let (Op::TypeArray | Op::TypeRuntimeArray, [IdRef(element), ..]) = (op, operands)
                {
                    self.targets.insert(id, self.targets.get(element).copied().unwrap_or(*element));
                    let length = operands
                        .get(1)
                        .and_then(|own| self.numbers.get(&own.id_ref_any()?)?.count());
                    self.arrays.insert(id, Count::of(length));
                }
                self.types.insert(id, self.declare_type(id, op, operands));
            }
        }
        Ok(())
    }

    fn declare_type(&self, id: Id, op: Op, operands: &[Operand]) -> Result<Ty> {
        use Operand::{IdRef, LiteralBit32};
        let scalar = |scalar| Ok(Ty::Lanes(LaneType::Known(scalar), 1));
        let stride = || {
            self.decoration(id, None, Decoration::ArrayStride)
                .ok_or("an array in a block has no stride")
        };
        let part = if let [IdRef(part), ..] = operands { self.ty(*part).ok() } else { None };
        match (op, operands, part) {
            (Op::TypeBool, ..) => scalar(Scalar::Bool),
            (Op::TypeFloat, [LiteralBit32(16)], _) => scalar(Scalar::F16),
            (Op::TypeFloat, [LiteralBit32(32)], _) => scalar(Scalar::F32),
            (Op::TypeFloat, [LiteralBit32(64)], _) => scalar(Scalar::F64),
            (Op::TypeInt, [LiteralBit32(32), LiteralBit32(sign)], _) => {
                scalar(if *sign == 0 { Scalar::U32 } else { Scalar::I32 })
            }
            (Op::TypeInt, [LiteralBit32(64), LiteralBit32(sign)], _) => {
                scalar(if *sign == 0 { Scalar::U64 } else { Scalar::I64 })
            }
            (Op::TypeInt, &[LiteralBit32(bits @ (8 | 16)), LiteralBit32(sign)], _) => Ok(
                Ty::Lanes(LaneType::Narrow { is_signed: sign != 0, bytes: (bits / 8).into() }, 1),
            ),
            (Op::TypeVector, &[_, LiteralBit32(count @ 2..=4)], Some(Ty::Lanes(lane, 1))) => {
                Ok(Ty::Lanes(lane, count as u8))
            }
            (
                Op::TypeMatrix,
                &[_, LiteralBit32(columns @ 2..=4)],
                Some(Ty::Lanes(LaneType::Known(scalar), rows @ 2..)),
            ) => Ok(Ty::matrix(scalar, (columns as u8, rows), false, |_| 0)),
            (Op::TypeRuntimeArray, &[IdRef(element)], _) => {
                Ty::array(self.ty(element)?, None, None, stride()?)
            }
            (Op::TypeArray, &[IdRef(element), IdRef(length)], _) => {
                let count = self
                    .numbers
                    .get(&length)
                    .and_then(Number::count)
                    .ok_or("an array's length is not a constant that lightgen can work out")?;
                Ty::array(self.ty(element)?, Some(count), self.name((length, None)), stride()?)
            }
            (Op::TypeStruct, ..) => {
                let members = (0..)
                    .zip(operands)
                    .map(|(index, ty)| self.member(id, index, ty.id_ref_any().unwrap_or(0)));
                self.origin.structure(self.name((id, None)), members.collect::<Result<_>>()?)
            }
            _ => Err("a block holds a type that lightgen does not know".into()),
        }
    }

    fn member(&self, owner: Id, index: u32, type_id: Id) -> Result<ShaderMember> {
        let decoration = |decoration| self.decoration(owner, Some(index), decoration);
        let ty = with_matrix_layout(
            &self.ty(type_id)?,
            decoration(Decoration::MatrixStride),
            decoration(Decoration::RowMajor).is_some(),
            self.origin,
        )?;
        Ok(ShaderMember {
            name: self.name((owner, Some(index))).filter(|name| !origin::is_placeholder(name)),
            span: None,
            offset: decoration(Decoration::Offset).ok_or("a block's member has no offset")?,
            ty,
            hazard: None,
            points_to: self.referents.get(&type_id).cloned(),
        })
    }

    fn block(
        &mut self,
        variable: Id,
        ty: Id,
        class: StorageClass,
        array: Option<Count>,
    ) -> Result<()> {
        let is = |decoration| self.decoration(ty, None, decoration).is_some();
        let space = match class {
            StorageClass::Uniform if is(Decoration::BufferBlock) => Space::Storage,
            StorageClass::Uniform => Space::Uniform,
            StorageClass::PushConstant => Space::Push,
            StorageClass::StorageBuffer | StorageClass::ShaderRecordBufferKHR => Space::Storage,
            StorageClass::PhysicalStorageBuffer if is(Decoration::Block) => Space::Storage,
            _ => return Ok(()),
        };
        let Ty::Struct(mut body) = self.ty(ty)? else {
            return Err("this SPIR-V is corrupt: a block is no struct".into());
        };
        let member_count = body.members.len();
        let is_read_only = class == StorageClass::ShaderRecordBufferKHR
            || self.decoration(variable, None, Decoration::NonWritable).is_some()
            || (0..body.members.len() as u32)
                .all(|index| self.decoration(ty, Some(index), Decoration::NonWritable).is_some());
        // naga wraps a block in a nameless struct.
        if let (None, [ShaderMember { name: None, offset: 0, ty: Ty::Struct(inner), .. }]) =
            (&body.name, &body.members[..])
        {
            body = Rc::clone(inner);
        }
        let (memory, mut extras) =
            self.memory_qualifiers((variable, ty, member_count), is_read_only);
        extras.extend(
            (class == StorageClass::ShaderRecordBufferKHR).then(|| "`shaderRecordEXT`".into()),
        );
        let is_reference = class == StorageClass::PhysicalStorageBuffer;
        // glslang gives an empty name where there is no instance, and a stripped module has none.
        let is_nameless = self.names.get(&(variable, None)).is_some_and(String::is_empty);
        let named = self.origin.block(body, self.name((variable, None)))?;
        let origin::Named { body, instance, holding } = named;
        let is_nameless = is_nameless
            || (holding != Holding::Members && array.is_none())
            || (instance.is_none() && self.name((variable, None)).is_some());
        self.shader.blocks.push(Block {
            extras,
            form: BlockForm { is_nameless, memory, array, is_reference, reference_align: None },
            hazards: Vec::from_iter(self.origin.matrix_hazard(&body)),
            body,
            instance,
            holding,
            space,
            rule: None,
            slot: self.slot(variable),
            access: if is_read_only || space != Space::Storage {
                Access::Read
            } else {
                Access::ReadWrite
            },
        });
        Ok(())
    }
}

/// A matrix's stride and order are its member's, through any arrays.
fn with_matrix_layout(ty: &Ty, stride: Option<u64>, row_major: bool, origin: Origin) -> Result<Ty> {
    match ty {
        // One with a stride was unwrapped from a struct of its own, which laid it out.
        Ty::Matrix(matrix) if matrix.stride == 0 => {
            let stride =
                stride.filter(|stride| *stride > 0).ok_or("a matrix in a block has no stride")?;
            let (columns, rows) = (matrix.vectors, matrix.lanes);
            let (shape, row_major) = match origin.transposes_matrices() {
                true => ((rows, columns), !row_major),
                false => ((columns, rows), row_major),
            };
            Ok(Ty::matrix(matrix.scalar, shape, row_major, |_| stride))
        }
        Ty::Array { element, length, written_length, stride: own } => Ty::array(
            with_matrix_layout(element, stride, row_major, origin)?,
            *length,
            written_length.clone(),
            *own,
        ),
        other => Ok(other.clone()),
    }
}
