//! What the tools need to measure a world, or to warn a user about it.

use super::{Audit, Obstacles, Settings, State, Surface, overlap};
use crate::counting::counted;

impl Audit {
    pub(crate) fn is_too_deep_for_a_start(&self) -> bool {
        self.max_overlap > overlap::ALLOWED_AT_START
    }
}

impl Obstacles {
    /// What a message calls one of them.
    pub fn any_one(&self) -> &'static str {
        if self.segments.is_empty() { "a rect" } else { "an obstacle" }
    }
}

impl Settings {
    /// The seconds in which a ball falls from rest through the whole world. Without gravity that is not finite.
    pub(crate) fn fall_time(&self) -> f64 {
        let depth = self.bounds().size().dot(self.gravity.abs()) / self.gravity.length();
        (2.0 * depth / self.gravity.length()).sqrt()
    }
}

impl Obstacles {
    /// Whether any can give balls energy or take it away, or could earlier.
    pub fn exchange_energy(&self) -> bool {
        let is_elastic = |surface| matches!(surface, Surface::Plain | Surface::Restitution(1.0));
        self.groups.iter().any(|group| group.behavior.movement.is_some() || !is_elastic(group.behavior.surface))
    }

    /// The names that obstacles have, each once.
    pub fn names(&self) -> Vec<&str> {
        let mut seen = rustc_hash::FxHashSet::default();
        self.groups
            .iter()
            .filter_map(|group| group.behavior.name.as_deref())
            .filter(|&name| seen.insert(name))
            .collect()
    }
}

impl State {
    /// The most balls that it can have within so many `seconds`.
    pub(crate) fn balls_within(&self, seconds: f64) -> usize {
        let added =
            self.emitters.iter().map(|own| (own.rate * seconds).min(own.count.map_or(f64::MAX, |count| count as f64)));
        let most = (self.balls.len() as f64 + added.sum::<f64>()) as usize;
        most.min(self.settings.max_balls).max(self.balls.len())
    }

    /// Whether balls may come or go.
    pub(crate) fn has_flow(&self) -> bool {
        !self.emitters.is_empty() || self.obstacles.has_surface(|surface| surface == Surface::Absorbing)
    }

    /// Whether something keeps its balls from coming to rest.
    pub(crate) fn is_restless(&self) -> bool {
        let is_hot = self.obstacles.has_surface(|surface| matches!(surface, Surface::Thermal(_)));
        is_hot || self.obstacles.has_ongoing_movement() || self.emitters.iter().any(|emitter| emitter.has_more())
    }

    /// Whether something other than gravity and losses between balls changes its energy.
    pub(crate) fn is_open(&self) -> bool {
        !self.emitters.is_empty() || self.obstacles.exchange_energy()
    }

    /// Fails unless a ball has this serial number, or an emitter may yet give it.
    pub(crate) fn check_serial(&self, serial: u64) -> Result<(), String> {
        let (count, to_come) = (self.balls.len(), self.emitters.iter().filter(|emitter| emitter.has_more()));
        let to_come = to_come.map(|emitter| emitter.count.map_or(u64::MAX, |count| count - emitter.made()));
        let end = to_come.fold(self.serial(count), u64::saturating_add);
        if serial < end {
            Ok(())
        } else if end == count as u64 {
            Err(format!("the scene has {}, and ids count from 0", counted(count, "ball")))
        } else {
            Err(format!("the scene's ids stay below {end}"))
        }
    }
}
