//! One schema for many shaders, with a `[check]` table under which they all pass.
//!
//! The shaders are merged into one, which is then imported as any other is.

mod bindings;
mod clues;
mod constants;
mod explorer;
mod items;
mod limit;
mod structs;
mod survey;
mod table;
mod ties;
mod titles;

use std::collections::{BTreeMap, HashSet};
use std::path::Path;

use explorer::Reading;
use items::{Item, Use};
use limit::Filter;
pub use limit::Limit;
use survey::Survey;
use ties::Ties;

use super::draft::{Draft, Subject};
use super::losses::Losses;
use super::tables::lay_out;
use crate::check::{Checker, Options, Settings, quoted};
use crate::diagnostic::{Diagnostic, Diagnostics, Error};
use crate::foreign::{Shader, Sort, Struct, Ty};
use crate::limits;
use crate::paths::{relative, with_slashes};

/// The schema is to be in this `folder`.
pub(crate) fn import(
    options: &Options,
    limit: &Limit,
    folder: &Path,
) -> Result<(String, Vec<Diagnostic>), Error> {
    let (settings, filter) = (Settings::new(options, [].into_iter())?, Filter::new(limit)?);
    let (survey, root) = (Survey::of(&settings)?, &table::common_folder(&options.paths));
    let (readings, mut losses) = (&survey.readings[..], Losses::default());
    if readings.is_empty() {
        let none = Diagnostic::error("there is no shader to import");
        let errors = survey.unreadable.into_iter().map(|(_, error)| error).chain([none]);
        return Error::gather(errors.map(|own| Err::<(), _>(own.into())))
            .map(|_| Default::default());
    }
    let all = items::items(readings);
    let wishes = titles::of_blocks(&all, root);
    let (kept, left_out): (Vec<_>, Vec<_>) =
        all.into_iter().zip(wishes).partition(|(item, titles)| {
            let own =
                item.0.iter().flat_map(|own| [&own.block.body.name, &own.block.instance]).flatten();
            filter.keeps(
                &Vec::from_iter(own.chain(titles.first()).map(String::as_str)),
                item.files().len(),
                true,
            )
        });
    let items: Vec<Item<'_>> = kept.into_iter().map(|(item, _)| item).collect();
    losses.warnings.extend(items::likely_drifts(&items));
    let lone_structs = structs::lone(readings, &items, &filter, &mut losses);
    let bodies = items
        .iter()
        .map(|item| &*item.0[0].block.body)
        .chain(lone_structs.iter().map(|own| own.body));
    let lengths: HashSet<&str> = bodies.flat_map(names_in_lengths).collect();
    tell_of_survey(&survey, &lengths, root, &mut losses);
    let shader = merged(readings, &items, (&lengths, &filter), &mut losses);
    filter.finish()?;
    let subject = Subject {
        shader: &shader,
        titles: titles::of_blocks(&items, root),
        struct_titles: titles::of_structs(&items, lone_structs.iter().map(|own| own.body), root),
        lone_structs,
        root: Some(root),
    };
    let draft = Draft::of(&subject, &mut losses);
    if draft.is_empty() {
        return Err(Diagnostic::error(
            "these shaders have no block, struct or shared constant to import",
        )
        .into());
    }
    let text = draft.text(&losses.comments("shaders"));
    let named = items.iter().zip(draft.names.iter().map(Option::as_deref));
    let uses = named.clone().chain(left_out.iter().map(|(item, _)| (item, None)));
    let uses: Vec<_> =
        uses.flat_map(|(item, name)| item.0.iter().map(move |own| (*own, name))).collect();
    let ties = rehearsed_ties(&text, settings, (readings, &uses), &mut losses)?;
    let mut any_binding: Vec<&str> =
        named.filter(|(item, _)| item.slots().len() > 1).filter_map(|(_, name)| name).collect();
    any_binding.sort_unstable();
    let text = text
        + &table::Table { options, survey: &survey, ties: &ties, any_binding, root }.text(folder);
    if text.len() as u64 > limits::FILE_SIZE {
        let warning = Diagnostic::warning(format!(
            "this schema is over {} MiB, so it cannot be opened",
            limits::FILE_SIZE >> 20
        ));
        losses.warnings.push(warning.help("import fewer folders at once, or give `--shared`"));
    }
    let mut distinct = Diagnostics::default();
    losses.warnings.into_iter().for_each(|warning| distinct.push(warning));
    Ok((text, distinct.into_warnings()))
}

/// The matches with which these shaders pass against the `schema`. What still fails is a warning.
fn rehearsed_ties(
    schema: &str,
    settings: Settings,
    (readings, uses): (&[Reading], &[(Use<'_>, Option<&str>)]),
    losses: &mut Losses,
) -> Result<Ties, Error> {
    let layouts = [lay_out("the imported schema", schema)?];
    losses.warnings.extend(settings.idle_entries(&[]));
    let mut checker = Checker::new(&layouts, settings)?;
    let mut ties = ties::of_blocks(&mut checker, uses);
    let report = ties::rehearse(&mut checker, readings, &mut ties);
    let errors =
        report.groups().into_iter().map(|own| own.diagnostic()).filter(Diagnostic::is_error);
    losses.warnings.extend(errors.map(|own| own.into_warning("`check` will fail")));
    Ok(ties)
}

fn merged(
    readings: &[Reading],
    items: &[Item<'_>],
    (lengths, filter): (&HashSet<&str>, &Filter),
    losses: &mut Losses,
) -> Shader {
    let mut shader = Shader {
        blocks: items.iter().map(Item::block).collect(),
        constants: constants::agreed(readings, lengths, filter, losses),
        is_es: readings.iter().any(|own| own.shader.is_es),
        hlsl_api: readings.iter().find_map(|own| own.shader.hlsl_api),
        ..Shader::default()
    };
    if filter.keeps_all() {
        shader.handles = bindings::handles(readings, items, losses);
        shader.inputs = bindings::inputs(readings, losses);
        readings.iter().for_each(|own| losses.add_doubts(&own.shader));
        let unread = readings
            .iter()
            .flat_map(|own| &own.shader.unread)
            .filter(|own| own.sort == Sort::Resource);
        let names = std::collections::BTreeSet::from_iter(unread.map(|own| &own.name));
        losses.note_each("resources that could not be read are left out", names.iter());
    }
    shader
}

fn names_in_lengths(body: &Struct) -> Vec<&str> {
    let mut names = Vec::new();
    for member in body.nested_members() {
        let mut ty = &member.ty;
        while let Ty::Array { element, written_length, .. } = ty {
            names.extend(written_length.iter().flat_map(|own| own.split(' ')));
            ty = element;
        }
    }
    names
}

/// Says what was not read, and what had to be made up. `lengths` are the names that those use.
fn tell_of_survey(survey: &Survey, lengths: &HashSet<&str>, root: &Path, losses: &mut Losses) {
    let shown = |file: &Path| with_slashes(&relative(file, root));
    for (file, error) in &survey.unreadable {
        losses.note(format!("`{}` is excluded: {}", shown(file), error.message()));
        losses
            .warnings
            .push(error.clone().into_warning(&format!("`{}` is left out", file.display())));
    }
    for link in &survey.links {
        let warning = Diagnostic::warning(format!(
            "`{}` is a link to a folder, so it was not searched",
            link.display()
        ));
        losses.warnings.push(warning.help("to import it too, give its path"));
    }
    let mut guesses = BTreeMap::from_iter(survey.common_macros.iter().cloned());
    for Reading { macros, guessed, .. } in &survey.readings {
        guesses.extend(
            macros
                .iter()
                .filter(|(name, _)| guessed.contains(name) || lengths.contains(name.as_str()))
                .cloned(),
        );
    }
    if !guesses.is_empty() {
        let settings = || guesses.iter().map(|(name, value)| format!("{name}={value}"));
        losses.note_each("these values are guesses, and your build has the true ones", settings());
        let warning = Diagnostic::warning(format!(
            "lengths or bindings use macros that no shader defines, so lightgen guessed {}",
            quoted(settings())
        ));
        losses.warnings.push(warning.help("the check holds with any values, but to generate from the schema, import again with `-D NAME=VALUE`"));
    }
    for body in &survey.unreached {
        let warning = Diagnostic::warning(
            "no macros were found with which this branch can be read, so it is not checked",
        );
        let start = body
            .at(body.range.start
                ..body.range.start + body.text().find('\n').unwrap_or(body.range.len()));
        losses.warnings.push(
            warning
                .at(&start)
                .help("if your build takes it, import again with its `-D NAME=VALUE`"),
        );
        losses.note(format!(
            "the branch at `{}:{}` is not read",
            shown(&body.place().0),
            body.line()
        ));
    }
}
