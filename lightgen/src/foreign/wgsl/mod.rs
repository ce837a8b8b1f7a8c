//! WGSL, with naga's offsets.
//!
//! Functions are left out, so a file that calls those of another can still be read.

mod compose;
mod constants;
mod depth;
mod outline;
mod parse;
mod resources;

use std::collections::{BTreeSet, HashMap};
use std::path::PathBuf;

use compose::Composed;
pub(super) use compose::Finder;
use naga::{AddressSpace, ArraySize, ScalarKind, TypeInner};
use outline::{Declaration, Entry, Outline};
use parse::Parsed;

use super::preprocessor::Preprocessing;
use super::shader::{Block, Shader, Sort};
use super::tokens::{Stream, Syntax, Token, as_written, tokenize};
use super::trace::Trace;
use super::types::{LaneType, ShaderMember, Struct, Ty};
use crate::diagnostic::Diagnostic;
use crate::foreign::tokens::Result;
use crate::keyword::{Access, RuleName, Space};
use crate::layout_rule::LayoutRule;
use crate::model::BlockForm;
use crate::scalar::Scalar;
use crate::source::Span;

const NO_LAYOUT: &str = "no buffer can hold this type, or it is too large or too deep";

/// `sources` are read as one, in order.
pub(super) fn read(
    sources: &[(Span, PathBuf)],
    finder: &Finder,
    options: &Preprocessing,
    trace: &mut Trace,
) -> Result<Shader> {
    let tokens: Vec<_> =
        sources.iter().map(|(source, _)| tokenize(source, Syntax::Wgsl)).collect::<Result<_>>()?;
    let tokens = tokens.concat();
    match sources.last() {
        Some((_, file)) if compose::is_needed(&tokens) || names_a_macro(&tokens, options) => {
            let Composed { tokens, unresolved } =
                compose::compose((&tokens, file), finder, options, trace)?;
            describe(&tokens, Some(&unresolved))
        }
        _ => describe(&tokens, None),
    }
}

fn names_a_macro(tokens: &[Token], options: &Preprocessing) -> bool {
    tokens.iter().any(|token| options.defines.iter().any(|(name, _)| name == token.text()))
}

fn describe(tokens: &[Token], unresolved: Option<&HashMap<String, Diagnostic>>) -> Result<Shader> {
    let outline = Outline::of(tokens)?;
    let depths = depth::in_order_of_use(&outline);
    let Parsed { module, left_out } = parse::module(&outline, &depths, unresolved)?;

    let mut shader = Shader::default();
    for (index, cause) in left_out {
        match &outline.declarations[index] {
            Declaration { keyword: "struct", name: Some(name), .. } => {
                shader.add_unread(Sort::Struct, name, cause.message())
            }
            own @ Declaration { name: Some(name), .. } if own.is_resource() => {
                shader.add_unread(Sort::Resource, name, cause.message())
            }
            _ => {}
        }
    }
    let constants = constants::add(&mut shader, &outline, depths.iter().map(|(index, _)| *index));
    shader.inputs = resources::inputs(&outline, &constants);
    shader.handles = resources::handles(&module, &outline);
    // Each type follows those that it holds.
    let mut types: Vec<Option<Ty>> = Vec::new();
    for (_, ty) in module.types.iter() {
        let converted = convert(ty, &types, &outline);
        let declared = ty.name.as_deref().and_then(|name| outline.globals.get(name));
        match (&converted, declared) {
            (Some(Ty::Struct(inner)), Some(entry)) => {
                shader.structs.push(vec![(RuleName::Wgsl, inner.clone())]);
                let mut members = outline.members_of(entry.name.text()).iter();
                if members.any(|own| own.attribute(&["location", "builtin"]).is_some()) {
                    shader.stage_structs.push(inner.clone());
                }
            }
            (_, Some(entry)) => shader.add_unread(Sort::Struct, entry.name, NO_LAYOUT),
            _ => {}
        }
        types.push(converted);
    }
    for (_, variable) in module.global_variables.iter() {
        let (space, access) = match variable.space {
            AddressSpace::Uniform => (Space::Uniform, Access::Read),
            AddressSpace::Immediate => (Space::Push, Access::Read),
            AddressSpace::Storage { access } if access.contains(naga::StorageAccess::STORE) => {
                (Space::Storage, Access::ReadWrite)
            }
            AddressSpace::Storage { .. } => (Space::Storage, Access::Read),
            _ => continue,
        };
        let Some(entry) = variable.name.as_deref().and_then(|name| outline.globals.get(name))
        else {
            continue;
        };

        let body = match types.get(variable.ty.index()).cloned().flatten() {
            Some(Ty::Struct(body)) => Ok(body),
            Some(ty) => Struct::new(
                None,
                Some(entry.name.span().clone()),
                vec![member(variable.name.clone(), 0, ty, Some(entry))],
                0,
            ),
            None => Err(NO_LAYOUT.into()),
        };
        let (body, mut hazards) = (body.map_err(|cause| entry.name.error(cause))?, Vec::new());
        find_hazards(&body, space, &outline, &mut BTreeSet::new(), &mut hazards);
        let slot = variable.binding.map(|binding| (binding.group.into(), binding.binding.into()));
        shader.blocks.push(Block {
            body,
            instance: variable.name.clone(),
            space,
            rule: Some(RuleName::Wgsl),
            slot,
            access,
            hazards,
            holding: crate::layout::fit::Holding::Members,
            form: BlockForm {
                array: resources::element(&module, variable).1,
                ..Default::default()
            },
            extras: Vec::new(),
        });
    }
    Ok(shader)
}

fn lane_type(scalar: naga::Scalar) -> LaneType {
    LaneType::Known(match (scalar.kind, scalar.width) {
        (ScalarKind::Bool, _) => Scalar::Bool,
        (ScalarKind::Sint | ScalarKind::Uint, bytes @ ..4) => {
            return LaneType::Narrow {
                is_signed: scalar.kind == ScalarKind::Sint,
                bytes: bytes.into(),
            };
        }
        (ScalarKind::Sint, 4) => Scalar::I32,
        (ScalarKind::Uint, 4) => Scalar::U32,
        (ScalarKind::Sint, _) => Scalar::I64,
        (ScalarKind::Uint, _) => Scalar::U64,
        (_, 2) => Scalar::F16,
        (_, 4) => Scalar::F32,
        _ => Scalar::F64,
    })
}

fn convert(ty: &naga::Type, types: &[Option<Ty>], outline: &Outline<'_>) -> Option<Ty> {
    let earlier = |handle: naga::Handle<naga::Type>| types.get(handle.index())?.clone();
    let known =
        |scalar| if let LaneType::Known(scalar) = lane_type(scalar) { Some(scalar) } else { None };
    Some(match ty.inner {
        TypeInner::Scalar(scalar) => Ty::Lanes(lane_type(scalar), 1),
        TypeInner::Vector { size, scalar } => Ty::Lanes(lane_type(scalar), size as u8),
        TypeInner::Atomic(scalar) if scalar.width == 4 && scalar.kind != ScalarKind::Float => {
            Ty::Atomic(known(scalar)?)
        }
        TypeInner::Atomic(scalar) => Ty::Lanes(lane_type(scalar), 1),
        TypeInner::Matrix { columns, rows, scalar } => {
            let (scalar, rule) = (known(scalar)?, LayoutRule::from(RuleName::Wgsl));
            Ty::matrix(scalar, (columns as u8, rows as u8), false, |lanes| {
                rule.matrix_stride(scalar, lanes)
            })
        }
        TypeInner::Array { base, size, stride } => {
            let length = if let ArraySize::Constant(length) = size {
                Some(length.get().into())
            } else {
                None
            };
            Ty::array(earlier(base)?, length, None, stride.into()).ok()?
        }
        TypeInner::BindingArray { base, .. } => earlier(base)?,
        TypeInner::Struct { ref members, span: size } => {
            let name = ty.name.as_deref()?;
            let converted = members.iter().zip(outline.members_of(name)).map(|(own, entry)| {
                Some(member(own.name.clone(), own.offset.into(), earlier(own.ty)?, Some(entry)))
            });
            let (members, span): (Vec<ShaderMember>, _) =
                (converted.collect::<Option<_>>()?, outline.globals.get(name)?.name.span());
            let is_open = members.last().is_some_and(|last| last.ty.is_runtime_array());
            Ty::Struct(
                Struct::new(
                    ty.name.clone(),
                    Some(span.clone()),
                    members,
                    if is_open { 0 } else { size.into() },
                )
                .ok()?,
            )
        }
        _ => return None,
    })
}

fn member(
    name: Option<String>,
    offset: u64,
    mut ty: Ty,
    entry: Option<&Entry<'_>>,
) -> ShaderMember {
    if let (Ty::Array { written_length, .. }, Some([_, _, _, arguments @ .., _])) =
        (&mut ty, entry.map(|entry| entry.ty))
    {
        let mut arguments = Stream(arguments);
        arguments.entry();
        *written_length = Some(as_written(arguments.entry()));
    }
    ShaderMember {
        name,
        span: entry.map(|entry| entry.name.span().clone()),
        offset,
        ty,
        hazard: None,
        points_to: None,
    }
}

fn find_hazards<'a>(
    body: &'a Struct,
    space: Space,
    outline: &Outline<'_>,
    seen: &mut BTreeSet<&'a str>,
    hazards: &mut Vec<Diagnostic>,
) {
    let owner = body.name.as_deref().unwrap_or_default();
    if !seen.insert(owner) {
        return;
    }
    for (index, member) in body.members.iter().enumerate() {
        let entry = outline.members_of(owner).get(index);
        hazards.extend(entry.and_then(|own| own.attribute(&["align", "size"])).map(|attribute| {
            let warning = Diagnostic::warning(format!(
                "back ends do not all honour the shader's `@{}`",
                attribute.text()
            ))
            .at(attribute.span());
            warning.help("wgpu's OpenGL one ignores it; use padding members")
        }));
        match member.ty.innermost() {
            Ty::Struct(inner) => find_hazards(inner, space, outline, seen, hazards),
            Ty::Matrix(matrix) if matrix.lanes == 2 && space == Space::Uniform => {
                let problem = "back ends disagree about the shader's two-row matrix in a uniform";
                let warning = member.span.iter().fold(Diagnostic::warning(problem), Diagnostic::at);
                hazards.push(warning.help(
                    "wgpu's OpenGL one reads its columns 16 bytes apart; declare them as vectors",
                ));
            }
            _ => {}
        }
    }
}
