//! What the keys of a behaviour, and an `[[emitter]]` table, ask for.

use super::file::{BehaviorKeys, EmitterTable, OscillateTable};
use super::swarm::USUAL_DEVIATION;
use super::values::{Between, Two};
use crate::geometry::Vec2;
use crate::model::{Behavior, Emitter, Movement, Surface};

impl BehaviorKeys {
    /// `None` for a table that is attached to the one before it.
    pub fn behavior(self) -> Result<Option<Behavior>, &'static str> {
        let surface = match (self.restitution, self.temperature, self.absorb == Some(true)) {
            (None, None, false) => Surface::Plain,
            (Some(restitution), None, false) => Surface::Restitution(restitution.0),
            (None, Some(temperature), false) => Surface::Thermal(temperature.0),
            (None, None, true) => Surface::Absorbing,
            _ => return Err("give only one of `restitution`, `temperature` and `absorb`"),
        };
        let mut movement =
            self.velocity.map(|velocity| Movement { velocity: velocity.vector(), ..Movement::default() });
        if let Some(OscillateTable { amplitude, frequency, phase }) = self.oscillate {
            let own = movement.get_or_insert_default();
            (own.amplitude, own.frequency) = (amplitude.vector(), frequency.0);
            own.phase = phase.map_or(0.0, |phase| phase.0);
        }
        if let Some(until) = self.until {
            movement.as_mut().ok_or("`until` needs a `velocity` or `oscillate`")?.until = Some(until.0);
        }
        match (Behavior { name: self.name, movement, surface }, self.attached == Some(true)) {
            (behavior, false) => Ok(Some(behavior)),
            (behavior, true) if behavior == Behavior::default() => Ok(None),
            _ => Err(
                "an `attached` obstacle has the name, movement and surface of the one before it, and none of its own",
            ),
        }
    }
}

impl EmitterTable {
    pub fn emitter(&self) -> Result<Emitter, &'static str> {
        let (from, to) = match (self.from, self.to, self.x, self.y) {
            (Some(from), Some(to), None, None) => (from.vector(), to.vector()),
            (None, None, Some(x), Some(y)) => (Vec2::new(x.0, y.0), Vec2::new(x.0, y.0)),
            _ => return Err("an emitter needs both `from` and `to`, or both `x` and `y`"),
        };
        let usual = Emitter::new(from, to, self.rate.0);
        Ok(Emitter {
            count: self.count.map(|count| count.0),
            radius: self.radius.map_or(usual.radius, |Between(least, greatest)| [least.0, greatest.0]),
            mass: self.mass.map(|mass| mass.0),
            velocity: self.velocity.map_or(Vec2::ZERO, Two::vector),
            deviation: self.deviation.map_or(USUAL_DEVIATION, |deviation| deviation.0),
            color: self.color.map(|color| color.0),
            name: self.name.clone(),
            ..usual
        })
    }
}
