//! The two servers: their tool catalogues, the MCP dispatcher and the command line.
//!
//! Only `mcp` serves the wire protocol, and only `cli` knows the terminal.

mod bruno;
mod bruto;
mod catalogue;
mod cli;
mod mcp;

pub use cli::bruno::main as bruno_main;
pub use cli::bruto::main as bruto_main;
