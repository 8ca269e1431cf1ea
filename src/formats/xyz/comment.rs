//! A frame's second line: the names of its columns, and the world around its balls.

use crate::formats::heading::Heading;
use crate::formats::number::parse_fortran;
use crate::formats::text::quote;
use crate::geometry::{Rect, Vec2};

const MOST_FIELDS: usize = 1 << 16;

/// What a frame says about the world around its balls.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Cell {
    /// From `Lattice` and `Origin`, if those are upright.
    pub bounds: Option<Rect>,
    /// From `pbc`. As in ASE, a `Lattice` without that is periodic.
    pub periodic: Option<[bool; 2]>,
}

impl Cell {
    pub const NEEDS_BOUNDS: &str = "it is periodic, which needs an upright `Lattice`: for walls, give it pbc=\"F F F\"";

    pub(super) fn of(comment: &str) -> Result<Self, String> {
        let periodic = value_of(comment, "pbc").map(periodic).transpose()?;
        Ok(Self { bounds: bounds(comment), periodic: periodic.or(value_of(comment, "lattice").map(|_| [true; 2])) })
    }
}

/// The value of `key`, without its quotes or outer brackets.
pub(super) fn value_of<'a>(comment: &'a str, key: &str) -> Option<&'a str> {
    let value = comment.to_ascii_lowercase().match_indices(key).find_map(|(start, _)| {
        let is_whole_key = start == 0 || comment[..start].ends_with(char::is_whitespace);
        comment[start + key.len()..].trim_start().strip_prefix('=').filter(|_| is_whole_key)
    })?;
    let (value, marks) = (value.trim_start(), [("\"", "\""), ("'", "'"), ("{", "}"), ("[[", "]]"), ("[", "]")]);
    let enclosed = marks.into_iter().find_map(|(open, close)| value.strip_prefix(open)?.split(close).next());
    enclosed.or(value.split_whitespace().next())
}

fn items_of(list: &str) -> impl Iterator<Item = &str> {
    list.split([' ', '\t', ',', '[', ']']).filter(|item| !item.is_empty())
}

fn periodic(pbc: &str) -> Result<[bool; 2], String> {
    let switch = |word: &str| match word.to_ascii_lowercase().as_str() {
        "t" | "true" | "1" => Some(true),
        "f" | "false" | "0" => Some(false),
        _ => None,
    };
    match items_of(pbc).map(switch).collect::<Option<Vec<_>>>().as_deref() {
        Some(&[both]) => Ok([both; 2]),
        Some(&[x, y, ..]) => Ok([x, y]),
        _ => Err(format!("`pbc` must be like \"T T F\", not {}", quote(pbc))),
    }
}

fn bounds(comment: &str) -> Option<Rect> {
    let numbers =
        |key| items_of(value_of(comment, key)?).map(|text| parse_fortran(text).ok()).collect::<Option<Vec<_>>>();
    let [width, 0.0, _, 0.0, height, ..] = numbers("lattice")?[..] else { return None };
    let origin = numbers("origin").and_then(|origin| origin.first_chunk().copied()).map_or(Vec2::ZERO, Vec2::from);
    Some(Rect::new(0.0, 0.0, width, height).moved(origin)).filter(|_| width > 0.0 && height > 0.0)
}

/// A heading for each field of a row. The parts of a vector are numbered, as in `pos:0`.
pub(super) fn headings(comment: &str) -> Result<Vec<Heading>, String> {
    // Plain XYZ has no `Properties`.
    let value = value_of(comment, "properties").unwrap_or("species:S:1:pos:R:3");
    let (parts, mut names) = (value.trim().split(':').collect::<Vec<_>>(), Vec::new());
    for property in parts.chunks(3) {
        let name = match property[0] {
            radii if radii.eq_ignore_ascii_case("radii") => "radius",
            "map_shift" if !parts.contains(&"image") => "image",
            name => name,
        };
        let width = property.get(2).and_then(|width| width.parse::<usize>().ok());
        match width.ok_or("`Properties` must be a list of name:type:count")? {
            width if width > MOST_FIELDS - names.len() => {
                return Err(format!("`Properties` names more than {MOST_FIELDS} fields, which is the limit"));
            }
            1 => names.push(name.into()),
            width => names.extend((0..width).map(|part| format!("{name}:{part}"))),
        }
    }
    Ok(Heading::all(names))
}
