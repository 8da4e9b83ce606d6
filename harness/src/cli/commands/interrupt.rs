//! Ctrl-C for the commands that can still print their best result.

use crate::cancel::CancellationToken;
use crate::cli::report::output;
use anyhow::{Context, Result};
use std::process;

/// The first Ctrl-C cancels the returned token and prints `note`. A second one exits.
pub fn install_interrupt_handler(note: &'static str) -> Result<CancellationToken> {
    let interrupt = CancellationToken::default();
    let flag = interrupt.clone();
    let handler = move || {
        if flag.is_cancelled() {
            process::exit(130);
        }
        flag.cancel();
        output::print_note(note);
    };
    ctrlc::set_handler(handler).context("cannot catch Ctrl-C")?;
    Ok(interrupt)
}
