"""The papers' method on a language model. Only `provider` needs the `llm` extra."""
