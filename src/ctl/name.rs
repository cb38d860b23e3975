//! The optional `NAME` that comes before a command's own arguments.

use std::ffi::OsString;

use clap::Command;

/// The commands that act as no Bot, so that their first argument is their own.
const NAMELESS: [&str; 5] = ["register", "verify-audit", "completions", "version", "help"];

/// Removes and returns the command's first argument, if `is_name` says that it names a Bot here.
pub fn take(
    mut command: &Command,
    arguments: &mut Vec<OsString>,
    is_name: impl Fn(&str) -> bool,
) -> Option<String> {
    let (mut at, mut has_command) = (1, false);
    loop {
        let word = arguments.get(at)?.to_str().filter(|word| *word != "--")?;
        if let Some(option) = word.strip_prefix("--") {
            let mut options = command.get_arguments();
            let known = options.find(|known| known.get_long() == Some(option));
            at += usize::from(known.is_some_and(|known| known.get_action().takes_values()));
        } else if let Some(inner) = command.find_subcommand(word) {
            if NAMELESS.contains(&word) {
                return None;
            }
            (command, has_command) = (inner, true);
        } else if has_command && is_name(word) {
            return arguments.remove(at).into_string().ok();
        } else {
            return None;
        }
        at += 1;
    }
}
