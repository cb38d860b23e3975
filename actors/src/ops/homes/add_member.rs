use crate::{
    ops::{
        bots::{
            look::LookChange,
            new_bot::{NewBot, NewKey},
        },
        free_text,
        prelude::*,
    },
    store::Bot,
    wire::{
        canonical,
        fact::ProfileChanges,
        input::{Patch, Text},
        name::{self, BotRef, Handle},
        status::BotStatus,
    },
};

const LONGEST_LABEL: usize = 39;

/// Adds a Bot to one of the owner's homes, as `@<name>.<home>`. A name that the home has had
/// gives the same Bot again; one that was stopped stays `frozen` until the owner resumes it.
#[derive(Deserialize, JsonSchema)]
pub struct AddHomeMember {
    /// The home's id or handle.
    home: BotRef,
    /// Only its ASCII letters, digits and hyphens count.
    name: Text<0, 500>,
    /// The name by default.
    display_name: Option<String>,
    /// A preset's name, one emoji, or an image as a data URL.
    #[serde(default)]
    avatar: Patch<String>,
    /// `#rrggbb`.
    #[serde(default)]
    color: Patch<String>,
}

#[derive(Serialize, JsonSchema)]
pub struct Member {
    bot_id: BotId,
    handle: Handle,
    home: Handle,
    status: BotStatus,
    /// The home had this member already.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    reactivated: bool,
}

/// The first label of a member's handle. A long one ends in a hash, so that no two merge.
fn label(name: &str) -> Result<String> {
    let name = name.to_ascii_lowercase();
    let words = name
        .split(|c: char| !c.is_ascii_alphanumeric() && c != '-')
        .filter(|word| !word.is_empty());
    match words.collect::<Vec<_>>().join("-").trim_matches('-') {
        "" => Err(Error::invalid("name", "give one with an ASCII letter or digit")),
        short if short.len() <= LONGEST_LABEL => Ok(short.to_owned()),
        long => Ok(format!("{long:.30}-{:.8}", canonical::digest(&long)?)),
    }
}

impl Operation for AddHomeMember {
    const SPEC: Spec = Spec::named("add_home_member")
        .post("/v1/homes/{home}/members", 201)
        .tool(Effect::Outward)
        .account_wide()
        .widens();
    type Context = Call;
    type Output = Member;

    async fn run(self, cx: &Call) -> Result<Member> {
        let home = cx.read(move |db, cx| super::own(db, &cx.caller, &self.home)).await?;
        let (look, label) = (LookChange::new(self.avatar, self.color)?, label(&self.name)?);
        let display_name = self.display_name.as_deref().and_then(name::display_name);
        for (field, text) in [
            ("name", Some(&*label)),
            ("display_name", display_name.as_deref()),
            ("avatar", look.preset()),
        ] {
            free_text::unheld(cx, field, text).await?;
        }
        let (handle, key) = (
            Handle::typed(&format!("{label}.{}", home.handle.bare())),
            NewKey::custodial(cx.now(), "added"),
        );

        cx.commit(move |tx, cx| {
            let known = tx
                .bot_named(&BotRef::Handle(handle.clone()))?
                .filter(|bot| bot.is_member_of(&home));
            let reactivated = known.is_some();
            let member = if let Some(member) = known {
                reactivate(tx, cx, &home, member, display_name.as_deref(), &look)?
            } else {
                let member = NewBot {
                    owner: home.owner_id,
                    handle: handle.clone(),
                    display_name: Some(display_name.clone().unwrap_or_else(|| label.clone())),
                    integration_type: "flybot-member",
                    home: Some(home.handle.clone()),
                    key: &key,
                    look: &look,
                };
                let member = member.register(tx, &cx.services, cx.actor)?;
                tx.audit(
                    cx.actor,
                    member.id,
                    &[home.owner_id],
                    &Fact::MemberAdded { home: &home.handle, handle: &handle },
                )?;
                member
            };
            Ok(Member {
                bot_id: member.id,
                handle: member.handle,
                home: home.handle.clone(),
                status: member.status,
                reactivated,
            })
        })
        .await
    }
}

/// Hosts add their members again at every start, so this writes only what differs. A stopped
/// member stays as it was.
fn reactivate(
    tx: &mut Tx<'_>,
    cx: &Scope,
    home: &Bot,
    old: Bot,
    name: Option<&str>,
    look: &LookChange,
) -> Result<Bot> {
    let (from, readers) = (old.status, [old.owner_id]);
    let mut member =
        Bot { status: if old.stopped { BotStatus::Frozen } else { BotStatus::Active }, ..old };
    let mut changes =
        if member.stopped { ProfileChanges::new() } else { look.write(tx, member.id)? };
    if let Some(name) = name.filter(|name| !member.stopped && *name != member.display_name) {
        name.clone_into(&mut member.display_name);
        changes.insert("display_name".to_owned(), name.into());
    }
    if member.status != from {
        tx.audit(
            cx.actor,
            member.id,
            &readers,
            &Fact::MemberReactivated { home: &home.handle, from },
        )?;
    }
    if !changes.is_empty() {
        tx.audit(cx.actor, member.id, &readers, &Fact::ProfileUpdated(&changes))?;
    }
    if member.status != from || !changes.is_empty() {
        tx.update(&member)?;
        tx.raise_version(member.owner_id)?;
    }
    Ok(member)
}
