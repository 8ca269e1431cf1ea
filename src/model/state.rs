//! A whole world at the end of a step, in id order.

use super::audit::{self, Audit};
use super::{
    Ball, Calm, Checksum, Color, Contacts, Emitter, Epoch, Groups, Lineage, ObstacleIndex, Obstacles, Party, Serials,
    Settings, StateError, Surface, limits, substeps,
};
use crate::geometry::{Rect, Segment, Vec2};

/// Everything that decides how a world goes on: a checked start, or the end of a step.
///
/// A ball's id is its index in [`balls`](Self::balls). Files name it by its [`serial`](Self::serial).
#[derive(Clone, Debug, PartialEq)]
pub struct State {
    pub(crate) settings: Settings,
    pub(crate) obstacles: Obstacles,
    pub(crate) emitters: Vec<Emitter>,
    pub(crate) balls: Vec<Ball>,
    pub(crate) serials: Serials,
    pub(crate) lineage: Lineage,
    /// Each ball's collisions in the last substep.
    pub(crate) recent_hits: Vec<u32>,
    /// By ball id. Balls past its end have no colour.
    pub(crate) colors: Vec<Option<Color>>,
    pub(crate) groups: Groups,
    /// By ball id, the laps that it has made along each axis. Only in a periodic world.
    pub(crate) images: Option<Vec<[i64; 2]>>,
    /// By ball id. Only in a lossy world.
    pub(crate) contacts: Option<Vec<Contacts>>,
    /// By ball id. Only in a world that settles.
    pub(crate) calms: Option<Vec<Calm>>,
    pub(crate) steps: u64,
    pub(crate) epoch: Epoch,
}

impl State {
    /// A start at step 0. Along a periodic axis, a ball that lies outside the world is wrapped into it.
    ///
    /// # Errors
    /// If a number is out of range, or a ball overlaps anything by more than 0.001 of the sum of the radii.
    pub fn new(settings: Settings, rects: Vec<Rect>, balls: Vec<Ball>) -> Result<Self, StateError> {
        let mut state = Self::unchecked(settings, Obstacles::of_rects(rects), balls);
        state.check_numbers()?;
        state.wrap_balls();
        state.fit_rest();
        state.check_overlaps()?;
        Ok(state)
    }

    /// This state with more segments or pegs, after those that it has.
    ///
    /// ```
    /// use carom::{Segment, Settings, State, Vec2};
    ///
    /// let slope = Segment::new(Vec2::new(0.0, 2.0), Vec2::new(8.0, 6.0), 0.0);
    /// let start = State::new(Settings::new(10.0, 10.0), vec![], vec![])?;
    /// let start = start.with_segments([slope, Segment::peg(Vec2::new(9.0, 8.0), 0.5)])?;
    /// assert_eq!(start.segments().len(), 2);
    /// # Ok::<(), carom::StateError>(())
    /// ```
    ///
    /// # Errors
    /// As for [`new`](Self::new).
    pub fn with_segments(mut self, segments: impl IntoIterator<Item = Segment>) -> Result<Self, StateError> {
        self.obstacles.segments.extend(segments);
        self.check_numbers_with_saved(|_| true)?;
        self.check_overlaps()?;
        Ok(self)
    }

    /// For callers that run the checks themselves, or whose balls are sound by construction.
    pub(crate) fn unchecked(settings: Settings, obstacles: Obstacles, balls: Vec<Ball>) -> Self {
        Self {
            settings,
            obstacles,
            recent_hits: vec![0; balls.len()],
            balls,
            emitters: Vec::new(),
            serials: Serials::default(),
            lineage: Lineage::default(),
            colors: Vec::new(),
            groups: Groups::default(),
            images: None,
            contacts: None,
            calms: None,
            steps: 0,
            epoch: Epoch::default(),
        }
    }

    /// Brings each ball into the world along the periodic axes, and returns how many that moved.
    pub(crate) fn wrap_balls(&mut self) -> usize {
        let (seams, mut moved) = (self.settings.seams(), 0);
        self.images = seams.exist().then(|| self.images.take().unwrap_or_default());
        let Some(images) = &mut self.images else { return 0 };
        images.resize(self.balls.len(), [0; 2]);
        for (ball, image) in self.balls.iter_mut().zip(images) {
            let laps;
            (ball.position, laps) = seams.wrap(ball.position);
            *image = [0, 1]
                .map(|axis| if self.settings.periodic[axis] { image[axis].saturating_add(laps[axis]) } else { 0 });
            moved += usize::from(laps != [0; 2]);
        }
        moved
    }

    /// Gives each ball the contacts and the calm that the world's settings call for. The balls must have their places.
    pub(crate) fn fit_rest(&mut self) {
        self.contacts = self.is_lossy().then(|| self.contacts.take().unwrap_or_default());
        self.calms = self.is_settling().then(|| self.calms.take().unwrap_or_default());
        let Some(contacts) = &mut self.contacts else { return };
        contacts.resize(self.balls.len(), Contacts::default());
        let calm_count = self.calms.as_ref().map_or(0, Vec::len);
        for contacts in &mut contacts[calm_count..] {
            *contacts = Contacts { streak: contacts.streak, idle: contacts.idle, ..Contacts::default() };
        }
        let Some(calms) = &mut self.calms else { return };
        calms.extend(self.balls[calm_count..].iter().map(|ball| Calm::stirred_at(ball.position)));
        for ((contacts, calm), ball) in contacts.iter_mut().zip(calms).zip(&self.balls) {
            let is_sound = calm.anchor.is_finite() && calm.duration >= 0.0;
            if !is_sound || (contacts.is_asleep() && ball.velocity != Vec2::ZERO) {
                (*contacts, *calm) = (Contacts::default(), Calm::stirred_at(ball.position));
            }
        }
    }

    pub(crate) fn is_lossy(&self) -> bool {
        self.settings.is_lossy(&self.obstacles)
    }

    pub(crate) fn is_settling(&self) -> bool {
        self.settings.settles(self.is_lossy())
    }

    pub(crate) fn draws_at_random(&self) -> bool {
        !self.emitters.is_empty() || self.obstacles.has_surface(|surface| matches!(surface, Surface::Thermal(_)))
    }

    /// Wakes every ball, as if it had just stirred.
    pub(crate) fn stir_all(&mut self) {
        self.calms = None;
        self.fit_rest();
    }

    pub(crate) fn check_numbers(&self) -> Result<(), StateError> {
        self.check_numbers_with_saved(|_| false)
    }

    /// A ball that `was_saved` from a run may have been knocked past the limit on speed.
    pub(crate) fn check_numbers_with_saved(&self, was_saved: impl Fn(usize) -> bool) -> Result<(), StateError> {
        self.settings.check()?;
        StateError::check_ball_count(self.balls.len())?;
        self.obstacles.check(&self.settings)?;
        Emitter::check_all(&self.emitters, &self.settings)?;
        let mut energy = 0.0;
        for (id, ball) in self.balls.iter().enumerate() {
            let invalid = |cause| StateError::Invalid { party: Party::Ball(id), cause };
            let is_exempt = ball.velocity.max_abs() > limits::SPEED && was_saved(id);
            ball.check_with_speed(&self.settings, if is_exempt { f64::MAX } else { limits::SPEED }).map_err(invalid)?;
            energy += ball.kinetic_energy();
            if energy > limits::KINETIC_ENERGY {
                let limit = limits::KINETIC_ENERGY;
                let cause = format!("its velocity takes the kinetic energy past {limit:e}, which is the limit");
                return Err(invalid(cause));
            }
        }
        Ok(())
    }

    pub(crate) fn check_travel(&self) -> Result<(), StateError> {
        self.balls.iter().enumerate().try_for_each(|(id, ball)| {
            ball.check_travel(&self.settings).map_err(|cause| StateError::Invalid { party: Party::Ball(id), cause })
        })
    }

    pub(crate) fn check_overlaps(&self) -> Result<(), StateError> {
        audit::first_overlap(&self.balls, &self.settings, &self.obstacle_index()).map_or(Ok(()), Err)
    }

    pub(crate) fn obstacle_index(&self) -> ObstacleIndex {
        ObstacleIndex::new(self.obstacles.clone(), &self.settings)
    }

    /// Gives the balls `ids` a colour.
    pub(crate) fn paint(&mut self, ids: std::ops::Range<usize>, color: Color) {
        if !ids.is_empty() {
            self.colors.resize(self.colors.len().max(ids.end), None);
            self.colors[ids].fill(Some(color));
        }
    }

    /// Whether any ball has a colour, or may come with one.
    pub(crate) fn has_colors(&self) -> bool {
        self.colors.iter().any(Option::is_some) || self.emitters.iter().any(|emitter| emitter.color.is_some())
    }

    /// The world's size and physics.
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// The rects, where they are now.
    pub fn rects(&self) -> &[Rect] {
        &self.obstacles.rects
    }

    /// The segments and pegs, where they are now.
    pub fn segments(&self) -> &[Segment] {
        &self.obstacles.segments
    }

    /// The balls, in id order.
    pub fn balls(&self) -> &[Ball] {
        &self.balls
    }

    /// The emitters.
    pub fn emitters(&self) -> &[Emitter] {
        &self.emitters
    }

    /// The serial number of the ball with this id. It stays the same when other balls go, and no later ball gets it.
    pub fn serial(&self, id: usize) -> u64 {
        self.serials.at(id)
    }

    /// The colour that the scene gave a ball, if any.
    pub fn color(&self, id: usize) -> Option<Color> {
        self.colors.get(id).copied().flatten()
    }

    /// The `name` that the scene gave a ball or its swarm, if any.
    pub fn group(&self, id: usize) -> Option<&str> {
        self.groups.name_of(id)
    }

    /// How often a ball has crossed the seam of x and of y, forwards less backwards. Adding that many widths and
    /// heights to its position unwraps its path.
    pub fn image(&self, id: usize) -> [i64; 2] {
        self.images.as_ref().and_then(|images| images.get(id)).copied().unwrap_or_default()
    }

    /// Whether a ball sleeps, which it can only in a world that [settles](Settings::settle).
    pub fn is_asleep(&self, id: usize) -> bool {
        self.contacts.as_ref().and_then(|contacts| contacts.get(id)).is_some_and(Contacts::is_asleep)
    }

    /// Into how many substeps the next step is cut, for gravity, oscillations and emitters.
    pub fn substeps(&self) -> u32 {
        substeps::count(&self.settings, self.least_radius(), &self.obstacles, &self.emitters)
    }

    pub(crate) fn least_radius(&self) -> f64 {
        self.balls.iter().map(|ball| ball.radius).fold(f64::INFINITY, f64::min)
    }

    /// How many steps led to this state.
    pub fn steps(&self) -> u64 {
        self.steps
    }

    /// The seconds that those steps stand for, each at the `dt` that it had.
    pub fn time(&self) -> f64 {
        self.epoch.time_at(self.steps, self.settings.dt)
    }

    /// A fingerprint of every position and velocity.
    pub fn checksum(&self) -> Checksum {
        Checksum::of(self.balls.iter().copied().enumerate())
    }

    /// Kinetic plus potential energy. The potential is zero at the world's lowest corner. Gravity along a periodic
    /// axis has none.
    pub fn energy(&self) -> f64 {
        audit::energy(&self.balls, &self.settings)
    }

    /// Measures the worst overlap and counts escaped balls, without relying on any engine.
    pub fn audit(&self) -> Audit {
        Audit::of_part(self.balls.len(), &self.balls, &self.settings, &self.obstacle_index())
    }
}

impl Audit {
    /// Audits balls that need not make a [`State`], such as another engine's.
    ///
    /// # Errors
    /// If a number is out of range.
    pub fn of(settings: &Settings, rects: &[Rect], balls: &[Ball]) -> Result<Self, StateError> {
        let mut state = State::unchecked(*settings, Obstacles::of_rects(rects.to_vec()), balls.to_vec());
        state.check_numbers()?;
        state.wrap_balls();
        Ok(state.audit())
    }
}
