//! Errors and warnings, rendered in rustc's style.

use std::fmt;
use std::path::Path;

use annotate_snippets::{Annotation, AnnotationKind, Group, Level, Renderer, Snippet};

use crate::limits;
use crate::source::{Source, Span};

/// One error or warning.
///
/// `{}` shows it with its source line; `{:#}` adds terminal colours.
#[derive(Clone)]
pub struct Diagnostic {
    is_error: bool,
    message: String,
    /// The first label is the place of the fault; the others give context.
    labels: Vec<(Span, String)>,
    notes: Vec<String>,
    help: Vec<String>,
    /// The name that a hand-written shader uses and does not declare, or the file that it cannot include.
    #[cfg(feature = "check")]
    undeclared: Option<Box<str>>,
}

impl Diagnostic {
    pub(crate) fn error(message: impl Into<String>) -> Self {
        Self {
            is_error: true,
            message: shortened(message.into()),
            labels: Vec::new(),
            notes: Vec::new(),
            help: Vec::new(),
            #[cfg(feature = "check")]
            undeclared: None,
        }
    }

    pub(crate) fn warning(message: impl Into<String>) -> Self {
        Self { is_error: false, ..Self::error(message) }
    }

    pub(crate) fn io(action: &str, path: &Path, cause: &std::io::Error) -> Self {
        Self::error(format!("cannot {action} `{}`: {cause}", path.display()))
    }

    pub(crate) fn at(self, span: &Span) -> Self {
        self.label(span, "")
    }

    pub(crate) fn label(mut self, span: &Span, text: impl Into<String>) -> Self {
        self.labels.push((span.clone(), text.into()));
        self
    }

    pub(crate) fn help(mut self, text: impl Into<String>) -> Self {
        self.help.push(text.into());
        self
    }

    /// For a state that no input should be able to cause.
    pub(crate) fn internal(message: impl Into<String>) -> Self {
        Self::error(message).help("this is a bug in lightgen; please report it with the schema")
    }

    pub(crate) fn note(mut self, text: impl Into<String>) -> Self {
        self.notes.push(text.into());
        self
    }

    pub(crate) fn into_error(self) -> Self {
        Self { is_error: true, ..self }
    }

    /// Offers the choice nearest to a misspelt word, or else lists the choices.
    pub(crate) fn suggest<'a>(
        self,
        word: &str,
        choices: impl IntoIterator<Item = &'a str>,
    ) -> Self {
        const MOST_LISTED: usize = 20;
        let choices: Vec<&str> = choices.into_iter().collect();
        match nearest(word, &choices) {
            None if (1..=MOST_LISTED).contains(&choices.len()) => {
                self.help(format!("the choices are `{}`", choices.join("`, `")))
            }
            nearest => self.suggest_nearest(word, nearest),
        }
    }

    /// Offers the choice nearest to a misspelt word, if one is near.
    pub(crate) fn suggest_nearest<'a>(
        self,
        word: &str,
        choices: impl IntoIterator<Item = &'a str>,
    ) -> Self {
        match nearest(word, &choices.into_iter().collect::<Vec<_>>()) {
            Some(choice) => self.help(format!("did you mean `{choice}`?")),
            None => self,
        }
    }

    /// Its first line, without the source.
    pub(crate) fn message(&self) -> &str {
        &self.message
    }

    pub(crate) fn is_error(&self) -> bool {
        self.is_error
    }

    /// The file and the line of each label.
    pub(crate) fn lines(&self) -> impl Iterator<Item = (&str, usize)> {
        self.labels.iter().map(|(span, _)| (span.source.label.as_str(), span.line()))
    }

    /// The file and the byte of the fault.
    pub(crate) fn position(&self) -> Option<(&str, usize)> {
        self.labels.first().map(|(span, _)| (span.source.label.as_str(), span.range.start))
    }
}

#[cfg(feature = "check")]
impl Diagnostic {
    /// The same as a warning, which starts with its `consequence`.
    pub(crate) fn into_warning(self, consequence: &str) -> Self {
        Self { is_error: false, message: format!("{consequence}: {}", self.message), ..self }
    }

    pub(crate) fn for_lack_of(self, name: &str) -> Self {
        Self { undeclared: Some(name.into()), ..self }
    }

    pub(crate) fn undeclared(&self) -> Option<&str> {
        self.undeclared.as_deref()
    }

    /// Adds this help, unless there is a better one.
    pub(crate) fn or_help(self, text: &str) -> Self {
        if self.help.is_empty() { self.help(text) } else { self }
    }

    pub(crate) fn spans(&self) -> impl DoubleEndedIterator<Item = &Span> {
        self.labels.iter().map(|(span, _)| span)
    }

    /// Its notes and its help.
    #[cfg(feature = "cli")]
    pub(crate) fn remarks(&self) -> impl Iterator<Item = &str> {
        self.notes.iter().chain(&self.help).map(String::as_str)
    }
}

/// A message may quote input of any length.
fn shortened(mut message: String) -> String {
    const KEPT_AT_EACH_END: usize = 500;
    let starts = || message.char_indices().map(|(start, _)| start);
    if let Some((start, end)) =
        starts().nth(KEPT_AT_EACH_END).zip(starts().nth_back(KEPT_AT_EACH_END))
        && start < end
    {
        message.replace_range(start..end, "...");
    }
    message
}

pub(crate) fn nearest<'a>(word: &str, choices: &[&'a str]) -> Option<&'a str> {
    let word = (word.len() <= limits::NAME_LENGTH).then(|| word.to_lowercase())?;
    let distance = |choice: &str| strsim::osa_distance(&word, &choice.to_lowercase());
    const MOST_COMPARED: usize = 2000;
    let best = choices.iter().copied().take(MOST_COMPARED).min_by_key(|choice| distance(choice))?;
    (distance(best) <= word.len().max(best.len()).div_ceil(3).min(word.len() / 2)).then_some(best)
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let level = if self.is_error { Level::ERROR } else { Level::WARNING };
        let files = self.labels.chunk_by(|(a, _), (b, _)| a.source.label == b.source.label);
        let snippets = files.enumerate().map(|(index, labels)| snippet(labels, index == 0));
        let group = Group::with_title(level.primary_title(&self.message))
            .elements(snippets)
            .elements(self.notes.iter().map(|note| Level::NOTE.message(note)))
            .elements(self.help.iter().map(|help| Level::HELP.message(help)));
        let renderer = if f.alternate() { Renderer::styled() } else { Renderer::plain() };
        f.write_str(&renderer.render(&[group]))
    }
}

/// `labels` are in one file. The renderer is slow on long text, so it gets only their lines.
fn snippet(labels: &[(Span, String)], has_fault: bool) -> Snippet<'_, Annotation<'_>> {
    let Source { label: path, text } = &*labels[0].0.source;
    let edges = || labels.iter().flat_map(|(span, _)| [span.range.start, span.range.end]);
    let (first, last) = (edges().min().unwrap_or(0), edges().max().unwrap_or(0));
    // An error at the very end is shown on the line before it.
    let before = text.get(..first.min(text.len().saturating_sub(1))).unwrap_or_default();
    let start = before.rfind('\n').map_or(0, |newline| newline + 1);
    let end = text
        .get(last..)
        .and_then(|rest| rest.find('\n'))
        .map_or(text.len(), |newline| last + newline + 1);
    let annotations = labels.iter().enumerate().map(|(index, (span, words))| {
        let kind =
            if has_fault && index == 0 { AnnotationKind::Primary } else { AnnotationKind::Context };
        kind.span(span.range.start - start..span.range.end - start)
            .label(Some(words.as_str()).filter(|words| !words.is_empty()))
    });
    Snippet::source(&text[start..end])
        .line_start(before.matches('\n').count() + 1)
        .path(path.as_str())
        .annotations(annotations)
}

impl fmt::Debug for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{self}")
    }
}

/// Everything that went wrong in the first stage that failed.
///
/// `{}` shows each fault with its source line; `{:#}` adds terminal colours. `{:?}` shows the same
/// text, so returning the error from a build script's `main`, or unwrapping it, reads well.
#[derive(Clone)]
pub struct Error(Vec<Diagnostic>);

impl Error {
    /// Every value, or else every fault once: schemas that share an import share its faults.
    pub(crate) fn gather<T>(
        results: impl Iterator<Item = Result<T, Self>>,
    ) -> Result<Vec<T>, Self> {
        let (mut values, mut diagnostics) = (Vec::new(), Diagnostics::default());
        for result in results {
            match result {
                Ok(value) => values.push(value),
                Err(Self(errors)) => diagnostics.errors.extend(errors),
            }
        }
        diagnostics.check().map(|()| values)
    }
}

#[cfg(feature = "cli")]
impl Error {
    pub(crate) fn diagnostics(&self) -> &[Diagnostic] {
        &self.0
    }

    pub(crate) fn first_message(&self) -> &str {
        self.0.first().map_or("", Diagnostic::message)
    }
}

impl From<Diagnostic> for Error {
    fn from(diagnostic: Diagnostic) -> Self {
        Self(vec![diagnostic])
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (index, diagnostic) in self.0.iter().take(limits::ERRORS_SHOWN).enumerate() {
            f.write_str(if index == 0 { "" } else { "\n\n" })?;
            diagnostic.fmt(f)?;
        }
        if self.0.len() > limits::ERRORS_SHOWN {
            f.write_str("\n\nthere are more errors; these are the first")?;
        }
        Ok(())
    }
}

impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "lightgen failed\n\n{self}")
    }
}

impl std::error::Error for Error {}

/// Collects diagnostics, so that a stage reports all of its faults at once.
#[derive(Default)]
pub(crate) struct Diagnostics {
    errors: Vec<Diagnostic>,
    warnings: Vec<Diagnostic>,
}

impl Diagnostics {
    pub fn push(&mut self, diagnostic: Diagnostic) {
        let list = if diagnostic.is_error { &mut self.errors } else { &mut self.warnings };
        list.push(diagnostic);
    }

    /// Keeps the error, so that the caller can go on without the value.
    pub fn ok<T>(&mut self, result: Result<T, Diagnostic>) -> Option<T> {
        result.map_err(|diagnostic| self.push(diagnostic)).ok()
    }

    /// No further error would be shown. Each may search every name for a suggestion, so a stage stops.
    pub fn is_full(&self) -> bool {
        self.errors.len() > limits::ERRORS_SHOWN
    }

    pub fn first_error(&self) -> Option<&Diagnostic> {
        self.errors.first()
    }

    pub fn error_count(&self) -> usize {
        self.errors.len()
    }

    /// Ends a stage: fails if it found any error.
    pub fn check(&mut self) -> Result<(), Error> {
        if self.errors.is_empty() {
            return Ok(());
        }
        Err(Error(in_reading_order(std::mem::take(&mut self.errors))))
    }

    pub fn into_warnings(self) -> Vec<Diagnostic> {
        in_reading_order(self.warnings)
    }
}

fn in_reading_order(mut list: Vec<Diagnostic>) -> Vec<Diagnostic> {
    list.sort_by(|a, b| a.position().cmp(&b.position()));
    let mut seen = std::collections::HashSet::new();
    list.retain(|diagnostic| {
        seen.insert(format!("{:?} {}", diagnostic.position(), diagnostic.message))
    });
    list
}
