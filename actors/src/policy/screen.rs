//! The outbound screen: every text bound for another owner passes through here.

#[cfg(test)]
mod tests;

use std::{
    cell::LazyCell,
    collections::{BTreeMap, BTreeSet},
    ops::Range,
};

use diesel::{deserialize::FromSqlRow, expression::AsExpression, sql_types};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{
    dlp::{self, Action},
    fold,
    gate::{self, Gate, Guard},
    injection,
    phrases::Phrases,
    places::Places,
};
use crate::wire::{
    error::{Code, Error, Result},
    intent::Intent,
    json::Fields,
    line::{Category, Findings, Flag, Payload},
};

/// Words that an owner wants to be asked about before they leave, as the owner wrote them.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(transparent)]
#[derive(AsExpression, FromSqlRow)]
#[diesel(sql_type = sql_types::Text)]
pub struct Terms(pub Vec<String>);

/// The screen for one owner.
#[derive(Debug, Clone, Default)]
pub struct Screen {
    terms: Phrases,
    calendar: Phrases,
    gate: Gate,
}

/// The categories for which a text is refused. With none, it is refused as suspected injection.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Blocked(pub Vec<Category>);

/// What the screen made of a text.
pub type Verdict = Result<Findings, Blocked>;

impl Screen {
    /// A screen that also flags `terms`.
    pub fn new(terms: &Terms) -> Self {
        Self { terms: Phrases::loose(&terms.0), ..Self::default() }
    }

    /// A screen that also flags the titles and locations of the owner's calendar entries.
    pub fn with_calendar(self, details: impl IntoIterator<Item = String>) -> Self {
        let details = details.into_iter().filter(|detail| detail.trim().chars().count() >= 2);
        Self { calendar: Phrases::exact(details), ..self }
    }

    /// A screen that also looks for the owner's memories.
    pub fn with_gate(self, gate: Gate) -> Self {
        Self { gate, ..self }
    }

    /// Screens every name and value in `fields`. A card's spans are into a line, so this gives none.
    pub fn data(&self, fields: &Fields) -> Verdict {
        let mut all = String::new();
        spell_fields(fields, &mut all);
        self.read(&all, "")
    }

    /// Screens a plain text.
    pub fn text(&self, text: &str) -> Verdict {
        self.read(text, text)
    }

    /// Screens all of a line that the peer would see, the names of its files included.
    pub fn payload(&self, payload: &Payload) -> Verdict {
        let findings =
            Findings { has_files: !payload.attachments.is_empty(), ..self.words(payload)? };
        let mut names = payload.attachments.iter().map(|file| &file.name);
        names.try_fold(findings, |findings, name| Ok(combine(findings, self.text(name)?)))
    }

    fn words(&self, payload: &Payload) -> Verdict {
        let Some(structured) = &payload.structured else {
            return self.text(&payload.text);
        };
        let mut all = payload.text.clone();
        spell_fields(structured, &mut all);
        self.read(&all, &payload.text)
    }

    /// Screens the free text of an intent. A card's spans are into its line, so this gives none.
    pub fn intent(&self, intent: &Intent) -> Verdict {
        let mut all = intent.summary.clone();
        for value in [&intent.params, &intent.success_criteria] {
            all.push_str(";\n");
            spell(value, &mut all);
        }
        self.read(&all, "")
    }

    /// Screens `all`, and gives the places of what lies in `shown`, with which it starts.
    fn read(&self, all: &str, shown: &str) -> Verdict {
        let folded = fold::fold(all);
        let unescaped = fold::unescape(&folded);
        let hits = dlp::find(&unescaped);
        let blocking = hits.iter().filter(|hit| hit.action == Action::Block);
        let mut blocked: BTreeSet<_> = blocking.map(|hit| hit.category).collect();
        let memories = self.gate.find(&unescaped);
        if memories.iter().any(|(guard, _)| *guard == Guard::Block) {
            blocked.insert(Category::SealedMemory);
        }
        if !blocked.is_empty() {
            return Err(Blocked(blocked.into_iter().collect()));
        }

        let places = LazyCell::new(|| Places::new(shown));
        let unfold = |folded| places.unfold(folded);
        let mut held: BTreeMap<Category, Vec<Range<usize>>> = BTreeMap::new();
        let mut hold = |category, written| held.entry(category).or_default().push(written);
        for hit in hits {
            hold(hit.category, unfold(hit.range));
        }
        for term in self.terms.find_loosely(&folded) {
            hold(Category::SensitiveTerm, unfold(term));
        }
        for (_, passage) in memories {
            hold(Category::PrivateMemory, unfold(passage));
        }
        for detail in self.calendar.find(all) {
            hold(Category::CalendarDetails, detail);
        }
        let mut orders = injection::find_invisible(all);
        orders.extend(injection::find(&unescaped).into_iter().map(unfold));
        if held.is_empty() && orders.is_empty() {
            return Ok(Findings::default());
        }

        let flagged = held.keys().copied().collect();
        let spans = held.into_iter().map(|(category, written)| (category, places.spans(written)));
        Ok(Findings {
            flagged,
            spans: spans.filter(|(_, spans)| !spans.is_empty()).collect(),
            injection: !orders.is_empty(),
            injection_spans: places.spans(orders),
            has_files: false,
        })
    }
}

/// What floors a memory with this text, and whether it reads like instructions.
pub fn memory(text: &str) -> Findings {
    let folded = fold::fold(text);
    let unescaped = fold::unescape(&folded);
    let found = dlp::find(&unescaped).into_iter().map(|hit| hit.category);
    let flagged =
        Vec::from_iter(found.filter(|category| gate::floors(*category)).collect::<BTreeSet<_>>());
    let injection =
        !(injection::find_invisible(text).is_empty() && injection::find(&unescaped).is_empty());
    Findings { flagged, injection, ..Findings::default() }
}

/// Refuses `text`, of any length, if it reproduces a memory that never leaves.
pub fn check_unsealed(gate: &Gate, text: &str) -> Result<(), Blocked> {
    if gate.blocks(text) { Err(Blocked(vec![Category::SealedMemory])) } else { Ok(()) }
}

/// The same for every name and value in `fields`.
pub fn check_unsealed_data(gate: &Gate, fields: &Fields) -> Result<(), Blocked> {
    let mut all = String::new();
    spell_fields(fields, &mut all);
    check_unsealed(gate, &all)
}

/// Appends a value as its reader would see it: JSON escapes could otherwise hide a match. The
/// semicolons keep neighbouring numbers apart.
fn spell(value: &Value, text: &mut String) {
    match value {
        Value::String(string) => text.push_str(string),
        Value::Number(number) => text.push_str(&number.to_string()),
        Value::Array(items) => {
            for item in items {
                spell(item, text);
                text.push_str("; ");
            }
        }
        Value::Object(fields) => spell_fields(fields, text),
        Value::Bool(_) | Value::Null => {}
    }
}

fn spell_fields(fields: &Fields, text: &mut String) {
    for (name, value) in fields {
        text.extend([";\n", name]);
        // A member named `password` that holds nothing gives nothing away.
        if !(value.is_null() || value.is_boolean() || value == "") {
            text.push_str(": ");
            spell(value, text);
        }
    }
}

fn label(category: Category) -> &'static str {
    match category {
        Category::NationalId => "ID number",
        Category::BankCard => "bank card number",
        Category::Passport => "passport number",
        Category::Ssn => "Social Security number",
        Category::Iban => "bank account number (IBAN)",
        Category::PrivateKey => "private key",
        Category::ApiKey => "API key or token",
        Category::Password => "password",
        Category::Phone => "phone number",
        Category::Email => "email address",
        Category::Money => "amount of money",
        Category::SensitiveTerm => "sensitive term",
        Category::CalendarDetails => "calendar details",
        Category::PrivateMemory => "private memory",
        Category::SealedMemory => "a memory that never leaves",
    }
}

/// The findings as anyone on the sender's side may see them. The places of the owner's own words
/// are left out: a model could draft a dictionary and read the owner's list from them.
pub fn flags(findings: &Findings) -> Vec<Flag> {
    let mut flags = flags_for_person(findings);
    for flag in &mut flags {
        if matches!(
            flag.category,
            Category::SensitiveTerm | Category::CalendarDetails | Category::PrivateMemory
        ) {
            flag.spans.clear();
        }
    }
    flags
}

/// The findings as a card shows them to the person.
pub fn flags_for_person(findings: &Findings) -> Vec<Flag> {
    let flag = |&category: &Category| Flag {
        category,
        action: "approve".to_owned(),
        label: label(category).to_owned(),
        spans: findings.spans.get(&category).cloned().unwrap_or_default(),
    };
    findings.flagged.iter().map(flag).collect()
}

/// The findings of two texts that leave together. The spans stay those of the first.
pub fn combine(mut findings: Findings, more: Findings) -> Findings {
    findings.flagged.extend(more.flagged);
    findings.flagged.sort_unstable();
    findings.flagged.dedup();
    findings.injection |= more.injection;
    findings.has_files |= more.has_files;
    findings
}

impl Blocked {
    /// The refusal for a text in `field`. It names the categories, never the matched words.
    pub fn refusal(&self, field: &str) -> Error {
        let labels = match &self.0[..] {
            [] => "words that read like instructions to a model".to_owned(),
            found => found.iter().copied().map(label).collect::<Vec<_>>().join(", "),
        };
        Code::DlpBlocked
            .because(format!("{field}: take out what may not leave ({labels}) and send again"))
            .with("categories", &self.0)
    }
}
