//! The vector filter: a swept test in `f32` that may pass a pair which misses, but never rejects one that collides.

use std::ops::Range;

use fearless_simd::prelude::*;

use super::tile::Window;
use crate::geometry::Vec2;
use crate::physics::Body;

/// The widest vector, in lanes. The arrays are padded by this much, so that a load may run past the last ball.
const MAX_LANES: usize = 16;
/// A track's radius grows by this share of all its magnitudes. That is many times the rounding of the filter's dozen
/// operations, and covers the rounding of the time too.
const SLACK: f32 = 16.0 * f32::EPSILON;
/// Past this magnitude squares might overflow, so a track is given this radius and passes against everything.
const BOUNDLESS: f32 = 1e15;

/// A ball's straight path through a window, in its tile's [`Frame`].
#[derive(Clone, Copy, Debug)]
pub(super) struct Track {
    /// Where the line of the path is at the start of the window. The ball itself may have joined it later.
    pub x: f32,
    pub y: f32,
    /// The move along that line over the whole window.
    pub dx: f32,
    pub dy: f32,
    /// The ball's radius, plus slack.
    pub radius: f32,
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
        let start = (body.position_at(self.start) - self.origin) * self.scale;
        let travel = body.velocity * self.velocity_scale;
        let radius = ((body.radius + self.slack) * self.scale) as f32;
        let (x, y, dx, dy) = (start.x as f32, start.y as f32, travel.x as f32, travel.y as f32);
        let magnitude = (x.abs() + y.abs()) + (dx.abs() + dy.abs()) + radius;
        if magnitude < BOUNDLESS {
            Track { x, y, dx, dy, radius: radius + SLACK * magnitude }
        } else {
            Track { x: 0.0, y: 0.0, dx: 0.0, dy: 0.0, radius: BOUNDLESS }
        }
    }
}

/// The tracks of a tile as a structure of arrays. A ball's index here is its slot.
#[derive(Debug, Default)]
pub(super) struct Tracks {
    x: Vec<f32>,
    y: Vec<f32>,
    dx: Vec<f32>,
    dy: Vec<f32>,
    radius: Vec<f32>,
}

impl Tracks {
    /// Makes room for `count` tracks, each of which must then be set.
    pub fn resize(&mut self, count: usize) {
        for column in [&mut self.x, &mut self.y, &mut self.dx, &mut self.dy, &mut self.radius] {
            column.resize(count + MAX_LANES, 0.0);
        }
    }

    #[inline(always)]
    pub fn get(&self, slot: usize) -> Track {
        Track { x: self.x[slot], y: self.y[slot], dx: self.dx[slot], dy: self.dy[slot], radius: self.radius[slot] }
    }

    #[inline(always)]
    pub fn set(&mut self, slot: usize, track: &Track) {
        self.x[slot] = track.x;
        self.y[slot] = track.y;
        self.dx[slot] = track.dx;
        self.dy[slot] = track.dy;
        self.radius[slot] = track.radius;
    }
}

/// One track, ready to be tested against many.
pub(super) struct Probe<S: Simd> {
    simd: S,
    x: S::f32s,
    y: S::f32s,
    dx: S::f32s,
    dy: S::f32s,
    radius: S::f32s,
    /// The share of the window that has already passed.
    elapsed: S::f32s,
    slot: u32,
    /// Slots that never survive: the probe's own, and that of the ball that it has just met.
    ignored: [u32; 2],
}

impl<S: Simd> Probe<S> {
    #[inline(always)]
    pub fn new(simd: S, track: &Track, elapsed: f32, slot: u32, partner: u32) -> Self {
        Self {
            simd,
            x: S::f32s::splat(simd, track.x),
            y: S::f32s::splat(simd, track.y),
            dx: S::f32s::splat(simd, track.dx),
            dy: S::f32s::splat(simd, track.dy),
            radius: S::f32s::splat(simd, track.radius),
            elapsed: S::f32s::splat(simd, elapsed),
            slot,
            ignored: [slot, partner],
        }
    }

    /// Adds those of `slots` that come within reach of the probe in the rest of the window.
    #[inline(always)]
    pub fn scan(&self, tracks: &Tracks, slots: Range<usize>, survivors: &mut Survivors) {
        survivors.candidates += slots.len() as u64;
        let mut first = slots.start;
        // At least one round, even for no slots: the test costs less than a mispredicted branch.
        loop {
            let mut lanes = self.passing_lanes(tracks, first);
            lanes &= !(u32::MAX << slots.end.saturating_sub(first).min(S::f32s::LEN));
            for slot in self.ignored {
                lanes &= !1_u32.unbounded_shl(slot.wrapping_sub(first as u32));
            }
            survivors.push(Batch { probe: self.slot, first: first as u32, lanes });
            first += S::f32s::LEN;
            if first >= slots.end {
                return;
            }
        }
    }

    /// A bit for each of the tracks from slot `first` whose closest approach to the probe is within reach.
    #[inline(always)]
    fn passing_lanes(&self, tracks: &Tracks, first: usize) -> u32 {
        let lanes = first..first + S::f32s::LEN;
        let x = S::f32s::from_slice(self.simd, &tracks.x[lanes.clone()]) - self.x;
        let y = S::f32s::from_slice(self.simd, &tracks.y[lanes.clone()]) - self.y;
        let dx = S::f32s::from_slice(self.simd, &tracks.dx[lanes.clone()]) - self.dx;
        let dy = S::f32s::from_slice(self.simd, &tracks.dy[lanes.clone()]) - self.dy;
        let reach = S::f32s::from_slice(self.simd, &tracks.radius[lanes]) + self.radius;

        // The tiny term keeps balls that move alike from dividing by zero.
        let closest_time = -x.mul_add(dx, y * dy) / dx.mul_add(dx, dy.mul_add(dy, 1e-30));
        let time = closest_time.max(self.elapsed).min(1.0);
        let (gap_x, gap_y) = (dx.mul_add(time, x), dy.mul_add(time, y));
        gap_x.mul_add(gap_x, gap_y * gap_y).simd_le(reach * reach).to_bitmask() as u32
    }
}

/// The pairs that passed the filter.
#[derive(Debug, Default)]
pub(super) struct Survivors {
    batches: Vec<Batch>,
    count: usize,
    /// Pairs offered to the filter.
    pub candidates: u64,
}

/// The survivors of one vector.
#[derive(Clone, Copy, Debug, Default)]
struct Batch {
    probe: u32,
    /// Bit `i` of `lanes` stands for slot `first + i`.
    first: u32,
    lanes: u32,
}

impl Survivors {
    /// Keeps `batch` unless it is empty, without a branch on that.
    #[inline(always)]
    fn push(&mut self, batch: Batch) {
        match self.batches.get_mut(self.count) {
            Some(room) => *room = batch,
            None => self.batches.push(batch),
        }
        self.count += usize::from(batch.lanes != 0);
    }

    /// Removes a pair, as two slots.
    #[inline(always)]
    pub fn pop(&mut self) -> Option<(usize, usize)> {
        let batch = &mut self.batches[self.count.checked_sub(1)?];
        let other = batch.first + batch.lanes.trailing_zeros();
        batch.lanes &= batch.lanes - 1;
        self.count -= usize::from(batch.lanes == 0);
        Some((batch.probe as usize, other as usize))
    }
}
