//! Merging settings from a profile, a TOML file, an env file and the environment.

use std::{collections::HashMap, env, fs, path::PathBuf};

use anyhow::{Context, Result, ensure};
use config::{Config, File, FileFormat};

use super::{
    Settings,
    manual::{PREFIX, Setting},
};

const ENV_FILE: &str = "BOTSOCIAL_ENV_FILE";

/// A built-in set of settings.
#[derive(Debug, Clone, Copy, clap::ValueEnum)]
pub enum Profile {
    /// Lifts quotas and rate limits, and makes password hashing cheap. Never for real accounts.
    Loadtest,
}

impl Profile {
    fn toml(self) -> &'static str {
        match self {
            Self::Loadtest => include_str!("../../config/loadtest.toml"),
        }
    }
}

/// The sources of settings. Each overrides those before it, and all override the defaults.
#[derive(Debug, Default)]
pub struct Layers {
    /// A built-in set.
    pub profile: Option<Profile>,
    /// A TOML file.
    pub file: Option<PathBuf>,
    /// Variables by name. An empty one is as good as unset.
    pub variables: HashMap<String, String>,
}

impl Layers {
    /// Adds this process's environment, over the env file that it names or `botsocial.env`.
    pub fn gather(profile: Option<Profile>, file: Option<PathBuf>) -> Result<Self> {
        let mut variables = HashMap::new();
        let usual = Some(PathBuf::from("botsocial.env")).filter(|usual| usual.exists());
        if let Some(path) = env::var_os(ENV_FILE).map(PathBuf::from).or(usual) {
            let unreadable = || format!("cannot read {}", path.display());
            // The parser would read lines that end in a bare CR as one, and drop all but the first.
            let text = fs::read_to_string(&path)
                .with_context(unreadable)?
                .replace("\r\n", "\n")
                .replace('\r', "\n");
            let pairs = dotenvy::from_read_iter(text.trim_start_matches('\u{feff}').as_bytes());
            variables = pairs.collect::<Result<_, _>>().with_context(unreadable)?;
            variables
                .keys()
                .try_for_each(|name| check_name(name))
                .with_context(|| format!("bad setting in {}", path.display()))?;
        }
        for name in Setting::all().map(|setting| setting.variable()) {
            let mistaken = format!("{PREFIX}{name}");
            ensure!(env::var_os(&mistaken).is_none(), "bad setting: write {mistaken} as {name}");
            match env::var(&name) {
                Ok(value) if !value.is_empty() => drop(variables.insert(name, value)),
                Ok(_) | Err(env::VarError::NotPresent) => {}
                Err(cause) => return Err(cause).context(name),
            }
        }
        Ok(Self { profile, file, variables })
    }

    /// The settings. A bad one is an error that names it, and where it came from.
    pub fn merge(self) -> Result<Settings> {
        let mut builder = Config::builder();
        if let Some(profile) = self.profile {
            builder = builder.add_source(File::from_str(profile.toml(), FileFormat::Toml));
        }
        if let Some(file) = self.file {
            builder = builder.add_source(File::from(file).format(FileFormat::Toml));
        }
        for setting in Setting::all() {
            let name = setting.variable();
            if let Some(value) = self
                .variables
                .get(&name)
                .map(|value| value.trim())
                .filter(|value| !value.is_empty())
            {
                builder =
                    builder.set_override(setting.key(), config::Value::new(Some(&name), value))?;
            }
        }
        builder.build().and_then(Config::try_deserialize).context("bad setting")
    }
}

/// Refuses a name in an env file that is meant as a setting and is none, since `SIGNUP=closed` must not
/// leave sign-up open. Other programs' variables may be there too.
fn check_name(name: &str) -> Result<()> {
    let upper = name.to_ascii_uppercase();
    let bare = |name: &str| name.strip_prefix(PREFIX).unwrap_or(name).to_owned();
    let mut known = Setting::all().map(|setting| setting.variable()).chain([ENV_FILE.to_owned()]);
    match known.find(|known| bare(known) == bare(&upper)) {
        Some(known) => ensure!(known == name, "write {name} as {known}"),
        None => ensure!(!upper.starts_with(PREFIX), "there is no {name}; see `botsocial config`"),
    }
    Ok(())
}
