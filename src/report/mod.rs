//! Results as text, as CSV and as an HTML page. Nothing here measures or prints.

mod charts;
mod comparison;
pub mod figures;
pub mod html;
mod markup;
mod plots;
pub mod ranking;
pub mod side_by_side;
pub mod spreadsheet;
pub mod step_log;
mod sweeps;
mod tables;
pub mod terminal;
pub mod verdicts;

pub use markup::PageFigure;

use crate::engine::Phase;
use crate::measure::Measurement;

/// For the phases, and then for the rest of the time: Okabe and Ito's colours, which colour-blind readers can tell
/// apart, and grey.
pub const PHASE_COLORS: [[u8; 3]; Phase::ALL.len() + 1] =
    [[0, 114, 178], [230, 159, 0], [0, 158, 115], [213, 94, 0], [86, 180, 233], [204, 121, 167], [170, 170, 170]];

/// A measurement's phases in the order of a step, then `idle`, in milliseconds.
fn phases_in_order(result: &Measurement) -> impl Iterator<Item = (&'static str, f64)> {
    phase_names().map(|name| (name, phase_ms(result, name)))
}

fn phase_ms(result: &Measurement, name: &str) -> f64 {
    result.phases_ms.get(name).copied().unwrap_or_default()
}

fn phase_names() -> impl Iterator<Item = &'static str> {
    Phase::ALL.into_iter().map(Phase::name).chain(["idle"])
}
