"""The syntax that MDS and MMS scripts share."""

from .document import Script
from .statement import (
    FLAGS,
    INTEGER,
    NUMBER,
    REVERSE,
    STRING,
    Definition,
    Event,
    Opening,
    Statement,
    Value,
    labelled,
    switch,
)
