"""Images in a prompt, through llama.cpp's multimodal library."""

import base64
import contextlib
import ctypes
import hashlib
import os
from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

import llama_cpp
from llama_cpp import mtmd_cpp as mtmd

from deskhand.common.messages import message
from deskhand.models.fit import BATCH
from deskhand.models.gguf import DOWNLOAD_AGAIN
from deskhand.models.runtime.context import Context, LlamaError
from deskhand.models.runtime.devices import watchdog
from deskhand.models.runtime.prompt import Picture, Prompt
from deskhand.models.runtime.template import Template
from deskhand.protocol.base import DeskhandError
from deskhand.protocol.records import Image
from deskhand.system.worker import usable_cores


class Projector:
    def __init__(self, path: str, model: llama_cpp.llama_model_p, context: Context, template: Template) -> None:
        options = mtmd.mtmd_context_params_default()
        options.n_threads = usable_cores()
        options.use_gpu = context.on_gpu
        options.warmup = False
        options.print_timings = False
        self._context = context
        self._template = template
        self._projector: Any = mtmd.mtmd_init_from_file(os.fsencode(path), model, options)
        if not self._projector:
            raise DeskhandError(
                "crash",
                message("model.projector_not_loaded", "llama.cpp could not load the vision file {path}.", path=path),
                DOWNLOAD_AGAIN,
            )

    @contextlib.contextmanager
    def prompt(self, text: str, images: Sequence[Image]) -> Iterator[Prompt]:
        """`text` has a marker for each image. The pictures can be read until the block ends."""
        with contextlib.ExitStack() as cleanup:
            bitmaps = [self._bitmap(image, cleanup) for image in images]
            listed = (mtmd.mtmd_bitmap_p_ctypes * len(bitmaps))(*bitmaps)
            chunks: Any = mtmd.mtmd_input_chunks_init()
            cleanup.callback(mtmd.mtmd_input_chunks_free, chunks)
            encoded = text.encode(errors="replace")
            marked = mtmd.mtmd_input_text(encoded, len(encoded), False, True)
            if mtmd.mtmd_tokenize(self._projector, chunks, ctypes.pointer(marked), listed, len(bitmaps)):
                raise DeskhandError("input", message("model.images_refused", "The model could not take these images."))
            yield self._prompt_of(text, chunks)

    def _bitmap(self, image: Image, cleanup: contextlib.ExitStack) -> Any:
        data = base64.b64decode(image.data)
        buffer = (ctypes.c_uint8 * len(data)).from_buffer_copy(data)
        bitmap = mtmd.mtmd_helper_bitmap_init_from_buf(self._projector, buffer, len(data), False)
        if not bitmap:
            raise DeskhandError("input", message("model.image_unread", "The model could not read an image."))
        cleanup.callback(mtmd.mtmd_bitmap_free, bitmap)
        return bitmap

    def _prompt_of(self, text: str, chunks: Any) -> Prompt:
        tokens: list[int] = []
        pictures: dict[int, Picture] = {}
        for index in range(mtmd.mtmd_input_chunks_size(chunks)):
            chunk: Any = mtmd.mtmd_input_chunks_get(chunks, index)
            if mtmd.mtmd_input_chunk_get_type(chunk) == mtmd.MTMD_INPUT_CHUNK_TYPE_TEXT:
                tokens = self._template.started(tokens + _text_tokens(chunk))
                continue
            picture = Picture(
                positions=mtmd.mtmd_input_chunk_get_n_pos(chunk),
                cells=mtmd.mtmd_input_chunk_get_n_tokens(chunk),
                read=partial(self._read, chunk),
            )
            pictures[len(tokens)] = picture
            tokens += [_stand_in(chunk)] * picture.positions
        return Prompt(text, tokens, pictures)

    def _read(self, chunk: Any, position: int) -> None:
        end = ctypes.pointer(llama_cpp.llama_pos())
        context = self._context.pointer
        with watchdog(on_gpu=self._context.on_gpu):
            if mtmd.mtmd_helper_eval_chunk_single(self._projector, context, chunk, position, 0, BATCH, False, end):
                raise LlamaError("the image could not be encoded")


def _text_tokens(chunk: Any) -> list[int]:
    count = ctypes.c_size_t()
    tokens: Any = mtmd.mtmd_input_chunk_get_tokens_text(chunk, ctypes.pointer(count))
    return list(tokens[: count.value])


def _stand_in(chunk: Any) -> int:
    """A negative number, from llama.cpp's hash of the image."""
    digest = hashlib.sha256(mtmd.mtmd_input_chunk_get_id(chunk) or b"").digest()
    return -1 - int.from_bytes(digest[:7])
