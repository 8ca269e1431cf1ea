//! The sizes, counts and warnings that a race asks of boxes, frames and recordings.

use super::{Aabb, Frame, Layers, Pair, Recording};

/// A box is blurred if one step of an `f32` is more than this share of its side.
const MOST_BLUR: f64 = 0.01;
/// A box is an outlier if it lies this many times as far from the middle as all but a hundredth of them.
const OUTLYING: f32 = 20.0;

impl Aabb {
    pub(crate) fn union(self, other: Self) -> Self {
        let (left, top) = (self.left.min(other.left), self.top.min(other.top));
        Self::new(left, top, self.right.max(other.right), self.bottom.max(other.bottom))
    }

    /// The width and the height.
    pub(crate) fn size(&self) -> [f64; 2] {
        [f64::from(self.right) - f64::from(self.left), f64::from(self.bottom) - f64::from(self.top)]
    }

    /// The part that lies in `bounds`, if any.
    pub(crate) fn within(&self, bounds: &Self) -> Option<Self> {
        let (left, top) = (self.left.max(bounds.left), self.top.max(bounds.top));
        self.overlaps(bounds)
            .then(|| Self::new(left, top, self.right.min(bounds.right), self.bottom.min(bounds.bottom)))
    }

    pub(crate) fn longer_side(&self) -> f64 {
        let [width, height] = self.size();
        width.max(height)
    }
}

impl Frame {
    /// The number of boxes, without the copies at seams.
    pub(crate) fn original_count(&self) -> usize {
        self.boxes.len() - self.originals.len()
    }

    /// The number of queries, without the copies at seams.
    pub(crate) fn query_count(&self) -> usize {
        self.queries.len() - self.query_originals.len()
    }

    pub(crate) fn statics(&self) -> &[Aabb] {
        self.layers().map_or(&[], Layers::statics)
    }

    /// The boxes and the statics.
    pub(crate) fn index_count(&self) -> usize {
        self.boxes.len() + self.statics().len()
    }

    /// A box or a static.
    pub(super) fn aabb_of(&self, index: u32) -> Aabb {
        *self.boxes.get(index as usize).unwrap_or_else(|| &self.statics()[index as usize - self.boxes.len()])
    }

    /// How many groups of layers it has boxes in, and at least one.
    pub(crate) fn group_count(&self) -> usize {
        let Some(layers) = self.layers() else { return 1 };
        let groups = (0..self.boxes.len() as u32).map(|index| layers.table.group_of[usize::from(self.layer_of(index))]);
        groups.collect::<rustc_hash::FxHashSet<_>>().len().max(1)
    }

    /// Whether it has layers, statics or queries.
    pub(crate) fn is_game(&self) -> bool {
        self.layers.is_some() || !self.queries.is_empty()
    }

    /// Whether the layers of two boxes or statics pair.
    pub(super) fn wants(&self, [a, b]: Pair) -> bool {
        self.layers().is_none_or(|layers| layers.pair(self.layer_of(a), self.layer_of(b)))
    }

    pub(super) fn has_copies(&self) -> bool {
        !(self.originals.is_empty() && self.query_originals.is_empty())
            || self.layers().is_some_and(|layers| !layers.static_originals.is_empty())
    }

    /// The index of the box, static or query that this one is a copy of, or else its own. Queries follow the statics.
    pub(super) fn original_of(&self, index: u32) -> u32 {
        let (originals, first, end) = match self.layers() {
            _ if index as usize >= self.index_count() => {
                (&self.query_originals[..], self.index_count(), self.index_count() + self.queries.len())
            }
            Some(layers) if index as usize >= self.boxes.len() => {
                (&layers.static_originals[..], self.boxes.len(), self.index_count())
            }
            _ => (&self.originals[..], 0, self.boxes.len()),
        };
        let copy = (index as usize + originals.len()).checked_sub(end);
        copy.and_then(|copy| originals.get(copy)).map_or(index, |original| first as u32 + original)
    }

    /// The box around all the boxes.
    pub(crate) fn bounds(&self) -> Aabb {
        self.boxes.iter().copied().reduce(Aabb::union).unwrap_or_default()
    }

    /// Every `stride`th box, static and query.
    pub(crate) fn thinned(&self, stride: usize) -> Self {
        fn thin<T: Copy>(items: &[T], stride: usize) -> Vec<T> {
            items.iter().step_by(stride).copied().collect()
        }
        Self {
            boxes: thin(&self.boxes, stride),
            units: thin(&self.units, stride),
            centers: thin(&self.centers, stride),
            layer_by_box: thin(&self.layer_by_box, stride),
            layers: self
                .layers
                .clone()
                .map(|layers| Layers { statics: thin(&layers.statics, stride).into(), ..layers }),
            queries: thin(&self.queries, stride),
            ..Self::default()
        }
    }

    /// The least cell size at which a search of nine cells around each centre cannot miss a pair, wherever the boxes lie.
    pub(crate) fn safe_cell_size(&self) -> f64 {
        let reach = |(aabb, &[x, y]): (&Aabb, &[f32; 2])| {
            let gaps =
                aabb.edges().into_iter().zip([x, y, x, y]).map(|(edge, center)| f64::from(edge) - f64::from(center));
            gaps.map(f64::abs).fold(0.0, f64::max)
        };
        2.0 * self.boxes.iter().zip(&self.centers).map(reach).fold(0.0, f64::max)
    }
}

impl Recording {
    /// Without the copies at seams.
    pub(crate) fn box_count(&self) -> usize {
        self.frames().iter().map(Frame::original_count).sum()
    }

    /// With the copies at seams.
    pub(crate) fn row_count(&self) -> usize {
        self.frames().iter().map(|frame| frame.boxes().len()).sum()
    }

    /// Without the copies at seams.
    pub(crate) fn static_count(&self) -> usize {
        let layers = self.frames().first().and_then(Frame::layers);
        layers.map_or(0, |layers| layers.statics.len() - layers.static_originals.len())
    }

    /// What the input calls a box or a static of `frame`.
    pub(super) fn id_at(&self, frame: &Frame, index: u32) -> String {
        let index = frame.original_of(index) as usize;
        frame
            .units()
            .get(index)
            .map_or_else(|| self.given_statics[index - frame.boxes.len()].0.clone(), |&unit| self.id_of(unit))
    }

    /// The mean and the greatest diameter of the balls.
    pub(crate) fn diameters(&self) -> [f64; 2] {
        [self.diameters[0] / self.box_count().max(1) as f64, self.diameters[1]]
    }

    /// What the input calls a unit.
    pub(crate) fn id_of(&self, unit: u32) -> String {
        self.ids.get(unit as usize).cloned().unwrap_or_else(|| unit.to_string())
    }

    /// What would distort a race, in words for the user.
    pub(crate) fn warnings(&self) -> Vec<String> {
        let first = |find: fn(&Frame) -> Option<usize>| {
            self.frames().iter().enumerate().find_map(|(place, frame)| {
                Some(format!("id {} in frame {}", self.id_at(frame, find(frame)? as u32), self.numbers[place]))
            })
        };
        let blurred = first(|frame| frame.boxes().iter().position(is_blurred)).map(|ball| {
            format!("{ball} is so far from the origin that f32 coordinates widen its box, which can add pairs; move the origin closer")
        });
        let outlier = first(outlier)
            .map(|ball| format!("{ball} lies far from nearly all others, and a dense grid must span the gap"));
        let empty = (self.box_count() == 0).then(|| "it has no balls".into());
        [blurred, outlier, empty].into_iter().flatten().collect()
    }
}

fn is_blurred(aabb: &Aabb) -> bool {
    let furthest = aabb.edges().into_iter().fold(0.0, |furthest, edge| edge.abs().max(furthest));
    let (step, side) = (f64::from(furthest.next_up() - furthest), aabb.longer_side());
    // A point's box is one step wide at most, and has no size to distort.
    side > step && step > MOST_BLUR * side
}

fn outlier(frame: &Frame) -> Option<usize> {
    let centers = Some(&frame.centers).filter(|centers| centers.len() > 100)?;
    let ranked = |mut values: Vec<f32>, rank| *values.select_nth_unstable_by(rank, f32::total_cmp).1;
    let [x, y] = [0, 1].map(|axis| ranked(centers.iter().map(|center| center[axis]).collect(), centers.len() / 2));
    let distances = || centers.iter().map(|center| (center[0] - x).abs().max((center[1] - y).abs()));
    let usual = ranked(distances().collect(), centers.len() * 99 / 100 - 1);
    distances().position(|distance| distance > OUTLYING * usual)
}
