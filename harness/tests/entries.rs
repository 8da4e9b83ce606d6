//! One test for each entry in `solutions/`. Like `bytes`, it reuses a recorded pass.

mod common;

use common::{GOLF, create_process_in, get_repository_root};
use harness::internals::{LeaderboardRow, Repository};
use libtest_mimic::{Arguments, Failed, Trial};
use std::path::Path;
use std::process::{ExitCode, Output};
use std::sync::{Arc, LazyLock};

fn main() -> anyhow::Result<ExitCode> {
    let repository = Repository::open(Some(get_repository_root()))?;
    let mut trials = Vec::new();
    for puzzle in repository.list_puzzles()? {
        let entries = repository.load_entries(&puzzle)?;
        let board =
            Arc::new(LazyLock::new(move || run_golf(&["bytes", "--format=json", "--", &puzzle])));
        for entry in entries {
            let (name, board) =
                (entry.path.to_string_lossy().escape_debug().to_string(), board.clone());
            trials.push(Trial::test(name, move || ensure_ranked(&entry.path, &board)));
        }
    }
    Ok(libtest_mimic::run(&Arguments::from_args(), trials).exit_code())
}

fn ensure_ranked(entry: &Path, board: &Output) -> Result<(), Failed> {
    let rows: Vec<LeaderboardRow> = serde_json::from_slice(&board.stdout)
        .map_err(|_| String::from_utf8_lossy(&board.stderr))?;
    let row = rows.iter().find(|row| Path::new(&row.path) == entry).ok_or("it is not listed")?;
    let Some(reason) = &row.failure else { return Ok(()) };
    let report = run_golf(&["check", &row.path]).stdout;
    Err(format!("{reason}\n\n{}", String::from_utf8_lossy(&report)).into())
}

fn run_golf(arguments: &[&str]) -> Output {
    create_process_in(get_repository_root(), GOLF).args(arguments).output().unwrap()
}
