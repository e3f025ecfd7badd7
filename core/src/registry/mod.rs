//! MCP server entries in a client's configuration.
