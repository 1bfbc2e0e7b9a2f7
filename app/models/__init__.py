"""The optional models: vectors, a cross-encoder and a language model."""
