"""Visible models into their DFF and TXD files."""

from ..district.models import District


def write_models(district: District) -> None: ...
