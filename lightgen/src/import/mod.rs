//! `lightgen import`: a schema that lays out what shaders already have.

mod buffers;
mod comments;
mod constants;
mod draft;
mod engine;
mod groups;
mod lengths;
mod loose;
mod losses;
mod names;
mod records;
mod tables;
mod targets;
mod vertices;

use std::collections::HashSet;
use std::path::Path;

use draft::{Draft, LoneStruct, Subject};
pub use engine::Limit;
pub(crate) use engine::import as engine;
use losses::Losses;

use crate::check::Options;
use crate::diagnostic::{Diagnostic, Error};
use crate::foreign::{Reader, Trace};

/// The schema of one shader, with all that it declares.
pub(crate) fn shader(path: &Path, options: &Options) -> Result<(String, Vec<Diagnostic>), Error> {
    let shader = &Reader::new(&[]).read(path, &options.preprocessing, &mut Trace::default())?;
    let mut losses = Losses::of(shader);
    let nested: HashSet<&str> =
        shader.blocks.iter().flat_map(|own| own.body.inner_names()).collect();
    let mut subject = Subject {
        shader,
        titles: shader.blocks.iter().map(|block| buffers::titles(block, &nested)).collect(),
        struct_titles: Default::default(),
        lone_structs: LoneStruct::all_of(shader).collect(),
        root: None,
    };
    // A shader's other structs are its own business, but a header's are what it is for.
    if shader.blocks.is_empty() {
        let of_stage = shader.stage_structs.iter().filter_map(|own| own.name.as_deref());
        losses.note_each("a stage's inputs and outputs are laid out as in a buffer", of_stage);
    } else {
        let bound: HashSet<&str> =
            shader.blocks.iter().flat_map(|own| own.body.name.as_deref()).collect();
        let unheld = subject.lone_structs.drain(..).filter_map(|own| own.body.name.as_deref());
        let unheld = unheld.filter(|name| !nested.contains(name) && !bound.contains(name));
        losses.note_each("structs that no block holds are left out", unheld);
    }
    let draft = Draft::of(&subject, &mut losses);
    if draft.is_empty() {
        losses.warn(
            format!("`{}` has no block, struct or numeric constant to import", path.display()),
            None,
        );
        return Ok((format!("format = 1\n{}", losses.comments("shader")), losses.warnings));
    }
    let text = draft.text(&losses.comments("shader"));
    tables::lay_out(&format!("the schema of {}", path.display()), &text)?;
    Ok((text, losses.warnings))
}
