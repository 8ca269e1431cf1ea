//! The obstacles that can move. Within a substep each stays where it began and has a velocity, and the index holds a
//! *hull* around all of its way. Those are indexed anew for each substep.

use super::ObstacleIndex;
use super::tree::Tree;
use crate::geometry::{Obstacle, Rect, Vec2};
use crate::model::{Clock, Obstacles};

#[derive(Clone, Debug, Default)]
pub(super) struct MoverIndex {
    /// By group, in this substep or else in the last.
    velocities: Vec<Vec2>,
    /// The length of that substep.
    duration: f64,
    /// By group, its time when the latest step began.
    step_starts: Vec<f64>,
    hulls: Obstacles,
    /// For each hull, the index of its obstacle.
    owners: Vec<u32>,
    pub tree: Option<Tree>,
}

impl MoverIndex {
    #[inline(never)]
    pub fn for_each_index(&self, area: &Rect, visit: &mut dyn FnMut(u32)) {
        if let Some(tree) = &self.tree {
            tree.for_each_near(area, |key| visit(self.owners[key.index_in(&self.hulls) as usize]));
        }
    }
}

impl ObstacleIndex {
    /// Indexes the movers where they stand, after the groups have changed.
    pub(super) fn reset_movers(&mut self) {
        self.movers.velocities = vec![Vec2::ZERO; self.all.groups.len()];
        self.begin_step();
        self.index_movers(0.0);
    }

    fn index_movers(&mut self, duration: f64) {
        let (all, MoverIndex { velocities, hulls, owners, tree, .. }) = (&self.all, &mut self.movers);
        let mut owners_by_kind = [Vec::new(), Vec::new()];
        *hulls = Obstacles::default();
        for (group, &velocity) in all.groups.iter().zip(&*velocities).filter(|(group, _)| !group.homes.is_empty()) {
            for index in all.indices_of(group) {
                let hull = all.get(index).hull(velocity * duration);
                hulls.push(hull);
                owners_by_kind[hull.kind() as usize].push(index);
            }
        }
        (*owners, *tree) = (owners_by_kind.concat(), Tree::short_lived(hulls, &self.world));
        self.bounds = self.fixed_bounds.union(&hulls.bounds());
    }

    /// By group.
    #[inline(always)]
    pub fn velocities(&self) -> &[Vec2] {
        &self.movers.velocities
    }

    /// `None` for one that stands still.
    #[inline(always)]
    pub fn velocity_of(&self, index: u32) -> Option<Vec2> {
        self.movers.tree.as_ref()?;
        Some(self.movers.velocities[self.all.group_of(index)?]).filter(|&velocity| velocity != Vec2::ZERO)
    }

    /// A shape around all of an obstacle's way in the substep that has begun.
    #[inline(always)]
    pub fn hull_of(&self, index: u32) -> Obstacle {
        let obstacle = self.all.get(index);
        self.velocity_of(index).map_or(obstacle, |velocity| obstacle.hull(velocity * self.movers.duration))
    }

    pub fn clock_mut(&mut self, group: usize) -> &mut Clock {
        &mut self.all.groups[group].clock
    }

    pub fn begin_step(&mut self) {
        self.movers.step_starts = self.all.groups.iter().map(|group| group.clock.time).collect();
    }

    pub fn has_moved_in_step(&self) -> bool {
        self.all.groups.iter().zip(&self.movers.step_starts).any(|(group, &start)| group.clock.time != start)
    }

    /// Begins a substep of this `duration`, in which the groups have these `velocities`.
    pub fn set_velocities(&mut self, velocities: Vec<Vec2>, duration: f64) {
        (self.movers.velocities, self.movers.duration) = (velocities, duration);
        self.index_movers(duration);
    }

    pub fn is_moving(&self) -> bool {
        self.movers.velocities.iter().any(|&velocity| velocity != Vec2::ZERO)
    }

    /// Ends a substep, by putting the movers where their clocks have them.
    pub fn follow_clocks(&mut self) {
        self.all.place_all(&self.seams);
        // One that has been wrapped into the world has left its hull.
        if self.seams.exist() {
            self.index_movers(0.0);
        }
    }

    /// Takes the movers back to earlier `clocks`.
    pub fn rewind(&mut self, clocks: &[Clock]) {
        self.all.groups.iter_mut().zip(clocks).for_each(|(group, &clock)| group.clock = clock);
        self.all.place_all(&self.seams);
        self.reset_movers();
    }

    /// Each mover with its index, as it was when `fraction` of the latest step had passed.
    #[cfg(feature = "render")]
    pub fn movers_at(&self, fraction: f64) -> impl Iterator<Item = (u32, Obstacle)> {
        self.all.groups.iter().zip(&self.movers.step_starts).flat_map(move |(group, &start)| {
            let (movement, now) = (group.behavior.movement.unwrap_or_default(), group.clock.time);
            let back = movement.offset_at(start + fraction * (now - start)) - movement.offset_at(now);
            self.all
                .indices_of(group)
                .take(group.homes.len())
                .map(move |index| (index, self.all.get(index).moved(back)))
        })
    }
}
