//! Turns the tables of a scene file into a checked state, and says where in which file anything wrong came from.

use std::f64::consts::PI;
use std::ops::Range;
use std::path::Path;

use super::file::{Pair, SceneFile};
use super::place::{Group, place};
use super::random::Random;
use super::separate::{Separation, separate};
use super::{Overrides, swarm};
use crate::formats::{self, Listed, LoadError, Problem};
use crate::geometry::Vec2;
use crate::memory::BYTES_PER_BALL;
use crate::model::{Ball, Party, RectGrid, Settings, State, StateError, describe_overlap, limits};

/// Where a run of balls or rects came from.
struct Origin {
    ids: Range<usize>,
    source: Source,
}

enum Source {
    /// A table of the scene file.
    Table(Range<usize>),
    /// Another file, and each item's line in it.
    File(String, Vec<u32>),
}

struct Assembler<'a> {
    name: &'a str,
    file: &'a SceneFile,
    folder: &'a Path,
    seed: u64,
    overrides: Overrides,
    state: State,
    ball_origins: Vec<Origin>,
    rect_origins: Vec<Origin>,
    /// Each generated swarm's index among the swarms, and its balls.
    generated: Vec<(usize, Range<usize>)>,
}

pub(super) fn from_file(
    name: &str,
    file: &SceneFile,
    folder: &Path,
    seed: u64,
    overrides: Overrides,
) -> Result<(State, Separation), LoadError> {
    let state = State::unchecked(Settings::new(1.0, 1.0), Vec::new(), Vec::new());
    let (ball_origins, rect_origins, generated) = Default::default();
    let mut assembler = Assembler { name, file, folder, seed, overrides, state, ball_origins, rect_origins, generated };
    assembler.add_balls();
    assembler.add_swarms()?;
    assembler.state.recent_hits = vec![0; assembler.state.balls.len()];
    assembler.set_world()?;
    assembler.add_rects()?;
    assembler.add_scatters()?;
    assembler
        .state
        .check_numbers()
        .and_then(|()| check_travel(&assembler.state))
        .map_err(|error| assembler.explain(error))?;
    let separation = assembler.check_given_balls()?;
    assembler.place_swarms()?;
    Ok((assembler.state, separation))
}

pub(super) fn from_snapshot(
    name: &str,
    mut state: State,
    overrides: Overrides,
) -> Result<(State, Separation), LoadError> {
    state.settings.dt = overrides.dt.unwrap_or(state.settings.dt);
    let separation = state.check_numbers().and_then(|()| settle(&mut state, overrides));
    let separation = separation.map_err(|error| with_remedy(Problem::new(&error), &error, overrides).in_file(name))?;
    Ok((state, separation))
}

fn check_travel(state: &State) -> Result<(), StateError> {
    let top_speed = limits::CROSSINGS_PER_STEP * state.settings.longer_side() / state.settings.dt;
    let Some(id) = state.balls.iter().position(|ball| ball.velocity.max_abs() > top_speed) else { return Ok(()) };
    let cause = format!(
        "at its speed it would cross the world over {:e} times in a step, which is the limit",
        limits::CROSSINGS_PER_STEP
    );
    Err(StateError::Invalid { party: Party::Ball(id), cause })
}

/// Refuses overlaps, after trying to remove them if that was asked for.
fn settle(state: &mut State, overrides: Overrides) -> Result<Separation, StateError> {
    let Err(overlap) = state.check_overlaps() else { return Ok(Separation::default()) };
    let before: Vec<Vec2> = state.balls.iter().map(|ball| ball.position).collect();
    let world = state.settings.bounds();
    if overrides.separate && separate(&mut state.balls, |_| Some(world), &RectGrid::new(&state.rects, &world)).is_ok() {
        state.check_overlaps()?;
        return Ok(Separation::between(&before, &state.balls));
    }
    Err(overlap)
}

fn with_remedy(problem: Problem, error: &StateError, overrides: Overrides) -> Problem {
    match error {
        StateError::Overlap { .. } if overrides.separate => problem.with_hint("there is no room to separate the balls"),
        StateError::Overlap { .. } => problem.with_hint("--separate pushes such balls apart on loading"),
        _ => problem,
    }
}

impl Assembler<'_> {
    fn error_at(&self, span: Range<usize>, cause: impl std::fmt::Display) -> LoadError {
        Problem::at(self.file.line(&span), cause).in_file(self.name)
    }

    fn random(&self, purpose: &str) -> Random {
        Random::new(self.seed, purpose)
    }

    /// Checks the limits and the memory before this many more balls and rects are made.
    fn make_room(&mut self, balls: usize, rects: usize, span: Range<usize>) -> Result<(), LoadError> {
        StateError::check_counts(
            self.state.balls.len().saturating_add(balls),
            self.state.rects.len().saturating_add(rects),
        )
        .map_err(|error| self.error_at(span, error))?;
        let what = if balls > 0 { "balls" } else { "rects" };
        let bytes = (balls + 2 * rects) as u64 * BYTES_PER_BALL;
        Problem::unless_room_for(bytes, format_args!("{} {what}", balls + rects))
            .map_err(|problem| problem.in_file(self.name))?;
        self.state.balls.reserve(balls);
        Ok(())
    }

    fn add_balls(&mut self) {
        for table in &self.file.tables.ball {
            let spec = table.get_ref();
            let velocity = Vec2::new(spec.vx.map_or(0.0, |vx| vx.0), spec.vy.map_or(0.0, |vy| vy.0));
            let ball = Ball::new(Vec2::new(spec.x.0, spec.y.0), spec.radius.0).with_velocity(velocity);
            let ball = ball.with_mass(spec.mass.map_or(ball.mass, |mass| mass.0));
            let ids = append(&mut self.state.balls, [ball], &mut self.ball_origins, Source::Table(table.span()));
            if let Some(color) = spec.color {
                self.state.paint(ids, color.0);
            }
        }
    }

    fn add_swarms(&mut self) -> Result<(), LoadError> {
        let tables = &self.file.tables.swarm;
        let mut counts: Vec<usize> = tables.iter().filter_map(|table| Some(table.get_ref().count?.0)).collect();
        if let Some(total) = self.overrides.balls {
            swarm::scale_counts(&mut counts, total);
        }
        let mut counts = counts.into_iter();
        for (index, table) in tables.iter().enumerate() {
            let spec = table.get_ref();
            spec.check().map_err(|cause| self.error_at(table.span(), cause))?;
            let ids = if let Some(path) = spec.file.as_ref().map(|path| self.folder.join(path)) {
                let Listed { items, lines } = formats::read_balls(&path, spec.frame)?;
                self.make_room(items.len(), 0, table.span())?;
                append(
                    &mut self.state.balls,
                    items,
                    &mut self.ball_origins,
                    Source::File(path.display().to_string(), lines),
                )
            } else {
                let count = counts.next().unwrap_or_default();
                self.make_room(count, 0, table.span())?;
                let balls = spec.generate(count, self.random(&format!("swarm {index}")));
                let ids = append(&mut self.state.balls, balls, &mut self.ball_origins, Source::Table(table.span()));
                self.generated.push((index, ids.clone()));
                ids
            };
            if let Some(color) = spec.color {
                self.state.paint(ids, color.0);
            }
        }
        Ok(())
    }

    fn set_world(&mut self) -> Result<(), LoadError> {
        let table = &self.file.tables.world;
        let spec = table.get_ref();
        let (width, height) = match (spec.width, spec.height, spec.area_fraction, spec.aspect) {
            (Some(width), Some(height), None, None) => (width.0, height.0),
            (None, None, Some(_), _) if self.state.balls.is_empty() => {
                return Err(
                    self.error_at(table.span(), "a world that is sized by `area_fraction` needs at least one ball")
                );
            }
            (None, None, Some(fraction), aspect) => {
                let covered: f64 = self.state.balls.iter().map(|ball| PI * ball.radius * ball.radius).sum();
                let (area, aspect) = (covered / fraction.0, aspect.map_or(1.0, |aspect| aspect.0));
                ((area * aspect).sqrt(), (area / aspect).sqrt())
            }
            _ => {
                let cause = "the world needs either `width` and `height`, or `area_fraction` with an optional `aspect`";
                return Err(self.error_at(table.span(), cause));
            }
        };
        let defaults = Settings::new(width, height);
        self.state.settings = Settings {
            dt: self.overrides.dt.or(spec.dt.map(|dt| dt.0)).unwrap_or(defaults.dt),
            gravity: spec.gravity.map_or(defaults.gravity, |Pair(x, y)| Vec2::new(x.0, y.0)),
            restitution: spec.restitution.map_or(defaults.restitution, |share| share.0),
            collapse_guard: spec.collapse_guard.map_or(defaults.collapse_guard, |guard| guard.0),
            ..defaults
        };
        self.state.settings.check().map_err(|error| self.explain(error))
    }

    fn add_rects(&mut self) -> Result<(), LoadError> {
        for table in &self.file.tables.rect {
            let spec = table.get_ref();
            if let Some(first) = spec.first().map_err(|cause| self.error_at(table.span(), cause))? {
                self.make_room(0, spec.copy_count(), table.span())?;
                append(&mut self.state.rects, spec.copies(first), &mut self.rect_origins, Source::Table(table.span()));
            } else if let Some(path) = spec.file.as_ref().map(|path| self.folder.join(path)) {
                let Listed { items, lines } = formats::read_rects(&path)?;
                self.make_room(0, items.len(), table.span())?;
                append(
                    &mut self.state.rects,
                    items,
                    &mut self.rect_origins,
                    Source::File(path.display().to_string(), lines),
                );
            }
        }
        Ok(())
    }

    fn add_scatters(&mut self) -> Result<(), LoadError> {
        let world = self.state.settings.bounds();
        let largest_radius = self.state.balls.iter().map(|ball| ball.radius).fold(0.0, f64::max);
        for (index, table) in self.file.tables.scatter.iter().enumerate() {
            let count = table.get_ref().count(self.state.balls.len(), &world, largest_radius);
            let count = count.map_err(|cause| self.error_at(table.span(), cause))?;
            self.make_room(0, count, table.span())?;
            let rects = table.get_ref().generate(count, &world, self.random(&format!("scatter {index}")));
            append(&mut self.state.rects, rects, &mut self.rect_origins, Source::Table(table.span()));
        }
        Ok(())
    }

    /// Checks the balls whose places the scene gives. Generated ones are placed around them afterwards.
    fn check_given_balls(&mut self) -> Result<Separation, LoadError> {
        let (mut ids, mut next) = (Vec::new(), 0);
        for (_, generated) in &self.generated {
            ids.extend(next..generated.start);
            next = generated.end;
        }
        ids.extend(next..self.state.balls.len());
        let balls = ids.iter().map(|&id| self.state.balls[id]).collect();
        let mut given = State::unchecked(self.state.settings, self.state.rects.clone(), balls);
        let separation = settle(&mut given, self.overrides).map_err(|mut error| {
            if let StateError::Overlap { ball, other, .. } = &mut error {
                *ball = ids[*ball];
                if let Party::Ball(other) = other {
                    *other = ids[*other];
                }
            }
            self.explain(error)
        })?;
        for (id, ball) in ids.into_iter().zip(given.balls) {
            self.state.balls[id] = ball;
        }
        Ok(separation)
    }

    fn place_swarms(&mut self) -> Result<(), LoadError> {
        if self.generated.is_empty() {
            return Ok(());
        }
        let world = self.state.settings.bounds();
        let mut random = self.random("places");
        // Each group, the table of its first swarm, and whether others joined it.
        let (mut groups, mut spans, mut are_shared) = (Vec::<Group>::new(), Vec::new(), Vec::new());
        for (index, ids) in &self.generated {
            let table = &self.file.tables.swarm[*index];
            let region = table.get_ref().region_in(&world).map_err(|cause| self.error_at(table.span(), cause))?;
            let ids = ids.start as u32..ids.end as u32;
            if let Some(shared) = groups.iter().position(|group| group.region == region) {
                groups[shared].ids.extend(ids);
                are_shared[shared] = true;
            } else {
                groups.push(Group { ids: ids.collect(), region });
                spans.push(table.span());
                are_shared.push(false);
            }
        }
        // Places are handed out from top to bottom, so swarms that share a region would otherwise lie in bands.
        for (group, _) in groups.iter_mut().zip(are_shared).filter(|&(_, is_shared)| is_shared) {
            random.shuffle(&mut group.ids);
        }
        let rects = RectGrid::new(&self.state.rects, &world);
        let placed = place(&mut self.state.balls, &groups, &rects, &world, random);
        placed.map_err(|no_room| self.error_at(spans[no_room.group].clone(), no_room.cause))
    }

    /// The file and line that a ball or a rect came from.
    fn locate(&self, party: Party) -> Option<(&str, usize)> {
        let (origins, id) = match party {
            Party::Ball(id) => (&self.ball_origins, id),
            Party::Rect(index) => (&self.rect_origins, index),
            Party::Wall(_) => return None,
        };
        let origin = origins.iter().find(|origin| origin.ids.contains(&id))?;
        Some(match &origin.source {
            Source::Table(span) => (self.name, self.file.line(span)),
            Source::File(path, lines) => (path, lines[id - origin.ids.start] as usize),
        })
    }

    fn explain(&self, error: StateError) -> LoadError {
        let (place, cause) = match error {
            StateError::Invalid { party, .. } => (self.locate(party), error.to_string()),
            StateError::Overlap { ball, other, overlap } => {
                let place = self.locate(Party::Ball(ball));
                let other_name = match self.locate(other) {
                    Some((file, line)) if place.is_some_and(|(own, _)| own == file) => format!("{other} (line {line})"),
                    Some((file, line)) => format!("{other} ({file}, line {line})"),
                    None => other.to_string(),
                };
                (
                    place,
                    format!("ball {ball} {}", describe_overlap(&other_name, overlap, matches!(other, Party::Wall(_)))),
                )
            }
            _ => (None, error.to_string()),
        };
        let (file, line) = place.unwrap_or((self.name, self.file.line(&self.file.tables.world.span())));
        with_remedy(Problem::at(line, cause), &error, self.overrides).in_file(file)
    }
}

/// Adds `new` to `items`, notes where they came from, and returns their ids.
fn append<T>(
    items: &mut Vec<T>,
    new: impl IntoIterator<Item = T>,
    origins: &mut Vec<Origin>,
    source: Source,
) -> Range<usize> {
    let start = items.len();
    items.extend(new);
    origins.push(Origin { ids: start..items.len(), source });
    start..items.len()
}
