//! `check --watch`: a verdict on every save.

use super::check_entry::{check_entry, validate_config};
use super::drafts::keep_shortest_draft;
use super::ranking::find_shortest_passing_entry;
use crate::cancel::{CancellationToken, Cancelled};
use crate::cli::context::{CommandContext, CommandStatus};
use crate::cli::report::output::{self, PipeState};
use crate::cli::report::{check, submission};
use crate::entry::{Entry, Origin};
use crate::judge::{CheckLevel, FRESH_CASE_COUNT, JudgeConfig};
use crate::limits::MAX_ENTRY_SIZE;
use crate::optimize::get_minified_size;
use crate::repository::Puzzle;
use anyhow::Result;
use std::fs::File;
use std::io::Read;
use std::path::{self, Path, PathBuf};
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::{Duration, SystemTime};

/// Polling works where change notifications do not: on network and WSL file systems, and after
/// the file's directory has been replaced.
const POLL_INTERVAL: Duration = Duration::from_millis(15);

pub fn watch_file(
    context: &CommandContext,
    file: &Path,
    puzzle_name: Option<&str>,
    config: &JudgeConfig,
) -> Result<CommandStatus> {
    // An error in the arguments ends the command. After that, the next save may correct one.
    let puzzle = context.load_puzzle(&context.load_entry(file, puzzle_name)?.puzzle)?;
    validate_config(&puzzle, config)?;
    // A relative path would stop working if the current directory were recreated.
    let absolute_path = path::absolute(file)?;
    let saves = spawn_poller(absolute_path.clone(), context.judge.cancellation.clone());
    output::print_note(&format!("watching {}; Ctrl-C ends it", file.display()));

    let mut session = WatchSession { context, config, previous_size: None, draft_path: None };
    loop {
        context.judge.cancellation.reset();
        let result = context.load_entry(&absolute_path, puzzle_name).and_then(|mut entry| {
            if entry.origin == Origin::Outside {
                entry.path = file.to_owned();
            }
            session.judge_save(&entry)
        });
        match result {
            Ok(PipeState::Closed) => return Ok(CommandStatus::Success),
            Err(error) if !error.is::<Cancelled>() => output::print_error(&error),
            _ => {}
        }
        saves.recv()?;
        saves.try_iter().for_each(drop);
    }
}

struct WatchSession<'a> {
    context: &'a CommandContext,
    config: &'a JudgeConfig,
    previous_size: Option<usize>,
    draft_path: Option<PathBuf>,
}

impl WatchSession<'_> {
    fn judge_save(&mut self, entry: &Entry) -> Result<PipeState> {
        let puzzle = self.context.repository.load_puzzle(&entry.puzzle)?;
        let is_pass = self.print_verdicts(&puzzle, entry)?;
        let size = get_minified_size(&entry.source);
        if is_pass {
            self.draft_path = Some(keep_shortest_draft(self.context, entry, size)?);
        }
        let previous_size = self.previous_size.replace(size);
        let record = find_shortest_passing_entry(self.context, &puzzle, |other| {
            other.source.division == entry.source.division && other.path != entry.path
        })?;
        let record_size = record.map(|record| record.source.score());
        output::write_stdout(&submission::format_progress(
            size,
            previous_size,
            record_size,
            self.draft_path.as_deref(),
        ))
    }

    /// Prints a first verdict after the fresh-process cases, then the full one. Returns whether
    /// the entry passes.
    fn print_verdicts(&self, puzzle: &Puzzle, entry: &Entry) -> Result<bool> {
        let mut separator = "\n";
        if self.config.get_case_count(puzzle) > FRESH_CASE_COUNT {
            let case_count = Some(FRESH_CASE_COUNT);
            let first_config =
                JudgeConfig { level: CheckLevel::Default, case_count, ..*self.config };
            let report = check_entry(self.context, puzzle, entry, &first_config)?;
            if !report.verdict.is_pass() {
                output::write_stdout(&format!("\n{}", report.format_text()))?;
                return Ok(false);
            }
            output::write_stdout(&format!("\n{}", check::format_first_verdict(&report)))?;
            separator = "";
        }
        let report = check_entry(self.context, puzzle, entry, self.config)?;
        output::write_stdout(&format!("{separator}{}", report.format_text()))?;
        Ok(report.verdict.is_pass())
    }
}

/// On each save of `path`, cancels the running check and sends a notification.
fn spawn_poller(path: PathBuf, cancellation: CancellationToken) -> Receiver<()> {
    let (sender, receiver) = mpsc::channel();
    let mut reported_state = read_file_state(&path);
    thread::spawn(move || {
        loop {
            thread::sleep(POLL_INTERVAL);
            let state = read_file_state(&path);
            // An editor may remove or truncate the file for a moment while it saves.
            if state != reported_state && state.is_some() {
                thread::sleep(POLL_INTERVAL / 3);
                if read_file_state(&path) == state {
                    reported_state = state;
                    cancellation.cancel();
                    let _ = sender.send(());
                }
            }
        }
    });
    receiver
}

/// The contents are included because some file systems have coarse timestamps.
fn read_file_state(path: &Path) -> Option<(SystemTime, Vec<u8>)> {
    let (file, mut contents) = (File::open(path).ok()?, Vec::new());
    (&file).take(2 * MAX_ENTRY_SIZE as u64).read_to_end(&mut contents).ok()?;
    Some((file.metadata().ok()?.modified().ok()?, contents))
}
