//! The shaders that some paths name.

use std::fs;
use std::path::{Path, PathBuf};

use super::language::{has_shader_extension, is_one_of};
use crate::diagnostic::Diagnostic;

/// Files that lie beside shaders and that no one would expect to be checked.
const NOT_SHADERS: &str = "md txt rst toml json yaml yml lock cmake ninja d mk sh bat ps1 py rs c \
    cc cpp js mjs ts html css png jpg jpeg svg ktx ktx2 dds exr hdr gltf glb bin meta import uid";

#[derive(Clone, Default)]
pub(crate) struct Search {
    pub shaders: Vec<PathBuf>,
    /// What a folder holds that may be a shader, but is not read as one.
    pub skipped: Vec<PathBuf>,
    pub errors: Vec<(PathBuf, Diagnostic)>,
}

impl Search {
    /// A folder's entries are taken in name order. Hidden folders and `node_modules` are no part
    /// of it.
    pub fn add(&mut self, path: &Path, is_excluded: &dyn Fn(&Path) -> bool) {
        if is_excluded(path) {
            return;
        }
        if !path.is_dir() {
            return self.shaders.push(path.into());
        }
        match fs::read_dir(path).and_then(Iterator::collect::<Result<Vec<_>, _>>) {
            Err(cause) => self.errors.push((path.into(), Diagnostic::io("read", path, &cause))),
            Ok(mut entries) => {
                entries.sort_by_key(fs::DirEntry::file_name);
                entries.iter().for_each(|entry| self.add_entry(entry, is_excluded));
            }
        }
    }

    fn add_entry(&mut self, entry: &fs::DirEntry, is_excluded: &dyn Fn(&Path) -> bool) {
        let (path, name) = (entry.path(), entry.file_name());
        let is_shader = has_shader_extension(&path) && !path.is_dir();
        if name.as_encoded_bytes().starts_with(b".") || name == "node_modules" {
            self.skipped.extend(Some(path).filter(|own| is_shader && !is_excluded(own)));
        } else if is_shader || entry.file_type().is_ok_and(|kind| kind.is_dir()) {
            self.add(&path, is_excluded);
        } else if !is_one_of(&path, NOT_SHADERS)
            && name != "Makefile"
            && !name.as_encoded_bytes().starts_with(b"LICENSE")
            && !is_excluded(&path)
        {
            self.skipped.push(path);
        }
    }
}
