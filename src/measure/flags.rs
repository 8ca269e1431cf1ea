//! Options as the words of a command.

use crate::choice::Choice;
use crate::engine::Options;

/// The flags that give `options`.
pub(super) fn flags_of(options: &Options) -> Vec<String> {
    let values = [
        ("--engine", Some(options.engine.name().into())),
        ("--threads", options.threads.map(|threads| threads.to_string())),
        ("--cell-size", options.cell_size.map(|size| size.to_string())),
        ("--simd", (!options.simd).then(|| "off".into())),
        ("--tile-balls", options.tile_balls.map(|balls| balls.to_string())),
        ("--halo", options.halo.map(|halo| halo.to_string())),
        ("--windows", options.windows.map(|windows| windows.to_string())),
    ];
    values.into_iter().filter_map(|(flag, value)| Some([flag.into(), value?])).flatten().collect()
}
