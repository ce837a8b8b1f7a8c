//! Random schemas.

use std::fmt;
use std::rc::Rc;

use fastrand::Rng;
use lightgen::Target;

#[derive(Clone)]
pub enum Type {
    /// A scalar has no dimensions, a vector one, and a matrix its columns and then its rows.
    Numeric(&'static str, Vec<usize>),
    Enum,
    Struct(Rc<Record>),
    Array(Box<Type>, Option<usize>),
}

pub struct Field {
    pub name: String,
    pub ty: Type,
    pub is_list: bool,
    pub count_of: Option<String>,
    keys: Vec<String>,
}

pub struct Record {
    pub name: String,
    pub fields: Vec<Field>,
    rule: Option<&'static str>,
}

pub struct Buffer {
    pub record: Record,
    pub space: &'static str,
}

pub struct Schema {
    structs: Vec<Rc<Record>>,
    pub buffers: Vec<Buffer>,
    pub has_twins: bool,
    scalars: &'static [&'static str],
}

const RULES: [&str; 4] = ["std140", "std430", "scalar", "wgsl"];
const WORD_SCALARS: &[&str] = &["f32", "f32", "f32", "i32", "u32", "bool"];
const HALF_SCALARS: &[&str] = &["f32", "f16", "f16", "u32"];
const WIDE_SCALARS: &[&str] = &["f32", "f16", "f64", "u64", "i64", "i32"];

fn pick<T: Clone>(random: &mut Rng, choices: &[T]) -> T {
    choices[random.usize(..choices.len())].clone()
}

fn one_in(random: &mut Rng, odds: u8) -> bool {
    random.u8(..odds) == 0
}

impl Schema {
    pub fn random(random: &mut Rng) -> Self {
        let scalars =
            pick(random, &[WORD_SCALARS, WORD_SCALARS, WORD_SCALARS, HALF_SCALARS, WIDE_SCALARS]);
        let mut schema =
            Self { structs: Vec::new(), buffers: Vec::new(), has_twins: random.bool(), scalars };
        for name in ["Inner", "Middle", "Outer"].into_iter().take(random.usize(..=3)) {
            let rule = one_in(random, 4).then(|| pick(random, &RULES));
            let record = schema.record(name, rule, None, random);
            schema.structs.push(Rc::new(record));
        }
        for name in ["First", "Second"].into_iter().take(random.usize(1..=2)) {
            let space = pick(random, &["uniform", "uniform", "storage", "storage", "push"]);
            let rule = random.bool().then(|| pick(random, &RULES));
            schema
                .buffers
                .push(Buffer { record: schema.record(name, rule, Some(space), random), space });
        }
        schema
    }

    fn record(
        &self,
        name: &str,
        rule: Option<&'static str>,
        space: Option<&str>,
        random: &mut Rng,
    ) -> Record {
        let mut fields: Vec<Field> =
            (0..random.u8(1..=5)).map(|index| self.field(index, space, random)).collect();
        if one_in(random, 6) && fields[0].keys.is_empty() {
            fields[0].keys.push("offset = 32".into());
        }
        let last = fields.last_mut().unwrap();
        if let Type::Array(_, length) = &mut last.ty
            && random.bool()
        {
            *length = length.filter(|_| space != Some("storage") || random.bool());
            last.is_list = true;
            let ty = Type::Numeric(pick(random, &["u32", "i32", "f32"]), Vec::new());
            let count_of = Some(last.name.clone());
            let count =
                Field { name: "count".into(), ty, is_list: false, count_of, keys: Vec::new() };
            fields.insert(fields.len().min(2) - 1, count);
            fields[1..]
                .iter_mut()
                .for_each(|field| field.keys.retain(|key| !key.starts_with("offset")));
        }
        Record { name: name.into(), fields, rule }
    }

    fn field(&self, index: u8, space: Option<&str>, random: &mut Rng) -> Field {
        let (scalar, mut keys) = (pick(random, self.scalars), Vec::new());
        let mut ty = match random.u8(..10) {
            0..3 if !self.structs.is_empty() => Type::Struct(pick(random, &self.structs)),
            3..5 if scalar.starts_with('f') => {
                keys.extend(
                    (space.is_some() && one_in(random, 3)).then(|| "row_major = true".into()),
                );
                Type::Numeric(scalar, vec![random.usize(2..=4), random.usize(2..=4)])
            }
            5 if one_in(random, 3) => Type::Enum,
            _ => {
                let is_integer = ["i32", "u32"].contains(&scalar);
                keys.extend(
                    (is_integer && one_in(random, 4)).then(|| "format = \"float_bits\"".into()),
                );
                Type::Numeric(scalar, Vec::from_iter(random.bool().then(|| random.usize(2..=4))))
            }
        };
        let array_depth = pick(random, &[0, 0, 0, 0, 0, 1, 1, 1, 2]);
        for _ in 0..array_depth {
            ty = Type::Array(Box::new(ty), Some(random.usize(1..=3)));
        }
        if one_in(random, 12) {
            keys.push("align = 32".into());
        } else if matches!(&ty, Type::Numeric(_, dimensions) if dimensions.len() < 2)
            && one_in(random, 10)
        {
            keys.push(format!("size = {}", pick(random, &[32, 34, 36, 48])));
        }
        Field {
            name: format!("f{}", char::from(b'a' + index)),
            ty,
            is_list: false,
            count_of: None,
            keys,
        }
    }

    fn rules(&self) -> impl Iterator<Item = &'static str> {
        let records = self
            .structs
            .iter()
            .map(Rc::as_ref)
            .chain(self.buffers.iter().map(|buffer| &buffer.record));
        records.filter_map(|record| record.rule)
    }

    pub fn has_scalar_rule(&self) -> bool {
        self.rules().any(|rule| rule == "scalar")
    }

    /// Whether the documented limits of a target leave it no excuse to refuse this schema.
    pub fn surely_suits(&self, target: Target) -> bool {
        let is_std140 = self.rules().all(|rule| rule == "std140");
        let has_space = |space| self.buffers.iter().any(|buffer| buffer.space == space);
        match target {
            Target::Wgsl => {
                let has_plain_rules =
                    if has_space("uniform") { is_std140 } else { !self.has_scalar_rule() };
                self.scalars != WIDE_SCALARS && !has_space("push") && has_plain_rules
            }
            Target::GlslEs => {
                self.scalars == WORD_SCALARS
                    && is_std140
                    && self.structs.iter().all(|record| record.rule.is_some())
            }
            _ => self.structs.iter().all(|record| record.rule.is_none()),
        }
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Numeric(scalar, dimensions) => match dimensions[..] {
                [lanes] => write!(f, "vec{lanes}<{scalar}>"),
                [columns, rows] => write!(f, "mat{columns}x{rows}<{scalar}>"),
                _ => f.write_str(scalar),
            },
            Self::Enum => f.write_str("Kind"),
            Self::Struct(record) => f.write_str(&record.name),
            Self::Array(element, Some(length)) => write!(f, "array<{element}, {length}>"),
            Self::Array(element, None) => write!(f, "array<{element}>"),
        }
    }
}

impl fmt::Display for Record {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.rule.iter().try_for_each(|rule| writeln!(f, "layout = \"{rule}\""))?;
        writeln!(f, "fields = [")?;
        for field in &self.fields {
            let count_of = field.count_of.iter().map(|list| format!("count_of = \"{list}\""));
            let keys: String =
                field.keys.iter().cloned().chain(count_of).map(|key| format!(", {key}")).collect();
            writeln!(f, "  {{ name = \"{}\", type = \"{}\"{keys} }},", field.name, field.ty)?;
        }
        writeln!(f, "]")
    }
}

impl fmt::Display for Schema {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(
            f,
            "rust.repr_c = {}\nenum.Kind.values = {{ Three = 3, Seven = 7 }}",
            self.has_twins
        )?;
        self.structs
            .iter()
            .try_for_each(|record| write!(f, "[struct.{}]\n{record}", record.name))?;
        self.buffers.iter().try_for_each(|Buffer { record, space }| {
            let es = if *space == "uniform" { ", \"glsl-es\"" } else { "" };
            writeln!(f, "[buffer.{}]\nspace = \"{space}\"\ninstance = \"data\"", record.name)?;
            write!(f, "targets = [\"rust\", \"wgsl\", \"glsl\"{es}]\n{record}")
        })
    }
}
