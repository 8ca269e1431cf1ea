//! Turns the tables of a scene file into a checked state, and says where in which file anything wrong came from.

mod additions;
mod assembler;
mod balls;
mod checks;
mod obstacles;
mod world;

use std::path::Path;

use self::assembler::Assembler;
pub(super) use self::assembler::Overrides;
use self::checks::clear_overlaps;
use super::file::SceneFile;
use super::separate::Separation;
use crate::formats::{LoadError, Problem};
use crate::model::{StartHeights, State};

/// A start, and what its user should know about how it was made.
pub(crate) struct Built {
    pub state: State,
    pub separation: Separation,
    /// Each begins with the name of its file.
    pub notes: Vec<String>,
    /// From a snapshot that has them.
    #[cfg_attr(not(feature = "tools"), expect(dead_code, reason = "only the tools colour by height"))]
    pub(super) saved_heights: Option<StartHeights>,
}

pub(super) fn from_file(
    name: &str,
    file: &SceneFile,
    folder: &Path,
    seed: u64,
    overrides: Overrides,
) -> Result<Built, LoadError> {
    let separate = overrides.separate || file.tables.world.get_ref().separate == Some(true);
    let mut assembler = Assembler::new(name, file, folder, seed, Overrides { separate, ..overrides });
    assembler.add_balls()?;
    assembler.add_swarms()?;
    assembler.state.recent_hits = vec![0; assembler.state.balls.len()];
    assembler.set_world()?;
    assembler.add_obstacles()?;
    assembler.add_emitters()?;
    // Any other world goes on alike with every seed, and so its files need not keep one.
    if assembler.state.draws_at_random() {
        assembler.state.settings.seed = seed;
    }
    assembler.check_numbers()?;
    assembler.wrap_balls();
    assembler.check_origins_of_files()?;
    let separation = assembler.check_given_balls()?;
    let is_unasked = separation.moved > 0 && !overrides.separate;
    assembler.notes.extend(is_unasked.then(|| format!("{name}: `separate` {separation}")));
    assembler.place_swarms()?;
    assembler.state.fit_rest();
    Ok(Built { state: assembler.state, separation, notes: assembler.notes, saved_heights: None })
}

/// A snapshot's integrity check shows that a run reached this state, so it is not held to the limits on a start.
pub(super) fn from_snapshot(
    name: &str,
    (mut state, saved_heights): (State, Option<StartHeights>),
    overrides: Overrides,
) -> Result<Built, LoadError> {
    let dt = overrides.dt.unwrap_or(state.settings.dt);
    state.epoch.note_change(state.steps, state.settings.dt, dt);
    state.settings.dt = dt;
    state.settings.settle = overrides.settle.unwrap_or(state.settings.settle);
    state.settings.seed = overrides.seed.filter(|_| state.draws_at_random()).unwrap_or(state.settings.seed);
    let refuse = |error| Problem::new(error).in_file(name);
    state.check_numbers_with_saved(|_| true).map_err(refuse)?;
    state.wrap_balls();
    let (separation, notes) = match clear_overlaps(&mut state, overrides) {
        Ok(separation) => (separation, Vec::new()),
        Err(error) if overrides.separate => return Err(refuse(error)),
        Err(_) => (Separation::default(), vec![format!("{name}: its balls overlap, as the naive engine leaves them")]),
    };
    // A sleeper may have lost its support to the separation.
    if separation.moved > 0 {
        state.calms = None;
    }
    state.fit_rest();
    Ok(Built { state, separation, notes, saved_heights })
}
