//! HLSL's constant expressions, which are respelt as GLSL's and then worked out as those are.

use std::collections::HashMap;

use super::scope::{NamedValue, Scope};
use super::syntax::{Enum, Variable, take_path};
use super::types::Type;
use crate::foreign::constant::{
    DeclaredType, Dialect, Environment, Evaluated, Number, Value, evaluate,
};
use crate::foreign::tokens::{Result, Stream, Token};
use crate::limits;
use crate::model::Shape;
use crate::naming::hlsl::Dimensions;

const FUNCTIONS: [(&str, &str); 7] = [
    ("asfloat", "uintBitsToFloat"),
    ("asint", "floatBitsToInt"),
    ("asuint", "floatBitsToUint"),
    ("atan2", "atan"),
    ("frac", "fract"),
    ("lerp", "mix"),
    ("rsqrt", "inversesqrt"),
];

/// An expression in GLSL's words, with the value of each constant that it names.
#[derive(Default)]
struct Respelt {
    tokens: Vec<Token>,
    values: HashMap<String, Result<Evaluated>>,
}

impl Environment for Respelt {
    fn value(&self, name: &str) -> Option<Result<Evaluated>> {
        self.values.get(name).cloned()
    }
}

/// GLSL's name for a scalar or a vector. Its matrices are of columns, so none is given.
fn glsl_name(ty: &Type<'_>) -> Option<String> {
    let (scalar, dimensions) = ty.numeric()?;
    let shape = match dimensions {
        Dimensions::Scalar => Shape::Scalar,
        Dimensions::Vector(lanes) => Shape::of_lanes(lanes.into()),
        Dimensions::Matrix(..) => return None,
    };
    let (name, prefix) = scalar.widened().on_host().glsl_names();
    Some(if shape == Shape::Scalar { name.into() } else { format!("{prefix}vec{}", shape.lanes()) })
}

impl<'a> Scope<'a> {
    pub fn evaluate(
        &self,
        tokens: &'a [Token],
        prefix: &'a str,
        owner: &Token,
    ) -> Result<Evaluated> {
        let mut respelt = Respelt::default();
        self.respell(Stream(tokens), (prefix, 0), &mut respelt)?;
        evaluate(&respelt.tokens, owner, Dialect::Glsl, &respelt)
    }

    /// A length, an offset or a binding.
    pub fn count(&self, tokens: &'a [Token], prefix: &'a str, owner: &Token) -> Result<u64> {
        let count =
            self.evaluate(tokens, prefix, owner)?.value.number().ok().and_then(Number::count);
        count.filter(|count| *count <= u32::MAX.into()).ok_or_else(|| {
            tokens.first().unwrap_or(owner).error("this must be a constant whole number, from 0")
        })
    }

    pub fn value(&self, named: NamedValue<'a>) -> Result<Evaluated> {
        let name = match named {
            NamedValue::Constant(variable) => variable.name,
            NamedValue::Member(own, position) => own.members[position].0,
        };
        if let Some(known) = self.evaluated.borrow().get(&std::ptr::from_ref(name)) {
            return known.clone();
        }
        let value = self.within(name, || match named {
            NamedValue::Constant(variable) => self.constant(variable),
            NamedValue::Member(own, position) => self.enum_member(own, position),
        });
        self.evaluated.borrow_mut().insert(name, value.clone());
        value
    }

    fn constant(&self, variable: &'a Variable<'a>) -> Result<Evaluated> {
        let Variable { head, name, value, .. } = variable;
        let mut evaluated = self.evaluate(value, &head.prefix, name)?;
        evaluated.provenance.is_specialised |= head.is_specialised();
        if head.ty.is_empty() {
            return Ok(evaluated);
        }
        let ty = self.type_of(variable)?;
        let own = glsl_name(&ty).ok_or_else(|| name.error("it is a matrix or a struct"))?;
        if let (Value::Number(_), []) = (&evaluated.value, &ty.lengths[..]) {
            // A scalar fills a vector.
            let call =
                [own.as_str(), "(", "value", ")"].map(|text| Token::made(text.into(), name.span()));
            let values = [("value".into(), Ok(evaluated))].into();
            return evaluate(&call, name, Dialect::Glsl, &Respelt { tokens: Vec::new(), values });
        }
        evaluated.declared_as(
            DeclaredType { name: &own, array_depth: ty.lengths.len() },
            name,
            &Respelt::default(),
        )
    }

    /// One that states no value follows the last that does.
    fn enum_member(&self, own: &'a Enum<'a>, position: usize) -> Result<Evaluated> {
        let (name, stated) = own.members[position];
        match position.checked_sub(1) {
            _ if !stated.is_empty() => {
                let mut respelt = Respelt::default();
                for (earlier, (name, _)) in own.members[..position].iter().enumerate() {
                    if stated.iter().any(|token| token.text() == name.text()) {
                        respelt.values.insert(
                            name.text().into(),
                            self.value(NamedValue::Member(own, earlier)),
                        );
                    }
                }
                self.respell(Stream(stated), (&own.prefix, 0), &mut respelt)?;
                evaluate(&respelt.tokens, name, Dialect::Glsl, &respelt)
            }
            None => Ok(Value::int(0).into()),
            Some(earlier) => {
                let sum = ["earlier", "+", "1"].map(|text| Token::made(text.into(), name.span()));
                let values =
                    [("earlier".into(), self.value(NamedValue::Member(own, earlier)))].into();
                evaluate(&sum, name, Dialect::Glsl, &Respelt { tokens: Vec::new(), values })
            }
        }
    }

    fn respell(
        &self,
        mut tokens: Stream<'a>,
        context: (&'a str, usize),
        out: &mut Respelt,
    ) -> Result<()> {
        while !tokens.0.is_empty() {
            self.respell_operand(&mut tokens, context, out)?;
        }
        Ok(())
    }

    /// Takes one operand with its prefixes and any arguments, or else one token.
    fn respell_operand(
        &self,
        tokens: &mut Stream<'a>,
        (prefix, depth): (&'a str, usize),
        out: &mut Respelt,
    ) -> Result<()> {
        let Some(first) = tokens.0.first() else { return Ok(()) };
        if depth > limits::EXPRESSION_DEPTH {
            return Err(first
                .error(format!("this nests more than {} levels deep", limits::EXPRESSION_DEPTH)));
        }
        let (made, deeper) =
            (|text: &str| Token::made(text.into(), first.span()), (prefix, depth + 1));
        let type_name = |tokens: &'a [Token]| glsl_name(&self.resolve(tokens, prefix, first).ok()?);
        let start = tokens.0;
        if let Some((_, mut path)) = take_path(tokens) {
            if let [dot, member, rest @ ..] = tokens.0
                && dot.text() == "."
                && let qualified = format!("{path}::{}", member.text())
                && self.named_value(&qualified, prefix).is_some()
            {
                (path, tokens.0) = (qualified, rest);
            }
            if let Some(named) = self.named_value(&path, prefix) {
                let name = path.trim_start_matches(':');
                out.values.entry(name.into()).or_insert_with(|| self.value(named));
                out.tokens.push(made(name));
            } else if tokens.peek() == "(" {
                let function = FUNCTIONS.iter().find(|(own, _)| *own == path).map(|(_, own)| *own);
                let name = type_name(&start[..start.len() - tokens.0.len()]);
                out.tokens.extend([made(name.as_deref().or(function).unwrap_or(&path)), made("(")]);
                self.respell(tokens.enclosed()?, deeper, out)?;
                out.tokens.push(made(")"));
            } else {
                out.tokens.push(if path == first.text() { first.clone() } else { made(&path) });
            }
        } else if first.text() == "(" {
            let inside = tokens.enclosed()?;
            let mut rest = inside;
            let is_type = super::variables::ty(&mut rest).is_ok() && rest.0.is_empty();
            let cast = is_type.then(|| type_name(inside.0)).flatten();
            out.tokens.extend(cast.as_deref().map(made).into_iter().chain([made("(")]));
            match cast {
                Some(_) => self.respell_operand(tokens, deeper, out)?,
                None => self.respell(inside, deeper, out)?,
            }
            out.tokens.push(made(")"));
        } else {
            out.tokens.extend(tokens.next().cloned());
            if ["-", "+", "!", "~"].contains(&first.text()) {
                self.respell_operand(tokens, deeper, out)?;
            }
        }
        Ok(())
    }
}
