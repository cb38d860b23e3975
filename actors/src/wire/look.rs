//! A Bot's avatar and colour.

use std::sync::LazyLock;

use base64::{Engine, engine::general_purpose::STANDARD};
use regex::Regex;

use super::{
    error::{Code, Result},
    words,
};

const LARGEST_IMAGE: usize = 64 * 1024;
const LARGEST_SIDE: u32 = 1024;

words! {
    /// The forms that an avatar takes.
    AvatarKind {
        /// The name of a picture that the client has.
        Preset = "preset",
        /// One emoji.
        Emoji = "emoji",
        /// A PNG, JPEG or WebP as a data URL.
        Image = "image",
    }
}

impl AvatarKind {
    /// The kind of an avatar that has passed [`avatar`].
    pub fn of(avatar: &str) -> Self {
        match avatar {
            _ if avatar.starts_with("data:") => Self::Image,
            _ if avatar.is_ascii() => Self::Preset,
            _ => Self::Emoji,
        }
    }
}

/// `text`, if it is an avatar.
pub fn avatar(text: &str) -> Result<String> {
    static PRESET_OR_EMOJI: LazyLock<Regex> = LazyLock::new(|| {
        let picture = r"\p{Extended_Pictographic}[\u{fe0f}\p{Emoji_Modifier}\u{e0020}-\u{e007f}]*";
        let others = r"[a-z0-9][a-z0-9_-]{0,31}|\p{Regional_Indicator}{2}|[0-9#*]\u{fe0f}?\u{20e3}";
        Regex::new(&format!(r"^(?:{others}|{picture}(?:\u{{200d}}{picture})*)$"))
            .expect("the pattern is valid")
    });
    let text = text.trim();
    let is_valid = match AvatarKind::of(text) {
        AvatarKind::Image => is_image(text),
        AvatarKind::Emoji => text.encode_utf16().count() <= 20 && PRESET_OR_EMOJI.is_match(text),
        AvatarKind::Preset => PRESET_OR_EMOJI.is_match(text),
    };
    is_valid.then(|| text.to_owned()).ok_or_else(|| {
        Code::InvalidAvatar.because(
            "avatar: give a preset's lowercase name, one emoji, or a base64 data URL of at most 64 KiB \
             holding a PNG (at most 1024×1024), JPEG or WebP",
        )
    })
}

fn is_image(url: &str) -> bool {
    let parts = url.strip_prefix("data:image/").and_then(|rest| rest.split_once(";base64,"));
    let Some((kind, Ok(bytes))) = parts
        .filter(|_| url.len() <= LARGEST_IMAGE)
        .map(|(kind, data)| (kind, STANDARD.decode(data)))
    else {
        return false;
    };
    let fits = |at: usize| {
        bytes
            .get(at..)
            .and_then(<[u8]>::first_chunk)
            .is_some_and(|side| u32::from_be_bytes(*side) <= LARGEST_SIDE)
    };
    match kind {
        "png" => bytes.starts_with(b"\x89PNG\r\n\x1a\n") && fits(16) && fits(20),
        "jpeg" => bytes.starts_with(b"\xff\xd8\xff"),
        "webp" => bytes.starts_with(b"RIFF") && bytes.get(8..12) == Some(b"WEBP"),
        _ => false,
    }
}

/// `text` in lowercase, if it is a colour.
pub fn color(text: &str) -> Result<String> {
    let is_rgb =
        |digits: &&str| digits.len() == 6 && digits.bytes().all(|digit| digit.is_ascii_hexdigit());
    let digits = text.trim().strip_prefix('#').filter(is_rgb);
    let digits = digits.ok_or_else(|| Code::InvalidColor.because("color: expected #rrggbb"))?;
    Ok(format!("#{}", digits.to_ascii_lowercase()))
}
