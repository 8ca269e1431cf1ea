//! The rects, segments, pegs and emitters of a scene.

use std::ops::Range;

use super::assembler::Assembler;
use crate::formats::{self, LoadError};
use crate::geometry::{Obstacle, ObstacleKind};
use crate::model::Behavior;
use crate::scene::file::BehaviorKeys;
use crate::scene::obstacle_tables::ObstacleList;
use crate::scene::origins::Source;

impl Assembler<'_> {
    /// Pegs come after all other segments, and scattered rects after all other rects.
    pub fn add_obstacles(&mut self) -> Result<(), LoadError> {
        let (tables, mut groups) = (&self.file.tables, Vec::new());
        let rects =
            tables.rect.iter().map(|table| (table.get_ref().list(), table.get_ref().behavior_keys(), table.span()));
        groups.extend(self.add_tables(ObstacleKind::Rect, rects)?);
        let segments =
            tables.segment.iter().map(|table| (table.get_ref().list(), table.get_ref().behavior_keys(), table.span()));
        groups.extend(self.add_tables(ObstacleKind::Segment, segments)?);
        self.first_peg = self.state.obstacles.count(ObstacleKind::Segment);
        let pegs =
            tables.peg.iter().map(|table| (table.get_ref().list(), table.get_ref().behavior_keys(), table.span()));
        groups.extend(self.add_tables(ObstacleKind::Segment, pegs)?);
        for (kind, numbers, behavior) in groups {
            self.state.obstacles.set_behavior(kind, numbers, behavior, &self.state.settings.seams());
        }
        self.add_scatters()
    }

    /// Adds the tables of one name. Returns the numbers of each, with those that are attached to it, and its behaviour.
    fn add_tables<'a>(
        &mut self,
        kind: ObstacleKind,
        tables: impl Iterator<Item = (Result<ObstacleList<'a>, &'a str>, BehaviorKeys, Range<usize>)>,
    ) -> Result<Vec<(ObstacleKind, Range<usize>, Behavior)>, LoadError> {
        let mut groups: Vec<(_, Range<usize>, _)> = Vec::new();
        for (list, keys, span) in tables {
            let first = self.state.obstacles.count(kind);
            self.add_list(kind, list, span.clone())?;
            let end = self.state.obstacles.count(kind);
            match (keys.behavior().map_err(|cause| self.error_at(span.clone(), cause))?, groups.last_mut()) {
                (Some(behavior), _) => {
                    behavior.check(&self.state.settings).map_err(|cause| self.error_at(span, cause))?;
                    groups.push((kind, first..end, behavior));
                }
                (None, Some((_, numbers, _))) => numbers.end = end,
                (None, None) => return Err(self.error_at(span, "`attached` needs a table of the same kind before it")),
            }
        }
        Ok(groups)
    }

    pub fn add_emitters(&mut self) -> Result<(), LoadError> {
        for table in &self.file.tables.emitter {
            let emitter = table.get_ref().emitter().map_err(String::from).and_then(|emitter| {
                emitter.check(&self.state.settings).map_err(|cause| format!("the emitter: {cause}"))?;
                emitter.name.as_ref().map(|name| self.state.groups.number_for(name)).transpose()?;
                Ok(emitter)
            });
            self.state.emitters.push(emitter.map_err(|cause| self.error_at(table.span(), cause))?);
        }
        Ok(())
    }

    fn add_list(
        &mut self,
        kind: ObstacleKind,
        list: Result<ObstacleList, &str>,
        span: Range<usize>,
    ) -> Result<(), LoadError> {
        match list.map_err(|cause| self.error_at(span.clone(), cause))? {
            ObstacleList::Written(written, repeat) => {
                self.check_room_for_obstacles(repeat.count().saturating_mul(written.len()), kind, span.clone())?;
                let copies = repeat.offsets().flat_map(|offset| written.iter().map(move |first| first.moved(offset)));
                self.append(kind, copies, Source::Table(span));
            }
            ObstacleList::File { path, offset, radius } => {
                let path = self.folder.join(path);
                let listed = match kind {
                    ObstacleKind::Rect => formats::read_rects(&path)?,
                    ObstacleKind::Segment => formats::read_segments(&path, radius)?,
                };
                let (obstacles, source) = self.admit(&path, listed, offset, |row, by| *row = row.moved(by));
                self.check_room_for_obstacles(obstacles.len(), kind, span)?;
                self.append(kind, obstacles, source);
            }
        }
        Ok(())
    }

    fn check_room_for_obstacles(&self, count: usize, kind: ObstacleKind, span: Range<usize>) -> Result<(), LoadError> {
        self.state.obstacles.check_room_for(count, kind).map_err(|error| self.error_at(span, error))?;
        self.check_memory(2 * count, format_args!("{count} obstacles"))
    }

    fn append(&mut self, kind: ObstacleKind, new: impl IntoIterator<Item = Obstacle>, source: Source) {
        let all = &mut self.state.obstacles;
        let first = all.count(kind);
        new.into_iter().for_each(|obstacle| all.push(obstacle));
        self.obstacle_origins[kind as usize].push(first..all.count(kind), source);
    }

    fn add_scatters(&mut self) -> Result<(), LoadError> {
        let world = self.state.settings.bounds();
        let largest_radius = self.state.balls.iter().map(|ball| ball.radius).fold(0.0, f64::max);
        for (index, table) in self.file.tables.scatter.iter().enumerate() {
            let count = table.get_ref().count(self.state.balls.len(), &world, largest_radius);
            let count = count.map_err(|cause| self.error_at(table.span(), cause))?;
            self.check_room_for_obstacles(count, ObstacleKind::Rect, table.span())?;
            let rects = table.get_ref().generate(count, &world, self.random(&format!("scatter {index}")));
            self.append(ObstacleKind::Rect, rects.into_iter().map(Obstacle::Rect), Source::Table(table.span()));
        }
        Ok(())
    }
}
