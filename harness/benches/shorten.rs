//! Reproduces the table in `docs/shorten.md`.
//!
//! `cargo bench --profile dev --bench shorten [-- [NAME] [--thorough] [--time=SECS]]`
//!
//! `NAME` selects the programs whose path contains it. Each result must pass the default check, or
//! with `--thorough` the thorough one.

#[path = "../tests/common/mod.rs"]
mod common;

use common::{TestRepository, get_fixture_path, get_repository_root};
use std::path::{Path, PathBuf};
use std::time::Instant;
use std::{env, fs};

fn main() {
    let arguments = Vec::from_iter(env::args().skip(1));
    let find_option =
        |name| arguments.iter().find(|word| word.starts_with(name)).map_or("", |word| word);
    let filter = arguments.iter().find(|word| !word.starts_with('-')).map_or("", |word| word);
    let (time_option, check_option) = (find_option("--time="), find_option("--thorough"));

    println!("| Program | Minified | `shorten` | Ratio | Time |\n|---|--:|--:|--:|--:|");
    let (mut minified_total, mut shortened_total) = (0, 0);
    for (puzzle, path) in
        list_programs().iter().filter(|(_, path)| path.to_string_lossy().contains(filter))
    {
        let repository = match get_repository_root().join("cases").join(puzzle).is_dir() {
            true => TestRepository::with_puzzle(puzzle),
            false => TestRepository::with_sample_puzzle(puzzle),
        };
        let file = path.file_name().unwrap().to_string_lossy();
        repository.write_file(&file, fs::read(path).unwrap());
        let minified_size = repository.capture_stdout(&format!("minify {file}"), 0).len();

        let start_time = Instant::now();
        let result = repository
            .capture_stdout(&format!("shorten {file} --puzzle {puzzle} {time_option}"), 0);
        let seconds = start_time.elapsed().as_secs_f64();
        repository.write_file(&file, &result);
        repository.capture_stdout(&format!("check {file} --puzzle {puzzle} {check_option}"), 0);

        let ratio = result.len() as f64 / minified_size as f64;
        println!(
            "| `{puzzle}/{file}` | {minified_size} | {} | {ratio:.2} | {seconds:.0} s |",
            result.len()
        );
        minified_total += minified_size;
        shortened_total += result.len();
    }
    let ratio = shortened_total as f64 / minified_total as f64;
    println!("| Total | {minified_total} | {shortened_total} | {ratio:.2} | |");
}

/// Returns each program's puzzle and path.
fn list_programs() -> Vec<(String, PathBuf)> {
    let sets = ["readable/held-out", "readable/tuning"].map(get_fixture_path);
    let mut programs = Vec::new();
    for directory in sets.iter().flat_map(|set| list_directory(set)) {
        let puzzle = directory.file_name().unwrap().to_string_lossy();
        programs
            .extend(list_directory(&directory).into_iter().map(|path| (puzzle.to_string(), path)));
    }
    programs.push(("fizz-buzz".into(), get_fixture_path("puzzles/fizz-buzz/accepted/readable.rs")));
    programs.push(("shuffle".into(), get_fixture_path("shorten/card-positions.fn.rs")));
    programs
}

fn list_directory(directory: &Path) -> Vec<PathBuf> {
    let mut paths =
        Vec::from_iter(fs::read_dir(directory).unwrap().map(|file| file.unwrap().path()));
    paths.sort();
    paths
}
