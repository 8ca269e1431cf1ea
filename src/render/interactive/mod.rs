//! The methods of the renderer's types that only the viewer needs.

mod sketches;

use super::{Camera, ColorScale, DebugView, DrawStats, Gpu, Look, Picture, RecordedStep, Renderer};
use crate::engine::{CancelCheck, Paths, StoredBall, World, WorldView};
use crate::geometry::{Circle, Shape, Vec2};
use crate::model::StartHeights;

impl Camera {
    /// Changes the scale, and keeps the point under `pixel` where it is.
    pub fn zoom_at(&mut self, pixel: Vec2, scale: f64) {
        let anchor = self.point_at(pixel);
        self.scale = scale;
        self.center += anchor - self.point_at(pixel);
    }
}

impl Look {
    /// After a reload of a scene file that asked for `old` and now asks for `new`: `new`, with the user's changes.
    pub fn carried_over(&self, old: &Self, new: &Self) -> Self {
        Self {
            color_by: if self.color_by == old.color_by { new.color_by } else { self.color_by },
            palette: if self.palette == old.palette { new.palette } else { self.palette },
            trails: if self.trails == old.trails { new.trails } else { self.trails },
            ..*self
        }
    }

    /// Whether it shows the grid or the tiles, which exist only after a step.
    pub fn needs_grid(&self) -> bool {
        self.shows(DebugView::Grid) || self.shows(DebugView::Tiles)
    }
}

impl ColorScale {
    /// Follows `now` once it has drifted far, and otherwise stays, so that the colours do not shimmer.
    pub fn follow(&mut self, now: Self) {
        let is_near = |now: f64, before: f64| (0.6..1.5).contains(&(now / before));
        for (own, now) in [
            (&mut self.top_speed, now.top_speed),
            (&mut self.top_cover, now.top_cover),
            (&mut self.spacing, now.spacing),
            (&mut self.top_temperature, now.top_temperature),
        ] {
            *own = if is_near(now, *own) { *own } else { now };
        }
        if !is_near(now.top_hits.into(), self.top_hits.into()) && now.top_hits.abs_diff(self.top_hits) > 1 {
            self.top_hits = now.top_hits;
        }
        self.radii = [self.radii[0].min(now.radii[0]), now.radii[1]];
    }
}

impl Picture<'_> {
    /// Visits the balls that overlap `shape` where they are drawn, once for each way in which they do. Across a seam
    /// the circle is the image that lies under the shape.
    pub fn for_each_ball_under(&self, shape: &Shape, mut visit: impl FnMut(&StoredBall, Circle)) {
        for image in self.world_view.settings.seams().images_of(*shape, self.world_view.balls.extent().radius) {
            let back = shape.search_box().top_left() - image.search_box().top_left();
            self.for_each_ball_near(&image.search_box(), |stored| {
                let (center, radius) = (self.position_of(stored), stored.ball.radius);
                if image.overlaps(&Circle::new(center, radius).into()) {
                    visit(stored, Circle::new(center + back, radius));
                }
            });
        }
    }
}

impl RecordedStep {
    /// Steps `world`. It is `None` if that fails.
    pub fn take(world: &mut World, is_cancelled: CancelCheck) -> Option<Self> {
        let mut paths = Paths::default();
        paths.record_step(world, is_cancelled).ok()?;
        Some(Self { world_view: world.world_view(), paths, collisions: world.collisions().into() })
    }
}

impl Renderer {
    /// Uploads a picture, draws it with no text, and submits that.
    pub fn draw_alone(&mut self, gpu: &Gpu, picture: &Picture, target: &wgpu::Texture) -> DrawStats {
        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        let drawn = self.draw(gpu, &mut encoder, picture, target);
        gpu.queue.submit([encoder.finish()]);
        drawn
    }
}

impl StartHeights {
    pub fn of(world_view: &WorldView) -> Self {
        let places = || world_view.balls.iter().map(|stored| (stored.id as usize, stored.ball.position));
        Self(world_view.numbering.by_serial(Self::grade(world_view.numbering.rows(), places)))
    }
}
