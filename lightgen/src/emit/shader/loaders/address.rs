//! Where in a block something lies.

use crate::emit::shader::code::Expr;
use crate::emit::shader::words::{number, with};
use crate::layout::TypeLayout;
use crate::model::BinaryOp;

/// A count of bytes. What is known of it is kept apart, so that it prints as one number.
#[derive(Clone)]
pub(super) struct Address {
    unknown: Option<Expr>,
    known: u64,
}

impl Address {
    pub const START: Self = Self { unknown: None, known: 0 };

    pub fn named(name: &str) -> Self {
        Self { unknown: Some(Expr::name(name)), known: 0 }
    }

    pub fn plus(&self, bytes: u64) -> Self {
        Self { unknown: self.unknown.clone(), known: self.known + bytes }
    }

    pub fn stepped(self, index: Expr, stride: u64) -> Self {
        let step = with(index, BinaryOp::Multiply, stride);
        let unknown = match self.unknown {
            Some(before) => Expr::binary(BinaryOp::Add, before, step),
            None => step,
        };
        Self { unknown: Some(unknown), known: self.known }
    }

    /// That of one entry of the array of this type which starts here.
    pub fn entry(self, ty: &TypeLayout, indices: &[Expr]) -> Self {
        let steps = indices.iter().cloned().zip(ty.strides());
        steps.fold(self, |address, (index, stride)| address.stepped(index, stride))
    }

    pub fn expr(&self) -> Expr {
        match self.unknown.clone() {
            Some(unknown) => with(unknown, BinaryOp::Add, self.known),
            None => number(self.known),
        }
    }
}
