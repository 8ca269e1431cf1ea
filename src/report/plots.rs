//! Chooses the charts that a run has the measurements for.

use std::collections::BTreeMap;

use super::charts::{self, CELL_AXIS, Series};
use super::figures::{counted, rounded};
use super::markup::PageFigure;
use super::sweeps;
use super::tables::setting;
use crate::measure::{BudgetVerdict, Measurement, Results, StressVerdict, by_cell_size};

/// Those that show the answer.
pub(super) fn leading(results: &Results) -> Vec<PageFigure> {
    let mut figures: Vec<PageFigure> =
        results.stress.iter().filter_map(|verdict| against_budget(&results.results, verdict)).collect();
    figures.extend(speed_up(results));
    figures.extend(cost_by_ball_count(results));
    for curve in sweeps::curves(results) {
        let by_size = by_cell_size(curve.results, Measurement::given_cell_size);
        if by_size.len() > 1 {
            let caption = format!("{}. Small cells cost grid time, and large ones cost pair tests.", curve.title);
            let chart = charts::phases_by_cell_size(&by_size);
            figures.push(PageFigure::new("Time against cell size, by phase", chart, caption));
            let points = by_size.iter().map(|&(size, result)| (size, result.candidates_per_step)).collect();
            let chart =
                charts::curves([CELL_AXIS, "candidate pairs a step"], &[Series { label: String::new(), points }]);
            let caption = format!("{}. This count has no noise.", curve.title);
            figures.push(PageFigure::new("Candidates against cell size", chart, caption));
        }
    }
    figures
}

/// Those that look inside a step: of the winner if there is one, and otherwise of each result.
pub(super) fn further(results: &Results) -> Vec<PageFigure> {
    let nearest = |balls| results.results.iter().min_by_key(|result| result.balls.abs_diff(balls));
    let largest_fitting = results.stress.as_ref().and_then(|verdict| nearest(verdict.max_balls));
    let mut figures = Vec::new();
    for result in results.best.as_ref().or(largest_fitting).map_or(&results.results[..], std::slice::from_ref) {
        figures.push(PageFigure::new("Time by phase", charts::phases(result), format!("{}.", setting(result))));
        if let (Some(occupancy), Some(size)) = (&result.occupancy, result.cell_size) {
            let caption = format!("{}, at cell size {}.", setting(result), rounded(size));
            figures.push(PageFigure::new("Cell occupancy", charts::occupancy(occupancy), caption));
        }
    }
    figures
}

fn against_budget(results: &[Measurement], verdict: &StressVerdict) -> Option<PageFigure> {
    let mut sizes: Vec<&Measurement> = results.iter().filter(|result| result.balls > 0).collect();
    sizes.sort_by_key(|result| result.balls);
    let curve = |label: &str, time: &dyn Fn(&Measurement) -> f64| Series {
        label: label.into(),
        points: sizes.iter().map(|result| (result.balls as f64, time(result))).collect(),
    };
    let ends = [sizes.first()?, sizes.last()?];
    let level = |BudgetVerdict { budget_ms, .. }| Series {
        label: format!("budget of {} ms", rounded(budget_ms)),
        points: ends.map(|result| (result.balls as f64, budget_ms.min(1e12))).into(),
    };
    let mut curves = vec![curve("own p99", &Measurement::judged_p99), curve("p99", &|result| result.frame_times().p99)];
    curves.extend(verdict.all_budgets().into_iter().map(level));
    let caption =
        "A size fits while its own p99, which is without the machine's bursts, stays under the budget.".to_owned();
    Some(PageFigure::new("Step time against the frame budget", charts::curves(["balls", "ms"], &curves), caption))
}

/// Sorts points into a curve for each label, and keeps those that have several.
fn by_label(points: impl Iterator<Item = (String, usize, f64)>) -> Vec<Series> {
    let mut curves = BTreeMap::<String, BTreeMap<usize, f64>>::new();
    for (label, x, y) in points.filter(|&(_, x, _)| x > 0) {
        curves.entry(label).or_default().insert(x, y);
    }
    let several = curves.into_iter().filter(|(_, points)| points.len() > 1);
    several
        .map(|(label, points)| Series { label, points: points.into_iter().map(|(x, y)| (x as f64, y)).collect() })
        .collect()
}

fn speed_up(results: &Results) -> Option<PageFigure> {
    let gain = |(result, base): (&Measurement, &Measurement)| {
        (counted(result.balls, "ball"), result.threads, base.step_ms.mean / result.step_ms.mean)
    };
    let curves = by_label(sweeps::scaling(results).into_iter().map(gain));
    let caption =
        format!("Against {}, each at its best cell size.", counted(curves.first()?.points[0].0 as u64, "thread"));
    Some(PageFigure::new("Speed-up against threads", charts::curves(["threads", "speed-up"], &curves), caption))
}

fn cost_by_ball_count(results: &Results) -> Option<PageFigure> {
    let sizes: Vec<&Measurement> = match results.stress {
        Some(_) => results.results.iter().collect(),
        None => sweeps::scaling(results).into_iter().map(|(result, _)| result).collect(),
    };
    let cost = |result: &Measurement| {
        (counted(result.threads, "thread"), result.balls, 1e6 * result.step_ms.mean / result.balls as f64)
    };
    let curves = Some(by_label(sizes.into_iter().map(cost))).filter(|curves| !curves.is_empty())?;
    let chart = charts::curves(["balls", "ns a ball and step"], &curves);
    Some(PageFigure::new("Cost against ball count", chart, "A level line means linear scaling."))
}
