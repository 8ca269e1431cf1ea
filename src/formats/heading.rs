//! What a column's heading means, in the many spellings of other programs.

/// A vector quantity that carom reads.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Vector {
    Position,
    Velocity,
    Momentum,
}

const STEMS: [(Vector, &[&str]); 3] = [
    (
        Vector::Position,
        &["", "pos", "position", "positions", "point", "points", "center", "centre", "coord", "coords", "coordinates"],
    ),
    (Vector::Velocity, &["v", "vel", "velo", "velocity", "velocities", "speed", "linvel", "linearvelocity"]),
    (Vector::Momentum, &["momenta", "momentum"]),
];

/// Something that carom would get wrong by ignoring it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Hazard {
    /// A position along a third axis, which is harmless if all rows share it.
    Depth,
    /// A motion along a third axis.
    MotionInDepth,
    Angle,
    /// A motion that is not read.
    Motion,
}

#[derive(Clone, Debug)]
pub(super) struct Heading {
    /// As it was written.
    pub text: String,
    /// Without letter case and word breaks, so that `V_x` is `vx`.
    pub key: String,
    /// The quantity and the axis, from 0, of a heading such as `velocity.x`, `xvel`, `v[0]` or `Points:0`.
    pub component: Option<(Vector, usize)>,
    /// In lower case, without any unit.
    words: Vec<String>,
    has_unit: bool,
}

impl Heading {
    /// Reads a whole header, since only that can tell whether numbered components count from 0 or from 1.
    pub fn all(texts: impl IntoIterator<Item = String>) -> Vec<Self> {
        let mut headings: Vec<Self> = texts.into_iter().map(Self::new).collect();
        let numbered: Vec<_> = headings.iter().map(Self::numbered_component).collect();
        for (vector, _) in STEMS {
            let has = |number| numbered.contains(&Some((vector, number)));
            // With only 1 and 2, these could be x and y, or y and z.
            let first = [(0, has(0) && has(1)), (1, has(1) && has(2) && has(3))].into_iter().find(|&(_, fits)| fits);
            for (heading, numbered) in headings.iter_mut().zip(&numbered) {
                if let Some(((_, number), (first, _))) = numbered.filter(|&(own, _)| own == vector).zip(first) {
                    heading.component = Some((vector, number - first));
                }
            }
        }
        headings
    }

    fn new(text: String) -> Self {
        let key = key_of(&text);
        let is_axis = |rest: &str| matches!(words_of(rest).concat().as_str(), "x" | "y" | "z" | "0" | "1" | "2" | "3");
        let name = text.split_once(['(', '[', '/']).filter(|&(_, rest)| !is_axis(rest)).map(|(name, _)| name);
        let (words, has_unit) = (words_of(name.unwrap_or(&text)), name.is_some());
        let joined = words.concat();
        let component = ['x', 'y', 'z'].into_iter().enumerate().find_map(|(axis, letter)| {
            let stems = [joined.strip_suffix(letter), joined.strip_prefix(letter)];
            Some((stems.into_iter().flatten().find_map(vector_named)?, axis))
        });
        Self { text, key, component, words, has_unit }
    }

    fn numbered_component(&self) -> Option<(Vector, usize)> {
        let joined = self.words.concat();
        let stem = joined.strip_suffix(['0', '1', '2', '3']).filter(|stem| !stem.is_empty())?;
        Some((vector_named(stem)?, joined[stem.len()..].parse().ok()?))
    }

    /// Whether this is the column `name` in any spelling. carom converts no units, so one with a unit is not.
    pub fn spells(&self, name: &str) -> bool {
        self.key == name || (!self.has_unit && self.is_component(name))
    }

    fn is_component(&self, name: &str) -> bool {
        self.component.is_some() && self.component == component_named(name)
    }

    /// Whether a heading that does not [spell](Self::spells) `name` probably means it.
    pub fn resembles(&self, name: &str) -> bool {
        let (text, joined) = (self.text.to_lowercase(), self.words.concat());
        // One letter dropped, doubled or swapped. A changed letter more often makes another word, such as `mask`.
        let is_misspelt = name.len() > 3
            && component_named(name).is_none()
            && text.len().abs_diff(name.len()) <= 1
            && text.chars().all(|letter| name.contains(letter))
            && strsim::damerau_levenshtein(&text, name) == 1;
        let synonyms: &[&str] = match name {
            "radius" => &["r", "radii", "diameter"],
            "mass" => &["masses", "masskg"],
            _ => &[],
        };
        joined == name || self.is_component(name) || is_misspelt || synonyms.contains(&joined.as_str())
    }

    pub fn is_thickness(&self) -> bool {
        ["thickness", "width", "linewidth", "strokewidth"].contains(&self.words.concat().as_str())
    }

    /// As `x_um` does with `x`.
    pub fn starts_with_word(&self, word: &str) -> bool {
        self.words.first().is_some_and(|first| first == word)
    }

    pub fn is_time(&self) -> bool {
        const WORDS: &[&str] = &[
            "frame",
            "frames",
            "tick",
            "ticks",
            "step",
            "timestep",
            "time",
            "timestamp",
            "timepoint",
            "t",
            "slice",
            "iteration",
        ];
        self.words.iter().any(|word| WORDS.contains(&word.as_str())) || self.words.concat() == "imagenumber"
    }

    /// Whether it is what a tracker numbers its tracks by.
    pub fn is_track(&self) -> bool {
        ["particle", "particleid", "track", "trackid"].contains(&self.words.concat().as_str())
    }

    pub fn hazard(&self) -> Option<Hazard> {
        const ANGLE_WORDS: &[&str] = &[
            "angle",
            "angles",
            "angular",
            "angvel",
            "rot",
            "rotation",
            "rotz",
            "orientation",
            "heading",
            "theta",
            "phi",
            "omega",
            "omegaz",
            "spin",
            "yaw",
            "tilt",
            "deg",
            "degrees",
            "radians",
            "direction",
            "bearing",
        ];
        const MOTION_WORDS: &[&str] = &["vel", "velo", "vx", "vy", "vz", "linvel", "momentum", "momenta"];
        const MOTION_NAMES: &[&str] =
            &["v", "u", "speed", "spd", "dxdt", "dydt", "hspeed", "vspeed", "hsp", "vsp", "hspd", "vspd"];
        /// These make a motion or a position together with an axis, but too loosely to be read as one.
        const MOTION_STEMS: &[&str] = &["d", "u", "p", "v0", "sp", "spd", "dot", "dir", "move", "delta", "change"];
        const PLACE_STEMS: &[&str] = &["c", "0", "1", "loc", "location", "translation", "world"];
        let joined = self.words.concat();
        let has_any = |known: &[&str]| self.words.iter().any(|word| known.contains(&word.as_str()));
        let is_along = |axes: &[char], stems: &[&str]| {
            let rests = [joined.strip_suffix(axes), joined.strip_prefix(axes)];
            rests.into_iter().flatten().any(|rest| stems.contains(&rest))
        };
        match (self.component, self.numbered_component()) {
            (Some((Vector::Position, 2..)), _) | (None, Some((Vector::Position, 2..))) => Some(Hazard::Depth),
            (Some((_, 2..)), _) => Some(Hazard::MotionInDepth),
            (Some((Vector::Position, _)), _) => self.text.ends_with('\'').then_some(Hazard::Motion),
            _ if joined == "depth" || joined == "z2" || is_along(&['z'], PLACE_STEMS) => Some(Hazard::Depth),
            // The last part of a quaternion is 1 when nothing is turned, and the other parts show when something is.
            _ if has_any(ANGLE_WORDS) => (self.words.len() == 1 || !has_any(&["3", "w"])).then_some(Hazard::Angle),
            (Some(_), _) | (_, Some((Vector::Velocity | Vector::Momentum, _))) => Some(Hazard::Motion),
            _ => {
                let is_named =
                    has_any(MOTION_WORDS) || MOTION_NAMES.contains(&joined.as_str()) || joined.contains("velocit");
                (is_named || is_along(&['x', 'y', 'z'], MOTION_STEMS) || is_along(&['0', '1', '2'], &["u"]))
                    .then_some(Hazard::Motion)
            }
        }
    }
}

/// A heading without its letter case and word breaks.
pub(super) fn key_of(text: &str) -> String {
    text.trim_start_matches('#').to_lowercase().replace(['_', ' '], "")
}

/// The component that one of carom's own column names stands for.
pub(super) fn component_named(name: &str) -> Option<(Vector, usize)> {
    let (axis, stem) =
        ['x', 'y'].into_iter().enumerate().find_map(|(axis, letter)| Some((axis, name.strip_suffix(letter)?)))?;
    Some((vector_named(stem)?, axis))
}

fn vector_named(stem: &str) -> Option<Vector> {
    STEMS.into_iter().find(|(_, stems)| stems.contains(&stem)).map(|(vector, _)| vector)
}

/// Splits at punctuation, before a digit, and where `camelCase` does.
fn words_of(text: &str) -> Vec<String> {
    let letters: Vec<char> = text.chars().collect();
    // Taken for punctuation, the zeros of UTF-16 that lacks its mark would let a header half match.
    let is_letter = |letter: &char| letter.is_alphanumeric() || *letter == '\0';
    let belong_together = |a: &char, b: &char| {
        let is_hump = (a.is_lowercase() && b.is_uppercase()) || a.is_numeric() != b.is_numeric();
        is_letter(a) && is_letter(b) && !is_hump
    };
    let words = letters.chunk_by(belong_together).filter(|word| is_letter(&word[0]));
    words.map(|word| word.iter().flat_map(|letter| letter.to_lowercase()).collect()).collect()
}
