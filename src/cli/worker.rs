//! `jipu worker`: recognition and annotation for a server elsewhere.

use std::process::ExitCode;

use super::serve::Threads;
use crate::cluster::{self, NatsArgs};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    nats: NatsArgs,
    #[command(flatten)]
    threads: Threads,
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    super::camera::quiet_libraries();
    cluster::work(&args.nats, args.threads.count()).map(|()| ExitCode::SUCCESS)
}
