//! All of the command line that needs a graphics adapter but no window. `no_graphics.rs` takes its place in a build without.

pub mod args;
mod capture;
pub mod rehearsal;
mod render;
mod timeline;

use std::rc::Rc;

use clap::{Args, Subcommand};

pub use self::args::AdapterArgs;
use self::args::picture_size;
use super::console;
use super::failure::Failure;
use crate::broadphase::methods::{GpuDevice, Kernels};
use crate::gpu::{Gpu, GpuError};
use crate::measure::FrameTimer;
use crate::render::TimedFrames;

#[derive(Subcommand)]
pub enum GraphicsCommands {
    /// Draw a scene to a PNG, GIF or MP4 file, without a window
    Render(render::RenderCommand),
}

impl GraphicsCommands {
    pub fn run(self) -> Result<(), Failure> {
        let Self::Render(command) = self;
        command.run()
    }
}

#[derive(Args, Debug)]
pub struct FrameTimerArgs {
    /// The size of those frames [default: 1920x1080]
    #[arg(long, value_name = "WxH", value_parser = picture_size, requires = "render")]
    size: Option<[u32; 2]>,
    #[command(flatten)]
    adapter: AdapterArgs,
}

impl FrameTimerArgs {
    pub fn start(&self) -> Result<Box<dyn FrameTimer>, Failure> {
        Ok(Box::new(TimedFrames::new(&self.adapter.choice(), self.size.unwrap_or([1920, 1080]))?))
    }
}

/// The device for the `gpu` broad phase. Unless the user named that method, only a real GPU will do, and none is no failure.
pub fn race_device(adapter: &AdapterArgs, is_named: bool) -> Result<Option<Rc<dyn GpuDevice>>, Failure> {
    let gpu = Gpu::headless(&adapter.choice());
    if is_named {
        return Ok(Some(Rc::new(Kernels::new(gpu?)?)));
    }
    let kernels = gpu.ok().filter(|gpu| !gpu.is_software()).and_then(|gpu| Kernels::new(gpu).ok());
    if kernels.is_none() {
        console::note("note: no GPU can be used, so gpu is left out; --method gpu also takes a software adapter");
    }
    Ok(kernels.map(|kernels| Rc::new(kernels) as _))
}

impl From<GpuError> for Failure {
    fn from(error: GpuError) -> Self {
        match error {
            GpuError::Missing { .. } => Self::NoGraphics(error.to_string()),
            GpuError::TooLarge { .. } => Self::BadInput(error.to_string()),
            GpuError::Fault(_) => Self::CannotGoOn(error.to_string()),
        }
    }
}
