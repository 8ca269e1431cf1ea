//! A world: making, reading and editing it.

use std::collections::BTreeMap;
use std::path::PathBuf;

use carom::{Ball, Color, Options, Scene, State, Vec2, World};
use numpy::{IntoPyArray, PyArray1, PyArray2, PyArray3, PyReadonlyArray1, PyReadonlyArray2};
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyDict};

use crate::obstacles::{self, BehaviorChange, Handle};
use crate::picture::Picture;
use crate::tables::{self, Plain};
use crate::{arrays, errors, stepping, threads};

/// `carom.World` holds a lock around every call.
#[pyclass(module = "carom._carom")]
pub struct Engine {
    world: World,
    #[pyo3(get)]
    threads: Option<usize>,
}

impl Engine {
    fn start(py: Python, state: &State, threads: Option<usize>) -> PyResult<Self> {
        let world = threads::run(py, threads, || World::new(state, Options::default()))?.map_err(errors::invalid)?;
        Ok(Self { world, threads })
    }

    /// A scene gives its world the seed only if that draws from it. Here swarms and emitters may yet be added.
    fn with_seed(mut self, py: Python, seed: Option<u64>) -> PyResult<Self> {
        let mut settings = *self.world.settings();
        settings.seed = seed.unwrap_or(settings.seed);
        self.edit(py, |world| world.set_settings(settings))?.map(|()| self).map_err(errors::invalid)
    }

    fn read<R: Send>(&self, py: Python, read: impl FnOnce(&World) -> R + Send) -> PyResult<R> {
        threads::run(py, self.threads, || read(&self.world))
    }

    fn edit<R: Send>(&mut self, py: Python, edit: impl FnOnce(&mut World) -> R + Send) -> PyResult<R> {
        threads::run(py, self.threads, || edit(&mut self.world))
    }

    /// In the order of the ids.
    fn column<T: Clone + Default>(&self, value: impl Fn(&Ball) -> T) -> Vec<T> {
        let mut column = vec![T::default(); self.world.ball_count()];
        self.world.for_each_ball(|id, ball| column[id] = value(ball));
        column
    }
}

#[pymethods]
impl Engine {
    #[staticmethod]
    fn from_tables(py: Python, tables: BTreeMap<String, Plain>, threads: Option<usize>) -> PyResult<Self> {
        let scene = Scene::from_toml(&tables::text_of(tables)?).map_err(|error| errors::of_keys(py, &error))?;
        let state = threads::run(py, threads, || scene.build())?.map_err(|error| errors::of_keys(py, &error))?;
        Self::start(py, &state, threads)?.with_seed(py, Some(scene.seed()))
    }

    /// Returns the notes for the user too.
    #[staticmethod]
    #[expect(clippy::too_many_arguments, reason = "they are the keywords of `load`")]
    fn load(
        py: Python,
        name: PathBuf,
        balls: Option<usize>,
        seed: Option<u64>,
        dt: Option<f64>,
        frame: Option<f64>,
        radius: Option<f64>,
        settle: Option<bool>,
        separate: bool,
        threads: Option<usize>,
    ) -> PyResult<(Self, Vec<String>)> {
        let build = move || {
            let scene = balls.into_iter().fold(Scene::find(&name)?, Scene::with_balls);
            let scene = dt.into_iter().fold(seed.into_iter().fold(scene, Scene::with_seed), Scene::with_dt);
            let scene = radius.into_iter().fold(frame.into_iter().fold(scene, Scene::with_frame), Scene::with_radius);
            let scene = if separate { scene.with_separation() } else { scene };
            match settle {
                Some(true) => scene.with_settling(),
                Some(false) => scene.without_settling(),
                None => scene,
            }
            .build_with_notes()
        };
        let (state, notes) =
            threads::run_abandonably(py, threads, build)?.map_err(|error| errors::of_file(py, &error))?;
        Ok((Self::start(py, &state, threads)?.with_seed(py, seed)?, notes))
    }

    #[staticmethod]
    fn from_snapshot(py: Python, snapshot: &[u8], threads: Option<usize>) -> PyResult<Self> {
        let state = threads::run(py, threads, || State::from_snapshot(snapshot))?;
        Self::start(py, &state.map_err(|error| errors::of_file(py, &error))?, threads)
    }

    fn snapshot<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyBytes>> {
        Ok(PyBytes::new(py, &self.read(py, |world| world.state().to_snapshot())?))
    }

    fn save(&self, py: Python, path: PathBuf) -> PyResult<()> {
        self.read(py, |world| world.state().save(&path))?.map_err(|error| errors::of_saving(&path, &error))
    }

    fn copy(&self) -> Self {
        Self { world: self.world.clone(), threads: self.threads }
    }

    /// Takes up to `steps`, but begins none after `seconds` by the clock.
    fn step<'py>(&mut self, py: Python<'py>, steps: u64, seconds: f64, logs: bool) -> PyResult<Bound<'py, PyDict>> {
        let world = &mut self.world;
        threads::run_interruptibly(py, self.threads, |stop| stepping::take(world, steps, seconds, logs, stop))?
            .into_dict(py, &self.world)
    }

    fn facts<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        let (world, settings, facts) = (&self.world, self.world.settings(), PyDict::new(py));
        facts.set_item("size", (settings.width, settings.height))?;
        facts.set_item("gravity", (settings.gravity.x, settings.gravity.y))?;
        facts.set_item("periodic", (settings.periodic[0], settings.periodic[1]))?;
        facts.set_item("restitution", settings.restitution)?;
        facts.set_item("dt", settings.dt)?;
        facts.set_item("max_balls", settings.max_balls)?;
        facts.set_item("balls", world.ball_count())?;
        facts.set_item("steps", world.steps())?;
        facts.set_item("time", world.time())?;
        facts.set_item("substeps", world.substeps())?;
        Ok(facts)
    }

    fn set_physics(&mut self, py: Python, gravity: [f64; 2], restitution: f64, dt: f64) -> PyResult<()> {
        let mut settings = *self.world.settings();
        (settings.gravity, settings.restitution, settings.dt) = (gravity.into(), restitution, dt);
        self.edit(py, |world| world.set_settings(settings))?.map_err(errors::invalid)
    }

    fn checksum(&self, py: Python) -> PyResult<String> {
        self.read(py, |world| world.checksum().to_string())
    }

    fn energy(&self, py: Python) -> PyResult<f64> {
        self.read(py, |world| world.state().energy())
    }

    fn max_overlap(&self, py: Python) -> PyResult<f64> {
        self.read(py, |world| world.state().audit().max_overlap)
    }

    fn positions<'py>(&self, py: Python<'py>) -> Bound<'py, PyArray2<f64>> {
        arrays::of_pairs(py, self.column(|ball| arrays::pair(ball.position)))
    }

    fn velocities<'py>(&self, py: Python<'py>) -> Bound<'py, PyArray2<f64>> {
        arrays::of_pairs(py, self.column(|ball| arrays::pair(ball.velocity)))
    }

    fn unwrapped<'py>(&self, py: Python<'py>) -> Bound<'py, PyArray2<f64>> {
        let (mut positions, settings) = (self.column(|ball| arrays::pair(ball.position)), self.world.settings());
        for (id, [x, y]) in positions.iter_mut().enumerate() {
            let [across, down] = self.world.image(id);
            (*x, *y) = (*x + across as f64 * settings.width, *y + down as f64 * settings.height);
        }
        arrays::of_pairs(py, positions)
    }

    fn radii<'py>(&self, py: Python<'py>) -> Bound<'py, PyArray1<f64>> {
        self.column(|ball| ball.radius).into_pyarray(py)
    }

    fn masses<'py>(&self, py: Python<'py>) -> Bound<'py, PyArray1<f64>> {
        self.column(|ball| ball.mass).into_pyarray(py)
    }

    fn ids<'py>(&self, py: Python<'py>) -> Bound<'py, PyArray1<i64>> {
        PyArray1::from_vec(py, (0..).map_while(|id| self.world.serial(id)).map(|serial| serial as i64).collect())
    }

    fn asleep<'py>(&self, py: Python<'py>) -> Bound<'py, PyArray1<bool>> {
        PyArray1::from_vec(py, (0..self.world.ball_count()).map(|id| self.world.is_asleep(id)).collect())
    }

    fn names(&self) -> Vec<String> {
        self.world.group_names().to_vec()
    }

    /// Whether each ball has this name.
    fn named<'py>(&self, py: Python<'py>, name: &str) -> Bound<'py, PyArray1<bool>> {
        PyArray1::from_vec(py, (0..self.world.ball_count()).map(|id| self.world.group(id) == Some(name)).collect())
    }

    #[expect(clippy::too_many_arguments, reason = "they are the keywords of `add_balls`")]
    fn add_balls(
        &mut self,
        py: Python,
        positions: PyReadonlyArray2<f64>,
        velocities: PyReadonlyArray2<f64>,
        radii: PyReadonlyArray1<f64>,
        masses: Option<PyReadonlyArray1<f64>>,
        name: Option<&str>,
        color: Option<&str>,
    ) -> PyResult<()> {
        let color = color.map(str::parse::<Color>).transpose().map_err(errors::invalid)?;
        let motions = arrays::vectors(&positions)?.into_iter().zip(arrays::vectors(&velocities)?);
        let ball = |((position, velocity), &radius)| Ball::new(position, radius).with_velocity(velocity);
        let mut balls: Vec<Ball> = motions.zip(radii.as_array()).map(ball).collect();
        if let Some(masses) = masses {
            balls.iter_mut().zip(masses.as_array()).for_each(|(ball, &mass)| ball.mass = mass);
        }
        let first = self.world.ball_count();
        let added = self.edit(py, |world| {
            world.edit_whole(|world| {
                let mut ids = world.add_balls(&balls)?;
                name.map_or(Ok(()), |name| world.set_group(ids.clone(), name))?;
                color.map_or(Ok(()), |color| ids.try_for_each(|id| world.set_color(id, color)))
            })
        });
        added?.map_err(|error| errors::of_rows(&error, "add_balls", first, &self.world))
    }

    fn set_velocities(&mut self, py: Python, velocities: PyReadonlyArray2<f64>) -> PyResult<()> {
        let velocities = arrays::vectors(&velocities)?;
        let set = self.edit(py, |world| world.set_velocities(&velocities))?;
        set.map_err(|error| errors::of_rows(&error, "velocities", 0, &self.world))
    }

    /// `argument` is the one of the three that has changed.
    fn set_bodies(
        &mut self,
        py: Python,
        argument: &str,
        positions: PyReadonlyArray2<f64>,
        radii: PyReadonlyArray1<f64>,
        masses: PyReadonlyArray1<f64>,
    ) -> PyResult<()> {
        let (mut balls, positions): (Vec<Ball>, Vec<Vec2>) =
            (self.world.balls().map(|(_, &ball)| ball).collect(), arrays::vectors(&positions)?);
        let sizes = radii.as_array().into_iter().zip(masses.as_array());
        for ((ball, position), (&radius, &mass)) in balls.iter_mut().zip(positions).zip(sizes) {
            (ball.position, ball.radius, ball.mass) = (position, radius, mass);
        }
        let set = self.edit(py, |world| world.set_balls(&balls))?;
        set.map_err(|error| errors::of_rows(&error, argument, 0, &self.world))
    }

    fn remove_balls(&mut self, py: Python, rows: Vec<usize>) -> PyResult<()> {
        self.edit(py, |world| world.remove_balls(&rows))?.map(drop).map_err(errors::invalid)
    }

    /// Returns the obstacles that they have added.
    fn add_tables(&mut self, py: Python, tables: BTreeMap<String, Plain>) -> PyResult<Vec<Handle>> {
        let (text, before) = (tables::text_of(tables)?, [self.world.rects().len(), self.world.segments().len()]);
        // A dense swarm takes seconds to place, so Ctrl-C must be able to leave a clone behind.
        let mut world = self.world.clone();
        let added = threads::run_abandonably(py, self.threads, move || world.add_toml(&text).map(|()| world))?;
        self.world = added.map_err(|error| errors::of_keys(py, &error))?;
        Ok(obstacles::from_on(&self.world, before))
    }

    fn pieces(&self) -> Vec<Vec<Handle>> {
        obstacles::pieces(&self.world)
    }

    fn remaining(&self, parts: Vec<Handle>) -> PyResult<Vec<Handle>> {
        obstacles::remaining(&self.world, parts)
    }

    fn describe<'py>(&self, py: Python<'py>, handle: Handle) -> PyResult<Bound<'py, PyDict>> {
        obstacles::describe(py, &self.world, handle)
    }

    fn change_obstacles(&mut self, py: Python, handles: Vec<Handle>, change: BehaviorChange) -> PyResult<()> {
        self.edit(py, |world| change.apply(world, &handles))?.map_err(errors::invalid)
    }

    fn remove_obstacles(&mut self, py: Python, handles: Vec<Handle>) -> PyResult<()> {
        let remove_all =
            |world: &mut World| handles.iter().rev().try_for_each(|&handle| obstacles::remove(world, handle));
        self.edit(py, |world| world.edit_whole(remove_all))?.map_err(errors::invalid)
    }

    /// Each one's rate and count, the balls that it has made, and those that wait.
    fn emitters(&self) -> Vec<(f64, Option<u64>, u64, u64)> {
        self.world
            .emitters()
            .iter()
            .map(|emitter| (emitter.rate, emitter.count, emitter.made(), emitter.waiting()))
            .collect()
    }

    fn remove_emitter(&mut self, index: usize) -> PyResult<()> {
        self.world.remove_emitter(index).map(drop).map_err(errors::invalid)
    }

    /// `shares` place each ball on the colour ramp.
    fn image<'py>(
        &self,
        py: Python<'py>,
        size: [u32; 2],
        shares: PyReadonlyArray1<f64>,
        shows_own_colors: bool,
    ) -> PyResult<Bound<'py, PyArray3<u8>>> {
        let shares = shares.as_array().to_vec();
        Ok(py.detach(|| Picture::of(&self.world, size, &shares, shows_own_colors))?.pixels().into_pyarray(py))
    }

    fn png<'py>(
        &self,
        py: Python<'py>,
        size: [u32; 2],
        shares: PyReadonlyArray1<f64>,
    ) -> PyResult<Bound<'py, PyBytes>> {
        let shares = shares.as_array().to_vec();
        Ok(PyBytes::new(py, &py.detach(|| Picture::of(&self.world, size, &shares, true)?.png())?))
    }
}
