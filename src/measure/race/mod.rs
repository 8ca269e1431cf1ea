//! Times broad phases against each other on the same frames, and checks every answer.

mod case;
mod compare;
mod options;
mod precheck;
mod ranking;
mod rounds;
mod samples;

use case::{Implementation, RaceCase};
pub use compare::RaceComparison;
pub use options::RaceOptions;
pub use ranking::{GridVerdict, MethodResult, Ranking, YOURS};
pub use rounds::Race;

use super::Watcher;
use crate::broadphase::{BroadPhase, Recording};

/// What a [`race`] found. It displays as the tables and the advice that `carom broadphase` prints.
#[derive(Clone, Debug)]
pub struct RaceResults(pub(crate) Ranking);

/// Why a [`race`] could not be run.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct RaceError(String);

struct Unwatched;

impl Watcher for Unwatched {}

/// Times your methods, each under its name, against all of carom's but `gpu`, and checks every answer.
///
/// # Errors
/// If a name is taken, a frame has too many pairs, or threads cannot be started.
pub fn race(recording: &Recording, methods: &mut [(&str, &mut dyn BroadPhase)]) -> Result<RaceResults, RaceError> {
    let mut cases = RaceOptions::default().cases(recording).map_err(|error| RaceError(error.to_string()))?;
    for (name, method) in methods {
        if cases.iter().any(|case| case.name == *name) {
            return Err(RaceError(format!("there is already a method named {name:?}")));
        }
        let implementation = Implementation::User(*method);
        cases.push(RaceCase { name: (*name).into(), cell_size: None, is_optional: false, implementation });
    }
    let race = Race::prepare(recording, &Unwatched).map_err(|error| RaceError(error.to_string()))?;
    let mut ranking = Ranking::of(recording, "the recording".into(), String::new());
    race.run(cases, None, &mut ranking);
    Ok(RaceResults(ranking))
}

impl RaceResults {
    /// A method's time for the mean frame in milliseconds, on one thread and at its advised cell size. It is `None` if the
    /// method was skipped, or gave a wrong answer.
    pub fn milliseconds(&self, method: &str) -> Option<f64> {
        let mut leaders = self.0.leaders().into_iter();
        let own = leaders.find(|result| result.method == method && result.threads == 1 && result.is_right());
        own.map(|result| result.frame_ms.mean)
    }
}
