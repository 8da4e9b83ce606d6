//! Finds and reads a puzzle's case files.

use super::InputMode;
use super::directory::DirectoryEntry;
use crate::encoding::read_text;
use crate::limits::{ENTRY_LIMITS, KIB};
use anyhow::{Context, Result, bail, ensure};
use std::collections::BTreeMap;
use std::fs::File;
use std::path::{Path, PathBuf};

/// A case as it is stored, before the validator and the reference have seen it.
pub struct CaseFile {
    /// The `.in` file, or the `.out` file of a puzzle without input.
    pub path: PathBuf,
    pub input: String,
    pub output: Option<String>,
}

/// What to do with a case whose `.out` file is not written yet.
#[derive(Clone, Copy, PartialEq)]
pub enum IncompleteCases {
    Reject,
    /// An empty `.out` file also counts as missing: the shell may have just created it.
    Skip,
}

#[derive(Clone, Copy, PartialEq)]
enum Role {
    Input,
    Output,
}

#[derive(Default)]
struct CasePaths<'a> {
    input: Option<&'a Path>,
    output: Option<&'a Path>,
}

pub struct CaseLoader<'a> {
    pub root: &'a Path,
    pub input_mode: InputMode,
    pub has_reference: bool,
    pub incomplete_cases: IncompleteCases,
}

impl CaseLoader<'_> {
    pub fn load_cases(&self, files: &[DirectoryEntry]) -> Result<Vec<CaseFile>> {
        pair_files(files)?
            .into_iter()
            .filter_map(|paths| self.load_case(paths).transpose())
            .collect()
    }

    fn load_case(&self, paths: CasePaths) -> Result<Option<CaseFile>> {
        let path = paths.input.or(paths.output).expect("a case has a file");
        let input = paths.input.map(|path| self.read_file(path)).transpose()?;
        let mut output = paths.output.map(|path| self.read_file(path)).transpose()?;
        if self.incomplete_cases == IncompleteCases::Skip {
            output = output.filter(|output| !output.is_empty());
        }

        let report_missing = |description, extension| {
            let (path, missing) = (path.display(), path.with_extension(extension));
            bail!("{path} has no {description}; add {}, or remove it", missing.display())
        };
        if self.input_mode == InputMode::None {
            ensure!(
                input.as_ref().is_none_or(|input| input.trim().is_empty()),
                "{} has input, but puzzle.toml says input = \"none\"; remove it",
                path.display()
            );
        } else if input.is_none() {
            return report_missing("input", "in");
        }
        if output.is_none() && !self.has_reference {
            return match self.incomplete_cases {
                IncompleteCases::Reject => report_missing("expected output", "out"),
                IncompleteCases::Skip => Ok(None),
            };
        }
        ensure!(
            output
                .as_ref()
                .is_none_or(|output| output.trim_end().len() <= ENTRY_LIMITS.output_size),
            "{} is over the output limit of {} KiB; use a smaller case",
            path.with_extension("out").display(),
            ENTRY_LIMITS.output_size / KIB
        );
        Ok(Some(CaseFile { path: path.to_owned(), input: input.unwrap_or_default(), output }))
    }

    fn read_file(&self, path: &Path) -> Result<String> {
        let text = File::open(self.root.join(path)).map_err(Into::into).and_then(read_text);
        text.with_context(|| format!("invalid test case file {}", path.display()))
    }
}

/// Cases named `example*` come first, because a failure on them is the easiest to understand.
fn pair_files(files: &[DirectoryEntry]) -> Result<Vec<CasePaths<'_>>> {
    let mut cases = BTreeMap::<_, CasePaths>::new();
    for file in files {
        let path = file.path.display();
        let extension = file.path.extension().unwrap_or_default().to_ascii_lowercase();
        let key = (!file.name.starts_with("example"), file.path.with_extension(""));
        let slot = match extension.to_str() {
            Some("in") => &mut cases.entry(key).or_default().input,
            Some("out") => &mut cases.entry(key).or_default().output,
            _ => match suggest_case_name(&file.path) {
                Some(name) => {
                    bail!("{path} looks like a case, but would not be read; rename it to {name}")
                }
                None => continue,
            },
        };
        if let Some(duplicate) = slot.replace(&file.path) {
            bail!("{path} and {} name the same case; remove one", duplicate.display());
        }
    }
    Ok(cases.into_values().collect())
}

/// Recognises other conventions: `a.in.txt`, `input1.txt`, `a_out.txt`, `a.ans`, `input/a.txt`.
fn suggest_case_name(path: &Path) -> Option<String> {
    let name = path.file_name()?.to_str()?.to_lowercase();
    let stem =
        [".txt", ".text", ".dat"].iter().fold(&*name, |name, suffix| name.trim_suffix(suffix));
    let is_separator = |c: char| !c.is_alphabetic();
    let words = stem.trim_matches(is_separator);
    let first_word = words.split(is_separator).next()?;
    let last_word = words.rsplit(is_separator).next()?;
    // Another extension, as in `input.py`, marks a file that is not data.
    let has_other_extension = words.contains('.') && stem == name;
    // Components 0 and 1 are `cases` and the puzzle.
    let subdirectory = path.parent()?.iter().skip(2).last().and_then(|name| name.to_str());

    let (role, case_name) = if let Some(role) = parse_role(last_word) {
        let (before, after) = stem.rsplit_once(last_word)?;
        (role, [before, after].concat())
    } else if has_other_extension {
        return None;
    } else if let Some(role) = parse_role(first_word) {
        (role, stem.replacen(first_word, "", 1))
    } else {
        (parse_role(&subdirectory?.to_lowercase())?, stem.to_owned())
    };
    let case_name = case_name.trim_matches(|c: char| !c.is_alphanumeric());
    let extension = if role == Role::Input { "in" } else { "out" };
    Some(format!("{}.{extension}", if case_name.is_empty() { "example" } else { case_name }))
}

fn parse_role(word: &str) -> Option<Role> {
    match word {
        "in" | "inp" | "input" | "inputs" | "stdin" => Some(Role::Input),
        "out" | "output" | "outputs" | "stdout" | "expected" | "ans" | "answer" => {
            Some(Role::Output)
        }
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn suggest_case_name_recognises_only_case_like_names() {
        for (name, expected) in [
            ("c.in.txt", Some("c.in")),
            ("C.OUT.TXT", Some("c.out")),
            ("input1.txt", Some("1.in")),
            ("output_2", Some("2.out")),
            ("input.txt", Some("example.in")),
            ("expected-big.txt", Some("big.out")),
            ("big_in.txt", Some("big.in")),
            ("3.ans", Some("3.out")),
            ("input/4.txt", Some("4.in")),
            ("left-in-hand.txt", None),
            ("dealer-draws.txt", None),
            ("input.rs", None),
            ("input/notes.md", None),
            ("README.md", None),
            ("index.txt", None),
        ] {
            let actual = suggest_case_name(&Path::new("cases/input").join(name));
            assert_eq!(actual.as_deref(), expected, "{name}");
        }
    }
}
