//! `-h`, which fits one screen. It is `--help` with fewer flags, no headings and shorter texts.

use clap::{Arg, Command};

/// The flags that `-h` shows. A command that is not here shows all of its own.
const MAIN_FLAGS: [(&str, &str); 8] = [
    ("view", "balls paused size color palette trails show follow threads engine"),
    ("bench", "balls threads cell_size steps repeats render against baseline fail_above json report csv"),
    ("sweep", "cell_size threads balls steps repeats json report csv"),
    ("broadphase", "method cell_size dt radius pairs statics queries boxes check json report"),
    ("stress", "fps budget_ms balls max_balls threads render json report csv"),
    ("run", "steps time balls seed dt threads save trace every collisions series json"),
    ("render", "output steps time speed size balls color palette trails show zoom plain"),
    ("verify", "steps balls all_pairs physics json"),
];
/// A longer text is cut to its first sentence.
const MOST_LETTERS: usize = 68;

/// Changes only how a subcommand is described.
pub fn shorten(command: Command) -> Command {
    let own_notes = command.get_after_help().map(|notes| format!("{notes}\n")).unwrap_or_default();
    let notes = format!("{own_notes}`carom {} --help` has all the options, in full.", command.get_name());
    let main_flags = MAIN_FLAGS.iter().find(|(name, _)| *name == command.get_name());
    let command = command.after_help(notes).hide_possible_values(true).mut_args(shorten_text);
    let Some((_, flags)) = main_flags else { return command };
    let command = command.mut_args(|arg| if arg.is_positional() { arg } else { arg.hide_short_help(true) });
    flags.split(' ').enumerate().fold(command, |command, (place, flag)| {
        command.mut_arg(flag, |arg| arg.hide_short_help(false).display_order(place))
    })
}

fn shorten_text(arg: Arg) -> Arg {
    let mut text = arg.get_help().map(ToString::to_string).unwrap_or_default();
    if text.len() > MOST_LETTERS {
        text.truncate(text.find(". ").or(text.find(" [")).unwrap_or(text.len()));
    }
    arg.help(text).help_heading(None)
}
