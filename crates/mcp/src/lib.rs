//! An MCP server through which a language model plays.
