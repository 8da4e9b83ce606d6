//! `check --watch`: a verdict on every save.

use crate::common::{DOUBLE, TestRepository, assert_contains, replace_text, wait_until};
use std::fs::{self, File, FileTimes};
use std::process::Child;

/// A running `check --watch`. Dropping it kills the process.
struct Watcher<'a> {
    repository: &'a TestRepository,
    process: Child,
    /// The length of the part of the log that has been returned.
    log_offset: usize,
}

impl<'a> Watcher<'a> {
    fn spawn(repository: &'a TestRepository, directory: &str, options: &str) -> Self {
        let log = File::create(repository.get_path("log")).unwrap();
        let mut golf = repository.create_process("check idea.rs --puzzle double --watch");
        golf.args(options.split_whitespace()).current_dir(repository.get_path(directory));
        let process = golf.stdout(log.try_clone().unwrap()).stderr(log).spawn().unwrap();
        Self { repository, process, log_offset: 0 }
    }

    /// Waits for `text`, and returns the new output up to the end of it.
    #[track_caller]
    fn read_until(&mut self, text: &str) -> String {
        let read_output = || self.repository.read_file("log").split_off(self.log_offset);
        wait_until(text, || read_output().contains(text));
        let output = read_output().split_inclusive(text).next().unwrap().to_owned();
        self.log_offset += output.len();
        output
    }
}

impl Drop for Watcher<'_> {
    fn drop(&mut self) {
        self.process.kill().and_then(|()| self.process.wait()).unwrap();
        if std::thread::panicking() {
            eprintln!("{}", self.repository.read_file("log"));
        }
    }
}

/// Returns a correct entry that is `extra_size` bytes longer than `DOUBLE`, also when minified.
fn create_longer_entry(extra_size: usize) -> String {
    replace_text(DOUBLE, "2*", &format!("{}2*", "0".repeat(extra_size)))
}

fn save_by_rename(repository: &TestRepository, source: &str) {
    let temporary_path = repository.write_file("idea.tmp", source).get_path("idea.tmp");
    fs::rename(temporary_path, repository.get_path("idea.rs")).unwrap();
}

#[test]
fn each_save_shows_the_distance_to_the_record_and_the_shortest_pass_is_kept() {
    let repository = TestRepository::new();
    repository.write_file("solutions/double/record.rs", create_longer_entry(1));
    repository.write_file("idea.rs", create_longer_entry(4));
    let mut watcher = Watcher::spawn(&repository, "", "");
    watcher.read_until("3 bytes behind the record of 108");

    let commented = format!("// Shorter.\n{DOUBLE}");
    save_by_rename(&repository, &commented);
    watcher.read_until("119 bytes (107 minified)");
    watcher.read_until("-4 since the last save; 1 byte under the record");

    repository.write_file("idea.rs", create_longer_entry(1));
    watcher.read_until("level with the record");
    watcher.read_until("the shortest passing version is in drafts/double/idea-107.rs");
    repository.write_file("idea.rs", "fn main(){}");
    watcher.read_until("wrong answer");
    watcher.read_until("the shortest passing version is in drafts/double/idea-107.rs");
    assert_eq!(repository.read_file("drafts/double/idea-107.rs"), commented);
    assert_eq!(fs::read_dir(repository.get_path("drafts/double")).unwrap().count(), 2);
}

#[test]
fn save_cancels_the_running_check() {
    let repository = TestRepository::new();
    repository
        .write_file("idea.rs", "#![allow(long_running_const_eval)]const _:()=loop{};fn main(){}");
    let mut watcher = Watcher::spawn(&repository, "", "");
    wait_until("rustc starts", || repository.count_cache_files("builds") > 0);
    save_by_rename(&repository, DOUBLE);
    assert!(!watcher.read_until("pass  idea.rs").contains("FAIL"));
}

#[test]
fn save_is_noticed_in_a_recreated_directory_and_with_an_unchanged_timestamp() {
    let repository = TestRepository::new();
    repository.write_file("work/idea.rs", "a");
    let mut watcher = Watcher::spawn(&repository, "work", "");
    watcher.read_until("FAIL  idea.rs  1 byte");

    fs::remove_dir_all(repository.get_path("work")).unwrap();
    repository.write_file("work/idea.rs", "bb");
    watcher.read_until("FAIL  idea.rs  2 bytes");

    let path = repository.get_path("work/idea.rs");
    let times = FileTimes::new().set_modified(fs::metadata(&path).unwrap().modified().unwrap());
    let new_path = repository.write_file("new.rs", DOUBLE).get_path("new.rs");
    File::open(&new_path).unwrap().set_times(times).unwrap();
    fs::rename(new_path, path).unwrap();
    watcher.read_until("pass  idea.rs");
}

#[test]
#[ignore = "slow"]
fn first_verdict_precedes_the_full_one_and_keeps_no_draft() {
    let repository = TestRepository::with_generator();
    repository.write_file("idea.rs", replace_text(DOUBLE, ".unwrap())", ".unwrap().min(420))"));
    let mut watcher = Watcher::spawn(&repository, "", "--runs 450");
    let output = watcher.read_until("FAIL");
    assert_contains(&output, "402 cases so far");
    watcher.read_until("no other entry");
    assert!(!repository.get_path("drafts").exists());
}
