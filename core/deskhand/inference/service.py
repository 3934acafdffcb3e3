"""The small models, as the rest of the engine uses them."""

from deskhand.inference.encoders.access import Encoders
from deskhand.inference.sources import ModelSources
from deskhand.system.priority import Foreground


class Inference:
    def __init__(self, sources: ModelSources, foreground: Foreground) -> None:
        self.encoders = Encoders(sources)

    async def close(self) -> None:
        await self.encoders.close()
