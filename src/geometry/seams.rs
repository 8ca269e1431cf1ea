//! The joined edges of a periodic world.
//!
//! Along a periodic axis the plane is filled with *images* of the world, each a whole number of *laps* from it.

use super::{Feature, Rect, Shape, Vec2};

/// Along an axis with walls, nothing here changes anything.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Seams {
    /// The world's side along a periodic axis, and otherwise 0.
    period: Vec2,
    /// Half of that side, and otherwise infinite.
    half: Vec2,
    exist: bool,
}

/// The world itself, or one of the eight images around it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Image(pub u32);

impl Image {
    pub const HOME: Self = Self(0);
    pub const COUNT: u32 = 9;

    fn laps(self) -> [i64; 2] {
        [self.0 % 3, self.0 / 3].map(|digit| [0, 1, -1][digit as usize])
    }
}

impl Default for Seams {
    fn default() -> Self {
        Self::new(Vec2::ZERO, [false; 2])
    }
}

impl Seams {
    /// A search follows a shape for this many laps each way from its middle.
    const MOST_LAPS: f64 = 32.0;

    pub fn new(size: Vec2, periodic: [bool; 2]) -> Self {
        let or =
            |none: f64| Vec2::new(if periodic[0] { size.x } else { none }, if periodic[1] { size.y } else { none });
        Self { period: or(0.0), half: or(f64::INFINITY) * 0.5, exist: periodic != [false; 2] }
    }

    #[inline(always)]
    pub fn exist(&self) -> bool {
        self.exist
    }

    /// The world's side along a periodic axis, and otherwise 0.
    #[inline(always)]
    pub fn period(&self) -> Vec2 {
        self.period
    }

    /// Whether the world has a seam at this side, and not a wall.
    #[inline(always)]
    pub fn replace(&self, side: Feature) -> bool {
        (if matches!(side, Feature::Left | Feature::Right) { self.period.x } else { self.period.y }) > 0.0
    }

    /// The shift, of at most one lap, that makes `offset` shortest. Negating the one negates the other.
    #[inline(always)]
    pub fn shortening(&self, offset: Vec2) -> Vec2 {
        let along = |offset: f64, half: f64, period: f64| {
            (if offset < -half { period } else { 0.0 }) - (if offset > half { period } else { 0.0 })
        };
        Vec2::new(along(offset.x, self.half.x, self.period.x), along(offset.y, self.half.y, self.period.y))
    }

    /// The offset between two points of the world, by the shortest way.
    #[inline(always)]
    pub fn shortest(&self, offset: Vec2) -> Vec2 {
        if self.exist { offset + self.shortening(offset) } else { offset }
    }

    /// Whether either of two lengths spans the world along a periodic axis.
    #[inline(always)]
    pub fn are_spanned_by(&self, lengths: Vec2) -> bool {
        (lengths.x >= 2.0 * self.half.x) | (lengths.y >= 2.0 * self.half.y)
    }

    /// The image of `point` that is in the world, and how many laps from there `point` lies.
    #[inline(always)]
    pub fn wrap(&self, point: Vec2) -> (Vec2, [i64; 2]) {
        let along = |place: f64, period: f64| {
            if period == 0.0 || (0.0..period).contains(&place) {
                return (place, 0);
            }
            // Just below 0, the remainder rounds to the whole period.
            let inside = Some(place.rem_euclid(period)).filter(|&inside| inside < period).unwrap_or(0.0) + 0.0;
            (inside, ((place - inside) / period).round() as i64)
        };
        let ((x, across), (y, down)) = (along(point.x, self.period.x), along(point.y, self.period.y));
        (Vec2::new(x, y), [across, down])
    }

    #[inline(always)]
    pub fn length_of(&self, [across, down]: [i64; 2]) -> Vec2 {
        Vec2::new(across as f64 * self.period.x, down as f64 * self.period.y)
    }

    #[inline]
    pub fn shift_to(&self, image: Image) -> Vec2 {
        self.length_of(image.laps())
    }

    /// The world, and then the images that touch it.
    #[inline]
    pub fn images(&self) -> impl Iterator<Item = Image> + use<> {
        let [across, down] = [self.period.x, self.period.y].map(|period| if period > 0.0 { 3 } else { 1 });
        (0..down).flat_map(move |row| (0..across).map(move |column| Image(3 * row + column)))
    }

    /// Whether `area`, or one of the images that touch it, overlaps `other`.
    #[inline(always)]
    pub fn overlap(&self, area: &Rect, other: &Rect) -> bool {
        if !self.exist {
            return area.overlaps(other);
        }
        let across = |area: &Rect, other: &Rect, period: f64| {
            let meets = |shift: f64| (area.left + shift <= other.right) & (other.left <= area.right + shift);
            meets(0.0) | meets(period) | meets(-period)
        };
        across(area, other, self.period.x) & across(&area.transposed(), &other.transposed(), self.period.y)
    }

    /// The shifts that bring some of `area` into the world.
    pub fn shifts_of(&self, area: &Rect) -> impl Iterator<Item = Vec2> + use<> {
        self.shifts_onto(area, &Rect::spanning(Vec2::ZERO, self.period))
    }

    /// The shifts that bring some of `area` onto `target`, along the periodic axes.
    pub fn shifts_onto(&self, area: &Rect, target: &Rect) -> impl Iterator<Item = Vec2> + use<> {
        let laps = |least_shift: f64, greatest_shift: f64, period: f64| {
            if period == 0.0 {
                return 0..=0;
            }
            let (first, last) = (least_shift / period - 1e-9, greatest_shift / period + 1e-9);
            let middle = Some((first + last) / 2.0).filter(|middle| middle.is_finite());
            let middle = middle.unwrap_or(0_f64.max(first).min(last));
            (first.max(middle - Self::MOST_LAPS).ceil() as i64)..=(last.min(middle + Self::MOST_LAPS).floor() as i64)
        };
        let (seams, moves) = (*self, area.moves_that_meet(target));
        let (across, down) =
            (laps(moves.left, moves.right, self.period.x), laps(moves.top, moves.bottom, self.period.y));
        down.flat_map(move |down| across.clone().map(move |across| seams.length_of([across, down])))
    }

    /// The images of `shape` that may touch something which lies in the world, or within `margin` of it.
    pub fn images_of(&self, shape: Shape, margin: f64) -> impl Iterator<Item = Shape> + use<> {
        self.images_onto(shape, &Rect::spanning(Vec2::ZERO, self.period).grown(margin))
    }

    /// The images of `shape` that may touch something which lies in `target`.
    pub fn images_onto(&self, shape: Shape, target: &Rect) -> impl Iterator<Item = Shape> + use<> {
        let mut area = shape.search_box();
        // Of a large circle or rect, the images nearest to the world cover all that the others do.
        if self.exist && !matches!(shape, Shape::Segment(_)) {
            let middle = Some(area.center()).filter(|middle| middle.is_finite());
            let middle = middle.unwrap_or(area.nearest_point(Vec2::ZERO));
            area = Rect::spanning(middle - self.half * 2.0, middle + self.half * 2.0).clamped_to(&area);
        }
        self.shifts_onto(&area, target).map(move |shift| shape.moved(shift))
    }

    /// `area`, made endless along each periodic axis on which it covers the world.
    pub fn opened(&self, area: &Rect) -> Rect {
        let open = |low: f64, high: f64, period: f64| {
            if period > 0.0 && low <= 0.0 && high >= period { (f64::NEG_INFINITY, f64::INFINITY) } else { (low, high) }
        };
        let ((left, right), (top, bottom)) =
            (open(area.left, area.right, self.period.x), open(area.top, area.bottom, self.period.y));
        Rect::new(left, top, right, bottom)
    }

    /// `area`, cut off at the seams.
    pub fn confined(&self, area: &Rect) -> Rect {
        let start = |period: f64| if period > 0.0 { 0.0 } else { f64::NEG_INFINITY };
        area.clamped_to(&Rect::new(start(self.period.x), start(self.period.y), 2.0 * self.half.x, 2.0 * self.half.y))
    }
}
