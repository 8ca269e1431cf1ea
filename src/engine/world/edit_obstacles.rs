//! Adding and removing obstacles between steps.

use std::sync::Arc;

use super::World;
use super::handles::Removal;
use crate::engine::sleep;
use crate::geometry::{Obstacle, Rect, Segment};
use crate::model::{Party, StateError, check_obstacle, overlap};

impl World {
    /// Adds a rect and returns its index, which is the highest.
    ///
    /// # Errors
    /// If its edges are out of order or out of range, or a ball overlaps it by more than a start may.
    pub fn add_rect(&mut self, rect: Rect) -> Result<usize, StateError> {
        let index = self.rects().len();
        StateError::check_counts(0, index + 1, 0)?;
        self.add_obstacle(Party::Rect(index), Obstacle::Rect(rect)).map(|()| index)
    }

    /// Adds a segment or a peg and returns its index, which is the highest.
    ///
    /// # Errors
    /// If one of its numbers is out of range, or a ball overlaps it by more than a start may.
    pub fn add_segment(&mut self, segment: Segment) -> Result<usize, StateError> {
        let index = self.segments().len();
        StateError::check_counts(0, 0, index + 1)?;
        self.add_obstacle(Party::Segment(index), Obstacle::Segment(segment)).map(|()| index)
    }

    /// Removes a rect and returns it. Every later index goes down by one, in [`collisions`](Self::collisions) too.
    ///
    /// # Errors
    /// If there is no such rect.
    pub fn remove_rect(&mut self, index: usize) -> Result<Rect, StateError> {
        let rect = *self.rects().get(index).ok_or(StateError::Missing(Party::Rect(index)))?;
        self.remove_obstacle(Party::Rect(index), &Obstacle::Rect(rect));
        Ok(rect)
    }

    /// Removes a segment or a peg and returns it. Later indices go down, as for [`remove_rect`](Self::remove_rect).
    ///
    /// # Errors
    /// If there is no such segment.
    pub fn remove_segment(&mut self, index: usize) -> Result<Segment, StateError> {
        let segment = *self.segments().get(index).ok_or(StateError::Missing(Party::Segment(index)))?;
        self.remove_obstacle(Party::Segment(index), &Obstacle::Segment(segment));
        Ok(segment)
    }

    fn add_obstacle(&mut self, party: Party, obstacle: Obstacle) -> Result<(), StateError> {
        check_obstacle(party, &obstacle, self.settings())?;
        let seams = &self.context.rules.seams;
        self.balls_overlapping(obstacle.shape()).into_iter().try_for_each(|(id, ball)| {
            let mut deepest = overlap::Deepest::default();
            for center in seams.images().map(|image| ball.position + seams.shift_to(image)) {
                deepest.note(party, overlap::at_distance(&ball, obstacle.signed_distance(center)));
            }
            deepest.refuse(id)
        })?;
        Arc::make_mut(&mut self.context.obstacles).add(obstacle);
        Ok(())
    }

    /// It also wakes what rested on the obstacle, and keeps the list of collisions true.
    fn remove_obstacle(&mut self, removed: Party, obstacle: &Obstacle) {
        let seams = &self.context.rules.seams;
        sleep::wake_heaps(&mut self.store, seams, |ball| {
            seams.images().any(|image| obstacle.signed_distance(ball.position + seams.shift_to(image)) <= ball.radius)
        });
        for collision in &mut self.last_step.log {
            if let (Party::Rect(index), Party::Rect(gone)) | (Party::Segment(index), Party::Segment(gone)) =
                (&mut collision.other, removed)
            {
                Removal::of(&[gone]).follow(index);
            }
        }
        Arc::make_mut(&mut self.context.obstacles).remove(removed);
    }
}
