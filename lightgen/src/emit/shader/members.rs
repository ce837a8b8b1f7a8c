//! Names the members of a struct or a block, and the helper structs that they need.

use std::collections::HashMap;

use heck::ToUpperCamelCase;

use super::code::Type;
use super::declarations::{ArrayLength, DeclaredRecord, Member, Struct};
use super::declarer::{Declarer, Owner};
use crate::diagnostic::Diagnostic;
use crate::emit::text::{doc_lines, meaning};
use crate::layout::fit::{self, Body, Form, Part};
use crate::model::{self, Field, Shape};
use crate::naming::{Namespace, Vocabulary};
use crate::scalar::Scalar;
use crate::source::letters;

impl Declarer<'_> {
    pub fn record(
        &mut self,
        name: String,
        doc: Vec<String>,
        body: &Body,
        owner: Owner,
    ) -> DeclaredRecord {
        let mut declared = DeclaredRecord::new(Struct { name, doc, members: Vec::new() });
        let names = self.member_names(body, owner);
        // For each field that a getter reads, the members that hold it.
        let mut holders: Vec<(&Field, Vec<usize>)> = Vec::new();
        for (index, (fitted, name)) in body.members.iter().zip(names).enumerate() {
            let mut member = self.member(fitted, name, owner, &mut declared);
            member.offset = member.offset.filter(|_| body.is_in_memory);
            declared.main.members.push(member);
            match (&fitted.part, holders.last_mut()) {
                (Part::Piece(_, 1..), Some((_, members))) => members.push(index),
                (Part::Field(field) | Part::Piece(field, _), _) => {
                    holders.push((field, vec![index]))
                }
                (Part::Padding | Part::Word(..), _) => {}
            }
        }
        // WGSL cannot pass a struct that holds an atomic to a function.
        let has_getters = match owner {
            Owner::Block { .. } => true,
            Owner::Struct { has_atomic } => !has_atomic || self.language.capabilities.has_loaders,
            Owner::Wrapper => false,
        };
        if has_getters {
            for (field, members) in holders {
                self.add_access(field, &members, owner, &mut declared);
            }
            for (position, member) in body.members.iter().enumerate() {
                if let Part::Word(words, 0) = &member.part {
                    self.add_word_getters(words, position, owner, &mut declared);
                }
            }
        }
        if !owner.is_block() {
            self.known.accesses.insert(declared.main.name.clone(), declared.accesses.clone());
        }
        declared
    }

    fn member_names(&mut self, body: &Body, owner: Owner) -> Vec<String> {
        let vocabulary = self.vocabulary;
        let mut scope = Namespace::new(vocabulary.language);
        let mut own_names = HashMap::new();
        for (index, member) in body.members.iter().enumerate() {
            if let Part::Field(field) = &member.part
                && owner != Owner::Wrapper
                && self.renaming_suffix(field, &member.form).is_none()
            {
                let is_global = owner == Owner::Block { has_globals: true };
                let spelling = if is_global { Vocabulary::global } else { Vocabulary::member }(
                    vocabulary,
                    &field.name.value,
                );
                own_names.insert(index, scope.claim(spelling, &field.name, self.diagnostics));
            }
        }
        // Nothing else may take the name of a field that is declared under another.
        for member in body.members.iter().filter(|_| owner != Owner::Wrapper) {
            if let Part::Field(field) | Part::Piece(field, _) = &member.part {
                scope.reserve(&vocabulary.member(&field.name.value));
            }
        }
        let names = body.members.iter().enumerate().map(|(index, member)| {
            if let Some(name) = own_names.remove(&index) {
                return name;
            }
            let (field, suffix) = match &member.part {
                Part::Word(words, 0) => (&words.first, "words".into()),
                Part::Word(words, index) => {
                    (&words.first, format!("words_{}", letters(*index as usize)))
                }
                Part::Padding => return scope.padding(),
                Part::Field(field) => {
                    (field, self.renaming_suffix(field, &member.form).unwrap_or("value").into())
                }
                Part::Piece(field, lane)
                    if matches!(member.form, Form::Numeric(_, Shape::Scalar)) =>
                {
                    (field, "xyzw".chars().skip((*lane).into()).take(1).collect())
                }
                Part::Piece(field, index) => {
                    let kind = if field.row_major { "row" } else { "col" };
                    (field, format!("{kind}_{}", letters(usize::from(*index))))
                }
            };
            let wish =
                if owner == Owner::Wrapper { suffix } else { format!("{}_{suffix}", field.name) };
            scope.fresh(&vocabulary.member(&wish))
        });
        names.collect()
    }

    fn member(
        &mut self,
        fitted: &fit::FittedMember,
        name: String,
        owner: Owner,
        declared: &mut DeclaredRecord,
    ) -> Member {
        let field = match &fitted.part {
            Part::Field(field) | Part::Piece(field, 0) if owner != Owner::Wrapper => Some(field),
            _ => None,
        };
        let (mut form, mut lengths, mut row_major) = (&fitted.form, Vec::new(), false);
        let referent = match &fitted.part {
            Part::Field(field) if self.language.capabilities.block_forms.contains(&"reference") => {
                field.points_to.as_ref().map(|name| self.vocabulary.global(&name.value))
            }
            _ => None,
        };
        let mut numbers = Vec::new();
        let ty = loop {
            break match form {
                Form::Array(element, length) => {
                    lengths.push(self.length(length.as_ref()));
                    numbers.extend(length.iter().map(|length| length.value));
                    form = element;
                    continue;
                }
                Form::Numeric(..) if referent.is_some() => {
                    Type::Named(referent.unwrap_or_default())
                }
                &Form::Numeric(scalar, shape) => Type::Numeric(scalar, shape),
                &Form::RowMajor { scalar, columns, rows } => {
                    row_major = true;
                    Type::Numeric(scalar, Shape::Matrix { columns, rows })
                }
                &Form::Atomic(scalar) => Type::Atomic(scalar),
                Form::Struct(name, _) => Type::Named(self.vocabulary.global(name)),
                Form::Copy(body) | Form::Wrapper(body) => match &fitted.part {
                    Part::Field(field) | Part::Piece(field, _) => {
                        Type::Named(self.add_helper(body, &name, field, declared))
                    }
                    Part::Padding | Part::Word(..) => {
                        self.diagnostics.push(Diagnostic::internal("padding is a struct"));
                        Type::Numeric(Scalar::U32, Shape::Scalar)
                    }
                },
            };
        };
        if !self.language.capabilities.has_nested_arrays && lengths.len() > 1 {
            lengths = vec![ArrayLength::Product(numbers)];
        }
        let mut notes = field.map(|field| meaning(field)).unwrap_or_default();
        if let (Some(model::Type::Numeric(Scalar::Bool, _)), Type::Numeric(Scalar::U32, _)) =
            (field.filter(|field| field.format.is_none()).map(|field| field.ty.innermost()), &ty)
        {
            notes.push("0 or 1".into());
        }
        let doc = field.map(|field| doc_lines(&field.doc)).unwrap_or_default();
        let is_padding = matches!(fitted.part, Part::Padding);
        Member { name, doc, ty, lengths, is_padding, row_major, offset: Some(fitted.offset), notes }
    }

    fn length(&self, length: Option<&model::Length>) -> ArrayLength {
        let Some(length) = length else { return ArrayLength::Runtime };
        match length.constant.as_ref().filter(|constant| !constant.value.is_host_only()) {
            Some(constant) => ArrayLength::Constant(
                self.vocabulary.global(&constant.header.name.value),
                length.value,
            ),
            None => ArrayLength::Number(length.value),
        }
    }

    fn add_helper(
        &mut self,
        body: &Body,
        member: &str,
        field: &Field,
        declared: &mut DeclaredRecord,
    ) -> String {
        let (parent, ty) = (&declared.main.name, field.ty.innermost());
        let (suffix, owner) = match ty {
            model::Type::Struct(record) => {
                ("Padded", Owner::Struct { has_atomic: record.nesting.has_atomic })
            }
            _ => ("Entry", Owner::Wrapper),
        };
        let wish = format!("{parent}{}{suffix}", field.name.value.to_upper_camel_case());
        let name = self.globals.fresh(&self.vocabulary.global(&wish));
        let doc = vec![format!("One {ty} of {parent}.{member}, as it lies in memory.")];
        let helper = self.record(name.clone(), doc, body, owner);
        declared.helpers.extend(helper.helpers.into_iter().chain([helper.main]));
        declared.functions.extend(helper.functions);
        name
    }

    /// The suffix for a member that must not be mistaken for its field: code that read it as the
    /// field would compile, and be wrong.
    fn renaming_suffix(&self, field: &Field, form: &Form) -> Option<&'static str> {
        let is_nested =
            matches!(form, Form::Array(element, _) if matches!(**element, Form::Array(..)));
        if is_nested && !self.language.capabilities.has_nested_arrays {
            return Some("flat");
        }
        (field.row_major && matches!(form.innermost(), Form::Numeric(..))).then_some("transposed")
    }
}
