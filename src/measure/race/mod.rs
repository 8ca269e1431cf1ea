//! Times broad phases against each other on the same frames, and checks every answer.

mod advice;
mod entrant;
mod field;
mod guests;
mod laps;
mod ranking;
mod rounds;
mod screening;

pub use field::Field;
pub use guests::{RaceError, RaceResults, race};
pub use ranking::{Adapter, GridVerdict, Ranking, Standing};
pub use rounds::Course;
