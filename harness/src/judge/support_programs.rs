//! Compiles what the judge runs besides the entry: a puzzle's host program and reference, and
//! the library for persistent mode.

use crate::compile::{Compiler, SourceTree};
use crate::limits::PUZZLE_LIMITS;
use crate::process::Program;
use crate::repository::{Puzzle, PuzzleFile};
use crate::tokens::{Token, tokenize};
use anyhow::{Result, anyhow};
use std::path::Path;

const FLAGS: [&str; 2] = ["-O", "-Cstrip=symbols"];

/// The functions of `PuzzleFunctions`, with the file that defines each.
const HOSTED_FUNCTIONS: [(PuzzleFile, &str); 6] = [
    (PuzzleFile::Generator, "generate_input"),
    (PuzzleFile::Validator, "normalize_input"),
    (PuzzleFile::Checker, "check_output"),
    (PuzzleFile::Interactor, "interact"),
    (PuzzleFile::Interactor, CHECK_FAIRNESS),
    (PuzzleFile::Interactor, PLAY),
];
pub const CHECK_FAIRNESS: &str = "check_fairness";
pub const PLAY: &str = "play";

/// The start of the host's crate root. Standard output carries the protocol, so the macros
/// redirect a puzzle's debugging output.
const HOST_PRELUDE: &str = "
macro_rules! print { ($($token:tt)*) => { eprint!($($token)*) } }
macro_rules! println { ($($token:tt)*) => { eprintln!($($token)*) } }
mod host;
mod interaction;
mod message;
mod protocol;
mod rng;
pub use {interaction::*, rng::Rng};
";

/// Returns `None` if the puzzle has no file for the host.
pub fn compile_host(compiler: &Compiler, puzzle: &Puzzle) -> Result<Option<Program>> {
    let mut tree = SourceTree::new("main.rs", "")
        .with_file("host.rs", include_str!("runtime/host.rs"))
        .with_file("interaction.rs", include_str!("runtime/interaction.rs"))
        .with_file("message.rs", include_str!("../process/message.rs"))
        .with_file("protocol.rs", include_str!("runtime/protocol.rs"))
        .with_file("rng.rs", include_str!("runtime/rng.rs"));
    let (mut modules, mut fields, mut paths) = (String::new(), String::new(), Vec::new());
    for (file, function) in HOSTED_FUNCTIONS {
        let Some(source) = puzzle.sources.get(&file) else { continue };
        let module = file.file_name().trim_suffix(".rs");
        if ![CHECK_FAIRNESS, PLAY].contains(&function) {
            tree.files.extend(source.files.clone());
            modules += &format!("#[path = {:?}]\nmod {module};\n", source.root);
            paths.push(source.root.display().to_string());
        } else if !has_interactor_function(puzzle, function) {
            continue;
        }
        fields += &format!("{function}: Some({module}::{function}),\n");
    }
    if paths.is_empty() {
        return Ok(None);
    }
    let main = format!(
        "{HOST_PRELUDE}{modules}fn main() {{ host::PuzzleFunctions {{\n\
         {fields}..Default::default() }}.serve_requests() }}"
    );
    compile_puzzle_code(compiler, &tree.with_file("main.rs", main), &paths.join(" or ")).map(Some)
}

pub fn compile_reference(compiler: &Compiler, puzzle: &Puzzle) -> Result<Option<Program>> {
    let compile =
        |tree: &SourceTree| compile_puzzle_code(compiler, tree, &tree.root.to_string_lossy());
    puzzle.sources.get(&PuzzleFile::Reference).map(compile).transpose()
}

/// Returns `None` on a platform without persistent mode.
pub fn compile_preload(compiler: &Compiler) -> Result<Option<Program>> {
    if !cfg!(all(target_os = "linux", target_env = "gnu", target_pointer_width = "64")) {
        return Ok(None);
    }
    let tree = SourceTree::new("sandbox/preload/lib.rs", include_str!("../sandbox/preload/lib.rs"))
        .with_file("sandbox/preload/heap.rs", include_str!("../sandbox/preload/heap.rs"))
        .with_file("sandbox/preload/snapshot.rs", include_str!("../sandbox/preload/snapshot.rs"))
        .with_file("sandbox/preload/streams.rs", include_str!("../sandbox/preload/streams.rs"))
        .with_file(
            "sandbox/preload/termination.rs",
            include_str!("../sandbox/preload/termination.rs"),
        )
        .with_file("process/case_status.rs", include_str!("../process/case_status.rs"))
        .with_file("process/message.rs", include_str!("../process/message.rs"));
    let flags = [FLAGS.as_slice(), &["--crate-type=cdylib", "-o", "entry"]].concat();
    let library = compiler.compile_program(&tree, &flags, PUZZLE_LIMITS)?;
    library.map(Some).map_err(|error| anyhow!("cannot build persistent mode\n{}", error.render()))
}

/// Whether `interactor.rs` defines or imports `name` at its top level.
pub fn has_interactor_function(puzzle: &Puzzle, name: &str) -> bool {
    let Some(tree) = puzzle.sources.get(&PuzzleFile::Interactor) else { return false };
    let tokens = tokenize(&String::from_utf8_lossy(&tree.files[&tree.root])).unwrap_or_default();
    let (mut depth, mut is_in_import, mut follows_fn) = (0, false, false);
    tokens.iter().any(|token| {
        let is_declaration = is_in_import || follows_fn;
        follows_fn = false;
        match token {
            Token::Ident(ident) if ident == name => return is_declaration,
            Token::Ident(ident) if depth == 0 => {
                is_in_import |= ident == "use";
                follows_fn = ident == "fn";
            }
            Token::Punct(';') => is_in_import = false,
            Token::Open(_) => depth += 1,
            Token::Close(_) => depth -= 1,
            _ => {}
        }
        false
    })
}

/// `paths` names the files to blame if no diagnostic points into one.
fn compile_puzzle_code(compiler: &Compiler, tree: &SourceTree, paths: &str) -> Result<Program> {
    compiler.compile_program(tree, &FLAGS, PUZZLE_LIMITS)?.map_err(|error| {
        let spans = error.diagnostics.iter().flat_map(|diagnostic| &diagnostic.spans);
        let mut files = spans.map(|span| span.file_name.as_path());
        let path = files
            .find(|file| file.starts_with(crate::repository::CASES))
            .unwrap_or(Path::new(paths));
        anyhow!("{} does not compile; correct it\n{}", path.display(), error.render())
    })
}
