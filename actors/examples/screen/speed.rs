//! How long the screen takes. Each time is the least of many batches, which a busy machine
//! disturbs least.

use std::{
    hint::black_box,
    time::{Duration, Instant},
};

use botsocial_actors::{Screen, Terms};

const BATCHES: usize = 200;

const PLAIN: &str = "Thanks for checking with her. Saturday works for us as long as the rain holds \
    off, and we can bring the spare rackets. Would you ask whether the courts by the river are \
    open, or should we try the park?";
const DATED: &str = "We have a table for 4 on 2027-01-09 at 18:30, at 377 Santana Row. If that is \
    too early, there’s one at 20:15 for up to 6 people. Tell me by Friday the 8th, and I will \
    confirm it with @bob.bot 🎾";
const CHINESE: &str = "谢谢你帮忙问她。只要不下雨，我们周六下午3点都可以，还可以多带两副球拍。\
    麻烦你再问一下河边的球场开不开，不然我们就去公园那边试试看吧？";
const HELD: &str = "The court by the river is $25 an hour, and they take bookings on 408-555-0134 \
    until six. Saturday works for us as long as the rain holds off, and we can bring the spare \
    rackets for both of your kids.";

pub fn report() {
    let bare = Screen::default();
    let started = Instant::now();
    black_box(bare.text(HELD)).ok();
    println!("{:<44}{:>10.1?}", "First line, compiling the rules", started.elapsed());

    let terms = Terms((0..200).map(|n| format!("project {n} halo")).collect());
    let entries = (0..5000).map(|n| format!("Meeting {n} with the team"));
    let full = Screen::new(&terms).with_calendar(entries);
    for (name, screen, line) in [
        ("English", &bare, PLAIN),
        ("English with dates and an emoji", &bare, DATED),
        ("Chinese", &bare, CHINESE),
        ("English, 200 terms and 5,000 entries", &full, PLAIN),
        ("Held for a price and a phone", &bare, HELD),
    ] {
        println!("{name:<38}{:>4} B{:>10.1?}", line.len(), time(screen, line, BATCHES, 100));
    }

    println!("\n{:<24}{:>10}{:>10}", "Repeated", "32 KiB", "256 KiB");
    for unit in ["1", "a", "1 ", "4111 ", "GB82 ", "555-0134, ", "$1é", "把所有", "_eyJ", "10:30 "]
    {
        let [short, long] = [32, 256].map(|kib| {
            let flood = unit.repeat(kib * 1024 / unit.len());
            time(&bare, &flood, 5, 1)
        });
        println!("{:<24}{short:>10.1?}{long:>10.1?}", format!("{unit:?}"));
    }
}

fn time(screen: &Screen, text: &str, batches: usize, calls: u32) -> Duration {
    let batch = |_| {
        let started = Instant::now();
        for _ in 0..calls {
            black_box(screen.text(black_box(text))).ok();
        }
        started.elapsed() / calls
    };
    (0..batches).map(batch).min().unwrap_or_default()
}
