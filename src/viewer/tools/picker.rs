//! What lies under the pointer. Places are in world units.

use crate::engine::StoredBall;
use crate::geometry::{Circle, Obstacle, Rect, Vec2};
use crate::model::Emitter;
use crate::render::Picture;
use crate::viewer::simulation::Fixture;

/// A click this many points from something still picks it, and a segment's end this near another's joins it.
pub const PICK_POINTS: f64 = 8.0;

/// An obstacle or an emitter, as it was when it was picked.
#[derive(Clone, Copy, Debug)]
pub struct Picked {
    pub fixture: Fixture,
    pub shape: Obstacle,
}

pub struct Picker<'a>(pub Picture<'a>);

impl Picker<'_> {
    pub fn point_under(&self, position: egui::Pos2) -> Vec2 {
        self.0.camera.point_at(Vec2::new(position.x.into(), position.y.into()) * self.0.line_width)
    }

    /// A circle whose radius is given in points of the screen.
    pub fn ring(&self, center: Vec2, points: f64) -> Circle {
        Circle::new(center, points * self.0.line_width / self.0.camera.scale)
    }

    /// Each with its index, as it lies at `at`, which may be across a seam.
    fn obstacles_near(&self, at: Vec2) -> Vec<(u32, Obstacle)> {
        let (obstacles, reach) = (&self.0.world_view.obstacles, self.ring(at, PICK_POINTS).radius);
        let mut near = Vec::new();
        obstacles.for_each_near(&Rect::around(at, reach), |index, image| {
            near.extend((image.signed_distance(at) <= reach).then_some((index, image)));
        });
        near
    }

    /// The one whose outline is nearest, among those that `at` is in or near.
    pub fn fixture_at(&self, at: Vec2) -> Option<Picked> {
        let (view, reach) = (self.0.world_view, self.ring(at, PICK_POINTS).radius);
        let obstacles = self.obstacles_near(at).into_iter().map(|(index, image)| {
            let fixture = Fixture::Obstacle(view.obstacle_handle(index));
            (image.signed_distance(at).abs(), Picked { fixture, shape: view.obstacles.all().get(index) })
        });
        let emitters =
            view.emitters.iter().map(Emitter::reach).filter(|own| own.signed_distance(at) <= reach).map(|own| {
                (
                    (at - own.nearest_on_axis(at)).length(),
                    Picked { fixture: Fixture::Emitter(own), shape: Obstacle::Segment(own) },
                )
            });
        obstacles.chain(emitters).min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, picked)| picked)
    }

    /// The end of a segment that is near `at`, or else `at`. A joint that only nearly closes would catch balls.
    pub fn snapped(&self, at: Vec2) -> Vec2 {
        let ends = self.obstacles_near(at).into_iter().flat_map(|(_, image)| match image {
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
