//! The evidence and the hints under a verdict.

use crate::common::{DOUBLE, DOUBLE_CLOSURE, TestRepository, assert_contains, replace_text};
use insta::assert_snapshot;

#[test]
fn each_failure_shows_its_evidence_and_the_other_entries_are_still_judged() {
    let repository = TestRepository::new();
    let binary_output = r#"fn main(){std::io::Write::write(&mut std::io::stdout(),b" 42\x1b[0m\0\xff");eprint!("oops\r!")}"#;
    repository
        .write_file("solutions/double/binary-output.rs", binary_output)
        .write_file("solutions/double/closure-as-program.rs", DOUBLE_CLOSURE)
        .write_file("solutions/double/curly-quotes.rs", "fn main(){\n  print!(\u{201c}42\u{201d})}")
        .write_file("solutions/double/program-as-closure.fn.rs", DOUBLE)
        .write_file("solutions/double/right.rs", DOUBLE);
    assert_snapshot!("failures", repository.capture_stdout("check", 1));
    let command = "check solutions/double/binary-output.rs --format json";
    assert_snapshot!("failure_json", repository.capture_stdout(command, 1));
}

#[test]
fn compile_error_points_into_the_entry() {
    let repository = TestRepository::new();
    repository.write_file("solutions/double/a.fn.rs", "|s:&str|\n  missing");
    assert_contains(&repository.capture_stdout("check", 1), "--> solutions/double/a.fn.rs:2:3");
    repository.write_file("b.rs", "fn main(){x}");
    assert_contains(&repository.capture_stdout("check b.rs --puzzle double", 1), "--> b.rs:1:11");
}

/// For this error, rustc lists the implementations of `Sum` and quotes the standard library.
#[test]
fn type_error_has_no_notes_about_the_standard_library() {
    let repository = TestRepository::new();
    let report = repository.capture_failure("fn main(){print!(\"{}\",[1u8].iter().sum::<i32>())}");
    assert_contains(&report, "E0277");
    assert_eq!(report.matches("-->").count(), 1, "{report}");
    assert!(report.lines().count() <= 14 && !report.contains("library/"), "{report}");
}

#[test]
fn panic_shows_an_excerpt_with_a_caret() {
    let repository = TestRepository::new();
    let long_line = format!("fn main(){{{}panic!(\"no answer\")}}", "let _=0;".repeat(20));
    let closure = "|s:&str|{\n  let a=0;a+s.parse::<i32>().expect(\"no answer\")}";
    for (name, source, location, marked_text) in [
        ("a.rs", &*long_line, "a.rs:1:171", "panic!"),
        ("a.fn.rs", closure, "a.fn.rs:2:30", "expect"),
    ] {
        repository.write_file(name, source);
        let report = repository.capture_stdout(&format!("check {name} --puzzle double"), 1);
        assert_contains(&report, "panic: no answer");
        assert_contains(&report, &format!("--> {location}"));
        let lines = Vec::from_iter(report.lines());
        let [excerpt, caret] = lines.array_windows().find(|[_, line]| line.ends_with('^')).unwrap();
        assert!(excerpt[caret.len() - 1..].starts_with(marked_text), "{report}");
        assert!(excerpt.len() <= 80, "{report}");
    }
}

#[test]
fn panic_excerpt_replaces_the_report_on_standard_error() {
    let source = "fn main(){eprint!(\"debug\");assert_eq!(1,2)}";
    let report = TestRepository::new().capture_failure(source);
    assert_contains(&report, "stderr    debug\n      source    panic: ");
    assert_eq!(report.matches("right: 2").count(), 1, "{report}");
    assert!(!report.contains("RUST_BACKTRACE") && !report.contains("entry.rs"), "{report}");
}

#[test]
fn wrong_multi_line_answer_shows_a_diff_with_the_first_difference_marked() {
    let repository = TestRepository::new();
    repository.write_file("solutions/echo/a.fn.rs", "|s|s");
    let numbers = String::from_iter((1..=40).map(|number| format!("line {number}\n")));
    let long_line = "x".repeat(500);
    let mut diffs = String::new();
    for (expected, actual) in [
        (numbers.clone(), numbers.replace("line 20", "line 2O").replace("line 30\n", "")),
        (numbers.clone(), numbers.to_uppercase()),
        ("a\nb\nc".to_owned(), "a\nb".to_owned()),
        ("a\nb".to_owned(), "a\nb\nc".to_owned()),
        ("a\nb".to_owned(), String::new()),
        ("é\néè".to_owned(), "é\néé".to_owned()),
        (format!("a\n{long_line}1"), format!("a\n{long_line}2")),
    ] {
        repository.write_file("cases/echo/a.in", actual).write_file("cases/echo/a.out", expected);
        let report = repository.capture_stdout("check echo", 1);
        diffs += &report[report.find("      diff").unwrap()..report.find("      replay").unwrap()];
    }
    assert_snapshot!("diffs", diffs);
}

#[test]
fn entry_that_reads_the_wrong_source_of_input_gets_a_hint() {
    let repository = TestRepository::new();
    let reads_file = "fn main(){std::fs::read(\"input.txt\").unwrap();}";
    assert_contains(&repository.capture_failure(reads_file), "hint      the entry opens a file");
    let reads_argument = "fn main(){std::env::args().nth(1).unwrap();}";
    assert_contains(&repository.capture_failure(reads_argument), "the entry reads arguments");
    assert_contains(&repository.capture_stderr("run solutions/double/a.rs", 1), "reads arguments");

    let reads_stdin_path = "fn main(){std::fs::read(\"/dev/fd/0\").unwrap();}";
    assert!(!repository.capture_failure(reads_stdin_path).contains("hint"));
    repository.write_file("cases/double/puzzle.toml", "input = \"args\"");
    assert_contains(&repository.capture_failure(reads_stdin_path), "passes its input as arguments");
}

#[test]
fn minified_size_is_shown_when_it_differs() {
    let repository = TestRepository::new();
    let formatted = replace_text(DOUBLE, "fn main(){", "// Doubles.\nfn main() {\n    ");
    repository.write_file("solutions/double/a.rs", formatted);
    assert_contains(&repository.capture_stdout("check", 0), "125 bytes (107 minified), 2 cases");
}
