"""Print the oldest versions that pyproject.toml allows, as constraints for pip."""

import re
import tomllib
from pathlib import Path

project = tomllib.loads((Path(__file__).parents[1] / "pyproject.toml").read_text("utf-8"))[
    "project"
]
for requirement in [*project["dependencies"], *project["optional-dependencies"]["test"]]:
    print("{}=={}".format(*re.match(r"([\w-]+)>=([\d.]+)", requirement).groups()))
