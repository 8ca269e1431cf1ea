//! Adding, changing and removing obstacles between steps.

use std::ops::Range;
use std::sync::Arc;

use super::{ObstacleHandle, World};
use crate::engine::rest::wake::wake_heaps;
use crate::geometry::{Obstacle, ObstacleKind, Rect, Segment, Vec2};
use crate::model::{Behavior, Clock, Movement, Party, StateError, check_obstacle, overlap};

impl World {
    /// Adds a rect and returns its index, which is the highest.
    ///
    /// # Errors
    /// If its edges are out of order or out of range, or a ball overlaps it by more than a start may.
    pub fn add_rect(&mut self, rect: Rect) -> Result<usize, StateError> {
        self.add_obstacle(Obstacle::Rect(rect))
    }

    /// Adds a segment or a peg and returns its index, which is the highest.
    ///
    /// # Errors
    /// If one of its numbers is out of range, or a ball overlaps it by more than a start may.
    pub fn add_segment(&mut self, segment: Segment) -> Result<usize, StateError> {
        self.add_obstacle(Obstacle::Segment(segment))
    }

    /// Removes a rect and returns it. Every later index goes down by one, in [`collisions`](Self::collisions) too.
    ///
    /// # Errors
    /// If there is no such rect.
    pub fn remove_rect(&mut self, index: usize) -> Result<Rect, StateError> {
        let rect = *self.rects().get(index).ok_or(StateError::Missing(Party::Rect(index)))?;
        self.remove_obstacle(Party::Rect(index)).map(|()| rect)
    }

    /// Removes a segment or a peg and returns it. Later indices go down, as for [`remove_rect`](Self::remove_rect).
    ///
    /// # Errors
    /// If there is no such segment.
    pub fn remove_segment(&mut self, index: usize) -> Result<Segment, StateError> {
        let segment = *self.segments().get(index).ok_or(StateError::Missing(Party::Segment(index)))?;
        self.remove_obstacle(Party::Segment(index)).map(|()| segment)
    }

    /// How an obstacle goes on from now, and what it does to a ball.
    ///
    /// # Errors
    /// If the handle is stale.
    pub fn behavior(&self, handle: ObstacleHandle) -> Result<Behavior, StateError> {
        let all = self.obstacles();
        Ok(all.group_of(self.index_of(handle)?).map(|group| all.groups[group].behavior_now()).unwrap_or_default())
    }

    /// Changes how an obstacle moves from where it is now, and what it does to a ball. Those that a scene has given one
    /// behaviour, such as the links of a chain, change together.
    ///
    /// # Errors
    /// If the handle is stale, or a number is out of range.
    pub fn set_behavior(&mut self, handle: ObstacleHandle, behavior: Behavior) -> Result<(), StateError> {
        let (kind, numbers) = self.piece_of(handle)?;
        self.set_behavior_of_piece(kind, numbers, behavior)
    }

    /// Changes the behaviour of several obstacles, or of none if that fails for one. Plain ones whose indices follow each
    /// other become one piece, which moves and stalls as one.
    ///
    /// # Errors
    /// If a handle is stale, or a number is out of range.
    pub fn change_behaviors(
        &mut self,
        handles: &[ObstacleHandle],
        change: impl Fn(&mut Behavior),
    ) -> Result<(), StateError> {
        let mut pieces = handles.iter().map(|&handle| self.piece_of(handle)).collect::<Result<Vec<_>, _>>()?;
        pieces.sort_by_key(|(kind, numbers)| (*kind, numbers.start));
        pieces.dedup();
        let all = self.obstacles();
        let is_plain = |kind, number| all.group_of(all.index_of(kind, number)).is_none();
        pieces.dedup_by(|(kind, next), (run_kind, run)| {
            let is_next = (*kind, next.start) == (*run_kind, run.end);
            let joins = is_next && is_plain(*kind, run.start) && is_plain(*kind, next.start);
            if joins {
                run.end = next.end;
            }
            joins
        });
        self.edit_whole(|world| {
            pieces.into_iter().try_for_each(|(kind, numbers)| {
                let old = world.behavior(ObstacleHandle::new(&world.lineage, kind, numbers.start))?;
                let mut new = old.clone();
                change(&mut new);
                if new == old { Ok(()) } else { world.set_behavior_of_piece(kind, numbers, new) }
            })
        })
    }

    /// The indices of the rects or the segments that change together with this obstacle, its own included.
    ///
    /// # Errors
    /// If the handle is stale.
    pub fn attached(&self, handle: ObstacleHandle) -> Result<Range<usize>, StateError> {
        self.piece_of(handle).map(|(_, numbers)| numbers)
    }

    fn piece_of(&self, handle: ObstacleHandle) -> Result<(ObstacleKind, Range<usize>), StateError> {
        let ((kind, number), all) = (self.find_obstacle(self.party_of(handle)?)?, self.obstacles());
        let group = all.group_of(all.index_of(kind, number));
        Ok((kind, group.map_or(number..number + 1, |group| all.groups[group].numbers.clone())))
    }

    /// `numbers` are a whole group, or are in none.
    fn set_behavior_of_piece(
        &mut self,
        kind: ObstacleKind,
        numbers: Range<usize>,
        behavior: Behavior,
    ) -> Result<(), StateError> {
        let all = self.obstacles();
        let index = all.index_of(kind, numbers.start);
        let group = all.group_of(index).map(|group| &all.groups[group]);
        let members: Vec<Obstacle> = numbers.clone().map(|number| all.get(all.index_of(kind, number))).collect();
        self.check_group(kind, numbers.start, &members, &behavior)?;
        // A player who keeps pushing must not pay for a failed try in every step.
        let velocity_of = |behavior: &Behavior| behavior.movement.unwrap_or_default().velocity;
        let stalled = group.filter(|group| velocity_of(&group.behavior).dot(velocity_of(&behavior)) > 0.0);
        let stall = stalled.map(|group| Clock { time: 0.0, ..group.clock });
        if behavior.surface != all.surface_of(index) {
            self.wake_heaps_on(&members);
        }
        let obstacles = Arc::make_mut(&mut self.context.obstacles);
        obstacles.set_behavior(kind, numbers, behavior);
        if let Some((group, mut stall)) = obstacles.all().group_of(index).zip(stall) {
            stall.hasten();
            *obstacles.clock_mut(group) = stall;
        }
        self.take_in_physics(false);
        Ok(())
    }

    /// Makes an obstacle slide at `velocity` until it is told otherwise, whatever its `until` was. Any oscillation goes on.
    ///
    /// ```
    /// use carom::{Ball, Options, Party, Rect, Settings, State, Vec2, World};
    ///
    /// let (bat, ball) = (Rect::new(0.0, 0.0, 1.0, 10.0), Ball::new(Vec2::new(50.0, 5.0), 1.0));
    /// let mut world = World::new(&State::new(Settings::new(500.0, 10.0), vec![bat], vec![ball])?, Options::default())?;
    /// let bat = world.obstacle_handle(Party::Rect(0))?;
    /// world.set_obstacle_velocity(bat, Vec2::new(6000.0, 0.0))?;
    /// assert_eq!(world.step()?.rect, 1);
    /// assert_eq!(world.ball(0).unwrap().velocity.x, 12_000.0);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If the handle is stale, or the velocity is out of range.
    pub fn set_obstacle_velocity(&mut self, handle: ObstacleHandle, velocity: Vec2) -> Result<(), StateError> {
        let behavior = self.behavior(handle)?;
        let ongoing = behavior.movement.filter(|movement| movement.goes_on_after(0.0)).unwrap_or_default();
        self.set_behavior(
            handle,
            Behavior { movement: Some(Movement { velocity, until: None, ..ongoing }), ..behavior },
        )
    }

    pub(crate) fn index_of(&self, handle: ObstacleHandle) -> Result<u32, StateError> {
        let (kind, number) = self.find_obstacle(self.party_of(handle)?)?;
        Ok(self.obstacles().index_of(kind, number))
    }

    /// Adds a plain obstacle of any kind, and returns its number among that kind.
    pub(crate) fn add_obstacle(&mut self, obstacle: Obstacle) -> Result<usize, StateError> {
        self.add_group(obstacle.kind(), &[obstacle], Behavior::default())
    }

    /// Adds obstacles of one `kind` that share a behaviour, and returns the number of the first.
    pub(crate) fn add_group(
        &mut self,
        kind: ObstacleKind,
        members: &[Obstacle],
        behavior: Behavior,
    ) -> Result<usize, StateError> {
        let (first, seams) = (self.obstacles().count(kind), &self.context.rules.seams);
        self.obstacles().check_room_for(members.len(), kind)?;
        self.check_group(kind, first, members, &behavior)?;
        for (number, obstacle) in (first..).zip(members) {
            for (id, ball) in self.balls_overlapping(obstacle.shape()) {
                let centers = seams.images().map(|image| ball.position + seams.shift_to(image));
                let depths = centers.map(|center| overlap::at_distance(&ball, obstacle.signed_distance(center)));
                overlap::refuse_deepest(id, |report| {
                    depths.for_each(|depth| report(Party::obstacle(kind, number), depth))
                })?;
            }
        }
        // What lies asleep where a drain or a hot plate is laid must meet it.
        if !behavior.surface.can_support() {
            self.wake_heaps_on(members);
        }
        Arc::make_mut(&mut self.context.obstacles).add(kind, members, behavior);
        self.take_in_physics(false);
        Ok(first)
    }

    fn check_group(
        &self,
        kind: ObstacleKind,
        first: usize,
        members: &[Obstacle],
        behavior: &Behavior,
    ) -> Result<(), StateError> {
        let (party, movement) = (Party::obstacle(kind, first), behavior.movement.as_ref());
        behavior.check(self.settings()).map_err(|cause| StateError::Invalid { party, cause })?;
        (first..).zip(members).try_for_each(|(number, obstacle)| {
            check_obstacle(Party::obstacle(kind, number), obstacle, movement, self.settings())
        })
    }

    /// Removes an obstacle of any kind, wakes what rested on it, and keeps the list of collisions true.
    pub(crate) fn remove_obstacle(&mut self, party: Party) -> Result<(), StateError> {
        let (kind, number) = self.find_obstacle(party)?;
        let (all, count) = (self.obstacles(), self.obstacles().count(kind));
        self.wake_heaps_on(&[all.get(all.index_of(kind, number))]);
        for collision in &mut self.last_step.log {
            let is_affected = |&(own, other): &(_, usize)| own == kind && (number..Party::REMOVED).contains(&other);
            if let Some((_, other)) = collision.other.as_obstacle().filter(is_affected) {
                collision.other = Party::obstacle(kind, if other == number { Party::REMOVED } else { other - 1 });
            }
        }
        let serials = &mut self.lineage.obstacles[kind as usize];
        *serials = serials.keeping(count, |other| other != number);
        Arc::make_mut(&mut self.context.obstacles).remove(kind, number);
        self.end_stalls();
        self.take_in_physics(false);
        Ok(())
    }

    fn wake_heaps_on(&mut self, obstacles: &[Obstacle]) {
        let seams = &self.context.rules.seams;
        wake_heaps(&mut self.store, seams, |ball| {
            let centers = || seams.images().map(|image| ball.position + seams.shift_to(image));
            obstacles.iter().any(|obstacle| centers().any(|center| obstacle.signed_distance(center) <= ball.radius))
        });
    }
}
