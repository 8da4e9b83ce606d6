//! `new`: a working puzzle, and a repository around it.

use crate::common::{DOUBLE, TestRepository, assert_contains, replace_text};
use predicates::str::contains;

/// The copy of the binary stands for an installed one: it runs outside Cargo and the checkout.
#[test]
fn puzzle_in_an_empty_directory_can_be_judged_by_an_installed_binary() {
    let repository = TestRepository::new_empty();
    repository.run_script("mkdir .bin && cp \"$0\" .bin/golf").success();
    let run_golf =
        |arguments| repository.run_script(&format!("unset CARGO; .bin/golf {arguments}"));
    run_golf("new triple").success().stdout(contains("  golf check idea.rs --puzzle triple"));
    repository.link_shared_programs();

    repository.write_file("idea.fn.rs", "|_|63");
    let report = contains("wrong answer on a generated case");
    run_golf("check idea.fn.rs --puzzle triple").code(1).stdout(report);
    repository.write_file("solutions/triple/a.rs", replace_text(DOUBLE, "2*", "3*"));
    run_golf("bytes --write-readme").success();
    assert_contains(&repository.read_file("README.md"), "[a](solutions/triple/a.rs)");
}

#[test]
fn existing_files_are_never_overwritten() {
    let repository = TestRepository::new();
    repository.write_file("README.md", "mine").write_file("solutions/triple/README.md", "mine");
    for name in ["double", "DOUBLE"] {
        assert_contains(&repository.capture_stderr(&format!("new {name}"), 2), "already exists");
    }
    assert_eq!(repository.read_file("cases/double/example.out"), "42\n");

    assert_contains(&repository.capture_stdout("new triple", 0), "cases/triple/generator.rs");
    for path in ["README.md", "solutions/triple/README.md"] {
        assert_eq!(repository.read_file(path), "mine");
    }
    let directory = TestRepository::new_empty();
    directory.write_file(".gitignore", "mine").run_golf("new triple").success();
    assert_eq!(directory.read_file(".gitignore"), "mine");
}

#[test]
fn unsafe_name_or_unrelated_directory_is_refused() {
    let directory = TestRepository::new_empty();
    assert_contains(&directory.capture_stderr("new ../escape", 2), "not a safe name");
    directory.write_file("project/notes.txt", "");
    assert_contains(&directory.capture_stderr("new triple --root project", 2), "must contain");
    assert!(!directory.get_path("cases").exists() && !directory.get_path("project/cases").exists());
}
