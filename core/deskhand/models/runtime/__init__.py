"""Runs in a worker: llama.cpp itself."""
