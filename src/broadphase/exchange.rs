//! Boxes out, and pairs and times in, so that a program in any language can be checked.

use std::io::{self, Write};

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Frame, Pair, Recording};
use crate::formats::frames::STATIC_LAYER;
use crate::formats::safe_output::as_cell;
use crate::formats::text::quote;
use crate::formats::{Problem, pairs};

/// What a user's program calls a box.
#[derive(Clone, Copy)]
enum Named {
    Unit(u32),
    /// Its place among the statics.
    Static(u32),
}

/// A box that crosses a seam has a row for each side, so a program that knows nothing of seams finds all the pairs.
/// The statics are in every frame.
pub(crate) fn write_boxes(recording: &Recording, out: impl Write) -> io::Result<()> {
    let mut csv = csv::Writer::from_writer(out);
    let has_layers = !recording.layer_names.is_empty() || !recording.given_statics.is_empty();
    let has_copies = recording.frames().iter().any(Frame::has_copies);
    let further = [has_layers.then_some("layer"), has_copies.then_some("seam_copy")];
    csv.write_record(
        ["frame", "id", "left", "top", "right", "bottom"].into_iter().chain(further.into_iter().flatten()),
    )?;
    for (frame, number) in recording.frames().iter().zip(&recording.numbers) {
        let number = number.to_string();
        for index in 0..frame.index_count() as u32 {
            // With the digits of an `f64`, an edge reads back exactly at either precision.
            let edges = frame.aabb_of(index).edges().map(|edge| format!("{:?}", f64::from(edge)));
            let (id, layer) =
                (as_cell(&recording.id_at(frame, index)), as_cell(recording.layer_name(frame.layer_of(index))));
            let copy = u8::from(frame.original_of(index) != index).to_string();
            let further = [has_layers.then_some(&layer), has_copies.then_some(&copy)];
            csv.write_record([&number, &id].into_iter().chain(&edges).chain(further.into_iter().flatten()))?;
        }
    }
    csv.flush()
}

impl Recording {
    /// Fails if a static has the id of a unit, since a user's program could not then say which it means.
    pub(crate) fn check_ids(&self) -> Result<(), String> {
        let statics: FxHashSet<&str> = self.given_statics.iter().map(|(id, _)| id.as_str()).collect();
        let mut is_used = Vec::new();
        for frame in self.frames().iter().filter(|_| !statics.is_empty()) {
            is_used.resize(is_used.len().max(frame.unit_count() as usize), false);
            frame.units()[..frame.original_count()].iter().for_each(|&unit| is_used[unit as usize] = true);
        }
        let mut ids = (0..).zip(is_used).filter(|&(_, is_used)| is_used).map(|(unit, _)| self.id_of(unit));
        ids.find(|id| statics.contains(id.as_str())).map_or(Ok(()), |id| {
            Err(format!(
                "a unit and a {STATIC_LAYER} both have the id {}: give the statics ids of their own",
                quote(&id)
            ))
        })
    }

    fn place_of_frame(&self, number: Option<f64>, what: &str) -> Result<usize, String> {
        match number {
            None if self.frames().len() > 1 => Err(format!("the input has several frames, so {what} need a `frame`")),
            None => Ok(0),
            Some(number) => Some(self.numbers.partition_point(|&own| own < number))
                .filter(|&place| self.numbers.get(place) == Some(&number))
                .ok_or_else(|| format!("frame {number} is not among those taken from the input")),
        }
    }
}

/// The pairs of each frame, as indices.
pub(super) fn read_pairs(text: &str, recording: &Recording) -> Result<Vec<Vec<Pair>>, Problem> {
    let mut known: FxHashMap<&str, Named> =
        (0..).zip(&recording.ids).map(|(unit, id)| (id.as_str(), Named::Unit(unit))).collect();
    // Of statics that share an id, the first stands for all.
    known.extend(
        recording
            .given_statics
            .iter()
            .enumerate()
            .rev()
            .map(|(place, (id, _))| (id.as_str(), Named::Static(place as u32))),
    );
    let numbered = |id: &str| id.parse().ok().filter(|_| recording.ids.is_empty()).map(Named::Unit);
    let named = |id: &str| known.get(id).copied().or_else(|| numbered(id));
    let mut rows = vec![Vec::new(); recording.frames().len()];
    pairs::for_each_pair(text, |line, number, ids| {
        // `write_boxes` puts a quote before an id that a spreadsheet would run.
        let [a, b] = ids.map(|id| {
            named(id)
                .or_else(|| named(id.strip_prefix('\'')?))
                .ok_or_else(|| format!("the input has no id {}", quote(id)))
        });
        rows[recording.place_of_frame(number, "pairs")?].push(([a?, b?], line as u32));
        Ok(())
    })?;
    let indexed = |(place, rows): (usize, Vec<([Named; 2], u32)>)| {
        let frame = &recording.frames()[place];
        let indices: FxHashMap<u32, u32> = frame.units()[..frame.original_count()].iter().copied().zip(0..).collect();
        let index_of = |named, line: u32| match named {
            Named::Static(place) => Ok(frame.boxes().len() as u32 + place),
            Named::Unit(unit) => indices.get(&unit).copied().ok_or_else(|| {
                let cause = format!("frame {} has no id {}", recording.numbers[place], quote(&recording.id_of(unit)));
                Problem::at(line as usize, cause)
            }),
        };
        rows.into_iter().map(|([a, b], line)| Ok([index_of(a, line)?, index_of(b, line)?])).collect()
    };
    rows.into_iter().enumerate().map(indexed).collect()
}

/// The milliseconds that a user's program took for each frame, of which each has at least one.
pub(crate) fn read_times(text: &str, recording: &Recording) -> Result<Vec<Vec<f64>>, Problem> {
    let mut times = vec![Vec::new(); recording.frames().len()];
    pairs::for_each_time(text, |number, ms| {
        times[recording.place_of_frame(number, "times")?].push(ms);
        Ok(())
    })?;
    match times.iter().position(Vec::is_empty) {
        Some(place) => Err(Problem::new(format!("it has no time for frame {}", recording.numbers[place]))),
        None => Ok(times),
    }
}
