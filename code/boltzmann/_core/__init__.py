"""What the whole package stands on. The types and the commonest checks import from here."""

from .arguments import Checked, Rng, checked
from .conversion import NotFinite, as_finite, as_floats, as_integers, as_parameter
from .limits import MAX_ENTRIES, MAX_NUMBERS, as_count, as_number, check_room
from .types import Array, Seed, Statistics, Values
