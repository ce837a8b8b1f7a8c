//! Slang's `import` and `__include`. A module has macros of its own, and shares its declarations.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use crate::foreign::preprocessor::{Predefined, Preprocessing, Preprocessor};
use crate::foreign::tokens::{Result, Stream, Token};
use crate::foreign::trace::Trace;
use crate::foreign::{read_bytes, text};
use crate::limits;
use crate::source::identity;

/// Adds the tokens of every module that those of the file at `path` lead to.
pub(super) fn append(
    tokens: &mut Vec<Token>,
    path: &Path,
    (options, predefined): (&Preprocessing, &dyn Fn() -> Predefined),
    opened: &mut Trace,
) -> Result<()> {
    let (mut seen, mut waiting) =
        (BTreeSet::from([identity(path)]), imports(tokens, path, options)?);
    while let Some((module, at)) = waiting.pop() {
        if !seen.insert(identity(&module)) {
            continue;
        }
        opened.included.push(identity(&module));
        let source = text(&module, &read_bytes(&module)?)?;
        let mut preprocessor = Preprocessor::new(&options.include_dirs, predefined(), opened);
        preprocessor.run(&[(source, module.clone())], options)?;
        waiting.extend(imports(&preprocessor.tokens, &module, options)?);
        tokens.extend(preprocessor.tokens);
        if tokens.len() > limits::SHADER_TOKENS {
            return Err(
                at.error(format!("these modules have over {} tokens", limits::SHADER_TOKENS))
            );
        }
    }
    Ok(())
}

/// Each module's file, and the word that asks for it.
fn imports(
    tokens: &[Token],
    path: &Path,
    options: &Preprocessing,
) -> Result<Vec<(PathBuf, Token)>> {
    let (mut rest, mut found) = (Stream(tokens), Vec::new());
    while !rest.0.is_empty() {
        rest.until(&["import", "__include"]);
        let Some(keyword) = rest.next() else { break };
        let written: String = rest.until(&[";"]).iter().map(Token::text).collect();
        let stem = match written.strip_prefix('"') {
            Some(quoted) => quoted.trim_end_matches('"').trim_end_matches(".slang").to_owned(),
            None => written.replace('.', "/"),
        };
        // Those are the compiler's own.
        if stem == "glsl" || stem.starts_with("slang/") {
            continue;
        }
        let folders =
            [path.with_file_name("")].into_iter().chain(options.include_dirs.iter().cloned());
        let names = [stem.clone(), stem.replace('_', "-")].map(|stem| stem + ".slang");
        let mut files = folders.flat_map(|folder| names.each_ref().map(|name| folder.join(name)));
        let file = files.find(|file| file.is_file()).ok_or_else(|| {
            keyword
                .error(format!("cannot find the module `{written}`"))
                .help("give its folder with `-I DIR`")
        })?;
        found.push((file, keyword.clone()));
    }
    Ok(found)
}
