//! The rule that `--depfile` writes.
//!
//! No one text suits both tools. Make must see every output, since any may be its rule's target,
//! and Ninja refuses an output that its build statement does not declare. They also escape
//! different characters.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use lightgen::Output;

/// Ninja 1.11 ends a path at each of these, and has no escape for them.
const NINJA_SEPARATORS: &[u8] = b"\t\"&'*;<>?^`|";

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Tool {
    Make,
    Ninja,
}

impl Tool {
    /// Make tells its commands how deep it runs. Ninja leaves no sign.
    pub fn running() -> Self {
        if std::env::var_os("MAKELEVEL").is_some() { Self::Make } else { Self::Ninja }
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Side {
    Target,
    Prerequisite,
}

pub struct Depfile<'a> {
    tool: Tool,
    targets: Vec<PathBuf>,
    inputs: &'a [PathBuf],
}

impl<'a> Depfile<'a> {
    pub fn new(tool: Tool, output: &'a Output, folder: &Path) -> Self {
        let mut files: Vec<_> = output.files().collect();
        if tool == Tool::Ninja {
            // The first common file in the order of the targets, which starts with Rust.
            files.sort_by_key(|file| (file.path().contains('/'), file.target()));
            files.truncate(1);
        }
        let targets = files.iter().map(|file| folder.join(file.path())).collect();
        Self { tool, targets, inputs: output.inputs() }
    }

    /// Names only this output, which must be one.
    pub fn only_for(self, target: &Path, output: &Output, folder: &Path) -> Result<Self, String> {
        if output.files().all(|file| folder.join(file.path()) != target) {
            return Err(format!(
                "`{}` is not generated; is its language among the schema's `targets`?",
                target.display()
            ));
        }
        Ok(Self { targets: vec![target.into()], ..self })
    }

    /// Each input also gets an empty rule, without which Make stops when the input is renamed.
    pub fn text(&self) -> Result<Vec<u8>, String> {
        if let Some(path) = self.path_with_any(b"\n\r") {
            return Err(format!("a depfile cannot name {path:?}, which has a line break"));
        }
        let mut text = self.rule(&self.targets, self.inputs);
        for input in self.inputs {
            text.extend(self.rule(std::slice::from_ref(input), &[]));
        }
        Ok(text)
    }

    pub fn warning(&self) -> Option<String> {
        let path = self.path_with_any(NINJA_SEPARATORS).filter(|_| self.tool == Tool::Ninja)?;
        Some(format!("Ninja may misread {path:?} in a depfile, and then runs this every time"))
    }

    /// Make would run lightgen for ever while an unchanged output is older than an input, so each
    /// such output is given the present time. Ninja has `restat` for this.
    pub fn mark_fresh(&self) -> Result<(), String> {
        let modified = |path: &PathBuf| path.metadata().and_then(|found| found.modified()).ok();
        let newest = self.inputs.iter().filter_map(modified).max();
        let mut older =
            self.targets.iter().filter(|path| self.tool == Tool::Make && modified(path) < newest);
        older.try_for_each(|path| {
            let file = File::options().read(true).write(cfg!(windows)).open(path);
            file.and_then(|file| file.set_modified(SystemTime::now()))
                .map_err(|cause| format!("cannot touch `{}`: {cause}", path.display()))
        })
    }

    fn path_with_any(&self, characters: &[u8]) -> Option<&PathBuf> {
        let mut paths = self.targets.iter().chain(self.inputs);
        paths.find(|path| bytes(path).iter().any(|byte| characters.contains(byte)))
    }

    fn rule(&self, targets: &[PathBuf], prerequisites: &[PathBuf]) -> Vec<u8> {
        let targets: Vec<_> = targets.iter().map(|path| self.escape(path, Side::Target)).collect();
        let mut rule = targets.join(&b' ');
        // Make would read `&:` as the mark of a group.
        if rule.ends_with(b"&") {
            rule.push(b' ');
        }
        rule.push(b':');
        for path in prerequisites {
            rule.push(b' ');
            rule.extend(self.escape(path, Side::Prerequisite));
        }
        rule.push(b'\n');
        rule
    }

    fn escape(&self, path: &Path, side: Side) -> Vec<u8> {
        let mut text = Vec::new();
        for &byte in bytes(path) {
            match (self.tool, byte, side) {
                (_, b'$', _) => text.extend(b"$$"),
                // Make would read an assignment or a recipe, unless the sign comes from a function.
                (Tool::Make, b'=', _) => text.extend(b"$(strip =)"),
                (Tool::Make, b';', _) => text.extend(b"$(strip \\;)"),
                (Tool::Ninja, b'#' | b':', _) | (Tool::Make, b'*' | b'?' | b'[', _) => {
                    text.extend([b'\\', byte]);
                }
                (_, b' ', _)
                | (Tool::Make, b'#' | b':' | b'\t', _)
                | (Tool::Make, b'%', Side::Target)
                | (Tool::Make, b'|', Side::Prerequisite) => {
                    // Before these, the path's own backslashes are escapes too, so they are doubled.
                    let backslashes = text.iter().rev().take_while(|byte| **byte == b'\\').count();
                    text.extend(std::iter::repeat_n(b'\\', backslashes + 1));
                    text.push(byte);
                }
                _ => text.push(byte),
            }
        }
        text
    }
}

fn bytes(path: &Path) -> &[u8] {
    path.as_os_str().as_encoded_bytes()
}
