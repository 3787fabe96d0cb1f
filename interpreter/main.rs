//! The `retrobasic` command.

fn main() -> std::process::ExitCode {
    cli::main()
}
