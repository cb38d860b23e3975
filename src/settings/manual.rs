//! The list of settings, read off their declarations.

use botsocial_actors::Limits;
use schemars::JsonSchema;
use serde_json::Value;

use super::Settings;

pub(super) const PREFIX: &str = "BOTSOCIAL_";

/// The settings whose variables do not begin with that.
const UNPREFIXED: &[&str] = &[
    "host",
    "port",
    "database_url",
    "nats_url",
    "public_base_url",
    "data_dir",
    "trust_proxy",
    "log",
    "webhook_debounce_seconds",
    "webhook_max_per_hour",
    "webhook_allow_private",
];

/// One setting.
pub(super) struct Setting {
    /// Its TOML table, if it is in one.
    table: Option<&'static str>,
    name: String,
    meaning: String,
    default: Value,
}

impl Setting {
    /// Every setting, in the order of declaration.
    pub fn all() -> impl Iterator<Item = Self> {
        let own = Self::of::<Settings>(None).into_iter().filter(|setting| setting.name != "limits");
        own.chain(Self::of::<Limits>(Some("limits")))
    }

    fn of<T: JsonSchema>(table: Option<&'static str>) -> Vec<Self> {
        let schema = schemars::schema_for!(T);
        let properties = schema.get("properties").and_then(Value::as_object).into_iter().flatten();
        let setting = |(name, schema): (&String, &Value)| Self {
            table,
            name: name.clone(),
            meaning: schema["description"].as_str().unwrap_or_default().to_owned(),
            default: schema["default"].clone(),
        };
        properties.map(setting).collect()
    }

    /// Its dotted path in a config file.
    pub fn key(&self) -> String {
        self.table.map_or_else(|| self.name.clone(), |table| format!("{table}.{}", self.name))
    }

    /// Its environment variable.
    pub fn variable(&self) -> String {
        let prefix = if UNPREFIXED.contains(&&*self.name) { "" } else { PREFIX };
        format!("{prefix}{}", self.name.to_ascii_uppercase())
    }
}

/// A config file that holds every default, with each setting's meaning and variable.
pub fn manual() -> String {
    let (mut paragraphs, mut table) = (Vec::new(), None);
    for setting in Setting::all() {
        if let Some(name) = setting.table.filter(|name| table.replace(*name) != Some(name)) {
            paragraphs.push(format!("[{name}]\n"));
        }
        let Setting { name, meaning, default, .. } = &setting;
        let value = if default.is_null() {
            format!("# {name} = \"\"")
        } else {
            format!("{name} = {default}")
        };
        paragraphs.push(format!(
            "# {}\n# Variable: {}\n{value}\n",
            meaning.replace('\n', "\n# "),
            setting.variable()
        ));
    }
    paragraphs.join("\n")
}
