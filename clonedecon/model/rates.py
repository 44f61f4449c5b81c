"""From a mutation's prevalence to the rate at which it is read.

Plain arithmetic, so the same functions serve NumPy arrays and compiled kernels.
"""

from typing import Any


def dose(multiplicity: Any, total_cn: Any, normal_cn: Any, purity: Any) -> Any:
    """Variant reads per read and per unit of prevalence: 1/2 at a heterozygous diploid locus."""
    return multiplicity / (purity * total_cn + (1 - purity) * normal_cn)


def read_rate(prevalence: Any, dose: Any, background_rate: Any, error_rate: Any) -> Any:
    """Chance that a read shows the variant; `background_rate` is the background times its noise."""
    return error_rate + (1 - 2 * error_rate) * (background_rate + dose * prevalence)
