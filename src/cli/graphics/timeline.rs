//! Which moments a movie shows, and for how long.

use clap::{Args, value_parser};

use crate::cli::args::{number_where, positive};
use crate::cli::console;
use crate::cli::failure::Failure;
use crate::render::MovieFormat;
use crate::report::figures::{grouped, rounded};

/// Over 46 hours at 60 frames a second.
const MOST_FRAMES: u64 = 10_000_000;

#[derive(Args, Debug)]
#[command(next_help_heading = "Movies")]
pub struct PaceArgs {
    /// Frames a second, from 1 to 240, or to 50 in a GIF [default: 60, or 25 in a GIF]
    #[arg(long, value_name = "N", value_parser = frame_rate)]
    fps: Option<f64>,
    /// Play at this many times the speed of the world [default: 1]
    #[arg(long, value_name = "X", value_parser = positive, allow_negative_numbers = true)]
    speed: Option<f64>,
    /// Show every Kth step, at the rate that --speed or --fps gives
    #[arg(long, value_name = "K", value_parser = value_parser!(u64).range(1..))]
    every: Option<u64>,
}

fn frame_rate(text: &str) -> Result<f64, String> {
    number_where(text, "from 1 to 240", |rate| MovieFormat::Mp4.rates().contains(&rate))
}

/// Moments are in steps from the start of the movie.
#[derive(Debug)]
pub struct Timeline {
    pub rate: f64,
    pub frames: u64,
    steps_per_frame: f64,
    pub end: f64,
}

impl PaceArgs {
    /// A flag that was given and means nothing for a PNG.
    pub fn any_given(&self) -> Option<&'static str> {
        self.fps.map(|_| "--fps").or(self.speed.map(|_| "--speed"))
    }

    /// For a movie that is `end` steps long.
    pub fn timeline(&self, format: MovieFormat, end: f64, dt: f64) -> Result<Timeline, Failure> {
        let (rates, speed, end) = (format.rates(), self.speed.unwrap_or(1.0), snapped(end));
        if let Some(fps) = self.fps.filter(|fps| !rates.contains(fps)) {
            return Err(Failure::BadInput(format!("--fps {fps}: browsers play a GIF at no more than {}", rates.end())));
        } else if self.fps.and(self.speed).and(self.every).is_some() {
            return Err(Failure::BadInput(
                "any two of --fps, --speed and --every decide the third: leave one out".into(),
            ));
        }
        let Some(every) = self.every.map(|every| every as f64) else {
            let rate = self.fps.unwrap_or(format.usual_rate());
            return Timeline::at_rate(rate, end, end * dt / speed, speed / rate / dt);
        };
        let wanted = self.fps.unwrap_or(speed / (every * dt));
        let rate = wanted.clamp(*rates.start(), *rates.end());
        if (rate / wanted - 1.0).abs() > 1e-9 {
            let (wanted, speed) = (rounded(wanted), rounded(rate * every * dt));
            console::note(format_args!(
                "note: that would be {wanted} frames a second, and the limit is {rate}, so it plays at {speed} times the speed of the world"
            ));
        }
        Ok(Timeline { rate, frames: ((end / every).ceil() as u64).saturating_add(1), steps_per_frame: every, end })
    }
}

impl Timeline {
    fn at_rate(rate: f64, end: f64, seconds: f64, steps_per_frame: f64) -> Result<Self, Failure> {
        let (frames, length) = ((seconds * rate).round(), rounded(seconds));
        if frames > MOST_FRAMES as f64 {
            let cause =
                format!("the movie would last {length} seconds, and the limit is {} frames", grouped(MOST_FRAMES));
            return Err(Failure::BadInput(format!("{cause}: raise --speed, or pick steps with --every")));
        } else if frames < 2.0 && end > 0.0 {
            console::note(format_args!(
                "note: {length} seconds show only the start and the end: lower --speed, or pick steps with --every"
            ));
        }
        Ok(Self { rate, frames: (frames as u64).max(if end > 0.0 { 2 } else { 1 }), steps_per_frame, end })
    }

    /// The first frame shows the start, and the last the end.
    pub fn moment_of(&self, frame: u64) -> f64 {
        match frame {
            0 => 0.0,
            _ if frame + 1 == self.frames => self.end,
            _ => snapped(frame as f64 * self.steps_per_frame),
        }
    }
}

/// A moment that only rounding parts from the end of a step is that end.
fn snapped(moment: f64) -> f64 {
    if (moment - moment.round()).abs() <= 1e-9 * moment { moment.round() } else { moment }
}
