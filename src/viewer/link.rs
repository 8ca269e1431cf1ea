//! The query of the page's address, which holds a scene and its settings. docs/browser.md lists its keys.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::error::Error;
use std::ops::RangeInclusive;

use super::clock::SPEEDS;
use super::launch::{FIRST_SCREEN, Launch, opening_zoom};
use super::simulation::{Edit, Worker, WorldFrame};
use crate::choice::Choice;
use crate::engine::{Engine, Options, World};
use crate::formats::text::quote;
use crate::formats::{LoadError, closest_name};
use crate::geometry::Vec2;
use crate::model::{Settings, limits};
use crate::render::{DebugView, Look};
use crate::scene::Scene;
use crate::viewer::typable::typable;

const MOST_BYTES: usize = 2000;

pub struct Link {
    pub worker: Worker,
    pub launch: Launch,
    /// On keys that were ignored.
    pub note: Option<String>,
}

#[derive(Default)]
struct LinkQuery {
    values: BTreeMap<String, String>,
    repeated: BTreeSet<String>,
    /// The keys that have been asked for so far, and what is wrong with their values.
    known: RefCell<Vec<&'static str>>,
    faults: RefCell<Vec<String>>,
}

impl Link {
    /// `query` is what follows the `?`. A refusal names every bad value and unknown key.
    pub fn open(query: &str, most_balls: usize) -> Result<Self, String> {
        let query = LinkQuery::parse(query)?;
        Self::read(&query, most_balls)
            .map_err(|cause| [cause.to_string()].into_iter().chain(query.note()).collect::<Vec<_>>().join("\n"))
    }

    fn read(query: &LinkQuery, most_balls: usize) -> Result<Self, Box<dyn Error>> {
        let scene = query.scene(most_balls)?;
        let engine = query.choice("engine", &[Engine::Exact, Engine::Naive], Engine::name);
        let cell_size = query.number("cell_size", 1e-12..=1e15);
        let options = Options { engine: engine.unwrap_or_default(), cell_size, ..Options::default() };
        let physics = query.physics();
        let launch = Launch {
            steps: query.whole("steps", 0..=u64::MAX),
            paused: query.switch("paused").unwrap_or(false),
            look: query.look(Look::of(&scene.presentation())),
            speed: query.number("speed", SPEEDS).unwrap_or(1.0),
            zoom: opening_zoom(&scene),
            ..Launch::default()
        };
        query.check()?;
        let start = scene.build()?;
        let world = World::new(&start, options)?;
        let mut worker = Worker::new(scene, world);
        // As the user might have set it, but with nothing to undo.
        worker.live.edit(Edit::SetPhysics(physics(start.settings())))?;
        Ok(Self { worker, launch, note: query.note() })
    }

    /// The query that starts `frame`'s scene with the present settings. A file cannot be linked to, and gets none.
    pub fn query_of(frame: &WorldFrame, look: &Look, speed: f64) -> String {
        let WorldFrame { scene, scene_settings: own, options, .. } = frame;
        let (now, own_look) = (&frame.world_view.settings, Look::of(&scene.presentation()));
        let Some(plain) = Scene::built_in(scene.name()).ok().filter(|_| frame.file.is_none()) else {
            return String::new();
        };
        let views: Vec<_> = DebugView::ALL.iter().filter(|&&view| look.shows(view)).map(|view| view.name()).collect();
        let balls = scene.generated_balls().filter(|&balls| Some(balls) != plain.generated_balls());
        let changes = [
            ("scene", Some(scene.name().into())),
            ("balls", balls.map(|balls| balls.to_string())),
            ("seed", (scene.seed() != plain.seed()).then(|| scene.seed().to_string())),
            ("gravity", (now.gravity != own.gravity).then(|| format!("{:?},{:?}", now.gravity.x, now.gravity.y))),
            ("restitution", (now.restitution != own.restitution).then(|| format!("{:?}", now.restitution))),
            ("dt", (now.dt != own.dt).then(|| format!("{:?}", now.dt))),
            ("settle", (now.settle != own.settle).then(|| now.settle.to_string())),
            ("engine", (options.engine == Engine::Naive).then(|| options.engine.name().into())),
            ("cell_size", options.cell_size.map(|size| format!("{size:?}"))),
            ("color", (look.color_by != own_look.color_by).then(|| look.color_by.name().into())),
            ("color_range", look.pinned().map(|[low, high]| format!("{low:?},{high:?}"))),
            ("palette", (look.palette != own_look.palette).then(|| look.palette.name().into())),
            ("trails", (look.trails != own_look.trails).then(|| look.trails.to_string())),
            ("show", (!views.is_empty()).then(|| views.join(","))),
            ("speed", (speed != 1.0).then(|| format!("{speed:?}"))),
        ];
        // Each value is a number or one of carom's own names, so none needs escaping.
        changes.into_iter().filter_map(|(key, value)| Some(format!("{key}={}", value?))).collect::<Vec<_>>().join("&")
    }
}

impl LinkQuery {
    fn parse(query: &str) -> Result<Self, String> {
        if query.len() > MOST_BYTES {
            return Err(format!("it is longer than {MOST_BYTES} characters"));
        }
        let mut parsed = Self::default();
        for (key, value) in form_urlencoded::parse(query.as_bytes()) {
            let key = key.trim().to_lowercase().replace('-', "_");
            parsed.repeated.extend(parsed.values.insert(key.clone(), value.trim().to_lowercase()).map(|_| key));
        }
        Ok(parsed)
    }

    /// It comes after every key has been read, as does [`note`](Self::note).
    fn check(&self) -> Result<(), String> {
        let repeated = self.repeated.iter().filter(|key| self.known.borrow().contains(&key.as_str()));
        let faults: Vec<_> = repeated.map(|key| format!("it gives `{key}` twice")).chain(self.faults.take()).collect();
        if faults.is_empty() { Ok(()) } else { Err(faults.join("\n")) }
    }

    /// Sites add keys of their own to the links that pass through them, so an unknown one is no error.
    fn note(&self) -> Option<String> {
        let known = self.known.borrow();
        let describe = |key: &String| {
            let hint = closest_name(key, known.iter().copied()).map(|near| format!(" (did you mean `{near}`?)"));
            quote(key) + &hint.unwrap_or_default()
        };
        let unknown: Vec<_> = self.values.keys().filter(|key| !known.contains(&key.as_str())).map(describe).collect();
        (!unknown.is_empty()).then(|| format!("Unknown in the link, and ignored: {}", unknown.join(", ")))
    }

    /// `None` if the key is missing, or its value is bad, which is noted.
    fn value<T>(&self, key: &'static str, expected: &str, read: impl Fn(&str) -> Option<T>) -> Option<T> {
        self.known.borrow_mut().push(key);
        let text = self.values.get(key)?;
        let value = read(text);
        if value.is_none() {
            self.faults.borrow_mut().push(format!("`{key}` must be {expected}, not {}", quote(text)));
        }
        value
    }

    fn number(&self, key: &'static str, range: RangeInclusive<f64>) -> Option<f64> {
        let expected = format!("a number from {} to {}", typable(*range.start()), typable(*range.end()));
        self.value(key, &expected, |text| text.parse().ok().filter(|number| range.contains(number)))
    }

    /// It may be written as `1e5`.
    fn whole(&self, key: &'static str, range: RangeInclusive<u64>) -> Option<u64> {
        let exact = |number: f64| ((0.0..9e15).contains(&number) && number.fract() == 0.0).then_some(number as u64);
        let read = |text: &str| text.parse().ok().or(text.parse().ok().and_then(exact));
        let expected = format!("a whole number from {} to {}", range.start(), range.end());
        self.value(key, &expected, |text| read(text).filter(|number| range.contains(number)))
    }

    fn switch(&self, key: &'static str) -> Option<bool> {
        self.value(key, "true or false", |text| match text {
            "" | "true" | "1" => Some(true),
            "false" | "0" => Some(false),
            _ => None,
        })
    }

    fn choice<T: Copy>(&self, key: &'static str, all: &[T], name: fn(T) -> &'static str) -> Option<T> {
        let expected = format!("one of {}", all.iter().copied().map(name).collect::<Vec<_>>().join(", "));
        self.value(key, &expected, |text| all.iter().copied().find(|&choice| name(choice) == text))
    }

    fn scene(&self, most_balls: usize) -> Result<Scene, LoadError> {
        let name = self.choice("scene", &Scene::built_in_names().collect::<Vec<_>>(), |name| name);
        let balls = self.whole("balls", 1..=most_balls as u64).map(|balls| balls as usize);
        let (name, balls) = name.map_or((FIRST_SCREEN.0, balls.or(Some(FIRST_SCREEN.1))), |name| (name, balls));
        let scene = balls.into_iter().fold(Scene::built_in(name)?, Scene::with_balls);
        Ok(self.whole("seed", 0..=u64::MAX).into_iter().fold(scene, Scene::with_seed))
    }

    /// Reads the values at once, and returns what turns a scene's own settings into the link's.
    fn physics(&self) -> impl Fn(&Settings) -> Settings + use<> {
        let gravity = self.value("gravity", "a finite number, or two as in 0,100", |text| {
            let (x, y) = text.split_once(',').unwrap_or(("0", text));
            Some(Vec2::new(x.trim().parse().ok()?, y.trim().parse().ok()?)).filter(|gravity| gravity.is_finite())
        });
        let (restitution, dt) = (self.number("restitution", 0.0..=1.0), self.number("dt", limits::DT));
        let settle = self.switch("settle");
        move |own| Settings {
            gravity: gravity.unwrap_or(own.gravity),
            restitution: restitution.unwrap_or(own.restitution),
            dt: dt.unwrap_or(own.dt),
            settle: settle.unwrap_or(own.settle),
            ..*own
        }
    }

    fn look(&self, own: Look) -> Look {
        let names: Vec<_> = DebugView::ALL.iter().map(|view| view.name()).collect();
        let views: Option<Vec<_>> = self.value("show", &format!("a list of {}", names.join(", ")), |text| {
            text.split_terminator(',').map(|name| DebugView::named(name.trim())).collect()
        });
        let views = views.unwrap_or_default();
        let look = Look {
            range: None,
            color_by: self.choice("color", Choice::ALL, Choice::name).unwrap_or(own.color_by),
            palette: self.choice("palette", Choice::ALL, Choice::name).unwrap_or(own.palette),
            trails: self.switch("trails").unwrap_or(own.trails),
            views: std::array::from_fn(|view| views.contains(&DebugView::ALL[view])),
        };
        let pinned = self.value("color_range", "two rising numbers as in 0,50, for a colouring with a scale", |text| {
            let (low, high) = text.split_once(',')?;
            look.with_range([low.trim().parse().ok()?, high.trim().parse().ok()?]).ok()
        });
        pinned.unwrap_or(look)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn reopened(query: &str) -> (String, Option<String>) {
        let Link { mut worker, launch, note } = Link::open(query, 5000).unwrap();
        (Link::query_of(&worker.frame(), &launch.look, launch.speed), note)
    }

    #[test]
    fn a_link_holds_every_setting_that_differs_from_its_scene() {
        let full = "scene=gas&balls=300&seed=18446744073709551615&gravity=-1.5,1e-7&restitution=0.25&dt=0.01&settle=false\
                    &engine=naive&cell_size=7.5&color=density&color_range=0.25,0.5&palette=ember&trails=true&show=grid,paths&speed=0.5";
        assert_eq!(reopened(full), (full.into(), None));
        assert_eq!(reopened("").0, "scene=swarm&balls=1200");
        let untidy = "Scene=GAS&balls=1e3&gravity=0%2C+0&restitution=1&cell-size=4&";
        assert_eq!(reopened(untidy).0, "scene=gas&balls=1000&cell_size=4.0");
    }

    #[test]
    fn an_unknown_key_is_noted_and_a_bad_value_is_refused_by_name() {
        let note = reopened("scene=bounce&utm_source=x&bals=3").1.unwrap();
        assert!(note.ends_with(r#""bals" (did you mean `balls`?), "utm_source""#), "{note}");
        let refusal = Link::open("scene=x&balls=0&dt=y&color=z&sed=1&fbclid=2", 5000).err().unwrap();
        for name in ["`scene`", "`balls`", "`dt`", "`color`", "\"sed\"", "\"fbclid\""] {
            assert!(refusal.contains(name), "{refusal}");
        }
        for (query, cause) in [
            ("scene=../etc/passwd", "`scene` must be one of swarm, gas"),
            ("balls=5001", "`balls` must be a whole number from 1 to 5000, not \"5001\""),
            ("balls=2.5", "`balls` must be a whole"),
            ("seed=-1", "`seed` must be a whole"),
            ("scene=cradle&balls=5", "no generated swarm"),
            ("scene=bullets&balls=5000&dt=nan", "`dt` must be a number"),
            ("gravity=inf", "`gravity` must be a finite"),
            ("gravity=1e21", "gravity must be from"),
            ("cell_size=1e-9", "would exhaust memory"),
            ("engine=reference", "one of exact, naive"),
            ("show=grid,%3Cb%3E", "not \"grid,<b>\""),
            ("color_range=5,1", "`color_range` must be two rising"),
            ("trails=maybe", "true or false"),
            ("seed=1&seed=2", "`seed` twice"),
            (&"a".repeat(2001), "longer than 2000"),
        ] {
            let refusal = Link::open(query, 5000).err().unwrap_or_else(|| panic!("{query} was accepted"));
            assert!(refusal.contains(cause), "{query}: {refusal}");
        }
    }
}
