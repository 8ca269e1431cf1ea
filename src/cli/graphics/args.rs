//! Flags of the commands that draw.

use clap::{Args, ValueEnum};

use crate::choice::Choice;
use crate::cli::args::{EngineArgs, SceneArgs, choice_parser, number_where};
use crate::cli::failure::Failure;
use crate::counting::counted;
use crate::engine::World;
use crate::model::{ColorBy, Palette, StartHeights};
use crate::render::{AdapterChoice, DebugView, Look};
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
    #[arg(long, value_name = "BY", value_parser = choice_parser::<ColorBy>())]
    color: Option<ColorBy>,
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
    pub follow: Option<usize>,
    /// Magnify this many times
    #[arg(long, default_value_t = 1.0, value_parser = zoom)]
    pub zoom: f64,
}

fn zoom(text: &str) -> Result<f64, String> {
    number_where(text, "from 0.01 to 1e12", |zoom| (0.01..=1e12).contains(&zoom))
}

impl LookArgs {
    /// Trails are on only if the flag says so.
    pub fn look(&self, scene: &Scene) -> Look {
        let asked = Look::of(&scene.presentation());
        Look {
            color_by: self.color.unwrap_or(asked.color_by),
            palette: self.palette.unwrap_or(asked.palette),
            trails: self.trails,
            views: std::array::from_fn(|view| self.show.contains(&DebugView::ALL[view])),
        }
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
        if let Some(id) = self.look.follow.filter(|&id| id >= world.ball_count()) {
            let balls = counted(world.ball_count(), "ball");
            return Err(Failure::BadInput(format!("--follow {id}: the scene has {balls}, and ids count from 0")));
        }
        Ok((world, start.start_heights()))
    }
}
