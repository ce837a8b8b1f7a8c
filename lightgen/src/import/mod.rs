//! `lightgen import`: a schema that lays out what a shader already has.

mod constants;
mod groups;
mod loose;
mod losses;
mod names;
mod records;
mod vertices;

use std::collections::BTreeSet;
use std::fmt::Write;
use std::path::Path;

use losses::Losses;
use names::Names;
use records::Records;

use crate::compile::Compiler;
use crate::diagnostic::{Diagnostic, Error};
use crate::foreign::{Block, Shader};
use crate::keyword::{Access, Memory, RuleName, Space};
use crate::layout::Layout;
use crate::layout::fit::fit;
use crate::model::Count;
use crate::naming::camel;
use crate::source::Source;
use crate::syntax;
use crate::targets::{Side, Target};

/// A schema before it is known which targets can express it.
struct Draft {
    comments: String,
    constants: String,
    structs: String,
    /// Each one's name, its keys and its fields.
    buffers: Vec<(String, String, String)>,
    groups: Vec<groups::Group>,
    vertices: String,
    targets: Vec<Target>,
}

pub(crate) fn import(shader: &Shader, path: &Path) -> Result<(String, Vec<Diagnostic>), Error> {
    let mut losses = Losses::of(shader);
    let draft = Draft::of(shader, &mut losses);
    let mut warnings = losses.warnings;
    let texts = [&draft.constants, &draft.structs, &draft.vertices];
    if texts.iter().all(|text| text.is_empty())
        && draft.buffers.is_empty()
        && draft.groups.is_empty()
    {
        warnings.push(Diagnostic::warning(format!(
            "`{}` has no block, struct or numeric constant to import",
            path.display()
        )));
        return Ok((format!("format = 1\n{}", draft.comments), warnings));
    }
    let mut compiler = Compiler::new(&[], &[])?;
    let files = syntax::load_text(
        Source { label: format!("the schema of {}", path.display()), text: draft.text(None) },
        &mut compiler.diagnostics,
    );
    Ok((draft.text(Some(&compiler.lay_out_files(&files)?)), warnings))
}

impl Draft {
    fn of(shader: &Shader, losses: &mut Losses) -> Self {
        let mut names = Names::default();
        // The blocks' own names come first.
        let titles: Vec<String> =
            shader.blocks.iter().map(|block| title(block, shader, &mut names)).collect();
        let instances: Vec<Option<String>> =
            shader.blocks.iter().map(|block| names.instance(block.instance.as_deref()?)).collect();
        let (constants, lengths) = constants::table(&shader.constants, &mut names, losses);
        let (mut records, mut buffers) = (Records::new(names, lengths), Vec::new());
        let (mut held, mut imported) = (BTreeSet::new(), Vec::new());
        for (block, name) in
            shader.blocks.iter().zip(&titles).filter(|(own, _)| own.form.is_reference)
        {
            // Nothing may point to one that will be left out.
            if Records::new(Names::default(), Default::default()).block(block).is_ok() {
                records
                    .references
                    .entry(block.body.name.clone().unwrap_or_default())
                    .or_insert(name.clone());
            }
        }
        for ((declared, name), instance) in shader.blocks.iter().zip(titles).zip(instances) {
            held.extend(
                declared.body.name.as_deref().into_iter().chain(declared.body.inner_names()),
            );
            let block = &loose::settable(declared, losses);
            match records.block(block) {
                Ok(placed) => {
                    tell_form(block, &name, instance.is_some(), losses);
                    let stated = instance.clone().filter(|_| !block.form.is_nameless);
                    let keys =
                        keys(block, &name, stated, placed.rule, placed.size) + &form_keys(block);
                    imported.push(groups::Imported {
                        block: declared,
                        name: name.clone(),
                        instance,
                    });
                    buffers.push((name, keys, placed.fields));
                }
                Err(cause) => {
                    losses.left_out(&format!("`{name}`"), block.body.span.as_ref(), &cause)
                }
            }
        }
        // A shader's other structs are its own business, but a header's are what it is for.
        let rule = if shader.is_es { RuleName::Std140 } else { RuleName::Std430 };
        let structs = shader.structs.iter();
        let structs = structs
            .filter_map(|forms| forms.iter().find(|(own, _)| *own == rule).or(forms.first()));
        if shader.blocks.is_empty() {
            for (own, body) in structs {
                let is_hlsl = shader.hlsl_api.is_some();
                let rule = if is_hlsl { records::best_rule(body, *own) } else { Ok(*own) };
                let rule = if shader.has_registers() { Ok(*own) } else { rule };
                let declared = rule.and_then(|rule| {
                    records.structure(body, rule, body.size, shader.is_es || is_hlsl)
                });
                if let Err(cause) = declared {
                    let subject = format!("struct `{}`", body.name.as_deref().unwrap_or_default());
                    losses.left_out(&subject, body.span.as_ref(), &cause);
                }
            }
            let of_stage = shader.stage_structs.iter().filter_map(|own| own.name.as_deref());
            losses.note_each("a stage's inputs and outputs are laid out as in a buffer", of_stage);
        } else {
            let unheld = structs.filter_map(|(_, own)| own.name.as_deref());
            let unheld = unheld.filter(|name| !held.contains(name));
            losses.note_each("structs that no block holds are left out", unheld);
        }
        std::mem::take(&mut records.renamings).into_iter().for_each(|note| losses.note(note));
        let groups = groups::groups(shader, &imported, &mut records.names, losses);
        let vertices = vertices::tables(&shader.inputs, &mut records.names, losses);
        let has_loose = shader.blocks.iter().any(|block| block.space == Space::Loose);
        let targets = [Target::Rust, Target::Wgsl, Target::Glsl]
            .into_iter()
            .chain((shader.is_es || has_loose).then_some(Target::GlslEs))
            .chain(shader.hlsl_api.map(|_| Target::Hlsl));
        Self {
            comments: losses.comments(),
            constants,
            structs: records.text,
            buffers,
            groups,
            vertices,
            targets: targets.collect(),
        }
    }

    /// With a `layout`, each buffer has only the targets that can express it.
    fn text(&self, layout: Option<&Layout>) -> String {
        let expresses = |target: &Target, buffer: Option<&str>| {
            let capabilities = target.capabilities();
            if capabilities.side == Side::Host {
                return true;
            }
            layout.is_none_or(|layout| {
                fit(
                    &layout.select(Side::Shader, |own| Some(own.name().value.as_str()) == buffer),
                    capabilities,
                    &Default::default(),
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

        let mut text = format!("format = 1\n{}{}", list(&all), self.comments);
        if !self.constants.is_empty() {
            _ = write!(text, "\n[const]\n{}", self.constants);
        }
        text += &self.structs;
        for ((name, keys, fields), own) in self.buffers.iter().zip(&own) {
            _ = write!(
                text,
                "\n[buffer.{name}]\n{keys}{}{fields}",
                if *own == all { String::new() } else { list(own) }
            );
        }
        for group in &self.groups {
            let of_buffers =
                self.buffers.iter().zip(&own).filter(|(own, _)| group.buffers.contains(&own.0));
            let suits = |target: &Target| {
                !group.lacking.contains(target)
                    && of_buffers.clone().all(|(_, own)| own.contains(target))
            };
            let own: Vec<Target> = all.iter().copied().filter(suits).collect();
            text += &group.text;
            text.extend((own != all).then(|| list(&own)));
        }
        text + &self.vertices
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
    // A structured buffer's array takes its variable's name, which the buffer then cannot have.
    let instance = block.instance.as_deref().map(|own| match camel(own) {
        same if same == own && block.form.is_nameless => same + "Buffer",
        other => other,
    });
    let wishes =
        [block.body.name.as_ref().filter(|name| !is_nested(name)), instance.as_ref(), Some(&place)];
    names.item(wishes.into_iter().flatten().map(String::as_str))
}

/// Says what the buffer `name` does not keep of how its block is declared.
fn tell_form(block: &Block, name: &str, has_instance: bool, losses: &mut Losses) {
    if !block.extras.is_empty() {
        let extras = block.extras.join(", ");
        let message = format!("`{name}` is imported without what no schema can state: {extras}");
        losses.warn(message, block.body.span.as_ref());
    }
    match &block.instance {
        Some(own) if !has_instance => {
            losses.note(format!("`{name}` cannot keep the name of its instance, `{own}`"))
        }
        None if block.space != Space::Loose
            && !block.form.is_nameless
            && !block.form.is_reference =>
        {
            losses.note(format!("`{name}` has no instance name, but generated shaders give it one"))
        }
        _ => {}
    }
    if let Some(own) = block.body.name.as_ref().filter(|own| *own != name) {
        losses.note(format!("block `{own}` is called `{name}`"));
    }
}

fn keys(block: &Block, name: &str, instance: Option<String>, rule: RuleName, size: u64) -> String {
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

fn form_keys(Block { form, space, access, .. }: &Block) -> String {
    // What can be neither read nor written is taken to be read-only.
    let is_kept = |own: &&Memory| {
        *space == Space::Storage && (**own != Memory::WriteOnly || *access == Access::ReadWrite)
    };
    let memory: Vec<String> = form.memory.iter().filter(is_kept).map(Memory::to_string).collect();
    let is_bound = *space != Space::Push && !form.is_reference;
    let keys = [
        form.is_nameless.then(|| "instance = false".into()),
        (!memory.is_empty()).then(|| format!("memory = {memory:?}")),
        form.array.filter(|_| is_bound).map(|count| match count {
            Count::Fixed(length) => format!("array = {length}"),
            Count::Unbounded => "array = true".into(),
        }),
        form.is_reference.then(|| "reference = true".into()),
        form.reference_align.map(|align| format!("reference_align = {align}")),
    ];
    keys.into_iter().flatten().map(|line| line + "\n").collect()
}
