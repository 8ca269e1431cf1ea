//! A bounding-volume tree whose leaves are grids or single obstacles.
//!
//! The box around a long slope is nearly all empty, so each node also has a slab: the strip between two parallel lines
//! that holds its obstacles.

use super::grid::ObstacleGrid;
use super::key::ObstacleKey;
use crate::geometry::{Feature, Obstacle, Rect, Vec2};
use crate::model::Obstacles;

/// Below the root, fewer obstacles than this get no grid.
const LEAST_IN_A_GRID: usize = 32;
/// A root's grid has this many more cells, so that even a few long slopes are each near few balls.
const ROOT_SPARE_CELLS: usize = 4096;
/// From this depth on, parts are cut into equal numbers, which bounds the depth for any spread.
const UNEVEN_DEPTH: usize = 40;

#[derive(Clone, Debug)]
pub(super) struct Tree {
    pub root: Node,
    /// How many obstacles it was built with.
    pub len: usize,
}

#[derive(Clone, Debug)]
pub(super) struct Node {
    bounds: Rect,
    content: Content,
}

#[derive(Clone, Debug)]
enum Content {
    Grid(Box<ObstacleGrid>),
    One(Slab, ObstacleKey),
    Halves(Slab, Box<[Node; 2]>),
}

/// The points whose product with `across` lies in `range`.
#[derive(Clone, Copy, Debug)]
struct Slab {
    across: Vec2,
    range: Projection,
}

#[derive(Clone, Copy, Debug)]
struct Projection {
    low: f64,
    high: f64,
}

impl Tree {
    /// `None` if there are no keys.
    pub fn new(keys: Vec<ObstacleKey>, all: &Obstacles, world: &Rect) -> Option<Self> {
        Self::from_depth(0, keys, all, world)
    }

    /// A tree of `all` that is quick to build, because it lacks the spare cells of a root.
    pub fn short_lived(all: &Obstacles, world: &Rect) -> Option<Self> {
        Self::from_depth(1, ObstacleKey::all_in(all).collect(), all, world)
    }

    fn from_depth(depth: usize, mut keys: Vec<ObstacleKey>, all: &Obstacles, world: &Rect) -> Option<Self> {
        let len = Some(keys.len()).filter(|&len| len > 0)?;
        let spacing = bounds_of(&keys, all).clamped_to(world).size().max_abs() / len as f64;
        Some(Self { root: Builder { all, world, spacing }.node(&mut keys, depth), len })
    }

    /// This tree once `removed` has gone. Its boxes stay as large as they were.
    pub fn without(self, removed: ObstacleKey) -> Option<Self> {
        Some(Self { root: self.root.without(removed)?, ..self })
    }

    /// Visits at least the obstacles that touch `area`, each once.
    #[inline(always)]
    pub fn for_each_near(&self, area: &Rect, mut visit: impl FnMut(ObstacleKey)) {
        match &self.root.content {
            // This is the usual case, and is worth inlining into the engine's loops.
            Content::Grid(grid) => grid.for_each_near(area, &mut visit),
            _ => self.root.for_each_near(area, &mut visit),
        }
    }
}

impl Node {
    #[inline(always)]
    fn may_touch(&self, area: &Rect) -> bool {
        self.bounds.overlaps(area)
            && match &self.content {
                Content::Grid(_) => true,
                Content::One(slab, _) | Content::Halves(slab, _) => slab.overlaps(&area.clamped_to(&self.bounds)),
            }
    }

    #[inline(always)]
    fn for_each_near(&self, area: &Rect, visit: &mut impl FnMut(ObstacleKey)) {
        if self.may_touch(area) {
            self.descend(area, visit);
        }
    }

    fn descend(&self, area: &Rect, visit: &mut impl FnMut(ObstacleKey)) {
        match &self.content {
            Content::Grid(grid) => grid.for_each_near(area, visit),
            Content::One(_, key) => visit(*key),
            Content::Halves(_, halves) => halves.iter().for_each(|half| half.for_each_near(area, visit)),
        }
    }

    /// Takes the tests that a search of `area` would make from `budget`. Returns false if that runs out.
    pub fn spend_on_search(&self, area: &Rect, budget: &mut usize) -> bool {
        let cost = match &self.content {
            _ if !self.may_touch(area) => 0,
            Content::Grid(grid) => grid.cost_of_search(area),
            Content::One(..) => 1,
            Content::Halves(_, halves) => return halves.iter().all(|half| half.spend_on_search(area, budget)),
        };
        budget.checked_sub(cost).map(|left| *budget = left).is_some()
    }

    fn without(self, removed: ObstacleKey) -> Option<Self> {
        let content = match self.content {
            Content::Grid(mut grid) => {
                grid.remove(removed);
                Some(grid).filter(|grid| !grid.is_empty()).map(Content::Grid)?
            }
            Content::One(slab, key) => Content::One(slab, key.after_removal_of(removed)?),
            Content::Halves(slab, halves) => match halves.map(|half| half.without(removed)) {
                [Some(first), Some(second)] => Content::Halves(slab, [first, second].into()),
                [first, second] => return first.or(second),
            },
        };
        Some(Self { content, ..self })
    }
}

impl Slab {
    /// `area` must be finite.
    #[inline(always)]
    fn overlaps(&self, area: &Rect) -> bool {
        let (middle, reach) = (self.across.dot(area.center()), self.across.abs().dot(area.size()) / 2.0);
        (self.range.low <= middle + reach) & (middle - reach <= self.range.high)
    }
}

impl Projection {
    const EMPTY: Self = Self { low: f64::INFINITY, high: f64::NEG_INFINITY };

    fn including(self, value: f64) -> Self {
        Self { low: self.low.min(value), high: self.high.max(value) }
    }

    fn length(self) -> f64 {
        self.high - self.low
    }

    /// What `obstacles` cover along a unit `direction`.
    fn covered_by(obstacles: impl Iterator<Item = Obstacle>, direction: Vec2) -> Self {
        let extremes = |obstacle| match obstacle {
            Obstacle::Rect(rect) => Feature::CORNERS.map(|corner| direction.dot(rect.corner(corner))),
            Obstacle::Segment(segment) => {
                let (from, to, radius) = (direction.dot(segment.from), direction.dot(segment.to), segment.radius);
                [from - radius, from + radius, to - radius, to + radius]
            }
        };
        obstacles.flat_map(extremes).fold(Self::EMPTY, Self::including)
    }
}

struct Builder<'a> {
    all: &'a Obstacles,
    world: &'a Rect,
    /// No search is taken to be smaller than this, so a part that is thinner gains nothing from a cut along it.
    spacing: f64,
}

impl Builder<'_> {
    fn node(&self, keys: &mut [ObstacleKey], depth: usize) -> Node {
        let bounds = bounds_of(keys, self.all);
        let may_have_grid = depth == 0 || keys.len() >= LEAST_IN_A_GRID;
        let (covered, spare_cells) = (bounds.clamped_to(self.world), if depth == 0 { ROOT_SPARE_CELLS } else { 0 });
        if may_have_grid && let Some(grid) = ObstacleGrid::unless_crowded(keys, self.all, &covered, spare_cells) {
            return Node { bounds, content: Content::Grid(grid.into()) };
        }

        let along = self.direction_of_longest(keys);
        let [lengthwise, crosswise] =
            [along, along.turned()].map(|direction| Projection::covered_by(obstacles(keys, self.all), direction));
        let rounding = 1e-14 * (bounds.top_left().sum_abs() + bounds.size().sum_abs());
        let range = Projection { low: crosswise.low - rounding, high: crosswise.high + rounding };
        let slab = Slab { across: along.turned(), range };
        if let [key] = *keys {
            return Node { bounds, content: Content::One(slab, key) };
        }
        let size = Vec2::new(lengthwise.length() + self.spacing, crosswise.length() + self.spacing);
        let middle = self.partition(keys, along, size, depth);
        let halves = <[_; 2]>::from(keys.split_at_mut(middle)).map(|half| self.node(half, depth + 1));
        Node { bounds, content: Content::Halves(slab, halves.into()) }
    }

    /// It is level for a rect or a peg.
    fn direction_of_longest(&self, keys: &[ObstacleKey]) -> Vec2 {
        let length = |obstacle: &Obstacle| span_of(obstacle).max_abs();
        let axis = match obstacles(keys, self.all).max_by(|a, b| length(a).total_cmp(&length(b))) {
            Some(Obstacle::Segment(segment)) => segment.axis(),
            _ => None,
        };
        // The square of a tiny length underflows, and then the direction is not a unit.
        axis.filter(|&(_, length)| length > 1e-100).map_or(Vec2::new(1.0, 0.0), |(along, _)| along)
    }

    /// Puts the keys in two parts, and returns the length of the first. It cuts by what differs most among them, as a
    /// share of their joint `size`: the place or the span, lengthwise or crosswise. That parts the far from the near, the
    /// long from the short, and one slope from another.
    fn partition(&self, keys: &mut [ObstacleKey], along: Vec2, size: Vec2, depth: usize) -> usize {
        let traits_of = |key: &ObstacleKey| {
            let obstacle = key.obstacle_in(self.all);
            let (place, span) = (obstacle.bounds().center(), span_of(&obstacle));
            // Spans count double, since one long obstacle makes a whole part large.
            let span = span * 2_f64.copysign(along.dot(span));
            [place, span].map(|vector| [along.dot(vector) / size.x, along.turned().dot(vector) / size.y])
        };
        let mut ranges = [Projection::EMPTY; 4];
        for traits in keys.iter().map(traits_of) {
            ranges = std::array::from_fn(|which| ranges[which].including(traits.as_flattened()[which]));
        }
        let widest = (0..4).max_by(|&a, &b| ranges[a].length().total_cmp(&ranges[b].length())).unwrap_or_default();
        let value = |key: &ObstacleKey| traits_of(key).as_flattened()[widest];

        // A cut through the middle of the range splits off whatever lies far from the rest.
        let cut = ranges[widest].low.midpoint(ranges[widest].high);
        let below = keys.iter().filter(|key| value(key) < cut).count();
        let middle = if depth < UNEVEN_DEPTH && (1..keys.len()).contains(&below) { below } else { keys.len() / 2 };
        keys.select_nth_unstable_by(middle, |a, b| value(a).total_cmp(&value(b)));
        middle
    }
}

fn obstacles(keys: &[ObstacleKey], all: &Obstacles) -> impl Iterator<Item = Obstacle> {
    keys.iter().map(|key| key.obstacle_in(all))
}

fn bounds_of(keys: &[ObstacleKey], all: &Obstacles) -> Rect {
    obstacles(keys, all).fold(Rect::NOWHERE, |bounds, obstacle| bounds.union(&obstacle.bounds()))
}

/// From one end or corner to the other.
fn span_of(obstacle: &Obstacle) -> Vec2 {
    match obstacle {
        Obstacle::Segment(segment) if segment.from != segment.to => segment.to - segment.from,
        _ => obstacle.bounds().size(),
    }
}
