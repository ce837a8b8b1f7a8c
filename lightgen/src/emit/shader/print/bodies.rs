//! Statements and expressions as text.

use super::syntax::{Printer, Syntax};
use crate::emit::precedence::Rank;
use crate::emit::shader::code::{Access, Expr, Place, Statement, Type};
use crate::model::{BinaryOp, Shape};
use crate::syntax::UnaryOp;

/// A struct's constructor that is longer than this gets a line for each member.
const WIDEST_CONSTRUCTOR: usize = 80;

pub(super) struct Body<'a, S> {
    pub printer: &'a Printer<'a, S>,
    pub instance: Instance<'a>,
}

/// The variable of the block that a function reads.
#[derive(Clone, Copy)]
pub(in crate::emit::shader) enum Instance<'a> {
    /// It has the block's members. It is empty if those are globals, or if there is no block.
    Holder(&'a str),
    /// It stands for the block's only member.
    #[cfg(feature = "hlsl")]
    Member(&'a str),
}

impl<'a> From<&'a str> for Instance<'a> {
    fn from(holder: &'a str) -> Self {
        Self::Holder(holder)
    }
}

impl Instance<'_> {
    fn member(self, name: &str) -> String {
        match self {
            Self::Holder("") => name.into(),
            Self::Holder(holder) => format!("{holder}.{name}"),
            #[cfg(feature = "hlsl")]
            Self::Member(variable) => variable.into(),
        }
    }
}

fn bare_if(is_bare: bool, text: String) -> String {
    if is_bare { text } else { format!("({text})") }
}

impl<S: Syntax> Body<'_, S> {
    pub fn block(&self, statements: &[Statement], depth: usize) -> String {
        let indent = "    ".repeat(depth);
        statements
            .iter()
            .map(|statement| format!("{indent}{}\n", self.statement(statement, depth)))
            .collect()
    }

    fn statement(&self, statement: &Statement, depth: usize) -> String {
        let indent = "    ".repeat(depth);
        let value = |expr| self.expr(expr).0.replace('\n', &format!("\n{indent}"));
        let braces =
            |block: &[Statement]| format!("{{\n{}{indent}}}", self.block(block, depth + 1));
        match statement {
            Statement::Let(name, ty, expr) => {
                format!("{} = {};", self.printer.0.local(name, ty), value(expr))
            }
            Statement::Var(name, ty, expr) => {
                format!("{} = {};", self.printer.0.variable(name, ty), value(expr))
            }
            #[cfg(feature = "hlsl")]
            Statement::Unset(name, ty) => format!("{};", self.printer.0.variable(name, ty)),
            Statement::Assign(Place { variable, path }, expr) => {
                let path: String = path.iter().map(|access| self.access(access)).collect();
                format!("{variable}{path} = {};", value(expr))
            }
            Statement::Repeat(index, count, block) => {
                format!("{} {}", self.printer.0.repetition(index, *count), braces(block))
            }
            Statement::Return(expr) => format!("return {};", value(expr)),
            #[cfg(feature = "hlsl")]
            Statement::Do(call) => format!("{};", value(call)),
            Statement::If(condition, then, otherwise) => {
                let rest = match &otherwise[..] {
                    [] => String::new(),
                    [next @ Statement::If(..)] => format!(" else {}", self.statement(next, depth)),
                    block => format!(" else {}", braces(block)),
                };
                format!(
                    "if {} {}{rest}",
                    bare_if(!S::ENCLOSES_CONDITIONS, value(condition)),
                    braces(then)
                )
            }
        }
    }

    fn arguments(&self, arguments: &[Expr]) -> Vec<String> {
        let printed: Vec<(String, Rank)> =
            arguments.iter().map(|argument| self.expr(argument)).collect();
        let guarded = printed.iter().enumerate().map(|(index, (text, rank))| {
            // WGSL would read `f(a < b, c > d)` as a template.
            let opens = matches!(rank, Rank::Binary(BinaryOp::Less | BinaryOp::And | BinaryOp::Or))
                && text.contains(" < ");
            bare_if(
                !opens || !printed[index + 1..].iter().any(|(later, _)| later.contains(" >")),
                text.clone(),
            )
        });
        guarded.collect()
    }

    fn operand(&self, expr: &Expr, is_bare: impl Fn(Rank) -> bool) -> String {
        let (text, rank) = self.expr(expr);
        bare_if(is_bare(rank), text)
    }

    fn access(&self, access: &Access) -> String {
        match access {
            Access::Member(name) => format!(".{name}"),
            Access::Index(index) => format!("[{}]", self.expr(index).0),
            Access::Swizzle(lanes) => {
                let letters = lanes.iter().filter_map(|lane| "xyzw".chars().nth((*lane).into()));
                ['.'].into_iter().chain(letters).collect()
            }
        }
    }

    fn expr(&self, expr: &Expr) -> (String, Rank) {
        let call = |name: &str, arguments: &[Expr]| {
            format!("{name}({})", self.arguments(arguments).join(", "))
        };
        let atom = |expr| self.operand(expr, |rank| rank == Rank::Atom);
        let atom = match expr {
            Expr::Number(value) | Expr::Bits(value) => {
                let text = self.printer.value(value, matches!(expr, Expr::Bits(_)));
                let rank = Rank::of_number(&text);
                return (text, rank);
            }
            Expr::Unary(op, operand) => {
                let symbol = match op {
                    UnaryOp::Negate => '-',
                    UnaryOp::Not => '!',
                    UnaryOp::Complement => '~',
                };
                return (format!("{symbol}{}", atom(operand)), Rank::Prefix);
            }
            Expr::Binary(op, left, right) => {
                let (left, right) = (
                    self.operand(left, |rank| rank.precedes(*op)),
                    self.operand(right, |rank| rank.follows(*op)),
                );
                return (format!("{left} {} {right}", op.symbol()), Rank::Binary(*op));
            }
            Expr::Conditional(parts) => {
                if let Some(function) = S::CONDITIONAL_FUNCTION {
                    let [condition, yes, no] = parts.as_ref().clone();
                    return (call(function, &[no, yes, condition]), Rank::Atom);
                }
                let [condition, yes, no] =
                    parts.each_ref().map(|part| self.operand(part, |rank| rank != Rank::Loose));
                return (format!("{condition} ? {yes} : {no}"), Rank::Loose);
            }
            Expr::BlockMember(name) => self.instance.member(name),
            #[cfg(feature = "hlsl")]
            Expr::BlockMethod(name, arguments) => call(&self.instance.member(name), arguments),
            Expr::Name(name) => name.clone(),
            Expr::Integer(value) => value.to_string(),
            Expr::WholeFloat(value) => format!("{value}.0{}", S::FLOAT_SUFFIX),
            Expr::Part(base, access) => atom(base) + &self.access(access),
            Expr::Intrinsic(intrinsic, arguments) => {
                call(&self.printer.0.intrinsic(*intrinsic), arguments)
            }
            Expr::Array(ty, lengths, entries) => {
                call(&self.printer.0.array_constructor(ty, lengths), entries)
            }
            Expr::Call(name, arguments) => call(name, arguments),
            Expr::Construct(ty, arguments)
                if S::HAS_CASTS
                    && arguments.len() < 2
                    && !matches!(ty, Type::Numeric(_, Shape::Scalar)) =>
            {
                let operand = arguments.first().map_or("0".into(), atom);
                return (format!("({}){operand}", self.printer.0.ty(ty)), Rank::Prefix);
            }
            Expr::Construct(Type::Named(name), arguments) => {
                let arguments = self.arguments(arguments);
                let line = format!("{name}({})", arguments.join(", "));
                if line.len() <= WIDEST_CONSTRUCTOR {
                    line
                } else {
                    format!("{name}(\n    {}\n)", arguments.join(",\n    "))
                }
            }
            &Expr::Construct(Type::Numeric(scalar, shape), ref arguments) => {
                call(&self.printer.0.numeric(scalar, shape), arguments)
            }
            Expr::Construct(_, arguments) => self.arguments(arguments).join(", "),
        };
        (atom, Rank::Atom)
    }
}
