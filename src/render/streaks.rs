//! The path that each ball has covered since the last frame, so that its trail has no gaps.

use rustc_hash::FxHashMap;

use super::coloring::BallColors;
use super::palette::{Rgba, with_opacity};
use super::shapes::ShapePainter;
use crate::geometry::{Segment, Vec2};

#[derive(Default)]
pub(super) struct Streaks {
    /// By serial number, where each trail ends so far.
    ends: FxHashMap<u64, TrailPoint>,
    /// By serial number, as the ball is drawn now.
    balls: FxHashMap<u64, DrawnBall>,
}

#[derive(Clone, Copy)]
struct TrailPoint {
    position: Vec2,
    time: f64,
}

#[derive(Clone, Copy)]
struct DrawnBall {
    position: Vec2,
    radius: f64,
    color: Rgba,
}

impl Streaks {
    pub fn clear(&mut self) {
        self.ends.clear();
    }

    /// Draws each ball's path from the time `since`, by way of its turns, to where it is now. Older parts are
    /// already faded, by the factor `kept_per_step` for each step of their age, so that slow frames leave no bands.
    pub fn draw(&mut self, painter: &mut ShapePainter, colors: &BallColors, since: f64, kept_per_step: f64) {
        let picture = painter.picture;
        self.balls.clear();
        for run in picture.world_view.balls.runs(|_| true) {
            for stored in run.iter() {
                let (position, color) = (picture.position_of(&stored), colors.color(&stored, run.tile));
                self.balls.insert(
                    picture.world_view.serial_of(&stored),
                    DrawnBall { position, radius: stored.ball.radius, color },
                );
            }
        }
        self.ends.retain(|serial, _| self.balls.contains_key(serial));
        let (now, pixel) = (picture.time(), 1.0 / picture.camera.scale);
        let mut draw_leg = |from: TrailPoint, to: TrailPoint, ball: &DrawnBall| {
            let opacity = f64::from(ball.color[3]) * kept_per_step.powf(now - to.time);
            let (leg, fading) =
                (Segment::new(from.position, to.position, ball.radius), 1.0 - kept_per_step.powf(to.time - from.time));
            painter.fill_fading(leg, with_opacity(ball.color, opacity as u8), fading);
        };
        for turn in picture.turns.into_iter().flatten().filter(|turn| since < turn.time && turn.time <= now) {
            let Some(ball) = self.balls.get(&turn.serial) else { continue };
            let end = self.ends.entry(turn.serial).or_insert(TrailPoint { position: turn.arrival, time: turn.time });
            // A rattling ball has thousands of turns, all in one spot.
            if (turn.arrival - end.position).max_abs() > pixel || turn.arrival != turn.departure {
                draw_leg(*end, TrailPoint { position: turn.arrival, time: turn.time }, ball);
                *end = TrailPoint { position: turn.departure, time: turn.time };
            }
        }
        let end_at = |ball: &DrawnBall| TrailPoint { position: ball.position, time: now };
        // In the order of their serial numbers, so that where two cross, the same one is always on top.
        let mut balls: Vec<_> = self.balls.iter().collect();
        balls.sort_unstable_by_key(|&(&serial, _)| serial);
        for (&serial, ball) in balls {
            let end = self.ends.entry(serial).or_insert(end_at(ball));
            draw_leg(std::mem::replace(end, end_at(ball)), end_at(ball), ball);
        }
    }
}
