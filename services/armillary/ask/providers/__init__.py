"""The model providers. A new one is a module here and a line in this table."""

from armillary.ask.providers import anthropic, claude_cli, ollama, openai
from armillary.ask.providers.base import Provider

PROVIDERS: dict[str, Provider] = {
    "anthropic": anthropic.ANTHROPIC,
    "openai": openai.OPENAI,
    "gemini": openai.GEMINI,
    "grok": openai.GROK,
    "ollama": ollama.OLLAMA,
    "cli": claude_cli.CLI,
}
"""`auto` looks for keys in this order."""
