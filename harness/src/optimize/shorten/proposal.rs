//! An edit that a rewrite proposes, with what the search needs to know about it.

use super::names::count_bytes;
use crate::optimize::syntax::{Edit, Tree};
use std::cmp::Reverse;
use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};

/// A splice of this many tokens is identified without its neighbors, and so wherever it moves.
const DISTINCTIVE_TOKEN_COUNT: usize = 5;

/// The category under which saved bytes are reported.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Technique {
    Layout,
    Names,
    Punctuation,
    Annotations,
    Unused,
    Inlining,
    Sharing,
    Types,
    Imports,
    Literals,
    Printing,
    Operators,
    ControlFlow,
    Library,
    Tracing,
}

/// How far an edit can be trusted, given that its result compiles. The strongest comes first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Soundness {
    /// It preserves the output for every input on which the original does not panic.
    Sound,
    /// It is sound if no numeric type is inferred differently afterwards.
    TypeDependent,
    /// It is meant to preserve behaviour, and where it does not, most cases fail.
    Heuristic,
    /// It assumes that some input never occurs.
    Speculative,
}

impl Soundness {
    pub fn sound_if(condition: bool) -> Self {
        if condition { Self::Sound } else { Self::Heuristic }
    }

    pub fn type_dependent_if(condition: bool) -> Self {
        Self::sound_if(condition).max(Self::TypeDependent)
    }
}

/// When the search applies an edit. It passes through the first three phases in order.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Phase {
    /// In every phase, if it saves bytes.
    Direct,
    /// Even if it costs bytes. The whole phase is reverted unless it ends shorter.
    Enabling,
    /// Last, because it hides code from other rewrites.
    Deferred,
    /// Only together with a second edit that it makes possible.
    Neutral,
}

/// Identifies a proposal again after unrelated code has changed.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Key {
    context_hash: u64,
    /// The index among the proposals with the same `context_hash`.
    occurrence: usize,
}

pub struct Proposal {
    pub edit: Edit,
    pub technique: Technique,
    pub phase: Phase,
    pub soundness: Soundness,
    pub saved_bytes: isize,
    pub key: Key,
}

/// The distinct proposals for one tree.
pub struct ProposalList<'a> {
    tree: &'a Tree,
    proposals: Vec<Proposal>,
    indexes_by_hash: HashMap<u64, Vec<usize>>,
}

impl<'a> ProposalList<'a> {
    pub fn new(tree: &'a Tree) -> Self {
        Self { tree, proposals: Vec::new(), indexes_by_hash: HashMap::new() }
    }

    /// An edit that is added twice keeps its first phase and its strongest soundness.
    pub fn add(
        &mut self,
        edit: Edit,
        technique: Technique,
        phase: Phase,
        soundness: Soundness,
    ) -> Option<&Proposal> {
        let context = self.tree.add_context(edit.get_extent()?);
        let (old, new) =
            (&self.tree.tokens[context.range()], edit.apply_within(self.tree, context));
        let context_hash = hash_context(self.tree, &edit);
        let indexes = self.indexes_by_hash.entry(context_hash).or_default();
        if let Some(&index) = indexes.iter().find(|&&index| self.proposals[index].edit == edit) {
            self.proposals[index].soundness = soundness.min(self.proposals[index].soundness);
            return None;
        } else if old == new {
            return None;
        }
        let key = Key { context_hash, occurrence: indexes.len() };
        indexes.push(self.proposals.len());
        let saved_bytes = count_bytes(old) - count_bytes(&new);
        Some(self.proposals.push_mut(Proposal {
            edit,
            technique,
            phase,
            soundness,
            saved_bytes,
            key,
        }))
    }

    /// Returns the proposals, the largest saving first.
    pub fn into_sorted(mut self) -> Vec<Proposal> {
        self.proposals.sort_by_key(|proposal| Reverse(proposal.saved_bytes));
        self.proposals
    }
}

fn hash_context(tree: &Tree, edit: &Edit) -> u64 {
    let mut hasher = DefaultHasher::new();
    for &(span, ref replacement) in edit.splices() {
        let is_distinctive = span.token_count() >= DISTINCTIVE_TOKEN_COUNT;
        let context = if is_distinctive { span } else { tree.add_context(span) };
        (&tree.tokens[context.range()], replacement).hash(&mut hasher);
    }
    hasher.finish()
}
