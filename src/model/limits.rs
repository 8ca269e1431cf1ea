//! The stated limits on input. Each is far above real use; docs/scenes.md lists them for users.

use std::ops::RangeInclusive;

/// Ball ids share 32 bits with surface codes.
pub const BALLS: usize = 200_000_000;
pub const RECTS: usize = 20_000_000;
pub const SEGMENTS: usize = 8_000_000;
/// The world's width and height.
pub const WORLD_SIDE: RangeInclusive<f64> = 1e-12..=1e15;
/// A rect may reach past the walls, up to this far from the origin.
pub const COORDINATE: f64 = 1e18;
/// A segment's ends and radius, in lengths of the world's longer side. Further ends would blur the part that is inside.
pub const SEGMENT_REACH: f64 = 100.0;
/// The least radius as a share of the world's longer side. Below it, a position cannot resolve the ball.
pub const RELATIVE_RADIUS: f64 = 1e-11;
/// A periodic side is at least this many of the greatest diameter, so that two balls touch in one way only.
pub const PERIODIC_DIAMETERS: f64 = 3.0;
/// How far an obstacle may reach past a seam, as a share of the periodic side. A ball's radius takes up to a sixth more.
pub const SEAM_OVERHANG: f64 = 0.75;
pub const MASS: RangeInclusive<f64> = 1e-60..=1e60;
/// Each component of a velocity that is given to a ball. Collisions can raise it further.
pub const SPEED: f64 = 1e30;
/// The kinetic energy of all the balls, which limits the speeds in files, since no collision raises it. The most balls
/// of the greatest mass and speed stay below it.
pub const KINETIC_ENERGY: f64 = 1e130;
/// Each component of gravity.
pub const GRAVITY: f64 = 1e20;
pub const DT: RangeInclusive<f64> = 1e-20..=1e9;
/// A start may overlap this much, as depth over the sum of the radii, because other tools round.
pub const START_OVERLAP: f64 = 0.001;
/// A scene file. More balls than fit in this belong in a table.
pub const SCENE_BYTES: u64 = 64 << 20;
/// A table or an XYZ file. The most balls that can be saved still fit.
pub const TABLE_BYTES: u64 = 64 << 30;
/// How often a ball of a scene may cross the world in one step. A hundredth of this already wedges a lone ball, and among
/// many balls the wedge would take minutes to find.
pub const CROSSINGS_PER_STEP: f64 = 1e8;
/// The substeps that one step may be cut into.
pub const SUBSTEPS: f64 = 100_000.0;
/// How far an obstacle goes along a periodic axis in a substep. With half of its length, that is [`SEAM_OVERHANG`].
pub const LAPS_PER_SUBSTEP: f64 = 0.25;
/// The `kT` of a thermal wall.
pub const TEMPERATURE: f64 = 1e60;
pub const EMITTERS: usize = 10_000;
/// A browser's tab holds no more.
pub const BALLS_IN_A_TAB: usize = 1_000_000;
