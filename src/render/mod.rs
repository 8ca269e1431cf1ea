//! Drawing with wgpu. The renderer draws into any texture, so the window, files and the benchmark share it.

mod balls;
mod camera;
mod canvas;
pub mod captions;
mod coloring;
mod crowding;
mod field;
mod fixtures;
mod gif_colors;
mod instance_buffer;
#[cfg(feature = "viewer")]
mod interactive;
mod legend;
mod light;
mod movie;
mod order;
mod overlays;
pub mod pace;
mod paint;
mod palette;
mod picture;
mod pipelines;
mod renderer;
mod scale;
mod shapes;
#[cfg_attr(not(feature = "viewer"), path = "no_sketch.rs")]
mod sketch;
mod specks;
mod streaks;
#[cfg(all(test, feature = "viewer"))]
mod tests;
mod text;
mod timed;
mod trails;

pub use crate::gpu::{AdapterChoice, Gpu, GpuError};
pub use camera::Camera;
pub use canvas::Canvas;
pub use movie::{Movie, MovieFormat, write_png};
pub use paint::{Paint, Pattern};
pub use picture::{DebugView, Look, Picture, RecordedStep};
pub use renderer::{DrawStats, Renderer};
pub use scale::ColorScale;
pub use sketch::ToolPreview;
pub use text::TextPainter;
pub use timed::TimedFrames;
