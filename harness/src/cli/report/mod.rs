//! The layout and wording of reports. Functions here return text, and `output` prints it.

pub mod check;
mod diagnostics;
mod diff;
pub mod escape;
pub mod evidence;
pub mod failure_message;
mod fields;
mod hints;
pub mod leaderboard;
pub mod output;
pub mod readme;
pub mod search;
pub mod search_template;
pub mod shorten;
mod style;
pub mod submission;
pub mod warnings;
