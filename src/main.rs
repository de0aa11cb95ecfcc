//! The `jipu` command.

fn main() -> std::process::ExitCode {
    jipu::cli::main()
}
