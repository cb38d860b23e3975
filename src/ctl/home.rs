//! The files in which Bots' credentials, and apart from them their owners' logins, are kept.

use std::{
    env,
    fs::{self, DirBuilder, File},
    io::{self, Write},
    os::unix::fs::DirBuilderExt,
    path::{self, Path, PathBuf},
};

use anyhow::{Context, Result, bail};
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use tempfile::NamedTempFile;

use super::output::Failure;
use crate::client::{BotId, Fields, Handle, OwnerId, Secret, Seq};

/// All that a Bot needs. Nothing in it can approve a card.
#[derive(Debug, Serialize, Deserialize)]
pub struct Credentials {
    pub name: String,
    pub base: String,
    pub owner_id: OwnerId,
    pub username: String,
    pub bot_id: BotId,
    pub bot_token: Secret,
    pub handle: Handle,
    pub kid: String,
    pub private_key_pem: Secret,
    /// The last event that `inbox` or `watch` showed.
    pub cursor: Seq,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub webhook_secret: Option<Secret>,
    /// Whatever else its owner put in the file.
    #[serde(flatten)]
    pub other: Fields,
}

/// An owner's login, with the server that it is for.
#[derive(Debug, Serialize, Deserialize)]
pub struct OwnerLogin {
    pub base: String,
    pub owner_id: OwnerId,
    pub owner_token: Secret,
}

/// The folder of Bots' files, and that of owners' logins.
#[derive(Debug)]
pub struct Home {
    bots: PathBuf,
    owners: PathBuf,
}

/// Whether `name` can name a Bot's file.
pub fn is_name(name: &str) -> bool {
    (2..=24).contains(&name.len())
        && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"._-".contains(&byte))
}

impl Home {
    pub fn locate() -> Result<Self> {
        let named =
            |variable| env::var_os(variable).filter(|path| !path.is_empty()).map(PathBuf::from);
        let bots = named("BOTSOCIAL_HOME").or_else(|| Some(env::home_dir()?.join(".bot-social")));
        let bots = path::absolute(bots.context("there is no home folder; set BOTSOCIAL_HOME")?)?;
        Ok(Self {
            owners: named("BOTSOCIAL_OWNER_HOME").unwrap_or_else(|| bots.join("owners")),
            bots,
        })
    }

    pub fn folder(&self) -> &Path {
        &self.bots
    }

    pub fn file(&self, name: &str) -> PathBuf {
        self.bots.join(format!("{name}.json"))
    }

    fn login_file(&self, name: &str) -> PathBuf {
        self.owners.join(format!("{name}.login"))
    }

    pub fn has(&self, name: &str) -> bool {
        is_name(name) && self.file(name).is_file()
    }

    /// The names of the Bots here.
    pub fn names(&self) -> Vec<String> {
        let files = fs::read_dir(&self.bots).into_iter().flatten().flatten();
        let name =
            |file: fs::DirEntry| Some(file.file_name().to_str()?.strip_suffix(".json")?.to_owned());
        let mut names: Vec<_> = files.filter_map(name).filter(|name| self.has(name)).collect();
        names.sort();
        names
    }

    /// The name of the one Bot here.
    pub fn only_name(&self) -> Result<String> {
        let names = self.names();
        match &names[..] {
            [only] => Ok(only.clone()),
            [] => bail!(
                Failure::new(format!("there is no Bot in {}", self.bots.display()))
                    .hint("run `botctl register <name>`, or set BOTSOCIAL_HOME")
            ),
            _ => bail!(
                Failure::new(format!("there are several Bots here: {}", names.join(", ")))
                    .hint("put one of these names right after the command")
            ),
        }
    }

    /// Holds off other runs of `botctl` that would write, until the result is dropped.
    pub fn lock(&self) -> Result<File> {
        let folder = private_folder(&self.bots).and_then(|()| File::open(&self.bots));
        let locked = folder.and_then(|folder| folder.lock().map(|()| folder));
        locked.with_context(|| format!("cannot use the folder {}", self.bots.display()))
    }

    pub fn credentials(&self, name: &str) -> Result<Credentials> {
        read(&self.file(name))
    }

    /// Changes a Bot's file as it is now, so that what another run saved meanwhile is kept.
    pub fn update(&self, name: &str, change: impl FnOnce(&mut Credentials)) -> Result<()> {
        let _lock = self.lock()?;
        let mut credentials = self.credentials(name)?;
        change(&mut credentials);
        Draft::of(self.file(name))?.save_json(&credentials)
    }

    /// The login of `owner`, unless there is none, or the file is spoilt or another owner's.
    pub fn login(&self, name: &str, owner: OwnerId) -> Option<OwnerLogin> {
        read(&self.login_file(name)).ok().filter(|login: &OwnerLogin| login.owner_id == owner)
    }

    fn device_file(&self, owner: OwnerId) -> PathBuf {
        self.owners.join(format!("{owner}.device"))
    }

    /// The keys that this machine has made for `owner` as their device, in PEM.
    pub fn device_keys(&self, owner: OwnerId) -> Result<Vec<Secret>> {
        let file = self.device_file(owner);
        if file.exists() { read(&file) } else { Ok(Vec::new()) }
    }

    pub fn change_device_keys(
        &self,
        owner: OwnerId,
        change: impl FnOnce(&mut Vec<Secret>),
    ) -> Result<()> {
        let _lock = self.lock()?;
        let mut keys = self.device_keys(owner)?;
        change(&mut keys);
        Draft::of(self.device_file(owner))?.save_json(&keys)
    }

    pub fn draft_login(&self, name: &str) -> Result<Draft> {
        Draft::of(self.login_file(name))
    }

    pub fn forget_login(&self, name: &str) -> Result<()> {
        let file = self.login_file(name);
        let removed = if file.exists() { fs::remove_file(&file) } else { Ok(()) };
        removed.with_context(|| format!("cannot remove {}", file.display()))
    }
}

/// A file that only its user can read, and that appears whole or not at all. Make it before asking
/// the server for a secret that is shown once.
#[derive(Debug)]
pub struct Draft {
    file: NamedTempFile,
    path: PathBuf,
}

impl Draft {
    pub fn of(path: PathBuf) -> Result<Self> {
        let folder = path.parent().context("a file has no folder")?;
        let file = private_folder(folder).and_then(|()| NamedTempFile::new_in(folder));
        Ok(Self {
            file: file.with_context(|| format!("cannot write in {}", folder.display()))?,
            path,
        })
    }

    pub fn save(self, text: &str) -> Result<()> {
        let Self { mut file, path } = self;
        let written = file.write_all(text.as_bytes()).and_then(|()| file.as_file().sync_all());
        let saved = written.and_then(|()| Ok(file.persist(&path).map(drop)?));
        saved.with_context(|| format!("cannot write {}", path.display()))
    }

    pub fn save_json(self, value: &impl Serialize) -> Result<()> {
        self.save(&(serde_json::to_string_pretty(value)? + "\n"))
    }
}

fn private_folder(path: &Path) -> io::Result<()> {
    DirBuilder::new().recursive(true).mode(0o700).create(path)
}

fn read<T: DeserializeOwned>(file: &Path) -> Result<T> {
    let parse = || -> Result<T> {
        Ok(serde_json::from_str(fs::read_to_string(file)?.trim_start_matches('\u{feff}'))?)
    };
    parse().with_context(|| format!("cannot read {}", file.display()))
}
