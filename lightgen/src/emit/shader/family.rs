//! Declares a schema after those that it links, so that it repeats nothing of theirs.

use std::collections::{HashMap, HashSet};

use super::declarations::Shader;
use super::declare::{Inheritance, declare};
use super::language::Language;
use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::emit::job::Job;
use crate::emit::unbindable;
use crate::layout::fit::Fitted;
use crate::layout::{Link, Selection};
use crate::naming::{Vocabulary, plain_stem};
use crate::output::need_comment;
use crate::targets::{Files, Target};

/// A schema and those that it links, in one language.
pub(super) struct Family<'a> {
    /// Each follows those that it links itself.
    pub linked: Vec<Relative<'a>>,
    pub own: Shader<'a>,
    pub vocabulary: Vocabulary,
}

pub(super) struct Relative<'a> {
    pub link: &'a Link,
    pub shader: Shader<'a>,
    vocabulary: Vocabulary,
}

/// One language, and how it spells the names of the schema with a given stem.
pub(super) struct Dialect<'a> {
    pub target: Target,
    pub language: Language,
    pub vocabulary: &'a dyn Fn(&str, &Selection<'_>, &Fitted<'_>, &mut Diagnostics) -> Vocabulary,
}

impl<'a> Family<'a> {
    pub fn declare(
        job: &Job<'a>,
        dialect: &Dialect<'_>,
        diagnostics: &mut Diagnostics,
    ) -> Option<Self> {
        let mut linked: Vec<Relative<'a>> = Vec::new();
        for link in &job.layout.links {
            // Its warnings belong to the run that generates it.
            let mut found = Diagnostics::default();
            let theirs = Job { layout: &link.layout, ..*job };
            let declared = declare_one(&theirs, &link.stem, &linked, dialect, &mut found);
            if let Some(error) = found.first_error() {
                diagnostics.push(error.clone().label(&link.span, "linked here"));
                return None;
            }
            let (shader, vocabulary) = declared?;
            linked.push(Relative { link, shader, vocabulary });
        }
        unbindable::refuse(&job.select(dialect.target), dialect.target, diagnostics);
        let (own, vocabulary) = declare_one(job, job.origin.stem(), &linked, dialect, diagnostics)?;
        let family = Self { linked, own, vocabulary };
        family.refuse_shared_names(job.origin.stem(), dialect.target, diagnostics);
        Some(family)
    }

    pub fn links(&self) -> impl Iterator<Item = &'a Link> {
        self.linked.iter().map(|relative| relative.link)
    }

    /// The linked ones first, as they are joined.
    pub fn in_order(&self) -> impl Iterator<Item = &Shader<'a>> {
        self.linked.iter().map(|relative| &relative.shader).chain([&self.own])
    }

    /// False where only modules keep the linked schemas' names apart.
    pub fn can_be_joined(&self) -> bool {
        let mut seen = HashSet::new();
        self.linked
            .iter()
            .flat_map(|relative| relative.shader.common_names())
            .all(|name| seen.insert(name))
    }

    /// The comments that open a common file.
    pub fn needs(&self, target: Target) -> String {
        self.links().map(|link| need_comment(&link.stem, target)).collect()
    }

    /// One shader may hold them all, and so no two may declare one name.
    fn refuse_shared_names(&self, stem: &str, target: Target, diagnostics: &mut Diagnostics) {
        let capabilities = target.capabilities();
        let mut refuse = |name: &str, earlier: &Link, later: &str, help: &str| {
            let (earlier_stem, language) = (&earlier.stem, capabilities.language);
            let message = format!(
                "the schemas `{earlier_stem}` and `{later}` both declare `{name}` in {language}"
            );
            diagnostics
                .push(Diagnostic::error(message).label(&earlier.span, "linked here").help(help));
        };
        // Guards merge what two linked schemas declare alike, and modules keep it apart.
        let must_differ = matches!(capabilities.files, Files::Concatenated | Files::OneBinary);
        let (mut owners, mut variables) = (HashMap::new(), HashMap::new());
        for Relative { link, shader, .. } in &self.linked {
            let shared = shader.names().find_map(|name| Some((name, *owners.get(name)?)));
            if let Some((name, earlier)) = shared.filter(|_| must_differ) {
                refuse(name, earlier, &link.stem, "have one of them link the other");
            }
            owners.extend(shader.names().map(|name| (name, *link)));
            variables.extend(shader.variables().map(|name| (name, *link)));
        }
        let names = self.own.names().map(|name| (name, owners.get(name).or(variables.get(name))));
        for (name, earlier) in
            names.chain(self.own.variables().map(|name| (name, owners.get(name))))
        {
            earlier.iter().for_each(|earlier| refuse(name, earlier, stem, "rename one of them"));
        }
    }
}

/// `earlier` has all that the job's schema links, and maybe others.
fn declare_one<'a>(
    job: &Job<'a>,
    stem: &str,
    earlier: &[Relative<'_>],
    dialect: &Dialect<'_>,
    diagnostics: &mut Diagnostics,
) -> Option<(Shader<'a>, Vocabulary)> {
    let is_linked =
        |relative: &&Relative<'_>| job.layout.links.iter().any(|link| link.is(relative.link));
    let relatives = || earlier.iter().filter(is_linked);
    let mut inherited = Inheritance::default();
    // In reverse, so that the first to declare something is the one that is used.
    for Relative { shader, .. } in relatives().rev() {
        inherited.known.inherit(&shader.known);
        inherited.names.extend(shader.names().chain(shader.variables()));
        // Another schema that links the same one may need the same helper.
        inherited.helper_suffix = format!("_in_{}", plain_stem(stem));
    }
    let (selection, linked) = (job.select(dialect.target), job.linked(dialect.target));
    let fitted = job.fit(&selection, dialect.target, &inherited.known.bodies, diagnostics)?;
    let mut vocabulary = (dialect.vocabulary)(stem, &selection, &fitted, diagnostics);
    relatives().for_each(|relative| vocabulary.inherit(&relative.vocabulary));
    for Relative { link, vocabulary: theirs, .. } in relatives() {
        for name in selection.from(link, &linked).headers().map(|header| &header.name) {
            if vocabulary.global(&name.value) != theirs.global(&name.value) {
                let message = format!(
                    "`{stem}` needs the name `{name}` for something else in {}",
                    vocabulary.language
                );
                diagnostics.push(Diagnostic::error(message).at(&name.span).help("rename it"));
            }
        }
    }
    let own = selection.without(&linked);
    Some((
        declare(&own, &fitted, inherited, &dialect.language, &vocabulary, diagnostics),
        vocabulary,
    ))
}
