//! The user's changes to a world.

use crate::engine::{ObstacleHandle, World};
use crate::geometry::{Circle, Obstacle, Segment, Shape, Vec2};
use crate::model::{Ball, Behavior, Emitter, Party, Settings, StateError, Surface};
use crate::viewer::platform::{IS_BROWSER, MOST_BALLS};

#[derive(Clone, Debug)]
pub enum Edit {
    /// The size and the seams in it are ignored.
    SetPhysics(Settings),
    /// Adds those that fit.
    Pour(Vec<Ball>),
    Launch(Ball),
    Erase(Circle),
    Add(Obstacle),
    AddDrain(Obstacle),
    AddEmitter(Emitter),
    /// At once, without meeting anything on the way.
    Move(Fixture, Vec2),
    /// Steers an obstacle's middle to a place in the steps to come, until it is set to `None`.
    Drag(Option<(ObstacleHandle, Vec2)>),
    Delete(Fixture),
    /// Deletes every obstacle and emitter that it touches.
    DeleteAlong(Segment),
    /// It acts before every step, until it is set to `None`.
    Pull(Option<Pull>),
}

/// Something that the user has picked. Its index may change while the request is under way.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Fixture {
    Obstacle(ObstacleHandle),
    /// By all that its new balls can cover.
    Emitter(Segment),
}

#[derive(Debug, thiserror::Error)]
pub enum EditError {
    #[error("A tab holds up to {MOST_BALLS} balls")]
    TooManyBalls,
    #[error("There is no room for a ball there")]
    NoRoom,
    #[error("A ball is in the way. Erase (X) makes room.")]
    BallInTheWay,
    #[error("That is outside the walls, where no ball could meet it")]
    OutsideWalls,
    #[error(transparent)]
    State(#[from] StateError),
}

impl Edit {
    /// What the user would call it, after "Undo".
    pub fn name(&self) -> &'static str {
        match self {
            Self::SetPhysics(_) => "the change of physics",
            Self::Pour(_) => "the pouring",
            Self::Launch(_) => "the launch",
            Self::Erase(_) => "the erasing",
            Self::Add(_) | Self::AddDrain(_) | Self::AddEmitter(_) => "the drawing",
            Self::Move(..) | Self::Drag(_) => "the move",
            Self::Delete(_) | Self::DeleteAlong(_) => "the deletion",
            Self::Pull(_) => "the stirring",
        }
    }

    /// Whether it is a stroke that meets nothing.
    pub fn misses(&self, world: &World) -> bool {
        match *self {
            Self::Erase(brush) => world.balls_overlapping(brush).is_empty(),
            Self::DeleteAlong(stroke) => {
                touched(world, stroke).is_empty() && touched_emitters(world, stroke).is_empty()
            }
            _ => false,
        }
    }

    /// Returns whether anything changed. On an error the world is as it was.
    pub fn apply(self, world: &mut World) -> Result<bool, EditError> {
        Ok(match self {
            Self::Pour(_) | Self::Launch(_) if IS_BROWSER && world.ball_count() >= MOST_BALLS => {
                return Err(EditError::TooManyBalls);
            }
            Self::SetPhysics(physics) => {
                let (old, Settings { width, height, periodic, .. }) = (*world.settings(), *world.settings());
                world.set_settings(Settings { width, height, periodic, ..physics })?;
                *world.settings() != old
            }
            Self::Pour(balls) => {
                let before = world.ball_count();
                for ball in balls {
                    match world.add_ball(ball) {
                        Ok(_) | Err(StateError::Overlap { .. }) => {}
                        // All are of one size, so this is the first.
                        Err(error) => return Err(error.into()),
                    }
                }
                world.ball_count() > before
            }
            Self::Launch(ball) => {
                world.add_ball(ball).map_err(|error| explain(error, EditError::NoRoom))?;
                true
            }
            Self::Erase(brush) => {
                let ids: Vec<usize> = world.balls_overlapping(brush).into_iter().map(|(id, _)| id).collect();
                !world.remove_balls(&ids)?.is_empty()
            }
            Self::Add(obstacle) => add(world, &[obstacle], Behavior::default()).map(|()| true)?,
            Self::AddDrain(obstacle) => {
                add(world, &[obstacle], Behavior { surface: Surface::Absorbing, ..Behavior::default() })
                    .map(|()| true)?
            }
            Self::AddEmitter(emitter) => add_emitter(world, emitter).map(|()| true)?,
            // Adding may be refused, so it comes first.
            Self::Move(Fixture::Obstacle(handle), by) => {
                let (Ok(index), all) = (world.index_of(handle), world.obstacles()) else { return Ok(false) };
                let members = all.group_of(index).map_or(index..index + 1, |group| all.indices_of(&all.groups[group]));
                let (parties, moved): (Vec<_>, Vec<_>) =
                    members.map(|index| (all.party(index), all.get(index).moved(by))).unzip();
                add(world, &moved, world.behavior(handle)?)?;
                remove(world, &parties)?
            }
            Self::Move(Fixture::Emitter(reach), by) => {
                let Some(index) = find_emitter(world, reach) else { return Ok(false) };
                add_emitter(
                    world,
                    Emitter { from: reach.from + by, to: reach.to + by, ..world.emitters()[index].clone() },
                )?;
                world.remove_emitter(index).map(|_| true)?
            }
            Self::Delete(Fixture::Obstacle(handle)) => remove(world, world.party_of(handle).ok().as_slice())?,
            Self::Delete(Fixture::Emitter(reach)) => {
                find_emitter(world, reach).map(|index| world.remove_emitter(index)).transpose()?.is_some()
            }
            Self::DeleteAlong(stroke) => {
                let emitters = touched_emitters(world, stroke);
                emitters.iter().rev().try_for_each(|&index| world.remove_emitter(index).map(drop))?;
                remove(world, &touched(world, stroke))? || !emitters.is_empty()
            }
            Self::Drag(drag) => drag.is_some(),
            Self::Pull(pull) => pull.is_some(),
        })
    }
}

fn explain(error: StateError, overlap: EditError) -> EditError {
    if matches!(error, StateError::Overlap { .. }) { overlap } else { error.into() }
}

/// `members` are all of one kind.
fn add(world: &mut World, members: &[Obstacle], behavior: Behavior) -> Result<(), EditError> {
    // Along a periodic axis, each is kept where its middle is in the world.
    let (seams, bounds) = (world.settings().seams(), world.settings().bounds());
    let members: Vec<_> =
        members.iter().map(|own| own.moved(-seams.length_of(seams.wrap(own.bounds().center()).1))).collect();
    if !members.iter().any(|own| own.shape().overlaps(&bounds.into())) {
        return Err(EditError::OutsideWalls);
    }
    world
        .add_group(members[0].kind(), &members, behavior)
        .map(drop)
        .map_err(|error| explain(error, EditError::BallInTheWay))
}

/// `parties` are in the order of their indices. Returns whether there were any.
fn remove(world: &mut World, parties: &[Party]) -> Result<bool, StateError> {
    // From the last, so that the others keep their indices.
    parties.iter().rev().try_for_each(|&party| world.remove_obstacle(party)).map(|()| !parties.is_empty())
}

/// Only the part of its line that lies in the world is kept.
fn add_emitter(world: &mut World, emitter: Emitter) -> Result<(), EditError> {
    let bounds = world.settings().bounds();
    let inside = emitter.reach().part_within(&bounds).ok_or(EditError::OutsideWalls)?;
    let [from, to] = [inside.from, inside.to].map(|end| bounds.nearest_point(end));
    world.add_emitter(Emitter { from, to, ..emitter })?;
    Ok(())
}

fn find_emitter(world: &World, reach: Segment) -> Option<usize> {
    world.emitters().iter().rposition(|emitter| emitter.reach() == reach)
}

fn touched_emitters(world: &World, stroke: Segment) -> Vec<usize> {
    let is_touched = |&index: &usize| Shape::from(world.emitters()[index].reach()).overlaps(&stroke.into());
    (0..world.emitters().len()).filter(is_touched).collect()
}

/// In the order of their indices.
fn touched(world: &World, stroke: Segment) -> Vec<Party> {
    let obstacles = world.world_view().obstacles;
    obstacles.overlapping(&stroke.into()).into_iter().map(|index| obstacles.all().party(index)).collect()
}

/// The force of Attract or Repel.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pull {
    pub reach: Circle,
    /// A speed that is high for this scene.
    pub top_speed: f64,
    pub is_inward: bool,
}

impl Pull {
    /// In each second it adds this many top speeds, or reaches if they are more.
    const RATE: f64 = 3.0;
    /// Within this share of the reach, the force falls to nothing at the centre.
    const CORE: f64 = 0.3;
    /// An inward pull takes away speed above this share of the top speed, at this rate. Without that, the balls would
    /// fly out as fast as they fell in, and none would gather.
    const CALM_SPEED: f64 = 0.25;
    const COOLING_RATE: f64 = 12.0;

    pub fn apply(&self, world: &mut World) {
        let Self { reach, top_speed, is_inward } = *self;
        let (settings, brisk) = (*world.settings(), top_speed.max(reach.radius / 2.0));
        let strength = (Self::RATE * brisk + 2.0 * settings.gravity.length()) * settings.dt;
        let (strength, cooling) =
            if is_inward { (strength, (Self::COOLING_RATE * settings.dt).min(1.0)) } else { (-strength, 0.0) };
        let seams = settings.seams();
        world.change_velocities(|ball| {
            let offset = seams.shortest(reach.center - ball.position);
            if offset.length() > reach.radius {
                return Vec2::ZERO;
            }
            let excess = (1.0 - Self::CALM_SPEED * brisk / ball.velocity.length()).max(0.0);
            offset * (strength / offset.length().max(Self::CORE * reach.radius)) - ball.velocity * (cooling * excess)
        });
    }
}
