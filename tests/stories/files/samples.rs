//! The least bytes that make a file of each kind.

use std::io::{Cursor, Write};

use zip::{ZipWriter, write::SimpleFileOptions};

pub const PDF: &[u8] = b"%PDF-1.7\n1 0 obj\n<< /Type /Catalog >>\nendobj\n%%EOF\n";
pub const PNG: &[u8] = b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\x01\0\0\0\x01\x08\x06\0\0\0";
pub const JPEG: &[u8] = b"\xff\xd8\xff\xe0\0\x10JFIF\0\x01\x01\0\0\x01\0\x01\0\0\xff\xd9";
pub const GIF: &[u8] = b"GIF89a\x01\0\x01\0\0\0\0;";
pub const WEBP: &[u8] =
    b"RIFF\x1a\0\0\0WEBPVP8L\r\0\0\0/\0\0\0\x10\x07\x10\x11\x11\x88\x88\xfe\x07\0";

pub const MANIFEST: &str = "[Content_Types].xml";

/// A zip of these names and contents.
pub fn zipped(parts: &[(&str, &str)]) -> Vec<u8> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content) in parts {
        zip.start_file(name, SimpleFileOptions::default()).unwrap();
        zip.write_all(content.as_bytes()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

pub struct Office {
    pub name: &'static str,
    /// The part that holds the document.
    pub main: &'static str,
    kind: &'static str,
}

pub const WORD: Office =
    Office { name: "plan.docx", main: "word/document.xml", kind: "wordprocessingml.document" };
pub const EXCEL: Office =
    Office { name: "plan.xlsx", main: "xl/workbook.xml", kind: "spreadsheetml.sheet" };
pub const POWERPOINT: Office =
    Office { name: "plan.pptx", main: "ppt/presentation.xml", kind: "presentationml.presentation" };

impl Office {
    pub fn mime(&self) -> String {
        format!("application/vnd.openxmlformats-officedocument.{}", self.kind)
    }

    /// Its manifest, with `more` elements in it.
    pub fn manifest(&self, more: &str) -> String {
        format!(
            r#"<?xml version="1.0" encoding="UTF-8" standalone="yes"?>
            <Types xmlns="http://schemas.openxmlformats.org/package/2006/content-types">
              <Default Extension="xml" ContentType="application/xml"/>
              <Override PartName="/{}" ContentType="{}.main+xml"/>{more}
            </Types>"#,
            self.main,
            self.mime()
        )
    }

    /// A file with this manifest, its main part and `more` parts.
    pub fn of(&self, manifest: &str, more: &[&str]) -> Vec<u8> {
        let mut parts = vec![(MANIFEST, manifest), ("_rels/.rels", "<r/>"), (self.main, "<d/>")];
        parts.extend(more.iter().map(|name| (*name, "part")));
        zipped(&parts)
    }

    pub fn with_parts(&self, more: &[&str]) -> Vec<u8> {
        self.of(&self.manifest(""), more)
    }
}
