//! The C++ that a user of one case's header would write: it packs, updates, unpacks and calls.

use lightgen::Target;
use lightgen_conformance::include;
use serde_json::Value as Json;

use super::values::{Header, lane_list, scalar_type};
use crate::seeded::corpus::{Case, Sample};
use crate::seeded::drivers::{Call, calls};
use crate::seeded::function::SCALARS;
use crate::seeded::model::{Field, Length, Record, Role, Shape, Source, Space, Type};
use crate::seeded::oracle::{Audience, Reading, Step};
use crate::seeded::text::joined;

/// A header with a function `run<seed>`. The schema gets a name of its own, so that many fit one file.
pub fn header(case: &Case) -> String {
    let [own, linked] = ["case", "common"].map(|stem| format!("{stem}{}", case.seed));
    let output = case.renamed([&own, &linked], Target::Cpp).unwrap();
    output.write_to(&case.folder).unwrap();
    let header = &Header::new(&output.files().map(|file| file.text().unwrap()).collect::<Vec<_>>());
    let samples = case.samples.iter().map(|sample| {
        let (record, values) = match &sample.unheld {
            Some(record) => (record, &sample.values["held"]),
            None => (&sample.buffer, &sample.values),
        };
        format!(
            "[] {{\n{}}}();\n",
            Subject { header, record, values }.statements(sample, case.schema.has_twins)
        )
    });
    let calls = calls(case).map(|own| call(header, &own));
    let (generated, statements) =
        (include(&case.folder.join(own + ".hpp")), samples.chain(calls).collect::<String>());
    format!(
        "#include \"prelude.hpp\"\n{generated}inline void run{}() {{\n{statements}}}\n",
        case.seed
    )
}

fn show(value: &str, ty: &Type) -> String {
    let (scalar, shape) = ty.lanes();
    format!("prelude::show<{}, {}>({value});\n", scalar_type(scalar), shape.lanes())
}

fn call(header: &Header, &Call { function, arguments, constant }: &Call<'_>) -> String {
    let arguments = arguments.iter().zip(SCALARS).map(|(value, (_, scalar))| {
        let lanes = lane_list(value, &function.ty(scalar));
        if function.shape == Shape::Scalar { lanes[1..lanes.len() - 1].into() } else { lanes }
    });
    let made = || format!("{}({})", header.item(&function.name), joined(arguments));
    show(&constant.map_or_else(made, |name| header.item(name)), &function.ty(function.returns))
}

/// A buffer, or a struct in none, with its values.
struct Subject<'a> {
    header: &'a Header,
    record: &'a Record,
    values: &'a Json,
}

impl Subject<'_> {
    fn ty(&self) -> String {
        self.header.item(&self.record.name)
    }

    fn arguments(&self) -> impl Iterator<Item = &Field> {
        self.record.fields.iter().filter(|field| self.record.is_argument(field))
    }

    /// It is numbered, since the field's own name may be awkward.
    fn given(&self, field: &Field) -> String {
        let owner = &self.record.scene_owner(field).name;
        format!("given{}", self.record.fields.iter().position(|own| own.name == *owner).unwrap())
    }

    fn statements(&self, sample: &Sample, has_twins: bool) -> String {
        let (header, ty) = (self.header, self.ty());
        let inputs =
            || self.arguments().filter(|own| self.record.scene_owner(own).name == own.name);
        let can_shrink = self.record.fields.iter().any(|field| {
            matches!(
                (&field.ty, &field.role),
                (Type::Array(_, Length::Runtime), Role::List { truncates: true, .. })
            )
        });
        let mut body = format!(
            "{ty} value;\n{}{}const prelude::Bytes bytes(1 << 16, 0xAA);\n\
             const auto pack_into = [&](void* out, std::size_t room) {{ return value.pack_into({}out, room); }};\n\
             const std::size_t size = prelude::pack(pack_into, bytes, {can_shrink});\nif (size == 0) return;\n",
            header.record("value", self.values, self.record),
            inputs().map(|field| self.input(field)).collect::<String>(),
            inputs().map(|field| self.given(field) + ", ").collect::<String>(),
        );
        if self.arguments().next().is_some() {
            body += &self.updates();
        } else if has_twins {
            let twin = header.item(&format!("{}Raw", self.record.name));
            body += &format!(
                "const auto twin = {twin}::from_source(value);\n\
                 prelude::check(sizeof twin == size && std::memcmp(&twin, bytes.data(), size) == 0, \"a twin is the bytes\");\n"
            );
        }
        if self.record.space == Some(Space::Loose) {
            body += &format!(
                "const auto set = [](const auto& uniform, const void* data) {{\n\
                 std::printf(\"upload %s %u %zu \", uniform.name, uniform.gl_type, uniform.entries);\n\
                 prelude::show_bytes(data, uniform.size);\n}};\n\
                 prelude::check(bool({}{{}}.upload(bytes.data(), size, set)), \"it uploads\");\n",
                header.item(&format!("{}Program", self.record.name))
            );
        }
        body += &format!(
            "const auto loaded = {ty}::unpack(bytes.data(), size);\nprelude::check(bool(loaded), \"it unpacks\");\n"
        );
        let readings = sample.packed.iter().flat_map(|packed| &packed.readings);
        let readings = readings.filter(|reading| reading.audience != Audience::Shaders);
        body + &readings
            .map(|own| self.read(own, sample.unheld.is_some().into()))
            .collect::<String>()
    }

    fn input(&self, field: &Field) -> String {
        let (header, variable) = (self.header, self.given(field));
        let given = self.values.get(&field.name).filter(|given| !given.is_null());
        let entries = given.and_then(Json::as_array).map_or(&[][..], Vec::as_slice);
        let places = entries
            .iter()
            .enumerate()
            .map(|(index, entry)| (format!("{variable}[{index}]"), entry));
        let (entry, statements): (_, String) =
            match self.record.filler(field).map(|packing| &packing.source) {
                Some(source @ Source::Struct(_)) if !field.is_list() => {
                    let fields = given.map(|own| {
                        format!("{variable}.emplace();\n")
                            + &header.authored(&format!("(*{variable})"), own, source)
                    });
                    return format!(
                        "std::optional<{}> {variable};\n{}",
                        header.item(source.name()),
                        fields.unwrap_or_default()
                    );
                }
                Some(source) => (
                    header.item(source.name()),
                    places.map(|(place, own)| header.authored(&place, own, source)).collect(),
                ),
                None => {
                    let entry = format!(
                        "decltype({}::unpack(nullptr, 0)->{}[0])",
                        self.ty(),
                        header.name(&field.name)
                    );
                    (
                        entry,
                        places
                            .map(|(place, own)| header.assign(&place, own, field.entry()))
                            .collect(),
                    )
                }
            };
        format!("std::array<{entry}, {}> {variable}{{}};\n{statements}", entries.len())
    }

    fn updates(&self) -> String {
        let check = |call: String| {
            format!(
                "prelude::check_update(bytes, size, [&](void* out, std::size_t room) {{ return {call}out, room); }});\n"
            )
        };
        let is_held =
            |own: &Field| !self.record.is_argument(own) && !matches!(own.role, Role::CountOf(_));
        let fields =
            self.record.fields.iter().any(is_held).then(|| check("value.update_fields(".into()));
        let lists = self.arguments().filter_map(|field| {
            let Type::Array(_, length) = &field.ty else { return None };
            let (given, ty, name) = (self.given(field), self.ty(), &field.name);
            let method =
                if name == "fields" { "update_fields_".into() } else { format!("update_{name}") };
            let update = check(format!("{ty}::{method}(*index, *entry, "));
            let visit = format!(
                "[&](std::optional<std::size_t> index) {{\nif (index) {update}++entry;\n}}"
            );
            let each = match self.record.filler(field).and_then(|packing| packing.light()) {
                Some(_) => format!("{ty}::entries_of_{name}({given}, visit);"),
                None => format!(
                    "for (std::size_t at = 0; entry != {given}.end() && at < {}; ++at) visit(at);",
                    length.fixed().unwrap_or(1 << 16)
                ),
            };
            Some(format!(
                "{{\nauto entry = {given}.begin();\nconst auto visit = {visit};\n{each}\n}}\n"
            ))
        });
        fields.into_iter().chain(lists).collect()
    }

    /// The first `skipped` steps lead to the subject.
    fn read(&self, reading: &Reading, skipped: usize) -> String {
        let (header, mut value, path) =
            (self.header, "(*loaded)".to_owned(), &reading.path[skipped..]);
        for (position, step) in path.iter().enumerate() {
            value = match step {
                Step::Field(field) => {
                    let is_opened = matches!(field.role, Role::Optional)
                        && !matches!(path.get(position + 1), Some(Step::IsPresent));
                    format!(
                        "{value}.{}{}",
                        header.name(&field.name),
                        if is_opened { ".value()" } else { "" }
                    )
                }
                Step::Entry(index) => format!("{value}[{index}]"),
                Step::Length => format!("static_cast<std::uint32_t>({value}.size())"),
                Step::IsPresent => format!("{value}.has_value()"),
                Step::Tag(_) => format!("{value}.kind_code()"),
                Step::Slot { kind: None, name, .. } => format!("{value}.get_{name}()"),
                Step::Slot { packing, kind: Some(kind), name } => {
                    let opened = if packing.forms().count() > 1 { ".value()" } else { "" };
                    format!("{value}.as_{kind}(){opened}.{}", header.name(name))
                }
                Step::Call(function) => format!("{}({value})", header.item(function)),
                Step::Attenuation(falloff) => {
                    format!(
                        "{}({value}, {{0, 0, 0}}).attenuation",
                        header.item(&format!("{falloff}_sample"))
                    )
                }
            };
        }
        show(&value, &reading.ty)
    }
}
