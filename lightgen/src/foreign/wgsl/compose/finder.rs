//! Which file a module's path leads to.

use std::cell::RefCell;
use std::collections::HashMap;
use std::path::{Path, PathBuf};

use crate::foreign::language::is_wgsl;
use crate::foreign::tokens::Token;
use crate::foreign::{Search, read_bytes};
use crate::paths::{absolute, relative};

const MANIFESTS: [&str; 3] = ["wesl.toml", "Cargo.toml", "package.json"];
/// Where in a package its modules may start.
const ROOTS: [&str; 4] = ["src/shaders", "shaders", "src", ""];

/// The parts of `a::b::c`, or one quoted file.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct ModulePath(Vec<String>);

/// The files in a folder that have each `#define_import_path`. One that has none goes by its name.
type Declared = HashMap<String, Vec<PathBuf>>;

pub(in crate::foreign) struct Finder {
    checked: Vec<PathBuf>,
    declared: RefCell<HashMap<PathBuf, Declared>>,
}

impl ModulePath {
    pub fn of(parts: &[Token]) -> Self {
        Self(parts.iter().map(|own| own.text().into()).collect())
    }
}

impl std::fmt::Display for ModulePath {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.0.join("::"))
    }
}

fn module_in(root: &Path, parts: &[String]) -> Option<PathBuf> {
    let stem = root.join(parts.join("/"));
    let own = (!parts.is_empty()).then(|| stem.clone());
    let stems = own.into_iter().chain(["package", "lib", "main"].map(|name| stem.join(name)));
    stems
        .flat_map(|stem| ["wesl", "wgsl"].map(|own| stem.with_extension(own)))
        .find(|own| own.is_file())
}

fn has_manifest(folder: &Path) -> bool {
    MANIFESTS.iter().any(|name| folder.join(name).is_file())
}

/// The folders at which `package::` may start, the likeliest first.
fn own_roots(folder: &Path, include_dirs: &[PathBuf]) -> Vec<PathBuf> {
    let given = include_dirs.iter().filter(|own| folder.starts_with(own)).cloned();
    let package = folder.ancestors().find(|own| has_manifest(own));
    let usual = package.into_iter().flat_map(|package| ROOTS.map(|root| package.join(root)));
    let usual = usual.filter(|own| folder.starts_with(own));
    given.chain(usual).chain(folder.ancestors().map(Path::to_owned)).collect()
}

/// The packages of this name: folders in or among the `include_dirs`, or beside one that holds `folder`.
fn packages(name: &str, folder: &Path, include_dirs: &[PathBuf]) -> Vec<PathBuf> {
    let names = [name.to_owned(), name.replace('_', "-")];
    let given = include_dirs.iter().flat_map(|own| {
        let around =
            own.ancestors().take(3).filter(|own| names.iter().any(|name| own.ends_with(name)));
        around.map(Path::to_owned).chain(names.iter().map(|name| own.join(name)))
    });
    let near = folder.ancestors().flat_map(|own| [own.to_owned(), own.join("node_modules")]);
    let near = near.flat_map(|own| names.each_ref().map(|name| own.join(name)));
    let is_package = |own: &PathBuf| {
        has_manifest(own) || ["src", "shaders"].iter().any(|root| own.join(root).is_dir())
    };
    given.filter(|own| own.is_dir()).chain(near.filter(is_package)).collect()
}

fn declared_in(folder: &Path) -> Declared {
    let (mut search, mut declared) = (Search::default(), Declared::new());
    search.add(folder, &|own| own != folder && own.ends_with("target"));
    for file in search.shaders.into_iter().filter(|own| is_wgsl(own)) {
        let bytes = read_bytes(&file).unwrap_or_default();
        let text = String::from_utf8_lossy(&bytes);
        let mut lines = text.lines().map(|line| line.trim_start_matches('\u{feff}').trim_start());
        let path = lines
            .find_map(|line| line.strip_prefix("#define_import_path")?.split_whitespace().next());
        let path =
            path.map(String::from).or(file.file_stem().map(|own| own.to_string_lossy().into()));
        declared.entry(path.unwrap_or_default()).or_default().push(file);
    }
    declared
}

impl Finder {
    pub fn new(checked: &[PathBuf]) -> Self {
        let checked = checked.iter().filter(|own| own.is_dir()).map(|own| absolute(own)).collect();
        Self { checked, declared: RefCell::default() }
    }

    pub(super) fn find(
        &self,
        path: &ModulePath,
        importer: &Path,
        include_dirs: &[PathBuf],
    ) -> Option<PathBuf> {
        let include_dirs: Vec<PathBuf> = include_dirs.iter().map(|own| absolute(own)).collect();
        let file = absolute(importer);
        let (folder, (first, rest)) = (file.parent()?, path.0.split_first()?);
        let found = match first.as_str() {
            "package" => {
                own_roots(folder, &include_dirs).iter().find_map(|root| module_in(root, rest))
            }
            "super" => {
                let further = rest.iter().take_while(|own| *own == "super").count();
                module_in(folder.ancestors().nth(further)?, &rest[further..])
            }
            quoted if quoted.starts_with('"') => {
                let name = quoted.trim_matches('"').rsplit("://").next()?.replace('\\', "/");
                let folders = [folder].into_iter().chain(include_dirs.iter().map(PathBuf::as_path));
                let mut files = folders.chain(folder.ancestors()).flat_map(|own| {
                    ["", ".wgsl", ".wesl"].map(|end| own.join(format!("{name}{end}")))
                });
                files.find(|own| own.is_file()).filter(|_| rest.is_empty())
            }
            name => {
                let packages = packages(name, folder, &include_dirs);
                let mut roots = packages.iter().flat_map(|own| ROOTS.map(|root| own.join(root)));
                let near = || [folder.to_owned()].into_iter().chain(include_dirs.iter().cloned());
                let is_wesl = importer.extension().is_some_and(|own| own == "wesl");
                let own_package =
                    folder.ancestors().find(|own| has_manifest(own)).unwrap_or(folder);
                let holders =
                    near().chain(self.checked.iter().cloned()).chain(packages.iter().cloned());
                let declared = (!is_wesl)
                    .then(|| self.declared(path, holders.chain([own_package.into()]), folder));
                (declared.flatten())
                    .or_else(|| roots.find_map(|root| module_in(&root, rest)))
                    .or_else(|| near().find_map(|own| module_in(&own, &path.0)))
            }
        };
        found.map(|own| {
            if importer.is_absolute() { absolute(&own) } else { relative(&own, Path::new(".")) }
        })
    }

    /// Of several that declare the path, the one that is closest to the importer's `folder`.
    fn declared(
        &self,
        path: &ModulePath,
        mut holders: impl Iterator<Item = PathBuf>,
        folder: &Path,
    ) -> Option<PathBuf> {
        let (path, mut known) = (path.to_string(), self.declared.borrow_mut());
        let closeness =
            |file: &&PathBuf| file.iter().zip(folder).take_while(|(a, b)| a == b).count();
        holders.find_map(|holder| {
            let declared = known.entry(holder).or_insert_with_key(|own| declared_in(own));
            declared.get(&path)?.iter().rev().max_by_key(closeness).cloned()
        })
    }
}
