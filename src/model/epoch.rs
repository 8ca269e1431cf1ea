//! What turns a count of steps into seconds.

/// The moment at which `dt` last changed. Time is counted from there, and not summed, so that it gathers no rounding.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Epoch {
    pub step: u64,
    pub time: f64,
}

impl Epoch {
    /// The seconds from step 0 to the end of `step`, which must not come before the epoch.
    pub fn time_at(&self, step: u64, dt: f64) -> f64 {
        self.time + (step - self.step) as f64 * dt
    }

    pub fn note_change(&mut self, step: u64, old_dt: f64, new_dt: f64) {
        if old_dt != new_dt {
            *self = Self { step, time: self.time_at(step, old_dt) };
        }
    }
}
