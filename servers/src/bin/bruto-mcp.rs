//! The `bruto-mcp` binary.

fn main() -> std::process::ExitCode {
    brukit::bruto_main()
}
