//! What the panel needs to know of the machine that shows it.

use super::platform;
use crate::render::Gpu;

#[derive(Default)]
pub(super) struct DeviceInfo {
    /// The graphics adapter's name.
    pub adapter: String,
    /// Whether the processor does the drawing.
    pub is_software: bool,
    /// Whether it is worked mainly with fingers.
    pub is_touch: bool,
}

impl DeviceInfo {
    pub fn of(gpu: &Gpu) -> Self {
        Self { adapter: gpu.name(), is_software: gpu.is_software(), is_touch: platform::is_touch_device() }
    }
}
