//! The parts that every HTML page is made of. `maud` escapes all text; only our own SVG and CSS go in as they are.

use maud::{DOCTYPE, Markup, PreEscaped, Render, html};

use super::charts::{self, Chart};
use super::figures::counted;
use super::tables::TextTable;
use crate::model::State;

/// A chart with its words.
pub struct PageFigure {
    title: String,
    chart: Chart,
    caption: String,
}

impl PageFigure {
    pub(super) fn new(title: impl Into<String>, chart: Chart, caption: impl Into<String>) -> Self {
        Self { title: title.into(), chart, caption: caption.into() }
    }

    /// A picture of the scene that is measured.
    pub fn of_scene(name: &str, state: &State) -> Self {
        let (chart, shown) = charts::scene(state);
        Self::new(format!("The scene: {name}"), chart, format!("{}: {shown}.", counted(state.balls().len(), "ball")))
    }
}

impl Render for PageFigure {
    fn render(&self) -> Markup {
        html! {
            figure {
                h2 { (self.title) }
                @match &self.chart {
                    Ok(svg) => (PreEscaped(svg)),
                    Err(error) => p.warning { "This chart could not be drawn: " (error) },
                }
                figcaption { (self.caption) }
            }
        }
    }
}

pub(super) struct Bar {
    pub label: String,
    pub value: f64,
    /// The value as it is shown.
    pub text: String,
    pub is_bad: bool,
}

/// Horizontal bars. They are text and boxes, so long labels wrap on a narrow screen.
pub(super) fn bars(title: &str, bars: impl Iterator<Item = Bar>, caption: &str) -> Markup {
    let bars: Vec<Bar> = bars.collect();
    let longest = bars.iter().map(|bar| bar.value).fold(f64::MIN_POSITIVE, f64::max);
    html! {
        figure {
            h2 { (title) }
            div.bars { @for bar in &bars {
                span { (bar.label) }
                span { span.bar.failed[bar.is_bad] style=(format!("width: {:.1}%", 65.0 * bar.value / longest)) {} " " (bar.text) }
            } }
            figcaption { (caption) }
        }
    }
}

/// A self-contained page.
pub(super) fn document(title: &str, body: &Markup) -> String {
    html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                title { (title) }
                style { (PreEscaped(include_str!("report.css"))) }
            }
            body { h1 { (title) } (body) }
        }
    }
    .into_string()
}

pub(super) fn table(table: &TextTable) -> Markup {
    html! { h2 { (table.title) } (cells(table)) }
}

/// A table without its title.
pub(super) fn cells(table: &TextTable) -> Markup {
    html! {
        div.scroll { table {
            tr { @for heading in &table.header { th { (heading) } } }
            @for row in &table.rows { tr { @for cell in row { td { (cell) } } } }
        } }
    }
}

pub(super) fn command(command: &str) -> Markup {
    html! { h2 { "To repeat this run" } pre { code { (command) } } }
}
