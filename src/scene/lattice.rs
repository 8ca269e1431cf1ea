//! The roomiest lattice of a given number of sites in a rect.

use crate::geometry::{Rect, Vec2};

/// Rows of evenly spaced sites, with every other row shifted by half a space or not at all.
#[derive(Clone, Copy, Debug)]
pub(super) struct Lattice {
    area: Rect,
    rows: usize,
    /// Half spaces across a row. If it is even, the shifted rows have one site fewer.
    half_spaces: usize,
    is_staggered: bool,
    /// Whether the rows run down rather than across.
    is_transposed: bool,
    /// Whether one more pitch leads back to the first site, along a row and from row to row.
    wraps: [bool; 2],
}

impl Lattice {
    /// The lattice with at least `sites` sites in `area` whose nearest sites are furthest apart. Along an axis that
    /// `wraps`, it joins up with itself.
    pub fn roomiest(area: &Rect, wraps: [bool; 2], sites: usize) -> Self {
        let half_spaces = 2 * (sites - 1) + usize::from(wraps[0]);
        let mut best = Self { area: *area, rows: 1, half_spaces, is_staggered: false, is_transposed: false, wraps };
        for (area, wraps, is_transposed) in [(*area, wraps, false), (area.transposed(), [wraps[1], wraps[0]], true)] {
            let square_rows = ((sites as f64 * area.height() / area.width()).sqrt() as usize).min(sites);
            for rows in (square_rows / 2).max(1)..=(2 * square_rows + 2).min(sites) {
                let whole_spaces = 2 * sites.div_ceil(rows) - 2;
                let unstaggered = whole_spaces + usize::from(wraps[0]);
                for (half_spaces, is_staggered) in
                    [(unstaggered, false), (whole_spaces, true), (whole_spaces + 1, true)]
                {
                    let lattice = Self { area, rows, half_spaces, is_staggered, is_transposed, wraps };
                    if lattice.joins_up()
                        && lattice.site_count() >= sites
                        && lattice.least_distance() > best.least_distance()
                    {
                        best = lattice;
                    }
                }
            }
        }
        best
    }

    fn joins_up(&self) -> bool {
        let [across, down] = self.wraps;
        !((across && self.half_spaces.is_multiple_of(2)) || (down && self.is_staggered && self.rows % 2 == 1))
    }

    fn site_count(&self) -> usize {
        let shifted_rows = if self.is_staggered { self.rows / 2 } else { 0 };
        (self.rows - shifted_rows) * (self.half_spaces / 2 + 1) + shifted_rows * self.half_spaces.div_ceil(2)
    }

    /// Half a space across, and a whole row down.
    fn pitch(&self) -> Vec2 {
        let across = self.half_spaces + usize::from(self.wraps[0]);
        let down = self.rows - 1 + usize::from(self.wraps[1]);
        Vec2::new(self.area.width() / across.max(1) as f64, self.area.height() / down.max(1) as f64)
    }

    /// The distance between the nearest two sites.
    pub fn least_distance(&self) -> f64 {
        let pitch = self.pitch();
        let neighbours = [
            (self.half_spaces >= 2, 2.0 * pitch.x),
            (self.rows >= 2, if self.is_staggered { pitch.length() } else { pitch.y }),
            (self.rows >= 3, 2.0 * pitch.y),
        ];
        neighbours.into_iter().filter(|&(exists, _)| exists).map(|(_, distance)| distance).fold(f64::INFINITY, f64::min)
    }

    pub fn sites(&self) -> impl Iterator<Item = Vec2> {
        let pitch = self.pitch();
        (0..self.rows).flat_map(move |row| {
            let first = usize::from(self.is_staggered) * (row % 2);
            (first..=self.half_spaces).step_by(2).map(move |across| {
                let site = self.area.top_left() + Vec2::new(across as f64 * pitch.x, row as f64 * pitch.y);
                if self.is_transposed { site.transposed() } else { site }
            })
        })
    }
}
