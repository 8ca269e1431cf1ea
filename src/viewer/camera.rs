//! The camera as the user steers it.

use crate::geometry::{Rect, Vec2};
use crate::render::{Camera, ColorScale};

/// The share of the view that a fitted world fills, which leaves its walls in sight.
const FILL: f64 = 0.97;

pub(super) struct CameraControl {
    pub current: Camera,
    pub pixels_per_point: f64,
    /// While this is set, the world is kept centred at this many times its fitted size.
    fitted_zoom: Option<f64>,
    /// What is then kept in the middle, in place of the world's own.
    fitted_center: Option<Vec2>,
    is_following: bool,
    /// The id of the followed ball, and where it was in the last frame.
    followed: Option<(u32, Vec2)>,
}

impl CameraControl {
    pub fn new(zoom: f64, center: Option<Vec2>, is_following: bool) -> Self {
        let current = Camera::fitting_target(&Rect::new(0.0, 0.0, 1.0, 1.0), [1, 1]);
        Self {
            current,
            pixels_per_point: 1.0,
            fitted_zoom: Some(zoom),
            fitted_center: center,
            is_following,
            followed: None,
        }
    }

    fn pixels(&self, points: egui::Vec2) -> Vec2 {
        Vec2::new(points.x.into(), points.y.into()) * self.pixels_per_point
    }

    /// Adapts to the world's `area` of the window, and keeps up with the selected ball.
    pub fn update(&mut self, world: &Rect, area: egui::Rect, selected: Option<(u32, Vec2)>) {
        let [left, top, right, bottom] = [area.left(), area.top(), area.right(), area.bottom()]
            .map(|edge| (f64::from(edge) * self.pixels_per_point).round());
        let viewport = Rect::new(left, top, right.max(left + 1.0), bottom.max(top + 1.0));
        self.current.viewport = viewport;
        let fitted = Camera::fitting(world, viewport);
        let followed = selected.filter(|_| self.is_following);
        let before = std::mem::replace(&mut self.followed, followed);
        if let Some(zoom) = self.fitted_zoom {
            let center = followed
                .filter(|_| zoom > 1.0)
                .map_or(self.fitted_center.unwrap_or(fitted.center), |(_, position)| position);
            self.current = Camera { center, scale: fitted.scale * FILL * zoom, viewport };
        } else if let (Some((id, now)), Some((same_id, then))) = (followed, before)
            && id == same_id
            && self.current.scale > fitted.scale
        {
            // The ball keeps its place on the screen, so that picking it does not move the camera.
            self.current.center += now - then;
        }
    }

    /// Centres the world, at this many times its fitted size.
    pub fn fit_at(&mut self, zoom: f64) {
        (self.fitted_zoom, self.fitted_center) = (Some(zoom), None);
    }

    pub fn pan(&mut self, points: egui::Vec2) {
        self.current.center -= self.pixels(points) * (1.0 / self.current.scale);
        (self.fitted_zoom, self.is_following) = (None, false);
    }

    /// Zooms about `point`, no further out than a quarter of the fitted size, and no further in than `f32` pixels can
    /// draw the largest ball. A trackpad may report a factor that is not a number, which is ignored.
    pub fn zoom(&mut self, point: egui::Pos2, factor: f64, world: &Rect, sizes: &ColorScale) {
        if factor == 1.0 || factor.is_nan() {
            return;
        }
        let fitted = Camera::fitting(world, self.current.viewport).scale;
        let most = (5000.0 / sizes.radii[0]).min(1e6 / sizes.radii[1]).max(fitted);
        self.current.zoom_at(self.pixels(point.to_vec2()), (self.current.scale * factor).clamp(fitted / 4.0, most));
        self.fitted_zoom = None;
    }

    /// Keeps the selected ball where it is on the screen, whenever the world does not fit on it.
    pub fn follow(&mut self) {
        self.fitted_zoom = self.fitted_zoom.filter(|&zoom| zoom <= 1.0);
        self.is_following = true;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_picked_ball_is_followed_without_a_jump_and_a_bad_pinch_does_nothing() {
        let (world, viewport) =
            (Rect::new(0.0, 0.0, 40.0, 20.0), egui::Rect::from_x_y_ranges(0.0..=800.0, 0.0..=400.0));
        let sizes = ColorScale { radii: [1.0; 2], ..ColorScale::default() };
        let mut camera = CameraControl::new(1.0, None, false);
        camera.update(&world, viewport, None);
        camera.zoom(viewport.center(), 4.0, &world, &sizes);
        let before = camera.current;
        camera.zoom(egui::Pos2::ZERO, f64::NAN, &world, &sizes);
        camera.follow();
        camera.update(&world, viewport, Some((7, Vec2::new(22.0, 9.0))));
        assert_eq!(camera.current, before);
        camera.update(&world, viewport, Some((7, Vec2::new(25.0, 8.0))));
        camera.update(&world, viewport, Some((3, Vec2::new(21.0, 9.0))));
        assert_eq!(camera.current, Camera { center: Vec2::new(23.0, 9.0), ..before });
    }
}
