//! The flags and the schemas' `[check]` tables, as one.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::globs::{Glob, Globs};
use super::matches::{Match, Matches, STRUCT_KEY};
use super::options::Options;
use crate::diagnostic::Diagnostic;
use crate::foreign::{Macros, Preprocessing, Search};
use crate::keyword::HlslApi;
use crate::paths::{absolute, tidy};
use crate::source::{Name, Source, Span};
use crate::syntax::{CheckTable, is_identifier};

type Result<T> = std::result::Result<T, Diagnostic>;

#[derive(Default)]
pub(crate) struct Settings {
    pub paths: Vec<PathBuf>,
    pub matches: Matches,
    /// The buffers that each shader binds where it likes.
    pub any_binding: Vec<Name>,
    flags: Preprocessing,
    /// The tables' paths, which are absolute.
    listed: HashSet<PathBuf>,
    /// The folders in which the tables' globs were expanded.
    pub(super) expanded: Vec<PathBuf>,
    /// What those globs match and is no shader, and the folders that could not be read.
    passed_over: Search,
    excluded: Globs<()>,
    include_dirs: Globs<Vec<PathBuf>>,
    macros: Globs<Macros>,
    variants: Globs<Vec<Macros>>,
    hlsl_apis: Globs<HlslApi>,
    pub warnings: Vec<Diagnostic>,
}

fn macros(written: &[Name]) -> Result<Macros> {
    let each = written.iter().map(|own| {
        let (name, value) = own.value.split_once('=').unwrap_or((&own.value, "1"));
        // A macro may have parameters.
        match is_identifier(name.split('(').next().unwrap_or_default().trim()) {
            true => Ok((name.trim().into(), value.trim().into())),
            false => Err(Diagnostic::error(format!("`{own}` is no macro"))
                .at(&own.span)
                .help("write `NAME` or `NAME=VALUE`, one to a string")),
        }
    });
    each.collect()
}

fn parse_match(written: &Name) -> Result<Match> {
    let error =
        |help| Diagnostic::error(format!("`{written}` is no match")).at(&written.span).help(help);
    let (key, buffer) = written
        .value
        .split_once('=')
        .ok_or_else(|| error("write `BLOCK=BUFFER`, or `BLOCK=` to leave it out"))?;
    let (buffer, condition) = buffer.split_once(" if ").unwrap_or((buffer, ""));
    let condition = condition
        .split(',')
        .filter(|own| !own.trim().is_empty())
        .map(|own| written.span.with(own.into()));
    let condition = macros(&condition.collect::<Vec<_>>())?;
    match (key.trim(), Some(buffer.trim()).filter(|own| !own.is_empty())) {
        (key, Some(_)) if key.starts_with(STRUCT_KEY) => {
            Err(error("a struct can only be left out; to match it, give the schema's `aliases`"))
        }
        (key, buffer) => Ok(Match { condition, ..Match::new(key, buffer, Some(&written.span)) }),
    }
}

fn add_each<T, V>(
    globs: &mut Globs<V>,
    entries: &[(Option<Name>, T)],
    root: &Path,
    read: impl Fn(&T) -> Result<V>,
) -> Result<()> {
    for (written, value) in entries {
        globs.add(glob(written.as_ref(), root)?, written.clone(), read(value)?);
    }
    Ok(())
}

fn glob(written: Option<&Name>, root: &Path) -> Result<Glob> {
    written.map_or(Ok(Glob::All), |own| Glob::new(own, root))
}

fn under(root: &Path, written: &Name) -> PathBuf {
    tidy(root.join(written.value.replace('\\', "/")))
}

impl Settings {
    pub fn new<'a>(
        options: &Options,
        tables: impl Iterator<Item = &'a CheckTable>,
    ) -> Result<Self> {
        let mut settings = Self { flags: options.preprocessing.clone(), ..Self::default() };
        for table in tables {
            settings.add_table(table)?;
        }
        settings.listed = settings.paths.iter().map(|own| absolute(own)).collect();
        settings.paths.extend_from_slice(&options.paths);
        for text in &options.exclude {
            let written = Span::whole(Source { label: "--exclude".into(), text: text.clone() })
                .with(text.clone());
            settings.excluded.add(Glob::new(&written, Path::new("."))?, Some(written), ());
        }
        let flags =
            options.matches.iter().map(|(key, buffer)| Match::new(key, buffer.as_deref(), None));
        settings.matches.flags = flags.collect();
        Ok(settings)
    }

    fn add_table(&mut self, table: &CheckTable) -> Result<()> {
        let root = &self.root_of(table);
        for written in &table.paths {
            self.add_paths(written, root)?;
        }
        for written in &table.exclude {
            self.excluded.add(Glob::new(written, root)?, Some(written.clone()), ());
        }
        let folders = |list: &Vec<Name>| Ok(list.iter().map(|own| under(root, own)).collect());
        add_each(&mut self.include_dirs, &table.include_dirs, root, folders)?;
        add_each(&mut self.macros, &table.macros, root, |list| macros(list))?;
        add_each(&mut self.variants, &table.variants, root, |list| {
            list.iter().map(|own| macros(own)).collect()
        })?;
        add_each(&mut self.hlsl_apis, &table.hlsl_api, root, |own| Ok(*own))?;
        for (written, list) in &table.matches {
            let glob = glob(written.as_ref(), root)?;
            for own in list {
                self.matches.add(glob.clone(), parse_match(own)?);
            }
        }
        self.any_binding.extend_from_slice(&table.any_binding);
        self.flags.is_row_major |= table.is_row_major;
        Ok(())
    }

    /// `import` cannot know where its output is sent, so its paths may start at the current folder.
    fn root_of(&mut self, table: &CheckTable) -> PathBuf {
        let folders = [Path::new(&table.span.source.label).with_file_name(""), PathBuf::new()];
        let [beside, here] = folders
            .map(|folder| table.root.as_ref().map_or(folder.clone(), |own| under(&folder, own)));
        let Some(written) = table.root.as_ref().filter(|_| !beside.exists() && here.exists())
        else {
            return beside;
        };
        let warning = Diagnostic::warning(format!(
            "there is no `{}`, so `root` was taken from the current folder",
            beside.display()
        ));
        self.warnings.push(
            warning
                .at(&written.span)
                .help("give its path from the schema, as `lightgen import --out FILE` does"),
        );
        here
    }

    fn add_paths(&mut self, written: &Name, root: &Path) -> Result<()> {
        let (before, path) = (self.paths.len(), under(root, written));
        match Glob::new(written, root)? {
            glob @ Glob::Pattern { .. } => {
                let is_plain = |part: &std::path::Component<'_>| {
                    !part.as_os_str().to_string_lossy().contains(['*', '?', '['])
                };
                let plain: PathBuf = Path::new(&written.value.replace('\\', "/"))
                    .components()
                    .take_while(is_plain)
                    .collect();
                let (mut search, folder) = (Search::default(), tidy(root.join(plain)));
                search.add(&folder, &|_| false);
                self.expanded.push(folder);
                let is_meant = |own: &PathBuf| glob.matches(&absolute(own));
                self.paths.extend(search.shaders.into_iter().filter(is_meant));
                // A glob that ends in an extension asks for those files, whatever it is.
                let others = match path.extension().is_some_and(|own| own != "*") {
                    true => &mut self.paths,
                    false => &mut self.passed_over.skipped,
                };
                others.extend(search.skipped.into_iter().filter(is_meant));
                self.passed_over.errors.extend(search.errors);
            }
            Glob::Path(_) | Glob::All => self.paths.extend(path.exists().then(|| path.clone())),
        }
        if self.paths.len() == before {
            let error = Diagnostic::error(format!("there is no shader at `{}`", path.display()))
                .at(&written.span);
            return Err(
                error.help("`root` starts at the schema's folder, and the other paths at `root`")
            );
        }
        Ok(())
    }

    /// Whether a table's path leads to it.
    pub(super) fn lists(&self, file: &Path) -> bool {
        absolute(file).ancestors().any(|own| self.listed.contains(own))
    }

    fn is_excluded(&self, path: &Path) -> bool {
        !self.excluded.of(path).is_empty()
    }

    /// The shaders in its paths, each once.
    pub fn search(&self) -> Search {
        let (mut search, mut seen) = (self.passed_over.clone(), HashSet::new());
        search.skipped.retain(|path| !self.is_excluded(path));
        search.errors.retain(|(path, _)| !self.is_excluded(path));
        self.paths.iter().for_each(|path| search.add(path, &|own| self.is_excluded(own)));
        search.shaders.retain(|path| seen.insert(crate::source::identity(path)));
        search
    }

    /// The macros of each variant of a `file`. There is always one.
    pub(super) fn variants(&self, file: &Path) -> Vec<Macros> {
        let closest = self.variants.of(file).pop().map(|(_, own)| own.clone());
        closest.filter(|own| !own.is_empty()).unwrap_or(vec![Macros::new()])
    }

    /// Whether a table gives variants under this file's own path.
    pub(super) fn has_own_variants(&self, file: &Path) -> bool {
        self.variants.of(file).iter().any(|((is_own_path, _), _)| *is_own_path)
    }

    /// Of two macros with one name, the later holds.
    pub fn preprocessing(&self, file: &Path, variant: &Macros) -> Preprocessing {
        let folders = self.include_dirs.of(file).into_iter().rev().flat_map(|(_, own)| own);
        let macros = self.macros.of(file).into_iter().flat_map(|(_, own)| own);
        Preprocessing {
            include_dirs: self.flags.include_dirs.iter().chain(folders).cloned().collect(),
            defines: macros.chain(variant).chain(&self.flags.defines).cloned().collect(),
            hlsl_api: self.flags.hlsl_api.or(self.hlsl_apis.of(file).pop().map(|(_, own)| *own)),
            is_row_major: self.flags.is_row_major,
        }
    }

    /// A warning for each glob and each match that did nothing. The `unread` files may have needed them.
    pub fn idle_entries(&self, unread: &[PathBuf]) -> Vec<Diagnostic> {
        let is_missed = |glob: &Glob| {
            let is_excluded = matches!(glob, Glob::Path(path) if self.is_excluded(path));
            !is_excluded && !unread.iter().any(|own| glob.matches(own))
        };
        let others =
            self.include_dirs.unused().chain(self.macros.unused()).chain(self.variants.unused());
        let others = others.chain(self.hlsl_apis.unused()).filter(|(glob, _)| is_missed(glob));
        let globs: Vec<_> = self.excluded.unused().chain(others).collect();
        let globs = globs.into_iter().map(|(_, own)| {
            Diagnostic::warning(format!("`{own}` matches no file that was searched")).at(&own.span)
        });
        let matches =
            self.matches.by_glob.all().filter(|(glob, own)| !own.is_used.get() && is_missed(glob));
        let matches = matches.filter_map(|(_, own)| {
            let warning =
                Diagnostic::warning(format!("no shader there has a `{}` to match", own.key));
            Some(
                warning.at(own.span.as_ref()?).help("if it was renamed or moved, do the same here"),
            )
        });
        globs.chain(matches).collect()
    }
}
