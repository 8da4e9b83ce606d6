//! Toolchains other than a current stable one from rustup, each imitated in a temporary directory.

use crate::Requirement::Sandbox;
use crate::common::{DOUBLE, TestRepository, assert_contains};
use assert_cmd::assert::Assert;
use predicates::str::contains;
use std::fs;
use std::os::unix::fs::symlink;
use std::path::PathBuf;
use std::process::Command;

pub fn list_trials() -> Vec<libtest_mimic::Trial> {
    crate::list_trials! {
        [] => missing_rustc_or_linker_is_exit_2,
        [] => toolchain_older_than_the_rust_version_is_exit_2,
        [] => nightly_toolchain_rejects_unstable_features,
        [Sandbox] => libraries_may_be_symlinks_out_of_the_sysroot,
        [Sandbox] => toolchain_that_cannot_run_in_the_sandbox_is_exit_2,
        [Sandbox] => compiler_cannot_send_signals_or_create_sockets,
    }
}

fn find_sysroot() -> PathBuf {
    let output = Command::new("rustc").arg("--print=sysroot").output().unwrap();
    String::from_utf8(output.stdout).unwrap().trim_end().into()
}

/// Has a correct entry, and a proxy that names `sysroot/` as the toolchain.
fn create_repository() -> TestRepository {
    let repository = TestRepository::new();
    let proxy = format!("#!/bin/sh\necho '{}'\n", repository.get_path("sysroot").display());
    repository.write_file("solutions/double/a.rs", DOUBLE).write_executable("proxy/rustc", &proxy);
    fs::create_dir_all(repository.get_path("sysroot/bin")).unwrap();
    fs::create_dir_all(repository.get_path("sysroot/lib")).unwrap();
    repository
}

/// The toolchain's `rustc` runs the shell commands in `prologue`, then the real compiler.
fn create_repository_with_script(prologue: &str) -> TestRepository {
    let (repository, sysroot) = (create_repository(), find_sysroot());
    let script = format!("#!/bin/sh\n{prologue}\nexec '{}/bin/rustc' \"$@\"\n", sysroot.display());
    repository.write_executable("sysroot/bin/rustc", &script);
    // The sandbox lets the compiler read the target of this symlink.
    symlink(sysroot, repository.get_path("sysroot/lib/rustlib")).unwrap();
    repository
}

fn run_with_toolchain(repository: &TestRepository, arguments: &str) -> Assert {
    repository.run_script(&format!("PATH=\"$PWD/proxy:$PATH\" \"$0\" {arguments}"))
}

fn missing_rustc_or_linker_is_exit_2() {
    let repository = create_repository();
    repository.run_golf("bytes").success();
    let mut bytes = repository.create_command("bytes");
    bytes.env("PATH", repository.get_path("cases"));
    bytes.assert().code(2).stderr(contains("install Rust"));

    symlink(find_sysroot().join("bin/rustc"), repository.get_path("cases/rustc")).unwrap();
    bytes.arg("--no-sandbox").assert().code(2).stderr(contains("needs a C compiler"));
}

fn toolchain_older_than_the_rust_version_is_exit_2() {
    let current = concat!(env!("CARGO_PKG_RUST_VERSION"), ".0");
    // As text, 1.99 would sort after 1.100.
    for (version, status) in [("1.99.0", 2), (current, 0), ("1.200.0-nightly", 0)] {
        let prologue = format!("[ \"$1\" = -vV ] && exec echo 'release: {version}'");
        let repository = create_repository_with_script(&prologue);
        fs::remove_file(repository.get_path("solutions/double/a.rs")).unwrap();
        let result = run_with_toolchain(&repository, "bytes").code(status);
        if status == 2 {
            result.stderr(contains("is Rust 1.99.0")).stderr(contains("rustup update"));
        }
    }
}

/// With `RUSTC_BOOTSTRAP=1`, a stable compiler accepts what a nightly one does.
fn nightly_toolchain_rejects_unstable_features() {
    let repository = create_repository_with_script("export RUSTC_BOOTSTRAP=${RUSTC_BOOTSTRAP-1}");
    repository.write_file("b.rs", format!("#![feature(rustc_attrs)]{DOUBLE}"));
    repository.run_script("sysroot/bin/rustc --emit=metadata b.rs").success();
    run_with_toolchain(&repository, "check").success();
    let result = run_with_toolchain(&repository, "submit b.rs --puzzle double --name b");
    result.code(1).stdout(contains("E0554"));
    assert!(!repository.get_path("solutions/double/b.rs").exists());
}

/// Homebrew installs LLVM this way.
fn libraries_may_be_symlinks_out_of_the_sysroot() {
    let (repository, sysroot) = (create_repository(), find_sysroot());
    let script = format!(
        "cp '{0}/bin/rustc' sysroot/bin && ln -s '{0}'/lib/* sysroot/lib",
        sysroot.display()
    );
    repository.run_script(&script).success();
    run_with_toolchain(&repository, "check").success();
}

fn toolchain_that_cannot_run_in_the_sandbox_is_exit_2() {
    let repository = create_repository_with_script(". \"${0%/*}/../../environment\"");
    repository.write_file("environment", "");
    run_with_toolchain(&repository, "bytes")
        .code(2)
        .stdout("")
        .stderr(contains("add --no-sandbox"));
    run_with_toolchain(&repository, "bytes --no-sandbox").success();
}

/// The compiler is replaced by a program that fails with a count of the calls that succeed. Each
/// signal is the null signal, sent to the program itself.
fn compiler_cannot_send_signals_or_create_sockets() {
    #[cfg(target_os = "linux")]
    {
        use libc::*;
        let source = format!(
            r#"unsafe extern "C" {{ fn syscall(number: i64, ...) -> i64; }}
            fn main() {{ unsafe {{
                let (id, mut pair) = (i64::from(std::process::id()), [0; 2]);
                let results = [
                    syscall({SYS_kill}, id, 0),
                    syscall({SYS_tkill}, id, 0),
                    syscall({SYS_tgkill}, id, id, 0),
                    syscall({SYS_pidfd_send_signal}, syscall({SYS_pidfd_open}, id, 0), 0, 0i64, 0),
                    syscall({SYS_socket}, {AF_UNIX}, {SOCK_STREAM}, 0),
                    syscall({SYS_socketpair}, {AF_UNIX}, {SOCK_DGRAM}, 0, &raw mut pair),
                ];
                panic!("{{}} calls succeed", results.iter().filter(|&&result| result >= 0).count());
            }} }}"#
        );
        let repository =
            create_repository_with_script("[ \"$1\" = -vV ] || exec \"${0%/*}/probe\"");
        repository.write_file("probe.rs", source);
        repository.run_script("rustc --edition=2024 probe.rs --out-dir sysroot/bin").success();
        for (option, expected) in [("", "\n0 calls succeed"), ("--no-sandbox", "\n6 calls succeed")]
        {
            let result = run_with_toolchain(&repository, &format!("check {option}")).code(2);
            assert_contains(&String::from_utf8_lossy(&result.get_output().stderr), expected);
        }
    }
}
