//! Results go to standard output; progress and warnings go to standard error.

use std::fmt::Display;
use std::io::{self, Write};
use std::path::Path;

use indicatif::{ProgressBar, ProgressStyle};
use serde::Serialize;

use super::failure::Failure;
use super::signals;
use crate::measure::{JSON_FORMAT, Watcher};
use crate::report::figures::printable;

/// Prints a result for people.
pub fn print(text: impl Display) -> Result<(), Failure> {
    write_line(&printable(&text.to_string()))
}

/// Prints a summary for people, but out of the way if standard output `is_piping` a file.
pub fn summarise(text: impl Display, is_piping: bool) -> Result<(), Failure> {
    if is_piping {
        note(text);
        return Ok(());
    }
    print(text)
}

/// Prints `fields` if `is_json`, and otherwise the summary `text`.
pub fn print_result(is_json: bool, fields: impl Serialize, text: impl Display, is_piping: bool) -> Result<(), Failure> {
    if is_json { print_json_fields(fields) } else { summarise(text, is_piping) }
}

/// Prints a result that has its own `format` field.
pub fn print_json(result: &impl Serialize) -> Result<(), Failure> {
    write_line(&serde_json::to_string_pretty(result).map_err(|error| Failure::CannotGoOn(error.to_string()))?)
}

/// Prints `fields` after the `format` field.
pub fn print_json_fields(fields: impl Serialize) -> Result<(), Failure> {
    #[derive(Serialize)]
    struct Versioned<T> {
        format: u64,
        #[serde(flatten)]
        fields: T,
    }
    print_json(&Versioned { format: JSON_FORMAT, fields })
}

fn write_line(text: &str) -> Result<(), Failure> {
    let mut out = io::stdout().lock();
    match writeln!(out, "{text}").and_then(|()| out.flush()) {
        // A reader that has closed the pipe has all that it wants.
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(Failure::writing(Path::new("the output"), error))
        }
        _ => Ok(()),
    }
}

/// Prints a remark or a warning. If even that fails, there is nowhere left to say so.
pub fn note(text: impl Display) {
    let _ = writeln!(io::stderr(), "{}", printable(&text.to_string()));
}

/// Says why a command failed, and returns its exit code.
pub fn report(failure: Failure) -> u8 {
    let code = failure.exit_code();
    note(failure.message());
    code
}

/// A progress bar on a terminal and nothing in a pipe. Once one has begun, Ctrl-C asks the work to stop.
pub struct TerminalProgress(ProgressBar);

impl TerminalProgress {
    pub fn start() -> Self {
        signals::keep_work();
        Self::start_unguarded()
    }

    /// Ctrl-C goes on ending the program at once.
    pub fn start_unguarded() -> Self {
        let style =
            ProgressStyle::with_template("{msg} {wide_bar} {percent:>3}% {eta:>3}").expect("the template is valid");
        Self(ProgressBar::no_length().with_style(style))
    }
}

impl Watcher for TerminalProgress {
    fn begin(&self, label: &str, steps: u64) {
        self.0.reset();
        self.0.set_length(steps);
        self.0.set_message(printable(label));
    }

    fn tick(&self) {
        self.0.inc(1);
    }

    fn should_stop(&self) -> bool {
        signals::is_interrupted()
    }
}

impl Drop for TerminalProgress {
    fn drop(&mut self) {
        self.0.finish_and_clear();
    }
}
