//! `search FILE`: templates.

use crate::common::{TestRepository, assert_contains, get_fixture_path, replace_text};
use rustix::process::{Pid, Signal, kill_process};
use std::fs;
use std::io::{BufRead, BufReader, Read};
use std::process::Stdio;

/// The start of a closure for `double` that binds the input to `n`.
const CLOSURE_START: &str = "|s:&str|{let n:i32=s.trim().parse().unwrap();";

struct SearchResult {
    entry: String,
    report: String,
}

/// `arguments` begin with the puzzle. The file's extension follows from `template`.
#[track_caller]
fn run_search(
    repository: &TestRepository,
    template: &str,
    arguments: &str,
    status: i32,
) -> SearchResult {
    let file = if template.starts_with('|') { "t.fn.rs" } else { "t.rs" };
    let arguments = format!("search {file} --puzzle {arguments}");
    let assert = repository.write_file(file, template).run_golf(&arguments).code(status);
    let [entry, report] = [&assert.get_output().stdout, &assert.get_output().stderr]
        .map(|bytes| String::from_utf8(bytes.clone()).unwrap());
    SearchResult { entry, report }
}

/// Searches a closure for `double` whose block ends with `body`, and returns the filled `body`.
#[track_caller]
fn search_body(body: &str, options: &str, status: i32) -> SearchResult {
    let (template, arguments) = (format!("{CLOSURE_START}{body}}}"), format!("double {options}"));
    let result = run_search(&TestRepository::with_generator(), &template, &arguments, status);
    let entry = result.entry.trim_prefix(CLOSURE_START).trim_suffix('}').to_owned();
    SearchResult { entry, ..result }
}

/// Makes a template of the sample puzzle's best entry, and returns the search's result in place of
/// the text `original`.
#[track_caller]
fn search_sample_entry(puzzle: &str, original: &str, replacement: &str) -> String {
    let read_entry =
        |name| fs::read_to_string(get_fixture_path(&format!("puzzles/{puzzle}/accepted/{name}")));
    let entry = read_entry("best.rs").or_else(|_| read_entry("best.fn.rs")).unwrap();
    let template = replace_text(&entry, original, replacement);
    let repository = TestRepository::with_sample_puzzle(puzzle);
    let result = run_search(&repository, &template, &format!("{puzzle} --time 600"), 0).entry;
    let (before, after) = entry.trim_end().split_once(original).unwrap();
    result.strip_circumfix(before, after).unwrap().to_owned()
}

#[test]
fn shortest_entry_is_found_despite_hangs_and_panics() {
    // With the value 2, the loop never ends and the division panics.
    let result = search_body("let mut k=0;while k!=7{k=(k+$(2..))%14}n*6/($-2)", "", 0);
    assert_eq!(result.entry, "let mut k=0;while k!=7{k=(k+3)%14}n*6/(5-2)");
    assert_contains(
        &result.report,
        "Search space: 4.6e18 candidates of up to 107 bytes.\nEstimated time: ",
    );
    assert_contains(&result.report, "Found 89 bytes. It passes on the default seed, and on seed ");
    assert_contains(&result.report, " for running too long.");
}

#[test]
#[ignore = "slow"]
fn exhausted_space_is_exit_1() {
    let result = search_body("n*$(3..=12)", "", 1);
    assert_eq!(result.entry, "");
    assert_contains(
        &result.report,
        "No candidate passes. Exhausted 50 bytes.\nTried 10 candidates",
    );
}

#[test]
fn puzzle_with_input_but_no_generator_is_refused() {
    let report = run_search(&TestRepository::new(), "|s|$", "double", 2).report;
    assert_contains(&report, "has input but no generator");
    assert_contains(&report, "add cases/double/generator.rs");
}

#[test]
fn invalid_template_is_exit_2_with_its_location() {
    let repository = TestRepository::with_generator();
    for (template, expected) in [
        ("|s|\r\n1+$(9..2)", "invalid template t.fn.rs: line 2, column 3: the range is empty"),
        ("|s|$(a", "line 1, column 5: unbalanced delimiter"),
        ("|s|\"$\"", "it has no placeholder"),
        ("|s|[0;$].len()", "line 1, column 7: "),
        ("|s|match 1{$=>1,_=>2}", "cannot be in a pattern, a constant, an array length"),
        ("|s|$+$(z)", "line 1, column 6: cannot find value `z`"),
    ] {
        assert_contains(&run_search(&repository, template, "double", 2).report, expected);
    }
    let report =
        repository.write_file("t.rs", "|s|$").capture_stderr("search t.rs --puzzle double", 2);
    assert_contains(&report, "t.rs is a closure; rename it to end in .fn.rs");
}

#[test]
fn table_options_conflict_with_a_template() {
    let repository = TestRepository::new();
    for arguments in ["t.rs --target 1", "t.rs --max-length 5", "--puzzle double --target 1"] {
        assert_contains(
            &repository.capture_stderr(&format!("search {arguments}"), 2),
            "cannot be used with",
        );
    }
}

#[test]
#[ignore = "slow"]
fn finds_the_rps_2_record() {
    let template = "|s|str::bytes(s).fold(4,|a,b|a+($<<b^a%6*$)%26)/6\n";
    let result = run_search(&TestRepository::with_puzzle("rps-2"), template, "rps-2 --time 600", 0);
    assert_eq!(result.entry, "|s|str::bytes(s).fold(4,|a,b|a+(1416<<b^a%6*321)%26)/6");
}

#[test]
#[ignore = "slow"]
fn judge_supplies_the_counterexamples_that_the_sample_lacks() {
    // The inputs are 0 to 49,999, and the first sample ends at 999.
    let result = search_body("n.min($)*2", "", 0);
    assert_eq!(result.entry, "n.min(49999)*2");
    assert_contains(&result.report, "and judged 2.");
}

#[test]
#[ignore = "slow"]
fn literal_has_the_type_that_rustc_infers() {
    assert_contains(
        &search_body("s.as_bytes()[0]&$", "", 1).report,
        "Search space: 256 candidates",
    );
    assert_contains(
        &search_body("n*$(300..)u8 as i32", "", 2).report,
        "300 is out of range for the literal's type, u8",
    );
    for (body, expected) in [
        // The literal is an `i32` by fallback, a `u64` by its cast, and an `i8` by its suffix.
        ("n*size_of_val(&$)as i32/2", "n*size_of_val(&0)as i32/2"),
        ("n*($(8589934590..)as u64>>32)as i32", "n*(8589934592 as u64>>32)as i32"),
        ("n*$i8.leading_zeros()as i32", "n*32i8.leading_zeros()as i32"),
    ] {
        assert_eq!(search_body(body, "", 0).entry, expected);
    }
}

#[test]
#[ignore = "slow"]
fn candidate_that_a_lint_rejects_is_skipped() {
    // `n<<33>>0` computes the answer, but does not compile.
    let result = search_body("n<<$(33..35)>>$(0..2)", "", 1);
    assert_contains(&result.report, "and judged 2.");
}

#[test]
#[ignore = "slow"]
fn expression_gets_the_parentheses_and_spaces_that_it_needs() {
    assert_eq!(search_body("return$(n)", "", 0).entry.len(), "return n+n".len());
    assert_eq!(search_body("!$(n)", "", 0).entry.len(), "!(!n-n)".len());
    assert_eq!(
        search_body("let b=s.len();n*2+($(b)<b)as i32", "", 0).entry,
        "let b=s.len();n*2+(b<b)as i32"
    );
}

#[test]
#[ignore = "slow"]
fn every_kind_of_puzzle_is_supported() {
    assert_eq!(search_sample_entry("fizz-buzz", "a*a%3", "$(a)"), "a*a%3");
    assert_eq!(search_sample_entry("bars", " 1..10", "$..$"), " 1..10");
    assert_eq!(search_sample_entry("roman-args", "t%v*2", "$(t,v)*$"), "t%v*2");
    assert_eq!(search_sample_entry("run-lengths", "i32::eq", "|a,b|$(a,b)"), "|a,b|a==b");
    assert_eq!(search_sample_entry("goldbach", "a%b>0", "a%b>$"), "a%b>0");
    assert_eq!(search_sample_entry("guess", "1..8", "1..$"), "1..8");
}

#[test]
#[ignore = "slow"]
fn program_may_panic_exit_keep_state_or_exceed_a_limit() {
    let repository = TestRepository::with_generator();
    let read = r#"std::fs::read_to_string("/dev/stdin").unwrap().trim().parse::<i32>().unwrap()"#;
    for statements in [
        r#"print!("{}",n*$/37);panic!()"#,
        r#"print!("{}",n*$/37);std::process::exit(3)"#,
        r#"static mut K:i32=0;unsafe{K+=$;print!("{}",n*K/37)}"#,
        r#"let k=$(72..75);print!("{}",n*std::hint::black_box(vec![k;if k<74{1<<27}else{1}])[0]/37)"#,
        // Other values overflow the stack, or loop without taking a step.
        r#"fn f(k:i32)->i32{if k==74{k}else{std::hint::black_box(f(k))}}print!("{}",n*f($(72..75))/37)"#,
        r#"let k=$(72..75);(0..).find(|_|std::hint::black_box(k)==74);print!("{}",n*k/37)"#,
    ] {
        let template = format!("fn main(){{let n={read};{statements}}}");
        let result = run_search(&repository, &template, "double --time 600", 0);
        assert_eq!(result.entry, template.replace("$(72..75)", "$").replace('$', "74"));
    }
}

#[test]
#[ignore = "slow"]
fn rule_that_no_candidate_can_meet_ends_the_search() {
    assert_contains(&search_body("n*$/*é*/", "", 1).report, "No candidate can pass: ");
}

#[test]
#[ignore = "slow"]
fn time_and_memory_limits_end_the_search_with_what_was_exhausted() {
    assert_contains(
        &search_body("n*$|$|1", "--time 2", 1).report,
        "No result within --time. Exhausted ",
    );
    let report = search_body("$(n)|1", "--memory 1", 1).report;
    assert_contains(&report, "--memory excluded some expressions of more than ");
}

#[test]
#[ignore = "slow"]
fn ctrl_c_ends_the_search_with_what_was_exhausted() {
    let repository = TestRepository::with_generator();
    repository.write_file("t.fn.rs", "|s|$*$");
    let mut search = repository.create_process("search t.fn.rs --puzzle double --time 600");
    let mut search = search.stderr(Stdio::piped()).spawn().unwrap();
    let (mut stderr, mut report) = (BufReader::new(search.stderr.take().unwrap()), String::new());
    while !report.contains("Estimated time") {
        assert_ne!(stderr.read_line(&mut report).unwrap(), 0, "{report}");
    }
    kill_process(Pid::from_child(&search), Signal::INT).unwrap();
    stderr.read_to_string(&mut report).unwrap();
    assert_eq!(search.wait().unwrap().code(), Some(1));
    assert_contains(&report, "No result before Ctrl-C.");
}
