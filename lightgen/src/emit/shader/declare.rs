//! Settles the global names of one shader language.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use super::bindings::{self, bound_names};
use super::blocks::{self, has_globals};
use super::code::Type;
use super::declarations::{Constant, Content, DeclaredRecord, Item, Known, Member, Shader, Struct};
use super::declarer::{Declarer, Owner};
use super::language::Language;
use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::emit::text::doc_lines;
use crate::layout::fit::Fitted;
use crate::layout::{RecordLayout, Selection};
use crate::model::{self, Element, Enum, Lane, Record, Value};
use crate::naming::{Namespace, Vocabulary, member_constant};
use crate::scalar::Scalar;

/// What a schema starts from. One that links none starts from nothing.
#[derive(Default)]
pub(super) struct Inheritance<'a> {
    pub known: Known,
    /// The globals of the linked schemas.
    pub names: Vec<&'a str>,
    pub helper_suffix: String,
}

pub(super) fn declare<'a>(
    selection: &Selection<'a>,
    fitted: &Fitted<'a>,
    inherited: Inheritance<'_>,
    language: &Language,
    vocabulary: &Vocabulary,
    diagnostics: &mut Diagnostics,
) -> Shader<'a> {
    for layout in &fitted.unplaced {
        diagnostics.push(unplaced_warning(&layout.record, vocabulary));
    }
    for layout in &fitted.under_tighter_rule {
        diagnostics.push(tighter_rule_warning(layout, vocabulary));
    }
    let mut globals = Namespace::new(vocabulary.language);
    inherited.names.iter().for_each(|name| globals.reserve(name));
    for header in
        selection.headers().chain(selection.vertices.iter().map(|own| &own.vertex.record.header))
    {
        globals.claim(vocabulary.global(&header.name.value), &header.name, diagnostics);
    }
    let mut items: Vec<Item> =
        selection.constants.iter().map(|item| constant(item, vocabulary)).collect();
    for item in &selection.enums {
        items.push(enumeration(item, vocabulary, &mut globals, diagnostics));
    }
    // Blocks may share an instance name or a loose uniform, since no shader need declare both.
    let own_buffers: BTreeSet<_> =
        selection.buffers.iter().map(|own| std::ptr::from_ref(*own)).collect();
    let own_blocks = || {
        fitted.blocks.iter().filter(|block| own_buffers.contains(&std::ptr::from_ref(block.layout)))
    };
    let variables = own_blocks().flat_map(|block| {
        let buffer = &block.layout.buffer;
        let uniforms = buffer.record.members().filter(|_| has_globals(block, language));
        uniforms.map(|field| &field.name).chain(&buffer.instance)
    });
    let bound = bound_names(selection, language);
    let variables: BTreeMap<&str, _> =
        variables.chain(bound.iter().copied()).map(|name| (name.value.as_str(), name)).collect();
    for name in variables.values() {
        globals.claim(vocabulary.global(&name.value), name, diagnostics);
    }
    let variables: BTreeSet<String> =
        variables.keys().map(|name| vocabulary.global(name)).collect();

    let mut declarer = Declarer {
        language,
        vocabulary,
        globals,
        diagnostics,
        items,
        known: inherited.known,
        helper_suffix: inherited.helper_suffix,
        current_item: String::new(),
    };
    selection.packings.iter().for_each(|packing| declarer.claim_decoder_names(packing));
    selection.structs.iter().for_each(|layout| {
        declarer.claim_encoder_names(&layout.record, selection.packing_of(layout))
    });
    for (layout, body) in &fitted.structs {
        let header = &layout.record.header;
        let mut doc = doc_lines(&header.doc);
        doc.extend(body.is_in_memory.then(|| format!("{} bytes.", layout.size)));
        let owner = Owner::Struct { has_atomic: layout.record.nesting.has_atomic };
        declarer.current_item = vocabulary.global(&header.name.value);
        let declared = declarer.record(vocabulary.global(&header.name.value), doc, body, owner);
        let (name, structs) =
            (declared.main.name.clone(), declared.helpers.iter().chain([&declared.main]));
        declarer.known.declared.extend(structs.map(|own| (own.name.clone(), own.clone())));
        declarer.known.bodies.insert(header.name.value.clone(), Rc::clone(body));
        declarer.items.push(Item { name: name.clone(), content: Content::Struct(declared) });
        if let Some(packing) = selection.packing_of(layout) {
            let content = Content::Decoders(declarer.decoders(packing));
            declarer.items.push(Item { name, content });
        }
        declarer.add_encoders(&layout.record, selection.packing_of(layout));
    }
    declarer.items.extend(selection.sample.map(|record| sample(record, vocabulary)));
    for function in &selection.functions {
        let name = vocabulary.global(&function.header.name.value);
        declarer.current_item.clone_from(&name);
        declarer.add_function(function, name);
    }
    let repeats = bindings::claim_repeats(selection, fitted, &mut declarer);
    let blocks = own_blocks().map(|block| {
        let instance = blocks::instance(block, &variables, &mut declarer);
        blocks::declare(
            block,
            &block.layout.buffer.name().value,
            instance,
            selection,
            &mut declarer,
        )
    });
    let blocks = blocks.collect();
    let repeats = repeats
        .iter()
        .map(|(name, own)| blocks::declare(own, name, String::new(), selection, &mut declarer))
        .collect();
    let inputs =
        selection.vertices.iter().map(|&own| (own, bindings::inputs(own, &mut declarer))).collect();
    let bound_names = bound.iter().map(|name| vocabulary.global(&name.value)).collect();
    Shader {
        items: declarer.items,
        blocks,
        globals: declarer.globals,
        known: declarer.known,
        repeats,
        inputs,
        bound_names,
    }
}

fn unplaced_warning(record: &Record, vocabulary: &Vocabulary) -> Diagnostic {
    let (name, language) = (record.name(), vocabulary.language);
    Diagnostic::warning(format!(
        "struct `{name}` does not reach its offsets in {language}, so no block there may hold it"
    ))
    .at(&name.span)
    .help("give it and the structs inside it `layout = \"std140\"`, which suits every target")
}

fn tighter_rule_warning(layout: &RecordLayout, vocabulary: &Vocabulary) -> Diagnostic {
    let (name, language, rule) = (layout.record.name(), vocabulary.language, layout.rule.name());
    Diagnostic::warning(format!(
        "struct `{name}` does not reach its offsets in {language} in a `{rule}` block"
    ))
    .at(&name.span)
    .help(format!(
        "a struct inside it is packed more tightly; give that one `layout = \"{rule}\"`, or its rule to the block"
    ))
}

/// The struct that falloffs return.
fn sample(record: &Record, vocabulary: &Vocabulary) -> Item {
    let members = record.fields.iter().map(|field| {
        let (scalar, shape) = field.ty.lanes();
        Member::plain(
            vocabulary.member(&field.name.value),
            doc_lines(&field.doc),
            Type::Numeric(scalar, shape),
        )
    });
    let name = vocabulary.global(&record.name().value);
    let main = Struct {
        name: name.clone(),
        doc: doc_lines(&record.header.doc),
        members: members.collect(),
    };
    Item { name, content: Content::Struct(DeclaredRecord::new(main)) }
}

fn constant(constant: &model::Constant, vocabulary: &Vocabulary) -> Item {
    let model::Constant { header, value, is_hex } = constant;
    let (name, mut doc) = (vocabulary.global(&header.name.value), doc_lines(&header.doc));
    let content = if value.is_host_only() {
        doc.push(format!(
            "{name} is for hosts only: shaders have no 64-bit or non-finite constants."
        ));
        Content::Constants { doc, constants: Vec::new() }
    } else {
        let constant = Constant { name: name.clone(), doc, value: value.clone(), is_hex: *is_hex };
        Content::Constants { doc: Vec::new(), constants: vec![constant] }
    };
    Item { name, content }
}

fn enumeration(
    item: &Enum,
    vocabulary: &Vocabulary,
    globals: &mut Namespace,
    diagnostics: &mut Diagnostics,
) -> Item {
    let name = &item.header.name.value;
    let constants = item.members.iter().map(|member| {
        let spelling = vocabulary.global(&member_constant(&item.header.name, &member.name));
        Constant {
            name: globals.claim(spelling, &member.name, diagnostics),
            doc: doc_lines(&member.doc),
            value: Value::single(Element::Concrete(Scalar::U32), Lane::Int(member.code.into())),
            is_hex: item.is_flags,
        }
    });
    let mut doc = doc_lines(&item.header.doc);
    doc.push(format!("The {} of {name}.", if item.is_flags { "bits" } else { "values" }));
    Item {
        name: vocabulary.global(name),
        content: Content::Constants { doc, constants: constants.collect() },
    }
}
