//! Lays out the members of a struct or a block.

use std::rc::Rc;

use super::placement::Placement;
use super::scope::Scope;
use super::syntax::{Record, Variable};
use super::types::{Element, Type};
use crate::diagnostic::Diagnostic;
use crate::foreign::preprocessor::HALF_MACRO;
use crate::foreign::tokens::{Result, Stream, Token};
use crate::foreign::types::{LaneType, ShaderMember, Struct, Ty};
use crate::layout::WORD;
use crate::layout_rule::{Cursor, LayoutRule, ROW};
use crate::naming::hlsl::Dimensions;
use crate::scalar::Scalar;

impl<'a> Scope<'a> {
    pub fn structure(&self, record: &'a Record<'a>, placement: Placement) -> Result<Rc<Struct>> {
        let key = (std::ptr::from_ref(record.name), placement);
        if let Some(known) = self.placed.borrow().get(&key) {
            return known.clone();
        }
        let placed = self.within(record.name, || {
            let base = Stream(record.base).parts().find_map(|own| {
                match self.resolve(own, &record.prefix, record.name).map(|ty| ty.element) {
                    Ok(Element::Struct(base)) => Some(self.structure(base, placement)),
                    Err(error) if !self.is_interface(own) => Some(Err(error)),
                    _ => None,
                }
            });
            let members = record.members.as_ref().map_err(Diagnostic::clone)?;
            self.body(
                (record.name.text(), record.name),
                base.transpose()?,
                members.iter(),
                placement,
            )
        });
        self.placed.borrow_mut().insert(key, placed.clone());
        placed
    }

    /// Slang's own interfaces are declared in no file, and are all named as `IDifferentiable` is.
    fn is_interface(&self, path: &[Token]) -> bool {
        let words = path.iter().take_while(|own| own.text() != "<").filter(|own| own.is_word());
        words.last().map(Token::text).is_none_or(|name| {
            let rest = name.strip_prefix('I');
            rest.is_some_and(|rest| rest.starts_with(char::is_uppercase))
                || self.interfaces.contains(&name)
        })
    }

    /// The members that take any bytes, after those of the `base`.
    pub fn body(
        &self,
        (name, owner): (&str, &Token),
        base: Option<Rc<Struct>>,
        variables: impl Iterator<Item = &'a Variable<'a>>,
        placement: Placement,
    ) -> Result<Rc<Struct>> {
        let (mut members, mut cursor) = (Vec::new(), Cursor::new(placement.rule.into()));
        if let Some(base) = base {
            members.clone_from(&base.members);
            cursor.push(placement.extent(&Ty::Struct(base)));
        }
        let (mut waiting, mut free_bits) = (Vec::<(ShaderMember, Option<u64>)>::new(), 0);
        for variable in variables {
            let Some(member) = self.member(variable, placement)? else { continue };
            let width =
                variable.width().map(|own| self.count(own, &variable.head.prefix, variable.name));
            let (width, size) = (width.transpose()?, member.ty.size());
            // Bit fields that share a word are one member, with all of their names.
            match (width, waiting.last_mut()) {
                (Some(width @ 1..), Some((last, _)))
                    if width <= free_bits && last.ty.size() == size =>
                {
                    last.name =
                        last.name.take().map(|names| format!("{names}_{}", variable.name.text()));
                    free_bits -= width;
                }
                _ => {
                    free_bits = width.map_or(0, |width| (8 * size).saturating_sub(width));
                    waiting.push((member, self.stated_offset(variable, placement)?));
                }
            }
        }
        // In Direct3D those with no offset go after all those that have one.
        let stated_ends = waiting
            .iter()
            .filter_map(|(own, offset)| Some((*offset)? + placement.extent(&own.ty).size));
        let mut floor = stated_ends.max().filter(|_| placement.is_direct3d()).unwrap_or(0);
        for (member, stated) in waiting {
            let offset =
                stated.unwrap_or_else(|| placement.place(cursor.reached.max(floor), &member.ty));
            cursor.put_at(offset, placement.extent(&member.ty));
            floor = if stated.is_none() && floor > 0 { cursor.reached } else { floor };
            members.push(ShaderMember { offset, ..member });
        }
        Struct::new(Some(name.into()), Some(owner.span().clone()), members, cursor.finish().size)
            .map_err(|cause| owner.error(cause))
    }

    fn stated_offset(
        &self,
        variable: &'a Variable<'a>,
        placement: Placement,
    ) -> Result<Option<u64>> {
        let Variable { head, name, .. } = variable;
        if let Some(offset) = head.attribute("vk::offset").filter(|_| !placement.is_direct3d()) {
            return self.count(offset.0, &head.prefix, name).map(Some);
        }
        let Some(place) = variable.annotation("packoffset").or(variable.annotation("register"))
        else {
            return Ok(None);
        };
        let text = place.0.iter().map(Token::text).collect::<String>().to_ascii_lowercase();
        let (row, lane) = text.split_once('.').unwrap_or((&text, "x"));
        let row = row.strip_prefix('c').and_then(|number| number.parse::<u32>().ok());
        let lane = ["xyzw", "rgba"].iter().find_map(|lanes| lanes.find(lane.get(..1)?));
        match row.zip(lane) {
            Some((row, lane)) => Ok(Some(u64::from(row) * ROW + lane as u64 * WORD)),
            None if variable.annotation("packoffset").is_none() => Ok(None),
            None => Err(name.error(format!("`{text}` is no offset such as `c2.y`"))),
        }
    }

    /// It is at offset 0, for the caller to place. `None` for what takes no bytes.
    fn member(
        &self,
        variable: &'a Variable<'a>,
        placement: Placement,
    ) -> Result<Option<ShaderMember>> {
        let (name, written) = (variable.name, self.type_of(variable)?);
        let hazard = matches!(written.element, Element::Doubtful(..)).then(|| {
            Diagnostic::warning(format!(
                "the shader's `{}` is taken to have 4 bytes a lane",
                name.text()
            ))
            .label(name.span(), "it has 2 with `-enable-16bit-types`")
            .help(format!("say which with `-D {HALF_MACRO}=1`, or `=0`"))
        });
        let ty = self.laid_out(&written, (name, variable.head.is_row_major), placement)?;
        Ok(ty.map(|ty| ShaderMember {
            name: Some(name.text().into()),
            span: Some(name.span().clone()),
            offset: 0,
            ty,
            hazard,
            points_to: None,
        }))
    }

    /// `pragma` is the order of matrices that is in force. `None` for what takes no bytes.
    pub fn laid_out(
        &self,
        written: &Type<'a>,
        (name, pragma): (&Token, Option<bool>),
        placement: Placement,
    ) -> Result<Option<Ty>> {
        let rule = LayoutRule::from(placement.rule);
        let array = |element: Ty, length, written_length| {
            let stride = rule.stride(element.extent(rule));
            Ty::array(element, Some(length), written_length, stride)
                .map_err(|cause| name.error(cause))
        };
        let mut ty = match written.element {
            Element::Resource(..) => return Ok(None),
            Element::Struct(record) => match self.structure(record, placement)? {
                empty if empty.members.is_empty() => return Ok(None),
                body => Ty::Struct(body),
            },
            Element::Numeric(scalar, dimensions) | Element::Doubtful(scalar, dimensions) => {
                let is_row_major = written.is_row_major.or(pragma).unwrap_or(self.is_row_major);
                match self.numeric((scalar, dimensions), is_row_major, placement) {
                    (vector, Some(count)) => array(vector, count.into(), None)?,
                    (whole, None) => whole,
                }
            }
        };
        for &(tokens, prefix) in written.lengths.iter().rev() {
            ty = array(
                ty,
                self.count(tokens, prefix, name)?,
                Some(crate::foreign::tokens::as_written(tokens)),
            )?;
        }
        Ok(Some(ty))
    }

    /// A matrix that no schema has is an array of this many vectors, with the same bytes.
    fn numeric(
        &self,
        (scalar, dimensions): (Scalar, Dimensions),
        is_row_major: bool,
        placement: Placement,
    ) -> (Ty, Option<u8>) {
        let vector = |lanes| Ty::Lanes(LaneType::of(scalar), lanes);
        let (rows, columns) = match dimensions {
            Dimensions::Scalar => return (vector(1), None),
            Dimensions::Vector(lanes) => return (vector(lanes), None),
            Dimensions::Matrix(rows, columns) => (rows, columns),
        };
        // On Vulkan, DXC makes one row or one column a vector, and any matrix of integers an array of rows.
        let is_dxc_for_vulkan = !placement.is_direct3d() && !self.compiler.is_slang;
        let by_rows = is_row_major || (is_dxc_for_vulkan && !scalar.is_float());
        match if by_rows { (rows, columns) } else { (columns, rows) } {
            (1, lanes) => (vector(lanes), None),
            (vectors, 1) if is_dxc_for_vulkan => (vector(vectors), None),
            (vectors, lanes) if lanes == 1 || !scalar.is_float() => (vector(lanes), Some(vectors)),
            _ => {
                let stride = |lanes| LayoutRule::from(placement.rule).matrix_stride(scalar, lanes);
                (Ty::matrix(scalar, (columns, rows), is_row_major, stride), None)
            }
        }
    }
}
