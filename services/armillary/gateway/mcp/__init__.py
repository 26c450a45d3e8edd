"""The MCP server. Only `server` imports the SDK, and `endpoint` loads that on first use."""
