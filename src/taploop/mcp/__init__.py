"""`taploop mcp`: a phone as tools for another agent, over stdio."""
