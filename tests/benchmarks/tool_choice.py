"""Whether a model calls a tool when it is told to, and answers plainly when it is not, in the whole product.

uv run python -m tests.benchmarks.tool_choice MODEL [--times 1]
"""

import argparse
import asyncio
import tempfile
from pathlib import Path

from deskhand.engine import Engine
from deskhand.protocol.records import Requested
from deskhand.protocol.tools import GrantFolder
from tests.support.driver import Driver

LEASE = "The lease of 4 Mill Lane ends on 30 June 2029. The deposit is 2,700 euros. Pets are not allowed."
# The message, whether the lease is attached, and the tool that it asks for.
MESSAGES = [
    ("Which planet is the largest?", False, None),
    ("Good morning.", False, None),
    ("How large is the deposit?", True, None),
    ("Remember when we discussed the lease? Are pets allowed?", True, None),
    ("Remember when we discussed the lease…", False, None),
    ("Calculate 8127 * 345.", False, "calculate"),
    ("Write the words 'call the plumber' to a file named todo.txt.", False, "write_file"),
]


async def main(arguments):
    with tempfile.TemporaryDirectory() as home, tempfile.TemporaryDirectory() as folder:
        lease = Path(folder) / "lease.txt"
        lease.write_text(LEASE)
        async with Engine(Path(home)) as engine:
            app = Driver(engine)
            await app.call(GrantFolder(folder))
            right = 0
            for text, attached, wanted in MESSAGES * arguments.times:
                turn = await app.ask(text, attach=[lease] if attached else [], model=arguments.model)
                called = [requested.tool for requested in turn.all(Requested)]
                right += called[:1] == ([wanted] if wanted else []) and "<tool_" not in turn.answer
                print(f"{text}\n    {called} {turn.answer[:100]!r}", flush=True)
            print(f"{right} of {len(MESSAGES) * arguments.times} right")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model")
    parser.add_argument("--times", type=int, default=1)
    asyncio.run(main(parser.parse_args()))
