//! All the obstacles of a world, and the limits on them.

use std::ops::Range;

use super::{Behavior, Clock, Movement, ObstacleGroup, Party, Settings, StateError, Surface, limits};
use crate::geometry::{Obstacle, ObstacleKind, Rect, Seams, Segment, Vec2};

/// Each has an *index* among all, which the engine uses, and a *number* among its kind, which users see.
///
/// The kinds are stored apart only so that the library can lend out a slice of each.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Obstacles {
    pub rects: Vec<Rect>,
    pub segments: Vec<Segment>,
    /// In the order of their indices. An obstacle that is in none is plain and fixed.
    pub groups: Vec<ObstacleGroup>,
}

impl Obstacles {
    pub fn of_rects(rects: Vec<Rect>) -> Self {
        Self { rects, ..Self::default() }
    }

    pub fn len(&self) -> usize {
        self.rects.len() + self.segments.len()
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    #[inline(always)]
    pub fn get(&self, index: u32) -> Obstacle {
        match self.rects.get(index as usize) {
            Some(&rect) => Obstacle::Rect(rect),
            None => Obstacle::Segment(self.segments[index as usize - self.rects.len()]),
        }
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = (u32, Obstacle)> {
        (0..self.len() as u32).map(|index| (index, self.get(index)))
    }

    pub fn count(&self, kind: ObstacleKind) -> usize {
        [self.rects.len(), self.segments.len()][kind as usize]
    }

    #[inline(always)]
    pub fn index_of(&self, kind: ObstacleKind, number: usize) -> u32 {
        (number + if kind == ObstacleKind::Rect { 0 } else { self.rects.len() }) as u32
    }

    /// What users call the obstacle at `index`.
    #[inline(always)]
    pub fn party(&self, index: u32) -> Party {
        (index as usize).checked_sub(self.rects.len()).map_or(Party::Rect(index as usize), Party::Segment)
    }

    /// A box around them all.
    pub fn bounds(&self) -> Rect {
        self.iter().fold(Rect::NOWHERE, |bounds, (_, obstacle)| bounds.union(&obstacle.bounds()))
    }

    /// Adds an obstacle after the others of its kind.
    pub fn push(&mut self, obstacle: Obstacle) {
        match obstacle {
            Obstacle::Rect(rect) => self.rects.push(rect),
            Obstacle::Segment(segment) => self.segments.push(segment),
        }
    }

    pub fn remove(&mut self, kind: ObstacleKind, number: usize) {
        match kind {
            ObstacleKind::Rect => _ = self.rects.remove(number),
            ObstacleKind::Segment => _ = self.segments.remove(number),
        }
        for ObstacleGroup { numbers, homes, .. } in self.groups.iter_mut().filter(|group| group.kind == kind) {
            if numbers.contains(&number) && !homes.is_empty() {
                homes.remove(number - numbers.start);
            }
            *numbers =
                numbers.start - usize::from(numbers.start > number)..numbers.end - usize::from(numbers.end > number);
        }
        self.groups.retain(|group| !group.numbers.is_empty());
    }

    /// The place among the groups of the one that has the obstacle at `index`.
    #[inline(always)]
    pub fn group_of(&self, index: u32) -> Option<usize> {
        let place = self.groups.partition_point(|group| self.indices_of(group).end <= index);
        self.groups.get(place).filter(|group| self.indices_of(group).start <= index).map(|_| place)
    }

    #[inline(always)]
    pub fn indices_of(&self, group: &ObstacleGroup) -> Range<u32> {
        self.index_of(group.kind, group.numbers.start)..self.index_of(group.kind, group.numbers.end)
    }

    #[inline(always)]
    pub fn behavior_of(&self, index: u32) -> Option<&Behavior> {
        self.group_of(index).map(|group| &self.groups[group].behavior)
    }

    #[inline(always)]
    pub fn surface_of(&self, index: u32) -> Surface {
        self.behavior_of(index).map_or(Surface::Plain, |behavior| behavior.surface)
    }

    /// Where it was when its movement began, or else where it is.
    pub fn home_of(&self, index: u32) -> Obstacle {
        let group = self.group_of(index).map(|group| &self.groups[group]);
        let home = group.and_then(|group| group.homes.get((index - self.indices_of(group).start) as usize));
        home.copied().unwrap_or_else(|| self.get(index))
    }

    /// Whether it has a movement, even one that has ended.
    pub fn is_mover(&self, index: u32) -> bool {
        self.behavior_of(index).is_some_and(|behavior| behavior.movement.is_some())
    }

    pub fn has_surface(&self, is_wanted: impl Fn(Surface) -> bool) -> bool {
        self.groups.iter().any(|group| is_wanted(group.behavior.surface))
    }

    /// Whether any is on the move, or stalled.
    pub fn has_ongoing_movement(&self) -> bool {
        self.groups.iter().any(|group| group.ongoing().is_some())
    }

    /// Gives some obstacles a behaviour that begins where they are now. They must be a whole group, or be in none.
    pub fn set_behavior(&mut self, kind: ObstacleKind, numbers: Range<usize>, behavior: Behavior, seams: &Seams) {
        let place = self.groups.partition_point(|group| (group.kind, group.numbers.start) < (kind, numbers.start));
        let is_grouped = self.groups.get(place).is_some_and(|group| (group.kind, &group.numbers) == (kind, &numbers));
        let movers = numbers.clone().filter(|_| behavior.movement.is_some());
        let homes = movers.map(|number| self.get(self.index_of(kind, number))).collect();
        let is_needed = behavior != Behavior::default() && !numbers.is_empty();
        let group = is_needed.then(|| ObstacleGroup { kind, numbers, behavior, homes, clock: Clock::default() });
        self.groups.splice(place..place + usize::from(is_grouped), group);
        if is_needed {
            self.place(place, seams);
        }
    }

    /// Puts the members of a group where its clock has them.
    pub fn place(&mut self, group: usize, seams: &Seams) {
        let group = &self.groups[group];
        for (number, obstacle) in group.numbers.clone().zip(group.placed(seams)) {
            match obstacle {
                Obstacle::Rect(rect) => self.rects[number] = rect,
                Obstacle::Segment(segment) => self.segments[number] = segment,
            }
        }
    }

    /// Makes each movement begin where its obstacles are now.
    pub fn restart_movements(&mut self, seams: &Seams) {
        for group in self.groups.clone().into_iter().filter(|group| group.clock.time > 0.0) {
            self.set_behavior(group.kind, group.numbers.clone(), group.behavior_now(), seams);
        }
    }

    pub fn place_all(&mut self, seams: &Seams) {
        (0..self.groups.len()).for_each(|group| self.place(group, seams));
    }

    /// Checks the limit on a kind, before `more` of it are added.
    pub fn check_room_for(&self, more: usize, kind: ObstacleKind) -> Result<(), StateError> {
        let limit = [limits::RECTS, limits::SEGMENTS][kind as usize];
        StateError::check_count(kind.plural(), self.count(kind).saturating_add(more), limit)
    }

    pub fn check(&self, settings: &Settings) -> Result<(), StateError> {
        ObstacleKind::ALL.into_iter().try_for_each(|kind| self.check_room_for(0, kind))?;
        self.check_behaviors(settings)?;
        self.iter().try_for_each(|(index, obstacle)| {
            let movement = self.behavior_of(index).and_then(|behavior| behavior.movement.as_ref());
            check_obstacle(self.party(index), &obstacle, movement, settings)
        })
    }

    pub fn check_behaviors(&self, settings: &Settings) -> Result<(), StateError> {
        self.groups.iter().try_for_each(|ObstacleGroup { kind, numbers, behavior, .. }| {
            let party = Party::obstacle(*kind, numbers.start);
            behavior.check(settings).map_err(|cause| StateError::Invalid { party, cause })
        })
    }
}

/// Checks the numbers of one obstacle, which goes by the name `party`.
pub(crate) fn check_obstacle(
    party: Party,
    obstacle: &Obstacle,
    movement: Option<&Movement>,
    settings: &Settings,
) -> Result<(), StateError> {
    // A mover may have gone any distance, so only its size is held to the limits.
    let away = Some(obstacle.bounds().center()).filter(|middle| movement.is_some() && middle.is_finite());
    let away = away.map_or(Vec2::ZERO, |middle| middle - settings.bounds().nearest_point(middle));
    let checked = match obstacle.moved(-away) {
        Obstacle::Rect(rect) => check_rect(&rect),
        Obstacle::Segment(segment) => check_segment(&segment, settings),
    };
    let checked = checked.and_then(|()| check_seams(obstacle, movement, settings));
    checked.map_err(|cause| StateError::Invalid { party, cause })
}

/// A ball meets obstacles only in the images of the world that touch it, which limits how far one may cross a seam.
fn check_seams(obstacle: &Obstacle, movement: Option<&Movement>, settings: &Settings) -> Result<(), String> {
    let (bounds, speeds) = (obstacle.bounds(), movement.map_or(Vec2::ZERO, Movement::top_speeds));
    let axes = [("x", bounds, speeds.x, settings.width), ("y", bounds.transposed(), speeds.y, settings.height)];
    let is_endless = obstacle.spans(settings.bounds().size());
    for (axis, (name, Rect { left: low, right: high, .. }, speed, side)) in axes.into_iter().enumerate() {
        let (least, greatest) = (-limits::SEAM_OVERHANG * side, side + limits::SEAM_OVERHANG * side);
        if !settings.periodic[axis] || is_endless[axis] {
            continue;
        } else if low < least || high > greatest {
            return Err(format!(
                "it covers {name} from {low} to {high}, but may cross the seams only as far as {least} and {greatest}: \
                 move it by whole laps of {side}, or make it smaller"
            ));
        } else if speed > 0.0 && high - low > side * (1.0 + 1e-9) {
            return Err(format!(
                "it moves along the periodic {name}, so it may cover {side} of that, not {}",
                high - low
            ));
        }
    }
    Ok(())
}

fn check_rect(rect: &Rect) -> Result<(), String> {
    let Rect { left, top, right, bottom } = *rect;
    if let Some(edge) =
        [left, top, right, bottom].into_iter().find(|edge| edge.is_nan() || edge.abs() > limits::COORDINATE)
    {
        Err(format!("its edges must be finite and within {:e} of the origin, not {edge:?}", limits::COORDINATE))
    } else if right < left {
        Err(format!("its right edge ({right}) is left of its left edge ({left})"))
    } else if bottom < top {
        Err(format!("its bottom edge ({bottom}) is above its top edge ({top}); y grows downwards"))
    } else {
        Ok(())
    }
}

fn check_segment(&Segment { from, to, radius }: &Segment, settings: &Settings) -> Result<(), String> {
    let (times, limit) = (limits::SEGMENT_REACH, limits::SEGMENT_REACH * settings.longer_side());
    let bound = || format!("{limit:?}, which is {times} times the world's longer side");
    if let Some(Vec2 { x, y }) = [from, to].into_iter().find(|end| !end.is_finite() || end.max_abs() > limit) {
        Err(format!("its end ({x:?}, {y:?}) must be finite, and no further from the origin than {}", bound()))
    } else if !(0.0..=limit).contains(&radius) {
        Err(format!("its radius {radius:?} must be from 0 to {}", bound()))
    } else {
        Ok(())
    }
}
