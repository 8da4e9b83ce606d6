//! One module for each command, and the steps that several share.

pub mod bytes;
pub mod check;
mod check_entry;
mod drafts;
mod interrupt;
pub mod minify;
mod names;
pub mod new;
mod play;
mod ranking;
mod readme;
pub mod run;
pub mod search;
mod search_template;
pub mod shorten;
pub mod submit;
mod watch;
