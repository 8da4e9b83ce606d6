//! The rules that hold with or without a sandbox.

use crate::common::{DOUBLE, DOUBLE_CLOSURE, TestRepository, append_statements, replace_text};

/// Checks each `(source, part of the failure's message)`. An empty part means a pass.
#[track_caller]
fn assert_verdicts(extension: &str, entries: &[(&str, &str)]) {
    let repository = TestRepository::new();
    for (index, (source, _)) in entries.iter().enumerate() {
        repository.write_file(&format!("solutions/double/{index:02}{extension}"), source);
    }
    let has_failure = entries.iter().any(|(_, expected)| !expected.is_empty());
    let reports = repository.capture_json("check", has_failure.into());
    for (index, (source, expected)) in entries.iter().enumerate() {
        let message = reports[index]["failure"]["message"].as_str().unwrap_or_default();
        assert_eq!(reports[index]["passed"], expected.is_empty(), "{source:.200}: {message}");
        assert!(message.contains(expected), "{source:.200}: {message}");
    }
}

#[test]
fn only_standard_output_counts() {
    assert_verdicts(
        ".rs",
        &[
            (&append_statements("panic!()"), ""),
            (&append_statements("std::process::abort()"), ""),
            (&append_statements("eprint!(\"{0:60000}{0:60000}\",0);std::process::exit(3)"), ""),
            (&replace_text(DOUBLE, "{}", " {}"), "wrong answer"),
        ],
    );
}

#[test]
fn overflow_wraps_and_a_panic_flushes_the_output() {
    let overflows = replace_text(DOUBLE, "2*", "2*(std::hint::black_box(255u8)+2)as i32*");
    assert_verdicts(".rs", &[(&replace_text(&overflows, "unwrap())}", "unwrap());panic!()}"), "")]);
}

#[test]
fn any_path_that_names_standard_input_may_be_read() {
    let [by_name, by_number] = ["/dev/stdin", "/dev/fd/0"].map(|path| {
        let call = format!("fs::read_to_string({path:?})");
        replace_text(DOUBLE, "io::read_to_string(std::io::stdin())", &call)
    });
    assert_verdicts(".rs", &[(&by_name, ""), (&by_number, "")]);
}

#[test]
fn entry_gets_no_file_name_argument_or_environment_variable() {
    let repository = TestRepository::new();
    let source = "fn main(){print!(\"{:?}\",(file!(),module_path!(),Vec::from_iter(std::env::args()),std::env::vars().count()))}";
    repository.write_file("solutions/double/data-in-the-name.rs", source);
    let actual = &repository.capture_json("check", 1)[0]["failure"]["actual"];
    assert_eq!(actual, r#"("entry.rs", "entry", ["entry"], 0)"#);
}

#[test]
fn output_size_and_source_size_are_limited() {
    let pad_source = |size: usize| " ".repeat(size - DOUBLE.len()) + DOUBLE;
    assert_verdicts(
        ".rs",
        &[
            (&append_statements("loop{println!(\"{:99}\",0)}"), "output limit of 64 KiB"),
            (&pad_source(65_536), ""),
            (&pad_source(65_537), "size limit of 64 KiB"),
            (&format!("{DOUBLE}{}x", " ".repeat(5 << 20)), "size limit of 64 KiB"),
            (&("(".repeat(30_000) + &")".repeat(30_000)), "does not compile"),
        ],
    );
}

#[test]
fn forbidden_compile_time_features_are_named() {
    let add_items = |items: &str| format!("{items} {DOUBLE}");
    let add_assembly = |code| add_items(&format!("std::arch::global_asm!({code});"));
    let hidden_by_shebang =
        format!("#!x \"\n{}//\"", add_items("#[link(name=r#\"m\"#)]unsafe extern{}"));
    assert_verdicts(
        ".rs",
        &[
            (&add_items("const A:&str=include_str!(\"entry.rs\");"), "no files"),
            (&add_items("use std::include_bytes as b;"), "no files"),
            (&add_items("include!(\"x\");"), "no files"),
            (&add_items("use std::include as i;i!{\"/dev/null\"}"), "no files"),
            (&add_items("#[path=\"x\"]mod x;"), "no files"),
            (&add_items("macro_rules!m{($k:tt)=>{#[path=\"/dev/null\"]$k x;}}m!{mod}"), "no files"),
            (&add_items("const A:&str=env!(\"PATH\");"), "no environment"),
            (&add_items("use std::env as e;const A:&str=e!(\"PATH\");"), "no environment"),
            (&add_items("#[cfg_attr(all(),link(name=\"m\"))]unsafe extern{}"), "#[link]"),
            (&add_assembly(r#"".incbin \"entry.rs\"""#), ".incbin"),
            (&add_assembly(r#"concat!(".inc","bin \"entry.rs\"")"#), ".incbin"),
            (&hidden_by_shebang, "#[link]"),
            (&append_statements("let(env,include,link)=(1,2,\"env!()\");env!=include;"), ""),
        ],
    );
}

#[test]
fn closure_may_return_or_print_its_answer() {
    assert_verdicts(
        ".fn.rs",
        &[
            ("|s:&str|print!(\"{}\",2*s.trim().parse::<i32>().unwrap())", ""),
            ("|s:&'static str|{print!(\"{}\",2*s.trim().parse().unwrap_or(0));panic!()}", ""),
            (&format!("// Doubles.\n(move{DOUBLE_CLOSURE})// Done."), ""),
        ],
    );
}

#[test]
fn closure_is_one_expression_and_gets_no_names_or_types_from_the_wrapper() {
    assert_verdicts(
        ".fn.rs",
        &[
            ("|s|2*s.trim().parse::<i32>().unwrap()", "does not compile"),
            ("|s:&str|s.lines().map(|_|()).collect()", "does not compile"),
            ("|_|read_input()", "does not compile"),
            ("|_|main as usize", "does not compile"),
            (&format!("|_:&str|0;let closure={DOUBLE_CLOSURE}"), "does not compile"),
            (&format!("{{{DOUBLE_CLOSURE}}}"), "one closure expression"),
            ("(|s|s.len())as fn(&str)->usize", "one closure expression"),
            ("|s|->_{s.len()}as fn(&str)->usize", "one closure expression"),
        ],
    );
}
