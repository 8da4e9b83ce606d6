//! The messages between the harness and a puzzle's host program. The first field is the tag.

use super::message::{Fields, Message};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Tag {
    /// Request: seed, start index, end index. The result is the normalized inputs of a prefix of
    /// that range. It ends before an input that the validator rejects.
    GenerateInputs,
    /// Request: seed, index. The result is the input before the validator sees it.
    GenerateRawInput,
    /// Request: text.
    NormalizeInput,
    /// Request: input, expected output, actual output.
    CheckOutput,
    /// Request: seed, index. The result is the run's record.
    Interact,
    /// Request: the records.
    CheckFairness,
    Play,

    /// The result of a request.
    Ok,
    /// The result of a request: the puzzle's error message.
    Err,

    /// Sent by the host during `Interact` or `Play`. The harness answers with one field of data,
    /// or with none at the end of the stream.
    ReadEntry,
    ReadUser,
    /// Sent by the host during `Interact` or `Play`, with text. There is no answer.
    WriteEntry,
    WriteUser,
}

impl Tag {
    #[rustfmt::skip]
    const ALL: [Self; 13] = {
        use Tag::*;
        [
            GenerateInputs, GenerateRawInput, NormalizeInput, CheckOutput, Interact, CheckFairness,
            Play, Ok, Err, ReadEntry, ReadUser, WriteEntry, WriteUser,
        ]
    };

    pub fn create_message(self) -> Message {
        let mut message = Message::default();
        message.push_number(self as u64);
        message
    }

    /// Returns the tag of `message` and its other fields.
    pub fn parse_message(message: &Message) -> Option<(Self, Fields<'_>)> {
        let mut fields = message.fields();
        let number = fields.next_number()?;
        Some((Self::ALL.into_iter().find(|&tag| tag as u64 == number)?, fields))
    }
}
