//! Escapes untrusted text for a terminal, Markdown, JSON and a shell.

use std::path::Path;

/// Makes control characters, including line breaks, and invalid bytes visible.
pub fn escape_line(text: impl AsRef<[u8]>) -> String {
    escape_except(text.as_ref(), &[])
}

/// Like [`escape_line`], but keeps line breaks and tabs.
pub fn escape_lines(text: impl AsRef<[u8]>) -> String {
    escape_except(text.as_ref(), &['\n', '\t'])
}

pub fn escape_path(path: &Path) -> String {
    escape_line(path.as_os_str().as_encoded_bytes())
}

fn escape_except(text: &[u8], kept_characters: &[char]) -> String {
    let mut escaped = String::new();
    for chunk in text.utf8_chunks() {
        for character in chunk.valid().chars() {
            // The ranges are Unicode's line separators and bidirectional controls.
            let is_control = character.is_control()
                || matches!(character, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
            if is_control && !kept_characters.contains(&character) {
                escaped.extend(character.escape_debug());
            } else {
                escaped.push(character);
            }
        }
        escaped += &chunk.invalid().escape_ascii().to_string();
    }
    escaped
}

pub fn escape_markdown(text: &str) -> String {
    let mut escaped = String::new();
    for character in escape_line(text).chars() {
        if r"\`*_[]<>|&~$#!@".contains(character) {
            escaped.push('\\');
        }
        escaped.push(character);
    }
    escaped
}

pub fn encode_link(path: &str) -> String {
    let encoded = path.bytes().map(|byte| match byte {
        b'-' | b'.' | b'_' | b'/' => char::from(byte).to_string(),
        _ if byte.is_ascii_alphanumeric() => char::from(byte).to_string(),
        _ => format!("%{byte:02X}"),
    });
    encoded.collect()
}

/// Control characters need `$'...'`, which bash and zsh read.
pub fn quote_shell_word(word: impl AsRef<Path>) -> String {
    let bytes = word.as_ref().as_os_str().as_encoded_bytes();
    let visible = escape_line(bytes);
    match shlex::try_quote(&visible) {
        Ok(quoted) if visible.as_bytes() == bytes => quoted.into_owned(),
        _ => format!("$'{}'", bytes.escape_ascii()),
    }
}

/// The result is ASCII, so it is also safe to print on a terminal.
pub fn format_json(value: &impl serde::Serialize) -> String {
    let json = serde_json::to_string_pretty(value).expect("reports have only string keys");
    let mut ascii = String::new();
    for unit in json.encode_utf16() {
        match u8::try_from(unit) {
            Ok(byte @ ..0x7f) => ascii.push(byte.into()),
            _ => ascii += &format!("\\u{unit:04x}"),
        }
    }
    ascii + "\n"
}
