"""Images in a prompt, through llama.cpp's multimodal library."""

import base64
import contextlib
import ctypes
import os
import zlib
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any

import llama_cpp
from llama_cpp import mtmd_cpp as mtmd

from deskhand.common.messages import message
from deskhand.models.gguf import DOWNLOAD_AGAIN
from deskhand.protocol.base import DeskhandError
from deskhand.protocol.records import Image

# A run of tokens and, for a picture, how to read it. Its tokens are negative stand-ins, for caches to match.
Piece = tuple[list[int], Callable[[], None] | None]


class Projector:
    def __init__(self, llama: llama_cpp.Llama, path: str, threads: int, gpu: bool) -> None:
        options = mtmd.mtmd_context_params_default()
        options.n_threads, options.use_gpu, options.warmup, options.print_timings = threads, gpu, False, False
        self._llama, self._context = llama, mtmd.mtmd_init_from_file(os.fsencode(path), llama.model, options)
        if not self._context:
            raise DeskhandError(
                "crash",
                message("model.projector_not_loaded", "llama.cpp could not load the vision file {path}.", path=path),
                DOWNLOAD_AGAIN,
            )

    @contextlib.contextmanager
    def pieces(self, prompt: str, images: Sequence[Image]) -> Iterator[list[Piece]]:
        context: Any = self._context
        with contextlib.ExitStack() as cleanup:
            bitmaps = []
            for data in (base64.b64decode(image.data) for image in images):
                buffer = (ctypes.c_uint8 * len(data)).from_buffer_copy(data)
                if not (bitmap := mtmd.mtmd_helper_bitmap_init_from_buf(context, buffer, len(data), False)):
                    raise DeskhandError("input", message("model.image_unread", "The model could not read an image."))
                cleanup.callback(mtmd.mtmd_bitmap_free, bitmap)
                bitmaps.append(bitmap)
            chunks: Any = mtmd.mtmd_input_chunks_init()
            cleanup.callback(mtmd.mtmd_input_chunks_free, chunks)
            text = mtmd.mtmd_input_text(encoded := prompt.encode(), len(encoded), False, True)
            listed = (mtmd.mtmd_bitmap_p_ctypes * len(bitmaps))(*bitmaps)
            if mtmd.mtmd_tokenize(context, chunks, ctypes.pointer(text), listed, len(bitmaps)):
                raise DeskhandError("input", message("model.images_refused", "The model could not take these images."))
            yield [
                self._piece(mtmd.mtmd_input_chunks_get(chunks, at)) for at in range(mtmd.mtmd_input_chunks_size(chunks))
            ]

    def _piece(self, chunk: Any) -> Piece:
        if mtmd.mtmd_input_chunk_get_type(chunk) == mtmd.MTMD_INPUT_CHUNK_TYPE_TEXT:
            tokens: Any = mtmd.mtmd_input_chunk_get_tokens_text(chunk, ctypes.pointer(count := ctypes.c_size_t()))
            return tokens[: count.value], None
        stand_in = -1 - (zlib.crc32(mtmd.mtmd_input_chunk_get_id(chunk) or b"") >> 1)
        tokens = [stand_in] * mtmd.mtmd_input_chunk_get_n_pos(chunk)
        return tokens, partial(self._read, chunk, tokens)

    def _read(self, chunk: Any, tokens: list[int]) -> None:
        llama, end = self._llama, llama_cpp.llama_pos()
        context: Any = self._context
        if mtmd.mtmd_helper_eval_chunk_single(
            context, llama.ctx, chunk, llama.n_tokens, 0, llama.n_batch, False, ctypes.pointer(end)
        ):
            raise RuntimeError("the image could not be encoded")
        llama.input_ids[llama.n_tokens : end.value] = tokens
        llama.n_tokens = end.value
