//! How the world's time is played.

/// Seconds of the world for each real second, at a speed of 1. Molecules and planets cannot be watched in real time, so
/// a very short or very long step is played 60 times a second.
pub fn time_unit(dt: f64) -> f64 {
    if (1e-4..=1.0).contains(&dt) { 1.0 } else { 60.0 * dt }
}

/// Trails fade by ticks: a step, or a sixtieth of a second if that is longer and the world is one to watch in real time.
pub fn steps_per_tick(dt: f64) -> f64 {
    (time_unit(dt) / 60.0 / dt).max(1.0)
}
