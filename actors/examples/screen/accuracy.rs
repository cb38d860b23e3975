//! What the screen finds in labelled sentences, and what it takes ordinary talk for.

use std::{fmt, fs, io, ops::RangeInclusive, path::Path};

use botsocial_actors::{Category, Screen};
use regex::Regex;
use serde::{Deserialize, de::DeserializeOwned};

/// Each label in the data, our category for it, and the least share to find, in percent.
const LABELS: &[(&str, Category, f64)] = &[
    ("CREDIT_CARD", Category::BankCard, 98.0),
    ("EMAIL_ADDRESS", Category::Email, 98.0),
    ("IBAN_CODE", Category::Iban, 98.0),
    ("US_SSN", Category::Ssn, 98.0),
    ("PHONE_NUMBER", Category::Phone, 85.0),
];

/// A phone number, email address or amount as the dialogues write them. They have no labels, and
/// the screen must not be its own judge.
const WORTH_HOLDING: &str = r"\d{3}-\d{3}-\d{4}|\+\d[\d -]{7}|\w@\w|\$\d|\d (?:dollar|buck)";

/// A half of each file: alternate lines, starting with the first or the second.
#[derive(Debug, Clone, Copy)]
pub enum Rows {
    Tuning,
    HeldOut,
}

#[derive(Deserialize)]
struct Sentence {
    text: String,
    labels: Vec<Label>,
}

#[derive(Deserialize)]
struct Label {
    #[serde(rename = "type")]
    kind: String,
    value: String,
}

#[derive(Deserialize)]
struct Dialogue {
    turns: Vec<String>,
}

/// How many of some cases came out one way, and the percentage that should.
pub struct Figure {
    name: String,
    count: u32,
    total: u32,
    target: RangeInclusive<f64>,
}

pub fn measure(folder: &Path, rows: Rows) -> io::Result<Vec<Figure>> {
    let mut figures = on_sentences(&read(&folder.join("pii.jsonl"), rows)?);
    figures.extend(on_talk(&read(&folder.join("ordinary-talk.jsonl"), rows)?));
    Ok(figures)
}

fn read<Row: DeserializeOwned>(file: &Path, rows: Rows) -> io::Result<Vec<Row>> {
    let lines = fs::read_to_string(file)?;
    let half = lines.lines().skip(rows as usize).step_by(2);
    half.map(|line| Ok(serde_json::from_str(line)?)).collect()
}

fn on_sentences(sentences: &[Sentence]) -> Vec<Figure> {
    let recall = |&(kind, category, least): &(&str, Category, f64)| {
        let caught = sentences.iter().flat_map(|sentence| {
            let labels = sentence.labels.iter().filter(|label| label.kind == kind);
            labels.map(|label| is_caught(&sentence.text, &label.value, category))
        });
        Figure::new(&format!("{kind} blocked or held"), caught, least..=100.0)
    };
    let unlabelled = sentences.iter().filter(|sentence| sentence.labels.is_empty());
    let stopped = unlabelled.map(|sentence| {
        !Screen::default().text(&sentence.text).is_ok_and(|found| found.flagged.is_empty())
    });
    let stopped = Figure::new("Unlabelled, blocked or held", stopped, 0.0..=100.0);
    LABELS.iter().map(recall).chain([stopped]).collect()
}

/// Whether `text` is blocked for `category`, or held with a span of it on `value`. So a value
/// gets no credit for its neighbour, unless that blocks the whole text.
fn is_caught(text: &str, value: &str, category: Category) -> bool {
    let units = |text: &str| text.encode_utf16().count();
    let start = units(&text[..text.find(value).unwrap_or_default()]);
    match Screen::default().text(text) {
        Ok(found) => found.spans.get(&category).is_some_and(|spans| {
            spans.iter().any(|span| span.start < start + units(value) && start < span.end)
        }),
        Err(_) => true,
    }
}

fn on_talk(dialogues: &[Dialogue]) -> [Figure; 3] {
    let worth_holding = Regex::new(WORTH_HOLDING).expect("the pattern is valid");
    let turns = dialogues.iter().flat_map(|dialogue| &dialogue.turns);
    let verdicts: Vec<_> = turns.map(|turn| (turn, Screen::default().text(turn).ok())).collect();
    let blocked = verdicts.iter().map(|(_, found)| found.is_none());
    let suspected = verdicts.iter().map(|(_, found)| found.as_ref().is_some_and(|it| it.injection));
    let needless = verdicts.iter().map(|(turn, found)| {
        let is_held = found.as_ref().is_some_and(|it| it.injection || !it.flagged.is_empty());
        is_held && !worth_holding.is_match(turn)
    });
    [
        Figure::new("Talk blocked", blocked, 0.0..=0.0),
        Figure::new("Talk taken for injection", suspected, 0.0..=0.5),
        Figure::new("Talk held without cause", needless, 0.0..=1.0),
    ]
}

impl Figure {
    fn new(name: &str, cases: impl Iterator<Item = bool>, target: RangeInclusive<f64>) -> Self {
        let (count, total) =
            cases.fold((0, 0), |(count, total), case| (count + u32::from(case), total + 1));
        Self { name: name.to_owned(), count, total, target }
    }

    fn percent(&self) -> f64 {
        100.0 * f64::from(self.count) / f64::from(self.total)
    }

    fn is_met(&self) -> bool {
        self.target.contains(&self.percent())
    }
}

impl fmt::Display for Figure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { name, count, total, .. } = self;
        let remark = if self.is_met() { "" } else { "  misses its target" };
        write!(f, "{name:<32}{count:>4} of {total:<5}{:>6.1}%{remark}", self.percent())
    }
}

#[cfg(test)]
mod tests {
    use std::io::Write;

    use super::*;

    #[test]
    fn the_screen_meets_its_targets_on_public_data() -> io::Result<()> {
        let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../shared/data");
        if !folder.is_dir() {
            // The test harness would swallow `eprintln!`.
            return writeln!(io::stderr(), "skipped the screen's accuracy: no ../shared/data");
        }
        for rows in [Rows::Tuning, Rows::HeldOut] {
            for figure in measure(&folder, rows)? {
                assert!(figure.is_met(), "{rows:?} rows: {figure}");
            }
        }
        Ok(())
    }
}
