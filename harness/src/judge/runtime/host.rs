//! The request loop of the program that hosts a puzzle's generator, validator, checker and
//! interactor.

use super::interaction::{Channel, Entry, User};
use super::message::{Fields, Message};
use super::protocol::Tag;
use super::rng::Rng;
use std::fs::File;
use std::io::{self, Write};
use std::os::fd::AsFd;
use std::sync::LazyLock;
use std::time::{Duration, Instant};

/// A batch of generated inputs ends when it reaches either limit.
const MAX_BATCH_SIZE: usize = 1 << 20;
const MAX_BATCH_TIME: Duration = Duration::from_millis(100);

/// Unlike `Stdout`, this writes a message in one call.
static STDOUT: LazyLock<File> =
    LazyLock::new(|| io::stdout().as_fd().try_clone_to_owned().expect("it is open").into());

type PuzzleResult<T> = Result<T, String>;

/// The functions that the puzzle's files define.
#[derive(Default)]
#[allow(clippy::type_complexity, reason = "the signatures are the puzzle format")]
pub struct PuzzleFunctions {
    pub generate_input: Option<fn(usize, &mut Rng) -> String>,
    pub normalize_input: Option<fn(&str) -> PuzzleResult<String>>,
    pub check_output: Option<fn(&str, &str, &str) -> PuzzleResult<()>>,
    pub interact: Option<fn(&mut Entry, usize, &mut Rng) -> PuzzleResult<String>>,
    pub check_fairness: Option<fn(&[&str]) -> PuzzleResult<()>>,
    pub play: Option<fn(&mut Entry, &mut User)>,
}

impl PuzzleFunctions {
    pub fn serve_requests(&self) {
        while let Ok(request) = Message::read_from(io::stdin()) {
            send_message(&self.handle_request(&request).expect("the request is valid"));
        }
    }

    fn handle_request(&self, request: &Message) -> Option<Message> {
        let (tag, mut fields) = Tag::parse_message(request)?;
        let create_entry =
            || Entry::new(Relay { read_tag: Tag::ReadEntry, write_tag: Tag::WriteEntry });
        let result = match tag {
            Tag::GenerateInputs => return self.generate_inputs(fields),
            Tag::GenerateRawInput => {
                let (seed, index) = (fields.next_number()?, fields.next_number()? as usize);
                Ok(self.generate_raw_input(seed, index)?)
            }
            Tag::NormalizeInput => self.normalize_input?(fields.next_text()?),
            Tag::CheckOutput => {
                let (input, expected) = (fields.next_text()?, fields.next_text()?);
                self.check_output?(input, expected, fields.next_text()?).map(|()| String::new())
            }
            Tag::Interact => {
                let (seed, index) = (fields.next_number()?, fields.next_number()? as usize);
                self.interact?(&mut create_entry(), index, &mut Rng::for_case(seed, index))
            }
            Tag::CheckFairness => {
                let records = Vec::from_iter(fields.flat_map(str::from_utf8));
                self.check_fairness?(&records).map(|()| String::new())
            }
            Tag::Play => {
                let mut user =
                    User::new(Relay { read_tag: Tag::ReadUser, write_tag: Tag::WriteUser });
                self.play?(&mut create_entry(), &mut user);
                Ok(String::new())
            }
            _ => return None,
        };
        let mut response = if result.is_ok() { Tag::Ok } else { Tag::Err }.create_message();
        let (Ok(text) | Err(text)) = result;
        response.push(text);
        Some(response)
    }

    /// Like a case file, the input gains a final newline.
    fn generate_raw_input(&self, seed: u64, index: usize) -> Option<String> {
        let mut input = self.generate_input?(index, &mut Rng::for_case(seed, index));
        if !input.is_empty() && !input.ends_with('\n') {
            input.push('\n');
        }
        Some(input)
    }

    fn generate_inputs(&self, mut fields: Fields) -> Option<Message> {
        let seed = fields.next_number()?;
        let start_time = Instant::now();
        let mut response = Tag::Ok.create_message();
        for index in fields.next_number()? as usize..fields.next_number()? as usize {
            let input = self.generate_raw_input(seed, index)?;
            match self.normalize_input.map(|normalize_input| normalize_input(&input)) {
                Some(Ok(normalized)) => response.push(normalized),
                Some(Err(_)) => break,
                None => response.push(input),
            };
            if response.as_bytes().len() > MAX_BATCH_SIZE || start_time.elapsed() > MAX_BATCH_TIME {
                break;
            }
        }
        Some(response)
    }
}

/// A channel whose other end the harness connects.
struct Relay {
    read_tag: Tag,
    write_tag: Tag,
}

impl Channel for Relay {
    fn receive(&mut self) -> Option<Vec<u8>> {
        send_message(&self.read_tag.create_message());
        Message::read_from(io::stdin()).ok()?.fields().next().map(<[u8]>::to_vec)
    }

    fn send(&mut self, text: &str) {
        send_message(self.write_tag.create_message().push(text));
    }
}

fn send_message(message: &Message) {
    (&*STDOUT).write_all(message.as_bytes()).expect("the harness is reading");
}
