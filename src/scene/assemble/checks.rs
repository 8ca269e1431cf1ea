//! Holds what a scene gives to the limits on a start.

use super::assembler::{Assembler, Overrides};
use crate::formats::{LoadError, Problem};
use crate::geometry::{ObstacleKind, Rect, Vec2};
use crate::model::{Party, State, StateError};
use crate::scene::fit;
use crate::scene::origins::{Origin, Source};
use crate::scene::separate::{Separation, separate_state};

/// Refuses overlaps, after trying to remove them if that was asked for.
pub(super) fn clear_overlaps(state: &mut State, overrides: Overrides) -> Result<Separation, StateError> {
    match state.check_overlaps() {
        Err(_) if overrides.separate => separate_state(state),
        checked => checked.map(|()| Separation::default()),
    }
}

impl Assembler<'_> {
    pub fn check_numbers(&self) -> Result<(), LoadError> {
        let was_saved = |id| self.ball_origins.of(id).is_none_or(|origin| matches!(origin.source, Source::File { .. }));
        let checked = self.state.check_numbers_with_saved(was_saved).and_then(|()| self.state.check_travel());
        checked.map_err(|error| self.explain(error))
    }

    pub fn wrap_balls(&mut self) {
        if let moved @ 1.. = self.state.wrap_balls() {
            self.notes
                .push(format!("{}: wrapped {moved} of its balls into the world along a periodic axis", self.name));
        }
    }

    /// Looks for files whose origin is not the world's, as when it lies at the centre.
    pub fn check_origins_of_files(&mut self) -> Result<(), LoadError> {
        let (world, State { balls, obstacles, .. }) = (self.state.settings.bounds(), &self.state);
        let advice = |origin: &Origin, bounds: Rect| {
            let Source::File { path, offset, .. } = &origin.source else { return None };
            let Vec2 { x, y } = *offset + fit::offset_into(&bounds, &world)?;
            let advice = format!("`offset = [{x}, {y}]` beside the `file` would bring all of it into the world");
            Some((path.clone(), advice))
        };
        for origin in self.ball_origins.iter() {
            let Some(stray) = origin.ids.clone().find(|&id| !world.contains(balls[id].position)) else { continue };
            let bounds = Rect::bounding(balls[origin.ids.clone()].iter().map(|ball| ball.position));
            let Some((path, advice)) = advice(origin, bounds) else { continue };
            let cause = format!("ball {stray} lies outside the world, whose origin is its top-left corner; {advice}");
            if !self.overrides.separate {
                let line = self.locate(Party::Ball(stray)).map_or(1, |(_, line)| line);
                return Err(Problem::at(line, cause).in_file(path));
            }
            self.notes.push(format!("{path}: {cause}"));
        }
        let of_kind = |kind| self.obstacle_origins[kind as usize].iter().map(move |origin| (origin, kind));
        for (origin, kind) in ObstacleKind::ALL.into_iter().flat_map(of_kind) {
            let bounds_of = |number| obstacles.get(obstacles.index_of(kind, number)).bounds();
            let (boxes, what): (Vec<Rect>, _) = (origin.ids.clone().map(bounds_of).collect(), kind.plural());
            let strays = boxes.iter().filter(|bounds| !bounds.overlaps(&world)).count();
            let centers = Rect::bounding(boxes.iter().map(Rect::center));
            if let Some((path, advice)) = advice(origin, centers).filter(|_| strays > 0) {
                self.notes.push(format!("{path}: {strays} of its {what} lie wholly outside the world; {advice}"));
            }
        }
        Ok(())
    }

    /// Checks the balls whose places the scene gives. Generated ones are placed around them afterwards.
    pub fn check_given_balls(&mut self) -> Result<Separation, LoadError> {
        let (mut ids, mut next) = (Vec::new(), 0);
        for (_, generated) in &self.generated {
            ids.extend(next..generated.start);
            next = generated.end;
        }
        ids.extend(next..self.state.balls.len());
        let balls = ids.iter().map(|&id| self.state.balls[id]).collect();
        let mut given = State::unchecked(self.state.settings, self.state.obstacles.clone(), balls);
        let separation = clear_overlaps(&mut given, self.overrides).map_err(|mut error| {
            if let StateError::Overlap { ball, other, .. } = &mut error {
                *ball = ids[*ball];
                if let Party::Ball(other) = other {
                    *other = ids[*other];
                }
            } else if let StateError::Invalid { party: Party::Ball(ball), .. } = &mut error {
                *ball = ids[*ball];
            }
            self.explain(error)
        })?;
        for (id, ball) in ids.into_iter().zip(given.balls) {
            self.state.balls[id] = ball;
        }
        Ok(separation)
    }
}
