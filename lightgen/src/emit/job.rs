//! What every target is given, and what a shader language gives back.

use crate::diagnostic::Diagnostics;
use crate::layout::fit::{Bodies, Fitted, Misfit, fit};
use crate::layout::{Layout, Linked, Selection, guarantees};
use crate::output::Origin;
use crate::source::Name;
use crate::targets::{Side, Target};

/// One schema, and the targets asked of it.
pub(crate) struct Job<'a> {
    pub layout: &'a Layout,
    pub origin: &'a Origin,
    pub targets: &'a [Target],
}

/// A schema in one shader language. Hosts quote it.
pub(crate) struct ShaderText {
    pub target: Target,
    /// Constants, structs and functions.
    pub common: String,
    /// By name: the file of each buffer, group, vertex and pipeline.
    pub blocks: Vec<(String, String)>,
}

impl<'a> Job<'a> {
    pub(super) fn select(&self, target: Target) -> Selection<'a> {
        self.layout
            .select(target.capabilities().side, |buffer| buffer.is_for(target))
            .for_target(target)
    }

    pub(super) fn linked(&self, target: Target) -> Linked<'a> {
        self.layout.linked(target.capabilities().side, |buffer| buffer.is_for(target))
    }

    /// What it does not take from a linked schema.
    pub(super) fn own(&self, target: Target) -> Selection<'a> {
        self.select(target).without(&self.linked(target))
    }

    pub(super) fn stamp(&self) -> String {
        self.layout.stamp(self.origin.stem())
    }

    /// Declarations for `target`, or errors that say how to do without them.
    pub(super) fn fit(
        &self,
        selection: &Selection<'a>,
        target: Target,
        linked: &Bodies,
        diagnostics: &mut Diagnostics,
    ) -> Option<Fitted<'a>> {
        match fit(selection, target.capabilities(), linked) {
            Ok(fitted) => {
                guarantees::check(
                    (selection, &fitted),
                    target,
                    &self.layout.schema.limits,
                    diagnostics,
                );
                Some(fitted)
            }
            Err(misfits) => {
                for misfit in misfits {
                    let opt_out = self.opt_out(target, &misfit);
                    diagnostics.push(misfit.into_error(&description(target), &opt_out));
                }
                None
            }
        }
    }

    /// The files of a shader language, each under the marker.
    pub(super) fn shader_text<'b>(
        &self,
        target: Target,
        common: &str,
        blocks: impl Iterator<Item = (&'b Name, String)>,
    ) -> ShaderText {
        let marked = |text: &str| match text {
            "" => self.origin.marker_comment(),
            _ => format!("{}\n{text}", self.origin.marker_comment()),
        };
        let blocks = blocks.map(|(name, text)| (name.value.clone(), marked(&text)));
        ShaderText { target, common: marked(common), blocks: blocks.collect() }
    }

    /// How to stop asking `target` for what it cannot express.
    fn opt_out(&self, target: Target, misfit: &Misfit) -> String {
        let is_made_from_it = |other: &&Target| other.capabilities().made_from == Some(target);
        let affected = [&target].into_iter().chain(self.targets.iter().find(is_made_from_it));
        let affected =
            affected.map(|target| format!("`{target}`")).collect::<Vec<_>>().join(" and ");
        match (target.capabilities().side, misfit.buffers.as_slice()) {
            (Side::Host, _) => "turn off `repr_c`".into(),
            (Side::Shader, []) => format!("leave {affected} out of the schema's `targets`"),
            (Side::Shader, buffers) => format!(
                "give buffer `{}` a `targets` list without {affected}",
                buffers.join("` and `")
            ),
        }
    }
}

/// What an error says cannot express something.
fn description(target: Target) -> String {
    match (target.capabilities().side, target.capabilities().made_from) {
        (Side::Host, _) => "a `#[repr(C)]` twin".into(),
        (Side::Shader, None) => format!("target `{target}`"),
        (Side::Shader, Some(source)) => {
            format!("target `{target}`, which is made from {},", source.capabilities().language)
        }
    }
}
