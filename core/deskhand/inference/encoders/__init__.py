"""Embedders and rerankers on ONNX Runtime."""
