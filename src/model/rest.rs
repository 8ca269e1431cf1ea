//! What a lossy world remembers about a ball, so that it can cool, rest and sleep.

use crate::geometry::Vec2;

/// All of that which a collision reads or writes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Contacts {
    /// How many collisions in a row have come after hardly any travel.
    pub streak: u32,
    /// Seconds since the last collision that counted for the streak.
    pub idle: f32,
    /// In the middle of a substep, its collisions there before this streak began.
    pub earlier_hits: u32,
    pub activity: Activity,
    /// How often its collisions have changed from pushing it to one side of gravity to pushing it to the other.
    pub turns: u8,
    /// The side of the last such push: 1, -1, or 0 for none.
    pub side: i8,
    pub marks: Marks,
}

/// What has happened to a ball at its anchor, as bits.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Marks(pub u8);

impl Marks {
    pub const SLEPT: Self = Self(1);
    /// Something fixed has pushed it to each side of gravity, directly or through a chain of balls.
    pub const BRACED: Self = Self(2 | 4);

    /// Takes over the brace that `pusher` has, if any, for a push to `side`.
    #[inline(always)]
    pub fn inherit_brace(&mut self, pusher: Self, side: i8) {
        self.0 |= pusher.0 & (u8::from(side > 0) << 1 | u8::from(side < 0) << 2);
    }

    #[inline(always)]
    pub fn has(self, marks: Self) -> bool {
        self.0 & marks.0 == marks.0
    }

    #[inline(always)]
    pub fn remove(&mut self, marks: Self) {
        self.0 &= !marks.0;
    }
}

/// Whether a ball sleeps.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Activity {
    /// Hit hard in this substep, which will end its calm.
    Knocked,
    Awake,
    /// Asleep on level ground, until anything touches it.
    LightSleep,
    /// Asleep between its neighbours.
    CagedSleep,
}

/// Where a ball last stirred, and how long ago.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Calm {
    pub anchor: Vec2,
    /// In the ball's own unit of time, the root of its radius over gravity.
    pub duration: f64,
}

impl Default for Contacts {
    #[inline(always)]
    fn default() -> Self {
        Self {
            streak: 0,
            idle: f32::INFINITY,
            earlier_hits: 0,
            activity: Activity::Awake,
            turns: 0,
            side: 0,
            marks: Marks::default(),
        }
    }
}

impl Contacts {
    /// Forgets what has held it in place.
    #[inline(always)]
    pub fn leave_cage(&mut self) {
        self.turns = 0;
        self.marks.remove(Marks::BRACED);
    }

    #[inline(always)]
    pub fn is_asleep(&self) -> bool {
        self.activity >= Activity::LightSleep
    }

    /// At the end of a substep, after `remaining` seconds with no collision.
    #[inline(always)]
    pub fn at_end_of_step(self, remaining: f64) -> Self {
        Self { idle: self.idle + remaining as f32, earlier_hits: 0, ..self }
    }
}

impl Calm {
    /// Waking cuts a calm to this. No substep is longer.
    pub const WOKEN: f64 = 0.25;
    /// From then on it may sleep.
    pub const SLEEPY: f64 = 5.0;

    pub fn stirred_at(anchor: Vec2) -> Self {
        Self { anchor, duration: 0.0 }
    }
}
