//! `run`: an entry on the user's own input.

use crate::RPS;
use crate::common::{
    DOUBLE, TestRepository, prepend_statements, read_blackjack_entry, replace_text,
};
use insta::assert_snapshot;
use predicates::prelude::PredicateBooleanExt;
use predicates::str::contains;

#[test]
fn spacing_letter_case_and_line_ends_do_not_change_the_answer() {
    let repository = TestRepository::with_puzzle("rps-1");
    repository.write_file("solutions/rps-1/a.fn.rs", RPS);
    for input in [
        "A Y\nB X\nC Z\n",
        "A Y\nB X\nC Z",
        "\u{feff}A Y\r\nB X\r\nC Z\r\n",
        "A Y\rB X\rC Z\r",
        "\n a\ty \n\nb  X\nC z\n\n",
    ] {
        let mut run = repository.create_command("run solutions/rps-1/a.fn.rs");
        run.write_stdin(input).assert().success().stdout("15\n");
    }
}

#[test]
fn invalid_input_is_exit_2_and_names_its_line() {
    let (too_many_lines, too_large) = ("A X\n".repeat(25_001), "\n".repeat(17 << 20));
    let repository = TestRepository::with_puzzle("rps-1");
    repository.write_file("a.fn.rs", "|_|0");
    for (input, error) in [
        (&b"A Y\n\nB W\n"[..], "line 3: expected A, B or C, a space, then X, Y or Z; found `B W`"),
        (b"A Y B X\n", "line 1: expected"),
        (b"A Y\n\xff", "line 2: not UTF-8"),
        (b" \n", "it is empty"),
        (too_many_lines.as_bytes(), "line 25001: the puzzle allows at most 25000 lines"),
        (too_large.as_bytes(), "16 MiB"),
    ] {
        let mut run = repository.create_command("run a.fn.rs --puzzle rps-1");
        run.write_stdin(input).assert().code(2).stdout("").stderr(contains(error));
    }
}

#[test]
fn puzzle_name_selects_the_shortest_passing_program() {
    let repository = TestRepository::new();
    repository
        .write_file("solutions/double/guess.rs", "fn main(){print!(\"42\")}")
        .write_file("solutions/double/short.rs", DOUBLE)
        .write_file("solutions/double/long.rs", replace_text(DOUBLE, "i32", "i16 "));
    let run_on = |input| repository.create_command("run double").write_stdin(input).assert();
    run_on("20000").success().stdout("40000\n");
    run_on("x").code(1).stdout("").stderr(contains("panic: "));
}

#[test]
fn standard_error_is_passed_through_only_for_a_file() {
    let repository = TestRepository::new();
    repository.write_file("solutions/double/a.rs", prepend_statements("eprintln!(\"{:9000}|\",7)"));
    let run_entry = |command| repository.create_command(command).write_stdin("4").assert();
    let debug_output = contains(format!("{:9000}|\n", 7));
    run_entry("run solutions/double/a.rs").success().stdout("8\n").stderr(debug_output);
    run_entry("run double").success().stdout("8\n").stderr(contains("7|").not());
}

#[test]
fn pipe_gets_the_exact_bytes() {
    let repository = TestRepository::new();
    let source = "fn main(){let mut o=std::io::stdout();std::io::copy(&mut std::io::stdin(),&mut o);std::io::Write::write(&mut o,b\"\\xff\\r\\n\");}";
    let text = "नमस्ते ❤\u{fe0f} e\u{301} \x1b[1m \n";
    let mut run = repository.write_file("a.rs", source).create_command("run a.rs --puzzle double");
    run.write_stdin(text).assert().success().stdout([text.as_bytes(), b"\xff\r\n"].concat());
}

#[test]
fn difference_from_the_reference_is_noted_on_standard_error() {
    let repository = TestRepository::with_generator();
    repository.write_file("a.rs", replace_text(DOUBLE, "i32", "i8"));
    let run_on =
        |input| repository.create_command("run a.rs --puzzle double").write_stdin(input).assert();
    run_on("63").success().stdout("126\n").stderr(contains("reference").not());
    let note = contains("differs from the reference").and(contains("expected  \"128\""));
    run_on("64").success().stdout("-128\n").stderr(note);

    repository.write_file("a.rs", "fn main(){print!(\"0\")}");
    run_on("x").code(2).stderr(contains("either the input is illegal or the reference is wrong"));
}

#[test]
fn missing_output_file_can_be_created_by_redirection() {
    let repository = TestRepository::new();
    repository.write_file("solutions/double/a.rs", DOUBLE).write_file("cases/double/new.in", "5");
    repository.run_golf("check").code(2);
    for target in ["solutions/double/a.rs", "double"] {
        let command = format!("\"$0\" run {target} <cases/double/new.in");
        repository.run_script(&command).success().stdout("10\n");
        repository.run_script(&format!("{command} >cases/double/new.out")).success();
        assert_eq!(repository.capture_json("check", 0)[0]["runs"], 3);
        std::fs::remove_file(repository.get_path("cases/double/new.out")).unwrap();
    }
}

#[test]
fn blackjack_accepts_words_and_repeats_the_prompt_after_an_invalid_reply() {
    let sorted_deck = "    deck.sort_by(|a, b| b.cmp(a));\n    deck\n}";
    let game = replace_text(&read_blackjack_entry(), "    deck\n}", sorted_deck);
    let repository = TestRepository::with_puzzle("blackjack");
    repository.write_file("a.rs", replace_text(&game, "print!(", "eprint!(\"debug\");print!("));
    let play_hand = |replies: &str| {
        let mut run = repository.create_command("run a.rs --puzzle blackjack");
        let result = run.write_stdin(replies).assert().success();
        String::from_utf8(result.get_output().stdout.clone()).unwrap().replace(" \n", "\n")
    };
    assert_snapshot!("hand", play_hand("what\n HIT \r\nH\nstay"));
    assert!(play_hand("").ends_with("Stay (s) or hit (h)?\n"));
    let mut run = repository.create_command("run a.rs --puzzle blackjack");
    run.write_stdin("s").assert().success().stderr(contains("debug"));
}
