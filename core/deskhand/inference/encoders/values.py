"""Values that pass between the encoders and their workers."""

from deskhand.protocol.base import Value


class QueryVector(Value):
    embedder: str
    data: bytes  # float32, unit length
    known: float = 1.0  # the share of the query that the embedder has tokens for
