//! A file is checked by its extension, its declared type and its content.

use super::{samples::*, scene::*};
use crate::kit::*;

const BLOCKED: &str = "attachment_type_blocked";

async fn declares(owner: &Person, name: &str, mime: &str, bytes: &[u8]) -> Answer {
    owner.login.post(UPLOADS, with(upload_of(name, bytes), "mime", mime)).await
}

#[test]
fn each_allowed_extension_gives_its_type() {
    World::run(async |world| {
        let alice = world.person("alice").await;
        for (name, bytes, mime) in [
            ("a.txt", NOTES, "text/plain"),
            ("a.pdf.md", b"# Plan", "text/markdown"),
            ("a.csv", b"a,b\n1,2\n", "text/csv"),
            ("a.tsv", b"a\tb\n", "text/tab-separated-values"),
            ("a.json", b"{}", "application/json"),
            ("a.PDF", PDF, "application/pdf"),
            ("a.png", PNG, "image/png"),
            ("a.jpg", JPEG, "image/jpeg"),
            ("a.jpeg", JPEG, "image/jpeg"),
            ("a.gif", GIF, "image/gif"),
            ("a.webp", WEBP, "image/webp"),
        ] {
            assert_eq!(uploads(&alice, name, bytes).await["mime"], mime);
        }
        for name in ["README", "txt", "a.zip", "a.doc", "a.txt.", "a.txt.gz"] {
            offers(&alice, name, NOTES).await.refused(415, BLOCKED);
        }
    });
}

#[test]
fn a_declared_type_is_normalised_and_must_be_allowed() {
    World::run(async |world| {
        let alice = world.person("alice").await;
        for (name, declared, mime) in [
            ("README", "Text/Markdown; charset=UTF-8", "text/markdown"),
            ("a.txt", "text/csv", "text/csv"),
            ("a.csv", "", "text/csv"),
        ] {
            assert_eq!(
                declares(&alice, name, declared, NOTES).await.ok()["attachment"]["mime"],
                mime
            );
        }
        for declared in ["text/html", "image/svg+xml", "application/octet-stream", "text/*"] {
            declares(&alice, "a.txt", declared, NOTES).await.refused(415, BLOCKED);
        }
    });
}

#[test]
fn a_runnable_extension_is_refused_anywhere_after_the_first_dot() {
    World::run(async |world| {
        let alice = world.person("alice").await;
        let runnable = "exe dll so dylib bin com bat cmd msi msp scr pif cpl ps1 psm1 vbs vbe js jse \
            mjs wsf wsh hta jar apk app dmg pkg deb rpm sh bash zsh command lnk reg iso img html htm \
            svg xhtml docm xlsm pptm";
        for part in runnable.split(' ') {
            for name in [format!("a.{part}"), format!("a.{}.txt", part.to_uppercase())] {
                declares(&alice, &name, "text/plain", NOTES).await.refused(415, BLOCKED);
            }
            offers(&alice, &format!("{part}.txt"), NOTES).await.with_status(201);
        }
        for name in [".exe", "a.bat.", "a.bat . "] {
            declares(&alice, name, "text/plain", NOTES).await.refused(415, BLOCKED);
        }
    });
}

#[test]
fn a_program_is_refused_under_any_name() {
    World::run(async |world| {
        let alice = world.person("alice").await;
        for start in "4d5a 2321 7f454c46 feedface feedfacf cefaedfe cffaedfe cafebabe".split(' ') {
            let program = [&hex::decode(start).unwrap(), PDF].concat();
            for name in ["a.txt", "a.pdf", "a.png", "a.docx"] {
                offers(&alice, name, &program).await.refused(415, BLOCKED);
            }
        }
    });
}

#[test]
fn a_renamed_archive_is_an_archive() {
    World::run(async |world| {
        let alice = world.person("alice").await;
        let zip = zipped(&[("inside.txt", "hello")]);
        let mut tar = vec![0; 1024];
        tar[..5].copy_from_slice(b"a.txt");
        tar[257..265].copy_from_slice(b"ustar\x0000");
        for archive in [
            &zip[..],
            &zip[..zip.len() / 2],
            &zipped(&[]),
            &tar,
            b"\x1f\x8b\x08\0\0\0\0\0\0\x03\x03\0",
            b"7z\xbc\xaf\x27\x1c\0\x04\0\0\0\0",
            b"Rar!\x1a\x07\x01\0\0\0\0\0",
            b"\xfd7zXZ\0\0\x04\xe6\xd6\xb4\x46",
            b"BZh91AY&SY\x19\x93\x9b\x6b\0\0\0\x01",
        ] {
            for name in ["a.txt", "a.json", "a.pdf", "a.jpg", "a.xlsx"] {
                offers(&alice, name, archive).await.refused(415, BLOCKED);
            }
        }
        for (name, cover) in [("a.txt", NOTES), ("a.pdf", PDF), ("a.png", PNG)] {
            offers(&alice, name, &[cover, &zip].concat()).await.refused(415, BLOCKED);
        }
    });
}

#[test]
fn a_pdf_or_a_picture_must_be_one_and_a_picture_gets_its_true_type() {
    World::run(async |world| {
        let alice = world.person("alice").await;
        let drawing = b"<svg xmlns='http://www.w3.org/2000/svg'/>";
        for (name, bytes) in
            [("a.pdf", NOTES), ("a.pdf", PNG), ("a.png", drawing), ("a.gif", PDF), ("a.txt", PNG)]
        {
            offers(&alice, name, bytes).await.refused(415, BLOCKED);
        }
        uploads(&alice, "a.png", JPEG).await.has(json!({ "name": "a.png", "mime": "image/jpeg" }));
    });
}

#[test]
fn text_passes_in_any_encoding_and_whatever_it_begins_with() {
    World::run(async |world| {
        let alice = world.person("alice").await;
        for text in [
            &b"BMI,age\n22,40\n"[..],
            b"ID3 tags to fix",
            b"PK is the key",
            b"\xef\xbb\xbfname,city\r\n",
            b"\xff\xfeh\0i\0",
            b"\xcd\xf8\xc7\xf2,caf\xe9",
            b"\x1b[31mfailed\x1b[0m\x0c",
            b"<html> is a tag",
        ] {
            assert_eq!(uploads(&alice, "a.csv", text).await["sha256"], sha256(text));
        }
    });
}
