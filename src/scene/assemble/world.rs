//! The size and the physics of a scene's world.

use std::f64::consts::PI;

use super::assembler::Assembler;
use crate::formats::xyz::Cell;
use crate::formats::{LoadError, Problem};
use crate::geometry::Vec2;
use crate::model::Settings;
use crate::scene::fit;
use crate::scene::values::Two;

impl Assembler<'_> {
    pub fn set_world(&mut self) -> Result<(), LoadError> {
        let table = &self.file.tables.world;
        let spec = table.get_ref();
        let from_file = self.cell.periodic.filter(|_| self.file.is_bare_table);
        let periodic = spec.periodic.map(|axes| axes.0).or(from_file).unwrap_or_default();
        if self.cell.periodic.is_some_and(|own| own != periodic) {
            let note = "its XYZ file is not periodic in the same way as its [world], which holds";
            self.notes.push(format!("{}: {note}", self.name));
        }
        let (width, height) = match (spec.width, spec.height, spec.area_fraction, spec.aspect) {
            _ if self.file.is_bare_table => self.fit_world(periodic)?,
            (Some(width), Some(height), None, None) => (width.0, height.0),
            (None, None, Some(_), _) if self.state.balls.is_empty() => {
                let cause = "a world that is sized by `area_fraction` needs at least one ball";
                return Err(self.error_at(table.span(), cause));
            }
            (None, None, Some(fraction), aspect) => {
                let covered: f64 = self.state.balls.iter().map(|ball| PI * ball.radius * ball.radius).sum();
                let (area, aspect) = (covered / fraction.0, aspect.map_or(1.0, |aspect| aspect.0));
                ((area * aspect).sqrt(), (area / aspect).sqrt())
            }
            _ => {
                let cause = "the world needs either `width` and `height`, or `area_fraction` with an optional `aspect`";
                return Err(self.error_at(table.span(), cause));
            }
        };
        let defaults = Settings::new(width, height);
        self.state.settings = Settings {
            dt: self.overrides.dt.or(spec.dt.map(|dt| dt.0)).unwrap_or(defaults.dt),
            gravity: spec.gravity.map_or(defaults.gravity, Two::vector),
            restitution: spec.restitution.map_or(defaults.restitution, |share| share.0),
            collapse_guard: spec.collapse_guard.map_or(defaults.collapse_guard, |guard| guard.0),
            periodic,
            settle: self.overrides.settle.or(spec.settle).unwrap_or(defaults.settle),
            max_balls: spec.max_balls.map_or(defaults.max_balls, |count| count.0),
            ..defaults
        };
        self.state.settings.check().map_err(|error| self.explain(error))
    }

    /// Returns the size of a world around the balls, and moves them into it if need be.
    fn fit_world(&mut self, periodic: [bool; 2]) -> Result<(f64, f64), LoadError> {
        let world = fit::world_around(&self.state.balls, &self.cell, self.overrides.separate)
            .ok_or_else(|| Problem::new(Cell::NEEDS_BOUNDS).in_file(self.name))?;
        let (Vec2 { x: width, y: height }, offset) = (world.size(), Vec2::ZERO - world.top_left());
        let mut note = format!("{}: its world is {width} by {height}", self.name);
        note += match periodic {
            [false, false] => "",
            [true, false] => ", periodic in x",
            [false, true] => ", periodic in y",
            [true, true] => ", periodic in x and y",
        };
        if offset != Vec2::ZERO {
            self.state.balls.iter_mut().for_each(|ball| ball.position += offset);
            note += &format!(", and its balls are moved by [{}, {}]", offset.x, offset.y);
        }
        self.notes.push(note);
        Ok((width, height))
    }
}
