//! Everything that decides one frame.

use super::{Camera, ColorScale, Paint, ToolPreview};
use crate::choice::{Choice, choices};
use crate::engine::{BallRun, Extent, PathCorner, Paths, StoredBall, WorldView};
use crate::geometry::{Rect, Vec2};
use crate::model::{Color, ColorBy, Palette, Presentation, StartHeights};
use crate::physics::Collision;

/// An overlay that shows what the engine does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DebugView {
    Grid,
    Tiles,
    Paths,
    Contacts,
    Clearance,
}

choices!(DebugView {
    Grid = "grid": "The grid, with each cell's occupancy as a heat map",
    Tiles = "tiles": "The parallel tiles and their halos",
    Paths = "paths": "Each ball's path through the last step",
    Contacts = "contacts": "The last step's contact points, with their normals",
    Clearance = "clearance": "Each obstacle grown by the radius of the selected ball, or else of the first",
});

choices!(ColorBy {
    Scene = "scene": "The colour that the scene gives it, or else its speed",
    Speed = "speed": "Its speed",
    Collisions = "collisions": "Its collisions in the last step",
    Size = "size": "Its radius",
    Tile = "tile": "The parallel tile that last stepped it",
    Sleep = "sleep": "Whether it sleeps, or how near it is to that",
    Order = "order": "How nearly its neighbours form a hexagon",
    Start = "start": "How high it began, which shows mixing",
    Density = "density": "The share of the area around it that balls cover",
    Temperature = "temperature": "The kinetic energy of the balls around it, about their mean velocity",
});

choices!(Palette {
    Aurora = "aurora": "Violet through teal to pale yellow",
    Ice = "ice": "Deep blue to white",
    Ember = "ember": "Dark red through orange to pale yellow",
    Dusk = "dusk": "Blue through pink to gold",
    Turbo = "turbo": "A rainbow, which tells values apart best",
});

/// The user's choices for how a world is drawn.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Look {
    pub color_by: ColorBy,
    /// The values at the ends of the ramp, if the user has pinned them, and the colouring that they are for.
    pub range: Option<(ColorBy, [f64; 2])>,
    pub palette: Palette,
    pub trails: bool,
    /// By [`DebugView`].
    pub views: [bool; DebugView::ALL.len()],
}

impl Look {
    /// With more balls than this, a ball is too small for an unbroken trail to be worth recording every step.
    const MOST_STREAKED_BALLS: usize = 50_000;

    /// What a scene asks for.
    pub fn of(scene: &Presentation) -> Self {
        let (color_by, palette) = (scene.color.unwrap_or_default(), scene.palette.unwrap_or_default());
        Self { color_by, palette, trails: scene.trails == Some(true), ..Self::default() }
    }

    /// Whether the trails of this many balls are drawn along their paths, which needs the turns of every step.
    pub fn needs_turns(&self, balls: usize) -> bool {
        self.trails && balls <= Self::MOST_STREAKED_BALLS
    }

    pub fn shows(&self, view: DebugView) -> bool {
        self.views[view as usize]
    }

    /// Whether a step must be recorded for this look.
    pub fn needs_paths(&self) -> bool {
        self.shows(DebugView::Paths) || self.shows(DebugView::Contacts)
    }
}

/// A step with all that happened in it.
pub struct RecordedStep {
    /// At its end.
    pub world_view: WorldView,
    pub paths: Paths,
    pub collisions: Vec<Collision>,
}

#[derive(Clone, Copy)]
pub struct Picture<'a> {
    pub world_view: &'a WorldView,
    pub camera: Camera,
    pub look: Look,
    pub scale: ColorScale,
    /// Of the last step, if it was recorded.
    pub paths: Option<&'a Paths>,
    pub collisions: &'a [Collision],
    /// The next step, whose paths and contacts are shown if the last one has none.
    pub coming: Option<&'a RecordedStep>,
    /// Every turn since the last picture. Without them, a fast ball's trail is dotted.
    pub turns: Option<&'a [PathCorner]>,
    /// It changes when the balls jump, as on a restart, so that their trails begin anew.
    pub generation: u64,
    pub start_heights: Option<&'a StartHeights>,
    /// It takes the place of the scene's own colours.
    pub paint: Option<&'a Paint>,
    /// The serial numbers of the balls that have passed through an obstacle, in order.
    pub tunnelled: &'a [u64],
    /// How much of the last step has passed. Below 1 this needs `paths`.
    pub fraction: f64,
    pub selected: Option<StoredBall>,
    pub sketch: Option<ToolPreview>,
    /// Two pictures with the same revision have the same balls, which are then not uploaded again.
    pub revision: Option<u64>,
    /// Pixels for each point of the user interface, which sets the width of lines.
    pub line_width: f64,
}

impl<'a> Picture<'a> {
    /// The end of the last step, with nothing selected.
    pub fn new(world_view: &'a WorldView, camera: Camera, look: Look, scale: ColorScale) -> Self {
        Self {
            world_view,
            camera,
            look,
            scale,
            paths: None,
            collisions: &[],
            coming: None,
            turns: None,
            generation: 0,
            start_heights: None,
            paint: None,
            tunnelled: &[],
            fraction: 1.0,
            selected: None,
            sketch: None,
            revision: None,
            line_width: 1.0,
        }
    }

    /// The moment that is drawn, in steps since the start.
    pub fn time(&self) -> f64 {
        self.world_view.steps as f64 - 1.0 + self.fraction
    }

    /// The colour that [`ColorBy::Scene`] shows, if the ball has one.
    #[inline(always)]
    pub(super) fn own_color(&self, stored: &StoredBall) -> Option<Color> {
        match self.paint {
            Some(paint) => paint.0.get(self.world_view.serial_of(stored))?,
            None => *self.world_view.colors.get(stored.id as usize)?,
        }
    }

    pub(super) fn has_own_colors(&self) -> bool {
        self.paint.is_some() || !self.world_view.colors.is_empty()
    }

    /// Whether each ball is drawn where the store has it.
    pub(super) fn is_at_end_of_step(&self) -> bool {
        self.paths.is_none() || self.fraction >= 1.0
    }

    /// Where a ball is drawn.
    #[inline(always)]
    pub fn position_of(&self, stored: &StoredBall) -> Vec2 {
        match self.paths {
            Some(paths) if self.fraction < 1.0 => paths.position_at(stored, self.fraction),
            _ => stored.ball.position,
        }
    }

    /// A box around wherever the balls within `extent` are drawn.
    #[inline(always)]
    pub(super) fn reach_of(&self, extent: &Extent) -> Rect {
        // A ball that bounced may have come from further than its speed at the end suggests.
        let travel =
            self.paths.map_or(0.0, |paths| paths.furthest_bounce.max(extent.speed * self.world_view.settings.dt));
        extent.centers.grown(extent.radius + travel)
    }

    /// A box around all the balls as they are drawn, and their images at seams.
    pub(super) fn reach_of_all(&self) -> Rect {
        let (settings, reach) = (&self.world_view.settings, self.reach_of(&self.world_view.balls.extent()));
        if settings.seams().exist() || self.world_view.balls.len() == 0 { settings.bounds() } else { reach }
    }

    /// Visits at least the balls that are drawn in `area`.
    pub fn for_each_ball_near(&self, area: &Rect, mut visit: impl FnMut(&StoredBall)) {
        self.runs_near(area).iter().flat_map(BallRun::iter).for_each(|stored| visit(&stored));
    }

    /// Runs with at least the balls that are drawn in `area`.
    pub(super) fn runs_near(&self, area: &Rect) -> Vec<BallRun<'a>> {
        let is_within = |extent: &Extent| area.surrounds(&extent.centers);
        self.world_view.balls.runs_or_whole(|extent| self.reach_of(extent).overlaps(area), is_within)
    }
}
