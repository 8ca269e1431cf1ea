//! How near a ball is to sleep, in a world that settles.

use crate::geometry::Vec2;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct SleepState {
    /// Where it last stirred.
    pub anchor: Vec2,
    pub calm: Calm,
}

/// The steps since a ball stirred. A sleeper counts as calmer than any other.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Calm(pub u32);

impl Calm {
    /// Only such a ball can knock a sleeper awake.
    pub const STIRRED: Self = Self(0);
    pub const WOKEN: Self = Self(1);
    pub const ASLEEP: Self = Self(u32::MAX);
}

impl SleepState {
    pub fn stirred_at(anchor: Vec2) -> Self {
        Self { anchor, calm: Calm::STIRRED }
    }

    #[inline(always)]
    pub fn is_asleep(&self) -> bool {
        self.calm == Calm::ASLEEP
    }

    pub fn wake(&mut self) {
        self.calm = self.calm.min(Calm::WOKEN);
    }
}
