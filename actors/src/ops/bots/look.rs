//! Reading and changing how a Bot looks.

use crate::{
    ops::prelude::*,
    store::Look,
    wire::{
        canonical,
        fact::ProfileChanges,
        input::Patch,
        look::{self, AvatarKind},
    },
};

/// How a Bot looks.
#[derive(Serialize, JsonSchema)]
pub struct LookView {
    /// A preset's name, an emoji, or an image as a data URL.
    avatar: Option<String>,
    avatar_kind: Option<AvatarKind>,
    /// `#rrggbb`.
    color: Option<String>,
    avatar_updated_at: Option<Timestamp>,
}

impl LookView {
    pub fn load(db: &mut Db, bot: BotId) -> Result<Self> {
        db.look_of(bot).map(Self::from)
    }

    pub fn without_image(db: &mut Db, bot: BotId) -> Result<Self> {
        let look = Self::from(db.light_look_of(bot)?);
        Ok(Self {
            avatar: look.avatar.filter(|_| look.avatar_kind != Some(AvatarKind::Image)),
            ..look
        })
    }
}

impl From<Look> for LookView {
    fn from(Look { avatar, color, avatar_updated_at }: Look) -> Self {
        Self {
            avatar_kind: avatar.as_deref().map(AvatarKind::of),
            avatar,
            color,
            avatar_updated_at,
        }
    }
}

/// A checked change to a look.
#[derive(Default)]
pub struct LookChange {
    avatar: Patch<String>,
    color: Patch<String>,
}

impl LookChange {
    pub fn new(avatar: Patch<String>, color: Patch<String>) -> Result<Self> {
        Ok(Self { avatar: avatar.checked(look::avatar)?, color: color.checked(look::color)? })
    }

    /// The name of a preset, which is free text that other owners see.
    pub fn preset(&self) -> Option<&str> {
        self.avatar
            .value()
            .map(String::as_str)
            .filter(|avatar| AvatarKind::of(avatar) == AvatarKind::Preset)
    }

    /// Writes it, and returns what the audit log may say of it.
    pub fn write(&self, tx: &mut Tx<'_>, bot: BotId) -> Result<ProfileChanges> {
        let (mut look, mut changes) = (tx.look_of(bot)?, ProfileChanges::new());
        if self.avatar.apply(&mut look.avatar) {
            look.avatar_updated_at = Some(tx.now());
            let digest = look.avatar.as_ref().map(canonical::digest).transpose()?;
            changes
                .insert("avatar".to_owned(), digest.as_deref().map(|digest| &digest[..12]).into());
        }
        if self.color.apply(&mut look.color) {
            changes.insert("color".to_owned(), look.color.clone().into());
        }
        if !changes.is_empty() {
            tx.set_look(bot, &look)?;
        }
        Ok(changes)
    }
}
