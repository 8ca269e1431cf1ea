//! The flags of the commands that time steps.

use clap::{Args, value_parser};

use super::args::{EngineArgs, SceneArgs};
use super::failure::Failure;
use super::graphics::FrameTimerArgs;
use super::results::StepResultArgs;
use crate::measure::{Effort, FrameTimer};

#[derive(Args, Clone, Debug)]
#[command(next_help_heading = "Timing")]
pub struct EffortArgs {
    /// Timed steps in each repeat [default: chosen from the ball count]
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..))]
    pub steps: Option<u64>,
    /// Steps before the timed ones [default: 60, or 600 under gravity]
    #[arg(long, value_name = "N")]
    pub warmup: Option<u64>,
    /// How often the timed steps are repeated from the same state [default: 5; 12 for sweep, 1 for stress]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..))]
    pub repeats: Option<u16>,
}

impl EffortArgs {
    /// Without `--steps`, a repeat has about `ball_steps` ball-steps. Without `--repeats`, there are `usual_repeats`.
    pub fn effort(&self, ball_steps: u64, usual_repeats: usize) -> Effort {
        let Self { warmup, steps, repeats } = *self;
        Effort { warmup, steps, repeats: repeats.map_or(usual_repeats, usize::from), ball_steps }
    }
}

/// What `bench` and `stress` share.
#[derive(Args, Debug)]
pub struct TimingArgs {
    #[command(flatten)]
    pub scene: SceneArgs,
    #[command(flatten)]
    pub engine: EngineArgs,
    #[command(flatten)]
    pub effort: EffortArgs,
    /// Also draw each timed step off screen, and time that
    #[arg(long, help_heading = "Drawing")]
    render: bool,
    #[command(flatten, next_help_heading = "Drawing")]
    timer: FrameTimerArgs,
    #[command(flatten)]
    pub output: StepResultArgs,
}

impl TimingArgs {
    pub fn frame_timer(&self) -> Result<Option<Box<dyn FrameTimer>>, Failure> {
        self.render.then(|| self.timer.start()).transpose()
    }
}
