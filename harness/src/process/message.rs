//! The wire format between the harness and its long-lived child processes.
//!
//! A message is a sequence of fields. The message and each field are prefixed with their length.
//! This file is also compiled into those processes, so it uses only the standard library.

use std::io::{self, Read};

const PREFIX_SIZE: usize = size_of::<u32>();

/// An encoded message, including its length prefix.
pub struct Message(Vec<u8>);

impl Default for Message {
    fn default() -> Self {
        Self(vec![0; PREFIX_SIZE])
    }
}

impl Message {
    /// Removes the first message from `buffer`, if it is complete.
    pub fn take_from(buffer: &mut Vec<u8>) -> Option<Self> {
        let (_, rest) = split_field(buffer)?;
        let rest = buffer.split_off(buffer.len() - rest.len());
        Some(Self(std::mem::replace(buffer, rest)))
    }

    #[allow(dead_code, reason = "only the child processes read with blocking calls")]
    pub fn read_from(mut reader: impl Read) -> io::Result<Self> {
        let mut prefix = [0; PREFIX_SIZE];
        reader.read_exact(&mut prefix)?;
        let mut bytes = vec![0; PREFIX_SIZE + u32::from_le_bytes(prefix) as usize];
        bytes[..PREFIX_SIZE].copy_from_slice(&prefix);
        reader.read_exact(&mut bytes[PREFIX_SIZE..])?;
        Ok(Self(bytes))
    }

    pub fn push(&mut self, field: impl AsRef<[u8]>) -> &mut Self {
        let field = field.as_ref();
        self.0.extend((field.len() as u32).to_le_bytes());
        self.0.extend_from_slice(field);
        let length = (self.0.len() - PREFIX_SIZE) as u32;
        self.0[..PREFIX_SIZE].copy_from_slice(&length.to_le_bytes());
        self
    }

    pub fn push_number(&mut self, number: u64) -> &mut Self {
        self.push(number.to_le_bytes())
    }

    pub fn as_bytes(&self) -> &[u8] {
        &self.0
    }

    pub fn fields(&self) -> Fields<'_> {
        Fields(&self.0[PREFIX_SIZE..])
    }
}

pub struct Fields<'a>(&'a [u8]);

impl<'a> Fields<'a> {
    pub fn next_number(&mut self) -> Option<u64> {
        Some(u64::from_le_bytes(self.next()?.try_into().ok()?))
    }

    pub fn next_text(&mut self) -> Option<&'a str> {
        str::from_utf8(self.next()?).ok()
    }
}

impl<'a> Iterator for Fields<'a> {
    type Item = &'a [u8];

    fn next(&mut self) -> Option<&'a [u8]> {
        let (field, rest) = split_field(self.0)?;
        self.0 = rest;
        Some(field)
    }
}

fn split_field(bytes: &[u8]) -> Option<(&[u8], &[u8])> {
    let (prefix, rest) = bytes.split_first_chunk()?;
    rest.split_at_checked(u32::from_le_bytes(*prefix) as usize)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn messages_survive_any_split_of_the_byte_stream() {
        let mut rng = fastrand::Rng::with_seed(1);
        let mut generate_field = |_| Vec::from_iter((0..rng.usize(..9)).map(|_| rng.u8(..5)));
        let expected = Vec::from_fn(50, |index| Vec::from_fn(index % 4, &mut generate_field));
        let mut stream = Vec::new();
        for fields in &expected {
            let mut message = Message::default();
            fields.iter().for_each(|field| _ = message.push(field));
            stream.extend(message.as_bytes());
        }
        for chunk_size in 1..40 {
            let (mut buffer, mut actual) = (Vec::new(), Vec::new());
            for chunk in stream.chunks(chunk_size) {
                buffer.extend(chunk);
                while let Some(message) = Message::take_from(&mut buffer) {
                    actual.push(Vec::from_iter(message.fields().map(<[u8]>::to_vec)));
                }
            }
            assert_eq!(actual, expected);
        }
    }
}
