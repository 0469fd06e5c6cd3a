"""Draws panels without a window, and refuses what Blender would only print a complaint about."""

from types import FunctionType, SimpleNamespace

import bpy

_FUNCTIONS = bpy.types.UILayout.bl_rna.functions
_SETTINGS = bpy.types.UILayout.bl_rna.properties
_DATA_AND_NAME = (
    ("data", "property"),
    ("dataptr", "propname"),
    ("active_dataptr", "active_propname"),
    ("search_data", "search_property"),
)


def _check_choice(definition, value):
    if definition.type == "ENUM" and not definition.is_enum_flag:
        known = definition.enum_items.keys()
        assert not known or value in known, f'unknown {definition.identifier} "{value}"'


class Button:
    """The properties of an operator, as `layout.operator` returns them."""

    def __init__(self, idname):
        module, name = idname.split(".")
        operators = getattr(bpy.ops, module)
        assert name in dir(operators), f'unknown operator "{idname}"'
        vars(self)["known"] = getattr(operators, name).get_rna_type().properties

    def __setattr__(self, name, value):
        assert name in self.known, f'unknown operator property "{name}"'
        _check_choice(self.known[name], value)


class Layout:
    """Stands in for a UILayout. `drawn` has each label, property and operator that was shown."""

    def __init__(self, context, drawn=None):
        vars(self).update(context=context, drawn=[] if drawn is None else drawn)

    def __setattr__(self, name, value):
        assert name in _SETTINGS, f'a layout has no setting "{name}"'
        _check_choice(_SETTINGS[name], value)

    def __getattr__(self, name):
        assert name in _FUNCTIONS, f'a layout has no function "{name}"'
        return lambda *values, **named: self._call(name, values, named)

    def _call(self, name, values, named):
        parameters = _FUNCTIONS[name].parameters
        required = [each.identifier for each in parameters if each.is_required]
        assert len(values) <= len(required), f"{name} takes the rest by keyword"
        given = dict(zip(required, values, strict=False)) | named
        for key, value in given.items():
            assert key in parameters, f'{name} has no parameter "{key}"'
            _check_choice(parameters[key], value)
        for data, key in _DATA_AND_NAME:
            if data in given and key in given:
                self._read(given[data], given[key])
        self.drawn.extend(given[key] for key in ("text", "operator") if given.get(key))
        if "operator" in given:
            button = Button(given["operator"])
            assert given.get("property", "rna_type") in button.known
            return button
        if name == "template_list":
            self._draw_list(given)
        if name == "menu":
            draw(getattr(bpy.types, given["menu"]), self.context, self.drawn)
        inner = Layout(self.context, self.drawn)
        return (inner, inner) if name.startswith("panel") else inner

    def _read(self, data, name):
        data = getattr(data, "properties", data)
        assert name in data.bl_rna.properties, f'unknown property "{name}"'
        getattr(data, name)
        self.drawn.append(name)

    def _draw_list(self, given):
        cls = getattr(bpy.types, given["listtype_name"])
        rows = stand_in(cls, filter_name="", bitflag_filter_item=1, layout_type="DEFAULT")
        data, name = given["dataptr"], given["propname"]
        items = list(getattr(data, name))
        if hasattr(rows, "filter_items"):
            shown = rows.filter_items(self.context, data, name)[0] or [1] * len(items)
            items = [item for item, flag in zip(items, shown, strict=True) if flag]
        if hasattr(rows, "draw_filter"):
            rows.draw_filter(self.context, SimpleNamespace(prop=lambda *_, **__: None))
        for index, item in enumerate(items if hasattr(rows, "draw_item") else ()):
            values = (self.context, self, data, item, 0, given["active_dataptr"])
            values += (given["active_propname"], index, 0)
            rows.draw_item(*values[: rows.draw_item.__code__.co_argcount - 1])
            self.drawn.append(getattr(item, "name", ""))


def stand_in(cls, **attributes):
    """An object with the class's methods, since only Blender can make a panel or an operator."""
    members = {
        name: member
        for base in reversed(cls.__mro__)
        if not base.__module__.lstrip("_").startswith(("bpy", "builtins"))
        for name, member in vars(base).items()
        if not name.startswith("__") and name != "bl_rna"
    }
    made = type(cls.__name__, (), members)()
    vars(made).update(attributes)
    return made


class EditorContext:
    """Blender's context, with what the Properties editor and the Dope Sheet add to it."""

    def __init__(self):
        obj = self.object = bpy.context.view_layer.objects.active
        is_armature = obj is not None and obj.type == "ARMATURE"
        self.bone = next(iter(obj.data.bones), None) if is_armature else None
        self.material = obj and obj.active_material
        self.mesh = obj.data if obj and obj.type == "MESH" else None
        self.active_action = next(iter(bpy.data.actions), None)

    def __getattr__(self, name):
        return getattr(bpy.context, name)


def draw(cls, context=None, drawn=None):
    """What a panel or menu shows now: nothing if its poll, or its parent's, fails."""
    context = context or EditorContext()
    layout = Layout(context, drawn)
    polled = [cls]
    while parent := getattr(polled[0], "bl_parent_id", ""):
        polled.insert(0, getattr(bpy.types, parent))
    polled = [each for each in polled if each.__module__.startswith(("oldbones", "bl_ext"))]
    if all(each.poll(context) for each in polled if hasattr(each, "poll")):
        panel = stand_in(cls, layout=layout)
        for name in ("draw_header", "draw_header_preset", "draw"):
            if isinstance(getattr(cls, name, None), FunctionType):
                getattr(panel, name)(context)
    return layout.drawn
