//! The constants and structs that a GLSL shader has declared, and its types under a layout rule.

use std::cell::{Cell, RefCell};
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use super::declarations::{Declaration, Variable};
use super::work_group::WorkGroup;
use crate::diagnostic::Diagnostic;
use crate::foreign::constant::Evaluated;
use crate::foreign::tokens::{Result, Token, as_written};
use crate::foreign::types::{LaneType, ShaderMember, Struct, Ty, built_in_type};
use crate::keyword::RuleName;
use crate::layout_rule::{Cursor, Extent, LayoutRule};
use crate::limits;
use crate::model::Shape;

/// The layout qualifiers that a member inherits from its block.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Qualifiers {
    pub rule: RuleName,
    pub row_major: bool,
    /// Among loose uniforms a sampler is no data.
    pub is_loose: bool,
}

impl Qualifiers {
    pub fn new(rule: RuleName) -> Self {
        Self { rule, row_major: false, is_loose: false }
    }

    pub fn with(self, declaration: &Declaration<'_>) -> Self {
        let given =
            |names| declaration.layout(names).map(|(name, _)| name.text().to_ascii_lowercase());
        let rule =
            given(&["std140", "std430", "scalar", "shared", "packed"]).map(|name| {
                match name.as_str() {
                    "std430" => RuleName::Std430,
                    "scalar" => RuleName::Scalar,
                    _ => RuleName::Std140,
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

type Placed<'a> = BTreeMap<(&'a str, Qualifiers), Result<Rc<Struct>>>;

#[derive(Default)]
pub(super) struct Scope<'a> {
    /// Its constants and its variables.
    pub values: BTreeMap<String, Result<Evaluated>>,
    /// The constants that have a `constant_id` of their own.
    pub specialisation_constants: BTreeSet<&'a str>,
    pub work_group: WorkGroup,
    pub structs: BTreeMap<&'a str, &'a Declaration<'a>>,
    /// The blocks whose names are pointers.
    pub references: BTreeSet<&'a str>,
    /// The structs that hold only samplers and their like.
    pub handles: BTreeSet<&'a str>,
    placed: RefCell<Placed<'a>>,
    depth: Cell<usize>,
}

impl<'a> Scope<'a> {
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
        qualifiers: Qualifiers,
    ) -> Result<Rc<Struct>> {
        if let Some(known) = self.placed.borrow().get(&(name.text(), qualifiers)) {
            return known.clone();
        }
        let placed = self.body(declaration, name, qualifiers);
        self.placed.borrow_mut().insert((name.text(), qualifiers), placed.clone());
        placed
    }

    /// The members of a struct or a block.
    pub fn body(
        &self,
        declaration: &'a Declaration<'a>,
        owner: &Token,
        qualifiers: Qualifiers,
    ) -> Result<Rc<Struct>> {
        if self.depth.get() > limits::TYPE_DEPTH {
            return Err(owner.error(format!(
                "this holds itself, or nests more than {} structs",
                limits::TYPE_DEPTH
            )));
        }
        self.depth.set(self.depth.get() + 1);
        let placed = self.place_members(declaration, qualifiers);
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

    fn place_members(
        &self,
        declaration: &'a Declaration<'a>,
        qualifiers: Qualifiers,
    ) -> Result<(Vec<ShaderMember>, u64)> {
        let rule = LayoutRule::from(qualifiers.rule);
        let (mut members, mut cursor) = (Vec::new(), Cursor::new(rule));
        let block_align = self.setting(declaration, "align")?;
        let is_data = |own: &&Declaration<'_>| !(qualifiers.is_loose && self.is_handle(own));
        for own in declaration.members.iter().flatten().filter(is_data) {
            for variable in &own.variables {
                let member = self.member(
                    own,
                    variable,
                    Qualifiers { rule: qualifiers.rule, ..qualifiers.with(own) },
                )?;
                let extent = member.ty.extent(rule);
                let start = self.setting(own, "offset")?.unwrap_or(cursor.reached);
                let natural = rule.place(start, extent);
                let align = self.setting(own, "align")?.or(block_align).unwrap_or(1);
                let aligned =
                    rule.place(start, Extent { align: align.max(extent.align), ..extent });
                let offset = if declaration.has_own_rule() { aligned } else { natural };
                // Nothing follows the outermost length of a block's last member.
                let is_last = !declaration.is("struct")
                    && declaration.last_member().is_some_and(|last| std::ptr::eq(last, variable));
                let mut lengths = variable.lengths.iter().skip(is_last.into());
                let hazard = lengths
                    .find_map(|length| self.specialised_length(length, variable.name))
                    .or_else(|| (offset != aligned).then(|| ignored_align(variable.name)));
                cursor.put_at(offset, extent);
                members.push(ShaderMember { offset, hazard, ..member });
            }
        }
        Ok((members, cursor.finish().size))
    }

    /// A warning, if glslang does not leave room for this length.
    fn specialised_length(&self, tokens: &[Token], name: &Token) -> Option<Diagnostic> {
        let (length, provenance) = self.count(tokens, name).ok()?;
        let mut words = tokens.iter().map(Token::text).filter(|text| !["(", ")"].contains(text));
        let is_bare = words.all(|word| self.specialisation_constants.contains(word));
        (provenance.is_specialised && !is_bare && length > 1).then(|| {
            Diagnostic::warning(format!(
                "the shader's `{}` has {length} entries, but glslang leaves room for one",
                name.text()
            ))
            .label(name.span(), "its length is an expression of a specialisation constant")
            .help("use a specialisation constant by itself, or end the block with this array")
        })
    }

    /// Gives the member at offset 0, for the caller to place.
    pub fn member(
        &self,
        declaration: &'a Declaration<'a>,
        variable: &Variable<'_>,
        qualifiers: Qualifiers,
    ) -> Result<ShaderMember> {
        let (rule, name) = (LayoutRule::from(qualifiers.rule), variable.name);
        let mut ty = match (declaration.ty, &declaration.members) {
            (Some(named), None) => self.named_type(named, qualifiers)?,
            _ => Ty::Struct(self.body(declaration, name, qualifiers)?),
        };
        for tokens in variable.lengths.iter().rev() {
            let length = (!tokens.is_empty()).then(|| self.count(tokens, name)).transpose()?;
            let length = length.map(|(length, _)| length).or_else(|| variable.initial_entries());
            let stride = rule.stride(ty.extent(rule));
            ty = Ty::array(ty, length, Some(as_written(tokens)), stride)
                .map_err(|cause| name.error(cause))?;
        }
        Ok(ShaderMember {
            name: Some(name.text().into()),
            span: Some(name.span().clone()),
            offset: 0,
            ty,
            hazard: None,
            points_to: declaration
                .ty
                .map(Token::text)
                .filter(|own| self.references.contains(own))
                .map(String::from),
        })
    }

    fn named_type(&self, name: &'a Token, qualifiers: Qualifiers) -> Result<Ty> {
        let rule = LayoutRule::from(qualifiers.rule);
        match (self.structs.get(name.text()), built_in_type(name.text())) {
            (Some(declaration), _) => {
                self.named_struct(name, declaration, qualifiers).map(Ty::Struct)
            }
            _ if self.references.contains(name.text()) => Ok(Ty::ADDRESS),
            (_, Some((LaneType::Known(scalar), Shape::Matrix { columns, rows }))) => {
                let stride = |lanes| rule.matrix_stride(scalar, lanes);
                Ok(Ty::matrix(scalar, (columns, rows), qualifiers.row_major, stride))
            }
            (_, Some((lane, shape))) => Ok(Ty::Lanes(lane, shape.lanes() as u8)),
            _ if is_opaque(name.text()) => Ok(Ty::ADDRESS),
            _ => Err(name
                .error(format!("unknown type `{}`", name.text()))
                .for_lack_of(name.text())
                .help("if an earlier file declares it, give the shader that includes both")),
        }
    }
}

fn ignored_align(member: &Token) -> Diagnostic {
    Diagnostic::warning(format!("glslang ignores the `align` of the shader's `{}`", member.text()))
        .at(member.span())
        .help(
            "name `std140` or `std430` in the block's own `layout`; drivers may honour it as it is",
        )
}

fn is_opaque(name: &str) -> bool {
    let stems =
        ["sampler", "image", "texture", "subpassInput", "accelerationStructure", "atomic_uint"];
    ["", "i", "u", "f16", "i64", "u64"]
        .iter()
        .filter_map(|prefix| name.strip_prefix(prefix))
        .any(|rest| stems.iter().any(|stem| rest.starts_with(stem)))
}
