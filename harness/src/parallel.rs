//! The worker pool: one scoped thread for each core.

use anyhow::Result;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::thread;

/// A judge's worker holds about 20 file descriptors, and macOS allows a process 256.
const MAX_WORKER_COUNT: usize = 12;

pub fn get_worker_count() -> usize {
    thread::available_parallelism().map_or(1, usize::from).min(MAX_WORKER_COUNT)
}

/// Calls `work` with each index below `worker_count`, each on its own thread.
pub fn run_workers<T: Send>(
    worker_count: usize,
    work: impl Fn(usize) -> Result<T> + Sync,
) -> Result<Vec<T>> {
    let work = &work;
    thread::scope(|scope| {
        let threads =
            Vec::from_iter((0..worker_count).map(|index| scope.spawn(move || work(index))));
        threads.into_iter().map(|thread| thread.join().expect("no worker panics")).collect()
    })
}

/// Runs the tasks `0..task_count` until one returns `Some` or an error. The result is that of the
/// lowest such task, so it does not depend on timing. Each thread has its own state from
/// `create_state`.
pub fn find_first<S, T: Send>(
    task_count: usize,
    create_state: impl Fn() -> Result<S> + Sync,
    run_task: impl Fn(&mut S, usize) -> Result<Option<T>> + Sync,
) -> Result<Option<T>> {
    let next_task = AtomicUsize::new(0);
    let run_tasks = || -> Result<Option<(usize, Result<T>)>> {
        let mut state = create_state()?;
        loop {
            let task = next_task.fetch_add(1, Relaxed);
            if task >= task_count {
                return Ok(None);
            }
            if let Some(result) = run_task(&mut state, task).transpose() {
                next_task.store(task_count, Relaxed);
                return Ok(Some((task, result)));
            }
        }
    };
    let results = run_workers(get_worker_count().min(task_count), |_| {
        run_tasks().inspect_err(|_| next_task.store(task_count, Relaxed))
    })?;
    let first = results.into_iter().flatten().min_by_key(|&(task, _)| task);
    first.map(|(_, result)| result).transpose()
}

#[cfg(test)]
mod tests {
    use super::*;
    use anyhow::anyhow;
    use std::sync::Barrier;

    /// Runs one task on each worker, all at once. Task 0 returns `first`, and the others fail.
    fn race_against_errors(first: fn() -> Result<Option<usize>>) -> Result<Option<usize>> {
        let barrier = Barrier::new(get_worker_count());
        let run_task = |(): &mut (), task| {
            barrier.wait();
            if task == 0 { first() } else { Err(anyhow!("task {task}")) }
        };
        find_first(get_worker_count(), || Ok(()), run_task)
    }

    #[test]
    fn lowest_task_wins_over_later_errors() {
        for _ in 0..200 {
            assert_eq!(race_against_errors(|| Ok(Some(7))).unwrap(), Some(7));
            let error = race_against_errors(|| Err(anyhow!("task 0"))).unwrap_err();
            assert_eq!(error.to_string(), "task 0");
        }
    }
}
