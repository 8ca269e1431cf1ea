//! The stretch that each ball has covered since the last frame, so that its trail has no gaps.

use super::coloring::Dye;
use super::palette::{Rgba, with_opacity};
use super::shapes::Pen;
use crate::geometry::{Segment, Vec2};

#[derive(Default)]
pub(super) struct Streaks {
    /// By id, where each trail ends so far.
    ends: Vec<End>,
    /// By id, as the ball is drawn now.
    heads: Vec<Head>,
}

#[derive(Clone, Copy)]
struct End {
    position: Vec2,
    time: f64,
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

    /// Draws each ball's path from the time `since`, by way of its turns, to where it is now. It is as faint as
    /// its age makes it, with `kept_per_step` of it outlasting each step, so that slow frames leave no bands.
    pub fn draw(&mut self, pen: &mut Pen, dye: &Dye, since: f64, kept_per_step: f64) {
        let picture = pen.picture;
        self.heads.resize(picture.world_view.balls.len(), Head::default());
        for run in picture.world_view.balls.runs(usize::MAX, |_| true) {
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
        let mut stretch = |from: End, to: End, head: &Head| {
            let opacity = f64::from(head.color[3]) * kept_per_step.powf(now - to.time);
            let segment = Segment::new(from.position, to.position, head.radius);
            pen.streak(
                &segment,
                with_opacity(head.color, opacity as u8),
                1.0 - kept_per_step.powf(to.time - from.time),
            );
        };
        for turn in picture.turns.into_iter().flatten().filter(|turn| since < turn.time && turn.time <= now) {
            let Some(end) = self.ends.get_mut(turn.id as usize) else { continue };
            let head = &self.heads[turn.id as usize];
            // A rattling ball has thousands of turns, all in one spot.
            if (turn.arrival - end.position).max_abs() > pixel || turn.arrival != turn.departure {
                stretch(*end, End { position: turn.arrival, time: turn.time }, head);
                *end = End { position: turn.departure, time: turn.time };
            }
        }
        let end_at = |head: &Head| End { position: head.position, time: now };
        self.ends.extend(self.heads[self.ends.len()..].iter().map(end_at));
        for (end, head) in self.ends.iter_mut().zip(&self.heads) {
            stretch(std::mem::replace(end, end_at(head)), end_at(head), head);
        }
    }
}
