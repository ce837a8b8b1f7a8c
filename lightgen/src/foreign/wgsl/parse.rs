//! Gives naga as much of a file as it can safely read.

use std::collections::{BTreeSet, HashMap};
use std::thread;

use super::outline::{Declaration, Outline};
use crate::diagnostic::Diagnostic;
use crate::foreign::tokens::{Result, Token};
use crate::limits;

/// Enough for `limits::WGSL_DEPTH` levels in a debug build, whatever stack the caller has.
const STACK_SIZE: usize = 64 << 20;
/// Each that naga refuses costs another parse.
const MOST_REFUSED: usize = 64;

/// naga's error, and the index of the declaration that it is in.
struct Refusal(Diagnostic, Option<usize>);

pub(super) struct Parsed {
    pub module: naga::Module,
    /// The index of each declaration that naga was not given, with the cause.
    pub left_out: Vec<(usize, Diagnostic)>,
}

/// `depths` has the index and the depth of each declaration. A composed shader, which has
/// `unresolved` names, may lack what no buffer needs.
pub(super) fn module(
    outline: &Outline<'_>,
    depths: &[(usize, usize)],
    unresolved: Option<&HashMap<String, Diagnostic>>,
) -> Result<Parsed> {
    let all = &outline.declarations;
    let (mut wanted, mut left_out) = (BTreeSet::from_iter(0..all.len()), Vec::new());
    for (index, _) in depths.iter().filter(|(_, depth)| *depth > limits::WGSL_DEPTH) {
        let declaration = &all[*index];
        if let (true, Some(at)) =
            (declaration.shapes_buffers, declaration.name.or(declaration.tokens.first()))
        {
            return Err(at.error(format!(
                "this nests more than {} levels deep, counting the declarations that it uses",
                limits::WGSL_DEPTH
            )));
        }
        wanted.remove(index);
    }
    let Some(unresolved) = unresolved else {
        return parse(all, &wanted)
            .map(|module| Parsed { module, left_out })
            .map_err(|refusal| refusal.0);
    };
    let used =
        outline.used_by(|own| own.shapes_buffers || own.is_resource() || own.keyword == "enable");
    wanted.retain(|index| used.contains(index));
    let needed = outline.used_by(|own| own.keyword == "var" && own.shapes_buffers);
    let mut leave_out = |index: usize, cause: Diagnostic, wanted: &mut BTreeSet<usize>| {
        if needed.contains(&index) {
            return Err(cause);
        }
        let users = outline.users_of(index).into_iter().filter(|own| wanted.remove(own));
        left_out.extend(users.map(|own| (own, cause.clone())));
        Ok(())
    };
    for (index, declaration) in all.iter().enumerate() {
        let cause = declaration.tokens.iter().find_map(|token| unresolved.get(token.text()));
        if let Some(cause) = cause.filter(|_| wanted.contains(&index)) {
            leave_out(index, cause.clone(), &mut wanted)?;
        }
    }
    let mut refusals = 0;
    loop {
        let Refusal(error, index) = match parse(all, &wanted) {
            Ok(module) => return Ok(Parsed { module, left_out }),
            Err(refusal) => *refusal,
        };
        match index.filter(|_| refusals < MOST_REFUSED) {
            Some(index) => leave_out(index, error, &mut wanted)?,
            None => return Err(error),
        }
        refusals += 1;
    }
}

fn parse(
    all: &[Declaration<'_>],
    wanted: &BTreeSet<usize>,
) -> std::result::Result<naga::Module, Box<Refusal>> {
    let (mut text, mut starts) = (String::new(), Vec::<(usize, usize, &Token)>::new());
    for (index, token) in
        wanted.iter().flat_map(|index| all[*index].tokens.iter().map(move |own| (*index, own)))
    {
        text.extend((token.is_spaced || token.starts_line).then_some(' '));
        starts.push((text.len(), index, token));
        // wgpu had this name before WebGPU chose another.
        let is_old_name = token.text() == "push_constant" && text.trim_end().ends_with('<');
        text += if is_old_name { "immediate" } else { token.text() };
    }
    let located = |error: naga::front::wgsl::ParseError| {
        let range = error.labels().find_map(|(span, _)| span.to_range()).unwrap_or(0..0);
        let position =
            starts.partition_point(|(start, ..)| *start <= range.start).saturating_sub(1);
        let diagnostic = Diagnostic::error(error.message());
        let Some((_, index, token)) = starts.get(position) else {
            return Refusal(diagnostic, None);
        };
        let diagnostic = match error.message().starts_with("no definition in scope") {
            true => diagnostic.for_lack_of(token.text()).help(
                "if a module declares it, give that folder with `-I DIR`; if your engine adds it, give the text that it composes",
            ),
            false => diagnostic,
        };
        Refusal(diagnostic.at(token.span()), Some(*index))
    };
    let parsed = thread::scope(|scope| {
        let parse = || naga::front::wgsl::parse_str(&text);
        let parser = thread::Builder::new().stack_size(STACK_SIZE).spawn_scoped(scope, parse);
        parser.map(|own| own.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
    });
    match parsed {
        Ok(parsed) => parsed.map_err(|error| located(error).into()),
        Err(cause) => {
            Err(Refusal(Diagnostic::error(format!("cannot start to read WGSL: {cause}")), None)
                .into())
        }
    }
}
