//! Entries that seed from an address, on a system that does not randomise addresses.

use crate::Requirement::{self, AddressRandomization, Command};
use crate::common::{TestRepository, assert_contains, get_repository_root};
use assert_cmd::assert::Assert;
use predicates::prelude::PredicateBooleanExt;
use predicates::str::contains;

const SETARCH: Requirement = Command("setarch -R true");

/// Its fairness check needs two different outputs.
const INTERACTOR: &str = r#"
    use crate::{Entry, Rng};
    pub fn interact(entry: &mut Entry, _: usize, _: &mut Rng) -> Result<String, String> {
        entry.read_line().ok_or("no output".into())
    }
    pub fn check_fairness(records: &[&str]) -> Result<(), String> {
        records.iter().any(|record| *record != records[0]).then_some(()).ok_or("constant".into())
    }"#;
const ADDRESS_SEEDED: &str = "fn main(){print!(\"{}\",main as usize)}";

pub fn list_trials() -> Vec<libtest_mimic::Trial> {
    crate::list_trials! {
        [SETARCH] => only_an_address_seeded_entry_is_excused_and_nothing_is_recorded,
        [SETARCH] => each_way_to_read_an_address_is_excused: slow,
        [AddressRandomization] => with_randomization_no_entry_is_excused: slow,
        [SETARCH] => shipped_entries_pass_without_randomization: slow,
    }
}

fn create_repository() -> TestRepository {
    let repository = TestRepository::new();
    repository
        .write_file("cases/random/interactor.rs", INTERACTOR)
        .write_file("cases/random/puzzle.toml", "default_case_count=10\nthorough_case_count=10");
    repository
}

fn run_without_randomization(repository: &TestRepository, arguments: &str) -> Assert {
    repository.run_script(&format!("setarch -R \"$0\" {arguments}"))
}

fn only_an_address_seeded_entry_is_excused_and_nothing_is_recorded() {
    let repository = create_repository();
    let run_golf = |arguments| run_without_randomization(&repository, arguments);
    let random = "use std::hash::*;fn main(){print!(\"{}\",RandomState::new().hash_one(0))}";
    repository
        .write_file("address.rs", ADDRESS_SEEDED)
        .write_file("constant.rs", "fn main(){print!(\"4\")}")
        .write_file("solutions/random/random.rs", random);
    run_golf("check constant.rs --puzzle random").code(1).stdout(contains("constant\n"));
    run_golf("check").success().stdout(contains("fairness").not());
    run_golf("submit address.rs --puzzle random --name a")
        .code(2)
        .stderr(contains("nothing was added"));
    assert!(!repository.get_path("solutions/random/a.rs").exists());

    // A recorded pass would have no note.
    repository.write_file("solutions/random/address.rs", ADDRESS_SEEDED);
    run_golf("check").success().stdout(contains("fairness was not judged").count(1));
    run_golf("bytes").success().stderr(contains("address.rs: fairness was not judged"));
}

fn each_way_to_read_an_address_is_excused() {
    let repository = create_repository();
    for arguments in [
        "\"{:p}\",&0",
        "\"{:?}\",\"\".as_ptr()",
        "\"{:?}\",main as fn()",
        "\"{}\",Box::into_raw(Box::new(0))as u64",
        "\"{}\",vec![0].as_ptr().addr()",
        "\"{}\",unsafe{std::mem::transmute::<_,u64>(&0)}",
    ] {
        repository.write_file("solutions/random/a.rs", format!("fn main(){{print!({arguments})}}"));
        let result =
            run_without_randomization(&repository, "check").append_context("entry", arguments);
        result.success().stdout(contains("the entry seeds from an address"));
    }
}

fn with_randomization_no_entry_is_excused() {
    let repository = create_repository();
    repository.write_file("solutions/random/a.rs", ADDRESS_SEEDED);
    assert!(repository.capture_json("check", 0)[0]["note"].is_null());
    repository.write_file("solutions/random/a.rs", "fn main(){print!(\"{}\",main as usize%4096)}");
    assert_contains(&repository.capture_stdout("check", 1), "constant\n");
}

fn shipped_entries_pass_without_randomization() {
    let repository = TestRepository::with_puzzle("blackjack");
    let entries = get_repository_root().join("solutions/blackjack");
    repository.run_script(&format!("cp -R '{}' solutions", entries.display())).success();
    run_without_randomization(&repository, "bytes")
        .success()
        .stderr(contains("fairness was not judged"));
}
