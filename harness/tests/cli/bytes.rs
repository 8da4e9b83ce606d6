//! `bytes`: ranks, formats, and the README's leaderboard.

use crate::common::{DOUBLE, DOUBLE_CLOSURE, TestRepository, assert_contains};
use insta::assert_snapshot;

/// Has a tie for first, a longer entry, a closure, and a short entry that fails.
fn create_ranked_repository() -> TestRepository {
    let repository = TestRepository::new();
    repository
        .write_file("solutions/double/plain.rs", DOUBLE)
        .write_file("solutions/double/from-windows.rs", format!("\u{feff}{DOUBLE}\r\n\r\n"))
        .write_file("solutions/double/indented.rs", format!("  {DOUBLE}"))
        .write_file("solutions/double/guess.rs", "fn main(){print!(\"42\")}")
        .write_file("solutions/double/plain.fn.rs", DOUBLE_CLOSURE);
    repository
}

#[test]
fn ties_share_a_rank_and_failures_have_none_in_every_format() {
    let repository = create_ranked_repository();
    assert_snapshot!("table", repository.capture_stdout("bytes", 1));
    assert_snapshot!("markdown", repository.capture_stdout("bytes --format markdown", 1));
    assert_snapshot!("json", repository.capture_stdout("bytes --format json", 1));

    repository.write_file("README.md", "# Title\n").run_golf("bytes --write-readme").code(1);
    assert_snapshot!("readme", repository.read_file("README.md"));
}

#[test]
fn write_readme_changes_only_the_text_between_the_markers() {
    let repository = TestRepository::new();
    repository.write_file("solutions/double/a.rs", DOUBLE).write_file("README.md", "# Title\n");
    repository.run_golf("bytes --write-readme").success();
    let readme = (repository.read_file("README.md") + "More text.\n").replace('\n', "\r\n");
    assert_contains(&readme, "**107**");
    repository.write_file("README.md", readme.replace("**107**", "999"));
    repository.run_golf("bytes --write-readme").success();
    assert_eq!(repository.read_file("README.md"), readme);

    let without_marker = readme.replace("end of leaderboard", "");
    repository.write_file("README.md", &without_marker);
    assert_contains(&repository.capture_stderr("bytes --write-readme", 2), "these two lines");
    assert_eq!(repository.read_file("README.md"), without_marker);
}

#[test]
fn entry_that_builds_no_executable_fails_and_the_others_are_ranked() {
    let repository = TestRepository::new();
    repository
        .write_file("solutions/double/library.rs", "#![crate_type=\"lib\"]")
        .write_file("solutions/double/no-main.rs", "#![no_main]")
        .write_file("solutions/double/right.rs", DOUBLE);
    let rows = repository.capture_json("bytes", 1);
    assert_eq!((&rows[0]["name"], &rows[0]["rank"]), (&"right".into(), &1.into()));
    assert_eq!(rows[1]["failure"], "it does not compile");
    assert_eq!(rows[2]["failure"], "it does not compile to an executable");
}

#[test]
fn control_characters_and_markup_in_a_name_are_escaped() {
    let repository = TestRepository::new();
    let name = "\x1b[2J|<b>[x](y) $(z)'\u{9b}";
    repository.write_file(&format!("solutions/double/{name}.rs"), "fn main(){}");
    let mut bytes = repository.create_command("bytes");
    let coloured = bytes.env_remove("NO_COLOR").env("CLICOLOR_FORCE", "1").output().unwrap();
    let coloured = String::from_utf8(coloured.stdout).unwrap();
    assert!(coloured.contains('\x1b') && !coloured.contains("\x1b[2J"));

    let markdown = repository.capture_stdout("bytes --format markdown", 1);
    assert_snapshot!("escaped_name", markdown + &repository.capture_stdout("check", 1));
    assert!(repository.capture_stdout("bytes --format json", 1).is_ascii());
    assert_eq!(repository.capture_json("bytes", 1)[0]["name"], name);
}

#[test]
fn files_that_are_not_entries_are_skipped_with_a_note() {
    let repository = TestRepository::new();
    for name in ["a.rs", "a.rs~", ".a.rs.swp", "b.rs.txt", "README.md", ".DS_Store", "../c.rs"] {
        repository.write_file(&format!("solutions/double/{name}"), DOUBLE);
    }
    std::os::unix::fs::symlink("a.rs", repository.get_path("solutions/double/link.rs")).unwrap();
    assert_eq!(repository.capture_json("bytes", 0).as_array().unwrap().len(), 1);
    assert_snapshot!("ignored_files", repository.capture_stderr("bytes", 0));
}
