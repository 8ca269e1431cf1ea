//! Balls as the vector filter sees them: straight tracks in `f32`, in a tile's own coordinates.

use std::ops::Range;

use fearless_simd::prelude::*;

use super::tile::Window;
use crate::geometry::{Rect, Vec2};
use crate::physics::Body;

/// The widest vector, in lanes. The arrays are padded by this much, so that a load may run past the last ball.
pub(super) const MAX_LANES: usize = 16;
/// A radius grows by this share of all the magnitudes around it. That is many times the rounding of the filter's dozen
/// operations, and covers the rounding of the time too.
const SLACK: f32 = 16.0 * f32::EPSILON;
/// Past this magnitude squares might overflow, so a track is given this radius and passes against everything.
pub(super) const BOUNDLESS: f32 = 1e15;

/// A ball's straight path through a window, in its tile's [`Frame`]. With vectors for `T`, it is one in each lane.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Track<T = f32> {
    /// Where the line of the path is at the start of the window. The ball itself may have joined it later.
    pub x: T,
    pub y: T,
    /// The move along that line over the whole window.
    pub dx: T,
    pub dy: T,
    /// The ball's radius, plus slack.
    pub radius: T,
}

/// A tile's own coordinates. They are small enough for `f32`, whatever the world's size and units.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Frame {
    origin: Vec2,
    /// Frame units for each world unit.
    pub scale: f64,
    /// Frame units a window, for each world unit a second.
    velocity_scale: f64,
    start: f64,
    /// Covers the rounding of the `f64` positions themselves, in world units.
    slack: f64,
}

impl Frame {
    pub fn new(origin: Vec2, unit: f64, window: &Window, slack: f64) -> Self {
        let scale = 1.0 / unit;
        Self {
            origin,
            scale,
            velocity_scale: scale * window.duration(),
            start: window.start,
            slack: slack + unit * 1e-12,
        }
    }

    #[inline(always)]
    pub fn track(&self, body: &Body) -> Track {
        self.bare_track(body).with_slack()
    }

    /// A track that still needs its [slack](Track::with_slack).
    #[inline(always)]
    pub fn bare_track(&self, body: &Body) -> Track {
        let [x, y] = self.point(body.position_at(self.start));
        let travel = body.velocity * self.velocity_scale;
        let radius = ((body.radius + self.slack) * self.scale) as f32;
        Track { x, y, dx: travel.x as f32, dy: travel.y as f32, radius }
    }

    #[inline(always)]
    pub fn point(&self, point: Vec2) -> [f32; 2] {
        let point = (point - self.origin) * self.scale;
        [point.x as f32, point.y as f32]
    }

    /// The left, top, right and bottom of a rect. An edge that matters to a ball is near it, so that ball's slack covers
    /// the edge's rounding too.
    #[inline(always)]
    pub fn edges(&self, rect: &Rect) -> [f32; 4] {
        let Rect { left, top, right, bottom } = rect.moved(-self.origin);
        let edge = |edge: f64| ((edge * self.scale) as f32).clamp(-BOUNDLESS, BOUNDLESS);
        [edge(left), edge(top), edge(right), edge(bottom)]
    }
}

impl Track {
    /// The same track in every lane.
    #[inline(always)]
    pub fn splat<S: Simd>(&self, simd: S) -> Track<S::f32s> {
        Track {
            x: S::f32s::splat(simd, self.x),
            y: S::f32s::splat(simd, self.y),
            dx: S::f32s::splat(simd, self.dx),
            dy: S::f32s::splat(simd, self.dy),
            radius: S::f32s::splat(simd, self.radius),
        }
    }

    #[inline(always)]
    pub fn with_slack(self) -> Self {
        let Self { x, y, dx, dy, radius } = self;
        let magnitude = (x.abs() + y.abs()) + (dx.abs() + dy.abs()) + radius;
        let bounded = |value: f32, otherwise: f32| if magnitude < BOUNDLESS { value } else { otherwise };
        Self {
            x: bounded(x, 0.0),
            y: bounded(y, 0.0),
            dx: bounded(dx, 0.0),
            dy: bounded(dy, 0.0),
            radius: bounded(radius + SLACK * magnitude, BOUNDLESS),
        }
    }
}

/// Many tracks, as a structure of arrays.
#[derive(Debug, Default)]
pub(super) struct Tracks {
    /// The five arrays, one after another.
    values: Vec<f32>,
    stride: usize,
}

impl Tracks {
    /// Makes room for `count` tracks, each of which must then be set.
    pub fn resize(&mut self, count: usize) {
        self.stride = count + MAX_LANES;
        self.values.resize(5 * self.stride, 0.0);
    }

    /// The compiler can see that these are equally long, so one bounds check serves all five.
    #[inline(always)]
    pub fn arrays(&self) -> Track<&[f32]> {
        let (x, rest) = self.values.split_at(self.stride);
        let (y, rest) = rest.split_at(self.stride);
        let (dx, rest) = rest.split_at(self.stride);
        let (dy, rest) = rest.split_at(self.stride);
        Track { x, y, dx, dy, radius: &rest[..self.stride] }
    }

    #[inline(always)]
    pub fn arrays_mut(&mut self) -> Track<&mut [f32]> {
        let (x, rest) = self.values.split_at_mut(self.stride);
        let (y, rest) = rest.split_at_mut(self.stride);
        let (dx, rest) = rest.split_at_mut(self.stride);
        let (dy, rest) = rest.split_at_mut(self.stride);
        Track { x, y, dx, dy, radius: &mut rest[..self.stride] }
    }
}

impl<const N: usize> Track<[f32; N]> {
    #[inline(always)]
    pub fn arrays(&self) -> Track<&[f32]> {
        Track { x: &self.x, y: &self.y, dx: &self.dx, dy: &self.dy, radius: &self.radius }
    }

    #[inline(always)]
    pub fn arrays_mut(&mut self, Range { start, end }: Range<usize>) -> Track<&mut [f32]> {
        let Self { x, y, dx, dy, radius } = self;
        let [x, y, dx, dy, radius] = [x, y, dx, dy, radius].map(|values| &mut values[start..end]);
        Track { x, y, dx, dy, radius }
    }
}

impl Track<&[f32]> {
    #[inline(always)]
    pub fn get(&self, index: usize) -> Track {
        Track { x: self.x[index], y: self.y[index], dx: self.dx[index], dy: self.dy[index], radius: self.radius[index] }
    }

    /// A vector's worth of tracks, from `first` on.
    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S, first: usize) -> Track<S::f32s> {
        let lanes = first..first + S::f32s::LEN;
        Track {
            x: S::f32s::from_slice(simd, &self.x[lanes.clone()]),
            y: S::f32s::from_slice(simd, &self.y[lanes.clone()]),
            dx: S::f32s::from_slice(simd, &self.dx[lanes.clone()]),
            dy: S::f32s::from_slice(simd, &self.dy[lanes.clone()]),
            radius: S::f32s::from_slice(simd, &self.radius[lanes]),
        }
    }
}

impl Track<&mut [f32]> {
    #[inline(always)]
    pub fn set(&mut self, index: usize, track: Track) {
        self.x[index] = track.x;
        self.y[index] = track.y;
        self.dx[index] = track.dx;
        self.dy[index] = track.dy;
        self.radius[index] = track.radius;
    }

    /// Gives every track its slack, in a loop that the compiler vectorises.
    #[inline(always)]
    pub fn add_slack(&mut self) {
        for index in 0..self.x.len() {
            let Track { x, y, dx, dy, radius } = self;
            let bare = Track { x: x[index], y: y[index], dx: dx[index], dy: dy[index], radius: radius[index] };
            self.set(index, bare.with_slack());
        }
    }
}
