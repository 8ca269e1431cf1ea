//! Writes a frame.

use std::io::{self, Write};

use crate::geometry::Vec2;
use crate::model::{Ball, State};

/// OVITO takes `velo` and `mass`, while ASE derives velocities from `momenta` and `masses`, so both are written.
const PROPERTIES: &str = "species:S:1:pos:R:3:velo:R:3:radius:R:1:mass:R:1:id:I:1:momenta:R:3:masses:R:1";
/// OVITO knows `image` as `map_shift`.
const IMAGE_PROPERTIES: &str = ":image:I:3:map_shift:I:3";
const COLOR_PROPERTY: &str = ":color:R:3";
/// OVITO skips text, so a group has a number too.
const GROUP_PROPERTIES: &str = ":group_id:I:1:group:S:1";

/// Writes one frame, with the balls whose ids are chosen. A trajectory is frames one after another.
pub(crate) fn write_frame(state: &State, is_chosen: impl Fn(usize) -> bool, out: &mut impl Write) -> io::Result<()> {
    let settings = state.settings();
    let thickness = 2.0 * state.balls().iter().map(|ball| ball.radius).reduce(f64::max).unwrap_or(0.5);
    let (is_periodic, has_colors, has_groups) = (settings.seams().exist(), state.has_colors(), state.groups.exist());
    let optional = [(is_periodic, IMAGE_PROPERTIES), (has_colors, COLOR_PROPERTY), (has_groups, GROUP_PROPERTIES)];
    let optional: String =
        optional.into_iter().filter_map(|(is_due, properties)| is_due.then_some(properties)).collect();
    let [x, y] = settings.periodic.map(|is_periodic| if is_periodic { 'T' } else { 'F' });
    let chosen = || state.balls().iter().enumerate().filter(|&(id, _)| is_chosen(id));
    writeln!(out, "{}", chosen().count())?;
    let (width, height, step) = (settings.width, settings.height, state.steps());
    write!(out, "Lattice=\"{width:?} 0.0 0.0 0.0 {height:?} 0.0 0.0 0.0 {thickness:?}\" ")?;
    let time = state.time();
    writeln!(out, "Properties={PROPERTIES}{optional} pbc=\"{x} {y} F\" Step={step} Time={time:?}")?;
    for (id, &Ball { position: Vec2 { x, y }, velocity, radius, mass }) in chosen() {
        let (Vec2 { x: vx, y: vy }, Vec2 { x: px, y: py }) = (velocity, velocity * mass);
        let serial = state.serial(id);
        write!(out, "X {x:?} {y:?} 0.0 {vx:?} {vy:?} 0.0 {radius:?} {mass:?} {serial} {px:?} {py:?} 0.0 {mass:?}")?;
        if is_periodic {
            let [across, down] = state.image(id);
            write!(out, " {across} {down} 0 {across} {down} 0")?;
        }
        if has_colors {
            let [red, green, blue] =
                state.color(id).map_or([-1.0; 3], |color| color.rgb.map(|level| f64::from(level) / 255.0));
            write!(out, " {red:.3} {green:.3} {blue:.3}")?;
        }
        if has_groups {
            let number = state.groups.index_of(id).map_or(0, |index| index + 1);
            write!(out, " {number} {}", state.group(id).unwrap_or("-"))?;
        }
        writeln!(out)?;
    }
    Ok(())
}
