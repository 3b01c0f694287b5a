"""Open hash tables of whole keys. A slot holds 31 bits of a key's hash, over the number of the key; 0 is empty.

The hash only spares most comparisons: two keys are equal when all their words are.
"""

from quintain.runtime.native.primitives import Int64s

LOW_HALF = 0xFFFFFFFF
HASH_SEED = 0x2545F491
_HASH_MULTIPLIER = 0x5BD1E995  # below 2**31, so that no product wraps around


def hashed(so_far: int, value: int) -> int:
    product = ((so_far ^ value ^ (value >> 32)) & LOW_HALF) * _HASH_MULTIPLIER
    return (product ^ (product >> 29)) & LOW_HALF


def fingerprint(so_far: int) -> int:
    return hashed(so_far, HASH_SEED) >> 1


def home_slot(mark: int, size: int) -> int:
    """Where the search for a fingerprint starts. The order of slots is that of fingerprints, at any size."""
    return mark * size >> 31


def next_slot(slot: int, size: int) -> int:
    return slot + 1 if slot + 1 < size else 0


def rehash(old: Int64s, new: Int64s, size: int, first: int, stop: int) -> int:
    """Copies some slots of one table into a larger one."""
    for at in range(first, stop):
        if old[at]:
            slot = home_slot(old[at] >> 32, size)
            while new[slot]:
                slot = next_slot(slot, size)
            new[slot] = old[at]
    return 0
