//! Every entry in a puzzle's `wrong/` fails for its own reason, and every one in `accepted/` passes.
//!
//! A wrong entry may have these lines:
//! - `// Report: TEXT`: it is judged without a shipped puzzle's edge-case files. On the default
//!   seed the failure must contain that text, and a generated input must shrink to at most three lines.
//! - `// Needs size.`: the input may be longer. Shrinking it makes the test slow.
//! - `// Needs many runs.`: the test is slow.
//! - `// Needs a thorough check.`: it is judged with `--thorough`, which is also slow.

mod common;

use common::{
    TestRepository, assert_contains, get_fixture_path, get_repository_root,
    has_address_randomization, read_blackjack_entry, replace_text,
};
use libtest_mimic::{Arguments, Trial};
use serde_json::Value;
use std::fs;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

/// A change to the readable blackjack entry: name, old text, new text, report.
type Edit = [&'static str; 4];

#[rustfmt::skip]
const MISPLAYED_GAMES: &[Edit] = &[
    ["stays-by-itself-at-21", "<= 21 && wants", "< 21 && wants", "expected `Stay (s) or hit (h)?`"],
    ["at-most-five-cards", "&& wants", "&& player.len() < 5 && wants", "expected `Stay (s) or hit (h)?`"],
    ["asks-on-two-aces", "total(&player) <= 21", "(total(&player) <= 21 || player.len() == 2)", "expected `Over 21.`"],
    ["dealer-draws-on-a-tie", "&dealer) < total", "&dealer) <= total", "the dealer drew"],
    ["dealer-stands-on-20", "< total(&player) {", "< total(&player).min(20) {", "the dealer stood at 20"],
    ["dealer-wins-on-two-aces", "(&dealer) > 21", "(&dealer) > 21 && dealer.len() > 2", "expected `You win.`"],
    ["one-card-twice", "player.push(draw(&mut deck))", "player.push(if player[0] == 7 { 7 } else { draw(&mut deck) })", "the Nine of Spades appears twice"],
    ["misspelt-card", "Queen", "Quen", "found `Quen of"],
    ["endless-prompt", "print!(\"Stay", "while true { println!(\"Stay (s) or hit (h)?\") } print!(\"", "found `Stay"],
];

/// Only the statistics of all 10,000 hands show these faults.
#[rustfmt::skip]
const MISDEALT_GAMES: &[Edit] = &[
    ["one-card-missing", "(0..52)", "(0..51)", "the Ace of Clubs had 0.00 times"],
    ["no-card-stays-put", "rng.below(i + 1)", "rng.below(i)", "every card must turn up"],
    ["sixteen-bit-seed", "self.key.hash_one(self.counter)", "std::hash::BuildHasherDefault::<std::hash::DefaultHasher>::new().hash_one((self.key.hash_one(0) as u16, self.counter))", "too few different deals"],
];

/// The default `cargo test` tries this many generated cases or dialogues on an accepted entry.
const QUICK_RUN_COUNT: usize = 100;
const OTHER_SEEDS: Range<u64> = 2..5;
/// An interactive entry has its own randomness. If one check in 20 misses its fault, this many
/// all miss it less than once in 10^6.
const MAX_ATTEMPT_COUNT: usize = 5;
const SIZE_MARKER: &str = "// Needs size.";
const MANY_RUNS_MARKER: &str = "// Needs many runs.";
const THOROUGH_MARKER: &str = "// Needs a thorough check.";

fn main() -> ExitCode {
    let mut trials = Vec::new();
    for fixture in load_fixtures("accepted") {
        let quick_options = format!("--runs {QUICK_RUN_COUNT}");
        trials.push(fixture.create_trial("", move |fixture| fixture.assert_pass(&quick_options)));
        let full_trial = fixture.create_trial(" in full", |fixture| fixture.assert_pass(""));
        trials.push(full_trial.with_ignored_flag(true));
    }
    let mut wrong_fixtures = load_fixtures("wrong");
    wrong_fixtures.extend(MISPLAYED_GAMES.iter().map(|edit| Fixture::from_edit(edit, "")));
    wrong_fixtures
        .extend(MISDEALT_GAMES.iter().map(|edit| Fixture::from_edit(edit, MANY_RUNS_MARKER)));
    // With weak randomisation, the judge excuses an unfair entry that seeds from an address.
    wrong_fixtures
        .retain(|fixture| has_address_randomization() || !fixture.path.contains("/address-"));
    for fixture in wrong_fixtures {
        let trial = fixture.create_trial("", |fixture| fixture.assert_failure(1..2));
        trials.push(trial.with_ignored_flag(fixture.is_slow()));
        if fixture.has_puzzle_file("generator.rs") {
            let test = |fixture: &Fixture| fixture.assert_failure(OTHER_SEEDS);
            trials.push(fixture.create_trial(" on other seeds", test).with_ignored_flag(true));
        }
    }
    libtest_mimic::run(&Arguments::from_args(), trials).exit_code()
}

/// `kind` is the name of the subdirectory in each puzzle.
fn load_fixtures(kind: &'static str) -> Vec<Fixture> {
    let list_directory = |directory: PathBuf| {
        let files = fs::read_dir(directory).into_iter().flatten();
        let mut paths = Vec::from_iter(files.map(|file| file.unwrap().path()));
        paths.sort();
        paths
    };
    let parents = [get_repository_root().join("cases"), get_fixture_path("puzzles")];
    let mut fixtures = Vec::new();
    for puzzle_directory in parents.into_iter().flat_map(list_directory) {
        let paths = list_directory(puzzle_directory.join(kind));
        for path in paths.iter().filter(|path| get_file_name(path).ends_with(".rs")) {
            fixtures.push(Fixture {
                puzzle_directory: puzzle_directory.clone(),
                path: format!("{kind}/{}", get_file_name(path)),
                source: fs::read_to_string(path).unwrap(),
            });
        }
    }
    assert!(!fixtures.is_empty(), "no puzzle has entries in {kind}/");
    fixtures
}

fn get_file_name(path: &Path) -> &str {
    path.file_name().unwrap().to_str().unwrap()
}

#[derive(Clone)]
struct Fixture {
    puzzle_directory: PathBuf,
    /// Relative to `puzzle_directory`.
    path: String,
    source: String,
}

impl Fixture {
    fn from_edit([name, old, new, report]: &Edit, marker: &str) -> Self {
        let game = replace_text(&read_blackjack_entry(), old, new);
        Self {
            puzzle_directory: get_repository_root().join("cases/blackjack"),
            path: format!("wrong/{name}.rs"),
            source: format!("{game}// Report: {report}\n{marker}"),
        }
    }

    fn create_trial(&self, suffix: &str, test: impl FnOnce(&Self) + Send + 'static) -> Trial {
        let fixture = self.clone();
        Trial::test(format!("{}/{}{suffix}", self.get_puzzle(), self.path), move || {
            test(&fixture);
            Ok(())
        })
    }

    fn get_puzzle(&self) -> &str {
        get_file_name(&self.puzzle_directory)
    }

    fn has_puzzle_file(&self, name: &str) -> bool {
        self.puzzle_directory.join(name).exists()
    }

    fn get_report(&self) -> Option<&str> {
        self.source.lines().find_map(|line| line.strip_prefix("// Report: "))
    }

    fn is_slow(&self) -> bool {
        [SIZE_MARKER, MANY_RUNS_MARKER, THOROUGH_MARKER]
            .iter()
            .any(|marker| self.source.contains(marker))
    }

    fn create_repository(&self) -> TestRepository {
        let repository = match self.is_shipped() {
            true => TestRepository::with_puzzle(self.get_puzzle()),
            false => TestRepository::with_sample_puzzle(self.get_puzzle()),
        };
        repository.write_file(&self.path, &self.source);
        repository
    }

    fn is_shipped(&self) -> bool {
        self.puzzle_directory.parent() == Some(&get_repository_root().join("cases"))
    }

    /// Returns the failure in the JSON report, if there is one.
    fn run_check(&self, repository: &TestRepository, options: &str) -> Option<Value> {
        let mut check = repository.create_command(&format!("check --format json {options}"));
        if self.is_shipped() && self.get_report().is_none() {
            check.arg("--root").arg(get_repository_root());
        }
        let result = check.args(["--puzzle", self.get_puzzle(), &self.path]).assert();
        let report: Value = serde_json::from_slice(&result.get_output().stdout).unwrap_or_default();
        let failure = Some(report[0]["failure"].clone()).filter(|failure| !failure.is_null());
        result.code(i32::from(failure.is_some()));
        failure
    }

    fn assert_pass(&self, options: &str) {
        assert_eq!(self.run_check(&self.create_repository(), options), None);
    }

    fn assert_failure(&self, seeds: Range<u64>) {
        let repository = self.create_repository();
        let level = if self.source.contains(THOROUGH_MARKER) { "--thorough" } else { "" };
        let attempt_count =
            if self.has_puzzle_file("interactor.rs") { MAX_ATTEMPT_COUNT } else { 1 };
        for seed in seeds {
            let failure = (0..attempt_count)
                .find_map(|_| self.run_check(&repository, &format!("--seed {seed} {level}")))
                .unwrap_or_else(|| panic!("the entry passes on seed {seed}"));
            let [message, input, expected, actual, checker] =
                ["message", "input", "expected", "actual", "checker"]
                    .map(|field| failure[field].as_str().unwrap_or_default());
            assert!(!message.contains("does not compile"), "{failure}");

            // Another seed may find another counterexample.
            let Some(expected_report) = self.get_report().filter(|_| seed == 1) else { continue };
            let lines = Vec::from_iter(input.lines());
            let input = lines.join(" / ");
            let report = format!(
                "seed {seed}: {message}, on {input:.300}; expected {expected}, got {actual}; {checker}"
            );
            assert_contains(&report, expected_report);
            let may_be_long = self.source.contains(SIZE_MARKER) || !failure["case"].is_null();
            assert!(lines.len() <= 3 || may_be_long, "{report}");
        }
    }
}
