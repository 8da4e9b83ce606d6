//! Tests that need something of the system. Where it is missing they are reported as ignored,
//! also under `--ignored`, which selects the slow ones.

#[path = "../common/mod.rs"]
mod common;

mod address_seeds;
mod machine;
mod persistent;
mod sandbox;
mod toolchain;

use libtest_mimic::{Arguments, Completion, Trial};
use std::process::{Command, ExitCode};

#[derive(Clone, Copy, Debug)]
enum Requirement {
    Sandbox,
    PersistentMode,
    AddressRandomization,
    /// A shell command that must succeed.
    Command(&'static str),
}

impl Requirement {
    fn is_met(self) -> bool {
        match self {
            Self::Sandbox => common::has_sandbox(),
            Self::PersistentMode => {
                cfg!(all(target_os = "linux", target_env = "gnu", target_pointer_width = "64"))
            }
            Self::AddressRandomization => common::has_address_randomization(),
            Self::Command(script) => {
                let output = Command::new("sh").args(["-c", script]).output();
                output.is_ok_and(|output| output.status.success())
            }
        }
    }
}

/// Lists test functions after their requirements. `: slow` follows a slow one.
macro_rules! list_trials {
    ($([$($requirement:expr),*] => $test:ident $(: $slow:ident)?,)*) => {
        vec![$(
            $crate::create_trial(
                concat!(module_path!(), "::", stringify!($test)),
                &[$($requirement),*],
                $test,
            )
            .with_ignored_flag(stringify!($($slow)?) == "slow")
        ),*]
    };
}
use list_trials;

fn create_trial(path: &str, requirements: &'static [Requirement], test: fn()) -> Trial {
    Trial::ignorable_test(path.trim_prefix("platform::"), move || {
        if let Some(requirement) = requirements.iter().find(|requirement| !requirement.is_met()) {
            return Ok(Completion::ignored_with(format!("requires {requirement:?}")));
        }
        test();
        Ok(Completion::Completed)
    })
}

fn main() -> ExitCode {
    let trials = [
        address_seeds::list_trials(),
        machine::list_trials(),
        persistent::list_trials(),
        sandbox::list_trials(),
        toolchain::list_trials(),
    ];
    libtest_mimic::run(&Arguments::from_args(), trials.into_iter().flatten().collect()).exit_code()
}
