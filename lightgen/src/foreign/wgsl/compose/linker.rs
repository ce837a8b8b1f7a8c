//! Gathers a file's declarations and all that they use from other modules, under names that differ.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::conditions::Flags;
use super::directives::Directives;
use super::finder::{Finder, ModulePath};
use super::imports::{Imports, take_separator};
use super::items::{Item, Splitter};
use super::macros::Definition;
use crate::diagnostic::Diagnostic;
use crate::foreign::preprocessor::Preprocessing;
use crate::foreign::tokens::{Result, Stream, Token};
use crate::foreign::trace::Trace;
use crate::limits;
use crate::source::identity;

/// The shader's own file, among the modules.
const ROOT: usize = 0;

/// Bevy's module whose constants are the macros.
const MACROS_MODULE: &str = "constants";

pub(in crate::foreign::wgsl) struct Composed {
    pub tokens: Vec<Token>,
    /// Why each of these names, which stand for paths, has no declaration.
    pub unresolved: HashMap<String, Diagnostic>,
}

struct Module {
    file: PathBuf,
    items: Vec<Item>,
    by_name: HashMap<String, usize>,
    imports: Imports,
}

/// A module, and an item of it.
type Address = (usize, usize);

enum Meaning {
    Item(Address),
    Macro(Token),
}

struct Linker<'a> {
    directives: Directives<'a>,
    modules: Vec<Rc<Module>>,
    by_file: HashMap<PathBuf, Result<usize>>,
    by_path: HashMap<(usize, ModulePath), Option<Result<usize>>>,
    /// The name that each gathered item and each value of a macro has in the whole.
    names: HashMap<Address, String>,
    macro_names: HashMap<(String, String), String>,
    taken: HashSet<String>,
    waiting: Vec<Address>,
    enables: Vec<Token>,
    whole: Composed,
}

/// The `tokens` are those of `file`.
pub(in crate::foreign::wgsl) fn compose(
    (tokens, file): (&[Token], &Path),
    finder: &Finder,
    options: &Preprocessing,
    trace: &mut Trace,
) -> Result<Composed> {
    let mut linker = Linker {
        directives: Directives {
            flags: Flags::new(options, trace)?,
            finder,
            include_dirs: &options.include_dirs,
            included: BTreeSet::new(),
            budget: limits::SHADER_TOKENS,
        },
        modules: Vec::new(),
        by_file: HashMap::from([(identity(file), Ok(ROOT))]),
        by_path: HashMap::new(),
        names: HashMap::new(),
        macro_names: HashMap::new(),
        taken: HashSet::new(),
        waiting: Vec::new(),
        enables: Vec::new(),
        whole: Composed { tokens: Vec::new(), unresolved: HashMap::new() },
    };
    linker.add_module(tokens, file)?;
    let root = Rc::clone(&linker.modules[ROOT]);
    for (index, item) in root.items.iter().enumerate() {
        let Some(name) = item.name.map(|at| item.tokens[at].text()) else { continue };
        linker.taken.insert(name.into());
        linker.names.insert((ROOT, index), name.into());
        linker.waiting.push((ROOT, index));
    }
    let mut done = 0;
    while let Some(&address) = linker.waiting.get(done) {
        let renamed = linker.renamed(address)?;
        linker.whole.tokens.extend(renamed);
        done += 1;
    }
    // The engine may add these itself, or a module under a condition that is not met here.
    let implied = ["enable", "f16", ",", "wgpu_binding_array", ",", "wgpu_ray_query", ";"];
    linker
        .enables
        .extend(tokens.iter().take(1).flat_map(|first| implied.map(|own| first.respelt(own))));
    linker.enables.append(&mut linker.whole.tokens);
    Ok(Composed { tokens: linker.enables, ..linker.whole })
}

/// What follows the `#` of `#NAME` or `#{NAME}`, with any suffix of a number.
fn take_macro<'t>(tokens: &mut Stream<'t>) -> Option<&'t Token> {
    let (name, rest) = match tokens.0 {
        [open, name, _, suffix, rest @ ..]
            if open.text() == "{" && suffix.is_word() && !suffix.is_spaced =>
        {
            (name, rest)
        }
        [open, name, _, rest @ ..] if open.text() == "{" => (name, rest),
        [name, rest @ ..] if name.is_word() => (name, rest),
        _ => return None,
    };
    tokens.0 = rest;
    Some(name)
}

impl Linker<'_> {
    fn add_module(&mut self, tokens: &[Token], file: &Path) -> Result<usize> {
        let is_root = self.modules.is_empty();
        self.directives.included = BTreeSet::from([identity(file)]);
        let tokens = self.directives.run(tokens, file, is_root, 0)?;
        let mut splitter =
            Splitter { flags: &mut self.directives.flags, is_root, items: Vec::new() };
        splitter.add(Stream(&tokens), 0)?;
        let (items, mut by_name, mut imports) =
            (splitter.items, HashMap::new(), Imports::default());
        for (index, item) in items.iter().enumerate() {
            match (item.name, item.keyword()) {
                (Some(at), _) => _ = by_name.insert(item.tokens[at].text().into(), index),
                _ if item.is_import() => imports.add(item)?,
                (_, "enable") => self.enables.extend_from_slice(&item.tokens),
                (_, "requires" | "diagnostic" | "const_assert") => {}
                (_, other) => {
                    let error = |first: &Token| {
                        first.error(format!("`{other}` starts no declaration of WGSL"))
                    };
                    item.tokens.first().map(error).map_or(Ok(()), Err)?;
                }
            }
        }
        self.modules.push(Rc::new(Module { file: file.into(), items, by_name, imports }));
        Ok(self.modules.len() - 1)
    }

    /// `None` if no file has that `path`.
    fn module(&mut self, importer: usize, path: &[Token]) -> Option<Result<usize>> {
        let (key, at) = ((importer, ModulePath::of(path)), path.last()?);
        if let Some(known) = self.by_path.get(&key) {
            return known.clone();
        }
        let Directives { finder, include_dirs, .. } = self.directives;
        let found = finder.find(&key.1, &self.modules[importer].file, include_dirs).map(|file| {
            if let Some(known) = self.by_file.get(&identity(&file)) {
                return known.clone();
            }
            self.directives.flags.trace.modules.push(identity(&file));
            let added =
                self.directives.tokens_of(&file, at).and_then(|own| self.add_module(&own, &file));
            self.by_file.insert(identity(&file), added.clone());
            added
        });
        self.by_path.insert(key, found.clone());
        found
    }

    /// `None` for a name that only WGSL itself may know.
    fn meaning(&mut self, scope: usize, written: &[Token], hops: usize) -> Option<Result<Meaning>> {
        let (module, (first, rest)) = (Rc::clone(&self.modules[scope]), written.split_first()?);
        if let (Some(index), []) = (module.by_name.get(first.text()), rest) {
            return Some(Ok(Meaning::Item((scope, *index))));
        }
        let path = match module.imports.paths.get(first.text()) {
            // A module and an item of it may have one name.
            Some(path) if path.len() > 1 || !rest.is_empty() => [path, rest].concat(),
            _ if rest.is_empty() => return self.unprefixed(scope, first).map(Ok),
            _ => written.to_vec(),
        };
        let (name, module_path) = path.split_last()?;
        let meaning = match self.module(scope, module_path) {
            Some(Ok(found)) => {
                let again = (hops < limits::IMPORT_DEPTH)
                    .then(|| self.meaning(found, std::slice::from_ref(name), hops + 1));
                again.flatten().unwrap_or_else(|| {
                    let file = self.modules[found].file.display();
                    let error = name
                        .error(format!("`{file}` has no `{}`", name.text()))
                        .for_lack_of(name.text());
                    Err(error.help("if a condition leaves it out, give that macro with `-D NAME`"))
                })
            }
            Some(Err(error)) => Err(error),
            None if matches!(module_path, [only] if only.text() == MACROS_MODULE) => {
                Ok(Meaning::Macro(name.clone()))
            }
            None => {
                let error =
                    name.error(format!("cannot find the module `{}`", ModulePath::of(module_path)));
                Err(error.help("give its package's folder with `-I DIR`"))
            }
        };
        let is_as_if_pasted = meaning.is_err() && rest.is_empty();
        is_as_if_pasted.then(|| self.unprefixed(scope, first)).flatten().map(Ok).or(Some(meaning))
    }

    /// An item of a module that was imported whole, at any remove, or else a macro.
    fn unprefixed(&mut self, scope: usize, name: &Token) -> Option<Meaning> {
        let (mut waiting, mut seen) = (vec![ROOT, scope], BTreeSet::from([scope]));
        while let Some(importer) = waiting.pop() {
            for path in &Rc::clone(&self.modules[importer]).imports.wildcards {
                let Some(Ok(found)) = self.module(importer, path) else { continue };
                if let Some(index) = self.modules[found].by_name.get(name.text()) {
                    return Some(Meaning::Item((found, *index)));
                }
                waiting.extend(seen.insert(found).then_some(found));
            }
        }
        let is_no_macro = matches!(self.directives.flags.macros.at_use(name), Ok(None));
        (!is_no_macro).then(|| Meaning::Macro(name.clone()))
    }

    /// The tokens of an item, with each path replaced by one name.
    fn renamed(&mut self, address @ (scope, index): Address) -> Result<Vec<Token>> {
        let module = Rc::clone(&self.modules[scope]);
        let item = &module.items[index];
        let (mut rest, mut tokens) = (Stream(&item.tokens), Vec::<Token>::new());
        while let Some(token) = rest.next() {
            let is_name = item.name == Some(item.tokens.len() - rest.0.len() - 1);
            let mut path = vec![token.clone()];
            while token.is_word() && take_separator(&mut rest) {
                path.extend(rest.next().cloned());
            }
            let is_reference = token.is_word()
                && rest.peek() != ":"
                && tokens.last().is_none_or(|own| ![".", "@"].contains(&own.text()));
            let meaning = match token.text() {
                _ if is_name => Some(Ok(Meaning::Item(address))),
                "#" => take_macro(&mut rest).map(|name| {
                    path = vec![name.clone()];
                    Ok(Meaning::Macro(name.clone()))
                }),
                _ if is_reference => self.meaning(scope, &path, 0),
                _ => None,
            };
            let at = path.last().unwrap_or(token);
            match meaning {
                Some(Ok(Meaning::Item(used))) => tokens.push(at.respelt(&self.name_of(used))),
                Some(Ok(Meaning::Macro(name))) => tokens.extend(self.expanded(&name, at)?),
                Some(Err(cause)) => tokens.push(self.placeholder(at, cause)),
                None => tokens.push(token.clone()),
            }
            if tokens.len() + self.whole.tokens.len() > 2 * limits::SHADER_TOKENS {
                return Err(
                    at.error(format!("this expands to over {} tokens", limits::SHADER_TOKENS))
                );
            }
        }
        Ok(tokens)
    }

    fn free_name(&mut self, wish: &str) -> String {
        let name = if self.taken.contains(wish) {
            format!("{wish}_{}_", self.taken.len())
        } else {
            wish.into()
        };
        self.taken.insert(name.clone());
        name
    }

    /// Gathers the item too, unless it is a function, whose own module is checked by itself.
    fn name_of(&mut self, address @ (module, index): Address) -> String {
        if let Some(known) = self.names.get(&address) {
            return known.clone();
        }
        let module = Rc::clone(&self.modules[module]);
        let item = &module.items[index];
        let name = self.free_name(item.name.map_or("", |at| item.tokens[at].text()));
        self.names.insert(address, name.clone());
        self.waiting.extend((item.keyword() != "fn").then_some(address));
        name
    }

    /// A number becomes a constant, so that a length keeps its name.
    fn expanded(&mut self, word: &Token, at: &Token) -> Result<Vec<Token>> {
        let name = word.text();
        let Some(definition) = self.directives.flags.macros.at_use(word)? else {
            let error = at.error(format!("macro `{name}` has no value")).for_lack_of(name);
            let error = error.help(format!("give it with `-D {name}=VALUE`"));
            return Ok(vec![self.placeholder(at, error)]);
        };
        let Definition { name: defined, value } = &definition;
        if !definition.is_one_number() {
            return Ok(value.iter().map(|own| at.respelt(own.text())).collect());
        }
        let key = (name.to_owned(), value.iter().map(Token::text).collect());
        if !self.macro_names.contains_key(&key) {
            let own = self.free_name(name);
            self.whole.tokens.extend(["const", &own, "="].map(|text| defined.respelt(text)));
            self.whole.tokens.extend(value.iter().cloned().chain([defined.respelt(";")]));
            self.macro_names.insert(key.clone(), own);
        }
        Ok(vec![at.respelt(&self.macro_names[&key])])
    }

    /// A name that nothing declares. It is an error only where a buffer needs it.
    fn placeholder(&mut self, at: &Token, cause: Diagnostic) -> Token {
        let name = self.free_name(&format!("unresolved_{}", at.text()));
        self.whole.unresolved.insert(name.clone(), cause);
        at.respelt(&name)
    }
}
