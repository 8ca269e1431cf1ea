//! Finds the balls near a ball, whatever their sizes and however they are spread.
//!
//! Checks, generators and the rules of sleep use this index. It shares nothing with the grid that finds collisions, so it
//! can judge that.

use super::Ball;
use crate::geometry::{Rect, Seams, Vec2};

/// Ends a chain of balls.
const END: u32 = u32::MAX;

/// One hashed grid for each size class, into which balls can be inserted one by one.
pub(crate) struct DiscIndex {
    /// From the largest balls to the smallest.
    classes: Vec<SizeClass>,
    /// By ball id, the next ball in the same bucket.
    next: Vec<u32>,
    seams: Seams,
}

/// The balls whose radii share a power of two.
struct SizeClass {
    exponent: u16,
    max_radius: f64,
    origin: Vec2,
    cells_per_unit: f64,
    /// Rows of cells follow each other in `heads`, wrapping round, so neighbours stay close in memory.
    row_stride: usize,
    heads: Vec<u32>,
}

impl DiscIndex {
    /// An index that holds all of `balls`.
    pub fn of(balls: &[Ball]) -> Self {
        let mut index = Self::with_room_for(balls, &Rect::bounding(balls.iter().map(|ball| ball.position)));
        for (id, ball) in balls.iter().enumerate() {
            index.insert(id, ball);
        }
        index
    }

    /// An empty index for balls with the radii of `balls`. It is fastest if they come to lie within `bounds`.
    pub fn with_room_for(balls: &[Ball], bounds: &Rect) -> Self {
        // From the largest balls to the smallest: an exponent, how many have it, and their greatest radius.
        let mut census: Vec<(u16, usize, f64)> = Vec::new();
        for run in balls.chunk_by(|a, b| a.radius == b.radius) {
            let exponent = Self::size_class(run[0].radius);
            let place = census.partition_point(|class| class.0 > exponent);
            if census.get(place).is_none_or(|class| class.0 != exponent) {
                census.insert(place, (exponent, 0, 0.0));
            }
            census[place] = (exponent, census[place].1 + run.len(), census[place].2.max(run[0].radius));
        }
        let classes = census.into_iter().map(|(exponent, count, max_radius)| {
            let cells_per_unit = 0.25 / max_radius;
            SizeClass {
                exponent,
                max_radius,
                origin: bounds.top_left(),
                cells_per_unit,
                row_stride: (bounds.width() * cells_per_unit + 1.0) as usize | 1,
                heads: vec![END; count.next_power_of_two()],
            }
        });
        Self { classes: classes.collect(), next: vec![END; balls.len()], seams: Seams::default() }
    }

    /// This index, which then also finds balls across `seams`. Their centres must lie in the world.
    pub fn across(self, seams: Seams) -> Self {
        Self { seams, ..self }
    }

    /// A number that rises by one each time the radius doubles.
    pub fn size_class(radius: f64) -> u16 {
        (radius.abs().to_bits() >> 52) as u16
    }

    /// Makes room for one more id, if there is a grid for balls of about this radius.
    pub fn try_grow(&mut self, radius: f64) -> bool {
        self.next.push(END);
        let class = self.classes.iter_mut().find(|class| class.exponent == Self::size_class(radius));
        class.map(|class| class.max_radius = class.max_radius.max(radius)).is_some()
    }

    /// Adds a ball whose radius the index was given room for.
    pub fn insert(&mut self, id: usize, ball: &Ball) {
        self.next[id] = std::mem::replace(Self::head_for(&mut self.classes, ball), id as u32);
    }

    /// Takes out a ball, which must be as it was inserted.
    pub fn remove(&mut self, id: usize, ball: &Ball) {
        let (after, mut link) = (self.next[id], Self::head_for(&mut self.classes, ball));
        while *link != id as u32 {
            let earlier = *link as usize;
            link = &mut self.next[earlier];
        }
        *link = after;
    }

    fn head_for<'a>(classes: &'a mut [SizeClass], ball: &Ball) -> &'a mut u32 {
        let exponent = Self::size_class(ball.radius);
        let class = classes.iter_mut().find(|class| class.exponent == exponent).expect("room was made for it");
        let (column, row) = class.cell(ball.position);
        let bucket = class.bucket(column, row);
        &mut class.heads[bucket]
    }

    /// Whether `test` holds for some ball near `ball`. Every ball that touches it is tried, some maybe twice.
    pub fn any_near(&self, ball: &Ball, mut test: impl FnMut(usize) -> bool) -> bool {
        self.classes.iter().any(|class| self.any_in_class(class, ball, &mut test))
    }

    /// Visits at least the balls that touch `ball`, some maybe twice.
    pub fn for_each_near(&self, ball: &Ball, mut visit: impl FnMut(usize)) {
        self.any_near(ball, |id| {
            visit(id);
            false
        });
    }

    /// Visits at least the touching balls of `ball`'s size class and larger, which over all balls covers every pair.
    pub fn for_each_no_smaller_near(&self, ball: &Ball, mut visit: impl FnMut(usize)) {
        let exponent = Self::size_class(ball.radius);
        for class in self.classes.iter().take_while(|class| class.exponent >= exponent) {
            self.any_in_class(class, ball, &mut |id| {
                visit(id);
                false
            });
        }
    }

    fn any_in_class(&self, class: &SizeClass, ball: &Ball, test: &mut impl FnMut(usize) -> bool) -> bool {
        let area = Rect::around(ball.position, ball.radius + class.max_radius);
        match self.seams.exist() {
            true => self.seams.shifts_of(&area).any(|shift| self.any_within(class, &area.moved(shift), test)),
            false => self.any_within(class, &area, test),
        }
    }

    fn any_within(&self, class: &SizeClass, area: &Rect, test: &mut impl FnMut(usize) -> bool) -> bool {
        let mut any_in_bucket = |bucket: usize| {
            let mut id = class.heads[bucket];
            while id != END && !test(id as usize) {
                id = self.next[id as usize];
            }
            id != END
        };
        let (left, top) = class.cell(area.top_left());
        let (right, bottom) = class.cell(Vec2::new(area.right, area.bottom));
        let cells = (right - left + 1).saturating_mul(bottom - top + 1);
        if cells >= class.heads.len() {
            return (0..class.heads.len()).any(any_in_bucket);
        }
        (top..bottom + 1).any(|row| (left..right + 1).any(|column| any_in_bucket(class.bucket(column, row))))
    }
}

impl SizeClass {
    fn cell(&self, point: Vec2) -> (usize, usize) {
        // The casts saturate, which keeps far points in order, and leaves room to add one.
        let index = |scaled: f64| (scaled as usize).min(usize::MAX / 2);
        let scaled = (point - self.origin) * self.cells_per_unit;
        (index(scaled.x), index(scaled.y))
    }

    fn bucket(&self, column: usize, row: usize) -> usize {
        row.wrapping_mul(self.row_stride).wrapping_add(column) & (self.heads.len() - 1)
    }
}
