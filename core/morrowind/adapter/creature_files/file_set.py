"""name.nif, xname.nif and xname.kf are one model: an edit goes to each file that it concerns."""

import copy
from dataclasses import replace
from functools import partial
from pathlib import Path

from ....changes import Changes
from ....context import Context, Edit, by_extension
from ....errors import FormatError
from ....report import Report
from ....scene import Animation, Scene, Target
from ....scene.animation import TRANSFORM_CHANNELS
from ....scene.fitting import SHORTEST_STEP
from ....scene.splicing import cut, followed_by
from ...codecs import nif
from ...installation import LAYOUT
from ...properties import CREATURE_FILES
from .. import kf
from ..animation.controllers import TIMELINE_ID, moved_nodes, timeline_of
from ..animation.creature import add_followers, animation_of, with_animation, without_animation
from ..blocks.donors import foreign_ids
from ..blocks.tree import read_tree
from ..reshaping.names import renamed, safe_names
from ..writing import is_edited, on_one_timeline, write_model
from .counterparts import Counterpart, carried, has_same_groups

# The keys under which name.nif, xname.nif and xname.kf are stored with one another.
_WHOLE, _BARE, _KEYS = "whole", "bare", "keys"
_PARSE = by_extension(nif=nif.parse, kf=nif.parse)


def _has_x(path: Path) -> bool:
    return path.stem[:1] in "xX" and len(path.stem) > 1


def store_other_files(context: Context) -> None:
    if context.replaying:
        return
    stem, beside = context.path.stem, LAYOUT.files(context).beside
    found: dict[str, Path | None] = {}
    if (keys := beside(f"x{stem}.kf")) and (bare := beside(f"x{stem}.nif")):
        found = {_KEYS: keys, _BARE: bare}
    elif _has_x(context.path) and (keys := beside(f"{stem}.kf")):
        found = {_KEYS: keys, _WHOLE: beside(f"{stem[1:]}.nif")}
    for key in found:
        context.companion(key, partial(found.get, key), lambda data, _: data)


def animation_path(model: Path, name: str, imported_from: Path | None) -> Path | None:
    """The game looks for a KF only beside a model whose name starts with an x."""
    return model.with_suffix(".kf") if _has_x(model) else None


class FileSet:
    """Writes the model that was opened, and then the other two files."""

    def __init__(self, changes: Changes, document: nif.Document, context: Context) -> None:
        self.context = context
        self.document = document
        self.wants_all = CREATURE_FILES.of(context.options)
        self.model = on_one_timeline(changes, context.report)
        self.loaded = [edit for edit in context.animations() if edit.document]
        self.own_kf = next(filter(self._is_its_own, self.loaded), None)
        """The creature's KF, if that is open in Blender."""
        self.keys = self.own_kf and on_one_timeline(self.own_kf.changes, context.report)
        self.has_kf = bool(self.keys) or _KEYS in context.companions
        self.is_bare = self.has_kf and _BARE not in context.companions
        self.differs = False
        """Whether an edit found the other files to be different from this one."""

    def _is_its_own(self, edit: Edit) -> bool:
        return self.wants_all or _KEYS not in self.context.companions or self._is_stored(edit)

    def _is_stored(self, edit: Edit) -> bool:
        stored = self.context.companions.get(_KEYS)
        return bool(stored and edit.path and edit.path.name.lower() == stored[0].name.lower())

    def write(self) -> dict[Path, nif.Document]:
        context = self.context
        is_touched = is_edited(self.model) or bool(self.keys and is_edited(self.keys))
        files = {context.path: self.document}
        if is_touched or self.wants_all or not self.document.blocks:
            files = self._write_edits()
        return self._other_animations() | files

    def _write_edits(self) -> dict[Path, nif.Document]:
        context, moved = self.context, self._reconcile()
        # Both are paired with the model as it is before the edit.
        other = self._counterpart() if self.has_kf else None
        keys = self._stored(_KEYS) if self.own_kf is None else copy.deepcopy(self.own_kf.document)
        followers = write_model(self.model, self.document, context, moved)
        player = self.model
        if other:
            changes, theirs = self._write_counterpart(other, moved)
            player, followers = (player, followers) if self.is_bare else (changes, theirs)
        if keys:
            kf.write_animation(self.keys or self._carried_keys(keys, player), keys, context)
            add_followers(keys, followers)
        return self._placed(other.document if other else None, keys)

    def _stored(self, key: str) -> nif.Document | None:
        try:
            return self.context.companion(key, lambda: None, _PARSE)
        except FormatError as error:
            self.context.report.warn(f"Left as it is, since it cannot be read: {error}")
            return None

    def _quietly(self) -> Context:
        """For a second file, about which all has been said for the first."""
        return replace(self.context, report=Report())

    def _counterpart(self) -> Counterpart | None:
        document = self._stored(_WHOLE if self.is_bare else _BARE)
        if document is None:
            return None
        return Counterpart(document, read_tree(self.document), self._quietly())

    def _reconcile(self) -> set[int] | None:
        """Give the model and its KF the same names, and each the tracks that it can hold.

        Returns the nodes that the KF moves, or None if there is no KF.
        """
        timeline = timeline_of(self.model.after)
        is_creature = self.has_kf or self.wants_all
        keyed = moved_nodes(timeline) if is_creature or (timeline and timeline.markers) else set()
        ids = _model_ids(self.keys.after, self.model.after) if self.keys else {}
        moved = (
            {ids[id] for id in moved_nodes(timeline_of(self.keys.after))} if self.keys else set()
        )
        names = safe_names(
            self.model, keyed | moved, foreign_ids(self.context), self.context.report
        )
        self.model = renamed(self.model, names)
        if self.keys:
            self.keys = renamed(self.keys, {id: names[at] for id, at in ids.items() if at in names})
            self.model = _with_own_tracks(self.model, _under(ids, self.keys))
        return moved if is_creature else None

    def _write_counterpart(
        self, other: Counterpart, moved: set[int] | None
    ) -> tuple[Changes, dict[str, str]]:
        other.take_tracks(timeline_of(self.model.before), foreign_ids(self.context))
        timeline = carried(timeline_of(other.scene), self.model, lambda _: True, has_groups=False)
        if self.is_bare and self.keys:
            keys = _under(_model_ids(self.keys.after, self.model.after), self.keys)
            timeline = carried(timeline, keys, _is_motion, has_groups=True)
        changes = other.changes(self.model, timeline)
        if not self.is_bare:
            moved = moved_nodes(timeline_of(self.model.after))
        followers = write_model(
            changes, other.document, self._quietly(), () if self.is_bare else moved, other.tree
        )
        if other.unreached:
            self.differs = True
        if other.unreached and not self.wants_all:
            name = self.context.companions[_WHOLE if self.is_bare else _BARE][0].name
            labels = ", ".join(f'"{label}"' for label in dict.fromkeys(other.unreached))
            message = f"{name} has its own version of {labels}, or none, and keeps that"
            if self.is_bare:
                self.context.report.note(f"{message}. Only the Construction Set shows it")
            else:
                self.context.report.warn(f"{message}. The game shows that file: open it to edit it")
        return changes, followers

    def _carried_keys(self, keys: nif.Document, model: Changes) -> Changes:
        """For a KF that is not open: new names, and the edits to the whole file's own keys."""
        nodes = Scene(nodes=model.before.nodes)
        old = timeline_of(kf.read_tracks(keys, nodes, ""))
        new = old if self.is_bare else carried(old, self.model, _is_motion, has_groups=True)
        was, now = timeline_of(self.model.before), timeline_of(self.model.after)
        is_unreached = not self.is_bare and now is not was and not has_same_groups(old, was)
        self.differs |= is_unreached
        if is_unreached and not self.wants_all:
            name = self.context.companions[_KEYS][0].name
            self.context.report.warn(
                f"The game plays {name}, which has other groups than this file. Open it to animate"
            )
        return Changes(_playing(nodes, old), _playing(Scene(nodes=model.after.nodes), new))

    def _placed(
        self, other: nif.Document | None, keys: nif.Document | None
    ) -> dict[Path, nif.Document]:
        path, source = self.context.path, self.context.source and self.context.source.path
        # A creature's own name can begin with an x too.
        is_own_name = source and source.stem.lower() == path.stem.lower() and not self.is_bare
        names_bare = _has_x(path) and not is_own_name
        bare_path = path if names_bare else path.with_name(f"x{path.name}")
        paths = path.with_name(bare_path.name[1:]), bare_path, bare_path.with_suffix(".kf")
        whole, bare = (other, self.document) if self.is_bare else (self.document, other)
        if self.wants_all:
            documents = self._all_three(whole, bare, keys)
        elif names_bare == self.is_bare and _KEYS in self.context.companions:
            documents = whole, bare, keys
        else:
            files = {path: self.document}
            if self.own_kf and keys and keys != self.own_kf.document:
                files[self._path_of(self.own_kf, path.with_suffix(".kf"))] = keys
            return files
        return {at: each for at, each in zip(paths, documents, strict=True) if each}

    def _all_three(
        self, whole: nif.Document | None, bare: nif.Document | None, keys: nif.Document | None
    ) -> tuple[nif.Document | None, ...]:
        """In their own place the other files are kept if they fit. Else they are made anew."""
        context, model = self.context, self.document
        is_other_kf = self.own_kf and not self._is_stored(self.own_kf)
        if whole and bare and keys and self._is_in_place() and not (self.differs or is_other_kf):
            return whole, bare, keys
        if keys and (self.is_bare or self.own_kf):
            return with_animation(model, keys, context), bare or model, keys
        return model, without_animation(model, context), animation_of(model, context)

    def _is_in_place(self) -> bool:
        source, path = self.context.source and self.context.source.path, self.context.path
        return str(source).lower() == str(path.absolute()).lower()

    def _path_of(self, edit: Edit, elsewhere: Path) -> Path:
        return edit.path if edit.path and self._is_in_place() else elsewhere

    def _other_animations(self) -> dict[Path, nif.Document]:
        """A creature has one KF, so further edited ones keep their names."""
        files = {}
        for edit in self.loaded:
            if edit is not self.own_kf and edit.path:
                keys = kf.apply(edit.changes, copy.deepcopy(edit.document), self._quietly())
                if keys != edit.document:
                    files[self._path_of(edit, self.context.path.with_name(edit.path.name))] = keys
        if files and self.own_kf and (path := animation_path(self.context.path, "", None)):
            files.setdefault(self._path_of(self.own_kf, path), self.own_kf.document)
        return files


def _is_motion(target: Target) -> bool:
    return target.channel in TRANSFORM_CHANNELS


def _playing(scene: Scene, timeline: Animation | None) -> Scene:
    return replace(scene, animations={timeline.id: timeline} if timeline else {})


def _model_ids(keys: Scene, model: Scene) -> dict[int, int]:
    """The two are captured apart, so only their names in Blender pair the nodes that were added."""
    by_label = {(node.kind == "bone", node.label): id for id, node in model.nodes.items()}
    return {
        id: id
        if id in model.nodes and model.nodes[id].label == node.label
        else by_label[node.kind == "bone", node.label]
        for id, node in keys.nodes.items()
    }


def _under(ids: dict[int, int], keys: Changes) -> Changes:
    """The KF's timeline before and after, with the model's ids."""
    old, new = timeline_of(keys.before), timeline_of(keys.after)

    def moved(timeline: Animation | None) -> Animation | None:
        if timeline is None:
            return None
        tracks = {
            at._replace(node=ids.get(at.node, at.node)): curve
            for at, curve in timeline.tracks.items()
        }
        return replace(timeline, tracks=tracks)

    before = moved(old)
    return Changes(
        _playing(Scene(), before), _playing(Scene(), before if new is old else moved(new))
    )


def _with_own_tracks(model: Changes, keys: Changes) -> Changes:
    """Shape keys and hiding may be keyed in the KF's actions, but only the NIF can hold them."""
    old, new = timeline_of(keys.before), timeline_of(keys.after)
    known = old.tracks if old else {}
    added = {
        at: curve
        for at, curve in (new.tracks if new else {}).items()
        if not _is_motion(at) and at not in known
    }
    if not added:
        return model
    timeline = timeline_of(model.after) or Animation(TIMELINE_ID, "", timeline=True)
    tracks, end = dict(timeline.tracks), old.extent()[1] if old else 0
    for target, curve in added.items():
        is_later = curve.times > end + SHORTEST_STEP
        if target in tracks and is_later.any():
            earlier = tracks[target]
            if earlier.times[-1] > end + SHORTEST_STEP:
                earlier = cut(earlier, earlier.times[0], end)
            curve = followed_by(earlier, end, curve.select(is_later))
        tracks[target] = curve
    return Changes(model.before, _playing(model.after, replace(timeline, tracks=tracks)))
