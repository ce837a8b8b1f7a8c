//! `lightgen import`: a schema that lays out what a shader already has.

mod loose;
mod names;
mod records;

use std::collections::BTreeMap;
use std::fmt::Write;
use std::path::Path;

use names::Names;
use records::Records;

use crate::compile::Compiler;
use crate::diagnostic::{Diagnostic, Error};
use crate::emit::naming::camel;
use crate::foreign::{Block, Number, Shader};
use crate::keyword::{Access, Rule, Scalar, Space, Target};
use crate::layout::fit::{Dialect, fit};
use crate::layout::{Layout, Side};
use crate::model::Shape;
use crate::source::Source;
use crate::syntax;

/// A schema before it is known which targets can express it.
struct Draft {
    constants: String,
    structs: String,
    /// Each one's name, its keys and its fields.
    buffers: Vec<(String, String, String)>,
    targets: Vec<Target>,
}

pub(crate) fn import(shader: &Shader, path: &Path) -> Result<(String, Vec<Diagnostic>), Error> {
    let mut warnings: Vec<Diagnostic> =
        shader.blocks.iter().flat_map(|block| block.hazards.clone()).collect();
    let draft = Draft::of(shader, &mut warnings);
    if draft.constants.is_empty() && draft.structs.is_empty() && draft.buffers.is_empty() {
        warnings.push(Diagnostic::warning(format!(
            "`{}` has no block, struct or numeric constant to import",
            path.display()
        )));
        return Ok(("format = 1\n".into(), warnings));
    }
    let mut compiler = Compiler::new(&[])?;
    let files = syntax::load_text(
        Source { label: format!("the schema of {}", path.display()), text: draft.text(None) },
        &mut compiler.diagnostics,
    );
    Ok((draft.text(Some(&compiler.lay_out_files(&files)?)), warnings))
}

impl Draft {
    fn of(shader: &Shader, warnings: &mut Vec<Diagnostic>) -> Self {
        let mut names = Names::default();
        // The blocks' own names come first.
        let titles: Vec<String> =
            shader.blocks.iter().map(|block| title(block, shader, &mut names)).collect();
        let instances: Vec<Option<String>> =
            shader.blocks.iter().map(|block| names.instance(block.instance.as_deref()?)).collect();
        let (mut constants, mut lengths) = (String::new(), BTreeMap::new());
        for constant in &shader.constants {
            if let Some(value) =
                spell(&constant.value).filter(|_| names.take_constant(&constant.name))
            {
                _ = writeln!(constants, "{} = {value}", constant.name);
                lengths.extend(constant.value.count().map(|count| (constant.name.as_str(), count)));
            }
        }
        let (mut records, mut buffers) = (Records::new(names, lengths), Vec::new());
        for ((block, name), instance) in shader.blocks.iter().zip(titles).zip(instances) {
            let block = &loose::settable(block, warnings);
            match records.block(block) {
                Ok(placed) => buffers.push((
                    name.clone(),
                    keys(block, &name, instance, placed.rule, placed.size),
                    placed.fields,
                )),
                Err(cause) => warnings.push(block.body.span.iter().fold(
                    Diagnostic::warning(format!("`{name}` is left out: {cause}")),
                    Diagnostic::at,
                )),
            }
        }
        // A shader's other structs are its own business, but a header's are what it is for.
        let rule = if shader.is_es { Rule::Std140 } else { Rule::Std430 };
        for forms in shader.structs.iter().filter(|_| shader.blocks.is_empty()) {
            if let Some((own, body)) = forms.iter().find(|(own, _)| *own == rule).or(forms.first())
            {
                _ = records.structure(body, *own, body.size, shader.is_es);
            }
        }
        let has_loose = shader.blocks.iter().any(|block| block.space == Space::Loose);
        let targets = [Target::Rust, Target::Wgsl, Target::Glsl]
            .into_iter()
            .chain((shader.is_es || has_loose).then_some(Target::GlslEs));
        Self { constants, structs: records.text, buffers, targets: targets.collect() }
    }

    /// With a `layout`, each buffer has only the targets that can express it.
    fn text(&self, layout: Option<&Layout>) -> String {
        let expresses = |target: &Target, buffer: Option<&str>| {
            let dialect = match target {
                Target::Wgsl => Dialect::Wgsl,
                Target::Glsl => Dialect::Glsl,
                Target::GlslEs => Dialect::GlslEs,
                _ => return true,
            };
            layout.is_none_or(|layout| {
                fit(
                    &layout.select(Side::Shader, |own| Some(own.name().value.as_str()) == buffer),
                    dialect,
                )
                .is_ok()
            })
        };
        let list = |targets: &[Target]| {
            format!("targets = {:?}\n", targets.iter().map(Target::to_string).collect::<Vec<_>>())
        };
        let of_buffer = |name: &str| {
            self.targets
                .iter()
                .copied()
                .filter(|target| expresses(target, Some(name)))
                .collect::<Vec<_>>()
        };
        let own: Vec<Vec<Target>> = self.buffers.iter().map(|(name, ..)| of_buffer(name)).collect();
        let is_used = |target: &Target| {
            expresses(target, None)
                && (own.is_empty() || own.iter().flatten().any(|used| used == target))
        };
        let all: Vec<Target> = self.targets.iter().copied().filter(is_used).collect();

        let mut text = format!("format = 1\n{}", list(&all));
        if !self.constants.is_empty() {
            _ = write!(text, "\n[const]\n{}", self.constants);
        }
        text += &self.structs;
        for ((name, keys, fields), own) in self.buffers.iter().zip(own) {
            _ = write!(
                text,
                "\n[buffer.{name}]\n{keys}{}{fields}",
                if own == all { String::new() } else { list(&own) }
            );
        }
        text
    }
}

fn title(block: &Block, shader: &Shader, names: &mut Names) -> String {
    let place = match (block.space, block.slot) {
        (Space::Loose, _) => "Uniforms".into(),
        (_, Some((set, binding))) => format!("Set{set}Binding{binding}"),
        (space, None) => camel(&space.to_string()),
    };
    // In WGSL a block's struct may also be a member of another.
    let is_nested = |name: &&String| {
        shader.blocks.iter().any(|other| other.body.inner_names().contains(&name.as_str()))
    };
    let instance = block.instance.as_deref().map(camel);
    let wishes =
        [block.body.name.as_ref().filter(|name| !is_nested(name)), instance.as_ref(), Some(&place)];
    names.item(wishes.into_iter().flatten().map(String::as_str))
}

fn keys(block: &Block, name: &str, instance: Option<String>, rule: Rule, size: u64) -> String {
    let mut keys = format!("space = \"{}\"\n", block.space);
    let mut add = |key: &str, value: Option<String>| {
        keys.extend(value.map(|value| format!("{key} = {value}\n")))
    };
    add("layout", (block.space != Space::Loose).then(|| format!("\"{rule}\"")));
    add("group", block.slot.map(|(set, _)| set.to_string()));
    add("binding", block.slot.map(|(_, binding)| binding.to_string()));
    add("instance", instance.map(|instance| format!("{instance:?}")));
    add(
        "aliases",
        block
            .body
            .name
            .as_ref()
            .filter(|own| *own != name && syntax::is_identifier(own))
            .map(|own| format!("[{own:?}]")),
    );
    add("access", (block.access == Access::ReadWrite).then(|| format!("\"{}\"", block.access)));
    add("size", (size > 0 && block.space != Space::Loose).then(|| size.to_string()));
    add(
        "max_size",
        block
            .space
            .portable_size()
            .filter(|portable| size > *portable)
            .map(|_| size.next_power_of_two().to_string()),
    );
    keys
}

/// `None` if no constant of a schema could be it.
fn spell(number: &Number) -> Option<String> {
    let lane = |lane: &f64| match number.scalar {
        Scalar::Bool => Some((*lane != 0.0).to_string()),
        Scalar::I32 if *lane < 0.0 => (*lane >= i32::MIN.into()).then(|| lane.to_string()),
        Scalar::I32 | Scalar::U32 => {
            (0.0..=u32::MAX.into()).contains(lane).then(|| lane.to_string())
        }
        Scalar::F32 => (*lane as f32).is_finite().then(|| format!("{:?}", *lane as f32)),
        _ => None,
    };
    let lanes: Vec<String> = number.lanes.iter().map(lane).collect::<Option<_>>()?;
    let ty = Shape::of_lanes(lanes.len()).spell(&number.scalar.to_string());
    match (&lanes[..], number.scalar) {
        ([only], Scalar::U32) => Some(format!("{{ type = \"{ty}\", value = {only} }}")),
        ([only], _) => Some(only.clone()),
        ([_, _] | [_, _, _] | [_, _, _, _], _) if !number.is_matrix => {
            Some(format!("{{ type = \"{ty}\", value = [{}] }}", lanes.join(", ")))
        }
        _ => None,
    }
}
