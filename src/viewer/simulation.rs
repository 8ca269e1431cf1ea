//! The thread that owns the world. It takes orders, and answers each round of them with one frame.

use std::collections::VecDeque;
use std::io;
use std::path::PathBuf;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use crate::engine::{Halt, Options, Paths, Profile, Sight, Stored, TunnelWatch, World};
use crate::geometry::{Circle, Obstacle, Rect, Vec2};
use crate::model::{Ball, Party, Settings};
use crate::physics::{Collision, CollisionCounts, Wedge};
use crate::scene::Scene;

/// A batch of steps ends early after this long, so that frames and edits keep coming.
const BATCH_TIME: Duration = Duration::from_millis(40);
/// A step is abandoned once an order has waited this long for it.
const ORDER_PATIENCE: Duration = Duration::from_millis(400);
/// How many of the selected ball's collisions are remembered.
const RECENT_COLLISIONS: usize = 8;

pub(super) enum Order {
    Advance {
        steps: u64,
        record: bool,
    },
    /// Starts a scene. A restart keeps the physics that the user has set.
    Load {
        scene: Box<Scene>,
        is_restart: bool,
    },
    Open(PathBuf),
    Configure(Options),
    /// The size and the seams in it are ignored.
    SetPhysics(Settings),
    /// Adds those that fit, silently.
    Scatter(Vec<Ball>),
    AddBall(Ball),
    AddRect(Rect),
    RemoveObstacle(Obstacle),
    /// Until further notice, accelerates the balls in a circle towards its centre; away if negative.
    Stir(Option<(Circle, f64)>),
    Select(Option<usize>),
    Save(PathBuf),
    /// Does nothing, but like any order it ends a long step.
    Rest,
}

pub(super) enum Report {
    Frame(Box<Frame>),
    Loaded { scene: Box<Scene>, is_restart: bool, notes: Vec<String> },
    Saved(PathBuf, io::Result<()>),
    Refused(String),
    Wedged(String),
}

/// The world after a round of orders.
pub(super) struct Frame {
    pub sight: Sight<'static>,
    pub options: Options,
    pub threads: usize,
    /// Of the last step, if it was recorded.
    pub paths: Option<Paths>,
    pub collisions: Vec<Collision>,
    pub selected: Option<Stored>,
    /// The selected ball's latest collisions with their steps, the newest first.
    pub recent: VecDeque<(u64, Collision)>,
    /// Since the start, or since the last edit.
    pub energy_drift: Option<f64>,
    /// How many balls have passed through an obstacle, if they are watched.
    pub tunnelled: Option<usize>,
    /// How many balls sleep, if the world settles.
    pub asleep: Option<usize>,
    /// The answer to an [`Order::Advance`].
    pub batch: Option<Batch>,
    /// How many orders have been carried out in all.
    pub orders_done: u64,
}

#[derive(Default)]
pub(super) struct Batch {
    pub steps: u64,
    pub time: Duration,
    pub counts: CollisionCounts,
    pub profile: Profile,
}

pub(super) struct Simulation {
    orders: Sender<Order>,
    pub reports: Receiver<Report>,
    /// The worker reads it to see whether orders are waiting.
    orders_sent: Arc<AtomicU64>,
}

impl Simulation {
    /// Also returns the first frame. `wake` is called whenever there are new reports.
    pub fn start(
        world: World,
        selected: Option<usize>,
        wake: Arc<dyn Fn() + Send + Sync>,
    ) -> io::Result<(Self, Frame)> {
        let ((orders, order_queue), (report_queue, reports)) = (mpsc::channel(), mpsc::channel());
        let mut worker = Worker { selected, ..Worker::new(world) };
        let (first, orders_sent) = (worker.frame(), Arc::clone(&worker.orders_sent));
        // On the global pool, a long step would hold up the packing of frames.
        let pool = rayon::ThreadPoolBuilder::new().build().map_err(io::Error::other)?;
        let serve = move || {
            while let Ok(order) = order_queue.recv() {
                let round: Vec<Order> = [order].into_iter().chain(order_queue.try_iter()).collect();
                let mut answers: Vec<Report> =
                    pool.install(|| round.into_iter().filter_map(|order| worker.obey(order)).collect());
                answers.push(Report::Frame(Box::new(worker.frame())));
                if answers.into_iter().try_for_each(|report| report_queue.send(report)).is_err() {
                    return;
                }
                wake();
            }
        };
        std::thread::Builder::new().name("carom-simulation".into()).spawn(serve)?;
        Ok((Self { orders, reports, orders_sent }, first))
    }

    pub fn send(&mut self, order: Order) {
        self.orders_sent.fetch_add(self.orders.send(order).is_ok().into(), Ordering::Relaxed);
    }

    pub fn orders_sent(&self) -> u64 {
        self.orders_sent.load(Ordering::Relaxed)
    }

    /// Gives the thread a moment to finish, so that a state which is being saved is not lost.
    pub fn stop(&mut self) {
        self.send(Order::Rest);
        // The thread ends once its channel has no sender.
        self.orders = mpsc::channel().0;
        while self.reports.recv_timeout(Duration::from_secs(10)).is_ok() {}
    }
}

struct Worker {
    world: World,
    watch: TunnelWatch,
    has_paths: bool,
    stir: Option<(Circle, f64)>,
    selected: Option<usize>,
    recent: VecDeque<(u64, Collision)>,
    /// `None` after an edit, until the next frame measures it anew.
    start_energy: Option<f64>,
    batch: Option<Batch>,
    orders_done: u64,
    orders_sent: Arc<AtomicU64>,
}

impl Worker {
    fn new(world: World) -> Self {
        let (watch, recent, orders_sent) = Default::default();
        Self {
            world,
            watch,
            has_paths: false,
            stir: None,
            selected: None,
            recent,
            start_energy: None,
            batch: None,
            orders_done: 0,
            orders_sent,
        }
    }

    fn obey(&mut self, order: Order) -> Option<Report> {
        self.orders_done += 1;
        self.try_to_obey(order).unwrap_or_else(|refusal| Some(Report::Refused(refusal.to_string())))
    }

    fn try_to_obey(&mut self, order: Order) -> Result<Option<Report>, Box<dyn std::error::Error>> {
        if matches!(order, Order::SetPhysics(_) | Order::Scatter(_) | Order::AddBall(_)) {
            self.start_energy = None;
        }
        match order {
            Order::Advance { steps, record } => {
                return Ok(self.advance(steps, record).err().map(|wedge| Report::Wedged(wedge.to_string())));
            }
            Order::Load { scene, is_restart } => return self.load(*scene, is_restart).map(Some),
            Order::Open(path) => return self.load(Scene::open(path)?, false).map(Some),
            Order::Save(path) => return Ok(Some(Report::Saved(path.clone(), self.world.state().save(path)))),
            Order::Configure(options) => self.configure(options)?,
            Order::SetPhysics(physics) => self.world.set_settings(with_physics(self.world.settings(), &physics))?,
            Order::Scatter(balls) => balls.into_iter().for_each(|ball| drop(self.world.add_ball(ball))),
            Order::AddBall(ball) => drop(self.world.add_ball(ball).map_err(|_| "There is no room for a ball there")?),
            Order::AddRect(rect) => drop(self.world.add_rect(rect).map_err(|_| "A ball is in the way of that rect")?),
            Order::RemoveObstacle(doomed) => {
                let all = self.world.obstacles();
                let found = all.iter().rfind(|&(_, obstacle)| obstacle == doomed);
                match found.map(|(index, _)| all.party(index)) {
                    Some(Party::Rect(index)) => drop(self.world.remove_rect(index)?),
                    Some(Party::Segment(index)) => drop(self.world.remove_segment(index)?),
                    _ => {}
                }
            }
            Order::Rest => {}
            Order::Stir(stir) => self.stir = stir,
            Order::Select(id) => (self.selected, self.recent) = (id, VecDeque::new()),
        }
        Ok(None)
    }

    fn configure(&mut self, options: Options) -> Result<(), crate::OptionsError> {
        let is_new_engine = options.engine != self.world.options().engine;
        self.world.set_options(options)?;
        if is_new_engine {
            (self.watch, self.has_paths, self.start_energy) = (TunnelWatch::default(), false, None);
        }
        Ok(())
    }

    fn load(&mut self, scene: Scene, is_restart: bool) -> Result<Report, Box<dyn std::error::Error>> {
        // A cell size means nothing in another scene's units.
        let options =
            Options { cell_size: self.world.options().cell_size.filter(|_| is_restart), ..*self.world.options() };
        let (start, notes) =
            scene.build_with_notes().map_err(|error| error.advising("`carom view FILE --separate`"))?;
        let mut world = World::new(&start, options)?;
        if is_restart {
            world.set_settings(with_physics(world.settings(), self.world.settings()))?;
        }
        *self = Self {
            orders_done: self.orders_done,
            orders_sent: Arc::clone(&self.orders_sent),
            batch: self.batch.as_ref().map(|_| Batch::default()),
            ..Self::new(world)
        };
        Ok(Report::Loaded { scene: Box::new(scene), is_restart, notes })
    }

    fn is_watching(&self) -> bool {
        TunnelWatch::is_needed_for(self.world.options().engine) || self.world.ball_count() <= ALWAYS_WATCHED_BALLS
    }

    fn advance(&mut self, steps: u64, record: bool) -> Result<(), Wedge> {
        let (started, is_watching) = (Instant::now(), self.is_watching() && !self.world.obstacles().is_empty());
        self.batch.get_or_insert_default();
        self.world.record_collisions(self.selected.is_some());
        let (sent, done, noticed) = (Arc::clone(&self.orders_sent), self.orders_done, OnceLock::new());
        let brake =
            || sent.load(Ordering::Relaxed) > done && noticed.get_or_init(Instant::now).elapsed() > ORDER_PATIENCE;
        for left in (0..steps).rev() {
            self.apply_stir();
            let step_started = Instant::now();
            // Only a batch's last step is seen, and time can end a batch at any step.
            let is_recorded = record && (left == 0 || steps <= 3 || started.elapsed() > BATCH_TIME / 2);
            self.has_paths = false;
            let counts = match (is_watching, is_recorded) {
                (true, _) => self.watch.step(&mut self.world, &brake),
                (false, true) => self.watch.paths.record_step(&mut self.world, &brake),
                (false, false) => self.world.step_unless(&brake),
            };
            let counts = match counts {
                Ok(counts) => counts,
                Err(Halt::Wedged(wedge)) => return Err(wedge),
                Err(Halt::Abandoned) => break,
            };
            self.has_paths = is_watching || is_recorded;
            self.note_step(counts, step_started.elapsed());
            if started.elapsed() > BATCH_TIME {
                break;
            }
        }
        Ok(())
    }

    fn note_step(&mut self, counts: CollisionCounts, time: Duration) {
        let batch = self.batch.get_or_insert_default();
        batch.steps += 1;
        batch.time += time;
        batch.counts += counts;
        batch.profile += self.world.profile();
        let Some(id) = self.selected else { return };
        for &collision in self
            .world
            .collisions()
            .iter()
            .filter(|collision| collision.ball == id || collision.other == Party::Ball(id))
        {
            self.recent.push_front((self.world.steps(), collision));
            self.recent.truncate(RECENT_COLLISIONS);
        }
    }

    fn apply_stir(&mut self) {
        let Some((reach, acceleration)) = self.stir else { return };
        let per_offset = acceleration * self.world.settings().dt / reach.radius;
        self.world.change_velocities(|ball| {
            if reach.contains(ball.position) { (reach.center - ball.position) * per_offset } else { Vec2::ZERO }
        });
        self.start_energy = None;
    }

    fn frame(&mut self) -> Frame {
        let world = &self.world;
        let sight = world.sight().into_owned();
        let energy: f64 = sight.balls.iter().map(|stored| stored.ball.energy(world.settings())).sum();
        Frame {
            options: *world.options(),
            threads: world.threads(),
            paths: self.has_paths.then(|| self.watch.paths.clone()),
            collisions: world.collisions().to_vec(),
            selected: self.selected.and_then(|id| sight.balls.find(id)),
            recent: self.recent.clone(),
            energy_drift: Some(energy / *self.start_energy.get_or_insert(energy) - 1.0)
                .filter(|drift| drift.is_finite()),
            tunnelled: (self.is_watching() && !world.obstacles().is_empty()).then(|| self.watch.count()),
            asleep: world.settings().is_settling().then(|| world.asleep_count()),
            batch: self.batch.take(),
            orders_done: self.orders_done,
            sight,
        }
    }
}

/// Up to this many balls, watching for tunnelling costs too little to notice, so every engine shows its count.
const ALWAYS_WATCHED_BALLS: usize = 1000;

fn with_physics(sized: &Settings, physics: &Settings) -> Settings {
    Settings { width: sized.width, height: sized.height, periodic: sized.periodic, ..*physics }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn worker(scene: &str) -> Worker {
        Worker::new(World::new(&Scene::built_in(scene).unwrap().build().unwrap(), Options::default()).unwrap())
    }

    #[test]
    fn a_dropped_file_opens_and_a_bad_one_keeps_the_scene() {
        let folder = tempfile::tempdir().unwrap();
        let (path, mut worker) = (folder.path().join("dropped.toml"), worker("cradle"));
        std::fs::write(&path, "[world]\nwidht = 9").unwrap();
        let refusal = worker.obey(Order::Open(path.clone()));
        assert!(matches!(refusal, Some(Report::Refused(text)) if text.contains("dropped.toml, line 2")));
        assert_eq!(worker.world.ball_count(), 7);

        std::fs::write(&path, "world = { width = 9, height = 9 }\nswarm = [{ count = 3 }]").unwrap();
        assert!(matches!(worker.obey(Order::Open(path)), Some(Report::Loaded { .. })));
        assert_eq!(worker.world.ball_count(), 3);
    }

    #[test]
    fn an_order_ends_a_step_that_would_take_minutes() {
        let worker = worker("gas");
        let (before, physics) = (worker.world.checksum(), *worker.world.settings());
        let (mut simulation, _) = Simulation::start(worker.world, None, Arc::new(|| ())).unwrap();
        simulation.send(Order::SetPhysics(Settings { gravity: Vec2::new(0.0, 1e9), ..physics }));
        simulation.send(Order::Advance { steps: 1, record: true });
        simulation.send(Order::SetPhysics(physics));
        let frame = simulation.reports.iter().find_map(|report| match report {
            Report::Frame(frame) => Some(frame).filter(|frame| frame.orders_done == 3),
            _ => panic!("the step must be abandoned before it wedges"),
        });
        let sight = frame.unwrap().sight;
        assert_eq!((sight.steps, sight.balls.checksum(), sight.settings), (0, before, physics));
    }

    #[test]
    fn steps_are_recorded_only_when_asked() {
        let mut worker = worker("gas");
        for record in [false, true, false] {
            worker.obey(Order::Advance { steps: 1, record });
            let frame = worker.frame();
            assert_eq!((frame.paths.is_some(), !frame.collisions.is_empty()), (record, record));
        }
    }

    #[test]
    fn a_path_jumps_at_a_seam_and_is_not_taken_for_tunnelling() {
        let text = "world = { width = 20, height = 10, dt = 1, periodic = true }
            ball = [{ x = 16, y = 5, vx = 8, radius = 1 }]
            segment = [{ from = [10, 0], to = [10, 10] }]";
        let start = Scene::from_toml(text).unwrap().build().unwrap();
        let mut worker = Worker::new(World::new(&start, Options::default()).unwrap());
        worker.obey(Order::Advance { steps: 1, record: true });
        let frame = worker.frame();
        let x_at =
            |fraction| frame.paths.as_ref().unwrap().position_at(&frame.sight.balls.find(0).unwrap(), fraction).x;
        assert_eq!(([0.25, 0.75].map(x_at), frame.tunnelled), ([18.0, 2.0], Some(0)));
    }

    #[test]
    fn a_ball_is_drawn_on_its_true_path_within_a_step() {
        let mut worker = worker("bullets");
        let mut short = World::new(&worker.world.state(), Options::default()).unwrap();
        short.set_settings(Settings { dt: 0.05, ..*short.settings() }).unwrap();
        assert!(short.step().unwrap().rect > 10);
        worker.obey(Order::SetPhysics(Settings { dt: 0.2, ..*short.settings() }));
        worker.obey(Order::Advance { steps: 1, record: true });
        let frame = worker.frame();
        for stored in frame.sight.balls.iter() {
            let drawn = frame.paths.as_ref().unwrap().position_at(&stored, 0.25);
            assert!((drawn - short.ball(stored.id as usize).unwrap().position).length() < 1e-9);
        }
    }
}
