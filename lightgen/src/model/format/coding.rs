//! A format on a plain field, which then takes whole words.

use std::rc::Rc;

use super::encoding::{assemble, components};
use super::runs::{Run, union};
use crate::model::definitions::{
    Call, Coding, Encoding, Function, FunctionOrigin, Header, Local, Node, Statement, Term, Type,
    Typed,
};
use crate::model::expr::Folded;
use crate::model::fault::{Resolved, fault, located};
use crate::model::shape::Shape;
use crate::scalar::Scalar;
use crate::source::Span;
use crate::syntax;
use crate::syntax::Format;

impl Coding {
    /// `None` where the field's own bytes already are the format's.
    pub(in crate::model) fn of(field: &syntax::Field, ty: &Type) -> Resolved<Option<Rc<Self>>> {
        let Some(format) = &field.format else { return Ok(None) };
        let (span, value) = (&format.span, ty.innermost());
        if !matches!(value, Type::Numeric(_, Shape::Scalar | Shape::Vector(_)) | Type::Enum(_)) {
            let help = "it goes on scalars, vectors, enums and arrays of them";
            return fault(format!("a `{value}` cannot have a format"), span, help);
        }
        let encoding = located(
            Encoding::new(format.value, (value.lanes().0.on_host(), value.lanes().1)),
            span,
        )?;
        match value {
            Type::Enum(item) => located(encoding.check_enum(item), span).map(|()| None),
            _ if format.value == Format::FloatBits => Ok(None),
            _ if field.count_of.is_some() => {
                fault("a count cannot have this format", span, "remove `format`")
            }
            _ if field.dense.is_some() => fault(
                "a dense array cannot have this format",
                span,
                "make it an array of vectors, without `dense`",
            ),
            _ => Self::new(encoding, span).map(|format| Some(Rc::new(format))),
        }
    }

    pub(in crate::model) fn of_numbers(
        format: Format,
        ty: (Scalar, Shape),
        span: &Span,
    ) -> Resolved<Self> {
        Self::new(located(Encoding::new(format, ty), span)?, span)
    }

    fn new(encoding: Encoding, span: &Span) -> Resolved<Self> {
        let (ty, words) = (encoding.ty(), Shape::of_lanes(encoding.runs().len()));
        let suffix = format!("{}_{}", Type::Numeric(ty.0, ty.1), encoding.format)
            .replace('<', "_")
            .replace('>', "");
        let function = |verb: &str,
                        name: &str,
                        ty,
                        body: fn(Encoding, &Typed) -> Folded<Typed>|
         -> Resolved<_> {
            let parameter = Typed::runtime(ty, Node::Local(0));
            let result = Term::Number(located(body(encoding, &parameter), span)?);
            let doc = format!("Part of the format `{}`.", encoding.format);
            let header = Header {
                name: span.with(format!("{verb}_{suffix}")),
                doc,
                is_imported: true,
                uses: [].into(),
            };
            let parameters =
                vec![(Local { name: name.into(), number: 0 }, Term::Number(parameter).ty())];
            let function =
                Function::new(header, parameters, result.ty(), vec![Statement::Return(result)])?;
            Ok(Rc::new(Function { origin: FunctionOrigin::Format, ..function }))
        };
        let encoder = function("encode", "value", ty, Encoding::to_words)?;
        let decoder = function("decode", "bits", (Scalar::U32, words), Encoding::of_words)?;
        Ok(Self { encoding, words, size: 4 * words.lanes() as u64, encoder, decoder })
    }

    /// `value` as it is after packing and unpacking.
    pub(in crate::model) fn rounded(&self, value: Typed) -> Folded<Typed> {
        let call = |function: &Rc<Function>, value| {
            Call { function: Rc::clone(function), arguments: vec![Term::Number(value)] }
                .into_term()
                .number()
        };
        call(&self.decoder, call(&self.encoder, value)?)
    }

    /// What `rounded` was given, if `value` came from there. A shader stores that at once.
    pub fn unrounded<'a>(&self, value: &'a Typed) -> &'a Typed {
        let argument = |function: &Rc<Function>, value: &'a Typed| match &value.node {
            Node::Call(call) if Rc::ptr_eq(&call.function, function) => match &call.arguments[..] {
                [Term::Number(only)] => Some(only),
                _ => None,
            },
            _ => None,
        };
        argument(&self.decoder, value)
            .and_then(|words| argument(&self.encoder, words))
            .unwrap_or(value)
    }
}

impl Encoding {
    fn runs(self) -> Vec<Run> {
        let starts = (0..self.bits()).step_by(u32::BITS as usize).enumerate();
        starts
            .map(|(word, start)| Run { word, bits: 0..u32::BITS.min(self.bits() - start) })
            .collect()
    }

    fn to_words(self, value: &Typed) -> Folded<Typed> {
        let parts = self.encode(value, &self.runs())?;
        let words = parts
            .chunk_by(|a, b| a.0 == b.0)
            .map(|parts| union(parts.iter().map(|(_, part)| part.clone())));
        assemble((Scalar::U32, Shape::of_lanes(self.runs().len())), words.collect::<Folded<_>>()?)
    }

    fn of_words(self, words: &Typed) -> Folded<Typed> {
        self.decode(&self.runs(), &components(words)?)
    }

    /// `value` as a shader will read it.
    pub(in crate::model) fn rounded(self, value: &Typed) -> Folded<Typed> {
        if self.format.takes_floats() {
            self.of_words(&self.to_words(value)?)
        } else {
            Ok(value.clone())
        }
    }
}
