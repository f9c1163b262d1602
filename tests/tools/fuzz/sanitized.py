"""A copy of the library whose core is built under AddressSanitizer and UBSan."""

import os
import shutil
import subprocess
import sys

from tests.support.harness import ROOT

FOLDER = ROOT / "build" / "fuzz"
_TOOLS = FOLDER / "tools"
_ATHERIS = "atheris==3.0.0"
_SANITIZERS = (
    "-fsanitize=address,undefined,fuzzer-no-link -fno-sanitize-recover=all"
    " -fno-sanitize=pointer-overflow"  # Cython's own wrappers add 0 to a null pointer.
)


def build():
    """Compiles only what has changed. Nothing outside FOLDER is touched."""
    clang = shutil.which(os.environ.get("CLANG", "clang"))
    if not clang:
        sys.exit("Fuzzing needs clang. If it goes by another name, pass CLANG=clang-19 or such.")
    if not _TOOLS.exists():
        pip = [sys.executable, "-m", "pip", "--quiet", "--disable-pip-version-check"]
        subprocess.run([*pip, "install", "--no-deps", "--target", _TOOLS, _ATHERIS], check=True)
    shutil.rmtree(FOLDER / "libs", ignore_errors=True)
    built = shutil.ignore_patterns("*.so", "__pycache__")
    shutil.copytree(ROOT / "libs", FOLDER / "libs", ignore=built)
    shutil.copy2(ROOT / "setup.py", FOLDER)
    flags = {
        # Not in CFLAGS, which reach the linker: the sanitizers' runtime is to be atheris's own.
        "CC": f"{clang} {_SANITIZERS}",
        "LDSHARED": f"{clang} -shared",
        "CFLAGS": "-fno-wrapv -w",
        "MATCHLOG_OPTIMIZE": "-O0",
    }
    command = [sys.executable, "setup.py", "--quiet", "build_ext", "--build-lib", "compiled"]
    subprocess.run(command, cwd=FOLDER, env=os.environ | flags, check=True)
    shutil.copytree(FOLDER / "compiled", FOLDER / "libs", dirs_exist_ok=True)


def environment():
    """For a Python that is to import that copy."""
    return os.environ | {
        "PYTHONPATH": os.pathsep.join(map(str, (FOLDER / "libs", _TOOLS, ROOT))),
        "LD_PRELOAD": str(_TOOLS / "asan_with_fuzzer.so"),
        "PYTHONMALLOC": "malloc",  # Python's own pools would hide an overrun from the sanitizer.
        "ASAN_OPTIONS": "detect_leaks=0:malloc_context_size=0:quarantine_size_mb=16",
    }
