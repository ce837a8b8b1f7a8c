//! What a shader gets for a packing: kind constants, getters, and a decoder for each kind.

use super::code::{Expr, Function, Parameter, Statement, Type};
use super::declarations::{ArrayLength, Constant, Decoders, Member, Struct};
use super::declarer::Declarer;
use super::lowering::Lowering;
use crate::emit::text::doc_lines;
use crate::model::{Assembly, Element, Lane, Packing, Slot, StoredKind, Value, WholeSlot};
use crate::naming::{Namespace, camel, member_constant};
use crate::scalar::Scalar;

impl Declarer<'_> {
    /// Shaders are written against these names, so none gives way to another: a clash is an error.
    pub(super) fn claim_decoder_names(&mut self, packing: &Packing) {
        let mut claims = Vec::new();
        claims.extend(
            packing.tag.iter().map(|tag| (self.packing_function(packing, "kind"), &tag.name)),
        );
        let common = packing.whole_common();
        claims.extend(
            common
                .iter()
                .map(|slot| (self.packing_function(packing, &slot.name.value), &slot.name)),
        );
        let coded = packing.forms.iter().filter(|form| form.code.is_some());
        claims.extend(coded.map(|form| (self.kind_constant(packing, form), &form.name)));
        for form in packing.decodable() {
            claims.push((self.kind_struct(packing, form), &form.name));
            claims.push((self.packing_function(packing, &form.name.value), &form.name));
        }
        for (spelling, owner) in claims {
            self.globals.claim(spelling, owner, self.diagnostics);
        }
    }

    pub(super) fn packing_function(&self, packing: &Packing, what: &str) -> String {
        self.vocabulary.global(&format!("{}_{what}", packing.name()))
    }

    pub(super) fn kind_constant(&self, packing: &Packing, form: &StoredKind) -> String {
        self.vocabulary.global(&member_constant(packing.name(), &form.name))
    }

    pub(super) fn kind_struct(&self, packing: &Packing, form: &StoredKind) -> String {
        self.vocabulary.global(&format!("{}{}", packing.name(), camel(&form.name.value)))
    }

    pub(super) fn decoders(&mut self, packing: &Packing) -> Decoders {
        let ty = self.vocabulary.global(&packing.name().value);
        let wish = if packing.light().is_some() { "light" } else { &ty };
        loop {
            let entry = Entry { packing, ty: ty.clone(), name: self.parameter(wish, &[]) };
            let decoders = self.decoders_of(&entry);
            // A helper that they call may have taken the name of their parameter meanwhile.
            if self.is_free(&entry.name) {
                return decoders;
            }
        }
    }

    fn decoders_of(&mut self, entry: &Entry<'_>) -> Decoders {
        let packing = entry.packing;
        let constants = packing.forms.iter().filter_map(|form| self.code(packing, form)).collect();
        let tag = packing.tag.iter().map(|tag| ("kind", WholeSlot::of(tag)));
        let common =
            packing.whole_common().into_iter().map(|slot| (slot.name().value.as_str(), slot));
        let getters = tag.chain(common).map(|(what, slot)| {
            let (mut body, values) = entry.read(&slot.parts, self);
            body.push(Statement::Return(self.assembled(&slot, &mut values.into_iter())));
            let (name, returns) =
                (self.packing_function(packing, what), self.value_type(&slot.decoded_type()));
            entry.function(name, doc_lines(&slot.doc), returns, body)
        });
        let getters = getters.collect();
        let kinds = packing.decodable().map(|form| self.decoder(form, entry)).collect();
        Decoders { doc: doc_lines(&packing.header.doc), constants, getters, kinds }
    }

    fn code(&self, packing: &Packing, form: &StoredKind) -> Option<Constant> {
        let value = Value::single(Element::Concrete(Scalar::U32), Lane::Int(form.code?.into()));
        let recipes =
            packing.recipes.iter().filter(|recipe| recipe.form.name.value == form.name.value);
        let others = recipes
            .filter_map(|recipe| recipe.kind.as_ref())
            .filter(|kind| kind.name.value != form.name.value);
        let others: Vec<&str> = others.map(|kind| kind.name.value.as_str()).collect();
        let doc = (!others.is_empty())
            .then(|| format!("Also stored as this kind: {}.", others.join(", ")));
        Some(Constant {
            name: self.kind_constant(packing, form),
            doc: doc.into_iter().collect(),
            value,
            is_hex: false,
        })
    }

    /// A slot's value, from the `values` of its parts.
    fn assembled(&mut self, slot: &WholeSlot<'_>, values: &mut dyn Iterator<Item = Expr>) -> Expr {
        slot.assemble(|assembly| match assembly {
            Assembly::Part(_) => {
                values.next().unwrap_or_else(|| self.unreachable("a slot lacks a part"))
            }
            Assembly::Entries(ty, entries) => {
                Expr::Array(self.value_type(ty.innermost()), vec![ty.length()], entries)
            }
            Assembly::Fields(record, values) => Expr::Call(self.packer(record), values),
        })
    }

    fn decoder(&mut self, form: &StoredKind, entry: &Entry<'_>) -> (Struct, Function) {
        let (packing, vocabulary) = (entry.packing, self.vocabulary);
        let mut scope = Namespace::new(vocabulary.language);
        // An encoder's caller may build the struct by position.
        let slots =
            if packing.is_written { packing.in_argument_order(form) } else { form.whole_slots() };
        let own = slots.iter().filter(|slot| !packing.is_common(slot));
        let (mut body, own_values) =
            entry.read(&own.flat_map(|slot| slot.parts.clone()).collect::<Vec<_>>(), self);
        let (mut members, mut arguments, mut own_values) =
            (Vec::new(), Vec::new(), own_values.into_iter());
        for slot in &slots {
            let name =
                scope.claim(vocabulary.member(&slot.name.value), &slot.name, self.diagnostics);
            let ty = slot.decoded_type();
            let lengths = ty.lengths().map(ArrayLength::Number).collect();
            members.push(Member {
                lengths,
                ..Member::plain(name, doc_lines(&slot.doc), self.value_type(ty.innermost()))
            });
            arguments.push(match packing.is_common(slot) {
                true => Expr::Call(
                    self.packing_function(packing, &slot.name.value),
                    vec![Expr::name(&entry.name)],
                ),
                false => self.assembled(slot, &mut own_values),
            });
        }
        let (name, mut doc) = (self.kind_struct(packing, form), doc_lines(&form.doc));
        doc.push(format!("The slots of {}, where its kind is {}.", packing.name(), form.name));
        let (function, returns) =
            (self.packing_function(packing, &form.name.value), Type::Named(name.clone()));
        body.push(Statement::Return(Expr::Construct(returns.clone(), arguments)));
        let decoder = entry.function(function, Vec::new(), returns, body);
        (Struct { name, doc, members }, decoder)
    }
}

/// A packed struct, as a function's parameter.
struct Entry<'a> {
    packing: &'a Packing,
    ty: String,
    name: String,
}

impl Entry<'_> {
    fn function(
        &self,
        name: String,
        doc: Vec<String>,
        returns: Type,
        body: Vec<Statement>,
    ) -> Function {
        let parameters = vec![Parameter::Value(self.name.clone(), Type::Named(self.ty.clone()))];
        Function { name, doc, parameters, returns, body }
    }

    /// The statements that must come first, and the value of each slot.
    fn read(&self, slots: &[&Slot], declarer: &mut Declarer<'_>) -> (Vec<Statement>, Vec<Expr>) {
        let values: Vec<_> = slots.iter().map(|slot| &slot.decoded).collect();
        Lowering::of_fields(declarer, (&self.name, &self.packing.record), &values)
    }
}
