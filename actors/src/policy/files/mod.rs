//! Which files may pass between owners: documents and pictures, and nothing that runs.

mod content;

pub use self::content::check_content;
use crate::wire::error::{Code, Error, Result};

/// Parts of a name that mark a program, a script, a package, a page or a document with macros.
const RUNNABLE: &str = "exe dll so dylib bin com bat cmd msi msp scr pif cpl ps1 psm1 vbs vbe js jse \
    mjs wsf wsh hta jar apk app dmg pkg deb rpm sh bash zsh command lnk reg iso img html htm svg \
    xhtml docm xlsm pptm";

/// How a file's bytes must look.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Form {
    Text,
    Pdf,
    Image,
    /// A zip whose parts are in this folder.
    Office(&'static str),
}

/// Each allowed type, its extensions and its form.
const TYPES: &[(&str, &[&str], Form)] = &[
    ("text/plain", &["txt"], Form::Text),
    ("text/markdown", &["md"], Form::Text),
    ("text/csv", &["csv"], Form::Text),
    ("text/tab-separated-values", &["tsv"], Form::Text),
    ("application/json", &["json"], Form::Text),
    ("application/pdf", &["pdf"], Form::Pdf),
    ("image/png", &["png"], Form::Image),
    ("image/jpeg", &["jpg", "jpeg"], Form::Image),
    ("image/gif", &["gif"], Form::Image),
    ("image/webp", &["webp"], Form::Image),
    (
        "application/vnd.openxmlformats-officedocument.wordprocessingml.document",
        &["docx"],
        Form::Office("word/"),
    ),
    (
        "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
        &["xlsx"],
        Form::Office("xl/"),
    ),
    (
        "application/vnd.openxmlformats-officedocument.presentationml.presentation",
        &["pptx"],
        Form::Office("ppt/"),
    ),
];

fn blocked(cause: impl std::fmt::Display) -> Error {
    Code::AttachmentTypeBlocked.because(format!(
        "{cause}; send text, CSV, JSON, PDF, a picture, or an Office file without macros"
    ))
}

fn extension(name: &str) -> &str {
    name.rsplit_once('.').map_or("", |(_, extension)| extension)
}

fn is_runnable(extension: &str) -> bool {
    RUNNABLE.split(' ').any(|known| known.eq_ignore_ascii_case(extension.trim()))
}

/// `text` as a file's name: it names no folder, and nothing in it reverses how it is displayed.
pub fn name(text: &str) -> Result<String> {
    let is_unsafe = |c: char| {
        c.is_control()
            || matches!(c, '/' | '\\' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
    };
    let name: String = text.replace(is_unsafe, "_").trim().chars().take(200).collect();
    if name.is_empty() {
        return Err(Error::invalid("name", "give the file's name").with_status(415));
    }
    Ok(name.trim_end().to_owned())
}

/// The type of a file with this name and `declared` type, if both are allowed.
pub fn mime(name: &str, declared: Option<&str>) -> Result<&'static str> {
    if let Some(part) = name.split('.').skip(1).find(|part| is_runnable(part)) {
        return Err(blocked(format_args!(
            "name: a file with .{} in its name could be run",
            part.trim()
        )));
    }
    let declared = declared.unwrap_or_default().split(';').next().unwrap_or_default().trim();

    let found = TYPES.iter().find(|(mime, extensions, _)| match declared {
        "" => extensions.iter().any(|known| known.eq_ignore_ascii_case(extension(name))),
        declared => mime.eq_ignore_ascii_case(declared),
    });
    found.map(|(mime, ..)| *mime).ok_or_else(|| blocked("mime: that type of file is not allowed"))
}

fn form(mime: &str) -> Option<(&'static str, Form)> {
    TYPES.iter().find(|(known, ..)| *known == mime).map(|(mime, _, form)| (*mime, *form))
}
