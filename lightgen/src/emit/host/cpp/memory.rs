//! Numbers in a buffer. All go through `memcpy`, so no pointer need be aligned.

use std::ops::Range;

use super::body::Body;
use super::code::{Code, stored_type};
use crate::emit::host::braces::sites::{self, Address as _, Addressing};
use crate::emit::host::braces::text::plus;
use crate::emit::precedence::Rank;
use crate::model::BinaryOp;
use crate::scalar::Scalar;

/// A pointer to bytes, and then some bytes further.
#[derive(Clone)]
pub(crate) struct Address {
    base: String,
    offset: u64,
    /// What loops add to it.
    steps: String,
}

pub(super) type Site<'p> = sites::Site<'p, Address>;

impl sites::Address for Address {
    fn plus(&self, bytes: u64) -> Self {
        Self { offset: self.offset + bytes, ..self.clone() }
    }
}

impl Address {
    pub fn of(pointer: String) -> Self {
        Self { base: pointer, offset: 0, steps: String::new() }
    }

    pub fn text(&self) -> String {
        plus(&self.base, self.offset) + &self.steps
    }

    pub fn load(&self, scalar: Scalar) -> Code {
        let stored = format!("detail::get<{}>({})", stored_type(scalar), self.text());
        match scalar {
            Scalar::Bool => {
                Code::new(format!("{stored} != 0"), Rank::Binary(BinaryOp::NotEqual), scalar)
            }
            Scalar::F16 => Code::atom(format!("detail::from_half({stored})"), scalar),
            _ => Code::atom(stored, scalar),
        }
    }

    /// A format's code of 8 or 16 `bits`.
    pub fn load_narrow(&self, bits: u64) -> Code {
        Code::atom(
            format!("std::uint32_t{{detail::get<std::uint{bits}_t>({})}}", self.text()),
            Scalar::U32,
        )
    }

    pub fn store_narrow(&self, bits: u64, code: &Code) -> String {
        format!("detail::put({}, static_cast<std::uint{bits}_t>({}));", self.text(), code.text)
    }

    /// The statement that stores `value`, which has the host's type for `scalar`.
    pub fn store(&self, scalar: Scalar, value: &Code) -> String {
        let text = if scalar == Scalar::F16 {
            format!("detail::to_half({})", value.finished().text)
        } else {
            value.text.clone()
        };
        format!("detail::put<{}>({}, {text});", stored_type(scalar), self.text())
    }
}

impl Addressing for Body<'_> {
    type Address = Address;

    fn indexed(&mut self, first: &Address, index: &str, stride: u64) -> Address {
        Address { steps: format!("{} + {index} * {stride}", first.steps), ..first.clone() }
    }

    fn zeros(&mut self, address: &Address, Range { start, end }: Range<u64>) {
        if start < end {
            self.effect(format!(
                "std::memset({}, 0, {});",
                address.plus(start).text(),
                end - start
            ));
        }
    }
}
