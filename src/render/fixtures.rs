//! Obstacles and emitters, each in a colour that says what it does.

use super::palette::{COLD, DRAIN, EMITTER, HOT, MOVER, OBSTACLE, Rgba};
use super::shapes::{ShapePainter, Stroke};
use crate::geometry::{Obstacle, Rect, Shape};
use crate::model::{Behavior, Emitter, Surface};

/// An obstacle with a behaviour has a rim this wide, in points, so that it shows even where it lies along a wall.
const RIM: f64 = 3.0;

impl ShapePainter<'_> {
    pub fn fixtures(&mut self, in_view: &Rect) {
        let (world_view, fraction) = (self.picture.world_view, self.picture.fraction);
        let (all, seams) = (world_view.obstacles.all(), world_view.settings.seams());
        let temperatures = || {
            all.groups.iter().filter_map(|group| match group.behavior.surface {
                Surface::Thermal(temperature) => Some(temperature),
                _ => None,
            })
        };
        let middle = temperatures().fold(f64::INFINITY, f64::min).midpoint(temperatures().fold(0.0, f64::max));
        let color_of = |index| match all.behavior_of(index)? {
            Behavior { surface: Surface::Thermal(temperature), .. } => {
                Some(if *temperature < middle { COLD } else { HOT })
            }
            Behavior { surface: Surface::Absorbing, .. } => Some(DRAIN),
            Behavior { movement, .. } => movement.map(|_| MOVER),
        };

        let mut special = Vec::new();
        world_view.obstacles.for_each_near(in_view, |index, obstacle| match color_of(index) {
            None => self.obstacle(&obstacle, OBSTACLE),
            Some(color) => special.extend((!all.is_mover(index)).then_some((obstacle, color))),
        });
        for (index, obstacle) in world_view.obstacles.movers_at(fraction) {
            let near = obstacle.bounds().clamped_to(&in_view.grown(world_view.settings.longer_side()));
            special
                .extend(seams.shifts_of(&near).map(|shift| (obstacle.moved(shift), color_of(index).unwrap_or(MOVER))));
        }
        for (obstacle, color) in special {
            self.obstacle(&obstacle, color);
            self.outline(obstacle.shape(), 0.0, Stroke::solid(color, RIM));
        }
        for &Emitter { from, to, .. } in &world_view.emitters {
            self.line(from, to, Stroke::dashed(EMITTER, RIM - 1.0));
            [from, to].into_iter().for_each(|end| self.dot(end, RIM, EMITTER));
        }
    }

    pub fn obstacle(&mut self, obstacle: &Obstacle, color: Rgba) {
        let world = self.picture.world_view.settings.bounds();
        match obstacle.shape() {
            Shape::Rect(rect) if !rect.overlaps(&world) => {}
            Shape::Rect(rect) => self.fill(rect.clamped_to(&world), color),
            shape => self.fill(shape, color),
        }
    }
}
