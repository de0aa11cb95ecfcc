//! The command line: a file per subcommand.

mod convert;
mod input;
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
enum Command {
    /// Converts record files to another format, a page or a picture
    Convert(convert::Args),
}

fn run(command: Command, lang: Lang) -> anyhow::Result<ExitCode> {
    match command {
        Command::Convert(args) => convert::run(args, lang),
    }
}

/// Runs the command that the process's arguments name.
pub fn main() -> ExitCode {
    let cli = Cli::parse();
    run(cli.command, cli.lang.unwrap_or_else(Lang::from_locale)).unwrap_or_else(|error| {
        eprintln!("jipu: {error:#}");
        ExitCode::FAILURE
    })
}
