use super::me::Identity;
use crate::{
    ops::{free_text, prelude::*},
    policy::screen::Terms,
    wire::{
        input::{Text, given, present},
        time::zone_name,
    },
};

const MOST_TERMS: usize = 200;

/// Changes the owner's settings. If any field is bad, none is written.
#[derive(Deserialize, JsonSchema)]
pub struct UpdateSettings {
    #[serde(default, deserialize_with = "present")]
    display_name: Option<String>,
    /// An IANA zone.
    timezone: Option<String>,
    /// Replaces the words that hold a line for the owner, in any case or spacing. At most 200.
    #[serde(default, deserialize_with = "present")]
    sensitive_terms: Option<Vec<Text<0, 200>>>,
}

impl Operation for UpdateSettings {
    const SPEC: Spec = Spec::named("update_settings").route(Method::Patch, "/v1/me", 200);
    type Context = Call;
    type Output = Identity;

    async fn run(self, cx: &Call) -> Result<Identity> {
        let display_name = free_text::display_name("display_name", self.display_name.as_deref())?;
        if self.display_name.is_some() && display_name.is_none() {
            return Err(Error::invalid("display_name", "give a name that is not blank"));
        }
        let timezone = given(self.timezone.as_deref()).map(zone_name).transpose()?;
        let terms =
            self.sensitive_terms.map(|terms| Terms(terms.into_iter().map(String::from).collect()));
        let sensitive_terms = terms.as_ref().map(|terms| terms.0.len());
        if sensitive_terms > Some(MOST_TERMS) {
            return Err(Error::invalid("sensitive_terms", format!("give at most {MOST_TERMS}")));
        }

        cx.commit(move |tx, cx| {
            let (mut owner, mut fields) = (tx.get(cx.caller.owner)?, Vec::new());
            set(&mut fields, "display_name", &mut owner.display_name, display_name.clone());
            set(&mut fields, "timezone", &mut owner.timezone, timezone.clone());
            set(&mut fields, "sensitive_terms", &mut owner.sensitive_terms, terms.clone());
            if !fields.is_empty() {
                tx.update(&owner)?;
                tx.raise_version(owner.id)?;
                let fact = Fact::OwnerSettingsUpdated { fields: &fields, sensitive_terms };
                tx.audit(cx.actor, owner.id, &[owner.id], &fact)?;
            }
            Identity::load(tx, cx)
        })
        .await
    }
}

/// Writes a setting that was given, and notes its name.
fn set<T>(written: &mut Vec<&'static str>, name: &'static str, setting: &mut T, given: Option<T>) {
    if let Some(value) = given {
        *setting = value;
        written.push(name);
    }
}
