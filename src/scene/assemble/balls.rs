//! The balls of a scene: those that it lists, those of its files, and those that it generates.

use std::ops::Range;
use std::path::Path;

use toml::Spanned;

use super::assembler::Assembler;
use crate::formats::balls::{self, BallFile};
use crate::formats::{FrameChoice, LoadError};
use crate::geometry::Vec2;
use crate::model::Ball;
use crate::scene::file::SwarmTable;
use crate::scene::origins::Source;
use crate::scene::place::{Group, place};
use crate::scene::swarm;
use crate::scene::values::Paint;

impl Assembler<'_> {
    pub fn add_balls(&mut self) -> Result<(), LoadError> {
        for table in &self.file.tables.ball {
            let spec = table.get_ref();
            let velocity = Vec2::new(spec.vx.map_or(0.0, |vx| vx.0), spec.vy.map_or(0.0, |vy| vy.0));
            let ball = Ball::new(Vec2::new(spec.x.0, spec.y.0), spec.radius.0).with_velocity(velocity);
            let ball = ball.with_mass(spec.mass.map_or(ball.mass, |mass| mass.0));
            let ids = self.ball_origins.append(&mut self.state.balls, [ball], Source::Table(table.span()));
            self.mark(ids, spec.color, spec.name.as_deref(), table.span())?;
        }
        Ok(())
    }

    fn mark(
        &mut self,
        ids: Range<usize>,
        color: Option<Paint>,
        name: Option<&str>,
        span: Range<usize>,
    ) -> Result<(), LoadError> {
        if let Some(color) = color {
            self.state.paint(ids.clone(), color.0);
        }
        name.map_or(Ok(()), |name| self.state.groups.assign(ids, name)).map_err(|cause| self.error_at(span, cause))
    }

    pub fn add_swarms(&mut self) -> Result<(), LoadError> {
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
                self.add_file(&path, table)?
            } else {
                let count = counts.next().unwrap_or_default();
                self.make_room(count, table.span())?;
                let balls = spec.generate(count, self.random(&format!("swarm {index}")));
                let ids = self.ball_origins.append(&mut self.state.balls, balls, Source::Table(table.span()));
                let periodic = self.file.tables.world.get_ref().periodic.map_or([false; 2], |axes| axes.0);
                spec.remove_drift(&mut self.state.balls[ids.clone()], periodic);
                self.generated.push((index, ids.clone()));
                ids
            };
            self.mark(ids, spec.color, spec.name.as_deref(), table.span())?;
        }
        Ok(())
    }

    /// Adds the balls of a swarm's `file`, and returns their ids.
    fn add_file(&mut self, path: &Path, table: &Spanned<SwarmTable>) -> Result<Range<usize>, LoadError> {
        let (spec, first) = (table.get_ref(), self.state.balls.len());
        let unnamed = if self.file.is_bare_table { FrameChoice::Last } else { FrameChoice::Only };
        let frame = self.overrides.frame.or(spec.frame.map(|frame| frame.0)).map_or(unnamed, FrameChoice::Number);
        let radius = self.overrides.radius.or(spec.radius.map(|radius| radius.0.0));
        let BallFile { balls, cell, images, colors, groups } = balls::read(path, frame, radius)?;
        self.cell = cell;
        append_from(first, self.state.images.get_or_insert_default(), images);
        append_from(first, &mut self.state.colors, colors);
        // The swarm's own name goes before those in its file.
        if spec.name.is_none() {
            self.state.groups.append(first, &groups).map_err(|cause| self.error_at(table.span(), cause))?;
        }
        let (balls, source) = self.admit(path, balls, spec.offset, |ball, by| ball.position += by);
        self.make_room(balls.len(), table.span())?;
        Ok(self.ball_origins.append(&mut self.state.balls, balls, source))
    }

    pub fn place_swarms(&mut self) -> Result<(), LoadError> {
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
            let clumping = table.get_ref().clumping();
            let is_alike = |group: &Group| group.region == region && group.clumping.or(clumping).is_none();
            if let Some(shared) = groups.iter().position(is_alike) {
                groups[shared].ids.extend(ids);
                are_shared[shared] = true;
            } else {
                groups.push(Group { ids: ids.collect(), region, clumping });
                spans.push(table.span());
                are_shared.push(false);
            }
        }
        // Places are handed out from top to bottom, so swarms that share a region would otherwise lie in bands.
        for (group, _) in groups.iter_mut().zip(are_shared).filter(|&(_, is_shared)| is_shared) {
            random.shuffle(&mut group.ids);
        }
        let obstacles = self.state.obstacle_index();
        let placed = place(&mut self.state.balls, &groups, &obstacles, &world, random);
        placed.map_err(|no_room| self.error_at(spans[no_room.group].clone(), no_room.cause))
    }
}

/// Puts `new` in a list by ball, from the id `first` on. Such a list may end early.
fn append_from<T: Clone + Default>(first: usize, list: &mut Vec<T>, new: Vec<T>) {
    if !new.is_empty() {
        list.resize(first, T::default());
        list.extend(new);
    }
}
