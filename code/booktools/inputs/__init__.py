"""What a page's outputs depend on, so that an edit reruns only the pages that it can affect.

`watcher` sees what the kernel touches, `reach` sets aside the modules that were imported but are
out of the page's reach, and `record` notes the state of each input and later compares it.
"""
