//! The command line: a file per subcommand.

mod output;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

use crate::Lang;

/// Records xiangqi games from a camera, and annotates them.
#[derive(Parser)]
#[command(name = "jipu", version)]
struct Cli {
    /// Language of alerts, advice and comments [default: Chinese, unless the locale names another]
    #[arg(long, global = true, env = "JIPU_LANG")]
    lang: Option<Lang>,
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {}

fn run(command: Command, lang: Lang) -> anyhow::Result<ExitCode> {
    match command {}
}

/// Runs the command that the process's arguments name.
pub fn main() -> ExitCode {
    let cli = Cli::parse();
    run(cli.command, cli.lang.unwrap_or_else(Lang::from_locale)).unwrap_or_else(|error| {
        eprintln!("jipu: {error:#}");
        ExitCode::FAILURE
    })
}
