//! Reading runs of digits. A run may be one number in any grouping, or several side by side, so it
//! is read whole and then in ever smaller parts.

use std::ops::Range;

use super::{Action, Hit, card, identity, number::Number, pattern, phone};

/// No rule finds anything in fewer digits.
const FEWEST_DIGITS: usize = 7;

pub(super) fn find(text: &str) -> impl Iterator<Item = Hit> {
    let runs = pattern!(r"\d+(?:[\s./()-]+\d+)*").find_iter(text);
    runs.filter(|run| run.len() >= FEWEST_DIGITS).flat_map(|run| {
        let run = Number::new(text, run.range());
        // These two have a letter in them.
        let lettered = [identity::passport(&run), identity::national_id_with_x(&run)];
        let plain = standing_alone(&run).map(|number| read_run(&number));
        lettered.into_iter().flatten().chain(plain.into_iter().flatten())
    })
}

/// `run` without the digits that touch a letter, which belong to a word such as an id.
fn standing_alone<'a>(run: &Number<'a>) -> Option<Number<'a>> {
    let is_word = |c: char| c.is_ascii_alphanumeric() || c == '_';
    let is_digit = |c: char| c.is_ascii_digit();
    let mut written = run.written();
    if run.before().ends_with(is_word) && !phone::is_label(run.before()) {
        written = written.trim_start_matches(is_digit).trim_start_matches(|c| !is_digit(c));
    }
    let start = run.range.end - written.len();
    if run.after().starts_with(is_word) && !phone::is_extension(run.after()) {
        written = written.trim_end_matches(is_digit).trim_end_matches(|c| !is_digit(c));
    }
    (written.len() >= FEWEST_DIGITS).then(|| run.part(start..start + written.len()))
}

fn read_run(run: &Number<'_>) -> Vec<Hit> {
    let whole = checked(run).or_else(|| phone::international(run));
    let pieces = pieces(run).into_iter().map(|piece| run.part(piece));
    beneath(whole, pieces.flat_map(|piece| read_piece(&piece)))
}

fn read_piece(piece: &Number<'_>) -> Vec<Hit> {
    let words = piece.words().filter(|word| word.len() >= FEWEST_DIGITS && *word != piece.range);
    let parts = words.filter_map(|word| identify(&piece.part(word)));
    beneath(identify(piece), parts.chain(card::among(piece)))
}

/// What a number is, or else what its parts are. A hold never hides a part that blocks.
fn beneath(whole: Option<Hit>, parts: impl Iterator<Item = Hit>) -> Vec<Hit> {
    match whole {
        Some(whole) => parts.filter(|part| part.action == Action::Block).chain([whole]).collect(),
        None => parts.collect(),
    }
}

/// What is left of a run when it is cut at line breaks, and around dates and the like.
fn pieces(run: &Number<'_>) -> Vec<Range<usize>> {
    let mut pieces: Vec<Range<usize>> = Vec::new();
    let mut is_open = false;
    for word in run.words() {
        let is_kept = !run.is_ordinary(word.clone());
        let gap = |end: usize| &run.written()[end - run.range.start..word.start - run.range.start];
        match pieces.last_mut() {
            Some(piece) if is_kept && is_open && !gap(piece.end).contains('\n') => {
                piece.end = word.end;
            }
            _ if is_kept => pieces.push(word),
            _ => {}
        }
        is_open = is_kept;
    }
    pieces.retain(|piece| piece.len() >= FEWEST_DIGITS);
    pieces
}

/// The numbers that prove themselves with a check digit.
fn checked(number: &Number<'_>) -> Option<Hit> {
    let readings = [identity::national_id(number), card::whole(number)];
    readings.into_iter().flatten().min_by_key(|hit| hit.action != Action::Block)
}

fn identify(number: &Number<'_>) -> Option<Hit> {
    checked(number)
        .or_else(|| phone::international(number))
        .or_else(|| identity::ssn(number))
        .or_else(|| phone::national(number))
}
