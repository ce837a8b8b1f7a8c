//! Numbers in a buffer. Those of 32 bits go through typed arrays, which are faster than a `DataView`.

use std::ops::Range;
use std::rc::Rc;

use super::arithmetic::convert;
use super::body::Body;
use super::code::Code;
use super::text::quoted;
use crate::emit::host::braces::listing::Statement;
use crate::emit::host::braces::sites::{self, Address as _, Addressing};
use crate::emit::host::braces::text::plus;
use crate::emit::precedence::Rank;
use crate::layout::WORD;
use crate::model::BinaryOp;
use crate::plan::RecordPlan;
use crate::scalar::Scalar;

/// More words than this are zeroed by a call, which is slow to start.
const MOST_WORDS_ZEROED_IN_LINE: u64 = 16;

/// The variables that hold a `Memory` and its views.
pub(crate) struct Views {
    pub memory: String,
    pub bytes: String,
    pub view: String,
    pub floats: String,
    pub ints: String,
    pub words: String,
}

/// A position in a `Memory`: a variable's, and then some bytes further.
#[derive(Clone)]
pub(crate) struct Address {
    pub views: Rc<Views>,
    base: String,
    /// The same as `base` in words, if it is always at the start of one.
    base_word: Option<String>,
    offset: u64,
}

/// One number that is to be stored.
pub(super) struct Cell {
    pub scalar: Scalar,
    pub offset: u64,
    pub value: Code,
}

pub(super) type Site<'p> = sites::Site<'p, Address>;

impl sites::Address for Address {
    fn plus(&self, bytes: u64) -> Self {
        Self { offset: self.offset + bytes, ..self.clone() }
    }
}

impl Address {
    pub fn byte(&self) -> String {
        plus(&self.base, self.offset)
    }

    pub fn word(&self) -> Option<String> {
        let base = self.base_word.as_ref().filter(|_| self.offset.is_multiple_of(WORD))?;
        Some(plus(base, self.offset / WORD))
    }

    /// The arguments with which a private function takes it.
    pub fn arguments(&self) -> String {
        format!("{}, {}", self.views.memory, self.byte())
    }

    /// Where it is a number that has a typed array and starts a word: its entry there.
    fn entry(&self, scalar: Scalar) -> Option<String> {
        let array = match scalar {
            Scalar::F32 => &self.views.floats,
            Scalar::I32 => &self.views.ints,
            Scalar::U32 => &self.views.words,
            _ => return None,
        };
        Some(format!("{array}[{}]", self.word()?))
    }

    pub fn load(&self, scalar: Scalar) -> Code {
        let plain = |scalar| {
            let by_view = || {
                format!(
                    "{}.get{}({}{})",
                    self.views.view,
                    accessor(scalar),
                    self.byte(),
                    order(8 * scalar.size())
                )
            };
            Code::atom(self.entry(scalar).map_or_else(by_view, |entry| entry + "!"), scalar)
        };
        match scalar {
            Scalar::Bool => {
                let text = format!("{} !== 0", plain(Scalar::U32).text);
                Code::new(text, Rank::Binary(BinaryOp::NotEqual), scalar)
            }
            Scalar::F16 => Code::atom(format!("halfOfBits({})", plain(scalar).text), scalar),
            Scalar::F32 => Code { same_bits: Some(Box::new(plain(Scalar::U32))), ..plain(scalar) },
            _ => plain(scalar),
        }
    }

    /// A format's code of 8 or 16 `bits`.
    pub fn load_narrow(&self, bits: u64) -> Code {
        let order = order(bits);
        Code::atom(
            format!("{}.getUint{bits}({}{order})", self.views.view, self.byte()),
            Scalar::U32,
        )
    }

    pub(super) fn store_narrow(&self, bits: u64, code: &Code) -> String {
        let order = order(bits);
        format!("{}.setUint{bits}({}, {}{order});", self.views.view, self.byte(), code.text)
    }

    /// The statement that stores `value`, which has the host's type for `scalar`.
    fn store(&self, scalar: Scalar, value: &Code) -> String {
        let text = match (scalar, &value.same_bits) {
            (Scalar::Bool, _) => return self.store(Scalar::U32, &convert(value, Scalar::U32)),
            (Scalar::F32, Some(bits)) => return self.store(bits.scalar, bits),
            (Scalar::U32 | Scalar::I32, Some(float)) => {
                return self.store(Scalar::F32, &Code { same_bits: None, ..(**float).clone() });
            }
            (Scalar::F16, Some(bits)) => format!("bitsOfHalf({})", bits.text),
            (Scalar::F16, None) => format!("bitsOfHalf(bitsOfFloat({}))", value.text),
            _ => value.text.clone(),
        };
        match self.entry(scalar) {
            Some(entry) => format!("{entry} = {text};"),
            None => format!(
                "{}.set{}({}, {text}{});",
                self.views.view,
                accessor(scalar),
                self.byte(),
                order(8 * scalar.size())
            ),
        }
    }
}

/// The argument that asks a `DataView` for little-endian bytes.
fn order(bits: u64) -> &'static str {
    if bits > 8 { ", true" } else { "" }
}

/// What a `DataView` calls it.
fn accessor(scalar: Scalar) -> &'static str {
    match scalar {
        Scalar::I8 => "Int8",
        Scalar::U8 => "Uint8",
        Scalar::I16 => "Int16",
        Scalar::F16 | Scalar::U16 => "Uint16",
        Scalar::F32 => "Float32",
        Scalar::F64 => "Float64",
        Scalar::I32 => "Int32",
        Scalar::U32 | Scalar::Bool => "Uint32",
        Scalar::I64 => "BigInt64",
        Scalar::U64 => "BigUint64",
    }
}

impl Body<'_> {
    /// The parameters `memory` and `at`, for the start of a struct or a buffer.
    pub(super) fn address_parameters(&mut self, plan: &RecordPlan<'_>) -> Address {
        let (memory, at) = (self.parameter("memory", "Memory"), self.parameter("at", "number"));
        self.address(memory, at, plan.buffer.is_some() || plan.layout.align >= WORD)
    }

    /// The start of a caller's `bytes`, which must have `needed` of them.
    pub(super) fn address_of(&mut self, bytes: &str, needed: &str, label: &str) -> Address {
        let at = self.define("at", &format!("startOf({bytes}, {needed}, {})", quoted(label)));
        let memory = self.define("memory", &format!("memoryOf({bytes})"));
        self.address(memory, at, true)
    }

    pub(super) fn address(&mut self, memory: String, base: String, starts_word: bool) -> Address {
        let [bytes, view, floats, ints, words] =
            ["bytes", "view", "floats", "ints", "words"].map(|key| {
                let name = self.local(key);
                let pattern = if name == key { name.clone() } else { format!("{key}: {name}") };
                self.push(Statement::Destructure {
                    name: name.clone(),
                    pattern,
                    object: memory.clone(),
                });
                name
            });
        let views = Rc::new(Views { memory, bytes, view, floats, ints, words });
        Address { views, base_word: starts_word.then(|| self.word_of(&base)), base, offset: 0 }
    }

    /// After a shift V8 knows that adding to the word cannot overflow.
    fn word_of(&mut self, byte: &str) -> String {
        if byte == "0" { byte.into() } else { self.define("word", &format!("{byte} >>> 2")) }
    }

    /// Writes a word that will be written again. V8 lifts no check out of a loop with a long body,
    /// but does not repeat those that came before it.
    pub(super) fn prime_views(&mut self, address: &Address) {
        if let Some((float, word)) = address.entry(Scalar::F32).zip(address.entry(Scalar::U32)) {
            self.effect(format!(
                "{float} = {word} = 0; // The engine then checks the views only once."
            ));
        }
    }

    /// Writes all of `size` bytes: the `cells`, and zeros between them.
    pub(super) fn store_cells(&mut self, address: &Address, mut cells: Vec<Cell>, size: u64) {
        cells.sort_by_key(|cell| cell.offset);
        let mut end = 0;
        for Cell { scalar, offset, value } in cells {
            self.zeros(address, end..offset);
            self.effect(address.plus(offset).store(scalar, &value));
            end = offset + scalar.size();
        }
        self.zeros(address, end..size);
    }

    pub(super) fn zeros_between(&mut self, memory: &Address, start: &str, end: &str) {
        self.effect(format!("{}.fill(0, {start}, {end});", memory.views.bytes));
    }
}

impl Addressing for Body<'_> {
    type Address = Address;

    fn indexed(&mut self, first: &Address, index: &str, stride: u64) -> Address {
        if index == "0" {
            return first.clone();
        }
        let base = self.define("start", &format!("{} + {index} * {stride}", first.byte()));
        let starts_word = first.word().is_some() && stride.is_multiple_of(WORD);
        let base_word = starts_word.then(|| self.word_of(&base));
        Address { views: Rc::clone(&first.views), base, base_word, offset: 0 }
    }

    fn zeros(&mut self, address: &Address, Range { start, end }: Range<u64>) {
        let (first, size) = (address.plus(start), end.saturating_sub(start));
        let is_few_words = size.is_multiple_of(WORD) && size / WORD <= MOST_WORDS_ZEROED_IN_LINE;
        if size == 0 || (is_few_words && first.word().is_some()) {
            let words = (0..size / WORD).map(|index| first.plus(index * WORD));
            words.for_each(|word| self.effect(word.store(Scalar::U32, &Code::default())));
        } else {
            self.zeros_between(address, &first.byte(), &address.plus(end).byte());
        }
    }
}
