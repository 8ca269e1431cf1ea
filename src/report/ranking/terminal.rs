//! A race, and a check of a user's pairs, as text for a terminal.

use std::fmt;

use super::{advice, tables};
use crate::broadphase::exchange::{MissedPair, PairCheck};
use crate::measure::race::{RaceResults, Ranking};
use crate::report::figures::{counted, grouped, rounded};
use crate::report::terminal::{bar, render};

/// The curves, then the ranking, and last the answer.
pub fn text(ranking: &Ranking) -> String {
    let mut parts = vec![format!("{}\n{}", ranking.machine, advice::subject(ranking))];
    for verdict in &ranking.grids {
        let (mut table, curve) = (tables::curve(ranking, &verdict.method), ranking.curve(&verdict.method));
        let slowest = curve.iter().map(|(_, result)| result.frame_ms.median).fold(0.0, f64::max);
        let bars = curve.into_iter().map(|(size, result)| {
            bar(0.5 * result.frame_ms.median / slowest)
                + if Some(size) == verdict.best_cell_size { " best" } else { "" }
        });
        table.add_column("", bars);
        parts.push(format!("{}\n{}", render(&table), advice::cell_size(verdict, ranking).join("\n")));
    }
    parts.extend((!ranking.results.is_empty()).then(|| render(&tables::leaders(ranking))));
    parts.push([advice::caveats(ranking), vec![advice::headline(ranking)]].concat().join("\n"));
    parts.join("\n\n")
}

impl fmt::Display for RaceResults {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&text(&self.0))
    }
}

pub fn check(check: &PairCheck) -> String {
    let mut lines = vec![format!(
        "{} in {} at dt {}: {} missed, {} extra, {} repeated",
        counted(check.pairs, "true pair"),
        counted(check.frames, "frame"),
        rounded(check.dt),
        grouped(check.missed),
        grouped(check.extra),
        grouped(check.repeated)
    )];
    lines
        .extend((check.missed > 0).then(|| "The first missed pairs, with boxes as [left, top, right, bottom]:".into()));
    for MissedPair { frame, ids: [a, b], boxes: [first, second] } in &check.first_missed {
        lines.push(format!("  frame {frame}: {a} {first:?} and {b} {second:?}"));
    }
    lines.join("\n")
}
