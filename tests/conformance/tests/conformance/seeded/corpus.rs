//! The corpus: for each seed a folder with a schema, and with JSON and bytes for each buffer.

use std::fs;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use fastrand::Rng;
use lightgen::{Builder, Error, Output, Target, commands};
use lightgen_conformance::Generated;
use serde_json::Value as Json;

use super::draw::{Dice, Names, Place, Schema};
use super::model::{Field, Keys, Record, Space, Type};
use super::oracle::{Overflow, Reading, readings};

const TARGETS: [Target; 8] = [
    Target::Rust,
    Target::TypeScript,
    Target::Cpp,
    Target::Wgsl,
    Target::Glsl,
    Target::GlslEs,
    Target::Hlsl,
    Target::Spirv,
];
/// The least that Vulkan guarantees.
const PUSH_LIMIT: u64 = 128;
/// It keeps shaders quick to compile.
const SIZE_LIMIT: u64 = 4096;

pub struct Case {
    pub seed: u64,
    pub folder: PathBuf,
    pub schema: Schema,
    pub samples: Vec<Sample>,
    /// For each target that does not refuse the schema.
    outputs: Vec<(Target, Generated)>,
}

/// One buffer with one set of values.
pub struct Sample {
    pub buffer: Rc<Record>,
    /// The struct that no buffer of the schema holds. `buffer` is then a holder of it alone, in a
    /// schema of its own, which stands for a block that a user writes by hand.
    pub unheld: Option<Rc<Record>>,
    pub builder: Builder,
    pub values: Json,
    /// `None` where the values overflow a list, so that every host must refuse them.
    pub packed: Option<Packed>,
}

pub struct Packed {
    pub bytes: Vec<u8>,
    pub file: PathBuf,
    pub readings: Vec<Reading>,
}

impl Case {
    /// Two cases in three have awkward names.
    pub fn new(seed: u64, folder: &Path) -> Self {
        let mut dice = Dice(Rng::with_seed(seed));
        _ = fs::remove_dir_all(folder);
        fs::create_dir_all(folder).unwrap();
        // Few drawn buffers can be loose uniforms, so some seeds draw until they have one.
        let is_wanted = |schema: &Schema| {
            let is_loose = |buffer: &Rc<Record>| buffer.space == Some(Space::Loose);
            (!seed.is_multiple_of(20) || schema.buffers.iter().any(is_loose))
                && is_usable(schema, folder)
        };
        let structure = std::iter::repeat_with(|| dice.0.u64(..))
            .find(|structure| is_wanted(&draw(*structure, Names::plain())))
            .unwrap();
        let generated = |names| {
            let schema = draw(structure, names);
            generate(&schema, folder).map(|outputs| (schema, outputs))
        };
        // lightgen may refuse awkward names, but then it must take the same schema with others.
        let attempts = if seed.is_multiple_of(3) { 0 } else { 8 };
        let awkward = (0..attempts).find_map(|_| generated(Names::awkward(dice.0.u64(..))).ok());
        let plain = || generated(Names::plain()).unwrap_or_else(|error| panic!("{error}"));
        let (schema, outputs) = awkward.unwrap_or_else(plain);

        let buffers = schema.buffers.iter().map(|buffer| (Rc::clone(buffer), None));
        let holder =
            schema.unheld.iter().map(|held| (Rc::new(holder(held)), Some(Rc::clone(held))));
        let samples = buffers.chain(holder).map(|(buffer, unheld)| {
            let values = dice.record(&buffer, Place::Json);
            Sample::new(buffer, unheld, values, folder)
        });
        Self { seed, folder: folder.into(), samples: samples.collect(), schema, outputs }
    }

    /// The output of copies of its files, which have these names.
    pub fn renamed(&self, [own, linked]: [&str; 2], target: Target) -> Result<Output, Error> {
        let save = |stem: &str, text: &str| {
            let file = self.folder.join(format!("{stem}.toml"));
            fs::write(&file, text).unwrap();
            file
        };
        let (mut builder, mut text) = (Builder::new().target(target), self.schema.text.clone());
        if let Some(imported) = self.schema.imported.as_ref().filter(|_| self.schema.is_linked) {
            builder = builder.schema(save(linked, imported));
            text = text
                .replace("\"common.", &format!("\"{linked}."))
                .replace("package::common", &format!("package::{linked}"));
        }
        builder.schema(save(own, &text)).generate()
    }

    pub fn output(&self, target: Target) -> Option<&Generated> {
        self.outputs.iter().find(|(own, _)| *own == target).map(|(_, generated)| generated)
    }
}

fn draw(structure: u64, names: Names) -> Schema {
    Schema::random(&mut Dice(Rng::with_seed(structure)), names)
}

fn save(schema: &Schema, folder: &Path) -> PathBuf {
    let holder = schema
        .unheld
        .iter()
        .map(|held| ("holder.toml", format!("import = [\"case.toml\"]\n\n{}", holder(held))));
    let imported = schema.imported.iter().map(|text| ("common.toml", text.clone()));
    for (name, text) in holder.chain(imported).chain([("case.toml", schema.text.clone())]) {
        fs::write(folder.join(name), text).unwrap();
    }
    folder.join("case.toml")
}

/// The generator knows no offset, so it may draw what has two layouts or is too large.
fn is_usable(schema: &Schema, folder: &Path) -> bool {
    const EXCUSES: [&str; 4] = [
        "would have two layouts",
        "it holds over",
        "twin cannot express",
        "cannot be a loose uniform",
    ];
    let builder = Builder::new().schema(save(schema, folder));
    let holder = schema.unheld.iter().map(|_| Builder::new().schema(folder.join("holder.toml")));
    let fits = |builder: Builder| {
        let layout: Json =
            serde_json::from_str(&commands::layout_report(&builder, true)?.content).unwrap();
        Ok(layout["buffers"].as_object().unwrap().values().all(|buffer| {
            let limit = if buffer["space"] == "push" { PUSH_LIMIT } else { SIZE_LIMIT };
            buffer["size"].as_u64().unwrap() <= limit
        }))
    };
    let twins = (!schema.surely_suits(Target::Rust)).then(|| {
        let linked = schema.is_linked.then(|| folder.join("common.toml"));
        linked.into_iter().fold(builder.clone(), Builder::schema).target(Target::Rust)
    });
    let sizes = [builder].into_iter().chain(holder).map(fits);
    sizes.chain(twins.into_iter().map(|builder| builder.generate().map(|_| true))).all(|outcome| {
        outcome.unwrap_or_else(|error: Error| {
            assert!(EXCUSES.iter().any(|excuse| error.to_string().contains(excuse)), "{error}");
            false
        })
    })
}

/// Fails the test on any error but two kinds. A target may refuse what it is documented to, and
/// any other located error is returned, since it may be a fair refusal of a name.
fn generate(schema: &Schema, folder: &Path) -> Result<Vec<(Target, Generated)>, String> {
    let (file, mut outputs) = (save(schema, folder), Vec::new());
    let links = Vec::from_iter(schema.is_linked.then(|| folder.join("common.toml")));
    for target in TARGETS {
        match Generated::with_links(&file, &links, &[target]).map_err(|error| error.to_string()) {
            Ok(generated) => outputs.push((target, generated)),
            Err(error) if error.contains("cannot express") => {
                assert!(!schema.surely_suits(target), "{error}");
            }
            Err(error) => {
                assert!(
                    error.contains(".toml:") && !error.contains("a bug in lightgen"),
                    "{error}"
                );
                return Err(error);
            }
        }
    }
    Ok(outputs)
}

fn holder(held: &Rc<Record>) -> Record {
    Record {
        name: "Holder".into(),
        space: Some(Space::Storage { is_written: false }),
        rule: held.rule,
        fields: vec![Field::plain("held".into(), Type::Struct(Rc::clone(held)))],
        accessor: None,
        keys: Keys::new(),
    }
}

impl Sample {
    /// The bytes are those of `lightgen pack`. The oracle judges them, through every driver.
    fn new(buffer: Rc<Record>, unheld: Option<Rc<Record>>, values: Json, folder: &Path) -> Self {
        let schema = folder.join(if unheld.is_some() { "holder.toml" } else { "case.toml" });
        let (builder, json) =
            (Builder::new().schema(schema), folder.join(format!("{}.json", buffer.name)));
        fs::write(&json, format!("{values:#}\n")).unwrap();
        let packed =
            match (commands::pack(&builder, &buffer.name, &json), readings(&buffer, &values)) {
                (Ok(answer), Ok(readings)) => {
                    let file = json.with_extension("bin");
                    fs::write(&file, &answer.content).unwrap();
                    Some(Packed { bytes: answer.content, file, readings })
                }
                (Ok(_), Err(Overflow)) => {
                    panic!("`pack` took too many entries for `{}`", buffer.name)
                }
                (Err(error), Err(Overflow)) if error.to_string().contains("entries") => None,
                (Err(error), _) => panic!("{error}"),
            };
        Self { buffer, unheld, builder, values, packed }
    }
}
