//! The stretch that each ball has covered since the last frame, so that its trail has no gaps.

use super::coloring::Dye;
use super::palette::Rgba;
use super::shapes::Pen;
use crate::geometry::{Segment, Vec2};

#[derive(Default)]
pub(super) struct Streaks {
    /// By id, where each trail ends so far.
    ends: Vec<Vec2>,
    /// By id, as the ball is drawn now.
    heads: Vec<Head>,
}

#[derive(Clone, Copy, Default)]
struct Head {
    position: Vec2,
    radius: f64,
    color: Rgba,
}

impl Streaks {
    pub fn forget(&mut self) {
        self.ends.clear();
    }

    /// Draws each ball's path from the time `since`, by way of its turns, to where it is now.
    pub fn draw(&mut self, pen: &mut Pen, dye: &Dye, since: f64) {
        let picture = pen.picture;
        self.heads.resize(picture.sight.balls.len(), Head::default());
        for run in picture.sight.balls.runs(usize::MAX, |_| true) {
            for stored in run.iter() {
                let (position, color) = (picture.position_of(&stored), dye.color(&stored, run.tile));
                self.heads[stored.id as usize] = Head { position, radius: stored.ball.radius, color };
            }
        }
        // Taking balls away gives the rest other ids.
        if self.ends.len() > self.heads.len() {
            self.forget();
        }
        let (now, pixel) = (picture.time(), 1.0 / picture.camera.scale);
        for turn in picture.turns.into_iter().flatten().filter(|turn| since < turn.time && turn.time <= now) {
            let Some(end) = self.ends.get_mut(turn.id as usize) else { continue };
            let head = &self.heads[turn.id as usize];
            // A rattling ball has thousands of turns, all in one spot.
            if (turn.arrival - *end).max_abs() > pixel || turn.arrival != turn.departure {
                pen.fill_capsule(&Segment::new(*end, turn.arrival, head.radius), head.color);
                *end = turn.departure;
            }
        }
        self.ends.extend(self.heads[self.ends.len()..].iter().map(|head| head.position));
        for (end, head) in self.ends.iter_mut().zip(&self.heads) {
            let from = std::mem::replace(end, head.position);
            pen.fill_capsule(&Segment::new(from, head.position, head.radius), head.color);
        }
    }
}
