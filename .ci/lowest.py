"""Print constraints for pip that hold each requirement in pyproject.toml to its lower bound."""

import re
import tomllib
from pathlib import Path

project = tomllib.loads((Path(__file__).parent.parent / "pyproject.toml").read_text())["project"]
extras = project["optional-dependencies"].values()
for requirement in sum(extras, project["dependencies"]):
    if bound := re.match(r"([\w.-]+)(?:\[.*\])?>=([\w.]+)[^;]*(;.*)?", requirement):
        print("{}=={}{}".format(*bound.groups("")))
