//! Running the same work on several threads, each with its own random numbers.

use anyhow::{Result, anyhow};

pub(super) fn on_threads(
    threads: u32,
    seed: Option<u64>,
    work: impl Fn(fastrand::Rng) -> Result<()> + Sync,
) -> Result<()> {
    let work = &work;
    let mut seeds = seed.map_or_else(fastrand::Rng::new, fastrand::Rng::with_seed);
    std::thread::scope(|scope| {
        let start = |_| {
            let rng = seeds.fork();
            scope.spawn(move || work(rng))
        };
        let threads: Vec<_> = (0..threads).map(start).collect();
        threads.into_iter().try_for_each(|thread| {
            thread
                .join()
                .unwrap_or_else(|_| Err(anyhow!("a game failed")))
        })
    })
}
