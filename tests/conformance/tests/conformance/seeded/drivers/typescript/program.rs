//! The TypeScript that a user of one case's module would write, with its values as typed literals.

use lightgen::Target;
use lightgen_conformance::workspace;
use serde_json::{Value as Json, json};

use crate::seeded::corpus::{Case, Sample};
use crate::seeded::drivers::{Call, calls};
use crate::seeded::function::SCALARS;
use crate::seeded::model::{Field, Length, Record, Role, Scalar, Source, Space, Type};
use crate::seeded::oracle::{Audience, Reading, Step};
use crate::seeded::text::joined;

/// The names that the manual says are exported with an underscore after them.
const NO_EXPORTS: &str = "default then __esModule GLSL GLSL_ES WGSL \
    ByteRange Bytes ListReport Matrix PackError UniformContext";

/// A module with a function `run`.
pub fn module(case: &Case) -> String {
    let schema = case.output(Target::TypeScript).unwrap().common("ts");
    let prelude = workspace().join("tests/typescript/prelude.ts");
    format!(
        "import * as schema from {schema:?};\nimport * as prelude from {prelude:?};\n\n\
         export function run(): object {{\nconst samples = [\n{}];\n\
         return {{ samples, results: [{}] }};\n}}\n",
        case.samples.iter().map(sample).collect::<String>(),
        joined(calls(case).map(|own| call(&own))),
    )
}

/// The readings that call one of the schema's functions, in order.
pub fn called(sample: &Sample) -> impl Iterator<Item = &Reading> {
    let readings = sample.packed.iter().flat_map(|packed| &packed.readings);
    readings.filter(|reading| {
        let is_call = matches!(reading.path.last(), Some(Step::Call(_) | Step::Attenuation(_)));
        is_call && reading.audience != Audience::Shaders
    })
}

fn export(name: &str) -> String {
    let is_taken = NO_EXPORTS.split_whitespace().any(|word| word == name);
    format!("schema.{name}{}", if is_taken { "_" } else { "" })
}

fn raised(name: &str) -> String {
    name[..1].to_uppercase() + &name[1..]
}

fn call(&Call { function, arguments, constant }: &Call<'_>) -> String {
    let arguments = arguments.iter().zip(SCALARS);
    let arguments = arguments.map(|(given, (_, scalar))| value(given, &function.ty(scalar)));
    constant.map_or_else(|| format!("{}({})", export(&function.name), joined(arguments)), export)
}

fn sample(sample: &Sample) -> String {
    let (record, values) = match &sample.unheld {
        Some(record) => (record, &sample.values["held"]),
        None => (&sample.buffer, &sample.values),
    };
    let name = raised(&record.name);
    let can_shrink = record.fields.iter().any(|field| {
        let is_runtime = matches!(field.ty, Type::Array(_, Length::Runtime));
        is_runtime && matches!(field.role, Role::List { truncates: true, .. })
    });
    let upload = match record.space {
        Some(Space::Loose) => format!("upload: schema.create{name}Uploader,\n"),
        _ => String::new(),
    };
    let readings = called(sample).map(|own| reading(&own.path[sample.unheld.is_some().into()..]));
    format!(
        "prelude.exercise({{\npack: schema.pack{name},\npackInto: schema.pack{name}Into,\n\
         unpack: schema.unpack{name},\nvalues: {},\ncanShrink: {can_shrink},\n\
         updates: (_values) => [{}],\n{upload}readings: (_unpacked) => [{}],\n}}),\n",
        fields(values, &record.fields, Some(record)),
        joined(updates(record, values)),
        joined(readings),
    )
}

fn updates(record: &Record, values: &Json) -> Vec<String> {
    let name = raised(&record.name);
    let arguments = || record.fields.iter().filter(|field| record.is_argument(field));
    let is_held = |own: &Field| !record.is_argument(own) && !matches!(own.role, Role::CountOf(_));
    let fields = (arguments().next().is_some() && record.fields.iter().any(is_held))
        .then(|| format!("(out) => schema.update{name}(_values, out)"));
    let lists = arguments().filter_map(|field| {
        let Type::Array(_, length) = &field.ty else { return None };
        let (list, given) = (raised(&field.name), values.get(&field.name)?);
        let positions = match record.filler(field).and_then(|packing| packing.light()) {
            Some(_) => format!("schema.entriesOf{list}In{name}"),
            None => format!("prelude.upTo({})", length.fixed().unwrap_or(1 << 16)),
        };
        let (update, entries) =
            (format!("schema.update{list}In{name}"), field_value(given, field, Some(record)));
        Some(format!(
            "...prelude.each<Parameters<typeof {update}>[1]>({entries}, {positions}, {update})"
        ))
    });
    fields.into_iter().chain(lists).collect()
}

fn reading(path: &[Step]) -> String {
    let (mut keys, mut result) = (Vec::new(), String::new());
    for step in path {
        match step {
            Step::Field(field) => keys.push(json!(field.name)),
            Step::Entry(index) => keys.push(json!(index)),
            Step::Call(function) => result = format!("{}(part)", export(function)),
            Step::Attenuation(falloff) => {
                result = format!("schema.{falloff}_sample(part, [0, 0, 0]).attenuation");
            }
            _ => unreachable!("a function takes a whole value"),
        }
    }
    format!("prelude.at(_unpacked, {}, (part) => {result})", json!(keys))
}

/// Counts are left out, since they are no part of the type. A light's `kind` is among the `values`.
fn fields<'a>(
    values: &Json,
    all: impl IntoIterator<Item = &'a Field>,
    owner: Option<&Record>,
) -> String {
    let given = all.into_iter().filter(|field| !matches!(field.role, Role::CountOf(_)));
    let given = given.filter_map(|field| {
        Some(format!("[{:?}]: {}", field.name, field_value(values.get(&field.name)?, field, owner)))
    });
    let kind = owner.is_none().then(|| format!("kind: {}", values["kind"]));
    format!("{{ {} }}", joined(kind.into_iter().chain(given)))
}

fn field_value(given: &Json, field: &Field, owner: Option<&Record>) -> String {
    match (given, owner.and_then(|record| record.filler(field))) {
        (Json::Null, _) => "null".into(),
        (Json::Array(scene), Some(packing)) => {
            format!("[{}]", joined(scene.iter().map(|light| authored(light, &packing.source))))
        }
        _ => value(given, &field.ty),
    }
}

fn authored(values: &Json, source: &Source) -> String {
    match source {
        Source::Struct(record) => fields(values, &record.fields, Some(record)),
        Source::Light(_) => fields(values, source.fields(values["kind"].as_str()), None),
    }
}

fn value(given: &Json, ty: &Type) -> String {
    match (given, ty) {
        (_, Type::Enum(_)) => given.to_string(),
        (_, Type::Struct(record)) => fields(given, &record.fields, Some(record)),
        (_, Type::Packed(packing)) => authored(given, &packing.source),
        (Json::Array(parts), _) => {
            let part_type = if let Type::Array(element, _) = ty { element } else { ty };
            format!("[{}]", joined(parts.iter().map(|part| value(part, part_type))))
        }
        (Json::String(word), _) if word.contains("nan") => "NaN".into(),
        (Json::String(word), _) => word.replace("inf", "Infinity"),
        _ if matches!(ty.lanes().0, Scalar::I64 | Scalar::U64) => format!("{given}n"),
        _ => given.to_string(),
    }
}
