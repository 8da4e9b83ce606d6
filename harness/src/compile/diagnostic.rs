//! `rustc`'s JSON diagnostics, as the chapter "JSON Output" of the rustc book defines them.

use serde::Deserialize;
use std::iter;
use std::path::PathBuf;

#[derive(Debug, Default, Deserialize)]
pub struct Diagnostic {
    pub message: String,
    pub code: Option<DiagnosticCode>,
    pub level: Level,
    pub spans: Vec<Span>,
    pub children: Vec<Diagnostic>,
    rendered: Option<String>,
}

#[derive(Debug, Deserialize)]
pub struct DiagnosticCode {
    pub code: String,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Level {
    Warning,
    Note,
    Help,
    FailureNote,
    #[default]
    #[serde(other)]
    Error,
}

#[derive(Debug, Deserialize)]
pub struct Span {
    pub file_name: PathBuf,
    pub byte_start: usize,
    pub byte_end: usize,
    pub is_primary: bool,
    pub label: Option<String>,
    pub suggested_replacement: Option<String>,
    expansion: Option<Box<Expansion>>,
}

#[derive(Debug, Deserialize)]
struct Expansion {
    span: Span,
}

impl Diagnostic {
    pub fn from_message(message: &str) -> Self {
        Self { message: message.to_owned(), ..Self::default() }
    }

    /// Parses rustc's standard error. A line that is not JSON, such as the dynamic loader's,
    /// becomes an error without a span.
    pub fn parse_errors(output: &[u8]) -> Vec<Self> {
        let parse_line =
            |line| serde_json::from_str(line).unwrap_or_else(|_| Self::from_message(line));
        let text = String::from_utf8_lossy(output);
        text.lines().map(parse_line).filter(|parsed| parsed.level == Level::Error).collect()
    }

    pub fn rendered(&self) -> &str {
        self.rendered.as_ref().unwrap_or(&self.message).trim_end()
    }

    /// Each span of the diagnostic, followed by the macro calls that it was expanded from.
    pub fn iter_spans(&self) -> impl Iterator<Item = &Span> {
        self.spans.iter().flat_map(Span::iter_expansions)
    }
}

impl Span {
    /// This span, then the macro calls that it was expanded from, innermost first.
    pub fn iter_expansions(&self) -> impl Iterator<Item = &Self> {
        iter::successors(Some(self), |span| Some(&span.expansion.as_ref()?.span))
    }
}
