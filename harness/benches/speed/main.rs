//! The judge's speed, as ratios to plain ways of doing the same work.
//!
//! `cargo bench --profile dev --bench speed [-- NAME]`

mod baselines;
#[path = "../../tests/common/mod.rs"]
mod common;

use baselines::*;
use common::{TestRepository, get_repository_root};
use std::io::{BufRead, BufReader};
use std::process::Stdio;
use std::time::{Duration, Instant};
use std::{env, fs, thread};

const RPS: &str = "rps-1/xor-offset.rs";
const BLACKJACK: &str = "blackjack/hand-swap.rs";
const BATCH_ENTRIES: [&str; 6] = [
    RPS,
    "rps-1/xor-offset.fn.rs",
    "rps-2/xor-state.rs",
    "rps-2/xor-state.fn.rs",
    "shuffle/byte-machine.rs",
    "shuffle/byte-machine.fn.rs",
];

/// One to 19 random rounds, like the cases of `generate_rps_cases`.
const SMALL_CASE_GENERATOR: &str = r#"
pub fn generate_input(_: usize, rng: &mut crate::Rng) -> String {
    let rounds = ["A X\n", "A Y\n", "A Z\n", "B X\n", "B Y\n", "B Z\n", "C X\n", "C Y\n", "C Z\n"];
    (0..rng.usize(1..20)).map(|_| rounds[rng.usize(..9)]).collect()
}"#;

fn main() {
    let filter = env::args().skip(1).find(|word| !word.starts_with('-')).unwrap_or_default();
    let benchmarks: [(&str, fn()); 8] = [
        ("generated", measure_generated_cases),
        ("files", measure_case_files),
        ("hands", measure_hands),
        ("edit", measure_edits),
        ("watch", measure_watch),
        ("bytes", measure_unchanged_board),
        ("run", measure_run),
        ("memory", measure_memory),
    ];
    println!("{:<66}{:>9}{:>10}{:>7}", "", "golf", "baseline", "ratio");
    benchmarks.iter().filter(|(name, _)| name.contains(&filter)).for_each(|(_, measure)| measure());
}

fn measure_generated_cases() {
    let repository = create_repository(RPS);
    repository.write_file("cases/rps-1/generator.rs", SMALL_CASE_GENERATOR);
    let (executable, cases) = (compile_plainly(&repository, RPS), generate_rps_cases(10_000));
    let golf = || drop(repository.capture_stdout("check rps-1 --runs 1000000", 0));
    let label = "1,000,000 small generated cases / 10,000 in a Command loop";
    compare_times(label, 5, golf, || run_command_loop(&executable, &cases));
}

fn measure_case_files() {
    let (repository, cases) = (create_repository(RPS), generate_rps_cases(4000));
    for (index, (input, expected)) in cases.iter().enumerate() {
        repository.write_file(&format!("cases/rps-1/{index}.in"), input);
        repository.write_file(&format!("cases/rps-1/{index}.out"), expected);
    }
    let executable = compile_plainly(&repository, RPS);
    let golf = || drop(repository.capture_stdout("check rps-1 --runs 0", 0));
    compare_times("4,000 case files / a Command loop", 5, golf, || {
        run_command_loop(&executable, &cases)
    });
    compare_times("4,000 case files / an assert_cmd loop", 5, golf, || {
        run_assert_cmd_loop(&executable, &cases)
    });
    let run_oj = || run_online_judge_tools(&executable, &repository.get_path("cases/rps-1"));
    if run_oj() {
        compare_times("4,000 case files / online-judge-tools", 1, golf, || assert!(run_oj()));
    }
}

fn measure_hands() {
    let repository = create_repository(BLACKJACK);
    let (executable, cases) = (compile_plainly(&repository, RPS), generate_rps_cases(10_000));
    let golf = || drop(repository.capture_stdout("check blackjack", 0));
    compare_times("10,000 hands / 10,000 launches", 3, golf, || {
        run_command_loop(&executable, &cases)
    });
}

fn measure_edits() {
    for entry in BATCH_ENTRIES {
        let repository = create_repository(entry);
        // Plain rustc cannot build a closure, so it gets the same entry's program.
        let rustc = || drop(compile_plainly(&repository, &entry.replace(".fn", "")));
        let check_text = |text: &str, status| {
            save_edit(&repository, entry, text);
            repository.capture_stdout(&format!("check solutions/{entry}"), status);
        };
        let right = read_entry(entry);
        let wrong = right.replace("fair", "foul").replace(")/", ")+1/");
        compare_times(
            &format!("edit that passes, {entry} / rustc -O"),
            5,
            || check_text(&right, 0),
            rustc,
        );
        compare_times(
            &format!("edit that fails, {entry} / rustc -O"),
            9,
            || check_text(&wrong, 1),
            rustc,
        );
    }
}

fn measure_watch() {
    for entry in [RPS, BATCH_ENTRIES[4]] {
        let (repository, text) = (create_repository(entry), read_entry(entry));
        let mut golf = repository.create_process(&format!("check solutions/{entry} --watch"));
        let mut golf = golf.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let mut lines = BufReader::new(golf.stdout.take().unwrap()).lines().map(Result::unwrap);
        let mut wait_for_line = |text| assert!(lines.any(|line| line.contains(text)));
        let times = Vec::from_fn(9, |_| {
            wait_for_line("this board");
            let rustc_time = time_call(|| drop(compile_plainly(&repository, entry)));
            save_edit(&repository, entry, &text);
            (time_call(|| wait_for_line("so far")), rustc_time)
        });
        print_medians(&format!("first verdict under --watch, {entry} / rustc -O"), times);
        golf.kill().unwrap();
        golf.wait().unwrap();
    }
}

fn measure_unchanged_board() {
    for entry_count in [15, 150] {
        let repository = create_repository(RPS);
        // Every copy must be judged once, which fewer cases make quicker.
        repository.write_file("cases/rps-1/puzzle.toml", "default_case_count = 10");
        for copy in 1..entry_count {
            let text = format!("{}//{copy}", read_entry(RPS));
            repository.write_file(&format!("solutions/rps-1/{copy}.rs"), text);
        }
        let golf = || drop(repository.capture_stdout("bytes", 0));
        let rustc = || drop(compile_plainly(&repository, RPS));
        compare_times(
            &format!("bytes, {entry_count} unchanged entries / rustc -O"),
            15,
            golf,
            rustc,
        );
    }
}

fn measure_run() {
    let (repository, input) = (create_repository(RPS), "A Y\r\n".repeat(25_000));
    let golf = || {
        drop(
            repository.create_command("run rps-1").write_stdin(&*input).assert().stdout("200000\n"),
        )
    };
    compare_times("run on 25,000 lines / rustc -O", 15, golf, || {
        drop(compile_plainly(&repository, RPS))
    });
}

/// The peak of the harness's own process, which only Linux reports.
fn measure_memory() {
    for entry in [RPS, BATCH_ENTRIES[4], BLACKJACK] {
        let repository = create_repository(entry);
        let mut golf = repository.create_process("check --thorough");
        let (start_time, mut peak) = (Instant::now(), "unknown".to_owned());
        let mut golf = golf.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
        while golf.try_wait().unwrap().is_none() {
            let status =
                fs::read_to_string(format!("/proc/{}/status", golf.id())).unwrap_or_default();
            if let Some(size) = status.lines().find_map(|line| line.strip_prefix("VmHWM:")) {
                peak = size.trim().to_owned();
            }
            thread::sleep(Duration::from_millis(5));
        }
        println!("thorough check of {entry}: {:.0?}, peak memory {peak}", start_time.elapsed());
    }
}

/// Runs both once to warm up, then times them in turn.
fn compare_times(
    label: &str,
    round_count: usize,
    mut golf: impl FnMut(),
    mut baseline: impl FnMut(),
) {
    golf();
    baseline();
    print_medians(
        label,
        Vec::from_fn(round_count, |_| (time_call(&mut golf), time_call(&mut baseline))),
    );
}

fn time_call(work: impl FnOnce()) -> Duration {
    let start_time = Instant::now();
    work();
    start_time.elapsed()
}

fn print_medians(label: &str, times: Vec<(Duration, Duration)>) {
    let (golf_times, baseline_times): (Vec<_>, Vec<_>) = times.into_iter().unzip();
    let [golf, baseline] = [golf_times, baseline_times].map(|mut times| {
        times.sort();
        times[times.len() / 2].as_secs_f64() * 1000.0
    });
    println!("{label:<66}{golf:>6.0} ms{baseline:>7.0} ms{:>7.2}", golf / baseline);
}

fn read_entry(entry: &str) -> String {
    fs::read_to_string(get_repository_root().join("solutions").join(entry)).unwrap()
}

fn create_repository(entry: &str) -> TestRepository {
    let repository = TestRepository::with_puzzle(entry.split_once('/').unwrap().0);
    repository.write_file(&format!("solutions/{entry}"), read_entry(entry));
    repository
}

/// Appends a comment, so that the text is not in the cache.
fn save_edit(repository: &TestRepository, entry: &str, text: &str) {
    repository.write_file(&format!("solutions/{entry}"), format!("{text}//{}", fastrand::u64(..)));
}

fn generate_rps_cases(count: usize) -> Vec<Case> {
    const ROUNDS_BY_SCORE: [&str; 9] =
        ["B X", "C Y", "A Z", "A X", "B Y", "C Z", "C X", "A Y", "B Z"];
    let mut rng = fastrand::Rng::with_seed(0);
    Vec::from_fn(count, |_| {
        let scores = Vec::from_fn(rng.usize(1..20), |_| rng.usize(1..=9));
        let input = scores.iter().flat_map(|score| [ROUNDS_BY_SCORE[score - 1], "\n"]).collect();
        (input, scores.iter().sum::<usize>().to_string())
    })
}
