//! `#include`.

use std::path::PathBuf;

use super::Preprocessor;
use crate::diagnostic::Diagnostic;
use crate::foreign::tokens::{Result, Stream, Token};
use crate::foreign::{read_bytes, text};
use crate::limits;
use crate::source::identity;

impl Preprocessor<'_> {
    /// The file that these tokens name; if there is none, its name.
    pub(super) fn find(&self, written: &[Token]) -> std::result::Result<PathBuf, String> {
        let written: String = written.iter().map(Token::text).collect();
        let name = written.trim_matches(['"', '<', '>']).replace('\\', "/");
        let near = self.open.iter().rev().map(|path| path.with_file_name(""));
        let mut folders: Vec<PathBuf> = near.chain(self.include_dirs.iter().cloned()).collect();
        folders.rotate_left(if written.starts_with('<') { self.open.len() } else { 0 });
        folders
            .iter()
            .map(|folder| folder.join(&name))
            .find(|path| path.is_file())
            .map(crate::paths::tidy)
            .ok_or(name)
    }

    pub(super) fn include(&mut self, directive: &Token, line: Stream<'_>) -> Result<()> {
        let at = line.0.first().unwrap_or(directive);
        let written = if at.is_word() { self.macros.expand(line.0)? } else { line.0.to_vec() };
        let path = self.find(&written).map_err(|name| {
            at.error(format!("cannot find `{name}`"))
                .for_lack_of(&name)
                .help("give its folder with `-I DIR`")
        })?;
        // A guard may end a cycle, so one shows only by its depth.
        let real = identity(&path);
        if self
            .open
            .iter()
            .filter(|open| open.file_name() == path.file_name() && identity(open) == real)
            .count()
            > 3
        {
            let name = path.file_name().unwrap_or_default().display();
            return Err(at
                .error(format!("includes form a cycle at `{name}`"))
                .help("give the file an include guard"));
        }
        if self.open.len() >= limits::IMPORT_DEPTH {
            return Err(at.error(format!("includes nest more than {} deep", limits::IMPORT_DEPTH)));
        }
        if self.once.contains(&real) {
            return Ok(());
        }
        self.trace.included.push(real);
        let source = text(&path, &read_bytes(&path)?)
            .map_err(|error: Diagnostic| error.label(at.span(), "included here"))?;
        // Opening a file costs far more than a token does.
        self.macros.spend(100 + source.text().len() / 64, at)?;
        self.file(&source, &path)
    }
}
