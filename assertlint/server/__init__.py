"""The language server: an editor's buffers in, and diagnostics, hovers and code actions out."""
