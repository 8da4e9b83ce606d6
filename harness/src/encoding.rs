//! Decodes a case file or a user's input.

use crate::limits::{MAX_INPUT_SIZE, MIB};
use anyhow::{Context, Result, anyhow, ensure};
use std::io::Read;

/// Decodes UTF-16 if there is such a BOM, or else UTF-8, and terminates every line with LF.
pub fn read_text(reader: impl Read) -> Result<String> {
    let mut bytes = Vec::new();
    reader.take(MAX_INPUT_SIZE as u64 + 1).read_to_end(&mut bytes)?;
    ensure!(bytes.len() <= MAX_INPUT_SIZE, "it is over the limit of {} MiB", MAX_INPUT_SIZE / MIB);

    let decoded = match bytes.as_slice() {
        [0xff, 0xfe, units @ ..] => String::from_utf16le(units).context("invalid UTF-16")?,
        [0xfe, 0xff, units @ ..] => String::from_utf16be(units).context("invalid UTF-16")?,
        _ => String::from_utf8(bytes).map_err(|error| {
            let valid = &error.as_bytes()[..error.utf8_error().valid_up_to()];
            let line_number = valid.split(|&byte| byte == b'\n').count();
            anyhow!("line {line_number}: not UTF-8 text; save it as UTF-8")
        })?,
    };
    let mut text = decoded.trim_prefix('\u{feff}').replace("\r\n", "\n").replace('\r', "\n");
    if !text.is_empty() && !text.ends_with('\n') {
        text.push('\n');
    }
    Ok(text)
}
