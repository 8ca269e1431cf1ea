//! Adding and removing obstacles between steps.

use std::sync::Arc;

use super::World;
use super::handles::Removal;
use crate::engine::rest::wake::wake_heaps;
use crate::geometry::{Obstacle, ObstacleKind, Rect, Segment};
use crate::model::{Party, StateError, check_obstacle, overlap};

impl World {
    /// Adds a rect and returns its index, which is the highest.
    ///
    /// # Errors
    /// If its edges are out of order or out of range, or a ball overlaps it by more than a start may.
    pub fn add_rect(&mut self, rect: Rect) -> Result<usize, StateError> {
        self.add_obstacle(Obstacle::Rect(rect))
    }

    /// Adds a segment or a peg and returns its index, which is the highest.
    ///
    /// # Errors
    /// If one of its numbers is out of range, or a ball overlaps it by more than a start may.
    pub fn add_segment(&mut self, segment: Segment) -> Result<usize, StateError> {
        self.add_obstacle(Obstacle::Segment(segment))
    }

    /// Removes a rect and returns it. Every later index goes down by one, in [`collisions`](Self::collisions) too.
    ///
    /// # Errors
    /// If there is no such rect.
    pub fn remove_rect(&mut self, index: usize) -> Result<Rect, StateError> {
        let rect = *self.rects().get(index).ok_or(StateError::Missing(Party::Rect(index)))?;
        self.remove_obstacle(Party::Rect(index)).map(|()| rect)
    }

    /// Removes a segment or a peg and returns it. Later indices go down, as for [`remove_rect`](Self::remove_rect).
    ///
    /// # Errors
    /// If there is no such segment.
    pub fn remove_segment(&mut self, index: usize) -> Result<Segment, StateError> {
        let segment = *self.segments().get(index).ok_or(StateError::Missing(Party::Segment(index)))?;
        self.remove_obstacle(Party::Segment(index)).map(|()| segment)
    }

    /// Adds an obstacle of any kind, and returns its number among that kind.
    pub(crate) fn add_obstacle(&mut self, obstacle: Obstacle) -> Result<usize, StateError> {
        let number = self.obstacles().count(obstacle.kind());
        let party = Party::obstacle(obstacle.kind(), number);
        self.obstacles().check_room_for(1, obstacle.kind())?;
        check_obstacle(party, &obstacle, self.settings())?;
        let seams = &self.context.rules.seams;
        for (id, ball) in self.balls_overlapping(obstacle.shape()) {
            let centers = seams.images().map(|image| ball.position + seams.shift_to(image));
            let depths = centers.map(|center| overlap::at_distance(&ball, obstacle.signed_distance(center)));
            overlap::refuse_deepest(id, |report| depths.for_each(|depth| report(party, depth)))?;
        }
        Arc::make_mut(&mut self.context.obstacles).add(obstacle);
        Ok(number)
    }

    /// Removes an obstacle of any kind, wakes what rested on it, and keeps the list of collisions true.
    pub(crate) fn remove_obstacle(&mut self, party: Party) -> Result<(), StateError> {
        let all = self.context.obstacles.all();
        let exists = |&(kind, number): &(ObstacleKind, usize)| number < all.count(kind);
        let (kind, number) = party.as_obstacle().filter(exists).ok_or(StateError::Missing(party))?;
        let (obstacle, seams) = (all.get(all.index_of(kind, number)), &self.context.rules.seams);
        wake_heaps(&mut self.store, seams, |ball| {
            seams.images().any(|image| obstacle.signed_distance(ball.position + seams.shift_to(image)) <= ball.radius)
        });
        let removal = Removal::of(&[number]);
        for collision in &mut self.last_step.log {
            if let Some((_, mut other)) = collision.other.as_obstacle().filter(|&(other, _)| other == kind) {
                removal.follow(&mut other);
                collision.other = Party::obstacle(kind, other);
            }
        }
        Arc::make_mut(&mut self.context.obstacles).remove(kind, number);
        Ok(())
    }
}
