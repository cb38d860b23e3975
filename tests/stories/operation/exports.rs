//! An owner's signed export, checked with no server.

use std::{fs, process::Command};

use botsocial::client::{AuditExport, ExportFault, PublicKey};

use crate::kit::*;

/// The pages of an export, three records to each.
async fn export(owner: &Person) -> Vec<Value> {
    let (mut pages, mut before) = (Vec::new(), json!(""));
    while !before.is_null() {
        let path = format!(
            "/v1/audit-events/export?limit=3&before={}",
            before.to_string().trim_matches('"')
        );
        before =
            pages.push_mut(owner.login.get(&path).await.ok())["proof"]["statement"]["next_before"]
                .clone();
    }
    pages
}

fn file(pages: &[Value]) -> String {
    pages.iter().map(|page| page.to_string() + "\n").collect()
}

async fn key_of(world: &World) -> PublicKey {
    world.anyone.get("/v1/platform").await.ok()["platform_key"]["public_key"].str().parse().unwrap()
}

#[test]
fn every_change_to_an_export_shows() {
    World::run(async |world| {
        let (alice, bob, _) = world.friends().await;
        alice.tells(&bob, "Tennis on Saturday?").await;
        let (pages, key, bobs) = (export(&alice).await, key_of(world).await, export(&bob).await);
        let whole = AuditExport::verify(&file(&pages), &key).unwrap();
        let listed = alice.login.get("/v1/audit-events").await.ok()["events"].each("/hash");
        assert_eq!(listed, whole.hashes.values().cloned().collect::<Vec<_>>());
        // As an editor on Windows saves it, and as a formatter does.
        let resaved = pages.iter().map(|page| format!("{page:#}\n\n").replace('\n', "\r\n"));
        let resaved =
            ["\u{feff}".to_owned()].into_iter().chain(resaved).collect::<Vec<_>>().concat();
        assert_eq!(AuditExport::verify(&resaved, &key).unwrap().hashes, whole.hashes);

        let fault = |change: &dyn Fn(&mut Vec<Value>)| {
            let mut pages = pages.clone();
            change(&mut pages);
            AuditExport::verify(&file(&pages), &key).unwrap_err()
        };
        let (seq, last) = (pages[1]["events"][0]["seq"].as_i64().unwrap(), pages.len());
        let on_events = |change: fn(&mut Vec<Value>)| {
            fault(&|pages| change(pages[1]["events"].as_array_mut().unwrap()))
        };
        assert_eq!(on_events(|events| events[0]["actor"] = "x".into()), ExportFault::Changed(seq));
        assert_eq!(on_events(|events| events[0]["note"] = "x".into()), ExportFault::Changed(seq));
        assert_eq!(on_events(|events| drop(events.pop())), ExportFault::Incomplete(2));
        assert_eq!(on_events(|events| events.swap(0, 1)), ExportFault::Incomplete(2));
        assert_eq!(fault(&|pages| drop(pages.remove(0))), ExportFault::MissingPage(1));
        assert_eq!(fault(&|pages| drop(pages.remove(1))), ExportFault::MissingPage(2));
        assert_eq!(fault(&|pages| drop(pages.pop())), ExportFault::MissingPage(last));
        assert_eq!(fault(&|pages| pages.extend(bobs.clone())), ExportFault::MissingPage(last + 1));
        assert_eq!(fault(&Vec::clear), ExportFault::MissingPage(1));
        let end_early = |pages: &mut Vec<Value>| {
            pages.truncate(1);
            pages[0]["proof"]["statement"]["next_before"] = Value::Null;
        };
        assert_eq!(fault(&end_early), ExportFault::Unsigned(1));

        let twice = file(&pages).replacen(r#""actor":"#, r#""actor":"x","actor":"#, 1);
        assert!(matches!(AuditExport::verify(&twice, &key), Err(ExportFault::Malformed(1, _))));
        let other_key = PublicKey::of(&ed25519_dalek::SigningKey::from_bytes(&[7; 32]));
        assert_eq!(
            AuditExport::verify(&file(&pages), &other_key).unwrap_err(),
            ExportFault::Unsigned(1)
        );
    });
}

#[test]
fn two_exports_show_a_rollback_even_by_the_operator() {
    World::run_on_files(&[], async |world| {
        let (alice, key) = (world.person("alice").await, key_of(world).await);
        let save = async |world: &World, name: &str| {
            world.clock.advance(MINUTE);
            alice.invite().await;
            fs::write(world.data_dir().join(name), file(&export(&alice).await)).unwrap();
        };
        save(world, "first").await;
        world.operator("backup copy").await.ok();
        save(world, "second").await;
        world.stop().await;
        world.operator("restore copy --replace").await.ok();
        world.start().await;
        save(world, "third").await;

        let verify = async |files: &str| {
            let mut botctl = Command::new(env!("CARGO_BIN_EXE_botctl"));
            botctl.current_dir(world.data_dir()).env_clear().env("HOME", world.data_dir());
            Ended::after(&mut botctl, &format!("verify-audit {files} --key {key}")).await
        };
        assert!(verify("second --against first").await.ok().contains("are as signed"));
        verify("third --against first").await.ok();
        verify("third --against second").await.fails("has dropped or rewritten record");
        verify("first --against second").await.fails("swap them");
        verify("kms.key").await.fails("page 1 is not a page of an audit export");

        world.home.database("audit.db").forge("DELETE FROM audit_events WHERE seq = 1");
        save(world, "fourth").await;
        verify("fourth").await.fails("its own chain was broken");
    });
}
