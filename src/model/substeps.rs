//! Into how many substeps a step is cut.

use super::{Emitter, Obstacles, Settings};

/// The most that gravity, any moving obstacle or any emitter needs. `least_radius` is that of the balls there are.
pub(crate) fn count(settings: &Settings, least_radius: f64, obstacles: &Obstacles, emitters: &[Emitter]) -> u32 {
    let movements = obstacles.groups.iter().filter_map(|group| Some(group.ongoing()?.substeps(settings)));
    let emitters = emitters.iter().filter(|emitter| emitter.has_more());
    let emitters = emitters.map(|emitter| emitter.substeps(settings).max(settings.substeps_for(emitter.radius[0])));
    movements.chain(emitters).fold(settings.substeps_for(least_radius), f64::max) as u32
}
