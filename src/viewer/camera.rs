//! The camera as the user steers it.

use crate::geometry::{Rect, Vec2};
use crate::render::{Camera, ColorScale};

/// The share of the view that a fitted world fills, which leaves its walls in sight.
const FILL: f64 = 0.97;

pub(super) struct CameraControl {
    pub camera: Camera,
    /// While this is set, the world is kept centred at this many times its fitted size.
    fitted_zoom: Option<f64>,
    is_following: bool,
    /// The id of the followed ball, and where it was in the last frame.
    followed: Option<(u32, Vec2)>,
}

impl CameraControl {
    pub fn new(zoom: f64, is_following: bool) -> Self {
        let camera = Camera::fitting_target(&Rect::new(0.0, 0.0, 1.0, 1.0), [1, 1]);
        Self { camera, fitted_zoom: Some(zoom), is_following, followed: None }
    }

    /// Adapts to the window's size, and keeps up with the selected ball.
    pub fn update(&mut self, world: &Rect, viewport: Rect, selected: Option<(u32, Vec2)>) {
        self.camera.viewport = viewport;
        let fitted = Camera::fitting(world, viewport);
        let followed = selected.filter(|_| self.is_following);
        let before = std::mem::replace(&mut self.followed, followed);
        if let Some(zoom) = self.fitted_zoom {
            let center = followed.filter(|_| zoom > 1.0).map_or(fitted.center, |(_, position)| position);
            self.camera = Camera { center, scale: fitted.scale * FILL * zoom, viewport };
        } else if let (Some((id, now)), Some((same_id, then))) = (followed, before)
            && id == same_id
            && self.camera.scale > fitted.scale
        {
            // The ball keeps its place on the screen, so that picking it does not move the camera.
            self.camera.center += now - then;
        }
    }

    pub fn fit(&mut self) {
        self.fit_at(1.0);
    }

    /// Centres the world, at this many times its fitted size.
    pub fn fit_at(&mut self, zoom: f64) {
        self.fitted_zoom = Some(zoom);
    }

    pub fn pan(&mut self, pixels: Vec2) {
        self.camera.center -= pixels * (1.0 / self.camera.scale);
        (self.fitted_zoom, self.is_following) = (None, false);
    }

    /// Zooms about `pixel`, no further out than a quarter of the fitted size, and no further in than `f32` pixels can
    /// draw the largest ball. A trackpad may report a factor that is not a number, which is ignored.
    pub fn zoom(&mut self, pixel: Vec2, factor: f64, world: &Rect, sizes: &ColorScale) {
        if factor == 1.0 || factor.is_nan() {
            return;
        }
        let fitted = Camera::fitting(world, self.camera.viewport).scale;
        let most = (5000.0 / sizes.radii[0]).min(1e6 / sizes.radii[1]).max(fitted);
        self.camera.zoom_at(pixel, (self.camera.scale * factor).clamp(fitted / 4.0, most));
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
        let (world, viewport) = (Rect::new(0.0, 0.0, 40.0, 20.0), Rect::new(0.0, 0.0, 800.0, 400.0));
        let sizes = ColorScale { top_speed: 1.0, top_hits: 2, radii: [1.0; 2] };
        let mut view = CameraControl::new(1.0, false);
        view.update(&world, viewport, None);
        view.zoom(viewport.center(), 4.0, &world, &sizes);
        let before = view.camera;
        view.zoom(Vec2::ZERO, f64::NAN, &world, &sizes);
        view.follow();
        view.update(&world, viewport, Some((7, Vec2::new(22.0, 9.0))));
        assert_eq!(view.camera, before);
        view.update(&world, viewport, Some((7, Vec2::new(25.0, 8.0))));
        view.update(&world, viewport, Some((3, Vec2::new(21.0, 9.0))));
        assert_eq!(view.camera, Camera { center: Vec2::new(23.0, 9.0), ..before });
    }
}
