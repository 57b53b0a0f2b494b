"""Figures to play with. Leave one as the last value of a cell: `demos.gibbs_mixing()`."""

from .bars_and_stripes import bars_and_stripes
from .cd_bias import cd_bias
from .chosen_digit import chosen_digit
from .detailed_balance import detailed_balance
from .explaining_away import explaining_away
from .gaussian_density import gaussian_density
from .gibbs_blanket import gibbs_blanket
from .gibbs_mixing import gibbs_mixing
from .masked_digit import masked_digit
from .noise_to_digits import noise_to_digits
from .sampler_race import sampler_race
from .temperature import temperature
from .two_phases import two_phases

__all__ = [
    "bars_and_stripes",
    "cd_bias",
    "chosen_digit",
    "detailed_balance",
    "explaining_away",
    "gaussian_density",
    "gibbs_blanket",
    "gibbs_mixing",
    "masked_digit",
    "noise_to_digits",
    "sampler_race",
    "temperature",
    "two_phases",
]
