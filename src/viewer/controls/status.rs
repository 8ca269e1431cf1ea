//! What the user should know right now: the window's title, and the cards over the world.

use egui::{Align2, Color32, Ui};

use crate::choice::Choice;
use crate::engine::Engine;
use crate::model::Obstacles;
use crate::render::captions;
use crate::report::figures::{counted, grouped, or_dash, printable, rounded};
use crate::report::verdicts;
use crate::viewer::notices::NoticeKind;
use crate::viewer::session::Session;
use crate::viewer::simulation::{BenchmarkKind, WorldFrame};

pub const WARNING_COLOR: Color32 = Color32::from_rgb(255, 170, 90);

/// A text, and whether it is a warning.
type StatusLine = (String, bool);

/// It says all that the cards do, for screen readers and scripts.
pub fn title(session: &Session) -> String {
    let frame @ WorldFrame { world_view, .. } = &session.client.frame;
    let Obstacles { rects, segments, .. } = world_view.obstacles.all();
    let facts = [
        Some("carom".into()),
        Some(frame.scene.name().into()),
        Some(counted(world_view.balls.len(), "ball")),
        Some(counted(rects.len(), "rect")),
        (!segments.is_empty()).then(|| counted(segments.len(), "segment")),
        (!world_view.emitters.is_empty()).then(|| counted(world_view.emitters.len(), "emitter")),
        Some(format!("step {}", grouped(world_view.steps))),
    ];
    let results = [
        session.playback.is_paused.then(|| format!("checksum {}", frame.checksum())),
        frame.best_cell().map(|best| format!("best cell size {}", rounded(best.size))),
        frame.timings.last().map(|last| format!("timed {} to {}", last.scene, last.checksum)),
        message(session).map(|(text, _)| text.replace('\n', " ")),
    ];
    let lines = status_lines(session).map(|(text, _)| text);
    let parts = facts.into_iter().flatten().chain(lines).chain(results.into_iter().flatten());
    printable(&parts.collect::<Vec<_>>().join(" | "))
}

/// The frame rate and the time of a step.
pub fn rate_line(session: &Session) -> String {
    let fps = or_dash(session.stats.fps.filter(|_| session.is_running()), |fps| format!("{fps:.0}"));
    format!("{fps} FPS   {} ms a step", or_dash(session.stats.readings, |readings| rounded(readings.step_ms)))
}

fn status_lines(session: &Session) -> impl Iterator<Item = StatusLine> {
    let Session { client, playback, display, .. } = session;
    let (frame, picture) = (&client.frame, session.picture());
    let all = frame.world_view.obstacles.all();
    let slowdown = playback.clock.slowdown().filter(|_| session.is_running());
    let shows_coming = display.look.needs_paths() && picture.paths.is_none() && picture.coming.is_some();
    let are_bullets = display.scale.top_speed * frame.world_view.settings.dt > 4.0 * display.scale.radii[0];
    let engine = frame.options.engine;
    let could_tunnel = frame.tunnelled.is_some() && (are_bullets || engine == Engine::Naive);
    let tunnelling = Engine::ALL.iter().copied().zip(frame.tunnelled_counts).filter_map(move |(other, count)| {
        let (balls, obstacle) = (counted(count, "ball"), all.any_one());
        let text = format!("{balls} passed through {obstacle} under the {} engine", other.name());
        (count > 0 || (other == engine && could_tunnel)).then_some((text, count > 0))
    });
    let status_lines = [
        playback.is_paused.then(|| (if session.is_up_to_date() { "paused" } else { "working" }.into(), false)),
        playback.wedge.as_ref().map(|_| ("wedged".into(), true)),
        client.breakdown.as_ref().map(|_| ("stopped".into(), true)),
        (engine != Engine::Exact).then(|| (format!("{} engine", engine.name()), engine == Engine::Naive)),
        frame.benchmark.map(|(kind, _)| match kind {
            BenchmarkKind::Machine => ("timing this machine".into(), false),
            BenchmarkKind::CellSizes => ("timing the cell sizes".into(), false),
        }),
        slowdown.map(|kept| (slowdown_note(kept, playback.clock.speed, engine), true)),
        frame.asleep.filter(|&count| count > 0).map(|count| (format!("{} asleep", grouped(count)), false)),
        frame.has_stall.then(|| ("an obstacle has stalled, so as not to crush a ball".into(), false)),
        frame.is_full.then(|| (verdicts::full(&frame.world_view.settings), true)),
        frame.selected.map(|stored| (format!("ball {} selected", frame.world_view.serial_of(&stored)), false)),
        display.drawn.probed.map(|[balls, obstacles]| {
            (format!("probe: {}, {}", counted(balls, "ball"), counted(obstacles, all.noun())), false)
        }),
        shows_coming.then(|| ("showing the coming step".into(), false)),
    ];
    let omissions = captions::omissions(&picture, &display.drawn).map(|text| (text, false));
    status_lines.into_iter().flatten().chain(tunnelling).chain(omissions)
}

/// The latest notice, or else why the world has stopped.
fn message(Session { client, playback, notices, .. }: &Session) -> Option<StatusLine> {
    let [breakdown, wedge] = [&client.breakdown, &playback.wedge].map(|cause| Some((cause.clone()?, true)));
    let notice = notices.current.as_ref().map(|notice| (notice.text.clone(), notice.kind != NoticeKind::Info));
    breakdown.or(notice).or(wedge)
}

pub fn cards(ui: &Ui, area: egui::Rect, shows_rate: bool, session: &Session) {
    let rate = shows_rate.then(|| (rate_line(session), false));
    text_card(ui, area, Align2::LEFT_TOP, rate.into_iter().chain(status_lines(session)).collect());
    text_card(ui, area, Align2::LEFT_BOTTOM, message(session).into_iter().collect());
    // Where the top has no room for two cards, this one takes turns with the message at the bottom.
    if area.width() >= 560.0 {
        selection_card(ui, area, Align2::RIGHT_TOP, &session.client.frame);
    } else if message(session).is_none() {
        selection_card(ui, area, Align2::RIGHT_BOTTOM, &session.client.frame);
    }
}

fn selection_card(ui: &Ui, area: egui::Rect, corner: Align2, frame: &WorldFrame) {
    let Some(selected) = frame.selected else { return };
    let (id, ball) = (frame.world_view.serial_of(&selected), selected.ball);
    captions::card(ui, area, corner, |ui| {
        let [speed, radius, mass] = [ball.velocity.length(), ball.radius, ball.mass].map(rounded);
        ui.strong(format!("Ball {id}: speed {speed}, radius {radius}, mass {mass}"));
        if frame.recent.is_empty() {
            ui.label("No collision since it was picked");
        }
        egui::Grid::new("recent").spacing([12.0, 0.0]).show(ui, |ui| {
            for (step, collision) in &frame.recent {
                let partner = match collision.serials() {
                    (ball, Some(other)) => format!("ball {}", if ball == id { other } else { ball }),
                    _ => frame.world_view.obstacles.all().name_of(collision.other),
                };
                let part = collision
                    .feature
                    .map(|feature| format!(", {feature} {}", if feature.is_corner() { "corner" } else { "side" }));
                ui.label(format!("step {}", grouped(*step)));
                ui.label(format!("+{:.2} ms", 1000.0 * collision.time));
                ui.label(partner + &part.unwrap_or_default());
                ui.end_row();
            }
        });
    });
}

/// `kept` is the share of the playback `speed` that is reached.
fn slowdown_note(kept: f64, speed: f64, engine: Engine) -> String {
    let remedy = match engine {
        Engine::Reference => "choose the exact engine",
        _ if speed > 1.0 => "lower the playback speed",
        _ => "try fewer balls",
    };
    format!("cannot keep up, and runs at {:.0}% of the set speed: {remedy}", 100.0 * kept)
}

fn text_card(ui: &Ui, area: egui::Rect, corner: Align2, lines: Vec<StatusLine>) {
    if lines.is_empty() {
        return;
    }
    captions::card(ui, area, corner, |ui| {
        for (text, is_warning) in lines {
            let (font, color) =
                (egui::FontId::proportional(13.5), if is_warning { WARNING_COLOR } else { Color32::WHITE });
            ui.label(ui.painter().layout(printable(&text), font, color, (area.width() - 40.0).clamp(100.0, 640.0)));
        }
    });
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_slow_world_says_what_would_help() {
        let note = slowdown_note(0.25, 1.0, Engine::Exact);
        assert_eq!(note, "cannot keep up, and runs at 25% of the set speed: try fewer balls");
        assert!(slowdown_note(0.25, 4.0, Engine::Exact).ends_with("lower the playback speed"));
        assert!(slowdown_note(0.25, 4.0, Engine::Reference).ends_with("choose the exact engine"));
    }
}
