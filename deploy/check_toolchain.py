"""Names what is missing for building matchlog, before a build fails more obscurely."""

import importlib.util
import os
import shlex
import shutil
import sys
import sysconfig
from pathlib import Path


def missing() -> list[str]:
    compiler = shlex.split(os.environ.get("CC") or sysconfig.get_config_var("CC") or "cc")[0]
    needs = {
        f"a C compiler ({compiler})": shutil.which(compiler),
        "Python's headers": Path(sysconfig.get_path("include"), "Python.h").exists(),
        "Python's venv module": importlib.util.find_spec("ensurepip"),
    }
    return [need for need, found in needs.items() if not found]


if __name__ == "__main__" and (needs := missing()):
    remedy = (
        "xcode-select --install"
        if sys.platform == "darwin"
        else "sudo apt-get install build-essential python3-dev python3-venv  (on Debian or Ubuntu)"
    )
    sys.exit(f"matchlog cannot be built without {' and '.join(needs)}. Run: {remedy}")
