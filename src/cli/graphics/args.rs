//! Flags of the commands that draw.

use std::path::PathBuf;

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use clap::{Args, ValueEnum};

use crate::choice::Choice;
use crate::cli::args::{EngineArgs, SceneArgs, choice_parser, finite, number_where};
use crate::cli::console;
use crate::cli::failure::Failure;
use crate::engine::World;
use crate::geometry::Vec2;
use crate::model::{ColorBy, Palette, Settings, StartHeights, limits};
use crate::render::{AdapterChoice, DebugView, Look, Pattern};
use crate::scene::Scene;

/// No adapter in common use allows more.
const MAX_SIDE: u32 = 16_384;

/// `WxH`, in pixels.
pub fn picture_size(text: &str) -> Result<[u32; 2], String> {
    let side = |text: &str| text.trim().parse().ok().filter(|side| (1..=MAX_SIDE).contains(side));
    let size = text.split_once(['x', 'X', '×']).and_then(|(width, height)| Some([side(width)?, side(height)?]));
    size.ok_or(format!("it must be like 1280x720, with each side from 1 to {MAX_SIDE}"))
}

#[derive(Clone, Copy, Debug, ValueEnum)]
enum Backend {
    Vulkan,
    Gl,
    Metal,
    Dx12,
}

#[derive(Args, Clone, Debug)]
#[command(next_help_heading = "Drawing")]
pub struct AdapterArgs {
    /// Use only this graphics API [default: WGPU_BACKEND, or any]
    #[arg(long, ignore_case = true)]
    backend: Option<Backend>,
    /// Use the adapter whose name contains this [default: the most powerful]
    #[arg(long, value_name = "NAME")]
    adapter: Option<String>,
}

impl AdapterArgs {
    pub fn choice(&self) -> AdapterChoice {
        let backends = match self.backend {
            Some(Backend::Vulkan) => wgpu::Backends::VULKAN,
            Some(Backend::Gl) => wgpu::Backends::GL,
            Some(Backend::Metal) => wgpu::Backends::METAL,
            Some(Backend::Dx12) => wgpu::Backends::DX12,
            None => wgpu::Backends::from_env().unwrap_or(wgpu::Backends::all()),
        };
        AdapterChoice { backends, name: self.adapter.clone() }
    }
}

#[derive(Args, Clone, Debug)]
#[command(next_help_heading = "Drawing")]
pub struct LookArgs {
    /// What a ball's colour shows [default: what the scene asks for, or scene]
    #[arg(long, value_name = "BY", value_parser = coloring_parser())]
    color: Option<Coloring>,
    /// The PNG of --color picture, which is stretched over where the balls end. It may have up to 64 million pixels
    #[arg(long, value_name = "FILE.png", required_if_eq("color", PICTURE))]
    pub picture: Option<PathBuf>,
    /// The values at the ends of the colour scale [default: what suits the world]
    #[arg(long, value_name = "LOW,HIGH", value_parser = two_numbers, allow_hyphen_values = true, conflicts_with = "picture")]
    color_range: Option<[f64; 2]>,
    /// The colours for low to high values [default: what the scene asks for, or aurora]
    #[arg(long, value_name = "NAME", value_parser = choice_parser::<Palette>())]
    palette: Option<Palette>,
    /// Leave fading trails behind the balls
    #[arg(long)]
    pub trails: bool,
    /// Debug views such as grid and paths, between commas
    #[arg(long, value_name = "VIEWS", value_delimiter = ',', value_parser = choice_parser::<DebugView>())]
    show: Vec<DebugView>,
    /// Select the ball with this id, and keep it in the middle when zoomed in
    #[arg(long, value_name = "ID")]
    pub follow: Option<u64>,
    /// Magnify this many times
    #[arg(long, default_value_t = 1.0, value_parser = zoom)]
    pub zoom: f64,
    /// The point of the world in the middle of the picture [default: the world's own middle]
    #[arg(long, value_name = "X,Y", value_parser = point, allow_hyphen_values = true, conflicts_with = "follow")]
    pub center: Option<Vec2>,
}

const PICTURE: &str = "picture";

#[derive(Clone, Copy, Debug)]
enum Coloring {
    By(ColorBy),
    Picture,
}

fn coloring_parser() -> impl TypedValueParser<Value = Coloring> {
    let values = ColorBy::ALL.iter().map(|value| PossibleValue::new(value.name()).help(value.meaning()));
    let picture = PossibleValue::new(PICTURE).help("The colour of --picture where it will be at the end");
    PossibleValuesParser::new(values.chain([picture]))
        .map(|name| ColorBy::named(&name).map_or(Coloring::Picture, Coloring::By))
}

fn two_numbers(text: &str) -> Result<[f64; 2], String> {
    let numbers = text.split_once(',').and_then(|(first, second)| Some([finite(first).ok()?, finite(second).ok()?]));
    numbers.ok_or("it must be two numbers with a comma between them".into())
}

fn point(text: &str) -> Result<Vec2, String> {
    let point = Some(Vec2::from(two_numbers(text)?)).filter(|point| point.max_abs() <= limits::COORDINATE);
    point.ok_or(format!("it must lie within {:e} of the origin", limits::COORDINATE))
}

fn zoom(text: &str) -> Result<f64, String> {
    number_where(text, "from 0.01 to 1e12", |zoom| (0.01..=1e12).contains(&zoom))
}

impl LookArgs {
    /// Trails are on only if the flag says so.
    pub fn look(&self, scene: &Scene) -> Result<Look, Failure> {
        let asked = Look::of(&scene.presentation());
        let color_by = match (self.color, &self.picture) {
            (Some(Coloring::By(_)), Some(_)) => {
                return Err(Failure::BadInput("--picture goes with --color picture".into()));
            }
            (Some(Coloring::By(color_by)), None) => color_by,
            (None, None) => asked.color_by,
            // The picture's colours take the place of the scene's.
            _ => ColorBy::Scene,
        };
        let look = Look {
            color_by,
            range: None,
            palette: self.palette.unwrap_or(asked.palette),
            trails: self.trails,
            views: std::array::from_fn(|view| self.show.contains(&DebugView::ALL[view])),
        };
        let pinned = self.color_range.map_or(Ok(look), |range| look.with_range(range));
        pinned.map_err(|cause| Failure::BadInput(format!("--color-range: {cause}")))
    }

    pub fn pattern(&self) -> Result<Option<Pattern>, Failure> {
        Ok(self.picture.as_deref().map(Pattern::open).transpose()?)
    }
}

/// What `view` and `render` share.
#[derive(Args, Debug)]
pub struct DrawArgs {
    #[command(flatten)]
    pub look: LookArgs,
    #[command(flatten)]
    pub adapter: AdapterArgs,
    #[command(flatten)]
    pub scene: SceneArgs,
    #[command(flatten)]
    engine: EngineArgs,
}

impl DrawArgs {
    pub fn start_world(&self, scene: &Scene) -> Result<(World, StartHeights), Failure> {
        let (options, start) = (self.engine.options()?, self.scene.overrides.assemble(scene)?);
        let world = World::new(&start.state, options)?;
        if let Some(id) = self.look.follow {
            let refusal = |cause| Failure::BadInput(format!("--follow {id}: {cause}"));
            start.state.check_serial(id).map_err(refusal)?;
            if id < start.state.serial(world.ball_count()) && world.id_of_serial(id).is_none() {
                return Err(refusal("that ball has gone".into()));
            }
        }
        if let Some(Vec2 { x, y }) = self.look.center.filter(|&center| !world.settings().bounds().contains(center)) {
            let Settings { width, height, .. } = *world.settings();
            console::note(format_args!(
                "note: --center {x},{y} lies outside the world, which runs from 0,0 to {width},{height}"
            ));
        }
        Ok((world, start.start_heights()))
    }
}
