//! Reading a world's balls and obstacles between steps.

use super::World;
use super::handles::BallHandle;
use crate::geometry::{ObstacleKind, Shape};
use crate::model::{Ball, Color, Party, StateError};

impl World {
    /// Every ball with its id, in id order. The first call after a step copies them all.
    pub fn balls(&self) -> impl Iterator<Item = (usize, &Ball)> {
        self.by_id.balls(&self.store).iter().enumerate()
    }

    /// The ball with this id. The first call after a step copies all the balls, and later ones take constant time.
    pub fn ball(&self, id: usize) -> Option<&Ball> {
        self.by_id.balls(&self.store).get(id)
    }

    /// The `name` that the scene gave the ball with this id or its swarm, if any.
    pub fn group(&self, id: usize) -> Option<&str> {
        self.groups.name_of(id)
    }

    /// The colour of the ball with this id, if it has one.
    pub fn color(&self, id: usize) -> Option<Color> {
        self.colors.get(id).copied().flatten()
    }

    /// How often the ball with this id has crossed each seam, as [`State::image`](crate::State::image) gives it.
    pub fn image(&self, id: usize) -> [i64; 2] {
        self.images.as_ref().and_then(|images| images.get(id)).copied().unwrap_or_default()
    }

    /// Whether the ball with this id sleeps, which it can only in a world that [settles](crate::Settings::settle).
    pub fn is_asleep(&self, id: usize) -> bool {
        self.by_id
            .place(id, &self.store)
            .is_some_and(|(block, place)| self.store.blocks()[block].get(place).is_asleep())
    }

    /// How many balls sleep.
    pub fn asleep_count(&self) -> usize {
        if self.context.rules.settles { self.ball_count() - self.store.count_awake() } else { 0 }
    }

    /// A name for the ball with this id, which stays true when other balls are removed.
    ///
    /// ```
    /// use carom::{Options, Scene, StateError, World};
    ///
    /// let mut world = World::new(&Scene::built_in("cradle")?.build()?, Options::default())?;
    /// let (first, third) = (world.handle(0)?, world.handle(2)?);
    /// world.remove_ball(0)?;
    /// assert_eq!((world.id_of(first), world.id_of(third)), (Err(StateError::StaleHandle), Ok(1)));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If there is no such ball.
    pub fn handle(&self, id: usize) -> Result<BallHandle, StateError> {
        self.serials.handle(id).ok_or(StateError::Missing(Party::Ball(id)))
    }

    /// The id that the ball of `handle` has now.
    ///
    /// # Errors
    /// If that ball has been removed, or the handle is from another world.
    pub fn id_of(&self, handle: BallHandle) -> Result<usize, StateError> {
        self.serials.id_of(handle).ok_or(StateError::StaleHandle)
    }

    /// The balls that share a point with `shape`, with their ids, in id order.
    ///
    /// The balls are stored in the order of the last step's grid, so only those near the shape are tested. Like
    /// every query, this one reaches across the seams of a periodic world.
    ///
    /// ```
    /// use carom::{Options, Rect, Scene, World};
    ///
    /// let world = World::new(&Scene::built_in("cradle")?.build()?, Options::default())?;
    /// let found = world.balls_overlapping(Rect::new(13.5, 0.0, 16.0, 9.0));
    /// assert_eq!(found.iter().map(|&(id, _)| id).collect::<Vec<_>>(), [3, 4]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn balls_overlapping(&self, shape: impl Into<Shape>) -> Vec<(usize, Ball)> {
        let found = self.store.overlapping(shape.into(), &self.context.rules.seams);
        found.into_iter().map(|stored| (stored.id as usize, stored.ball)).collect()
    }

    /// The indices of the rects that share a point with `shape`, in order.
    pub fn rects_overlapping(&self, shape: impl Into<Shape>) -> Vec<usize> {
        self.obstacles_overlapping(&shape.into(), ObstacleKind::Rect)
    }

    /// The indices of the segments and pegs that share a point with `shape`, in order.
    pub fn segments_overlapping(&self, shape: impl Into<Shape>) -> Vec<usize> {
        self.obstacles_overlapping(&shape.into(), ObstacleKind::Segment)
    }

    fn obstacles_overlapping(&self, shape: &Shape, wanted: ObstacleKind) -> Vec<usize> {
        let found = self.context.obstacles.overlapping(shape).into_iter();
        let named = found.filter_map(|index| self.obstacles().party(index).as_obstacle());
        named.filter_map(|(kind, number)| (kind == wanted).then_some(number)).collect()
    }
}
