//! `golf`: judges and ranks Rust code-golf entries.

fn main() -> std::process::ExitCode {
    harness::run_command_line()
}
