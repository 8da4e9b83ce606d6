//! The candidates of a template, ordered by total length.

use std::ops::Range;

/// One value for each placeholder: a literal, or an index into its list of expressions.
pub type Candidate = Vec<u64>;

/// The values of one placeholder. Element `n` has those that are `n` bytes longer than the shortest.
pub type Tiers = Vec<Axis>;

/// Consecutive values of one placeholder.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Axis {
    pub first: u64,
    pub count: u64,
}

/// The Cartesian product of one non-empty axis for each placeholder. The last varies fastest.
#[derive(Clone, Debug)]
pub struct Block(pub Vec<Axis>);

/// All the candidates of one length. A position is an index into that sequence.
pub struct Level {
    /// Each with its positions. They saturate, because no search reaches `u64::MAX`.
    blocks: Vec<(Range<u64>, Block)>,
}

impl Block {
    pub fn count_candidates(&self) -> u64 {
        self.0.iter().fold(1, |product, axis| product.saturating_mul(axis.count))
    }

    pub fn get_candidate(&self, mut offset: u64) -> Candidate {
        let mut candidate = vec![0; self.0.len()];
        for (value, axis) in candidate.iter_mut().zip(&self.0).rev() {
            *value = axis.first + offset % axis.count;
            offset /= axis.count;
        }
        candidate
    }

    /// Reduces the block to a prefix in which axis `index` has at most `max_count` values.
    pub fn truncate_axis(&mut self, index: usize, max_count: u64) {
        if self.0[index].count > max_count {
            self.0[index].count = max_count;
            self.0[..index].iter_mut().for_each(|axis| axis.count = 1);
        }
    }

    /// Returns the largest block of at most `max_count` candidates that begins at `offset`.
    fn slice_from(&self, offset: u64, mut max_count: u64) -> Self {
        let mut axes = self.0.clone();
        for (axis, value) in axes.iter_mut().zip(self.get_candidate(offset)).rev() {
            let count = (axis.count - (value - axis.first)).min(max_count);
            // An outer axis can have several values only if the inner ones are complete.
            max_count = if count == axis.count { max_count / count } else { 1 };
            *axis = Axis { first: value, count };
        }
        Self(axes)
    }
}

impl Level {
    /// The candidates that are `extra_length` bytes longer than the shortest.
    pub fn new(tiers: &[&Tiers], extra_length: usize) -> Self {
        let mut level = Self { blocks: Vec::new() };
        level.add_blocks(&mut Vec::new(), tiers, extra_length);
        level
    }

    fn add_blocks(&mut self, axes: &mut Vec<Axis>, tiers: &[&Tiers], extra_length: usize) {
        let [first, rest @ ..] = tiers else {
            let (start, block) = (self.count_candidates(), Block(axes.clone()));
            self.blocks.push((start..start.saturating_add(block.count_candidates()), block));
            return;
        };
        let max_rest_length: usize = rest.iter().map(|tiers| tiers.len() - 1).sum();
        for (length, &axis) in first.iter().enumerate().take(extra_length + 1) {
            if axis.count > 0 && extra_length - length <= max_rest_length {
                axes.push(axis);
                self.add_blocks(axes, rest, extra_length - length);
                axes.pop();
            }
        }
    }

    pub fn count_candidates(&self) -> u64 {
        self.blocks.last().map_or(0, |(positions, _)| positions.end)
    }

    /// Returns a block whose candidates are a non-empty prefix of `positions`.
    pub fn get_block(&self, positions: Range<u64>) -> Block {
        let index = self.blocks.partition_point(|(range, _)| range.end <= positions.start);
        let (range, block) = &self.blocks[index];
        block.slice_from(positions.start - range.start, positions.end - positions.start)
    }
}

/// Returns the number of candidates of each length, from the shortest.
pub fn count_candidates_by_length(tiers: &[&Tiers]) -> Vec<f64> {
    tiers.iter().fold(vec![1.0], |counts, tiers| {
        let mut products = vec![0.0; counts.len() + tiers.len() - 1];
        for (length, count) in counts.iter().enumerate() {
            for (product, axis) in products[length..].iter_mut().zip(*tiers) {
                *product += count * axis.count as f64;
            }
        }
        products
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::collections::HashSet;

    #[test]
    fn levels_cover_each_candidate_once_for_any_block_size() {
        let mut rng = fastrand::Rng::with_seed(1);
        for _ in 0..200 {
            // The tens digit of a value is its extra length.
            let generate_tiers = |_| {
                let tier_count = rng.usize(1..4);
                Vec::from_fn(tier_count, |length| Axis {
                    first: 10 * length as u64,
                    count: rng.u64(..4),
                })
            };
            let tiers = Vec::from_fn(3, generate_tiers);
            let tiers = Vec::from_iter(&tiers);
            let mut seen = HashSet::new();
            for (extra_length, count) in count_candidates_by_length(&tiers).into_iter().enumerate()
            {
                let level = Level::new(&tiers, extra_length);
                assert_eq!(level.count_candidates() as f64, count);
                let mut position = 0;
                while position < level.count_candidates() {
                    let end = position + rng.u64(1..20);
                    let block = level.get_block(position..end);
                    for offset in 0..block.count_candidates() {
                        let candidate = block.get_candidate(offset);
                        assert_eq!(
                            candidate,
                            level.get_block(position..position + 1).get_candidate(0)
                        );
                        assert_eq!(
                            candidate.iter().map(|value| value / 10).sum::<u64>(),
                            extra_length as u64
                        );
                        assert!(seen.insert(candidate));
                        position += 1;
                    }
                    assert!(position <= end);
                }
            }
            let count_values = |tiers: &&Tiers| tiers.iter().map(|axis| axis.count).sum::<u64>();
            assert_eq!(seen.len() as u64, tiers.iter().map(count_values).product::<u64>());
        }
    }
}
