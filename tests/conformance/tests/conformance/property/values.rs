//! Random values: as Rust expressions, and as what a shader should read.

use fastrand::Rng;
use lightgen_conformance::Probe;

use super::schema::{Buffer, Field, Record, Schema, Type};

pub enum Node {
    /// Small enough to be exact in every scalar type; a float is a quarter of it.
    Lane(i32),
    /// The fields of a struct, the entries of an array, or the parts of a vector or a matrix.
    Parts(Vec<Node>),
}

impl Node {
    pub fn record(record: &Record, random: &mut Rng) -> Self {
        let mut parts: Vec<Self> =
            record.fields.iter().map(|field| Self::of(&field.ty, field.is_list, random)).collect();
        // The packer writes the count, which is why it is set only here, as an expectation.
        if let Some(index) = record.fields.iter().position(|field| field.count_of.is_some()) {
            let scale =
                if matches!(record.fields[index].ty, Type::Numeric("f32", _)) { 4 } else { 1 };
            parts[index] = Self::Lane(parts.last().unwrap().parts().len() as i32 * scale);
        }
        Self::Parts(parts)
    }

    fn of(ty: &Type, is_list: bool, random: &mut Rng) -> Self {
        let several = |ty: &Type, count, random: &mut Rng| {
            Self::Parts((0..count).map(|_| Self::of(ty, false, random)).collect())
        };
        match ty {
            Type::Numeric(scalar, dimensions) => match (dimensions.split_first(), *scalar) {
                (Some((count, rest)), _) => {
                    several(&Type::Numeric(scalar, rest.into()), *count, random)
                }
                (None, "bool") => Self::Lane(random.i32(0..=1)),
                (None, "u32" | "u64") => Self::Lane(random.i32(1..2048)),
                (None, _) => Self::Lane(random.i32(-2047..2048)),
            },
            Type::Enum => Self::Lane(if random.bool() { 3 } else { 7 }),
            Type::Struct(record) => Self::record(record, random),
            Type::Array(element, length) => {
                let capacity = length.unwrap_or(4);
                several(element, if is_list { random.usize(..=capacity) } else { capacity }, random)
            }
        }
    }

    fn parts(&self) -> &[Self] {
        match self {
            Self::Parts(parts) => parts,
            Self::Lane(_) => &[],
        }
    }

    fn rust(&self, ty: &Type) -> String {
        match (self, ty) {
            (Self::Lane(lane), Type::Numeric("bool", _)) => (*lane == 1).to_string(),
            (Self::Lane(lane), Type::Numeric("f16" | "f32" | "f64", _)) => {
                format!("{:?}", *lane as f32 / 4.0)
            }
            (Self::Lane(lane), Type::Numeric("i64" | "u64", _)) => {
                (i64::from(*lane) * 0x1_0000_0001).to_string()
            }
            (Self::Lane(lane), Type::Enum) => format!("Kind::from_code({lane}).unwrap()"),
            (Self::Lane(lane), _) => lane.to_string(),
            (_, Type::Struct(record)) => match self.list(record) {
                Some((field, entries)) => format!(
                    "{{ let mut value = {}; value.set_{}(&{entries}).unwrap(); value }}",
                    self.rust_struct(record, "..Default::default()"),
                    field.name
                ),
                None => self.rust_struct(record, ""),
            },
            (Self::Parts(parts), _) => {
                let inner = if let Type::Array(element, _) = ty { element } else { ty };
                format!(
                    "[{}]",
                    parts.iter().map(|part| part.rust(inner)).collect::<Vec<_>>().join(", ")
                )
            }
        }
    }

    fn rust_struct(&self, record: &Record, rest: &str) -> String {
        let held = record
            .fields
            .iter()
            .zip(self.parts())
            .filter(|(field, _)| !field.is_list && field.count_of.is_none());
        let fields: String = held
            .map(|(field, value)| format!("{}: {}, ", field.name, value.rust(&field.ty)))
            .collect();
        format!("{} {{ {fields}{rest} }}", record.name)
    }

    /// A record's list, which is always last, and its entries in Rust.
    fn list<'a>(&self, record: &'a Record) -> Option<(&'a Field, String)> {
        let field = record.fields.last().filter(|field| field.is_list)?;
        Some((field, self.parts().last()?.rust(&field.ty)))
    }
}

fn can_fail_to_load(ty: &Type) -> bool {
    match ty {
        Type::Numeric(..) => false,
        Type::Enum => true,
        Type::Struct(record) => {
            record.fields.iter().any(|field| field.is_list || can_fail_to_load(&field.ty))
        }
        Type::Array(element, _) => can_fail_to_load(element),
    }
}

/// Rust that packs a buffer, checks the packer's promises, and prints the bytes.
pub fn rust_check(schema: &Schema, buffer: &Buffer, value: &Node) -> String {
    let (name, header) = (&buffer.record.name, value.rust_struct(&buffer.record, ""));
    let (setup, pack, unpack) = match value.list(&buffer.record) {
        None => {
            let twin = format!(
                "assert_eq!(unsafe {{ std::mem::transmute::<_, [u8; {name}::SIZE]>({name}Raw::from(&value)) }}, bytes);"
            );
            let twin = if schema.has_twins { twin } else { String::new() };
            (
                String::new(),
                "value.pack_into(out)",
                format!("assert_eq!({name}::unpack(bytes), Ok(value)); {twin}"),
            )
        }
        Some((field, entries)) => (
            format!("let entries: &[_] = &{entries};"),
            "value.pack_into(entries, out).map(|report| report.size)",
            format!(
                "let (header, loaded) = {name}::unpack(bytes).unwrap();
                 assert_eq!(header, value);
                 assert_eq!(loaded{}.collect::<Vec<_>>(), entries);",
                if can_fail_to_load(&field.ty) { ".map(Result::unwrap)" } else { "" }
            ),
        ),
    };
    format!(
        "{{
            let value = {header};
            {setup}
            let pack = |out: &mut [u8]| {pack};
            let (mut first, mut second) = (vec![0xAA; 1 << 16], vec![0x55; 1 << 16]);
            let size = pack(&mut first).unwrap();
            assert_eq!(pack(&mut second[..size]), Ok(size));
            assert_eq!(pack(&mut second[..size - 1]), Err(PackError::ShortSlice {{ needed: size, len: size - 1 }}));
            let bytes = &first[..size];
            assert_eq!(bytes, &second[..size], \"every byte is written\");
            assert_eq!(first[size], 0xAA);
            {unpack}
            println!(\"{{}}\", bytes.iter().map(|byte| format!(\"{{byte:02x}}\")).collect::<String>());
        }}\n"
    )
}

/// Reaches each lane as the docs tell a user to: by name, or through a getter where there is one.
pub struct Reader<'a> {
    source: &'a str,
    probes: Vec<Probe>,
}

impl<'a> Reader<'a> {
    pub fn probes(source: &'a str, buffer: &Buffer, value: &Node) -> Vec<Probe> {
        let mut reader = Self { source, probes: Vec::new() };
        reader.record(&buffer.record, &buffer.record.name, "data", value);
        // Keeps a shader quick to compile, and still reaches the far end of the buffer.
        let step = reader.probes.len().div_ceil(300);
        reader.probes.into_iter().rev().step_by(step).collect()
    }

    fn record(&mut self, record: &Record, type_name: &str, path: &str, value: &Node) {
        for (field, value) in record.fields.iter().zip(value.parts()) {
            self.field(field, &field.ty, (type_name, path), &[], value);
        }
    }

    fn field(
        &mut self,
        field: &Field,
        ty: &Type,
        owner: (&str, &str),
        indices: &[String],
        value: &Node,
    ) {
        let (type_name, owner_path) = owner;
        let subscripts: String = indices.iter().map(|index| format!("[{index}]")).collect();
        let getter = format!("{type_name}_{}(", field.name);
        let path = if self.source.contains(&format!(" {getter}")) {
            let subject = (owner_path != "data").then(|| owner_path.to_owned());
            let arguments: Vec<String> =
                subject.into_iter().chain(indices.iter().cloned()).collect();
            format!("{getter}{})", arguments.join(", "))
        } else {
            format!("{owner_path}.{}{subscripts}", field.name)
        };
        match ty {
            Type::Array(element, _) => {
                for (index, entry) in value.parts().iter().enumerate() {
                    self.field(
                        field,
                        element,
                        owner,
                        &[indices, &[index.to_string()]].concat(),
                        entry,
                    );
                }
            }
            Type::Struct(record) => {
                let copy = format!("{type_name}F{}Padded", &field.name[1..]);
                let is_copied = self.source.contains(&format!("struct {copy} "));
                self.record(record, if is_copied { &copy } else { &record.name }, &path, value);
            }
            _ => self.lanes(ty, &path, value),
        }
    }

    fn lanes(&mut self, ty: &Type, path: &str, value: &Node) {
        match (value, ty) {
            (Node::Parts(parts), _) => {
                parts
                    .iter()
                    .enumerate()
                    .for_each(|(index, part)| self.lanes(ty, &format!("{path}[{index}]"), part));
            }
            (Node::Lane(lane), Type::Numeric("f16" | "f32" | "f64", _)) => {
                self.probes.push(Probe::float(path, *lane as f32 / 4.0))
            }
            (Node::Lane(lane), Type::Numeric("i64" | "u64", _)) => {
                let high = (i64::from(*lane) * 0x1_0000_0001) >> 32;
                self.probes.extend([
                    Probe::integer(path, *lane as u32),
                    Probe::integer(&format!("{path} >> 32"), high as u32),
                ]);
            }
            (Node::Lane(lane), _) => self.probes.push(Probe::integer(path, *lane as u32)),
        }
    }
}
