"""What a remote agent answered, without the SDK's types."""

from deskhand.protocol.base import Value


class Reply(Value):
    state: str  # A2A's, in lower case: "completed", "input_required", "failed"…
    text: str
    task: str
    context: str
