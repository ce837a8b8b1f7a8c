//! The Rust that a user of one case's module would write: it packs, updates, unpacks and calls.

use lightgen::Target;
use serde_json::Value as Json;

use super::names::Names;
use crate::seeded::corpus::{Case, Sample};
use crate::seeded::drivers::{Call, calls};
use crate::seeded::function::SCALARS;
use crate::seeded::model::{Field, Length, Record, Role, Source, Space, Type};
use crate::seeded::oracle::{Audience, Reading, Step};
use crate::seeded::text::joined;

/// The items of a module with a function `run`.
pub fn module(case: &Case) -> String {
    let output = case.output(Target::Rust).unwrap();
    let (file, source) = (output.common("rs"), output.common_text("rs"));
    let linked = case
        .schema
        .is_linked
        .then(|| format!("mod common {{ include!({:?}); }}\n", file.with_file_name("common.rs")));
    let names = &Names::new(&source);
    let samples = case.samples.iter().map(|sample| {
        let (record, values) = match &sample.unheld {
            Some(record) => (record, &sample.values["held"]),
            None => (&sample.buffer, &sample.values),
        };
        Subject { names, record, values }.statements(sample, case.schema.has_twins)
    });
    let calls = calls(case).map(|call| format!("show({});\n", self::call(names, &call)));
    format!(
        "{}mod schema {{ include!({file:?}); }}\n#[allow(unused)]\npub fn run() {{\nuse crate::prelude::*;\n{}}}\n",
        linked.unwrap_or_default(),
        samples.chain(calls).collect::<String>()
    )
}

fn call(names: &Names<'_>, &Call { function, arguments, constant }: &Call<'_>) -> String {
    if let Some(constant) = constant {
        return names.constant(constant);
    }
    let arguments = arguments
        .iter()
        .zip(SCALARS)
        .map(|(value, (_, scalar))| names.value(value, &function.ty(scalar)));
    format!("{}({})", names.function(&function.name), joined(arguments))
}

/// A buffer, or a struct in none, with its values.
struct Subject<'a> {
    names: &'a Names<'a>,
    record: &'a Record,
    values: &'a Json,
}

impl Subject<'_> {
    fn ty(&self) -> String {
        self.names.ty(&self.record.name)
    }

    /// The fields that `unpack` gives beside the struct.
    fn arguments(&self) -> impl Iterator<Item = &Field> {
        self.record.fields.iter().filter(|field| self.record.is_argument(field))
    }

    /// Those that the packer takes, since fields may share a scene.
    fn inputs(&self) -> impl Iterator<Item = &Field> {
        self.arguments().filter(|field| self.record.scene_owner(field).name == field.name)
    }

    fn statements(&self, sample: &Sample, has_twins: bool) -> String {
        let has_arguments = self.arguments().next().is_some();
        let inputs: String = self.inputs().map(|field| self.input(field)).collect();
        let passed: String =
            self.inputs().map(|field| format!("{}, ", self.variable("given", field))).collect();
        let size = if has_arguments { ".size" } else { "" };
        let can_shrink = self.record.fields.iter().any(|field| {
            matches!(
                (&field.ty, &field.role),
                (Type::Array(_, Length::Runtime), Role::List { truncates: true, .. })
            )
        });
        let (value, ty) = (self.names.record(self.values, self.record), self.ty());
        let mut body = format!(
            "let value = {value};\n{inputs}\
             let pack_into = |out: &mut [u8]| Ok(value.pack_into({passed}out).map_err(|error| format!(\"{{error:?}}\"))?{size});\n\
             let Some(bytes) = pack(&pack_into, {can_shrink}) else {{ return Ok(()) }};\n"
        );
        if has_arguments {
            body += &self.updates();
        } else if has_twins {
            let twin = self.names.ty(&format!("{}_raw", self.record.name));
            body += &format!(
                "assert_eq!(unsafe {{ std::mem::transmute::<_, [u8; {ty}::SIZE]>({twin}::from(&value)) }}[..], bytes);\n"
            );
        }
        if self.record.space == Some(Space::Loose) {
            body += &format!(
                "for (uniform, data) in {}::default().calls(bytes[..].try_into().unwrap()) {{\n\
                 println!(\"upload {{}} {{}} {{}} {{}}\", uniform.name, uniform.gl_type, uniform.entries, hex(data));\n}}\n",
                self.names.ty(&format!("{}_program", self.record.name))
            );
        }
        body += &self.unpack();
        let readings = sample.packed.iter().flat_map(|packed| &packed.readings);
        for reading in readings.filter(|reading| reading.audience != Audience::Shaders) {
            body += &format!("show({});\n", self.read(reading, sample.unheld.is_some().into()));
        }
        format!(
            "if let Err(error) = (|| -> Result<(), Box<dyn std::error::Error>> {{\n{body}Ok(())\n}})() {{ println!(\"refused {{error:?}}\"); }}\n"
        )
    }

    /// It is numbered, since the field's own name may be awkward.
    fn variable(&self, role: &str, field: &Field) -> String {
        format!(
            "{role}{}",
            self.record.fields.iter().position(|own| own.name == field.name).unwrap()
        )
    }

    fn input(&self, field: &Field) -> String {
        let (names, variable) = (self.names, self.variable("given", field));
        let given = self.values.get(&field.name).filter(|given| !given.is_null());
        let entries = given.and_then(Json::as_array).into_iter().flatten();
        match self.record.filler(field).map(|packing| &packing.source) {
            Some(source @ Source::Struct(_)) if !field.is_list() => {
                let value = given.map(|given| format!("Some(&{})", names.authored(given, source)));
                format!("let {variable} = {};\n", value.as_deref().unwrap_or("None"))
            }
            Some(source) => {
                let lights = joined(entries.map(|light| names.authored(light, source)));
                format!("let {variable}: &[{}] = &[{lights}];\n", names.ty(source.name()))
            }
            None => {
                let values = joined(entries.map(|entry| names.value(entry, field.entry())));
                format!("let {variable}: &[{}] = &[{values}];\n", names.type_text(field.entry()))
            }
        }
    }

    fn updates(&self) -> String {
        let (names, ty) = (self.names, self.ty());
        let is_held = |field: &Field| {
            !self.record.is_argument(field) && !matches!(field.role, Role::CountOf(_))
        };
        let fields = self.record.fields.iter().any(is_held);
        let fields = fields.then(|| {
            "check_update(&bytes, &|out| value.update_fields(out).unwrap());\n".to_owned()
        });
        let lists = self.arguments().filter_map(|field| {
            let Type::Array(_, length) = &field.ty else { return None };
            let given = self.variable("given", self.record.scene_owner(field));
            let indices = match self.record.filler(field).and_then(|packing| packing.light()) {
                Some(_) => format!("{ty}::{}({given})", names.method("entries_of", &field.name)),
                None => format!("(0..{}).map(Some)", length.fixed().unwrap_or(1 << 16)),
            };
            Some(format!(
                "for (entry, index) in {given}.iter().zip({indices}) {{\n\
                 let Some(index) = index else {{ continue }};\n\
                 check_update(&bytes, &|out| {ty}::{}(index, entry, out).unwrap());\n}}\n",
                names.method("update", &field.name)
            ))
        });
        fields.into_iter().chain(lists).collect()
    }

    fn unpack(&self) -> String {
        let loaded: String =
            self.arguments().map(|field| format!(", {}", self.variable("loaded", field))).collect();
        let lists = self.arguments().filter(|field| field.is_list()).map(|field| {
            let (variable, entry) =
                (self.variable("loaded", field), self.names.type_text(field.entry()));
            let entries = if self.record.is_appended(field) { ".entries" } else { "" };
            let entries = format!("{variable}{entries}.map(Loaded::loaded)");
            format!("let {variable}: Vec<{entry}> = {entries}.collect();\n")
        });
        format!(
            "let (loaded{loaded}) = {}::unpack(&bytes).unwrap();\n{}",
            self.ty(),
            lists.collect::<String>()
        )
    }

    /// The first `skipped` steps lead to the subject.
    fn read(&self, reading: &Reading, skipped: usize) -> String {
        let (names, mut value, path) = (self.names, "loaded".to_owned(), &reading.path[skipped..]);
        for (position, step) in path.iter().enumerate() {
            value = match step {
                Step::Field(field) => {
                    let place = match position == 0 && self.record.is_argument(field) {
                        true => self.variable("loaded", field),
                        false => format!("{value}.{}", names.field(&field.name)),
                    };
                    let is_opened = matches!(field.role, Role::Optional)
                        && !matches!(path.get(position + 1), Some(Step::IsPresent));
                    if is_opened { place + ".as_ref().unwrap().clone()" } else { place }
                }
                Step::Entry(index) => format!("{value}[{index}]"),
                Step::Length => format!("{value}.len() as u32"),
                Step::IsPresent => format!("{value}.is_some()"),
                Step::Tag(_) => format!("{value}.code()"),
                Step::Slot { kind: None, name, .. } => {
                    format!("{value}.{}()", names.method("get", name))
                }
                Step::Slot { packing, kind: Some(kind), name } => {
                    let opened = if packing.forms().count() > 1 { ".unwrap()" } else { "" };
                    format!("{value}.{}(){opened}.{}", names.method("as", kind), names.field(name))
                }
                Step::Call(function) => format!("{}(&{value})", names.function(function)),
                Step::Attenuation(falloff) => {
                    format!(
                        "{}(&{value}, [0.0; 3]).attenuation",
                        names.function(&format!("{falloff}_sample"))
                    )
                }
            };
        }
        match (&reading.ty, path.last()) {
            (Type::Enum(item), Some(Step::Field(_) | Step::Entry(_))) if item.is_flags => {
                value + ".0"
            }
            (Type::Enum(_), _) => value + " as u32",
            _ => value,
        }
    }
}
