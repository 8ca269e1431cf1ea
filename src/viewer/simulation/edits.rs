//! The user's changes to a world.

use crate::engine::World;
use crate::geometry::{Circle, Obstacle, Segment, Vec2};
use crate::model::{Ball, Party, Settings, StateError};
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
    Move(Obstacle, Vec2),
    Delete(Obstacle),
    /// Deletes every obstacle that it touches.
    DeleteAlong(Segment),
    /// It acts before every step, until it is set to `None`.
    Pull(Option<Pull>),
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

/// What an edit did.
#[derive(Debug, PartialEq, Eq)]
pub enum EditEffect {
    Nothing,
    Changed,
    /// The balls with these ids are gone.
    Erased(Vec<usize>),
}

impl Edit {
    /// What the user would call it, after "Undo".
    pub fn name(&self) -> &'static str {
        match self {
            Self::SetPhysics(_) => "the change of physics",
            Self::Pour(_) => "the pouring",
            Self::Launch(_) => "the launch",
            Self::Erase(_) => "the erasing",
            Self::Add(_) => "the drawing",
            Self::Move(..) => "the move",
            Self::Delete(_) | Self::DeleteAlong(_) => "the deletion",
            Self::Pull(_) => "the stirring",
        }
    }

    /// Whether it is a stroke that meets nothing.
    pub fn misses(&self, world: &World) -> bool {
        match *self {
            Self::Erase(brush) => world.balls_overlapping(brush).is_empty(),
            Self::DeleteAlong(stroke) => touched(world, stroke).is_empty(),
            _ => false,
        }
    }

    /// On an error the world is as it was.
    pub fn apply(self, world: &mut World) -> Result<EditEffect, EditError> {
        let changed_if = |is_changed| if is_changed { EditEffect::Changed } else { EditEffect::Nothing };
        Ok(match self {
            Self::Pour(_) | Self::Launch(_) if IS_BROWSER && world.ball_count() >= MOST_BALLS => {
                return Err(EditError::TooManyBalls);
            }
            Self::SetPhysics(physics) => {
                let (old, Settings { width, height, periodic, .. }) = (*world.settings(), *world.settings());
                world.set_settings(Settings { width, height, periodic, ..physics })?;
                changed_if(*world.settings() != old)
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
                changed_if(world.ball_count() > before)
            }
            Self::Launch(ball) => {
                world.add_ball(ball).map_err(|error| explain(error, EditError::NoRoom))?;
                EditEffect::Changed
            }
            Self::Erase(brush) => {
                let ids: Vec<usize> = world.balls_overlapping(brush).into_iter().map(|(id, _)| id).collect();
                world.remove_balls(&ids)?;
                if ids.is_empty() { EditEffect::Nothing } else { EditEffect::Erased(ids) }
            }
            Self::Add(obstacle) => add(world, obstacle).map(|()| EditEffect::Changed)?,
            Self::Move(obstacle, by) => {
                let Some(party) = find(world, &obstacle) else { return Ok(EditEffect::Nothing) };
                // Adding may be refused, so it comes first.
                add(world, obstacle.moved(by))?;
                world.remove_obstacle(party).map(|()| EditEffect::Changed)?
            }
            Self::Delete(obstacle) => {
                changed_if(find(world, &obstacle).map(|party| world.remove_obstacle(party)).transpose()?.is_some())
            }
            Self::DeleteAlong(stroke) => {
                let parties = touched(world, stroke);
                // From the last, so that the others keep their indices.
                parties.iter().rev().try_for_each(|&party| world.remove_obstacle(party))?;
                changed_if(!parties.is_empty())
            }
            Self::Pull(pull) => changed_if(pull.is_some()),
        })
    }
}

fn explain(error: StateError, overlap: EditError) -> EditError {
    if matches!(error, StateError::Overlap { .. }) { overlap } else { error.into() }
}

fn add(world: &mut World, obstacle: Obstacle) -> Result<(), EditError> {
    // Along a periodic axis, it is kept where its middle is in the world.
    let (seams, bounds) = (world.settings().seams(), world.settings().bounds());
    let obstacle = obstacle.moved(-seams.length_of(seams.wrap(obstacle.bounds().center()).1));
    if !obstacle.shape().overlaps(&bounds.into()) {
        return Err(EditError::OutsideWalls);
    }
    world.add_obstacle(obstacle).map(drop).map_err(|error| explain(error, EditError::BallInTheWay))
}

/// By its shape, since its index may have changed while the request was under way.
fn find(world: &World, wanted: &Obstacle) -> Option<Party> {
    let all = world.obstacles();
    all.iter().rfind(|(_, obstacle)| obstacle == wanted).map(|(index, _)| all.party(index))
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
