//! Pictures, read back and held to what the CPU says they must show. Each test runs on Vulkan and on GL.

mod basics;
mod harness;
mod specks;
mod views;
