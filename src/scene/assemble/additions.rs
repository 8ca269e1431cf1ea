//! The tables of a scene file, added to a world that is already there.

use std::path::Path;

use super::assembler::{Assembler, Overrides};
use crate::engine::World;
use crate::formats::{self, LoadError, Problem};
use crate::geometry::{Obstacle, ObstacleKind};
use crate::model::{Obstacles, Party, State, StateError};
use crate::scene::Scene;
use crate::scene::file::SceneFile;
use crate::scene::values::Axes;

impl World {
    /// Adds what the `[[rect]]`, `[[segment]]`, `[[peg]]`, `[[emitter]]`, `[[ball]]` and `[[swarm]]` tables in `text`
    /// would give a scene. A swarm is placed around all that is there, by the [seed](crate::Settings::seed).
    ///
    /// ```
    /// use carom::{Options, Scene, World};
    ///
    /// let mut world = World::new(&Scene::built_in("gas")?.with_balls(500).build()?, Options::default())?;
    /// world.add_toml("swarm = [{ count = 20, radius = 0.2, name = 'dust' }]")?;
    /// assert_eq!((world.ball_count(), world.group(500)), (520, Some("dust")));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If a scene would be refused for them, or one overlaps a ball. Nothing is then added.
    pub fn add_toml(&mut self, text: &str) -> Result<(), LoadError> {
        // At the end, this table moves no line.
        let text = formats::text::normalise(format!("{text}\n[world]"));
        let mut file = SceneFile::parse(text).map_err(|problem| problem.in_file(Scene::TEXT_NAME))?;
        file.tables.world.get_mut().periodic = Some(Axes(self.settings().periodic));
        if let Some(table) = file.tables.scatter.first() {
            let cause = "rects can be scattered only in a new scene";
            return Err(Problem::at(file.line(&table.span()), cause).in_file(Scene::TEXT_NAME));
        }
        // The same table must not make the same balls twice.
        let next_serial = self.next_serial();
        let seed = self.settings().seed ^ next_serial.rotate_left(32);
        let assembler = || Assembler::new(Scene::TEXT_NAME, &file, Path::new(""), seed, Overrides::default());
        self.edit_whole(|world| {
            assembler().add_fixtures_to(world)?;
            let has_balls = !(file.tables.ball.is_empty() && file.tables.swarm.is_empty());
            if has_balls { assembler().add_balls_to(world) } else { Ok(()) }
        })
    }
}

impl Assembler<'_> {
    /// They are made in an empty world and then handed over, so that the cost does not follow the number of balls.
    fn add_fixtures_to(mut self, world: &mut World) -> Result<(), LoadError> {
        self.state.settings = *world.settings();
        self.add_obstacles()?;
        self.add_emitters()?;
        self.check_numbers()?;
        for kind in ObstacleKind::ALL {
            let earlier = world.obstacles().count(kind);
            add_obstacles(world, &self.state.obstacles, kind).map_err(|error| self.blame(&error, kind, earlier))?;
        }
        for (emitter, table) in self.state.emitters.iter().zip(&self.file.tables.emitter) {
            world.add_emitter(emitter.clone()).map_err(|error| self.error_at(table.span(), error))?;
        }
        Ok(())
    }

    /// Puts the world's refusal of an obstacle on the line of its table. The world had `earlier` ones of its kind.
    fn blame(&self, error: &StateError, kind: ObstacleKind, earlier: usize) -> LoadError {
        let number = match error {
            StateError::Overlap { other, .. } => other.as_obstacle().map_or(0, |(_, number)| number - earlier),
            _ => 0,
        };
        let (file, line) = self.locate(Party::obstacle(kind, number)).unwrap_or((self.name, 1));
        Problem::at(line, error).in_file(file)
    }

    fn add_balls_to(mut self, world: &mut World) -> Result<(), LoadError> {
        self.state = world.state();
        self.add_balls()?;
        self.add_swarms()?;
        let State { balls, recent_hits, .. } = &mut self.state;
        recent_hits.resize(balls.len(), 0);
        self.check_numbers()?;
        self.wrap_balls();
        self.check_origins_of_files()?;
        self.check_given_balls().map_err(LoadError::without_remedy)?;
        self.place_swarms()?;
        self.state.fit_rest();
        world.go_on_from(&self.state);
        Ok(())
    }
}

/// Adds each run of those in `new` that share a behaviour.
fn add_obstacles(world: &mut World, new: &Obstacles, kind: ObstacleKind) -> Result<(), StateError> {
    let indices: Vec<u32> = (0..new.count(kind)).map(|number| new.index_of(kind, number)).collect();
    indices.chunk_by(|&a, &b| new.group_of(a) == new.group_of(b)).try_for_each(|run| {
        let members: Vec<Obstacle> = run.iter().map(|&index| new.home_of(index)).collect();
        world.add_group(kind, &members, new.behavior_of(run[0]).cloned().unwrap_or_default()).map(drop)
    })
}
