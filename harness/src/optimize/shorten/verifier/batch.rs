//! Compiles many candidates as one program, which costs far less than one `rustc` for each.

use crate::compile::{Compiler, Diagnostic, EntryFormat, SourceTree};
use crate::entry::Division;
use crate::limits::ENTRY_LIMITS;
use crate::process::Program;
use anyhow::Result;
use std::path::Path;

/// The first bytes of standard input select the candidate. They are read unbuffered, which
/// leaves the rest for the candidate.
const MAIN: &str = r#"
fn main() {
    let mut selector = [0; 4];
    let mut stdin = unsafe { <std::fs::File as std::os::fd::FromRawFd>::from_raw_fd(0) };
    std::io::Read::read_exact(&mut stdin, &mut selector).unwrap();
    std::mem::forget(stdin);
    run_member(str::from_utf8(&selector).unwrap().parse().unwrap());
}
"#;

/// Unoptimised, but with the arithmetic of `-O`.
pub const FLAGS: [&str; 4] =
    ["-Cdebug-assertions=off", "-Coverflow-checks=off", "-Ccodegen-units=1", "-Cstrip=symbols"];

pub struct Batch {
    pub program: Program,
    /// The indexes of the candidates that compiled.
    pub members: Vec<usize>,
}

/// Returns the prefix of standard input that runs `member`.
pub fn format_selector(member: usize) -> String {
    format!("{member:04}")
}

/// Removes the candidates that have errors, until the rest compile or none is left.
pub fn build_batch(
    compiler: &Compiler,
    format: EntryFormat,
    division: Division,
    texts: &[&str],
) -> Result<Option<Batch>> {
    let crates =
        Vec::from_iter(texts.iter().map(|text| format.create_crate(division, text.as_bytes())));
    let mut members = Vec::from_iter(0..texts.len());
    while !members.is_empty() {
        let error =
            match compiler.build_program(&merge_crates(&crates, &members), &FLAGS, ENTRY_LIMITS)? {
                Ok(program) => return Ok(Some(Batch { program, members })),
                Err(error) => error,
            };
        let spans = error.diagnostics.iter().flat_map(Diagnostic::iter_spans);
        let failed = Vec::from_iter(spans.filter_map(|span| parse_member(&span.file_name)));
        if members.extract_if(.., |member| failed.contains(member)).count() == 0 {
            break;
        }
    }
    Ok(None)
}

/// Makes each member's crate a module `m<index>`, in a directory of that name.
fn merge_crates(crates: &[SourceTree], members: &[usize]) -> SourceTree {
    let mut merged = SourceTree::new("main.rs", "");
    let (mut modules, mut arms) = (String::new(), String::new());
    for member in members {
        let (tree, module) = (&crates[*member], format!("m{member}"));
        for (path, contents) in &tree.files {
            let text =
                String::from_utf8_lossy(contents).replace("crate::", &format!("crate::{module}::"));
            let suffix = if *path == tree.root { "\npub fn run_main() { main(); }" } else { "" };
            merged = merged.with_file(Path::new(&module).join(path), text + suffix);
        }
        modules += &format!("#[path = {:?}] mod {module};\n", Path::new(&module).join(&tree.root));
        arms += &format!("{member} => {module}::run_main(),\n");
    }
    let dispatcher =
        format!("fn run_member(member: usize) {{ match member {{ {arms} _ => () }} }}");
    merged.with_file("main.rs", modules + MAIN + &dispatcher)
}

fn parse_member(path: &Path) -> Option<usize> {
    path.iter().next()?.to_str()?.strip_prefix('m')?.parse().ok()
}
