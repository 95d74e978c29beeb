"""Languages, sentences, words and offsets. Offsets are code points, end exclusive."""
