//! The constants and structs that a GLSL shader has declared, and its types under a layout rule.

use std::cell::{Cell, RefCell};
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use super::declarations::{Declaration, Variable};
use crate::foreign::number::evaluate;
use crate::foreign::tokens::Token;
use crate::foreign::{LaneType, Member, Number, Result, Struct, Ty};
use crate::keyword::{Rule, Scalar};
use crate::layout::{Arithmetic, Cursor};
use crate::limits;
use crate::model::{Shape, numeric_type};

/// What a member inherits.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Manner {
    pub rule: Rule,
    pub row_major: bool,
    /// Among loose uniforms a sampler is no data.
    pub is_loose: bool,
}

impl Manner {
    pub fn new(rule: Rule) -> Self {
        Self { rule, row_major: false, is_loose: false }
    }

    pub fn with(self, declaration: &Declaration<'_>) -> Self {
        let given =
            |names| declaration.layout(names).map(|(name, _)| name.text().to_ascii_lowercase());
        let rule =
            given(&["std140", "std430", "scalar", "shared", "packed"]).map(|name| {
                match name.as_str() {
                    "std430" => Rule::Std430,
                    "scalar" => Rule::Scalar,
                    _ => Rule::Std140,
                }
            });
        Self {
            rule: rule.unwrap_or(self.rule),
            row_major: given(&["row_major", "column_major"])
                .map_or(self.row_major, |name| name == "row_major"),
            ..self
        }
    }
}

type Placed<'a> = BTreeMap<(&'a str, Manner), Result<Rc<Struct>>>;

#[derive(Default)]
pub(super) struct Scope<'a> {
    pub constants: BTreeMap<&'a str, Number>,
    pub structs: BTreeMap<&'a str, &'a Declaration<'a>>,
    /// The blocks whose names are pointers.
    pub references: BTreeSet<&'a str>,
    /// The structs that hold only samplers and their like.
    pub handles: BTreeSet<&'a str>,
    placed: RefCell<Placed<'a>>,
    depth: Cell<usize>,
}

impl<'a> Scope<'a> {
    pub fn value(&self, tokens: &[Token], owner: &Token) -> Result<Number> {
        evaluate(tokens, owner, &|name| self.constants.get(name).cloned())
    }

    pub fn count(&self, tokens: &[Token], owner: &Token) -> Result<u64> {
        let count = self.value(tokens, owner)?.count().filter(|count| *count <= u32::MAX.into());
        count.ok_or_else(|| {
            tokens.first().unwrap_or(owner).error("this must be a whole number, from 0")
        })
    }

    pub fn setting(&self, declaration: &Declaration<'_>, name: &str) -> Result<Option<u64>> {
        declaration.layout(&[name]).map(|(name, value)| self.count(value, name)).transpose()
    }

    /// Whether its type is a sampler or the like, or a struct of them.
    pub fn is_handle(&self, declaration: &Declaration<'_>) -> bool {
        declaration.ty.map(Token::text).is_some_and(|name| {
            self.handles.contains(name) || (!self.structs.contains_key(name) && is_opaque(name))
        })
    }

    pub fn named_struct(
        &self,
        name: &'a Token,
        declaration: &'a Declaration<'a>,
        manner: Manner,
    ) -> Result<Rc<Struct>> {
        if let Some(known) = self.placed.borrow().get(&(name.text(), manner)) {
            return known.clone();
        }
        let placed = self.body(declaration, name, manner);
        self.placed.borrow_mut().insert((name.text(), manner), placed.clone());
        placed
    }

    /// The members of a struct or a block.
    pub fn body(
        &self,
        declaration: &'a Declaration<'a>,
        owner: &Token,
        manner: Manner,
    ) -> Result<Rc<Struct>> {
        if self.depth.get() > limits::TYPE_DEPTH {
            return Err(owner.error(format!(
                "this holds itself, or nests more than {} structs",
                limits::TYPE_DEPTH
            )));
        }
        self.depth.set(self.depth.get() + 1);
        let placed = self.members(declaration, manner);
        self.depth.set(self.depth.get() - 1);
        let (members, size) = placed?;
        Struct::new(
            declaration.ty.map(|name| name.text().into()),
            Some(owner.span().clone()),
            members,
            size,
        )
        .map_err(|cause| owner.error(cause))
    }

    fn members(
        &self,
        declaration: &'a Declaration<'a>,
        manner: Manner,
    ) -> Result<(Vec<Member>, u64)> {
        let (rule, mut members, mut cursor) =
            (Arithmetic::from(manner.rule), Vec::new(), Cursor::START);
        let block_align = self.setting(declaration, "align")?;
        let is_data = |own: &&Declaration<'_>| !(manner.is_loose && self.is_handle(own));
        for own in declaration.members.iter().flatten().filter(is_data) {
            for variable in &own.variables {
                let member =
                    self.member(own, variable, Manner { rule: manner.rule, ..manner.with(own) })?;
                let extent = member.ty.extent(rule);
                let align =
                    self.setting(own, "align")?.or(block_align).unwrap_or(1).max(extent.align);
                let offset = self
                    .setting(own, "offset")?
                    .map_or(cursor.offset(align), |offset| offset.next_multiple_of(align));
                cursor.place(offset, extent);
                members.push(Member { offset, ..member });
            }
        }
        Ok((members, rule.aggregate(cursor.content).size))
    }

    /// At offset 0.
    pub fn member(
        &self,
        declaration: &'a Declaration<'a>,
        variable: &Variable<'_>,
        manner: Manner,
    ) -> Result<Member> {
        let (rule, name) = (Arithmetic::from(manner.rule), variable.name);
        let mut ty = match (declaration.ty, &declaration.members) {
            (Some(named), None) => self.named_type(named, manner)?,
            _ => Ty::Struct(self.body(declaration, name, manner)?),
        };
        for tokens in variable.lengths.iter().rev() {
            let length = (!tokens.is_empty()).then(|| self.count(tokens, name)).transpose()?;
            let length = length.or_else(|| variable.initial_entries());
            // A macro's tokens all point at its name.
            let written = tokens
                .first()
                .map(|first| first.span().text())
                .filter(|text| tokens.iter().all(|token| token.span().text() == *text));
            let stride = rule.stride(ty.extent(rule));
            ty = Ty::array(ty, length, written.map(String::from), stride)
                .map_err(|cause| name.error(cause))?;
        }
        Ok(Member {
            name: Some(name.text().into()),
            span: Some(name.span().clone()),
            offset: 0,
            ty,
        })
    }

    fn named_type(&self, name: &'a Token, manner: Manner) -> Result<Ty> {
        let rule = Arithmetic::from(manner.rule);
        match (self.structs.get(name.text()), built_in(name.text())) {
            (Some(declaration), _) => self.named_struct(name, declaration, manner).map(Ty::Struct),
            _ if self.references.contains(name.text()) => Ok(Ty::ADDRESS),
            (_, Some((LaneType::Known(scalar), Shape::Matrix { columns, rows }))) => {
                Ok(Ty::matrix(scalar, (columns, rows), manner.row_major, |lanes| rule.matrix_stride(scalar, lanes)))
            }
            (_, Some((lane, shape))) => Ok(Ty::Lanes(lane, shape.lanes() as u8)),
                        _ if is_opaque(name.text()) => Ok(Ty::ADDRESS),
            _ => Err(name.error(format!("unknown type `{}`", name.text())).help("if it is declared in a file that comes before this one, give the shader that includes both")),
        }
    }
}

fn is_opaque(name: &str) -> bool {
    let stems =
        ["sampler", "image", "texture", "subpassInput", "accelerationStructure", "atomic_uint"];
    ["", "i", "u", "f16", "i64", "u64"]
        .iter()
        .filter_map(|prefix| name.strip_prefix(prefix))
        .any(|rest| stems.iter().any(|stem| rest.starts_with(stem)))
}

fn built_in(name: &str) -> Option<(LaneType, Shape)> {
    let known = |(scalar, shape)| (LaneType::Known(scalar), shape);
    let narrow = |is_signed, bytes| LaneType::Narrow { is_signed, bytes };
    let sized = [
        ("float32_t", "f32", LaneType::Known(Scalar::F32)),
        ("float64_t", "f64", LaneType::Known(Scalar::F64)),
        ("int32_t", "i32", LaneType::Known(Scalar::I32)),
        ("uint32_t", "u32", LaneType::Known(Scalar::U32)),
        ("int16_t", "i16", narrow(true, 2)),
        ("uint16_t", "u16", narrow(false, 2)),
        ("int8_t", "i8", narrow(true, 1)),
        ("uint8_t", "u8", narrow(false, 1)),
    ];
    let shape = |scalar, prefix| {
        if name == scalar {
            Some(Shape::Scalar)
        } else {
            Shape::from_name(name.strip_prefix(prefix)?)
        }
    };
    numeric_type(name).map(known).or_else(|| {
        sized.into_iter().find_map(|(scalar, prefix, lane)| Some((lane, shape(scalar, prefix)?)))
    })
}
