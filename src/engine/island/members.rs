//! Which balls an island holds: those that are awake, and the sleepers that they may reach.

use super::sleeper_index::{IndexedBall, SleeperIndex, StorePlace};
use crate::engine::step::StepContext;
use crate::engine::store::{Store, StoredBall};
use crate::geometry::{Circle, Rect, Seams};
use crate::physics::WAKE_REACH;

/// A ball's first cover allows for this many times the travel that its velocity gives, and this many radii more.
const TRAVEL_ALLOWANCE: f64 = 1.25;
const SPARE_RADII: f64 = 0.125;
/// A knock goes on from sleeper to sleeper. So the cover grows by this many radii for each halving of the ball's speed,
/// down to this many settling speeds.
const RADII_PER_KNOCK: f64 = 1.25;
const LAST_KNOCK_SPEED: f64 = 0.5;

const NO_MEMBER: u32 = u32::MAX;

#[derive(Default)]
pub(super) struct Members {
    /// The balls that are awake come first.
    pub list: Vec<Member>,
    awake_count: u32,
    /// By id, the place in that list.
    number_of: Vec<u32>,
}

pub(super) struct Member {
    /// As it began the substep.
    pub start: StoredBall,
    pub place: StorePlace,
    /// Every sleeper within waking reach of this box is a member.
    cover: Rect,
}

/// The whole store, and its index.
type Whole<'a> = (&'a Store, &'a SleeperIndex);

impl Members {
    /// Becomes the balls that are awake, and the sleepers that they are likely to reach.
    pub fn begin(&mut self, whole @ (store, _): Whole, context: &StepContext) {
        self.number_of.resize(self.number_of.len().max(context.next_id as usize), NO_MEMBER);
        self.list.drain(..).for_each(|member| self.number_of[member.start.id as usize] = NO_MEMBER);
        for (index, block) in (0..).zip(store.blocks()) {
            block.awake().iter().for_each(|place| self.add([index, place as u32], store));
        }
        self.awake_count = self.list.len() as u32;
        let (dt, gravity) = (context.rules.dt, context.settings.gravity.length());
        for number in 0..self.list.len() {
            let StoredBall { ball, calm, .. } = self.list[number].start;
            let speed = ball.velocity.length() + gravity * dt;
            let footprint =
                Rect::around(ball.position, (1.0 + SPARE_RADII) * ball.radius + TRAVEL_ALLOWANCE * speed * dt);
            let mut cover = with_wake_margin(&footprint, ball.radius);
            let at_anchor = waking_box(Circle::new(calm.map_or(ball.position, |calm| calm.anchor), ball.radius));
            // An anchor across a seam would stretch the cover over the whole world.
            if cover.overlaps(&at_anchor) {
                cover = cover.union(&at_anchor);
            } else {
                self.add_near(&at_anchor, whole);
            }
            let knocks = speed / (LAST_KNOCK_SPEED * (gravity * ball.radius).sqrt());
            if self.add_near(&cover, whole) && knocks > 1.0 {
                cover = cover.grown(RADII_PER_KNOCK * ball.radius * libm::log2(knocks));
                self.add_near(&cover, whole);
            }
            self.list[number].cover = cover;
        }
    }

    /// Adds the sleepers within waking reach of the `footprints`, and returns whether the balls touched none of those.
    /// Around a ball that did, it adds those within so many more `radii`.
    pub fn cover(&mut self, footprints: &[(u32, Rect)], radii: f64, whole: Whole, seams: &Seams) -> bool {
        let (stepped_count, mut is_complete) = (self.list.len() as u32, true);
        for (id, footprint) in footprints {
            let Member { start, cover, .. } = self.get(*id);
            let (radius, area) = (start.ball.radius, with_wake_margin(footprint, start.ball.radius));
            if cover.surrounds(&area) {
                continue;
            }
            // A sleeper that was knocked awake has no cover, and its anchor is within half a radius.
            let area = area.grown(if start.is_asleep() { 0.5 * radius } else { 0.0 });
            let mut has_missed = false;
            whole.1.for_each_near(&area, |&IndexedBall { disc, id, place }| {
                has_missed |= self.number_of[id as usize] >= stepped_count
                    && seams.overlap(&Rect::around(disc.center, disc.radius), footprint);
                if self.lacks(id) {
                    self.add(place, whole.0);
                }
            });
            if has_missed {
                self.add_near(&area.grown(radii * radius), whole);
            }
            is_complete &= !has_missed;
        }
        is_complete
    }

    pub fn get(&self, id: u32) -> &Member {
        &self.list[self.number_of[id as usize] as usize]
    }

    pub fn lacks(&self, id: u32) -> bool {
        self.number_of[id as usize] == NO_MEMBER
    }

    /// Adds the sleepers within waking reach of `area`. Returns whether there are any, members already or not.
    fn add_near(&mut self, area: &Rect, (store, sleepers): Whole) -> bool {
        let mut is_near_any = false;
        sleepers.for_each_near(area, |ball| {
            is_near_any |= self.number_of[ball.id as usize] >= self.awake_count;
            if self.lacks(ball.id) {
                self.add(ball.place, store);
            }
        });
        is_near_any
    }

    fn add(&mut self, place: StorePlace, store: &Store) {
        let start = store.blocks()[place[0] as usize].get(place[1] as usize);
        self.number_of[start.id as usize] = self.list.len() as u32;
        self.list.push(Member { start, place, cover: Rect::NOWHERE });
    }
}

/// Holds a disc that is grown to its waking reach.
pub(super) fn waking_box(disc: Circle) -> Rect {
    with_wake_margin(&Rect::around(disc.center, disc.radius), disc.radius)
}

fn with_wake_margin(footprint: &Rect, radius: f64) -> Rect {
    footprint.grown(1.001 * (WAKE_REACH - 1.0) * radius)
}
