//! The client of a puzzle's host program, which runs its generator, validator, checker and
//! interactor.

use super::puzzle_error::{create_crash_error, quote_excerpt};
use super::runtime::protocol::Tag;
use crate::limits::{MAX_INPUT_SIZE, MIB};
use crate::process::message::Message;
use crate::process::{Program, Response, Runner, Server};
use crate::repository::{Puzzle, PuzzleFile};
use anyhow::{Context, Result, bail, ensure};
use std::ops::Range;
use std::time::Duration;

/// What a puzzle's function returned.
pub type PuzzleResult = Result<String, String>;

/// Serves the host's reads and writes during a dialogue.
pub trait Relay {
    fn read_entry(&mut self) -> Option<Vec<u8>>;
    fn write_entry(&mut self, text: &[u8]);

    fn read_user(&mut self) -> Result<Option<Vec<u8>>> {
        Ok(None)
    }

    fn write_user(&mut self, _text: &[u8]) -> Result<()> {
        Ok(())
    }
}

pub struct Host<'a> {
    puzzle: &'a Puzzle,
    server: Server<'a>,
}

impl<'a> Host<'a> {
    pub fn new(puzzle: &'a Puzzle, program: &'a Program) -> Result<Self> {
        Ok(Self { puzzle, server: Server::new(Runner::new(program)?) })
    }

    /// Returns the normalized inputs for a non-empty prefix of `indexes`.
    pub fn generate_inputs(&mut self, seed: u64, indexes: Range<usize>) -> Result<Vec<String>> {
        let mut request = Tag::GenerateInputs.create_message();
        request.push_number(seed).push_number(indexes.start as u64).push_number(indexes.end as u64);
        if let Ok(response) = self.server.send_request(&request)?
            && let Some((Tag::Ok, fields)) = Tag::parse_message(&response)
        {
            let inputs = Vec::from_iter(fields.flat_map(str::from_utf8).map(str::to_owned));
            if !inputs.is_empty() && inputs.iter().all(|input| input.len() <= MAX_INPUT_SIZE) {
                return Ok(inputs);
            }
        }
        // One step at a time, so that the error names the file and the input.
        indexes.map(|index| self.generate_input(seed, index)).collect()
    }

    pub fn normalize_input(&mut self, text: &str) -> Result<PuzzleResult> {
        let context = || format!("on the input {}", quote_excerpt(text));
        let mut request = Tag::NormalizeInput.create_message();
        self.call(PuzzleFile::Validator, request.push(text), context, None)
    }

    pub fn check_output(
        &mut self,
        input: &str,
        expected: &str,
        actual: &str,
    ) -> Result<PuzzleResult> {
        let context = || {
            format!(
                "on the input {} with the output {}",
                quote_excerpt(input),
                quote_excerpt(actual)
            )
        };
        let mut request = Tag::CheckOutput.create_message();
        self.call(
            PuzzleFile::Checker,
            request.push(input).push(expected).push(actual),
            context,
            None,
        )
    }

    pub fn interact(
        &mut self,
        seed: u64,
        index: usize,
        relay: &mut dyn Relay,
    ) -> Result<PuzzleResult> {
        let mut request = Tag::Interact.create_message();
        request.push_number(seed).push_number(index as u64);
        self.call(PuzzleFile::Interactor, &request, || format_index(seed, index), Some(relay))
    }

    pub fn check_fairness(&mut self, records: &[String]) -> Result<PuzzleResult> {
        let mut request = Tag::CheckFairness.create_message();
        records.iter().for_each(|record| _ = request.push(record));
        self.call(PuzzleFile::Interactor, &request, || "in `check_fairness`".to_owned(), None)
    }

    pub fn play(&mut self, relay: &mut dyn Relay) -> Result<()> {
        let request = Tag::Play.create_message();
        self.call(PuzzleFile::Interactor, &request, || "in `play`".to_owned(), Some(relay))
            .map(drop)
    }

    pub fn take_used_time(&mut self) -> Duration {
        self.server.take_used_time()
    }

    fn generate_input(&mut self, seed: u64, index: usize) -> Result<String> {
        let mut request = Tag::GenerateRawInput.create_message();
        request.push_number(seed).push_number(index as u64);
        let context = format_index(seed, index);
        let (Ok(input) | Err(input)) =
            self.call(PuzzleFile::Generator, &request, || context.clone(), None)?;
        let path = self.puzzle.get_path(PuzzleFile::Generator);
        let path = path.display();
        ensure!(
            input.len() <= MAX_INPUT_SIZE,
            "{path} returned more than {} MiB {context}; generate a smaller input",
            MAX_INPUT_SIZE / MIB
        );
        if !self.puzzle.has(PuzzleFile::Validator) {
            return Ok(input);
        }
        self.normalize_input(&input)?.or_else(|message| {
            bail!(
                "{path} returned {} {context}, which validator.rs rejects: {message}; \
                 correct one of the two files",
                quote_excerpt(&input)
            )
        })
    }

    /// Sends `request`, and serves `relay` until the function in `file` returns.
    fn call(
        &mut self,
        file: PuzzleFile,
        request: &Message,
        describe_input: impl Fn() -> String,
        mut relay: Option<&mut dyn Relay>,
    ) -> Result<PuzzleResult> {
        let puzzle = self.puzzle;
        let unwrap_response = |response: Response| {
            response.map_err(|output| {
                create_crash_error(&puzzle.get_path(file), &describe_input(), &output)
            })
        };
        let describe_corruption =
            || format!("{} must not write to standard output", puzzle.get_path(file).display());
        let mut response = self.server.send_request(request)?;
        loop {
            let message = unwrap_response(response)?;
            let (tag, mut fields) =
                Tag::parse_message(&message).with_context(describe_corruption)?;
            let text = fields.next_text().unwrap_or_default();
            let data = match (tag, &mut relay) {
                (Tag::Ok, _) => return Ok(Ok(text.to_owned())),
                (Tag::Err, _) => return Ok(Err(text.to_owned())),
                (Tag::ReadEntry, Some(relay)) => relay.read_entry(),
                (Tag::ReadUser, Some(relay)) => relay.read_user()?,
                (Tag::WriteEntry | Tag::WriteUser, Some(relay)) => {
                    match tag {
                        Tag::WriteEntry => relay.write_entry(text.as_bytes()),
                        _ => relay.write_user(text.as_bytes())?,
                    }
                    response = self.server.receive_response()?;
                    continue;
                }
                _ => bail!(describe_corruption()),
            };
            let mut answer = Message::default();
            data.inspect(|data| _ = answer.push(data));
            response = self.server.send_request(&answer)?;
        }
    }
}

fn format_index(seed: u64, index: usize) -> String {
    format!("on index {index} with seed {seed}")
}
