//! Drawing with wgpu. The renderer draws into any texture, so the window, files and the benchmark share it.

mod balls;
mod camera;
mod canvas;
pub mod captions;
mod instance_buffer;
mod movie;
mod order;
mod overlays;
mod palette;
mod picture;
mod pipelines;
mod renderer;
mod shapes;
#[cfg(test)]
mod tests;
mod timed;
mod trails;

pub use crate::gpu::{AdapterChoice, Gpu, GpuError};
pub(crate) use crate::model::ColorBy;
pub use camera::Camera;
pub use canvas::Canvas;
pub use captions::TextPainter;
pub use movie::{Movie, write_png};
pub use palette::ColorScale;
pub use picture::{DebugView, Look, Picture, Sketch};
pub use renderer::{Drawn, Renderer};
pub use timed::TimedFrames;
