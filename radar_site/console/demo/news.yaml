# Sample news for `radar demo`. Every product, paper and outlet here is invented.
outlets:
  Sample Tool Wire:
    - title: "Tabwright: an MCP server for browser automation in Claude Code"
      text: >-
        Tabwright lets Claude Code open pages, fill in forms and read tables in a real browser. It works from the
        accessibility tree, so a page costs a few hundred tokens instead of a screenshot. It is open source, and
        starts with uvx tabwright@1.0+sample.
    - title: "Whosaid adds speaker diarization to Whisper transcripts"
      text: >-
        Whosaid is a command-line tool that labels who spoke when in a Whisper transcript. It runs on a laptop's
        processor, and handles an hour of audio in about four minutes. It is stable and open source. Install it with
        uv tool install whosaid==1.0+sample.
    - title: "Slowpoke, a Postgres MCP server that explains slow queries"
      text: >-
        Slowpoke reads query plans and suggests indexes through MCP. It connects read-only, and tries each index
        hypothetically before it recommends one. Start it with uvx slowpoke@1.0+sample.
    - title: "Recollect is an MCP server that gives agents long-term memory from your notes"
      text: >-
        Recollect indexes a folder of notes and offers it to agents as long-term memory. It is an open-source
        alternative to Notewell.
    - title: "Daybridge syncs your calendars and offers them to agents over MCP"
      text: >-
        Daybridge keeps CalDAV calendars in sync and lets an agent find a free hour or move a meeting. Each change
        waits for your approval. It is in beta.
  Sample Dev Daily:
    - title: "Tabwright brings browser automation to Claude Code through an MCP server"
      text: >-
        The new Tabwright server gives Claude Code a browser to drive. It reads pages through the accessibility tree.
    - title: "Hearthvoice runs Home Assistant voice commands on a local Ollama model"
      text: >-
        Hearthvoice turns spoken requests into Home Assistant actions without sending audio to the cloud. It needs
        about 4 GB of memory. This is an early alpha release.
    - title: "Five habits that keep Postgres backups restorable"
      text: >-
        A backup that was never restored is a guess. This guide sets up a nightly Postgres restore test in a
        throwaway container.
    - title: "A chip maker raises a new round of funding"
      text: The company says that the money will go to a second factory and to hiring.
    - title: "Opinion: the office is back, again"
      text: Desks are filling up on Tuesdays and emptying on Fridays.
  Sample Paper Trail:
    - title: "Paper: overlap-aware speaker diarization for meeting transcripts on small devices"
      text: >-
        We propose a speaker diarization method that keeps track of people who talk over each other. On meeting
        recordings it cuts errors by a fifth, with a model of 30 MB. Code and weights are released.
    - title: "Paper: a survey of soil moisture in terraced vineyards"
      text: We measure soil moisture on forty terraces over three summers.
release:
  repo: radar-sample/ledgerline
  version: v2.0.0
  notes: |
    <h2>Breaking changes</h2>
    <ul><li>The <code>--ledger</code> option has been removed. Name the file in <code>ledgerline.toml</code> instead.</li></ul>
    <h2>Features</h2>
    <ul><li>Imports are twice as fast.</li></ul>
