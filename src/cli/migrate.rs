//! `botsocial migrate`.

use anyhow::{Context, Result, ensure};
use botsocial_actors::{Clock, Faults, Stopped};

use super::audit;
use crate::{Settings, data_dir::DataDir, progress};

pub async fn run(settings: &Settings) -> Result<()> {
    let layout = settings.layout()?;
    ensure!(layout.postgres.is_some(), "set database_url and nats_url, to say where the data goes");
    layout.files().check_in_use()?;
    let _lock = DataDir::borrow(settings)?;
    let data =
        Stopped::new(settings.platform(layout.clone(), Clock::system(), Faults::default())?);
    let (rows, asides) =
        data.move_to_postgres(progress::in_parts("Moving")).await.context("cannot migrate")?;
    println!(
        "PostgreSQL holds all {rows} rows and the attachments. Each was read back and compared."
    );
    for aside in asides {
        println!("The old files are in {}; delete that when you are sure.", aside.display());
    }
    println!("Give every node this server's master key.");
    println!("{}", audit::verify(&layout, &layout.platform_key().await?)?);
    Ok(())
}
