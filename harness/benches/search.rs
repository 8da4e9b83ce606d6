//! The table search beside pysearch. docs/search.md describes the method.
//!
//! `cargo bench --profile dev --bench search [-- exhaust|labels|TABLE]`

use serde::Deserialize;
use std::collections::BTreeMap;
use std::env;
use std::process::{Command, Output};
use std::time::Instant;

/// The grammar that pysearch shares with Rust.
const SHARED_GRAMMAR: [&str; 4] = ["--max-literal", "99", "--operators", "+ - * / % & | ^ << >> !"];
/// A table of 10 rows that has no solution of up to 13 bytes in that grammar.
const EXHAUSTED_TABLE: &str = "segment-count";

#[derive(Deserialize)]
struct Table {
    name: String,
    variables: BTreeMap<String, Vec<i32>>,
    target: Vec<i32>,
    /// The length of pysearch's best result in 60 CPU-seconds, if it has one.
    pysearch_length: Option<usize>,
}

fn main() {
    let tables: Vec<Table> = serde_json::from_str(include_str!("search-tables.json")).unwrap();
    let filter = env::args().skip(1).find(|argument| !argument.starts_with('-'));
    let is_selected = |name: &str| filter.as_ref().is_none_or(|filter| name.contains(filter));
    if is_selected("exhaust") {
        measure_exhaustion(tables.iter().find(|table| table.name == EXHAUSTED_TABLE).unwrap());
    }
    if is_selected("labels") {
        tables.iter().for_each(measure_labels);
    }
    for table in tables.iter().filter(|table| is_selected(&table.name)) {
        let (output, seconds) = run_timed(create_search(table).args(["--time", "10"]));
        let stdout = String::from_utf8(output.stdout).unwrap();
        let result = stdout.lines().next().expect("the full grammar always has a result");
        let peer_length = table.pysearch_length.map_or("none".into(), |length| length.to_string());
        let (name, length) = (&table.name, result.len());
        println!(
            "{name:18} {length:3} bytes, pysearch {peer_length:>4}  {seconds:4.1} s  {result}"
        );
    }
}

/// `PYSEARCH` may name a pysearch binary that was built for `table`.
fn measure_exhaustion(table: &Table) {
    let limits = ["--max-length", "13", "--time", "600"];
    let (output, seconds) = run_timed(create_search(table).args(SHARED_GRAMMAR).args(limits));
    let stderr = String::from_utf8_lossy(&output.stderr);
    assert!(stderr.contains("Exhausted 13 bytes"), "{stderr}");
    println!("exhausting 13 bytes: {seconds:.1} s");
    if let Some(binary) = env::var_os("PYSEARCH") {
        let (output, peer_seconds) = run_timed(&mut Command::new(binary));
        assert!(output.status.success(), "pysearch fails");
        println!("pysearch: {peer_seconds:.1} s, {:.1} times as long", peer_seconds / seconds);
    }
}

/// Searches with a label in place of each distinct target, as for an index into an array of them.
fn measure_labels(table: &Table) {
    let labels = table.target.iter().map(|value| format!("@{}", value.cast_unsigned()));
    let mut golf = create_search_for_target(table, &Vec::from_iter(labels).join(","));
    let (output, seconds) = run_timed(golf.args(["--time", "10"]));
    let stderr = String::from_utf8(output.stderr).unwrap();
    let summary = stderr.lines().find(|line| line.contains("Exhausted")).expect("a summary");
    println!("{:18} with labels  {seconds:4.1} s  {summary}", table.name);
}

fn create_search(table: &Table) -> Command {
    create_search_for_target(table, &format!("{:?}", table.target))
}

fn create_search_for_target(table: &Table, target: &str) -> Command {
    let mut golf = Command::new(env!("CARGO_BIN_EXE_golf"));
    golf.args(["search", "--target", target]);
    for (name, values) in &table.variables {
        golf.args(["--var", &format!("{name}={values:?}")]);
    }
    golf
}

fn run_timed(command: &mut Command) -> (Output, f64) {
    let started = Instant::now();
    (command.output().unwrap(), started.elapsed().as_secs_f64())
}
