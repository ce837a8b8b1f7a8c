//! What a type's tokens mean, before any layout.

use super::scope::{NamedType, Scope};
use super::syntax::{Record, Variable, take_path, take_separator, take_type_arguments};
use crate::foreign::tokens::{Result, Stream, Token};
use crate::naming::hlsl::{self, Dimensions};
use crate::scalar::Scalar;

#[derive(Clone)]
pub(super) struct Type<'a> {
    pub element: Element<'a>,
    /// Outermost first, each with the prefix in force where it was written.
    pub lengths: Vec<(&'a [Token], &'a str)>,
    /// What a qualifier says of its matrices.
    pub is_row_major: Option<bool>,
}

#[derive(Clone)]
pub(super) enum Element<'a> {
    Numeric(Scalar, Dimensions),
    /// A `half` or its like, taken to be this wide scalar although a flag may narrow it.
    Doubtful(Scalar, Dimensions),
    Struct(&'a Record<'a>),
    /// A texture, a sampler or a buffer, with its arguments and their prefix.
    Resource(&'a Token, Vec<&'a [Token]>, &'a str),
}

impl<'a> Type<'a> {
    fn of(element: Element<'a>) -> Self {
        Self { element, lengths: Vec::new(), is_row_major: None }
    }

    pub fn numeric(&self) -> Option<(Scalar, Dimensions)> {
        match self.element {
            Element::Numeric(scalar, dimensions) | Element::Doubtful(scalar, dimensions) => {
                Some((scalar, dimensions))
            }
            Element::Struct(_) | Element::Resource(..) => None,
        }
    }
}

impl<'a> Scope<'a> {
    pub fn type_of(&self, variable: &'a Variable<'a>) -> Result<Type<'a>> {
        let head = &*variable.head;
        let mut ty = self.resolve(head.ty, &head.prefix, variable.name)?;
        ty.lengths.splice(..0, variable.lengths.iter().map(|own| (*own, &*head.prefix)));
        let stated = ["column_major", "row_major"].iter().position(|own| head.is(own));
        // Slang ignores the order of an array.
        let stated = stated.filter(|_| !self.compiler.is_slang || ty.lengths.is_empty());
        ty.is_row_major = stated.map(|position| position == 1).or(ty.is_row_major);
        Ok(ty)
    }

    /// `owner` is blamed if there are no tokens.
    pub fn resolve(&self, tokens: &'a [Token], prefix: &'a str, owner: &Token) -> Result<Type<'a>> {
        let mut tokens = Stream(tokens);
        while ["unorm", "snorm", "const"].iter().any(|own| tokens.take(own)) {}
        let order = [("row_major", true), ("column_major", false)]
            .into_iter()
            .find(|(own, _)| tokens.take(own));
        let is_unsigned = tokens.take("unsigned");
        let Some((name, mut path)) = take_path(&mut tokens) else {
            let plain = Type::of(Element::Numeric(Scalar::U32, Dimensions::Scalar));
            return if is_unsigned { Ok(plain) } else { Err(owner.error("this has no type")) };
        };
        while let Some((_, next)) = tokens.take(".").then(|| take_path(&mut tokens)).flatten() {
            path = format!("{path}::{next}");
        }
        let arguments =
            if tokens.peek() == "<" { take_type_arguments(&mut tokens) } else { Vec::new() };
        let is_nested = tokens.take(".") || take_separator(&mut tokens);
        let mut ty = match path.as_str() {
            _ if path.ends_with("::Handle") && self.named_type(&path, prefix).is_none()
                || (is_nested && tokens.take("Handle")) =>
            {
                descriptor()
            }
            _ if tokens.take("*") => address(),
            _ if is_unsigned => self.built_in(name, &format!("u{path}"), arguments, prefix)?,
            _ => self.within(name, || match self.named_type(&path, prefix) {
                Some(NamedType::Struct(record)) => Ok(Type::of(Element::Struct(record))),
                Some(NamedType::Alias(alias)) => self.type_of(alias),
                Some(NamedType::Enum(own)) if own.base.is_empty() => {
                    Ok(Type::of(Element::Numeric(Scalar::I32, Dimensions::Scalar)))
                }
                Some(NamedType::Enum(own)) => self.resolve(own.base, &own.prefix, name),
                None => self.built_in(name, &path, arguments, prefix),
            })?,
        };
        while tokens.peek() == "[" {
            ty.lengths.insert(0, (tokens.enclosed()?.0, prefix));
        }
        ty.is_row_major = order.map(|(_, is_row_major)| is_row_major).or(ty.is_row_major);
        Ok(ty)
    }

    fn built_in(
        &self,
        name: &'a Token,
        path: &str,
        arguments: Vec<&'a [Token]>,
        prefix: &'a str,
    ) -> Result<Type<'a>> {
        if let Some(((spelling, scalar), dimensions)) = hlsl::numeric_type(path) {
            let is_elastic = spelling == "half" || spelling.starts_with("min");
            return Ok(Type::of(match self.has_narrow_half.filter(|_| is_elastic) {
                Some(true) if spelling == "half" || !self.compiler.is_slang => {
                    Element::Numeric(narrowed(scalar), dimensions)
                }
                None if is_elastic => Element::Doubtful(scalar, dimensions),
                _ => Element::Numeric(scalar, dimensions),
            }));
        }
        match (path, &arguments[..]) {
            ("vector" | "matrix", _) => self.vector_or_matrix(name, &arguments, prefix),
            ("Ptr" | "ImmutablePtr" | "ConstBufferPointer" | "vk::BufferPointer", _) => {
                Ok(address())
            }
            ("DescriptorHandle", _) => Ok(descriptor()),
            ("Atomic", [inner]) => self.resolve(inner, prefix, name),
            ("Array", [inner, length]) => {
                let mut ty = self.resolve(inner, prefix, name)?;
                ty.lengths.insert(0, (length, prefix));
                Ok(ty)
            }
            _ if hlsl::is_resource(path) => {
                Ok(Type::of(Element::Resource(name, arguments, prefix)))
            }
            _ => Err(name
                .error(format!("unknown type `{path}`"))
                .for_lack_of(name.text())
                .help("if an earlier file declares it, give the shader that includes both")),
        }
    }

    /// `vector<T, N>` or `matrix<T, R, C>`, which by default have four `float`s each way.
    fn vector_or_matrix(
        &self,
        name: &'a Token,
        arguments: &[&'a [Token]],
        prefix: &'a str,
    ) -> Result<Type<'a>> {
        let side = |position: usize| match arguments
            .get(position)
            .map(|own| self.count(own, prefix, name))
            .transpose()?
        {
            None => Ok(4),
            Some(side @ 1..=4) => Ok(side as u8),
            Some(_) => Err(name.error("a vector has from 1 to 4 lanes")),
        };
        let dimensions = if name.text() == "vector" {
            Dimensions::Vector(side(1)?)
        } else {
            Dimensions::Matrix(side(1)?, side(2)?)
        };
        let scalar = arguments.first().map(|own| self.resolve(own, prefix, name)).transpose()?;
        Ok(Type::of(match scalar.map(|own| own.element) {
            None => Element::Numeric(Scalar::F32, dimensions),
            Some(Element::Numeric(scalar, _)) => Element::Numeric(scalar, dimensions),
            Some(Element::Doubtful(scalar, _)) => Element::Doubtful(scalar, dimensions),
            Some(_) => return Err(name.error("its lanes must be numbers")),
        }))
    }
}

fn narrowed(scalar: Scalar) -> Scalar {
    match scalar {
        Scalar::I32 => Scalar::I16,
        Scalar::U32 => Scalar::U16,
        _ => Scalar::F16,
    }
}

fn address<'a>() -> Type<'a> {
    Type::of(Element::Numeric(Scalar::U64, Dimensions::Scalar))
}

/// Slang's handle of a bindless resource.
fn descriptor<'a>() -> Type<'a> {
    Type::of(Element::Numeric(Scalar::U32, Dimensions::Vector(2)))
}
