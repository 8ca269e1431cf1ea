//! What lies under the pointer. Places are in world units.

use crate::engine::StoredBall;
use crate::geometry::{Circle, Obstacle, Rect, Vec2};
use crate::render::Picture;

/// A click this many points from something still picks it, and a segment's end this near another's joins it.
pub const PICK_POINTS: f64 = 8.0;

pub struct Picker<'a>(pub Picture<'a>);

impl Picker<'_> {
    pub fn point_under(&self, position: egui::Pos2) -> Vec2 {
        self.0.camera.point_at(Vec2::new(position.x.into(), position.y.into()) * self.0.line_width)
    }

    /// A circle whose radius is given in points of the screen.
    pub fn ring(&self, center: Vec2, points: f64) -> Circle {
        Circle::new(center, points * self.0.line_width / self.0.camera.scale)
    }

    /// Each as it is stored, and as it lies at `at`, which may be across a seam.
    fn obstacles_near(&self, at: Vec2) -> Vec<[Obstacle; 2]> {
        let (obstacles, reach) = (&self.0.world_view.obstacles, self.ring(at, PICK_POINTS).radius);
        let mut near = Vec::new();
        obstacles.for_each_near(&Rect::around(at, reach), |index, image| {
            near.extend((image.signed_distance(at) <= reach).then(|| [obstacles.all().get(index), image]));
        });
        near
    }

    /// The one whose outline is nearest, among those that `at` is in or near.
    pub fn obstacle_at(&self, at: Vec2) -> Option<Obstacle> {
        let distance = |[_, image]: &[Obstacle; 2]| image.signed_distance(at).abs();
        self.obstacles_near(at).into_iter().min_by(|a, b| distance(a).total_cmp(&distance(b))).map(|[stored, _]| stored)
    }

    /// The end of a segment that is near `at`, or else `at`. A joint that only nearly closes would catch balls.
    pub fn snapped(&self, at: Vec2) -> Vec2 {
        let ends = self.obstacles_near(at).into_iter().flat_map(|[_, image]| match image {
            Obstacle::Segment(segment) => vec![segment.from, segment.to],
            Obstacle::Rect(_) => Vec::new(),
        });
        let near = ends.filter(|&end| self.ring(at, PICK_POINTS).contains(end));
        near.min_by(|&a, &b| (a - at).length().total_cmp(&(b - at).length())).unwrap_or(at)
    }

    pub fn ball_at(&self, at: Vec2) -> Option<StoredBall> {
        let mut nearest = None;
        self.0.for_each_ball_under(&self.ring(at, PICK_POINTS).into(), |stored, circle| {
            let gap = (circle.center - at).length() - circle.radius;
            if nearest.is_none_or(|(_, least)| gap < least) {
                nearest = Some((*stored, gap));
            }
        });
        nearest.map(|(stored, _)| stored)
    }
}
