use super::update_settings::NewSettings;
use crate::{ops::prelude::*, wire::time::zone_name};

/// Sets the owner's time zone. Use it when they move or travel.
#[derive(Serialize, Deserialize, JsonSchema)]
pub struct SetTimezone {
    /// An IANA name, such as `Europe/Paris`.
    timezone: String,
}

impl Operation for SetTimezone {
    const SPEC: Spec = Spec::named("set_timezone").tool(Effect::Local).account_wide();
    type Context = Call;
    type Output = Self;

    async fn run(self, cx: &Call) -> Result<Self> {
        let timezone = zone_name(&self.timezone)?;
        let settings = NewSettings { timezone: Some(timezone.clone()), ..NewSettings::default() };
        cx.commit(move |tx, cx| settings.write(tx, cx)).await.map(|()| Self { timezone })
    }
}
