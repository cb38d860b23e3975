//! Giving freed memory back to the system.

use std::time::Duration;

const EVERY: Duration = Duration::from_secs(10);

/// Runs on each thread that allocates much. The allocator tidies a thread's memory only while that
/// thread allocates, so a server that has gone quiet would stay as large as it was at its busiest.
pub async fn keep_releasing() {
    loop {
        tokio::time::sleep(EVERY).await;
        mimalloc::collect(false);
    }
}
