"""Builds the benchmarks' model, SmolLM2-1.7B at Q4_K_M, from the makers' own weights, and prints its path.

uv run python -m tests.benchmarks.model_file

The first run downloads 3.4 GB and needs about 8 GB of memory. Later runs find the file in the tests' cache.
"""

import argparse
import tempfile
from pathlib import Path

from tests.support import conversion, real

REPOSITORY = "HuggingFaceTB/SmolLM2-1.7B-Instruct"


def build(repository=REPOSITORY):
    path = real.CONVERTED / f"{Path(repository).name}-Q4_K_M.gguf"
    if not path.exists():
        real.CONVERTED.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=real.CONVERTED) as folder:
            unquantized = Path(folder) / "F16.gguf"
            conversion.write_chat_model(unquantized, real.hub_folder(repository, *conversion.CHAT_FILES))
            conversion.quantize(unquantized, path)
    return path


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repository", nargs="?", default=REPOSITORY, help="another size of SmolLM2")
    print(build(parser.parse_args().repository))
