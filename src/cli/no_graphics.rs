//! Takes the place of `graphics` in a build that cannot draw.

use std::rc::Rc;

use clap::{Args, Subcommand};

use super::failure::Failure;
use crate::broadphase::methods::GpuDevice;
use crate::measure::FrameTimer;

#[derive(Subcommand)]
pub enum GraphicsCommands {}

impl GraphicsCommands {
    pub fn run(self) -> Result<(), Failure> {
        match self {}
    }
}

#[derive(Args, Debug)]
pub struct AdapterArgs {}

#[derive(Args, Debug)]
pub struct FrameTimerArgs {}

impl FrameTimerArgs {
    pub fn start(&self) -> Result<Box<dyn FrameTimer>, Failure> {
        Err(refusal("--render"))
    }
}

pub fn race_device(_: &AdapterArgs, is_named: bool) -> Result<Option<Rc<dyn GpuDevice>>, Failure> {
    if is_named { Err(refusal("--method gpu")) } else { Ok(None) }
}

fn refusal(flag: &str) -> Failure {
    Failure::BadInput(format!("{flag} needs a carom that was built with the `graphics` feature"))
}
