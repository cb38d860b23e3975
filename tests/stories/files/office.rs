//! Looking inside Office files.

use super::{samples::*, scene::*};
use crate::kit::*;

async fn is_refused(owner: &Person, name: &str, bytes: &[u8]) -> bool {
    let answer = offers(owner, name, bytes).await;
    answer.outcome.is_err_and(|error| error["code"] == "attachment_type_blocked")
}

#[test]
fn each_kind_passes_as_itself_and_as_no_other() {
    World::run(async |world| {
        let alice = world.person("alice").await;
        for (kind, other) in [(WORD, EXCEL), (EXCEL, POWERPOINT), (POWERPOINT, WORD)] {
            let bytes = kind.with_parts(&[]);
            assert_eq!(uploads(&alice, kind.name, &bytes).await["mime"], kind.mime());
            assert!(is_refused(&alice, other.name, &bytes).await);
            assert!(is_refused(&alice, "plan.txt", &bytes).await);
            assert!(is_refused(&alice, kind.name, NOTES).await);
        }
    });
}

#[test]
fn what_office_itself_stores_passes() {
    World::run(async |world| {
        let alice = world.person("alice").await;
        let usual = [
            "ppt/printerSettings/printerSettings1.bin",
            "ppt/media/image1.svg",
            "ppt/embeddings/Microsoft_Excel_Worksheet.xlsx",
            "docProps/thumbnail.jpeg",
        ];
        offers(&alice, POWERPOINT.name, &POWERPOINT.with_parts(&usual)).await.with_status(201);
        let marked = format!("\u{feff}{}", WORD.manifest(""));
        offers(&alice, WORD.name, &WORD.of(&marked, &[])).await.with_status(201);
    });
}

/// The `xlsx` package of npm declares this in every workbook that it writes.
#[test]
fn a_type_that_no_part_has_is_no_macro() {
    World::run(async |world| {
        let alice = world.person("alice").await;
        let manifest = EXCEL.manifest(
            r#"<Default Extension="bin" ContentType="application/vnd.ms-excel.sheet.binary.macroEnabled.main"/>"#,
        );
        offers(&alice, EXCEL.name, &EXCEL.of(&manifest, &[])).await.with_status(201);
    });
}

#[test]
fn macros_are_found_by_the_name_of_a_part() {
    World::run(async |world| {
        let alice = world.person("alice").await;
        for (kind, part) in [
            (WORD, "word/vbaProject.bin"),
            (WORD, "word/activeX/activeX1.xml"),
            (WORD, "word/embeddings/oleObject1.bin"),
            (EXCEL, "xl/VBAPROJECT.BIN"),
            (EXCEL, "xl/macrosheets/sheet1.xml"),
            (POWERPOINT, "ppt/vbaProject.bin"),
        ] {
            assert!(is_refused(&alice, kind.name, &kind.with_parts(&[part])).await, "{part}");
        }
    });
}

#[test]
fn macros_under_another_name_are_found_by_their_type() {
    World::run(async |world| {
        let alice = world.person("alice").await;
        for element in [
            r#"<Override PartName="/word/a.dat" ContentType="application/vnd.ms-office.vbaProject"/>"#,
            r#"<Default Extension="DAT" ContentType="application/vnd.ms-office.vbaProject"/>"#,
            r#"<Default Extension="dat" ContentType="application/vnd.ms-office.&#118;baProject"/>"#,
        ] {
            let bytes = WORD.of(&WORD.manifest(element), &["word/a.dat"]);
            assert!(is_refused(&alice, WORD.name, &bytes).await, "{element}");
        }
        let renamed = WORD
            .manifest("")
            .replace(&WORD.mime(), "application/vnd.ms-word.document.macroEnabled");
        assert!(is_refused(&alice, WORD.name, &WORD.of(&renamed, &[])).await);
    });
}

#[test]
fn an_archive_dressed_as_a_document_is_an_archive() {
    World::run(async |world| {
        let alice = world.person("alice").await;
        let endless = WORD.manifest(&" ".repeat(3 * MIB));
        for parts in [
            &[(WORD.main, "<d/>")][..],
            &[(MANIFEST, "not XML"), (WORD.main, "<d/>")],
            &[(MANIFEST, &endless), (WORD.main, "<d/>")],
            &[(MANIFEST, &WORD.manifest("")), ("holiday.txt", "hello")],
            &[(MANIFEST, "<Types/>"), ("word/holiday.txt", "hello")],
        ] {
            assert!(is_refused(&alice, WORD.name, &zipped(parts)).await, "{:?}", parts.last());
        }
    });
}

#[test]
fn a_document_carries_no_program_archive_or_macro_document() {
    World::run(async |world| {
        let alice = world.person("alice").await;
        for extension in ["exe", "JS", "bin", "xlsm", "zip", "7z", "xls", "doc", "xlsb", "dotm"] {
            let bytes = WORD.with_parts(&[&format!("word/embeddings/a.{extension}")]);
            assert!(is_refused(&alice, WORD.name, &bytes).await, "{extension}");
        }
    });
}
