//! Persistent mode finds late failures, and never changes what a fresh process would decide.

use crate::Requirement::PersistentMode;
use crate::common::{DOUBLE, TestRepository, assert_contains, prepend_statements};
use serde_json::Value;

/// The two case files, and the generated cases that always get a fresh process.
const FRESH_COUNT: u64 = 402;
const READ_STDIN: &str = "std::io::read_to_string(std::io::stdin()).unwrap()";
const READ_BY_SYSCALL: &str = "{unsafe extern{fn syscall(n:i64,...)->i64;}let mut b=[0u8;99];\
    let n=unsafe{syscall(if cfg!(target_arch=\"x86_64\"){0}else{63},0,&raw mut b,99i64)};\
    String::from_utf8_lossy(&b[..n.max(0)as usize]).to_string()}";

pub fn list_trials() -> Vec<libtest_mimic::Trial> {
    crate::list_trials! {
        [PersistentMode] => state_and_termination_of_one_case_do_not_affect_the_next,
        [PersistentMode] => unread_input_does_not_reach_the_next_case,
        [PersistentMode] => input_may_be_read_through_a_path: slow,
        [PersistentMode] => large_leaks_do_not_fail_a_correct_entry: slow,
        [PersistentMode] => limit_violation_on_a_late_case_is_a_failure: slow,
        [PersistentMode] => raw_system_calls_fall_back_to_fresh_processes,
        [PersistentMode] => reference_that_needs_fresh_processes_still_defines_the_output: slow,
        [PersistentMode] => crash_is_reported_with_its_real_cause,
        [PersistentMode] => crash_in_a_dialogue_is_reported_with_its_real_cause,
        [PersistentMode] => default_check_tries_50_000_cases,
        [PersistentMode] => thorough_check_tries_1_000_000_cases: slow,
        [PersistentMode] => fallback_tries_at_least_5000_fresh_processes: slow,
        [PersistentMode] => time_budget_ends_the_check_of_a_slow_entry: slow,
    }
}

/// The entry gets its input from the expression `read_input`, prints the answer for `n`, and then
/// runs `statements`. Its answer is wrong only for 777.
fn create_entry(read_input: &str, statements: &str) -> String {
    format!(
        "use std::{{hint::black_box,io::Read}};fn main(){{\
         let n:i32={read_input}.trim().parse().unwrap_or(0);\
         println!(\"{{}}\",2*n+(n==777)as i32);{statements};}}"
    )
}

fn check_source(source: &str, options: &str, status: i32) -> Value {
    let repository = TestRepository::with_generator();
    repository.write_file("solutions/double/a.rs", source);
    repository.capture_json(&format!("check {options}"), status)[0].take()
}

/// Asserts that the only later case that needed a fresh process is the real failure.
#[track_caller]
fn assert_runs_persistently(source: &str) {
    let report = check_source(source, "--runs 800", 1);
    assert_eq!([&report["failure"]["input"], &report["failure"]["actual"]], ["777\n", "1555"]);
    assert_eq!(report["runs"], FRESH_COUNT + 1);
}

/// If any state survived a case, the next one would print more than its answer.
fn state_and_termination_of_one_case_do_not_affect_the_next() {
    let statements = "
        static COUNT:std::sync::Mutex<u8>=std::sync::Mutex::new(0);
        thread_local!(static LOCAL:std::cell::Cell<u8>=const{std::cell::Cell::new(0)});
        let mut count=COUNT.lock().unwrap();
        *count+=1;
        if *count>1||LOCAL.replace(1)>0{println!(\"stale\")}
        black_box(vec![1u8;50_000].leak());
        fn recurse(){black_box([0u8;9999]);recurse();black_box(0);}
        match n%50{
            1=>std::process::exit(3),
            2=>panic!(),
            3=>{print!(\"unflushed\");std::process::abort()}
            4=>unsafe{std::ptr::write_volatile(black_box(8 as*mut u8),0)}
            5=>recurse(),
            6=>std::mem::forget(std::io::stdout().lock()),
            _=>()
        }";
    assert_runs_persistently(&create_entry(READ_STDIN, statements));
}

fn unread_input_does_not_reach_the_next_case() {
    let read_digits = "{let mut b=[0];let mut s=String::new();\
        while s.len()<3&&std::io::stdin().read(&mut b).is_ok()&&b[0]>10{s.push(b[0]as _)}s}";
    assert_runs_persistently(&create_entry(read_digits, ""));
}

fn input_may_be_read_through_a_path() {
    let read_path = "std::fs::read_to_string(\"/dev/fd/0\").unwrap()";
    assert_runs_persistently(&create_entry(read_path, ""));
}

/// Together, the leaks are far over the memory limit.
fn large_leaks_do_not_fail_a_correct_entry() {
    let source = create_entry(READ_STDIN, "black_box(Vec::<u8>::with_capacity(50<<20).leak())");
    assert_eq!(check_source(&source, "--runs 450", 0)["case_count"], 452);
}

/// The answer is printed before each violation.
fn limit_violation_on_a_late_case_is_a_failure() {
    let mut violations = vec![("for _ in 0..999{print!(\"{:99}\",' ')}", "output limit")];
    if crate::common::has_sandbox() {
        violations.push(("black_box(vec![0u8;300<<20]);", "memory limit"));
        violations.push(("std::thread::spawn(||{});", "forbidden system call"));
    }
    for (statements, message) in violations {
        let source = create_entry(READ_STDIN, &format!("if n==410{{{statements}}}"));
        let failure = check_source(&source, "--runs 420", 1)["failure"].take();
        assert_eq!(failure["input"], "410\n");
        assert_contains(failure["message"].as_str().unwrap(), message);
    }
}

fn raw_system_calls_fall_back_to_fresh_processes() {
    let report = check_source(&create_entry(READ_BY_SYSCALL, ""), "--runs 800", 1);
    assert_eq!(report["failure"]["input"], "777\n");
    assert_eq!([&report["runs"], &report["case_count"]], [2 + 778; 2]);
}

/// In persistent mode this reference reads nothing, and prints 0 as the wrong entry does.
fn reference_that_needs_fresh_processes_still_defines_the_output() {
    let repository = TestRepository::with_generator();
    let wrong_on_5 = "|s:&str|match s.trim().parse().unwrap(){5=>0,n=>2*n}";
    repository
        .write_file("cases/double/reference.rs", create_entry(READ_BY_SYSCALL, ""))
        .write_file("solutions/double/a.fn.rs", wrong_on_5);
    let failure = &repository.capture_json("check --runs 10", 1)[0]["failure"];
    assert_eq!([&failure["input"], &failure["expected"]], ["5\n", "10"]);
}

fn crash_is_reported_with_its_real_cause() {
    let repository = TestRepository::new();
    let source = format!(
        "use std::hint::black_box;fn recurse(){{black_box(recurse as fn())();black_box(0);}}\
         fn main(){{match {READ_STDIN}.trim(){{\
         \"1\"=>recurse(),\
         \"2\"=>std::process::abort(),\
         _=>unsafe{{std::ptr::write_volatile(black_box(8 as*mut u8),0)}}}}}}"
    );
    for (input, cause) in [
        ("1", "; it overflowed its stack of 8 MiB\n"),
        ("2", "; it aborted\n"),
        ("3", "; a segmentation fault killed it\n"),
    ] {
        repository.write_file("cases/double/example.in", input);
        assert_contains(&repository.capture_failure(&source), cause);
        let result =
            repository.run_script("\"$0\" run solutions/double/a.rs <cases/double/example.in");
        result.code(1).stderr(predicates::str::contains(cause));
    }
}

fn crash_in_a_dialogue_is_reported_with_its_real_cause() {
    let repository = TestRepository::with_sample_puzzle("guess");
    let source = "fn main(){println!(\"50\");std::io::stdin().lines().next().unwrap();std::process::abort()}";
    repository.write_file("solutions/guess/a.rs", source);
    assert_contains(&repository.capture_stdout("check", 1), "; it aborted\n");
}

fn default_check_tries_50_000_cases() {
    let report = check_source(DOUBLE, "", 0);
    assert_eq!([&report["case_count"], &report["runs"]], [50_002, FRESH_COUNT]);
}

fn thorough_check_tries_1_000_000_cases() {
    let report = check_source(DOUBLE, "--thorough", 0);
    assert_eq!([&report["case_count"], &report["runs"]], [1_000_002, 10_002]);
}

/// Returns the case count and the fresh-process count in the report of a pass that has `note`.
fn parse_counts(source: &str, note: &str) -> Vec<u64> {
    let repository = TestRepository::with_generator();
    let report = repository.write_file("solutions/double/a.rs", source).capture_stdout("check", 0);
    assert_contains(&report, note);
    let counts = report.lines().next().unwrap().split_once(", ").unwrap().1;
    counts.split([' ', '(']).flat_map(str::parse).collect()
}

fn fallback_tries_at_least_5000_fresh_processes() {
    let source = create_entry(READ_BY_SYSCALL, "").replace("n==777", "false");
    let counts = parse_counts(&source, "persistent mode cannot run this entry");
    assert!(counts[0] >= FRESH_COUNT + 5000 && counts[0] < 6000, "{counts:?}");
    assert_eq!(counts.len(), 1, "every case had a fresh process");
}

/// The budget is 20 s, and each case uses 10 ms of CPU time.
fn time_budget_ends_the_check_of_a_slow_entry() {
    let statements = "unsafe extern{safe fn clock()->i64;}let t=clock();while clock()<t+10_000{}";
    let counts =
        parse_counts(&prepend_statements(statements), "the CPU time budget ended the check");
    assert!((1900..2600).contains(&counts[0]), "{counts:?}");
    assert_eq!(counts[1], FRESH_COUNT);
}
