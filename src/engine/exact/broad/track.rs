//! Balls as the vector filter sees them: straight tracks in `f32`, in a tile's own coordinates.

use fearless_simd::prelude::*;

use crate::engine::exact::index::{Entry, Slot};
use crate::engine::exact::window::Interval;
use crate::geometry::{Rect, Seams, Segment, Vec2, larger};
use crate::physics::{Body, Motion};

/// The widest vector, in lanes.
pub(crate) const MAX_LANES: usize = 16;
/// The arrays are padded by this much, so that loads may run past the last ball.
pub(crate) const PADDING: usize = 64;
/// A radius grows by this share of all the magnitudes around it. That is many times the rounding of the filter's dozen
/// operations, and covers the rounding of the time too.
pub(crate) const SLACK: f32 = 16.0 * f32::EPSILON;
/// Past this magnitude squares might overflow, so a track is given this radius and passes against everything.
pub(crate) const BOUNDLESS: f32 = 1e15;
/// The phase at the start of a span. It is 0 in the middle, and 1 at the end.
pub(crate) const FIRST_PHASE: f32 = -1.0;

/// A ball's straight path through a span, in its tile's [`LocalFrame`]. With vectors for `T`, it is one in each lane.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Track<T = f32> {
    /// Where the line of the path is in the middle of the span. The ball itself may join it later.
    pub x: T,
    pub y: T,
    /// The move along that line in half of the span.
    pub dx: T,
    pub dy: T,
    /// The ball's radius, plus slack.
    pub radius: T,
}

/// A tile's own coordinates. They are small enough for `f32`, whatever the world's size and units.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct LocalFrame {
    origin: Vec2,
    /// Frame units for each world unit.
    pub scale: f64,
    /// Frame units in half of the span, for each world unit a second.
    velocity_scale: f64,
    pub start: f64,
    middle: f64,
    phase_per_second: f64,
    /// Covers the rounding of the `f64` positions themselves, in world units.
    slack: f64,
    seams: Seams,
}

impl LocalFrame {
    pub fn new(origin: Vec2, unit: f64, span: &Interval, slack: f64, seams: Seams) -> Self {
        let (scale, half) = (1.0 / unit, span.duration() / 2.0);
        let (middle, slack) = (span.start + half, slack + unit * 1e-12);
        Self {
            origin,
            scale,
            velocity_scale: scale * half,
            start: span.start,
            middle,
            phase_per_second: 1.0 / half,
            slack,
            seams,
        }
    }

    /// A lap along each axis, or 0 where it has walls.
    pub fn period(&self) -> Vec2 {
        self.seams.period() * self.scale
    }

    #[inline(always)]
    pub fn phase_at(&self, time: f64) -> f32 {
        ((time - self.middle) * self.phase_per_second) as f32
    }

    /// A track that still needs its [slack](with_slack).
    #[inline(always)]
    pub fn bare_track(&self, motion: Motion, time: f64, radius: f64) -> Track {
        let middle = (motion.position_after(self.middle - time) - self.origin) * self.scale;
        let travel = motion.velocity * self.velocity_scale;
        let radius = ((radius + self.slack) * self.scale) as f32;
        Track { x: middle.x as f32, y: middle.y as f32, dx: travel.x as f32, dy: travel.y as f32, radius }
    }

    /// In a periodic world this is the track of the image that is nearest to `binned_at`, so a seam does not break it.
    #[inline(always)]
    pub fn bare_track_of(&self, body: &Body, binned_at: [f32; 2]) -> Track {
        let Body { mut position, velocity, time, radius, .. } = *body;
        if self.seams.exist() {
            let seen = (body.position_at(larger(time, self.start)) - self.origin) * self.scale;
            let offset = seen - Vec2::from(binned_at.map(f64::from));
            position += self.seams.shortening(offset * self.scale.recip());
        }
        self.bare_track(Motion { position, velocity }, time, radius)
    }

    /// The left, top, right and bottom of a rect. An edge that matters to a ball is near it, so that ball's slack covers
    /// the edge's rounding too.
    #[inline(always)]
    pub fn edges(&self, rect: &Rect) -> [f32; 4] {
        let Rect { left, top, right, bottom } = rect.moved(-self.origin);
        let edge = |edge: f64| ((edge * self.scale) as f32).clamp(-BOUNDLESS, BOUNDLESS);
        [edge(left), edge(top), edge(right), edge(bottom)]
    }

    /// Whether a track with its slack stays to one side of the whole line through `segment`, out of its reach.
    #[inline(always)]
    pub fn stays_clear(&self, track: Track, &Segment { from, to, radius }: &Segment) -> bool {
        let [middle, travel] =
            [[track.x, track.y], [track.dx, track.dy]].map(|vector| Vec2::from(vector.map(f64::from)));
        let (axis, rounding) = (to - from, 1e-13 * (from.sum_abs() + to.sum_abs()));
        // The least distance from the line, times the length of the axis.
        let gap = axis.cross(middle - (from - self.origin) * self.scale).abs() - axis.cross(travel).abs();
        let reach = f64::from(track.radius) + (radius + rounding) * self.scale;
        (track.radius < BOUNDLESS) & (gap > 0.0) & (gap * gap > reach * reach * axis.dot(axis))
    }
}

/// The tracks with their radii grown to cover all rounding.
#[inline(always)]
pub(crate) fn with_slack<S: Simd>(Track { x, y, dx, dy, radius }: Track<S::f32s>) -> Track<S::f32s> {
    let magnitude = (x.abs() + y.abs()) + (dx.abs() + dy.abs()) + radius;
    let (is_bounded, zero) = (magnitude.simd_lt(BOUNDLESS), S::f32s::splat(x.token(), 0.0));
    Track {
        x: is_bounded.select(x, zero),
        y: is_bounded.select(y, zero),
        dx: is_bounded.select(dx, zero),
        dy: is_bounded.select(dy, zero),
        radius: is_bounded.select(magnitude.mul_add(SLACK, radius), zero + BOUNDLESS),
    }
}

/// The numbers from `first` on, one in each lane.
#[inline(always)]
pub(crate) fn counting_from<S: Simd>(simd: S, first: u32) -> S::u32s {
    S::u32s::from_fn(simd, |lane| lane as u32) + first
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
}

/// Many tracks, as a structure of arrays.
#[derive(Debug, Default)]
pub(crate) struct Tracks {
    /// The five arrays, one after another.
    values: Vec<f32>,
    stride: usize,
}

impl Tracks {
    /// Makes room for `count` tracks, each of which must then be set.
    pub fn resize(&mut self, count: usize) {
        self.stride = count + PADDING;
        self.values.resize(5 * self.stride, 0.0);
    }

    /// The x and y of one track.
    #[inline(always)]
    pub fn middle(&self, Slot(slot): Slot) -> [f32; 2] {
        [self.values[slot as usize], self.values[self.stride + slot as usize]]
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

impl Track<&[f32]> {
    #[inline(always)]
    pub fn get(&self, index: usize) -> Track {
        Track { x: self.x[index], y: self.y[index], dx: self.dx[index], dy: self.dy[index], radius: self.radius[index] }
    }

    /// The `N` tracks from `first` on. Their number is known, so loads among them need no checks.
    #[inline(always)]
    pub fn window<const N: usize>(&self, first: usize) -> Self {
        let [x, y, dx, dy, radius] =
            [self.x, self.y, self.dx, self.dy, self.radius].map(|values| &values[first..first + N]);
        Self { x, y, dx, dy, radius }
    }

    /// The tracks of a vector's worth of `entries`.
    #[inline(always)]
    pub fn gather<S: Simd>(&self, simd: S, entries: &[Entry]) -> Track<S::f32s> {
        let mut tracks = Track::default().splat(simd);
        for (lane, entry) in entries[..S::f32s::LEN].iter().enumerate() {
            let Track { x, y, dx, dy, radius } = self.get(entry.0 as usize);
            (tracks.x[lane], tracks.y[lane], tracks.dx[lane], tracks.dy[lane], tracks.radius[lane]) =
                (x, y, dx, dy, radius);
        }
        tracks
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

    /// Sets a vector's worth of tracks, from `first` on.
    #[inline(always)]
    pub fn store<S: Simd>(&mut self, first: usize, tracks: &Track<S::f32s>) {
        let lanes = first..first + S::f32s::LEN;
        tracks.x.store_slice(&mut self.x[lanes.clone()]);
        tracks.y.store_slice(&mut self.y[lanes.clone()]);
        tracks.dx.store_slice(&mut self.dx[lanes.clone()]);
        tracks.dy.store_slice(&mut self.dy[lanes.clone()]);
        tracks.radius.store_slice(&mut self.radius[lanes]);
    }

    #[inline(always)]
    pub fn shared(&self) -> Track<&[f32]> {
        Track { x: self.x, y: self.y, dx: self.dx, dy: self.dy, radius: self.radius }
    }
}
