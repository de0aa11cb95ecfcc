//! `jipu serve`: runs a hall.

use std::io::IsTerminal;
use std::net::{IpAddr, SocketAddr};
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::process::ExitCode;

use crate::Lang;
use crate::cluster::NatsArgs;
use crate::server::{self, Addresses, Config, Ports};

#[derive(clap::Args)]
#[command(
    after_help = "JIPU_ADMIN_TOKEN sets the organiser's token; without it, one is generated and kept."
)]
pub struct Args {
    /// Folder for the hall's games, scores and pictures
    #[arg(
        long,
        env = "JIPU_DATA",
        default_value = "jipu-data",
        value_name = "DIR"
    )]
    data: PathBuf,
    /// Address to listen on
    #[arg(long, default_value = "0.0.0.0", value_parser = host)]
    host: IpAddr,
    /// Port for plain HTTP
    #[arg(long, default_value_t = 8080)]
    port: u16,
    /// Port for HTTPS, which phones need for their camera [default: 8443 if free, else any]
    #[arg(long, value_name = "PORT")]
    https_port: Option<u16>,
    /// Your own certificate for HTTPS (PEM), instead of a generated one
    #[arg(long, value_name = "FILE", requires = "key")]
    cert: Option<PathBuf>,
    /// Its private key (PEM)
    #[arg(long, value_name = "FILE", requires = "cert")]
    key: Option<PathBuf>,
    /// The address that QR codes point to, such as https://hall.example.org:8443
    #[arg(long, value_parser = url)]
    url: Option<String>,
    /// Also listen here with the public routes alone, for a proxy to the internet
    #[arg(long, value_name = "HOST:PORT")]
    public: Option<SocketAddr>,
    /// Play a small event from the sample video, in a temporary folder
    #[arg(long)]
    demo: bool,
    /// Don't open a browser
    #[arg(long)]
    no_open: bool,
    #[command(flatten)]
    threads: Threads,
    #[command(flatten)]
    nats: NatsArgs,
}

#[derive(clap::Args)]
pub(super) struct Threads {
    /// Threads for recognition [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
}

impl Threads {
    pub fn count(&self) -> usize {
        self.threads.map_or_else(
            || std::thread::available_parallelism().map_or(1, NonZeroUsize::get),
            usize::from,
        )
    }
}

pub(super) fn host(text: &str) -> Result<IpAddr, std::net::AddrParseError> {
    if text == "localhost" {
        "127.0.0.1"
    } else {
        text
    }
    .parse()
}

fn url(text: &str) -> Result<String, &'static str> {
    let text = text.trim_end_matches('/');
    let host = text
        .strip_prefix("https://")
        .or(text.strip_prefix("http://"));
    let plain = host.is_some_and(|host| !host.is_empty() && !host.contains(['/', '#', '?', ' ']));
    plain
        .then(|| text.to_owned())
        .ok_or("write it as http://HOST:PORT or https://HOST:PORT, with no path")
}

/// The organiser's token, if the environment sets it.
pub(super) fn given_token() -> Option<String> {
    let given = std::env::var("JIPU_ADMIN_TOKEN").ok()?;
    let token = given.trim();
    (!token.is_empty()).then(|| token.to_owned())
}

pub fn run(args: Args, lang: Lang) -> anyhow::Result<ExitCode> {
    super::camera::quiet_libraries();
    let scratch = args
        .demo
        .then(|| tempfile::Builder::new().prefix("jipu-demo-").tempdir())
        .transpose()?;
    let config = Config {
        data: scratch
            .as_ref()
            .map_or(args.data, |folder| folder.path().into()),
        host: args.host,
        ports: Ports::Given {
            http: args.port,
            https: args.https_port,
        },
        certificate: args.cert.zip(args.key),
        url: args.url,
        public: args.public,
        organiser_token: given_token(),
        threads: args.threads.count(),
        nats: args.nats,
        demo: args.demo,
        lang,
    };
    // A token that was given is not repeated into logs.
    let generated = config.organiser_token.is_none();
    server::serve(config, |addresses: &Addresses, token| {
        let local = addresses.local_url();
        let organiser = format!(
            "{local}/organiser{}",
            if generated {
                format!("#{token}")
            } else {
                String::new()
            }
        );
        println!(
            "{} {organiser}",
            lang.pick("组织者（请勿外传）：", "Organiser (keep it private):")
        );
        println!(
            "{} {}/",
            lang.pick("观众：", "Viewers:"),
            addresses.urls().swap_remove(0)
        );
        if let Some(public) = addresses.public {
            println!(
                "{} http://{public}/",
                lang.pick("仅公开页面：", "Public routes only:")
            );
        }
        eprintln!(
            "{}",
            lang.pick(
                "比赛期间请不要关闭此窗口。按 Ctrl-C 停止。",
                "Keep this window open. Ctrl-C stops the server."
            )
        );
        if !args.no_open && std::io::stdout().is_terminal() {
            // The address is printed as well, so a failure costs nothing.
            drop(server::show(if args.demo { &local } else { &organiser }));
        }
    })?;
    Ok(ExitCode::SUCCESS)
}
