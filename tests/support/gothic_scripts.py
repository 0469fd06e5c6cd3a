"""Playing and exporting an open MDS or MMS script."""

import bpy
from oldbones.addon import export_file, import_file
from oldbones.addon.animation.clips import find_clips, play

from . import gothic_text_samples as samples
from .blender import assert_same_shape, clear, seen_vertices


def show(name):
    clips = find_clips(list(bpy.context.scene.objects))
    play(next(clip for clip in clips if clip.name == name), clips)


def changes(path, **options):
    """The lines that an export changes, by file, and its warnings."""
    before = samples.contents(path.parent)
    report = export_file(path, **options)
    lines = {
        name: [
            " ".join(line.split()) for line in samples.changed_lines(before.get(name, b""), data)
        ]
        for name, data in samples.contents(path.parent).items()
    }
    return {name: each for name, each in lines.items() if each}, " ".join(report.warnings)


def assert_plays_after_reopening(path, names, times=(0, 0.2, 0.6), **options):
    def seen():
        return [(show(name), seen_vertices(time))[1] for name in names for time in times]

    before = seen()
    export_file(path, **options)
    clear()
    import_file(path, scale=options.get("scale", 1))
    for old, new in zip(before, seen(), strict=True):
        assert_same_shape(old, new)
