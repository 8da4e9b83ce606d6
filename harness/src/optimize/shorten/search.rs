//! The greedy search: filter each proposal alone, then apply together as many as are compatible.

use super::budget::Budget;
use super::history::{Version, find_shortest};
use super::numeric_types::are_types_preserved;
use super::proposal::{Key, Phase, Proposal, ProposalList, Soundness};
use super::randomness::may_weaken_prng;
use super::rewrites;
use super::trace::{self, Effort, Solver};
use super::verification::{Candidate, Coverage, SampleSize, Verifier};
use crate::optimize::syntax::{Edit, Tree, token};
use anyhow::Result;
use std::collections::{HashMap, HashSet};
use std::ops::ControlFlow;

/// A set of proposals that fails together is split into this many parts.
const PART_COUNT: usize = 6;
/// The bytes that one enabling edit may cost.
const MAX_ENABLING_COST: isize = 100;
/// The bytes that the first edit of a pair may cost, and how many such edits are tried.
const MAX_FIRST_STEP_COST: isize = 4;
const MAX_FIRST_STEP_COUNT: usize = 100;

#[derive(Clone, Copy, PartialEq)]
enum Status {
    Passed,
    /// It failed in this generation, and may pass once other code has changed.
    Failed {
        generation: usize,
    },
    /// It passed the filter, but not the judge.
    Banned,
}

/// Where proposals come from. A source is used only when all earlier ones have nothing to try.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Source {
    Untried,
    Traced(Effort),
    /// Those that failed in an earlier generation.
    Retried,
    Pairs,
}

pub struct Search<'a> {
    pub verifier: &'a mut dyn Verifier,
    pub versions: Vec<Version>,
    pub candidate_count: usize,
    phase: Phase,
    /// Increases whenever the latest version changes.
    generation: usize,
    statuses: HashMap<Key, Status>,
    /// The generation in which each source last had nothing to try.
    exhausted_sources: HashMap<Source, usize>,
    solver: Solver,
}

impl<'a> Search<'a> {
    pub fn new(verifier: &'a mut dyn Verifier, versions: Vec<Version>) -> Self {
        let (statuses, exhausted_sources, solver) = Default::default();
        let phase = Phase::Direct;
        Self {
            verifier,
            versions,
            candidate_count: 0,
            phase,
            generation: 0,
            statuses,
            exhausted_sources,
            solver,
        }
    }

    /// Drops any initial version that the filter cannot pass.
    pub fn calibrate(&mut self, budget: &Budget) -> Result<()> {
        while let Some(last) = self.versions.last()
            && !self.verifier.calibrate(&last.text, budget)?
        {
            self.versions.pop();
        }
        Ok(())
    }

    /// Keeps only the first `version_count` versions.
    pub fn truncate(&mut self, version_count: usize) {
        self.versions.truncate(version_count);
        self.versions.last_mut().map(Version::mark_verified);
        self.generation += 1;
    }

    /// Reverts to before the version at `index`, and never applies its proposal again.
    pub fn ban(&mut self, index: usize) {
        self.statuses.extend(self.versions[index].key.map(|key| (key, Status::Banned)));
        self.truncate(index);
        self.phase = Phase::Direct;
    }

    /// Tries one batch of proposals. Breaks if no phase has any left.
    pub fn run_round(&mut self, budget: &Budget) -> Result<ControlFlow<()>> {
        budget.check()?;
        if budget.remaining() < budget.elapsed() / 3 && self.phase != Phase::Deferred {
            self.start_deferred_phase();
        }
        let Some(last) = self.versions.last() else { return Ok(ControlFlow::Break(())) };
        let batch_size = self.verifier.get_batch_size(last.text.len().max(1));
        let tree = Tree::parse(&last.text);
        let mut proposals = self.find_next_proposals(&tree, budget)?;
        if proposals.is_empty() {
            match self.phase {
                Phase::Direct => self.phase = Phase::Enabling,
                Phase::Enabling => self.start_deferred_phase(),
                Phase::Deferred | Phase::Neutral => return Ok(ControlFlow::Break(())),
            }
            self.exhausted_sources.remove(&Source::Untried);
        }

        let untested = proposals.iter().filter(|proposal| !self.has_passed(proposal));
        let untested: Vec<_> = untested.take(batch_size).collect();
        let candidates =
            Vec::from_iter(untested.iter().map(|proposal| build_candidate(&tree, &[proposal])));
        for (proposal, passed) in untested.iter().zip(self.filter(&candidates, budget)?) {
            let failed = Status::Failed { generation: self.generation };
            self.statuses.insert(proposal.key, if passed { Status::Passed } else { failed });
        }
        proposals.retain(|proposal| self.has_passed(proposal));
        self.apply_proposals(&tree, &select_compatible(&proposals), budget)?;
        Ok(ControlFlow::Continue(()))
    }

    /// Reverts the enabling edits that have led to no gain.
    fn start_deferred_phase(&mut self) {
        self.phase = Phase::Deferred;
        if let Some(index) =
            find_shortest(&self.versions).filter(|index| index + 1 < self.versions.len())
        {
            // The first version has no placeholders, so the search cannot continue from it.
            self.truncate(index.max(1) + 1);
        }
    }

    fn find_next_proposals(&mut self, tree: &Tree, budget: &Budget) -> Result<Vec<Proposal>> {
        use {Effort::*, Source::*};
        let sources: &[_] = match self.phase {
            // Tracing first removes most of the code that the rewrites would work on.
            Phase::Direct if self.candidate_count == 0 => &[Traced(Quick), Untried],
            Phase::Direct => &[Untried, Traced(Quick)],
            Phase::Enabling => &[Untried, Traced(Quick), Retried],
            Phase::Deferred | Phase::Neutral => &[Untried, Retried, Traced(Deep), Pairs],
        };
        for &source in sources {
            if self.exhausted_sources.get(&source) == Some(&self.generation) {
                continue;
            }
            let mut proposals = match source {
                Untried | Retried => rewrites::propose(tree, budget)?,
                Pairs => self.propose_pairs(tree, budget)?,
                Traced(effort) => {
                    let is_untried = |proposal: &Proposal| {
                        matches!(self.statuses.get(&proposal.key), None | Some(Status::Passed))
                    };
                    trace::propose(
                        tree,
                        self.verifier,
                        &mut self.solver,
                        effort,
                        &is_untried,
                        budget,
                    )?
                }
            };
            proposals.retain(|proposal| {
                let is_due = match self.statuses.get(&proposal.key) {
                    None | Some(Status::Passed) => true,
                    Some(&Status::Failed { generation }) => {
                        source == Retried && generation != self.generation
                    }
                    Some(Status::Banned) => false,
                };
                is_due && self.is_in_phase(tree, proposal) && self.is_verifiable(tree, proposal)
            });
            if !proposals.is_empty() {
                return Ok(proposals);
            }
            self.exhausted_sources.insert(source, self.generation);
        }
        Ok(Vec::new())
    }

    fn is_in_phase(&self, tree: &Tree, proposal: &Proposal) -> bool {
        match proposal.phase {
            Phase::Deferred if self.phase != Phase::Deferred => false,
            // A direct edit may undo an enabling one, which must not then be applied again.
            Phase::Enabling if self.phase == Phase::Enabling => {
                let text = build_candidate(tree, &[proposal]).text;
                -proposal.saved_bytes <= MAX_ENABLING_COST
                    && !self.versions.iter().any(|version| version.text == text)
            }
            _ => proposal.saved_bytes > 0,
        }
    }

    /// Returns whether this puzzle's judge would detect that `proposal` is wrong.
    fn is_verifiable(&self, tree: &Tree, proposal: &Proposal) -> bool {
        match self.verifier.coverage() {
            Coverage::GeneratedCases | Coverage::NoInput => true,
            Coverage::CaseFiles => proposal.soundness <= Soundness::TypeDependent,
            Coverage::Interactive => {
                proposal.soundness < Soundness::Speculative
                    || !may_weaken_prng(tree, &proposal.edit)
            }
        }
    }

    /// Combines each edit that saves nothing with each edit that it makes possible.
    fn propose_pairs(&self, tree: &Tree, budget: &Budget) -> Result<Vec<Proposal>> {
        let proposals = rewrites::propose(tree, budget)?;
        let known_keys: HashSet<_> = proposals.iter().map(|proposal| proposal.key).collect();
        let is_first_step = |first: &&Proposal| {
            (-MAX_FIRST_STEP_COST..=0).contains(&first.saved_bytes)
                && first.soundness < Soundness::Speculative
        };
        let mut pairs = ProposalList::new(tree);
        for first in proposals.iter().filter(is_first_step).take(MAX_FIRST_STEP_COUNT) {
            let next_tree = Tree::parse(&build_candidate(tree, &[first]).text);
            for second in rewrites::propose(&next_tree, budget)? {
                if first.saved_bytes + second.saved_bytes > 0
                    && second.soundness < Soundness::Speculative
                    && !known_keys.contains(&second.key)
                {
                    let edit = Edit::from_difference(tree, &second.edit.apply(&next_tree));
                    pairs.add(
                        edit,
                        second.technique,
                        Phase::Direct,
                        first.soundness.max(second.soundness),
                    );
                }
            }
        }
        Ok(pairs.into_sorted())
    }

    /// Each proposal has passed alone, but two may each remove what the other relies on.
    fn apply_proposals(
        &mut self,
        tree: &Tree,
        mut remaining: &[&Proposal],
        budget: &Budget,
    ) -> Result<()> {
        let mut applied = Vec::new();
        while !remaining.is_empty() {
            let combine = |count| build_candidate(tree, &[&applied, &remaining[..count]].concat());
            let part_length = remaining.len().div_ceil(PART_COUNT);
            let mut passing_count = remaining.len();
            if self.filter(&[combine(passing_count)], budget)? == [false] {
                let counts: Vec<_> = (part_length..remaining.len()).step_by(part_length).collect();
                let passed = self
                    .filter(&Vec::from_iter(counts.iter().map(|&count| combine(count))), budget)?;
                passing_count =
                    passed.iter().rposition(|&passed| passed).map_or(0, |index| counts[index]);
            }
            for &proposal in &remaining[..passing_count] {
                applied.push(proposal);
                if !self.push_version(build_candidate(tree, &applied).text, proposal, budget)? {
                    return Ok(());
                }
            }
            self.versions.last_mut().map(Version::mark_verified);
            // One proposal of the next part is the cause, so each must pass alone again.
            let (suspects, others) = remaining[passing_count..]
                .split_at(part_length.min(remaining.len() - passing_count));
            for suspect in suspects {
                self.statuses.remove(&suspect.key);
            }
            if let ([suspect], []) = (suspects, &*applied) {
                self.statuses.insert(suspect.key, Status::Failed { generation: self.generation });
            }
            remaining = others;
        }
        Ok(())
    }

    /// Bans `proposal` and returns false if it changes a type where the judge might not notice.
    fn push_version(&mut self, text: String, proposal: &Proposal, budget: &Budget) -> Result<bool> {
        let &Proposal { technique, soundness, key, .. } = proposal;
        if soundness == Soundness::TypeDependent && self.verifier.coverage() == Coverage::CaseFiles
        {
            let previous = &self.versions.last().expect("proposals come from a version").text;
            let mir = self
                .verifier
                .emit_mir(previous, budget)?
                .zip(self.verifier.emit_mir(&text, budget)?);
            if !mir.is_some_and(|(old, new)| are_types_preserved(&old, &new)) {
                self.statuses.insert(key, Status::Banned);
                return Ok(false);
            }
        }
        self.versions.push(Version {
            text,
            technique,
            soundness,
            key: Some(key),
            verified_length: None,
        });
        self.generation += 1;
        Ok(true)
    }

    fn has_passed(&self, proposal: &Proposal) -> bool {
        self.statuses.get(&proposal.key) == Some(&Status::Passed)
    }

    fn filter(&mut self, candidates: &[Candidate], budget: &Budget) -> Result<Vec<bool>> {
        self.candidate_count += candidates.len();
        if candidates.is_empty() {
            Ok(Vec::new())
        } else {
            self.verifier.filter(candidates, budget)
        }
    }
}

/// Returns as many proposals as do not touch each other, preferring earlier ones.
fn select_compatible(proposals: &[Proposal]) -> Vec<&Proposal> {
    let mut selected: Vec<&Proposal> = Vec::new();
    for proposal in proposals {
        if !selected.iter().any(|other| other.edit.touches(&proposal.edit)) {
            selected.push(proposal);
        }
    }
    selected
}

fn build_candidate(tree: &Tree, proposals: &[&Proposal]) -> Candidate {
    let mut edit = Edit::default();
    proposals.iter().for_each(|proposal| edit.merge(&proposal.edit));
    let is_speculative =
        proposals.iter().any(|proposal| proposal.soundness == Soundness::Speculative);
    let sample_size = if is_speculative { SampleSize::Large } else { SampleSize::Small };
    Candidate { text: token::join(&edit.apply(tree)), sample_size }
}
