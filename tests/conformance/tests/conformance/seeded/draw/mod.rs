//! Random schemas.

mod functions;
mod names;
mod packings;
mod places;
mod records;
mod values;

use std::rc::Rc;

use fastrand::Rng;
use lightgen::Target;
pub use names::{Names, essence};
pub use values::Place;

use super::function::Function;
use super::model::{Enum, Length, Packing, Record, Scalar, Source, Space, Type};

const RULES: [&str; 6] = ["std140", "std430", "scalar", "wgsl", "cbuffer", "structured"];
const WORD_SCALARS: &[Scalar] =
    &[Scalar::F32, Scalar::F32, Scalar::F32, Scalar::I32, Scalar::U32, Scalar::Bool];
const HALF_SCALARS: &[Scalar] = &[Scalar::F32, Scalar::F16, Scalar::F16, Scalar::U32];
const SMALL_SCALARS: &[Scalar] =
    &[Scalar::F32, Scalar::I8, Scalar::U8, Scalar::U8, Scalar::I16, Scalar::U16];
const WIDE_SCALARS: &[Scalar] =
    &[Scalar::F32, Scalar::F16, Scalar::F64, Scalar::U64, Scalar::I64, Scalar::I32];

const TARGETS: &str =
    "targets = ['rust', 'typescript', 'cpp', 'wgsl', 'wesl', 'glsl', 'glsl-es', 'hlsl', 'spirv']\n";

const CPP_TYPES: &str = "cpp.includes = ['engine.hpp', '<glm/mat3x3.hpp>', '<glm/mat4x2.hpp>', '<glm/vec4.hpp>']\n\
    cpp.types = { vec2f = 'engine::Float2', vec3f = 'engine::Float3', vec4f = 'glm::vec4', \
    ivec2 = 'glm::ivec2', 'vec4<u32>' = 'glm::uvec4', bvec3 = 'glm::bvec3', mat3 = 'glm::mat3', \
    mat4x2f = 'glm::mat4x2' }\n";

const LIMITS: [&str; 19] = [
    "push_size",
    "uniform_size",
    "storage_size",
    "loose_vectors",
    "groups",
    "bindings",
    "struct_levels",
    "type_levels",
    "members",
    "uniform_buffers",
    "storage_buffers",
    "textures",
    "storage_textures",
    "samplers",
    "dynamic_uniforms",
    "dynamic_storage",
    "vertex_buffers",
    "locations",
    "vertex_stride",
];

/// Text that would end a comment or a string, or that rustdoc would run.
const DOCS: &[&str] = &[
    "Plain words.",
    "Ends a comment */ or starts one /* here",
    "A backslash joins lines \\",
    "Two lines,\n    the second indented.",
    "\"# and [`links`] and <tags>, größer 🔦",
];

pub struct Dice(pub Rng);

impl Dice {
    pub fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.0.usize(..choices.len())].clone()
    }

    pub fn one_in(&mut self, odds: u8) -> bool {
        self.0.u8(..odds) == 0
    }
}

pub struct Schema {
    pub text: String,
    /// What the file `common.toml` holds, where the schema imports it.
    pub imported: Option<String>,
    /// It uses the output of that file.
    pub is_linked: bool,
    pub buffers: Vec<Rc<Record>>,
    /// A struct that no buffer holds.
    pub unheld: Option<Rc<Record>>,
    pub functions: Vec<Rc<Function>>,
    pub has_twins: bool,
    pub has_awkward_names: bool,
    scalars: &'static [Scalar],
    /// Those that any struct or buffer has, by default or by choice.
    rules: Vec<&'static str>,
}

/// What has been drawn so far, and may be used by what comes next.
struct Draw<'a> {
    dice: &'a mut Dice,
    names: Names,
    scalars: &'static [Scalar],
    /// Everything is `std140`, which suits every target.
    is_portable: bool,
    rules: Vec<&'static str>,
    /// Each item's TOML, after all that it uses.
    items: Vec<String>,
    lengths: Vec<Length>,
    enums: Vec<Rc<Enum>>,
    structs: Vec<Rc<Record>>,
    packings: Vec<Rc<Packing>>,
}

/// Limits only decide what warns, so the output must be as good under any of them.
fn stated_limits(dice: &mut Dice) -> String {
    let line = |limit| {
        dice.one_in(8).then(|| format!("limits.{limit} = {}\n", dice.pick(&[0, 1, 64, i64::MAX])))
    };
    LIMITS.into_iter().filter_map(line).collect()
}

impl Schema {
    pub fn random(dice: &mut Dice, names: Names) -> Self {
        let has_small_integers = dice.0.get_seed().is_multiple_of(6);
        let is_portable = dice.one_in(3);
        let scalars = match is_portable {
            _ if has_small_integers => SMALL_SCALARS,
            true => WORD_SCALARS,
            false => dice.pick(&[WORD_SCALARS, WORD_SCALARS, HALF_SCALARS, WIDE_SCALARS]),
        };
        let mut draw = Draw {
            dice,
            names,
            scalars,
            is_portable,
            rules: Vec::new(),
            items: Vec::new(),
            lengths: Vec::new(),
            enums: Vec::new(),
            structs: Vec::new(),
            packings: Vec::new(),
        };
        draw.shared_items();
        let callee = draw.dice.one_in(3).then(|| draw.function(None));
        let shared_count = draw.items.len();

        let mut functions: Vec<_> =
            (0..draw.dice.0.u8(..3)).map(|_| draw.function(callee.as_ref())).collect();
        let buffers: Vec<_> = (0..draw.dice.pick(&[1, 1, 2])).map(|_| draw.buffer()).collect();
        let unheld = draw.dice.one_in(4).then(|| draw.unheld_struct());
        draw.functions_of_types();
        let is_free = |record: &Record| {
            record.rule.is_none() && !buffers.iter().any(|buffer| buffer.holds(&record.name))
        };
        let packed = draw.packings.iter().filter_map(|packing| packing.record.as_ref());
        let has_free = draw.structs.iter().map(Rc::as_ref).chain(packed).any(is_free);
        draw.rules.extend(has_free.then_some("std430"));

        // Importing all that is shared brings the callee, which the import can then name.
        let named = callee.filter(|callee| callee.folded.is_none() && draw.dice.0.bool());
        let imported_count = match named {
            Some(_) => shared_count,
            None if draw.dice.0.bool() => draw.dice.0.usize(..=shared_count),
            None => 0,
        };
        let (imported, own) = draw.items.split_at(imported_count);
        let is_linked = imported_count > 0 && named.is_none() && !draw.dice.one_in(3);
        let (has_twins, has_shader_text) = (draw.dice.one_in(3), draw.dice.one_in(4));
        let cpp_types = if draw.dice.one_in(3) { CPP_TYPES } else { "" };
        let mut imported = (imported_count > 0).then(|| imported.join("\n"));
        if let Some(text) = imported.as_mut().filter(|_| is_linked) {
            let has_twins = has_twins && !draw.dice.one_in(4);
            *text = format!(
                "{TARGETS}rust.repr_c = {has_twins}\n{cpp_types}{}{text}",
                cpp_options(draw.dice, has_twins)
            );
            // Its structs are laid out by themselves there.
            draw.rules.extend((!is_portable).then_some("std430"));
        }
        let import = match &named {
            Some(own) => format!(r#"{{ path = "common.toml", functions = ["{}"] }}"#, own.name),
            None if imported.is_some() => import(draw.dice, is_linked).into(),
            None => String::new(),
        };
        functions.extend(named);
        let text = format!(
            "format = 1\n{TARGETS}import = [{import}]\nrust.repr_c = {has_twins}\nrust.shader_text = {has_shader_text}\n{}{}{cpp_types}{}\n{}",
            if draw.dice.one_in(8) { "rust.plain_derives = [\"Clone\"]\n" } else { "" },
            stated_limits(draw.dice),
            cpp_options(draw.dice, has_twins),
            own.join("\n")
        );
        let has_awkward_names = draw.names.is_awkward();
        Self {
            has_awkward_names,
            text,
            imported,
            is_linked,
            buffers,
            unheld,
            functions,
            has_twins,
            scalars,
            rules: draw.rules,
        }
    }

    /// Whether some rule aligns a vector only as its lanes.
    pub fn has_tight_rule(&self) -> bool {
        ["scalar", "cbuffer", "structured"].iter().any(|rule| self.rules.contains(rule))
    }

    pub fn has_wide_scalars(&self) -> bool {
        self.scalars == WIDE_SCALARS
    }

    /// Whether the documented limits of a target leave it no excuse to refuse this schema.
    pub fn surely_suits(&self, target: Target) -> bool {
        let has_space = |space| self.buffers.iter().any(|buffer| buffer.space == Some(space));
        let is_all = |rule| self.rules.iter().all(|own| *own == rule);
        match target {
            Target::Rust | Target::Cpp => {
                // A runtime array of narrower scalars may start in the twin's tail padding.
                let mut fields = self.buffers.iter().flat_map(|buffer| &buffer.fields);
                let may_start_early = self.scalars != WORD_SCALARS
                    && fields.any(|field| matches!(field.ty, Type::Array(_, Length::Runtime)));
                !(self.has_twins && (self.has_tight_rule() || may_start_early))
            }
            Target::Wgsl | Target::Spirv => {
                let has_plain_rules = if has_space(Space::Uniform) || self.scalars == SMALL_SCALARS
                {
                    is_all("std140")
                } else {
                    !self.has_tight_rule()
                };
                !self.has_wide_scalars() && !has_space(Space::Push) && has_plain_rules
            }
            Target::TypeScript => true,
            Target::GlslEs => {
                [WORD_SCALARS, SMALL_SCALARS].contains(&self.scalars) && is_all("std140")
            }
            Target::Hlsl => self.scalars != SMALL_SCALARS || is_all("std140"),
            _ => RULES.into_iter().filter(|rule| *rule != "cbuffer").any(is_all),
        }
    }
}

impl Draw<'_> {
    /// Those that may be imported.
    fn shared_items(&mut self) {
        if self.dice.0.bool() {
            let (name, length) = (self.names.next("LENGTH_"), self.dice.0.usize(1..=3));
            self.items.push(format!("[const.{name}]\nvalue = \"{} - 1\"\n", length + 1));
            self.lengths.push(Length::Constant(name, length));
        }
        for _ in 0..self.dice.0.u8(..3) {
            let item = self.enumeration();
            self.items.push(item.to_string());
            self.enums.push(Rc::new(item));
        }
        if self.dice.0.bool() {
            let light = Source::Light(self.light());
            (0..self.dice.0.u8(1..=2)).for_each(|_| self.packing(&light));
        }
        if self.dice.one_in(4) {
            let source = Source::Struct(self.source_struct());
            self.packing(&source);
        }
        for _ in 0..self.dice.0.u8(..=3) {
            let rule = self.rule(4);
            let record = self.structure(rule);
            self.structs.push(record);
        }
    }

    fn enumeration(&mut self) -> Enum {
        let is_flags = self.dice.one_in(3);
        let mut codes = match is_flags {
            true => vec![1, 2, 8, 1 << 10, 1 << 31],
            false => vec![0, 0, 1, 2, 3, 7, 200, 1 << 24, u32::MAX],
        };
        self.dice.0.shuffle(&mut codes);
        codes.truncate(self.dice.0.usize(1..=3));
        codes.sort_unstable();
        codes.dedup();
        let name = self.names.next("Enum");
        let members = codes.into_iter().map(|code| (self.names.next("Member"), code)).collect();
        Enum { name, is_flags, members }
    }

    /// A `layout`, once in so many times unless the schema is portable.
    fn rule(&mut self, odds: u8) -> Option<&'static str> {
        let rule = match self.is_portable {
            true => Some("std140"),
            false => self.dice.one_in(odds).then(|| self.dice.pick(&RULES)),
        };
        self.rules.extend(rule);
        rule
    }

    fn doc(&mut self) -> Option<String> {
        let doc = self.dice.one_in(8).then(|| self.dice.pick(DOCS))?;
        Some(format!("doc = {}", serde_json::Value::from(doc)))
    }

    /// They are never imported, since an imported function is generated only where it is called.
    fn functions_of_types(&mut self) {
        self.items.extend(self.structs.iter().filter_map(|record| record.accessor_text()));
        for packing in &self.packings {
            let parameters = [(); 3].map(|()| self.names.next("parameter"));
            self.items.push(packing.functions_text(&parameters));
        }
    }
}

/// They change the header's names, and never the bytes.
fn cpp_options(dice: &mut Dice, has_twins: bool) -> String {
    let keys = [
        format!("namespace = \"drawn::n{}\"", dice.0.u64(..)),
        format!("repr_c = {has_twins}"),
        "shader_text = false".into(),
    ];
    keys.iter().filter(|_| dice.one_in(3)).map(|key| format!("\ncpp.{key}")).collect::<String>()
        + "\n"
}

/// The stated paths are other spellings of the usual ones.
fn import(dice: &mut Dice, is_linked: bool) -> &'static str {
    const PLAIN: &[&str] = &[r#""common.toml""#, r#"{ path = "common.toml", link = false }"#];
    const LINKED: &[&str] = &[
        r#"{ path = "common.toml", link = true }"#,
        r#"{ path = "common.toml", link = true, rust = "super::common", typescript = "./common.ts", cpp = "common.hpp", wesl = "package::common" }"#,
    ];
    dice.pick(if is_linked { LINKED } else { PLAIN })
}
