"""The small models, as the rest of the engine uses them."""

from deskhand.inference.encoders.access import Encoders
from deskhand.inference.runner import Runner
from deskhand.inference.sources import ModelSources
from deskhand.system.priority import Foreground


class Inference:
    def __init__(self, sources: ModelSources, foreground: Foreground) -> None:
        self.runner = Runner(sources, foreground)
        self.encoders = Encoders(self.runner, sources)

    async def close(self) -> None:
        await self.encoders.close()
        await self.runner.close()
