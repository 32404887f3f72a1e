import hashlib
from pathlib import Path

from agents.models import Purpose, SystemPrompt

PROMPT_DIR = Path(__file__).parent / "prompts"


def current_system_prompt(purpose: Purpose) -> SystemPrompt:
    """The shipped wording. A wording that this database has not seen becomes the next version."""
    text = (PROMPT_DIR / f"{purpose}.txt").read_text(encoding="utf-8").strip()
    next_version = SystemPrompt.objects.filter(purpose=purpose).count() + 1
    return SystemPrompt.objects.get_or_create(
        purpose=purpose,
        sha256=hashlib.sha256(text.encode()).hexdigest(),
        defaults={"text": text, "version": next_version},
    )[0]
