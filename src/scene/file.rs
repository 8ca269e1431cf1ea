//! The TOML of a scene file. docs/scenes.md explains each key.

use std::ops::Range;
use std::path::PathBuf;

use serde::de::Error as _;
use serde::{Deserialize, Deserializer};
use toml::Spanned;

use crate::formats::{Problem, closest_name};
use crate::geometry::Vec2;
use crate::model::{Color, Presentation};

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
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table, written [[rect]]")]
pub(super) struct RectTable {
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
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table, written [[segment]]")]
pub(super) struct SegmentTable {
    pub from: Option<Two<Finite>>,
    pub to: Option<Two<Finite>>,
    pub points: Option<Vec<Two<Finite>>>,
    pub radius: Option<NotNegative>,
    pub repeat: Option<Two<Whole<u32>>>,
    pub spacing: Option<Two<Finite>>,
    pub file: Option<PathBuf>,
    pub offset: Option<Two<Finite>>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table, written [[peg]]")]
pub(super) struct PegTable {
    pub x: Finite,
    pub y: Finite,
    pub radius: NotNegative,
    pub repeat: Option<Two<Whole<u32>>>,
    pub spacing: Option<Two<Finite>>,
}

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

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table of left, top, right and bottom")]
pub(super) struct Region<T> {
    pub left: Option<T>,
    pub top: Option<T>,
    pub right: Option<T>,
    pub bottom: Option<T>,
}

/// Defines a number that is checked as it is read, so that its error points at its own line.
macro_rules! checked_number {
    ($name:ident, $expected:literal, $accepts:expr) => {
        #[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
        pub(super) struct $name(pub f64);

        impl<'de> Deserialize<'de> for $name {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                let number = f64::deserialize(deserializer)?;
                if number.is_finite() && $accepts(number) {
                    Ok(Self(number))
                } else {
                    Err(D::Error::custom(format!("must be {}, not {number:?}", $expected)))
                }
            }
        }
    };
}

checked_number!(Finite, "a finite number", |_| true);
checked_number!(Positive, "positive and finite", |number| number > 0.0);
checked_number!(NotNegative, "finite and not negative", |number| number >= 0.0);
checked_number!(Share, "from 0 to 1", |number| (0.0..=1.0).contains(&number));

/// A count, which may be written as `10000`, `10000.0` or `1e4`.
#[derive(Clone, Copy, Debug)]
pub(super) struct Whole<T>(pub T);

impl<'de, T: TryFrom<i64>> Deserialize<'de> for Whole<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let value = toml::Value::deserialize(deserializer)?;
        let exact_float = value.as_float().filter(|number| number.fract() == 0.0 && number.abs() < 9e15);
        let whole = value.as_integer().or(exact_float.map(|number| number as i64));
        match whole.map(|whole| (whole, T::try_from(whole))) {
            Some((_, Ok(count))) => Ok(Self(count)),
            Some((1.., _)) => Err(D::Error::custom("is too large")),
            _ => Err(D::Error::custom("must be a whole number that is not negative")),
        }
    }
}

/// Exactly two values.
#[derive(Clone, Copy, Debug)]
pub(super) struct Two<T>(pub T, pub T);

impl<'de, T: Deserialize<'de> + Copy> Deserialize<'de> for Two<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match Vec::<T>::deserialize(deserializer)?[..] {
            [first, second] => Ok(Self(first, second)),
            _ => Err(D::Error::custom("must be two numbers, like [1, 2]")),
        }
    }
}

impl Two<Finite> {
    pub fn vector(self) -> Vec2 {
        Vec2::new(self.0.0, self.1.0)
    }
}

/// One value, or `[least, greatest]`.
#[derive(Clone, Copy, Debug)]
pub(super) struct Between<T>(pub T, pub T);

impl<'de, T: Deserialize<'de> + Copy + PartialOrd> Deserialize<'de> for Between<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let value = toml::Value::deserialize(deserializer)?;
        let read = if value.is_array() { value.try_into() } else { value.try_into().map(|only| Two(only, only)) };
        match read.map_err(|error| D::Error::custom(error.message()))? {
            Two(least, greatest) if least <= greatest => Ok(Self(least, greatest)),
            _ => Err(D::Error::custom("must give the lesser number first")),
        }
    }
}

/// A switch for both axes, or one for each.
#[derive(Clone, Copy, Debug)]
pub(super) struct Axes(pub [bool; 2]);

impl<'de> Deserialize<'de> for Axes {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        use toml::Value::{Array, Boolean};
        match toml::Value::deserialize(deserializer)? {
            Boolean(both) => Ok(Self([both; 2])),
            Array(list) if let [Boolean(x), Boolean(y)] = list[..] => Ok(Self([x, y])),
            _ => {
                Err(D::Error::custom("must be true or false, or one of those for x and one for y, like [true, false]"))
            }
        }
    }
}

/// A CSS colour, or `[red, green, blue]` from 0 to 255.
#[derive(Clone, Copy, Debug)]
pub(super) struct Paint(pub Color);

impl<'de> Deserialize<'de> for Paint {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let color = match toml::Value::deserialize(deserializer)? {
            toml::Value::String(text) => text.parse(),
            other => (other.try_into::<Vec<u8>>().ok().and_then(|channels| channels.try_into().ok()))
                .map(|rgb| Color { rgb })
                .ok_or("must be like \"#ff8800\", \"tomato\" or [255, 136, 0]".into()),
        };
        color.map(Self).map_err(D::Error::custom)
    }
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
