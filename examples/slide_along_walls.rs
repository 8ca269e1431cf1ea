//! Moves a round character through a level with the sweeps alone: no world and no graphics.

use carom::geometry::{Circle, Rect, Vec2, sweep_circle_rect};

/// Moves as far as possible, and slides along whatever is in the way.
fn slide(mut body: Circle, mut motion: Vec2, level: &[Rect]) -> Circle {
    for _ in 0..4 {
        let hits = level.iter().filter_map(|wall| sweep_circle_rect(&body, motion, wall));
        let Some(hit) = hits.min_by(|a, b| a.fraction.total_cmp(&b.fraction)) else {
            return Circle::new(body.center + motion, body.radius);
        };
        body.center = hit.position;
        motion = (motion - hit.normal * motion.dot(hit.normal)) * (1.0 - hit.fraction);
    }
    body
}

fn main() {
    let level = [Rect::new(0.0, 10.0, 10.0, 11.0), Rect::new(10.0, 10.0, 20.0, 11.0), Rect::new(18.0, 0.0, 18.0, 10.0)];
    let body = slide(Circle::new(Vec2::new(2.0, 2.0), 1.0), Vec2::new(100.0, 100.0), &level);
    println!("it lands, slides over the seam and stops at the thin wall: {:?}", body.center);
}
