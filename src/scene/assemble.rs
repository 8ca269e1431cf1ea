//! Turns the tables of a scene file into a checked state, and says where in which file anything wrong came from.

use std::f64::consts::PI;
use std::ops::Range;
use std::path::Path;

use super::file::{Finite, Pair, SceneFile};
use super::origins::{Origin, Origins, Source};
use super::place::{Group, place};
use super::random::Random;
use super::separate::{Separation, separate_state};
use super::{fit, swarm};
use crate::formats::xyz::Which;
use crate::formats::{self, Listed, LoadError, Problem};
use crate::geometry::{Rect, Vec2};
use crate::memory::BYTES_PER_BALL;
use crate::model::{Ball, Party, RectGrid, Settings, State, StateError, describe_overlap, limits};

/// What the caller has changed.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Overrides {
    pub balls: Option<usize>,
    pub seed: Option<u64>,
    pub dt: Option<f64>,
    pub separate: bool,
}

/// A start, and what its user should know about how it was made.
pub(crate) struct Built {
    pub state: State,
    pub separation: Separation,
    /// Each begins with the name of its file.
    pub notes: Vec<String>,
}

struct Assembler<'a> {
    name: &'a str,
    file: &'a SceneFile,
    folder: &'a Path,
    seed: u64,
    overrides: Overrides,
    state: State,
    ball_origins: Origins,
    rect_origins: Origins,
    /// The box that the last file of balls gave.
    cell: Option<Rect>,
    notes: Vec<String>,
    /// Each generated swarm's index among the swarms, and its balls.
    generated: Vec<(usize, Range<usize>)>,
}

pub(super) fn from_file(
    name: &str,
    file: &SceneFile,
    folder: &Path,
    seed: u64,
    overrides: Overrides,
) -> Result<Built, LoadError> {
    let state = State::unchecked(Settings::new(1.0, 1.0), Vec::new(), Vec::new());
    let (ball_origins, rect_origins, cell, notes, generated) = Default::default();
    let mut assembler =
        Assembler { name, file, folder, seed, overrides, state, ball_origins, rect_origins, cell, notes, generated };
    assembler.add_balls();
    assembler.add_swarms()?;
    assembler.state.recent_hits = vec![0; assembler.state.balls.len()];
    assembler.set_world()?;
    assembler.add_rects()?;
    assembler.add_scatters()?;
    assembler.check_numbers()?;
    assembler.check_origins_of_files()?;
    let separation = assembler.check_given_balls()?;
    assembler.place_swarms()?;
    Ok(Built { state: assembler.state, separation, notes: assembler.notes })
}

/// A snapshot's integrity check shows that a run reached this state, so it is not held to the limits on a start.
pub(super) fn from_snapshot(name: &str, mut state: State, overrides: Overrides) -> Result<Built, LoadError> {
    state.settings.dt = overrides.dt.unwrap_or(state.settings.dt);
    let refuse = |error| Problem::new(error).in_file(name);
    state.check_numbers_with_saved(|_| true).map_err(refuse)?;
    let (separation, notes) = match settle(&mut state, overrides) {
        Ok(separation) => (separation, Vec::new()),
        Err(error) if overrides.separate => return Err(refuse(error)),
        Err(_) => (Separation::default(), vec![format!("{name}: its balls overlap, as the naive engine leaves them")]),
    };
    Ok(Built { state, separation, notes })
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
    match state.check_overlaps() {
        Err(_) if overrides.separate => separate_state(state),
        checked => checked.map(|()| Separation::default()),
    }
}

fn with_remedy(problem: Problem, error: &StateError, overrides: Overrides) -> Problem {
    match error {
        StateError::Overlap { .. } if !overrides.separate => problem.advising_separation(),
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
            let ids = self.ball_origins.append(&mut self.state.balls, [ball], Source::Table(table.span()));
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
                let unnamed = if self.file.is_bare_table { Which::Latest } else { Which::Only };
                let (listed, cell) = formats::read_balls(&path, spec.frame.map_or(unnamed, Which::Index))?;
                self.cell = cell;
                let (balls, source) = self.admit(&path, listed, spec.offset, |ball, by| ball.position += by);
                self.make_room(balls.len(), 0, table.span())?;
                self.ball_origins.append(&mut self.state.balls, balls, source)
            } else {
                let count = counts.next().unwrap_or_default();
                self.make_room(count, 0, table.span())?;
                let balls = spec.generate(count, self.random(&format!("swarm {index}")));
                let ids = self.ball_origins.append(&mut self.state.balls, balls, Source::Table(table.span()));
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
            _ if self.file.is_bare_table => self.fit_world(),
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
            gravity: spec.gravity.map_or(defaults.gravity, Pair::vector),
            restitution: spec.restitution.map_or(defaults.restitution, |share| share.0),
            collapse_guard: spec.collapse_guard.map_or(defaults.collapse_guard, |guard| guard.0),
            ..defaults
        };
        self.state.settings.check().map_err(|error| self.explain(error))
    }

    /// Returns the size of a world around the balls, and moves them into it if need be.
    fn fit_world(&mut self) -> (f64, f64) {
        let world = fit::world_around(&self.state.balls, self.cell, self.overrides.separate);
        let (Vec2 { x: width, y: height }, offset) = (world.size(), Vec2::ZERO - world.top_left());
        let mut note = format!("{}: its world is {width} by {height}", self.name);
        if offset != Vec2::ZERO {
            self.state.balls.iter_mut().for_each(|ball| ball.position += offset);
            note += &format!(", and its balls are moved by [{}, {}]", offset.x, offset.y);
        }
        self.notes.push(note);
        (width, height)
    }

    /// Takes over a file's notes, and moves its items by the table's `offset`.
    fn admit<T>(
        &mut self,
        path: &Path,
        listed: Listed<T>,
        offset: Option<Pair<Finite>>,
        shift: fn(&mut T, Vec2),
    ) -> (Vec<T>, Source) {
        let (Listed { mut items, lines, notes }, path) = (listed, path.display().to_string());
        self.notes.extend(notes.into_iter().map(|note| format!("{path}: {note}")));
        // Even adding zero would change the bits of -0.
        if let Some(offset) = offset {
            items.iter_mut().for_each(|item| shift(item, offset.vector()));
        }
        (items, Source::File { path, offset: offset.map_or(Vec2::ZERO, Pair::vector), lines })
    }

    fn add_rects(&mut self) -> Result<(), LoadError> {
        for table in &self.file.tables.rect {
            let spec = table.get_ref();
            if let Some(first) = spec.first().map_err(|cause| self.error_at(table.span(), cause))? {
                self.make_room(0, spec.copy_count(), table.span())?;
                self.rect_origins.append(&mut self.state.rects, spec.copies(first), Source::Table(table.span()));
            } else if let Some(path) = spec.file.as_ref().map(|path| self.folder.join(path)) {
                let listed = formats::read_rects(&path)?;
                let (rects, source) = self.admit(&path, listed, spec.offset, |rect, by| *rect = rect.moved(by));
                self.make_room(0, rects.len(), table.span())?;
                self.rect_origins.append(&mut self.state.rects, rects, source);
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
            self.rect_origins.append(&mut self.state.rects, rects, Source::Table(table.span()));
        }
        Ok(())
    }

    fn check_numbers(&self) -> Result<(), LoadError> {
        let is_from_file =
            |id| self.ball_origins.of(id).is_some_and(|origin| matches!(origin.source, Source::File { .. }));
        let checked = self.state.check_numbers_with_saved(is_from_file).and_then(|()| check_travel(&self.state));
        checked.map_err(|error| self.explain(error))
    }

    /// Looks for files whose origin is not the world's, as when it lies at the centre.
    fn check_origins_of_files(&mut self) -> Result<(), LoadError> {
        let (world, State { balls, rects, .. }) = (self.state.settings.bounds(), &self.state);
        let advice = |origin: &Origin, bounds: Rect| {
            let Source::File { path, offset, .. } = &origin.source else { return None };
            let Vec2 { x, y } = *offset + fit::offset_into(&bounds, &world)?;
            Some((
                path.clone(),
                format!("`offset = [{x}, {y}]` beside the `file` would bring all of it into the world"),
            ))
        };
        for origin in self.ball_origins.iter() {
            let Some(stray) = origin.ids.clone().find(|&id| !world.contains(balls[id].position)) else { continue };
            let bounds = Rect::bounding(balls[origin.ids.clone()].iter().map(|ball| ball.position));
            let Some((path, advice)) = advice(origin, bounds) else { continue };
            let cause = format!("ball {stray} lies outside the world, whose origin is its top-left corner; {advice}");
            if !self.overrides.separate {
                let line = self.locate(Party::Ball(stray)).map_or(1, |(_, line)| line);
                return Err(Problem::at(line, cause).in_file(path));
            }
            self.notes.push(format!("{path}: {cause}"));
        }
        for origin in self.rect_origins.iter() {
            let own = &rects[origin.ids.clone()];
            let strays = own.iter().filter(|rect| !rect.overlaps(&world)).count();
            let bounds = Rect::bounding(own.iter().map(Rect::center));
            if let Some((path, advice)) = advice(origin, bounds).filter(|_| strays > 0) {
                self.notes.push(format!("{path}: {strays} of its rects lie wholly outside the world; {advice}"));
            }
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
            } else if let StateError::Invalid { party: Party::Ball(ball), .. } = &mut error {
                *ball = ids[*ball];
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
        let origin = origins.of(id)?;
        Some(match &origin.source {
            Source::Table(span) => (self.name, self.file.line(span)),
            Source::File { path, lines, .. } => (path, lines[id - origin.ids.start] as usize),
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
