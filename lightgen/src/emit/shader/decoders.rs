//! What a shader gets for a packing: kind constants, getters, and a decoder for each kind.

use super::getters::float_bits;
use super::members::Names;
use super::{Constant, Decoders, Expr, Family, Function, Member, Parameter, Struct, Type};
use crate::emit::naming::{Namespace, camel, shouty};
use crate::emit::text::doc_lines;
use crate::keyword::Scalar;
use crate::model::{Element, Lane, Packing, Slot, StoredKind, Value};

/// The names of a packing's functions. They are taken before those of its struct's getters, so
/// that a slot keeps its own name beside a field of the same one.
pub(super) struct FunctionNames {
    tag: Option<String>,
    common: Vec<String>,
}

impl Names<'_> {
    pub(super) fn function_names(&mut self, packing: &Packing) -> FunctionNames {
        let owner = &packing.name().value;
        FunctionNames {
            common: packing
                .common
                .iter()
                .map(|slot| self.function_name(owner, &slot.name.value))
                .collect(),
            tag: packing.tag.as_ref().map(|_| self.function_name(owner, "kind")),
        }
    }

    pub(super) fn decoders(
        &mut self,
        packing: &Packing,
        names: FunctionNames,
        family: &Family,
    ) -> Decoders {
        let wish = if packing.light().is_some() { "light" } else { &family.main.name };
        let entry = Entry { family, name: self.parameter(wish, &[]) };
        let constants =
            packing.forms.iter().filter_map(|form| self.kind_constant(packing, form)).collect();

        let tag = packing.tag.iter().zip(names.tag);
        let getters =
            tag.chain(packing.common.iter().zip(names.common)).filter_map(|(slot, name)| {
                let (value, returns) = entry.read(slot)?;
                Some(entry.function(name, doc_lines(&slot.doc), returns, value))
            });
        let getters = getters.collect();
        let forms =
            packing.forms.iter().filter(|form| packing.light().is_some() && !form.slots.is_empty());
        let kinds = forms.filter_map(|form| self.decoder(packing, form, &entry)).collect();
        Decoders { doc: doc_lines(&packing.header.doc), constants, getters, kinds }
    }

    fn kind_constant(&mut self, packing: &Packing, form: &StoredKind) -> Option<Constant> {
        let value = Value::single(Element::Concrete(Scalar::U32), Lane::Int(form.code?.into()));
        let spelling = self.vocabulary.global(&format!(
            "{}_{}",
            shouty(&packing.name().value),
            shouty(&form.name.value)
        ));
        let name = self.globals.claim(spelling, &form.name, self.diagnostics);
        let recipes =
            packing.recipes.iter().filter(|recipe| recipe.form.name.value == form.name.value);
        let others = recipes
            .filter_map(|recipe| recipe.kind.as_ref())
            .filter(|kind| kind.name.value != form.name.value);
        let others: Vec<&str> = others.map(|kind| kind.name.value.as_str()).collect();
        let doc = (!others.is_empty())
            .then(|| format!("Also stored as this kind: {}.", others.join(", ")));
        Some(Constant { name, doc: doc.into_iter().collect(), value, is_hex: false })
    }

    fn decoder(
        &mut self,
        packing: &Packing,
        form: &StoredKind,
        entry: &Entry<'_>,
    ) -> Option<(Struct, Function)> {
        let (owner, vocabulary) = (&packing.name().value, self.vocabulary);
        let mut scope = Namespace::new(vocabulary.language);
        let (mut members, mut arguments) = (Vec::new(), Vec::new());
        for slot in &form.slots {
            let (value, ty) = entry.read(slot)?;
            let name =
                scope.claim(vocabulary.member(&slot.name.value), &slot.name, self.diagnostics);
            let doc = doc_lines(&slot.doc);
            members.push(Member {
                name,
                doc,
                ty,
                lengths: Vec::new(),
                row_major: false,
                offset: None,
                notes: Vec::new(),
            });
            arguments.push(value);
        }
        let name =
            self.globals.fresh(&vocabulary.global(&format!("{owner}{}", camel(&form.name.value))));
        let mut doc = doc_lines(&form.doc);
        doc.push(format!("The slots of {owner}, where its kind is {}.", form.name));
        let (function, returns) =
            (self.function_name(owner, &form.name.value), Type::Named(name.clone()));
        let decoder = entry.function(
            function,
            Vec::new(),
            returns.clone(),
            Expr::Construct(returns, arguments),
        );
        Some((Struct { name, doc, members }, decoder))
    }
}

/// A packed struct, as a function's parameter.
struct Entry<'a> {
    family: &'a Family,
    name: String,
}

impl Entry<'_> {
    fn function(&self, name: String, doc: Vec<String>, returns: Type, value: Expr) -> Function {
        let parameters =
            vec![Parameter::Value(self.name.clone(), Type::Named(self.family.main.name.clone()))];
        Function { name, doc, parameters, returns, value }
    }

    fn read(&self, slot: &Slot) -> Option<(Expr, Type)> {
        let (place, (scalar, shape)) = (&slot.place, slot.ty());
        let reader = self.family.readers.get(&place.field.name.value)?;
        let entries = place.entries.iter().map(u64::to_string);
        let holder = match &reader.getter {
            Some(getter) => Expr::Call(
                getter.clone(),
                [self.name.clone()].into_iter().chain(entries).map(Expr::Text).collect(),
            ),
            None => Expr::Text(
                entries.fold(format!("{}.{}", self.name, reader.member), |path, entry| {
                    format!("{path}[{entry}]")
                }),
            ),
        };
        let (lanes, ty) =
            (Expr::Part(Box::new(holder), place.selector()), Type::Numeric(scalar, shape));
        Some(match reader.returns {
            _ if slot.float_bits => float_bits(lanes, scalar, shape),
            Type::Numeric(held, _) if held == scalar => (lanes, ty),
            _ => (Expr::Construct(ty.clone(), vec![lanes]), ty),
        })
    }
}
