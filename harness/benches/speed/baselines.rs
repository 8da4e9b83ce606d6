//! Plain ways of doing the judge's work, without a sandbox.

use crate::common::{TestRepository, get_repository_root};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::thread;

/// An input and its expected output.
pub type Case = (String, String);

/// Compiles an entry in `solutions/` with `rustc -O`, and returns the executable's path.
pub fn compile_plainly(repository: &TestRepository, entry: &str) -> PathBuf {
    let source = get_repository_root().join("solutions").join(entry);
    let executable = repository.get_path("plain");
    let mut rustc = Command::new("rustc");
    rustc.args(["--edition=2024", "-O", "-Awarnings", "-o"]).args([&executable, &source]);
    assert!(rustc.status().unwrap().success());
    executable
}

pub fn run_command_loop(executable: &Path, cases: &[Case]) {
    run_on_two_threads(cases, |(input, expected)| {
        let mut command = Command::new(executable);
        // Cargo's library path would slow the dynamic loader.
        command.env_clear().stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut child = command.spawn().unwrap();
        child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
        assert_eq!(child.wait_with_output().unwrap().stdout, expected.as_bytes());
    });
}

pub fn run_assert_cmd_loop(executable: &Path, cases: &[Case]) {
    run_on_two_threads(cases, |(input, expected)| {
        let mut command = assert_cmd::Command::new(executable);
        command.env_clear().write_stdin(&**input).assert().stdout(expected.clone());
    });
}

/// Returns false if online-judge-tools is not installed.
pub fn run_online_judge_tools(executable: &Path, case_directory: &Path) -> bool {
    let mut oj = Command::new("oj");
    oj.args(["test", "--jobs=2", "--directory"]).arg(case_directory);
    oj.args(["--compare-mode=ignore-spaces-and-newlines", "--command"]).arg(executable);
    let output = oj.env_remove("LD_LIBRARY_PATH").output();
    output.inspect(|output| assert!(output.status.success())).is_ok()
}

fn run_on_two_threads(cases: &[Case], run_case: impl Fn(&Case) + Sync) {
    thread::scope(|scope| {
        for half in cases.chunks(cases.len().div_ceil(2)) {
            scope.spawn(|| half.iter().for_each(&run_case));
        }
    });
}
