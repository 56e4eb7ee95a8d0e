"""Patterns that the system's PCRE2 compiles to machine code. On Linux, git brings that library with it.

The binding on PyPI is not used, since it installs 900 files into the root of an environment.
"""

from collections.abc import Callable

_JIT_COMPLETE = 1


def matcher(pattern: bytes) -> Callable[[bytes], bool] | None:
    """None if there is no such library, or it may not make code. A match that meets a limit is no match."""
    try:
        from ctypes import PyDLL, byref, c_char_p, c_int, c_size_t, c_void_p  # which a Python may lack

        library = PyDLL("libpcre2-8.so.0")  # which keeps the interpreter's lock, so threads can share `data`
    except (ImportError, OSError):
        return None
    compile_, create, match = (
        library[f"pcre2_{name}_8"] for name in ("compile", "match_data_create", "jit_match")
    )
    compile_.restype = create.restype = c_void_p
    match.argtypes = (c_void_p, c_char_p, c_size_t, c_size_t, c_int, c_void_p, c_void_p)
    code = compile_(pattern, c_size_t(len(pattern)), 0, byref(c_int()), byref(c_size_t()), None)
    if not code or library.pcre2_jit_compile_8(c_void_p(code), _JIT_COMPLETE):
        return None
    data = create(1, None)
    return lambda text: match(code, text, len(text), 0, 0, data, None) >= 0
