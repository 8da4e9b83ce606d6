//! The state of the machine never becomes a verdict.

use crate::Requirement::{self, Command, Sandbox};
use crate::common::{DOUBLE, TestRepository, prepend_statements};
use assert_cmd::assert::Assert;
use predicates::prelude::PredicateBooleanExt;
use predicates::str::contains;

const TMPFS: Requirement = Command("unshare -Urm mount -t tmpfs none /mnt");
/// The `script` of util-linux, which runs a command on a pseudoterminal.
const TERMINAL: Requirement = Command("script -qec true /dev/null </dev/null");

pub fn list_trials() -> Vec<libtest_mimic::Trial> {
    crate::list_trials! {
        [TMPFS] => full_disk_is_exit_2_and_leaves_the_readme_unchanged,
        [TMPFS] => noexec_directory_is_named_with_a_remedy,
        [Command("ulimit -s 1048576")] => large_stack_limit_changes_nothing,
        [Sandbox] => low_hard_stack_limit_is_exit_2,
        [] => low_file_size_limit_is_exit_2: slow,
        [Command("env --ignore-signal=CHLD true")] => ignored_sigchld_changes_nothing,
        [Command("taskset -c 0 true")] => waiting_for_a_core_does_not_count_as_time: slow,
        [TERMINAL] => terminal_gets_only_control_characters_escaped,
    }
}

fn create_repository() -> TestRepository {
    let repository = TestRepository::new_without_programs();
    repository.write_file("solutions/double/a.rs", DOUBLE);
    repository
}

/// Runs `script` in a private mount namespace, where `target/` is a tmpfs with `options`.
fn run_on_tmpfs(repository: &TestRepository, options: &str, script: &str) -> Assert {
    let mount = format!("mkdir -p target && mount -t tmpfs -o {options} none target");
    repository.run_script(&format!("unshare -Urm sh -c '{mount} && {script}' \"$0\""))
}

/// The sizes make writing the source, an object file and the executable fail in turn.
fn full_disk_is_exit_2_and_leaves_the_readme_unchanged() {
    let repository = create_repository();
    repository.run_golf("bytes --write-readme").success();
    let readme = repository.read_file("README.md");
    for free_size in ["0", "8K", "1M"] {
        let fill_disk = format!(
            "head -c {free_size} /dev/zero >target/free; cat /dev/zero >target/used 2>&-; rm target/free"
        );
        let script = format!("{fill_disk}; \"$0\" bytes --write-readme");
        let result = run_on_tmpfs(&repository, "size=2m", &script);
        result.code(2).stdout("").stderr(contains("space left on"));
        assert_eq!(repository.read_file("README.md"), readme);
    }
}

fn noexec_directory_is_named_with_a_remedy() {
    let message = contains("target/golf/programs").and(contains("mounted noexec, remount"));
    run_on_tmpfs(&create_repository(), "noexec", "\"$0\" bytes").code(2).stdout("").stderr(message);
}

fn large_stack_limit_changes_nothing() {
    create_repository().run_script("ulimit -s 1048576 && \"$0\" check").success();
}

fn low_hard_stack_limit_is_exit_2() {
    let result = create_repository().run_script("ulimit -s 4096 && \"$0\" check");
    result.code(2).stdout("").stderr(contains("ulimit -Hs"));
}

fn low_file_size_limit_is_exit_2() {
    let result = create_repository().run_script("ulimit -f 100 && \"$0\" check");
    result.code(2).stdout("").stderr(contains("ulimit"));
}

fn ignored_sigchld_changes_nothing() {
    create_repository().run_script("env --ignore-signal=CHLD \"$0\" check").success();
}

/// At nice 10 the entry gets a tenth of the core, so its 0.9 s take longer than the limit.
fn waiting_for_a_core_does_not_count_as_time() {
    let statements = "unsafe extern{safe fn clock()->i64;}while clock()<900_000{}";
    let repository = TestRepository::new();
    repository.write_file("a.rs", prepend_statements(statements));
    let run = "\"$0\" run a.rs --puzzle double <cases/double/example.in";
    let script = format!(
        "{run}; taskset -c 0 sh -c 'while kill -0 $0; do :; done' $$ >&- 2>&- &
         exec taskset -c 0 nice -n 10 {run}"
    );
    repository.run_script(&script).success().stdout("42\n42\n");
}

fn terminal_gets_only_control_characters_escaped() {
    let repository = TestRepository::new();
    let text = "नमस्ते ❤\u{fe0f} e\u{301}";
    repository.write_file("a.fn.rs", "|s|s").write_file("input", format!("{text}\x1b[5m\n"));
    let script = "GOLF=$0 script -qec '\"$GOLF\" run a.fn.rs --puzzle double <input' /dev/null";
    repository.run_script(script).success().stdout(contains(format!("{text}\\u{{1b}}[5m\r\n")));
}
