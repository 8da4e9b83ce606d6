//! The source that is compiled into a template's programs, as the module `golf_template`.
//!
//! The harness itself uses only `protocol`. The rest is declared here for the lint and formatter.

pub mod protocol;

#[cfg(test)]
#[allow(dead_code)]
mod expressions;
#[cfg(test)]
#[allow(dead_code, unused_imports, unused_macros)]
mod mock_std;
#[cfg(test)]
#[allow(dead_code)]
mod placeholders;
#[cfg(test)]
#[allow(dead_code)]
mod prefilter;
#[cfg(test)]
#[allow(dead_code)]
mod streams;

#[cfg(test)]
use crate::{optimize::search as bytecode, process::message};
