//! Tests of the search, with a verifier that compiles nothing.

use super::*;
use crate::cancel::CancellationToken;
use crate::optimize::syntax::{Tree, token};

type Predicate = fn(&str) -> bool;

struct FakeVerifier {
    coverage: Coverage,
    passes_filter: Predicate,
    passes_judge: Predicate,
    /// Cancelled at the first failure in the judge, like a timeout at that moment.
    interrupt_on_failure: Option<CancellationToken>,
    judge_call_count: usize,
}

impl Verifier for FakeVerifier {
    fn coverage(&self) -> Coverage {
        self.coverage
    }

    fn calibrate(&mut self, text: &str, _: &Budget) -> Result<bool> {
        Ok((self.passes_filter)(text))
    }

    fn get_batch_size(&self, _: usize) -> usize {
        100
    }

    fn filter(&mut self, candidates: &[Candidate], budget: &Budget) -> Result<Vec<bool>> {
        budget.check()?;
        Ok(candidates.iter().map(|candidate| (self.passes_filter)(&candidate.text)).collect())
    }

    fn judge(&mut self, text: &str, _: JudgeLevel, budget: &Budget) -> Result<bool> {
        budget.check()?;
        self.judge_call_count += 1;
        let passed = (self.passes_judge)(text);
        self.interrupt_on_failure.iter().filter(|_| !passed).for_each(CancellationToken::cancel);
        Ok(passed)
    }

    fn emit_mir(&mut self, _: &str, _: &Budget) -> Result<Option<String>> {
        Ok(None)
    }

    fn collect_output(&mut self, _: &str, _: &Budget) -> Result<Option<String>> {
        Ok(None)
    }
}

fn create_verifier(passes_filter: Predicate, passes_judge: Predicate) -> FakeVerifier {
    let coverage = Coverage::GeneratedCases;
    FakeVerifier {
        coverage,
        passes_filter,
        passes_judge,
        interrupt_on_failure: None,
        judge_call_count: 0,
    }
}

fn shorten(text: &str, verifier: &mut FakeVerifier) -> String {
    let timeout = Duration::from_secs(3600);
    let budget = Budget::new(timeout, verifier.interrupt_on_failure.clone().unwrap_or_default());
    let job = Job { text, judging_time: timeout, budget, on_progress: &|_| {} };
    job.run(verifier).unwrap().text
}

const CALLS: &str = "fn main() { a(); b(); c(); d(); }";

#[test]
fn edits_that_fail_together_are_not_both_applied() {
    let has_a_or_c = |text: &str| text.contains("a()") || text.contains("c()");
    let result = shorten(CALLS, &mut create_verifier(has_a_or_c, |_| true));
    assert!(["fn main(){a()}", "fn main(){c()}"].contains(&&*result), "{result}");
}

#[test]
fn an_edit_that_the_judge_rejects_is_banned_and_the_others_are_kept() {
    let verifier = &mut create_verifier(|text| text.contains("d()"), |text| text.contains("b()"));
    assert_eq!(shorten(CALLS, verifier), "fn main(){b();d()}");
}

#[test]
fn a_judge_failure_after_the_budget_ends_is_not_bisected() {
    let verifier = &mut create_verifier(|text| text.contains("d()"), |text| text.contains("b()"));
    verifier.interrupt_on_failure = Some(CancellationToken::default());
    assert_eq!(shorten(CALLS, verifier), "fn main(){a();b();c();d();}");
    assert_eq!(verifier.judge_call_count, 3, "one failure, then both levels on the minified entry");
}

#[test]
fn case_files_alone_permit_only_sound_edits() {
    let verifier = &mut create_verifier(|text| text.ends_with('}'), |_| true);
    verifier.coverage = Coverage::CaseFiles;
    assert_eq!(shorten(CALLS, verifier), "fn main(){a();b();c();d()}");
}

#[test]
fn an_enabling_edit_without_a_gain_is_reverted() {
    let is_correct = |text: &str| {
        ["fn main(){a.write_str(b)}", r#"fn main(){write!(a,"{}",b)}"#].contains(&text)
    };
    let result =
        shorten("fn main() { a.write_str(b) }", &mut create_verifier(is_correct, |_| true));
    assert_eq!(result, "fn main(){a.write_str(b)}");
}

#[test]
fn an_edit_that_saves_nothing_is_applied_if_it_enables_a_gain() {
    let is_correct =
        |text: &str| ["fn main(){(b/4).min(9)}", "fn main(){9.min(b/4)}"].contains(&text);
    let result = shorten("fn main(){(b/4).min(9)}", &mut create_verifier(is_correct, |_| true));
    assert_eq!(result, "fn main(){9.min(b/4)}");
}

#[test]
#[ignore = "slow"]
fn no_rewrite_panics_on_a_randomly_edited_entry() {
    let draft = include_str!("../../../tests/fixtures/readable/tuning/rps-2/tournament.rs");
    let (mut text, mut rng) = (String::new(), fastrand::Rng::with_seed(1));
    for step in 0..300 {
        if step % 30 == 0 {
            text = history::create_initial_versions(draft).remove(1).text;
        }
        let tree = Tree::parse(&text);
        let proposals = rewrites::propose(&tree, &Budget::unlimited()).unwrap();
        text = rng.choice(&proposals).map_or(text, |chosen| token::join(&chosen.edit.apply(&tree)));
        assert!(token::minify(&text).is_some(), "unbalanced brackets: {text}");
    }
}
