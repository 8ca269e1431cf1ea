//! The balls that `--only` names.

use super::failure::Failure;
use crate::counting::counted;
use crate::formats::text::quote;
use crate::model::State;

/// One item of the list.
#[derive(Clone, Debug)]
pub enum BallSelector {
    /// The first and the last.
    Ids(usize, usize),
    Group(String),
}

pub fn selector(text: &str) -> Result<BallSelector, String> {
    let text = text.trim();
    if text.starts_with(char::is_alphabetic) {
        return Ok(BallSelector::Group(text.into()));
    }
    let (first, last) = text.split_once("..").unwrap_or((text, text));
    match (first.parse(), last.trim_start_matches('=').parse()) {
        (Ok(first), Ok(last)) if first <= last => Ok(BallSelector::Ids(first, last)),
        _ => Err("it must be an id, a rising range such as 100..200, or a swarm's name".into()),
    }
}

/// By id, whether each ball is chosen. `None` if there are no choices, and so all are.
pub fn select(selectors: &[BallSelector], state: &State) -> Result<Option<Vec<bool>>, Failure> {
    if selectors.is_empty() {
        return Ok(None);
    }
    let (count, groups) = (state.balls().len(), &state.groups);
    let mut is_chosen = vec![false; count];
    for selector in selectors {
        match *selector {
            BallSelector::Ids(first, last) if last < count => is_chosen[first..=last].fill(true),
            BallSelector::Ids(_, last) => {
                let balls = counted(count, "ball");
                let cause = format!("the scene has {balls}, ids count from 0, and a range includes its end");
                return Err(Failure::BadInput(format!("--only {last}: {cause}")));
            }
            BallSelector::Group(ref name) => {
                let index = groups.index_named(name).ok_or_else(|| {
                    let known = if groups.exist() { groups.names().join(", ") } else { "none".into() };
                    let name = quote(name);
                    Failure::BadInput(format!("--only {name}: no swarm has that name; the scene names {known}"))
                })?;
                (0..count).for_each(|id| is_chosen[id] |= groups.index_of(id) == Some(index));
            }
        }
    }
    if !is_chosen.contains(&true) {
        return Err(Failure::BadInput("--only: the chosen swarms have no balls".into()));
    }
    Ok(Some(is_chosen))
}
