//! Races carom's broad phases against parry's, which is too heavy to depend on, and against broccoli at other depths.
//!
//!     cargo bench --manifest-path benches/peers/Cargo.toml --bench broad_phases

use std::error::Error;

use broccoli::build::{DefaultSorter, TreeEmbryo};
use carom::broadphase::{BroadPhase, Frame, Pair, Recording};
use carom::{Options, Scene, World};
use rapier2d::parry::bounding_volume::Aabb;
use rapier2d::parry::partitioning::{Bvh, BvhBuildStrategy, BvhWorkspace};

/// With about this many boxes in a leaf.
struct Broccoli {
    leaf_boxes: usize,
    items: Vec<(broccoli::axgeom::Rect<f32>, u32)>,
}

impl BroadPhase for Broccoli {
    fn build(&mut self, frame: &Frame) {
        self.items.clear();
        self.items.extend(
            (0..)
                .zip(frame.boxes())
                .map(|(index, own)| (broccoli::rect(own.left, own.right, own.top, own.bottom), index)),
        );
    }

    /// The tree borrows its boxes, so it is built here.
    fn search(&mut self, _: &Frame, pairs: &mut Vec<Pair>) {
        let levels = 1 + (self.items.len() / self.leaf_boxes).max(1).ilog2();
        let (mut embryo, root) = TreeEmbryo::with_num_level(&mut self.items, levels as usize);
        embryo.recurse(root, &mut DefaultSorter);
        embryo.finish().find_colliding_pairs(|a, b| pairs.push([a.1, b.1]));
    }
}

/// Rapier's broad phase: a tree that is refitted and partly rebuilt in every frame.
#[derive(Default)]
struct Parry {
    tree: Bvh,
    workspace: BvhWorkspace,
}

impl BroadPhase for Parry {
    fn build(&mut self, frame: &Frame) {
        let boxes =
            frame.boxes().iter().map(|own| Aabb::new([own.left, own.top].into(), [own.right, own.bottom].into()));
        if self.tree.leaf_count() as usize == frame.boxes().len() {
            for (index, aabb) in (0..).zip(boxes) {
                self.tree.insert_or_update_partially(aabb, index, 0.0);
            }
            self.tree.optimize_incremental(&mut self.workspace);
        } else {
            self.tree = Bvh::from_iter(BvhBuildStrategy::Binned, boxes.enumerate());
        }
        self.tree.refit(&mut self.workspace);
    }

    fn search(&mut self, _: &Frame, pairs: &mut Vec<Pair>) {
        self.tree.traverse_bvtt_single_tree::<false>(&mut self.workspace, &mut |a, b| pairs.push([a, b]));
    }
}

fn compare(scene: &str, balls: usize) -> Result<(), Box<dyn Error>> {
    let mut world = World::new(&Scene::built_in(scene)?.with_balls(balls).build()?, Options::default())?;
    world.advance(60)?;
    let mut recording = Recording::default();
    for _ in 0..10 {
        recording.push(world.balls().map(|(_, ball)| ball), world.settings().dt)?;
        world.step()?;
    }
    let mut parry = Parry::default();
    let mut depths = [16, 32, 64, 128, 256, 512]
        .map(|leaf_boxes| (format!("broccoli/{leaf_boxes}"), Broccoli { leaf_boxes, items: Vec::new() }));
    let mut guests: Vec<(&str, &mut dyn BroadPhase)> = vec![("parry", &mut parry)];
    guests.extend(depths.iter_mut().map(|(name, method)| (name.as_str(), method as _)));
    let results = carom::race(&recording, &mut guests)?;

    let tuned = results.milliseconds("tuned").ok_or("tuned has no result")?;
    println!("\n{scene}, {balls} balls, one thread\n  method        ms a frame  over tuned");
    for name in ["tuned", "bvh", "broccoli"].into_iter().chain(guests.iter().map(|(name, _)| *name)) {
        match results.milliseconds(name) {
            Some(time) => println!("  {name:<14}{time:>10.3}{:>12.2}", time / tuned),
            None => println!("  {name:<14}skipped or wrong"),
        }
    }
    Ok(())
}

fn main() -> Result<(), Box<dyn Error>> {
    [("gas", 100_000), ("mixed", 10_000), ("crowd", 10_000)]
        .into_iter()
        .try_for_each(|(scene, balls)| compare(scene, balls))
}
