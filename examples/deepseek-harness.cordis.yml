# Scoped Memory in DeepSeek Harness, for one run: dsh web --patch deepseek-harness.cordis.yml
# `scoped-memory install deepseek` registers the same row for every run.
- insert:
    - id: scoped-memory
      name: "@deepseek-ai/dsh-mcp-client"
      config:
        transport: stdio
        serverName: scoped_memory
        command: "scoped-memory-mcp"
        args: []
