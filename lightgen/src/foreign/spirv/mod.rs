//! SPIR-V, from its decorations. Specialisation constants have their default values.

mod instructions;

use std::collections::BTreeMap;
use std::rc::Rc;

use rspirv::dr::{Instruction, Operand};
use rspirv::spirv::{Decoration, Op, StorageClass};

use super::{Block, Constant, LaneType, Member, Number, Shader, Struct, Ty};
use crate::keyword::{Access, Scalar, Space};

type Id = u32;
/// An id, or one member of it.
type Subject = (Id, Option<u32>);
type Result<T> = std::result::Result<T, String>;

pub(super) fn read(bytes: &[u8]) -> Result<Shader> {
    let mut module = Module::default();
    instructions::parse(bytes)?.iter().try_for_each(|instruction| module.add(instruction))?;
    Ok(module.shader)
}

#[derive(Default)]
struct Module {
    shader: Shader,
    names: BTreeMap<Subject, String>,
    /// With its number, or 0.
    decorations: BTreeMap<(Subject, Decoration), u64>,
    /// Most types are in no block, so a fault matters only once one is.
    types: BTreeMap<Id, Result<Ty>>,
    /// What each pointer or array of descriptors leads to.
    targets: BTreeMap<Id, Id>,
    numbers: BTreeMap<Id, Number>,
}

impl Module {
    fn decoration(&self, id: Id, member: Option<u32>, decoration: Decoration) -> Option<u64> {
        self.decorations.get(&((id, member), decoration)).copied()
    }

    /// DXC starts a block's with `type.`.
    fn name(&self, subject: Subject) -> Option<String> {
        self.names
            .get(&subject)
            .map(|name| name.trim_start_matches("type.").to_owned())
            .filter(|name| !name.is_empty())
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
                if class == StorageClass::PhysicalStorageBuffer {
                    self.types.insert(id, Ok(Ty::ADDRESS));
                    self.block(0, target, class)?;
                }
            }
            (Op::Variable, &[Operand::StorageClass(class), ..]) => {
                let target = instruction.result_type.and_then(|pointer| self.targets.get(&pointer));
                self.block(id, target.copied().unwrap_or(0), class)?;
            }
            (op, _) if instructions::CONSTANTS.contains(&op) => {
                if let Some(value) = self.number(instruction) {
                    self.shader.constants.extend(self.name((id, None)).map(|name| Constant {
                        name,
                        span: None,
                        value: value.clone(),
                    }));
                    self.numbers.insert(id, value);
                }
            }
            (op, _) => {
                if let (Op::TypeArray | Op::TypeRuntimeArray, [IdRef(element), ..]) = (op, operands)
                {
                    self.targets.insert(id, self.targets.get(element).copied().unwrap_or(*element));
                }
                self.types.insert(id, self.declare_type(id, op, operands));
            }
        }
        Ok(())
    }

    fn number(&self, instruction: &Instruction) -> Option<Number> {
        let Ty::Lanes(LaneType::Known(scalar), _) = self.ty(instruction.result_type?).ok()? else {
            return None;
        };
        let earlier = |operand: &Operand| self.numbers.get(&operand.id_ref_any()?);
        let value = match (scalar, &instruction.operands[..]) {
            (Scalar::Bool, []) => {
                matches!(instruction.class.opcode, Op::ConstantTrue | Op::SpecConstantTrue).into()
            }
            (_, [Operand::LiteralSpecConstantOpInteger(Op::Select), condition, yes, no]) => {
                return earlier(if earlier(condition)?.is_true() { yes } else { no }).cloned();
            }
            (Scalar::F32, &[Operand::LiteralBit32(bits)]) => f32::from_bits(bits).into(),
            (Scalar::I32, &[Operand::LiteralBit32(bits)]) => bits.cast_signed().into(),
            (Scalar::U32, &[Operand::LiteralBit32(bits)]) => bits.into(),
            (Scalar::F64, &[Operand::LiteralBit64(bits)]) => f64::from_bits(bits),
            (_, &[Operand::LiteralBit64(bits)]) => bits as f64,
            (_, [Operand::LiteralSpecConstantOpInteger(op), left, right]) => {
                let (_, symbol) = instructions::ARITHMETIC.iter().find(|(known, _)| known == op)?;
                return Some(earlier(left)?.binary(symbol, earlier(right)?));
            }
            (_, parts) => {
                let lanes = parts.iter().map(|part| earlier(part)?.lanes.first().copied());
                return Some(Number::vector(scalar, lanes.collect::<Option<_>>()?));
            }
        };
        Some(Number::new(scalar, value))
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
                Struct::new(self.name((id, None)), None, members.collect::<Result<_>>()?, 0)
                    .map(Ty::Struct)
            }
            _ => Err("a block holds a type that lightgen does not know".into()),
        }
    }

    fn member(&self, owner: Id, index: u32, ty: Id) -> Result<Member> {
        let decoration = |decoration| self.decoration(owner, Some(index), decoration);
        let ty = with_matrix_layout(
            &self.ty(ty)?,
            decoration(Decoration::MatrixStride),
            decoration(Decoration::RowMajor).is_some(),
        )?;
        Ok(Member {
            name: self.name((owner, Some(index))),
            span: None,
            offset: decoration(Decoration::Offset).ok_or("a block's member has no offset")?,
            ty,
        })
    }

    fn block(&mut self, variable: Id, ty: Id, class: StorageClass) -> Result<()> {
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
        let is_read_only = self.decoration(variable, None, Decoration::NonWritable).is_some()
            || (0..body.members.len() as u32)
                .all(|index| self.decoration(ty, Some(index), Decoration::NonWritable).is_some());
        // naga wraps a block in a nameless struct.
        if let (None, [Member { name: None, offset: 0, ty: Ty::Struct(inner), .. }]) =
            (&body.name, &body.members[..])
        {
            body = Rc::clone(inner);
        }
        let set = self.decoration(variable, None, Decoration::DescriptorSet).unwrap_or(0);
        self.shader.blocks.push(Block {
            body,
            instance: self.name((variable, None)),
            space,
            rule: None,
            slot: self
                .decoration(variable, None, Decoration::Binding)
                .map(|binding| (set, binding)),
            access: if is_read_only || space != Space::Storage {
                Access::Read
            } else {
                Access::ReadWrite
            },
            hazards: Vec::new(),
        });
        Ok(())
    }
}

/// A matrix's stride and order are its member's, through any arrays.
fn with_matrix_layout(ty: &Ty, stride: Option<u64>, row_major: bool) -> Result<Ty> {
    match ty {
        Ty::Matrix(matrix) => {
            let stride =
                stride.filter(|stride| *stride > 0).ok_or("a matrix in a block has no stride")?;
            Ok(Ty::matrix(matrix.scalar, (matrix.vectors, matrix.lanes), row_major, |_| stride))
        }
        Ty::Array { element, length, length_name, stride: own } => Ty::array(
            with_matrix_layout(element, stride, row_major)?,
            *length,
            length_name.clone(),
            *own,
        ),
        other => Ok(other.clone()),
    }
}
