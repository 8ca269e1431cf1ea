//! The `gpu` method on each backend.

use std::rc::Rc;

use super::kernels::{GROUP, GROUPS_IN_A_ROW, Kernels};
use crate::broadphase::methods::GpuDevice;
use crate::broadphase::tests::{assert_exact, awkward_frames, found_by};
use crate::broadphase::{Aabb, Frame};
use crate::gpu::{AdapterChoice, Gpu};

fn devices() -> impl Iterator<Item = (wgpu::Backends, Rc<Kernels>)> {
    let open = |backends| Kernels::new(Gpu::headless(&AdapterChoice { backends, name: None }).unwrap()).unwrap();
    [wgpu::Backends::VULKAN, wgpu::Backends::GL].into_iter().map(move |backends| (backends, open(backends).into()))
}

#[test]
#[ignore = "needs Vulkan and GL adapters: run tests/run.sh"]
fn the_gpu_grid_finds_exactly_the_true_pairs_as_its_buffers_grow() {
    for (backends, device) in devices() {
        for seed in 0..40 {
            let (frames, cell_size) = awkward_frames(seed, 400);
            let mut grid = device.clone().start(cell_size);
            for frame in &frames {
                assert_exact(&mut *grid, frame, &format!("{backends:?}, seed {seed}"));
                grid.stats().unwrap();
            }
        }
        let mut too_coarse = device.clone().start(1e9);
        let apart = (0..17_000_u16).map(f32::from).map(|x| Aabb::new(x, 0.0, x, 0.0));
        found_by(&mut *too_coarse, &Frame::new(apart).unwrap());
        assert!(too_coarse.stats().unwrap_err().contains("a cell holds more than"));
        let mut too_fine = device.start(0.001);
        found_by(&mut *too_fine, &Frame::new([Aabb::new(0.0, 0.0, 1.0, 1.0)]).unwrap());
        assert!(too_fine.stats().unwrap_err().contains("too many for one GPU thread"));
    }
}

#[test]
#[ignore = "needs Vulkan and GL adapters: run tests/run.sh"]
fn work_that_takes_several_rows_of_groups_is_all_done_once() {
    // Twins on a lattice, enough for two rows and a bit.
    let twins = (GROUP * GROUPS_IN_A_ROW) as u32 + 500;
    let boxes = (0..2 * twins).map(|index| {
        let [x, y] = [index / 2 % 300, index / 2 / 300].map(|place| 4.0 * place as f32);
        Aabb::new(x, y, x + 1.0, y + 1.0)
    });
    let frame = Frame::new(boxes).unwrap();
    for (backends, device) in devices() {
        let pairs = found_by(&mut *device.start(2.0), &frame);
        assert!(pairs.into_iter().eq((0..twins).map(|twin| [2 * twin, 2 * twin + 1])), "{backends:?}");
    }
}
