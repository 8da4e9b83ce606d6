//! The names that `submit` and `new` accept.

use anyhow::{Result, ensure};

const MAX_NAME_LENGTH: usize = 60;

pub fn ensure_safe_name(name: &str) -> Result<()> {
    ensure!(
        name.starts_with(|first: char| first.is_ascii_alphanumeric())
            && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '-' || c == '_')
            && name.len() <= MAX_NAME_LENGTH,
        "`{name}` is not a safe name; use up to {MAX_NAME_LENGTH} letters, digits, - and _, \
         starting with a letter or digit, and no extension"
    );
    Ok(())
}
