//! A few words on each term that the output uses. docs/terms.md defines them.

use super::figures::grouped;

pub(super) const PAIRS: &str =
    "Candidates are the pairs that the grid offers, and hits the collisions that exact tests foresee.";
pub(super) const TILES: &str = "A thread steps a tile of the world through a window of time, with copies of the balls in a halo around \
    it.\nA tile is redone if its halo was too thin.";

/// For each exception to the plain rules that occurred, its name, and its count with its meaning.
pub fn exceptions(guarded: u64, squeezed: u64, pinned: u64) -> impl Iterator<Item = (&'static str, String)> {
    let all = [
        ("guarded", guarded, "collisions made elastic, so that a cluster cannot collapse"),
        ("squeezed", squeezed, "times that a jammed ball shrank by 0.05% for a step"),
        ("pinned", pinned, "times that a rattling ball was held still for a step"),
    ];
    let occurred = all.into_iter().filter(|&(_, count, _)| count > 0);
    occurred.map(|(name, count, meaning)| (name, format!("{} ({meaning})", grouped(count))))
}
