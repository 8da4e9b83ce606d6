//! The speed of `search` on templates. CPU times need Linux.
//!
//! `cargo bench --profile dev --bench template`

#[path = "../tests/common/mod.rs"]
mod common;

use common::{TestRepository, replace_text};
use std::fs;
use std::time::Instant;

const CLOSURE: &str = "|s|str::bytes(s).fold(4,|a,b|a+($<<b^a%6*$)%26)/6";
const PROGRAM: &str = r#"use std::io::*;fn main(){print!("{}",stdin().bytes().fold(4,|a,b|a+($<<b.unwrap()^a%6*$)%26)/6)}"#;

struct Measurement {
    entry_size: usize,
    candidate_count: f64,
    /// As the command reports it: without compiling and judging.
    search_seconds: f64,
    wall_seconds: f64,
    cpu_seconds: f64,
}

fn main() {
    let repository = TestRepository::with_puzzle("rps-2");
    // This compiles the puzzle's own programs.
    measure_search(&repository, CLOSURE, "0.01");

    let record = measure_search(&repository, CLOSURE, "60");
    println!(
        "{} bytes in {:.1} s ({:.1} CPU-s), at {:.0} million candidates a second\n",
        record.entry_size,
        record.wall_seconds,
        record.cpu_seconds,
        record.candidate_count / record.search_seconds / 1e6
    );

    println!("Million candidates per CPU-second");
    for (label, template) in [
        ("closure", CLOSURE.to_owned()),
        ("program", PROGRAM.to_owned()),
        ("closure with an expression", replace_text(CLOSURE, "a%6", "$(a)")),
        ("closure that mostly panics", replace_text(CLOSURE, "6*$", "6*[0,321][$]")),
        ("program without a prefilter", format!("static X:u8=0;{PROGRAM}")),
    ] {
        // With this modulus nothing passes, and the difference excludes the time to compile.
        let template = replace_text(&template, "%26", "%27");
        let [short, long] = ["0.01", "8"].map(|time| measure_search(&repository, &template, time));
        assert_eq!(long.entry_size, 0);
        let rate =
            (long.candidate_count - short.candidate_count) / (long.cpu_seconds - short.cpu_seconds);
        println!("{label:<30}{:>8.2}", rate / 1e6);
    }
}

fn measure_search(repository: &TestRepository, template: &str, time: &str) -> Measurement {
    let file = if template.starts_with('|') { "t.fn.rs" } else { "t.rs" };
    let arguments = format!("search {file} --puzzle rps-2 --time {time}");
    let mut search = repository.write_file(file, template).create_process(&arguments);
    let (start_time, initial_cpu_seconds) = (Instant::now(), read_child_cpu_seconds());
    let output = search.output().unwrap();

    let report = String::from_utf8(output.stderr).unwrap();
    let mut numbers = report.split_once("Tried ").expect(&report).1.split(' ').flat_map(str::parse);
    Measurement {
        entry_size: output.stdout.len(),
        candidate_count: numbers.next().unwrap(),
        search_seconds: numbers.next().unwrap(),
        wall_seconds: start_time.elapsed().as_secs_f64(),
        cpu_seconds: read_child_cpu_seconds() - initial_cpu_seconds,
    }
}

/// Returns `cutime` plus `cstime` of proc_pid_stat(5).
fn read_child_cpu_seconds() -> f64 {
    const CUTIME_INDEX: usize = 13;
    let stat = fs::read_to_string("/proc/self/stat").unwrap();
    let fields = stat.rsplit_once(") ").unwrap().1.split(' ').skip(CUTIME_INDEX).take(2);
    fields.flat_map(str::parse::<f64>).sum::<f64>() / rustix::param::clock_ticks_per_second() as f64
}
