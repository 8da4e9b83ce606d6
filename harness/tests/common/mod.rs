//! Temporary repositories, and the real `golf` binary to run in them.
#![allow(dead_code, reason = "each test binary uses a part of this module")]

use assert_cmd::Command;
use assert_cmd::assert::Assert;
use harness::internals::Sandbox;
use serde_json::Value;
use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{LazyLock, Mutex};
use std::time::{Duration, Instant};
use tempfile::TempDir;

pub const GOLF: &str = env!("CARGO_BIN_EXE_golf");

/// Passes `double`, the puzzle of [`TestRepository::new`].
pub const DOUBLE: &str = r#"fn main(){print!("{}",2*std::io::read_to_string(std::io::stdin()).unwrap().trim().parse::<i32>().unwrap())}"#;
pub const DOUBLE_CLOSURE: &str = "|s:&str|2*s.trim().parse::<i32>().unwrap()";

/// The input of the generated case with each index is that index.
pub const DOUBLE_GENERATOR: &str =
    "pub fn generate_input(index: usize, _: &mut crate::Rng) -> String { format!(\"{index}\\n\") }";

const PROGRAM_CACHE: &str = "target/golf/programs";
/// A puzzle's programs are stripped and fit. An entry takes over 4 MiB, and is rarely reused.
const MAX_PUZZLE_PROGRAM_SIZE: u64 = 1 << 20;

/// The checkout that contains these tests.
pub fn get_repository_root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

pub fn get_fixture_path(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures").join(path)
}

/// A readable blackjack entry, which tests edit to get a wrong one.
pub fn read_blackjack_entry() -> String {
    let path = get_repository_root().join("cases/blackjack/accepted/fisher-yates.rs");
    fs::read_to_string(path).unwrap()
}

/// Returns an entry for `double` that first runs `statements`.
pub fn prepend_statements(statements: &str) -> String {
    replace_text(DOUBLE, "fn main(){", &format!("fn main(){{{statements};"))
}

/// Returns an entry for `double` that runs `statements` after it has printed the answer.
pub fn append_statements(statements: &str) -> String {
    format!("{};println!();{statements}}}", DOUBLE.trim_suffix('}'))
}

/// Like `str::replace`, but fails if `text` does not contain `old`.
#[track_caller]
pub fn replace_text(text: &str, old: &str, new: &str) -> String {
    assert!(text.contains(old), "{old:?} is not in:\n{text}");
    text.replace(old, new)
}

#[track_caller]
pub fn assert_contains(text: &str, expected: &str) {
    assert!(text.contains(expected), "expected {expected:?} in:\n{text}");
}

pub fn has_sandbox() -> bool {
    Sandbox::probe().is_ok()
}

/// Whether load addresses are as random as on a default x86-64 Linux.
pub fn has_address_randomization() -> bool {
    const ADDR_NO_RANDOMIZE: u32 = 0x4_0000;
    let read_number = |path| u32::from_str_radix(fs::read_to_string(path).ok()?.trim(), 16).ok();
    cfg!(target_arch = "x86_64")
        && read_number("/proc/sys/kernel/randomize_va_space") == Some(2)
        && read_number("/proc/self/personality").is_some_and(|flags| flags & ADDR_NO_RANDOMIZE == 0)
}

/// The tests trust their own entries, so they also run on a system without a sandbox.
pub fn create_process_in(directory: &Path, program: &str) -> std::process::Command {
    let mut process = std::process::Command::new(program);
    process.current_dir(directory).env("CARGO", "cargo").env("NO_COLOR", "1");
    process.env("GOLF_NO_SANDBOX", if has_sandbox() { "0" } else { "1" });
    process
}

/// Polls until `condition` holds. The deadline only turns a hang into a failure.
#[track_caller]
pub fn wait_until(description: &str, mut condition: impl FnMut() -> bool) {
    let deadline = Instant::now() + Duration::from_secs(120);
    while !condition() {
        assert!(Instant::now() < deadline, "timed out waiting until: {description}");
        std::thread::sleep(Duration::from_millis(5));
    }
}

/// A temporary repository. It shares compiled programs with the checkout's cache.
pub struct TestRepository(TempDir);

impl TestRepository {
    /// Has one puzzle, `double`, with two case files and no entries.
    pub fn new() -> Self {
        let repository = Self::new_without_programs();
        repository.link_shared_programs();
        repository
    }

    /// Like [`Self::new`], with an empty cache.
    pub fn new_without_programs() -> Self {
        let repository = Self::new_empty();
        repository
            .write_file("cases/double/example.in", "21\n")
            .write_file("cases/double/example.out", "42\n")
            .write_file("cases/double/minus.in", "-4\n")
            .write_file("cases/double/minus.out", "-8\n");
        fs::create_dir_all(repository.get_path("solutions/double")).unwrap();
        repository
    }

    /// An empty directory, which is not a repository yet.
    pub fn new_empty() -> Self {
        Self(tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap())
    }

    /// Like [`Self::new`], and `double` has a reference and [`DOUBLE_GENERATOR`].
    pub fn with_generator() -> Self {
        let repository = Self::new();
        repository
            .write_file("cases/double/reference.rs", DOUBLE)
            .write_file("cases/double/generator.rs", DOUBLE_GENERATOR);
        repository.compile_puzzle_once("double")
    }

    /// Like [`Self::new`], plus a shipped puzzle whose only case files are its examples.
    pub fn with_puzzle(puzzle: &str) -> Self {
        let repository = Self::new();
        // `rps-2` uses modules of `rps-1`.
        for puzzle in [puzzle].into_iter().chain((puzzle == "rps-2").then_some("rps-1")) {
            repository.copy_puzzle(&get_repository_root().join("cases").join(puzzle), |name| {
                name.starts_with("example") || !(name.ends_with(".in") || name.ends_with(".out"))
            });
        }
        repository.compile_puzzle_once(puzzle)
    }

    /// Like [`Self::new`], plus a puzzle from `tests/fixtures/puzzles/`.
    pub fn with_sample_puzzle(puzzle: &str) -> Self {
        let repository = Self::new();
        repository.copy_puzzle(&get_fixture_path("puzzles").join(puzzle), |_| true);
        repository.compile_puzzle_once(puzzle)
    }

    /// Adds the programs of all puzzles that have been compiled, and the program of [`DOUBLE`].
    pub fn link_shared_programs(&self) {
        static DOUBLE_PROGRAM: LazyLock<Vec<PathBuf>> = LazyLock::new(|| {
            let repository = TestRepository::new_without_programs();
            repository.write_file("solutions/double/a.rs", DOUBLE).run_golf("check").success();
            link_programs(list_programs(repository.0.path(), u64::MAX), get_repository_root())
        });
        let puzzle_programs = list_programs(get_repository_root(), MAX_PUZZLE_PROGRAM_SIZE);
        link_programs([puzzle_programs, DOUBLE_PROGRAM.clone()].concat(), self.0.path());
    }

    pub fn get_path(&self, path: &str) -> PathBuf {
        self.0.path().join(path)
    }

    pub fn write_file(&self, path: &str, contents: impl AsRef<[u8]>) -> &Self {
        let path = self.get_path(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, contents).unwrap();
        self
    }

    /// Another process writes the file: while this one held it open, a concurrent `fork` could
    /// make executing it fail with `ETXTBSY`.
    pub fn write_executable(&self, path: &str, contents: &str) -> &Self {
        self.write_file(&format!("{path}.in"), contents);
        self.run_script(&format!("cp {path}.in {path} && chmod +x {path}")).success();
        self
    }

    pub fn read_file(&self, path: &str) -> String {
        fs::read_to_string(self.get_path(path)).unwrap()
    }

    /// `golf` with whitespace-separated `arguments`, for a test that spawns it.
    pub fn create_process(&self, arguments: &str) -> std::process::Command {
        let mut golf = create_process_in(self.0.path(), GOLF);
        golf.args(arguments.split_whitespace());
        golf
    }

    pub fn create_command(&self, arguments: &str) -> Command {
        Command::from_std(self.create_process(arguments))
    }

    pub fn run_golf(&self, arguments: &str) -> Assert {
        self.create_command(arguments).assert()
    }

    /// Runs a shell script in which `$0` is the `golf` binary.
    pub fn run_script(&self, script: &str) -> Assert {
        let shell = create_process_in(self.0.path(), "sh");
        Command::from_std(shell).args(["-c", script, GOLF]).assert()
    }

    /// Returns the standard output of a command that must exit with `status`.
    #[track_caller]
    pub fn capture_stdout(&self, arguments: &str, status: i32) -> String {
        let stdout = self.run_golf(arguments).code(status).get_output().stdout.clone();
        let stdout = String::from_utf8(stdout).unwrap();
        // A replay command repeats this option, and snapshots must be the same on every system.
        if has_sandbox() { stdout } else { stdout.replace(" --no-sandbox", "") }
    }

    /// Returns the standard error of a command that must exit with `status`.
    #[track_caller]
    pub fn capture_stderr(&self, arguments: &str, status: i32) -> String {
        let stderr = self.run_golf(arguments).code(status).get_output().stderr.clone();
        let stderr = String::from_utf8(stderr).unwrap();
        stderr.split_inclusive('\n').filter(|line| !line.contains("without a sandbox")).collect()
    }

    #[track_caller]
    pub fn capture_json(&self, arguments: &str, status: i32) -> Value {
        let stdout = self.capture_stdout(&format!("{arguments} --format json"), status);
        serde_json::from_str(&stdout).unwrap()
    }

    /// Checks an entry for `double` that must fail, and returns the report.
    #[track_caller]
    pub fn capture_failure(&self, source: &str) -> String {
        self.write_file("solutions/double/a.rs", source).capture_stdout("check double", 1)
    }

    /// Returns the number of files in a subdirectory of the cache.
    pub fn count_cache_files(&self, directory: &str) -> usize {
        fs::read_dir(self.get_path("target/golf").join(directory)).map_or(0, Iterator::count)
    }

    /// Without the lock, concurrent tests would each compile the puzzle's programs.
    fn compile_puzzle_once(self, puzzle: &str) -> Self {
        static COMPILED_PUZZLES: Mutex<BTreeSet<String>> = Mutex::new(BTreeSet::new());
        let mut compiled_puzzles = COMPILED_PUZZLES.lock().unwrap();
        self.link_shared_programs();
        if compiled_puzzles.insert(puzzle.to_owned()) {
            // The test itself reports any error.
            let _ = self.create_process("check").arg(puzzle).output();
            self.share_puzzle_programs();
        }
        self
    }

    fn share_puzzle_programs(&self) {
        link_programs(list_programs(self.0.path(), MAX_PUZZLE_PROGRAM_SIZE), get_repository_root());
    }

    /// Copies the files in `directory`, without its subdirectories, to `cases/`.
    fn copy_puzzle(&self, directory: &Path, is_included: fn(&str) -> bool) {
        let puzzle = directory.file_name().unwrap().display();
        for file in fs::read_dir(directory).unwrap().map(Result::unwrap) {
            let name = file.file_name().into_string().unwrap();
            if file.path().is_file() && is_included(&name) {
                self.write_file(&format!("cases/{puzzle}/{name}"), fs::read(file.path()).unwrap());
            }
        }
    }
}

impl Drop for TestRepository {
    fn drop(&mut self) {
        self.share_puzzle_programs();
    }
}

fn list_programs(root: &Path, max_size: u64) -> Vec<PathBuf> {
    let files = fs::read_dir(root.join(PROGRAM_CACHE)).into_iter().flatten().flatten();
    let files = files.filter(|file| file.metadata().is_ok_and(|file| file.len() <= max_size));
    files.map(|file| file.path()).collect()
}

/// Returns the new paths. The cache is keyed by content, so a program is valid in every
/// repository, and an error only costs a compilation.
fn link_programs(programs: Vec<PathBuf>, root: &Path) -> Vec<PathBuf> {
    let directory = root.join(PROGRAM_CACHE);
    let link_program = |program: PathBuf| {
        let link = directory.join(program.file_name().unwrap());
        let _ = fs::create_dir_all(&directory).and_then(|()| fs::hard_link(&program, &link));
        link
    };
    programs.into_iter().map(link_program).collect()
}
