//! Brings a file's coordinates and a world together: by an offset for the file, or by a world made to fit it.

use crate::formats::xyz::Cell;
use crate::geometry::{Rect, Vec2};
use crate::model::{Ball, limits};

/// A fitted world keeps a file's coordinates unless the origin is more than this many times its size away.
const FURTHEST_ORIGIN: f64 = 10.0;

/// Separation needs this many times the area of the squares around the balls.
const SPREADING_ROOM: f64 = 1.5;

/// The offset that brings all of `bounds` into `world`, if there is one.
pub(super) fn offset_into(bounds: &Rect, world: &Rect) -> Option<Vec2> {
    let fits = |offset: &Vec2| bounds.moved(*offset).clamped_to(world) == bounds.moved(*offset);
    let centring = world.center() - bounds.center();
    let rounded = Vec2::new(centring.x.round(), centring.y.round()) + Vec2::ZERO;
    // An origin at the centre, one at the middle of a side, and then any other.
    let Vec2 { x, y } = world.center();
    let offsets = [Vec2::new(x, y), Vec2::new(x, 0.0), Vec2::new(0.0, y), Vec2::new(x, 2.0 * y), rounded, centring];
    offsets.into_iter().find(fits)
}

/// The part of the plane to make the world of `balls`. Along a periodic axis that is the `cell` of their file, so
/// there is none if that has no bounds.
///
/// With `must_spread`, there is also room to separate them, however they are heaped.
pub(super) fn world_around(balls: &[Ball], cell: &Cell, must_spread: bool) -> Option<Rect> {
    let periodic = cell.periodic.unwrap_or_default();
    if periodic == [false; 2] {
        return Some(walls_around(balls, cell.bounds, must_spread));
    }
    // Where the balls lie along a periodic axis has no bearing on the walls.
    let (bounds, pick) = (cell.bounds?, |axis: usize, own: f64, other: f64| if periodic[axis] { own } else { other });
    let centred = |ball: &Ball| {
        let (middle, Vec2 { x, y }) = (bounds.center(), ball.position);
        Ball::new(Vec2::new(pick(0, middle.x, x), pick(1, middle.y, y)), ball.radius)
    };
    let walls = walls_around(&balls.iter().map(centred).collect::<Vec<_>>(), Some(bounds), false);
    let (left, right) = (pick(0, bounds.left, walls.left), pick(0, bounds.right, walls.right));
    Some(Rect::new(left, pick(1, bounds.top, walls.top), right, pick(1, bounds.bottom, walls.bottom)))
}

/// It is `cell`, if that holds the balls.
fn walls_around(balls: &[Ball], cell: Option<Rect>, must_spread: bool) -> Rect {
    let core = |ball: &Ball| Rect::around(ball.position, ball.radius * (1.0 - limits::START_OVERLAP));
    let Some(covered) = balls.iter().map(core).reduce(|covered, disc| covered.union(&disc)) else {
        return cell.unwrap_or(Rect::new(0.0, 0.0, 1.0, 1.0));
    };
    if let Some(cell) = cell.filter(|cell| covered.clamped_to(cell) == covered) {
        return cell;
    }
    // Walls that touched the outermost balls could wedge them.
    let margin = 2.0 * balls.iter().map(|ball| ball.radius).fold(0.0, f64::max);
    let roomy = Rect::bounding(balls.iter().map(|ball| ball.position)).grown(1.5 * margin);
    let areas: f64 = balls.iter().map(|ball| 4.0 * ball.radius * ball.radius).sum();
    let is_cramped = must_spread && roomy.area() < SPREADING_ROOM * areas;
    let square = Rect::around(roomy.center(), (SPREADING_ROOM * areas).sqrt() / 2.0);
    let roomy = if is_cramped { roomy.union(&square) } else { roomy };
    let keeps_origin = |edge: f64| !is_cramped && (0.0..=FURTHEST_ORIGIN * roomy.size().max_abs()).contains(&edge);
    Rect {
        left: if keeps_origin(covered.left) { 0.0 } else { roomy.left },
        top: if keeps_origin(covered.top) { 0.0 } else { roomy.top },
        ..roomy
    }
}
