"""`companion.pyz mcp`: MCP on stdin and stdout, carried to the server with this host's token."""
