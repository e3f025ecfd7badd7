//! The `bruno-mcp` binary.

fn main() -> std::process::ExitCode {
    brukit::bruno_main()
}
