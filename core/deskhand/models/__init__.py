"""Chat models behind one interface, and remote embedders and rerankers."""
