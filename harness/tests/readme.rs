//! The README and the write-ups agree with the entries.

mod common;

use common::{GOLF, create_process_in, get_repository_root};
use harness::internals::{LeaderboardRow, Repository, replace_leaderboard, tokenize};
use std::fs;

#[test]
fn readme_leaderboard_is_current() {
    let root = get_repository_root();
    let output = create_process_in(root, GOLF).args(["bytes", "--format=json"]).output().unwrap();
    let rows: Vec<LeaderboardRow> = serde_json::from_slice(&output.stdout)
        .unwrap_or_else(|_| panic!("{}", String::from_utf8_lossy(&output.stderr)));
    let readme = fs::read_to_string(root.join("README.md")).unwrap();
    assert!(
        replace_leaderboard(&readme, &rows).unwrap() == readme,
        "the leaderboard in README.md is stale; run: cargo golf bytes --write-readme"
    );
}

/// A listing is a fenced block that opens with `rust` and an entry's file name.
#[test]
fn every_listing_has_the_tokens_of_its_entry() {
    let root = get_repository_root();
    let mut listing_count = 0;
    for puzzle in Repository::open(Some(root)).unwrap().list_puzzles().unwrap() {
        let directory = root.join("solutions").join(&puzzle);
        let read_file = |name: &str| {
            fs::read_to_string(directory.join(name)).map(|text| text.replace("\r\n", "\n"))
        };
        let write_up = format!("solutions/{puzzle}/README.md");
        for block in read_file("README.md").unwrap_or_default().split("```rust ").skip(1) {
            let (name, rest) = block.split_once('\n').unwrap();
            let listing = rest.split_once("\n```").unwrap().0;
            let entry = read_file(name)
                .unwrap_or_else(|_| panic!("{write_up} lists {name}, which is not an entry"));
            assert!(
                tokenize(listing).unwrap() == tokenize(&entry).unwrap(),
                "the listing of {name} in {write_up} differs from the entry"
            );
            listing_count += 1;
        }
    }
    assert!(listing_count > 0, "no write-up has a listing");
}
