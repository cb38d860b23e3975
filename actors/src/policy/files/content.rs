//! Whether a file is what it says it is.

use std::io::{Cursor, Read};

use infer::MatcherType;
use roxmltree::Node;
use zip::ZipArchive;

use super::{Form, blocked, extension, form, is_runnable};
use crate::wire::error::Result;

/// How Windows, Unix, macOS and Java programs begin.
const PROGRAMS: &[&[u8]] = &[
    b"MZ",
    b"#!",
    b"\x7fELF",
    b"\xfe\xed\xfa\xce",
    b"\xfe\xed\xfa\xcf",
    b"\xce\xfa\xed\xfe",
    b"\xcf\xfa\xed\xfe",
    b"\xca\xfe\xba\xbe",
];

/// Each part of a zip costs memory before any is read.
const MOST_PARTS: usize = 10_000;
const LARGEST_MANIFEST: u64 = 2 << 20;

/// Words in the name or type of an Office part that runs, or that can hold anything at all.
const ACTIVE: &[&str] =
    &["vbaproject", "vbadata", "macroenabled", "macrosheet", "activex", "oleobject"];

/// Extensions of archives, and of the Office formats that can have macros.
const CONTAINERS: &str = "zip 7z rar gz tgz bz2 xz zst tar cab doc dot xls xlt ppt pps xlsb xlam dotm \
    xltm potm ppsm ppam sldm";

type Zip<'a> = ZipArchive<Cursor<&'a [u8]>>;

/// The type of `bytes`, if they fit the allowed type `mime`. A picture that was saved under another
/// picture's extension gets its true type.
pub fn check_content(mime: &str, bytes: &[u8]) -> Result<&'static str> {
    if PROGRAMS.iter().any(|start| bytes.starts_with(start)) {
        return Err(blocked("content: it is a program or a script"));
    }
    let mismatch = || blocked(format_args!("content: it is not {mime}"));
    let (declared, expected) = form(mime).ok_or_else(mismatch)?;
    // A zip is read from its end, so one opens whatever is put in front of it.
    match (expected, open_zip(bytes)?) {
        (Form::Office(folder), Some(zip)) => check_office(zip, declared, folder).map(|()| declared),
        (_, Some(_)) => Err(blocked("content: it is an archive")),
        (Form::Text, None) if !is_binary_format(bytes) => Ok(declared),
        (Form::Pdf, None)
            if memchr::memmem::find(start(bytes), b"%PDF").is_some()
                && !is_other_than_pdf(bytes) =>
        {
            Ok(declared)
        }
        (Form::Image, None) => {
            let found = infer::get(bytes).and_then(|kind| form(kind.mime_type()));
            found
                .filter(|(_, form)| *form == Form::Image)
                .map(|(mime, _)| mime)
                .ok_or_else(mismatch)
        }
        _ => Err(mismatch()),
    }
}

fn start(bytes: &[u8]) -> &[u8] {
    &bytes[..bytes.len().min(1024)]
}

/// Prose can begin with a format's letters, as `BMI` does with a bitmap's, but has no such control bytes.
fn is_binary_format(bytes: &[u8]) -> bool {
    let is_utf16 = bytes.starts_with(b"\xff\xfe") || bytes.starts_with(b"\xfe\xff");
    let has_controls = start(bytes).iter().any(|byte| matches!(byte, 0..=8 | 14..=26 | 28..=31));
    !is_utf16
        && has_controls
        && infer::get(bytes).is_some_and(|kind| kind.matcher_type() != MatcherType::Text)
}

fn is_other_than_pdf(bytes: &[u8]) -> bool {
    infer::get(bytes).is_some_and(|kind| kind.extension() != "pdf")
}

fn open_zip(bytes: &[u8]) -> Result<Option<Zip<'_>>> {
    match memchr::memmem::find_iter(bytes, b"PK\x01\x02").take(MOST_PARTS + 1).count() {
        0 => Ok(None),
        1..=MOST_PARTS => Ok(ZipArchive::new(Cursor::new(bytes)).ok()),
        _ => Err(blocked("content: it is an archive of too many parts")),
    }
}

fn check_office(mut zip: Zip<'_>, mime: &str, folder: &str) -> Result<()> {
    let impostor = || blocked("content: it is an archive, and not that kind of Office file");
    let names: Vec<_> =
        zip.file_names_raw().map(|name| String::from_utf8_lossy(name).to_lowercase()).collect();
    let mut manifest = String::new();
    let part = zip.by_name("[Content_Types].xml").map_err(|_| impostor())?;
    part.take(LARGEST_MANIFEST).read_to_string(&mut manifest).map_err(|_| impostor())?;
    let manifest = roxmltree::Document::parse(&manifest).map_err(|_| impostor())?;

    // A part can have any name, and then only the manifest says what it is. Some programs declare
    // types for extensions that no part has.
    let is_used = |node: &Node<'_, '_>| {
        let declared = node.attribute("Extension");
        declared.is_none_or(|declared| {
            names.iter().any(|name| declared.eq_ignore_ascii_case(extension(name)))
        })
    };
    let types: Vec<_> = (manifest.descendants().filter(is_used))
        .filter_map(|node| node.attribute("ContentType"))
        .map(str::to_lowercase)
        .collect();
    if names.iter().chain(&types).any(|text| ACTIVE.iter().any(|word| text.contains(word))) {
        return Err(blocked("content: it holds macros or embedded objects"));
    }
    // Office itself stores printer settings as `.bin`, and drawings as `.svg`.
    let is_stowaway = |name: &String| match extension(name) {
        "svg" => false,
        "bin" => !name.contains("/printersettings/"),
        other => is_runnable(other) || CONTAINERS.split(' ').any(|known| known == other),
    };
    if names.iter().any(is_stowaway) {
        return Err(blocked(
            "content: it holds a program, an archive or a document that can have macros",
        ));
    }
    let is_genuine = types.contains(&format!("{mime}.main+xml"))
        && names.iter().any(|name| name.starts_with(folder));
    if is_genuine { Ok(()) } else { Err(impostor()) }
}
