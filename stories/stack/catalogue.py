"""Common picks, offered to a new user. Their repositories are known, so they need no look-up."""

from stories.models import Tool
from stories.stack.entries import Entry

MCP, LOCAL, CLOUD = Tool.Category.MCP_SERVERS, Tool.Category.MODELS_LOCAL, Tool.Category.MODELS_CLOUD
NPM, PYPI = Tool.Ecosystem.NPM, Tool.Ecosystem.PYPI

PICKS = [
    Entry("Claude Code", repo="anthropics/claude-code", ecosystem=NPM, package="@anthropic-ai/claude-code"),
    Entry("Claude Desktop"),
    Entry("Cursor"),
    Entry("VS Code", repo="microsoft/vscode"),
    Entry("Codex", repo="openai/codex", ecosystem=NPM, package="@openai/codex"),
    Entry("Gemini CLI", repo="google-gemini/gemini-cli", ecosystem=NPM, package="@google/gemini-cli"),
    Entry("MCP", repo="modelcontextprotocol/modelcontextprotocol"),
    Entry("Ollama", repo="ollama/ollama"),
    Entry("LM Studio"),
    Entry("llama.cpp", repo="ggml-org/llama.cpp"),
    Entry("vLLM", repo="vllm-project/vllm", ecosystem=PYPI),
    Entry("Open WebUI", repo="open-webui/open-webui"),
    Entry("LangChain", repo="langchain-ai/langchain", ecosystem=PYPI),
    Entry("n8n", repo="n8n-io/n8n", ecosystem=NPM),
    Entry("Home Assistant", repo="home-assistant/core"),
    Entry("Obsidian"),
    Entry("Notion"),
    Entry("Python"),
    Entry("uv", repo="astral-sh/uv", ecosystem=PYPI),
    Entry("Node.js", repo="nodejs/node"),
    Entry("Docker", repo="moby/moby"),
    Entry("Kubernetes", repo="kubernetes/kubernetes"),
    Entry("Postgres"),
    Entry("pgvector", repo="pgvector/pgvector"),
    Entry("SQLite"),
    Entry("Redis", repo="redis/redis"),
    Entry("DuckDB", repo="duckdb/duckdb", ecosystem=PYPI),
    Entry("Supabase", repo="supabase/supabase"),
    Entry("Cloudflare Workers"),
    Entry("GitHub MCP", MCP, repo="github/github-mcp-server"),
    Entry("Playwright MCP", MCP, repo="microsoft/playwright-mcp", ecosystem=NPM, package="@playwright/mcp"),
    *(Entry(f"{name} MCP", MCP) for name in ("Filesystem", "Memory", "Postgres", "Slack", "Gmail", "Notion")),
    *(Entry(name, CLOUD) for name in ("Claude", "GPT", "Gemini", "Mistral")),
    *(Entry(name, LOCAL) for name in ("Qwen", "Llama", "Gemma", "DeepSeek", "gpt-oss", "Whisper")),
]
GAPS = [
    "browser automation",
    "agent memory",
    "PDF extraction",
    "speech to text",
    "calendar and email access",
    "code review",
    "LLM evaluation",
    "semantic search",
]
BY_NAME = {(pick.category, pick.name.lower()): pick for pick in PICKS}


def find(category: str, name: str) -> Entry | None:
    return BY_NAME.get((category, name.lower()))
