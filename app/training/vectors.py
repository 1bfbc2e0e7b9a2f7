"""The pretrained word vectors that the model starts from. Only training needs them."""

from pathlib import Path

import numpy as np

from shopwalker.language.network import Array

SOURCE = "sentence-transformers/all-MiniLM-L6-v2"


def pretrained(source: str = SOURCE) -> tuple[list[str], Array]:
    """The English word pieces and their vectors, after a blank one."""
    from huggingface_hub import hf_hub_download
    from safetensors.numpy import load_file

    names = Path(hf_hub_download(source, "vocab.txt")).read_text("utf-8").splitlines()
    table = load_file(hf_hub_download(source, "model.safetensors"))["embeddings.word_embeddings.weight"]
    kept = [at for at, name in enumerate(names) if name.isascii() and name.removeprefix("##").isalpha()]
    vectors = table[kept] - table[kept].mean(axis=0)
    vectors *= vectors.shape[1] ** 0.5 / np.linalg.norm(vectors, axis=1, keepdims=True)
    return ["", *(names[at] for at in kept)], np.vstack([np.zeros_like(vectors[:1]), vectors])
