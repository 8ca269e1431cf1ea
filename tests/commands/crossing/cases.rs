//! The table of inputs, sizes and features, and a few cases that have every pair of them.

use std::collections::BTreeSet;

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;

use crate::Desk;

/// One size is above each at which the code changes its path: binning at 32 balls, `verify` at 2,500, tiles at 7,000,
/// overlays at 20,000, the parallel audit at 32,768, and trails at 50,000.
const SIZES: [usize; 3] = [20, 3000, 51_000];

/// Something that a world can have: its lines in a scene file. `SIDE` stands for the world's side, and `HALF` for half.
struct Feature {
    name: &'static str,
    world: &'static str,
    swarm: &'static str,
    tables: &'static str,
}

const NOTHING: Feature = Feature { name: "", world: "", swarm: "", tables: "" };

/// A new feature is one more row.
const FEATURES: [Feature; 13] = [
    Feature { name: "seams", world: "periodic = [true, false]", ..NOTHING },
    Feature { name: "rects", tables: "[[rect]]\nx = -2\ny = HALF\nwidth = 5\nheight = 1", ..NOTHING },
    Feature {
        name: "segments",
        tables: "[[segment]]\nfrom = [HALF, 3]\nto = [SIDE, HALF]\nradius = 0.3\n[[peg]]\nx = 0\ny = 5\nradius = 2",
        ..NOTHING
    },
    Feature { name: "gravity", world: "gravity = [0, 80]\nrestitution = 0.6", ..NOTHING },
    Feature { name: "no sleep", world: "settle = false", ..NOTHING },
    Feature { name: "a long step", world: "dt = 0.05", ..NOTHING },
    Feature { name: "sizes", swarm: "radius = [0.6, 1.4]", ..NOTHING },
    Feature { name: "names", swarm: "name = 'pequeño'", ..NOTHING },
    Feature { name: "colours", swarm: "color = 'tomato'", ..NOTHING },
    Feature { name: "view", tables: "[view]\ncaption = 'A \"look\"'\ncolor = 'start'\npalette = 'ice'", ..NOTHING },
    Feature {
        name: "movers",
        tables: "[[segment]]\npoints = [[3, 1], [6, 2], [9, 1]]\nname = 'cup'\nvelocity = [-20, 4]\nuntil = 0.5\n\
                 oscillate = { amplitude = [0, 0.5], frequency = 1 }",
        ..NOTHING
    },
    Feature { name: "heat", tables: "[[segment]]\nfrom = [0, SIDE]\nto = [SIDE, SIDE]\ntemperature = 900", ..NOTHING },
    Feature {
        name: "flow",
        tables: "[[emitter]]\nfrom = [2, HALF]\nto = [HALF, 2]\nrate = 90\nname = 'new'\ncolor = 'gold'\n\
                 [[segment]]\nfrom = [HALF, 0]\nto = [SIDE, 0]\nabsorb = true",
        ..NOTHING
    },
];

/// Between them they have every feature that a built-in scene has, but for heat and flow.
const BUILT_IN: [(&str, usize); 7] = [
    ("swarm", 51_000),
    ("melt", 3000),
    ("pile", 20),
    ("crowd", 3000),
    ("galton", 20),
    ("hourglass", 1000),
    ("shaker", 20),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    BuiltIn,
    /// A scene file that generates its balls.
    Scene,
    /// One with a table for each ball.
    SavedScene,
    /// One that takes its balls from a table.
    SceneWithTable,
    Snapshot,
    Table,
    /// A table whose name does not say so.
    Text,
    Xyz,
}

const FILE_KINDS: [Kind; 7] =
    [Kind::Scene, Kind::SavedScene, Kind::SceneWithTable, Kind::Snapshot, Kind::Table, Kind::Text, Kind::Xyz];

impl Kind {
    /// Whether it holds a whole world, and not only balls.
    pub fn holds_world(self) -> bool {
        !matches!(self, Self::Table | Self::Text | Self::Xyz)
    }
}

#[derive(Clone, Debug)]
pub struct Case {
    pub kind: Kind,
    pub balls: usize,
    /// The names of its features, or of its built-in scene.
    features: Vec<&'static str>,
}

/// A case's files, ready for the commands.
pub struct Input {
    pub desk: Desk,
    /// What to give a command as its scene.
    pub words: String,
    /// The scene that the input was made from, and after how many steps.
    pub source: (String, u64),
}

/// A choice for each of two factors.
type Pair = [(&'static str, usize); 2];

pub fn all() -> Vec<Case> {
    let random = &mut Pcg64Mcg::seed_from_u64(19);
    let mut draw = |_| Case {
        kind: FILE_KINDS[random.random_range(0..FILE_KINDS.len())],
        balls: SIZES[random.random_range(0..SIZES.len())],
        features: FEATURES.iter().map(|feature| feature.name).filter(|_| random.random()).collect(),
    };
    let candidates: Vec<(Case, BTreeSet<Pair>)> =
        (0..2000).map(&mut draw).map(|case| (case.clone(), case.pairs())).collect();
    let mut uncovered: BTreeSet<Pair> = candidates.iter().flat_map(|(_, pairs)| pairs.iter().copied()).collect();
    assert_eq!(uncovered.len(), pair_count(), "the candidates have every pair");
    let mut cases: Vec<Case> =
        BUILT_IN.map(|(name, balls)| Case { kind: Kind::BuiltIn, balls, features: vec![name] }).into();
    while !uncovered.is_empty() {
        let gain =
            |(case, pairs): &&(Case, BTreeSet<Pair>)| (pairs.intersection(&uncovered).count(), usize::MAX - case.balls);
        let (case, pairs) = candidates.iter().max_by_key(gain).unwrap();
        uncovered.retain(|pair| !pairs.contains(pair));
        cases.push(case.clone());
    }
    cases
}

fn pair_count() -> usize {
    let levels: Vec<usize> = [FILE_KINDS.len(), SIZES.len()].into_iter().chain(FEATURES.map(|_| 2)).collect();
    (0..levels.len()).map(|factor| levels[factor] * levels[..factor].iter().sum::<usize>()).sum()
}

impl Case {
    pub fn has(&self, feature: &str) -> bool {
        self.features.contains(&feature)
    }

    /// Two features meet only in an input that holds them both.
    fn pairs(&self) -> BTreeSet<Pair> {
        let features = FEATURES.iter().map(|feature| (feature.name, self.features.contains(&feature.name).into()));
        let choices: Vec<_> =
            [("kind", self.kind as usize), ("size", self.balls)].into_iter().chain(features).collect();
        let firsts = if self.kind.holds_world() { choices.len() } else { 1 };
        let choices = &choices;
        (0..firsts).flat_map(|first| choices[first + 1..].iter().map(move |&second| [choices[first], second])).collect()
    }

    /// A scene file with these swarms.
    fn scene_text(&self, swarms: impl FnOnce(String) -> String) -> String {
        let chosen = || FEATURES.iter().filter(|feature| self.features.contains(&feature.name));
        let lines = |part: fn(&Feature) -> &str| chosen().map(part).collect::<Vec<_>>().join("\n");
        let (world, tables) = (lines(|feature| feature.world), lines(|feature| feature.tables));
        let text = format!(
            "[world]\nwidth = SIDE\nheight = SIDE\n{world}\n{tables}\n{}",
            swarms(lines(|feature| feature.swarm))
        );
        let side = 10.0 + (11.0 * self.balls as f64).sqrt().round();
        text.replace("SIDE", &side.to_string()).replace("HALF", &(side / 2.0).to_string())
    }

    pub fn prepare(&self) -> Input {
        let desk = Desk::new();
        if self.kind == Kind::BuiltIn {
            let words = format!("{} --balls {}", self.features[0], self.balls);
            return Input { desk, source: (words.clone(), 0), words };
        }
        // Only one of the two swarms has the features, so that some balls lack a name or a colour.
        let swarm = format!("[[swarm]]\ncount = {}\ndeviation = 40", self.balls / 2);
        desk.write("source.toml", self.scene_text(|keys| format!("{swarm}\n{keys}\n{swarm}\n")));
        let (saved, name, steps) = match self.kind {
            Kind::BuiltIn | Kind::Scene => ("unused.snap", "source.toml", 0),
            Kind::SavedScene => ("in.toml", "in.toml", 0),
            Kind::SceneWithTable => ("balls.csv", "in.toml", 0),
            Kind::Snapshot => ("in.snap", "in.snap", 20),
            Kind::Table => ("in.csv", "in.csv", 2),
            Kind::Text => ("in.csv", "in.txt", 2),
            Kind::Xyz => ("in.xyz", "in.xyz", 2),
        };
        desk.expect(0, &format!("run source.toml --steps {steps} --save {saved}"));
        match self.kind {
            Kind::SceneWithTable => desk.write(name, self.scene_text(|_| "[[swarm]]\nfile = 'balls.csv'".into())),
            Kind::Text => desk.write(name, desk.read(saved).replace(',', "\t")),
            _ => {}
        }
        Input { desk, words: name.into(), source: ("source.toml".into(), steps) }
    }
}
