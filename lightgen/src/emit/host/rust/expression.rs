//! Typed trees and statements as Rust.

use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, quote};

use super::code::Code;
use super::operations::Operations;
use super::print::number;
use super::support::Support;
use super::{assignments, names, values};
use crate::emit::precedence::Rank;
use crate::model::{
    Call, FunctionOrigin, Input, KindBranch, Local, Node, Spelling, Statement, Step, StructExpr,
    StructNode, StructType, Term, Type, Typed, Usage, ValueType,
};
use crate::naming::Locals;

pub(super) struct Printer<'a> {
    /// The variable that holds the light or the struct that the expressions are about.
    source: TokenStream,
    /// The source is a packed struct, whose fields are read as its bytes will hold them.
    is_source_packed: bool,
    locals: Locals,
    /// The locals below this number are parameters, which hold a struct by reference.
    parameter_count: usize,
    /// What stands for each parameter of a function whose body is printed in place.
    arguments: Vec<Code>,
    support: &'a Support,
}

impl<'a> Printer<'a> {
    /// `usage` covers all that it will print.
    pub fn new(source: &str, usage: &Usage, support: &'a Support) -> Self {
        let called = usage
            .functions()
            .filter(|function| function.origin != FunctionOrigin::Packing)
            .map(|function| names::unraw(&support.function(function)));
        let taken = called.chain([source.into()]);
        let source = if usage.reads_source { super::print::literal(source) } else { quote!(_) };
        let locals = Locals::new(taken);
        Self {
            source,
            is_source_packed: false,
            locals,
            parameter_count: 0,
            arguments: Vec::new(),
            support,
        }
    }

    /// For a method of a packed struct, which decodes a slot.
    pub fn of_packed(usage: &Usage, support: &'a Support) -> Self {
        Self { is_source_packed: true, ..Self::new("self", usage, support) }
    }

    fn operations(&self) -> Operations<'_> {
        Operations { locals: &self.locals, support: self.support }
    }

    /// The pattern for the source.
    pub fn binding(&self) -> &TokenStream {
        &self.source
    }

    /// The body of the called function, as a block's content.
    pub fn inlined(&mut self, call: &Call) -> TokenStream {
        let arguments = call.arguments.iter().map(|argument| match argument {
            Term::Number(typed) => self.expr(typed),
            Term::Struct(value) => self.struct_expr(value),
        });
        self.arguments = arguments.collect();
        self.block(&call.function.body, true)
    }

    pub fn parameter(&mut self, local: &Local) -> Ident {
        self.parameter_count += 1;
        self.declare(local)
    }

    fn declare(&mut self, local: &Local) -> Ident {
        names::ident(&self.locals.declare(local.number, &names::local(&local.name)))
    }

    fn local(&self, number: usize) -> Code {
        let named = || Code::atom(names::ident(self.locals.name(number)));
        self.arguments.get(number).cloned().unwrap_or_else(named)
    }

    pub fn expr(&self, typed: &Typed) -> Code {
        match &typed.node {
            Node::Constant(Spelling::Named(constant)) => {
                Code::atom(names::constant(&constant.header.name.value))
            }
            Node::Constant(spelling) => {
                let tokens = values::spelt(&typed.value, matches!(spelling, Spelling::Hexadecimal));
                Code::new(&tokens, Rank::of_number(&tokens.to_string()))
            }
            Node::Input(input) => self.input(input),
            Node::Local(number) => self.local(*number),
            Node::Apply(op, arguments) => {
                let operands =
                    arguments.iter().map(|argument| (self.expr(argument), argument.value.shape));
                self.operations().apply(op, arguments, operands.collect(), typed)
            }
            Node::Call(call) => self.call(call),
            Node::Slot(base, slot) => {
                let (light, field, getter) =
                    (self.struct_expr(base).as_operand(), names::slot(slot), names::getter(slot));
                match (&base.ty, &slot.part_of) {
                    (StructType::Slots(..), Some(part)) => {
                        as_lanes(path(quote!(#light.#field), &part.steps), &part.ty)
                    }
                    (StructType::Slots(..), None) => Code::atom(quote!(#light.#field)),
                    _ => Code::atom(quote!(#light.#getter())),
                }
            }
        }
    }

    fn input(&self, input: &Input) -> Code {
        let base = input
            .base
            .as_ref()
            .map_or(self.source.clone(), |base| self.struct_expr(base).as_operand());
        let path = path(base, &input.steps);
        let is_packed = (input.base.as_ref())
            .map_or(self.is_source_packed, |base| matches!(base.ty, StructType::Packed(_)));
        if let (true, Type::Numeric(..), Some(Step::Field(field))) =
            (is_packed, &input.ty, input.steps.first())
        {
            return self.operations().as_stored(Code::atom(path), field);
        }
        as_lanes(path, &input.ty)
    }

    fn is_reference(&self, value: &StructExpr) -> bool {
        matches!(value.node, StructNode::Local(number) if number < self.parameter_count)
    }

    fn struct_expr(&self, value: &StructExpr) -> Code {
        match &value.node {
            StructNode::Input(input) => self.input(input),
            StructNode::Local(number) => self.local(*number),
            StructNode::Call(call) => self.call(call),
            StructNode::Zeroed => {
                let fields = value.ty.record().fields.iter();
                let names = fields.clone().map(|field| names::field(field));
                let zeroes = fields.map(|field| values::value(None, &field.ty));
                // A packing's own encoders are methods of its struct.
                let ty = match value.ty {
                    StructType::Struct(_) => quote!(Self),
                    _ => names::struct_type(&value.ty).into_token_stream(),
                };
                Code::new(quote!(#ty { #(#names: #zeroes),* }), Rank::Loose)
            }
            StructNode::Construct(values) => {
                let fields = value.ty.record().fields.iter().zip(values);
                let fields = fields
                    .map(|(field, value)| initializer(&names::field(field), &self.expr(value)));
                let ty = names::struct_type(&value.ty);
                Code::new(quote!(#ty { #(#fields),* }), Rank::Loose)
            }
        }
    }

    fn call(&self, Call { function, arguments }: &Call) -> Code {
        let arguments = arguments.iter().map(|argument| match argument {
            Term::Number(typed) => self.expr(typed).into_token_stream(),
            Term::Struct(value) => {
                let (borrow, value) =
                    ((!self.is_reference(value)).then(|| quote!(&)), self.struct_expr(value));
                quote!(#borrow #value)
            }
        });
        let name = match function.origin {
            FunctionOrigin::Packing => quote!(Self::with_common_slots),
            _ => self.support.function(function).into_token_stream(),
        };
        Code::atom(quote!(#name(#(#arguments),*)))
    }

    fn term(&self, term: &Term) -> TokenStream {
        match term {
            Term::Number(typed) => self.expr(typed).into_token_stream(),
            Term::Struct(value) => {
                let (copy, value) =
                    (self.is_reference(value).then(|| quote!(*)), self.struct_expr(value));
                quote!(#copy #value)
            }
        }
    }

    fn binding_of(&mut self, local: &Local, value: &Term) -> TokenStream {
        let (value, name) = (self.term(value), self.declare(local));
        quote!(let #name = #value;)
    }

    /// The last statement of a function's own block is its value, and needs no `return`.
    pub fn block(&mut self, statements: &[Statement], is_tail: bool) -> TokenStream {
        let outer = self.locals.count();
        let printed = statements.iter().enumerate();
        let tokens = printed
            .map(|(index, statement)| {
                self.statement(statement, is_tail && index + 1 == statements.len())
            })
            .collect();
        self.locals.truncate(outer);
        tokens
    }

    fn statement(&mut self, statement: &Statement, is_tail: bool) -> TokenStream {
        match statement {
            Statement::Let(local, value) => self.binding_of(local, value),
            Statement::Var(local, value) => {
                let ty = match value.ty() {
                    ValueType::Number(scalar, shape) => {
                        vec![values::ty(&Type::Numeric(scalar, shape))]
                    }
                    ValueType::Struct(_) => Vec::new(),
                };
                let (value, name) = (self.term(value), self.declare(local));
                quote!(let mut #name #(: #ty)* = #value;)
            }
            Statement::Assign(assignment) => assignments::print(
                assignment,
                &self.local(assignment.local),
                self.expr(&assignment.value),
            ),
            Statement::Return(value) => {
                let value = self.term(value);
                if is_tail { value } else { quote!(return #value;) }
            }
            Statement::If(condition, then, otherwise) => {
                let (condition, then, rest) = (
                    self.expr(condition),
                    self.block(then, is_tail),
                    self.block(otherwise, is_tail),
                );
                match otherwise[..] {
                    [] => quote!(if #condition { #then }),
                    [Statement::If(..)] => quote!(if #condition { #then } else #rest),
                    _ => quote!(if #condition { #then } else { #rest }),
                }
            }
            Statement::Kind(branch) => self.kind_branch(branch, is_tail),
        }
    }

    fn kind_branch(
        &mut self,
        branch @ KindBranch { packing, form, slots, body, .. }: &KindBranch,
        is_tail: bool,
    ) -> TokenStream {
        let (outer, light, decoder) =
            (self.locals.count(), self.local(KindBranch::LIGHT), names::decoder(form));
        let slots = slots.as_ref().map(|local| self.declare(local));
        let (body, ty) = (self.block(body, is_tail), names::ty(&packing.name().value));
        let codes = branch.forms().map(|form| names::code(form));
        self.locals.truncate(outer);
        match (&packing.tag, slots) {
            (Some(_), Some(slots)) => quote!(if let Some(#slots) = #light.#decoder() { #body }),
            (Some(_), None) if branch.others.is_empty() => {
                quote!(if #light.code() == #(#ty::#codes)* { #body })
            }
            (Some(_), None) => quote!(if matches!(#light.code(), #(#ty::#codes)|*) { #body }),
            (None, Some(slots)) => quote!(let #slots = #light.#decoder(); #body),
            (None, None) => body,
        }
    }
}

/// One field of a struct expression.
pub(super) fn initializer(name: &Ident, value: &Code) -> TokenStream {
    if *name == value.to_token_stream().to_string() { quote!(#name) } else { quote!(#name: #value) }
}

fn path(base: TokenStream, steps: &[Step]) -> TokenStream {
    steps.iter().fold(base, |outer, step| match step {
        Step::Field(field) => {
            let name = names::field(field);
            quote!(#outer.#name)
        }
        Step::Entry(index) => {
            let index = number(*index as u64);
            quote!(#outer[#index])
        }
    })
}

/// What `path` holds, as expressions see it.
fn as_lanes(path: TokenStream, ty: &Type) -> Code {
    match ty {
        Type::Enum(item) if item.is_flags => Code::atom(quote!(#path.0)),
        Type::Enum(_) => Code::new(quote!(#path as u32), Rank::Loose),
        _ => Code::atom(path),
    }
}
