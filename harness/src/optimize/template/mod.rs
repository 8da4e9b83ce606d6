//! Fills the placeholders of an entry, shortest total first, until the judge passes it.
//!
//! The template is compiled once (`instrument`, `programs`), and takes its values at run time. The
//! `filter` runs each candidate of the `space` on the tests of the `suite` that reject the most.
//! Only a candidate that passes them all is compiled and judged, and a failure adds a test.

mod crates;
mod domain;
mod estimate;
mod expressions;
mod filter;
mod instrument;
mod placeholder;
mod prefilter;
mod programs;
mod runtime;
mod search;
mod space;
mod suite;
mod tester;

pub use estimate::Estimate;
pub use placeholder::Template;
pub use search::{Event, Outcome, SearchConfig, Stop, search_template};
