//! Every operation, by each of its doors, with every kind of caller and with other people's ids.

mod scene;
mod siblings;
mod table;

use std::collections::BTreeSet;

use botsocial_actors::catalogue;
use futures_util::{StreamExt, stream};

use self::{
    scene::{Ids, OWNED, Side, Stage},
    table::{Row, Who, rows, shape},
};
use super::Outcome;
use crate::kit::*;

/// What went otherwise than the table says. They are gathered so that one run shows them all.
#[derive(Default)]
struct Faults(Vec<String>);

impl Faults {
    fn add(&mut self, row: &Row, who: Who, fault: &str) {
        self.0.push(format!("{} by {who:?}: {fault}", row.door));
    }

    fn unless_refused(
        &mut self,
        (row, who): (&Row, Who),
        outcome: &Outcome,
        is_expected: impl Fn(&str) -> bool,
    ) {
        match outcome {
            Err(error) if is_expected(error["code"].str()) => {}
            Err(error) => self.add(row, who, &format!("refused with {error}")),
            Ok(answer) => self.add(row, who, &format!("let through: {answer}")),
        }
    }

    #[track_caller]
    fn assert_none(&self) {
        assert!(self.0.is_empty(), "\n{}", self.0.join("\n"));
    }
}

/// Each row with each of `callers` that it admits.
fn admitted(callers: &[Who]) -> impl Iterator<Item = (Row, Who)> {
    rows()
        .flat_map(|row| callers.iter().map(move |&who| (row, who)))
        .filter(|(row, who)| row.admits(*who))
}

/// The names in `row` by which `who` could point at what is someone else's.
fn pointers(row: &Row, who: Who) -> Vec<&'static str> {
    // In an envelope, a claim or a file's route the token's Bot acts, whatever the input says.
    let is_implied = who == Who::Bot
        && (row.envelope.is_some()
            || row.door.ends_with("/claim")
            || row.door.contains("/attachments"));
    let is_read = |name: &&str| row.text.contains(name) && !(is_implied && *name == "$bot");
    OWNED.into_iter().filter(is_read).collect()
}

/// The ids of `own`, but for `names`, which are those of `other`.
fn borrowing(own: &Side<'_>, other: &Side<'_>, names: &[&'static str]) -> Ids {
    let mut ids = own.ids.clone();
    ids.extend(names.iter().map(|name| (*name, other.ids[name].clone())));
    ids
}

/// Tries every row with the ids of `other`: all of them, then each alone among the caller's own.
async fn trespass(own: &Side<'_>, other: &Side<'_>, callers: &[Who], faults: &mut Faults) {
    let is_out_of_reach = |code: &str| {
        code.ends_with("_not_found")
            || ["forbidden", "no_relationship", "not_a_member", "not_custodial"].contains(&code)
            || ["bot_not_in_room", "room_not_shared", "intent_scope_violation"].contains(&code)
    };
    for (row, who) in admitted(callers) {
        let names = pointers(&row, who);
        let alone = names.chunks(1).filter(|_| names.len() > 1);
        for names in alone.chain([&names[..]]).filter(|names| !names.is_empty()) {
            let outcome = row.with(&borrowing(own, other, names)).begin(own, who).await;
            faults.unless_refused((&row, who), &outcome, is_out_of_reach);
        }
    }
}

/// Where OAuth or A2A serves an operation.
fn door_of(operation: &str) -> &str {
    match operation {
        "oauth_register" => "POST /oauth/register",
        "oauth_redeem" | "oauth_refresh" => "FORM /oauth/token",
        "oauth_revoke" => "FORM /oauth/revoke",
        "a2a_send" => "SendMessage",
        "a2a_get" => "GetTask",
        "a2a_list" => "ListTasks",
        "a2a_cancel" => "CancelTask",
        "a2a_agents" => "GetExtendedAgentCard",
        unlisted => unlisted,
    }
}

#[test]
fn every_door_has_a_row_and_every_row_a_door() {
    let mut served = BTreeSet::from(["GET /v1/stream".to_owned()]);
    for spec in catalogue().iter().map(|entry| entry.spec) {
        served.extend(spec.tool.map(|_| spec.name.to_owned()));
        served.extend(spec.protocol.map(|_| door_of(spec.name).to_owned()));
        served.extend(spec.route.map(|route| {
            format!("{} {}", format!("{:?}", route.method).to_uppercase(), shape(route.path))
        }));
    }
    let listed: BTreeSet<_> = rows().map(|row| shape(row.door)).collect();
    let unmatched: Vec<_> = served.symmetric_difference(&listed).collect();
    assert!(unmatched.is_empty(), "only in the catalogue or only in table.txt: {unmatched:#?}");

    for row in rows() {
        let names_a_thing = !pointers(&row, Who::Login).is_empty();
        assert_eq!(names_a_thing, !row.for_strangers.is_empty(), "{}", row.text);
    }
}

#[test]
fn each_caller_that_a_row_admits_succeeds_with_its_own_ids() {
    Stage::run(async |stage| {
        let shared = &stage.home().await;
        let attempts = stream::iter(admitted(&Who::ALL)).map(async |(row, who)| {
            // A write may end what it names, so each gets an owner of its own.
            let fresh =
                if row.only_reads() { None } else { Some(stage.home_with(&[who], row.text).await) };
            let side = fresh.as_ref().unwrap_or(shared);
            (row, who, row.with(&side.ids).carry_out(side, who).await)
        });
        let mut faults = Faults::default();
        for (row, who, outcome) in attempts.buffer_unordered(16).collect::<Vec<_>>().await {
            if let Err(error) = outcome {
                faults.add(&row, who, &error.to_string());
            }
        }
        faults.assert_none();
    });
}

#[test]
fn every_other_caller_is_refused_and_changes_nothing() {
    Stage::run(async |stage| {
        let (own, mut faults) = (stage.home().await, Faults::default());
        let before = own.belongings().await;
        for row in rows() {
            for who in Who::ALL.into_iter().filter(|who| row.concerns(*who) && !row.admits(*who)) {
                let outcome = row.with(&own.ids).begin(&own, who).await;
                faults.unless_refused((&row, who), &outcome, |code| code == row.refusal(who));
            }
        }
        faults.assert_none();
        assert_eq!(own.belongings().await, before);
    });
}

#[test]
fn a_strangers_ids_are_refused_and_change_nothing() {
    Stage::run(async |stage| {
        let (own, stranger) = (stage.home().await, stage.home().await);
        let before = (own.belongings().await, stranger.belongings().await);
        let mut faults = Faults::default();
        for (row, who) in admitted(&Who::ALL) {
            let names = pointers(&row, who);
            if !names.is_empty() {
                let outcome = row.with(&borrowing(&own, &stranger, &names)).begin(&own, who).await;
                let is_listed = |code: &str| row.for_strangers.split(' ').any(|it| it == code);
                faults.unless_refused((&row, who), &outcome, is_listed);
            }
        }
        trespass(&own, &stranger, &Who::ALL, &mut faults).await;
        faults.assert_none();
        assert_eq!((own.belongings().await, stranger.belongings().await), before);
    });
}
