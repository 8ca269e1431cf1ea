//! From world units to pixels and back, in `f64`.

use crate::geometry::{Rect, Vec2};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Camera {
    /// The point of the world at the middle of `viewport`.
    pub center: Vec2,
    /// Pixels for each world unit.
    pub scale: f64,
    /// The part of the target that is not hidden, in pixels.
    pub viewport: Rect,
}

impl Camera {
    /// Shows all of `area`, centred and as large as it fits.
    pub fn fitting(area: &Rect, viewport: Rect) -> Self {
        let scale = (viewport.width().max(1.0) / area.width()).min(viewport.height().max(1.0) / area.height());
        Self { center: area.center(), scale, viewport }
    }

    /// [`fitting`](Self::fitting) into the whole of a target.
    pub fn fitting_target(area: &Rect, [width, height]: [u32; 2]) -> Self {
        Self::fitting(area, Rect::new(0.0, 0.0, width.into(), height.into()))
    }

    #[inline]
    pub fn pixel_of(&self, point: Vec2) -> Vec2 {
        (point - self.center) * self.scale + self.viewport.center()
    }

    pub fn point_at(&self, pixel: Vec2) -> Vec2 {
        (pixel - self.viewport.center()) * (1.0 / self.scale) + self.center
    }

    pub fn pixels_of(&self, rect: &Rect) -> Rect {
        Rect::spanning(self.pixel_of(rect.top_left()), self.pixel_of(Vec2::new(rect.right, rect.bottom)))
    }

    /// The part of the plane that can be seen.
    pub fn visible(&self) -> Rect {
        let corner = self.viewport.top_left();
        Rect::spanning(self.point_at(corner), self.point_at(corner + self.viewport.size()))
    }
}
