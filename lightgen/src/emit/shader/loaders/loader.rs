//! The state of one block's functions, and those that reach its words.

use std::collections::HashMap;

use super::address::Address;
use crate::diagnostic::Diagnostic;
use crate::emit::shader::code::{Expr, Function, Parameter, Statement, Type};
use crate::emit::shader::declarations::{ArrayLength, DeclaredRecord, Member};
use crate::emit::shader::declarer::Declarer;
use crate::emit::shader::words::with;
use crate::keyword::Space;
use crate::layout::{BufferLayout, WORD};
use crate::layout_rule::ROW;
use crate::model::{BinaryOp, Shape, UnaryOp};
use crate::naming::WORDS_MEMBER;
use crate::scalar::Scalar;
use crate::source::letters;

pub(super) const UINT: Type = Type::Numeric(Scalar::U32, Shape::Scalar);

/// Each word of a push block is a member. No device has this many.
const MOST_PUSHED_WORDS: u64 = 1000;

pub(super) struct Loader<'a, 'n> {
    pub declarer: &'a mut Declarer<'n>,
    pub layout: &'a BufferLayout,
    pub declared: &'a mut DeclaredRecord,
    pub setters: Vec<Function>,
    /// The names of the functions that are declared once something calls them.
    helpers: HashMap<String, String>,
}

impl<'a, 'n> Loader<'a, 'n> {
    pub fn new(
        declarer: &'a mut Declarer<'n>,
        layout: &'a BufferLayout,
        declared: &'a mut DeclaredRecord,
    ) -> Self {
        let mut loader =
            Self { declarer, layout, declared, setters: Vec::new(), helpers: HashMap::new() };
        loader.declared.main.members = loader.members();
        loader
    }

    /// A storage buffer has none, since it is read by the byte.
    fn members(&mut self) -> Vec<Member> {
        let (buffer, size) = (&self.layout.buffer, self.layout.record.data_size);
        let member = |name: String, ty, offset| Member {
            offset: Some(offset),
            ..Member::plain(name, Vec::new(), ty)
        };
        match buffer.space {
            Space::Uniform => vec![Member {
                lengths: vec![ArrayLength::Number(size.div_ceil(ROW))],
                ..member(WORDS_MEMBER.into(), Type::Numeric(Scalar::U32, Shape::Vector(4)), 0)
            }],
            Space::Push if size > MOST_PUSHED_WORDS * WORD => {
                self.refuse(
                    &format!("it would take over {MOST_PUSHED_WORDS} root constants"),
                    "use `space = \"uniform\"`",
                );
                Vec::new()
            }
            Space::Push => (0..size.div_ceil(WORD))
                .map(|at| {
                    member(format!("{WORDS_MEMBER}_{}", letters(at as usize)), UINT, at * WORD)
                })
                .collect(),
            _ => Vec::new(),
        }
    }

    pub fn refuse(&mut self, reason: &str, help: &str) {
        let (name, language) = (self.layout.buffer.name(), self.declarer.vocabulary.language);
        let error = Diagnostic::error(format!("{language} cannot express `{name}`: {reason}"));
        self.declarer.diagnostics.push(error.at(&name.span).help(help));
    }

    pub fn function_name(&mut self, what: &str) -> String {
        self.declarer.function_name(&self.declared.main.name, what)
    }

    /// The name of a function, which `build` gives the first time. Its parameters are named
    /// after the `wishes`.
    pub fn helper<const COUNT: usize>(
        &mut self,
        what: &str,
        (wishes, returns): ([(&str, Type); COUNT], Type),
        build: impl FnOnce(&mut Self, &[String; COUNT]) -> Vec<Statement>,
    ) -> String {
        if let Some(name) = self.helpers.get(what) {
            return name.clone();
        }
        let (name, mut taken) = (self.function_name(what), Vec::new());
        let names = wishes.each_ref().map(|(wish, _)| self.declarer.variable(wish, &mut taken));
        let body = build(self, &names);
        let parameters =
            names.into_iter().zip(wishes).map(|(name, (_, ty))| Parameter::Value(name, ty));
        self.helpers.insert(what.into(), name.clone());
        self.add(Function {
            name: name.clone(),
            doc: Vec::new(),
            parameters: parameters.collect(),
            returns,
            body,
        });
        name
    }

    pub fn add(&mut self, function: Function) {
        let is_setter = function.returns == Type::Nothing;
        if is_setter { &mut self.setters } else { &mut self.declared.functions }.push(function);
    }

    /// One to four words, as a `u32` or a vector of them.
    pub fn words(&mut self, at: &Address, count: usize) -> Expr {
        if self.layout.buffer.space == Space::Storage {
            return Expr::BlockMethod(
                ["Load", "Load2", "Load3", "Load4"][count - 1],
                vec![at.expr()],
            );
        }
        let function = self.helper("word", ([("at", UINT)], UINT), |loader, [at]| {
            let divided = |by| with(Expr::name(at), BinaryOp::Divide, by);
            let members = &loader.declared.main.members;
            let words = members.iter().map(|member| Expr::BlockMember(member.name.clone()));
            vec![Statement::Return(match loader.layout.buffer.space {
                Space::Uniform => Expr::BlockMember(WORDS_MEMBER.into())
                    .index(divided(ROW))
                    .index(with(divided(WORD), BinaryOp::Remainder, ROW / WORD)),
                _ => Expr::Array(UINT, vec![members.len() as u64], words.collect())
                    .index(divided(WORD)),
            })]
        });
        let each = (0..count as u64)
            .map(|lane| Expr::Call(function.clone(), vec![at.plus(lane * WORD).expr()]));
        Expr::of_lanes(Scalar::U32, each.collect())
    }

    pub fn store_words(at: &Address, count: usize, words: Expr) -> Statement {
        let method = ["Store", "Store2", "Store3", "Store4"][count - 1];
        Statement::Do(Expr::BlockMethod(method, vec![at.expr(), words]))
    }

    /// The word that holds this byte, shifted so that the byte is its lowest.
    pub fn bits(&mut self, at: &Address) -> Expr {
        let function = self.helper("bits", ([("at", UINT)], UINT), |loader, [at]| {
            let word = loader.words(&Address::START.stepped(word_index(at), WORD), 1);
            vec![Statement::Return(Expr::binary(BinaryOp::ShiftRight, word, shift(at)))]
        });
        Expr::Call(function, vec![at.expr()])
    }

    /// Another thread may be storing the rest of the word, so both steps are atomic.
    pub fn store_bits(&mut self, at: &Address, bytes: u64, bits: Expr) -> Statement {
        let signature = ([("at", UINT), ("mask", UINT), ("bits", UINT)], Type::Nothing);
        let function = self.helper("store_bits", signature, |_, [at, mask, bits]| {
            let placed = |bits| Expr::binary(BinaryOp::ShiftLeft, bits, shift(at));
            let change = |method, operand| {
                let word = with(word_index(at), BinaryOp::Multiply, WORD);
                Statement::Do(Expr::BlockMethod(method, vec![word, operand]))
            };
            let own = Expr::binary(BinaryOp::BitAnd, Expr::name(bits), Expr::name(mask));
            vec![
                change(
                    "InterlockedAnd",
                    Expr::unary(UnaryOp::Complement, placed(Expr::name(mask))),
                ),
                change("InterlockedOr", placed(own)),
            ]
        });
        let mask = crate::emit::shader::words::number((1 << (8 * bytes)) - 1);
        Statement::Do(Expr::Call(function, vec![at.expr(), mask, bits]))
    }
}

fn word_index(at: &str) -> Expr {
    with(Expr::name(at), BinaryOp::Divide, WORD)
}

/// How many bits of its word lie below this byte.
fn shift(at: &str) -> Expr {
    with(with(Expr::name(at), BinaryOp::Remainder, WORD), BinaryOp::Multiply, 8)
}
