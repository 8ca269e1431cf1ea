//! Finds places without overlaps for generated balls.
//!
//! Random darts give the most natural start, but jam near an area fraction of 0.55. Equal balls go beyond that on a
//! jittered lattice. Whatever neither can place is dropped in anyway, and all are separated.

use std::cmp::Reverse;
use std::f64::consts::PI;
use std::fmt::Display;

use super::clumps::{Clumping, Clumps};
use super::lattice::Lattice;
use super::separate::{Confinement, DENSEST_FRACTION, REACHED_FRACTION, separate};
use crate::geometry::{Rect, Vec2};
use crate::model::{Ball, DiscIndex, ObstacleIndex};
use crate::random::Random;

/// Above this area fraction, equal balls start on a lattice.
const LATTICE_FRACTION: f64 = 0.4;
/// Darts for each ball before the rest are left to pushing.
const DARTS_PER_BALL: usize = 24;
/// Balls keep this share of a radius clear, so that rounding cannot make them overlap.
const CLEARANCE: f64 = 1e-6;

/// The generated balls that share a region.
pub(super) struct Group {
    pub ids: Vec<u32>,
    pub region: Rect,
    pub clumping: Option<Clumping>,
}

/// Why a group's balls found no place.
pub(super) struct SwarmDoesNotFit {
    pub group: usize,
    pub cause: String,
}

/// Gives a position to each ball of `groups`. All other balls stay where they are.
pub(super) fn place(
    balls: &mut [Ball],
    groups: &[Group],
    obstacles: &ObstacleIndex,
    world: &Rect,
    random: Random,
) -> Result<(), SwarmDoesNotFit> {
    let mut group_of = vec![None; balls.len()];
    for (index, group) in groups.iter().enumerate() {
        group.check_room(balls).map_err(|cause| SwarmDoesNotFit { group: index, cause })?;
        group.ids.iter().for_each(|&id| group_of[id as usize] = Some(index as u32));
    }
    let covered = groups.iter().fold(Rect::NOWHERE, |covered, group| covered.union(&group.region));
    let mut placer = Placer {
        placed: DiscIndex::with_room_for(balls, &covered.clamped_to(world)).across(*obstacles.seams()),
        balls,
        obstacles,
        random,
    };
    for id in (0..group_of.len()).filter(|&id| group_of[id].is_none()) {
        placer.placed.insert(id, &placer.balls[id]);
    }

    // Large balls go first, while there is still room for them.
    let mut order: Vec<usize> = (0..groups.len()).collect();
    order.sort_by_cached_key(|&index| Reverse(groups[index].largest_radius(placer.balls).to_bits()));
    let mut all_fit = true;
    for index in order {
        let group = &groups[index];
        all_fit &= match group.clumping {
            Some(clumping) => placer.gather_in_clumps(group, clumping),
            None => placer.place_on_lattice(group) || placer.throw_darts(&group.ids, &group.region),
        };
    }
    if all_fit {
        return Ok(());
    }
    let regions: Vec<Rect> = groups.iter().map(|group| group.region).collect();
    separate(balls, &Confinement { regions: &regions, region_of: &group_of, obstacles }).map_err(|no_room| {
        let group = group_of[no_room.ball].expect("only generated balls are moved") as usize;
        SwarmDoesNotFit { group, cause: groups[group].cannot_fit(no_room) }
    })
}

impl Group {
    fn area_fraction(&self, balls: &[Ball]) -> f64 {
        self.ids.iter().map(|&id| PI * balls[id as usize].radius * balls[id as usize].radius).sum::<f64>()
            / self.region.area()
    }

    fn largest_radius(&self, balls: &[Ball]) -> f64 {
        self.ids.iter().map(|&id| balls[id as usize].radius).fold(0.0, f64::max)
    }

    fn check_room(&self, balls: &[Ball]) -> Result<(), String> {
        let (radius, Vec2 { x: width, y: height }) = (self.largest_radius(balls), self.region.size());
        if 2.0 * radius > width.min(height) {
            Err(format!("a ball of radius {radius} cannot fit in a region of {width} by {height}"))
        } else if self.area_fraction(balls) > DENSEST_FRACTION {
            Err(self.cannot_fit(format_args!(
                "they would cover {:.3} of their region, and the generator reaches about {REACHED_FRACTION}",
                self.area_fraction(balls)
            )))
        } else {
            Ok(())
        }
    }

    fn cannot_fit(&self, cause: impl Display) -> String {
        let count = self.ids.len();
        format!("{count} {} cannot fit: {cause}", if count == 1 { "ball" } else { "balls" })
    }
}

struct Placer<'a> {
    balls: &'a mut [Ball],
    placed: DiscIndex,
    obstacles: &'a ObstacleIndex,
    random: Random,
}

impl Placer<'_> {
    fn is_free(&self, center: Vec2, radius: f64) -> bool {
        let radius = radius * (1.0 + CLEARANCE);
        let touches = |other: usize| {
            let offset = self.obstacles.seams().shortest(self.balls[other].position - center);
            let reach = self.balls[other].radius + radius;
            offset.dot(offset) < reach * reach
        };
        let mut is_free = !self.placed.any_near(&Ball::new(center, radius), touches);
        self.obstacles.for_each_near(&Rect::around(center, radius), |_, obstacle| {
            is_free &= obstacle.signed_distance(center) >= radius
        });
        is_free
    }

    fn put(&mut self, id: u32, center: Vec2) {
        self.balls[id as usize].position = self.obstacles.seams().wrap(center).0;
        self.placed.insert(id as usize, &self.balls[id as usize]);
    }

    /// Places the whole group and returns true, or places none of it.
    fn place_on_lattice(&mut self, group: &Group) -> bool {
        let radius = group.largest_radius(self.balls);
        let are_equal = group.ids.iter().all(|&id| self.balls[id as usize].radius == radius);
        if !are_equal || group.area_fraction(self.balls) <= LATTICE_FRACTION {
            return false;
        }
        let centers = self.obstacles.seams().opened(&group.region).grown(-radius);
        let wraps = [centers.width(), centers.height()].map(f64::is_infinite);
        // Obstacles cover some sites, so tighten the lattice until enough are left.
        let mut wanted = group.ids.len();
        let (sites, jitter) = loop {
            let lattice = Lattice::roomiest(&centers.clamped_to(&group.region), wraps, wanted);
            let jitter = (lattice.least_distance() / 2.0 - radius * (1.0 + CLEARANCE)).min(radius);
            if jitter < 0.0 {
                return false;
            }
            let sites: Vec<Vec2> = lattice.sites().filter(|&site| self.is_free(site, radius)).collect();
            if sites.len() >= group.ids.len() {
                break (sites, jitter);
            }
            wanted += (group.ids.len() - sites.len()).max(wanted / 200);
        };
        let mut ids = group.ids.iter();
        for (index, &site) in sites.iter().enumerate() {
            // Each site is taken with the chance that spreads the vacancies evenly.
            if self.random.below(sites.len() - index) < ids.len()
                && let Some(&id) = ids.next()
            {
                let shaken = centers.nearest_point(site + self.random.in_disc() * jitter);
                self.put(id, if self.is_free(shaken, radius) { shaken } else { site });
            }
        }
        true
    }

    /// Aims the balls at clumps, which swell for a ball that keeps missing. Returns false if some had to be left overlapping.
    fn gather_in_clumps(&mut self, group: &Group, clumping: Clumping) -> bool {
        let area = group.area_fraction(self.balls) * group.region.area();
        let clumps = Clumps::new(clumping, area, &group.region, &mut self.random);
        let mut strays = group.ids.clone();
        strays.sort_by_key(|&id| Reverse(DiscIndex::size_class(self.balls[id as usize].radius)));
        strays.retain(|&id| {
            let radius = self.balls[id as usize].radius;
            let centers = self.obstacles.seams().opened(&group.region).grown(-radius);
            let place = (0..DARTS_PER_BALL).find_map(|dart| {
                let aim = clumps.aim(1.0 + 0.05 * dart as f64, &mut self.random);
                (centers.contains(aim) && self.is_free(self.obstacles.seams().wrap(aim).0, radius)).then_some(aim)
            });
            place.map(|center| self.put(id, center)).is_none()
        });
        self.throw_darts(&strays, &group.region)
    }

    /// Places balls at random, the large ones first. Returns false if some had to be left overlapping.
    fn throw_darts(&mut self, ids: &[u32], region: &Rect) -> bool {
        let mut ids = ids.to_vec();
        let size_class = |balls: &[Ball], id: u32| DiscIndex::size_class(balls[id as usize].radius);
        ids.sort_by_key(|&id| Reverse(size_class(self.balls, id)));
        let classes: Vec<&[u32]> =
            ids.chunk_by(|&a, &b| size_class(self.balls, a) == size_class(self.balls, b)).collect();
        let mut all_fit = true;
        for class in classes {
            let mut waiting = class.to_vec();
            let mut darts = DARTS_PER_BALL * class.len() + 2000;
            while !waiting.is_empty() && darts > 0 {
                darts = darts.saturating_sub(waiting.len());
                self.throw_round(&mut waiting, region);
            }
            all_fit &= waiting.is_empty();
        }
        all_fit
    }

    /// Throws one dart for each waiting ball. They land from top to bottom, which keeps the search in the cache.
    fn throw_round(&mut self, waiting: &mut Vec<u32>, region: &Rect) {
        let (count, mut thrown) = (waiting.len() as f64, 0.0);
        // Rotating the list keeps a ball from trying the same height in every round.
        let turn = self.random.below(waiting.len());
        waiting.rotate_left(turn);
        waiting.retain(|&id| {
            let radius = self.balls[id as usize].radius;
            let centers = self.obstacles.seams().opened(region).grown(-radius).clamped_to(region);
            let down = (thrown + self.random.unit()) / count;
            thrown += 1.0;
            let center =
                Vec2::new(self.random.between(centers.left, centers.right), centers.top + down * centers.height());
            let is_free = self.is_free(center, radius);
            if is_free {
                self.put(id, center);
            } else {
                self.balls[id as usize].position = self.obstacles.seams().wrap(center).0;
            }
            !is_free
        });
    }
}
