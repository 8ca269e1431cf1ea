//! How many balls can be drawn without making the window sluggish.

use std::time::Duration;

/// A software adapter draws about this many balls in a tolerable frame.
const SOFTWARE_BALLS: usize = 40_000;
/// A slow frame with fewer balls than this has another cause.
const LEAST_BALLS: usize = 20_000;
/// The gap between these is wider than a doubling, so that the budget does not swing.
const QUICK_FRAME: Duration = Duration::from_millis(25);
const SLOW_FRAME: Duration = Duration::from_millis(100);

#[derive(Clone, Copy, Debug)]
pub(super) struct BallBudget(pub usize);

impl BallBudget {
    pub fn new(is_software: bool) -> Self {
        Self(if is_software { SOFTWARE_BALLS } else { 100 * SOFTWARE_BALLS })
    }

    /// `frame` is the time that it took to draw a world of this many `balls`.
    pub fn adapt(&mut self, frame: Duration, balls: usize) {
        if frame >= SLOW_FRAME && balls > LEAST_BALLS {
            // In one go, since halving would take many of these slow frames.
            let share = (SLOW_FRAME / 2).div_duration_f64(frame);
            self.0 = ((share * self.0.min(balls) as f64) as usize).max(LEAST_BALLS);
        } else if frame < QUICK_FRAME && balls > self.0 {
            // A quick frame with few balls says nothing about many.
            self.0 *= 2;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_small_world_earns_no_budget_and_one_slow_frame_cuts_it_to_size() {
        let mut budget = BallBudget::new(true);
        (0..100).for_each(|_| budget.adapt(Duration::from_millis(2), 100));
        assert_eq!(budget.0, SOFTWARE_BALLS);
        (0..100).for_each(|_| budget.adapt(Duration::from_millis(2), 100_000));
        assert_eq!(budget.0, 160_000);

        let mut budget = BallBudget::new(false);
        budget.adapt(Duration::from_secs(9), 100);
        budget.adapt(Duration::from_millis(400), 200_000);
        assert_eq!(budget.0, 25_000);
    }
}
