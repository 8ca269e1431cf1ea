//! Draws the previews of the viewer's tools.

use crate::geometry::{Circle, Obstacle, Rect, Shape};
use crate::render::ToolPreview;
use crate::render::palette::{ACCENT, HIGHLIGHT, OBSTACLE, Rgba, WARNING, with_opacity};
use crate::render::shapes::{ShapePainter, Stroke};

/// A probe counts all the balls under it, but lights no more than this many.
const MOST_LIT_BALLS: usize = 100_000;

impl ToolPreview {
    /// For a probe, it returns how many balls and how many obstacles that overlaps.
    pub(in crate::render) fn draw(self, painter: &mut ShapePainter) -> Option<[usize; 2]> {
        let (picture, stroke) = (painter.picture, Stroke::solid(ACCENT, 2.0));
        match self {
            Self::Probe(shape) => {
                let balls = painter.highlight_balls(&shape);
                let obstacles = &picture.world_view.obstacles;
                let overlapped = obstacles.overlapping(&shape);
                painter.fill_over_balls(overlapped.iter().map(|&index| obstacles.all().get(index)), HIGHLIGHT);
                match shape {
                    Shape::Point(point) => painter.dot(point, 3.0, ACCENT),
                    shape => painter.outline(shape, 0.0, stroke),
                }
                return Some([balls, overlapped.len()]);
            }
            Self::Brush(circle) => painter.outline(circle, 0.0, Stroke::solid(with_opacity(HIGHLIGHT, 170), 1.5)),
            Self::Obstacle(obstacle) => {
                painter.fill_over_balls([obstacle], with_opacity(OBSTACLE, 150));
                for shift in picture.world_view.settings.seams().shifts_of(&obstacle.bounds()) {
                    painter.outline(obstacle.moved(shift).shape(), 0.0, stroke);
                }
            }
            Self::Deletion(obstacle) => painter.fill_over_balls([obstacle], WARNING),
            Self::Launch(ball, aim) => {
                painter.outline(ball, 0.0, stroke);
                painter.line(ball.center, aim, Stroke::dashed(ACCENT, 2.0));
            }
        }
        None
    }
}

impl ShapePainter<'_> {
    /// Fills obstacles in the layer over the balls, on both sides of any seam that they cross.
    fn fill_over_balls(&mut self, obstacles: impl IntoIterator<Item = Obstacle>, color: Rgba) {
        let seams = self.picture.world_view.settings.seams();
        for obstacle in obstacles {
            seams.shifts_of(&obstacle.bounds()).for_each(|shift| self.obstacle(&obstacle.moved(shift), color));
        }
        if seams.exist() {
            self.outside_world();
        }
    }

    /// Adds a bright copy of each ball under `probe`, and returns how many there are.
    fn highlight_balls(&mut self, probe: &Shape) -> usize {
        let picture = self.picture;
        let (seams, mut ids) = (picture.world_view.settings.seams(), Vec::new());
        picture.for_each_ball_under(probe, |stored, Circle { center, radius }| {
            ids.push(stored.id);
            if ids.len() <= MOST_LIT_BALLS {
                for shift in seams.shifts_of(&Rect::around(center, radius)) {
                    self.fill(Circle::new(center + shift, radius), HIGHLIGHT);
                }
            }
        });
        ids.sort_unstable();
        ids.dedup();
        ids.len()
    }
}
