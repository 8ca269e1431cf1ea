//! Seeded scenes and options that are hard on the exact engine.

use rand::RngExt;
use rand::seq::IndexedRandom;
use rand_pcg::Pcg64Mcg;

use crate::engine::{Options, World};
use crate::geometry::{Rect, Segment, Vec2};
use crate::model::{Activity, Ball, Marks, Obstacles, Settings, State, limits};
use crate::physics::Rules;
use crate::scene::Scene;

pub fn pick<T: Copy>(random: &mut Pcg64Mcg, choices: &[T]) -> T {
    *choices.choose(random).unwrap()
}

/// Rects, mixed radii, gravity, restitution and bullets. Half of the scenes keep to whole numbers, which makes ties.
pub fn boxed_scene(random: &mut Pcg64Mcg) -> State {
    let mut dice = Dice { on_lattice: random.random_bool(0.5), random };
    let mut settings = Settings::new(dice.between(12.0, 60.0), dice.between(12.0, 60.0));
    settings.dt = pick(dice.random, &[0.125, 0.25, 0.05]);
    settings.gravity = pick(dice.random, &[[0.0, 0.0], [0.0, 0.0], [0.0, 16.0], [-5.0, 9.0]]).into();
    settings.restitution = pick(dice.random, &[1.0, 1.0, 0.9, 0.5, 0.0]);
    settings.collapse_guard = pick(dice.random, &[4, 4, 1, 12]);

    let mut rects = Vec::new();
    for _ in 0..pick(dice.random, &[0, 3, 12]) {
        let corner = Vec2::new(dice.between(-2.0, settings.width), dice.between(-2.0, settings.height));
        let size = Vec2::new(dice.between(0.0, 9.0), pick(dice.random, &[0.0, 0.0, 1.0, 3.0]));
        rects.push(Rect::spanning(corner, corner + if dice.random.random() { size } else { size.transposed() }));
    }

    let mixes: [&[f64]; 4] = [&[0.5], &[1.0], &[0.5, 0.5, 0.5, 0.5, 1.0, 2.0], &[0.25, 0.25, 0.5, 0.5, 0.5, 5.0]];
    let radii = pick(dice.random, &mixes);
    let (speed, bullet_share) = (pick(dice.random, &[2.0, 8.0]), pick(dice.random, &[0.0, 0.02]));
    let mut balls: Vec<Ball> = Vec::new();
    for _ in 0..pick(dice.random, &[20, 150, 500]) {
        let center = Vec2::new(dice.between(0.0, settings.width), dice.between(0.0, settings.height));
        let radius = pick(dice.random, radii);
        let speed = if dice.random.random_bool(bullet_share) { 300.0 } else { speed };
        let velocity = Vec2::new(dice.between(-speed, speed), dice.between(-speed, speed));
        // Balls may touch each other, but not a surface: one that fits a gap exactly is wedged, which is slow to find.
        let fits = settings.bounds().signed_distance(center) < -radius
            && rects.iter().all(|rect| rect.signed_distance(center) > radius)
            && balls.iter().all(|other| (other.position - center).length() >= other.radius + radius);
        if fits {
            balls.push(Ball::new(center, radius).with_velocity(velocity));
        }
    }
    State::new(settings, rects, balls).unwrap()
}

/// Adds settling, seams, chains, wedges and pegs, with balls and obstacles that lie on and across the seams, and bullets that make laps.
pub fn open_scene(random: &mut Pcg64Mcg) -> State {
    let mut dice = Dice { on_lattice: random.random_bool(0.5), random };
    let radii =
        pick::<&[f64]>(dice.random, &[&[0.5], &[1.0], &[0.5, 0.5, 0.5, 1.0, 2.0], &[0.25, 0.25, 0.5, 0.5, 4.0]]);
    let shortest = 6.0 * radii[radii.len() - 1];
    let mut side = || {
        let side = if dice.random.random_bool(0.15) { shortest } else { dice.between(shortest, 60.0) };
        // Whole numbers would often let a ring of balls fit around a short side exactly, and so wedge.
        if dice.on_lattice && side < 16.0 { side + 0.125 } else { side }
    };
    let mut settings = Settings::new(side(), side());
    settings.periodic = pick(dice.random, &[[true, true], [true, true], [true, false], [false, true], [false, false]]);
    settings.dt = pick(dice.random, &[0.125, 0.25, 0.05]);
    settings.gravity = pick(dice.random, &[[0.0, 0.0], [0.0, 0.0], [0.0, 16.0], [-5.0, 9.0]]).into();
    settings.restitution = pick(dice.random, &[1.0, 1.0, 0.9, 0.5, 0.0]);
    settings.collapse_guard = pick(dice.random, &[4, 4, 1, 12]);
    settings.settle = dice.random.random_bool(0.7);

    let mut state = State::unchecked(settings, dice.obstacles(&settings), Vec::new());
    let (grid, seams) = (state.obstacle_index(), settings.seams());
    let (speed, bullet_share) = (pick(dice.random, &[2.0, 8.0]), pick(dice.random, &[0.0, 0.02]));
    for _ in 0..pick(dice.random, &[4, 20, 150, 500]) {
        let (center, radius) = (seams.wrap(dice.point(&settings)).0, pick(dice.random, radii));
        let speed = if dice.random.random_bool(bullet_share) { 600.0 } else { speed };
        let velocity = Vec2::new(dice.between(-speed, speed), dice.between(-speed, speed));
        // A ball that fits a gap almost exactly is wedged, which is slow to find.
        let (room, mut fits) = (1.001 * radius, true);
        grid.for_each_near(&Rect::around(center, room), |_, obstacle| fits &= obstacle.signed_distance(center) > room);
        let is_clear_of = |other: &Ball| seams.shortest(other.position - center).length() >= other.radius + radius;
        if fits && settings.walls().signed_distance(center) < -room && state.balls.iter().all(is_clear_of) {
            state.balls.push(Ball::new(center, radius).with_velocity(velocity));
        }
    }
    // A light ball that a very heavy one presses against something rattles until it is pinned.
    if settings.restitution < 1.0 && settings.gravity != Vec2::ZERO {
        state.balls.iter_mut().step_by(3).for_each(|ball| ball.mass *= 1e5);
    }
    State::new(settings, state.obstacles.rects, state.balls).unwrap().with_segments(state.obstacles.segments).unwrap()
}

struct Dice<'a> {
    random: &'a mut Pcg64Mcg,
    on_lattice: bool,
}

impl Dice<'_> {
    fn between(&mut self, low: f64, high: f64) -> f64 {
        let value = self.random.random_range(low..high);
        if self.on_lattice { value.round().clamp(low, high) } else { value }
    }

    /// Often on an edge of the world, or in a corner.
    fn point(&mut self, settings: &Settings) -> Vec2 {
        Vec2::from([settings.width, settings.height].map(|side| {
            let anywhere = self.between(0.0, side);
            if self.random.random_bool(0.1) { pick(self.random, &[0.0, side, 0.25, side - 0.25]) } else { anywhere }
        }))
    }

    fn obstacles(&mut self, settings: &Settings) -> Obstacles {
        let mut all = Obstacles::default();
        for _ in 0..pick(self.random, &[0, 0, 2, 8]) {
            // Half of them may cross the seams, as far as the limit allows.
            let room = settings.seams().period() * pick(self.random, &[0.0, limits::SEAM_OVERHANG * 0.999]);
            let world = Rect::spanning(-room, settings.bounds().size() + room);
            let (start, far, radius) =
                (self.point(settings), self.point(settings), pick(self.random, &[0.0, 0.0, 0.5]));
            let far = far + room * pick(self.random, &[0.0, 0.0, -1.0, 1.0]);
            let near = start + Vec2::new(self.between(-6.0, 6.0), self.between(-6.0, 6.0));
            let chain = match self.random.random_range(0..6) {
                0 => {
                    all.rects.push(Rect::spanning(start, near).clamped_to(&world));
                    continue;
                }
                1 => vec![start, start],
                2 => vec![start, far],
                3 => vec![start, (start + far) * 0.5, far],
                4 => vec![near, start, far],
                _ => vec![start + Vec2::new(-2.0, -9.0), start, start + Vec2::new(2.0, -9.0)],
            };
            let inside = |point| world.grown(-radius).nearest_point(point);
            all.segments.extend(chain.windows(2).map(|ends| Segment::new(inside(ends[0]), inside(ends[1]), radius)));
        }
        all
    }
}

/// Gives some of the balls of a lossy world a streak. If it settles, it puts some to sleep and brings others close to it.
pub fn lull(state: &mut State, random: &mut Pcg64Mcg) {
    for contacts in state.contacts.iter_mut().flatten() {
        (contacts.streak, contacts.idle) = pick(random, &[(0, f32::INFINITY), (0, 0.01), (7, 0.0), (1000, 1e-4)]);
    }
    let (share, light_share) = (pick(random, &[0.0, 0.5, 0.9, 0.9, 0.99]), pick(random, &[0.0, 0.2]));
    let rests = state.contacts.iter_mut().flatten().zip(state.calms.iter_mut().flatten());
    for ((contacts, calm), ball) in rests.zip(&mut state.balls) {
        (calm.duration, contacts.turns) = pick(random, &[(0.0, 0), (0.0, 0), (1.0, 7), (4.9, 0), (100.0, 8)]);
        contacts.marks = pick(random, &[Marks::default(), Marks(2), Marks::BRACED, Marks::BRACED]);
        if random.random_bool(share) {
            let activity = if random.random_bool(light_share) { Activity::LightSleep } else { Activity::CagedSleep };
            Rules::put_to_sleep(activity, ball.position, contacts, calm);
            ball.velocity = Vec2::ZERO;
        }
    }
}

/// A small pile with pegs that has nearly come to rest, with a few balls thrown at it.
pub fn struck_pile(random: &mut Pcg64Mcg) -> State {
    let (width, periodic) = (pick(random, &[9, 20, 60]), random.random_bool(0.3));
    let (restitution, radius) = (pick(random, &[0.0, 0.3, 0.6]), pick(random, &["0.5", "[0.3, 0.8]"]));
    let text = format!(
        "world = {{ width = {width}, height = 40, gravity = [0, 30], restitution = {restitution}, periodic = [{periodic}, false] }}
        peg = [{{ x = 4, y = 37, radius = 0.7 }}]
        swarm = [{{ count = {}, radius = {radius}, deviation = 1, region = {{ top = 28, bottom = 36 }} }}]",
        pick(random, &[width / 2, 2 * width])
    );
    let start = Scene::from_toml(&text)
        .unwrap()
        .with_seed(random.random())
        .with_dt(pick(random, &[0.02, 0.1]))
        .build()
        .unwrap();
    let mut world = World::new(&start, Options { threads: Some(1), ..Options::default() }).unwrap();
    world.advance((random.random_range(1.5..4.0) / start.settings.dt) as u64).unwrap();
    for _ in 0..3 {
        let position = Vec2::new(random.random_range(1.0..f64::from(width - 1)), random.random_range(32.0..39.0));
        let velocity = Vec2::new(random.random_range(-1.0..1.0), 1.0) * pick(random, &[0.1, 5.0, 100.0]);
        // Its place may be taken.
        world.add_ball(Ball::new(position, 0.5).with_velocity(velocity).with_mass(pick(random, &[0.25, 10.0]))).ok();
    }
    world.state()
}

/// The same scene in other units and, sometimes, in a far corner of a vast world.
pub fn rescaled(state: &State, scale: f64, offset: f64) -> State {
    let shift = |point: Vec2| (point + Vec2::new(offset, offset)) * scale;
    let corner = shift(state.settings.bounds().size());
    let settings =
        Settings { width: corner.x, height: corner.y, gravity: state.settings.gravity * scale, ..state.settings };
    let rects =
        state.rects().iter().map(|rect| Rect::spanning(shift(rect.top_left()), shift(rect.top_left() + rect.size())));
    let segments = state.segments().iter().map(|old| Segment::new(shift(old.from), shift(old.to), old.radius * scale));
    let balls = state.balls.iter().map(|ball| Ball {
        position: shift(ball.position),
        velocity: ball.velocity * scale,
        radius: ball.radius * scale,
        ..*ball
    });
    State::new(settings, rects.collect(), balls.collect()).unwrap().with_segments(segments).unwrap()
}

pub fn options(random: &mut Pcg64Mcg, scale: f64) -> Options {
    Options {
        threads: Some(pick(random, &[1, 2, 3])),
        cell_size: pick(random, &[None, None, Some(0.3), Some(2.0), Some(100.0)]).map(|size| size * scale),
        simd: random.random_bool(0.8),
        tile_balls: pick(random, &[None, Some(3), Some(10), Some(10), Some(40)]),
        halo: pick(random, &[None, Some(0.0), Some(1.5), Some(3.0), Some(6.0)]).map(|halo| halo * scale),
        windows: pick(random, &[None, Some(1), Some(2), Some(7)]),
        ..Options::default()
    }
}
