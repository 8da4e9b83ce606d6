//! Assembles the crates of a template's two programs.

use super::instrument::{instrument_main, redirect_to_mock_std};
use super::placeholder::{PlaceholderKind, Template};
use super::suite::TestSuite;
use crate::compile::{ENTRY_FILE, SourceTree};
use crate::entry::Division;
use crate::judge::Case;
use crate::optimize::search::EVALUATOR_SOURCES;
use crate::repository::{InputMode, Puzzle, PuzzleFile};
use crate::tokens::{Token, tokenize};

/// The modules of `golf_template`, each with its source.
type Modules = &'static [(&'static str, &'static str)];
const BASE_MODULES: Modules = &[
    ("message", include_str!("../../process/message.rs")),
    ("placeholders", include_str!("runtime/placeholders.rs")),
    ("protocol", include_str!("runtime/protocol.rs")),
];
const PREFILTER_MODULES: Modules = &[
    ("mock_std", include_str!("runtime/mock_std.rs")),
    ("prefilter", include_str!("runtime/prefilter.rs")),
    ("streams", include_str!("runtime/streams.rs")),
];
const EXPRESSION_MODULES: Modules = &[("expressions", include_str!("runtime/expressions.rs"))];

/// Only a loop over an input of at most this many bytes is likely to be unrolled.
const MAX_CONSTANT_INPUT_SIZE: usize = 32;
const CALL_CLOSURE: &str =
    r#"(|input: &'static str| { let closure = include!("entry.rs"); closure(input) })"#;
const PROGRAM_MAIN: &str =
    "\nfn main() { golf_template::prefilter::serve_program(|| _ = golf_main()); }";

/// With one of these, a run may leave state behind or bypass `mock_std`.
const UNSUPPORTED_NAMES: [&str; 5] = ["static", "unsafe", "extern", "catch_unwind", "thread_local"];
/// Without these, a closure has no effect besides its result.
const IO_NAMES: [&str; 7] = ["print", "println", "stdin", "stdout", "fs", "env", "process"];

pub struct TemplateCrates<'a> {
    pub puzzle: &'a Puzzle,
    pub template: &'a Template,
    pub division: Division,
    pub suite: &'a TestSuite,
}

impl TemplateCrates<'_> {
    /// `text` is the instrumented template.
    pub fn create_entry_crate(&self, text: &str) -> SourceTree {
        let mut tree = self.puzzle.get_entry_format().create_crate(self.division, text.as_bytes());
        if self.division == Division::Closure {
            let main = instrument_main(&String::from_utf8_lossy(&tree.files[&tree.root]));
            tree.files.insert(tree.root.clone(), main.into());
        }
        self.add_runtime(tree, &[])
    }

    /// Returns `None` if runs cannot share a process, or if only the puzzle's code can judge them.
    pub fn create_prefilter_crate(&self, text: &str) -> Option<SourceTree> {
        let mut tree = self.puzzle.get_entry_format().create_crate(self.division, text.as_bytes());
        if self.puzzle.has(PuzzleFile::Checker)
            || self.puzzle.has(PuzzleFile::Interactor)
            || tree.files.values().any(|file| contains_name(file, &UNSUPPORTED_NAMES))
        {
            return None;
        }
        if self.division == Division::Closure
            && !self.puzzle.has(PuzzleFile::Driver)
            && self.puzzle.settings.input == InputMode::Stdin
            && !contains_name(text.as_bytes(), &IO_NAMES)
        {
            tree =
                SourceTree::new("main.rs", self.format_closure_main()).with_file(ENTRY_FILE, text);
        } else {
            for file in tree.files.values_mut() {
                *file = redirect_to_mock_std(str::from_utf8(file).ok()?)?.into();
            }
            append_to_root(&mut tree, PROGRAM_MAIN);
        }
        Some(self.add_runtime(tree, PREFILTER_MODULES))
    }

    /// If it can, this compiles the smallest case into the prefilter, to filter the last literal.
    fn format_closure_main(&self) -> String {
        let last_index = self.template.placeholders.len() - 1;
        let is_literal =
            matches!(self.template.placeholders[last_index].kind, PlaceholderKind::Literal { .. });
        let mut cases = self.suite.sample.iter().filter_map(|test| test.get_case());
        let filter_batch = if is_literal
            && let Some(Case { input, expected, .. }) =
                cases.find(|case| !case.input.trim().is_empty())
            && input.len() <= MAX_CONSTANT_INPUT_SIZE
            && let Ok(expected) = expected.parse::<i128>()
        {
            format!(
                "filter_literals::<{last_index}, _>((first, count), || {CALL_CLOSURE}({input:?}), {expected})"
            )
        } else {
            "u32::MAX".to_owned()
        };
        format!(
            "fn main() {{ use golf_template::prefilter::{{filter_literals, serve_closure}}; \
             serve_closure(|first, count| {filter_batch}, {CALL_CLOSURE}) }}"
        )
    }

    fn add_runtime(&self, mut tree: SourceTree, extra_modules: Modules) -> SourceTree {
        let has_expressions = (self.template.placeholders.iter())
            .any(|placeholder| matches!(placeholder.kind, PlaceholderKind::Expression { .. }));
        let mut modules = [BASE_MODULES, extra_modules].concat();
        if has_expressions {
            modules.extend(EXPRESSION_MODULES.iter().chain(&EVALUATOR_SOURCES));
        }
        let mut declarations = String::new();
        for (name, source) in modules {
            declarations += &format!("pub mod {name};");
            let path = tree.root.with_file_name(format!("golf_template/{name}.rs"));
            tree = tree.with_file(path, source);
        }
        append_to_root(&mut tree, &format!("\nmod golf_template {{ {declarations} }}"));
        tree
    }
}

fn append_to_root(tree: &mut SourceTree, text: &str) {
    tree.files.get_mut(&tree.root).expect("the root is one of the files").extend(text.bytes());
}

/// The name of a lifetime, as in `'static`, does not count.
fn contains_name(source: &[u8], names: &[&str]) -> bool {
    let tokens = tokenize(&String::from_utf8_lossy(source)).unwrap_or_default();
    tokens.iter().enumerate().any(|(index, token)| {
        matches!(token, Token::Ident(name) if names.contains(&name.as_str()))
            && !tokens[..index].ends_with(&[Token::Punct('\'')])
    })
}
