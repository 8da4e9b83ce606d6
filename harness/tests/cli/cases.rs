//! Case files: which are read, how they are decoded, and how output is compared with them.

use crate::RPS;
use crate::common::{DOUBLE, TestRepository, assert_contains, get_repository_root};
use std::fs;

#[test]
fn validator_normalizes_case_files_in_any_encoding() {
    let repository = TestRepository::with_puzzle("rps-1");
    let utf16 = "\u{feff}A Y\r\n".encode_utf16().flat_map(u16::to_le_bytes);
    repository
        .write_file("solutions/rps-1/a.fn.rs", RPS)
        .write_file("cases/rps-1/spacing.in", "\u{feff}a y\r\n\r\n B\tX \r\nC  z")
        .write_file("cases/rps-1/spacing.OUT", "\u{feff} 15\r\n\r\n")
        .write_file("cases/rps-1/utf-16.in", Vec::from_iter(utf16))
        .write_file("cases/rps-1/utf-16.out", "8")
        .write_file("cases/rps-1/no-output.in", "B Z\n");
    assert_eq!(repository.capture_json("check --runs 0", 0)[0]["runs"], 4);
}

#[test]
fn without_a_validator_only_the_bom_and_line_ends_are_normalized() {
    let repository = TestRepository::new();
    repository
        .write_file("solutions/quote/a.fn.rs", "|s|format!(\"{s:?}\")")
        .write_file("cases/quote/a.in", "\u{feff}a  B\r\n\r\nc")
        .write_file("cases/quote/a.out", "\u{feff}\"a  B\\n\\nc\\n\"\r\n");
    assert_eq!(repository.capture_json("check quote", 0)[0]["passed"], true);
}

#[test]
fn trailing_whitespace_is_ignored_on_every_line_and_other_whitespace_is_not() {
    let repository = TestRepository::new();
    repository.write_file("solutions/echo/a.fn.rs", "|s|s");
    for (actual, expected, status) in [
        ("a \nb\t\nc  \n\n", "a\nb\nc", 0),
        ("a\n\nb", "a  \n \nb \n\n", 0),
        ("a\n b", "a\nb", 1),
        ("a\n\nb", "a\nb", 1),
        ("\na", "a", 1),
        ("a  b", "a b", 1),
    ] {
        repository.write_file("cases/echo/a.in", actual).write_file("cases/echo/a.out", expected);
        repository.run_golf("check echo").code(status);
    }
}

#[test]
fn cases_in_subdirectories_are_judged() {
    let repository = TestRepository::new();
    repository
        .write_file("solutions/double/a.rs", DOUBLE)
        .write_file("cases/double/secret/large/example.in", "2000000000")
        .write_file("cases/double/secret/large/example.out", "4000000000");
    let failure = &repository.capture_json("check", 1)[0]["failure"];
    assert_eq!(failure["case"], "cases/double/secret/large/example.in");
}

#[test]
fn input_larger_than_a_pipe_does_not_deadlock() {
    let repository = TestRepository::new();
    let copies_to_stderr = "fn main(){for l in std::io::stdin().lines(){eprintln!(\"{}\",l.unwrap())}print!(\"done\")}";
    repository
        .write_file("solutions/large/copies-to-stderr.rs", copies_to_stderr)
        .write_file("solutions/large/reads-nothing.rs", "fn main(){print!(\"done\")}")
        .write_file("cases/large/a.in", ("x".repeat(999) + "\n").repeat(1000))
        .write_file("cases/large/a.out", "done");
    assert_contains(&repository.capture_stdout("check large", 0), "2 of 2 entries pass");
}

#[test]
fn invalid_case_file_is_exit_2_and_is_named() {
    let (too_many_lines, too_large) = ("A X\n".repeat(25_001), "4".repeat(65_537));
    for (files, error) in [
        (&[("double/x.in", "1")][..], "x.in has no expected output; add cases/double/x.out"),
        (&[("double/x.out", "2")], "x.out has no input; add cases/double/x.in"),
        (&[("double/x.in", "1"), ("double/x.out", &too_large)], "x.out is over the output limit"),
        (
            &[("double/c.in.txt", "1")],
            "c.in.txt looks like a case, but would not be read; rename it to c.in",
        ),
        (&[("double/more/input1.txt", "1")], "cases/double/more/input1.txt looks like a case"),
        (&[("double/output1.txt", "2")], "rename it to 1.out"),
        (&[("double/puzzle.toml", "input = \"none\"")], "cases/double/example.in has input"),
        (
            &[("rps-1/x.in", "A X"), ("rps-1/x.out", "5")],
            r#"cases/rps-1/x.out says "5", but reference.rs prints "4" for cases/rps-1/x.in; correct"#,
        ),
        (&[("rps-1/x.in", "A X\n\nD X")], "invalid test case file cases/rps-1/x.in: line 3"),
        (&[("rps-1/x.in", &too_many_lines)], "line 25001"),
        (&[("empty/README.md", "")], "add cases/empty/example.in"),
        (&[("../solutions/misspelt/a.rs", DOUBLE)], "rename solutions/misspelt/"),
        (
            &[("game/interactor.rs", ""), ("game/x.in", ""), ("game/x.out", "")],
            "cases/game/x.in would not be used, because cases/game/interactor.rs judges",
        ),
    ] {
        let repository = match files[0].0.starts_with("rps-1") {
            true => TestRepository::with_puzzle("rps-1"),
            false => TestRepository::new(),
        };
        for (path, text) in files {
            repository.write_file(&format!("cases/{path}"), text);
        }
        for command in ["check", "bytes"] {
            repository
                .run_golf(command)
                .code(2)
                .stdout("")
                .stderr(predicates::str::contains(error));
        }
    }
}

/// Before puzzles had Rust files, a directory held only a statement and case files.
#[test]
fn repository_from_before_puzzle_files_still_loads() {
    let repository = TestRepository::new();
    for file in fs::read_dir(get_repository_root().join("cases/rps-1")).unwrap().flatten() {
        let name = file.file_name().into_string().unwrap();
        if [".in", ".out", ".md"].iter().any(|extension| name.ends_with(extension)) {
            repository.write_file(&format!("cases/rps-1/{name}"), fs::read(file.path()).unwrap());
        }
    }
    let start_marker = "<!-- leaderboard: `cargo golf bytes --write-readme` rewrites this -->";
    repository
        .write_file("solutions/rps-1/a.fn.rs", RPS)
        .write_file("solutions/rps-1/README.md", "# Write-up\n")
        .write_file("README.md", format!("{start_marker}\n<!-- end of leaderboard -->\n"));
    assert_eq!(repository.capture_json("bytes --write-readme", 0)[0]["rank"], 1);
    assert_contains(&repository.read_file("README.md"), "[a](solutions/rps-1/a.fn.rs) | 1 |");
}
