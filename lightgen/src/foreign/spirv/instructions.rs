//! The declarations of a SPIR-V module.

use std::collections::{BTreeMap, BTreeSet};

use rspirv::binary::{Consumer, ParseAction, parse_words};
use rspirv::dr::{Instruction, ModuleHeader};
use rspirv::spirv::{ExecutionModel, MAGIC_NUMBER, Op};

const HEADER_WORDS: usize = 5;

pub(super) struct Declarations {
    /// The registered number of the tool that wrote it.
    pub generator: u32,
    /// The number of the language that `OpSource` names.
    pub language: Option<u32>,
    /// An `OpUndef` stands in for each `OpSpecConstantOp`.
    pub instructions: Vec<Instruction>,
    /// The opcode and the operands of each `OpSpecConstantOp`, by its id.
    pub operations: BTreeMap<u32, Vec<u32>>,
    /// The same of each type of image, sampler or acceleration structure.
    pub opaque: BTreeMap<u32, (Op, Vec<u32>)>,
    /// The variables that vertex entry points list.
    pub vertex_interface: BTreeSet<u32>,
}

pub(super) const CONSTANTS: [Op; 10] = [
    Op::Constant,
    Op::ConstantComposite,
    Op::ConstantFalse,
    Op::ConstantTrue,
    Op::ConstantNull,
    Op::SpecConstant,
    Op::SpecConstantComposite,
    Op::SpecConstantFalse,
    Op::SpecConstantTrue,
    Op::Undef,
];

/// Any other is left out, so that one from a newer extension does no harm.
const WANTED: [Op; 15] = [
    Op::Name,
    Op::MemberName,
    Op::Decorate,
    Op::MemberDecorate,
    Op::TypeBool,
    Op::TypeInt,
    Op::TypeFloat,
    Op::TypeVector,
    Op::TypeMatrix,
    Op::TypeArray,
    Op::TypeRuntimeArray,
    Op::TypeStruct,
    Op::TypePointer,
    Op::TypeForwardPointer,
    Op::Variable,
];

/// rspirv takes a module that stops short for a whole one, and panics on some operands that no
/// compiler writes. So this finds where each instruction ends, and passes on only what it needs.
pub(super) fn parse(bytes: &[u8]) -> Result<Declarations, String> {
    const TRUNCATED: &str = "this SPIR-V is truncated";
    let (words, odd) = bytes.as_chunks();
    let is_swapped = words.first() == Some(&MAGIC_NUMBER.to_be_bytes());
    let words: Vec<u32> = words
        .iter()
        .map(|word| if is_swapped { u32::from_be_bytes(*word) } else { u32::from_le_bytes(*word) })
        .collect();
    if words.first() != Some(&MAGIC_NUMBER) {
        return Err("it does not start as SPIR-V does".into());
    }
    let (header, mut rest) =
        words.split_at_checked(HEADER_WORDS).filter(|_| odd.is_empty()).ok_or(TRUNCATED)?;
    let (mut kept, mut is_in_function, mut awaited) = (header.to_vec(), false, Vec::new());
    let (mut language, mut operations) = (None, BTreeMap::new());
    let (mut opaque, mut vertex_interface) = (BTreeMap::new(), BTreeSet::new());
    while let Some(&first) = rest.first() {
        let instruction;
        (instruction, rest) = rest
            .split_at_checked((first >> 16) as usize)
            .ok_or("this SPIR-V is truncated or corrupt")?;
        match (Op::from_u32(first & 0xFFFF), instruction) {
            (_, []) => return Err("this SPIR-V is corrupt: an instruction has no length".into()),
            (Some(Op::EntryPoint), [_, model, function, rest @ ..]) => {
                awaited.push(*function);
                // Its name comes first, and the word that ends that has a zero in its last byte.
                let interface = rest.iter().skip_while(|word| *word >> 24 != 0).skip(1);
                vertex_interface
                    .extend(interface.filter(|_| *model == ExecutionModel::Vertex as u32));
            }
            (
                Some(
                    op @ (Op::TypeImage
                    | Op::TypeSampler
                    | Op::TypeSampledImage
                    | Op::TypeAccelerationStructureKHR),
                ),
                [_, id, operands @ ..],
            ) => _ = opaque.insert(*id, (op, operands.to_vec())),
            (Some(Op::Function), [_, _, id, ..]) => {
                awaited.retain(|function| function != id);
                is_in_function = true;
            }
            (Some(Op::FunctionEnd), _) => is_in_function = false,
            (Some(Op::Source), [_, number, ..]) => language = language.or(Some(*number)),
            (Some(Op::SpecConstantOp), [_, ty, id, operation @ ..]) => {
                kept.extend([3 << 16 | Op::Undef as u32, *ty, *id]);
                operations.insert(*id, operation.to_vec());
            }
            (Some(op), _)
                if (WANTED.contains(&op) || CONSTANTS.contains(&op)) && !is_in_function =>
            {
                kept.extend(instruction)
            }
            _ => {}
        }
    }
    let mut collector = Collector(Vec::new());
    parse_words(&kept, &mut collector)
        .map_err(|cause| format!("this SPIR-V is corrupt: {cause}"))?;
    let ends_with_function = words.last() == Some(&(1 << 16 | Op::FunctionEnd as u32));
    if !ends_with_function || !awaited.is_empty() {
        return Err(TRUNCATED.into());
    }
    Ok(Declarations {
        generator: header[2] >> 16,
        language,
        instructions: collector.0,
        operations,
        opaque,
        vertex_interface,
    })
}

struct Collector(Vec<Instruction>);

impl Consumer for Collector {
    fn initialize(&mut self) -> ParseAction {
        ParseAction::Continue
    }

    fn finalize(&mut self) -> ParseAction {
        ParseAction::Continue
    }

    fn consume_header(&mut self, _: ModuleHeader) -> ParseAction {
        ParseAction::Continue
    }

    fn consume_instruction(&mut self, instruction: Instruction) -> ParseAction {
        self.0.push(instruction);
        ParseAction::Continue
    }
}
