//! Finds values for the labels of a table, with which an expression is right on every row.

use crate::labels::{Cell, LabeledTable, Row};
use crate::simd::{Block, LANE_COUNT, run_vectorized};
use crate::table::Target;
use crate::word::Word;

/// How many steps of one assignment pass between calls of `should_stop`.
const POLL_INTERVAL: usize = 1 << 16;

/// Finds the labels' values for one expression after another, by backtracking.
pub struct Assigner<'a> {
    table: &'a LabeledTable,
    should_stop: &'a dyn Fn() -> bool,
    /// By label. Valid for the labels in `Assigned::labels`.
    pub values: Vec<usize>,
    step_count: usize,
    is_stopped: bool,
}

/// The labels that have a value, and those values, as sets of bits.
#[derive(Clone, Copy, Default)]
struct Assigned {
    labels: u64,
    values: u64,
}

impl<'a> Assigner<'a> {
    pub fn new(table: &'a LabeledTable, should_stop: &'a dyn Fn() -> bool) -> Self {
        let values = vec![0; table.label_count];
        Self { table, should_stop, values, step_count: 0, is_stopped: false }
    }

    /// Whether an assignment exists, given the expression's result on each row of the domain.
    /// Always false once `should_stop` has returned true.
    pub fn find_assignment(&mut self, get_result: &impl Fn(usize) -> i128) -> bool {
        self.satisfy_rows(&self.table.rows, Assigned::default(), get_result)
    }

    /// Returns which lanes may have an assignment: those with an acceptable result for each row,
    /// taken alone. `blocks` has the results on each row of the domain.
    pub fn filter_lanes<W: Word>(&self, blocks: &[Block<W>]) -> Block<bool> {
        let mut survivors = [true; LANE_COUNT];
        for row in &self.table.rows {
            let (start, end) = match &row.target {
                Cell::Label(_) => (0, self.table.value_count as i128 - 1),
                Cell::Value(Target::Ranges(ranges)) if let [range] = &ranges[..] => {
                    range.clone().into_inner()
                }
                Cell::Value(_) => continue,
            };
            let span = u64::try_from(end.wrapping_sub(start)).unwrap_or(u64::MAX);
            let mut has_result = [false; LANE_COUNT];
            for &domain_row in &row.domain_rows {
                mark_lanes_in_range(
                    &mut has_result,
                    &blocks[domain_row],
                    W::from_value(start),
                    span,
                );
            }
            survivors = std::array::from_fn(|lane| survivors[lane] & has_result[lane]);
            if survivors == [false; LANE_COUNT] {
                break;
            }
        }
        survivors
    }

    fn satisfy_rows(
        &mut self,
        rows: &[Row],
        mut assigned: Assigned,
        get_result: &impl Fn(usize) -> i128,
    ) -> bool {
        for (index, row) in rows.iter().enumerate() {
            if let Some(label) = row.label.filter(|label| assigned.labels >> label & 1 == 0) {
                return self.try_each_value(label, &rows[index..], assigned, get_result);
            }
            let label_value = row.label.map_or(0, |label| self.values[label]);
            match self.accept_result(row, get_result(row.domain_rows[label_value]), assigned) {
                Some(extended) => assigned = extended,
                None => return false,
            }
        }
        true
    }

    /// Branches on `label`, which is among the variables of the first of `rows`.
    fn try_each_value(
        &mut self,
        label: usize,
        rows: &[Row],
        assigned: Assigned,
        get_result: &impl Fn(usize) -> i128,
    ) -> bool {
        self.step_count += 1;
        self.is_stopped |= self.step_count.is_multiple_of(POLL_INTERVAL) && (self.should_stop)();
        !self.is_stopped
            && rows[0].domain_rows.iter().enumerate().any(|(value, &domain_row)| {
                self.assign_label(label, value, assigned)
                    .and_then(|next| self.accept_result(&rows[0], get_result(domain_row), next))
                    .is_some_and(|next| self.satisfy_rows(&rows[1..], next, get_result))
            })
    }

    /// Returns `assigned`, extended by the label in `row`'s target, if the row accepts `result`.
    #[inline]
    fn accept_result(&mut self, row: &Row, result: i128, assigned: Assigned) -> Option<Assigned> {
        match row.target {
            Cell::Value(ref target) => target.accepts(result).then_some(assigned),
            Cell::Label(label) => self.assign_label(label, result.try_into().ok()?, assigned),
        }
    }

    /// Returns `assigned` with `value` for `label`, or `None` if that contradicts it.
    #[inline]
    fn assign_label(&mut self, label: usize, value: usize, assigned: Assigned) -> Option<Assigned> {
        let Assigned { labels, values } = assigned;
        if labels >> label & 1 == 1 {
            return (self.values[label] == value).then_some(assigned);
        }
        (value < self.table.value_count && values >> value & 1 == 0).then(|| {
            self.values[label] = value;
            Assigned { labels: labels | 1 << label, values: values | 1 << value }
        })
    }
}

/// Sets `marks` for the lanes of `block` whose low 64 bits exceed `start` by at most `span`.
fn mark_lanes_in_range<W: Word>(marks: &mut Block<bool>, block: &Block<W>, start: W, span: u64) {
    run_vectorized::<W, _>(
        #[inline(always)]
        move || {
            for (mark, lane) in marks.iter_mut().zip(block) {
                *mark |= lane.subtract(start).to_bits() <= span;
            }
        },
    )
}
