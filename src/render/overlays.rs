//! Everything in a picture apart from the balls and the fixtures: walls, debug views and marks on balls.

use std::ops::Deref;

use super::coloring::BallColors;
use super::palette::{self, ACCENT, HIGHLIGHT, OUTSIDE, WALL, WARNING, with_opacity};
use super::shapes::{ShapePainter, Stroke};
use super::{DebugView, Picture, RecordedStep};
use crate::engine::{BallRun, StoredBall};
use crate::geometry::{Circle, Feature, Rect, Vec2};

/// Cells of fewer pixels than this could not be told apart.
const LEAST_CELL_PIXELS: f64 = 4.0;
/// With more balls than this in view, paths and contacts would be a haze.
const MOST_DETAILED_BALLS: usize = 20_000;

/// What the overlays found out, for the captions.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct OverlayNotes {
    /// The most balls in any cell in view, if the grid was drawn.
    pub fullest_cell: Option<u32>,
    pub has_paths: bool,
    /// Whether a view was left out because it needs a closer zoom.
    pub needs_zoom: bool,
}

impl ShapePainter<'_> {
    /// The layer under the balls.
    pub fn background(&mut self, notes: &mut OverlayNotes) {
        let (world_view, view) = (self.picture.world_view, self.picture.camera.visible());
        if let Some(cell_size) = world_view.cell_size.filter(|_| self.picture.look.shows(DebugView::Grid)) {
            notes.fullest_cell = self.grid(cell_size);
            notes.needs_zoom |= notes.fullest_cell.is_none();
        }
        self.fixtures(&world_view.settings.seams().confined(&view));
        self.outside_world();
    }

    /// The layer over the balls.
    pub fn overlays<'a>(&mut self, colors: &impl Deref<Target = BallColors<'a>>, notes: &mut OverlayNotes) {
        let look = self.picture.look;
        if look.shows(DebugView::Clearance) {
            self.clearance();
        }
        // What sticks out at one side of a seam is drawn again at the other.
        if self.picture.world_view.settings.seams().exist() {
            self.outside_world();
        }
        if look.shows(DebugView::Tiles) {
            self.tiles();
        }
        if look.needs_paths() {
            let picture = match self.picture.coming.filter(|_| self.picture.paths.is_none()) {
                Some(RecordedStep { world_view, paths, collisions }) => {
                    Picture { world_view, paths: Some(paths), collisions, ..*self.picture }
                }
                None => *self.picture,
            };
            let is_drawn = ShapePainter { picture: &picture, layer: self.layer }.paths_and_contacts(colors);
            notes.needs_zoom |= !is_drawn;
            notes.has_paths = is_drawn && look.shows(DebugView::Paths);
        }
        self.mark_tunnelled();
        if let Some(selected) = &self.picture.selected {
            self.path(selected, Stroke::dashed(HIGHLIGHT, 2.0));
            self.encircle(selected, 4.0, Stroke::solid(HIGHLIGHT, 2.0));
        }
    }

    /// A ring around a ball, `margin` points from it.
    fn encircle(&mut self, stored: &StoredBall, margin: f64, stroke: Stroke) {
        let radius = stored.ball.radius + margin * self.picture.line_width / self.picture.camera.scale;
        self.outline(Circle::new(self.picture.position_of(stored), radius), 0.0, stroke);
    }

    fn mark_tunnelled(&mut self) {
        let picture = self.picture;
        if picture.tunnelled.is_empty() {
            return;
        }
        let runs = picture.runs_near(&picture.camera.visible());
        let marked = runs
            .iter()
            .flat_map(BallRun::iter)
            .filter(|stored| picture.tunnelled.binary_search(&picture.world_view.serial_of(stored)).is_ok());
        marked.take(MOST_DETAILED_BALLS).for_each(|stored| self.encircle(&stored, 2.0, Stroke::solid(WARNING, 1.5)));
    }

    /// Covers all that lies outside the world, and draws its edges just outside it: walls solid, and seams dashed.
    pub fn outside_world(&mut self) {
        let (camera, world) = (self.picture.camera, self.picture.world_view.settings.bounds());
        let view = camera.viewport.grown(2.0);
        let inside = camera.pixels_of(&world).clamped_to(&view);
        for band in [
            Rect { right: inside.left, ..view },
            Rect { left: inside.right, ..view },
            Rect { bottom: inside.top, ..view },
            Rect { top: inside.bottom, ..view },
        ] {
            self.fill_pixels(band, OUTSIDE);
        }
        let frame = world.grown(self.picture.line_width / camera.scale);
        let [top_left, top_right, bottom_left, bottom_right] = Feature::CORNERS.map(|corner| frame.corner(corner));
        let ends =
            [[top_left, bottom_left], [top_right, bottom_right], [top_left, top_right], [bottom_left, bottom_right]];
        for (side, [from, to]) in Feature::SIDES.into_iter().zip(ends) {
            let is_seam = self.picture.world_view.settings.seams().replace(side);
            self.line(from, to, if is_seam { Stroke::dashed(WALL, 1.5) } else { Stroke::solid(WALL, 2.0) });
        }
    }

    /// Returns the most balls in a cell, or `None` if the cells are too small to draw.
    fn grid(&mut self, cell_size: f64) -> Option<u32> {
        let (camera, world) = (self.picture.camera, self.picture.world_view.settings.bounds());
        if cell_size * camera.scale < LEAST_CELL_PIXELS {
            return None;
        }
        let view = camera.visible().clamped_to(&world);
        let origin = Vec2::new((view.left / cell_size).floor(), (view.top / cell_size).floor()) * cell_size;
        let [columns, rows] =
            [view.right - origin.x, view.bottom - origin.y].map(|length| (length / cell_size) as usize + 1);
        let point = |column: usize, row: usize| origin + Vec2::new(column as f64, row as f64) * cell_size;
        let covered = Rect::spanning(origin, point(columns, rows));

        let mut counts = vec![0_u32; columns * rows];
        self.picture.for_each_ball_near(&covered, |stored| {
            let center = self.picture.position_of(stored);
            let cell = (center - origin) * (1.0 / cell_size);
            if covered.contains(center) {
                counts[(cell.y as usize).min(rows - 1) * columns + (cell.x as usize).min(columns - 1)] += 1;
            }
        });
        let fullest = counts.iter().copied().max().unwrap_or(0).max(1);
        for (index, &count) in counts.iter().enumerate().filter(|&(_, &count)| count > 0) {
            let (column, row) = (index % columns, index / columns);
            let color = palette::heat(f64::from(count) / f64::from(fullest));
            self.fill(Rect::spanning(point(column, row), point(column + 1, row + 1)), color);
        }
        let line = Stroke::solid(with_opacity(HIGHLIGHT, (cell_size * camera.scale * 1.5).min(48.0) as u8), 1.0);
        (0..=columns).for_each(|column| self.line(point(column, 0), point(column, rows), line));
        (0..=rows).for_each(|row| self.line(point(0, row), point(columns, row), line));
        Some(fullest)
    }

    fn tiles(&mut self) {
        let world = self.picture.world_view.settings.bounds();
        let tiles = &self.picture.world_view.tiles;
        for (index, tile) in tiles.iter().enumerate() {
            let (zone, color) = (tile.region.grown(tile.halo).clamped_to(&world), palette::tile_color(index));
            let region = tile.region.clamped_to(&world);
            for band in [
                Rect { right: region.left, ..zone },
                Rect { left: region.right, ..zone },
                Rect { top: zone.top, bottom: region.top, ..region },
                Rect { top: region.bottom, bottom: zone.bottom, ..region },
            ] {
                self.fill_pixels(self.picture.camera.pixels_of(&band), with_opacity(color, 80));
            }
            self.outline(zone, 0.0, Stroke::dashed(color, 1.5));
        }
        for tile in tiles {
            self.outline(tile.region.clamped_to(&world), 0.0, Stroke::solid(HIGHLIGHT, 2.0));
        }
    }

    /// Where the selected ball's centre cannot go.
    fn clearance(&mut self) {
        let world_view = self.picture.world_view;
        let Some(StoredBall { ball, .. }) = self
            .picture
            .selected
            .or_else(|| world_view.find(world_view.numbering.serial_at(world_view.numbering.row_of(0)?)))
        else {
            return;
        };
        let (settings, stroke) = (&world_view.settings, Stroke::solid(ACCENT, 1.5));
        let in_view = settings.seams().confined(&self.picture.camera.visible()).grown(ball.radius);
        world_view.obstacles.for_each_near(&in_view, |_, obstacle| self.outline(obstacle.shape(), ball.radius, stroke));
        // A seam has no wall, so its edge goes out of sight.
        let out_of_sight = settings.bounds().grown(settings.longer_side());
        self.outline(settings.walls().grown(-ball.radius).clamped_to(&out_of_sight), 0.0, stroke);
    }

    /// Returns false if there are too many balls in view to draw these.
    fn paths_and_contacts<'a>(&mut self, colors: &impl Deref<Target = BallColors<'a>>) -> bool {
        let (picture, view) = (self.picture, self.picture.camera.visible());
        let runs = picture.runs_near(&view);
        if runs.iter().map(BallRun::len).sum::<usize>() > MOST_DETAILED_BALLS {
            return false;
        }
        if picture.look.shows(DebugView::Paths) {
            for run in &runs {
                for stored in run.iter() {
                    self.path(&stored, Stroke::solid(colors.color(&stored, run.tile), 1.5));
                }
            }
        }
        if picture.look.shows(DebugView::Contacts) {
            // Marks shrink with the balls, so that they do not bury them.
            let size = (picture.scale.radii[0] * picture.camera.scale / picture.line_width).clamp(3.0, 22.0);
            let now = picture.fraction * picture.world_view.settings.dt;
            let happened =
                picture.collisions.iter().filter(|collision| collision.time <= now && view.contains(collision.point));
            for collision in happened.take(2 * MOST_DETAILED_BALLS) {
                let tip = collision.point + collision.normal * (size * picture.line_width / picture.camera.scale);
                self.line(collision.point, tip, Stroke::solid(ACCENT, (size / 8.0).max(1.0)));
                self.dot(collision.point, (size / 6.0).max(1.2), HIGHLIGHT);
            }
        }
        true
    }

    fn path(&mut self, stored: &StoredBall, stroke: Stroke) {
        /// A rattling ball has thousands of legs, all in one spot.
        const MOST_LEGS: usize = 64;
        for [from, to] in self.picture.paths.iter().flat_map(|paths| paths.legs(stored)).take(MOST_LEGS) {
            self.line(from.position, to.position, stroke);
        }
    }
}
