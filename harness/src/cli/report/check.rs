//! One entry's verdict, as text or JSON.

use super::diagnostics::render_diagnostics;
use super::evidence::{format_failed_entry, format_title};
use super::failure_message::format_failure;
use super::fields::{INDENT, format_field};
use super::hints::find_hint;
use super::style::{BOLD, DIM, SUCCESS, format_count};
use super::warnings::{FAIRNESS_NOT_JUDGED, format_exhaustion, format_skipped_fairness};
use crate::compile::Rejection;
use crate::entry::Entry;
use crate::judge::{CaseOrigin, FailedCase, Failure, Outcome, Verdict};
use crate::repository::Puzzle;
use serde_json::{Value, json};

pub struct CheckReport<'a> {
    pub puzzle: &'a Puzzle,
    pub entry: &'a Entry,
    pub verdict: Verdict,
    /// The command that repeats this check.
    pub replay_command: String,
}

impl CheckReport<'_> {
    pub fn format_text(&self) -> String {
        let fairness_note = match &self.verdict.outcome {
            Outcome::Passed => None,
            Outcome::PassedWithoutFairness(reason) => Some(format_skipped_fairness(*reason)),
            Outcome::Failed(failure) => {
                let replay =
                    self.get_replay_command().map(|command| format_field("replay", command));
                return format_failed_entry(self.puzzle, self.entry, failure)
                    + &replay.unwrap_or_default();
            }
        };
        let notes = fairness_note
            .as_deref()
            .into_iter()
            .chain(self.verdict.exhaustion.map(format_exhaustion));
        let notes = String::from_iter(notes.map(|note| format!("{INDENT}{note}\n")));
        let (title, counts) = (format_title(self.entry), format_counts(&self.verdict));
        format!("{SUCCESS}pass{SUCCESS:#}  {title}{DIM}, {counts}{DIM:#}\n{notes}")
    }

    pub fn to_json(&self) -> Value {
        let is_fairness_skipped = matches!(self.verdict.outcome, Outcome::PassedWithoutFairness(_));
        json!({
            "path": self.entry.path.to_string_lossy(),
            "puzzle": self.entry.puzzle,
            "division": self.entry.source.division,
            "bytes": self.entry.source.score(),
            "passed": self.verdict.is_pass(),
            "runs": self.verdict.run_count,
            "case_count": self.verdict.case_count,
            "note": is_fairness_skipped.then_some(FAIRNESS_NOT_JUDGED),
            "failure": self.verdict.outcome.failure().map(|failure| self.convert_failure(failure)),
        })
    }

    fn convert_failure(&self, failure: &Failure) -> Value {
        let decode = String::from_utf8_lossy;
        let mut json = match failure {
            Failure::Case(FailedCase { case, output, .. }) => json!({
                "case": match &case.origin {
                    CaseOrigin::File(path) | CaseOrigin::ShrunkFile(path) => Some(path.to_string_lossy()),
                    CaseOrigin::Generated => None,
                },
                "input": case.input,
                "expected": case.expected,
                "actual": decode(output.stdout.trim_ascii_end()),
                "stderr": decode(&output.stderr),
            }),
            Failure::Interaction(failed) => {
                json!({ "transcript": decode(&failed.transcript), "stderr": decode(&failed.output.stderr) })
            }
            Failure::Rejected(Rejection::Compile(error)) => {
                json!({ "stderr": render_diagnostics(self.entry, &error.diagnostics) })
            }
            Failure::Rejected(_) | Failure::Unfair(_) => json!({}),
        };
        json["message"] = format_failure(failure).into();
        json["replay"] = self.get_replay_command().into();
        if let Failure::Case(FailedCase { checker_message: Some(message), .. }) = failure {
            json["checker"] = message.as_str().into();
        }
        if let Some(hint) = find_hint(self.puzzle, self.entry, failure) {
            json["hint"] = hint.into();
        }
        json
    }

    /// An interactive entry may use its own randomness, so its runs cannot be replayed.
    fn get_replay_command(&self) -> Option<&str> {
        match self.verdict.outcome.failure()? {
            Failure::Case(_) | Failure::Rejected(_) => Some(&self.replay_command),
            Failure::Interaction(_) | Failure::Unfair(_) => None,
        }
    }
}

/// The line that `--watch` prints when the fresh-process cases have passed.
pub fn format_first_verdict(report: &CheckReport) -> String {
    let (title, counts) = (format_title(report.entry), format_counts(&report.verdict));
    format!("{BOLD}ok{BOLD:#}    {title}{DIM}, {counts} so far{DIM:#}\n")
}

pub fn format_summary(reports: &[CheckReport]) -> String {
    let pass_count = reports.iter().filter(|report| report.verdict.is_pass()).count();
    match reports.len() {
        0 => "There are no entries to check.\n".to_owned(),
        1 => String::new(),
        entry_count => format!("\n{pass_count} of {entry_count} entries pass.\n"),
    }
}

fn format_counts(verdict: &Verdict) -> String {
    let cases = format_count(verdict.case_count, "case");
    if verdict.run_count == verdict.case_count {
        return cases;
    }
    format!("{cases} ({} in fresh processes)", verdict.run_count)
}
