//! A commit whose sync overlaps the next batch is shown to nobody until it has been published.

use std::sync::mpsc;

use futures_util::{FutureExt, future::join_all};
use parking_lot::Mutex;

use super::*;
use crate::wire::id::Seq;

/// Says where each commit ends, and holds it there until it is let go.
struct Turnstile(mpsc::Sender<Seq>, Mutex<mpsc::Receiver<()>>);

impl Observer for Turnstile {
    fn committed(&self, commit: &Commit) {
        self.0.send(commit.head).unwrap();
        self.1.lock().recv().unwrap();
    }
}

/// `work`, which has begun and cannot end yet.
fn begun<F: Future>(work: F) -> std::pin::Pin<Box<F>> {
    let mut work = Box::pin(work);
    assert!(work.as_mut().now_or_never().is_none());
    work
}

#[test]
fn in_a_crowd_the_next_batch_is_applied_meanwhile_but_no_answer_or_read_gets_ahead() {
    let folder = tempfile::tempdir().unwrap();
    let place = Location::File(folder.path().join("test.db"));
    let mut db = Db::open(&place, Purpose::Writing).unwrap();
    db.0.batch_execute("CREATE TABLE head (seq); INSERT INTO head VALUES (0)").unwrap();
    let ((reached, heads), (go, gone)) = (mpsc::channel(), mpsc::channel());
    let observers: Vec<Arc<dyn Observer>> = vec![Arc::new(Turnstile(reached, gone.into()))];

    actix::System::new().block_on(async {
        let threads = Threads::default();
        let store =
            Store::open(place, observers, &threads, Clock::system(), Faults::default()).unwrap();
        let step = || begun(store.commit(|tx| Ok(tx.next_seq())));
        let first = step();
        assert_eq!(heads.recv(), Ok(1));
        let crowd: Vec<_> = (0..20).map(|_| step()).collect();
        go.send(()).unwrap();
        assert_eq!(heads.recv(), Ok(21));
        let mut overlapped = step();
        go.send(()).unwrap();
        assert_eq!(heads.recv(), Ok(22));

        let (tell, told) = mpsc::channel();
        let say = tell.clone();
        let refusal = move |_: &mut Tx<'_>| {
            say.send(0).unwrap();
            Err::<(), _>(Error::overloaded())
        };
        let mut refused = begun(store.commit(refusal));
        assert_eq!(told.recv(), Ok(0), "the writer is not held up");
        let mut read =
            begun(store.read(move |db| db.head().inspect(|head| tell.send(*head).unwrap())));
        assert_eq!(told.recv(), Ok(22), "SQLite shows it already");
        for _ in 0..1_000 {
            std::thread::yield_now();
            assert!(overlapped.as_mut().now_or_never().is_none());
            assert!(refused.as_mut().now_or_never().is_none());
            assert!(read.as_mut().now_or_never().is_none());
        }

        go.send(()).unwrap();
        assert_eq!([first.await, overlapped.await, read.await].map(Result::unwrap), [1, 22, 22]);
        assert!(refused.await.is_err() && join_all(crowd).await.iter().all(Result::is_ok));
        threads.stop();
    });
}
