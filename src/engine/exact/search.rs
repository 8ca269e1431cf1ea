//! Runs the filter over the parts of the grid that a ball or a surface can reach.

use fearless_simd::{f32x4, i32x4, prelude::*};

use super::filter::{BallProbe, Probe, SurfaceProbe, coming_within_reach, set_bits};
use super::grid::{Grid, Level};
use super::survivors::{Room, Survivors};
use super::track::Track;

/// A level with no more balls than this is scanned whole.
pub(super) const FEW_BALLS: usize = 16;
/// Times a length, this grows a box of left, top, right and bottom.
const OUTWARDS: [f32; 4] = [-1.0, -1.0, 1.0, 1.0];

/// Filters every pair of balls once, at the start of the window. Returns how many pairs the grid offered.
#[inline(always)]
pub(super) fn all_pairs<S: Simd>(simd: S, grid: &Grid, survivors: &mut Survivors) -> u64 {
    let mut candidates = 0;
    for (index, level) in grid.levels().iter().enumerate() {
        for row in 0..level.rows() {
            let starts = &grid.starts[level.cells.start + row * level.columns..=level.cells.end];
            for first in (starts[0]..starts[level.columns]).step_by(S::f32s::LEN) {
                let mut search = Search::new(simd, grid, survivors, S::f32s::LEN);
                search.group_against_later_slots(level, row, starts, first);
                candidates += search.finish();
            }
        }
        // Between two levels, the coarser ball finds the finer.
        for slot in level.slots.clone().filter(|_| index > 0) {
            let mut search = Search::new(simd, grid, survivors, 1);
            let track = search.tracks.get(slot as usize);
            let (probe, swept) = (BallProbe { slot, track: track.splat(simd) }, search.swept_box(&track));
            search.scan_levels(&search.levels[..index], swept, &probe);
            candidates += search.finish();
        }
    }
    candidates
}

/// A search of a grid. Its parts are held as slices, so that they can stay in registers.
#[must_use = "its survivors are lost unless it is finished"]
pub(super) struct Search<'a, S> {
    simd: S,
    levels: &'a [Level],
    starts: &'a [u32],
    tracks: Track<&'a [f32]>,
    survivors: Room<'a>,
    candidates: u64,
}

impl<'a, S: Simd> Search<'a, S> {
    /// A search with up to `probes` balls or surfaces.
    #[inline(always)]
    pub fn new(simd: S, grid: &'a Grid, survivors: &'a mut Survivors, probes: usize) -> Self {
        let tracks = grid.tracks.arrays();
        // Each row may end in a part of a vector.
        let survivors = survivors.room_for(probes * (grid.rows_in_all + tracks.x.len() / S::f32s::LEN));
        Self { simd, levels: grid.levels(), starts: &grid.starts, tracks, survivors, candidates: 0 }
    }

    /// Returns how many pairs the grid offered.
    #[inline(always)]
    pub fn finish(self) -> u64 {
        self.survivors.close();
        self.candidates
    }

    /// Filters all balls against a surface, at the start of the window.
    #[inline(always)]
    pub fn around_surface(&mut self, probe: &SurfaceProbe) {
        self.scan_levels(self.levels, f32x4::load_array(self.simd, probe.edges), probe);
    }

    /// Filters a vector's worth of the balls of one row, from slot `first` on. Within a level, the earlier slot of a
    /// pair finds the later. `starts` begins with that row.
    #[inline(always)]
    fn group_against_later_slots(&mut self, level: &Level, row: usize, starts: &[u32], first: u32) {
        let (simd, tracks, columns) = (self.simd, self.tracks, level.columns);
        let count = ((starts[columns] - first) as usize).min(S::f32s::LEN);
        let group = tracks.load(simd, first as usize);
        let reach = group.radius + level.margin;
        let lefts = level.place(group.x + group.dx.min(0.0) - reach, level.last[0]).to_int::<S::i32s>();
        let rights = level.place(group.x + group.dx.max(0.0) + reach, level.last[0]).to_int::<S::i32s>();
        let bottoms = level.place(group.y + group.dy.max(0.0) + reach, level.last[1]).to_int::<S::i32s>() - row as i32;
        let is_in_row = S::mask32s::from_bitmask(simd, !(u64::MAX << count));

        // In their own row, all the balls are tested at once against the next slot, then the one after, and so on.
        let ends = S::i32s::from_fn(
            simd,
            #[inline(always)]
            |lane| starts[rights[lane] as usize + 1] as i32 - lane as i32,
        );
        let followers = is_in_row.select(ends - (first as i32 + 1), S::i32s::splat(simd, 0));
        self.candidates += followers.reduce_sum() as u64;
        for distance in 1..followers.reduce_max() + 1 {
            let others = first + distance as u32;
            let passing =
                coming_within_reach::<S>(&group, &tracks.load(simd, others as usize), S::f32s::splat(simd, 0.0));
            self.survivors.push_pairwise(first, others, (passing & followers.simd_ge(distance)).to_bitmask() as u32);
        }

        for below in 1.. {
            let reaching = (is_in_row & bottoms.simd_ge(below)).to_bitmask();
            if reaching == 0 {
                break;
            }
            let starts = &starts[below as usize * columns..];
            for lane in set_bits(reaching) {
                let slot = first + lane as u32;
                let probe = BallProbe { slot, track: tracks.get(slot as usize).splat(simd) };
                self.scan(&probe, starts[lefts[lane] as usize], starts[rights[lane] as usize + 1]);
            }
        }
    }

    /// The box that a disc sweeps in the window: left, top, right and bottom.
    #[inline(always)]
    fn swept_box(&self, &Track { x, y, dx, dy, radius }: &Track) -> f32x4<S> {
        let vector = |values| f32x4::load_array(self.simd, values);
        let (start, travel, outwards) = (vector([x, y, x, y]), vector([dx, dy, dx, dy]), vector(OUTWARDS));
        // Each edge comes from whichever end of the path lies further out.
        (travel * outwards).simd_gt(0.0).select(start + travel, start) + outwards * radius
    }

    /// Scans the cells where a ball began, if it can touch `area`.
    #[inline(always)]
    fn scan_levels(&mut self, levels: &[Level], area: f32x4<S>, probe: &impl Probe<S>) {
        for level in levels {
            if level.slots.len() <= FEW_BALLS {
                self.scan(probe, level.slots.start, level.slots.end);
                continue;
            }
            let widened = area + f32x4::load_array(self.simd, OUTWARDS) * level.margin;
            let span = level.place(widened, level.last).to_int::<i32x4<S>>();
            let [left, top, right, bottom] = [span[0] as usize, span[1] as usize, span[2] as usize, span[3] as usize];
            for row in top..bottom + 1 {
                let first = level.cells.start + row * level.columns;
                self.scan(probe, self.starts[first + left], self.starts[first + right + 1]);
            }
        }
    }

    #[inline(always)]
    fn scan(&mut self, probe: &impl Probe<S>, start: u32, end: u32) {
        self.candidates += u64::from(end.saturating_sub(start));
        probe.scan(self.simd, &self.tracks, start..end, &mut self.survivors);
    }
}
