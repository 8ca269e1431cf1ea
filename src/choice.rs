//! Enums whose values a user picks by name: in a flag, a link or a list of the panel.

use crate::engine::Engine;

/// Declares the values of an enum as `Value = "name": "meaning"`. The match makes sure that none is left out.
macro_rules! choices {
    ($enum:ty { $($value:ident = $name:literal: $meaning:literal,)* }) => {
        impl $crate::choice::Choice for $enum {
            const ALL: &[Self] = &[$(Self::$value),*];

            fn name(self) -> &'static str {
                match self { $(Self::$value => $name),* }
            }

            fn meaning(self) -> &'static str {
                match self { $(Self::$value => $meaning),* }
            }
        }
    };
}
pub(crate) use choices;

pub(crate) trait Choice: Copy + PartialEq + Send + Sync + 'static {
    const ALL: &[Self];

    fn name(self) -> &'static str;

    /// A phrase for `--help` and for tooltips.
    fn meaning(self) -> &'static str;

    fn named(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|value| value.name() == name)
    }
}

choices!(Engine {
    Exact = "exact": "carom's own: every collision at its own instant, found through a grid",
    Reference = "reference": "Tests every pair. It is slow, and gives the same bits as the exact engine",
    Naive = "naive": "The textbook method of games: move, find overlaps, push apart. Fast balls tunnel",
});
