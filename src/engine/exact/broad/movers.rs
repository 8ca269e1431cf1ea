//! The balls of a batch on their new tracks, and the search for what lies along those.

use fearless_simd::prelude::*;

use super::filter::{coming_within_reach, leaving_box, swept_boxes};
use super::grid::{Grid, Patches};
use super::seam_search::SeamSearch;
use super::survivors::{PatchFilter, Survivors};
use super::track::{BOUNDLESS, Track, counting_from, with_slack};
use crate::engine::exact::index::{ByPlace, MOST_PLACES, Place, Slot, set_bits};
use crate::engine::exact::local_balls::GridPosition;
use crate::engine::exact::stage::stage;

/// Covers the rounding of where a ball was binned, which the slack of its new track knows nothing about.
const DRIFT_SLACK: f32 = 1.0001;

/// A ball that has just collided, in its tile's frame.
pub(crate) struct Mover {
    /// Still without its slack.
    pub track: Track,
    pub in_grid: GridPosition,
    /// The phase of the span at the collision.
    pub phase: f32,
    /// The slot of the ball that it hit, or its own.
    pub partner: Slot,
}

/// The movers of a batch, as a structure of arrays.
#[derive(Debug, Default)]
pub(crate) struct Movers {
    tracks: Track<ByPlace<f32>>,
    binned_at: [ByPlace<f32>; 2],
    phases: ByPlace<f32>,
    slots: ByPlace<u32>,
    partners: ByPlace<u32>,
    patches: Patches<MOST_PLACES>,
    pub count: usize,
}

impl Movers {
    #[inline(always)]
    pub fn set(
        &mut self,
        place: Place,
        Mover { track, in_grid: GridPosition { slot, binned_at }, phase, partner }: Mover,
    ) {
        let Track { x, y, dx, dy, radius } = &mut self.tracks;
        (x[place], y[place], dx[place], dy[place], radius[place]) =
            (track.x, track.y, track.dx, track.dy, track.radius);
        [self.binned_at[0][place], self.binned_at[1][place]] = binned_at;
        (self.phases[place], self.slots[place], self.partners[place]) = (phase, slot.0, partner.0);
    }

    #[inline(always)]
    fn tracks(&self) -> Track<&[f32]> {
        let Track { x, y, dx, dy, radius } = &self.tracks;
        Track { x: &x.0, y: &y.0, dx: &dx.0, dy: &dy.0, radius: &radius.0 }
    }

    #[inline(always)]
    fn tracks_mut(&mut self) -> Track<&mut [f32]> {
        let Track { x, y, dx, dy, radius } = &mut self.tracks;
        Track { x: &mut x.0, y: &mut y.0, dx: &mut dx.0, dy: &mut dy.0, radius: &mut radius.0 }
    }

    /// The first place of each vector's worth of the balls.
    #[inline(always)]
    fn vectors<S: Simd>(&self) -> impl Iterator<Item = usize> + use<S> {
        (0..self.count.min(MOST_PLACES).div_ceil(S::f32s::LEN)).map(|vector| vector * S::f32s::LEN)
    }

    /// Puts the balls on their new tracks in the grid.
    #[inline(always)]
    pub fn redirect<S: Simd>(&mut self, simd: S, grid: &mut Grid) {
        for first in self.vectors::<S>() {
            let tracks = with_slack::<S>(self.tracks().load(simd, first));
            self.tracks_mut().store::<S>(first, &tracks);
            let Track { x, y, dx, dy, radius } = tracks;
            let (binned_x, binned_y) =
                (floats(simd, &self.binned_at[0], first), floats(simd, &self.binned_at[1], first));
            let displacement = (x + dx - binned_x).abs().max((y + dy - binned_y).abs());
            let slots = S::u32s::from_slice(simd, &self.slots.0[first..first + S::u32s::LEN]);
            grid.widen_margins::<S>((self.count - first) as u32, slots, displacement.mul_add(DRIFT_SLACK, radius));
        }
        let (new, mut all) = (self.tracks(), grid.tracks.arrays_mut());
        for (place, &slot) in self.slots.0[..self.count].iter().enumerate() {
            all.set(slot as usize, new.get(place));
        }
    }

    /// A bit for each ball that may leave the box `walls` or touch the box `obstacles`.
    #[inline(always)]
    pub fn near_surfaces<S: Simd>(&self, simd: S, walls: [f32; 4], obstacles: [f32; 4]) -> u64 {
        let mut near = 0;
        for first in self.vectors::<S>() {
            let boxes @ [left, top, right, bottom] = self.swept_boxes(simd, first);
            let leaves = leaving_box::<S>(walls, boxes);
            let touches = right.simd_ge(obstacles[0])
                & bottom.simd_ge(obstacles[1])
                & left.simd_le(obstacles[2])
                & top.simd_le(obstacles[3]);
            let is_mover = counting_from(simd, first as u32).simd_lt(self.count as u32);
            near |= ((leaves | touches) & is_mover).to_bitmask() << first;
        }
        near
    }

    /// Filters each ball, made wider by `extra`, against all but itself and its partner. It adds each survivor to `found`,
    /// and returns how many pairs the grid offered.
    #[inline(always)]
    pub fn search<S: Simd>(
        &mut self,
        simd: S,
        grid: &Grid,
        extra: f32,
        survivors: &mut Survivors,
        found: &mut Vec<(Place, Slot)>,
    ) -> u64 {
        for first in self.vectors::<S>() {
            let radii = floats(simd, &self.tracks.radius, first) + extra.min(4.0 * BOUNDLESS);
            radii.store_slice(&mut self.tracks.radius.0[first..first + S::f32s::LEN]);
        }
        let mut candidates = 0;
        for level in grid.levels() {
            for first in self.vectors::<S>() {
                level.find_patches::<S, _>(self.swept_boxes(simd, first), first, &mut self.patches);
            }
            candidates += stage!(
                simd,
                survivors.filter_patches(
                    #[inline(always)]
                    |filter| self.test_patches(simd, grid, filter),
                    found,
                    |label, slot| (Place(label.into()), slot)
                )
            );
        }
        candidates
    }

    /// After [`search`](Self::search), adds what each ball may meet across a seam.
    #[inline(always)]
    pub fn search_across_seams<S: Simd>(
        &self,
        simd: S,
        grid: &Grid,
        seams: &mut SeamSearch,
        survivors: &mut Survivors,
        found: &mut Vec<(Place, Slot)>,
    ) -> u64 {
        const NOWHERE: [f32; 4] = [f32::INFINITY, f32::INFINITY, f32::NEG_INFINITY, f32::NEG_INFINITY];
        let mut candidates = 0;
        for place in set_bits(self.near_surfaces(simd, seams.interior(grid), NOWHERE)).map(Place) {
            let (track, known) = (self.tracks().get(place.0 as usize), [self.slots[place], self.partners[place]]);
            let (offered, met) = seams.search(simd, grid, track, self.phases[place], survivors);
            let earlier = found.len();
            found.extend(met.iter().filter(|slot| !known.contains(&slot.0)).map(|&slot| (place, slot)));
            if found.len() > earlier {
                found.sort_unstable();
                found.dedup();
            }
            candidates += offered;
        }
        candidates
    }

    #[inline(always)]
    fn test_patches<S: Simd>(&self, simd: S, grid: &Grid, filter: &mut PatchFilter) {
        let (others, starts) = (grid.tracks.arrays(), &grid.starts[..]);
        for place in 0..self.count.min(MOST_PLACES) {
            let (own, phase) = (self.tracks().get(place).splat(simd), S::f32s::splat(simd, self.phases.0[place]));
            // In each lane, the first slot of a test that would put the ball or its partner there.
            let itself = S::u32s::splat(simd, self.slots.0[place]) - counting_from(simd, 0);
            let partner = S::u32s::splat(simd, self.partners.0[place]) - counting_from(simd, 0);
            filter.test_patch::<S>(
                place as u16,
                self.patches.get(place),
                starts,
                #[inline(always)]
                |first| {
                    let passing = coming_within_reach::<S>(&own, &others.load(simd, first as usize), phase);
                    passing & !(itself.simd_eq(first) | partner.simd_eq(first))
                },
            );
        }
    }

    #[inline(always)]
    fn swept_boxes<S: Simd>(&self, simd: S, first: usize) -> [S::f32s; 4] {
        swept_boxes::<S>(&self.tracks().load(simd, first), floats(simd, &self.phases, first))
    }
}

#[inline(always)]
fn floats<S: Simd>(simd: S, column: &ByPlace<f32>, first: usize) -> S::f32s {
    S::f32s::from_slice(simd, &column.0[first..first + S::f32s::LEN])
}
