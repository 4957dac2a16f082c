//! Example servers built on mcp-core.
