//! The TOML of a scene file. docs/scenes.md explains each key.

use std::ops::Range;
use std::path::PathBuf;

use serde::Deserialize;
use toml::Spanned;

use super::values::{Axes, Between, Finite, NotNegative, Paint, Positive, Share, Two, Whole};
use crate::formats::{Problem, closest_name};
use crate::model::Presentation;

/// A parsed scene file, which can still say where each table stood.
#[derive(Clone, Debug)]
pub(super) struct SceneFile {
    pub tables: Tables,
    /// Whether it only stands for a table of balls, around which a world is to be fitted.
    pub is_bare_table: bool,
    text: String,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Tables {
    pub world: Spanned<WorldTable>,
    #[serde(default)]
    pub view: Presentation,
    #[serde(default)]
    pub rect: Vec<Spanned<RectTable>>,
    #[serde(default)]
    pub segment: Vec<Spanned<SegmentTable>>,
    #[serde(default)]
    pub peg: Vec<Spanned<PegTable>>,
    #[serde(default)]
    pub scatter: Vec<Spanned<ScatterTable>>,
    #[serde(default)]
    pub ball: Vec<Spanned<BallTable>>,
    #[serde(default)]
    pub swarm: Vec<Spanned<SwarmTable>>,
    #[serde(default)]
    pub emitter: Vec<Spanned<EmitterTable>>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table, written [world]")]
pub(super) struct WorldTable {
    pub width: Option<Positive>,
    pub height: Option<Positive>,
    pub area_fraction: Option<Positive>,
    pub aspect: Option<Positive>,
    pub dt: Option<Positive>,
    pub gravity: Option<Two<Finite>>,
    pub restitution: Option<Share>,
    pub collapse_guard: Option<Whole<u32>>,
    pub periodic: Option<Axes>,
    pub settle: Option<bool>,
    pub separate: Option<bool>,
    pub seed: Option<Whole<u64>>,
    pub max_balls: Option<Whole<usize>>,
}

/// Defines the table of a kind of obstacle, with its own keys and then those of a behaviour. Serde's `flatten` would
/// lose both the check for unknown keys and the lines of errors.
macro_rules! obstacle_table {
    ($table:ident, $expecting:literal, { $($own:tt)* }) => {
        obstacle_table!(@ $table, $expecting, { $($own)* }, name: String, velocity: Two<Finite>, until: NotNegative,
            oscillate: OscillateTable, restitution: Share, temperature: NotNegative, absorb: bool, attached: bool);
    };
    (@ $table:ident, $expecting:literal, { $($own:tt)* }, $($key:ident: $value:ty),*) => {
        #[derive(Clone, Debug, Deserialize)]
        #[serde(deny_unknown_fields, expecting = $expecting)]
        pub(super) struct $table {
            $($own)*
            $($key: Option<$value>),*
        }

        impl $table {
            pub fn behavior_keys(&self) -> BehaviorKeys {
                BehaviorKeys { $($key: self.$key.clone()),* }
            }
        }
    };
}

#[derive(Clone, Debug)]
pub(super) struct BehaviorKeys {
    pub name: Option<String>,
    pub velocity: Option<Two<Finite>>,
    pub until: Option<NotNegative>,
    pub oscillate: Option<OscillateTable>,
    pub restitution: Option<Share>,
    pub temperature: Option<NotNegative>,
    pub absorb: Option<bool>,
    pub attached: Option<bool>,
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table, like { amplitude = [0, 0.5], frequency = 5 }")]
pub(super) struct OscillateTable {
    pub amplitude: Two<Finite>,
    pub frequency: NotNegative,
    pub phase: Option<Share>,
}

obstacle_table!(RectTable, "a table, written [[rect]]", {
    pub left: Option<Finite>,
    pub top: Option<Finite>,
    pub right: Option<Finite>,
    pub bottom: Option<Finite>,
    pub x: Option<Finite>,
    pub y: Option<Finite>,
    pub width: Option<NotNegative>,
    pub height: Option<NotNegative>,
    pub repeat: Option<Two<Whole<u32>>>,
    pub spacing: Option<Two<Finite>>,
    pub file: Option<PathBuf>,
    pub offset: Option<Two<Finite>>,
});

obstacle_table!(SegmentTable, "a table, written [[segment]]", {
    pub from: Option<Two<Finite>>,
    pub to: Option<Two<Finite>>,
    pub points: Option<Vec<Two<Finite>>>,
    pub radius: Option<NotNegative>,
    pub repeat: Option<Two<Whole<u32>>>,
    pub spacing: Option<Two<Finite>>,
    pub file: Option<PathBuf>,
    pub offset: Option<Two<Finite>>,
});

obstacle_table!(PegTable, "a table, written [[peg]]", {
    pub x: Finite,
    pub y: Finite,
    pub radius: NotNegative,
    pub repeat: Option<Two<Whole<u32>>>,
    pub spacing: Option<Two<Finite>>,
});

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table, written [[scatter]]")]
pub(super) struct ScatterTable {
    pub count: Option<Whole<usize>>,
    pub per_ball: Option<NotNegative>,
    pub length: Option<Between<Share>>,
    pub thickness: Option<Between<Share>>,
    pub line_share: Option<Share>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table, written [[ball]]")]
pub(super) struct BallTable {
    pub name: Option<String>,
    pub x: Finite,
    pub y: Finite,
    pub vx: Option<Finite>,
    pub vy: Option<Finite>,
    pub radius: Positive,
    pub mass: Option<Positive>,
    pub color: Option<Paint>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table, written [[swarm]]")]
pub(super) struct SwarmTable {
    pub name: Option<String>,
    pub file: Option<PathBuf>,
    pub offset: Option<Two<Finite>>,
    pub frame: Option<Finite>,
    pub count: Option<Whole<usize>>,
    pub radius: Option<Between<Positive>>,
    pub radius_power: Option<Finite>,
    pub mass: Option<Positive>,
    pub velocity: Option<Two<Finite>>,
    pub deviation: Option<NotNegative>,
    pub speed: Option<NotNegative>,
    pub clumps: Option<Whole<usize>>,
    pub clump_density: Option<Positive>,
    pub equal_energy: Option<bool>,
    pub region: Option<Region<Finite>>,
    pub region_share: Option<Region<Share>>,
    pub color: Option<Paint>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table, written [[emitter]]")]
pub(super) struct EmitterTable {
    pub from: Option<Two<Finite>>,
    pub to: Option<Two<Finite>>,
    pub x: Option<Finite>,
    pub y: Option<Finite>,
    pub rate: NotNegative,
    pub count: Option<Whole<u64>>,
    pub radius: Option<Between<Positive>>,
    pub mass: Option<Positive>,
    pub velocity: Option<Two<Finite>>,
    pub deviation: Option<NotNegative>,
    pub color: Option<Paint>,
    pub name: Option<String>,
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table of left, top, right and bottom")]
pub(super) struct Region<T> {
    pub left: Option<T>,
    pub top: Option<T>,
    pub right: Option<T>,
    pub bottom: Option<T>,
}

impl SceneFile {
    pub fn parse(text: String) -> Result<Self, Problem> {
        // The parser keeps every token and a tree of them.
        Problem::unless_room_for(64 * text.len() as u64, "parsing it")?;
        match toml::from_str(&text) {
            Ok(tables) => Ok(Self { tables, is_bare_table: false, text }),
            Err(error) => Err(explain(&text, &error)),
        }
    }

    /// A scene with nothing but the balls of the file at `path`.
    pub fn of_table(path: PathBuf) -> Result<Self, Problem> {
        let mut file = Self { is_bare_table: true, ..Self::parse("world = {}\nswarm = [{}]".into())? };
        file.tables.swarm[0].get_mut().file = Some(path);
        Ok(file)
    }

    /// The line on which `span` starts.
    pub fn line(&self, span: &Range<usize>) -> usize {
        line_at(&self.text, span.start)
    }
}

fn line_at(text: &str, offset: usize) -> usize {
    1 + text.bytes().take(offset).filter(|&byte| byte == b'\n').count()
}

/// Puts a parser's error in the words of scene files.
fn explain(text: &str, error: &toml::de::Error) -> Problem {
    let offset = error.span().map_or(0, |span| span.start);
    let message: String =
        error.message().trim().chars().take(400).map(|c| if c.is_control() { ' ' } else { c }).collect();
    // Serde quotes the unknown key and then the known ones in backticks.
    let mut quoted = message.split('`').skip(1).step_by(2);
    let cause = if message.starts_with("unknown field") {
        let (given, known) = (quoted.next().unwrap_or_default(), quoted.collect::<Vec<_>>());
        match closest_name(given, known.iter().copied()) {
            Some(near) => format!("unknown key `{given}`: did you mean `{near}`?"),
            None => format!("unknown key `{given}`: the keys here are {}", known.join(", ")),
        }
    } else if message == "missing field `world`" {
        "there is no [world] table".into()
    } else if message.starts_with("missing field") {
        format!("the key `{}` is missing", quoted.next().unwrap_or_default())
    } else if message == "invalid type: map, expected a sequence" {
        "this table needs double brackets, like [[ball]]".into()
    } else {
        let message = message.replace("expected f64", "expected a number").replace("a sequence", "a list in brackets");
        match key_before(text, offset) {
            Some(key) if message.starts_with("must ") || message.starts_with("is ") => format!("`{key}` {message}"),
            Some(key) => format!("`{key}`: {message}"),
            None => message,
        }
    };
    Problem::at(line_at(text, offset), cause)
}

/// The key whose value holds `offset`, if it stands on the same line.
fn key_before(text: &str, offset: usize) -> Option<&str> {
    let line = text.get(..offset)?.rsplit('\n').next()?;
    let key = line.rsplit_once('=')?.0.trim_end().rsplit(|c: char| !(c.is_alphanumeric() || c == '_')).next()?;
    (1..=32).contains(&key.len()).then_some(key)
}
