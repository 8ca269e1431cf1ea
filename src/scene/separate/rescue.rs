//! Separates balls that pushing alone cannot: heaps, balls wedged among obstacles, and overfull rooms.

use super::barriers::Barriers;
use super::confinement::Confinement;
use super::no_room::{Cause, DENSEST_FRACTION, NoRoom, fullness};
use super::push::push_apart;
use super::vacancies::{NoPlace, Vacancies};
use crate::geometry::{Rect, Vec2};
use crate::model::{Ball, DiscIndex};
use crate::random::Random;

/// A ball whose centre lies under this many others is in a heap, which pushing would spread too slowly.
const HEAP_DEPTH: usize = 4;
const MOST_ROUNDS: usize = 6;

/// Moves balls, from the places where they would like to be, until none overlaps.
pub(super) fn rescue(balls: &mut [Ball], confinement: &Confinement) -> Result<(), NoRoom> {
    let wanted = balls.iter().map(|ball| ball.position).collect();
    let mut rescue = Rescue { movable: confinement.movable(balls), wanted, balls, confinement };
    let mut random = Random::new(0, "left over");
    let (mut round, mut left_over_before) = (1, usize::MAX);
    loop {
        rescue.leave_fixed_obstacles()?;
        rescue.push_all_but_heaps();
        let left_over = rescue.move_to_free_places()?;
        let Some(&largest) = left_over.first() else { return Ok(()) };
        let fullness = fullness(&rescue.region(largest), rescue.balls, confinement);
        let is_hopeless = fullness.is_some_and(|fullness| fullness > DENSEST_FRACTION);
        if is_hopeless || left_over.len() >= left_over_before || round == MOST_ROUNDS {
            return Err(rescue.no_room(largest, Cause::Crowded { fullness }));
        }
        (round, left_over_before) = (round + 1, left_over.len());
        // The room that remains is in small gaps. Pushing gathers it soonest if the newcomers are spread evenly.
        for id in left_over {
            let Rect { left, top, right, bottom } = rescue.region(id);
            rescue.balls[id].position = Vec2::new(random.between(left, right), random.between(top, bottom));
        }
    }
}

struct Rescue<'a> {
    balls: &'a mut [Ball],
    confinement: &'a Confinement<'a>,
    /// The largest first.
    movable: Vec<usize>,
    /// By ball id, where it started.
    wanted: Vec<Vec2>,
}

impl Rescue<'_> {
    fn region_index(&self, id: usize) -> usize {
        self.confinement.region_of[id].expect("only balls with a region are moved") as usize
    }

    fn region(&self, id: usize) -> Rect {
        self.confinement.regions[self.region_index(id)]
    }

    fn vacancies(&self) -> Vec<Vacancies> {
        self.confinement.regions.iter().map(|&region| Vacancies::new(region)).collect()
    }

    fn no_room(&self, ball: usize, cause: Cause) -> NoRoom {
        NoRoom { ball, radius: self.balls[ball].radius, cause }
    }

    /// Takes each ball to the nearest place where it would fit if no other movable ball were there.
    fn leave_fixed_obstacles(&mut self) -> Result<(), NoRoom> {
        let barriers = Barriers::fixed(self.balls, self.confinement);
        let is_blocked = |&id: &usize| !barriers.leave_room_for(&self.balls[id], &self.region(id));
        let blocked: Vec<usize> = self.movable.iter().copied().filter(is_blocked).collect();
        let mut vacancies = self.vacancies();
        for id in blocked {
            self.balls[id].position = match vacancies[self.region_index(id)].nearest(&self.balls[id], &barriers) {
                Ok(place) => place,
                Err(NoPlace::Full) => return Err(self.no_room(id, Cause::FitsNowhere)),
                Err(NoPlace::GaveUp) => return Err(self.no_room(id, Cause::SearchTooLong)),
            };
        }
        Ok(())
    }

    /// Pushing shares a move among neighbours, where a ball on its own would have to leave the crowd.
    fn push_all_but_heaps(&mut self) {
        let balls = &*self.balls;
        let mut index = DiscIndex::with_room_for(balls, &Rect::bounding(balls.iter().map(|ball| ball.position)));
        let mut ids: Vec<usize> = self.confinement.fixed().collect();
        let mut covering = Vec::new();
        for &id in &self.movable {
            covering.clear();
            index.for_each_no_smaller_near(&balls[id], |other| {
                let covers = (balls[other].position - balls[id].position).length() < balls[other].radius;
                covering.extend((covers && !covering.contains(&other)).then_some(other));
            });
            if covering.len() < HEAP_DEPTH {
                index.insert(id, &balls[id]);
                ids.push(id);
            }
        }
        // The order of the ids often follows the places, which keeps pushing in the cache.
        ids.sort_unstable();
        let mut pushed: Vec<Ball> = ids.iter().map(|&id| balls[id]).collect();
        // A jam leaves most balls apart, and the next stage moves the rest.
        let _ = push_apart(&mut pushed, |slot| self.confinement.region(ids[slot]), self.confinement.obstacles);
        for (id, ball) in ids.into_iter().zip(pushed) {
            self.balls[id] = ball;
        }
    }

    /// Moves each ball that overlaps to the free place nearest its start. Returns those with none, the largest first.
    fn move_to_free_places(&mut self) -> Result<Vec<usize>, NoRoom> {
        let mut barriers = Barriers::fixed(self.balls, self.confinement);
        let (mut vacancies, mut left_over) = (self.vacancies(), Vec::new());
        // Smaller balls give way to a larger one: they find gaps close by, where it would have to leave the crowd.
        let size_class = |id: usize| DiscIndex::size_class(self.balls[id].radius);
        let classes: Vec<&[usize]> = self.movable.chunk_by(|&a, &b| size_class(a) == size_class(b)).collect();
        for class in classes {
            let mut overlapping = Vec::new();
            for &id in class {
                if barriers.leave_room_for(&self.balls[id], &self.region(id)) {
                    barriers.add(id, &self.balls[id]);
                } else {
                    overlapping.push(id);
                }
            }
            for id in overlapping {
                let at_start = Ball::new(self.wanted[id], self.balls[id].radius);
                match vacancies[self.region_index(id)].nearest(&at_start, &barriers) {
                    Ok(place) => {
                        self.balls[id].position = place;
                        barriers.add(id, &self.balls[id]);
                    }
                    Err(NoPlace::Full) => left_over.push(id),
                    Err(NoPlace::GaveUp) => return Err(self.no_room(id, Cause::SearchTooLong)),
                }
            }
        }
        Ok(left_over)
    }
}
