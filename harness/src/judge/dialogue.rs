//! Connects one process of an entry to the puzzle's interactor.

use super::FailedInteraction;
use super::compiled_puzzle::CompiledPuzzle;
use super::executor::Executor;
use super::host::{Host, Relay};
use super::support_programs::{CHECK_FAIRNESS, PLAY, has_interactor_function};
use crate::process::{ProcessOutput, Program, RunningProcess};
use crate::repository::InputMode;
use anyhow::Result;

/// The person who plays under `golf run`.
pub trait Console {
    /// Returns `None` at the end of input.
    fn read_line(&mut self) -> Result<Option<Vec<u8>>>;
    fn print(&mut self, text: &[u8]) -> Result<()>;
}

/// Each thread needs its own.
pub struct DialogueRunner<'a> {
    puzzle: &'a CompiledPuzzle<'a>,
    host: Host<'a>,
    pub entry: Executor<'a>,
}

impl<'a> DialogueRunner<'a> {
    pub fn new(puzzle: &'a CompiledPuzzle<'a>, program: &'a Program) -> Result<Self> {
        let entry = Executor::new(program, InputMode::Stdin);
        Ok(Self { puzzle, host: puzzle.start_host()?, entry })
    }

    /// Returns the interactor's record of the run.
    pub fn run_dialogue(
        &mut self,
        seed: u64,
        index: usize,
    ) -> Result<Result<String, FailedInteraction>> {
        let mut dialogue = self.start_dialogue(None)?;
        let result = self.host.interact(seed, index, &mut dialogue)?;
        let Dialogue { process, transcript, input, .. } = dialogue;
        let output = if result.is_ok() { process.wait()? } else { process.kill()? };
        Ok(match result {
            Ok(record) if output.get_violation().is_none() => Ok(record),
            result => {
                let interactor_message = result.err();
                Err(FailedInteraction {
                    run_index: index,
                    interactor_message,
                    transcript,
                    input,
                    output,
                })
            }
        })
    }

    pub fn has_fairness_check(&self) -> bool {
        has_interactor_function(self.puzzle.definition, CHECK_FAIRNESS)
    }

    /// Returns the interactor's objection to the statistics of `records`, if it has one.
    pub fn find_unfairness(&mut self, records: &[String]) -> Result<Option<String>> {
        Ok(if self.has_fairness_check() { self.host.check_fairness(records)?.err() } else { None })
    }

    /// Lets the interactor's `play` mediate. Returns `None` if there is no such function.
    pub fn play(&mut self, console: &mut dyn Console) -> Result<Option<ProcessOutput>> {
        if !has_interactor_function(self.puzzle.definition, PLAY) {
            return Ok(None);
        }
        let mut dialogue = self.start_dialogue(Some(console))?;
        self.host.play(&mut dialogue)?;
        dialogue.process.kill().map(Some)
    }

    fn start_dialogue<'c>(&mut self, console: Option<&'c mut dyn Console>) -> Result<Dialogue<'c>> {
        let mut process = self.entry.get_fresh_runner()?.spawn_interactive()?;
        process.write_stdin(&self.entry.stdin_prefix);
        Ok(Dialogue { process, console, transcript: Vec::new(), input: String::new() })
    }
}

struct Dialogue<'c> {
    process: RunningProcess,
    console: Option<&'c mut dyn Console>,
    transcript: Vec<u8>,
    input: String,
}

impl Relay for Dialogue<'_> {
    fn read_entry(&mut self) -> Option<Vec<u8>> {
        let offset = self.process.stdout().len();
        let bytes = self.process.read_more().then(|| self.process.stdout()[offset..].to_vec())?;
        let is_line_start = self.transcript.ends_with(b"\n") && bytes.starts_with(b"\n");
        self.transcript.extend(&bytes[usize::from(is_line_start)..]);
        Some(bytes)
    }

    fn write_entry(&mut self, text: &[u8]) {
        self.process.write_stdin(text);
        self.input += &String::from_utf8_lossy(text);
        self.transcript.truncate(self.transcript.trim_ascii_end().len());
        self.transcript.extend([b"\n> ", text.trim_ascii_end(), b"\n"].concat());
    }

    fn read_user(&mut self) -> Result<Option<Vec<u8>>> {
        self.console.as_mut().map_or(Ok(None), |console| console.read_line())
    }

    fn write_user(&mut self, text: &[u8]) -> Result<()> {
        self.console.as_mut().map_or(Ok(()), |console| console.print(text))
    }
}
