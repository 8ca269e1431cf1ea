//! Times broad phases against each other on the same frames, and checks every answer.

mod case;
mod library;
mod options;
mod precheck;
mod ranking;
mod rounds;
mod samples;

pub use library::{RaceError, RaceResults, race};
pub use options::RaceOptions;
pub use ranking::{GridVerdict, MethodResult, Ranking};
pub use rounds::Race;
