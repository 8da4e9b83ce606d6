//! Compile errors and panics, as excerpts of the entry's own source.

use super::escape::escape_path;
use crate::compile::{self, Diagnostic, ENTRY_FILE, Span};
use crate::entry::Entry;
use crate::process::Panic;
use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use std::ops::Range;

/// With the report's indentation, an excerpt fits in 80 columns.
const RENDERER: Renderer = Renderer::plain().term_width(64);
const MAX_HELP_COUNT: usize = 2;
const MAX_PANIC_LINE_COUNT: usize = 10;

/// Omits the notes that point into the standard library.
pub fn render_diagnostics(entry: &Entry, diagnostics: &[Diagnostic]) -> String {
    let source = String::from_utf8_lossy(entry.source.bytes());
    // Beside errors with a span, one without is only their count.
    let has_spans = diagnostics.iter().any(|diagnostic| !diagnostic.spans.is_empty());
    let render = |diagnostic: &Diagnostic| match has_spans {
        true => RENDERER.render(&[create_group(entry, &source, diagnostic)]),
        false => diagnostic.rendered().to_owned(),
    };
    let shown = diagnostics.iter().filter(|diagnostic| !has_spans || !diagnostic.spans.is_empty());
    Vec::from_iter(shown.map(render)).join("\n")
}

/// Returns `None` if the panic is not in the entry's own source.
pub fn render_panic(entry: &Entry, panic: &Panic) -> Option<String> {
    if !panic.path.ends_with(ENTRY_FILE) {
        return None;
    }
    let source = String::from_utf8_lossy(entry.source.bytes());
    let line = source.split('\n').nth(panic.line_index)?;
    let (column_offset, character) = line.char_indices().nth(panic.column_index)?;
    let start = source.substr_range(line)?.start + column_offset;
    let annotation = AnnotationKind::Primary.span(start..start + character.len_utf8());
    let snippet = Snippet::source(&*source).path(escape_path(&entry.path)).annotation(annotation);
    let message = Vec::from_iter(panic.message.lines().take(MAX_PANIC_LINE_COUNT)).join("\n");
    let title = Level::ERROR.with_name("panic").primary_title(message);
    Some(RENDERER.render(&[title.element(snippet)]))
}

fn create_group<'a>(entry: &Entry, source: &'a str, diagnostic: &'a Diagnostic) -> Group<'a> {
    let mut title = Level::ERROR.primary_title(&diagnostic.message);
    if let Some(code) = &diagnostic.code {
        title = title.id(&code.code);
    }
    let annotations = Vec::from_iter(diagnostic.spans.iter().filter_map(|span| {
        let kind = if span.is_primary { AnnotationKind::Primary } else { AnnotationKind::Context };
        Some(kind.span(find_entry_range(source, span)?).label(span.label.as_deref()))
    }));
    let mut group = Group::with_title(title);
    if annotations.is_empty() {
        // The error is in the wrapper or driver, where the closure is called.
        let labels = diagnostic.spans.iter().filter_map(|span| span.label.as_ref());
        group = group.elements(labels.map(|label| Level::NOTE.message(label)));
    } else {
        group = group.element(
            Snippet::source(source).path(escape_path(&entry.path)).annotations(annotations),
        );
    }
    let helps = diagnostic.children.iter().filter_map(|child| format_help(source, child));
    group.elements(helps.take(MAX_HELP_COUNT).map(|help| Level::HELP.message(help)))
}

/// Returns a one-line help message, with its suggestion if that is a single replacement.
fn format_help(source: &str, child: &Diagnostic) -> Option<String> {
    let is_relevant = child.level == compile::Level::Help
        && !child.message.contains('\n')
        && child.spans.iter().all(|span| find_entry_range(source, span).is_some());
    is_relevant.then(|| match child.spans.as_slice() {
        [Span { suggested_replacement: Some(text), .. }] if !text.trim().is_empty() => {
            format!("{}: `{}`", child.message, text.trim())
        }
        _ => child.message.clone(),
    })
}

/// A span inside a macro of the standard library is mapped to the macro's call.
fn find_entry_range(source: &str, span: &Span) -> Option<Range<usize>> {
    let span = span.iter_expansions().find(|span| span.file_name.ends_with(ENTRY_FILE))?;
    Some(span.byte_start..span.byte_end).filter(|range| source.get(range.clone()).is_some())
}
