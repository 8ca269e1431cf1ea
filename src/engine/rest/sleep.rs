//! Stirring, waking and falling asleep, at the end of a substep.

use super::wake::{WakeDiscs, wake_near, within_reach};
use crate::engine::step::StepContext;
use crate::engine::store::{Block, Store};
use crate::engine::threads::Threads;
use crate::geometry::{Circle, Rect};
use crate::model::{Activity, Ball, DiscIndex};
use crate::physics::{Rules, Support, WAKE_REACH};

/// Visits at least the sleepers that the store leaves out and that are within waking reach of a disc.
pub(crate) type OtherSleepers<'a> = &'a (dyn Fn(Circle, &mut dyn FnMut(Circle)) + Sync);

/// A ball's place, and the sleep that it falls into, or `None` if it is a sleeper that wakes.
type SleepChange = (usize, Option<Activity>);

pub(crate) fn end_substep(store: &mut Store, others: OtherSleepers, context: &StepContext, threads: &Threads) {
    let rules = &context.rules;
    let (stirs, anchors): (Vec<_>, Vec<_>) =
        threads.map(store.blocks_mut(), |block| count_calm(block, rules)).into_iter().unzip();
    threads.map(store.blocks_mut(), |block| wake_near(block, &stirs, &rules.seams));
    let changes = threads.map(store.blocks(), |block| {
        let mut changes = changes_in_question(block, &anchors, rules);
        keep_those_due(&mut changes, block, (store, others), context);
        changes
    });
    for (block, changes) in store.blocks_mut().iter_mut().zip(changes) {
        for (place, sleep) in changes {
            let position = block.columns().disc(place).center;
            block.change_rest(place, |contacts, calm| match sleep {
                Some(activity) => Rules::put_to_sleep(activity, position, contacts, calm),
                None => Rules::wake(contacts, calm),
            });
        }
    }
}

/// Returns the places of the balls that stirred, new and old, and the anchors of the others that are awake.
fn count_calm(block: &mut Block, rules: &Rules) -> (WakeDiscs, WakeDiscs) {
    let (mut stirs, mut anchors) = (WakeDiscs::of([]), WakeDiscs::of([]));
    block.update_awake(|disc, contacts, calm| match rules.count_calm(disc, contacts, calm) {
        // A fast ball is already too far away to wake what rested on it, so it also wakes around its old place.
        Some(old_anchor) => [disc, Circle::new(old_anchor, disc.radius)].into_iter().for_each(|disc| stirs.add(disc)),
        None => anchors.add(Circle::new(calm.anchor, disc.radius)),
    });
    (stirs, anchors)
}

/// The sleepers that may have lain on a ball which is awake, and the balls that are ready to sleep.
fn changes_in_question(block: &Block, anchors: &[WakeDiscs], rules: &Rules) -> Vec<SleepChange> {
    let sleepers = within_reach(block, anchors, &rules.seams, |place| block.columns().is_asleep(place));
    let sleepy = block.awake().iter().filter_map(|place| {
        let stored = Some(block.get(place)).filter(|stored| stored.recent_hits > 0)?;
        Some((place, Some(rules.sleep_for(&stored.ball, &stored.contacts?, &stored.calm?)?)))
    });
    sleepers.into_iter().map(|place| (place, None)).chain(sleepy).collect()
}

/// A ball falls asleep only with support, and a sleeper wakes only without.
fn keep_those_due(
    changes: &mut Vec<SleepChange>,
    block: &Block,
    (store, others): (&Store, OtherSleepers),
    context: &StepContext,
) {
    if changes.is_empty() {
        return;
    }
    let (rules, columns) = (&context.rules, block.columns());
    let centers = Rect::bounding(changes.iter().map(|&(place, _)| columns.disc(place).center));
    let (area, mut near) = (centers.grown(WAKE_REACH * block.extent().radius), Vec::new());
    store.for_each_within(
        |extent| rules.seams.overlap(&extent.centers.grown(extent.radius), &area),
        |stored| near.push(stored.ball),
    );
    let (index, mut support) = (DiscIndex::of(&near).across(rules.seams), Support::default());
    changes.retain(|&(place, sleep)| {
        let disc = columns.disc(place);
        let most_gap = support.begin(disc.radius, sleep);
        let mut is_endangered = false;
        context.for_each_surface_near(disc, most_gap, |near| {
            is_endangered |= near.gap <= most_gap && !context.can_support(&near);
            support.add(rules, near.normal, near.gap);
        });
        // Asleep, it would never meet the drain or the hot wall that it lies against.
        if is_endangered {
            return sleep.is_none();
        }
        let add_ball = |support: &mut Support, other: Circle| {
            let (offset, reach) = (rules.seams.shortest(disc.center - other.center), disc.radius + other.radius);
            let (distance_squared, furthest) = (offset.dot(offset), reach + most_gap);
            if distance_squared <= furthest * furthest && distance_squared > 0.0 {
                let distance = distance_squared.sqrt();
                support.add(rules, offset * distance.recip(), distance - reach);
            }
        };
        index.for_each_near(&Ball::new(disc.center, disc.radius + most_gap), |other| {
            add_ball(&mut support, Circle::new(near[other].position, near[other].radius));
        });
        if !support.holds() {
            others(disc, &mut |other| add_ball(&mut support, other));
        }
        support.holds() == sleep.is_some()
    });
}
