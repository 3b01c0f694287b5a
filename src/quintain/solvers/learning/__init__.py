"""Learnt play: an actor-critic that runs inside the sampler."""
