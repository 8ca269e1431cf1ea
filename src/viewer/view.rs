//! The camera as the user steers it.

use crate::geometry::{Rect, Vec2};
use crate::render::{Camera, ColorScale};

/// The share of the view that a fitted world fills, which leaves its walls in sight.
const FILL: f64 = 0.97;
/// Picking a ball zooms in until it has at least this radius, in pixels.
const FOLLOWED_RADIUS: f64 = 7.0;

pub(super) struct View {
    pub camera: Camera,
    /// While this is set, the world is kept centred at this many times its fitted size.
    fitted_zoom: Option<f64>,
    pub is_following: bool,
}

impl View {
    pub fn new(zoom: f64, is_following: bool) -> Self {
        Self {
            camera: Camera::fitting_target(&Rect::new(0.0, 0.0, 1.0, 1.0), [1, 1]),
            fitted_zoom: Some(zoom),
            is_following,
        }
    }

    /// Adapts to the window's size, and keeps up with the followed ball.
    pub fn update(&mut self, world: &Rect, viewport: Rect, followed: Option<Vec2>) {
        self.camera.viewport = viewport;
        if let Some(zoom) = self.fitted_zoom {
            self.camera = Camera::fitting(world, viewport);
            self.camera.scale *= FILL * zoom;
        }
        self.camera.center = followed.filter(|_| self.is_following).unwrap_or(self.camera.center);
    }

    pub fn fit(&mut self) {
        (self.fitted_zoom, self.is_following) = (Some(1.0), false);
    }

    pub fn pan(&mut self, pixels: Vec2) {
        self.camera.center -= pixels * (1.0 / self.camera.scale);
        (self.fitted_zoom, self.is_following) = (None, false);
    }

    /// Zooms about `pixel`, no further out than a quarter of the fitted size, and no further in than `f32` pixels can
    /// draw the largest ball.
    pub fn zoom(&mut self, pixel: Vec2, factor: f64, world: &Rect, sizes: &ColorScale) {
        let fitted = Camera::fitting(world, self.camera.viewport).scale;
        let most = (5000.0 / sizes.radii[0]).min(1e6 / sizes.radii[1]).max(fitted);
        self.camera.zoom_at(pixel, (self.camera.scale * factor).clamp(fitted / 4.0, most));
        self.fitted_zoom = None;
    }

    pub fn follow(&mut self, radius: f64) {
        self.camera.scale = self.camera.scale.max(FOLLOWED_RADIUS / radius);
        (self.fitted_zoom, self.is_following) = (None, true);
    }
}
