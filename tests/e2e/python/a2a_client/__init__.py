"""The official A2A client as the Bot of one owner, whose friend uses MCP."""
