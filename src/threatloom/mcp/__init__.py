"""A Model Context Protocol server: read-only tools on the store, for assistants."""

from threatloom.mcp.server import create_server

__all__ = ["create_server"]
