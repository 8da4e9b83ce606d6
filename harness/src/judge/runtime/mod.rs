//! The source of a puzzle's host program. The harness compiles these files with the puzzle's.
//!
//! The harness itself uses only `protocol`. The rest is declared here for the lint and formatter.

pub mod protocol;

#[cfg(test)]
#[allow(dead_code)]
mod host;
#[cfg(test)]
#[allow(dead_code)]
mod interaction;
#[cfg(test)]
#[allow(dead_code)]
mod rng;

use crate::process::message;
