//! Reading a world's balls and obstacles between steps.

use super::World;
use crate::geometry::{ObstacleKind, Shape};
use crate::model::{Ball, Color};

impl World {
    /// Every ball with its id, in id order. The first call after a step copies them all.
    pub fn balls(&self) -> impl Iterator<Item = (usize, &Ball)> {
        self.by_id.balls(&self.store, &self.registry.numbering).iter().enumerate()
    }

    /// The ball with this id. The first call after a step copies all the balls, and later ones take constant time.
    pub fn ball(&self, id: usize) -> Option<&Ball> {
        self.by_id.balls(&self.store, &self.registry.numbering).get(id)
    }

    /// Visits every ball with its id, in no fixed order. It copies nothing, so it is the fastest way to read them all.
    pub fn for_each_ball(&self, mut visit: impl FnMut(usize, &Ball)) {
        for block in self.store.blocks() {
            block.iter().for_each(|stored| visit(self.registry.numbering.id_of_stored(stored.id), &stored.ball));
        }
    }

    /// Every `name` that has been given to balls or to an emitter.
    pub fn group_names(&self) -> &[String] {
        self.registry.groups.names()
    }

    /// The `name` that the scene gave the ball with this id or its swarm, if any.
    pub fn group(&self, id: usize) -> Option<&str> {
        self.registry.groups.name_of(self.row_of(id)?)
    }

    /// The colour of the ball with this id, if it has one.
    pub fn color(&self, id: usize) -> Option<Color> {
        self.registry.colors.get(self.row_of(id)?).copied().flatten()
    }

    /// How often the ball with this id has crossed each seam, as [`State::image`](crate::State::image) gives it.
    pub fn image(&self, id: usize) -> [i64; 2] {
        self.registry.images.as_ref().zip(self.row_of(id)).map_or([0; 2], |(images, row)| images[row])
    }

    fn row_of(&self, id: usize) -> Option<usize> {
        self.registry.numbering.row_of(id).map(|row| row as usize)
    }

    /// Whether the ball with this id sleeps, which it can only in a world that [settles](crate::Settings::settle).
    pub fn is_asleep(&self, id: usize) -> bool {
        self.by_id
            .place(id, &self.store, &self.registry.numbering)
            .is_some_and(|(block, place)| self.store.blocks()[block].get(place).is_asleep())
    }

    /// How many balls sleep.
    pub fn asleep_count(&self) -> usize {
        if self.context.rules.settles { self.ball_count() - self.store.count_awake() } else { 0 }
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
        found.into_iter().map(|stored| (self.registry.numbering.id_of_stored(stored.id), stored.ball)).collect()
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
