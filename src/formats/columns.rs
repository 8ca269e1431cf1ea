//! Decides what becomes of each column of a table or an XYZ file: it is read, watched, or ignored with a note.

use rustc_hash::FxHashSet;

use super::heading::{Hazard, Heading, Vector, component_named};
use super::text::quote;

/// More ignored columns than this are counted, not named.
const MOST_NAMED: usize = 12;

/// What a file's rows are read as.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Purpose {
    /// Balls that will be simulated.
    Balls,
    /// Balls of which only the boxes matter.
    Boxes,
    Rects,
    Segments,
    #[cfg_attr(not(feature = "tools"), expect(dead_code, reason = "only the tools read pairs"))]
    Pairs,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Wanted {
    pub purpose: Purpose,
    /// Whether the user has given the balls a radius, so that no column needs to be one.
    pub has_default_radius: bool,
}

impl From<Purpose> for Wanted {
    fn from(purpose: Purpose) -> Self {
        Self { purpose, has_default_radius: false }
    }
}

/// The columns of one file, for a reader that wants `N` of them.
pub(super) struct ColumnMap<const N: usize> {
    names: [&'static str; N],
    /// Where each wanted column is among the fields of a row.
    pub positions: [Option<usize>; N],
    watched: Vec<Watched>,
    ignored: Vec<String>,
}

/// A column that is not read, and may be left out only as long as it says nothing new.
struct Watched {
    position: usize,
    heading: String,
    rule: Rule,
}

enum Rule {
    /// Every row has the first row's value, or else this is the refusal.
    Constant(Option<String>, &'static str),
    /// No whole number comes twice.
    Distinct(FxHashSet<i64>),
    /// It is zero or empty, or else this is the refusal.
    Zero(&'static str),
    /// It repeats the wanted column with this index.
    Repeats(usize),
}

const FLAT: &str = "carom is two-dimensional: every row must have the same z, and no speed along it";

const ONE_INSTANT: &str = "if it tells frames apart, name it `frame`; if not, rename it";

const SEEN_BEFORE: &str =
    "an earlier row has that too, as if from another frame: tell frames apart by a column `frame`";

const FIXED: &str = "obstacles are the same in all frames: keep the rows of one";

/// Where each of `names` is among the headings.
pub(super) fn positions_of<const N: usize>(
    headings: &[Heading],
    names: [&str; N],
) -> Result<[Option<usize>; N], String> {
    let mut positions = [None; N];
    for (position, name) in positions.iter_mut().zip(names) {
        let mut exact = (0..headings.len()).filter(|&index| headings[index].key == name);
        *position = exact.next().or_else(|| headings.iter().position(|heading| heading.spells(name)));
        // pandas writes `frame` twice if that is also its index. The second is held to the first.
        if exact.next().is_some() && name != "frame" {
            return Err(format!("the header has two columns named `{name}`"));
        }
    }
    Ok(positions)
}

impl<const N: usize> ColumnMap<N> {
    pub fn new(headings: &[Heading], names: [&'static str; N], wanted: Wanted) -> Result<Self, String> {
        let mut positions = positions_of(headings, names)?;
        // A box needs a mass only to get the velocity from a momentum.
        let needs_mass = wanted.purpose != Purpose::Boxes || names.contains(&"momentax");
        if let Some(mass) = names.iter().position(|&name| name == "mass" && !needs_mass) {
            positions[mass] = None;
        }
        let mut columns = Self { names, positions, watched: Vec::new(), ignored: Vec::new() };
        columns.refuse_near_misses(headings, wanted)?;
        for (position, heading) in
            headings.iter().enumerate().filter(|(position, _)| !positions.contains(&Some(*position)))
        {
            match columns.rule_for(heading, wanted.purpose) {
                Some(rule) => columns.watched.push(Watched { position, heading: quote(&heading.text), rule }),
                None => columns.ignored.push(heading.text.clone()),
            }
        }
        Ok(columns)
    }

    /// Leaves columns that are read in another way out of the note.
    pub fn forget<'a>(&mut self, headings: impl Iterator<Item = &'a Heading>) {
        headings.for_each(|heading| self.ignored.retain(|name| *name != heading.text));
    }

    fn position_of(&self, name: &str) -> Option<usize> {
        self.positions[self.names.iter().position(|&own| own == name)?]
    }

    /// Passing over `mass (kg)` as an extra column would silently give every ball the default.
    fn refuse_near_misses(&self, headings: &[Heading], wanted: Wanted) -> Result<(), String> {
        let matters = |&(name, _): &(&str, _)| match name {
            "radius" => !wanted.has_default_radius,
            "mass" => wanted.purpose != Purpose::Boxes,
            _ => true,
        };
        for (name, position) in self.names.into_iter().zip(self.positions).filter(matters) {
            let is_unread = |&index: &usize| !self.positions.contains(&Some(index));
            let doubtful = match position {
                None => (0..headings.len()).filter(is_unread).find(|&index| headings[index].resembles(name)),
                // In another program's spelling, half of a vector suggests that the other half was not recognised.
                Some(index) => Some(index).filter(|_| headings[index].key != name && !self.has_both_axes(name)),
            };
            if let Some(heading) = doubtful.map(|index| quote(&headings[index].text)) {
                return Err(format!("is the column {heading} meant to be `{name}`? Name it so, or nothing like it"));
            }
        }
        Ok(())
    }

    fn has_both_axes(&self, name: &str) -> bool {
        ["x", "y"].into_iter().all(|axis| self.position_of(&format!("{}{axis}", &name[..name.len() - 1])).is_some())
    }

    fn rule_for(&self, heading: &Heading, purpose: Purpose) -> Option<Rule> {
        let is_velocity = |name| matches!(component_named(name), Some((Vector::Velocity, _)));
        if let Some(index) = self.names.iter().position(|name| is_velocity(name) && heading.spells(name)) {
            return Some(Rule::Repeats(index));
        }
        match self.names.iter().position(|&name| name == "frame") {
            Some(index) if heading.key == "frame" => return Some(Rule::Repeats(index)),
            Some(index) if self.positions[index].is_none() && heading.is_time() => {
                return Some(Rule::Constant(None, ONE_INSTANT));
            }
            Some(index) if self.positions[index].is_none() && heading.is_track() => {
                return Some(Rule::Distinct(FxHashSet::default()));
            }
            _ => {}
        }
        if matches!(purpose, Purpose::Rects | Purpose::Segments) && heading.key == "frame" {
            return Some(Rule::Constant(None, FIXED));
        }
        if purpose == Purpose::Segments && heading.is_thickness() && self.position_of("radius").is_none() {
            return Some(Rule::Zero("it looks like a thickness: give half of it in a column `radius`, or rename it"));
        }
        let is_for_balls = matches!(purpose, Purpose::Balls | Purpose::Boxes);
        let has_velocity = self.has_both_axes("vx") || self.has_both_axes("momentax");
        Some(match heading.hazard()? {
            Hazard::Depth => Rule::Constant(None, FLAT),
            Hazard::MotionInDepth => Rule::Zero(FLAT),
            // Turning a disc does not change its box, and a segment's ends already give its angle.
            Hazard::Angle if matches!(purpose, Purpose::Boxes | Purpose::Segments | Purpose::Pairs) => return None,
            Hazard::Angle if is_for_balls => {
                Rule::Zero("it looks like an angle, and balls have neither a heading nor spin: remove or rename it")
            }
            Hazard::Angle => {
                Rule::Zero("it looks like an angle, and rects cannot be turned: a slanted wall needs a [[segment]]")
            }
            // A speed or a momentum beside the velocity only repeats it.
            Hazard::Motion if has_velocity => return None,
            Hazard::Motion if is_for_balls => Rule::Zero(
                "it looks like a velocity, but is not read as one: name the components `vx` and `vy`, or rename it",
            ),
            Hazard::Motion => Rule::Zero("it looks like a velocity, and obstacles cannot move: remove or rename it"),
        })
    }

    /// The wanted columns of a row, in order, with `None` for one that is absent.
    pub fn read<'a>(
        &mut self,
        field: impl Fn(usize) -> &'a str,
        mut parse: impl FnMut(&str) -> Result<f64, String>,
    ) -> Result<[Option<f64>; N], String> {
        let mut values = [None; N];
        for ((value, position), name) in values.iter_mut().zip(self.positions).zip(self.names) {
            *value = match position.map(&field) {
                None => None,
                Some("") => return Err(format!("column `{name}` is empty")),
                Some(text) => Some(parse(text).map_err(|cause| format!("column `{name}`: {cause}"))?),
            };
        }
        for Watched { position, heading, rule } in &mut self.watched {
            let text = field(*position);
            let cause = match rule {
                Rule::Constant(first, cause) => {
                    let first = first.get_or_insert_with(|| text.into());
                    (first != text && !parse(first).is_ok_and(|first| parse(text) == Ok(first)))
                        .then(|| cause.to_string())
                }
                Rule::Distinct(seen) => text.parse().is_ok_and(|track| !seen.insert(track)).then(|| SEEN_BEFORE.into()),
                Rule::Zero(cause) => (!text.is_empty() && parse(text) != Ok(0.0)).then(|| cause.to_string()),
                Rule::Repeats(index) => (parse(text).ok() != values[*index])
                    .then(|| format!("another column gives a different `{}`: keep one", self.names[*index])),
            };
            if let Some(cause) = cause {
                return Err(format!("column {heading} is {}: {cause}", quote(text)));
            }
        }
        Ok(values)
    }

    /// A line that names the ignored columns, apart from unnamed ones and those that carom itself writes.
    pub fn note(&self, own: &[&str]) -> Option<String> {
        let is_news = |name: &&String| !name.is_empty() && !own.contains(&name.as_str());
        let names: Vec<_> = self.ignored.iter().filter(is_news).map(|name| quote(name)).collect();
        let more = names.len().checked_sub(MOST_NAMED + 1).map(|more| format!(" and {} more", more + 1));
        let (named, plural) = (names[..names.len().min(MOST_NAMED)].join(", "), if names.len() > 1 { "s" } else { "" });
        (!names.is_empty()).then(|| format!("ignored the column{plural} {named}{}", more.unwrap_or_default()))
    }
}
