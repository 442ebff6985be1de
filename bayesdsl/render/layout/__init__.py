"""Where each line and word of a picture goes. SVG and matplotlib both draw the scene that is laid out here."""

from bayesdsl.answers import Forest, Picture, Tree
from bayesdsl.render.layout.charts import chart_scene
from bayesdsl.render.layout.forests import forest_scene
from bayesdsl.render.layout.scene import Scene
from bayesdsl.render.layout.trees import tree_scene

PAGE_WIDTH = 420  # On a phone this shrinks by a fifth at most, so its words can still be read.
FILE_WIDTH = 600


def laid_out(picture: Picture, width: int) -> Scene:
    if isinstance(picture, Tree):
        return tree_scene(picture, width)
    return forest_scene(picture, width) if isinstance(picture, Forest) else chart_scene(picture, width)
