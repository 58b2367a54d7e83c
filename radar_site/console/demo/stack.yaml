# A sample stack. Ledgerline and Notewell are invented.
mcp_servers:
  - {name: Notewell, description: MCP server that gives agents long-term memory from your notes}
models_local: [Whisper, Ollama]
models_cloud: [Claude]
tools:
  - Claude Code
  - MCP
  - Postgres
  - Home Assistant
  - {name: Ledgerline, repo: radar-sample/ledgerline, version: "1.8.2"}
active_projects: [meeting transcripts with search, home automation by voice]
known_gaps: [browser automation, speaker diarization, calendar sync]
