"""Wording that messages share."""

from typing import SupportsIndex


def counted(count: SupportsIndex, one: str, many: str = "") -> str:
    return f"1 {one}" if count == 1 else f"{count:,} {many or one + 's'}"
