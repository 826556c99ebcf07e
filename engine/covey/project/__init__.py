"""`.covey` projects: data, recipes, results and names in one file."""

from covey.project.contents import Project
from covey.project.loading import load_for_placing, load_project
from covey.project.saving import save_project

__all__ = ["Project", "load_for_placing", "load_project", "save_project"]
