//! Measures the outbound screen: its speed, and its accuracy if given the folder of public data.
//!
//! ```sh
//! cargo run --release -p botsocial-actors --example screen -- ../shared/data
//! ```

mod accuracy;
mod speed;

use std::{env, io, path::Path};

use self::accuracy::Rows;

fn main() -> io::Result<()> {
    speed::report();
    let Some(folder) = env::args_os().nth(1) else {
        println!("\nFor accuracy, name the folder that holds pii.jsonl and ordinary-talk.jsonl.");
        return Ok(());
    };
    for rows in [Rows::Tuning, Rows::HeldOut] {
        println!("\n{rows:?} rows");
        for figure in accuracy::measure(Path::new(&folder), rows)? {
            println!("{figure}");
        }
    }
    Ok(())
}
