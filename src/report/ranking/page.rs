//! A race as an HTML page, with the answer first.

use maud::{Markup, html};

use super::{advice, tables};
use crate::measure::race::{MethodResult, Ranking};
use crate::report::charts::{self, CELL_AXIS, Series};
use crate::report::figures::rounded;
use crate::report::markup::{self, Bar, PageFigure};

pub fn page(ranking: &Ranking) -> String {
    markup::document(&format!("carom broadphase: {}", ranking.input), &body(ranking))
}

pub fn body(ranking: &Ranking) -> Markup {
    html! {
        p.machine { (ranking.machine) br; (advice::subject(ranking)) }
        p.answer.failed[!ranking.results.iter().any(MethodResult::is_right)] { (advice::headline(ranking)) }
        @for caveat in advice::caveats(ranking) { p.warning { (caveat) } }
        div.charts {
            (markup::bars("Milliseconds a frame", bars(ranking), "Each method at its advised setting. Shorter is better."))
            @if let Some(figure) = curves(ranking) { (figure) }
        }
        (markup::table(&tables::leaders(ranking)))
        @for verdict in &ranking.grids {
            @let table = tables::curve(ranking, &verdict.method);
            h2 { (table.title) }
            p { (advice::cell_size(verdict, ranking).join(" ")) }
            (markup::cells(&table))
        }
        (markup::command(&ranking.command))
    }
}

fn bars(ranking: &Ranking) -> impl Iterator<Item = Bar> {
    let bar = |result: &MethodResult| {
        let threads = if result.threads > 1 { format!(", {} threads", result.threads) } else { String::new() };
        let text = rounded(result.frame_ms.median) + if result.is_right() { "" } else { ", wrong" };
        Bar { label: tables::name(result) + &threads, value: result.frame_ms.median, text, is_bad: !result.is_right() }
    };
    ranking.leaders().into_iter().map(bar)
}

fn curves(ranking: &Ranking) -> Option<PageFigure> {
    // Far slower points would flatten the part that matters.
    const SHOWN_SLOWDOWN: f64 = 4.0;
    let curve_of = |method: &str| {
        let mut curve = ranking.curve(method);
        curve.retain(|(_, result)| result.is_right());
        let fastest = curve.iter().map(|(_, result)| result.frame_ms.median).reduce(f64::min)?;
        let points = curve.iter().map(|&(size, result)| (size, result.frame_ms.median));
        Some(Series {
            label: tables::name(curve[0].1),
            points: points.filter(|&(_, time)| time <= SHOWN_SLOWDOWN * fastest).collect(),
        })
    };
    let curves: Vec<Series> = ranking.grids.iter().filter_map(|verdict| curve_of(&verdict.method)).collect();
    (!curves.is_empty()).then(|| {
        let caption = format!(
            "Sizes that miss pairs, or take over {SHOWN_SLOWDOWN} times as long as the best, are only in the tables."
        );
        PageFigure::new("Time against cell size", charts::curves([CELL_AXIS, "ms a frame"], &curves), caption)
    })
}
