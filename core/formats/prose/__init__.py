"""Running text, which may be split into paragraphs or lines."""
