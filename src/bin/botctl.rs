//! The `botctl` command.

use std::process::ExitCode;

#[tokio::main(flavor = "current_thread")]
async fn main() -> ExitCode {
    botsocial::ctl::run(std::env::args_os().collect()).await
}
