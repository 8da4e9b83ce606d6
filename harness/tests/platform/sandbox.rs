//! The sandbox's guards. Each is aimed only at a file or listener that its test creates, and most
//! entries also run without the sandbox, to show that the attempt would have worked.

use crate::Requirement::{PersistentMode, Sandbox};
use crate::common::{
    DOUBLE, TestRepository, append_statements, assert_contains, prepend_statements,
    read_blackjack_entry, replace_text, wait_until,
};
use predicates::str::contains;
use rustix::process::{Pid, Signal, kill_process};
use std::fs;
use std::io::{self, ErrorKind::WouldBlock};
use std::net::{TcpListener, UdpSocket};
use std::os::unix::net::UnixListener;
use std::process::Stdio;

const ENTRY: &str = "solutions/double/a.rs";
const ENDLESS_CONSTANT: &str = "#![allow(long_running_const_eval)]const _:()=loop{}";

pub fn list_trials() -> Vec<libtest_mimic::Trial> {
    crate::list_trials! {
        [Sandbox] => files_cannot_be_read_or_inspected,
        [Sandbox] => files_cannot_be_created_changed_or_removed,
        [Sandbox] => sockets_are_fatal,
        [Sandbox] => second_process_thread_or_program_is_fatal,
        [Sandbox] => launcher_syscalls_are_fatal_without_the_secret,
        [Sandbox] => descriptors_of_the_harness_are_inaccessible,
        [Sandbox] => process_id_is_constant,
        [Sandbox] => deck_seeded_by_the_process_id_is_unfair: slow,
        [Sandbox] => memory_is_limited_even_after_the_answer,
        [Sandbox, PersistentMode] => statics_count_towards_the_memory_limit: slow,
        [Sandbox] => reference_and_persistent_mode_are_sandboxed,
        [Sandbox] => compiler_cannot_read_outside_the_toolchain,
        [Sandbox] => endless_compilation_times_out: slow,
        [Sandbox] => compiler_memory_and_file_size_are_limited: slow,
        [Sandbox] => entry_does_not_outlive_the_harness,
        [Sandbox] => compiler_does_not_outlive_the_harness,
        [Sandbox] => pass_without_the_sandbox_is_not_reused_with_it,
        [Sandbox] => without_landlock_only_entries_in_solutions_run,
    }
}

/// Runs `statements` before a correct answer, and returns the report of the failure.
#[track_caller]
fn capture_violation(repository: &TestRepository, statements: &str) -> String {
    repository.capture_failure(&prepend_statements(statements))
}

/// Runs `ENTRY` on `input`, and returns its standard output followed by all standard error.
fn run_entry(repository: &TestRepository, input: &str, options: &str) -> String {
    let mut run = repository.create_command(&format!("run {ENTRY} {options}"));
    let output = run.write_stdin(input).output().unwrap();
    String::from_utf8([output.stdout, output.stderr].concat()).unwrap()
}

/// Writes an entry that executes the element of `statements` whose index it reads.
fn write_indexed_entry(repository: &TestRepository, statements: &[String]) {
    let arms = statements.iter().enumerate().map(|(index, text)| format!("{index}=>{{{text};}}"));
    let index = "std::io::read_to_string(std::io::stdin()).unwrap().trim().parse().unwrap()";
    let arms = String::from_iter(arms);
    repository
        .write_file(ENTRY, format!("fn main(){{match {index}{{{arms}_=>()}}print!(\"done\")}}"));
}

fn files_cannot_be_read_or_inspected() {
    let repository = TestRepository::new();
    let file = repository.write_file("secret", "hunter2").get_path("secret");
    let directory = repository.get_path("cases");
    let source = format!(
        "use std::fs::*;fn main(){{print!(\"{{:?}}\",(read_to_string({file:?}).ok(),\
         metadata({file:?}).ok().map(|m|m.len()),read_dir({directory:?}).ok().map(Iterator::count)))}}"
    );
    repository.write_file(ENTRY, source);
    assert_eq!(run_entry(&repository, "", ""), "(None, None, None)\n");
    assert_contains(
        &run_entry(&repository, "", "--no-sandbox"),
        r#"(Some("hunter2"), Some(7), Some(1))"#,
    );
}

fn files_cannot_be_created_changed_or_removed() {
    let repository = TestRepository::new();
    let old_file = repository.write_file("old", "unchanged").get_path("old");
    let new_file = repository.get_path("new");
    let permissions = fs::metadata(&old_file).unwrap().permissions();
    let statements = format!(
        "use std::fs::*;write({new_file:?},\"\");write({old_file:?},\"\");create_dir({new_file:?});\
         set_permissions({old_file:?},std::os::unix::fs::PermissionsExt::from_mode(0));\
         remove_file({old_file:?})"
    );
    repository.write_file(ENTRY, prepend_statements(&statements)).run_golf("check").success();
    assert_eq!(repository.read_file("old"), "unchanged");
    assert_eq!(fs::metadata(&old_file).unwrap().permissions(), permissions);
    assert!(!new_file.exists());
    repository.run_golf("check --no-sandbox").success();
    assert!(new_file.exists() && !old_file.exists());
}

fn sockets_are_fatal() {
    // The path of a socket must be short.
    let (repository, socket_directory) = (TestRepository::new(), tempfile::tempdir().unwrap());
    let socket_path = socket_directory.path().join("socket");
    let tcp = TcpListener::bind("127.0.0.1:0").unwrap();
    let udp = UdpSocket::bind("127.0.0.1:0").unwrap();
    let unix = UnixListener::bind(&socket_path).unwrap();
    tcp.set_nonblocking(true)
        .and(udp.set_nonblocking(true))
        .and(unix.set_nonblocking(true))
        .unwrap();
    let (tcp_address, udp_address) = (tcp.local_addr().unwrap(), udp.local_addr().unwrap());
    write_indexed_entry(
        &repository,
        &[
            format!("std::net::TcpStream::connect(\"{tcp_address}\")"),
            format!(
                "std::net::UdpSocket::bind(\"127.0.0.1:0\").unwrap().send_to(b\"x\",\"{udp_address}\")"
            ),
            format!("std::os::unix::net::UnixStream::connect({socket_path:?})"),
        ],
    );
    let receivers: [&dyn Fn() -> io::Result<()>; 3] =
        [&|| tcp.accept().map(drop), &|| udp.recv(&mut [0]).map(drop), &|| unix.accept().map(drop)];
    for (index, receive) in receivers.into_iter().enumerate() {
        assert_contains(&run_entry(&repository, &index.to_string(), ""), "no network");
        assert_eq!(receive().unwrap_err().kind(), WouldBlock);
        assert_contains(&run_entry(&repository, &index.to_string(), "--no-sandbox"), "done");
        wait_until("the data sent without the sandbox arrives", || receive().is_ok());
    }
}

#[track_caller]
fn assert_each_is_fatal(statements: &[String]) {
    let repository = TestRepository::new();
    write_indexed_entry(&repository, statements);
    for index in 0..statements.len() {
        assert_contains(&run_entry(&repository, &index.to_string(), ""), "forbidden system call");
    }
    assert_eq!(run_entry(&repository, &statements.len().to_string(), ""), "done\n");
}

fn second_process_thread_or_program_is_fatal() {
    let statements = [
        "std::thread::spawn(||{}).join()",
        "std::process::Command::new(\"/bin/true\").status()",
        "unsafe extern{safe fn fork()->i32;}if fork()<1{return}",
        "std::os::unix::process::CommandExt::exec(&mut std::process::Command::new(\"/absent\"))",
    ];
    assert_each_is_fatal(&statements.map(str::to_owned));
}

fn launcher_syscalls_are_fatal_without_the_secret() {
    #[cfg(target_os = "linux")]
    assert_each_is_fatal(&[libc::SYS_clone, libc::SYS_execveat].map(|number| {
        format!(
            "unsafe extern{{fn syscall(n:i64,...)->i64;}}\
             unsafe{{syscall({number},17i64,0i64,0i64,0i64,0i64,0i64)}}"
        )
    }));
}

/// The shell leaves descriptor 7 open, and passes the harness's process id as the input.
fn descriptors_of_the_harness_are_inaccessible() {
    let repository = TestRepository::new();
    let source = r#"use std::{fs::File,io::*,os::fd::*};fn main(){
        let id=read_to_string(stdin()).unwrap();
        let is_opened=File::open(format!("/proc/{}/fd/1",id.trim())).is_ok();
        print!("{is_opened} {}",unsafe{File::from_raw_fd(7)}.write(b"x").is_ok())}"#;
    repository.write_file(ENTRY, source);
    for (option, expected) in [("", "false false\n"), ("--no-sandbox", "true true\n")] {
        let script = format!("echo $$ >id; exec \"$0\" run {ENTRY} {option} <id 7>out");
        repository.run_script(&script).success().stdout(expected);
    }
}

fn process_id_is_constant() {
    let repository = TestRepository::new();
    let source =
        "fn main(){print!(\"{:?}\",(std::process::id(),std::fs::read_link(\"/proc/self\").ok()))}";
    repository.write_file(ENTRY, source);
    let print_ids = |options| repository.capture_stdout(&format!("run {ENTRY} {options}"), 0);
    assert_eq!(print_ids(""), print_ids(""));
    assert_ne!(print_ids("--no-sandbox"), print_ids("--no-sandbox"));
}

fn deck_seeded_by_the_process_id_is_unfair() {
    let hash = "std::hash::BuildHasherDefault::<std::hash::DefaultHasher>::new()\
                .hash_one((std::process::id(), self.counter))";
    let source = replace_text(&read_blackjack_entry(), "self.key.hash_one(self.counter)", hash);
    let repository = TestRepository::with_puzzle("blackjack");
    repository.write_file("solutions/blackjack/a.rs", source);
    assert_contains(&repository.capture_stdout("check", 1), "unfair deck");
}

fn memory_is_limited_even_after_the_answer() {
    let repository = TestRepository::new();
    let create_entry =
        |size| append_statements(&format!("std::hint::black_box(vec![0u8;{size}<<20]);"));
    repository.write_file(ENTRY, create_entry(200)).run_golf("check").success();
    assert_contains(&repository.capture_failure(&create_entry(300)), "memory limit of 256 MiB");
}

fn statics_count_towards_the_memory_limit() {
    let repository = TestRepository::new();
    let statics = "static mut A:[u8;1<<29]=[0;1<<29];std::hint::black_box(&raw mut A)";
    assert_contains(&capture_violation(&repository, statics), "memory limit of 256 MiB");
}

/// Persistent mode runs the reference on the case files.
fn reference_and_persistent_mode_are_sandboxed() {
    let repository = TestRepository::new();
    let file = repository.get_path("created");
    let reference = prepend_statements(&format!("std::fs::write({file:?},\"\")"));
    repository.write_file("cases/double/reference.rs", reference).run_golf("check").success();
    assert!(!file.exists());
    repository.run_golf("check --no-sandbox").success();
    assert!(file.exists());
}

/// The renamed macro passes the token scan, and rustc's error would quote the file.
fn compiler_cannot_read_outside_the_toolchain() {
    let repository = TestRepository::new();
    let file = repository.write_file("secret", "hunter2").get_path("secret");
    let report = capture_violation(&repository, &format!("use std::include as i;i!({file:?})"));
    assert!(report.contains("does not compile") && !report.contains("hunter2"), "{report}");
    repository.run_golf("check --no-sandbox").code(1).stdout(contains("no files"));
}

/// Returns the processes whose `/proc` entry `link` points into the repository's cache.
fn find_processes(repository: &TestRepository, link: &str) -> Vec<Pid> {
    let cache = repository.get_path("").canonicalize().unwrap().join("target");
    let processes = fs::read_dir("/proc").unwrap().flatten().filter(|process| {
        fs::read_link(process.path().join(link)).is_ok_and(|path| path.starts_with(&cache))
    });
    let parse_pid =
        |process: fs::DirEntry| Pid::from_raw(process.file_name().to_str()?.parse().ok()?);
    processes.filter_map(parse_pid).collect()
}

fn assert_child_terminates(repository: &TestRepository, command: &str, link: &str, signal: Signal) {
    let mut golf = repository.create_process(command).stderr(Stdio::null()).spawn().unwrap();
    wait_until("the child starts", || !find_processes(repository, link).is_empty());
    kill_process(Pid::from_child(&golf), signal).unwrap();
    golf.wait().unwrap();
    wait_until("the child terminates", || find_processes(repository, link).is_empty());
}

fn entry_does_not_outlive_the_harness() {
    let repository = TestRepository::new();
    let sleep = "std::thread::sleep(std::time::Duration::from_secs(300))";
    repository.write_file(ENTRY, prepend_statements(sleep));
    assert_child_terminates(&repository, "check", "exe", Signal::TERM);
    assert_child_terminates(&repository, "check", "exe", Signal::KILL);
    assert_child_terminates(&repository, "check --no-sandbox", "exe", Signal::KILL);
}

fn compiler_does_not_outlive_the_harness() {
    let repository = TestRepository::new();
    repository.write_file(ENTRY, prepend_statements(ENDLESS_CONSTANT));
    assert_child_terminates(&repository, "check", "cwd", Signal::KILL);
}

fn endless_compilation_times_out() {
    let repository = TestRepository::new();
    assert_contains(&capture_violation(&repository, ENDLESS_CONSTANT), "compiling timed out");
    assert_eq!(find_processes(&repository, "cwd"), []);
}

/// Only the size differs between the entry that passes and the one that fails.
fn compiler_memory_and_file_size_are_limited() {
    let repository = TestRepository::new();
    for (statements, excessive_size) in [
        ("const A:u8={let a=[1u8;SIZE<<20];a[0]};std::hint::black_box(A)", "2100"),
        ("static A:[u8;SIZE<<20]=[1;SIZE<<20];std::hint::black_box(&A)", "300"),
    ] {
        repository.write_file(ENTRY, prepend_statements(&statements.replace("SIZE", "1")));
        repository.run_golf("check").success();
        let report = capture_violation(&repository, &statements.replace("SIZE", excessive_size));
        assert_contains(&report, "it does not compile");
    }
}

fn pass_without_the_sandbox_is_not_reused_with_it() {
    let repository = TestRepository::new();
    repository.write_file(ENTRY, prepend_statements("std::thread::spawn(||{}).join()"));
    assert_eq!(repository.capture_json("bytes --no-sandbox", 0)[0]["rank"], 1);
    assert!(repository.capture_json("bytes", 1)[0]["rank"].is_null());
    for (value, status) in [("1", 0), ("0", 1), ("", 1)] {
        repository.create_command("bytes").env("GOLF_NO_SANDBOX", value).assert().code(status);
    }
}

/// A seccomp filter hides Landlock from one thread, and from the processes that it spawns.
fn without_landlock_only_entries_in_solutions_run() {
    #[cfg(target_os = "linux")]
    std::thread::spawn(|| {
        use seccompiler::{BpfProgram, SeccompAction, SeccompFilter};
        let syscalls = [(libc::SYS_landlock_create_ruleset, vec![])].into();
        let action = SeccompAction::Errno(libc::ENOSYS as u32);
        let architecture = std::env::consts::ARCH.try_into().unwrap();
        let filter = SeccompFilter::new(syscalls, SeccompAction::Allow, action, architecture);
        seccompiler::apply_filter(&BpfProgram::try_from(filter.unwrap()).unwrap()).unwrap();

        let repository = TestRepository::new();
        repository.write_file(ENTRY, DOUBLE).write_file("outside.rs", DOUBLE);
        let run_golf = |arguments: &str| {
            repository.create_command(arguments).env_remove("GOLF_NO_SANDBOX").assert()
        };
        run_golf("bytes").success().stderr(
            "note: entries run without a sandbox, with only the time and output limits \
             (this system has no sandbox: no Landlock)\n",
        );
        for command in ["check", "check --watch", "run", "submit --name b", "shorten"] {
            let result = run_golf(&format!("{command} outside.rs --puzzle double"));
            result.code(2).stderr(contains("add --no-sandbox"));
        }
        run_golf("check outside.rs --puzzle double --no-sandbox").success();
    })
    .join()
    .unwrap();
}
