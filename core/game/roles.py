"""What a file is to the user, together with the code of its format."""

from collections.abc import Callable, Mapping
from dataclasses import KW_ONLY, dataclass, replace
from pathlib import Path
from typing import Any, ClassVar, Generic

from ..context import Context, FoundImage
from ..differences.change import Changes
from ..errors import FormatError
from ..scene import Scene
from ..scene.image_files import OutgoingImage, TextureTarget
from ..scene.material import TextureSlot
from .protocols import Adapter, AnimationAdapter, Checks, Codec, D


@dataclass(frozen=True)
class Role(Generic[D]):
    codec: Codec[D]
    adapter: Adapter[D]
    checks: Checks[D]
    _: KW_ONLY
    is_text: bool = False
    """Whether `diff` goes by its lines."""
    animated: bool = False
    """Whether a model holds animation itself."""
    moves_materials: bool = False
    """Whether that includes `Animation.material_tracks`."""
    has_morphs: bool = False
    has_text_keys: bool = False
    """Whether new ones can be saved in it, or in its animation files."""
    takes_parts: bool = False
    """Whether parts from its other files bring along what Blender cannot show: `Edit.donors`."""
    faces_plus_y: bool = False
    """Whether its figures look along +Y, away from Blender's front view."""
    texture_slots: Mapping[str, TextureSlot] | None = None
    """By role. Export fits new materials into them. None stands for a base texture, and leaves
    other roles to the adapter; an empty one is for a format that holds no materials."""
    lacks: tuple[str, ...] = ()
    """The settings of a Material that it has no field for. Without `alpha_mode`, the game goes by
    the texture's own alpha."""
    animation_files: Callable[[Context], list[Path]] | None = None
    """Those that are opened with a model."""
    animation_path: Callable[[Path, str, Path | None], Path | None] | None = None
    """Given the model's path, an animation's name and the file that it came from: its own file."""
    merge: Callable[[D | None, D, D, bool], D | None] | None = None
    """For a table of independent entries. Takes the base, ours, theirs and whether ours wins a
    clash, and gives theirs with our changes. Without a base it adds ours, or gives None."""
    describe: Callable[[D, Context], dict[str, object]] | None = None
    """Further facts for `oldbones info`, which need neighbouring files."""
    differences: Callable[[D, D], Changes] | None = None
    """For `diff`, where comparing field by field would mislead."""
    to_image_file: Callable[[D], bytes] | None = None
    """For a texture: a file that Blender can load."""
    image_files: Callable[[D], dict[str, bytes]] | None = None
    """For a file of several textures: each by its name, as a file that Blender can load."""
    entry_to_write: Callable[[Path, Mapping[str, Any]], str | None] | None = None
    """For a library, given the objects' own file and the options: a model's name in it."""

    is_animation: ClassVar[bool] = False
    needs_model: ClassVar[bool] = False
    """Whether it goes onto another file's objects, and so is opened after that."""
    has_geometry: ClassVar[bool] = False

    @property
    def has_animation(self) -> bool:
        """In itself, or in files that are saved with it."""
        return self.animated or self.is_animation or self.animation_path is not None

    def takes_only_slots(self, of_own_model: bool) -> bool:
        """Whether export takes a mesh's materials alone, given if that is a model of this game."""
        return False

    def stored_scene(self, document: D, context: Context, baseline: Scene) -> Scene:
        """The Scene that import made of the file, to compare edits with."""
        return self.adapter.to_scene(document, context)

    def whole_scene(self, document: D, context: Context, model: Callable[[Path], Scene]) -> Scene:
        """The file with all that it takes to show it. `model` opens another file."""
        return self.adapter.to_scene(document, context)


@dataclass(frozen=True)
class ModelRole(Role[D]):
    has_geometry = True


@dataclass(frozen=True)
class AnimationRole(Role[D]):
    """Motion for the nodes of a model, which has a file of its own."""

    adapter: AnimationAdapter[D]

    is_animation = True
    needs_model = True

    def stored_scene(self, document: D, context: Context, baseline: Scene) -> Scene:
        context.model = replace(baseline, animations={})
        return replace(self.adapter.to_scene(document, context), nodes=baseline.nodes)

    def whole_scene(self, document: D, context: Context, model: Callable[[Path], Scene]) -> Scene:
        if context.model is None:
            path = self.adapter.model_file(document, context)
            if path is None:
                raise FormatError("the animation's model was not found")
            context.model = model(path)
        animations = self.adapter.to_scene(document, context).animations
        return replace(context.model, animations=animations)


@dataclass(frozen=True)
class SlotsRole(Role[D]):
    """A table that names the materials of a mesh, and holds no shape."""

    needs_model = True

    def takes_only_slots(self, of_own_model: bool) -> bool:
        return True


@dataclass(frozen=True)
class LibraryRole(SlotsRole[D]):
    """An archive that opens as one of its tables, and in which models are opened and saved."""

    _: KW_ONLY
    entry_to_open: Callable[[D, Context], str | None]
    """The model that the options name, if they do."""
    with_files: Callable[[bytes, Mapping[str, bytes]], bytes]
    """The archive, or a new one for no bytes, with these entries replaced or added."""

    def takes_only_slots(self, of_own_model: bool) -> bool:
        return not of_own_model


@dataclass(frozen=True)
class GameCode:
    """What a game's `formats.py` offers as `CODE`. It is loaded when a file first needs it."""

    roles: Mapping[str, Role[Any]]
    """By each format's first extension."""
    find_texture: Callable[[str, Context], FoundImage | None] | None = None
    texture_target: Callable[[OutgoingImage, Context], TextureTarget] | None = None
    """Where a painted, packed or foreign image is written. Without it, see `Texture.pixels`."""
    texture_frames: Callable[[str, Mapping[str, Any], Context], tuple[list[str], float]] | None = (
        None
    )
    """For a texture's name and its material's properties: those that play in turn, and how fast."""
