"""How each ecosystem's packages are installed. A recipe knows nothing of the back end that it runs in."""

from collections.abc import Callable

from radar_site.core.registries import Package
from sandbox.attempt import Attempt
from sandbox.box import Box
from sandbox.installed import Installed
from sandbox.recipes import node, python

# The last argument holds extra requirements, such as an older version of a dependency.
Recipe = Callable[[Attempt, Box, Package, list[str]], Installed]

RECIPES: dict[str, Recipe] = {"pypi": python.install, "npm": node.install}
