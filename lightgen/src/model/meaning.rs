//! What each item means, as text that no doc, spelling or place in a file changes.
//!
//! Two schemas from which this gives the same text can stand in for each other.

use std::rc::Rc;

use super::bindings::{Group, Resource, Vertex};
use super::block_form::BlockForm;
use super::definitions::{
    Assignment, Authored, Buffer, Call, Constant, Enum, Field, Function, HostValue, Input, Light,
    Node, Packing, Record, Role, Slot, Statement, Step, StructExpr, StructNode, Term, Typed,
    ValueType,
};
use super::expr::Value;

pub(crate) trait Meaning {
    fn spell_out(&self, text: &mut String);
}

/// Spells out each of some values.
macro_rules! spell_out {
    ($text:expr; $($part:expr),+) => {{
        $text.push('(');
        $($part.spell_out($text);)+
        $text.push(')');
    }};
}

impl Meaning for str {
    fn spell_out(&self, text: &mut String) {
        text.push_str(self);
        text.push(' ');
    }
}

impl<T: Meaning> Meaning for [T] {
    fn spell_out(&self, text: &mut String) {
        self.iter().for_each(|entry| entry.spell_out(text));
        text.push(';');
    }
}

impl<T: Meaning> Meaning for Option<T> {
    fn spell_out(&self, text: &mut String) {
        self.as_slice().spell_out(text);
    }
}

impl<T: Meaning> Meaning for Rc<T> {
    fn spell_out(&self, text: &mut String) {
        self.as_ref().spell_out(text);
    }
}

impl Meaning for Value {
    fn spell_out(&self, text: &mut String) {
        format!("{:?} {:?} {:?}", self.element, self.shape, self.lanes).spell_out(text);
    }
}

impl Meaning for Constant {
    fn spell_out(&self, text: &mut String) {
        spell_out!(text; self.header.name.value, self.value);
    }
}

impl Meaning for Enum {
    fn spell_out(&self, text: &mut String) {
        spell_out!(text; self.header.name.value, self.is_flags.to_string());
        self.members.iter().for_each(|own| spell_out!(text; own.name.value, own.code.to_string()));
    }
}

impl Meaning for Record {
    fn spell_out(&self, text: &mut String) {
        spell_out!(text; self.name().value, self.is_written.to_string(), self.fields);
    }
}

impl Meaning for Buffer {
    fn spell_out(&self, text: &mut String) {
        let Self { space, group, binding, access, .. } = self;
        let budget = self.max_size.as_ref().map(|size| size.value);
        spell_out!(text; self.record, format!("{space} {group} {binding} {access} {budget:?}"));
        let BlockForm { is_nameless, memory, array, is_reference, reference_align } = &self.form;
        if self.form != BlockForm::default() {
            format!("{is_nameless} {memory:?} {array:?} {is_reference} {reference_align:?}")
                .spell_out(text);
        }
    }
}

impl Meaning for Field {
    fn spell_out(&self, text: &mut String) {
        let role = match &self.role {
            Role::Value => "",
            Role::List(overflow) => &format!("list {overflow}"),
            Role::Optional => "option",
            Role::Count { list } => &format!("count {list}"),
        };
        self.points_to.iter().for_each(|name| name.value.spell_out(text));
        let format = self.format.map(|format| format.to_string()).unwrap_or_default();
        let storage = format!("{} {format} {} {}", self.ty, self.row_major, self.hoisted.len());
        spell_out!(text; self.name.value, role, storage, self.default, self.when_empty);
    }
}

impl Meaning for HostValue {
    fn spell_out(&self, text: &mut String) {
        match self {
            Self::Numeric(value) => value.spell_out(text),
            Self::Constant(constant) => constant.value.spell_out(text),
            Self::Code(_, code) => code.to_string().spell_out(text),
            Self::Each(entries) => entries.spell_out(text),
            Self::Repeat(entry) => spell_out!(text; entry),
            Self::Fields(fields) => {
                fields.iter().for_each(|(name, value)| spell_out!(text; name, value))
            }
        }
    }
}

impl Meaning for Authored {
    fn spell_out(&self, text: &mut String) {
        spell_out!(text; self.kind.as_ref().map_or("", |kind| &kind.name.value), self.fields);
    }
}

impl Meaning for Light {
    fn spell_out(&self, text: &mut String) {
        for kind in &self.kinds {
            spell_out!(text; self.header.name.value, kind.name.value, kind.fields);
            kind.conditions.iter().for_each(|condition| condition.test.spell_out(text));
        }
    }
}

impl Meaning for Packing {
    fn spell_out(&self, text: &mut String) {
        spell_out!(text; self.name().value, self.source.name().value, self.is_written.to_string(), self.tag);
        for form in &self.forms {
            spell_out!(text; form.name.value, format!("{:?}", form.code), form.slots);
        }
        for recipe in &self.recipes {
            spell_out!(text; recipe.kind.as_ref().map_or("", |kind| &kind.name.value), recipe.form.name.value);
            recipe.locals.iter().for_each(|(_, value)| value.spell_out(text));
            recipe.values.iter().for_each(|(slot, value)| spell_out!(text; slot.name.value, value));
        }
    }
}

impl Meaning for Slot {
    fn spell_out(&self, text: &mut String) {
        spell_out!(text; self.name.value, self.decoded);
    }
}

impl Meaning for Function {
    fn spell_out(&self, text: &mut String) {
        self.parameters.iter().for_each(|(_, ty)| ty.spell_out(text));
        spell_out!(text; self.header.name.value, self.returns, self.body);
    }
}

impl Meaning for ValueType {
    fn spell_out(&self, text: &mut String) {
        match self {
            Self::Number(scalar, shape) => format!("{scalar} {shape:?}").spell_out(text),
            Self::Struct(ty) => ty.record().name().value.spell_out(text),
        }
    }
}

impl Meaning for Statement {
    fn spell_out(&self, text: &mut String) {
        match self {
            Self::Let(_, value) | Self::Var(_, value) => spell_out!(text; "let", value),
            Self::Assign(Assignment { local, value, .. }) => {
                spell_out!(text; local.to_string(), value)
            }
            Self::If(condition, then, otherwise) => {
                spell_out!(text; "if", condition, then, otherwise)
            }
            Self::Kind(branch) => {
                branch.forms().for_each(|form| form.name.value.spell_out(text));
                branch.body.spell_out(text);
            }
            Self::Return(value) => spell_out!(text; "return", value),
        }
    }
}

impl Meaning for Term {
    fn spell_out(&self, text: &mut String) {
        match self {
            Self::Number(number) => number.spell_out(text),
            Self::Struct(value) => value.spell_out(text),
        }
    }
}

impl Meaning for Typed {
    fn spell_out(&self, text: &mut String) {
        match &self.node {
            Node::Constant(_) => self.value.spell_out(text),
            Node::Input(input) => input.spell_out(text),
            Node::Local(number) => number.to_string().spell_out(text),
            Node::Apply(op, operands) => spell_out!(text; format!("{op:?}"), operands),
            Node::Call(call) => call.spell_out(text),
            Node::Slot(owner, slot) => spell_out!(text; owner, slot),
        }
    }
}

impl Meaning for StructExpr {
    fn spell_out(&self, text: &mut String) {
        match &self.node {
            StructNode::Input(input) => input.spell_out(text),
            StructNode::Local(number) => number.to_string().spell_out(text),
            StructNode::Call(call) => call.spell_out(text),
            StructNode::Construct(fields) => fields.spell_out(text),
            StructNode::Zeroed => "zeroed".spell_out(text),
        }
    }
}

impl Meaning for Call {
    fn spell_out(&self, text: &mut String) {
        spell_out!(text; self.function.header.name.value, self.arguments);
    }
}

impl Meaning for Input {
    fn spell_out(&self, text: &mut String) {
        self.base.iter().for_each(|base| base.spell_out(text));
        for step in &self.steps {
            match step {
                Step::Field(field) => field.name.value.spell_out(text),
                Step::Entry(index) => index.to_string().spell_out(text),
            }
        }
    }
}

impl Meaning for Group {
    fn spell_out(&self, text: &mut String) {
        for own in &self.entries {
            let resource = match &own.resource {
                Resource::Buffer { access, is_dynamic, .. } => format!("{access} {is_dynamic}"),
                Resource::Texture(texture) | Resource::CombinedSampler(texture) => {
                    texture.sample_type.to_string()
                }
                Resource::Sampler(sampler) => sampler.to_string(),
                Resource::StorageTexture(_) | Resource::AccelerationStructure => String::new(),
            };
            let place = format!("{} {} {:?} {:?}", self.index, own.binding, own.count, own.stages);
            spell_out!(text; self.name().value, own.name.value, own.resource.type_name(), resource, place);
        }
    }
}

impl Meaning for Vertex {
    fn spell_out(&self, text: &mut String) {
        spell_out!(text; self.record, format!("{} {:?}", self.step, self.locations()));
    }
}
