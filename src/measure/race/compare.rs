//! Compares two races on the same frames, method by method.

use serde::Serialize;

use super::{MethodResult, Ranking};
use crate::measure::compare::notes_on_runs;
use crate::measure::{Change, DifferentWork, Gate, GateLimits, Machine, and_cell_size};

#[derive(Clone, Debug, Serialize)]
pub struct RaceComparison {
    pub rows: Vec<RaceRow>,
    pub notes: Vec<String>,
    /// The settings that have no partner on the other side.
    pub only_old: Vec<String>,
    pub only_new: Vec<String>,
    pub old_machine: Machine,
    pub new_machine: Machine,
}

/// One method, with the setting that the old race advised for it.
#[derive(Clone, Debug, Serialize)]
pub struct RaceRow {
    pub method: String,
    pub threads: usize,
    pub cell_size: Option<f64>,
    /// Of the mean frame.
    pub frame_ms: Change,
    pub busiest_ms: Option<Change>,
    pub box_tests: Option<Change>,
    pub has_become_wrong: bool,
}

impl RaceComparison {
    pub fn between(old: &Ranking, new: &Ranking) -> Result<Self, DifferentWork> {
        let work = |race: &Ranking| {
            let Ranking { frames, boxes, statics, pairs, queries, answers, .. } = race;
            format!(
                "{frames} frames, {boxes} boxes, {statics} statics, {pairs} pairs, {queries} queries and {answers} answers"
            )
        };
        if work(old) != work(new) {
            return Err(DifferentWork(format!("the new race has {}, and the old {}", work(new), work(old))));
        }
        let (mut rows, mut only_old) = (Vec::new(), Vec::new());
        for leader in old.leaders() {
            match new.results.iter().find(|result| result.setting() == leader.setting()) {
                Some(partner) => rows.push(RaceRow::of(leader, partner)),
                None => only_old.push(describe(leader.setting())),
            }
        }
        let is_new = |leader: &&MethodResult| {
            !rows.iter().any(|row| (&row.method, row.threads) == (&leader.method, leader.threads))
        };
        let only_new = new.leaders().into_iter().filter(is_new).map(|leader| describe(leader.setting())).collect();
        let mut notes = notes_on_runs([old, new].map(|race| (&race.machine, race.interrupted)));
        let is_plain = |race: &Ranking| race.results.iter().any(|result| result.frame_ms.busiest.is_none());
        notes.extend(
            (is_plain(old) != is_plain(new)).then(|| "the means of one race include the machine's bursts".into()),
        );
        Ok(Self { rows, notes, only_old, only_new, old_machine: old.machine.clone(), new_machine: new.machine.clone() })
    }

    /// `None` without limits.
    pub fn judge(&self, GateLimits { time, counts }: GateLimits) -> Option<Gate> {
        time.or(counts)?;
        let mut failures =
            Vec::from_iter(self.only_old.iter().map(|old| format!("{old} has an old result, and no new one")));
        for row in &self.rows {
            let subject = describe((&row.method, row.threads, row.cell_size));
            failures.extend(row.has_become_wrong.then(|| format!("{subject} no longer finds the true pairs")));
            for (change, limit, what, flag) in [
                (Some(&row.frame_ms), time, "time", "--fail-above"),
                (row.box_tests.as_ref(), counts, "box tests", "--fail-counts-above"),
            ] {
                if let Some((rise, limit)) = change.map(Change::rise).zip(limit).filter(|(rise, limit)| rise > limit) {
                    failures.push(format!("{subject}: its {what} rose by {rise:.1}%, and {flag} allows {limit}%"));
                }
            }
        }
        if counts.is_some() && self.rows.iter().all(|row| row.box_tests.is_none()) {
            failures.push(
                "no method that the two races share counts its box tests, so there are no counts to judge".into(),
            );
        }
        Some(Gate { passed: failures.is_empty(), failures, doubts: Vec::new() })
    }
}

impl RaceRow {
    fn of(old: &MethodResult, new: &MethodResult) -> Self {
        Self {
            method: new.method.clone(),
            threads: new.threads,
            cell_size: new.cell_size,
            frame_ms: Change::of_means(&old.frame_ms, &new.frame_ms),
            busiest_ms: old.frame_ms.busiest.zip(new.frame_ms.busiest).map(|(old, new)| Change::new(old, new, None)),
            box_tests: old
                .stats
                .box_tests
                .zip(new.stats.box_tests)
                .map(|(old, new)| Change::exact(old as f64, new as f64)),
            has_become_wrong: old.is_right() && !new.is_right(),
        }
    }
}

fn describe((method, threads, cell_size): (&str, usize, Option<f64>)) -> String {
    format!("{method} (threads {threads}{})", and_cell_size(cell_size))
}
