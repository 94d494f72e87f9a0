"""What doc-builder takes for granted about the site that it builds for."""

HOST = "https://huggingface.co"
"""Where a link that starts with ``/`` leads."""

SIBLING_LIBRARIES = (
    "accelerate",
    "datasets",
    "evaluate",
    "huggingface_hub",
    "optimum",
    "peft",
    "tokenizers",
    "transformers",
    "trl",
)
"""The libraries whose objects any doc-builder project can link to."""
