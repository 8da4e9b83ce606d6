//! What an interactor talks to: `crate::Entry` and `crate::User`.

/// A two-way byte stream. The harness relays it, and a unit test can script it.
pub trait Channel {
    /// Waits for data. Returns `None` at the end of the stream.
    fn receive(&mut self) -> Option<Vec<u8>>;
    fn send(&mut self, text: &str);
}

/// One running process of the entry.
pub struct Entry {
    channel: Box<dyn Channel>,
    output: Vec<u8>,
    /// The offset in `output` at which `read_line` continues.
    line_start: usize,
}

impl Entry {
    pub fn new(channel: impl Channel + 'static) -> Self {
        Self { channel: Box::new(channel), output: Vec::new(), line_start: 0 }
    }

    /// Everything that has been received from the entry's standard output.
    pub fn output(&self) -> &[u8] {
        &self.output
    }

    /// Waits until `output` has grown. Returns false if the entry has ended or exceeded a limit.
    pub fn read_more(&mut self) -> bool {
        self.channel.receive().map(|bytes| self.output.extend(bytes)).is_some()
    }

    /// Waits for the next line, and trims its trailing whitespace.
    pub fn read_line(&mut self) -> Option<String> {
        while !self.output[self.line_start..].contains(&b'\n') && self.read_more() {}
        let line = self.output[self.line_start..].split_inclusive(|&byte| byte == b'\n').next()?;
        self.line_start += line.len();
        Some(String::from_utf8_lossy(line.trim_ascii_end()).into_owned())
    }

    /// Writes `text` to the entry's standard input, which stays open.
    pub fn send(&mut self, text: &str) {
        self.channel.send(text);
    }
}

/// The person who plays under `golf run`.
pub struct User {
    channel: Box<dyn Channel>,
}

impl User {
    pub fn new(channel: impl Channel + 'static) -> Self {
        Self { channel: Box::new(channel) }
    }

    /// Waits for a line, and trims it. Returns `None` at the end of input. In both cases the
    /// output continues on a new line.
    pub fn read_line(&mut self) -> Option<String> {
        Some(String::from_utf8_lossy(&self.channel.receive()?).trim().to_owned())
    }

    /// The harness escapes control characters for a terminal.
    pub fn print(&mut self, text: &str) {
        self.channel.send(text);
    }
}
