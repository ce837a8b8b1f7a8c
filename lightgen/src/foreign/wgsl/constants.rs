//! WGSL's constants. naga keeps none that has no type, so they are worked out here.

use std::collections::BTreeMap;

use super::outline::{Declaration, Outline};
use crate::foreign::constant::{DeclaredType, Dialect, Environment, Evaluated, evaluate};
use crate::foreign::shader::{Shader, Sort};
use crate::foreign::tokens::{Result, Stream, Token};

pub(super) struct Values<'a> {
    outline: &'a Outline<'a>,
    known: BTreeMap<&'a str, Result<Evaluated>>,
}

impl Environment for Values<'_> {
    fn value(&self, name: &str) -> Option<Result<Evaluated>> {
        self.known.get(name).cloned()
    }

    fn members(&self, struct_name: &str) -> Option<Vec<(&str, DeclaredType<'_>)>> {
        let members = self.outline.members.get(struct_name)?.iter();
        members.map(|own| Some((own.name.text(), DeclaredType::of_wgsl(own.ty)?))).collect()
    }
}

impl Values<'_> {
    fn evaluate(&self, declaration: &Declaration<'_>, name: &Token) -> Result<Evaluated> {
        let mut rest = Stream(declaration.after_name);
        // The end of `vec2<u32>` may run into the `=`.
        let ty = DeclaredType::of_wgsl(rest.until(&["=", ">="]));
        if rest.next().is_none() {
            return Err(name.error("only the pipeline gives it a value"));
        }
        let mut evaluated = evaluate(rest.0, name, Dialect::Wgsl, self)?;
        evaluated.provenance.is_specialised |= declaration.keyword == "override";
        ty.into_iter().try_fold(evaluated, |own, ty| own.declared_as(ty, name, self))
    }
}

/// `order` has the index of each declaration, after those that it uses.
pub(super) fn add<'a>(
    shader: &mut Shader,
    outline: &'a Outline<'a>,
    order: impl Iterator<Item = usize>,
) -> Values<'a> {
    let mut values = Values { outline, known: BTreeMap::new() };
    for declaration in order.map(|index| &outline.declarations[index]) {
        if let ("const" | "override", Some(name)) = (declaration.keyword, declaration.name) {
            values.known.insert(name.text(), values.evaluate(declaration, name));
        }
    }
    for name in outline.declarations.iter().filter_map(|declaration| declaration.name) {
        if let Some(value) = values.known.get(name.text()) {
            shader.add_constant(Sort::Constant, name, value);
        }
    }
    values
}
