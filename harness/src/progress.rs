//! Progress bars on standard error. Nothing is drawn unless that is a terminal.

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use std::time::Duration;

/// Creates the progress bars of one job. Each clears itself when dropped.
#[derive(Clone)]
pub enum Progress {
    Labelled(String),
    Hidden,
}

impl Progress {
    pub fn start_bar(&self, step_count: usize) -> ProgressBar {
        let template = "{spinner} [{bar:24}] {pos}/{len} {wide_msg}";
        self.apply_template(ProgressBar::new(step_count as u64), template)
    }

    pub fn start_compile_spinner(&self) -> ProgressBar {
        self.apply_template(ProgressBar::no_length(), "{spinner} compiling, {elapsed} {wide_msg}")
    }

    pub fn start_spinner(&self) -> ProgressBar {
        self.apply_template(ProgressBar::no_length(), "{spinner} {elapsed} {wide_msg}")
    }

    fn apply_template(&self, bar: ProgressBar, template: &str) -> ProgressBar {
        let label = match self {
            Self::Labelled(label) if !bar.is_hidden() => label.clone(),
            _ => return ProgressBar::hidden(),
        };
        let style = ProgressStyle::with_template(template).expect("the template is valid");
        let bar = bar
            .with_style(style.progress_chars("=> ").tick_chars(r"-\|/ "))
            .with_message(label)
            .with_finish(ProgressFinish::AndClear);
        bar.enable_steady_tick(Duration::from_millis(100));
        bar
    }
}
